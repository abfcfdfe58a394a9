"""Two independent draws, and how often one of them is in a given set."""

import z3
from z3 import And, Implies, Or

from submetric_checks.engines.kernel import Fact, prove
from submetric_checks.lemmas.chance import OneDraw
from submetric_checks.lemmas.draws import (
    Draws,
    both_in,
    draws,
    draws_are_independent,
    individuals,
    members,
    n,
    only,
    outside,
    weight,
)
from submetric_checks.lemmas.notation import below, lemma, table
from submetric_checks.lemmas.powers import square


@lemma(n, draws)
def pair_of_individuals() -> Fact:
    """Both members of a random pair are among 0, ..., n - 1."""
    claim = Implies(Draws(weight, n, 2).contains(draws), below(n, draws[0], draws[1]))
    by = [individuals.at(n, draws[index]) for index in (0, 1)]
    return prove(claim, [*by, both_in(individuals(n), draws)])


@table(members, index=draws)
def touching() -> z3.BoolRef:
    """The event that one of two draws is a member, at least."""
    return Or(members[draws[0]], members[draws[1]])


@lemma(weight, n, members)
def chance_of_touching() -> Fact:
    """A pair touches a set of weight w with chance 1 - (1 - w)^2, and w is from 0 to 1."""
    pairs, one, rest = Draws(weight, n, 2), OneDraw(weight, n), outside(members)
    pair, w = pairs.outcome, one.chance(members)
    by = [touching.at(members, pair), only.at(rest, 2, pair), both_in(rest, pair)]
    by += [outside.at(members, pair[index]) for index in (0, 1)]
    by = [
        pairs.complement(touching(members), only(rest, 2), by),
        one.complement(members, rest, [outside.at(members, one.outcome)]),
        one.within_range(members),
        draws_are_independent(weight, n, 2, rest),
        square(one.chance(rest)),
    ]
    claim = And(pairs.chance(touching(members)) == 1 - (1 - w) * (1 - w), w >= 0, w <= 1)
    return prove(Implies(one.is_valid, claim), by)
