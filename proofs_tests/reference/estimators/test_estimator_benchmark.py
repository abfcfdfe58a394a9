"""The yardsticks of the Adult benchmark, on made-up rows."""

from importlib import import_module
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from submetric import ExactArbiter


@pytest.fixture
def benchmark_script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "checks" / "benchmarks")
    return import_module("adult_learning")


def test_the_arbiter_answers_from_the_metric_that_is_scored(benchmark_script):
    people = np.vstack([np.random.default_rng(0).random((20, 6)), np.zeros(6), np.ones(6)])
    for truth in benchmark_script.TRUTHS.values():
        answer = truth.by_position(people)
        answers = [answer(i, j) for i, j in combinations(range(22), 2)]
        assert answers == pytest.approx(truth.all_pairs(people))


def test_pairs_at_zero_can_be_overestimated_but_not_kept(benchmark_script):
    learned, true = np.array([0.2, 0, 0.2, 0.1, 0.4]), np.array([0, 0, 0.4, 0.4, 0.3])
    score = benchmark_script.score(learned, true, answers=0)
    assert (score.over, score.kept) == (1 / 5, 2 / 3)


def test_the_baselines_scale_is_recovered_from_real_answers(benchmark_script):
    rng = np.random.default_rng(0)
    line = rng.random((50, 1))
    arbiter = ExactArbiter(lambda i, j: abs(line[i, 0] - line[j, 0]))
    scales = benchmark_script.scales(arbiter, 4 * line, 20, rng)
    assert scales == pytest.approx({"fitted": 0.25, "cautious": 0.25})
    bent = benchmark_script.scales(arbiter, line**8, 20, rng)
    assert bent["cautious"] < bent["fitted"]
