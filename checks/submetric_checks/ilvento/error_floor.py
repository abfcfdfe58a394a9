"""Section 7's remark that no algorithm avoids an error of 2 alpha_H for free."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import product

from submetric.ilvento import subtract_alpha, underestimator_submetric
from submetric.relaxed_arbiters import ask_estimate
from submetric_checks.engines.kit import (
    ONE_PAIR,
    AllSizes,
    Edit,
    Given,
    Mutant,
    Prove,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.ilvento.instances.constants import HALF, NEARLY
from submetric_checks.ilvento.instances.relaxed_cases import (
    Query,
    any_precision,
    any_relaxed_arbiter,
)
from submetric_checks.ilvento.instances.symbolic import any_three
from submetric_spec.ilvento.error_floor import SEC_7
from submetric_spec.ilvento.relaxed_arbiters import (
    CLOSER,
    FARTHER,
    TOO_CLOSE,
    distances_in,
    is_legal_transcript,
)
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.submetrics import contracts_by_at_most, overestimates_by_at_most
from submetric_spec.logic import Distance, Number, absolute, negation
from submetric_spec.metrics import is_pseudometric

_ONE_UNIVERSE = AllSizes("an algorithm for every universe must also serve this small one")


def _on_a_line(**at: Number) -> Distance[str]:
    return lambda u, v: 0 if u == v else absolute(at[u] - at[v])


def _queries(everyone: str, pairs: Sequence[str]) -> Iterator[Query]:
    """Every real, triplet and quad query that is about these pairs alone."""
    allowed = {frozenset(pair) for pair in pairs}
    for size in (2, 3, 4):
        for query in product(everyone, repeat=size):
            if all(distances_in(query, lambda u, v: {u, v} in allowed or u == v)):
                yield query


def _shared_answer(query: Query, near: Distance[str], far: Distance[str], lean: Number) -> Number:
    """Comparisons follow `near`. Numbers lie the fraction `lean` of the way from it to `far`."""
    first, *second = distances_in(query, near)
    if not second:
        return first + lean * (far(*query) - first)
    return CLOSER if first < second[0] else FARTHER if first > second[0] else TOO_CLOSE


def _no_value_fits_both(
    two_metrics: Callable[[Number], tuple[Distance[str], Distance[str]]],
    everyone: str,
    pairs: Sequence[str],
    times: int,
    *,
    more: Number = 0,
    room: Number = 1,
    lean: Number = HALF,
    spread: Number = 1,
) -> Trials:
    """The two metrics differ at (x, y) by more than alpha + c_max, and less than `times` alpha_H.

    The first of `everyone` is the representative. If that is x, D_r(x, y) is D(x, y).
    """

    def theorem(given: Given) -> Verdict:
        alpha_l, alpha_h = any_precision(given)
        alpha, loss, value = given.unit("alpha"), given.unit("c_max"), given.real("D'(x, y)")
        given.assume(times * (alpha_l / 2 + alpha_h) <= room)
        given.assume(alpha + loss < (times + more) * alpha_h)
        floor = (times + more) * alpha_h
        near, far = two_metrics(spread * (alpha + loss + floor) / 2)
        answers = [(q, _shared_answer(q, near, far, lean)) for q in _queries(everyone, pairs)]
        to_keep = representative_distance(far, everyone[0], "x", "y")
        fits = overestimates_by_at_most(value, near("x", "y"), alpha)
        holds = negation(fits & contracts_by_at_most(value, to_keep, loss))
        for metric in (near, far):
            holds &= is_pseudometric(metric, everyone)
            holds &= is_legal_transcript(answers, metric, alpha_l, alpha_h)
        return Verdict(holds, the_two_distances=(near("x", "y"), far("x", "y")))

    return [Prove(theorem, _ONE_UNIVERSE)]


def _both_move(gap: Number, end: Number = 1) -> tuple[Distance[str], Distance[str]]:
    """As seen from r, x comes nearer and y goes farther, each by half of `gap`."""
    near = _on_a_line(r=0, x=HALF, y=end - gap / 2)
    return near, _on_a_line(r=0, x=HALF - gap / 2, y=end)


def _one_moves(gap: Number, end: Number = 1) -> tuple[Distance[str], Distance[str]]:
    return _on_a_line(x=0, y=end - gap), _on_a_line(x=0, y=end)


_NEAR_MISSES = (
    Mutant("promises alpha_H/100 more", more=Fraction(1, 100)),
    Mutant("allows alpha_L and alpha_H to be 1/100 larger", room=Fraction(101, 100)),
    Mutant("the numbers lean towards the first metric", lean=Fraction(49, 100)),
    Mutant("the numbers lean towards the second metric", lean=Fraction(51, 100)),
    Mutant("the metrics differ by 99/100 as much", spread=NEARLY),
)
_TOO_LONG = "the second metric reaches 1.01"

checks(
    SEC_7,
    *_NEAR_MISSES,
    Mutant(_TOO_LONG, two_metrics=partial(_both_move, end=Fraction(101, 100))),
    Mutant("may also ask about x and y", pairs=("rx", "ry", "xy")),
    clause="one_representative_errs_by_4_alpha_h_in_all",
)(partial(_no_value_fits_both, two_metrics=_both_move, everyone="rxy", pairs=("rx", "ry"), times=4))

checks(
    SEC_7,
    *_NEAR_MISSES,
    Mutant(_TOO_LONG, two_metrics=partial(_one_moves, end=Fraction(101, 100))),
    clause="any_queries_err_by_2_alpha_h_in_all",
)(partial(_no_value_fits_both, two_metrics=_one_moves, everyone="xy", pairs=("xy",), times=2))


@checks(
    SEC_7,
    Mutant("subtracts 99/100 of t", subtract=Edit("- alpha", "- alpha * 99 / 100")),
    Mutant("subtracts 101/100 of t", subtract=Edit("- alpha", "- alpha * 101 / 100")),
)
def subtracting_trades_one_error_for_the_other(
    subtract: Callable[..., Distance[str]] = subtract_alpha,
) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, r, u, v = any_three(given)
        arbiter, t = any_relaxed_arbiter(given, metric), given.real("t")
        given.assume((t >= 0) & (t <= 2 * arbiter.alpha_h))
        error = 2 * arbiter.alpha_h
        view = underestimator_submetric(cache(partial(ask_estimate, arbiter, r)))
        value, exact = subtract(view, t)(u, v), representative_distance(metric, r, u, v)
        is_safe = overestimates_by_at_most(value, metric(u, v), error - t)
        return Verdict(is_safe & contracts_by_at_most(value, exact, error + t), value=value)

    return [Prove(theorem, ONE_PAIR)]


@checks(
    SEC_7,
    Mutant("promises an overestimate of 99/100 alpha_H", above=NEARLY),
    Mutant("promises a contraction of 99/100 alpha_H", below=NEARLY),
    Mutant("does not clamp below", ask=Edit("answer < 0, 0", "answer < -1, 0")),
)
def asking_about_the_pair_errs_by_at_most_alpha_h(
    ask: Callable[..., Number] = ask_estimate, above: Number = 1, below: Number = 1
) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, _, u, v = any_three(given)
        value, truth = ask(arbiter := any_relaxed_arbiter(given, metric), u, v), metric(u, v)
        is_safe = overestimates_by_at_most(value, truth, above * arbiter.alpha_h)
        is_kept = contracts_by_at_most(value, truth, below * arbiter.alpha_h)
        return Verdict(is_safe & is_kept, value=value)

    return [Prove(theorem, ONE_PAIR)]
