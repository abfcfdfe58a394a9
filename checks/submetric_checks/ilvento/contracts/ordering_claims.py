"""Algorithm 3 and Lemma 12, from the contract of `order_by_distance`."""

from collections.abc import Callable
from dataclasses import replace

from submetric_checks.engines.kit import INDIVIDUAL, Call, Contract, Object, TupleOf, Verify
from submetric_checks.ilvento.contracts.arguments import (
    METRIC,
    PEOPLE,
    TRIPLET_QUERY,
    distances,
    is_a_set,
    must_hold,
)
from submetric_checks.ilvento.contracts.ordering import (
    INDICES,
    ORDER_BY_DISTANCE,
    is_stable_ordering,
    triplets_are_within_bound,
)
from submetric_spec.ilvento.ordering import is_consistent_ordering
from submetric_spec.logic import Distance

_COVERS = "every pseudometric of any size, with the representative anywhere in the input"
_CALLS = {"order_by_distance": Call(ORDER_BY_DISTANCE)}

#: The arbiter has no other method, so no other query can be asked.
_ON_A_CASE = Contract(
    takes={
        "arbiter": Object(is_closer=TRIPLET_QUERY),
        "case": Object(individuals=PEOPLE, representatives=TupleOf(INDIVIDUAL)),
    },
    ghosts={"metric": METRIC, "anchor": INDIVIDUAL},
    requires=lambda v: (
        distances(v)
        | {
            "the individuals are a set": is_a_set(v.case.individuals),
            "r is among them": v.case.individuals.has(*v.case.representatives),
        }
    ),
    returns=PEOPLE,
    ensures=lambda v: triplets_are_within_bound(
        v, v.anchor == v.case.representatives[0], v.case.individuals.size
    ),
    calls=_CALLS,
)

_IS_STABLE = replace(
    _ON_A_CASE,
    shows={
        "origin": (INDICES, lambda v: v.order_by_distance.origin),
        "place": (INDICES, lambda v: v.order_by_distance.place),
    },
    ensures=lambda v: {
        **is_stable_ordering(v, v.case.individuals, v.case.representatives[0], v.result),
        **_ON_A_CASE.ensures(v),
    },
)


def ends_with_a_stable_ordering(method: Callable[..., object]) -> Verify:
    return Verify(method, _IS_STABLE, _COVERS)


def triplet_queries_within_bound(method: Callable[..., object]) -> Verify:
    return Verify(method, _ON_A_CASE, _COVERS)


def ordering_is_consistent(order: Callable[..., list[str]]) -> Verify:
    def is_consistent(
        arbiter: object, individuals: list[str], representative: str, metric: Distance[str]
    ) -> bool:
        ordering = order(arbiter, individuals, representative)
        return is_consistent_ordering(ordering, metric, representative, individuals)

    contract = must_hold(
        takes={**ORDER_BY_DISTANCE.takes, "individuals": PEOPLE, "metric": METRIC},
        ghosts={"anchor": INDIVIDUAL},
        requires=ORDER_BY_DISTANCE.requires,
        calls=_CALLS,
    )
    return Verify(is_consistent, contract, _COVERS)
