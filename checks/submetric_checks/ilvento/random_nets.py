"""Lemma 6 and Corollary 6.1: the chance of failure, computed exactly and sampled."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations, product

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from submetric import LabelledSubmetric
from submetric.ilvento import ask_every_distance, draw_representatives, threshold_underestimator
from submetric_checks.engines.kit import (
    Edit,
    Exhaust,
    Mutant,
    Sample,
    Trials,
    Verdict,
    checks,
    require_meaningful,
)
from submetric_checks.ilvento.populations import Population, all_one_apart, on_a_line
from submetric_checks.ilvento.random_representatives import NO_UNION_BOUND, Drawing
from submetric_checks.ilvento.referee import Referee
from submetric_checks.ilvento.supports import chance_of_hitting_just
from submetric_spec.ilvento.density import ball_weight, weight_of, weight_of_pairs
from submetric_spec.ilvento.net_nontriviality import far_enough, surely_kept
from submetric_spec.ilvento.nets import is_net
from submetric_spec.ilvento.random_representatives import COR_6_1, LEMMA_6
from submetric_spec.ilvento.submetrics import (
    is_nontrivial,
    is_submetric,
    keeps,
    overestimates_by_at_most,
)
from submetric_spec.logic import Number

_C, _ROUNDING = Fraction(1, 2), Fraction(3, 32)
_HALF_AS_MANY = Mutant("draws half as many", drawing=Edit("(draw, count)", "(draw, count // 2)"))


@dataclass(frozen=True)
class _Instance:
    """It takes the largest a and p that hold, which makes the strongest promise."""

    name: str
    case: Population
    gamma: Number
    b: Number
    alpha: Number

    @cached_property
    def a(self) -> Number:
        metric, chance = self.case.metric, self.case.distribution
        return weight_of(chance, lambda u: ball_weight(metric, chance, u, self.gamma) >= self.b)

    @cached_property
    def beta(self) -> Number:
        zeta = far_enough(3 * self.gamma, _C, self.alpha)
        p = weight_of_pairs(self.case.distribution, lambda u, v: self.case.metric(u, v) >= zeta)
        return surely_kept(p, self.a)

    def covered(self, chosen: Sequence[str]) -> Number:
        reached = set().union(*(self._reach[r] for r in chosen))
        weights = self.case.weights
        return Fraction(sum(weights[u] for u in reached), sum(weights.values()))

    def submetric(self, chosen: Sequence[str]) -> LabelledSubmetric[str]:
        if self.alpha:
            return LabelledSubmetric({r: self._rounded[r] for r in chosen}, self.alpha)
        return ask_every_distance(Referee(self.case.metric), self.case.individuals, chosen)

    @cached_property
    def _reach(self) -> dict[str, set[str]]:
        metric, everyone = self.case.metric, self.case.individuals
        return {
            r: {u for u in everyone if is_net(metric, [r], [u], 3 * self.gamma)} for r in everyone
        }

    @cached_property
    def _rounded(self) -> dict[str, dict[str, Number]]:
        everyone, arbiter = self.case.individuals, Referee(self.case.metric)
        thresholds = [k * self.alpha for k in range(int(1 / self.alpha) + 1)]
        views = {r: threshold_underestimator(arbiter, r, thresholds) for r in everyone}
        return {r: {u: f(u) for u in everyone} for r, f in views.items()}


def _small_instances(largest: int, alpha: Number) -> Iterator[_Instance]:
    gamma = Fraction(1, 64)
    for size in range(3, largest + 1):
        even, b = [1] * size, Fraction(1, size)
        yield _Instance(f"{size} at mutual distance 1", all_one_apart(even), gamma, b, alpha)
        light = all_one_apart([1, *[3] * (size - 1)])
        yield _Instance(f"{size} at mutual distance 1, one light", light, gamma, b, alpha)
        # Overlapping balls: a chain with steps of gamma, and one heavy individual far from it.
        chain = on_a_line([1, *(k * gamma for k in range(size - 1))], [size, *even[1:]])
        yield _Instance(f"a chain of {size - 1}", chain, gamma, Fraction(2, 2 * size - 1), alpha)


def _exactly(drawing: Drawing, alpha: Number) -> Trials:
    def judge(instance: _Instance) -> Verdict:
        case, chances = instance.case, {}

        @cache
        def succeeds(*chosen: str) -> bool:
            learned = cache(instance.submetric(chosen))
            return (
                instance.covered(chosen) >= instance.a
                and is_submetric(learned, case.metric, case.individuals, alpha)
                and is_nontrivial(learned, case.metric, case.distribution, instance.beta, _C)
            )

        def chance_of_success(drawn: Sequence[str], delta: Number) -> Fraction:
            asked = []

            def draw(count: int) -> Sequence[str]:
                asked.append(count)
                return [drawn[place % len(drawn)] for place in range(count)]

            chosen = drawing(draw, instance.b, delta)
            (draws,) = asked
            return chance_of_hitting_just([case.distribution[u] for u in drawn], draws) * succeeds(
                *chosen
            )

        sizes = range(1, len(case.individuals) + 1)
        sets = [drawn for count in sizes for drawn in combinations(case.individuals, count)]
        for delta in (Fraction(1, 2), Fraction(1, 10), Fraction(1, 100)):
            require_meaningful({"delta": delta, "p - (1 - a)^2": instance.beta})
            chances[delta] = 1 - sum(chance_of_success(drawn, delta) for drawn in sets)
        holds = all(chance <= delta for delta, chance in chances.items())
        return Verdict(holds, instance=instance.name, b=instance.b, failure_by_delta=chances)

    domain = (
        "even, uneven and chained distributions on 3 to {} individuals, at c = 1/2 and delta = "
        "1/2, 1/10 and 1/100, each summed over every set that can be drawn"
    )
    return [Exhaust(judge, lambda largest: _small_instances(largest, alpha), domain, (6, 9))]


@checks(LEMMA_6, NO_UNION_BOUND, _HALF_AS_MANY)
def fails_with_exact_chance_at_most_delta(drawing: Drawing = draw_representatives) -> Trials:
    return _exactly(drawing, alpha=0)


@checks(COR_6_1, NO_UNION_BOUND, _HALF_AS_MANY, clause="fails_with_exact_chance_at_most_delta")
def rounded_fails_with_exact_chance(drawing: Drawing = draw_representatives) -> Trials:
    return _exactly(drawing, _ROUNDING)


def _clusters(count: int, weight: int, loners: int, alpha: Number) -> _Instance:
    """Pairs gamma apart, of which each member has this weight, and loners of weight 1.

    All else is 1 apart. The loners use up the (1 - a)^2 that the bound spares, so that a missed
    cluster counts. Every number is a short binary fraction, so floats hold it exactly.
    """
    gamma = 1 / 64
    weights = {f"c{k}{side}": weight for k in range(count) for side in "ab"}
    weights |= {f"l{k}a": 1 for k in range(loners)}
    case = Population(lambda u, v: 0 if u == v else gamma if u[:-1] == v[:-1] else 1, weights)
    name = f"{count} clusters" + (f" among {loners} loners" if loners else "")
    return _Instance(name, case, gamma, Fraction(2 * weight, sum(weights.values())), float(alpha))


def _sampled(
    drawing: Drawing, instance: _Instance, event: str, judge: Callable[[list[str]], Verdict]
) -> Sample:
    delta, weights = Fraction(1, 10), instance.case.weights
    urn = [u for u in weights for _ in range(weights[u])]

    def experiment(rng: Generator) -> Verdict:
        def draw(count: int) -> Sequence[str]:
            return [urn[place] for place in rng.integers(len(urn), size=count)]

        return judge(drawing(draw, instance.b, delta))

    domain = f"{event}, on {instance.name} at b = {instance.b}"
    return Sample(experiment, delta, domain, (1000, 6000), {"p - (1 - a)^2": instance.beta})


def _sampled_conclusion(drawing: Drawing, alpha: Number) -> Sample:
    instance = _clusters(2, weight=16, loners=64, alpha=alpha)
    case, everyone = instance.case, instance.case.individuals
    pairs = list(product(everyone, repeat=2))
    truth = np.array([case.metric(u, v) for u, v in pairs], np.float64)
    weights = np.array([case.weights[u] * case.weights[v] for u, v in pairs])

    def at_each_pair(predicate: Callable[..., object], *arguments: object) -> NDArray[np.bool_]:
        return np.asarray(predicate(*arguments))

    def judge(chosen: list[str]) -> Verdict:
        learned = instance.submetric(chosen).matrix(everyone).ravel()
        safe = at_each_pair(overestimates_by_at_most, learned, truth, instance.alpha).all()
        kept = at_each_pair(keeps, learned, truth, float(_C))
        share = Fraction(int(weights[kept].sum()), int(weights.sum()))
        holds = bool(safe) and share >= instance.beta
        return Verdict(holds, representatives=chosen, kept=share, promised=instance.beta)

    return _sampled(drawing, instance, f"({instance.beta}, {_C})-nontriviality", judge)


@checks(LEMMA_6, NO_UNION_BOUND, _HALF_AS_MANY)
def seldom_fails_when_run(drawing: Drawing = draw_representatives) -> Trials:
    instance = _clusters(16, weight=1, loners=0, alpha=0)

    def is_a_net(chosen: list[str]) -> Verdict:
        covered = instance.covered(chosen)
        return Verdict(covered >= instance.a, representatives=chosen, covered=covered)

    return [_sampled_conclusion(drawing, 0), _sampled(drawing, instance, "the net", is_a_net)]


@checks(COR_6_1, _HALF_AS_MANY, clause="seldom_fails_when_run")
def rounded_seldom_fails_when_run(drawing: Drawing = draw_representatives) -> Trials:
    return [_sampled_conclusion(drawing, _ROUNDING)]
