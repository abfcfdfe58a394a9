"""What erring answers say about one distance.

The interval is a confidence sequence. A distance d is ruled out when the answers are 1/delta times
likelier under a uniform prior than under d. If d is true, that ratio is a martingale with mean 1,
so by Ville's inequality it ever gets so high with chance at most delta, however the questions are
chosen. Under noise the argument is approximate: a mark's own error counts as fresh noise.
"""

from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from submetric.ruler.bounds import Array
from submetric.ruler.errors import Errors

_POINTS = np.arange(201) / 200  # the prior is uniform on these; a cell lies between two of them
NARROWEST = 0.02  # four cells
_TINY = 1e-300
_FLIPS = np.array([[0.2, 0.5, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 30, 40]]).T / 100


class Says(Enum):
    BELOW = auto()
    NOT_BELOW = auto()
    ABOVE = auto()
    NOT_ABOVE = auto()
    NEAR = auto()
    EQUALS = auto()


class Reading(NamedTuple):
    """An answer, as what it `says` of the distance and a `value`: a mark's, or the number given."""

    says: Says
    value: float
    places: tuple[int, ...]  # of the answer, and of the mark's


class Belief(NamedTuple):
    """Log-likelihoods: at each point, and the most that they can be in each cell."""

    at_points: Array
    in_cells: Array
    exact: tuple[float, ...]  # numbers that were given without noise

    def interval(self, delta: float) -> tuple[float, float]:
        if self.exact:
            return min(self.exact), max(self.exact)
        top = self.at_points.max()
        average = top + log(np.exp(self.at_points - top).mean())
        kept = np.flatnonzero(self.in_cells >= average + log(delta))
        return float(_POINTS[kept[0]]), float(_POINTS[kept[-1] + 1])

    def likely(self) -> tuple[float, float]:
        """The posterior mean, give or take two deviations."""
        if self.exact:
            return min(self.exact), max(self.exact)
        weights = np.exp(self.at_points - self.at_points.max())
        weights /= weights.sum()
        mean = float(weights @ _POINTS)
        reach = 2 * sqrt(weights @ (_POINTS - mean) ** 2)
        return max(0.0, mean - reach), min(1.0, mean + reach)

    def median(self, guesses: Sequence[float]) -> float:
        """Of the posterior, under a prior with a heavy-tailed bump at each guess."""
        weights = np.exp(self.at_points - self.at_points.max())
        if guesses:
            gaps = _POINTS - np.array(guesses[-32:])[:, None]
            weights *= (1 / (1 + (gaps / 0.05) ** 2)).sum(axis=0)
        below = weights.cumsum()
        return float(_POINTS[below.searchsorted(below[-1] / 2)])


def believe(readings: Sequence[Reading], errors: Errors) -> Belief:
    total, exact = np.zeros(2 * len(_POINTS) - 1), []
    for says, value, _ in readings:
        if says is Says.EQUALS and not errors.noise:
            exact.append(value)
        else:
            total += _log_likelihood(says, value, errors)
    return Belief(total[: len(_POINTS)], total[len(_POINTS) :], tuple(exact))


@lru_cache(maxsize=8192)
def _log_likelihood(says: Says, value: float, errors: Errors) -> Array:
    """At the points, then in the cells. Each likelihood is monotone, or peaks at `value`."""
    where = np.concatenate([_POINTS, np.clip(value, _POINTS[:-1], _POINTS[1:])])
    chance = _chance(says, value, where, errors.flip, errors.noise, errors.tie)
    at_points, inside = np.split(np.log(np.maximum(chance, _TINY)), [len(_POINTS)])
    return np.concatenate([at_points, np.maximum.reduce([at_points[:-1], at_points[1:], inside])])


def _chance(
    says: Says, value: float, distance: Array, flip: Array | float, noise: float, tie: float
) -> Array:
    """The chance of the answer at each distance. For a number, it is a multiple of the density."""
    from scipy.special import ndtr  # slow to import

    gap = distance - value
    if says is Says.EQUALS:
        if value in (0, 1):  # all that is perceived beyond the scale ends up here
            return np.asarray(ndtr(-abs(gap) / noise))
        return np.exp(-((gap / noise) ** 2) / 2)
    margin = {Says.BELOW: -gap, Says.NOT_ABOVE: -gap, Says.NEAR: tie - abs(gap)}.get(says, gap)
    if noise:  # of two perceived distances, and of the mark's own value
        unreversed = ndtr(margin / (noise * sqrt(3)))
    else:
        unreversed = margin > 0 if says in (Says.BELOW, Says.ABOVE) else margin >= 0
    return np.asarray(flip + (1 - 2 * flip) * unreversed, np.float64)


def estimate_errors(repeated: Sequence[Sequence[Reading]], assumed: Errors) -> Errors:
    """The errors that show in the readings of distances with a repeated question.

    Repeated numbers give the noise, with `assumed` counted as two of them. Given that noise, the
    flip is the upper quartile of its posterior, since too low a value costs more than too high.
    """
    numbers = [[r.value for r in readings if r.says is Says.EQUALS] for readings in repeated]
    squares = [float(np.var(given, ddof=1)) for given in numbers if len(given) > 1]
    noise = sqrt((sum(squares) + 2 * assumed.noise**2) / (len(squares) + 2))
    fit = np.zeros(len(_FLIPS))
    for readings in repeated:
        joint = np.ones((len(_FLIPS), len(_POINTS)))
        for says, value, _ in readings:
            joint *= _chance(says, value, _POINTS, _FLIPS, noise, assumed.tie)
        fit += np.log(joint.mean(axis=1) + _TINY)
    below = np.exp(fit - fit.max()).cumsum()
    return Errors(_FLIPS[below.searchsorted(0.75 * below[-1])].item(), noise, assumed.tie)


def worst_disagreement(readings: Sequence[Reading], tie: float) -> tuple[float, tuple[int, ...]]:
    """By how much one answer puts the distance above where another puts it, and those answers."""
    floors: list[tuple[float, tuple[int, ...]]] = [(0, ())]
    ceilings: list[tuple[float, tuple[int, ...]]] = [(1, ())]
    for says, value, places in readings:
        give = tie if says is Says.NEAR else 0
        if says not in (Says.BELOW, Says.NOT_ABOVE):
            floors.append((value - give, places))
        if says not in (Says.ABOVE, Says.NOT_BELOW):
            ceilings.append((value + give, places))
    (floor, one), (ceiling, other) = max(floors), min(ceilings)
    return floor - ceiling, tuple(sorted({*one, *other}))
