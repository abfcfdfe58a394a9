"""Algorithm 4 and Lemma 13."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise
from operator import ge, gt
from typing import TypeAlias

from submetric import LabelledSubmetric
from submetric.ilvento.labelling import label_ordering
from submetric_checks.engines.kit import (
    Edit,
    Exhaust,
    Explore,
    Mutant,
    Repair,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.contracts import guarantees as proofs
from submetric_checks.ilvento.instances.cases import LABELLING, Case, any_sorted_case, on_line
from submetric_checks.ilvento.instances.extremes import clumps, sizes_and_alphas
from submetric_checks.ilvento.judging import guarantees
from submetric_checks.ilvento.judging.guarantees import Method, register_guarantees
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.ilvento.mutants import tampering
from submetric_checks.ilvento.printed import exact as printed
from submetric_spec.ilvento.labelling import ALG_4, LEMMA_13, real_query_bound, splitting_cost
from submetric_spec.logic import Number, all_of, any_of

Label: TypeAlias = Callable[[RecordingArbiter[str], Sequence[str], Number, bool], object]
#: Whether a count of real queries is allowed, given the constant C, N and alpha.
Allows: TypeAlias = Callable[[int, int, int, Fraction], bool]

#: For each constant C: the smallest N at which some alpha breaks the printed count, and its K.
SMALLEST_BREACHES = {1: (3, 1), 2: (7, 2), 4: (36, 5), 8: (1030, 10)}


def _algorithm_4(arbiter: RecordingArbiter[str], case: Case) -> LabelledSubmetric[str]:
    return label_ordering(arbiter, case.individuals, case.alpha)


def _repeated_call(label: Label, case: Case, upper_midpoint: bool) -> str | None:
    arbiter = RecordingArbiter(case.metric)
    return printed.repeated_call(
        partial(label, arbiter, case.individuals, case.alpha, upper_midpoint)
    )


@checks(ALG_4, Repair("label_ordering", label=lambda *arguments: label_ordering(*arguments[:3])))
def printed_form_ends(label: Label = printed.ordering_to_labels) -> Trials:
    case = on_line([0, 1], alpha=Fraction(1, 2))
    shown = {"distances_from_r": [0, 1], "alpha": case.alpha}
    calls = {side: _repeated_call(label, case, side == "upper") for side in ("lower", "upper")}
    verdicts = [
        Verdict(c is None, **shown, midpoint=side, repeated_call=c) for side, c in calls.items()
    ]
    return [Witness(verdicts)]


@checks(
    ALG_4,
    Mutant("counts a gap of exactly alpha as wide", is_wider=ge),
    Mutant("lets it end with a gap of 1.01 alpha", is_wider=lambda gap, a: gap > a * 101 / 100),
)
def printed_form_ends_without_a_wide_gap(is_wider: Callable[[Number, Number], bool] = gt) -> Trials:
    def judge(case: Case) -> Verdict:
        distances = [case.metric(case.individuals[0], u) for u in case.individuals]
        has_wide_gap = any_of(is_wider(b - a, case.alpha) for a, b in pairwise(distances))
        calls = [_repeated_call(printed.ordering_to_labels, case, up) for up in (False, True)]
        return Verdict(all_of(has_wide_gap == bool(call) for call in calls), repeated_calls=calls)

    domain = "every pseudometric, alpha and consistent ordering, with either midpoint"
    return [Explore(judge, any_sorted_case, domain, (7, 10))]


@checks(
    ALG_4,
    guarantees.FORGETS_ANSWERS,
    guarantees.splitting(
        "gives the last member its range's label", "append(distance_at(size - 1))", "append(bottom)"
    ),
    guarantees.splitting("labels a range with its top", "[bottom] *", "[top] *"),
    tampering.ASKS_A_REAL(_algorithm_4),
    tampering.ASKS_A_TRIPLET(_algorithm_4),
    tampering.ASKS_A_QUAD(_algorithm_4),
)
def ends_with_answers_as_labels(method: Method = _algorithm_4) -> Trials:
    def judge(case: Case) -> Verdict:
        (r,), arbiter = case.representatives, RecordingArbiter(case.metric)
        labels = method(arbiter, case).labels[r]
        asked = {u for first, u in arbiter.real if first == r}
        holds = len(asked) == len(arbiter.real) and not (arbiter.triplets or arbiter.quads)
        last_answer: Number = 0
        for u in case.individuals:
            last_answer = case.metric(r, u) if u in asked else last_answer
            holds &= labels[u] == last_answer
        return Verdict(holds, labels=labels, real_queries=arbiter.real)

    return LABELLING.trials(judge, proofs.ends_with_answers_as_labels(method))


def _real_queries_on_clumps(method: Method, size: int, alpha: Fraction) -> int:
    return len(on_line(clumps(size, alpha), alpha).queries_of(method).real)


def printed_count_allows(count: int, constant: int, size: int, alpha: Fraction) -> bool:
    """Whether `count` <= C max(1/alpha, log2 N), decided without rounding."""
    return count <= constant / alpha or 1 << count <= size**constant


EXPLICIT_COUNT = Repair(
    "our explicit bound",
    allows=lambda count, constant, size, alpha: count <= real_query_bound(size, alpha),
)


def printed_real_query_count(method: Method, allows: Allows = printed_count_allows) -> Trials:
    def verdict(constant: int, size: int, jumps: int) -> Verdict:
        alpha = 1 / (jumps + Fraction(1, 2 * constant))
        count = _real_queries_on_clumps(method, size, alpha)
        holds = allows(count, constant, size, alpha)
        return Verdict(holds, C=constant, N=size, alpha=alpha, real_queries=count)

    return [Witness([verdict(c, *breach) for c, breach in SMALLEST_BREACHES.items()])]


checks(LEMMA_13, EXPLICIT_COUNT, clause="printed_real_query_count")(
    partial(printed_real_query_count, method=_algorithm_4)
)
register_guarantees(
    LEMMA_13,
    [
        guarantees.never_overestimates_by_more_than_alpha,
        guarantees.keeps_distances_up_to_alpha,
        guarantees.labels_are_a_consistent_underestimator,
        guarantees.real_queries_within_bound,
    ],
    _algorithm_4,
    LABELLING,
    proofs.FROM_AN_ORDERING,
)

ONE_MORE_WIDE_RANGE = Mutant(
    "the bound allows K + 1 wide ranges",
    bound=Edit("wide_ranges(alpha, entries)", "wide_ranges(alpha, entries) + 1", splitting_cost),
)


@checks(LEMMA_13, ONE_MORE_WIDE_RANGE)
def real_bound_is_attained(
    method: Method = _algorithm_4, bound: Callable[[int, Number], int] = real_query_bound
) -> Trials:
    def judge(shape: tuple[int, Fraction]) -> Verdict:
        size, alpha = shape
        asked, allowed = _real_queries_on_clumps(method, size, alpha), bound(size, alpha)
        return Verdict(asked == allowed, N=size, alpha=alpha, real_queries=asked, bound=allowed)

    return [Exhaust(judge, sizes_and_alphas, "each N <= {} with each K < N", (40, 140))]
