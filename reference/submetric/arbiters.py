"""Arbiters: the only way in which an algorithm learns about the metric."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from submetric._answers import as_distance, is_among, is_distance
from submetric._arguments import is_in_unit_interval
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

    A value that is not a distance, such as NaN, is an error that names the pair.

    >>> arbiter = ExactArbiter(lambda a, b: abs(a - b) / 8)
    >>> arbiter.distance(1, 5), arbiter.is_closer(1, 2, 5), arbiter.is_closer_pair(1, 2, 5, 6)
    (0.5, True, False)
    """

    metric: Distance[T]

    def distance(self, a: T, b: T, /) -> Number:
        return as_distance(self.metric(a, b), a, b)

    def is_closer(self, a: T, b: T, c: T, /) -> bool:
        return bool(self._known(a, b) < self._known(a, c))

    def is_closer_pair(self, a: T, b: T, x: T, y: T, /) -> bool:
        return bool(self._known(a, b) < self._known(x, y))

    def _known(self, a: T, b: T) -> Number:
        """Not `distance`, which a subclass may count or round."""
        return as_distance(self.metric(a, b), a, b)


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
    """Passes each query on once, and repeats that answer afterwards.

    A pair is the same either way round, and a triplet is the quad whose pairs share a member. To
    count what the arbiter is really asked, put the counter inside the cache. An invalid answer,
    such as NaN, is returned but not cached, so that a second try asks again.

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
        if pair in self._distances:
            return self._distances[pair]
        answer = self.arbiter.distance(a, b)
        if answer is None or is_distance(answer):  # None skips a ruler's question
            self._distances[pair] = answer
        return answer

    def is_closer(self, a: T, b: T, c: T, /) -> bool:
        pairs = frozenset((a, b)), frozenset((a, c))
        return self._compared(pairs, lambda: self.arbiter.is_closer(a, b, c))

    def is_closer_pair(self, a: T, b: T, x: T, y: T, /) -> bool:
        pairs = frozenset((a, b)), frozenset((x, y))
        return self._compared(pairs, lambda: self.arbiter.is_closer_pair(a, b, x, y))

    def _compared(self, pairs: tuple[frozenset[T], frozenset[T]], ask: Callable[[], bool]) -> bool:
        if pairs in self._comparisons:
            return self._comparisons[pairs]
        answer = ask()
        if is_among(answer, (True, False, -1, None)):  # a ruler takes the last two as well
            self._comparisons[pairs] = answer
        return answer


@dataclass(frozen=True)
class CheckedComparisons(Generic[T]):
    """Passes comparisons on, and accepts only True or False: NaN or "no" would count as True."""

    arbiter: Any

    def is_closer(self, a: T, b: T, c: T, /) -> bool:
        return _yes_or_no(self.arbiter.is_closer(a, b, c), (a, b), (a, c))

    def is_closer_pair(self, a: T, b: T, x: T, y: T, /) -> bool:
        return _yes_or_no(self.arbiter.is_closer_pair(a, b, x, y), (a, b), (x, y))


def _yes_or_no(answer: bool, first: tuple[T, T], second: tuple[T, T]) -> bool:
    if not is_among(answer, (True, False)):
        raise ValueError(
            f"the arbiter answered {answer!r} when asked whether {first!r} is closer than "
            f"{second!r}; it must say True or False"
        )
    return answer


def ask_distance(arbiter: RealArbiter[T], a: T, b: T) -> Number:
    """A real query whose answer must lie in [0, 1], as every bound assumes."""
    answer = arbiter.distance(a, b)
    if not is_in_unit_interval(answer):
        raise ValueError(
            f"the arbiter put {a!r} and {b!r} at distance {answer!r}; scale distances to [0, 1]"
        )
    return answer
