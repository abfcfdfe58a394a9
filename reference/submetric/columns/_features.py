"""Features: the things about a person that an expert might go by.

Each is a function of one row. It takes a table of shape (columns, rows), as `_cells.read` gives.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from submetric.columns._cells import Floats, fingerprints


@dataclass(frozen=True, eq=False)
class Source:
    """A quantity that curves are drawn over: a column, whether it is missing, or a ratio of two.

    `knots` are its usual values in order, and `ranks` their quantiles. A missing value counts as
    the median, and a denominator is at least `floor`.
    """

    columns: tuple[int, ...]
    knots: Floats
    ranks: Floats
    is_category: bool = False
    is_missing: bool = False
    floor: float = 0

    def __call__(self, table: Floats) -> Floats:
        values: Floats = table[self.columns[0]]
        if self.is_missing:
            return np.isnan(values).astype(np.float64)
        if len(self.columns) == 2:
            values = values / np.maximum(table[self.columns[1]], self.floor)
        return np.where(np.isnan(values), self.knots[np.abs(self.ranks - 0.5).argmin()], values)


@dataclass(frozen=True, eq=False)
class Curve:
    """Heights in [0, 1] at a source's knots, joined by lines, and level beyond the ends.

    `log_prior` is the chance of this shape, given the source.
    """

    source: Source
    heights: Floats
    log_prior: float = 0

    def __call__(self, table: Floats) -> Floats:
        return np.asarray(np.interp(self.source(table), self.source.knots, self.heights))

    def __invert__(self) -> "Curve":
        return Curve(self.source, 1 - self.heights, self.log_prior)


@dataclass(frozen=True, eq=False)
class Rule:
    """Both of two conditions, or exactly one of them. Between 0 and 1 it interpolates.

    "Either" needs no rule of its own, since it parts the same people as "neither".
    """

    first: Curve
    second: Curve
    is_exclusive: bool

    def __call__(self, table: Floats) -> Floats:
        first, second = self.first(table), self.second(table)
        return first + second - 2 * first * second if self.is_exclusive else first * second


@dataclass(frozen=True)
class Label:
    """A code that is only the same or different: a category's, or with no column the whole row's.

    The latter stands for whatever the expert sees in people that no other feature captures.
    """

    column: int | None = None

    def __call__(self, table: Floats) -> Floats:
        return fingerprints(table) if self.column is None else table[self.column]


Feature: TypeAlias = Curve | Rule | Label


def curves_of(feature: Feature) -> tuple[Curve, ...]:
    if isinstance(feature, Rule):
        return feature.first, feature.second
    return (feature,) if isinstance(feature, Curve) else ()
