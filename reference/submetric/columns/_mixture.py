"""A weighted mean of models, as a distance between points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from submetric.columns._cells import Floats
from submetric.columns._features import Feature, Label, curves_of
from submetric.columns._model import Coordinate, Model, link

Points = NDArray[np.float32]

#: The most distances, or rows, that are worked on at once.
_BLOCK = 2**15


@dataclass(frozen=True)
class _Member:
    """A model, and where its coordinates and its labels are in a point."""

    model: Model
    span: slice
    labels: tuple[tuple[int, float], ...]

    def distance(self, powers: Floats, differ: dict[int, NDArray[np.bool_]]) -> Floats:
        """`powers` sums the coordinates' gaps to the norm's power."""
        for index, weight in self.labels:
            powers += weight * differ[index]
        return link(np.sqrt(powers) if self.model.power == 2 else powers, self.model.concavity)


class Mixture:
    """A point holds the labels that any model uses, and then each model's coordinates."""

    def __init__(self, models: Sequence[Model], shares: Floats) -> None:
        self.models, self.shares = models, shares
        features = (term.feature for model in models for term in model.terms)
        self._labels: list[Feature] = [*dict.fromkeys(f for f in features if isinstance(f, Label))]
        self._members: list[_Member] = []
        self.width = len(self._labels)
        for model in models:
            labels = tuple(
                (self._labels.index(c.terms[0].feature), abs(c.weights[0]) ** model.power)
                for c in model.coordinates
                if c.is_label
            )
            start, self.width = self.width, self.width + len(model.coordinates) - len(labels)
            self._members.append(_Member(model, slice(start, self.width), labels))

    @property
    def columns(self) -> set[int]:
        """The columns that some feature names."""
        features = [term.feature for model in self.models for term in model.terms]
        labelled = {f.column for f in features if isinstance(f, Label) and f.column is not None}
        return labelled | {k for f in features for c in curves_of(f) for k in c.source.columns}

    def embed(self, table: Floats) -> Points:
        points = np.empty((table.shape[1], self.width), np.float32)
        for rows in _blocks(len(points), _BLOCK):
            part = table[:, rows]
            columns = [label(part) for label in self._labels] + [
                _position(coordinate, model.power, part)
                for model in self.models
                for coordinate in model.coordinates
                if not coordinate.is_label
            ]
            points[rows] = np.transpose(columns)
        return points

    def between(self, a: Points, b: Points) -> tuple[Floats, Floats]:
        """Row by row, the mean of the models' distances, and their variance."""
        mean, variance = np.empty((2, len(a)))
        for rows in _blocks(len(a), _BLOCK // 8):
            gaps = np.abs(a[rows].astype(np.float64) - b[rows])
            differ = {index: gaps[:, index] > 0 for index in range(len(self._labels))}
            each = np.array(
                [
                    member.distance((gaps[:, member.span] ** member.model.power).sum(1), differ)
                    for member in self._members
                ]
            )
            shares = self.shares[:, np.newaxis]
            mean[rows] = (shares * each).sum(axis=0)
            variance[rows] = (shares * (each - mean[rows]) ** 2).sum(axis=0)
        return np.minimum(mean, 1), variance

    def between_all(self, a: Points, b: Points) -> Floats:
        distances = np.zeros((len(a), len(b)))
        for rows in _blocks(len(a), max(1, _BLOCK // max(len(b), 1))):
            some = a[rows]
            differ = {k: some[:, k, np.newaxis] != b[:, k] for k in range(len(self._labels))}
            for share, member in zip(self.shares, self._members, strict=True):
                name = "cityblock" if member.model.power == 1 else "sqeuclidean"
                powers = cdist(some[:, member.span], b[:, member.span], name)
                distances[rows] += share * member.distance(powers, differ)
        return np.minimum(distances, 1, out=distances)


def _position(coordinate: Coordinate, power: int, table: Floats) -> Floats:
    total = np.zeros(table.shape[1])
    for term, weight in zip(coordinate.terms, coordinate.weights, strict=True):
        total += weight * term(table)
    if power == 1:
        return total
    return np.tanh(coordinate.bend * (total + coordinate.shift)) / coordinate.bend


def _blocks(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))
