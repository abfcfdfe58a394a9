"""Running a learner on a world, and judging its result by a theorem's conclusion."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from submetric.ilvento import Budget
from submetric.ilvento.random_representatives import Draw
from submetric_checks.engines.kit import Examples, Sample, Verdict, require_meaningful
from submetric_checks.ilvento.adversaries import Adversary, Fault
from submetric_checks.ilvento.worlds import Person, World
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


@dataclass(frozen=True)
class Experiment:
    """The conclusion: faults weigh at most epsilon, and pairs of weight `far` - epsilon keep half.

    Only pairs that are apart count as kept, or the diagonal would hide a learner that keeps little.
    """

    world: World
    is_fault: Fault
    representatives: Sequence[Person] = ()
    b: Number = 1
    far: Number | None = None
    budget: Budget = BUDGET

    @property
    def promised(self) -> dict[str, Number]:
        epsilon = self.budget.epsilon
        kept = {} if self.far is None else {"the weight kept": Fraction(self.far) - epsilon}
        return {"epsilon": epsilon, **kept}

    def judge(self, hypothesis: Distance[Person], cuts: Mapping[int, Iterable[int]]) -> Verdict:
        world, h, weights = self.world, cache(hypothesis), self.world.distribution(cuts)

        def is_kept(u: Person, v: Person) -> bool:
            return world.metric(u, v) > 0 and keeps(h(u, v), world.metric(u, v), 1 / 2)

        faults = weight_of_pairs(weights, lambda u, v: self.is_fault(world, h(u, v), u, v))
        kept = weight_of_pairs(weights, is_kept)
        holds = faults <= self.budget.epsilon and kept >= self.promised.get("the weight kept", 0)
        return Verdict(holds, weight_of_errors=faults, weight_kept=kept, promised=self.promised)


def with_representatives(
    world: World, is_fault: Fault, representatives: Sequence[Person], far_means: Number
) -> Experiment:
    """For Theorem 17: p is the weight of far pairs that hold a representative."""
    far = weight_of_pairs(
        world.distribution({}),
        lambda u, v: not {u, v}.isdisjoint(representatives) and world.metric(u, v) >= far_means,
    )
    return Experiment(world, is_fault, representatives, far=far)


def with_density(
    world: World, is_fault: Fault, gamma: Number, b: Number, loss: Number, a: Number = 1
) -> Experiment:
    """For Theorem 19, at c = 1/2. `loss` is what is added to 6 gamma."""
    weights, far_means = world.distribution({}), far_enough(3 * gamma, _HALF, loss)
    if not is_dense(world.metric, weights, gamma, a, b):
        raise ValueError(f"the premise fails: it is not ({gamma}, {a}, {b})-dense")
    far = weight_of_pairs(weights, lambda u, v: world.metric(u, v) >= far_means)
    return Experiment(world, is_fault, b=b, far=surely_kept(far, a))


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

    domain = f"{learner} at epsilon = {budget.epsilon}, on {world.description}"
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

    domain = f"delta = 3^-k for k from 1 to {{}}, on {experiment.world.description}"
    return Examples(judge, lambda limit: range(1, limit + 1), domain, (2, 6))
