"""Algorithm 5 and Theorem 15."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise, product
from typing import TypeAlias

from submetric import LabelledSubmetric, learn_submetric
from submetric.ilvento import label_orderings, merge_orderings, order_merge_label
from submetric_checks.engines.kit import (
    Edit,
    Exhaust,
    Mutant,
    Repair,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento import labelling
from submetric_checks.ilvento.contracts import merging_claims as proofs
from submetric_checks.ilvento.instances.cases import (
    MANY_REPRESENTATIVES,
    MANY_TO_SORT,
    Case,
    Scope,
    on_line,
)
from submetric_checks.ilvento.instances.extremes import (
    clumps,
    farthest_first,
    sizes_and_alphas,
    slow_to_merge,
)
from submetric_checks.ilvento.judging import guarantees
from submetric_checks.ilvento.judging.guarantees import Method, register_guarantees
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.ilvento.mutants import tampering
from submetric_checks.ilvento.mutants.edits import editing
from submetric_checks.ilvento.printed import exact as printed
from submetric_spec.ilvento.many_representatives import (
    ALG_5,
    THM_15,
    merged_real_query_bound,
    quad_query_bound,
)
from submetric_spec.ilvento.ordering import lg, triplet_query_bound
from submetric_spec.logic import all_of

Pairs: TypeAlias = list[tuple[str, str]]
Merge: TypeAlias = Callable[[RecordingArbiter[str], Iterable[Sequence[str]]], Pairs]

_merging = editing("method", merge_orderings)


def _orderings(case: Case) -> list[list[str]]:
    return [case.ordering(r) for r in case.representatives]


def _pairs(case: Case) -> Pairs:
    return [(r, u) for r, u in product(case.representatives, case.individuals) if u != r]


def _merge(arbiter: RecordingArbiter[str], case: Case) -> Pairs:
    return merge_orderings(arbiter, _orderings(case))


def _algorithm_5(arbiter: RecordingArbiter[str], case: Case) -> LabelledSubmetric[str]:
    return label_orderings(arbiter, _orderings(case), case.alpha)


def _algorithms_3_and_5(arbiter: RecordingArbiter[str], case: Case) -> LabelledSubmetric[str]:
    """Through `learn_submetric`, except where that would choose Algorithm 1."""
    learn = learn_submetric if len(case.representatives) > 1 else order_merge_label
    return learn(arbiter, case.individuals, case.representatives, case.alpha)


def _is_power_of_two(count: int) -> bool:
    return count.bit_count() == 1


def _real_bound(case: Case) -> int:
    return merged_real_query_bound(case.size, len(case.representatives), case.alpha)


@checks(ALG_5, Repair("merge_orderings", merge=merge_orderings))
def printed_form_ends(merge: Merge = printed.merge_orderings) -> Trials:
    case = on_line([0, 1], representatives=2)
    call = printed.repeated_call(partial(merge, RecordingArbiter(case.metric), _orderings(case)))
    return [Witness([Verdict(call is None, orderings=_orderings(case), repeated_call=call)])]


@checks(ALG_5, Repair("merge_orderings", merge=lambda *given, loop_while: merge_orderings(*given)))
def printed_merge_keeps_every_pair(
    merge: Callable[..., Pairs] = partial(printed.merge_orderings, repair_search=True),
) -> Trials:
    case = on_line([0, 1])

    def verdict(reading: Callable[[Iterable[object]], bool]) -> Verdict:
        merged = merge(RecordingArbiter(case.metric), _orderings(case), loop_while=reading)
        holds = set(_pairs(case)) <= set(merged)
        return Verdict(holds, orderings=_orderings(case), reading=reading.__name__, output=merged)

    return [Witness([verdict(all), verdict(any)])]


@checks(
    ALG_5,
    _merging("drops the last waiting pair", "while waiting:", "while waiting[1:]:"),
    _merging("takes Definition 11's polarity", "(*new), *pair_at(*old)", "(*old), *pair_at(*new)"),
    tampering.ASKS_A_REAL(_merge),
    tampering.ASKS_A_TRIPLET(_merge),
)
def merges_every_pair_in_order(
    method: Callable[[RecordingArbiter[str], Case], Pairs] = _merge,
) -> Trials:
    def judge(case: Case) -> Verdict:
        merged = method(arbiter := RecordingArbiter(case.metric), case)
        complete = sorted(merged) == sorted(_pairs(case))
        rising = all_of(case.metric(*p) <= case.metric(*q) for p, q in pairwise(merged))
        return Verdict(rising & complete & (not arbiter.real + arbiter.triplets), merged=merged)

    return MANY_REPRESENTATIVES.trials(judge, proofs.merges_every_pair_in_order(method))


register_guarantees(
    ALG_5,
    [guarantees.labels_are_a_consistent_underestimator],
    _algorithm_5,
    MANY_REPRESENTATIVES,
    proofs.FROM_ORDERINGS,
)


def _guarantee(
    checker: Callable[..., Trials],
    *more: tampering.Tampering,
    scope: Scope = MANY_REPRESENTATIVES,
    **options: object,
) -> None:
    register_guarantees(
        THM_15, [checker], _algorithms_3_and_5, scope, proofs.FROM_MANY, *more, **options
    )


_guarantee(guarantees.never_overestimates_by_more_than_alpha)
_guarantee(guarantees.keeps_distances_up_to_alpha, tampering.DROPS_A_REPRESENTATIVE)
_guarantee(guarantees.real_queries_within_bound, bound=_real_bound)
_guarantee(guarantees.triplet_queries_within_bound, scope=MANY_TO_SORT, may_ask_quads=True)


@checks(
    THM_15,
    Mutant("promises one query fewer", less=1),
    Mutant("scans instead of halving", method=guarantees.SCANS),
    _merging(
        "first compares each pair with itself",
        "binary_insert(",
        "is_before((row, column), (row, column)); binary_insert(",
    ),
    _merging(
        "asks each quad both ways round",
        "column), is_before)",
        "column), lambda new, old: is_before(new, old) > is_before(old, new))",
    ),
)
def quad_queries_within_bound(method: Method = _algorithms_3_and_5, less: int = 0) -> Trials:
    def judge(case: Case) -> Verdict:
        asked = len(case.queries_of(method).quads)
        allowed = max(0, quad_query_bound(case.size, len(case.representatives)) - less)
        return Verdict(asked <= allowed, quads=asked, bound=allowed)

    return MANY_REPRESENTATIVES.trials(judge, proofs.quad_queries_within_bound(method, less))


@checks(
    THM_15,
    Mutant("rounds log2 N down, less 1", log_of_size=lambda size: size.bit_length() - 2),
    Mutant("rounds log2 |R| down", log_of_count=lambda count: count.bit_length() - 1),
    Mutant("promises lg |R| - 1 quads for each pair", less=1),
)
def relative_bounds_are_within_the_printed_counts(
    log_of_size: Callable[[int], int] = lg, log_of_count: Callable[[int], int] = lg, less: int = 0
) -> Trials:
    def shapes(limit: int) -> Iterator[tuple[int, int]]:
        return ((size, count) for size in range(1, limit + 1) for count in range(1, size + 1))

    def judge(shape: tuple[int, int]) -> Verdict:
        size, count = shape
        triplets, quads = count * triplet_query_bound(size), quad_query_bound(size, count)
        allowed = (
            count * size * max(0, log_of_size(size)),
            count * size * (log_of_count(count) - less),
        )
        holds = triplets <= allowed[0] and quads <= allowed[1]
        return Verdict(
            holds, N=size, representatives=count, ours=(triplets, quads), printed=allowed
        )

    return [
        proofs.relative_bounds_are_within_the_printed_counts(less),
        Exhaust(judge, shapes, "each N <= {} with each |R| <= N", (40, 2000)),
    ]


@checks(THM_15, labelling.ONE_MORE_WIDE_RANGE)
def real_bound_is_attained(
    method: Method = _algorithms_3_and_5, bound: Callable[[Case], int] = _real_bound
) -> Trials:
    def cases(limit: int) -> Iterator[Case]:
        for others, alpha in sizes_and_alphas(limit - 1):
            yield on_line([0, *clumps(others, alpha)], alpha)
            if _is_power_of_two(others):
                yield on_line([0, *clumps(others, alpha)], alpha, representatives=2)

    def judge(case: Case) -> Verdict:
        shown = {"N": case.size, "representatives": case.representatives, "alpha": case.alpha}
        asked = len(case.queries_of(method).real)
        return Verdict(asked == bound(case), **shown, real_queries=asked, bound=bound(case))

    return [Exhaust(judge, cases, "each such N from 2 to {} with each K < N - 1", (33, 129))]


@checks(
    THM_15,
    Mutant("the quad bound counts the pairs (r, r)", quad_bound=Edit("size - 2", "size - 1")),
    Mutant("the triplet bound counts r too", triplet_bound=Edit("size - 1", "size")),
)
def relative_bounds_are_attained(
    method: Method = _algorithms_3_and_5,
    triplet_bound: Callable[[int], int] = triplet_query_bound,
    quad_bound: Callable[[int, int], int] = quad_query_bound,
) -> Trials:
    def shapes(limit: int) -> Iterator[tuple[int, int]]:
        return ((size, count) for size in range(3, limit + 1) for count in range(1, size - 1))

    def judge(shape: tuple[int, int]) -> Verdict:
        size, count = shape
        sorting = farthest_first(size, count).queries_of(method)
        merging = slow_to_merge(size, count).queries_of(method)
        asked = len(sorting.triplets), len(merging.quads)
        allowed = count * triplet_bound(size), quad_bound(size, count)
        holds = asked[0] == allowed[0] and (asked[1] == allowed[1] or not _is_power_of_two(count))
        return Verdict(holds, N=size, representatives=count, queries=asked, bounds=allowed)

    return [Exhaust(judge, shapes, "each N <= {} with each |R| <= N - 2", (18, 36))]
