"""`ColumnMetric` as an estimator: the tables that it takes, its methods and its errors."""

import pickle
from datetime import date, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import estimator_checks

from submetric.columns import ColumnMetric
from submetric.ruler import Question

SIZE = 24
CELLS = {
    "income": [None if n == 5 else 1000.5 + 250 * (n * 7 % SIZE) for n in range(SIZE)],
    "children": [None if n == 2 else n % 4 for n in range(SIZE)],
    "hired": [None if n == 9 else date(2015, 1, 1) + timedelta(100 * n) for n in range(SIZE)],
    "job": [None if n == 7 else ("clerk", "nurse", "pilot")[n % 3] for n in range(SIZE)],
    "insured": [n % 5 < 2 for n in range(SIZE)],
}
PEOPLE = pd.DataFrame(CELLS)
ROWS = [list(row) for row in zip(*CELLS.values(), strict=True)]
PAIRS = np.random.default_rng(0).permutation(np.transpose(np.triu_indices(SIZE, 1)))[:30].tolist()
BY_DATE = [(Question((a, b)), (b - a) / 30) for a, b in PAIRS if 9 not in (a, b)]


def as_text(income=str):
    text = {name: ["" if c is None else str(c) for c in cells] for name, cells in CELLS.items()}
    return pd.DataFrame(text | {"income": [c and income(c) for c in CELLS["income"]]})


@pytest.fixture(scope="module")
def metric():
    return ColumnMetric().fit(PEOPLE, answers=BY_DATE)


def test_dates_are_on_a_line(metric):
    hired = PEOPLE.loc[[0, 0]].assign(hired=["2016-01-01", "2018-09-27"])  # 1,000 days apart
    assert metric.pairwise(hired)[0, 1] == pytest.approx(1 / 3, abs=0.04)


@pytest.mark.parametrize(
    "table",
    [
        ROWS,
        np.array(ROWS, object),
        pl.DataFrame(CELLS),
        pl.DataFrame(CELLS).cast({"job": pl.Categorical, "hired": pl.Datetime}),
        PEOPLE.convert_dtypes(),
        PEOPLE.astype({"job": "category", "hired": "datetime64[ns]"}).set_axis(range(SIZE, 0, -1)),
        as_text(),
        as_text(lambda income: f"${income:,.2f}"),
        as_text(lambda income: f"{income:.2f} €".replace(".", ",")),
    ],
    ids=[
        "lists",
        "array",
        "polars",
        "polars-typed",
        "nullable",
        "pandas-typed",
        "text",
        "dollars",
        "decimal-comma",
    ],
)
def test_every_form_of_a_table_gives_the_same_distances(table):
    few = BY_DATE[:10]  # too few for a search, so that every column keeps some weight
    expected = ColumnMetric().fit(PEOPLE, answers=few).pairwise(PEOPLE)
    assert ColumnMetric().fit(table, answers=few).pairwise(table) == pytest.approx(expected)


def test_columns_are_matched_by_name(metric):
    shuffled = PEOPLE[PEOPLE.columns[::-1]].assign(extra=1)
    assert list(metric.feature_names_in_) == list(CELLS)
    assert np.array_equal(metric.pairwise(shuffled), metric.pairwise(pl.DataFrame(CELLS)))


def test_every_method_gives_the_same_distance(metric):
    matrix, distance = metric.pairwise(PEOPLE), metric.get_metric()
    expected = pytest.approx(matrix.diagonal(1))
    points = metric.embed(PEOPLE)
    assert metric.paired(PEOPLE[:-1], PEOPLE[1:])[0] == expected
    assert metric.between(points[:-1], points[1:])[0] == expected
    assert metric.between_all(points[:-1], points[1:]).diagonal() == expected
    assert metric.pairwise_distances(PEOPLE[:-1], PEOPLE[1:]).diagonal() == expected
    assert metric.pair_distance([ROWS[n : n + 2] for n in range(SIZE - 1)]) == expected
    backwards = dict(reversed(PEOPLE.loc[3].to_dict().items()))
    assert distance(ROWS[0], backwards) == pytest.approx(matrix[0, 3])
    assert distance(PEOPLE.loc[0], PEOPLE.loc[3]) == pytest.approx(matrix[0, 3])


def test_no_rows_give_no_distances(metric):
    assert metric.pairwise(PEOPLE[:0], PEOPLE).shape == (0, SIZE)
    assert metric.paired(PEOPLE[:0], PEOPLE[:0])[0].shape == (0,)


def test_its_function_suits_scikit_learn_and_outlives_a_new_fit():
    rows = np.array([[0.0], [1], [5]])
    metric = ColumnMetric().fit(rows)
    search = NearestNeighbors(n_neighbors=1, metric=metric.get_metric(), algorithm="brute")
    metric.fit(PEOPLE)
    assert search.fit(rows).kneighbors([[4.5]])[1] == 2


def test_a_clone_and_a_pickle_give_the_same_distances(metric):
    expected = metric.pairwise(PEOPLE)
    assert np.array_equal(pickle.loads(pickle.dumps(metric)).pairwise(PEOPLE), expected)
    assert np.array_equal(clone(metric).fit(PEOPLE, answers=iter(BY_DATE)).pairwise(ROWS), expected)
    with pytest.raises(NotFittedError):
        clone(metric).pairwise(PEOPLE)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"answers": [(Question((0, SIZE)), 0.5)]}, "by position, from 0 to 23"),
        ({"answers": [(Question((0, -1)), 0.5)]}, "by position"),
        ({"answers": [(Question(("ann", "bo")), 0.5)]}, "by position"),
        ({"answers": [(Question((0, 1)), 7)]}, "7"),
        ({"answers": [(Question((0, 1)), np.nan)]}, "nan"),
        ({"answers": [(Question((0, 1), (0, 2)), 0.5)]}, "0.5"),
        ({"answers": BY_DATE[:2], "experts": ["ann"]}, "1 names for 2 answers"),
    ],
)
def test_bad_answers_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        ColumnMetric().fit(PEOPLE, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.embed(PEOPLE.drop(columns="job")), "job"),
        (lambda m: m.embed([ROWS[0][:2]]), "2 features"),
        (lambda m: m.embed(ROWS[0]), r"\[row\]"),
        (lambda m: m.paired(PEOPLE[:2], PEOPLE[:3]), "2 rows cannot be paired with 3"),
        (lambda m: m.between(np.zeros((1, 999)), np.zeros((1, 999))), "this fit's embed"),
        (lambda m: m.pair_distance(ROWS), "n_pairs, 2, 5"),
        (lambda m: m.get_metric()({"job": "clerk"}, ROWS[0]), "lacks the columns"),
        (lambda m: clone(m).fit(PEOPLE[:0]), "X is empty"),
    ],
)
def test_bad_tables_are_refused(metric, call, message):
    with pytest.raises(ValueError, match=message):
        call(metric)


@pytest.mark.parametrize(
    ("estimator", "check"),
    list(estimator_checks.estimator_checks_generator(ColumnMetric())),
    ids=lambda value: getattr(value, "func", type(value)).__name__,
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)
