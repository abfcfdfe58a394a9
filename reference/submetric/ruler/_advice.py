"""Guesses that save questions. No bound rests on them: ext.ruler holds whatever they say.

People who are alike in their distances to the earlier representatives tend to be alike in their
distance to the next. So those who are already measured tell where to look first.
"""

from collections.abc import Sequence
from functools import cache
from heapq import nsmallest
from math import ceil, dist, floor, log2, sqrt
from statistics import fmean, median
from typing import Generic, TypeAlias

from submetric.ruler._marks import Mark
from submetric_spec.logic import Number, T

#: The middles of one person's intervals, a representative each.
Profile: TypeAlias = Sequence[Number]

_FEWEST, _POOL = 8, 256  # people measured before any advice is given, and the most that are kept
_NEIGHBOURS = 8
_COMPARED = 12  # representatives in a profile; with the pool, this bounds the time for a question
_TICKS = 4  # steps in the width that is wanted, for planning
_REACH = 6 * _TICKS
TUNE = dict(shrink=0.93, floor=0.2, k=8)


class Adviser(Generic[T]):
    """Advice on distances to one representative."""

    def __init__(self) -> None:
        self._measured: list[tuple[Profile, Number]] = []
        self._last: tuple[Profile, list[float]] | None = None

    def remember(self, profile: Profile, distance: Number) -> None:
        self._measured = [*self._measured[1 - _POOL :], (profile[:_COMPARED], distance)]
        self._last = None

    def guesses(self, profile: Profile) -> list[float]:
        """The distances of those who are most like this person. It is empty at first."""
        if len(self._measured) < _FEWEST:
            return []
        if self._last is None or self._last[0] is not profile:
            start, alike = profile[:_COMPARED], self._measured[-4 * _NEIGHBOURS :]
            if start:
                alike = nsmallest(TUNE["k"], self._measured, key=lambda m: dist(m[0], start))
            self._last = profile, [float(distance) for _, distance in alike]
        return self._last[1]

    def choose(
        self, profile: Profile, marks: Sequence[Mark[T]], low: Number, high: Number, width: Number
    ) -> Mark[T] | None:
        """The mark that should bring `low` and `high` within `width` soonest."""
        guesses = self.guesses(profile)
        if not guesses:
            return None
        bottom, top, window = float(low), float(high), float(width)
        aim = _best_cut(guesses, bottom, top, window * TUNE["shrink"])

        def cost(mark: Mark[T]) -> float:
            value = float(mark.value)
            windows = ceil((value - bottom) / window) + ceil((top - value) / window)
            return abs(value - aim) + windows * window * TUNE.get("w", 0.3)

        return min(marks, key=cost)


def _best_cut(guesses: list[float], low: float, high: float, window: float) -> float:
    inside = [guess for guess in guesses if low <= guess <= high]
    if len(inside) < 2:
        inside = guesses
    centre = min(max(median(inside), low), high)
    spread = fmean(abs(guess - centre) for guess in inside) + TUNE["floor"] * window
    tick = window / _TICKS
    if spread > 2 * window:
        return centre if low < centre < high else (low + high) / 2
    below = max(-_REACH, round((low - centre) / tick))
    above = min(_REACH, round((high - centre) / tick))
    if above - below <= _TICKS:
        return (low + high) / 2
    return centre + tick * _plan(below, above, round(2 * log2(spread / tick)))[1]


@cache
def _plan(low: int, high: int, spread: int) -> tuple[float, int]:
    """The fewest questions on average, times the chance of this range, and the first cut.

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
