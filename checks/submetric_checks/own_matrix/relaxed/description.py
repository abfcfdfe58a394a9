"""The printed text about the relaxed arbiters, a rater's precision and an illegal answer."""

import math
from collections.abc import Iterator

from submetric_checks.own_matrix.errors import quoted
from submetric_checks.own_matrix.matrix import TOLERANCE, Matrix
from submetric_checks.own_matrix.relaxed.rater import Rater
from submetric_checks.own_matrix.relaxed.trial import Quantity
from submetric_checks.own_matrix.trial import Setting
from submetric_spec.ilvento.relaxed_arbiters import CLOSER, TOO_CLOSE, Exchange, distances_in

#: The label of each quantity's line, and its meaning.
QUANTITIES = {
    Quantity.LABEL_ERROR: (
        "label error",
        "how far a learned distance from a representative is off",
    ),
    Quantity.VIEW_ERROR: (
        "view error",
        "how far a learned distance is from what the representatives would show with no noise",
    ),
    Quantity.FARTHEST_LEFT_OUT: (
        "farthest left out",
        "the true distance from a threshold of an example that it drops as ambiguous",
    ),
    Quantity.TOO_FEW_EXAMPLES: ("too few", "thresholds that keep under a third of the examples"),
    Quantity.TOO_FEW_IF_WIDE: (
        "too few, if wide",
        "of every second threshold, those that keep under half",
    ),
}
_DIGITS = 10**4


def describe_answering(setting: Setting) -> Iterator[str]:
    precision, rater = setting.answering.precision, setting.answering.rater
    steps = len(precision.thresholds) - 1
    yield (
        f"A relaxed arbiter must call a difference of at most alpha_L = {precision.alpha_l:g} too "
        f"close, must order one of alpha_H = {precision.alpha_h:g} or more, and gives numbers that "
        "are off by less than alpha_H. "
        + (
            f"The thresholds go from 0 to 1 in steps of {1 / steps:.4g}."
            if steps
            else "So large an alpha_H leaves no threshold but 0."
        )
    )
    if rater is None:
        yield (
            "Four are simulated from your matrix: random, always unsure, never unsure and "
            "adversarial. Each figure is the worst of the four."
        )
    else:
        yield from _rater(setting.matrix, rater)


def _rater(matrix: Matrix, rater: Rater) -> Iterator[str]:
    needs = rater.needs
    least = math.ceil((needs.least_margin.amount - TOLERANCE / 2) * _DIGITS) / _DIGITS
    is_least = rater.margin == needs.least_margin.amount
    yield (
        f"The rater {quoted(rater.file)} answers, on the same scale, with numbers that are off by "
        f"up to {needs.noise.amount:.4g}. They call two distances too close if their own numbers "
        f"differ by at most a margin of {rater.margin:.4g}"
        + (", the least that makes all their other comparisons legal." if is_least else ".")
    )
    worst = describe_answer(matrix, rater.worst_answer)
    if needs.alpha_h is None:
        yield (
            "No alpha_H makes this rater legal, since an order must be true by more than alpha_L: "
            f"{worst}. The margin must be at least {least:g}."
        )
        return
    amount = needs.alpha_h.amount
    yield (
        f"Over all possible questions, this rater needs alpha_H above {amount:.4g}, or "
        f"{amount * matrix.largest:.4g} in the file's units" + (f": {worst}." if amount else ".")
    )
    enough = math.floor((max(amount, rater.alpha_l) + 2 * TOLERANCE) * _DIGITS + 1) / _DIGITS
    if rater.is_legal:
        yield "So the rater is legal."
    elif enough > 1:
        yield "alpha_H is at most 1, so no value makes this rater legal."
    else:
        yield (
            "So the rater is NOT LEGAL here, and would be with "
            f"--alpha-l {rater.alpha_l:g} --alpha-h {enough:g}."
        )


def describe_answer(matrix: Matrix, exchange: Exchange[int]) -> str:
    """What the rater said, beside the truth."""
    query, answer = exchange
    a, b, *others = (matrix.quoted_name(u) for u in query)
    first, *rest = (float(distance) for distance in distances_in(query, matrix.metric))
    if not others:
        return f"they put {a} to {b} at {float(answer):.4g}, where the truth is {first:.4g}"
    x, y = others if len(others) == 2 else (a, *others)
    truth = f"where the truth is {first:.4g} and {rest[0]:.4g}"
    if answer == TOO_CLOSE:
        return f"they call {a} to {b} and {x} to {y} too close, {truth}"
    side = "shorter" if answer == CLOSER else "longer"
    return f"they call {a} to {b} {side} than {x} to {y}, {truth}"
