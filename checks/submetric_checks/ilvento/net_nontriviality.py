"""Lemmas 18 and 5 and their corollaries: at one pair, and then on finite distributions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import TypeAlias

from submetric import LabelledSubmetric
from submetric.ilvento import ask_every_distance, representative_submetric, underestimator_submetric
from submetric_checks.engines.kit import (
    ONE_PAIR,
    AllSizes,
    Edit,
    Given,
    Mutant,
    Prove,
    Repair,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.chance import net_code
from submetric_checks.ilvento.chance.covering import few_far_pairs_escape
from submetric_checks.ilvento.chance.of_nets import Cover
from submetric_checks.ilvento.chance.smallest import derived
from submetric_checks.ilvento.contracts import views
from submetric_checks.ilvento.instances.constants import HALF, NEARLY
from submetric_checks.ilvento.instances.populations import (
    THREE_DISTRIBUTIONS,
    Population,
    all_one_apart,
    any_population,
    any_representatives,
)
from submetric_checks.ilvento.instances.symbolic import any_pseudometric, explore, letters, unforked
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.ilvento.mutants.views import (
    KEEPS_LESS,
    LABELS_KEEP_LESS,
    ONE_SIDED,
    LabelledView,
    View,
)
from submetric_spec.ilvento import net_nontriviality as claims
from submetric_spec.ilvento import submetrics
from submetric_spec.ilvento.density import weight_of, weight_of_pairs
from submetric_spec.ilvento.net_nontriviality import far_enough, keeps_far_pairs, surely_kept
from submetric_spec.ilvento.nets import is_net
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.underestimators import (
    is_consistent_underestimator,
    underestimator_distance,
)
from submetric_spec.logic import Distance, Number, all_of, any_of

Merge: TypeAlias = Callable[..., Distance[str]]

NEARER = Mutant("counts pairs as far at 99/100 of zeta", share=NEARLY)
_FORGETS = Mutant("leaves alpha' out of zeta", allowance=0)


def any_fraction(given: Given) -> Number:
    fraction = given.unit("c")
    given.assume(fraction < 1)
    return fraction


def any_labels(
    given: Given, metric: Distance[str], r: str, individuals: Sequence[str], contraction: Number
) -> dict[str, Number]:
    """Any labels at all that contract D_r by at most `contraction`."""
    f = {u: given.unit(f"f_{r}({u})") for u in individuals}
    given.assume(
        all_of(
            submetrics.contracts_by_at_most(
                underestimator_distance(f, u, v),
                representative_distance(metric, r, u, v),
                contraction,
            )
            for u, v in combinations(individuals, 2)
        )
    )
    return f


def _far_pair(
    estimate: Callable[[Given, Distance[str]], tuple[Distance[str], Number]], share: Number
) -> Trials:
    """`estimate` gives the submetric, and the contraction that zeta allows for."""

    def theorem(given: Given) -> Verdict:
        metric, gamma, c = any_pseudometric(given, "ruv"), given.unit("gamma"), any_fraction(given)
        submetric, contraction = estimate(given, metric)
        given.assume(is_net(metric, "r", "u", gamma) | is_net(metric, "r", "v", gamma))
        given.assume(metric("u", "v") >= share * far_enough(gamma, c, contraction))
        value = submetric("u", "v")
        return Verdict(submetrics.keeps(value, metric("u", "v"), c), estimate=value)

    return [Prove(theorem, ONE_PAIR)]


def _exact_far_pair(view: View = representative_submetric, share: Number = 1) -> Trials:
    at_one_pair = _far_pair(lambda _, metric: (view(RecordingArbiter(metric), "r"), 0), share)
    return [*at_one_pair, views.is_the_exact_view(view)]


def _rounded_far_pair(
    view: LabelledView = underestimator_submetric, share: Number = 1, allowance: Number = 1
) -> Trials:
    def estimate(given: Given, metric: Distance[str]) -> tuple[Distance[str], Number]:
        contraction = given.unit("alpha'")
        f = any_labels(given, metric, "r", "uv", contraction)
        return view(f.__getitem__), allowance * contraction

    return [*_far_pair(estimate, share), views.is_the_labelled_view(view)]


def _counting(lost: Number = 1) -> Trials:
    def theorem(given: Given) -> Verdict:
        # The unknowns are the complements, since cvc5 stalls once (1 - w)^2 is multiplied out.
        p, most, out = given.unit("p"), given.unit("1 - w"), given.unit("the uncovered weight")
        side = {"in": 1 - out, "out": out}
        far = {(x, y): given.unit(f"far pairs, {x} and {y}") for x in side for y in side}
        given.assume(all_of(far[x, y] <= side[x] * side[y] for x, y in far))
        given.assume((side["in"] >= 1 - most) & (sum(far.values()) >= p))
        reached = sum(far.values()) - far["out", "out"]
        return Verdict(reached >= p - lost * (p - surely_kept(p, 1 - most)), reached=reached)

    return [
        Prove(theorem, AllSizes("any distribution is summed into these few weights")),
        derived(partial(few_far_pairs_escape, lost), "every finite distribution"),
    ]


_FAR = "a_far_pair_keeps_its_share"

for _claim in (claims.LEMMA_18, claims.LEMMA_5):
    checks(_claim, NEARER, KEEPS_LESS, *ONE_SIDED, clause=_FAR)(_exact_far_pair)

for _claim in (claims.COR_18_1, claims.COR_5_1, claims.COR_5_2):
    checks(_claim, NEARER, _FORGETS, LABELS_KEEP_LESS, *ONE_SIDED, clause=_FAR)(_rounded_far_pair)

for _claim in (claims.LEMMA_5, claims.COR_5_1):
    checks(
        _claim,
        Mutant("loses only 99/100 of (1 - w)^2", lost=NEARLY),
        clause="few_far_pairs_escape_the_net",
    )(_counting)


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
    """Given this promise, `_on_distributions` assumes that the net covers everyone."""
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


_COVERS: dict[object, Cover] = {
    _for_a_partial_net: Cover.A_WEIGHT,
    _by_covered_far_pairs: Cover.FAR_PAIRS,
}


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
        chosen = any_representatives(given, everyone)
        if promise is _for_a_whole_net:
            given.assume(is_net(metric, chosen, everyone, gamma))
        c = given.choice("c", [HALF, Fraction(9, 10)])
        contraction = given.unit("alpha'") if rounded else 0
        if rounded:
            labels = {r: any_labels(given, metric, r, everyone, contraction) for r in chosen}
            submetric = unforked(build(labels, contraction))
        else:
            submetric = unforked(build(RecordingArbiter(metric), everyone, chosen))
        zeta = share * far_enough(gamma, c, allowance * contraction)
        beta = promise(_Net(case, chosen, gamma, zeta))
        holds = keeps_far_pairs(submetric, metric, case.distribution, beta, c, zeta)
        return Verdict(holds, promised=beta, zeta=zeta)

    domain = (
        f"every pseudometric, gamma{' and set of labels' if rounded else ''}, with any number of "
        f"representatives, at c = 1/2 and 9/10, {THREE_DISTRIBUTIONS}"
    )
    cover = _COVERS.get(promise, Cover.EVERYONE)
    proof = net_code.is_nontrivial(build, rounded, cover)
    needs_four = promise is _for_a_whole_net and not rounded  # to show that zeta is tight
    return [*explore(judge, domain, (4 if needs_four else 3, 4)), proof]


def _is_an_alpha_submetric(build: Merge = LabelledSubmetric, share: Number = 1) -> Trials:
    def judge(given: Given, size: int) -> Verdict:
        everyone = letters(size)
        metric, alpha = any_pseudometric(given, everyone), given.unit("alpha")
        chosen = any_representatives(given, everyone)
        labels = {r: {u: given.unit(f"f_{r}({u})") for u in everyone} for r in chosen}
        given.assume(
            all_of(is_consistent_underestimator(f, metric, r, alpha) for r, f in labels.items())
        )
        submetric = unforked(build(labels, alpha))
        return Verdict(submetrics.is_submetric(submetric, metric, everyone, share * alpha))

    domain = "every pseudometric, alpha and set of such labels"
    return [*explore(judge, domain, (3, 4)), net_code.is_an_alpha_submetric(build, share)]


def _one_representative(strict: bool, merged: bool = False) -> Trials:
    def verdict(size: int, gamma: Number) -> Verdict:
        case, zeta = all_one_apart([1] * size), far_enough(gamma, HALF)
        everyone, metric, distribution = case.individuals, case.metric, case.distribution
        p = weight_of_pairs(distribution, lambda u, v: metric(u, v) >= zeta)
        options = [everyone] if merged else [[r] for r in everyone]
        views = (
            ask_every_distance(RecordingArbiter(metric), everyone, chosen) for chosen in options
        )
        holds = any_of(
            submetrics.is_nontrivial(view, metric, distribution, p, HALF) for view in views
        )
        return Verdict(holds, individuals_1_apart=size, gamma=gamma, c=HALF, p=p)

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
        _FORGETS,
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
