"""One individual and perfect learners: an instance that shows each theorem's premises possible."""

from collections.abc import Callable

import z3

from submetric_checks.engines.derivation import Derive, Instance
from submetric_checks.engines.kernel import Fact, axiom, prove
from submetric_checks.engines.kernel.obligations import plain_name
from submetric_checks.lemmas.naming import definitions_in, variables_of
from submetric_checks.lemmas.powers import ln_is_at_most

#: By name. An array has this value throughout, and any other variable is 0 or true.
_VALUES = {
    **dict.fromkeys(["n", "m", "size", "ways", "weight", "odds", "sample_size", "listed"], 1),
    **dict.fromkeys(["a", "b", "w", "alpha", "alpha_h", "loss", "delta", "epsilon"], 1),
    "errors": False,
}


def _value(name: str, sort: z3.SortRef) -> z3.ExprRef:
    if sort.kind() == z3.Z3_ARRAY_SORT:
        return z3.K(sort.domain(), _value(name, sort.range()))
    return sort.cast(_VALUES.get(name, True if sort == z3.BoolSort() else 0))


def _values(formula: z3.BoolRef) -> list[tuple[z3.ExprRef, z3.ExprRef]]:
    return [(x, _value(plain_name(x.decl()), x.sort())) for x in variables_of(formula)]


def _each_holds(premises: z3.BoolRef) -> list[Fact]:
    if z3.is_and(premises):
        return [fact for each in premises.children() for fact in _each_holds(each)]
    about_ln = axiom("exp_above_its_tangent").at(x=1), ln_is_at_most(1, 1), ln_is_at_most(2, 1)
    here = z3.substitute(premises, *_values(premises))
    return [prove(here, [*definitions_in(premises), *about_ln], name="a premise, in the instance")]


def smallest(premises: z3.BoolRef, *others: z3.BoolRef) -> Instance:
    """Values for the variables of all these formulas, and facts that the premises then hold."""
    values = {plain_name(x.decl()): value for x, value in _values(z3.And(premises, *others))}
    return Instance(values, _each_holds(premises))


def derived(theorem: Callable[[], Fact], covers: str) -> Derive:
    """The trial of a theorem whose premises this instance meets."""
    return Derive(theorem, covers, lambda: smallest(theorem().formula.arg(0)))
