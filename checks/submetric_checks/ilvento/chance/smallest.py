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


def at_the_smallest(formula: z3.BoolRef) -> z3.BoolRef:
    return z3.substitute(formula, *_values(formula))


def _facts_for(formula: z3.BoolRef) -> list[Fact]:
    two = axiom("exp_above_its_tangent").at(x=1)
    return [*definitions_in(formula), two, ln_is_at_most(1, 1), ln_is_at_most(2, 1)]


def require_to_hold(premises: z3.BoolRef) -> list[Fact]:
    """That each of the premises holds in the instance."""
    if z3.is_and(premises):
        return [fact for each in premises.children() for fact in require_to_hold(each)]
    name = "that the premises are possible"
    return [prove(at_the_smallest(premises), _facts_for(premises), name=name)]


def derived(theorem: Callable[[], Fact], covers: str) -> Derive:
    """The trial of a theorem whose premises this instance meets."""

    def instance() -> Instance:
        formula = theorem().formula
        values = {plain_name(x.decl()): value for x, value in _values(formula)}
        return Instance(values, require_to_hold(formula.arg(0)))

    return Derive(theorem, covers, instance)
