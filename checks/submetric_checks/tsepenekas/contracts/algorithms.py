"""What the two algorithms do, from the contracts of their parts."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from z3 import And, BoolRef, ExprRef, Implies

from submetric.tsepenekas import Group
from submetric_checks.engines.kit import BOOL, INDIVIDUAL, Call, Contract, Verify, View, for_any
from submetric_checks.tsepenekas.contracts.arguments import are_smallest, everyone, is_a_metric
from submetric_checks.tsepenekas.contracts.clustering import (
    ASSIGNED,
    CLUSTER_BY_DEFAULT,
    CLUSTER_IN_ANY_ORDER,
    is_picked,
)
from submetric_checks.tsepenekas.contracts.learning import Way, estimating, learner, running
from submetric_checks.tsepenekas.inputs import Learning, Predicate
from submetric_spec.logic import Number


def _is_near_and_spread(v: View) -> dict[str, BoolRef]:
    r, d = v.result, v.group.metric

    def is_apart(x: ExprRef, z: ExprRef) -> BoolRef:
        are_two = And(v.focus(x), v.focus(z), is_picked(r, x), is_picked(r, z), x != z)
        return Implies(are_two, d(x, z) > v.radius)

    def is_near(u: ExprRef) -> BoolRef:
        return Implies(v.focus(u) & r.has(u), And(is_picked(r, r[u]), d(u, r[u]) <= 2 * v.radius))

    return {
        "a sample is near its representative": for_any(INDIVIDUAL, is_near),
        "representatives are apart": for_any(INDIVIDUAL, is_apart),
    }


def clusters(
    cluster: Callable[..., Mapping[Any, Any]], way: Way, spread: Predicate
) -> list[Verify]:
    has_a_pick = way is Way.IN_ANY_ORDER

    def assign(group: Group[Any], radius: Number, pick: object) -> Mapping[Any, Any]:
        return cluster(group, radius, pick=pick) if has_a_pick else cluster(group, radius)

    def is_spread(group: Group[Any], radius: Number, pick: object) -> bool:
        return spread(group.metric, assign(group, radius, pick), radius)

    clustering = CLUSTER_IN_ANY_ORDER if has_a_pick else CLUSTER_BY_DEFAULT
    assigning = Contract(
        takes=CLUSTER_IN_ANY_ORDER.takes,
        ghosts=clustering.ghosts,
        requires=lambda v: {**clustering.requires(v), "it is a metric": is_a_metric(v.group)},
        returns=ASSIGNED,
        ensures=_is_near_and_spread,
        calls={"cluster_samples": Call(clustering)},
    )
    spreading = replace(
        assigning,
        returns=BOOL,
        ensures=lambda v: {"the spec's predicate accepts it": v.result},
        calls={"assign": Call(assigning, everyone)},
    )
    covers = f"any samples, metric and radius, with {way.value}"
    return [Verify(cluster, clustering, covers), Verify(is_spread, spreading, covers)]


_ANY_GROUPS = "any groups, metrics and answers, lazy or not, and symmetric or not"


def answers(learn: Learning, way: Way) -> Verify:
    covers = f"{_ANY_GROUPS}, with {way.value}"
    return Verify(learner(learn, way).estimate, estimating(way), covers, are_smallest)


def asks(learn: Learning, way: Way) -> Verify:
    return Verify(learner(learn, way).run, running(way), f"{_ANY_GROUPS}, with {way.value}")
