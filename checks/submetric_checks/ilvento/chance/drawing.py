"""Random representatives: how many are drawn, and how likely they are to be a net."""

from operator import le, mul

import z3
from z3 import And

from submetric_checks.engines.kernel import Fact, generalise, prove
from submetric_checks.engines.kernel.axioms import ln
from submetric_checks.engines.kernel.logic import Value
from submetric_checks.engines.lifting import lift
from submetric_checks.ilvento.chance.setting import (
    b,
    covered,
    delta,
    each_of,
    gamma,
    is_a_population,
    is_net,
    metric,
    n,
    r,
    weight,
)
from submetric_checks.lemmas import balls
from submetric_checks.lemmas.counting import a_member_counts, count, first_fit
from submetric_checks.lemmas.draws import Draws, draw_is_an_individual, draws
from submetric_checks.lemmas.notation import below, given, lemma, some, table
from submetric_checks.lemmas.powers import enough_draws, power, power_is_monotone, scaling
from submetric_spec.logic import Number

m, j = z3.Ints("m j")


class _Drawn(Draws):
    outcome = draws


#: The m draws of representatives.
DRAWN = _Drawn(weight, n, m)


def is_the_count(failure: Value, b: z3.ArithRef = b, m: z3.ArithRef = m) -> z3.BoolRef:
    """m is (1/b) ln(1/(b delta)), rounded up, and at least 1."""
    exactly = 1 / b * ln(1 / (b * failure))
    return And(m >= 1, m >= exactly, z3.Or(m == 1, m - 1 < exactly))


def is_a_draw(failure: Value) -> z3.BoolRef:
    """`draws` holds the stated number of individuals, for a b and a delta in their range."""
    return And(b > 0, b <= 1, delta > 0, delta <= 1, is_the_count(failure), DRAWN.contains(draws))


@table(draws, m, index=r)
def drawn_set() -> z3.BoolRef:
    """Everyone who is among the m draws."""
    return some(m, lambda j: draws[j] == r)


@lemma()
def each_draw_is_chosen() -> Fact:
    """Each of the draws is an individual, and is in `drawn_set`."""
    claim = And(below(n, draws[j]), drawn_set(draws, m)[draws[j]])
    by = [draw_is_an_individual(n, draws, m, j), drawn_set.at(draws, m, draws[j])]
    return prove(given(DRAWN.contains(draws), below(m, j), then=claim), by)


@lemma()
def someone_is_drawn() -> Fact:
    """A draw or more gives a representative or more."""
    by = [each_draw_is_chosen().at(j=0), a_member_counts(drawn_set(draws, m), n, draws[0])]
    claim = count(drawn_set(draws, m), n) >= 1
    return prove(given(DRAWN.contains(draws), m >= 1, then=claim), by)


def dense() -> z3.ArrayRef:
    """The set whose weight Definition 7 bounds."""
    return balls.dense(metric, weight, n, gamma, b)


def hits() -> z3.ArrayRef:
    """The event that the draws are a 3 gamma-net for the dense."""
    return balls.nets(metric, n, m, dense(), 3 * gamma)


@lemma()
def hits_are_a_net() -> Fact:
    """In that event the set of those drawn meets Definition 6."""
    net = metric, n, drawn_set(draws, m), covered, gamma
    by = [is_net.at(*net), balls.is_net.at(metric, n, draws, m, covered, gamma)]
    by += [generalise(each_draw_is_chosen(), j, patterns=[draws[j]])]
    by += [balls.nets.at(metric, n, m, covered, gamma, draws)]
    is_hit = balls.nets(metric, n, m, covered, gamma)[draws]
    fact = prove(given(DRAWN.contains(draws), is_hit, then=is_net(*net)), by)
    return fact.at(covered=dense(), gamma=3 * gamma)


@lemma(delta)
def hits_are_likely() -> Fact:
    """With the stated count, that event has chance at least 1 - delta."""
    return balls.enough_draws_make_a_net(metric, weight, n, gamma, b, delta, m)


@lemma(b, delta, m)
def is_enough() -> Fact:
    """With the stated count, floor(1/b) (1 - b)^m is at most delta."""
    balls_at_most, missing = z3.ToReal(z3.ToInt(1 / b)), power(1 - b, m)
    same = prove(given(b > 0, delta > 0, then=And(1 / b > 0, 1 / b / delta == 1 / (b * delta))))
    by = [same, enough_draws(1 / b, b, delta, m), power_is_monotone(1 - b, 1, m)]
    by += [scaling(missing, balls_at_most, 1 / b)]
    premises = b > 0, b <= 1, delta > 0, is_the_count(delta)
    return prove(given(*premises, then=balls_at_most * missing <= delta), by)


def few_balls_need_a_hit(times: Number, room: Number) -> Fact:
    """There is a maximal disjoint family of heavy balls. Any is small, and hits make it a net."""
    family, space = balls.family, (metric, n, gamma, dense())
    are_hit = each_of(family, lambda z: some(m, lambda j: metric[z][draws[j]] <= gamma))
    is_a_net = balls.is_net(metric, n, draws, m, dense(), lift(mul, times, gamma))
    is_small = lift(le, count(family, n) * b, room)
    is_as_assumed = balls.is_packing(*space, family), balls.is_maximal(*space, family)
    by = [balls.few_balls_are_disjoint(metric, weight, n, gamma, b, family)]
    by += [balls.hits_make_a_net(*space, family, draws, m)]
    covers = given(DRAWN.contains(draws), are_hit, then=is_a_net)
    holds = given(*is_as_assumed, then=And(is_small, covers))
    taken = first_fit(dense(), balls.meetings(metric, n, gamma), n)
    there_is_one = And(balls.is_packing(*space, taken), balls.is_maximal(*space, taken))
    by += [balls.first_fit_is_a_maximal_packing(*space)]
    return prove(given(is_a_population(), gamma >= 0, then=And(there_is_one, holds)), by)
