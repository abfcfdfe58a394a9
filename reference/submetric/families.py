"""Seeded families of pseudometrics on the individuals 0 to `size` - 1.

Each keeps O(`size`) numbers and computes a distance on demand. Distances are scaled into [0, 1]
and rounded up to multiples of 2^-`bits`. Rounding up preserves the triangle inequality, and such
floats add and subtract without error, so every member is a pseudometric exactly.

Few `bits` make many ties. `duplicates` is the probability that an individual copies an earlier one.

>>> import numpy as np
>>> metric = plane(1000, np.random.default_rng(0), bits=3, duplicates=0.1)
>>> metric(0, 1) * 8 in range(9)
True
"""

from collections.abc import Callable, Sequence
from math import isqrt
from typing import TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from submetric._arguments import require_unit_interval
from submetric.metrics import Pseudometric

__all__ = ["clustered", "equidistant", "line", "plane", "tree", "weighted_euclidean"]

_SIDE = 1 << 20  # coordinates are whole numbers up to this
Point = TypeVar("Point")


def line(size: int, rng: Generator, *, bits: int = 20, duplicates: float = 0) -> Pseudometric[int]:
    """Uniform points on a line."""
    return weighted_euclidean(size, rng, weights=(1,), bits=bits, duplicates=duplicates)


def plane(size: int, rng: Generator, *, bits: int = 20, duplicates: float = 0) -> Pseudometric[int]:
    """Uniform points in a square whose diagonal is 1."""
    return weighted_euclidean(size, rng, weights=(1, 1), bits=bits, duplicates=duplicates)


def weighted_euclidean(
    size: int,
    rng: Generator,
    *,
    weights: Sequence[float] = (1, 0.8, 0.5, 0.3, 0.2),
    bits: int = 20,
    duplicates: float = 0,
) -> Pseudometric[int]:
    """Uniform points in a box with sides in proportion to `weights`, and a diagonal of 1."""
    _require_options(size, bits, duplicates)
    if not all(0 <= weight < np.inf for weight in weights) or not any(weights):
        raise ValueError(f"weights must be finite, at least 0 and not all 0, not {weights!r}")
    sides = [round(_SIDE * weight / max(weights)) for weight in weights]
    points = rng.integers(0, sides, (size, len(sides)), endpoint=True)
    return _euclidean(points, sides, rng, bits, duplicates)


def clustered(
    size: int,
    rng: Generator,
    *,
    clusters: int = 5,
    spread: float = 0.02,
    bits: int = 20,
    duplicates: float = 0,
) -> Pseudometric[int]:
    """Gaussian clusters in a square whose diagonal is 1.

    `spread` is their standard deviation, as a fraction of the square's side.
    """
    _require_options(size, bits, duplicates)
    require_unit_interval("spread", spread)
    if clusters < 1:
        raise ValueError(f"clusters must be at least 1, not {clusters}")
    centres = rng.random((clusters, 2))
    points = rng.normal(centres[rng.integers(clusters, size=size)], spread).clip(0, 1)
    return _euclidean((points * _SIDE).astype(np.int64), [_SIDE, _SIDE], rng, bits, duplicates)


def tree(size: int, rng: Generator, *, bits: int = 20, duplicates: float = 0) -> Pseudometric[int]:
    """Path lengths in a tree whose nodes each hang from a uniform earlier one.

    Edge lengths are uniform between a tenth of a maximum and that maximum. Distances are scaled
    so that twice the tree's height is 1.
    """
    _require_options(size, bits, duplicates)
    parents = [0, *rng.integers(np.arange(1, size)).tolist()]
    depths = [0]
    for parent, edge in zip(parents[1:], rng.integers(_SIDE // 10, _SIDE, size - 1), strict=True):
        depths.append(depths[parent] + int(edge))
    longest = max(2 * max(depths), 1)

    def steps(u: int, v: int) -> int:
        length = depths[u] + depths[v]
        while u != v:  # a later node is never an ancestor of an earlier one
            u, v = min(u, v), parents[max(u, v)]
        return _divide_up((length - 2 * depths[u]) << bits, longest)

    return _with_duplicates(range(size), steps, rng, bits, duplicates)


def equidistant(
    size: int, rng: Generator, *, bits: int = 20, duplicates: float = 0
) -> Pseudometric[int]:
    """Everyone at distance 1 from everyone else, so that every comparison is a tie."""
    _require_options(size, bits, duplicates)
    return _with_duplicates(range(size), lambda u, v: (u != v) << bits, rng, bits, duplicates)


def _euclidean(
    points: NDArray[np.int64], sides: Sequence[int], rng: Generator, bits: int, duplicates: float
) -> Pseudometric[int]:
    diagonal_squared = sum(side * side for side in sides)

    def steps(p: list[int], q: list[int]) -> int:
        squared = sum((a - b) ** 2 for a, b in zip(p, q, strict=True))
        return isqrt(_divide_up(squared << 2 * bits, diagonal_squared) - 1) + 1 if squared else 0

    return _with_duplicates(points.tolist(), steps, rng, bits, duplicates)


def _with_duplicates(
    points: Sequence[Point],
    steps: Callable[[Point, Point], int],
    rng: Generator,
    bits: int,
    duplicates: float,
) -> Pseudometric[int]:
    """The metric in which two points are `steps` multiples of 2^-`bits` apart."""
    at = list(points)
    for copy in np.flatnonzero(rng.random(len(at) - 1) < duplicates) + 1:
        at[copy] = at[rng.integers(copy)]
    return Pseudometric(range(len(at)), lambda u, v: steps(at[u], at[v]) / (1 << bits))


def _divide_up(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)


def _require_options(size: int, bits: int, duplicates: float) -> None:
    if size < 1:
        raise ValueError(f"size must be at least 1, not {size}")
    if not 0 <= bits <= 50:
        raise ValueError(f"bits must be from 0 to 50, so that floats stay exact, not {bits}")
    require_unit_interval("duplicates", duplicates)
