"""From intervals around representatives to bounds on every pair. The claim is ext.pair-bounds."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Generic, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from submetric._arguments import distinct
from submetric_spec.logic import Number, T

Interval: TypeAlias = tuple[Number, Number]
Array: TypeAlias = NDArray[np.float64]

#: How far an estimate may stand above the lower bound.
SLACK = 0.05


def narrowed(bounds: Interval, of_u: Interval, of_v: Interval) -> Interval:
    """Bounds on D(u, v), once intervals for D(r, u) and D(r, v) are known too."""
    (lower, upper), (u_low, u_high), (v_low, v_high) = bounds, of_u, of_v
    return max(lower, u_low - v_high, v_low - u_high), min(upper, u_high + v_high)


class Matrices(NamedTuple):
    lower: Array
    upper: Array
    estimate: Array


class PairBounds(Generic[T]):
    """A lower bound, an upper bound and an estimate for every pair. Calling it gives the estimate.

    `intervals[r][u]` is an interval for D(r, u), or 0 to 1 where it is absent. If every interval
    contains its distance, every bound is true, and no estimate exceeds its distance by more than
    `slack`. If the answers contradict each other, a lower bound may exceed its upper bound.

    `likely` holds narrower intervals, on which the estimates then rest in place of `intervals`.
    An estimate is then within `slack` only if those are true as well.

    >>> bounds = PairBounds("rab", {"r": {"a": (0.125, 0.25), "b": (0.5, 0.625)}})
    >>> bounds.lower("a", "b"), bounds.estimate("a", "b"), bounds.upper("a", "b")
    (0.25, 0.3, 0.875)
    """

    def __init__(
        self,
        individuals: Iterable[T],
        intervals: Mapping[T, Mapping[T, Interval]],
        *,
        slack: Number = SLACK,
        likely: Mapping[T, Mapping[T, Interval]] | None = None,
    ) -> None:
        self.individuals = tuple(distinct("individuals", list(individuals)))
        self.representatives = tuple(intervals)
        self.slack = slack
        self._known = frozenset(self.individuals)
        self._intervals = intervals
        self._likely = None if likely is None else PairBounds(self.individuals, likely)

    def interval(self, representative: T, u: T) -> Interval:
        """The least and the most that D(representative, u) can be."""
        self._require(u)
        if representative not in self._intervals:
            raise ValueError(f"{representative!r} is not a representative; use lower and upper")
        return (0, 0) if u == representative else self._intervals[representative].get(u, (0, 1))

    def lower(self, u: T, v: T) -> Number:
        """A 0-submetric. A model whose scores differ by no more is fair to this pair."""
        return self._bounds(u, v)[0]

    def upper(self, u: T, v: T) -> Number:
        """A model whose scores differ by more is unfair to this pair."""
        return self._bounds(u, v)[1]

    def estimate(self, u: T, v: T) -> Number:
        """The lower bound plus `slack`, or the middle of the bounds if that is less."""
        lower, upper = self._bounds(u, v)
        low, high = self._likely._bounds(u, v) if self._likely else (lower, upper)
        return min(upper, max(lower, min(low + self.slack, (low + high) / 2)))

    def __call__(self, u: T, v: T) -> Number:
        return self.estimate(u, v)

    def matrices(self, rows: slice = slice(None)) -> Matrices:
        """The three as floats, for those rows against everyone, in the order of `individuals`."""
        lower, upper = self._bulk(rows)
        low, high = self._likely._bulk(rows) if self._likely else (lower, upper)
        estimate = np.minimum(low + float(self.slack), (low + high) / 2)
        return Matrices(lower, upper, np.minimum(upper, np.maximum(lower, estimate)))

    def _bounds(self, u: T, v: T) -> Interval:
        self._require(u)
        self._require(v)
        bounds: Interval = (0, 0 if u == v else 1)
        for r in self.representatives:
            bounds = narrowed(bounds, self.interval(r, u), self.interval(r, v))
        return bounds

    def _bulk(self, rows: slice) -> tuple[Array, Array]:
        indices = np.arange(len(self.individuals))
        upper = (indices[rows, None] != indices).astype(np.float64)
        lower = np.zeros_like(upper)
        for low, high in self._ends:
            np.maximum(lower, low[rows, None] - high, out=lower)
            np.maximum(lower, low - high[rows, None], out=lower)
            np.minimum(upper, high[rows, None] + high, out=upper)
        return lower, upper

    @cached_property
    def _ends(self) -> list[Array]:
        return [
            np.array([self.interval(r, u) for u in self.individuals], np.float64).T.copy()
            for r in self.representatives
        ]

    def _require(self, u: T) -> None:
        if u not in self._known:
            raise ValueError(f"{u!r} is not among the individuals")
