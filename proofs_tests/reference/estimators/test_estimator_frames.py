"""A frame of polars or pyarrow is read as one of pandas is."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.compose import make_column_transformer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from submetric import ExactArbiter
from submetric.estimators import AcrossGroupsRegressor, SubmetricLearner
from submetric.tsepenekas import bulk

LIBRARIES = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "pyarrow": pa.table}
EACH = pytest.mark.parametrize("frame", LIBRARIES.values(), ids=LIBRARIES)
NUMBERS = {"merit": [0, 1, 2, 3, 0, 1, 2, 3], "noise": [3.0, 3.0, 0.0, 0.0, 1.0, 1.0, 2.0, 2.0]}
SWAPPED = dict(reversed(NUMBERS.items()))
MIXED = {
    "job": ["clerk", "nurse", None, "pilot", "clerk", "nurse", None, "pilot"],
    "town": ["north", "north", "north", "north", "south", "south", "south", None],
    "age": [20, None, 40, 50, 20, 30, 40, None],
    "insured": [True, None, False, True, True, False, False, True],
}
TRUE = [[(n % 4) / 4] for n in range(8)]
ARBITER = ExactArbiter(lambda i, j: abs(i % 4 - j % 4) / 4)


def learner(*steps):
    classifier = make_pipeline(*steps, DecisionTreeClassifier())
    return SubmetricLearner(classifier, alpha=0.25, representatives=[0])


def mixed(frame, rows=slice(None)):
    """Text, categories, and a missing cell in every column."""
    cells = {name: column[rows] for name, column in MIXED.items()}
    if frame is pl.DataFrame:
        return frame(cells).cast({"town": pl.Categorical})
    if frame is pa.table:
        return frame(cells | {"town": pa.array(cells["town"], pa.string()).dictionary_encode()})
    X = frame({name: [np.nan if c is None else c for c in row] for name, row in cells.items()})
    return X.astype({"job": object, "town": "category", "insured": float})


@EACH
@pytest.mark.parametrize("other", LIBRARIES.values(), ids=LIBRARIES)
def test_columns_are_held_to_those_of_the_fit(frame, other):
    model = learner().fit(frame(NUMBERS), ARBITER)
    regressor = AcrossGroupsRegressor(DecisionTreeRegressor(), split=1)
    regressor.fit(frame(NUMBERS), np.ravel(TRUE))
    model, regressor = pickle.loads(pickle.dumps((model, regressor)))
    assert list(model.feature_names_in_) == list(regressor.feature_names_in_) == list(NUMBERS)
    assert model.transform(other(NUMBERS)).tolist() == TRUE
    assert regressor.predict(other(NUMBERS)).tolist() == np.ravel(TRUE).tolist()
    merit = {"merit": NUMBERS["merit"]}
    for wrong in SWAPPED, merit, NUMBERS | {"more": [0] * 8}, merit | {"other": [0] * 8}:
        for method in (
            model.transform,
            model.pairwise_distances,
            lambda Y: model.pairwise_distances(other(NUMBERS), Y),
            regressor.predict,
            regressor.predict_interval,
        ):
            with pytest.raises(ValueError, match="feature names should match"):
                method(other(wrong))


@EACH
def test_text_categories_and_nulls_reach_the_classifier_by_name(frame):
    encode = make_column_transformer((OneHotEncoder(), ["job", "town"]), remainder="passthrough")
    model = learner(encode).fit(mixed(frame), ARBITER)
    for other in LIBRARIES.values():
        assert model.transform(mixed(other)).tolist() == TRUE
        for n in (1, 2, 7):  # alone, a null leaves its column without a type
            assert model.transform(mixed(other, slice(n, n + 1))).tolist() == [TRUE[n]]
    rows, metric = mixed(pl.DataFrame), model.get_metric()
    assert [[metric(rows.row(0), row)] for row in rows.iter_rows()] == TRUE


def test_a_null_is_whatever_stood_for_a_missing_cell_in_the_fit():
    jobs = {"job": MIXED["job"]}
    model = learner(OneHotEncoder()).fit(pd.DataFrame(jobs, dtype=object), ARBITER)
    assert model.transform(pl.DataFrame(jobs)).tolist() == TRUE


def codes(X):
    return X["grade"].cat.codes.to_frame()


def test_a_category_keeps_its_code_in_a_frame_that_lacks_the_others():
    grades = pl.DataFrame({"grade": list("dcbadcba")}).cast(pl.Enum(list("dcba")))
    model = learner(FunctionTransformer(codes)).fit(grades, ARBITER)
    for frame in LIBRARIES.values():
        assert model.transform(frame({"grade": ["a", "b"]})).tolist() == [[0.75], [0.5]]


@EACH
def test_a_labelled_row_is_read_by_its_labels(frame):
    model = learner().fit(frame(NUMBERS), ARBITER)
    metric, u, v = model.get_metric(), {"noise": 3.0, "merit": 0}, {"noise": 0.0, "merit": 2}
    for row in dict, pd.Series:
        assert metric(row(u), row(v)) == model.pair_distance([(row(u), row(v))]) == 0.5
        with pytest.raises(ValueError, match="but the fit had"):
            metric(row(u), row({"merit": 2, "other": 0.0}))
    assert metric(*(frame({name: [row[name]] for name in row}) for row in (u, v))) == 0.5
    assert model.pair_distance([frame({name: [u[name], v[name]] for name in u})]) == 0.5
    for unlabelled in pd.Series, pl.Series, pa.array:
        assert metric(unlabelled([0.0, 3.0]), unlabelled([2.0, 0.0])) == 0.5


def test_a_record_batch_is_a_frame_and_a_lazy_frame_is_refused():
    model = learner().fit(pa.record_batch(NUMBERS), ARBITER)
    with pytest.raises(ValueError, match="same order"):
        model.transform(pa.record_batch(SWAPPED))
    with pytest.raises(TypeError, match="collect it first"):
        model.transform(pl.LazyFrame(NUMBERS))


def test_labels_that_are_numbers_are_held_to_their_order_too():
    X = pd.DataFrame(NUMBERS).set_axis([0, 1], axis="columns")
    regressor = AcrossGroupsRegressor(DecisionTreeRegressor(), split=1).fit(X, np.ravel(TRUE))
    for method in learner().fit(X, ARBITER).transform, regressor.predict:
        with pytest.raises(ValueError, match="same order"):
            method(X[[1, 0]])


@pytest.mark.parametrize("column", [pl.Series, pa.array, lambda cells: pa.chunked_array([cells])])
def test_a_column_of_any_library_names_the_rows(column):
    model = learner().set_params(representatives=column([8]))
    model.fit(pl.DataFrame(NUMBERS), ARBITER, individuals=column(list(range(8, 16))))
    assert (model.sample_, model.sample_distances_.tolist()) == (list(range(8, 16)), TRUE)


def test_beside_class_labels_a_frame_without_an_index_needs_individuals():
    scale = StandardScaler().set_output(transform="polars")
    near = KNeighborsClassifier(1, metric="chebyshev")
    pipeline = Pipeline([("scale", scale), ("fair", learner()), ("near", near)])
    X, y = pl.DataFrame(NUMBERS), pl.Series(NUMBERS["merit"])
    with pytest.raises(ValueError, match="X has no index"):
        pipeline.fit(X, y, fair__arbiter=ARBITER)
    assert pipeline.fit(X, y, fair__arbiter=ARBITER, fair__individuals=range(8)).score(X, y) == 1
    assert list(pipeline["fair"].feature_names_in_) == list(NUMBERS)


@EACH
def test_a_regressor_that_asked_an_oracle_knows_the_groups_columns(frame):
    groups = {name: frame({name: column}) for name, column in NUMBERS.items()}
    model = AcrossGroupsRegressor(DecisionTreeRegressor())
    model.fit_oracle(lambda u, v: TRUE[u[1]][0], groups)
    for X in frame(NUMBERS), np.column_stack(list(NUMBERS.values())):
        assert model.predict(X).tolist() == np.ravel(TRUE).tolist()
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame(SWAPPED))


@pytest.mark.parametrize("join", ["polars", "pandas"])
@pytest.mark.parametrize("orders", [("ba", "ab"), ("ab", "ba"), ("ba", "ba")])
@pytest.mark.filterwarnings("ignore:X has feature names")
def test_the_suffixes_of_a_join_do_not_hide_another_order(join, orders):
    def joined(first, second):
        if join == "pandas":
            return table[list(first)].merge(table[list(second)], how="cross")
        left, right = (pl.DataFrame({c: list(table[c]) for c in cs}) for cs in (first, second))
        return left.join(right, how="cross")

    table = pd.DataFrame({"a": NUMBERS["merit"], "b": NUMBERS["noise"]})
    model = AcrossGroupsRegressor(DecisionTreeRegressor())
    model.fit_oracle(lambda u, v: TRUE[u[1]][0], {"first": table, "second": table})
    X = joined("ab", "ab")
    assert model.predict(X).tolist() == model.predict(X.to_numpy()).tolist()
    with pytest.raises(ValueError, match="same order"):
        model.predict(joined(*orders))


def test_a_group_is_held_to_its_order_beside_one_without_labels():
    groups = {"first": np.array(TRUE), "second": pd.DataFrame(NUMBERS)}
    model = AcrossGroupsRegressor(DecisionTreeRegressor()).fit_oracle(lambda u, v: 1, groups)
    with pytest.raises(ValueError, match="same order"):
        model.predict(pd.DataFrame({"any": np.ravel(TRUE)} | SWAPPED))


@EACH
def test_the_bulk_path_refuses_the_same_columns_in_another_order(frame):
    X, swapped = frame(NUMBERS), frame(SWAPPED)
    assert bulk.nearest_rows(X, X).tolist() == list(range(8))
    for run in (
        lambda: bulk.nearest_rows(X, swapped),
        lambda: bulk.estimate_rare_mass(X, 1, 0.5, elements=swapped),
        lambda: bulk.similarity_intervals((X, X), [1] * 8, (X, swapped)),
    ):
        with pytest.raises(ValueError, match="same order"):
            run()
