"""Algorithm 1, and Theorems 2 and 14."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial

from submetric import LabelledSubmetric, learn_submetric
from submetric.ilvento import order_then_label
from submetric_checks.engines.kit import Edit, Exhaust, Mutant, Trials, Verdict, Witness, checks
from submetric_checks.ilvento import labelling
from submetric_checks.ilvento.contracts.guarantees import FROM_ONE_REPRESENTATIVE
from submetric_checks.ilvento.contracts.outline import rounds_by_at_most_alpha
from submetric_checks.ilvento.instances.cases import (
    DELEGATED,
    LABELLING,
    ONE_REPRESENTATIVE,
    Case,
    Scope,
    on_line,
)
from submetric_checks.ilvento.instances.extremes import clumps, sizes_and_alphas
from submetric_checks.ilvento.judging import guarantees
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.ilvento.mutants import tampering
from submetric_checks.ilvento.printed import exact as printed
from submetric_spec.claims import Claim
from submetric_spec.ilvento.labelling import is_rounded_by_at_most, real_query_bound
from submetric_spec.ilvento.lower_bound import real_query_lower_bound
from submetric_spec.ilvento.one_representative import ALG_1, THM_2, THM_14
from submetric_spec.ilvento.ordering import triplet_query_bound
from submetric_spec.logic import Number, all_of

#: For each constant C: the smallest N at which the lower bound passes the printed count, and its k.
SMALLEST_BREACHES = {1: (17, 1), 2: (769, 3), 4: (5 * 2**16 + 1, 5), 8: (9 * 2**32 + 1, 9)}


def _register_error_and_queries(claim: Claim, method: guarantees.Method, scope: Scope) -> None:
    error_and_real_queries: list[Callable[..., Trials]] = [
        guarantees.never_overestimates_by_more_than_alpha,
        guarantees.keeps_distances_up_to_alpha,
        guarantees.real_queries_within_bound,
    ]
    guarantees.register_guarantees(
        claim, error_and_real_queries, method, scope, FROM_ONE_REPRESENTATIVE
    )
    guarantees.register_guarantees(
        claim,
        [guarantees.triplet_queries_within_bound],
        method,
        scope,
        FROM_ONE_REPRESENTATIVE,
        tampering.ASKS_A_QUAD,
    )


def algorithm_1(arbiter: RecordingArbiter[str], case: Case) -> LabelledSubmetric[str]:
    return order_then_label(arbiter, case.individuals, case.representatives[0], case.alpha)


def _public_function(arbiter: RecordingArbiter[str], case: Case) -> LabelledSubmetric[str]:
    return learn_submetric(arbiter, case.individuals, case.representatives, case.alpha)


@checks(
    ALG_1,
    Mutant("promises 15/16 of alpha", share=Fraction(15, 16)),
    Mutant("labels a range with its top", outline=Edit("(members, first)", "(members, last)")),
)
def printed_outline_rounds_by_at_most_alpha(
    outline: Callable[..., Mapping[str, Number]] = printed.outline, share: Number = 1
) -> Trials:
    def judge(case: Case) -> Verdict:
        (r,), arbiter = case.representatives, RecordingArbiter(case.metric)
        both = [outline(arbiter, case.individuals, case.alpha, way) for way in (False, True)]
        holds = all_of(
            is_rounded_by_at_most(labels[u], case.metric(r, u), share * case.alpha)
            for labels in both
            for u in case.individuals
        )
        return Verdict(holds, labels_with_either_halving=both)

    return LABELLING.trials(judge, rounds_by_at_most_alpha(outline, share))


guarantees.register_guarantees(
    ALG_1,
    [guarantees.labels_are_a_consistent_underestimator],
    algorithm_1,
    ONE_REPRESENTATIVE,
    FROM_ONE_REPRESENTATIVE,
)

checks(THM_2, labelling.EXPLICIT_COUNT, clause="printed_real_query_count")(
    partial(labelling.printed_real_query_count, method=algorithm_1)
)
_register_error_and_queries(THM_2, algorithm_1, ONE_REPRESENTATIVE)


@checks(
    THM_2,
    labelling.ONE_MORE_WIDE_RANGE,
    Mutant("the triplet bound counts r too", triplet_bound=Edit("size - 1", "size")),
)
def both_bounds_are_attained(
    method: guarantees.Method = algorithm_1,
    bound: Callable[[int, Number], int] = real_query_bound,
    triplet_bound: Callable[[int], int] = triplet_query_bound,
) -> Trials:
    def judge(shape: tuple[int, Fraction]) -> Verdict:
        size, alpha = shape
        first, *others = clumps(size, alpha)
        arbiter = on_line([first, *reversed(others)], alpha).queries_of(method)
        asked = len(arbiter.real), len(arbiter.triplets)
        allowed = bound(size, alpha), triplet_bound(size)
        return Verdict(asked == allowed, N=size, alpha=alpha, queries=asked, bounds=allowed)

    return [Exhaust(judge, sizes_and_alphas, "each N <= {} with each K < N", (34, 100))]


@checks(THM_14, labelling.EXPLICIT_COUNT)
def printed_real_query_count(allows: labelling.Allows = labelling.printed_count_allows) -> Trials:
    def verdict(constant: int, size: int, groups: int) -> Verdict:
        alpha = 1 / (4 * groups + Fraction(1, 2 * constant))
        needed = real_query_lower_bound(size, alpha)
        holds = allows(needed, constant, size, alpha)
        return Verdict(holds, C=constant, N=size, alpha=alpha, real_queries_needed=needed)

    return [Witness([verdict(c, *breach) for c, breach in SMALLEST_BREACHES.items()])]


_register_error_and_queries(THM_14, _public_function, DELEGATED)
