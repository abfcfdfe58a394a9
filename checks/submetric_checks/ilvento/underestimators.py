"""Definitions 13 and 14, and Lemma 8."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from itertools import permutations, product
from typing import TypeAlias

from submetric.ilvento import largest_contraction, underestimator_submetric
from submetric_checks.engines.kit import (
    ONE_PAIR,
    Edit,
    Given,
    Mutant,
    Prove,
    Repair,
    Stated,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.contracts import views
from submetric_checks.ilvento.instances.cases import Case, on_line
from submetric_checks.ilvento.instances.constants import HALF, NEARLY, QUARTER, TINY
from submetric_checks.ilvento.instances.symbolic import (
    any_pseudometric,
    any_three,
    explore,
    letters,
)
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.ilvento.mutants.views import SIGNED, STRETCHED, LabelledView
from submetric_checks.ilvento.printed import exact as printed
from submetric_checks.ilvento.printed.learning import Target, true_distance
from submetric_spec.ilvento import underestimators as spec
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.submetrics import overestimates_by_at_most
from submetric_spec.logic import Distance, Number, is_maximum

Labels: TypeAlias = Mapping[str, Number]
Condition: TypeAlias = Callable[[Labels, Distance[str], str, Number], bool]

_THRESHOLDS = (0, HALF, 1)
_WEAK_ORDER = Repair("only a smaller distance binds", condition=spec.is_consistent_underestimator)


def _rounded(case: Case) -> Labels:
    (r,) = case.representatives
    return {u: max(t for t in _THRESHOLDS if t <= case.metric(r, u)) for u in case.individuals}


def _labelled(holds: bool, case: Case, labels: Labels, **more: object) -> Trials:
    distances = [case.metric("p0", u) for u in case.individuals]
    shown = [labels[u] for u in case.individuals]
    return [Witness([Verdict(holds, distances_from_r=distances, labels=shown, **more)])]


def _iff(f: Labels, metric: Distance[str], r: str, alpha: Number) -> bool:
    return all((f[u] <= f[v]) == (metric(r, u) <= metric(r, v)) for u, v in product(f, f))


def _if(f: Labels, metric: Distance[str], r: str, alpha: Number) -> bool:
    return all(f[u] <= f[v] for u, v in product(f, f) if metric(r, u) <= metric(r, v))


@checks(spec.DEF_13, _WEAK_ORDER)
def rounding_meets_the_printed_iff(condition: Condition = _iff) -> Trials:
    case = on_line([0, QUARTER])
    labels = _rounded(case)
    holds = condition(labels, case.metric, "p0", HALF)
    return _labelled(holds, case, labels, thresholds=_THRESHOLDS)


@checks(spec.DEF_13, _WEAK_ORDER)
def range_splitting_labels_ties_alike(condition: Condition = _if) -> Trials:
    case = on_line([0, HALF, HALF, 1], alpha=HALF)
    labels = printed.outline(RecordingArbiter(case.metric), case.individuals, case.alpha)
    holds = condition(labels, case.metric, "p0", case.alpha)
    return _labelled(holds, case, labels, alpha=case.alpha)


@checks(spec.DEF_13, Repair("measured against D_r", against=representative_distance))
def printed_contraction_is_at_most_the_gap(against: Target = true_distance) -> Trials:
    case = on_line(positions := [HALF, Fraction(0), Fraction(1)])
    labels = _rounded(case)
    contraction = max(
        against(case.metric, "p0", u, v) - spec.underestimator_distance(labels, u, v)
        for u, v in product(labels, labels)
    )
    shown = {"positions": positions, "alpha_T": HALF, "contraction": contraction}
    return _labelled(contraction <= HALF, case, labels, **shown)


@checks(
    spec.DEF_13,
    Mutant("binds ties too", accepts=Edit("truth[u] < truth[v]", "truth[u] <= truth[v]")),
    Mutant("drops condition 1", accepts=Edit("underestimates & ", "")),
    Mutant("compares each pair one way round", accepts=Edit("2))", "2))[::2]")),
    Mutant("drops condition 2", accepts=Edit("& keeps_order ", "")),
    Mutant("allows a stretch of 1.01 alpha", accepts=Edit("+ alpha", "+ alpha * 101 / 100")),
)
def accepts_each_condition_up_to_its_boundary(
    accepts: Condition = spec.is_consistent_underestimator,
) -> Trials:
    # Distances from r of 0, 1/2, 1/2 and 3/4, on arms of their own, so that D is not D_r.
    reach: Labels = {"r": 0, "a": HALF, "b": HALF, "c": HALF + QUARTER}

    def metric(u: str, v: str) -> Number:
        return 0 if u == v else min(1, reach[u] + reach[v])

    def answers(*labels: Number) -> list[bool]:
        orders = permutations(zip(reach, labels, strict=True))
        return [accepts(dict(order), metric, "r", QUARTER) for order in orders]

    top = HALF + QUARTER
    return [
        Stated(
            true={
                "labels equal to the distances": all(answers(0, HALF, HALF, top)),
                "one label for all": all(answers(0, 0, 0, 0)),
                "a tie stretched by exactly alpha": all(answers(0, HALF, QUARTER, top)),
            },
            false={
                "a label 10^-30 above its distance": any(answers(0, HALF, HALF, top + TINY)),
                "an order reversed by 10^-30": any(answers(0, HALF, HALF, HALF - TINY)),
                "a stretch of alpha + 10^-30": any(answers(0, HALF, QUARTER - TINY, top)),
                "a label just below 0": any(answers(-TINY, HALF, HALF, top)),
            },
        )
    ]


@checks(
    spec.DEF_13,
    Mutant("adds 1/64", measure=Edit("individuals)", "individuals) + Fraction(1, 64)")),
    Mutant("measures the stretch", measure=Edit("(metric, submetric,", "(submetric, metric,")),
)
def measures_the_maximum_contraction(
    measure: Callable[..., Number] = largest_contraction,
) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        metric = any_pseudometric(given, letters(size))
        labels = {u: given.unit(f"f({u})") for u in letters(size)}
        exact = partial(representative_distance, metric, "a")
        rounded = partial(spec.underestimator_distance, labels)
        measured = measure(rounded, exact, labels)
        losses = (exact(u, v) - rounded(u, v) for u, v in product(labels, labels))
        return Verdict(is_maximum(measured, losses), measured=measured)

    return explore(theorem, "every pseudometric and all labels", (3, 4))


@checks(spec.DEF_14, SIGNED, Mutant("the spec adds", formula=Edit("] - labels", "] + labels")))
def matches_stated_values(
    view: LabelledView = underestimator_submetric,
    formula: Callable[[Labels, str, str], Number] = spec.underestimator_distance,
) -> Trials:
    labels = {"low": 0, "high": 1, "twin": 1}

    def values(u: str, v: str) -> set[Number]:
        return {formula(labels, u, v), view(labels.__getitem__)(u, v)}

    stated = {
        "equal labels give 0": values("high", "twin") == {0},
        "0 and 1 give 1": values("low", "high") == values("high", "low") == {1},
    }
    return [Stated(stated)]


@checks(spec.DEF_14, SIGNED)
def computes_the_difference_of_labels(view: LabelledView = underestimator_submetric) -> Trials:
    def theorem(given: Given) -> Verdict:
        labels = {u: given.unit(f"f({u})") for u in "uv"}
        v = given.choice("v is", ["v", "u"])
        value = view(labels.__getitem__)("u", v)
        return Verdict(value == spec.underestimator_distance(labels, "u", v), value=value)

    return [Prove(theorem, ONE_PAIR), views.is_the_labelled_view(view)]


@checks(
    spec.LEMMA_8,
    Mutant("promises 99/100 of alpha", share=NEARLY),
    SIGNED,
    Mutant("drops condition 3", premise=Edit(" & stretches_little", "")),
    STRETCHED,
)
def never_overestimates_by_more_than_alpha(
    view: LabelledView = underestimator_submetric,
    premise: Condition = spec.is_consistent_underestimator,
    share: Number = 1,
) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, r, u, v = any_three(given)
        labels = {x: given.real(f"f({x})") for x in "ruv"}
        alpha = given.unit("alpha")
        given.assume(premise(labels, metric, r, alpha))
        value = view(labels.__getitem__)(u, v)
        return Verdict(overestimates_by_at_most(value, metric(u, v), share * alpha), value=value)

    return [Prove(theorem, ONE_PAIR), views.is_the_labelled_view(view)]
