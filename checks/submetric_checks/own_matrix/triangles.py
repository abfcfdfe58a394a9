"""Checking the triangle inequality on every three individuals of a matrix."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from submetric_checks.own_matrix.matrix import TOLERANCE, Floats, largest_cell

_WORST_KEPT = 5
_CELLS_AT_ONCE = 2**15  # few enough to stay in the processor's cache


@dataclass(frozen=True)
class Triangle:
    """The distance from `a` to `b` is `excess` more than the way round by `via`."""

    a: int
    b: int
    via: int
    excess: float


@dataclass(frozen=True)
class TriangleSurvey:
    """Triangles are unordered triples of individuals. `worst` starts with the largest excess."""

    total: int
    broken: int
    worst: tuple[Triangle, ...]

    @property
    def excess(self) -> float:
        return self.worst[0].excess if self.worst else 0.0


def survey_triangles(distances: Floats) -> TriangleSurvey:
    """Count the triangles that break by more than the tolerance, in cubic time and square memory.

    >>> survey_triangles(np.array([[0, 0.25, 1], [0.25, 0, 0.25], [1, 0.25, 0]]))
    TriangleSurvey(total=1, broken=1, worst=(Triangle(a=0, b=2, via=1, excess=0.5),))
    """
    size = len(distances)
    excess = np.zeros((size, size))
    broken = 0
    # Only a triangle's longest side can be too long, so going by pairs counts each one once.
    for a, others in _blocks(size):
        detours = distances[others] + distances[a]
        shortest, direct = detours.min(axis=1), distances[a, others]
        too_long = shortest < direct - TOLERANCE
        if too_long.any():
            broken += int(np.count_nonzero(detours < (direct - TOLERANCE)[:, None]))
            excess[a, others] = np.where(too_long, direct - shortest, 0)
    return TriangleSurvey(math.comb(size, 3), broken, _worst(distances, excess))


def _blocks(size: int) -> Iterator[tuple[int, slice]]:
    step = max(1, _CELLS_AT_ONCE // size)
    for a in range(size):
        for first in range(a + 1, size, step):
            yield a, slice(first, first + step)


def _worst(distances: Floats, excess: Floats) -> tuple[Triangle, ...]:
    """The long side of each of the k worst triangles is among the k pairs with most excess."""
    found: list[Triangle] = []
    for _ in range(_WORST_KEPT):
        a, b = largest_cell(excess)
        if excess[a, b] == 0:
            break
        excess[a, b] = 0
        detours = distances[a] + distances[b]
        found += [
            Triangle(a, b, via, float(distances[a, b] - detours[via]))
            for via in np.flatnonzero(detours < distances[a, b] - TOLERANCE).tolist()
        ]
    return tuple(sorted(found, key=lambda triangle: -triangle.excess)[:_WORST_KEPT])
