"""The seam between a proof about code and a theorem about chance.

The prover for Python shows what the code returns at one pair, whatever was drawn and whatever the
learners returned. The theorem then assumes just that, of every pair and every outcome.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import z3

from submetric_checks.engines.kernel import Fact, prove
from submetric_checks.ilvento.chance.setting import is_a_pair, pair, u, v
from submetric_checks.lemmas.naming import Always
from submetric_checks.lemmas.notation import REAL, given


def table_at(name: str, *indices: z3.ExprRef, sort: z3.SortRef = REAL) -> z3.ExprRef:
    """An entry of any array that has these indices."""
    for index in reversed(indices):
        sort = z3.ArraySort(index.sort(), sort)
    entry = z3.Const(name, sort)
    for index in indices:
        entry = entry[index]
    return entry


@dataclass(frozen=True, eq=False)
class Behaviour:
    """If `requires` holds, then the result at the pair (u, v) meets `ensures`.

    `outcomes` are the variables that stand for what is random.
    """

    outcomes: Sequence[z3.ExprRef]
    requires: z3.BoolRef
    ensures: Callable[[z3.ArithRef], z3.BoolRef]

    @cached_property
    def result(self) -> z3.ArithRef:
        return table_at("result", *self.outcomes, u, v)

    @cached_property
    def always(self) -> Always:
        holds = given(is_a_pair(), self.requires, then=self.ensures(self.result))
        return Always([*self.outcomes, pair], holds)

    def theorem(self, *premises: z3.BoolRef, then: z3.BoolRef, by: Sequence[Fact]) -> "Theorem":
        goal = z3.Implies(self.always.formula, given(*premises, then=then))
        return Theorem(self, prove(goal, by, name="the theorem"))


@dataclass(frozen=True, eq=False)
class Theorem:
    """`fact` holds of any result that has the behaviour."""

    behaviour: Behaviour
    fact: Fact
