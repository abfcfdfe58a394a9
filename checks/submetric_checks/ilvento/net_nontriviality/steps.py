"""Lemmas 18 and 5, with their corollaries: the steps that hold at every size."""

from collections.abc import Callable, Sequence
from itertools import combinations

from submetric.ilvento import (
    representative_submetric,
    underestimator_submetric,
)
from submetric_checks.engines.kit import (
    ONE_PAIR,
    AllSizes,
    Given,
    Mutant,
    Prove,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.ilvento.instances.symbolic import any_pseudometric
from submetric_checks.ilvento.judging.referee import Referee
from submetric_checks.ilvento.nets import KEEPS_LESS, LABELS_KEEP_LESS, NEARLY, LabelledView, View
from submetric_checks.ilvento.representatives import ONE_SIDED
from submetric_spec.ilvento import net_nontriviality as claims
from submetric_spec.ilvento.net_nontriviality import far_enough, surely_kept
from submetric_spec.ilvento.nets import is_net
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.submetrics import (
    contracts_by_at_most,
    keeps,
)
from submetric_spec.ilvento.underestimators import (
    underestimator_distance,
)
from submetric_spec.logic import Distance, Number, all_of

NEARER = Mutant("counts pairs as far at 99/100 of zeta", share=NEARLY)
FORGETS = Mutant("leaves alpha' out of zeta", allowance=0)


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
            contracts_by_at_most(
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
        return Verdict(keeps(value, metric("u", "v"), c), estimate=value)

    return [Prove(theorem, ONE_PAIR)]


def _exact_far_pair(view: View = representative_submetric, share: Number = 1) -> Trials:
    return _far_pair(lambda _, metric: (view(Referee(metric), "r"), 0), share)


def _rounded_far_pair(
    view: LabelledView = underestimator_submetric, share: Number = 1, allowance: Number = 1
) -> Trials:
    def estimate(given: Given, metric: Distance[str]) -> tuple[Distance[str], Number]:
        contraction = given.unit("alpha'")
        f = any_labels(given, metric, "r", "uv", contraction)
        return view(f.__getitem__), allowance * contraction

    return _far_pair(estimate, share)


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

    return [Prove(theorem, AllSizes("any distribution is summed into these few weights"))]


_FAR = "a_far_pair_keeps_its_share"

for _claim in (claims.LEMMA_18, claims.LEMMA_5):
    checks(_claim, NEARER, KEEPS_LESS, *ONE_SIDED, clause=_FAR)(_exact_far_pair)

for _claim in (claims.COR_18_1, claims.COR_5_1, claims.COR_5_2):
    checks(_claim, NEARER, FORGETS, LABELS_KEEP_LESS, *ONE_SIDED, clause=_FAR)(_rounded_far_pair)

for _claim in (claims.LEMMA_5, claims.COR_5_1):
    checks(
        _claim,
        Mutant("loses only 99/100 of (1 - w)^2", lost=NEARLY),
        clause="few_far_pairs_escape_the_net",
    )(_counting)
