"""Names for events and for "for all", so that most obligations have no quantifier.

Each name takes all the variables of its formula as parameters, so they can still be replaced.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import z3
from z3 import Implies

from submetric_checks.engines.kernel import (
    Definition,
    Fact,
    define,
    generalise,
    prove,
    substitute,
    tabulate,
)
from submetric_checks.engines.kernel.logic import Value, is_free
from submetric_checks.engines.kernel.obligations import symbols
from submetric_checks.lemmas.notation import BOOL, DEFINITIONS, listed

_TABLES: dict[tuple[int, int], "Table"] = {}


def variables_of(term: z3.ExprRef, but: Sequence[z3.ExprRef] = ()) -> list[z3.ExprRef]:
    """Its free constants, in their order of appearance."""
    found = (f() for f in symbols(term).values() if f.arity() == 0 and is_free(f))
    return [constant for constant in found if not any(map(constant.eq, but))]


@dataclass(frozen=True, eq=False)
class Table:
    """The array `term`. `fact` says that it has `entry` at `index`."""

    term: z3.ArrayRef
    index: z3.ExprRef
    entry: z3.ExprRef
    fact: Fact

    def at(self, index: Value) -> Fact:
        return substitute(self.fact, (self.index, index))

    @property
    def everywhere(self) -> Fact:
        return generalise(self.fact, self.index, patterns=[self.term[self.index]])


def table_of(index: z3.ExprRef, entry: z3.ExprRef) -> Table:
    """The array with this entry at each index. The same arguments give the same array."""
    if (key := (index.get_id(), entry.get_id())) not in _TABLES:
        parameters = variables_of(entry, but=[index])
        made = listed(tabulate("table", parameters, index, entry))
        _TABLES[key] = Table(made(*parameters), index, entry, made.equation)
    return _TABLES[key]


class Always:
    """`formula` says that `body` holds for all values of the `bound` variables."""

    def __init__(self, bound: Sequence[z3.ExprRef], body: z3.BoolRef) -> None:
        self.bound, self.body = tuple(bound), body
        others = variables_of(body, but=bound)
        self._holds = listed(define("holds", [*others, *bound], BOOL, lambda _: body))
        self._here = self._holds(*others, *bound)
        self._plainly = z3.ForAll(list(bound), self._here, patterns=[self._here])
        self._always = listed(define("always", others, BOOL, lambda _: self._plainly))
        self.formula = self._always(*others)

    @cached_property
    def fact(self) -> Fact:
        """The formula implies the body."""
        here = prove(Implies(self.formula, self._here), [self._always.equation])
        return prove(Implies(self.formula, self.body), [here, self._holds.equation])

    def at(self, *values: Value) -> Fact:
        """The formula implies the body at these values."""
        return substitute(self.fact, *zip(self.bound, values, strict=True))

    def follows(self, premise: z3.BoolRef, by: Sequence[Fact]) -> Fact:
        """The premise implies the formula, if the facts show that it implies the body."""
        here = prove(Implies(premise, self._here), [*by, self._holds.equation], name="any one case")
        everywhere = generalise(here, *self.bound, patterns=[self._here])
        return prove(Implies(premise, self.formula), [everywhere, self._always.equation])


def definitions_in(*terms: z3.ExprRef) -> list[Fact]:
    """Every definition that the terms rest on. From these Z3 can work out a small instance."""
    found: dict[int, Definition] = {}
    waiting = list(terms)
    while waiting:
        for key in symbols(waiting.pop()):
            if key in DEFINITIONS and key not in found:
                found[key] = DEFINITIONS[key]
                waiting.append(found[key].equation.formula)
    return [definition.everywhere for definition in found.values()]
