"""Lemma 6 and Corollary 6.1: the probability of failure, computed exactly and sampled."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import combinations, product
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from submetric import LabelledSubmetric
from submetric.ilvento import ask_every_distance, draw_representatives, threshold_underestimator
from submetric_checks.engines.kit import (
    Edit,
    Examples,
    Mutant,
    Sample,
    Trials,
    Verdict,
    checks,
    require_meaningful,
)
from submetric_checks.ilvento.chance.net_code import seldom_fails
from submetric_checks.ilvento.instances.constants import NEARLY
from submetric_checks.ilvento.instances.populations import Population, all_one_apart, on_a_line
from submetric_checks.ilvento.judging.recording import RecordingArbiter, ScriptedDraw
from submetric_checks.ilvento.judging.supports import probability_of_drawing_exactly
from submetric_checks.ilvento.random_representatives.steps import NO_UNION_BOUND, Drawing
from submetric_spec.ilvento.density import ball_weight, weight_of, weight_of_pairs
from submetric_spec.ilvento.net_nontriviality import far_enough, keeps_far_pairs, surely_kept
from submetric_spec.ilvento.nets import is_net
from submetric_spec.ilvento.random_representatives import COR_6_1, LEMMA_6
from submetric_spec.ilvento.submetrics import is_submetric, keeps, overestimates_by_at_most
from submetric_spec.logic import Number

_GAMMA, _ROUNDING = Fraction(1, 64), Fraction(3, 32)
_LOW_C, _HIGH_C = Fraction(1, 8), Fraction(3, 4)

_Labels: TypeAlias = Mapping[str, Mapping[str, Number]]
#: `ask_every_distance` for Lemma 6, and `LabelledSubmetric` for its corollary.
Build: TypeAlias = Callable[..., LabelledSubmetric[str]]


@dataclass(frozen=True)
class _Instance:
    """It takes the largest a and p that hold, which makes the strongest promise."""

    name: str
    case: Population
    b: Number
    c: Number
    alpha: Number

    @cached_property
    def a(self) -> Number:
        metric, weights = self.case.metric, self.case.distribution
        return weight_of(weights, lambda u: ball_weight(metric, weights, u, _GAMMA) >= self.b)

    def beta(self, zeta: Number) -> Number:
        p = weight_of_pairs(self.case.distribution, lambda u, v: self.case.metric(u, v) >= zeta)
        return surely_kept(p, self.a)

    def covered(self, chosen: Sequence[str], radius: Number) -> Number:
        metric, weights = self.case.metric, self.case.weights
        reached = sum(weights[u] for u in weights if is_net(metric, chosen, [u], radius))
        return Fraction(reached, sum(weights.values()))

    def submetric(self, build: Build, chosen: Sequence[str]) -> LabelledSubmetric[str]:
        if self.alpha:
            return build({r: self._rounded[r] for r in chosen}, self.alpha)
        return build(RecordingArbiter(self.case.metric), self.case.individuals, chosen)

    @cached_property
    def _rounded(self) -> dict[str, dict[str, Number]]:
        everyone, arbiter = self.case.individuals, RecordingArbiter(self.case.metric)
        thresholds = [k * self.alpha for k in range(int(1 / self.alpha) + 1)]
        views = {r: threshold_underestimator(arbiter, r, thresholds) for r in everyone}
        return {r: {u: f(u) for u in everyone} for r, f in views.items()}


def _zeta(c: Number, alpha: Number) -> Number:
    return far_enough(3 * _GAMMA, c, alpha)


def _light_ends(span: Number) -> Population:
    """A line of this length, whose ends are light and each gamma from someone heavy.

    The ends are seldom drawn, and their pair then loses 2 gamma. One more heavy individual is 1
    from everyone, so that some pairs are far however short the line is.
    """
    line = on_a_line([0, _GAMMA, span - _GAMMA, span], [1, 30, 30, 1])
    return Population(
        lambda u, v: int(u != v) if "far" in (u, v) else line.metric(u, v),
        {**line.weights, "far": 31},
    )


def _small_instances(largest: int, alpha: Number) -> Iterator[_Instance]:
    for c in (_HIGH_C, _LOW_C):
        # Just below the zeta of a gamma-net, and just above the claim's, with and without alpha'.
        above = sorted({_zeta(c, contraction) * 49 / 48 for contraction in (0, alpha)})
        for span in (far_enough(_GAMMA, c) * 199 / 200, *above):
            yield _Instance(f"a line of {span}", _light_ends(span), Fraction(1, 3), c, alpha)
    for size in range(3, largest + 1):
        even, b = [1] * size, Fraction(1, size)
        yield _Instance(f"{size} at mutual distance 1", all_one_apart(even), b, _HIGH_C, alpha)
        light = all_one_apart([1, *[3] * (size - 1)])
        yield _Instance(f"{size} at mutual distance 1, one light", light, b, _LOW_C, alpha)
        # Overlapping balls: a chain with steps of gamma, and one heavy individual far from it.
        chain = on_a_line([1, *(k * _GAMMA for k in range(size - 1))], [size, *even[1:]])
        name = f"a chain of {size - 1}"
        yield _Instance(name, chain, Fraction(2, 2 * size - 1), Fraction(1, 2), alpha)


def _exactly(
    alpha: Number,
    build: Build,
    drawing: Drawing = draw_representatives,
    radius: Number = 3 * _GAMMA,
    zeta: Callable[[Number, Number], Number] = _zeta,
    share_kept: Callable[[Number], Number] = lambda c: c,
) -> Trials:
    def judge(instance: _Instance) -> Verdict:
        case, far, probabilities = instance.case, zeta(instance.c, alpha), {}
        beta, c = instance.beta(far), share_kept(instance.c)

        @cache
        def succeeds(*chosen: str) -> bool:
            learned = cache(instance.submetric(build, chosen))
            return (
                instance.covered(chosen, radius) >= instance.a
                and is_submetric(learned, case.metric, case.individuals, alpha)
                and keeps_far_pairs(learned, case.metric, case.distribution, beta, c, far)
            )

        def success_probability(drawn: Sequence[str], delta: Number) -> Fraction:
            chosen = drawing(draw := ScriptedDraw(drawn), instance.b, delta)
            (draws,) = draw.counts
            weights = [case.distribution[u] for u in drawn]
            return probability_of_drawing_exactly(weights, draws) * succeeds(*chosen)

        sizes = range(1, len(case.individuals) + 1)
        sets = [drawn for count in sizes for drawn in combinations(case.individuals, count)]
        for delta in (Fraction(1, 2), Fraction(1, 10), Fraction(1, 100)):
            require_meaningful({"delta": delta, "p - (1 - a)^2": beta})
            probabilities[delta] = 1 - sum(success_probability(drawn, delta) for drawn in sets)
        holds = all(probability <= delta for delta, probability in probabilities.items())
        shown = {"instance": instance.name, "b": instance.b, "c": c}
        return Verdict(holds, **shown, failure_by_delta=probabilities)

    domain = (
        "lines with light ends, and even, uneven and chained distributions on 3 to {} individuals, "
        "each at one of c = 1/8, 1/2 and 3/4, at delta = 1/2, 1/10 and 1/100, and summed over "
        "every set that can be drawn"
    )
    return [
        Examples(judge, lambda largest: _small_instances(largest, alpha), domain, (5, 9)),
        seldom_fails(drawing, build, rounded=alpha > 0),
    ]


_HALF_AS_MANY = Mutant("draws half as many", drawing=Edit("(draw, count)", "(draw, count // 2)"))


def _scaling(factor: str) -> Mutant:
    asked = "ask_distance(arbiter, r, u)"
    return Mutant(f"scales each label by {factor}", build=Edit(asked, f"{asked} * {factor}"))


def _shrunk(labels: _Labels, alpha: Number) -> LabelledSubmetric[str]:
    return LabelledSubmetric({r: {u: f[u] * 47 / 64 for u in f} for r, f in labels.items()}, alpha)


def _lifted(labels: _Labels, alpha: Number) -> LabelledSubmetric[str]:
    return LabelledSubmetric(
        {r: {u: f[u] if u == r else max(f[u], 2 * alpha) for u in f} for r, f in labels.items()},
        alpha,
    )


#: 47/64 is just below the largest c that is tried.
_OF_DISTANCES = _scaling("47/64"), _scaling("17/16")
_OF_LABELS = (
    Mutant("scales each label by 47/64", build=_shrunk),
    Mutant("labels nobody but r below 2 alpha", build=_lifted),
)
_EXACT_NEAR_MISSES = (
    NO_UNION_BOUND,
    _HALF_AS_MANY,
    Mutant("promises a 0.99 gamma-net", radius=NEARLY * _GAMMA),
    Mutant("promises 1 - c", share_kept=lambda c: 1 - c),
)

checks(
    LEMMA_6,
    *_EXACT_NEAR_MISSES,
    *_OF_DISTANCES,
    Mutant("takes zeta as for a 0.99 gamma-net", zeta=lambda c, _: far_enough(NEARLY * _GAMMA, c)),
    clause="fails_with_exact_chance_at_most_delta",
)(partial(_exactly, 0, build=ask_every_distance))
checks(
    COR_6_1,
    *_EXACT_NEAR_MISSES,
    *_OF_LABELS,
    Mutant("leaves alpha' out of zeta", zeta=lambda c, _: _zeta(c, 0)),
    clause="fails_with_exact_chance_at_most_delta",
)(partial(_exactly, _ROUNDING, build=LabelledSubmetric))


def _clusters(count: int, weight: int, loners: int, alpha: Number) -> _Instance:
    """Pairs gamma apart, of which each member has this weight, and isolated ones of weight 1.

    All else is 1 apart. The isolated individuals use up the slack (1 - a)^2 in the bound, so that
    missing a cluster breaks it. Every number is a short binary fraction, so floats hold it exactly.
    """
    gamma = float(_GAMMA)
    weights = {f"c{k}{side}": weight for k in range(count) for side in "ab"}
    weights |= {f"l{k}a": 1 for k in range(loners)}
    case = Population(lambda u, v: 0 if u == v else gamma if u[:-1] == v[:-1] else 1, weights)
    name = f"{count} clusters" + (f" among {loners} loners" if loners else "")
    return _Instance(name, case, Fraction(2 * weight, sum(weights.values())), _HIGH_C, float(alpha))


def _sampled(
    drawing: Drawing,
    instance: _Instance,
    event: str,
    judge: Callable[[list[str]], Verdict],
    quick_runs: int,
) -> Sample:
    delta, weights = Fraction(1, 10), instance.case.weights
    urn = [u for u in weights for _ in range(weights[u])]

    def experiment(rng: Generator) -> Verdict:
        def draw(count: int) -> Sequence[str]:
            return [urn[index] for index in rng.integers(len(urn), size=count)]

        return judge(drawing(draw, instance.b, delta))

    domain = f"{event}, on {instance.name} at b = {instance.b}"
    beta = instance.beta(_zeta(instance.c, instance.alpha))
    return Sample(experiment, delta, domain, (quick_runs, 6000), {"p - (1 - a)^2": beta})


def _sampled_conclusion(drawing: Drawing, build: Build, alpha: Number, quick_runs: int) -> Sample:
    instance = _clusters(2, weight=16, loners=64, alpha=alpha)
    case, everyone = instance.case, instance.case.individuals
    beta = instance.beta(_zeta(instance.c, alpha))
    pairs = list(product(everyone, repeat=2))
    truth = np.array([case.metric(u, v) for u, v in pairs], np.float64)
    weights = np.array([case.weights[u] * case.weights[v] for u, v in pairs])

    def at_each_pair(predicate: Callable[..., object], *arguments: object) -> NDArray[np.bool_]:
        return np.asarray(predicate(*arguments))

    def judge(chosen: list[str]) -> Verdict:
        learned = instance.submetric(build, chosen).matrix(everyone).ravel()
        safe = at_each_pair(overestimates_by_at_most, learned, truth, instance.alpha).all()
        kept = at_each_pair(keeps, learned, truth, float(instance.c))
        share = Fraction(int(weights[kept].sum()), int(weights.sum()))
        holds = bool(safe) and share >= beta
        return Verdict(holds, representatives=chosen, kept=share, promised=beta)

    return _sampled(drawing, instance, f"({beta}, {instance.c})-nontriviality", judge, quick_runs)


@checks(LEMMA_6, NO_UNION_BOUND, _HALF_AS_MANY, *_OF_DISTANCES)
def seldom_fails_when_run(
    drawing: Drawing = draw_representatives, build: Build = ask_every_distance
) -> Trials:
    instance = _clusters(16, weight=1, loners=0, alpha=0)

    def is_a_net(chosen: list[str]) -> Verdict:
        covered = instance.covered(chosen, float(3 * _GAMMA))
        return Verdict(covered >= instance.a, representatives=chosen, covered=covered)

    return [
        _sampled_conclusion(drawing, build, 0, 30),
        _sampled(drawing, instance, "the net", is_a_net, 60),
        seldom_fails(drawing, build, rounded=False),
    ]


@checks(COR_6_1, _HALF_AS_MANY, *_OF_LABELS, clause="seldom_fails_when_run")
def rounded_seldom_fails_when_run(
    drawing: Drawing = draw_representatives, build: Build = LabelledSubmetric
) -> Trials:
    return [
        _sampled_conclusion(drawing, build, _ROUNDING, 500),
        seldom_fails(drawing, build, rounded=True),
    ]
