"""Algorithms 1, 3, 4 and 5: ordering and labelling with an exact arbiter."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise

from submetric_checks.conformance import inputs
from submetric_checks.conformance.case import Case
from submetric_checks.conformance.failures import Rule
from submetric_checks.conformance.host import Host
from submetric_checks.conformance.tasks.task import Bounds, Task, only
from submetric_checks.conformance.wire import Message, entry, individual, listed, number
from submetric_spec.ilvento.labelling import (
    ALG_4,
    CONSISTENT_LABELS,
    LEMMA_13,
    REAL_COUNT,
    is_rounded_by_at_most,
    splitting_cost,
)
from submetric_spec.ilvento.many_representatives import (
    ALG_5,
    THM_15,
    merged_real_query_bound,
    quad_query_bound,
)
from submetric_spec.ilvento.one_representative import ALG_1, THM_2
from submetric_spec.ilvento.ordering import (
    ALG_3,
    LEMMA_12,
    ONLY_TRIPLETS,
    is_consistent_ordering,
    triplet_query_bound,
)
from submetric_spec.ilvento.underestimators import is_consistent_underestimator

_ORDERED = Rule(LEMMA_12, "ordering_is_consistent")
_3_KINDS = Rule(ALG_3, "ends_with_a_stable_ordering")
_3_TRIPLETS = Rule(LEMMA_12, ONLY_TRIPLETS.name)
_4_KINDS = Rule(ALG_4, "ends_with_answers_as_labels")
_4_REALS = Rule(LEMMA_13, REAL_COUNT.name)
_1_TRIPLETS = Rule(THM_2, ONLY_TRIPLETS.name)
_1_REALS = Rule(THM_2, REAL_COUNT.name)
_5_KINDS = Rule(ALG_5, "merges_every_pair_in_order")
_5_QUADS = Rule(THM_15, "quad_queries_within_bound")
_5_REALS = Rule(THM_15, REAL_COUNT.name)


def _judge_ordering(host: Host, result: Message) -> None:
    case, r = host.case, host.case.representatives[0]
    ordering = entry(result, "ordering", listed(individual(case.size)))
    if is_consistent_ordering(ordering, case.metric, r, range(case.size)):
        return
    counts = Counter(ordering)
    for u in range(case.size):
        if counts[u] != 1:
            raise _ORDERED.broken(f"individual {u} is listed {counts[u]} times, not once")
    for u, v in pairwise(ordering):
        if case.metric(r, u) > case.metric(r, v):
            raise _ORDERED.broken(
                f"{u} comes before {v}, but D({r}, {u}) = {case.metric(r, u)} and "
                f"D({r}, {v}) = {case.metric(r, v)}"
            )
    raise _ORDERED.broken(f"the ordering starts with {ordering[0]}, not the representative {r}")


def _require_labels(rule: Rule, case: Case, r: int, labels: Sequence[float]) -> None:
    distance = case.distances[r]
    for u, label in enumerate(labels):
        if not is_rounded_by_at_most(*map(Fraction, (label, distance[u], case.alpha))):
            raise rule.broken(
                f"individual {u} has the label {label}, but D({r}, {u}) = {distance[u]}, so it "
                f"must be from {max(0, distance[u] - case.alpha)} to {distance[u]}"
            )
    # Labels that are rounded by at most alpha stretch no pair by more. That leaves their order, and
    # if any pair is out of order then so are two neighbours in this list.
    for u, v in pairwise(sorted(range(case.size), key=lambda u: (distance[u], labels[u]))):
        if not is_consistent_underestimator({u: labels[u], v: labels[v]}, case.metric, r, 1):
            raise rule.broken(
                f"{u} is nearer to {r} than {v} is, but has the larger label: {labels[u]} "
                f"against {labels[v]}"
            )


def _judge_labels(rule: Rule, host: Host, result: Message) -> None:
    case = host.case
    labels = entry(result, "labels", listed(number, case.size))
    _require_labels(rule, case, case.representatives[0], labels)


def _judge_rows(rule: Rule, host: Host, result: Message) -> None:
    case = host.case
    rows = entry(result, "labels", listed(listed(number, case.size), len(case.representatives)))
    for r, labels in zip(case.representatives, rows, strict=True):
        _require_labels(rule, case, r, labels)


def _ordering(case: Case, r: int) -> list[int]:
    """Ties fall, so that a label by place is not mistaken for a label by individual."""
    return sorted(range(case.size), key=lambda u: (u != r, case.metric(r, u), -u))


def _bounds_3(case: Case) -> Bounds:
    return only(_3_TRIPLETS, triplet=triplet_query_bound(case.size)) | {"real": (0, _3_KINDS)}


def _bounds_4(case: Case) -> Bounds:
    """Lemma 13 takes the representative's own distance as known. Here it may be asked."""
    return only(_4_KINDS) | {"real": (splitting_cost(case.size, case.alpha), _4_REALS)}


def _bounds_1(case: Case) -> Bounds:
    reals = splitting_cost(case.size, case.alpha), _1_REALS
    return only(_1_TRIPLETS, triplet=triplet_query_bound(case.size)) | {"real": reals}


def _bounds_5(case: Case) -> Bounds:
    count = len(case.representatives)
    return only(_5_KINDS) | {
        "real": (merged_real_query_bound(case.size, count, case.alpha), _5_REALS),
        "quad": (quad_query_bound(case.size, count), _5_QUADS),
    }


def _has_no_ties(case: Case) -> bool:
    r = case.representatives[0]
    return len({d for u, d in enumerate(case.distances[r]) if u != r}) == case.size - 1


def _cannot_round(case: Case) -> bool:
    return not case.alpha or not case.table.any()


TASKS = (
    Task(
        ALG_1,
        lambda c: {"size": c.size, "representative": c.representatives[0], "alpha": c.alpha},
        partial(_judge_labels, Rule(ALG_1, CONSISTENT_LABELS.name)),
        inputs.exact_cases,
        ("labels",),
        _cannot_round,
        _bounds_1,
    ),
    Task(
        ALG_3,
        lambda c: {"size": c.size, "representative": c.representatives[0]},
        _judge_ordering,
        inputs.exact_cases,
        ("ordering",),
        _has_no_ties,
        _bounds_3,
    ),
    Task(
        ALG_4,
        lambda c: {
            "size": c.size,
            "ordering": _ordering(c, c.representatives[0]),
            "alpha": c.alpha,
        },
        partial(_judge_labels, Rule(LEMMA_13, CONSISTENT_LABELS.name)),
        inputs.exact_cases,
        ("labels",),
        _cannot_round,
        _bounds_4,
    ),
    Task(
        ALG_5,
        lambda c: {
            "size": c.size,
            "orderings": [_ordering(c, r) for r in c.representatives],
            "alpha": c.alpha,
        },
        partial(_judge_rows, Rule(ALG_5, CONSISTENT_LABELS.name)),
        partial(inputs.exact_cases, most_representatives=5),
        ("labels",),
        _cannot_round,
        _bounds_5,
    ),
)
