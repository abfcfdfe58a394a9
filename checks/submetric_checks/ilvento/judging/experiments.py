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
from submetric_checks.ilvento.instances.adversaries import Adversary, Fault
from submetric_checks.ilvento.instances.worlds import Person, World
from submetric_spec.ilvento.density import is_dense, weight_of_pairs
from submetric_spec.ilvento.generalising import is_overestimate
from submetric_spec.ilvento.net_nontriviality import far_enough, surely_kept
from submetric_spec.ilvento.submetrics import keeps
from submetric_spec.logic import Distance, Number

BUDGET = Budget(Fraction(1, 16), Fraction(1, 5))
_HALF = Fraction(1, 2)


def exceeds(error: Number, world: World, value: Number, u: Person, v: Person) -> bool:
    return is_overestimate(value, world.metric(u, v), error)


def reaches(error: Number, world: World, value: Number, u: Person, v: Person) -> bool:
    return value >= world.metric(u, v) + error


@dataclass(frozen=True, eq=False)  # hashed by identity, which is quick
class Promise:
    """Pairs that are at least `far` apart keep `fraction` of it, on weight `weight` - epsilon."""

    fraction: Fraction
    far: Fraction
    weight: Fraction


@dataclass(frozen=True)
class Experiment:
    """The conclusion: faults weigh at most epsilon, and every promise is kept.

    Only far pairs count as kept, and only those that hold one of the `representatives` if they are
    given. Otherwise the diagonal would hide a learner that keeps little.
    """

    world: World
    is_fault: Fault
    representatives: Sequence[Person] = ()
    b: Number = 1
    promises: Sequence[Promise] = ()
    budget: Budget = BUDGET

    @property
    def promised(self) -> dict[str, Number]:
        epsilon = self.budget.epsilon
        kept = {f"the weight kept at c = {p.fraction}": p.weight - epsilon for p in self.promises}
        return {"epsilon": epsilon, **kept}

    @property
    def description(self) -> str:
        fractions = ", ".join(str(promise.fraction) for promise in self.promises)
        return self.world.description + (f", at c = {fractions}" if fractions else "")

    def judge(self, hypothesis: Distance[Person], cuts: Mapping[int, Iterable[int]]) -> Verdict:
        world, weights, epsilon = self.world, self.world.distribution(cuts), self.budget.epsilon
        faults, outcomes = 0.0, defaultdict[tuple[Number, Number], float](float)
        for u, v in product(weights, repeat=2):
            value, weight = hypothesis(u, v), weights[u] * weights[v]
            faults += weight * self.is_fault(world, value, u, v)
            if not self.representatives or _holds_one_of(self.representatives, u, v):
                outcomes[value, world.metric(u, v)] += weight

        def shortfall(p: Promise) -> Number:
            kept = sum(w for (value, truth), w in outcomes.items() if _is_kept(p, value, truth))
            return p.weight - epsilon - Fraction(kept)

        short = {p.fraction: missing for p in self.promises if (missing := shortfall(p)) > 0}
        shown = {"epsilon": epsilon, "weight_of_errors": faults, "weight_not_kept_by_c": short}
        return Verdict(faults <= epsilon and not short, **shown)


@cache
def _is_kept(promise: Promise, value: Number, truth: Number) -> bool:
    return truth >= promise.far and keeps(Fraction(value), Fraction(truth), promise.fraction)


def _holds_one_of(representatives: Sequence[Person], u: Person, v: Person) -> bool:
    return u in representatives or v in representatives


def with_representatives(
    world: World, is_fault: Fault, representatives: Sequence[Person], far_means: Number
) -> Experiment:
    """For Theorem 17: p is the weight of far pairs that hold a representative."""
    far = weight_of_pairs(
        world.distribution({}),
        lambda u, v: _holds_one_of(representatives, u, v) and world.metric(u, v) >= far_means,
    )
    half = Promise(_HALF, Fraction(far_means), Fraction(far))
    return Experiment(world, is_fault, representatives, promises=[half])


def with_density(
    world: World,
    is_fault: Fault,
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
    return Experiment(world, is_fault, b=b, promises=meaningful, budget=budget)


#: `with_density`, or a mutant of it that promises more.
Premises: TypeAlias = Callable[..., Experiment]
#: The code under check, called with what an experiment holds for it.
Run: TypeAlias = Callable[[Experiment, Draw[Person], Adversary], Distance[Person]]


def attempt(run: Run, experiment: Experiment, draw: Draw[Person], adversary: Adversary) -> Verdict:
    return experiment.judge(run(experiment, draw, adversary), adversary.cuts)


def sampled(
    run: Run, experiment: Experiment, runs: int, learner: str = "a worst-case learner"
) -> Sample:
    world, budget = experiment.world, experiment.budget

    def once(rng: Generator) -> Verdict:
        adversary = Adversary(world, rng.random(), experiment.is_fault)
        return attempt(run, experiment, world.draw(rng), adversary)

    domain = f"{learner} at epsilon = {budget.epsilon}, on {experiment.description}"
    return Sample(once, budget.delta, domain, (runs, 8 * runs), experiment.promised)


def chance_of_failure(run: Run, experiment: Experiment, draw: Callable[[], Draw[Person]]) -> Number:
    """Over the adversary's coin. Between two running totals of delta it has the same effect."""
    world, is_fault = experiment.world, experiment.is_fault
    run(experiment, draw(), scout := Adversary(world, 0, is_fault))
    return sum(
        high - low
        for low, high in pairwise(sorted({Fraction(1), *(total % 1 for total in scout.spent)}))
        if not attempt(run, experiment, draw(), Adversary(world, low, is_fault)).holds()
    )


def over_the_coin(run: Run, experiment: Experiment) -> Number:
    """With given representatives. The sample does not matter, since true labels change nothing."""
    draw = experiment.world.draw(np.random.default_rng(0))
    return chance_of_failure(run, experiment, lambda: draw)


def computed(
    chance: Callable[[Run, Experiment], Number], run: Run, experiment: Experiment
) -> Examples[int]:
    def judge(power: int) -> Verdict:
        budget = Budget(experiment.budget.epsilon, Fraction(1, 3**power))
        require_meaningful({"delta": budget.delta, **experiment.promised})
        exact = chance(run, replace(experiment, budget=budget))
        return Verdict(exact <= budget.delta, delta=budget.delta, chance_of_failure=exact)

    domain = f"delta = 3^-k for k from 1 to {{}}, on {experiment.description}"
    return Examples(judge, lambda limit: range(1, limit + 1), domain, (2, 6))
