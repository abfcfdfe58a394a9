"""Guesses that save questions. No bound rests on them: ext.ruler holds whatever they say.

Individuals who are alike in their distances to the earlier representatives tend to be alike in
their distance to the next. So those who are already measured tell where to look first.
"""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Mapping, Sequence
from heapq import nsmallest
from math import dist, sqrt
from statistics import fmean, median
from typing import Generic

from submetric.ruler._marks import Mark
from submetric.ruler.bounds import Interval
from submetric.ruler.questions import ROUNDING
from submetric_spec.logic import Number, T

_FEWEST = 8  # individuals measured before any advice is given
_NEIGHBOURS = 10
# The most individuals, representatives and marks that are looked at: these bound a question's time.
_POOL, _COMPARED, _WEIGHED = 256, 12, 128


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
        if not (guesses := self.guesses(u)) or not width > ROUNDING:
            return None
        weighed = marks[:: 1 + len(marks) // _WEIGHED]
        values = [float(mark.value) for mark in weighed]
        return weighed[_best_cut(guesses, values, float(low), float(high), float(width))]

    def _profile(self, u: T) -> tuple[float, ...]:
        if u not in self._profiles:
            self._profiles[u] = tuple(map(fmean, self._measured[u][: min(self._row, _COMPARED)]))
        return self._profiles[u]


def _best_cut(
    guesses: list[float], marks: list[float], low: float, high: float, width: float
) -> int:
    """The index of the mark from which stepping outward, a width at a time, ends soonest."""
    inside = [guess for guess in guesses if low <= guess <= high]
    likely = inside if len(inside) > 1 else guesses
    centre = min(max(median(likely), low), high)
    spread = 1.1 * fmean([abs(guess - centre) for guess in likely]) + 0.2 * width
    costs = [0.15 * abs(mark - centre) for mark in marks]  # among equals, the most telling
    if spread < 3 * width:  # or else halving beats stepping
        upward = _steps([mark - centre for mark in marks], high - centre, width, spread)
        downward = _steps([centre - mark for mark in marks[::-1]], centre - low, width, spread)
        costs = list(map(sum, zip(costs, upward, downward[::-1], strict=True)))
    return costs.index(min(costs))


def _steps(marks: list[float], end: float, width: float, spread: float) -> list[float]:
    """For each mark, the mean number of further questions for distances between it and `end`.

    Distances are measured from the guess, whose error has Student's distribution with two degrees
    of freedom, since guesses are sometimes far out.
    """
    steps, square = [0.0] * len(marks), spread * spread
    below_end = end / sqrt(square + end * end)
    for index in range(bisect_left(marks, end - width) - 1, -1, -1):
        mark = marks[index]
        following = bisect_right(marks, mark + width) - 1
        if marks[following] == mark:
            following = min(following + 1, len(marks) - 1)
        steps[index] = (below_end - mark / sqrt(square + mark * mark)) / 2 + steps[following]
    return steps
