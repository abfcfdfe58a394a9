"""From trained classifiers to distances."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.ensemble import RandomForestClassifier

from submetric._frames import columns_of
from submetric.estimators._classifiers import Classifier
from submetric.estimators._tables import Blanks, Table, as_cells, in_layout, in_order
from submetric.ilvento.voting import linear_votes

#: The most rows whose votes a metric remembers.
REMEMBERED = 100_000


@dataclass(frozen=True)
class Voters:
    """For each representative, a classifier for each threshold above 0."""

    classifiers: Sequence[Sequence[Classifier]] = field(repr=False)
    values: Sequence[float]
    width: int
    layout: Table | None = field(repr=False)
    blanks: Blanks = field(default=(), repr=False)

    def vote(self, X: Table) -> NDArray[np.float64]:
        """The voted distance from each representative, with a row for each row of X."""
        lone, X = _lone_row(X), in_layout(X, self.layout, self.blanks)
        below = np.zeros((X.shape[0], len(self.values)), np.bool_)
        table = np.empty((X.shape[0], len(self.classifiers)))
        for column, classifiers in enumerate(self.classifiers):
            for index, classifier in enumerate(classifiers, start=1):
                quick = lone is not None and type(classifier) is RandomForestClassifier
                below[:, index] = _ask_trees(classifier, lone) if quick else classifier.predict(X)
            table[:, column] = linear_votes(self.values, below)
        return table


def _lone_row(X: Table) -> NDArray[np.float32] | None:
    """X as trees read it, if it is one row of ordinary numbers."""
    if not (isinstance(X, np.ndarray) and len(X) == 1):
        return None
    ordinary = all(isinstance(cell, int | float) and abs(cell) < 2**50 for cell in X[0].tolist())
    return np.ascontiguousarray(X, np.float32) if ordinary else None


def _ask_trees(forest: RandomForestClassifier, row: NDArray[np.float32] | None) -> bool:
    """The forest's own prediction, without the set-up that is nearly all the cost of one row."""
    shares = sum(tree.tree_.predict(row) for tree in forest.estimators_) / len(forest.estimators_)
    return bool(np.argmax(shares))


@dataclass(frozen=True, eq=False)
class RowMetric:
    """The learned distance between two rows. It is a class because a closure would not pickle."""

    voters: Voters
    _known: dict[Hashable, NDArray[np.float64]] = field(default_factory=dict, repr=False)

    def __call__(self, u: ArrayLike, v: ArrayLike) -> float:
        return float(np.abs(self._votes(u) - self._votes(v)).max())

    def __reduce__(self) -> tuple[type["RowMetric"], tuple[Voters]]:
        return RowMetric, (self.voters,)  # without the rows that it has seen

    def _votes(self, row: ArrayLike) -> NDArray[np.float64]:
        layout = self.voters.layout
        cells = as_cells(row.toarray()[0] if hasattr(row, "toarray") else in_order(row, layout))
        if not isinstance(row, np.ndarray) and columns_of(row) and len(cells) == 1:
            cells = cells[0]  # a frame of one row
        if cells.shape != (self.voters.width,):
            raise ValueError(
                f"the metric takes two rows of {self.voters.width} features each, not the shape "
                f"{cells.shape}; for many rows use pair_distance or pairwise_distances"
            )
        # As text, since a missing cell does not equal itself.
        key = repr(cells.tolist()) if cells.dtype.hasobject else (cells.dtype, cells.tobytes())
        votes = self._known.get(key)
        if votes is None:
            if len(self._known) >= REMEMBERED:
                self._known.clear()
            votes = self._known[key] = self._vote(cells)
        return votes

    def _vote(self, cells: NDArray[Any]) -> NDArray[np.float64]:
        try:
            return np.asarray(self.voters.vote(cells[np.newaxis])[0])
        except ValueError as error:
            error.add_note(
                f"The classifier refused the row {cells.tolist()}. If that is none of yours, it is "
                "a mean of rows from a ball tree: use algorithm='brute', or let the classifier's "
                "encoder take new categories, as OneHotEncoder(handle_unknown='ignore') does."
            )
            raise
