"""Lemma 11, on `threshold_underestimator`, for any number of thresholds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from z3 import And, BoolRef

from submetric_checks.engines.kit import INDIVIDUAL, REAL, Call, Object, Verify, View, each
from submetric_checks.ilvento.contracts.arguments import (
    METRIC,
    NUMBERS,
    REAL_QUERY,
    REQUIRE_THRESHOLDS,
    are_thresholds,
    distances,
    must_hold,
)
from submetric_checks.ilvento.contracts.guarantees import is_symmetric_with_triangles
from submetric_spec.logic import Distance, Number

#: It takes the labels of u and v, the metric, r, u, v and alpha_T.
Conclusion = Callable[[Mapping[str, Number], Distance[str], str, str, str, Number], bool]


def of_rounded_labels(
    conclusion: Conclusion, rounding: Callable[..., Any], counts_top_gap: bool
) -> Verify:
    def holds(
        arbiter: object,
        thresholds: Sequence[Number],
        alpha: Number,
        metric: Distance[str],
        r: str,
        u: str,
        v: str,
    ) -> bool:
        f = rounding(arbiter, r, thresholds)
        return conclusion({u: f(u), v: f(v)}, metric, r, u, v, alpha)

    def requires(v: View) -> dict[str, BoolRef]:
        thresholds, top = v.thresholds, v.thresholds.size - 1
        return {
            **distances(v),
            "it is a pseudometric": is_symmetric_with_triangles(v.metric),
            **are_thresholds(thresholds),
            "no gap is above alpha_T": And(
                v.alpha >= 0,
                each(0, top, lambda i: thresholds[i + 1] - thresholds[i] <= v.alpha),
                not counts_top_gap or 1 - thresholds[top] <= v.alpha,
            ),
        }

    contract = must_hold(
        takes={
            "arbiter": Object(distance=replace(REAL_QUERY, cost=None)),
            **{"thresholds": NUMBERS, "alpha": REAL, "metric": METRIC},
            **dict.fromkeys("ruv", INDIVIDUAL),
        },
        requires=requires,
        calls={"require_thresholds": Call(REQUIRE_THRESHOLDS)},
    )
    covers = "any pair of any pseudometric, and any number of thresholds"
    return Verify(holds, contract, covers, lambda v: v.thresholds.size == 2)
