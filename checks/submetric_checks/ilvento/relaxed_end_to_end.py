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
)
from submetric.ilvento.random_representatives import Draw
from submetric_checks.engines.kit import Edit, Mutant, Sample, Trials, Verdict, checks
from submetric_checks.ilvento import worlds
from submetric_checks.ilvento.adversaries import Adversary
from submetric_checks.ilvento.end_to_end import (
    BALLS,
    ONLY_ONE,
    THE_ONE,
    TOO_FEW,
    UNDIVIDED,
    each_threshold_gets,
)
from submetric_checks.ilvento.experiments import Experiment, exceeds, reaches, with_density
from submetric_checks.ilvento.worlds import THRESHOLDS, Person, World
from submetric_spec.ilvento.relaxed_learning import LEMMA_25, SEC_7_2, THM_26, vote_error
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.logic import Distance, Number, absolute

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
    apart=lambda s, t: worlds.TWO_CROWDS.apart(s, t) + worlds.HAIR / 2 * (s // 2 != t // 2),
)


@dataclass(frozen=True)
class _Setting:
    """What the code under check is given, beside the experiment."""

    alpha_h: float
    thresholds: tuple[float, ...] = THRESHOLDS
    has_real_learner: bool = False

    @property
    def error(self) -> Number:
        return vote_error(self.thresholds[1], self.alpha_h)


Run: TypeAlias = Callable[..., Distance[Person]]


def _sampled(run: Run, experiment: Experiment, setting: _Setting, runs: int) -> Sample:
    world, budget, alpha_h = experiment.world, experiment.budget, setting.alpha_h

    def once(rng: Generator) -> Verdict:
        adversary = Adversary(world, rng.random(), experiment.is_fault, alpha_h, setting.thresholds)
        arbiter = (
            SimulatedArbiter.random(world.metric, alpha_h / 4, alpha_h, rng)
            if rng.integers(2)
            else SimulatedArbiter.adversarial(world.metric, alpha_h / 4, alpha_h)
        )
        learner = BALLS if setting.has_real_learner else adversary
        learned = run(arbiter, world.draw(rng), learner, setting.thresholds, experiment.b, budget)
        return experiment.judge(learned, adversary.cuts)

    domain = (
        f"{'BallLearner' if setting.has_real_learner else 'a worst-case learner'} at epsilon = "
        f"{budget.epsilon}, with random and adversarial arbiters at alpha_H = {Fraction(alpha_h)}, "
        f"on {world.description}"
    )
    return Sample(once, budget.delta, domain, (runs, 8 * runs), experiment.promised)


def _one_representative(
    arbiter: SimulatedArbiter[Person],
    draw: Draw[Person],
    learner: ThresholdLearner[Person],
    thresholds: Sequence[Number],
    b: Number,
    budget: Budget,
) -> Distance[Person]:
    return train_on_unambiguous(arbiter, draw, learner, thresholds, [THE_ONE])(THE_ONE, budget)


def _strays(error: Number, world: World, value: Number, u: Person, v: Person) -> bool:
    return absolute(value - representative_distance(world.metric, THE_ONE, u, v)) >= error


_EIGHT_EXAMPLES = Mutant(
    "trains on 8 examples", run=Edit("learner.sample_size(budget)", "8", train_on_unambiguous)
)


@checks(
    LEMMA_25,
    Mutant("promises 7.5 alpha_H", bound=Edit("8 * alpha_h", "7.5 * alpha_h")),
    each_threshold_gets(
        "does not divide epsilon among thresholds", "budget.epsilon, budget.delta / 5"
    ),
    each_threshold_gets(
        "does not divide delta among thresholds", "budget.epsilon / 10, budget.delta"
    ),
    _EIGHT_EXAMPLES,
    clause=_CLAUSE,
)
def _lemma_25(run: Run = _one_representative, bound: Callable[..., Number] = vote_error) -> Trials:
    def trial(world: World, setting: _Setting, runs: int) -> Sample:
        error = bound(worlds.ALPHA_T, setting.alpha_h)
        return _sampled(run, Experiment(world, partial(_strays, error)), setting, runs)

    return [
        trial(_TWIN_CROWDS, _Setting(33 / 1024), 300),
        trial(worlds.CLUSTERS, _Setting(1 / 128, has_real_learner=True), 100),
    ]


@checks(
    THM_26,
    *UNDIVIDED,
    TOO_FEW,
    ONLY_ONE,
    _EIGHT_EXAMPLES,
    clause=_CLAUSE,
)
def _theorem_26(run: Run = learn_relaxed_pac_submetric) -> Trials:
    def trial(
        world: World, gamma: Number, b: Number, setting: _Setting, budget: Budget, runs: int
    ) -> Sample:
        experiment = with_density(world, partial(reaches, setting.error), gamma, b, setting.error)
        return _sampled(run, replace(experiment, budget=budget), setting, runs)

    real = _Setting(1 / 128, has_real_learner=True)
    return [
        trial(_CLEAR_CROWDS, worlds.HAIR, 1 / 2, _Setting(1 / 512), Budget(1 / 16, 0.2), 200),
        trial(worlds.FOUR_FAR_APART, 0, 1 / 4, _Setting(1 / 64), Budget(1 / 16, 0.1), 300),
        trial(worlds.CLUSTERS, 21 / 1024, 1 / 4, real, Budget(1 / 16, 0.2), 40),
    ]


def _less_the_error(
    arbiter: SimulatedArbiter[Person],
    draw: Draw[Person],
    learner: ThresholdLearner[Person],
    thresholds: Sequence[Number],
    b: Number,
    budget: Budget,
) -> Distance[Person]:
    learned = learn_relaxed_pac_submetric(arbiter, draw, learner, thresholds, b, budget)
    return subtract_alpha(learned, relaxed_error_bound(thresholds, arbiter.alpha_h))


@checks(
    SEC_7_2,
    Mutant("subtracts 3/4 of the error", run=Edit("- alpha", "- alpha * 3 / 4", subtract_alpha)),
    Mutant("subtracts it three times", run=Edit("- alpha", "- 3 * alpha", subtract_alpha)),
    clause=_CLAUSE,
)
def _section_7_2(run: Run = _less_the_error) -> Trials:
    setting = _Setting(1 / 512, tuple(n / 8 for n in range(9)))
    experiment = with_density(
        worlds.TWO_CROWDS, partial(exceeds, 0), worlds.HAIR, 1 / 2, 2 * setting.error
    )
    return [_sampled(run, experiment, setting, 100)]
