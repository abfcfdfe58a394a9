"""Running a learner on a world, and judging its result by a theorem's conclusion."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from submetric.ilvento import Budget
from submetric.ilvento.random_representatives import Draw
from submetric_checks.engines.kit import Examples, Sample, Verdict, require_meaningful
from submetric_checks.ilvento.instances.adversaries import IsError, WorstCaseLearner
from submetric_checks.ilvento.instances.constants import HALF
from submetric_checks.ilvento.instances.worlds import THRESHOLDS, Individual, Learned, World
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_spec.ilvento.density import is_dense, weight_of_pairs
from submetric_spec.ilvento.generalising import is_overestimate
from submetric_spec.ilvento.net_nontriviality import far_enough, surely_kept
from submetric_spec.ilvento.submetrics import keeps
from submetric_spec.logic import Number

BUDGET = Budget(Fraction(1, 16), Fraction(1, 5))
#: How far from D_r a learner of the corollaries may be.
ALPHA = 1 / 8


def exceeds(error: Number, world: World, value: Number, u: Individual, v: Individual) -> bool:
    return is_overestimate(value, world.metric(u, v), error)


def reaches(error: Number, world: World, value: Number, u: Individual, v: Individual) -> bool:
    return value >= world.metric(u, v) + error


@dataclass(frozen=True, eq=False)  # hashed by identity, which is quick
class Promise:
    """Pairs of weight `weight` - epsilon are `far` apart or more, and keep `fraction` of that."""

    fraction: Fraction
    far: Fraction
    weight: Fraction


@dataclass(frozen=True)
class Experiment:
    """A world, and the conclusion to test: errors weigh at most epsilon, and each promise holds.

    Only far pairs count as kept, and only those that contain one of the `representatives` if they
    are given. Otherwise the pairs (u, u) would hide a learner that keeps little.
    """

    world: World
    is_error: IsError
    representatives: Sequence[Individual] = ()
    b: Number = 1
    promises: Sequence[Promise] = ()
    budget: Budget = BUDGET
    thresholds: Sequence[Number] = THRESHOLDS
    alpha: Number = ALPHA

    @property
    def arbiter(self) -> RecordingArbiter[Individual]:
        return RecordingArbiter(self.world.metric)

    @property
    def promised(self) -> dict[str, Number]:
        epsilon = self.budget.epsilon
        kept = {f"the weight kept at c = {p.fraction}": p.weight - epsilon for p in self.promises}
        return {"epsilon": epsilon, **kept}

    @property
    def description(self) -> str:
        fractions = ", ".join(str(promise.fraction) for promise in self.promises)
        return self.world.description + (f", at c = {fractions}" if fractions else "")

    def judge(self, hypothesis: Learned, cuts: Mapping[int, Iterable[int]]) -> Verdict:
        world, weights, epsilon = self.world, self.world.distribution(cuts), self.budget.epsilon
        errors, outcomes = 0.0, defaultdict[tuple[Number, Number], float](float)
        for u, v in product(weights, repeat=2):
            value, weight = hypothesis(u, v), weights[u] * weights[v]
            errors += weight * self.is_error(world, value, u, v)
            if not self.representatives or _holds_one_of(self.representatives, u, v):
                outcomes[value, world.metric(u, v)] += weight

        def shortfall(p: Promise) -> Number:
            kept = sum(w for (value, truth), w in outcomes.items() if _is_kept(p, value, truth))
            return p.weight - epsilon - Fraction(kept)

        short = {p.fraction: missing for p in self.promises if (missing := shortfall(p)) > 0}
        shown = {"epsilon": epsilon, "weight_of_errors": errors, "weight_not_kept_by_c": short}
        return Verdict(errors <= epsilon and not short, **shown)


@cache
def _is_kept(promise: Promise, value: Number, truth: Number) -> bool:
    return truth >= promise.far and keeps(Fraction(value), Fraction(truth), promise.fraction)


def _holds_one_of(representatives: Sequence[Individual], u: Individual, v: Individual) -> bool:
    return u in representatives or v in representatives


def with_representatives(
    world: World, is_error: IsError, representatives: Sequence[Individual], far_means: Number
) -> Experiment:
    """For Theorem 17: p is the weight of far pairs that contain a representative."""
    far = weight_of_pairs(
        world.distribution({}),
        lambda u, v: _holds_one_of(representatives, u, v) and world.metric(u, v) >= far_means,
    )
    half = Promise(HALF, Fraction(far_means), Fraction(far))
    return Experiment(world, is_error, representatives, promises=[half])


def with_density(
    world: World,
    is_error: IsError,
    gamma: Number,
    b: Number,
    loss: Number,
    a: Number = 1,
    budget: Budget = BUDGET,
) -> Experiment:
    """For Theorem 19, where `loss` is what is added to 6 gamma.

    The theorem's good event does not depend on c, so one run answers for every c. It is judged at
    the quarters, and at the largest c for which each distance is far. Any other c has the same far
    pairs as one of those, and asks less of them.
    """
    weights, radius, loss = world.distribution({}), 3 * Fraction(gamma), Fraction(loss)
    if not is_dense(world.metric, weights, gamma, a, b):
        raise ValueError(f"the premise fails: it is not ({gamma}, {a}, {b})-dense")

    def promise(c: Fraction) -> Promise:
        zeta = Fraction(far_enough(radius, c, loss))
        far = weight_of_pairs(weights, lambda u, v: world.metric(u, v) >= zeta)
        return Promise(c, zeta, Fraction(surely_kept(far, a)))

    distances = {Fraction(world.metric(u, v)) for u, v in product(weights, repeat=2)}
    largest = {1 - (2 * radius + loss) / d for d in distances if d > 2 * radius + loss}
    promises = map(promise, sorted({*largest, *(Fraction(n, 4) for n in (1, 2, 3))}))
    meaningful = [p for p in promises if p.weight > budget.epsilon]
    if not meaningful:
        raise ValueError("the instance is vacuous: no weight is promised at any c")
    return Experiment(world, is_error, b=b, promises=meaningful, budget=budget)


#: `with_density`, or a mutant of it that promises more.
Premises: TypeAlias = Callable[..., Experiment]
#: The code under check, called with what an experiment holds for it.
Run: TypeAlias = Callable[[Experiment, Draw[Individual], WorstCaseLearner], Learned]
#: For quick and for deep. Beside a proof, quick needs only enough to refute each mutant.
Runs: TypeAlias = tuple[int, int]


def attempt(
    run: Run, experiment: Experiment, draw: Draw[Individual], learner: WorstCaseLearner
) -> Verdict:
    return experiment.judge(run(experiment, draw, learner), learner.cuts)


def sampled(
    run: Run, experiment: Experiment, runs: Runs, learner_name: str = "a worst-case learner"
) -> Sample:
    world, budget = experiment.world, experiment.budget

    def once(rng: Generator) -> Verdict:
        learner = WorstCaseLearner(world, rng.random(), experiment.is_error)
        return attempt(run, experiment, world.draw(rng), learner)

    domain = f"{learner_name} at epsilon = {budget.epsilon}, on {experiment.description}"
    return Sample(once, budget.delta, domain, runs, experiment.promised)


def failure_probability(
    run: Run, experiment: Experiment, draw: Callable[[], Draw[Individual]]
) -> Number:
    """Summed over the learner's coin, whose effect changes only at the running totals of delta."""
    world, is_error = experiment.world, experiment.is_error
    run(experiment, draw(), trial_run := WorstCaseLearner(world, 0, is_error))
    return sum(
        high - low
        for low, high in pairwise(sorted({Fraction(1), *(total % 1 for total in trial_run.spent)}))
        if not attempt(run, experiment, draw(), WorstCaseLearner(world, low, is_error)).holds()
    )


def over_the_coin(run: Run, experiment: Experiment) -> Number:
    """The failure probability with given representatives. The learner is alike on any sample."""
    draw = experiment.world.draw(np.random.default_rng(0))
    return failure_probability(run, experiment, lambda: draw)


def computed(
    probability: Callable[[Run, Experiment], Number], run: Run, experiment: Experiment
) -> Examples[int]:
    def judge(power: int) -> Verdict:
        budget = Budget(experiment.budget.epsilon, Fraction(1, 3**power))
        require_meaningful({"delta": budget.delta, **experiment.promised})
        exact = probability(run, replace(experiment, budget=budget))
        return Verdict(exact <= budget.delta, delta=budget.delta, failure_probability=exact)

    domain = f"delta = 3^-k for k from 1 to {{}}, on {experiment.description}"
    return Examples(judge, lambda limit: range(1, limit + 1), domain, (2, 6))
