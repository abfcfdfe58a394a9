"""Algorithm 3 and Lemma 12, from the contract of `order_by_distance`."""

from collections.abc import Callable
from dataclasses import replace

from z3 import BoolRef

from submetric_checks.engines.kit import INDIVIDUAL, Call, Verify, View
from submetric_checks.ilvento.contracts.arguments import (
    METRIC,
    PEOPLE,
    TRIPLET_QUERY,
    must_hold,
)
from submetric_checks.ilvento.contracts.guarantees import Setting
from submetric_checks.ilvento.contracts.ordering import (
    INDICES,
    ORDER_BY_DISTANCE,
    is_stable_ordering,
)
from submetric_spec.ilvento.ordering import is_consistent_ordering
from submetric_spec.logic import Distance

ORDERING_ALONE = Setting(
    "every pseudometric of any size, with the representative anywhere in the input",
    {"is_closer": TRIPLET_QUERY},
    {"order_by_distance": Call(ORDER_BY_DISTANCE)},
    returns=PEOPLE,
)


def ends_with_a_stable_ordering(method: Callable[..., object]) -> Verify:
    def ensures(v: View) -> dict[str, BoolRef]:
        (r,) = v.case.representatives
        return {
            **is_stable_ordering(v, v.case.individuals, r, v.result),
            "it asks about r alone": (v.anchor == r) | (v.asked.is_closer == 0),
        }

    shows = {
        "origin": (INDICES, lambda v: v.order_by_distance.origin),
        "place": (INDICES, lambda v: v.order_by_distance.place),
    }
    contract = replace(ORDERING_ALONE.contract(ensures), shows=shows)
    return ORDERING_ALONE.verify(method, contract)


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
        calls=ORDERING_ALONE.calls,
    )
    return Verify(is_consistent, contract, ORDERING_ALONE.covers)
