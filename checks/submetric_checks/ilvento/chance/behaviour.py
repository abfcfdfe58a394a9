"""What the code returns at one pair: the seam between its proof and a theorem about chance."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import z3

from submetric_checks.engines.kernel import Fact, prove
from submetric_checks.engines.kit import INDIVIDUAL, Behaviour, Code, Exactly, Guarantee, Shape
from submetric_checks.ilvento.chance.setting import is_a_pair, n, pair, u, v
from submetric_checks.ilvento.chance.smallest import smallest
from submetric_checks.lemmas.naming import Always
from submetric_checks.lemmas.notation import INT, REAL, below, given

#: The individual that has a number, and the number of an individual.
who = z3.Function("who", INT, INDIVIDUAL.sort)
number = z3.Function("number", INDIVIDUAL.sort, INT)


def are_numbered() -> z3.BoolRef:
    """The individuals correspond one to one to 0, ..., n - 1."""
    x, index = z3.Const("individual", INDIVIDUAL.sort), z3.Int("index")
    has_a_number = z3.And(below(n, number(x)), who(number(x)) == x)
    is_someones = z3.Implies(below(n, index), number(who(index)) == index)
    return z3.And(
        z3.ForAll([x], has_a_number, patterns=[number(x)]),
        z3.ForAll([index], is_someones, patterns=[who(index)]),
    )


def table_at(name: str, *indices: z3.ExprRef, sort: z3.SortRef = REAL) -> z3.ExprRef:
    """An entry of any array that has these indices."""
    for index in reversed(indices):
        sort = z3.ArraySort(index.sort(), sort)
    entry = z3.Const(name, sort)
    for index in indices:
        entry = entry[index]
    return entry


class AtEachPair:
    """If `requires` holds, then the result at the pair (u, v) meets `ensures`.

    `outcomes` are the variables that stand for what is random.
    """

    def __init__(
        self,
        outcomes: Sequence[z3.ExprRef],
        requires: z3.BoolRef,
        ensures: Callable[[z3.ArithRef], z3.BoolRef],
    ) -> None:
        self.requires, self.ensures = requires, ensures
        self.result = table_at("result", *outcomes, u, v)
        bound = [*outcomes, pair]
        self._whole = Behaviour(bound, z3.And(is_a_pair(), requires), ensures, self.result)
        self.always = Always(bound, self._whole.at_one_outcome)

    def theorem(self, *premises: z3.BoolRef, then: z3.BoolRef, by: Sequence[Fact]) -> "Theorem":
        """The facts may assume `always`."""
        claim, whole = given(*premises, then=then), self._whole.formula
        by = [prove(z3.Implies(self.always.formula, claim), by, name="the theorem")]
        return Theorem(self, prove(z3.Implies(whole, claim), [*by, self.always.follows(whole, [])]))

    def code(self, takes: Mapping[str, Shape], listed: z3.BoolRef | bool, **proof: Any) -> Code:
        """For a function of these arguments and of u and v. `listed` says what its lists hold."""
        takes = {**takes, "u": Exactly(who(u)), "v": Exactly(who(v))}
        return Code(self._whole, takes, z3.And(are_numbered(), listed), **proof)


@dataclass(frozen=True, eq=False)
class Theorem:
    """`fact` holds of any result that has the behaviour."""

    behaviour: AtEachPair
    fact: Fact


def guarantee(
    function: Callable[..., object],
    code: Callable[[], Code],
    theorem: Callable[[], Theorem] | None,
    covers: str,
) -> Guarantee:
    return Guarantee(function, code, theorem and (lambda: theorem().fact), covers, smallest)
