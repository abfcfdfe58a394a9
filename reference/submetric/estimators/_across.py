"""Similarity across two groups, as a scikit-learn regressor. This is ours."""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from math import lcm
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from submetric._arguments import require_method, require_nonnegative, whole_number
from submetric._frames import columns_of, is_pandas_like, require_order
from submetric.arbiters import InconsistentArbiterWarning
from submetric.estimators._classifiers import Seed, draw_seed, require_model, seeded
from submetric.estimators._process import MaternProcess
from submetric.estimators._tables import Table, in_pandas, row_names
from submetric.tsepenekas.bulk import (
    Floats,
    Positions,
    RowMetric,
    as_rows,
    require_metric,
    similarity_intervals,
)
from submetric.tsepenekas.oracles import CachingOracle, Oracle

#: Answers that conflict by less than this share of the largest are taken to be rounded.
_ROUNDING = 1e-9


class Regressor(Protocol):
    def fit(self, X: Floats, y: ArrayLike, /) -> object: ...

    def predict(self, X: Floats, /) -> Floats: ...


class AcrossGroupsRegressor(RegressorMixin, BaseEstimator):
    """Regresses sigma on both people's features, and clips to what M1 and M2 allow.

    A row of X is a pair: the features of someone from the first group, then those of someone from
    the second. The groups' features may differ. Only the interval is certain, and only if sigma
    satisfies M1 and M2 for the two metrics. Then clipping never increases an error.

    Parameters
    ----------
    regressor : any regressor or pipeline. None is a Gaussian process (Matern 5/2, a length scale
        for each feature), whose memory is quadratic in the answers: it suits up to about 5,000.
    split : how many columns of X belong to the first group. `fit_oracle` does not need it.
    first_metric, second_metric : "euclidean", "cityblock", "chebyshev" or a function of two rows.
    tolerance : the most by which an answer may be off. It widens the interval at both ends.
    random_state : seeds the choice of pairs, and whatever the regressor leaves unseeded.

    Attributes
    ----------
    regressor_ : the fitted regressor, whose predictions are not clipped.
    split_ : the number of the first group's features.
    tolerance_ : `tolerance`, or if the answers conflict under that, the least that resolves them.
    answers_ : what the oracle said in the last `fit_oracle`, even one that failed, by pair.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> groups = {"a": rng.random((100, 2)), "b": rng.random((100, 1))}
    >>> def oracle(u, v):  # each is (group name, row)
    ...     return groups["a"][u[1]].mean() + groups["b"][v[1], 0] / 2
    >>> model = AcrossGroupsRegressor().fit_oracle(oracle, groups, answers=60)
    >>> model.predict([[0.2, 0.4, 0.6]]).round(2).tolist()
    [0.6]
    >>> lower, upper = model.predict_interval([[0.2, 0.4, 0.6]])
    >>> bool(lower[0] < 0.6 < upper[0])
    True
    """

    _columns: Sequence[Hashable] = ()  # for a model that was pickled without them

    def __init__(
        self,
        regressor: Regressor | None = None,
        *,
        split: int | None = None,
        first_metric: RowMetric = "euclidean",
        second_metric: RowMetric = "euclidean",
        tolerance: float = 0.0,
        random_state: Seed = 0,
    ) -> None:
        self.regressor = regressor
        self.split = split
        self.first_metric = first_metric
        self.second_metric = second_metric
        self.tolerance = tolerance
        self.random_state = random_state

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Learn from pairs that were already answered: `y` holds sigma for each row of X."""
        self.__dict__.pop("regressor_", None)  # a failed fit must not leave the old model in use
        split = whole_number("split, the number of columns of the first group,", self.split)
        self._columns = columns_of(X)
        return self._fit(self._untrained(draw_seed(self.random_state)), in_pandas(X), y, split)

    def fit_oracle(
        self, oracle: Oracle, groups: Mapping[Any, Table], *, answers: int = 1000
    ) -> Self:
        """Ask about `answers` pairs, or all if there are fewer, and learn from them.

        `groups` holds two tables by name. The oracle gets two (group name, row) pairs, in that
        order, where a row is a pandas index label or else a position. Pairs are random, but
        everyone is asked about equally often. Raising `answers` keeps the earlier pairs.
        """
        self.__dict__.pop("regressor_", None)
        seed = draw_seed(self.random_state)
        regressor = self._untrained(seed)
        require_method("groups", groups, "items", "give a dict from each group's name to its table")
        if len(groups) != 2:
            raise ValueError(
                f"groups must hold two groups, not {len(groups)}; fit a model for each two of them"
            )
        asking = CachingOracle(oracle, groups, symmetric=True)
        groups = {name: in_pandas(table) for name, table in groups.items()}
        first, second = (as_rows(f"groups[{name!r}]", table) for name, table in groups.items())
        self._columns = [
            column
            for table, rows in zip(groups.values(), (first, second), strict=True)
            for column in columns_of(table) or [None] * rows.shape[1]
        ]
        split = first.shape[1]
        if self.split not in (None, split):
            raise ValueError(f"split is {self.split!r}, but the first group has {split} features")
        left, right = (_members(name, table) for name, table in groups.items())
        i, j = scatter(len(first), len(second), whole_number("answers", answers), seed)
        X = np.hstack([first[i], second[j]])
        self._dry_run(regressor, X, split)

        self.answers_ = asking.answers
        try:
            y = [float(asking(left[a], right[b])) for a, b in zip(i, j, strict=True)]
            return self._fit(regressor, X, y, split)
        except BaseException as error:  # an expert may well press Ctrl-C
            error.add_note(f"The {len(self.answers_)} answers so far are in answers_.")
            raise

    def predict(self, X: Table) -> Floats:
        """sigma for each pair. `numpy.hstack([A, B])` pairs the rows of two tables."""
        pairs = self._pairs(X)
        return np.asarray(np.clip(np.ravel(self.regressor_.predict(pairs)), *self._bounds(pairs)))

    def predict_interval(self, X: Table) -> tuple[Floats, Floats]:
        """The least and the greatest sigma for each pair that M1, M2 and the answers allow."""
        return self._bounds(self._pairs(X))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "regressor_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = True
        return tags

    def _untrained(self, seed: int) -> Regressor:
        """Check the parameters, and copy the regressor."""
        require_metric("first_metric", self.first_metric)
        require_metric("second_metric", self.second_metric)
        require_nonnegative("tolerance", self.tolerance)
        regressor = MaternProcess() if self.regressor is None else self.regressor
        require_model("regressor", regressor, "RandomForestRegressor()")
        return seeded(regressor, seed)

    def _dry_run(self, regressor: Regressor, X: Floats, split: int) -> None:
        """Try the metrics and the regressor on made-up answers, so that a failure costs none."""
        try:
            _intervals(X, np.ones(len(X)), X[:1], split, (self.first_metric, self.second_metric))
            if self.regressor is not None:
                with warnings.catch_warnings(action="ignore"):
                    seeded(regressor, 0).fit(X, np.linspace(1, 2, len(X)))
        except Exception as error:
            error.add_note("That was a trial of the metrics and the regressor. Nothing was asked.")
            raise

    def _fit(self, regressor: Regressor, X: Table, y: ArrayLike, split: int) -> Self:
        pairs, answers = validate_data(
            self, X, y, dtype=np.float64, y_numeric=True, ensure_min_features=2, copy=True
        )
        if split >= pairs.shape[1]:
            raise ValueError(f"split is {split}, which leaves the second group no column of X")
        if answers.min() < 0:
            raise ValueError(f"y holds {answers.min()}, and a similarity must be 0 or more")
        self._answered, self._answers = pairs, answers.astype(np.float64)
        self.split_, self._metrics = split, (self.first_metric, self.second_metric)
        _, upper = _intervals(pairs, self._answers, pairs, split, self._metrics)
        needed = float((self._answers - upper).max()) / 2
        self.tolerance_ = max(float(self.tolerance), needed)
        regressor.fit(pairs.copy(), self._answers.copy())  # some regressors work in place
        self.regressor_ = regressor
        if needed > self.tolerance + _ROUNDING * answers.max():
            warnings.warn(
                f"the answers break M1 or M2 unless some are off by {needed:.3g}, so the interval "
                "was widened by that and is not certain; check the metrics and the features' "
                "scales, or set tolerance to the most by which an answer can be off",
                InconsistentArbiterWarning,
                stacklevel=3,
            )
        return self

    def _pairs(self, X: Table) -> Floats:
        check_is_fitted(self)
        X = in_pandas(X)
        # `fit_oracle` leaves scikit-learn no names to check, since both groups may use the same.
        if is_pandas_like(X) and not hasattr(self, "feature_names_in_"):
            for part in slice(None), slice(self.split_), slice(self.split_, None):
                expected = self._columns[part]
                labels = [_without_suffix(label, expected) for label in columns_of(X)[part]]
                require_order("X", X.iloc[:0, part].set_axis(labels, axis="columns"), expected)
            if columns_of(X) == self._columns:
                X = X.set_axis(range(X.shape[1]), axis="columns")
        pairs: Floats = validate_data(self, X, dtype=np.float64, reset=False)
        return pairs

    def _bounds(self, pairs: Floats) -> tuple[Floats, Floats]:
        lower, upper = _intervals(self._answered, self._answers, pairs, self.split_, self._metrics)
        return np.maximum(lower - self.tolerance_, 0), upper + self.tolerance_


def scatter(first: int, second: int, count: int, seed: int) -> tuple[Positions, Positions]:
    """Distinct pairs of positions, made by cycling through a random permutation of each group.

    The pairs would repeat after lcm(first, second) of them, so the second cycle then shifts by one.
    """
    rng, steps = np.random.default_rng(seed), np.arange(min(count, first * second))
    return (
        rng.permutation(first)[steps % first],
        rng.permutation(second)[(steps + steps // lcm(first, second)) % second],
    )


def _without_suffix(label: Hashable, known: Sequence[Hashable]) -> Hashable:
    """The label before a join added to it, as polars adds "_right" and pandas "_x" or "_y"."""
    stems = [stem for stem in known if str(label).startswith(str(stem))]
    return max(stems, key=lambda stem: len(str(stem)), default=label)


def _members(name: Hashable, table: Table) -> list[tuple[Hashable, Hashable]]:
    rows = row_names(table, None) if is_pandas_like(table) else range(len(table))
    return [(name, row) for row in rows]


def _intervals(
    answered: Floats,
    answers: Floats,
    pairs: Floats,
    split: int,
    metrics: tuple[RowMetric, RowMetric],
) -> tuple[Floats, Floats]:
    return similarity_intervals(
        (answered[:, :split], answered[:, split:]),
        answers,
        (pairs[:, :split], pairs[:, split:]),
        first_metric=metrics[0],
        second_metric=metrics[1],
    )
