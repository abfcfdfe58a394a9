"""Lemma 25, Theorem 26 and section 7.2 from end to end, with a noisy arbiter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from numpy.random import Generator

from submetric import SimulatedArbiter
from submetric.ilvento import (
    Budget,
    ThresholdLearner,
    learn_relaxed_pac_submetric,
    relaxed_error_bound,
    subtract_alpha,
    train_on_unambiguous,
    underestimator_submetric,
)
from submetric.ilvento.random_representatives import Draw
from submetric_checks.engines.kit import Edit, Mutant, Sample, Trials, Verdict, checks
from submetric_checks.ilvento.chance import relaxed_code
from submetric_checks.ilvento.generalising.end_to_end import (
    BALLS,
    C_FOR_1_MINUS_C,
    REPRESENTATIVE,
    TOO_FEW,
    UNDIVIDED,
    each_threshold_gets,
    scales,
    subtracts_times,
)
from submetric_checks.ilvento.instances import worlds
from submetric_checks.ilvento.instances.adversaries import WorstCaseLearner
from submetric_checks.ilvento.instances.worlds import THRESHOLDS, Individual, Learned, World
from submetric_checks.ilvento.judging.experiments import (
    Experiment,
    Premises,
    Runs,
    exceeds,
    reaches,
    with_density,
)
from submetric_checks.ilvento.relaxed_learning.steps import Bound
from submetric_spec.ilvento.relaxed_learning import LEMMA_25, SEC_7_2, THM_26, vote_error
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.logic import Number, absolute

_CLAUSE = "fails_with_chance_at_most_delta"

_TWIN_CROWDS = World(
    "one representative, and two crowds of twins at 5/8 from it",
    lambda s, t: 5 / 8 * (0 in (s, t)),
    (1 / 4, 3 / 8, 3 / 8),
    crowded=(1, 2),
)
_CLEAR_CROWDS = replace(
    worlds.TWO_CROWDS,
    description=worlds.TWO_CROWDS.description + ", but is clear of it",
    apart=lambda s, t: worlds.TWO_CROWDS.apart(s, t) + worlds.NUDGE / 2 * (s // 2 != t // 2),
)


@dataclass(frozen=True)
class _Setting:
    """The arbiter's precision, the thresholds and the kind of learner."""

    alpha_h: float
    thresholds: tuple[float, ...] = THRESHOLDS
    has_real_learner: bool = False

    def error(self, bound: Bound) -> Number:
        return bound(self.thresholds[1], self.alpha_h)


_REAL = _Setting(1 / 128, has_real_learner=True)
#: alpha_T is 32/15 alpha_H: the paper allows it, and our bound is 4.75 alpha_T.
_NARROW_GAPS = _Setting(15 / 1024, tuple(n / 32 for n in range(33)))
_AS_PRINTED = Mutant(
    "promises 4 alpha_T, if that is less",
    bound=Edit("alpha_t + 8 * alpha_h", "min(4 * alpha_t, alpha_t + 8 * alpha_h)"),
)


@dataclass(frozen=True)
class _Given:
    arbiter: SimulatedArbiter[Individual]
    thresholds: Sequence[Number]
    b: Number
    budget: Budget
    representatives: Sequence[Individual] = (REPRESENTATIVE,)


Run: TypeAlias = Callable[[_Given, Draw[Individual], ThresholdLearner[Individual]], Learned]


def _sampled(run: Run, experiment: Experiment, setting: _Setting, runs: Runs) -> Sample:
    world, budget, alpha_h = experiment.world, experiment.budget, setting.alpha_h

    def once(rng: Generator) -> Verdict:
        adversary = WorstCaseLearner(
            world, rng.random(), experiment.is_error, alpha_h, setting.thresholds
        )
        arbiter = (
            SimulatedArbiter.random(world.metric, alpha_h / 4, alpha_h, rng)
            if rng.integers(2)
            else SimulatedArbiter.adversarial(world.metric, alpha_h / 4, alpha_h)
        )
        learner = BALLS if setting.has_real_learner else adversary
        given = _Given(arbiter, setting.thresholds, experiment.b, budget)
        learned = run(given, world.draw(rng), learner)
        return experiment.judge(learned, adversary.cuts)

    domain = (
        f"{'BallLearner' if setting.has_real_learner else 'a worst-case learner'} at epsilon = "
        f"{budget.epsilon}, with random and adversarial arbiters at alpha_H = {Fraction(alpha_h)} "
        f"and alpha_T = {Fraction(setting.thresholds[1])}, on {experiment.description}"
    )
    return Sample(once, budget.delta, domain, runs, experiment.promised)


def _one_representative(
    e: _Given, draw: Draw[Individual], learner: ThresholdLearner[Individual]
) -> Learned:
    learn = train_on_unambiguous(e.arbiter, draw, learner, e.thresholds, e.representatives)
    return learn(e.representatives[0], e.budget)


def _algorithm_12(
    e: _Given, draw: Draw[Individual], learner: ThresholdLearner[Individual]
) -> Learned:
    return learn_relaxed_pac_submetric(e.arbiter, draw, learner, e.thresholds, e.b, e.budget)


def _is_far_from_d_r(
    error: Number, world: World, value: Number, u: Individual, v: Individual
) -> bool:
    return absolute(value - representative_distance(world.metric, REPRESENTATIVE, u, v)) >= error


_EIGHT_EXAMPLES = Mutant(
    "trains on 8 examples", run=Edit("learner.sample_size(budget)", "8", train_on_unambiguous)
)


@checks(
    LEMMA_25,
    Mutant("promises 7.5 alpha_H", bound=Edit("8 * alpha_h", "7.5 * alpha_h")),
    _AS_PRINTED,
    Mutant(
        "multiplies every distance by 7/8",
        run=Edit("v: absolute(", "v: 7 / 8 * absolute(", underestimator_submetric),
    ),
    each_threshold_gets(
        "does not divide epsilon among thresholds", "budget.epsilon, budget.delta / 5"
    ),
    each_threshold_gets(
        "does not divide delta among thresholds", "budget.epsilon / 10, budget.delta"
    ),
    _EIGHT_EXAMPLES,
    clause=_CLAUSE,
)
def _lemma_25(run: Run = _one_representative, bound: Bound = vote_error) -> Trials:
    def trial(world: World, setting: _Setting, runs: Runs) -> Sample:
        experiment = Experiment(world, partial(_is_far_from_d_r, setting.error(bound)))
        return _sampled(run, experiment, setting, runs)

    return [
        trial(_TWIN_CROWDS, _Setting(33 / 1024), (300, 2400)),
        trial(worlds.CLUSTERS, _REAL, (100, 800)),
        trial(worlds.TWO_PULLED_APART, _NARROW_GAPS, (60, 480)),
        relaxed_code.learns(run, is_one=True),
    ]


@checks(
    THM_26,
    *UNDIVIDED,
    TOO_FEW,
    _AS_PRINTED,
    scales("33/32"),
    scales("7/8"),
    *C_FOR_1_MINUS_C,
    clause=_CLAUSE,
)
def _theorem_26(
    run: Run = _algorithm_12,
    bound: Bound = vote_error,
    premises: Premises = with_density,
) -> Trials:
    def trial(
        world: World, gamma: Number, b: Number, setting: _Setting, delta: Number, runs: Runs
    ) -> Sample:
        error, budget = setting.error(bound), Budget(1 / 16, delta)
        experiment = premises(world, partial(reaches, error), gamma, b, error, budget=budget)
        return _sampled(run, experiment, setting, runs)

    return [
        trial(_CLEAR_CROWDS, worlds.NUDGE, 1 / 2, _Setting(1 / 512), 0.3, (200, 1600)),
        trial(worlds.FOUR_FAR_APART, 0, 1 / 4, _Setting(1 / 512), 0.1, (300, 2400)),
        trial(worlds.TWO_PULLED_APART, 0, 1 / 4, _NARROW_GAPS, 0.2, (16, 240)),
        relaxed_code.learns(run, is_one=False),
    ]


@checks(THM_26, _EIGHT_EXAMPLES, scales("21/16"), scales("9/16"))
def holds_with_a_learner_that_ships(run: Run = _algorithm_12) -> Trials:
    error = _REAL.error(vote_error)
    experiment = with_density(worlds.CLUSTERS, partial(reaches, error), 21 / 1024, 1 / 4, error)
    return [_sampled(run, experiment, _REAL, (40, 320))]


def _less_the_error(
    e: _Given, draw: Draw[Individual], learner: ThresholdLearner[Individual]
) -> Learned:
    error = relaxed_error_bound(e.thresholds, e.arbiter.alpha_h)
    return subtract_alpha(_algorithm_12(e, draw, learner), error)


@checks(
    SEC_7_2,
    subtracts_times("15/16"),
    subtracts_times("9/8"),
    each_threshold_gets(
        "does not divide epsilon among thresholds", "budget.epsilon, budget.delta / 9"
    ),
    Mutant(
        "subtracts 4 alpha_T, if that is less",
        run=Edit("alpha_t + 8 * alpha_h", "min(4 * alpha_t, alpha_t + 8 * alpha_h)", vote_error),
    ),
    *C_FOR_1_MINUS_C,
    clause=_CLAUSE,
)
def _section_7_2(run: Run = _less_the_error, premises: Premises = with_density) -> Trials:
    def trial(world: World, gamma: Number, b: Number, setting: _Setting, runs: Runs) -> Sample:
        experiment = premises(world, partial(exceeds, 0), gamma, b, 2 * setting.error(vote_error))
        return _sampled(run, experiment, setting, runs)

    eighths = _Setting(1 / 512, tuple(n / 8 for n in range(9)))
    return [
        trial(worlds.TWO_CROWDS, worlds.NUDGE, 1 / 2, eighths, (32, 800)),
        trial(worlds.FOUR_FAR_APART, 0, 1 / 4, _Setting(1 / 512), (16, 480)),
        trial(worlds.TWO_PULLED_APART, 0, 1 / 4, _NARROW_GAPS, (16, 240)),
        relaxed_code.learns(run, is_one=False, subtracts=True),
    ]
