"""The statistical engine, and the worst-case learners that it is used with."""

from fractions import Fraction

import pytest
from scipy.stats import binom

from submetric.ilvento import Budget, ThresholdTask
from submetric_checks.engines.checker import REGISTERED, Check
from submetric_checks.engines.evidence import Kind
from submetric_checks.engines.kit import Sample, Verdict
from submetric_checks.engines.settings import Settings
from submetric_checks.engines.statistics import LEVEL, MOST_TESTS, rejection_count
from submetric_checks.ilvento.instances import worlds
from submetric_checks.ilvento.instances.adversaries import WorstCaseLearner
from submetric_checks.suite.running import find_check
from submetric_spec.ilvento.density import weight_of_pairs
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.threshold_learning import is_below
from submetric_spec.metrics import is_pseudometric

TENTH = Fraction(1, 10)
WORLDS = [world for world in vars(worlds).values() if isinstance(world, worlds.World)]


def run(rate, bound=TENTH, runs=400, promised=(), **settings):
    trial = Sample(
        lambda rng: Verdict(rng.random() >= rate), bound, "", (runs, runs), dict(promised)
    )
    (evidence,) = Check(lambda: [trial], ()).run(Settings(**settings))
    return evidence


@pytest.mark.parametrize("runs", [30, 100, 1500])
@pytest.mark.parametrize("bound", [Fraction(1, 100), TENTH, Fraction(1, 2)])
def test_it_rejects_at_the_first_count_that_is_rare_enough(runs, bound):
    too_many = rejection_count(runs, bound)
    at_least = binom(runs, float(bound)).sf
    assert at_least(too_many - 1) <= LEVEL < at_least(too_many - 2)


def test_a_bound_that_is_only_just_true_passes_at_every_seed():
    assert {run(0.1, seed=seed).kind for seed in range(100)} == {Kind.STATISTICAL}


def test_the_violation_that_it_says_it_would_detect_is_detected_and_is_the_smallest():
    facts = run(0.1).facts
    rate, too_many = facts["smallest_violation_detected"], facts["rejects_at"]
    assert (facts["trials"], facts["seed"], facts["confidence"]) == (400, 0, 0.999999)
    assert binom(400, rate - 0.001).sf(too_many - 1) < 0.99 <= binom(400, rate).sf(too_many - 1)
    assert sum(run(rate, seed=seed).kind is Kind.REFUTED for seed in range(100)) >= 95


def test_it_stops_as_soon_as_the_bound_is_rejected():
    evidence = run(1, runs=100)
    assert evidence.kind is Kind.REFUTED
    assert evidence.account.startswith("28 of the first 28 of 100 runs failed")


def test_the_seed_alone_decides_the_runs():
    assert run(0.1, seed=1) == run(0.1, seed=1)
    assert len({run(0.1, seed=seed).facts["failures"] for seed in range(10)}) > 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bound": 1}, "vacuous"),
        ({"promised": {"the weight kept": -TENTH}}, "the weight kept is -1/10"),
        ({"runs": 5}, "could never reject"),
    ],
)
def test_a_test_that_cannot_fail_is_an_error(options, message):
    evidence = run(0, **options)
    assert evidence.kind is Kind.ERROR
    assert message in evidence.account


def test_a_time_out_is_inconclusive():
    trial = Sample(lambda rng: spin(), TENTH, "", (99, 99))
    assert Check(lambda: [trial], ()).run(Settings(timeout=0.3))[0].kind is Kind.INCONCLUSIVE


def spin():
    while True:
        pass


def test_the_suite_holds_no_more_tests_than_the_false_alarm_rate_is_shared_among():
    assert find_check("ilvento.thm-19", "fails_with_chance_at_most_delta")
    trials = [trial for check in REGISTERED.values() for trial in check.checker()]
    assert 0 < sum(isinstance(trial, Sample) for trial in trials) <= MOST_TESTS


@pytest.mark.parametrize("world", WORLDS, ids=lambda world: world.description)
def test_each_world_is_a_distribution_on_a_pseudometric(world):
    weights = world.distribution({site: [7, 1000] for site in world.crowded})
    assert sum(map(Fraction, weights.values())) == 1
    assert is_pseudometric(world.metric, weights)


@pytest.mark.parametrize("kind", ["threshold", "distance"])
def test_the_worst_case_learner_is_legal_and_spends_all_that_it_may(kind):
    world, r, budget = worlds.TWO_CROWDS, (0, 0), Budget(Fraction(1, 50), Fraction(1, 5))

    def error(adversary):
        if kind == "threshold":
            h = adversary.learn(ThresholdTask(r, 0.75, [], [], budget))
            weights = world.distribution(adversary.cuts)
            return sum(w for u, w in weights.items() if h(u) != is_below(world.metric, r, 0.75, u))
        h = adversary.learn_distance(1 / 8, r, budget)
        return weight_of_pairs(
            world.distribution(adversary.cuts),
            lambda u, v: abs(h(u, v) - representative_distance(world.metric, r, u, v)) > 1 / 8,
        )

    adversaries = [WorstCaseLearner(world, Fraction(n, 20), lambda *_: True) for n in range(20)]
    for _ in range(7):
        errors = [error(adversary) for adversary in adversaries]
        assert sum(e > budget.epsilon for e in errors) == 20 * budget.delta
        assert min(errors) > 0.999 * budget.epsilon
