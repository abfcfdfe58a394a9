"""Lemmas 18, 5 and 6 and their corollaries, where no learner can err."""

from dataclasses import dataclass
from enum import Enum
from functools import cache, partial
from operator import mul

import z3
from z3 import And, Implies

from submetric_checks.engines.kernel import Fact
from submetric_checks.engines.kernel.logic import Value
from submetric_checks.engines.lifting import lift
from submetric_checks.ilvento.chance.behaviour import AtEachPair, Theorem, table_at
from submetric_checks.ilvento.chance.covering import (
    NEVER,
    counted,
    keeps_the_reached,
    reached,
    surely_kept,
)
from submetric_checks.ilvento.chance.drawing import (
    DRAWN,
    dense,
    drawn_set,
    hits,
    hits_are_a_net,
    hits_are_likely,
    is_a_draw,
    is_the_count,
    m,
)
from submetric_checks.ilvento.chance.setting import (
    ONE,
    PAIRS,
    a,
    alpha,
    b,
    c,
    chosen,
    covered,
    delta,
    each_of,
    far_pairs,
    gamma,
    is_a_pair,
    is_a_population,
    is_net,
    kept_pairs,
    loses_at_most,
    loss,
    metric,
    n,
    one_of,
    p,
    pair,
    truth,
    u,
    v,
    w,
)
from submetric_checks.lemmas.draws import draws
from submetric_checks.lemmas.naming import Always, table_of
from submetric_checks.lemmas.notation import EVERYONE
from submetric_spec.ilvento import labelling, submetrics, underestimators
from submetric_spec.logic import Number


class Cover(Enum):
    """What is known of those whom the net covers."""

    EVERYONE = "Lemma 18"
    A_WEIGHT = "Lemma 5"
    FAR_PAIRS = "Corollary 5.2"


@dataclass(frozen=True)
class Labels:
    """Exact distances, or with `rounded`, any labels that contract D_r by at most alpha'."""

    rounded: bool
    is_drawn: bool = False

    @property
    def representatives(self) -> z3.ArrayRef:
        return drawn_set(draws, m) if self.is_drawn else chosen

    @property
    def outcomes(self) -> list[z3.ExprRef]:
        return [draws] if self.is_drawn else []

    @property
    def contraction(self) -> Value:
        return loss if self.rounded else 0

    def label(self, r: z3.ArithRef, x: z3.ArithRef) -> z3.ArithRef:
        return table_at("label", *self.outcomes, r, x) if self.rounded else metric[r][x]

    def view(self, r: z3.ArithRef) -> z3.ArithRef:
        """D'_r(u, v)."""
        f = {"u": self.label(r, u), "v": self.label(r, v)}
        return lift(underestimators.underestimator_distance, f, "u", "v")

    def are_as_assumed(self) -> z3.BoolRef:
        """At this pair. Corollary 6.1's are consistent too, or else are rounded distances."""

        def is_good(r: z3.ArithRef) -> z3.BoolRef:
            contracts_little = loses_at_most(self.view(r), r, loss)
            if not self.is_drawn:
                return contracts_little
            is_rounded = partial(lift, labelling.is_rounded_by_at_most)
            are_rounded = [is_rounded(self.label(r, x), metric[r][x], alpha) for x in (u, v)]
            return And(contracts_little, self.is_consistent(r)) | And(*are_rounded, alpha == loss)

        return each_of(self.representatives, is_good) if self.rounded else z3.BoolVal(True)

    def is_consistent(self, r: z3.ArithRef) -> z3.BoolRef:
        at = {"r": r, "u": u, "v": v}
        f = {name: self.label(r, at[name]) for name in "uv"}
        predicate = underestimators.is_consistent_underestimator
        return lift(predicate, f, lambda x, y: metric[at[x]][at[y]], "r", alpha)

    def is_a_submetric(self, value: z3.ArithRef, share: Number = 1) -> z3.BoolRef:
        allowed = lift(mul, share, alpha) if self.rounded else 0
        return lift(submetrics.overestimates_by_at_most, value, truth, allowed)

    def keeps_each_view(self, value: z3.ArithRef) -> z3.BoolRef:
        return each_of(self.representatives, lambda r: loses_at_most(value, r, self.contraction))


def _has_a_member() -> z3.BoolRef:
    return one_of(chosen, lambda _: True)


@cache
def of_given_labels(labels: Labels) -> AtEachPair:
    requires = And(is_a_population(), _has_a_member(), labels.are_as_assumed())
    return AtEachPair([], requires, labels.keeps_each_view)


@cache
def of_consistent_labels(labels: Labels, share: Number) -> AtEachPair:
    """A mutant promises only a `share` of alpha."""
    requires = And(is_a_population(), _has_a_member(), each_of(chosen, labels.is_consistent))
    return AtEachPair([], requires, partial(labels.is_a_submetric, share=share))


@cache
def of_drawn_labels(labels: Labels) -> AtEachPair:
    requires = And(is_a_population(), is_a_draw(delta), labels.are_as_assumed())
    return AtEachPair(
        [draws], requires, lambda h: And(labels.keeps_each_view(h), labels.is_a_submetric(h))
    )


def _nothing_is_wrong() -> Fact:
    return PAIRS.compare([(-1, NEVER)])


@cache
def a_net_is_nontrivial(labels: Labels, cover: Cover) -> Theorem:
    """Lemmas 18 and 5, and Corollaries 18.1, 5.1 and 5.2."""
    behaviour, members = of_given_labels(labels), EVERYONE if cover is Cover.EVERYONE else covered
    good = Always([pair], Implies(is_a_pair(), labels.are_as_assumed()))
    net, far = (chosen, members, gamma), far_pairs(gamma, c, labels.contraction)
    known = And(is_a_population(), _has_a_member(), good.formula)
    by = [good.fact, behaviour.always.fact]
    premise = And(known, behaviour.always.formula)
    by = [keeps_the_reached(behaviour.result, net, c, labels.contraction, NEVER, premise, by)]
    is_diffuse = PAIRS.chance(far.term) >= p
    match cover:
        case Cover.EVERYONE:
            weighs, promised = is_diffuse, p
            by += [counted(far, members, 1), ONE.certainty()]
        case Cover.A_WEIGHT:
            weighs, promised = And(is_diffuse, ONE.chance(members) >= w), surely_kept(p, w)
            by += [counted(far, members, w)]
        case Cover.FAR_PAIRS:
            weighs, promised = PAIRS.chance(reached(far.term, members)) >= p, p
    kept = PAIRS.chance(kept_pairs(behaviour.result, far, c).term)
    premises = known, is_net(metric, n, *net), c < 1, weighs
    return behaviour.theorem(*premises, then=kept >= promised, by=[*by, _nothing_is_wrong()])


@cache
def random_representatives_are_enough(labels: Labels) -> Theorem:
    """Lemma 6 and Corollary 6.1."""
    behaviour, net = of_drawn_labels(labels), (labels.representatives, dense(), 3 * gamma)
    good = Always([draws, pair], Implies(is_a_pair(), labels.are_as_assumed()))
    far, result = far_pairs(3 * gamma, c, labels.contraction), behaviour.result
    premises = And(
        *(is_a_population(), good.formula, gamma >= 0, c < 1),
        *(b > 0, b <= 1, delta > 0, delta <= 1, is_the_count(delta)),
        *(ONE.chance(dense()) >= a, PAIRS.chance(far.term) >= p),
    )
    is_a_submetric = Always([pair], Implies(is_a_pair(), labels.is_a_submetric(result)))
    is_nontrivial = PAIRS.chance(kept_pairs(result, far, c).term) >= surely_kept(p, a)
    success = table_of(draws, And(is_net(metric, n, *net), is_a_submetric.formula, is_nontrivial))

    known, by = And(premises, behaviour.always.formula), [good.fact, behaviour.always.fact]
    in_this_draw = And(known, DRAWN.contains(draws))
    by = [
        is_a_submetric.follows(in_this_draw, by),
        keeps_the_reached(result, net, c, labels.contraction, NEVER, in_this_draw, by),
        counted(far, dense(), a),
        _nothing_is_wrong(),
        hits_are_a_net(),
        success.fact,
    ]
    by = [DRAWN.compare([(1, success.term), (-1, hits())], known, by=by), hits_are_likely(delta)]
    return behaviour.theorem(premises, then=DRAWN.chance(success.term) >= 1 - delta, by=by)
