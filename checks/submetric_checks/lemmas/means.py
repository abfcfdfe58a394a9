"""The mean of a number that depends on independent draws.

If the number is the chance of an event in a second experiment, which follows the draws, then its
mean is the chance of that event in both experiments together.
"""

import z3
from z3 import And, If, Implies, Store

from submetric_checks.engines.kernel import Fact, induct, prove
from submetric_checks.engines.kernel.logic import Value
from submetric_checks.lemmas.chance import distribution_at
from submetric_checks.lemmas.draws import (
    START,
    Draws,
    all_in,
    branches,
    draws,
    event,
    individuals,
    k,
    least,
    left,
    m,
    n,
    one_more,
    weight,
)
from submetric_checks.lemmas.notation import (
    REAL,
    SEQUENCE,
    Hypothesis,
    given,
    induct_varying,
    lemma,
    recursive,
)
from submetric_checks.lemmas.powers import scaling

number = z3.Array("number", SEQUENCE, REAL)


@recursive(weight, n, number, draws, left, k, sort=REAL, measure=left * (If(n > 0, n, 0) + 1) + k)
def weighted(itself: z3.FuncDeclRef) -> z3.ArithRef:
    """`branches`, with any number in place of 1 or 0."""
    onward = itself(weight, n, number, Store(draws, left - 1, k - 1), left - 1, n)
    others = itself(weight, n, number, draws, left, k - 1)
    return If(left <= 0, number[draws], If(k <= 0, 0, others + weight[k - 1] * onward))


def mean(space: Draws, values: z3.ArrayRef) -> z3.ArithRef:
    """The sum, over each sequence of draws, of its chance times its value."""
    return weighted(space.weight, space.n, values, START, space.m, space.n)


@lemma(weight, n, m, number, event, least)
def markov() -> Fact:
    """If a number is at least c on an event and 0 off it, its mean is at least c P(event)."""
    space, everyone = Draws(weight, n, m), individuals(n)
    pointwise = space.always(number[space.outcome] >= If(event[space.outcome], least, 0))

    def excess(*state: Value) -> z3.ArithRef:
        return weighted(weight, n, number, *state) - least * branches(weight, n, event, *state)

    def unfolded(*state: Value) -> list[Fact]:
        return [weighted.at(weight, n, number, *state), branches.at(weight, n, event, *state)]

    def claim(to_draw: Value, limit: z3.ArithRef) -> z3.BoolRef:
        reached = to_draw <= m, limit <= n, all_in(everyone, draws, to_draw, m)
        return given(space.is_valid, pointwise, *reached, then=excess(draws, to_draw, limit) >= 0)

    def step(earlier: Hypothesis) -> list[Fact]:
        longer = Store(draws, left, k)
        more = excess(draws, left + 1, k) + weight[k] * excess(longer, left, n)
        grows = Implies(And(left >= 0, k >= 0), excess(draws, left + 1, k + 1) == more)
        by = [
            *unfolded(draws, left + 1, 0),
            prove(grows, unfolded(draws, left + 1, k + 1)),
            earlier.at(longer),
            one_more(everyone, draws, left, m, k),
            individuals.at(n, k),
            distribution_at(weight, n, k),
            scaling(weight[k], 0, excess(longer, left, n)),
        ]
        partly = induct(given(left >= 0, earlier.formula, then=claim(left + 1, k)), k, by)
        return [partly.at(k=n), distribution_at(weight, n, 0)]

    whole = induct_varying(claim(left, n), left, draws, unfolded(draws, 0, n), step)
    goal = given(space.is_valid, pointwise, then=mean(space, number) >= least * space.chance(event))
    return prove(goal, [whole.at(left=m, draws=START), all_in.at(everyone, START, m, m)])
