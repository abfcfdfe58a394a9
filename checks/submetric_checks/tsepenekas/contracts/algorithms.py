"""What the two algorithms do, from the contracts of their parts."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from z3 import And, BoolRef, ExprRef, Implies

from submetric.tsepenekas import Group
from submetric_checks.engines.kit import BOOL, INDIVIDUAL, Call, Contract, Verify, View, for_any
from submetric_checks.tsepenekas.contracts.arguments import are_smallest, everyone, is_a_metric
from submetric_checks.tsepenekas.contracts.clustering import (
    ASSIGNED,
    CLUSTER_SAMPLES,
    is_picked,
)
from submetric_checks.tsepenekas.contracts.learning import Algorithm, estimating, learner, running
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


_ASSIGNING = Contract(
    takes=CLUSTER_SAMPLES.takes,
    ghosts=CLUSTER_SAMPLES.ghosts,
    requires=lambda v: {**CLUSTER_SAMPLES.requires(v), "it is a metric": is_a_metric(v.group)},
    returns=ASSIGNED,
    ensures=_is_near_and_spread,
    calls={"cluster_samples": Call(CLUSTER_SAMPLES)},
)
_SPREADING = replace(
    _ASSIGNING,
    returns=BOOL,
    ensures=lambda v: {"the spec's predicate accepts it": v.result},
    calls={"assign": Call(_ASSIGNING, everyone)},
)


@cache
def clusters(cluster: Callable[..., Mapping[Any, Any]], spread: Predicate) -> list[Verify]:
    def assign(group: Group[Any], radius: Number, pick: object) -> Mapping[Any, Any]:
        return cluster(group, radius) if pick is None else cluster(group, radius, pick=pick)

    def is_spread(group: Group[Any], radius: Number, pick: object) -> bool:
        return spread(group.metric, assign(group, radius, pick), radius)

    covers = "any samples, metric and radius, with any order of picking or with none"
    return [Verify(cluster, CLUSTER_SAMPLES, covers), Verify(is_spread, _SPREADING, covers)]


_ANY_GROUPS = "any groups, metrics and answers, lazy or not, and symmetric or not"


def answers(learn: Learning, algorithm: Algorithm) -> Verify:
    return Verify(
        learner(learn, algorithm).estimate, estimating(algorithm), _ANY_GROUPS, are_smallest
    )


def asks(learn: Learning, algorithm: Algorithm) -> Verify:
    return Verify(learner(learn, algorithm).run, running(algorithm), _ANY_GROUPS)
