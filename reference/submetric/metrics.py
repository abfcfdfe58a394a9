"""Finite pseudometrics with values in [0, 1]."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from submetric._arguments import distinct, require_unit_interval
from submetric_spec.logic import Distance, Number, T, absolute

__all__ = ["Pseudometric"]


@dataclass(frozen=True)
class Pseudometric(Generic[T]):
    """Individuals, and a distance between them that is computed on demand.

    Distinct individuals may be at distance 0. The constructor trusts `distance`; `from_matrix`
    checks the axioms.

    >>> metric = Pseudometric.on_line({"a": 0, "b": 0.25, "c": 1})
    >>> metric("b", "c")
    0.75
    """

    individuals: Sequence[T]
    distance: Distance[T]

    def __call__(self, u: T, v: T) -> Number:
        return self.distance(u, v)

    def matrix(self) -> NDArray[np.float64]:
        """Every distance as a float, in the order of `individuals`."""
        size = len(self.individuals)
        values = (self.distance(u, v) for u, v in product(self.individuals, repeat=2))
        return np.fromiter(values, np.float64, size * size).reshape(size, size)

    @staticmethod
    def on_line(positions: Mapping[T, Number]) -> "Pseudometric[T]":
        """Individuals at the given points of [0, 1]."""
        at = dict(positions)
        for individual, position in at.items():
            require_unit_interval(f"the position of {individual!r}", position)
        return Pseudometric(tuple(at), lambda u, v: absolute(at[u] - at[v]))

    @staticmethod
    def from_matrix(
        rows: Iterable[Iterable[Number]],
        individuals: Iterable[Any] | None = None,
        *,
        tolerance: Number = 0,
    ) -> "Pseudometric[Any]":
        """A square table of distances, for individuals 0 to N - 1 unless they are named.

        Raises ValueError at the first axiom that fails by more than `tolerance`, which is there
        for floats. The check takes time cubic in N.

        >>> Pseudometric.from_matrix([[0, 0.25, 1], [0.25, 0, 0.25], [1, 0.25, 0]], ["a", "b", "c"])
        Traceback (most recent call last):
        ValueError: the triangle inequality fails: 'a' to 'c' is 1, but 0.5 by way of 'b'
        """
        table = [list(row) for row in rows]
        names = distinct("individuals", range(len(table)) if individuals is None else individuals)
        if {len(table), *map(len, table)} != {len(names)}:
            raise ValueError(f"rows must be {len(names)} by {len(names)}, one for each individual")
        _require_axioms(table, names, tolerance)
        index_of = {name: index for index, name in enumerate(names)}
        return Pseudometric(tuple(names), lambda u, v: table[index_of[u]][index_of[v]])


def _require_axioms(table: list[list[Number]], names: Sequence[object], tolerance: Number) -> None:
    for (i, u), (j, v) in product(enumerate(names), repeat=2):
        require_unit_interval(f"the distance from {u!r} to {v!r}", table[i][j])
        if i == j and table[i][j] > tolerance:
            raise ValueError(f"{u!r} must be at distance 0 from itself, not {table[i][j]}")
        if table[i][j] > table[j][i] + tolerance:
            raise ValueError(f"{u!r} to {v!r} is {table[i][j]}, but back is {table[j][i]}")
    array = np.array(table)  # fractions stay exact, as objects
    for i, j in combinations(range(len(names)), 2):
        detours = array[i] + array[j]
        k = int(detours.argmin())
        if array[i, j] > detours[k] + tolerance:
            raise ValueError(
                f"the triangle inequality fails: {names[i]!r} to {names[j]!r} is {table[i][j]}, "
                f"but {detours[k]} by way of {names[k]!r}"
            )
