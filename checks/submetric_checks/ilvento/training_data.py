"""Theorem 20."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from submetric import LabelledSubmetric
from submetric.ilvento import Budget, label_sample, order_merge_label
from submetric_checks.engines.kit import (
    Edit,
    Given,
    Mutant,
    Repair,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.contracts import training_data as proofs
from submetric_checks.ilvento.instances.cases import (
    Algorithm,
    Case,
    Exploration,
    Scope,
    any_case,
    any_case_with_first,
    on_line,
)
from submetric_checks.ilvento.instances.constants import HALF
from submetric_checks.ilvento.instances.symbolic import any_thresholds
from submetric_checks.ilvento.judging import guarantees
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_spec.ilvento.rounding import is_largest_gap, is_rounded_down
from submetric_spec.ilvento.training_data import THM_20, training_query_bounds
from submetric_spec.logic import Number, all_of

_HALVES = (0, HALF, 1)

ASKS_TWICE = Edit(
    "ask_distance(arbiter, *pairs[index])",
    "max(ask_distance(arbiter, *pairs[index]) for _ in range(2))",
    label_sample,
)


def _with_thresholds(
    cases: Callable[[Given, int], Case], who: str, up_to: tuple[int, int], beside_a_proof: int
) -> Exploration:
    def instance(given: Given, size: int) -> Case:
        case = cases(given, size)
        return replace(case, thresholds=any_thresholds(given, given.choice("size of T", [2, 3])))

    return Exploration(
        instance,
        f"every pseudometric, {who}, and any two or three thresholds",
        up_to,
        beside_a_proof,
    )


TRAINING = Scope(
    [
        _with_thresholds(partial(any_case, most=2), "one or two representatives", (3, 3), 2),
        _with_thresholds(partial(any_case_with_first, count=1), "one representative", (4, 5), 3),
    ],
    representatives=(3, 1, 5),
)

#: A bound on quad queries is first met by two representatives of three individuals.
_TWO_OF_THREE = _with_thresholds(
    partial(any_case_with_first, count=2), "the first two as representatives", (3, 3), 3
)
_COUNTING = replace(TRAINING, explorations=[*TRAINING.explorations, _TWO_OF_THREE])


def thresholds_of(case: Case) -> Sequence[Number]:
    """A random case has none of its own, so it gets up to 12 multiples of its alpha."""
    multiples = (index * case.alpha for index in range(1, 12))
    return case.thresholds or [0, *(t for t in multiples if 0 < t <= 1)]


def sample_of(case: Case) -> list[str]:
    """All but the first individual, who may be a representative, with one of them drawn twice."""
    return [*case.individuals[1:], case.individuals[-1]]


def is_within_bounds(arbiter: RecordingArbiter[str], case: Case, **fewer: int) -> Verdict:
    asked = {
        "real": len(arbiter.real),
        "triplet": len(arbiter.triplets),
        "quad": len(arbiter.quads),
    }
    samples, thresholds = len(set(sample_of(case))), len(thresholds_of(case))
    bounds = training_query_bounds(samples, len(case.representatives), thresholds)
    holds = all(asked[kind] <= max(0, bound - fewer.get(kind, 0)) for kind, bound in bounds.items())
    return Verdict(holds, queries=asked, bounds=bounds)


def hides_a_label(ask: Algorithm, before: Sequence[Number]) -> Verdict:
    """False if two metrics that differ in one threshold label look the same to `ask`."""
    transcripts = []
    hidden = Fraction(9, 20), Fraction(3, 5)
    for x in hidden:
        case = on_line([*before, x, Fraction(7, 10)], alpha=HALF)
        arbiter, truth = case.queries_of(ask), RecordingArbiter(case.metric)
        transcripts.append(
            [(query, truth.distance(*query)) for query in arbiter.real]
            + [(query, truth.is_closer(*query)) for query in arbiter.triplets]
            + [(query, truth.is_closer_pair(*query)) for query in arbiter.quads]
        )
    distances = [*before, "x", Fraction(7, 10)]
    return Verdict(transcripts[0] != transcripts[1], distances_from_r=distances, x_is_either=hidden)


def by_binary_search(arbiter: RecordingArbiter[str], case: Case) -> object:
    return label_sample(arbiter, case.individuals, case.representatives, _HALVES)


def _algorithm_5(arbiter: RecordingArbiter[str], case: Case) -> object:
    return order_merge_label(arbiter, case.individuals, case.representatives, case.alpha)


@checks(THM_20, Repair("label_sample", ask=by_binary_search))
def rounded_labels_determine_the_training_labels(
    ask: Algorithm = _algorithm_5,
) -> Trials:
    return [Witness([hides_a_label(ask, [0, Fraction(2, 5)])])]


@checks(
    THM_20, Repair("divided by |T|", share=lambda budget, count, _: budget.per_threshold(count))
)
def printed_shares_meet_the_union_bound(
    share: Callable[[Budget, int, Number], Budget] = lambda budget, _, alpha: Budget(
        budget.epsilon * alpha / 2, budget.delta
    ),
) -> Trials:
    """With one representative. Under either vote, one threshold's hypothesis never matters."""
    thresholds, budget = [Fraction(n, 4) for n in range(5)], Budget(0.1, 0.1)
    total = 2 * (len(thresholds) - 1) * share(budget, len(thresholds), HALF).epsilon
    shown = {"thresholds": thresholds, "alpha": HALF, "epsilon": budget.epsilon}
    return [Witness([Verdict(total <= budget.epsilon, **shown, union_bound=total)])]


@checks(
    THM_20,
    Mutant("puts those on a threshold below it", label=Edit("[bisect_left(", "[bisect_right(")),
    Mutant("starts each band one pair late", label=Edit("(starts, index)", "(starts, index - 1)")),
)
def labels_are_exact(label: Callable[..., LabelledSubmetric[str]] = label_sample) -> Trials:
    def judge(case: Case) -> Verdict:
        sample, thresholds = sample_of(case), thresholds_of(case)
        labelled = label(RecordingArbiter(case.metric), sample, case.representatives, thresholds)
        labels = labelled.labels
        holds = is_largest_gap(labelled.alpha, thresholds) & all_of(
            is_rounded_down(labels[r][u], case.metric(r, u), thresholds)
            for r in case.representatives
            for u in sample
        )
        return Verdict(holds, labels=labels)

    return TRAINING.trials(judge, proofs.labels_are_exact(label))


@checks(
    THM_20,
    Mutant("promises one real query fewer", fewer={"real": 1}),
    Mutant("promises one triplet query fewer", fewer={"triplet": 1}),
    # One fewer is true here, since a representative in the sample is not paired with itself.
    Mutant("promises two quad queries fewer", fewer={"quad": 2}),
    Mutant("scans instead of halving", label=guarantees.SCANS),
)
def queries_within_bounds(
    label: Callable[..., object] = label_sample, fewer: Mapping[str, int] | None = None
) -> Trials:
    def judge(case: Case) -> Verdict:
        arbiter = RecordingArbiter(case.metric)
        label(arbiter, sample_of(case), case.representatives, thresholds_of(case))
        return is_within_bounds(arbiter, case, **(fewer or {}))

    return _COUNTING.trials(judge, proofs.queries_within_bounds(label, fewer or {}))
