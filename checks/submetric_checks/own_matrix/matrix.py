"""A matrix that is fit to run on, and the limits within which it is judged."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from submetric_checks.own_matrix.errors import quoted

Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

#: The slack in every comparison of distances, as a share of the largest.
TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class Matrix:
    """Symmetric, non-negative distances in the file's units, with a zero diagonal."""

    names: Sequence[str]
    distances: Floats

    @property
    def size(self) -> int:
        return len(self.names)

    @cached_property
    def largest(self) -> float:
        return float(self.distances.max())

    @cached_property
    def scaled(self) -> Floats:
        """The distances in [0, 1], as the algorithms and their bounds need them."""
        return self.distances / self.largest

    def metric(self, a: int, b: int) -> float:
        return self.scaled.item(a, b)

    def quoted_name(self, u: int) -> str:
        return quoted(self.names[u])

    def quoted_pair(self, u: int, v: int) -> str:
        return f"{self.quoted_name(u)} and {self.quoted_name(v)}"


def first_cell(mask: Mask) -> tuple[int, int]:
    """The first true cell, in reading order."""
    return divmod(int(mask.argmax()), int(mask.shape[1]))


def largest_cell(values: Floats) -> tuple[int, int]:
    return divmod(int(values.argmax()), int(values.shape[1]))
