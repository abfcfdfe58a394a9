"""Definition 17 and Lemma 11."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from submetric.ilvento import largest_gap, round_down, threshold_underestimator
from submetric_checks.engines.kit import (
    AllSizes,
    Edit,
    Explore,
    Given,
    Mutant,
    Prove,
    Repair,
    Stated,
    Trials,
    Verdict,
    Witness,
    checks,
    without_forks,
)
from submetric_checks.ilvento.instances.cases import on_line
from submetric_checks.ilvento.instances.constants import HALF, NEARLY, TINY
from submetric_checks.ilvento.instances.symbolic import any_pseudometric, any_thresholds, explore
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.ilvento.mutants.edits import editing
from submetric_checks.ilvento.printed.learning import STOPS_SHORT, printed_gap
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.rounding import DEF_17, LEMMA_11, is_largest_gap, is_rounded_down
from submetric_spec.ilvento.submetrics import contracts_by_at_most, overestimates_by_at_most
from submetric_spec.ilvento.underestimators import (
    is_consistent_underestimator,
    underestimator_distance,
)
from submetric_spec.logic import Distance, Number, between

Thresholds: TypeAlias = Sequence[Number]
Gap: TypeAlias = Callable[[Thresholds], Number]
Rounding: TypeAlias = Callable[[RecordingArbiter[str], str, Thresholds], Callable[[str], Number]]

_TOP_GAP = Repair("alpha_T counts the gap up to 1", gap=largest_gap)


def _explore(judge: Callable[[Number, Thresholds], Verdict], up_to: tuple[int, int]) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        return judge(given.unit("distance"), any_thresholds(given, count))

    return explore(theorem, "every distance and set of thresholds T", up_to, measure="|T|")


@checks(DEF_17, _TOP_GAP)
def printed_gap_bounds_the_rounding(gap: Gap = printed_gap) -> Trials:
    loss, alpha = 1 - round_down(1, STOPS_SHORT), gap(STOPS_SHORT)
    shown = {"thresholds": STOPS_SHORT, "distance": 1, "loss": loss, "largest_gap": alpha}
    return [Witness([Verdict(loss <= alpha, **shown)])]


@checks(
    DEF_17,
    Mutant("may skip a threshold that it is on", accepts=Edit("t <= distance", "t < distance")),
    Mutant("may round up", accepts=Edit("& (value <= distance)", "")),
)
def rounds_down_at_the_boundary(accepts: Callable[..., bool] = is_rounded_down) -> Trials:
    thresholds = (0, HALF, 1)
    return [
        Stated(
            true={
                "1/2 stays 1/2": accepts(HALF, HALF, thresholds),
                "1/2 - 10^-30 becomes 0": accepts(0, HALF - TINY, thresholds),
            },
            false={
                "1/2 becomes 0": accepts(0, HALF, thresholds),
                "1/2 - 10^-30 becomes 1/2": accepts(HALF, HALF - TINY, thresholds),
                "10^-30, which is no threshold, stays": accepts(TINY, TINY, thresholds),
            },
        )
    ]


@checks(
    DEF_17,
    Mutant(
        "sends a distance on a threshold to the one before",
        rounding=Edit(
            "bisect_right(thresholds, distance) - 1",
            "sum(bool(t < distance) for t in thresholds[1:])",
        ),
    ),
)
def takes_the_largest_threshold_below(
    rounding: Callable[[Number, Thresholds], Number] = round_down,
) -> Trials:
    def judge(distance: Number, thresholds: Thresholds) -> Verdict:
        value = rounding(distance, thresholds)
        label = threshold_underestimator(RecordingArbiter(lambda r, u: distance), "r", thresholds)(
            "u"
        )
        holds = is_rounded_down(value, distance, thresholds) & (label == value)
        return Verdict(holds, value=value, label=label)

    return _explore(judge, (16, 48))


@checks(DEF_17, Mutant("leaves out the gap up to 1, as printed", gap=printed_gap))
def gap_counts_the_stretch_up_to_one(gap: Gap = largest_gap) -> Trials:
    def judge(distance: Number, thresholds: Thresholds) -> Verdict:
        alpha, loss = gap(thresholds), distance - round_down(distance, thresholds)
        return Verdict(is_largest_gap(alpha, thresholds) & (loss <= alpha), gap=alpha, loss=loss)

    return _explore(judge, (5, 8))


@checks(LEMMA_11, _TOP_GAP)
def contracts_by_at_most_the_printed_gap(gap: Gap = printed_gap) -> Trials:
    case = on_line([0, 1])
    f = threshold_underestimator(RecordingArbiter(case.metric), "p0", STOPS_SHORT)
    loss = representative_distance(case.metric, "p0", "p0", "p1") - (f("p1") - f("p0"))
    alpha = gap(STOPS_SHORT)
    shown = {"thresholds": STOPS_SHORT, "distance": 1, "contraction": loss, "largest_gap": alpha}
    return [Witness([Verdict(loss <= alpha, **shown)])]


@dataclass(frozen=True)
class _Rounded:
    """A pseudometric on r, u and v, the labels of u and v, and alpha_T."""

    metric: Distance[str]
    labels: Mapping[str, Number]
    alpha: Number


def _by_two_gaps(given: Given, counts_top_gap: bool) -> _Rounded:
    """Any threshold set, however large, seen only where it holds D(r, u) and D(r, v)."""
    metric, alpha = any_pseudometric(given, "ruv"), given.unit("alpha_T")
    floor: dict[str, Number] = {}
    ceiling: dict[str, Number] = {}
    for x in "uv":
        floor[x] = given.unit(f"f({x})")
        if given.choice(f"{x} lies", ["between thresholds", "at the top"]) == "at the top":
            ceiling[x] = 2  # above every distance, as no threshold follows
            given.assume((1 - floor[x] <= alpha) | (not counts_top_gap))
        else:
            ceiling[x] = given.unit(f"the threshold after f({x})")
            given.assume(ceiling[x] - floor[x] <= alpha)
        given.assume(between(floor[x], metric("r", x), 1) & (metric("r", x) < ceiling[x]))
    same = (floor["u"] == floor["v"]) & (ceiling["u"] == ceiling["v"])
    given.assume(same | (ceiling["u"] <= floor["v"]) | (ceiling["v"] <= floor["u"]))
    return _Rounded(metric, floor, alpha)


def _in_general_and_in_code(
    judge: Callable[[_Rounded], Verdict], rounding: Rounding, counts_top_gap: bool
) -> Trials:
    def by_the_code(given: Given, count: int) -> _Rounded:
        metric, thresholds = any_pseudometric(given, "ruv"), any_thresholds(given, count)
        f = rounding(RecordingArbiter(metric), "r", thresholds)
        alpha = without_forks(partial(printed_gap, [*thresholds, 1][: count + counts_top_gap]))
        return _Rounded(metric, {x: f(x) for x in "uv"}, alpha)

    domain = "threshold_underestimator at any pair, for every set of thresholds T"
    return [
        Prove(
            lambda given: judge(_by_two_gaps(given, counts_top_gap)),
            AllSizes("at one pair, only two gaps of any threshold set matter"),
        ),
        Explore(judge, by_the_code, domain, (4, 7), measure="|T|"),
    ]


_rounding = editing("rounding", round_down)


def _in_the_top_gap(name: str, steps: int) -> Mutant:
    """It takes a distance in the top gap this many thresholds farther down, if there are any."""
    lower = f"- 1 - {steps} * (len(thresholds) > {steps} and bool(distance >= thresholds[-1]))]"
    return _rounding(name, "- 1]", lower)


_LESS = Mutant("promises 99/100 of alpha_T", share=NEARLY)
_ROUNDS_UP = _rounding(
    "rounds up",
    "bisect_right(thresholds, distance) - 1",
    "min(bisect_right(thresholds, distance), len(thresholds) - 1)",
)
_STRETCHES = _rounding(
    "stretches each label by 1/16", "return thresholds[", "return 17 / 16 * thresholds["
)


@checks(
    LEMMA_11,
    _LESS,
    _ROUNDS_UP,
    _in_the_top_gap("rounds two steps too far from the top threshold", 2),
)
def is_a_consistent_underestimator(
    rounding: Rounding = threshold_underestimator, share: Number = 1
) -> Trials:
    def judge(case: _Rounded) -> Verdict:
        holds = is_consistent_underestimator(case.labels, case.metric, "r", share * case.alpha)
        return Verdict(holds, labels=case.labels)

    return _in_general_and_in_code(judge, rounding, counts_top_gap=False)


@checks(LEMMA_11, _LESS, _STRETCHES)
def never_overestimates_by_more_than_the_gap(
    rounding: Rounding = threshold_underestimator, share: Number = 1
) -> Trials:
    def judge(case: _Rounded) -> Verdict:
        estimate = underestimator_distance(case.labels, "u", "v")
        holds = overestimates_by_at_most(estimate, case.metric("u", "v"), share * case.alpha)
        return Verdict(holds, labels=case.labels)

    return _in_general_and_in_code(judge, rounding, counts_top_gap=False)


@checks(
    LEMMA_11,
    _LESS,
    Mutant("leaves out the gap up to 1, as printed", counts_top_gap=False),
    _in_the_top_gap("never uses the top threshold", 1),
)
def contracts_by_at_most_the_gap(
    rounding: Rounding = threshold_underestimator, share: Number = 1, counts_top_gap: bool = True
) -> Trials:
    def judge(case: _Rounded) -> Verdict:
        estimate = underestimator_distance(case.labels, "u", "v")
        exact = representative_distance(case.metric, "r", "u", "v")
        return Verdict(
            contracts_by_at_most(estimate, exact, share * case.alpha), labels=case.labels
        )

    return _in_general_and_in_code(judge, rounding, counts_top_gap)
