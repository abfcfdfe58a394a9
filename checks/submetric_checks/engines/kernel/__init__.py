"""The kernel: the only code that makes a `Fact`. logic.py has its rules."""

from submetric_checks.engines.kernel.logic import (
    Definition,
    Fact,
    axiom,
    define,
    generalise,
    induct,
    instantiate,
    prove,
    substitute,
    tabulate,
)

__all__ = [
    "Definition",
    "Fact",
    "axiom",
    "define",
    "generalise",
    "induct",
    "instantiate",
    "prove",
    "substitute",
    "tabulate",
]
