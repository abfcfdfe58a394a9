"""The metric takes whatever rows scikit-learn hands it, such as a ball tree's means of rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from submetric import ExactArbiter
from submetric.estimators import SubmetricLearner

BITS = pd.DataFrame(np.random.default_rng(0).integers(2, size=(24, 3)), columns=["a", "b", "c"])
MERIT = (BITS @ [1, 2, 4]).to_numpy() / 8
ARBITER = ExactArbiter(lambda i, j: abs(MERIT[i] - MERIT[j]))
TYPES = ["Int64", "UInt8", "boolean", "bool", "int64", "float32", "Float32", "int64[pyarrow]"]
TABLES = {kind: BITS.astype(kind) for kind in [*TYPES, "category"]} | {
    "categories of booleans": BITS.astype(bool).astype("category"),
    "mixed": BITS.astype({"a": "Int64", "b": "boolean", "c": "category"}),
}
EACH = pytest.mark.parametrize("X", TABLES.values(), ids=TABLES)


def fitted(X, *steps):
    classifier = make_pipeline(*steps, DecisionTreeClassifier())
    return SubmetricLearner(classifier, alpha=0.25, representatives=[0]).fit(X, ARBITER)


def assert_searches_equal_brute_force(model, X):
    metric, expected = model.get_metric(), model.pairwise_distances(X)
    assert len(np.unique(expected)) > 2
    assert pairwise_distances(X, metric=metric).tolist() == expected.tolist()
    clusters = DBSCAN(0.1, min_samples=2, metric="precomputed").fit_predict(expected).tolist()
    for algorithm in ("ball_tree", "brute"):
        options = {"metric": metric, "algorithm": algorithm, "leaf_size": 3}
        search = NearestNeighbors(n_neighbors=12, radius=0.3, **options).fit(X)
        assert search.kneighbors(X)[0].tolist() == np.sort(expected)[:, :12].tolist()
        assert np.array_equal(search.radius_neighbors_graph(X).toarray(), expected <= 0.3)
        assert DBSCAN(0.1, min_samples=2, **options).fit_predict(X).tolist() == clusters


@EACH
def test_searches_equal_brute_force(X):
    assert_searches_equal_brute_force(fitted(X), X)


@EACH
def test_a_cell_reaches_the_classifier_unchanged(X):
    seen = []
    model = fitted(X, FunctionTransformer(lambda rows: seen.append(rows) or rows))
    for row in [0.4, 0.1, 0.7], [300, -1, 2], [np.nan, 1, 0], [1, 0, 1]:
        model.get_metric()(row, row)
        np.testing.assert_array_equal(seen[-1].astype(float), [row])
    assert list(seen[-1].dtypes) == list(X.dtypes)


def test_a_missing_integer_is_a_missing_cell():
    X = TABLES["Int64"].mask(np.eye(*BITS.shape, dtype=bool))
    model = fitted(X)
    metric = model.get_metric()
    distances = [metric(X.iloc[0], row) for row in X.to_numpy()]
    assert distances == model.pairwise_distances(X)[0].tolist()


def test_an_encoder_must_take_a_mean_of_categories():
    X = TABLES["category"]
    assert_searches_equal_brute_force(fitted(X, OneHotEncoder(handle_unknown="ignore")), X)
    metric = fitted(X, OneHotEncoder()).get_metric()
    with pytest.raises(ValueError, match=r"(?s)unknown categories.*algorithm='brute'"):
        NearestNeighbors(metric=metric, algorithm="ball_tree").fit(X)
