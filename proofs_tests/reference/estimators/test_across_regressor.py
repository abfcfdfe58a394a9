"""The regressor across groups: what it asks, what it certifies, and scikit-learn's conventions."""

import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.exceptions import NotFittedError
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from sklearn.utils import estimator_checks
from threadpoolctl import threadpool_limits

from submetric import InconsistentArbiterWarning
from submetric.estimators import AcrossGroupsRegressor, _process
from submetric.estimators._across import scatter
from submetric.tsepenekas.bulk import nearest_rows

RNG = np.random.default_rng(0)
GROUPS = {"a": RNG.random((150, 3)), "b": RNG.random((120, 2))}
NEW = RNG.random((200, 5))


def sigma(pairs):
    return np.hypot(0.8 * pairs[..., 0] - pairs[..., 3], pairs[..., 1] - 0.5 * pairs[..., 4] + 1)


def oracle(u, v):
    return sigma(np.concatenate([GROUPS[name][row] for name, row in (u, v)]))


def never(u, v):
    pytest.fail("the oracle was asked")


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1):  # threads only wait for each other on matrices this small
        yield


def test_100_answers_beat_the_nearest_samples_with_all_18000():
    model = AcrossGroupsRegressor().fit_oracle(oracle, GROUPS, answers=100)
    halves = zip(GROUPS.values(), np.hsplit(NEW, [3]), strict=True)
    proxies = np.hstack([rows[nearest_rows(rows, new)] for rows, new in halves])
    ours, simple = (np.abs(f - sigma(NEW)).mean() for f in (model.predict(NEW), sigma(proxies)))
    assert (model.split_, len(model.answers_)) == (3, 100)
    assert ours < simple / 3
    assert pickle.loads(pickle.dumps(model)).predict(NEW).tolist() == model.predict(NEW).tolist()


@pytest.mark.parametrize(("guess", "end"), [(-5, 0), (50, 1)])
def test_a_wild_regressor_is_clipped_to_an_interval_that_holds(guess, end):
    wild = DummyRegressor(strategy="constant", constant=guess)
    model = AcrossGroupsRegressor(wild).fit_oracle(oracle, GROUPS, answers=300)
    lower, upper = ends = model.predict_interval(NEW)
    assert ((lower <= sigma(NEW)) & (sigma(NEW) <= upper)).all()
    assert (upper - lower).mean() < 1
    assert model.predict(NEW).tolist() == ends[end].tolist()


def test_each_group_is_measured_by_its_own_metric():
    model = AcrossGroupsRegressor(
        split=2, first_metric="cityblock", second_metric=lambda u, v: 10 * abs(u[0] - v[0])
    ).fit([[0, 0, 0]], [20])
    assert np.ravel(model.predict_interval([[3, 4, 1]])).tolist() == [3, 37]


def test_tolerance_widens_the_interval_and_a_conflict_is_pointed_out():
    X, y = [[0, 0], [1, 0]], [1, 4]
    model = AcrossGroupsRegressor(Ridge(), split=1, tolerance=1.5).fit(X, y)
    assert np.ravel(model.predict_interval([[0, 0]])).tolist() == [1.5, 2.5]
    with pytest.warns(InconsistentArbiterWarning, match="off by 1,"):
        model.set_params(tolerance=0.9).fit(X, y)
    assert (model.tolerance_, model.predict(X).tolist()) == (1, [2, 3])


@pytest.mark.parametrize(("first", "second"), [(1, 1), (1, 5), (4, 4), (4, 6), (6, 4), (5, 3)])
def test_pairs_are_distinct_even_and_kept_when_more_are_asked(first, second):
    every = list(zip(*scatter(first, second, 1000, seed=0), strict=True))
    assert len(set(every)) == len(every) == first * second
    for count in range(1, len(every)):
        rows = scatter(first, second, count, seed=0)
        assert list(zip(*rows, strict=True)) == every[:count]
        for side, size in zip(rows, (first, second), strict=True):
            assert np.ptp(np.bincount(side, minlength=size)) <= 1


def test_the_oracle_knows_a_frames_rows_by_its_index():
    frames = {"b": pd.DataFrame({"age": [1, 2]}, index=["x", "y"]), "a": [[0.0, 1.0]]}
    asked = Counter()
    AcrossGroupsRegressor().fit_oracle(lambda u, v: asked.update([(u, v)]) or 1, frames)
    assert asked == {(("b", "x"), ("a", 0)): 1, (("b", "y"), ("a", 0)): 1}


def test_answers_outlive_an_oracle_that_fails():
    model = AcrossGroupsRegressor(Ridge()).fit_oracle(oracle, GROUPS, answers=5)
    said = iter([0.5, 0.25, float("nan")])
    with pytest.raises(ValueError, match=r"(?s)answered nan.*2 answers so far"):
        model.fit_oracle(lambda u, v: next(said), GROUPS)
    assert list(model.answers_.values()) == [0.5, 0.25]
    with pytest.raises(NotFittedError):
        model.predict(NEW)


@pytest.mark.parametrize(
    ("parameters", "arguments", "message"),
    [
        ({"regressor": SVC()}, {}, "regressor must be a scikit-learn regressor"),
        ({"regressor": Ridge(alpha=-1)}, {}, "Nothing was asked"),
        ({"first_metric": "cosine"}, {}, "first_metric must be"),
        ({"second_metric": lambda u, v: -1}, {}, "Nothing was asked"),
        ({"tolerance": -1}, {}, "tolerance must be"),
        ({"split": 2}, {}, "the first group has 3 features"),
        ({}, {"answers": 0}, "answers must be a whole number"),
        ({}, {"groups": list(GROUPS.values())}, "give a dict"),
        ({}, {"groups": GROUPS | {"c": NEW}}, "two groups, not 3"),
        ({}, {"groups": GROUPS | {"b": [[np.nan]]}}, r"groups\['b'\] has a missing"),
    ],
)
def test_a_mistake_costs_no_answer(parameters, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        AcrossGroupsRegressor(**parameters).fit_oracle(never, **{"groups": GROUPS} | arguments)


@pytest.mark.parametrize(
    ("split", "y", "message"),
    [(None, 1, "split, the number"), (2, 1, "second group no column"), (1, -1, "0 or more")],
)
def test_fit_does_not_guess(split, y, message):
    with pytest.raises(ValueError, match=message):
        AcrossGroupsRegressor(split=split).fit([[0, 0]], [y])


def test_a_grid_search_reaches_the_inner_regressor():
    model = AcrossGroupsRegressor(Ridge(), split=3)
    search = GridSearchCV(model, {"regressor__alpha": [1e6, 1e-3]}, cv=2).fit(NEW, sigma(NEW))
    assert search.best_params_ == {"regressor__alpha": 1e-3}


def test_the_misfit_and_its_gradient_are_scikit_learns():
    X, y = NEW[:30], sigma(NEW[:30]) - 1
    logs = np.log([0.5, 1, 2, 3, 0.7, 0.01])
    value, gradient = _process.misfit(logs, X, y)
    shape = Matern(np.exp(logs[:-1]), nu=2.5)
    signal = y @ np.linalg.solve(shape(X) + 0.01 * np.eye(30), y) / 30
    theirs = GaussianProcessRegressor(signal * shape, alpha=0.01 * signal, optimizer=None).fit(X, y)
    expected = -theirs.log_marginal_likelihood() / 30 - (1 + np.log(2 * np.pi)) / 2
    assert value == pytest.approx(expected)
    moved = [_process.misfit(logs + step, X, y)[0] for step in 1e-6 * np.eye(6)]
    assert gradient == pytest.approx((np.array(moved) - value) / 1e-6, abs=1e-5)


def test_rows_beyond_those_that_tune_the_process_still_inform_it(monkeypatch):
    monkeypatch.setattr(_process, "_TUNING_ROWS", 40)
    fitted = _process.MaternProcess().fit(NEW, sigma(NEW))
    assert fitted.predict(NEW) == pytest.approx(sigma(NEW), abs=2e-3)


#: Their targets are made up, and break M1 and M2.
@pytest.mark.filterwarnings("ignore::submetric.InconsistentArbiterWarning")
@pytest.mark.parametrize(
    ("estimator", "check"),
    list(estimator_checks.estimator_checks_generator(AcrossGroupsRegressor(split=1))),
    ids=lambda value: getattr(value, "func", type(value)).__name__,
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)
