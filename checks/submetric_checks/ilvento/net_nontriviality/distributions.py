"""Lemmas 18 and 5, with their corollaries, on finite distributions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import TypeAlias

from submetric import LabelledSubmetric
from submetric.ilvento import (
    ask_every_distance,
)
from submetric_checks.engines.kit import (
    Edit,
    Given,
    Mutant,
    Repair,
    Trials,
    Verdict,
    Witness,
    checks,
    without_forks,
)
from submetric_checks.ilvento.instances.populations import (
    THREE_DISTRIBUTIONS,
    Population,
    all_one_apart,
    any_leaders,
    any_population,
    explore,
)
from submetric_checks.ilvento.instances.symbolic import any_pseudometric, letters
from submetric_checks.ilvento.judging.referee import Referee
from submetric_checks.ilvento.net_nontriviality.steps import FORGETS, NEARER, any_labels
from submetric_checks.ilvento.nets import NEARLY
from submetric_spec.ilvento import net_nontriviality as claims
from submetric_spec.ilvento.density import weight_of, weight_of_pairs
from submetric_spec.ilvento.net_nontriviality import far_enough, keeps_far_pairs, surely_kept
from submetric_spec.ilvento.nets import is_net
from submetric_spec.ilvento.submetrics import (
    is_nontrivial,
    is_submetric,
)
from submetric_spec.ilvento.underestimators import (
    is_consistent_underestimator,
)
from submetric_spec.logic import Distance, Number, all_of, any_of

Merge: TypeAlias = Callable[..., Distance[str]]

_HALF = Fraction(1, 2)


@dataclass(frozen=True)
class _Net:
    """Representatives, and the zeta at which the claim takes diffusion."""

    case: Population
    chosen: Sequence[str]
    gamma: Number
    zeta: Number

    def covers(self, u: str) -> bool:
        return is_net(self.case.metric, self.chosen, [u], self.gamma)

    def is_far(self, u: str, v: str) -> bool:
        return self.case.metric(u, v) >= self.zeta


def _for_a_whole_net(net: _Net) -> Number:
    """With it, `_on_distributions` assumes that the net covers everyone."""
    return _for_any_representatives(net)


def _for_any_representatives(net: _Net) -> Number:
    return weight_of_pairs(net.case.distribution, net.is_far)


def _for_a_partial_net(net: _Net) -> Number:
    p = weight_of_pairs(net.case.distribution, net.is_far)
    # Forking on who is covered keeps (1 - w)^2 a constant.
    return surely_kept(p, weight_of(net.case.distribution, lambda u: bool(net.covers(u))))


def _by_covered_far_pairs(net: _Net) -> Number:
    return weight_of_pairs(
        net.case.distribution, lambda u, v: (net.covers(u) | net.covers(v)) & net.is_far(u, v)
    )


def _folded(submetric: Distance[str]) -> Distance[str]:
    return cache(lambda u, v: without_forks(partial(submetric, u, v)))


def _on_distributions(
    promise: Callable[[_Net], Number],
    build: Merge,
    rounded: bool,
    share: Number = 1,
    allowance: Number = 1,
) -> Trials:
    def judge(given: Given, size: int) -> Verdict:
        case, gamma = any_population(given, size), given.unit("gamma")
        everyone, metric = case.individuals, case.metric
        chosen = any_leaders(given, everyone)
        if promise is _for_a_whole_net:
            given.assume(is_net(metric, chosen, everyone, gamma))
        c = given.choice("c", [_HALF, Fraction(9, 10)])
        contraction = given.unit("alpha'") if rounded else 0
        if rounded:
            labels = {r: any_labels(given, metric, r, everyone, contraction) for r in chosen}
            submetric = _folded(build(labels, contraction))
        else:
            submetric = _folded(build(Referee(metric), everyone, chosen))
        zeta = share * far_enough(gamma, c, allowance * contraction)
        beta = promise(_Net(case, chosen, gamma, zeta))
        holds = keeps_far_pairs(submetric, metric, case.distribution, beta, c, zeta)
        return Verdict(holds, promised=beta, zeta=zeta)

    domain = (
        f"every pseudometric, gamma{' and set of labels' if rounded else ''}, with any number of "
        f"representatives, at c = 1/2 and 9/10, {THREE_DISTRIBUTIONS}"
    )
    return explore(judge, domain, (3, 4) if rounded else (4, 4))


def _is_an_alpha_submetric(build: Merge = LabelledSubmetric, share: Number = 1) -> Trials:
    def judge(given: Given, size: int) -> Verdict:
        everyone = letters(size)
        metric, alpha = any_pseudometric(given, everyone), given.unit("alpha")
        chosen = any_leaders(given, everyone)
        labels = {r: {u: given.unit(f"f_{r}({u})") for u in everyone} for r in chosen}
        given.assume(
            all_of(is_consistent_underestimator(f, metric, r, alpha) for r, f in labels.items())
        )
        submetric = _folded(build(labels, alpha))
        return Verdict(is_submetric(submetric, metric, everyone, share * alpha))

    return explore(judge, "every pseudometric, alpha and set of such labels", (3, 4))


def _one_representative(strict: bool, merged: bool = False) -> Trials:
    def verdict(size: int, gamma: Number) -> Verdict:
        case, zeta = all_one_apart([1] * size), far_enough(gamma, _HALF)
        everyone, metric, chance = case.individuals, case.metric, case.distribution
        p = weight_of_pairs(chance, lambda u, v: metric(u, v) >= zeta)
        options = [everyone] if merged else [[r] for r in everyone]
        views = (ask_every_distance(Referee(metric), everyone, chosen) for chosen in options)
        holds = any_of(is_nontrivial(view, metric, chance, p, _HALF) for view in views)
        return Verdict(holds, individuals_1_apart=size, gamma=gamma, c=_HALF, p=p)

    return [Witness([*([] if strict else [verdict(3, 0)]), verdict(4, Fraction(1, 8))])]


def _first_only(labels: dict[str, dict[str, Number]], alpha: Number) -> Distance[str]:
    return LabelledSubmetric(dict(list(labels.items())[:1]), alpha)


_CODE = "is_nontrivial_on_finite_distributions"
_DROPS_ONE = "uses only the first representative"
_IGNORES_THE_NET = Mutant(
    "promises every far pair, covered or not", promise=_for_any_representatives
)

for _claim, _promise in ((claims.LEMMA_18, _for_a_whole_net), (claims.LEMMA_5, _for_a_partial_net)):
    checks(
        _claim,
        NEARER,
        _IGNORES_THE_NET,
        Mutant(_DROPS_ONE, build=Edit("for r in chosen", "for r in chosen[:1]")),
        clause=_CODE,
    )(partial(_on_distributions, promise=_promise, build=ask_every_distance, rounded=False))

for _claim, _promise in (
    (claims.COR_18_1, _for_a_whole_net),
    (claims.COR_5_1, _for_a_partial_net),
    (claims.COR_5_2, _by_covered_far_pairs),
):
    checks(_claim, Repair("the maxmerge", merged=True), clause="one_representative_is_enough")(
        partial(_one_representative, strict=_claim is claims.COR_5_2)
    )
    checks(
        _claim,
        NEARER,
        FORGETS,
        _IGNORES_THE_NET,
        Mutant(_DROPS_ONE, build=_first_only),
        clause=_CODE,
    )(partial(_on_distributions, promise=_promise, build=LabelledSubmetric, rounded=True))

for _claim in (claims.COR_5_1, claims.COR_5_2):
    checks(
        _claim,
        Mutant("promises 99/100 of alpha", share=NEARLY),
        Mutant(
            "adds the representatives' views",
            build=Edit(
                "maxmerge(views)(u, v)",
                "sum(view(u, v) for view in views)",
                LabelledSubmetric.__call__,
            ),
        ),
        clause="is_an_alpha_submetric",
    )(_is_an_alpha_submetric)
