"""Lemma 10 and its corollaries, for any number of submetrics."""

from collections.abc import Callable, Iterable, Sequence

from z3 import And, BoolRef

from submetric_checks.engines.kit import (
    INDIVIDUAL,
    INT,
    REAL,
    MapOf,
    SequenceOf,
    Verify,
    View,
    each,
    for_any,
)
from submetric_checks.engines.lifting import lift
from submetric_checks.ilvento.contracts.arguments import METRIC, NUMBERS, must_hold
from submetric_checks.lemmas.notation import below
from submetric_spec.ilvento.submetrics import overestimates_by_at_most
from submetric_spec.logic import Distance, Number, is_maximum

Merge = Callable[[Iterable[Distance[str]]], Distance[str]]
Parts = Sequence[Distance[str]]

_AT_A_PAIR = {"parts": SequenceOf(METRIC), "u": INDIVIDUAL, "v": INDIVIDUAL}
_COVERS = "any number of submetrics, at any pair of any universe"


def _are_submetrics(v: View, error_of: Callable[..., object]) -> dict[str, BoolRef]:
    def is_one(i: object) -> BoolRef:
        part, error = v.parts[i], error_of(i)
        return for_any(
            INDIVIDUAL,
            lambda a, b: lift(overestimates_by_at_most, part(a, b), v.metric(a, b), error),
        )

    return {"there is one": v.parts.size > 0, "each is a submetric": each(0, v.parts.size, is_one)}


def a_mix_keeps_the_largest_error(error: Callable[[Iterable[Number]], Number]) -> Verify:
    def holds(
        parts: Parts,
        errors: Sequence[Number],
        source: Callable[[str, str], int],
        metric: Distance[str],
        u: str,
        v: str,
    ) -> bool:
        return overestimates_by_at_most(parts[source(u, v)](u, v), metric(u, v), error(errors))

    source = MapOf(INDIVIDUAL, INDIVIDUAL, INT)
    contract = must_hold(
        takes={**_AT_A_PAIR, "errors": NUMBERS, "source": source, "metric": METRIC},
        requires=lambda v: {
            **_are_submetrics(v, v.errors.at),
            "each has its error": v.errors.size == v.parts.size,
            "each pair takes from one of them": for_any(
                INDIVIDUAL, lambda a, b: below(v.parts.size, v.source(a, b))
            ),
        },
    )
    return Verify(holds, contract, _COVERS)


def merged_is_a_submetric(merge: Merge, largest_alpha: int) -> Verify:
    def holds(parts: Parts, alpha: Number, metric: Distance[str], u: str, v: str) -> bool:
        return overestimates_by_at_most(merge(iter(parts))(u, v), metric(u, v), alpha)

    contract = must_hold(
        takes={**_AT_A_PAIR, "alpha": REAL, "metric": METRIC},
        requires=lambda v: {
            **_are_submetrics(v, lambda i: v.alpha),
            "alpha is in range": And(v.alpha >= 0, v.alpha <= largest_alpha),
        },
    )
    return Verify(holds, contract, _COVERS)


def keeps_the_best_distance(merge: Merge) -> Verify:
    def holds(parts: Parts, u: str, v: str) -> bool:
        return is_maximum(merge(iter(parts))(u, v), [part(u, v) for part in parts])

    contract = must_hold(takes=_AT_A_PAIR, requires=lambda v: {"there is one": v.parts.size > 0})
    return Verify(holds, contract, _COVERS)
