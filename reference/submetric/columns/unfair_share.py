"""Confidence bounds on the share of pairs that a model treats unfairly: ext.unfair-share.

A pair's distance is the median of what the expert would say. The pair *looks unfair* if the one
number that they do say makes it unfair. So a fair pair looks unfair with chance at most 1/2, and an
unfair pair with chance at least 1/2, whatever the expert's errors are.

The learner only sorts the pairs into groups. A poor one makes the bounds wide, but never wrong.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from submetric._arguments import is_finite, require_unit_interval
from submetric.columns.calibration import Floats
from submetric.confidence import least_chance
from submetric.ruler.questions import ROUNDING

Mask: TypeAlias = NDArray[np.bool_]
Verdict: TypeAlias = Literal["pass", "fail", "inconclusive"]

#: A pair is flagged if its predicted chance of looking unfair is above the first, and cleared if
#: that is below the second. The pairs between are too doubtful for their answers to narrow a bound.
_FLAGGED_ABOVE, _CLEARED_BELOW = 0.7, 0.5

_FOR_A_GROUP_SIZE = 0.02  # the share of a bound's risk that each group's estimated size takes


@dataclass(frozen=True)
class FairnessRule:
    """A pair is unfair if its gap in scores exceeds `lipschitz` times its distance by more than
    `margin`. `tolerance` allows for rounding in the scores.
    """

    margin: float = 0
    lipschitz: float = 1
    tolerance: float = ROUNDING

    def __post_init__(self) -> None:
        if not (is_finite(self.lipschitz) and self.lipschitz > 0):
            raise ValueError(f"lipschitz must be a finite number above 0, not {self.lipschitz!r}")
        require_unit_interval("margin", self.margin)
        require_unit_interval("tolerance", self.tolerance)

    def needed(self, gap: Floats) -> Floats:
        """The least distance at which each gap is fair."""
        return (gap - self.margin - self.tolerance) / self.lipschitz


class Groups(NamedTuple):
    """Which pairs the learner flags, clears, or does not clear.

    A pair whose gap is within the margin is fair at any distance, and is in no group.
    """

    flagged: Mask
    cleared: Mask
    not_cleared: Mask


def chance_below(needed: Floats, estimate: Floats, spread: Floats) -> Floats:
    """The learner's chance that each distance is below what the pair needs."""
    from scipy.special import ndtr

    return np.where(needed > 0, ndtr((needed - estimate) / spread), 0.0)


def sort_pairs(needed: Floats, estimate: Floats, spread: Floats) -> Groups:
    chance, may_be_unfair = chance_below(needed, estimate, spread), needed > 0
    cleared = may_be_unfair & (chance < _CLEARED_BELOW)
    return Groups(chance > _FLAGGED_ABOVE, cleared, may_be_unfair & ~cleared)


@dataclass(frozen=True)
class Count:
    """So many `hits` in so many independent `draws`; or if it `is_census`, among all there are."""

    hits: float
    draws: float
    is_census: bool = False

    @staticmethod
    def of(hits: Mask, is_census: bool = False) -> "Count":
        return Count(int(hits.sum()), len(hits), is_census)

    @property
    def share(self) -> float:
        return self.hits / self.draws if self.draws else 0.0

    def least(self, risk: float) -> float:
        """The true share is below this with chance at most `risk`."""
        return self.share if self.is_census else least_chance(self.hits, self.draws, risk)

    def most(self, risk: float) -> float:
        return 1 - Count(self.draws - self.hits, self.draws, self.is_census).least(risk)


def lowest_share(flagged: Count, looked_unfair: Count, risk: float) -> float:
    """From the size of the flagged group, and answers about random pairs of it.

    If the share u of the group is unfair, at most u + (1 - u) / 2 of it looks unfair.
    A skipped pair must be counted as one that did not look unfair.

    >>> round(lowest_share(Count(20, 100, is_census=True), Count(90, 100), 0.05), 3)
    0.134
    """
    rate = looked_unfair.least((1 - _FOR_A_GROUP_SIZE) * risk)
    return flagged.least(_FOR_A_GROUP_SIZE * risk) * max(0.0, 2 * rate - 1)


def highest_share(not_cleared: Count, cleared: Count, looked_unfair: Count, risk: float) -> float:
    """From the sizes of two groups, and answers about random pairs of the cleared one.

    If the share u of that group is unfair, at least u / 2 of it looks unfair.
    A skipped pair must be counted as one that looked unfair.

    >>> round(highest_share(Count(1, 100, True), Count(70, 100, True), Count(0, 70), 0.05), 3)
    0.069
    """
    rate = looked_unfair.most((1 - 2 * _FOR_A_GROUP_SIZE) * risk)
    size_risk = _FOR_A_GROUP_SIZE * risk
    return min(1.0, not_cleared.most(size_risk) + cleared.most(size_risk) * min(1.0, 2 * rate))


def verdict(low: float, high: float, max_unfair: float) -> Verdict:
    """Whether the share of unfair pairs is at most `max_unfair`, given bounds on it.

    >>> verdict(0.1, 0.3, 0.05), verdict(0, 0.04, 0.05), verdict(0, 0.3, 0.05)
    ('fail', 'pass', 'inconclusive')
    """
    require_unit_interval("max_unfair", max_unfair)
    if high <= max_unfair and low <= high:
        return "pass"
    return "fail" if max_unfair < low <= high else "inconclusive"
