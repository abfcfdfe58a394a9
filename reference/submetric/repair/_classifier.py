"""The scikit-learn post-processor."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags, check_random_state, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from submetric._arguments import is_finite, require_method, whole_number
from submetric._frames import columns_of, is_pandas_like, require_order
from submetric.estimators._tables import Table, as_table
from submetric.repair import anchors
from submetric.repair._distances import ROUNDING, Metric, ToAnchors, symmetric, triangle_excess
from submetric.repair.extension import extend_all
from submetric.scores import SUM_TOLERANCE, Floats


class RepairedClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """A classifier's probabilities, changed as little as it takes to treat similar rows alike.

    For any two rows, seen or not, the total variation between their `predict_proba` is at most
    `lipschitz` times their distance. If `metric` breaks the triangle inequality by up to t, a gap
    may be `lipschitz` times t larger. A row's probabilities do not depend on the other rows in X.

    `estimator` is any classifier with `predict_proba`. If it is fitted, it is used as it is, and
    otherwise a clone is fitted. `metric` is a name that scipy's `cdist` knows, a function of two
    rows, or a fitted metric with `pairwise_distances` or `pair_distance`. `clone` keeps it fitted.

    `fit` repairs the probabilities of up to `max_anchors` random rows, the anchors. All others are
    then scored by their distances to those, so whatever the metric ignores has no effect.

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = [[0.0], [0.4], [0.6], [1.0]], [0, 0, 1, 1]
    >>> model = DecisionTreeClassifier().fit(X, y)
    >>> repaired = RepairedClassifier(model, "euclidean").fit(X)
    >>> low, high = repaired.predict_proba([[0.45], [0.55]])[:, 1]
    >>> round(float(high - low), 6)
    0.1

    After `fit`, `estimator_` is the fitted classifier, `anchors_` has the anchors' positions in X,
    and `triangle_excess_` is the largest t that was found among a sample of them.
    """

    def __init__(
        self,
        estimator: Any,
        metric: Metric,
        *,
        lipschitz: float = 1,
        max_anchors: int = anchors.ANCHORS,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.estimator, self.metric, self.lipschitz = estimator, metric, lipschitz
        self.max_anchors, self.random_state = max_anchors, random_state

    def fit(self, X: Table, y: ArrayLike | None = None) -> Self:
        """Only an estimator that is not yet fitted needs `y`.

        It raises `RepairError` if the solver fails, and is then not fitted.
        """
        self.__dict__.pop("_scores", None)
        self._require_parameters()
        table = self._table(X, reset=True)
        self.estimator_ = _fitted(self.estimator, X, y)
        self.classes_ = self.estimator_.classes_
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        self.anchors_ = anchors.choose_anchors(table.shape[0], self.max_anchors, rng)
        rows = _rows(table, self.anchors_)
        scores = _scores(self.estimator_.predict_proba(rows))

        self._to_anchors, self._lipschitz = ToAnchors(self.metric, rows), float(self.lipschitz)
        distances = symmetric(self._to_anchors(rows))
        self.triangle_excess_ = triangle_excess(distances)
        if self.triangle_excess_ > ROUNDING:
            warnings.warn(
                f"the metric breaks the triangle inequality by {self.triangle_excess_:.3g} or "
                "more, so a gap may exceed its limit by lipschitz times as much",
                stacklevel=2,
            )
        self._scores = anchors.anchor_scores(scores, self._lipschitz * distances)
        return self

    def predict_proba(self, X: Table) -> Floats:
        """The repaired probability of each of `classes_`."""
        check_is_fitted(self)
        table = self._table(X, reset=False)
        found = np.concatenate(
            [
                extend_all(self._scores, self._lipschitz * self._to_anchors(_rows(table, block)))
                for block in anchors.blocks(table.shape[0], len(self._scores))
            ]
        )
        return np.column_stack([1 - found, found]) if found.ndim == 1 else found

    def predict(self, X: Table) -> NDArray[Any]:
        """The likeliest class. That has no guarantee: two rows may lie on either side of a tie.

        To keep the guarantee, draw each row's class at random from `predict_proba`.
        """
        likeliest: NDArray[np.intp] = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_).take(likeliest)

    def __sklearn_clone__(self) -> Self:
        """The metric is a standard, and nothing that `fit` could learn again."""
        others = {k: v for k, v in self.get_params(deep=False).items() if k != "metric"}
        return type(self)(
            metric=self.metric, **{k: clone(v, safe=False) for k, v in others.items()}
        )

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_scores")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if hasattr(self.estimator, "__sklearn_tags__"):
            taken = get_tags(self.estimator).input_tags
            tags.input_tags.sparse = taken.sparse
            tags.input_tags.allow_nan = taken.allow_nan and not isinstance(self.metric, str)
        return tags

    def _require_parameters(self) -> None:
        remedy = "give a classifier that has it, or wrap this one in CalibratedClassifierCV"
        require_method("estimator", self.estimator, "predict_proba", remedy)
        if not (is_finite(self.lipschitz) and self.lipschitz > 0):
            raise ValueError(f"lipschitz must be a finite number above 0, not {self.lipschitz!r}")
        if whole_number("max_anchors", self.max_anchors) > anchors.MOST_ANCHORS:
            raise ValueError(
                f"max_anchors must be at most {anchors.MOST_ANCHORS:,}, not {self.max_anchors:,}"
            )

    def _table(self, X: Table, *, reset: bool) -> Table:
        table = as_table(X)
        validate_data(self, table, reset=reset, skip_check_array=True)
        if not reset:  # scikit-learn checks only labels that are text
            require_order("X", table, columns_of(self._to_anchors.anchors))
        return table


def _fitted(estimator: Any, X: Table, y: ArrayLike | None) -> Any:
    try:
        check_is_fitted(estimator)
    except NotFittedError:
        if y is None:
            raise ValueError(
                "the estimator is not fitted, so fit requires y to be passed, but the target y is "
                "None; give y, or keep a fitted estimator through clone with FrozenEstimator"
            ) from None
        return clone(estimator).fit(X, y)
    return estimator


def _rows(table: Table, which: NDArray[np.intp] | slice) -> Table:
    return table.iloc[which] if is_pandas_like(table) else table[which]


def _scores(probabilities: ArrayLike) -> Floats:
    """Two classes need only the second one's probability."""
    rows = np.asarray(probabilities, np.float64)
    if rows.ndim != 2 or not 2 <= rows.shape[1] <= anchors.MOST_CLASSES:
        raise ValueError(
            f"predict_proba must give a column for each of 2 to {anchors.MOST_CLASSES} classes, "
            f"and not one class or several outputs; its shape is {rows.shape}"
        )
    totals = rows.sum(axis=1, keepdims=True)
    if not ((rows >= 0).all() and (np.abs(totals - 1) <= SUM_TOLERANCE).all()):
        raise ValueError("predict_proba must give each row probabilities that add up to 1")
    exact: Floats = rows / totals
    return exact[:, 1] if exact.shape[1] == 2 else exact
