"""The scikit-learn estimator that learns a distance from columns."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from submetric.columns._cells import Floats, Table, read, recognise, split
from submetric.columns._learning import learn
from submetric.columns._likelihood import collect
from submetric.columns._mixture import Mixture, Points
from submetric.ruler.questions import Answer, Question


class Expert(NamedTuple):
    """An expert's numbers are about `scale` times the distance, give or take `noise`.

    `lapse` is the share of their `answers` that look random.
    """

    answers: int
    scale: float
    noise: float
    lapse: float


class ColumnMetric(BaseEstimator):
    """A distance in [0, 1] between rows, learned from the answers of experts who err.

    Cells may be numbers, dates, categories or missing, and may all come as text. The distance is a
    weighted mean of a few small models. Each maps a row to a point, takes a norm of the difference
    of two points, with a constant for each label that differs, and applies a concave, increasing
    function that keeps 0. Every step keeps the triangle inequality, so the distance is a
    pseudometric on all rows, new ones too. Its likeness to the expert's is only an estimate.

    >>> from submetric.ruler import Question
    >>> people = [[age, town] for age in range(20, 70, 5) for town in ("Ayr", "Bath")]
    >>> pairs = [(i, j) for i in range(20) for j in range(i % 3, i, 3)]
    >>> answers = [(Question((i, j)), (people[i][0] - people[j][0]) / 100) for i, j in pairs]
    >>> metric = ColumnMetric().fit(people, answers=answers)
    >>> estimate, spread = metric.paired([[31, "Ayr"]], [[61, "Cork"]])
    >>> estimate.round(1), metric.importances_.round(1)
    (array([0.3]), array([1., 0.]))

    After `fit`:

    - `importances_` has each column's share of the change in distances when its cells are shuffled.
      The shares sum to 1.
    - `noise_` is the standard deviation of a careful number about the estimate. It includes what
      the model misses.
    - `lapse_` is the share of answers that look random. Half of such comparisons are wrong.
    - `experts_` maps each name in `experts` to their `answers`, `scale`, `noise` and `lapse`.
    """

    def __init__(self, random_state: int | np.random.RandomState | None = 0) -> None:
        self.random_state = random_state

    def fit(
        self,
        X: Table,
        y: object = None,
        *,
        answers: Iterable[tuple[Question[int], Answer]] = (),
        experts: Iterable[Hashable] | None = None,
    ) -> Self:
        """Learn from `answers`, whose questions name rows of X by position. `y` is ignored.

        `experts` names who gave each answer. Distances are then on the average scale of the careful
        ones. Without answers, every column counts alike.
        """
        labels, cells = split(X)
        if not cells:
            raise ValueError(
                f"X has 0 feature(s) (shape=({len(X)}, 0)) while a minimum of 1 is required."
            )
        if not len(cells[0]):
            raise ValueError("X is empty; give at least one row")
        given, names = collect(answers, experts, len(cells[0]))
        columns = [recognise(each) for each in cells]
        table = read(columns, cells)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        # The matrices are too small to gain from threads, which would also change the rounding.
        with threadpool_limits(1):
            learned = learn(columns, table, given, len(names), rng)

        self._labels, self._columns, self._learned = labels, columns, learned
        self.n_features_in_ = len(columns)
        self.__dict__.pop("feature_names_in_", None)
        if labels and all(isinstance(label, str) for label in labels):
            self.feature_names_in_ = np.array(labels, object)
        self.importances_ = _importances(learned.mixture, table, rng)
        panel, counts = learned.panel, np.bincount(given.by, minlength=1)
        self.noise_ = learned.noise
        self.lapse_ = float(np.average(panel.lapse, weights=counts + 1e-9))
        self.experts_ = {
            name: Expert(
                int(counts[k]), *(float(v[k]) for v in (panel.scale, panel.noise, panel.lapse))
            )
            for k, name in enumerate([] if experts is None else names)
        }
        return self

    def embed(self, X: Table) -> Points:
        """A point for each row, for `between` and `between_all`. No other distance suits them."""
        check_is_fitted(self)
        labels, cells = split(X)
        if labels and self._labels and labels != self._labels:
            if unclear := [label for label in self._labels if labels.count(label) != 1]:
                raise ValueError(
                    f"X must have each of the fit's columns once, but not so: {unclear}"
                )
            cells = [cells[labels.index(label)] for label in self._labels]
        if len(cells) != self.n_features_in_:
            raise ValueError(
                f"X has {len(cells)} features, but ColumnMetric is expecting "
                f"{self.n_features_in_} features as input"
            )
        return self._learned.mixture.embed(read(self._columns, cells))

    def between(self, points_a: Points, points_b: Points) -> tuple[Floats, Floats]:
        """`paired`, for rows that `embed` has made into points."""
        a, b = self._points(points_a), self._points(points_b)
        if len(a) != len(b):
            raise ValueError(f"{len(a)} rows cannot be paired with {len(b)}; give as many of each")
        estimate, variance = self._learned.mixture.between(a, b)
        return estimate, self._learned.spread(estimate, variance)

    def between_all(self, points_a: Points, points_b: Points) -> Floats:
        """`pairwise`, for rows that `embed` has made into points."""
        a, b = self._points(points_a), self._points(points_b)
        return self._learned.mixture.between_all(a, b)

    def paired(self, X: Table, Y: Table) -> tuple[Floats, Floats]:
        """The distance from each row of X to the same row of Y, and its spread.

        The spread is positive, and estimates how far from the distance an expert's number would be.
        It is no bound until it is calibrated.
        """
        return self.between(self.embed(X), self.embed(Y))

    def pairwise(self, X: Table, Y: Table | None = None) -> Floats:
        """The distance from every row of X to every row of Y, or of X itself."""
        points = self.embed(X)
        return self.between_all(points, points if Y is None else self.embed(Y))

    def pairwise_distances(self, X: Table, Y: Table | None = None) -> Floats:
        """`pairwise`, under the name that `SubmetricLearner` and scikit-learn give it."""
        return self.pairwise(X, Y)

    def pair_distance(self, pairs: ArrayLike) -> Floats:
        """The distance for `pairs`, of shape (pairs, 2, features) as in metric-learn."""
        check_is_fitted(self)
        cells = np.asarray(pairs) if isinstance(pairs, np.ndarray) else np.array(pairs, object)
        if cells.shape[1:] != (2, self.n_features_in_):
            raise ValueError(
                f"pairs must have the shape (n_pairs, 2, {self.n_features_in_}), not "
                f"{cells.shape}; numpy.stack([A, B], axis=1) pairs the rows of two tables"
            )
        return self.paired(cells[:, 0], cells[:, 1])[0]

    def get_metric(self) -> Callable[[Any, Any], float]:
        """The distance as a function of two rows, for any `metric=`. A later fit does not alter it.

        `pairwise` with `metric="precomputed"` gives the same distances much faster.
        """
        check_is_fitted(self)
        return copy(self)._row_distance

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    def _row_distance(self, first: Any, second: Any) -> float:
        points = self.embed([self._in_order(first), self._in_order(second)])
        return float(self.between(points[:1], points[1:])[0][0])

    def _in_order(self, row: Any) -> list[object]:
        """A dict's or a Series' cells are matched by name, if the fit had names."""
        if not (isinstance(row, Mapping) or hasattr(row, "iloc")):
            return list(row)
        cells = dict(row)
        if absent := [label for label in self._labels if label not in cells]:
            raise ValueError(f"a row lacks the columns {absent}, which the fit had")
        return [cells[label] for label in self._labels or cells]

    def _points(self, points: Points) -> Points:
        check_is_fitted(self)
        points, width = np.asarray(points), self._learned.mixture.width
        if points.shape[1:] != (width,):
            raise ValueError(
                f"points must have the shape (rows, {width}), not {points.shape}; take them from "
                "this fit's embed"
            )
        return points


def _importances(mixture: Mixture, table: Floats, rng: np.random.Generator) -> Floats:
    """Each column's share of the mean change in distance when a person gets another's cell."""
    people, others, donors = table[:, rng.integers(table.shape[1], size=(3, 1000))].swapaxes(0, 1)
    points = mixture.embed(others)
    before, _ = mixture.between(mixture.embed(people), points)
    changes = np.zeros(len(table))
    for column in mixture.columns:
        changed = people.copy()
        changed[column] = donors[column]
        after, _ = mixture.between(mixture.embed(changed), points)
        # Equal rows are at 0 whatever the columns weigh, so they say nothing of this one.
        changes[column] = np.abs(after - before) @ ((before > 0) & (after > 0))
    if not changes.any():
        changes[list(mixture.columns) or slice(None)] = 1
    return np.asarray(changes / changes.sum())
