"""Many people's scores as one array: a number each, or a row of probabilities for the classes."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

#: How far from 1 a person's probabilities may add up, since files round them.
SUM_TOLERANCE = 0.02


def as_columns(scores: Floats) -> Floats:
    return scores.reshape(len(scores), -1)


def gaps(first: Floats, second: Floats) -> Floats:
    """Row by row, the total variation. For a number each, that is the absolute difference.

    >>> gaps(np.array([0.25]), np.array([0.75])), gaps(np.array([[1, 0, 0]]), np.eye(3)[1:] / 2)
    (array([0.5]), array([0.75, 0.75]))
    """
    apart: Floats = np.abs(first - second)
    return apart if apart.ndim == 1 else apart.sum(axis=1) / 2


def all_gaps(first: Floats, second: Floats) -> Floats:
    """`gaps`, from every row of `first` to every row of `second`."""
    columns = zip(as_columns(first).T, as_columns(second).T, strict=True)
    apart = np.asarray(sum(np.abs(a[:, np.newaxis] - b) for a, b in columns))
    return apart if first.ndim == 1 else apart / 2
