"""Small instances, which show that a theorem's premises are possible."""

from collections.abc import Mapping, Sequence

import z3

from submetric_checks.engines.derivation import Instance
from submetric_checks.engines.kernel import Fact, prove
from submetric_checks.engines.kernel.obligations import plain_name
from submetric_checks.lemmas.naming import definitions_in, variables_of


def instance_at(
    values: Mapping[str, int], by: Sequence[Fact], premises: z3.BoolRef, *others: z3.BoolRef
) -> Instance:
    """Values for the variables of all these formulas, and facts that the premises then hold.

    `values` go by name. An array has its value throughout, and any other variable is 0 or true.
    """

    def value_of(name: str, sort: z3.SortRef) -> z3.ExprRef:
        if sort.kind() == z3.Z3_ARRAY_SORT:
            return z3.K(sort.domain(), value_of(name, sort.range()))
        return sort.cast(values.get(name, True if sort == z3.BoolSort() else 0))

    def pairs(formula: z3.BoolRef) -> list[tuple[z3.ExprRef, z3.ExprRef]]:
        return [(x, value_of(plain_name(x.decl()), x.sort())) for x in variables_of(formula)]

    def each_holds(formula: z3.BoolRef) -> list[Fact]:
        if z3.is_and(formula):
            return [fact for each in formula.children() for fact in each_holds(each)]
        here = z3.substitute(formula, *pairs(formula))
        return [prove(here, [*definitions_in(formula), *by], name="a premise, in the instance")]

    named = {plain_name(x.decl()): value for x, value in pairs(z3.And(premises, *others))}
    return Instance(named, each_holds(premises))
