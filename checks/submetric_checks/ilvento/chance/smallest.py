"""One individual and perfect learners: an instance that shows each theorem's premises possible."""

from collections.abc import Callable

import z3

from submetric_checks.engines.derivation import Derive, Instance
from submetric_checks.engines.kernel import Fact, axiom
from submetric_checks.lemmas.instances import instance_at
from submetric_checks.lemmas.powers import ln_is_at_most

#: By name. An array has this value throughout, and any other variable is 0 or true.
_VALUES = {
    **dict.fromkeys(["n", "m", "size", "ways", "weight", "odds", "sample_size", "listed"], 1),
    **dict.fromkeys(["a", "b", "w", "alpha", "alpha_h", "loss", "delta", "epsilon"], 1),
    "errors": False,
}


def smallest(premises: z3.BoolRef, *others: z3.BoolRef) -> Instance:
    """Values for the variables of all these formulas, and facts that the premises then hold."""
    about_ln = axiom("exp_above_its_tangent").at(x=1), ln_is_at_most(1, 1), ln_is_at_most(2, 1)
    return instance_at(_VALUES, about_ln, premises, *others)


def derived(theorem: Callable[[], Fact], covers: str) -> Derive:
    """The trial of a theorem whose premises this instance meets."""
    return Derive(theorem, covers, lambda: smallest(theorem().formula.arg(0)))
