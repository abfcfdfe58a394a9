"""The linear programme, when its solver errs or fails."""

import numpy as np
import pytest
import scipy.optimize
from scipy.spatial.distance import cdist

from submetric.repair import RepairError
from submetric.repair.programme import fair_scores, loss
from submetric.scores import all_gaps

rng = np.random.default_rng(0)
POINTS = rng.random((30, 2)).round(1).repeat(2, axis=0)  # each has a twin at distance 0
LIMITS = cdist(POINTS, POINTS) / 2
BINARY, CLASSES = rng.random(60), rng.dirichlet(np.ones(4), 60)


def tamper(monkeypatch, change):
    solve = scipy.optimize.linprog

    def tampered(*arguments, **options):
        result = solve(*arguments, **options)
        change(result)
        return result

    monkeypatch.setattr(scipy.optimize, "linprog", tampered)


@pytest.mark.parametrize("scores", [BINARY, CLASSES])
def test_the_solvers_tolerance_does_not_reach_the_result(monkeypatch, scores):
    def shaken(result):
        result.x += np.random.default_rng(1).uniform(-1e-9, 1e-9, len(result.x))

    tamper(monkeypatch, shaken)
    found = fair_scores(scores, LIMITS)
    assert (all_gaps(found, found) <= LIMITS).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda result: result.update(status=4, message="numerical trouble"), "numerical trouble"),
        (lambda result: result.update(status=1, message="out of time"), "out of time"),
        (lambda result: result.update(x=np.resize(BINARY, len(result.x))), "above its limit"),
        (lambda result: result.update(x=result.x * np.nan), "above its limit"),
    ],
)
def test_a_failure_of_the_solver_is_no_repair(monkeypatch, change, message):
    tamper(monkeypatch, change)
    with pytest.raises(RepairError, match=message):
        fair_scores(BINARY, LIMITS)


def test_limits_need_not_keep_the_triangle_inequality():
    limits = np.array([[0, 0.1, 1], [0.1, 0, 0.1], [1, 0.1, 0]])
    assert fair_scores(np.array([0.3, 0.5, 0.7]), limits) == pytest.approx([0.4, 0.5, 0.6])


def test_two_knots_give_the_absolute_change():
    scores, limits, knots = np.array([0, 0, 0.9]), np.zeros((3, 3)), np.array([0.0, 1])
    assert fair_scores(scores, limits, knots=knots) == pytest.approx([0, 0, 0])  # the median
    assert fair_scores(scores, limits) == pytest.approx([0.3] * 3, abs=0.05)  # near the mean
    assert loss(scores, np.zeros(3), knots) == pytest.approx(0.9)
