"""Definition 17 and Lemma 11."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeAlias

from submetric.ilvento import largest_gap, round_down, threshold_underestimator
from submetric_checks.engines.kit import (
    Edit,
    Given,
    Mutant,
    Repair,
    Stated,
    Trials,
    Verdict,
    Witness,
    checks,
    without_forks,
)
from submetric_checks.ilvento.contracts.rounding import Conclusion, of_rounded_labels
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
from submetric_spec.logic import Distance, Number

Thresholds: TypeAlias = Sequence[Number]
Labels: TypeAlias = Mapping[str, Number]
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


def _at_any_pair(conclusion: Conclusion, rounding: Rounding, counts_top_gap: bool) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        metric, thresholds = any_pseudometric(given, "ruv"), any_thresholds(given, count)
        f = rounding(RecordingArbiter(metric), "r", thresholds)
        alpha = without_forks(partial(printed_gap, [*thresholds, 1][: count + counts_top_gap]))
        labels = {x: f(x) for x in "uv"}
        return Verdict(conclusion(labels, metric, "r", "u", "v", alpha), labels=labels)

    domain = "threshold_underestimator at any pair, for every set of thresholds T"
    return [
        of_rounded_labels(conclusion, rounding, counts_top_gap),
        *explore(theorem, domain, (3, 7), measure="|T|"),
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
    def holds(f: Labels, metric: Distance[str], r: str, u: str, v: str, alpha: Number) -> bool:
        return is_consistent_underestimator(f, metric, r, share * alpha)

    return _at_any_pair(holds, rounding, counts_top_gap=False)


@checks(LEMMA_11, _LESS, _STRETCHES)
def never_overestimates_by_more_than_the_gap(
    rounding: Rounding = threshold_underestimator, share: Number = 1
) -> Trials:
    def holds(f: Labels, metric: Distance[str], r: str, u: str, v: str, alpha: Number) -> bool:
        estimate = underestimator_distance(f, u, v)
        return overestimates_by_at_most(estimate, metric(u, v), share * alpha)

    return _at_any_pair(holds, rounding, counts_top_gap=False)


@checks(
    LEMMA_11,
    _LESS,
    Mutant("leaves out the gap up to 1, as printed", counts_top_gap=False),
    _in_the_top_gap("never uses the top threshold", 1),
)
def contracts_by_at_most_the_gap(
    rounding: Rounding = threshold_underestimator, share: Number = 1, counts_top_gap: bool = True
) -> Trials:
    def holds(f: Labels, metric: Distance[str], r: str, u: str, v: str, alpha: Number) -> bool:
        exact = representative_distance(metric, r, u, v)
        return contracts_by_at_most(underestimator_distance(f, u, v), exact, share * alpha)

    return _at_any_pair(holds, rounding, counts_top_gap)
