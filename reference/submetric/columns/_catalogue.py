"""The features that a table offers, with their prior chances."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from submetric.columns._cells import Categories, Column, Floats
from submetric.columns._features import Curve, Label, Source

Singles = NDArray[np.float32]

_QUANTILES = np.unique(np.r_[np.linspace(0, 1, 129), 0.001, 0.003, 0.997, 0.999])
_CORNERS = np.array([0, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97, 1])
_MOST_RATIOS = 40
_MOST_CACHED = 40
_SETS = 40


@dataclass(frozen=True)
class Shelf:
    """Curves, and their values of shape (curves, 2, pairs) at both ends of the pairs asked."""

    curves: Sequence[Curve]
    values: Singles

    def take(self, indices: NDArray[np.intp]) -> "Shelf":
        return Shelf([self.curves[index] for index in indices], self.values[indices])


class Catalogue:
    """`table` describes the population, and `ends`, of shape (2, pairs), holds rows of it."""

    def __init__(self, columns: Sequence[Column], table: Floats, ends: NDArray[np.intp]) -> None:
        self.asked = table[:, ends.ravel()]
        self.plain = [s for k, column in enumerate(columns) for s in _sources(k, column, table)]
        ratios = _ratios(self.plain, table)
        self.chances = {source: 0.8 / len(self.plain) for source in self.plain}
        self.chances |= {source: 0.2 / max(len(ratios), len(self.plain)) for source in ratios}
        self.labels = [Label(s.columns[0]) for s in self.plain if s.is_category]
        self.outlines = self.shelve([curve for s in self.chances for curve in _outlines(s)])
        self.conditions = self.shelve([curve for s in self.chances for curve in _conditions(s)])
        self._shapes: dict[Source, Shelf] = {}

    def shelve(self, curves: Sequence[Curve]) -> Shelf:
        values = np.array([curve(self.asked) for curve in curves], np.float32)
        return Shelf(curves, values.reshape(len(curves), 2, self.asked.shape[1] // 2))

    def variants(self, curve: Curve, rng: np.random.Generator) -> Shelf:
        """Every shape over the curve's source, or for categories some sets near the curve's."""
        source = curve.source
        if source.is_category:
            return self._over(source, _nearby_sets(curve, rng))
        if source not in self._shapes:
            if len(self._shapes) == _MOST_CACHED:
                del self._shapes[next(iter(self._shapes))]
            self._shapes[source] = self._over(source, _shapes(source))
        return self._shapes[source]

    def random_sets(self, rng: np.random.Generator) -> list[Curve]:
        """Random halves of a column's categories, from which to find a set of several."""
        sources = [s for s in self.plain if s.is_category and len(s.knots) > 5]
        drawn = [sources[k] for k in rng.integers(len(sources), size=_SETS)] if sources else []
        return [Curve(s, np.r_[rng.integers(2, size=len(s.knots) - 1), 0.0], -3) for s in drawn]

    def _over(self, source: Source, curves: Sequence[Curve]) -> Shelf:
        """`shelve` for curves of one source, which need its knots to be searched only once."""
        position = np.interp(source(self.asked), source.knots, np.arange(len(source.knots)))
        below = np.minimum(position.astype(np.intp), len(source.knots) - 2)
        heights = np.array([curve.heights for curve in curves], np.float32)
        values = heights.take(below, axis=1)
        values += np.diff(heights).take(below, axis=1) * (position - below).astype(np.float32)
        return Shelf(curves, values.reshape(len(curves), 2, -1))


def _sources(index: int, column: Column, table: Floats) -> Iterator[Source]:
    values = table[index]
    if isinstance(column, Categories):
        if np.ptp(values):
            knots = np.arange(len(column.levels) + 1.0)
            yield Source((index,), knots, knots / knots[-1], is_category=True)
        return
    missing = np.isnan(values)
    if missing.any() and not missing.all():
        yield Source((index,), np.arange(2.0), np.arange(2.0), is_missing=True)
    if len(np.unique(values[~missing])) > 1:
        yield Source((index,), *_knots(values[~missing]))


def _knots(values: Floats) -> tuple[Floats, Floats]:
    ordered = np.sort(values)
    knots = np.unique(np.quantile(ordered, _QUANTILES, method="nearest"))
    below, up_to = np.searchsorted(ordered, knots), np.searchsorted(ordered, knots, "right")
    return knots, (below + up_to) / (2 * len(ordered))


def _ratios(plain: Sequence[Source], table: Floats) -> list[Source]:
    """Of two amounts that are mostly positive. Those of a like size come first."""
    amounts = [s.columns[0] for s in plain if not s.is_category and len(s.knots) > 10]
    positive, most = {k: table[k][table[k] > 1e-100] for k in amounts}, 0.6 * table.shape[1]
    sizes = {k: np.log(values.mean()) for k, values in positive.items() if len(values) > most}
    pairs = sorted(permutations(sizes, 2), key=lambda pair: abs(sizes[pair[0]] - sizes[pair[1]]))
    ratios = []
    for top, bottom in pairs[:_MOST_RATIOS]:
        floor = float(np.quantile(positive[bottom], 0.005))
        values = table[top] / np.maximum(table[bottom], floor)
        if len(np.unique(known := values[~np.isnan(values)])) > 1:
            ratios.append(Source((top, bottom), *_knots(known), floor=floor))
    return ratios


def _family(source: Source, chance: float, shapes: Sequence[Floats]) -> list[Curve]:
    """Curves that share a prior chance equally, stretched to [0, 1]. Level ones are left out."""
    heights = np.array(shapes, np.float64).reshape(-1, len(source.knots))
    heights -= heights.min(axis=1, keepdims=True)
    heights = heights[heights.max(axis=1) > 0]
    heights /= heights.max(axis=1, keepdims=True)
    log_prior = float(np.log(chance / max(len(heights), 1)))
    return [Curve(source, each, log_prior) for each in heights]


def _logarithms(source: Source) -> list[Floats]:
    """Logarithms that allow for zeros and debts, from the steepest to the gentlest."""
    knots = source.knots
    sizes = np.abs(knots[knots != 0])
    units = np.maximum([min(1, sizes.min()), np.median(sizes) / 10, np.median(sizes)], 1e-100)
    return [np.log1p(np.maximum(knots, 0) / unit) for unit in units]


def _steps(source: Source, quantiles: Sequence[float]) -> list[Floats]:
    last = len(source.knots) - 1
    nearest = np.abs(source.ranks[:, np.newaxis] - quantiles).argmin(axis=0)
    edges = source.knots[np.unique(nearest.clip(0, last - 1))]
    return [np.where(source.knots > edge, 1.0, 0.0) for edge in edges]


def _ramp(source: Source, low: float, high: float) -> Floats:
    return np.clip(source.knots, *np.interp([low, high], source.ranks, source.knots))


def _bump(source: Source, centre: float, width: float) -> Floats:
    low, middle, high = np.interp([0.1, centre, 0.9], source.ranks, source.knots)
    reach = max(width * (high - low), np.ptp(source.knots) * 1e-9)
    return np.asarray(np.exp(-np.square((source.knots - middle) / reach)))


def _levels(source: Source) -> list[Floats]:
    return list(np.eye(len(source.knots))[:-1])


def _outlines(source: Source) -> list[Curve]:
    """A few shapes that stand for all, while it is not known whether the source matters."""
    if source.is_category:
        return _family(source, 1, _levels(source))
    shapes = [source.ranks, _ramp(source, 0.1, 0.9)]
    if len(source.columns) == 1:
        shapes += [source.knots, _logarithms(source)[0], _bump(source, 0.6, 0.4)]
        shapes += [_ramp(source, 0.5, 0.97), _ramp(source, 0.03, 0.5)]
    return _family(source, 1, shapes if len(source.knots) > 2 else shapes[:1])


def _conditions(source: Source) -> list[Curve]:
    """The conditions from which a search for rules starts."""
    if source.is_category:
        return _family(source, 1, _levels(source)[:8])
    if len(source.columns) == 2:
        return _family(source, 1, _steps(source, [0.5]))
    steps = _steps(source, [0.15, 0.33, 0.5, 0.67, 0.85])
    bands = [steps[0] - steps[-1], *(a - b for a, b in zip(steps, steps[3:], strict=False))]
    return _family(source, 1, steps + bands[1:])


def _shapes(source: Source) -> list[Curve]:
    knots = source.knots
    if len(knots) == 2:
        return _family(source, 1, [knots])
    corners = np.unique(np.interp(_CORNERS, source.ranks, knots))
    if len(knots) <= 12:
        corners = knots
    edges = _steps(source, np.linspace(0.05, 0.95, 12).tolist())
    bumps = [_bump(source, c, w) for c in np.linspace(0.15, 0.9, 9) for w in (0.25, 0.4, 0.6)]
    return [
        *_family(source, 0.2, [knots]),
        *_family(source, 0.15, [source.ranks, np.sqrt(knots - knots[0]), *_logarithms(source)]),
        *_family(source, 0.3, [np.clip(knots, *ends) for ends in combinations(corners, 2)]),
        *_family(source, 0.2, [1.0 * (knots > knot) for knot in knots[:-1]]),
        *_family(source, 0.1, bumps),
        *_family(source, 0.05, [low - high for low, high in combinations(edges, 2)]),
    ]


def _nearby_sets(curve: Curve, rng: np.random.Generator) -> list[Curve]:
    """The curve's set of categories, and sets that differ from it in a few."""
    count = len(curve.heights) - 1
    flips = np.r_[np.zeros((1, count)), np.eye(count), rng.random((8 * count, count)) < 2.5 / count]
    sets = np.unique(np.abs(curve.heights[:-1] - flips), axis=0)
    sizes = sets.sum(axis=1)
    log_priors = gammaln(sizes + 1) + gammaln(count - sizes + 1) - gammaln(count + 1)
    return [
        Curve(curve.source, np.r_[members, curve.heights[-1]], log_prior - np.log(count / 2))
        for members, log_prior in zip(sets, log_priors, strict=True)
    ]
