"""The functions that make one distance from another are their formulas, for any individuals.

A proof about one pair runs them on a few named individuals. These carry it over to all others.
"""

from collections.abc import Callable
from dataclasses import replace

from submetric_checks.engines.kit import INDIVIDUAL, REAL, MapOf, Object, Verify
from submetric_checks.ilvento.contracts.arguments import METRIC, REAL_QUERY, distances, must_hold
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.underestimators import underestimator_distance
from submetric_spec.logic import Distance, Number, is_maximum

Making = Callable[..., Distance[str]]

_A_PAIR = dict.fromkeys("uv", INDIVIDUAL)


def is_the_exact_view(view: Making) -> Verify:
    def holds(arbiter: object, metric: Distance[str], r: str, u: str, v: str) -> bool:
        return view(arbiter, r)(u, v) == representative_distance(metric, r, u, v)

    arbiter = Object(distance=replace(REAL_QUERY, cost=None))
    takes = {"arbiter": arbiter, "metric": METRIC, "r": INDIVIDUAL, **_A_PAIR}
    covers = "any individuals and exact arbiter, where the code is shown to give D_r"
    return Verify(holds, must_hold(takes=takes, requires=distances), covers)


def is_the_labelled_view(view: Making) -> Verify:
    def holds(f: Callable[[str], Number], u: str, v: str) -> bool:
        return view(f)(u, v) == underestimator_distance({u: f(u), v: f(v)}, u, v)

    covers = "any individuals and labels, where the code is shown to give D'_r"
    return Verify(holds, must_hold(takes={"f": MapOf(INDIVIDUAL, REAL), **_A_PAIR}), covers)


def is_less_by_alpha(subtract: Making) -> Verify:
    def holds(submetric: Distance[str], alpha: Number, u: str, v: str) -> bool:
        return is_maximum(subtract(submetric, alpha)(u, v), [0, submetric(u, v) - alpha])

    contract = must_hold(
        takes={"submetric": METRIC, "alpha": REAL, **_A_PAIR},
        requires=lambda v: {"alpha is 0 or more": v.alpha >= 0},
    )
    covers = "any individuals and submetric, where the code is shown to give max(0, D' - alpha)"
    return Verify(holds, contract, covers)
