"""Guesses that save questions. No bound rests on them: ext.ruler holds whatever they say.

Individuals who are alike in their distances to the earlier representatives tend to be alike in
their distance to the next. So those who are already measured tell where to look first.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from functools import cache
from heapq import nsmallest
from math import ceil, dist, log2, sqrt
from statistics import fmean, median
from typing import Generic

from submetric.ruler._marks import Mark
from submetric.ruler.bounds import Interval
from submetric_spec.logic import Number, T

_FEWEST = 8  # individuals measured before any advice is given
_NEIGHBOURS = 6
# The most individuals, representatives and marks that are looked at: these bound a question's time.
_POOL, _COMPARED, _WEIGHED = 256, 12, 64
_TICKS = 4  # steps of a plan, in the width that is wanted
_REACH = 6 * _TICKS


class Adviser(Generic[T]):
    """Advice on distances to the representative in `row`, from the intervals of earlier rows."""

    def __init__(self, measured: Mapping[T, Sequence[Interval]], row: int) -> None:
        self._measured, self._row = measured, row
        self._pool: deque[T] = deque(maxlen=_POOL)
        self._profiles: dict[T, tuple[float, ...]] = {}
        self._guesses: dict[T, list[float]] = {}

    def remember(self, u: T) -> None:
        """Its distance to this representative is now measured."""
        self._pool.append(u)
        self._guesses.clear()

    def guesses(self, u: T) -> list[float]:
        """The distances of those who are most like `u`. At first there are none."""
        if len(self._pool) < _FEWEST:
            return []
        if u not in self._guesses:
            mine, profile = self._profile(u), self._profile
            count = _NEIGHBOURS if mine else _POOL
            alike = nsmallest(count, self._pool, key=lambda v: dist(profile(v), mine))
            self._guesses[u] = [fmean(self._measured[v][self._row]) for v in alike]
        return self._guesses[u]

    def choose(
        self, u: T, marks: Sequence[Mark[T]], low: Number, high: Number, width: Number
    ) -> Mark[T] | None:
        """The mark that should bring `low` and `high` within `width` of each other soonest."""
        if not (guesses := self.guesses(u)) or not width > 0:
            return None
        bottom, top, window = float(low), float(high), float(width)
        aim = _best_cut(guesses, bottom, top, 0.9 * window)  # marks never fall just where wanted

        def cost(mark: Mark[T]) -> float:
            value = float(mark.value)
            windows = ceil((value - bottom) / window) + ceil((top - value) / window)
            return abs(value - aim) + 0.2 * windows * window

        return min(marks[:: 1 + len(marks) // (2 * _WEIGHED)], key=cost)

    def _profile(self, u: T) -> tuple[float, ...]:
        if u not in self._profiles:
            self._profiles[u] = tuple(map(fmean, self._measured[u][: min(self._row, _COMPARED)]))
        return self._profiles[u]


def _best_cut(guesses: list[float], low: float, high: float, window: float) -> float:
    inside = [guess for guess in guesses if low <= guess <= high]
    likely = inside if len(inside) > 1 else guesses
    centre = min(max(median(likely), low), high)
    spread = fmean([abs(guess - centre) for guess in likely]) + 0.3 * window
    if spread > 2 * window:
        return centre if low < centre < high else (low + high) / 2
    tick = window / _TICKS
    below, above = round((low - centre) / tick), round((high - centre) / tick)
    below, above = max(below, -_REACH), min(above, _REACH)
    if above - below <= _TICKS:
        return (low + high) / 2
    return centre + tick * _plan(below, above, round(2 * log2(spread / tick)))[1]


@cache
def _plan(low: int, high: int, spread: int) -> tuple[float, int]:
    """The fewest questions on average, times the chance of this range; and the first cut.

    Places are in ticks from the guess, which misses by about 2^(`spread`/2) of them.
    """
    if high - low <= _TICKS:
        return 0, 0
    cost, cut = min(
        (_plan(low, cut, spread)[0] + _plan(cut, high, spread)[0], cut)
        for cut in range(low + 1, high)
    )
    return cost + _share_below(high, spread) - _share_below(low, spread), cut


def _share_below(place: int, spread: int) -> float:
    """Student's distribution with two degrees of freedom: guesses are sometimes far out."""
    return (1 + place / sqrt(2**spread + place * place)) / 2
