"""The theorems' variables as arguments of the code, and contracts for the code's small helpers."""

from dataclasses import replace
from functools import cache

import z3
from z3 import And, If, Implies

from submetric.ilvento import Budget
from submetric_checks.engines.kernel import Fact, generalise, prove
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    INT,
    REAL,
    Call,
    Exactly,
    Function,
    Object,
    Scalar,
    Seq,
    View,
)
from submetric_checks.ilvento.chance.behaviour import are_numbered, number, who
from submetric_checks.ilvento.chance.drawing import drawn_set, each_draw_is_chosen, j, m
from submetric_checks.ilvento.chance.setting import (
    chosen,
    delta,
    each_of,
    epsilon,
    i,
    metric,
    n,
    r,
    u,
    v,
)
from submetric_checks.ilvento.contracts.arguments import DISTINCT, PEOPLE, UNIVERSE
from submetric_checks.lemmas.balls import is_pseudometric, triangle
from submetric_checks.lemmas.counting import count, count_is_the_length, is_a_listing
from submetric_checks.lemmas.draws import draws
from submetric_checks.lemmas.helpers import CEIL_TIMES_LN, EXACT_CHANCE, WITHOUT_REPEATS
from submetric_checks.lemmas.naming import table_of
from submetric_checks.lemmas.notation import SET, below, given

EVERYONE = Exactly(Seq(n, who))
_LISTED = Seq(z3.Int("listed"), z3.Function("listing", z3.IntSort(), INDIVIDUAL.sort))
REPRESENTATIVES = Exactly(_LISTED)
BUDGET = Object(Budget, epsilon=Exactly(epsilon), delta=Exactly(delta))


def _are_the_members(people: Seq, members: z3.ArrayRef) -> z3.BoolRef:
    are_members = people.every(lambda x: members[number(x)])
    return And(people.size > 0, are_members, each_of(members, lambda r: people.has(who(r))))


def _lists(people: Seq, members: z3.ArrayRef) -> z3.BoolRef:
    return And(_are_the_members(people, members), people.is_distinct())


def are_listed() -> z3.BoolRef:
    """REPRESENTATIVES has each of `chosen` once, in any order."""
    return _lists(_LISTED, chosen)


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
def about_the_draws() -> list[Fact | z3.BoolRef]:
    """Each of the draws stands for someone who is chosen, and each of those was drawn."""
    is_someone = Implies(below(m, j), number(who(draws[j])) == draws[j])
    return [
        generalise(each_draw_is_chosen(), j, patterns=[draws[j]]),
        generalise(drawn_set.at(draws, m, r), r, patterns=[drawn_set(draws, m)[r]]),
        z3.ForAll([j], is_someone, patterns=[draws[j]]),
    ]


def _has_its_length(at: View) -> dict[str, z3.BoolRef]:
    is_the_count = And(are_numbered(), _lists(at.members, at.set), at.length == count(at.set, n))
    return {"it has this length": If(at.is_counted, is_the_count, at.length == at.members.size)}


def _counting(at: View) -> list[Fact | z3.BoolRef]:
    numbers = table_of(i, number(at.old.members[i]))
    arguments = numbers.term, at.old.members.size, at.set, n
    is_one = Implies(at.is_counted, is_a_listing(*arguments))
    return [
        numbers.everywhere,
        is_a_listing.at(*arguments),
        is_one,
        count_is_the_length(*arguments),
    ]


#: `distinct` again. If the list is of a set's members, then the result's length is the set's count.
_COUNTED = replace(
    DISTINCT,
    ghosts={"is_counted": BOOL, "set": Scalar(SET), "length": INT},
    requires=lambda at: {**DISTINCT.requires(at), **_has_its_length(at)},
    equals={"result": lambda at: Seq(at.length, at.members.at)},
    ensures=lambda at: {"it is as long": at.length == at.members.size},
    by=_counting,
)


def counting(members: z3.ArrayRef) -> Call:
    """A call of `distinct`, at which the representatives are these members."""

    def given(at: View) -> dict[str, object]:
        is_counted = not hasattr(at, "chosen")  # a later call is about the sample
        length = count(members, n) if is_counted else at.callee.members.size
        return {"is_counted": is_counted, "set": members, "length": length}

    return Call(_COUNTED, given)


def _has_them_all(at: View) -> z3.BoolRef:
    is_not_empty = Implies(at.members.size > 0, at.result.size > 0)
    return And(at.result.is_distinct(), at.members.every(at.result.has), is_not_empty)


#: The same, said of a set, which spares the solver a search back and forth between two lists.
_LISTING = replace(
    WITHOUT_REPEATS,
    ghosts={"is_counted": BOOL, "set": Scalar(SET)},
    requires=lambda at: {
        "these are its members": Implies(at.is_counted, _are_the_members(at.members, at.set))
    },
    ensures=lambda at: {
        "each is listed once": If(at.is_counted, _lists(at.result, at.set), _has_them_all(at))
    },
)


def after_drawing() -> Call:
    """A call of `without_repeats`, which is of the draws if it is in `draw_representatives`."""
    return Call(
        _LISTING, lambda at: {"is_counted": hasattr(at, "count"), "set": drawn_set(draws, m)}
    )


CALLS = {
    "distinct": Call(DISTINCT),
    "universe": Call(UNIVERSE),
    "exact_chance": Call(EXACT_CHANCE),
    "ceil_times_ln": Call(CEIL_TIMES_LN),
    "without_repeats": Call(WITHOUT_REPEATS),
}
