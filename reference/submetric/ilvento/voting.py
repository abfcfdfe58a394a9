"""From one yes or no for each threshold to a rounded distance."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from submetric._arguments import require_thresholds, require_unit_interval
from submetric_spec.logic import Number


def linear_vote(thresholds: Sequence[Number], below: Sequence[bool]) -> Number:
    """The threshold that the most hypotheses agree is the distance, rounded down.

    Ilvento, Definition 10, repaired. `below[i]` says that the distance is strictly below
    `thresholds[i]`. Ties go to the lowest threshold, and `below[0]` has no effect.

    >>> linear_vote([0, 0.25, 0.5, 0.75], [False, False, True, True])
    0.25
    """
    if len(below) != len(thresholds) or not len(below):
        raise ValueError(f"below has {len(below)} votes for {len(thresholds)} thresholds")
    score = best = winner = 0  # scores are relative to that of the lowest threshold
    for index in range(1, len(thresholds)):
        score, best, winner = count_vote(score, best, winner, index, below[index])
    return thresholds[winner]


def count_vote(score: int, best: int, winner: int, index: int, below: bool) -> tuple[int, int, int]:
    """Score the next threshold up. Only the hypothesis at `index` changes its agreement."""
    score += -1 if below else 1
    return (score, score, index) if score > best else (score, best, winner)


def linear_votes(thresholds: Sequence[Number], below: ArrayLike) -> NDArray[np.float64]:
    """`linear_vote` in bulk, along the last axis of `below`.

    >>> linear_votes([0, 0.25, 0.5], [[0, 0, 1], [0, 0, 0]]).tolist()
    [0.25, 0.5]
    """
    steps = np.where(np.asarray(below, np.bool_), np.int8(-1), np.int8(1))
    if steps.shape[-1:] != (len(thresholds),) or not len(thresholds):
        raise ValueError(f"below has the shape {steps.shape}, for {len(thresholds)} thresholds")
    winners = steps.cumsum(axis=-1, dtype=np.intp).argmax(axis=-1)
    return np.asarray(np.array(thresholds, np.float64)[winners])


def remap_thresholds(thresholds: Sequence[Number], alpha: Number) -> list[Number]:
    """A value for each threshold, with every gap cut to `alpha`.

    Ilvento, section 1.6. Voting for these values overestimates by at most `alpha`, however uneven
    the thresholds are. A pair loses what was cut from the gaps between its members.

    >>> remap_thresholds([0, 0.125, 0.75, 1], alpha=0.25)
    [0, 0.125, 0.375, 0.625]
    """
    require_thresholds(thresholds)
    require_unit_interval("alpha", alpha)
    return [0, *accumulate(min(above - below, alpha) for below, above in pairwise(thresholds))]
