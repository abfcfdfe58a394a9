"""Independent draws with replacement. An outcome is a sequence, whose entry j is draw j."""

from dataclasses import dataclass
from functools import cache

import z3
from z3 import And, If, Implies, Not, Store

from submetric_checks.engines.kernel import Fact, induct, prove, substitute
from submetric_checks.engines.kernel.logic import Value
from submetric_checks.lemmas.chance import (
    Combination,
    OneDraw,
    Space,
    distribution_at,
    indicators,
    is_distribution,
    weight_of,
)
from submetric_checks.lemmas.notation import (
    BOOL,
    EVERYONE,
    INT,
    NUMBERS,
    REAL,
    SEQUENCE,
    SET,
    Hypothesis,
    below,
    defined,
    given,
    induct_varying,
    lemma,
    recursive,
    table,
)
from submetric_checks.lemmas.powers import power, power_is_monotone, power_of_one, scaling

#: A set of sequences.
EVENT = z3.ArraySort(SEQUENCE, BOOL)

weight, members = z3.Const("weight", NUMBERS), z3.Const("members", SET)
event, draws = z3.Const("event", EVENT), z3.Const("draws", SEQUENCE)
n, m, left, k, j, u = z3.Ints("n m left k j u")
least = z3.Real("least")
START = z3.K(INT, z3.IntVal(0))


@recursive(weight, n, event, draws, left, k, sort=REAL, measure=left * (If(n > 0, n, 0) + 1) + k)
def branches(itself: z3.FuncDeclRef) -> z3.ArithRef:
    """The chance of the event if the first `left` entries are drawn anew, the last of them below k.

    It is the sum, over each u below k, of u's weight times the chance once that draw is u.
    """
    onward = itself(weight, n, event, Store(draws, left - 1, k - 1), left - 1, n)
    others = itself(weight, n, event, draws, left, k - 1)
    return If(left <= 0, If(event[draws], 1.0, 0), If(k <= 0, 0, others + weight[k - 1] * onward))


@table(n, index=u)
def individuals() -> z3.BoolRef:
    """The set of 0, ..., n - 1."""
    return below(n, u)


@table(members, index=u)
def outside() -> z3.BoolRef:
    """The complement of a set."""
    return Not(members[u])


@defined(members, draws, left, m)
def all_in() -> z3.BoolRef:
    """The entries from `left` to m - 1 are all members."""
    return z3.ForAll([j], given(left <= j, j < m, then=members[draws[j]]))


@table(members, m, index=draws)
def only() -> z3.BoolRef:
    """The event that each of m draws is a member."""
    return all_in(members, draws, 0, m)


@lemma(members, draws, left, m, u)
def one_more() -> Fact:
    """What `all_in` says once the entry at `left` is u."""
    longer = Store(draws, left, u)
    same = all_in(members, longer, left, m) == And(members[u], all_in(members, draws, left + 1, m))
    entries = prove(z3.ForAll([j], longer[j] == If(j == left, u, draws[j])))
    by = [all_in.at(members, longer, left, m), all_in.at(members, draws, left + 1, m), entries]
    return prove(Implies(left < m, same), by)


@lemma(members, draws)
def both_in() -> Fact:
    """What `all_in` says of two draws."""
    both = And(members[draws[0]], members[draws[1]])
    return prove(all_in(members, draws, 0, 2) == both, [all_in.at(members, draws, 0, 2)])


@lemma(n, draws, m, j)
def draw_is_an_individual() -> Fact:
    """Each draw of an outcome is one of 0, ..., n - 1."""
    claim = given(all_in(individuals(n), draws, 0, m), below(m, j), then=below(n, draws[j]))
    return prove(claim, [all_in.at(individuals(n), draws, 0, m), individuals.at(n, draws[j])])


@dataclass(frozen=True)
class Draws(Space):
    """m independent draws from any distribution on 0, ..., n - 1. At m = 2 it is a random pair."""

    weight: z3.ArrayRef
    n: z3.ArithRef
    m: Value
    outcome = z3.Const("outcome", SEQUENCE)

    @property
    def is_valid(self) -> z3.BoolRef:
        return And(is_distribution(self.weight, self.n), self.m >= 0)

    def contains(self, outcome: z3.ExprRef) -> z3.BoolRef:
        return all_in(individuals(self.n), outcome, 0, self.m)

    def chance(self, event: z3.ArrayRef) -> z3.ArithRef:
        return branches(self.weight, self.n, event, START, self.m, self.n)

    def linearity(self, terms: Combination) -> Fact:
        fact, events = _linearity(*(times for times, _ in terms))
        pairs = zip(events, (each for _, each in terms), strict=True)
        return substitute(fact, (weight, self.weight), (n, self.n), (m, self.m), *pairs)

    def certainty(self) -> Fact:
        return _certainty(self.weight, self.n, self.m)


def _unfolded(each: z3.ArrayRef) -> list[Fact]:
    return [branches.at(weight, n, each, draws, left + 1, size) for size in (0, k + 1)]


@cache
def _linearity(*multipliers: int) -> tuple[Fact, list[z3.ArrayRef]]:
    events = [z3.FreshConst(EVENT, "event") for _ in multipliers]
    terms, space = list(zip(multipliers, events, strict=True)), Draws(weight, n, m)
    pointwise = space.always(indicators(terms, space.outcome) >= 0)
    premises, everyone = And(space.is_valid, pointwise), individuals(n)

    def combined(*state: Value) -> z3.ArithRef:
        return z3.Sum([times * branches(weight, n, each, *state) for times, each in terms])

    def claim(to_draw: Value, limit: z3.ArithRef) -> z3.BoolRef:
        reached = to_draw <= m, limit <= n, all_in(everyone, draws, to_draw, m)
        return given(premises, *reached, then=combined(draws, to_draw, limit) >= 0)

    def step(earlier: Hypothesis) -> list[Fact]:
        longer = Store(draws, left, k)
        by = [
            *(fact for each in events for fact in _unfolded(each)),
            earlier.at(longer),
            one_more(everyone, draws, left, m, k),
            individuals.at(n, k),
            distribution_at(weight, n, k),
            scaling(weight[k], 0, combined(longer, left, n)),
        ]
        partly = induct(given(left >= 0, earlier.formula, then=claim(left + 1, k)), k, by)
        return [partly.at(k=n), distribution_at(weight, n, 0)]

    base = [branches.at(weight, n, each, draws, 0, n) for each in events]
    whole = induct_varying(claim(left, n), left, draws, base, step).at(left=m, draws=START)
    goal = given(space.is_valid, pointwise, then=space.combined(terms) >= 0)
    return prove(goal, [whole, all_in.at(everyone, START, m, m)]), events


@lemma(weight, n, m, members)
def draws_are_independent() -> Fact:
    """If one draw is a member with chance p, then all of m draws are members with chance p^m."""
    space, p, each = Draws(weight, n, m), weight_of(weight, n, members), only(members, m)

    def claim(to_draw: Value, limit: z3.ArithRef, value: z3.ArithRef) -> z3.BoolRef:
        expected = If(all_in(members, draws, to_draw, m), value, 0)
        found = branches(weight, n, each, draws, to_draw, limit)
        return given(n >= 0, to_draw <= m, then=found == expected)

    def step(earlier: Hypothesis) -> list[Fact]:
        by = [
            *_unfolded(each),
            *(weight_of.at(weight, size, members) for size in (0, k + 1)),
            earlier.at(Store(draws, left, k)),
            one_more(members, draws, left, m, k),
        ]
        so_far = claim(left + 1, k, weight_of(weight, k, members) * power(p, left))
        partly = induct(given(left >= 0, earlier.formula, then=so_far), k, by)
        return [partly.at(k=n), power.at(p, left + 1)]

    base = [branches.at(weight, n, each, draws, 0, n), only.at(members, m, draws), power.at(p, 0)]
    whole = induct_varying(claim(left, n, power(p, left)), left, draws, base, step)
    by = [whole.at(left=m, draws=START), all_in.at(members, START, m, m)]
    goal = Implies(space.is_valid, space.chance(each) == power(p, m))
    return prove(goal, [*by, distribution_at(weight, n, 0)])


@lemma(weight, n, m)
def _certainty() -> Fact:
    """The sure event has chance 1."""
    space = Draws(weight, n, m)
    terms = [(1, space.anything), (-1, only(EVERYONE, m))]
    by = [only.at(EVERYONE, m, space.outcome), all_in.at(EVERYONE, space.outcome, 0, m)]
    sides = [space.compare([(sign * t, e) for t, e in terms], by=by) for sign in (1, -1)]
    by = [draws_are_independent(weight, n, m, EVERYONE), distribution_at(weight, n, 0)]
    goal = Implies(space.is_valid, space.chance(space.anything) == 1)
    return prove(goal, [*sides, *by, power_of_one(m)])


@lemma(weight, n, m, members, least)
def all_draws_miss() -> Fact:
    """m draws all miss a set of weight at least b with chance at most (1 - b)^m."""
    space, one = Draws(weight, n, m), OneDraw(weight, n)
    rest = outside(members)
    by = [
        draws_are_independent(weight, n, m, rest),
        one.complement(members, rest, [outside.at(members, one.outcome)]),
        one.within_range(rest),
        power_is_monotone(one.chance(rest), 1 - least, m),
    ]
    bound = space.chance(only(rest, m)) <= power(1 - least, m)
    return prove(given(space.is_valid, one.chance(members) >= least, then=bound), by)
