"""Learners that are as bad as their assumption allows. Ordinary ones would test little.

Each call fails outright with probability exactly delta, and is otherwise wrong on weight just short
of epsilon. The assumption allows any dependence between calls, so no two fail together or err on
the same individuals while that can be avoided. That is what makes the union bounds tight.
"""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import floor
from typing import TypeAlias

from submetric.ilvento import Budget, ThresholdTask
from submetric_checks.ilvento.instances.worlds import THRESHOLDS, Individual, Learned, World
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.threshold_learning import is_below
from submetric_spec.ilvento.unambiguous import is_clear
from submetric_spec.ilvento.voting import winning_place
from submetric_spec.logic import Number

#: Whether a hypothesis's value at a pair counts as an error: (world, value, u, v).
IsError: TypeAlias = Callable[[World, Number, Individual, Individual], bool]


class WorstCaseLearner:
    """A learner whose only randomness is `coin`, a number drawn uniformly from [0, 1).

    Under Assumption 2 it may also say anything about an individual less than 4 `alpha_h` from the
    threshold. It then answers by the parity of the site, which pulls even and odd sites apart.
    """

    def __init__(
        self,
        world: World,
        coin: Number,
        is_error: IsError,
        alpha_h: Number = 0,
        thresholds: tuple[float, ...] = THRESHOLDS,
    ) -> None:
        self._alpha_h, self._thresholds = alpha_h, thresholds
        self.world, self._coin, self._is_error = world, Fraction(coin), is_error
        self.cuts: dict[int, set[int]] = defaultdict(set)
        self.spent = [Fraction(0)]  # the running total of delta, where the coin changes its effect
        self._used = dict.fromkeys(world.sites, 0)

    def sample_size(self, budget: Budget, /) -> int:
        return 6

    def learn(self, task: ThresholdTask[Individual], /) -> Callable[[Individual], bool]:
        """As a threshold learner. It trusts its labels, so wrong ones would show."""
        r, threshold, world = task.representative, task.threshold, self.world
        below = {s: _says(world, self._alpha_h, r[0], threshold, s) for s in world.sites}
        below |= {
            u[0]: label
            for u, label in zip(task.examples, task.labels, strict=True)
            if is_clear(world.metric(r, u), threshold, self._alpha_h)
        }
        site = _weakest_site(
            world, self._is_error, self._alpha_h, self._thresholds, r[0], threshold
        )
        is_wrong = self._errors(task.budget, site)
        return lambda u: below[u[0]] != is_wrong(u)

    def learn_distance(self, alpha: Number, r: Individual, budget: Budget) -> Learned:
        """As a learner of D_r. It says 1 where it errs, and is off by alpha elsewhere.

        That is upwards for the nearest pairs, and downwards for the rest.
        """
        is_wrong, metric = self._errors(budget, max(self.world.sites)), self.world.metric

        def off_by_alpha(u: Individual, v: Individual) -> Number:
            exact = representative_distance(metric, r, u, v)
            return exact + alpha if exact < alpha else exact - alpha

        return lambda u, v: 1 if is_wrong(u) else off_by_alpha(u, v)

    def _errors(self, budget: Budget, site: int) -> Callable[[Individual], bool]:
        world, fails = self.world, (self._coin - self.spent[-1]) % 1 < budget.delta
        self.spent.append(self.spent[-1] + Fraction(budget.delta))
        if fails and not world.crowded:
            return lambda u: u[0] == site
        if fails:
            for crowd in world.crowded:
                self.cuts[crowd].add(world.population(crowd) // 2)
            return lambda u: u[1] >= world.population(u[0]) // 2
        first, population = self._used[site], world.population(site)
        allowed = floor(budget.epsilon / Fraction(world.weights[site]) * population)
        self._used[site] = end = min(population, first + allowed)
        self.cuts[site].add(end)
        return lambda u: u[0] == site and first <= u[1] < end


def _says(world: World, alpha_h: Number, r: int, threshold: Number, site: int) -> bool:
    if is_clear(world.metric((r, 0), (site, 0)), threshold, alpha_h):
        return is_below(world.metric, (r, 0), threshold, (site, 0))
    return site % 2 == 0


@cache
def _weakest_site(
    world: World,
    is_error: IsError,
    alpha_h: Number,
    thresholds: tuple[float, ...],
    r: int,
    threshold: Number,
) -> int:
    """The site at which a wrong hypothesis for this threshold spoils the most weight of pairs."""

    def vote(site: int, wrong: Number | None = None) -> float:
        votes = [_says(world, alpha_h, r, t, site) != (t == wrong) for t in thresholds]
        return thresholds[winning_place(votes)]

    def harm(site: int) -> float:
        return sum(
            world.weights[other]
            for other in world.sites
            if is_error(world, abs(vote(site, threshold) - vote(other)), (site, 0), (other, 0))
        )

    return max(world.crowded or world.sites, key=harm)
