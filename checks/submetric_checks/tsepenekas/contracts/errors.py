"""How far an estimate can be from sigma, whatever the samples are."""

from collections.abc import Callable
from functools import cache
from typing import Any

from z3 import Abs, And, BoolRef, ExprRef, Implies, RealVal

from submetric.tsepenekas import Oracle, nearest_sample
from submetric.tsepenekas.groups import Groups, Member
from submetric_checks.engines.kit import INDIVIDUAL, Call, Contract, Verify, View, for_any
from submetric_checks.tsepenekas.contracts.arguments import PREFERENCE, SIGMA, is_a_metric
from submetric_checks.tsepenekas.contracts.learning import (
    NEAREST_SAMPLE,
    Algorithm,
    are_two_groups,
    estimating,
    learner,
    premises,
)
from submetric_checks.tsepenekas.inputs import Learning
from submetric_spec.logic import Number


def is_a_similarity(v: View, g: ExprRef, h: ExprRef) -> dict[str, BoolRef]:
    """The two groups have pseudometrics, and sigma between them has properties M1 and M2."""
    d, other_d = v.groups[g].metric, v.groups[h].metric

    def sigma(x: ExprRef, y: ExprRef) -> Any:
        return v.sigma((g, x), (h, y))

    return {
        "the first has a metric": is_a_metric(v.groups[g]),
        "the second has a metric": is_a_metric(v.groups[h]),
        "M1": for_any(INDIVIDUAL, lambda x, z, y: sigma(x, y) <= d(x, z) + sigma(z, y)),
        "M2": for_any(INDIVIDUAL, lambda x, z, y: sigma(x, y) <= sigma(x, z) + other_d(z, y)),
        "sigma is symmetric if it is said to be": for_any(
            INDIVIDUAL, lambda x, y: Implies(v.symmetric, v.sigma((h, y), (g, x)) == sigma(x, y))
        ),
    }


@cache
def answering(
    learn: Learning, algorithm: Algorithm
) -> Callable[..., tuple[tuple[Member, Member], Number]]:
    estimate = learner(learn, algorithm).estimate

    def answer(
        oracle: Oracle,
        groups: Groups,
        epsilon: Number,
        pick: object,
        lazy: bool,
        symmetric: bool,
        u: Member,
        v: Member,
    ) -> tuple[tuple[Member, Member], Number]:
        _nearest = nearest_sample(groups[u[0]], u[1]), nearest_sample(groups[v[0]], v[1])
        return estimate(oracle, groups, epsilon, pick, lazy, symmetric, u, v)

    return answer


@cache
def erring(algorithm: Algorithm, times: Number, share: Number) -> Contract:
    """A proxy is at most `times` epsilon farther than any sample is.

    The error is at most this `share` of the sum of the distances to the two proxies.
    """

    def ensures(v: View) -> dict[str, BoolRef]:
        proxies, estimate = v.result
        moved, are_near = [], []
        for (name, x), (of_proxy, proxy) in zip((v.u, v.v), proxies, strict=True):
            moved.append(v.groups[name].metric(x, proxy))
            are_near.append(And(of_proxy == name, _is_near(v, name, x, moved[-1])))
        return {
            "the first proxy is near": are_near[0],
            "the second proxy is near": are_near[1],
            "the error is small": Abs(estimate - v.sigma(v.u, v.v)) <= RealVal(share) * sum(moved),
        }

    def _is_near(v: View, name: ExprRef, x: ExprRef, moved: Any) -> BoolRef:
        group = v.groups[name]
        return group.samples.every(
            lambda sample: moved <= group.metric(x, sample) + RealVal(times) * v.epsilon
        )

    def ghosts(v: View) -> dict[str, object]:
        first, second = v._nearest
        return {"nearest": v._nearest, "focus": lambda x: (x == first) | (x == second)}

    exactly = estimating(algorithm)
    return Contract(
        takes=exactly.takes,
        ghosts={"sigma": SIGMA, **PREFERENCE},
        requires=lambda v: {
            **premises(v),
            "they are of two groups": are_two_groups(v, v.u[0], v.v[0]),
            **is_a_similarity(v, v.u[0], v.v[0]),
        },
        returns=exactly.returns,
        ensures=ensures,
        calls={"nearest_sample": Call(NEAREST_SAMPLE), "estimate": Call(exactly, ghosts)},
    )


def errs_little(learn: Learning, algorithm: Algorithm, times: Number, share: Number = 1) -> Verify:
    covers = "any groups and metrics, and every valid sigma"
    return Verify(answering(learn, algorithm), erring(algorithm, times, share), covers)
