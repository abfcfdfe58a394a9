"""Arbiters: the only way in which an algorithm learns about the metric."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from submetric_spec.logic import Distance, Number, T

__all__ = [
    "Arbiter",
    "CachingArbiter",
    "CountingArbiter",
    "ExactArbiter",
    "InconsistentArbiterWarning",
    "QuadArbiter",
    "RealArbiter",
    "TripletArbiter",
]

T_contra = TypeVar("T_contra", bound=Hashable, contravariant=True)


class InconsistentArbiterWarning(UserWarning):
    """The answers contradict each other, so the bound on the error does not apply."""


class RealArbiter(Protocol[T_contra]):
    def distance(self, a: T_contra, b: T_contra, /) -> Number:
        """How far apart are `a` and `b`, from 0 to 1? Ilvento, Definition 2."""


class TripletArbiter(Protocol[T_contra]):
    def is_closer(self, a: T_contra, b: T_contra, c: T_contra, /) -> bool:
        """Is `b` strictly closer to `a` than `c` is? Ilvento, Definition 3."""


class QuadArbiter(Protocol[T_contra]):
    def is_closer_pair(self, a: T_contra, b: T_contra, x: T_contra, y: T_contra, /) -> bool:
        """Are `a` and `b` strictly closer than `x` and `y`?

        Ilvento, Definition 11, with the pairs swapped so that yes means closer, as for triplets.
        """


class Arbiter(RealArbiter[T_contra], TripletArbiter[T_contra], QuadArbiter[T_contra], Protocol):
    """Anything that answers all three kinds of query."""


@dataclass(frozen=True)
class ExactArbiter(Generic[T]):
    """Answers every query truly from a known metric.

    >>> arbiter = ExactArbiter(lambda a, b: abs(a - b) / 8)
    >>> arbiter.distance(1, 5), arbiter.is_closer(1, 2, 5), arbiter.is_closer_pair(1, 2, 5, 6)
    (0.5, True, False)
    """

    metric: Distance[T]

    def distance(self, a: T, b: T, /) -> Number:
        return self.metric(a, b)

    def is_closer(self, a: T, b: T, c: T, /) -> bool:
        return bool(self.metric(a, b) < self.metric(a, c))

    def is_closer_pair(self, a: T, b: T, x: T, y: T, /) -> bool:
        return bool(self.metric(a, b) < self.metric(x, y))


@dataclass
class CountingArbiter(Generic[T]):
    """Passes each query on, and counts it by kind.

    >>> counted = CountingArbiter(ExactArbiter(lambda a, b: abs(a - b) / 8))
    >>> counted.distance(1, 5)
    0.5
    >>> counted.real_queries, counted.triplet_queries, counted.quad_queries
    (1, 0, 0)
    """

    arbiter: Arbiter[T]
    real_queries: int = field(default=0, init=False)
    triplet_queries: int = field(default=0, init=False)
    quad_queries: int = field(default=0, init=False)

    def distance(self, a: T, b: T, /) -> Number:
        self.real_queries += 1
        return self.arbiter.distance(a, b)

    def is_closer(self, a: T, b: T, c: T, /) -> bool:
        self.triplet_queries += 1
        return self.arbiter.is_closer(a, b, c)

    def is_closer_pair(self, a: T, b: T, x: T, y: T, /) -> bool:
        self.quad_queries += 1
        return self.arbiter.is_closer_pair(a, b, x, y)


class CachingArbiter(Generic[T]):
    """Passes each question on once, and repeats that answer afterwards.

    A pair is the same either way round, and a triplet is the quad whose pairs share a member. To
    count what the arbiter is really asked, put the counter inside the cache.

    >>> counted = CountingArbiter(ExactArbiter(lambda a, b: abs(a - b) / 8))
    >>> cached = CachingArbiter(counted)
    >>> cached.distance(1, 5), cached.distance(5, 1), counted.real_queries
    (0.5, 0.5, 1)
    """

    def __init__(self, arbiter: Arbiter[T]) -> None:
        self.arbiter = arbiter
        self._distances: dict[frozenset[T], Number] = {}
        self._comparisons: dict[tuple[frozenset[T], frozenset[T]], bool] = {}

    def distance(self, a: T, b: T, /) -> Number:
        pair = frozenset((a, b))
        if pair not in self._distances:
            self._distances[pair] = self.arbiter.distance(a, b)
        return self._distances[pair]

    def is_closer(self, a: T, b: T, c: T, /) -> bool:
        pairs = frozenset((a, b)), frozenset((a, c))
        if pairs not in self._comparisons:
            self._comparisons[pairs] = self.arbiter.is_closer(a, b, c)
        return self._comparisons[pairs]

    def is_closer_pair(self, a: T, b: T, x: T, y: T, /) -> bool:
        pairs = frozenset((a, b)), frozenset((x, y))
        if pairs not in self._comparisons:
            self._comparisons[pairs] = self.arbiter.is_closer_pair(a, b, x, y)
        return self._comparisons[pairs]


def ask_distance(arbiter: RealArbiter[T], a: T, b: T) -> Number:
    """A real query whose answer must lie in [0, 1], as every bound assumes."""
    answer = arbiter.distance(a, b)
    if not 0 <= answer <= 1:
        raise ValueError(
            f"the arbiter put {a!r} and {b!r} at distance {answer!r}; scale distances to [0, 1]"
        )
    return answer
