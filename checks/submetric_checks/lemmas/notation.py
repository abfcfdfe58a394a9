"""How definitions and lemmas are written. Nothing here is trusted: the kernel checks it all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, update_wrapper

import z3

from submetric_checks.engines.evidence import BrokenTrialError
from submetric_checks.engines.kernel import (
    Definition,
    Fact,
    define,
    generalise,
    induct,
    prove,
    substitute,
    tabulate,
)
from submetric_checks.engines.kernel.logic import Value

INT, REAL, BOOL = z3.IntSort(), z3.RealSort(), z3.BoolSort()
#: A number for each integer.
NUMBERS = z3.ArraySort(INT, REAL)
#: A set of integers.
SET = z3.ArraySort(INT, BOOL)
#: An integer for each integer, such as the individual at each draw.
SEQUENCE = z3.ArraySort(INT, INT)
#: A number for each pair of integers.
MATRIX = z3.ArraySort(INT, NUMBERS)

EVERYONE = z3.K(INT, z3.BoolVal(True))
NOBODY = z3.K(INT, z3.BoolVal(False))

#: The definitions made so far, by the id of their function.
DEFINITIONS: dict[int, Definition] = {}


def listed(definition: Definition) -> Definition:
    DEFINITIONS[definition.function.get_id()] = definition
    return definition


def below(limit: Value, *indices: z3.ArithRef) -> z3.BoolRef:
    """Each index is one of 0, ..., limit - 1."""
    return z3.And([z3.And(index >= 0, index < limit) for index in indices])


def every(limit: Value, holds: Callable[[z3.ArithRef], z3.BoolRef]) -> z3.BoolRef:
    """It holds at each of 0, ..., limit - 1."""
    index = z3.FreshInt("i")
    return z3.ForAll([index], z3.Implies(below(limit, index), holds(index)))


def some(limit: Value, holds: Callable[[z3.ArithRef], z3.BoolRef]) -> z3.BoolRef:
    """It holds at one of 0, ..., limit - 1, at least."""
    index = z3.FreshInt("i")
    return z3.Exists([index], z3.And(below(limit, index), holds(index)))


def given(*premises: z3.BoolRef, then: z3.BoolRef) -> z3.BoolRef:
    """The premises imply `then`."""
    return z3.Implies(z3.And(premises), then)


class Lemma:
    """A fact about some variables. Call it with a term for each, to get the fact about those."""

    def __init__(self, proof: Callable[[], Fact], variables: Sequence[z3.ExprRef]) -> None:
        self._proof, self.variables, self._is_being_proved = proof, variables, False
        update_wrapper(self, proof)

    @cached_property
    def fact(self) -> Fact:
        if self._is_being_proved:
            raise BrokenTrialError(f"the proof of {self._proof.__name__} uses that same lemma")
        self._is_being_proved = True
        try:
            return self._proof()
        finally:
            self._is_being_proved = False

    def __call__(self, *values: Value) -> Fact:
        return substitute(self.fact, *zip(self.variables, values, strict=True))


class Defined:
    """A `Definition` that is made when it is first used."""

    def __init__(self, make: Callable[[], Definition], source: Callable[..., object]) -> None:
        self._make = make
        update_wrapper(self, source)

    @cached_property
    def definition(self) -> Definition:
        return listed(self._make())

    def __call__(self, *arguments: Value) -> z3.ExprRef:
        return self.definition(*arguments)

    def at(self, *values: Value) -> Fact:
        return self.definition.at(*values)

    @cached_property
    def everywhere(self) -> Fact:
        return self.definition.everywhere


def lemma(*variables: z3.ExprRef) -> Callable[[Callable[[], Fact]], Lemma]:
    """Decorate a proof."""
    return lambda proof: Lemma(proof, variables)


def defined(*parameters: z3.ExprRef) -> Callable[[Callable[[], z3.ExprRef]], Defined]:
    """Decorate the body of a function. A proof sees the body only where it asks for it."""

    def make(body: Callable[[], z3.ExprRef]) -> Definition:
        value = body()
        return define(body.__name__, parameters, value.sort(), lambda _: value)

    return lambda body: Defined(lambda: make(body), body)


def recursive(
    *parameters: z3.ExprRef, sort: z3.SortRef, measure: z3.ArithRef
) -> Callable[[Callable[[z3.FuncDeclRef], z3.ExprRef]], Defined]:
    """Decorate the body of a recursive function, which takes that function as its argument."""
    return lambda body: Defined(
        lambda: define(body.__name__, parameters, sort, body, measure), body
    )


def table(
    *parameters: z3.ExprRef, index: z3.ExprRef
) -> Callable[[Callable[[], z3.ExprRef]], Defined]:
    """Decorate the entry at `index` of an array. If the entry is a formula, the array is a set."""
    return lambda entry: Defined(
        lambda: tabulate(entry.__name__, parameters, index, entry()), entry
    )


@dataclass(frozen=True)
class Hypothesis:
    """An induction hypothesis. `at(*values)` is the fact that `formula` implies the claim there."""

    formula: z3.BoolRef
    at: Callable[..., Fact]


def induct_varying(
    claim: z3.BoolRef,
    on: z3.ArithRef,
    varying: z3.ExprRef | tuple[z3.ExprRef, ...],
    base: Sequence[Fact],
    step: Callable[[Hypothesis], Sequence[Fact]],
) -> Fact:
    """`induct`, where the step may use the claim at other values of `varying`."""
    free = varying if isinstance(varying, tuple) else (varying,)
    holds = define("claim", [on, *free], BOOL, lambda _: claim)
    always = z3.ForAll([*free], holds(on, *free), patterns=[holds(on, *free)])
    instance = prove(z3.Implies(always, holds(on, *free)))
    unfolded = prove(z3.Implies(always, claim), [instance, holds.equation])
    hypothesis = Hypothesis(always, lambda *at: substitute(unfolded, *zip(free, at, strict=True)))
    first = prove(holds(0, *free), [*base, holds.at(0, *free)], name="the base case")
    following = prove(
        given(on >= 0, always, then=holds(on + 1, *free)),
        [*step(hypothesis), holds.at(on + 1, *free)],
        name="the induction step",
    )
    both = [generalise(first, *free), generalise(following, *free)]
    return prove(z3.Implies(on >= 0, claim), [induct(always, on, both), unfolded])
