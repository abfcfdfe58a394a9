"""The checkers' own arbiter, so that no count rests on the code under check."""

from dataclasses import dataclass, field
from typing import Generic

from submetric_spec.ilvento.arbiters import quad_answer, real_answer, triplet_answer
from submetric_spec.logic import Distance, Number, T


@dataclass
class Referee(Generic[T]):
    """Answers as the spec says, and writes down each query, repeats included."""

    _metric: Distance[T]
    real: list[tuple[T, T]] = field(default_factory=list)
    triplets: list[tuple[T, T, T]] = field(default_factory=list)
    quads: list[tuple[T, T, T, T]] = field(default_factory=list)

    def distance(self, a: T, b: T, /) -> Number:
        self.real.append((a, b))
        return real_answer(self._metric, a, b)

    def is_closer(self, a: T, b: T, c: T, /) -> bool:
        self.triplets.append((a, b, c))
        return bool(triplet_answer(self._metric, a, b, c))

    def is_closer_pair(self, a: T, b: T, x: T, y: T, /) -> bool:
        self.quads.append((a, b, x, y))
        return bool(quad_answer(self._metric, a, b, x, y))
