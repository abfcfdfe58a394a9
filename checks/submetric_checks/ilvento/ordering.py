"""Definition 16, Algorithm 3 and Lemma 12."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import TypeAlias

from submetric import Pseudometric
from submetric.ilvento.ordering import binary_insert, order_by_distance
from submetric_checks.engines.kit import (
    Edit,
    Exhaust,
    Mutant,
    Repair,
    Stated,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.contracts import ordering_claims
from submetric_checks.ilvento.instances.cases import ORDERING, Case, on_line
from submetric_checks.ilvento.instances.constants import HALF, TINY
from submetric_checks.ilvento.instances.extremes import farthest_first
from submetric_checks.ilvento.judging.guarantees import (
    register_guarantees,
    triplet_queries_within_bound,
)
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.ilvento.mutants import tampering
from submetric_checks.ilvento.mutants.edits import editing
from submetric_checks.ilvento.printed import exact as printed
from submetric_spec.ilvento import ordering as spec
from submetric_spec.logic import all_of

Order: TypeAlias = Callable[[RecordingArbiter[str], Iterable[str], str], list[str]]

_REPAIRED = Repair("order_by_distance", order=order_by_distance)
_inserting, _ordering = editing("method", binary_insert), editing("method", order_by_distance)
#: Queries that the algorithm has no reason to ask.
_NEEDLESS_QUERIES = (
    tampering.ASKS_A_REAL,
    tampering.ASKS_A_QUAD,
    tampering.also_asking(
        "also asks a triplet about someone else",
        lambda arbiter, case: [
            arbiter.is_closer(u, u, u) for u in case.ordering(*case.representatives)[1:2]
        ],
    ),
)


def _algorithm_3(arbiter: RecordingArbiter[str], case: Case) -> list[str]:
    return order_by_distance(arbiter, case.individuals, *case.representatives)


@checks(
    spec.DEF_16,
    Mutant("rejects ties", accepts=Edit("x) <= metric", "x) < metric")),
    Mutant("lets anyone come first", accepts=Edit(" or ordering[0] != representative", "")),
)
def accepts_ties_in_any_order(accepts: Callable[..., bool] = spec.is_consistent_ordering) -> Trials:
    metric = Pseudometric.on_line({"r": 0, "t": 0, "a": HALF, "b": HALF, "c": HALF + TINY})

    def accepted(ordering: str) -> bool:
        return accepts(list(ordering), metric, "r", metric.individuals)

    return [
        Stated(
            true={"a tie one way": accepted("rtabc"), "the other way": accepted("rtbac")},
            false={
                "an inversion of 10^-30": accepted("rtacb"),
                "a twin of r first": accepted("trabc"),
                "someone missing": accepted("rtac"),
                "someone repeated": accepted("rtabbc"),
                "someone in place of a twin": accepted("rtaac"),
            },
        )
    ]


@checks(spec.ALG_3, _REPAIRED)
def printed_form_ends(order: Order = printed.triplet_ordering) -> Trials:
    case = on_line([0])
    call = printed.repeated_call(
        partial(order, RecordingArbiter(case.metric), case.individuals, "p0")
    )
    return [Witness([Verdict(call is None, distances_from_r=[0], repeated_call=call)])]


@checks(spec.ALG_3, _REPAIRED)
def printed_insertion_keeps_the_order(
    order: Order = partial(printed.triplet_ordering, repair_search=True),
) -> Trials:
    case = on_line(distances := [Fraction(0), Fraction(1), HALF])
    ordering = order(RecordingArbiter(case.metric), case.individuals, "p0")
    holds = spec.is_consistent_ordering(ordering, case.metric, "p0", case.individuals)
    result = [case.metric("p0", u) for u in ordering]
    return [Witness([Verdict(holds, distances_from_r=distances, come_out_as=result)])]


@checks(
    spec.ALG_3,
    _inserting(
        "puts a newcomer before its ties",
        "is_before(item, ordered[middle])",
        "not is_before(ordered[middle], item)",
    ),
    _ordering("inserts r too, as printed", "individual != representative", "True"),
    _ordering(
        "puts r second", "[representative, *others]", "[*others[:1], representative, *others[1:]]"
    ),
    *(ask(_algorithm_3) for ask in _NEEDLESS_QUERIES),
)
def ends_with_a_stable_ordering(
    method: Callable[[RecordingArbiter[str], Case], list[str]] = _algorithm_3,
) -> Trials:
    def judge(case: Case) -> Verdict:
        (r,), arbiter = case.representatives, RecordingArbiter(case.metric)
        ordering = method(arbiter, case)
        needless = [*arbiter.real, *arbiter.quads, *(t for t in arbiter.triplets if t[0] != r)]
        if needless or sorted(ordering) != sorted(case.individuals) or ordering[0] != r:
            return Verdict(False, ordering=ordering, other_queries=needless)
        arrival = {u: index for index, u in enumerate(case.individuals)}
        stable = all_of(
            case.metric(r, u) != case.metric(r, v)
            for u, v in combinations(ordering[1:], 2)
            if arrival[u] > arrival[v]
        )
        return Verdict(stable, ordering=ordering)

    return ORDERING.trials(judge, ordering_claims.ends_with_a_stable_ordering(method))


@checks(
    spec.LEMMA_12,
    Mutant(
        "ends each search a step early", order=Edit("low < high", "low + 1 < high", binary_insert)
    ),
    Mutant("steps one too far", order=Edit("= middle + 1", "= middle + 2", binary_insert)),
)
def ordering_is_consistent(order: Order = order_by_distance) -> Trials:
    def judge(case: Case) -> Verdict:
        (r,) = case.representatives
        ordering = order(RecordingArbiter(case.metric), case.individuals, r)
        holds = spec.is_consistent_ordering(ordering, case.metric, r, case.individuals)
        return Verdict(holds, ordering=ordering)

    return ORDERING.trials(judge, ordering_claims.ordering_is_consistent(order))


register_guarantees(
    spec.LEMMA_12,
    [triplet_queries_within_bound],
    _algorithm_3,
    ORDERING,
    ordering_claims.ORDERING_ALONE,
    *_NEEDLESS_QUERIES,
    may_ask_reals=False,
)


@checks(spec.LEMMA_12, Mutant("the bound counts r too", bound=Edit("size - 1", "size")))
def triplet_bound_is_attained(bound: Callable[[int], int] = spec.triplet_query_bound) -> Trials:
    def judge(size: int) -> Verdict:
        asked = len(farthest_first(size).queries_of(_algorithm_3).triplets)
        return Verdict(asked == bound(size), N=size, triplet_queries=asked, bound=bound(size))

    return [Exhaust(judge, lambda limit: range(1, limit + 1), "each N <= {}", (130, 520))]
