"""The experiments at a size for tests: a plugin, which the docs' examples use too."""

from functools import partial

import numpy as np
import pytest

from submetric_app.cli import reproduce
from submetric_app.reading.datasets import CREDIT
from submetric_checks.experiments import people, plan

SMALL = partial(
    plan.Plan, deltas=(0.2, 0.1), budgets=(9, 16), test_pairs=20, trees=2, histogram_trials=51
)


@pytest.fixture
def small_experiments(monkeypatch, tmp_path):
    """`reproduce` runs a small plan, in an empty folder but for a made-up credit.csv."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reproduce, "Plan", SMALL)
    monkeypatch.setattr(people, "POPULATION", 200)
    monkeypatch.setattr(plan, "_SIDE_RUNS", 1)
    monkeypatch.setattr(plan, "VARIANCES", (1e-5, 1e-3))
    rows = np.random.default_rng(0).integers(1, 3, (140, 23))
    np.savetxt("credit.csv", rows, "%d", ",", header=",".join(CREDIT.features), comments="")
    yield
    people.mixture.cache_clear()
