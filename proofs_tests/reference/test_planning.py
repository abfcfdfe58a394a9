"""The planner: its arithmetic, its refusals, and real runs that stay within it."""

import subprocess
import sys
from fractions import Fraction
from math import ceil, log2

import numpy as np
import pytest

from submetric import CountingArbiter, ExactArbiter
from submetric.ilvento import (
    BallLearner,
    Budget,
    combine_representatives,
    largest_gap,
    learn_pac_submetric,
    train_by_asking,
)
from submetric.planning import even_thresholds, plan_learning, vc_sample_size


def line(u, v):
    return abs(u - v)


class Watched:
    """A ball learner that keeps its tasks."""

    def __init__(self):
        self.tasks, self.sample_size = [], BallLearner(line).sample_size

    def learn(self, task):
        self.tasks.append(task)
        return BallLearner(line).learn(task)


def queries(arbiter):
    return {
        "real": arbiter.real_queries,
        "triplet": arbiter.triplet_queries,
        "quad": arbiter.quad_queries,
    }


@pytest.mark.parametrize("population", [3, 10**9], ids=["with repeats", "all distinct"])
def test_a_real_run_stays_within_its_plan(population):
    rng, learner = np.random.default_rng(0), Watched()
    arbiter = CountingArbiter(ExactArbiter(line))
    plan = plan_learning(0.4, 0.5, 0.4, b=0.5, learner=learner)
    draws = []

    def draw(count):
        draws.append(count)
        return (rng.integers(population, size=count) / population).tolist()

    learn_pac_submetric(arbiter, draw, learner, plan.thresholds, 0.5, Budget(0.5, 0.4))
    assert all(0 < n <= plan.query_bounds[kind] for kind, n in queries(arbiter).items())
    if population == 3:
        assert draws[0] == plan.representatives
        assert draws[1] < plan.samples
    else:
        assert draws == [plan.representatives, plan.samples]
        assert {task.budget for task in learner.tasks} == {plan.threshold_budget}
        assert all(n > plan.query_bounds[kind] / 2 for kind, n in queries(arbiter).items())


def test_representatives_of_your_own_leave_all_of_delta_to_the_learners():
    learner, arbiter = Watched(), CountingArbiter(ExactArbiter(line))
    plan = plan_learning(0.25, 0.5, 0.3, representatives=2, learner=learner)
    draw = np.random.default_rng(0).random
    learn = train_by_asking(arbiter, draw, learner, plan.thresholds, [0.1, 0.8])
    combine_representatives([0.1, 0.8], learn, Budget(0.5, 0.3))
    assert plan.threshold_budget == Budget(Fraction(1, 32), Fraction(3, 80))
    assert {(t.budget, len(t.examples)) for t in learner.tasks} == {
        (plan.threshold_budget, plan.samples)
    }
    assert all(n <= plan.query_bounds[kind] for kind, n in queries(arbiter).items())


@pytest.mark.parametrize(
    ("d", "epsilon", "delta"), [(1, 0.1, 0.1), (28, 0.003, 0.01), (1, 0.5, 1e-9)]
)
def test_the_vc_bound_is_the_published_formula(d, epsilon, delta):
    published = max(4 / epsilon * log2(2 / delta), 8 * d / epsilon * log2(13 / epsilon))
    assert vc_sample_size(d, Budget(epsilon, delta)) == ceil(published)


@pytest.mark.parametrize(("alpha", "count"), [(0.1, 10), (0.3, 4), (Fraction(1, 7), 7), (0.99, 2)])
def test_even_thresholds_are_the_fewest_with_no_gap_above_alpha(alpha, count):
    thresholds = even_thresholds(alpha)
    assert (len(thresholds), largest_gap(thresholds)) == (count, Fraction(str(alpha)))


def test_a_float_just_under_a_third_gives_three_thresholds():
    assert len(even_thresholds(1 / 3)) == 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"alpha": 0}, "alpha must be above 0 and below 1"),
        ({"alpha": 1}, "alpha must be above 0 and below 1"),
        ({"alpha": float("nan")}, "alpha must be"),
        ({"alpha": 1e-12}, "alpha is 1e-12, which needs over 100,000 thresholds"),
        ({"epsilon": 5}, "epsilon must be"),
        ({"delta": 0}, "delta must be"),
        ({"b": 2}, "b must be"),
        ({"b": None}, "either the density b"),
        ({"representatives": 3}, "either the density b"),
        ({"b": None, "representatives": 2.5}, "representatives must be a whole number"),
        ({"vc_dimension": 0}, "vc_dimension must be a whole number"),
        ({"vc_dimension": None}, "either learner or vc_dimension"),
        ({"learner": BallLearner(line)}, "either learner or vc_dimension"),
    ],
)
def test_a_bad_argument_is_named(change, message):
    good = {"alpha": 0.1, "epsilon": 0.1, "delta": 0.1, "b": 0.1, "vc_dimension": 3}
    with pytest.raises(ValueError, match=message):
        plan_learning(**good | change)


def test_neither_the_package_nor_the_planner_loads_scikit_learn():
    code = "import sys, submetric, submetric.planning; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"submetric.planning", "sklearn", "submetric.estimators"} & set(loaded) == {
        "submetric.planning"
    }
