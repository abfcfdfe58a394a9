"""Every axiom. They describe the exponential function and its inverse, which no solver knows."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

import z3

exp = z3.Function("exp", z3.RealSort(), z3.RealSort())
ln = z3.Function("ln", z3.RealSort(), z3.RealSort())

#: The symbols whose meaning the axioms fix.
DESCRIBED = (exp, ln)


@dataclass(frozen=True)
class Axiom:
    """`formula` holds for all real x and y."""

    sentence: str
    formula: z3.BoolRef


_x, _y = z3.Reals("x y")

AXIOMS: Mapping[str, Axiom] = MappingProxyType(
    {
        "exp_of_a_sum": Axiom(
            "exp(x + y) is exp(x) times exp(y).", exp(_x + _y) == exp(_x) * exp(_y)
        ),
        "exp_above_its_tangent": Axiom("exp(x) is at least 1 + x.", exp(_x) >= 1 + _x),
        "ln_inverts_exp": Axiom(
            "If x is above 0, then exp(ln(x)) is x.", z3.Implies(_x > 0, exp(ln(_x)) == _x)
        ),
    }
)
