"""The likelihood of one distance, given answers that may be wrong, and an interval for it.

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
from submetric.ruler.questions import ROUNDING

_CELLS = 200
POINTS = np.arange(_CELLS + 1) / _CELLS  # the cells' edges, on which the prior is uniform
NARROWEST = 4 / _CELLS
TINY = 1e-300


class Says(Enum):
    BELOW = auto()
    NOT_BELOW = auto()
    ABOVE = auto()
    NOT_ABOVE = auto()
    NEAR = auto()
    EQUALS = auto()


class Observation(NamedTuple):
    """An answer `says` how the distance relates to a `value`: a mark's, or the number given."""

    says: Says
    value: float
    indices: tuple[int, ...]  # of the answer, and of the numbers that were given for the mark

    @property
    def variances(self) -> float:
        """In units of the noise's variance. A comparison has two, plus its mark's own error."""
        return 1 if self.says is Says.EQUALS else 2 + 1 / (len(self.indices) - 1)


class Posterior(NamedTuple):
    up_to: Array  # the chance that the distance is at most each point

    def median(self) -> float:
        return float(POINTS[self.up_to.searchsorted(0.5 - ROUNDING)])

    def either_side(self, value: float) -> tuple[float, float]:
        """The chances of strictly below and strictly above the point that is nearest `value`."""
        index = round(value * _CELLS)
        return float(self.up_to[index - 1]) if index else 0.0, 1 - float(self.up_to[index])


class Likelihood(NamedTuple):
    """Log-likelihoods: at each point, and the most that they can be in each cell."""

    at_points: Array
    in_cells: Array
    exact: tuple[float, ...]  # numbers that were given without noise

    def interval(self, delta: float) -> tuple[float, float]:
        if self.exact:
            return min(self.exact), max(self.exact)
        top = self.at_points.max()
        average = top + log(np.exp(self.at_points - top).mean())
        kept = np.flatnonzero(self.in_cells >= min(average + log(delta), self.in_cells.max()))
        return float(POINTS[kept[0]]), float(POINTS[kept[-1] + 1])

    def likely(self, prior: Array) -> tuple[float, float]:
        """The posterior mean, give or take two deviations. Only estimates rest on it."""
        if self.exact:
            return min(self.exact), max(self.exact)
        weights = np.exp(self.at_points - self.at_points.max()) * prior
        weights /= weights.sum()
        mean = float(weights @ POINTS)
        reach = 2 * sqrt(weights @ (POINTS - mean) ** 2)
        return max(0.0, mean - reach), min(1.0, mean + reach)

    def posterior(self, guesses: Sequence[float]) -> Posterior:
        """Under a prior with a heavy-tailed bump at each guess. It only chooses questions."""
        weights = np.exp(self.at_points - self.at_points.max())
        if guesses:
            gaps = POINTS - np.array(guesses[-32:])[:, None]
            weights *= (1 / (1 + (gaps / 0.05) ** 2)).sum(axis=0)
        return Posterior(weights.cumsum() / weights.sum())


def prior_like(distances: Sequence[float]) -> Array:
    """A bump at each of these distances, and a little weight everywhere.

    Where distances take few values, a uniform prior would put estimates between them.
    """
    bumps = np.exp(-(((POINTS - np.array(distances)[:, None]) / 0.015) ** 2) / 2).sum(axis=0)
    return np.asarray(bumps + 1 + 0.05 * bumps.mean())


def likelihood_of(observations: Sequence[Observation], errors: Errors) -> Likelihood:
    total, exact = np.zeros(2 * len(POINTS) - 1), []
    for observation in observations:
        if observation.says is Says.EQUALS and not errors.noise:
            exact.append(observation.value)
        else:
            total += _log_likelihood(
                observation.says, observation.value, observation.variances, errors
            )
    return Likelihood(total[: len(POINTS)], total[len(POINTS) :], tuple(exact))


@lru_cache(maxsize=8192)
def _log_likelihood(says: Says, value: float, variances: float, errors: Errors) -> Array:
    """At the points, then in the cells. Each likelihood is monotone, or peaks at `value`.

    The points only predict answers, and any prediction is valid. So for them a mark moves to the
    nearest point, which lets the prior explain a distance that equals the mark's.
    """
    model = errors.flip, errors.noise * sqrt(variances), errors.tie
    moved = value if errors.noise else round(value * _CELLS) / _CELLS
    edges = POINTS[:-1], POINTS[1:]
    peaks = np.array([*edges, np.clip(value, *edges)])
    in_cells = chance_of(says, value, peaks, *model).max(axis=0)
    chances = np.concatenate([chance_of(says, moved, POINTS, *model), in_cells])
    return np.asarray(np.log(np.maximum(chances, TINY)))


def chance_of(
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
    if noise:
        unreversed = ndtr(margin / noise)
    else:
        unreversed = margin > 0 if says in (Says.BELOW, Says.ABOVE) else margin >= 0
    return np.asarray(flip + (1 - 2 * flip) * unreversed, np.float64)


def worst_disagreement(
    observations: Sequence[Observation], tie: float
) -> tuple[float, tuple[int, ...]]:
    """How far the highest lower limit exceeds the lowest upper limit, and the answers' indices."""
    floors: list[tuple[float, tuple[int, ...]]] = [(0, ())]
    ceilings: list[tuple[float, tuple[int, ...]]] = [(1, ())]
    for says, value, indices in observations:
        margin = tie if says is Says.NEAR else 0
        if says not in (Says.BELOW, Says.NOT_ABOVE):
            floors.append((value - margin, indices))
        if says not in (Says.ABOVE, Says.NOT_BELOW):
            ceilings.append((value + margin, indices))
    (floor, one), (ceiling, other) = max(floors), min(ceilings)
    return floor - ceiling, tuple(sorted({*one, *other}))
