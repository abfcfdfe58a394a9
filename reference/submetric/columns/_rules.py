"""Searching all pairs of conditions for the rules that would explain most of what is left."""

import numpy as np
from numpy.typing import NDArray

from submetric.columns._catalogue import Shelf, Singles
from submetric.columns._cells import Floats
from submetric.columns._features import Rule


def promising_rules(conditions: Shelf, slope: Floats, count: int) -> tuple[list[Rule], Singles]:
    """The rules that part the pairs whose distances should grow, and their values at the pairs.

    `slope` is the log likelihood's derivative by each pair's distance. A sum over the pairs that a
    rule parts is bilinear in its two conditions, so a few matrix products give it for all rules.
    """
    size = len(conditions.curves)
    values = np.concatenate([conditions.values, 1 - conditions.values])
    centred = (slope - slope.mean()).astype(np.float32)
    first, second = values[:, 0], values[:, 1]
    both = first * second
    ends = values.reshape(2 * size, -1)
    gain = (ends * np.tile(centred, 2)) @ ends.T - 2 * (both * centred) @ both.T
    inside = ends @ ends.T / ends.shape[1]
    of_both = _standardised(gain, 2 * inside * (1 - inside))

    agree = 1 - 2 * np.abs(first - second)[:size]
    gain = (agree * centred) @ agree.T / -2
    of_one = _standardised(gain, (1 - agree @ agree.T / len(slope)) / 2)

    rules, rows = [], []
    for scores, is_exclusive in (of_both, False), (of_one, True):
        wanted = min(count // 3 if is_exclusive else count, scores.size)
        best = np.argpartition(-scores, wanted - 1, axis=None)[:wanted]
        for i, j in zip(*np.divmod(best, len(scores)), strict=True):
            a, b = (
                conditions.curves[k] if k < size else ~conditions.curves[k - size] for k in (i, j)
            )
            rules.append(Rule(a, b, is_exclusive))
            rows.append(combine(values[i], values[j], is_exclusive))
    return rules, np.array(rows)


def combine(first: Singles, second: Singles, is_exclusive: bool) -> Singles:
    """A rule's values, from those of its conditions."""
    return first + second * (1 - 2 * first) if is_exclusive else first * second


def _standardised(gain: Singles, parted: NDArray[np.floating]) -> Singles:
    """Each rule once, with its gain in units of the deviation that chance would give it."""
    return np.asarray(np.triu(gain / np.sqrt(np.maximum(parted * (1 - parted), 0.02)), 1))
