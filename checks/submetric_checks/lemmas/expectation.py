"""Upper bounds on a mean, over one draw or over many."""

from collections.abc import Callable, Sequence

import z3
from z3 import And, If, Implies, Store

from submetric_checks.engines.kernel import Fact, induct, prove
from submetric_checks.engines.kernel.logic import Value
from submetric_checks.lemmas.chance import distribution_at, is_distribution, weight_of
from submetric_checks.lemmas.draws import (
    START,
    Draws,
    all_in,
    branches,
    draws,
    event,
    individuals,
    k,
    left,
    m,
    members,
    n,
    one_more,
    u,
    weight,
)
from submetric_checks.lemmas.means import mean, number, weighted
from submetric_checks.lemmas.notation import (
    EVERYONE,
    INT,
    NUMBERS,
    REAL,
    Hypothesis,
    every,
    given,
    induct_varying,
    lemma,
    recursive,
)
from submetric_checks.lemmas.powers import scaling

values = z3.Const("values", NUMBERS)
base, rate = z3.Reals("base rate")


@recursive(weight, n, values, sort=REAL, measure=n)
def expected(itself: z3.FuncDeclRef) -> z3.ArithRef:
    """The mean of a number that depends on one draw."""
    return If(n <= 0, 0, itself(weight, n - 1, values) + weight[n - 1] * values[n - 1])


@lemma(weight, n, values, base, members)
def expected_is_at_most() -> Fact:
    """If a number is at most c, plus 1 on a set of weight p, then its mean is at most c + p."""

    def most(u: z3.ArithRef) -> z3.ArithRef:
        return base + If(members[u], 1, 0)

    premises = And(is_distribution(weight, n), every(n, lambda u: values[u] <= most(u)))
    bound = base * weight_of(weight, k, EVERYONE) + weight_of(weight, k, members)
    by = [weight_of.at(weight, size, each) for size in (0, k + 1) for each in (EVERYONE, members)]
    by += [expected.at(weight, size, values) for size in (0, k + 1)]
    by += [distribution_at(weight, n, k), scaling(weight[k], values[k], most(k))]
    partly = induct(given(premises, k <= n, then=expected(weight, k, values) <= bound), k, by)
    claim = expected(weight, n, values) <= base + weight_of(weight, n, members)
    return prove(Implies(premises, claim), [partly.at(k=n), distribution_at(weight, n, 0)])


def _mean_is_at_most(
    premise: z3.BoolRef,
    bound: Callable[[z3.ArrayRef, Value], z3.ArithRef],
    part: Callable[[Value], z3.ArithRef],
    by: Sequence[Fact],
) -> Fact:
    """`bound(draws, left)` is on the mean when the first `left` entries are drawn anew.

    `part(k)` is the share of `bound(draws, left + 1)` in which entry `left` is below k.
    """
    space, everyone, longer = Draws(weight, n, m), individuals(n), Store(draws, left, k)

    def claim(to_draw: Value, limit: z3.ArithRef, most: z3.ArithRef) -> z3.BoolRef:
        reached = to_draw <= m, limit <= n, all_in(everyone, draws, to_draw, m)
        found = weighted(weight, n, number, draws, to_draw, limit)
        return given(space.is_valid, premise, *reached, then=found <= most)

    def step(earlier: Hypothesis) -> list[Fact]:
        total = [weight_of.at(weight, size, EVERYONE) for size in (0, k + 1)]
        grows = And(part(0) == 0, part(k + 1) == part(k) + weight[k] * bound(longer, left))
        facts = [
            *(weighted.at(weight, n, number, draws, left + 1, size) for size in (0, k + 1)),
            prove(given(left >= 0, left < m, k >= 0, then=grows), [*by, *total]),
            earlier.at(longer),
            one_more(everyone, draws, left, m, k),
            individuals.at(n, k),
            distribution_at(weight, n, k),
            scaling(weight[k], weighted(weight, n, number, longer, left, n), bound(longer, left)),
        ]
        first = prove(Implies(left >= 0, part(0) == 0), [*by, *total])
        so_far = given(left >= 0, earlier.formula, then=claim(left + 1, k, part(k)))
        whole = prove(
            Implies(space.is_valid, part(n) == bound(draws, left + 1)), [space.certainty(), one]
        )
        return [induct(so_far, k, [*facts, first]).at(k=n), whole, one]

    one = distribution_at(weight, n, 0)
    at_the_end = [weighted.at(weight, n, number, draws, 0, n), *by]
    whole = induct_varying(claim(left, n, bound(draws, left)), left, draws, at_the_end, step)
    goal = given(space.is_valid, premise, then=mean(space, number) <= bound(START, m))
    return prove(goal, [whole.at(left=m, draws=START), all_in.at(everyone, START, m, m)])


@lemma(weight, n, m, number, base, event)
def mean_is_at_most() -> Fact:
    """If a number is at most c, plus 1 on an event, then its mean is at most c + P(event)."""
    space = Draws(weight, n, m)
    states = (0, n), (left + 1, 0), (left + 1, k + 1)
    return _mean_is_at_most(
        space.always(number[space.outcome] <= base + If(event[space.outcome], 1, 0)),
        lambda known, left: base + branches(weight, n, event, known, left, n),
        lambda k: (
            base * weight_of(weight, k, EVERYONE) + branches(weight, n, event, draws, left + 1, k)
        ),
        [branches.at(weight, n, event, draws, *state) for state in states],
    )


@recursive(members, draws, left, m, sort=INT, measure=m - left)
def hits(itself: z3.FuncDeclRef) -> z3.ArithRef:
    """How many of the entries from `left` to m - 1 are members."""
    return If(m <= left, 0, itself(members, draws, left, m - 1) + If(members[draws[m - 1]], 1, 0))


@lemma(members, draws, left, m, u)
def one_more_hit() -> Fact:
    """What `hits` is once the entry at `left` is u."""
    longer = Store(draws, left, u)
    added = hits(members, draws, left + 1, m) + If(members[u], 1, 0)
    claim = given(left >= 0, left < m, then=hits(members, longer, left, m) == added)
    by = [hits.at(members, longer, left, end) for end in (m, m + 1)]
    by += [hits.at(members, draws, left + 1, m + 1)]
    return prove(claim, [induct(claim, m, by)])


@lemma(weight, n, m, number, base, rate, members)
def mean_of_hits() -> Fact:
    """If a number is at most c + a X, and X counts draws of chance p, its mean is <= c + a m p."""
    space, p = Draws(weight, n, m), weight_of(weight, n, members)
    premise = space.always(
        number[space.outcome] <= base + rate * hits(members, space.outcome, 0, m)
    )

    def part(k: Value) -> z3.ArithRef:
        others = base + rate * (left * p + hits(members, draws, left + 1, m))
        return others * weight_of(weight, k, EVERYONE) + rate * weight_of(weight, k, members)

    bounded = _mean_is_at_most(
        premise,
        lambda known, left: base + rate * (left * p + hits(members, known, left, m)),
        part,
        [
            *(weight_of.at(weight, size, members) for size in (0, k + 1)),
            one_more_hit(members, draws, left, m, k),
        ],
    )
    goal = given(space.is_valid, premise, then=mean(space, number) <= base + rate * (m * p))
    return prove(goal, [bounded, hits.at(members, START, m, m)])
