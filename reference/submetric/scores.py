"""Many people's scores as one array: a number each, or a row of probabilities for the classes."""

from collections.abc import Collection, Mapping, Sequence
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from submetric._arguments import is_in_unit_interval
from submetric_spec.logic import Number, T

Floats: TypeAlias = NDArray[np.float64]

#: The chance of one outcome, or a probability for each class.
Score: TypeAlias = Number | Sequence[Number]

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


def checked(scores: Mapping[T, Score], everyone: Sequence[T]) -> Floats:
    """Everyone's scores, in order. Probabilities for classes are scaled to add up to exactly 1.

    >>> checked({"a": [0.25, 0.75], "b": [0.5, 0.25]}, "ab")
    Traceback (most recent call last):
    ValueError: the probabilities of 'b' must add up to 1, not 0.75; give one for every class
    """
    shape = np.shape(np.array(scores[everyone[0]], object))
    for person in everyone:
        if shape:
            _require_distribution(person, scores[person], shape[0])
        elif not is_in_unit_interval(score := cast(Number, scores[person])):
            raise ValueError(f"the score of {person!r} must be from 0 to 1, not {score!r}")
    values = np.array([scores[person] for person in everyone], np.float64)
    return values / values.sum(axis=1, keepdims=True) if shape else values


def _require_distribution(person: object, row: Score, classes: int) -> None:
    if not (isinstance(row, Collection) and len(row) == classes > 1):
        raise ValueError(
            f"the score of {person!r} is {row!r}; give everyone one number, or everyone a "
            "probability for each of the same two or more classes"
        )
    if not all(map(is_in_unit_interval, row)):
        raise ValueError(f"the probabilities of {person!r} must be from 0 to 1, not {row!r}")
    if abs((total := float(sum(row))) - 1) > SUM_TOLERANCE:
        raise ValueError(
            f"the probabilities of {person!r} must add up to 1, not {total:.6g}; give "
            "one for every class"
        )
