"""No end-to-end trial may pass a learner that ignores the metric, whatever its other trials do."""

import inspect
from fractions import Fraction

import numpy as np
import pytest

from submetric.ilvento import Budget
from submetric_checks.engines.guarantee import Guarantee
from submetric_checks.engines.kit import Sample
from submetric_checks.ilvento.instances import worlds
from submetric_checks.ilvento.judging.experiments import exceeds, with_density
from submetric_checks.suite.running import find_check
from submetric_spec.catalogue import all_claims

NAMES = {
    "fails_with_chance_at_most_delta",
    "exact_chance_is_at_most_delta",
    "holds_with_a_learner_that_ships",
}
END_TO_END = [
    (claim.id, clause.name)
    for claim in all_claims().values()
    for clause in claim.clauses
    if claim.id.startswith("ilvento.")
    and claim.section in {"1.6", "5.2", "6.5", "7.2"}
    and clause.name in NAMES
]
DEGENERATE = {
    "always 0": lambda u, v: 0,
    "1 for every distinct pair": lambda u, v: int(u != v),
}


def test_every_theorem_with_an_end_to_end_run_is_found():
    assert len(END_TO_END) == 15


@pytest.mark.parametrize("result", DEGENERATE)
@pytest.mark.parametrize(("claim_id", "name"), END_TO_END)
def test_each_trial_fails_a_degenerate_learner(claim_id, name, result):
    checker = find_check(claim_id, name).checker
    real = inspect.signature(checker).parameters["run"].default

    def run(*arguments):
        real(*arguments)  # it draws and trains as usual, and then ignores all that
        return DEGENERATE[result]

    trials = [trial for trial in checker(run=run) if not isinstance(trial, Guarantee)]
    assert trials  # a proof gives no witness, so each has a run beside it
    for trial in trials:
        if isinstance(trial, Sample):
            assert not trial.experiment(np.random.default_rng(0)).holds(), trial.domain
        else:
            assert not trial.judge(next(iter(trial.members(1)))).holds(), trial.domain


def test_a_run_is_judged_at_the_largest_c_that_each_distance_allows():
    budget = Budget(Fraction(1, 16), Fraction(1, 10))
    experiment = with_density(worlds.FOUR_FAR_APART, exceeds, 0, 1 / 4, 1 / 4, budget=budget)
    assert {str(p.fraction): p.weight for p in experiment.promises} == {
        "1/4": 3 / 4,
        "15/31": 3 / 4,
        "1/2": 1 / 2,
        "31/47": 1 / 2,
    }


def test_a_world_that_promises_nothing_is_refused():
    with pytest.raises(ValueError, match="vacuous"):
        with_density(worlds.FOUR_FAR_APART, exceeds, 0, 1 / 4, loss=3 / 4)
