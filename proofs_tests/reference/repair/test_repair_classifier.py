"""The post-processor, as a user of scikit-learn meets it."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.optimize
from scipy.spatial.distance import cdist, cityblock
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import estimator_checks

from submetric import ExactArbiter
from submetric.columns import ColumnMetric
from submetric.estimators import SubmetricLearner
from submetric.repair import RepairedClassifier, RepairError
from submetric.scores import all_gaps

rng = np.random.default_rng(0)
X, NEW = rng.random((80, 2)), rng.normal(0.5, 0.5, (60, 2))
Y = (X[:, 0] > 0.5).astype(int)
TREE = DecisionTreeClassifier().fit(X, Y)


class AsInMetricLearn:
    def pair_distance(self, pairs):
        return np.abs(pairs[:, 0] - pairs[:, 1]).sum(axis=1)


def excess(repaired, rows, limits):
    found = repaired.predict_proba(rows)
    assert found.sum(axis=1) == pytest.approx(1)
    return (all_gaps(found, found) - limits).max()


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_new_rows_are_within_their_limits_and_still_told_apart(classes):
    y = (X[:, 0] * classes).astype(int)
    model = DecisionTreeClassifier().fit(X, y)
    repaired = RepairedClassifier(model, "euclidean", lipschitz=2, max_anchors=50).fit(X)
    assert excess(repaired, NEW, 2 * cdist(NEW, NEW)) <= 1e-12
    assert np.ptp(repaired.predict_proba(X)[:, 0]) > 0.25
    assert len(repaired.anchors_) == 50


def test_a_row_is_scored_alike_in_any_batch_and_after_pickling():
    repaired = RepairedClassifier(TREE, cityblock, max_anchors=20).fit(X)
    alone = [pickle.loads(pickle.dumps(repaired)).predict_proba([row])[0] for row in NEW[:5]]
    assert np.array_equal(alone, repaired.predict_proba(NEW)[:5])


@pytest.mark.parametrize("metric", [cityblock, AsInMetricLearn()])
def test_each_form_of_a_metric_gives_the_same_repair(metric):
    found, named = (
        RepairedClassifier(TREE, m, max_anchors=20).fit(X) for m in (metric, "cityblock")
    )
    assert found.predict_proba(NEW) == pytest.approx(named.predict_proba(NEW))


def test_our_learned_metrics_survive_a_search():
    arbiter = ExactArbiter(lambda a, b: abs(X[a, 0] - X[b, 0]))
    learner = SubmetricLearner(DecisionTreeClassifier(), alpha=0.25, representatives=2)
    for metric in (learner.fit(X, arbiter=arbiter), ColumnMetric().fit(X)):
        repaired = RepairedClassifier(FrozenEstimator(TREE), metric, max_anchors=20)
        best = GridSearchCV(repaired, {"lipschitz": [0.5]}, cv=2).fit(X, Y).best_estimator_
        assert excess(best, NEW, metric.pairwise_distances(NEW) / 2) <= 1e-12


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_it_ends_a_pipeline_or_wraps_one(frame):
    table = frame({"income": 9 * X[:, 0], "age": X[:, 1]})
    last = make_pipeline(MinMaxScaler(), RepairedClassifier(DecisionTreeClassifier(), "euclidean"))
    scaled = last.fit(table, Y)[0].transform(table)
    assert excess(last, table, cdist(scaled, scaled)) <= 1e-12
    model = make_pipeline(MinMaxScaler(), DecisionTreeClassifier()).fit(table, Y)
    outer = RepairedClassifier(model, ColumnMetric().fit(table)).fit(table)
    assert excess(outer, table, outer.metric.pairwise(table)) <= 1e-12
    with pytest.raises(ValueError, match="same order"):
        outer.predict(table[["age", "income"]])


def test_a_broken_triangle_inequality_is_reported_and_bounds_the_loss():
    with pytest.warns(UserWarning, match="breaks the triangle inequality"):
        repaired = RepairedClassifier(TREE, "sqeuclidean").fit(X)
    rows = rng.random((100, 2))
    assert 0 < excess(repaired, rows, cdist(rows, rows, "sqeuclidean")) <= repaired.triangle_excess_


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"estimator": LinearSVC()}, "has no predict_proba"),
        ({"estimator": LogisticRegression()}, "not fitted"),
        ({"estimator": DecisionTreeClassifier().fit(X, 0 * Y)}, "2 to 20 classes"),
        ({"metric": 3}, "metric must be a name"),
        ({"metric": "mahalanobis"}, "who else is in the batch"),
        ({"metric": lambda a, b: np.nan}, "one finite number"),
        ({"metric": lambda a, b: 0.5}, "from itself"),
        ({"metric": lambda a, b: max(a[0] - b[0], 0)}, "must be symmetric"),
        ({"lipschitz": 0}, "lipschitz must be"),
        ({"max_anchors": 10**6}, "at most 5,000"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises((ValueError, TypeError), match=message):
        RepairedClassifier(**{"estimator": TREE, "metric": "euclidean"} | changes).fit(X)


def test_a_failed_fit_leaves_no_earlier_repair_behind(monkeypatch):
    repaired = RepairedClassifier(TREE, "euclidean").fit(X)
    failure = scipy.optimize.OptimizeResult(status=4, message="numerical trouble")
    monkeypatch.setattr(scipy.optimize, "linprog", lambda *_, **__: failure)
    with pytest.raises(RepairError):
        repaired.fit(X)
    with pytest.raises(NotFittedError):
        repaired.predict(X)


CHECKED = RepairedClassifier(LogisticRegression(), "euclidean", lipschitz=0.5, max_anchors=40)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("estimator", "check"),
    list(estimator_checks.estimator_checks_generator(CHECKED)),
    ids=lambda value: getattr(value, "func", type(value)).__name__,
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_scikit_learns_check_of_feature_names():
    estimator_checks.check_dataframe_column_names_consistency("Repaired", clone(CHECKED))
