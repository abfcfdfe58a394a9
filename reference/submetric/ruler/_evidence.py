"""What erring answers say about one distance.

The interval is a confidence sequence. A distance d is ruled out when the answers are 1/delta times
likelier under a uniform prior than under d. If d is true, that ratio is a martingale with mean 1, so
by Ville's inequality it ever gets so high with chance at most delta, however the questions are chosen.
"""

from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from submetric.ruler.bounds import Array
from submetric.ruler.errors import Errors

POINTS = np.arange(201) / 200  # the prior is uniform on these; a cell lies between two of them
_TINY = 1e-300
_FLIPS = np.array(
    [0.002, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.13, 0.16, 0.2, 0.25, 0.3, 0.4]
)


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
    exact: tuple[float, ...]  # numbers given without noise

    def interval(self, delta: float) -> tuple[float, float]:
        if self.exact:
            return min(self.exact), max(self.exact)
        top = self.at_points.max()
        average = top + log(np.exp(self.at_points - top).mean())
        kept = np.flatnonzero(self.in_cells > average + log(delta))
        return float(POINTS[kept[0]]), float(POINTS[kept[-1] + 1])

    def quantiles(self, shares: Sequence[float], log_prior: Array | float = 0) -> list[float]:
        if self.exact:
            return [float(np.mean(self.exact))] * len(shares)
        weights = self.at_points + log_prior
        below = np.exp(weights - weights.max()).cumsum()
        return list(POINTS[below.searchsorted(np.multiply(shares, below[-1]))].tolist())


def believe(readings: Sequence[Reading], errors: Errors) -> Belief:
    total, exact = np.zeros(2 * len(POINTS) - 1), []
    for says, value, _ in readings:
        if says is Says.EQUALS and not errors.noise:
            exact.append(value)
        else:
            total += _log_likelihood(says, value, errors)
    return Belief(total[: len(POINTS)], total[len(POINTS) :], tuple(exact))


@lru_cache(maxsize=8192)
def _log_likelihood(says: Says, value: float, errors: Errors) -> Array:
    """At the points, then in the cells. Each likelihood is monotone or peaks at `value`."""
    nearest = value.real * np.ones(len(POINTS) - 1)
    where = np.concatenate([POINTS, nearest.clip(POINTS[:-1], POINTS[1:])])
    chance = _reversed(says, _chance(says, value, where, errors.noise, errors.tie), errors.flip)
    at_points, inside = np.split(np.log(np.maximum(chance, _TINY)), [len(POINTS)])
    return np.concatenate([at_points, np.maximum.reduce([at_points[:-1], at_points[1:], inside])])


def _chance(says: Says, value: float, distance: Array, noise: float, tie: float) -> Array:
    """The chance of the answer before any reversal. For a number it is a density."""
    from scipy.special import ndtr  # slow to import

    gap = distance - value
    if says is Says.EQUALS:
        if value in (0, 1):  # all that was perceived beyond the scale ends up here
            return np.asarray(ndtr(-abs(gap) / noise))
        return np.exp(-((gap / noise) ** 2) / 2)
    margin = {Says.BELOW: -gap, Says.NOT_ABOVE: -gap, Says.NEAR: tie - abs(gap)}.get(says, gap)
    if noise:  # two perceived distances, and the error in the mark's own value
        return np.asarray(ndtr(margin / (noise * sqrt(3))))
    return (margin > 0 if says in (Says.BELOW, Says.ABOVE) else margin >= 0).astype(np.float64)


def _reversed(says: Says, chance: Array, flip: Array | float) -> Array:
    return chance if says is Says.EQUALS else flip + (1 - 2 * flip) * chance


def estimate_errors(repeated: Sequence[Sequence[Reading]], assumed: Errors) -> Errors:
    """The errors that the readings of distances with a repeated question show.

    Repeated numbers give the noise, with `assumed` counted as two of them. Given that noise, the
    flip is the upper quartile of its posterior, since too low a value costs more than too high.
    """
    numbers = [[r.value for r in readings if r.says is Says.EQUALS] for readings in repeated]
    squares = [(given[0] - given[1]) ** 2 / 2 for given in numbers if len(given) > 1]
    noise = sqrt((sum(squares) + 2 * assumed.noise**2) / (len(squares) + 2))
    fit = np.zeros(len(_FLIPS))
    for readings in repeated:
        joint = np.ones((len(_FLIPS), len(POINTS)))
        for says, value, _ in readings:
            joint *= _reversed(
                says, _chance(says, value, POINTS, noise, assumed.tie), _FLIPS[:, None]
            )
        fit += np.log(joint.mean(axis=1) + _TINY)
    below = np.exp(fit - fit.max()).cumsum()
    return Errors(float(_FLIPS[below.searchsorted(0.75 * below[-1])]), noise, assumed.tie)
