"""From the scores of a few people, the anchors, to a score for anyone. The claim is ext.repair."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from submetric.scores import Floats, as_columns, gaps
from submetric_spec.logic import Number


def extend(scores: Sequence[Number], limits: Sequence[Number]) -> Number:
    """A person's score, given each anchor's score and the most that it may differ from theirs.

    It is the middle of the highest and the lowest score that the anchors allow (McShane 1934).
    If the limits come from a pseudometric, any two people's scores are within their limit,
    whatever the anchors' scores are. So no error of a solver can reach that guarantee.

    >>> extend([0.25, 0.75], [0.125, 0.5])
    0.3125
    """
    highest, lowest = scores[0] + limits[0], scores[0] - limits[0]
    for anchor in range(1, len(scores)):
        highest = min(highest, scores[anchor] + limits[anchor])
        lowest = max(lowest, scores[anchor] - limits[anchor])
    return (highest + lowest) / 2


def nearest_distribution(values: Sequence[Number]) -> list[Number]:
    """The probabilities that are nearest to the values: each is lowered alike, but not below 0.

    >>> nearest_distribution([0.75, 0.5, 0.0625])
    [0.625, 0.375, 0]
    """
    falling = sorted(values, reverse=True)
    level = max((sum(falling[:count]) - 1) / count for count in range(1, len(values) + 1))
    return [max(value - level, 0) for value in values]


def stretch(classes: int) -> Fraction:
    """The most total variation that `nearest_distribution` makes of values at most 1 apart each.

    >>> [str(stretch(classes)) for classes in (2, 3, 4, 5)]
    ['1', '4/3', '2', '12/5']
    """
    half = classes // 2
    return Fraction(2 * half * (classes - half), classes)


def extend_classes(scores: Sequence[Sequence[Number]], limits: Sequence[Number]) -> list[Number]:
    """`extend` for a probability of each class, with limits on the total variation.

    >>> [str(p) for p in extend_classes([[1, 0, 0], [0, 1, 0]], [1, 1])]
    ['1/2', '1/2', '0']
    """
    tighter = [limit / stretch(len(scores[0])) for limit in limits]
    return nearest_distribution([extend(column, tighter) for column in zip(*scores, strict=True)])


def extend_all(scores: Floats, limits: Floats) -> Floats:
    """`extend` or `extend_classes`, for a person in each row of `limits`."""
    if scores.ndim == 2:
        limits = limits / float(stretch(scores.shape[1]))
    middles = np.transpose(
        [
            ((column + limits).min(axis=1) + (column - limits).max(axis=1)) / 2
            for column in as_columns(scores).T
        ]
    )
    return (middles[:, 0] if scores.ndim == 1 else nearest_distributions(middles)).clip(0, 1)


def nearest_distributions(values: Floats) -> Floats:
    """`nearest_distribution` for each row."""
    totals = np.sort(values, axis=1)[:, ::-1].cumsum(axis=1)
    level = ((totals - 1) / np.arange(1, values.shape[1] + 1)).max(axis=1, keepdims=True)
    return np.asarray(np.maximum(values - level, 0))


def towards_own(own: Number, fair: Number, margin: Number) -> Number:
    """The score that is nearest to the model's `own`, within half the margin of a `fair` one.

    So a gap grows by at most the margin.

    >>> towards_own(0.75, 0.5, 0.25), towards_own(0.5625, 0.5, 0.25)
    (0.625, 0.5625)
    """
    return max(fair - margin / 2, min(own, fair + margin / 2))


def all_towards_own(own: Floats, fair: Floats, margin: float) -> Floats:
    """`towards_own` for each row. Several classes move in a straight line."""
    apart = gaps(own, fair)
    share = np.minimum(apart, margin / 2) / np.where(apart > 0, apart, 1)
    return np.asarray(fair + (share * (own - fair).T).T).clip(0, 1)
