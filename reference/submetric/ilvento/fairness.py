"""Individual fairness of a randomised classifier."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from itertools import combinations
from typing import TypeVar

from submetric_spec.logic import Distance, Number, T, absolute

Outcome = TypeVar("Outcome")


def total_variation(p: Mapping[Outcome, Number], q: Mapping[Outcome, Number]) -> Number:
    """The distance between two distributions, each a probability by outcome.

    >>> total_variation({"hire": 0.75, "reject": 0.25}, {"hire": 1.0})
    0.25
    """
    return sum(absolute(p.get(o, 0) - q.get(o, 0)) for o in {**p, **q}) * Fraction(1, 2)


def unfair_pairs(
    classifier: Callable[[T], Mapping[Outcome, Number]],
    metric: Distance[T],
    individuals: Iterable[T],
    *,
    outcome_distance: Callable[
        [Mapping[Outcome, Number], Mapping[Outcome, Number]], Number
    ] = total_variation,
) -> list[tuple[T, T]]:
    """The pairs whose outcomes are farther apart than they are. A fair classifier has none.

    Ilvento, Definition 1. Each pair is listed once, so both distances must be symmetric.

    >>> score = {"a": 0.25, "b": 0.5, "c": 1.0}
    >>> unfair_pairs(lambda u: {1: score[u], 0: 1 - score[u]}, lambda u, v: 0.5, score)
    [('a', 'c')]
    """
    outcomes = {u: classifier(u) for u in individuals}
    return [
        (u, v)
        for u, v in combinations(outcomes, 2)
        if not outcome_distance(outcomes[u], outcomes[v]) <= metric(u, v)  # NaN is not fair
    ]
