"""The text that `check --metric` prints. It explains each term that it uses."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from submetric_checks.engines.evidence import counted
from submetric_checks.own_matrix.arbiter import Question
from submetric_checks.own_matrix.errors import quoted
from submetric_checks.own_matrix.judging import Kept
from submetric_checks.own_matrix.matrix import TOLERANCE, Matrix
from submetric_checks.own_matrix.outcomes import Outcome, Overestimate
from submetric_checks.own_matrix.relaxed.description import (
    QUANTITIES,
    describe_answer,
    describe_answering,
)
from submetric_checks.own_matrix.relaxed.trial import RelaxedAlgorithm
from submetric_checks.own_matrix.trial import Setting
from submetric_checks.own_matrix.triangles import Triangle

_MEANING = {
    Question.REAL: "how far is a from b?",
    Question.TRIPLET: "is b closer to a than c is?",
    Question.QUAD: "are a and b closer than x and y?",
}
_LABEL_WIDTH = 26
_ROUNDING = 1e-5  # an excess this small can come from single precision or six printed digits
_SUSPICIOUS_SHARE, _SUSPICIOUS_COUNT = 0.1, 10  # of triangles


@dataclass(frozen=True)
class Paragraph:
    """Text that is indented to the right of its `label`. `ok` is set if the label is a verdict."""

    text: str = ""
    label: str = ""
    ok: bool | None = None


def describe_setting(setting: Setting, file: str, seed: int | None) -> Iterator[Paragraph]:
    """`seed` is None if the user named the representatives."""
    matrix, chosen = setting.matrix, setting.representatives
    pairs = counted(math.comb(matrix.size, 2), "pair")
    yield Paragraph(f"{quoted(file)}: {matrix.size:,} individuals, {pairs}.")
    scale = f"Distances are scaled to [0, 1] by dividing by the largest, {matrix.largest:.6g}."
    allowed = (
        f" The error allowed, alpha, is {setting.alpha:g} on that scale, or "
        f"{setting.alpha * matrix.largest:.6g} in the file's units."
    )
    yield Paragraph(scale if setting.answering.rater else scale + allowed)
    how = "as you named them" if seed is None else f"{len(chosen):,} drawn with seed {seed}"
    names = ", ".join(matrix.quoted_name(r) for r in chosen)
    yield Paragraph(f"Representatives ({how}): {names}.")
    yield Paragraph()
    yield from _triangles(setting)


def describe_outcomes(setting: Setting, outcomes: Sequence[Outcome]) -> Iterator[Paragraph]:
    yield Paragraph()
    yield from _legend(setting, outcomes)
    first_relaxed = next((outcome for outcome in outcomes if outcome.by_arbiter), None)
    for outcome in outcomes:
        if outcome is first_relaxed:
            yield Paragraph()
            yield from map(Paragraph, describe_answering(setting))
        yield Paragraph()
        yield from _outcome(setting, outcome)
    yield Paragraph()
    yield Paragraph(_summary(setting, outcomes))


def _triangles(setting: Setting) -> Iterator[Paragraph]:
    survey = setting.triangles
    total = counted(survey.total, "triangle")
    if not survey.broken:
        yield Paragraph(f"The triangle inequality holds ({total} checked).")
        return
    share = survey.broken / survey.total
    yield Paragraph(
        f"The triangle inequality fails in {survey.broken:,} of {total} ({_percent(share)}): the "
        "way round by a third individual is shorter than the direct distance. The worst, in the "
        "file's units:"
    )
    for triangle in survey.worst:
        yield Paragraph(_triangle(setting.matrix, triangle), "  * ")
    if survey.excess < _ROUNDING or _is_within_last_digit(setting.matrix, survey.excess):
        yield Paragraph("So small an excess may come from rounding when the file was saved.")
    elif share > _SUSPICIOUS_SHARE and survey.broken >= _SUSPICIOUS_COUNT:
        yield Paragraph("With so many, check that these are distances and not similarities.")
    alpha = "4 alpha_H" if setting.answering.rater else "alpha"
    yield Paragraph(
        f"So the submetric guarantee, that no distance is overestimated by more than {alpha}, does "
        f"not apply. The overestimate is bounded instead by {alpha} plus the worst excess, which "
        f"is {survey.excess:.4g} when scaled. The guarantees on orderings, on the accuracy of "
        "distances from a representative and on the number of questions still apply."
    )


def _is_within_last_digit(matrix: Matrix, excess: float) -> bool:
    """Whether the excess is one unit in the file's last decimal, which rounding alone can cause."""
    decimals = round(-math.log10(excess * matrix.largest))
    is_one_unit = math.isclose(excess * matrix.largest, 10.0**-decimals, rel_tol=1e-6)
    return is_one_unit and bool((matrix.distances.round(decimals) == matrix.distances).all())


def _triangle(matrix: Matrix, triangle: Triangle) -> str:
    a, b, via = (matrix.quoted_name(u) for u in (triangle.a, triangle.b, triangle.via))
    direct = matrix.distances[triangle.a, triangle.b]
    first, second = matrix.distances[triangle.via, [triangle.a, triangle.b]]
    digits = 10 if triangle.excess < _ROUNDING else 6
    return (
        f"{a} to {b} is {direct:.{digits}g}, but {first:.{digits}g} + {second:.{digits}g} by way "
        f"of {via}: excess {direct - first - second:.4g}"
    )


def _legend(setting: Setting, outcomes: Sequence[Outcome]) -> Iterator[Paragraph]:
    who = "the rater" if setting.answering.rater else "your matrix"
    yield Paragraph(
        "Each algorithm learns from how far everyone is from the representatives, by asking "
        f"questions that {who} answers. Counts are totals over the representatives."
    )
    for question in Question:
        if any(question in outcome.counts for outcome in outcomes):
            yield _line(f"a {question} question", _MEANING[question])
    if any(outcome.kept for outcome in outcomes):
        yield _line("overestimate", "a learned distance minus yours, both scaled")
        yield _line(
            "distance kept",
            "a learned distance as a share of yours, up to 100%, over pairs that are not at 0; "
            "more representatives keep more",
        )
    for quantity, (label, meaning) in QUANTITIES.items():
        if any(quantity in outcome.measures for outcome in outcomes):
            yield _line(label, meaning)


def _outcome(setting: Setting, outcome: Outcome) -> Iterator[Paragraph]:
    heading = f"{outcome.algorithm.title} ({outcome.algorithm.claim.id})"
    if outcome.is_inconclusive and not outcome.failures:
        yield Paragraph(heading, "inconclusive  ")
    elif outcome.ok and setting.triangles.broken and outcome.overestimate:
        yield Paragraph(heading, "in part  ")  # not green, since the main guarantee does not apply
    else:
        yield Paragraph(heading, "ok  " if outcome.ok else "FAILED  ", outcome.ok)
    for question, count in outcome.counts.items():
        yield _line(f"{question} questions", f"{count.asked:,} asked, bound {count.bound:,}")
    if outcome.overestimate and outcome.kept:
        yield _line("largest overestimate", _overestimate(setting, outcome, outcome.overestimate))
        yield _line("distance kept", _kept(outcome.kept))
    elif outcome.ok and not outcome.measures:
        yield _line("result", "every ordering is right; it learns no distances")
    for quantity, measure in outcome.measures.items():
        vacuous = "" if isinstance(measure.bound, int) else _if_vacuous(measure.bound)
        yield _line(
            QUANTITIES[quantity][0], f"{measure.largest:.4g}, bound {measure.bound:.4g}{vacuous}"
        )
    if outcome.illegal:
        said = describe_answer(setting.matrix, outcome.illegal)
        yield _line("first illegal answer", f"{said}; so the bounds do not apply")
    elif outcome.is_inconclusive and not outcome.crash:
        yield _line("first illegal answer", "none, among the questions that it asked")
    for failure in outcome.failures:
        yield _line("failure", failure)


def _overestimate(setting: Setting, outcome: Outcome, found: Overestimate) -> str:
    figures = f"{found.largest:.4g}, bound {found.bound:.4g}"
    if isinstance(outcome.algorithm, RelaxedAlgorithm):
        excess = " + excess" if setting.triangles.broken else ""
        parts = f"{outcome.algorithm.times_alpha_h} alpha_H{excess}"
        return f"{figures} ({parts}){_if_vacuous(found.bound)}"
    if not setting.triangles.broken:
        return f"{figures} (alpha)" if found.alpha > 0 else figures
    if found.alpha == 0:
        return f"{figures} (the worst excess)"
    above = ", ABOVE alpha" if found.largest > found.alpha + TOLERANCE else ""
    return f"{found.largest:.4g}{above}, bound {found.bound:.4g} (alpha {found.alpha:g} + excess)"


def _if_vacuous(bound: float) -> str:
    return ", which says nothing, as no distance exceeds 1" if bound >= 1 else ""


def _kept(kept: Kept) -> str:
    half = _percent(kept.pairs_keeping_half / kept.pairs)
    return f"{_percent(kept.mean_share)} on average; at least half in {half} of pairs"


def _summary(setting: Setting, outcomes: Sequence[Outcome]) -> str:
    failed, claims = sum(bool(o.failures) for o in outcomes), counted(len(outcomes), "claim")
    if failed:
        return (
            f"{failed} of {claims} FAILED on this matrix. The fault is in the code, not the file."
        )
    if any(outcome.is_inconclusive for outcome in outcomes):
        return (
            f"{claims} inconclusive: the rater is not a legal arbiter with these options. That is "
            "a finding about the answers, and no fault was found in the code."
        )
    has_no_guarantee = setting.triangles.broken and any(outcome.kept for outcome in outcomes)
    return f"{claims} checked on every pair of this matrix, with a tolerance of {TOLERANCE:g}: " + (
        "what applies held. The submetric guarantee does not apply."
        if has_no_guarantee
        else "no failures."
    )


def _line(label: str, text: str) -> Paragraph:
    return Paragraph(text, f"    {label}".ljust(_LABEL_WIDTH))


def _percent(share: float) -> str:
    """A percentage that is never rounded to 0% or to 100%.

    >>> [_percent(share) for share in (0, 0.00001, 0.0011, 0.5, 0.9999, 1)]
    ['0%', '<0.1%', '0.1%', '50%', '>99%', '100%']
    """
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.99 < share < 1 - TOLERANCE:
        return ">99%"
    return f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"
