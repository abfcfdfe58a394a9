"""What a net keeps: at one pair, and over a random pair."""

from collections.abc import Sequence
from functools import cache

import z3
from z3 import And, Implies, Not

from submetric_checks.engines.kernel import Fact, generalise, prove, substitute
from submetric_checks.engines.kernel.logic import Value
from submetric_checks.engines.lifting import lift
from submetric_checks.ilvento.chance.setting import (
    ONE,
    PAIRS,
    c,
    chosen,
    covered,
    each_of,
    epsilon,
    far_pairs,
    gamma,
    is_a_pair,
    is_near,
    is_net,
    kept_pairs,
    loses_at_most,
    loss,
    metric,
    n,
    one_of,
    p,
    pair,
    r,
    truth,
    u,
    v,
    w,
    weight,
)
from submetric_checks.lemmas.balls import is_pseudometric, triangle
from submetric_checks.lemmas.draws import EVENT
from submetric_checks.lemmas.naming import Table
from submetric_checks.lemmas.notation import below, given, lemma, table
from submetric_checks.lemmas.pairs import chance_of_touching, pair_of_individuals, touching
from submetric_spec.ilvento import net_nontriviality, submetrics
from submetric_spec.logic import Number

far, errors = z3.Consts("far errors", EVENT)
value = z3.Real("value")

#: The event that no pair is in.
NEVER = z3.K(pair.sort(), z3.BoolVal(False))


@table(far, covered, index=pair)
def reached() -> z3.BoolRef:
    """The event that a pair is far and has a covered member."""
    return And(far[pair], touching(covered)[pair])


@table(far, covered, errors, index=pair)
def reached_without_error() -> z3.BoolRef:
    """The event that it is also free of error."""
    return And(reached(far, covered)[pair], Not(errors[pair]))


def surely_kept(weight_of_far: Value, weight_of_covered: Value) -> z3.ArithRef:
    return lift(net_nontriviality.surely_kept, weight_of_far, weight_of_covered)


@cache
def few_far_pairs_escape(lost: Number = 1) -> Fact:
    """Far pairs with a covered member weigh at least p - (1 - w)^2. A mutant loses less."""
    event, touches, actual = reached(far, covered), touching(covered), z3.Real("actual")
    terms = [(1, event), (1, PAIRS.anything), (-1, touches), (-1, far)]
    bound = lift(lambda p, kept: p - lost * (p - kept), p, surely_kept(p, w))
    falls = prove(given(w <= actual, actual <= 1, then=p - (1 - actual) * (1 - actual) >= bound))
    by = [
        PAIRS.compare(terms, by=[reached.at(far, covered, pair)]),
        PAIRS.certainty(),
        chance_of_touching(weight, n, covered),
        falls.at(actual=ONE.chance(covered)),
    ]
    premises = ONE.is_valid, PAIRS.chance(far) >= p, ONE.chance(covered) >= w
    return prove(given(*premises, then=PAIRS.chance(event) >= bound), by)


@cache
def few_far_pairs_escape_or_err(lost: Number = 1) -> Fact:
    """Those that are free of error too weigh at least p - (1 - w)^2 - epsilon."""
    event = reached_without_error(far, covered, errors)
    terms = [(1, event), (1, errors), (-1, reached(far, covered))]
    by = [PAIRS.compare(terms, by=[reached_without_error.at(far, covered, errors, pair)])]
    premises = PAIRS.chance(far) >= p, ONE.chance(covered) >= w, PAIRS.chance(errors) <= epsilon
    bound = lift(lambda p, kept: p - lost * (p - kept), p, surely_kept(p, w) - epsilon)
    goal = given(ONE.is_valid, *premises, then=PAIRS.chance(event) >= bound)
    return prove(goal, [*by, few_far_pairs_escape()])


def counted(far_event: Table, members: z3.ArrayRef, least: Value) -> Fact:
    """`few_far_pairs_escape`, for these far pairs and for members who weigh `least` or more."""
    return substitute(few_far_pairs_escape(), (far, far_event.term), (covered, members), (w, least))


@lemma(value, chosen, covered, gamma, c, loss)
def a_far_covered_pair_is_kept() -> Fact:
    """It is, by any value that is at most `loss` below each representative's D_r."""
    ours = And(is_pseudometric(metric, n), is_a_pair())
    sees, near = loses_at_most(value, r, loss), is_near(r, u, gamma) | is_near(r, v, gamma)
    is_close = value >= truth - 2 * gamma - loss
    one = prove(given(ours, below(n, r), sees, near, then=is_close), [triangle(metric, n, r, u, v)])
    net = is_net(metric, n, chosen, covered, gamma)
    sees_all = each_of(chosen, lambda r: loses_at_most(value, r, loss))
    by = [generalise(one, r, patterns=[chosen[r]]), touching.at(covered, pair)]
    for x in (u, v):
        has_one = one_of(chosen, lambda r, x=x: is_near(r, x, gamma))  # type: ignore[misc]
        unfolded = is_net.at(metric, n, chosen, covered, gamma)
        by.append(prove(given(net, below(n, x), covered[x], then=has_one), [unfolded]))
    premises = And(ours, net, sees_all, touching(covered)[pair])
    is_far, keeps = far_pairs(gamma, c, loss).entry, lift(submetrics.keeps, value, truth, c)
    by = [prove(Implies(premises, is_close), by), prove(given(c < 1, is_far, is_close, then=keeps))]
    return prove(given(premises, c < 1, is_far, then=keeps), by)


def keeps_the_reached(
    result: z3.ArithRef,
    net: tuple[z3.ArrayRef, z3.ArrayRef, Value],
    fraction: Value,
    contraction: Value,
    wrong: z3.ArrayRef,
    premise: z3.BoolRef,
    by: Sequence[Fact],
) -> Fact:
    """The kept pairs weigh as much as the far pairs with a covered member, less the wrong ones.

    `net` is the representatives, the covered and the radius. The facts must show, at any pair that
    is not wrong, that the result is at most `contraction` below each D_r.
    """
    _, members, radius = net
    distant = far_pairs(radius, fraction, contraction)
    kept = kept_pairs(result, distant, fraction)
    by = [
        *by,
        a_far_covered_pair_is_kept(result, *net, fraction, contraction),
        pair_of_individuals(n, pair),
        reached.at(distant.term, members, pair),
        distant.fact,
        kept.fact,
    ]
    premises = premise, is_pseudometric(metric, n), is_net(metric, n, *net), fraction < 1
    terms = [(1, kept.term), (1, wrong), (-1, reached(distant.term, members))]
    return PAIRS.compare(terms, *premises, by=by)
