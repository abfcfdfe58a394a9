"""The theorems' variables as arguments of the code, and contracts for the code's small helpers."""

from functools import cache

import z3
from z3 import And, Implies

from submetric.ilvento import Budget
from submetric_checks.engines.kernel import Fact, generalise, prove
from submetric_checks.engines.kernel.axioms import ln
from submetric_checks.engines.kit import (
    INDIVIDUAL,
    INT,
    REAL,
    TEXT,
    Call,
    Contract,
    Exactly,
    Function,
    IterableOf,
    Object,
    Seq,
    View,
)
from submetric_checks.ilvento.chance.behaviour import number, who
from submetric_checks.ilvento.chance.drawing import drawn_set, each_draw_is_chosen, j, m
from submetric_checks.ilvento.chance.setting import chosen, delta, epsilon, i, metric, n, r, u, v
from submetric_checks.ilvento.contracts.arguments import DISTINCT, PEOPLE, UNIVERSE
from submetric_checks.lemmas.balls import is_pseudometric, triangle
from submetric_checks.lemmas.counting import count_is_the_length, is_a_listing
from submetric_checks.lemmas.draws import draws
from submetric_checks.lemmas.naming import table_of
from submetric_checks.lemmas.notation import SEQUENCE, below, given

listing, listed = z3.Const("listing", SEQUENCE), z3.Int("listed")

EVERYONE = Exactly(Seq(n, who))
REPRESENTATIVES = Exactly(Seq(listed, lambda index: who(listing[index])))
BUDGET = Object(Budget, epsilon=Exactly(epsilon), delta=Exactly(delta))


def are_listed() -> z3.BoolRef:
    """REPRESENTATIVES has each of `chosen` once, in any order."""
    return is_a_listing.at(listing, listed, chosen, n).formula.arg(1)


def distance_between(first: z3.ExprRef, second: z3.ExprRef) -> z3.ArithRef:
    return metric[number(first)][number(second)]


ASKING = Function([INDIVIDUAL] * 2, REAL, lambda _, *asked: distance_between(*asked), cost=None)


def is_the_draw_of_representatives(at: View, count: z3.ArithRef) -> z3.BoolRef:
    return And(at.cache == 0, at.call == 0, count == m)


DRAW = Function(
    [INT],
    PEOPLE,
    lambda at, count: Seq(m, lambda index: who(draws[index])),
    is_the_draw_of_representatives,
    cost=None,
    is_random=True,
)


@cache
def about_distances() -> list[Fact]:
    """They are in range, and (u, v) makes a triangle with any r."""
    entry, is_one = metric[r][i], is_pseudometric(metric, n)
    in_range = And(entry >= 0, entry <= 1, Implies(r == i, entry == 0))
    ranges = prove(given(is_one, below(n, r, i), then=in_range), [triangle(metric, n, r, i, i)])
    sides = triangle(metric, n, r, u, v)
    return [
        generalise(ranges, r, i, patterns=[entry]),
        generalise(sides, r, patterns=[metric[r][u]]),
    ]


@cache
def about_the_representatives(is_drawn: bool) -> list[Fact | z3.BoolRef]:
    """Each entry of the draws, or of the listing, stands for someone who is chosen."""
    entry, length = (draws[j], m) if is_drawn else (listing[j], listed)
    is_someone = Implies(below(length, j), number(who(entry)) == entry)
    facts = [
        generalise(each_draw_is_chosen(), j, patterns=[draws[j]]),
        generalise(drawn_set.at(draws, m, r), r, patterns=[drawn_set(draws, m)[r]]),
    ]
    return [*(facts if is_drawn else []), z3.ForAll([j], is_someone, patterns=[entry])]


def has_the_count_of(members: z3.ArrayRef, people: Seq) -> list[Fact | z3.BoolRef]:
    """Lemmas for a contract: the list has the set's members, so its length is the set's count."""
    numbers = table_of(i, number(people[i]))
    arguments = numbers.term, people.size, members, n
    unfolded = [numbers.everywhere, is_a_listing.at(*arguments)]
    return [*unfolded, is_a_listing(*arguments), count_is_the_length(*arguments)]


EXACT_CHANCE = Contract(
    takes={"name": TEXT, "value": REAL},
    requires=lambda at: {"it is a chance above 0": And(at.value > 0, at.value <= 1)},
    returns=REAL,
    equals={"result": lambda at: at.value},
)

CEIL_TIMES_LN = Contract(
    takes={"factor": REAL, "argument": REAL},
    requires=lambda at: {"the argument is above 0": at.argument > 0},
    returns=INT,
    ensures=lambda at: {
        "it is no less": at.factor * ln(at.argument) <= at.result,
        "one less would be less": at.factor * ln(at.argument) > at.result - 1,
    },
)

WITHOUT_REPEATS = Contract(
    takes={"name": TEXT, "members": IterableOf(INDIVIDUAL)},
    returns=PEOPLE,
    ensures=lambda at: {
        "nobody is repeated": at.result.is_distinct(),
        "nobody is added": at.result.every(at.members.has),
        "nobody is lost": at.members.every(at.result.has),
        "the first stays first": Implies(
            at.members.size > 0, And(at.result.size > 0, at.result[0] == at.members[0])
        ),
    },
)

CALLS = {
    "distinct": Call(DISTINCT),
    "universe": Call(UNIVERSE),
    "exact_chance": Call(EXACT_CHANCE),
    "ceil_times_ln": Call(CEIL_TIMES_LN),
    "without_repeats": Call(WITHOUT_REPEATS),
}
