"""The PAC learner as a library: new individuals, repeatability and bad arguments."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from submetric import ExactArbiter
from submetric.ilvento import (
    BallLearner,
    Budget,
    FiniteClassLearner,
    label_sample,
    learn_pac_submetric,
    linear_vote,
    linear_votes,
)
from submetric_checks.ilvento.judging.recording import RecordingArbiter

QUARTERS = [0, 0.25, 0.5, 0.75]
BALLS = BallLearner(lambda u, v: abs(u - v))
BUDGET = Budget(0.25, 0.25)


def metric(u, v):
    return abs(u - v) ** 0.5


def learn(arbiter, seed=0, learner=BALLS, thresholds=QUARTERS, b=0.75, **options):
    draw = np.random.default_rng(seed).random
    return learn_pac_submetric(arbiter, draw, learner, thresholds, b, BUDGET, **options)


def test_it_holds_for_individuals_whom_the_arbiter_never_saw():
    arbiter = RecordingArbiter(metric)
    learned, fresh = learn(arbiter), [n / 40 for n in range(41)]
    asked = len(arbiter.real), len(arbiter.triplets), len(arbiter.quads)
    ratios = [(learned(u, v), metric(u, v)) for u, v in combinations(fresh, 2)]
    assert np.mean([h >= d + 0.25 for h, d in ratios]) <= 0.25
    assert np.mean([h >= d / 2 for h, d in ratios]) > 0.5
    assert set(fresh).isdisjoint(u for triplet in arbiter.triplets for u in triplet)
    assert asked == (len(arbiter.real), len(arbiter.triplets), len(arbiter.quads))


def test_remapping_reaches_the_whole_learner():
    learned = learn(ExactArbiter(metric), remap_to=1 / 16)
    assert {learned(0, n / 40) * 16 for n in range(41)} <= {0, 1, 2, 3}
    assert learned(0, 1) > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"thresholds": [0.25, 0.5]}, "thresholds must rise from 0"),
        ({"thresholds": [0, 0.5, 0.5]}, "thresholds must rise from 0"),
        ({"b": 0}, "b must be above 0"),
        ({"b": float("nan")}, "b must be above 0"),
        ({"b": "0.5"}, "b must be above 0"),
        ({"remap_to": 2}, "must be from 0 to 1"),
    ],
)
def test_bad_arguments_are_refused_before_anyone_is_asked(options, message):
    arbiter = RecordingArbiter(metric)
    with pytest.raises(ValueError, match=message):
        learn(arbiter, **options)
    assert arbiter.real == arbiter.triplets == arbiter.quads == []


@pytest.mark.parametrize(("epsilon", "delta", "name"), [(0, 0.1, "epsilon"), (0.1, 5, "delta")])
def test_a_budget_out_of_range_is_named(epsilon, delta, name):
    with pytest.raises(ValueError, match=f"{name} must be above 0 and at most 1"):
        Budget(epsilon, delta)


def test_a_budget_is_exact_whatever_it_was_given():
    for tenth in (0.1, np.float64(0.1), np.float32(0.1), Fraction(1, 10)):
        assert Budget(tenth, 1).per_representative(3) == Budget(Fraction(1, 30), Fraction(1, 3))


@pytest.mark.parametrize(
    "learner", [BallLearner(lambda u, v: -abs(u - v)), FiniteClassLearner([lambda u: True])]
)
def test_a_learner_whose_assumption_visibly_fails_says_so(learner):
    with pytest.raises(ValueError, match="Assumption 1 fails"):
        learn(ExactArbiter(metric), learner=learner)


def test_a_sample_may_be_just_the_representative():
    assert label_sample(ExactArbiter(metric), [0.5, 0.5], [0.5], QUARTERS).labels == {0.5: {0.5: 0}}


@pytest.mark.parametrize("vote", [linear_vote, linear_votes])
def test_a_vote_needs_one_hypothesis_for_each_threshold(vote):
    with pytest.raises(ValueError, match="4 thresholds"):
        vote(QUARTERS, [False, True, True])


def test_the_bulk_vote_holds_for_many_thresholds():
    thresholds = [n / 400 for n in range(400)]
    assert linear_votes(thresholds, [[t > 0.9 for t in thresholds]]).tolist() == [0.9]


@pytest.mark.parametrize(
    ("draw", "learner", "budget", "message"),
    [
        (lambda count: np.zeros((count, 2)), BALLS, BUDGET, "draw must give hashable"),
        (np.zeros, object(), BUDGET, "ClassifierLearner"),
        (np.zeros, BALLS, (0.1, 0.1), r"give Budget\(epsilon, delta\)"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(draw, learner, budget, message):
    with pytest.raises(TypeError, match=message):
        learn_pac_submetric(ExactArbiter(metric), draw, learner, QUARTERS, 0.5, budget)
