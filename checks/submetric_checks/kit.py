"""Stating and checking claims of your own, for `submetric check FILE.py`. These names are stable.

A `Claim` has a `Clause` for each checkable sentence. Under `checks`, a function of the clause's
name returns trials, such as `Prove` or `Explore`. Each `Mutant` is a near miss for them to refute.
"""

from submetric_checks.engines.kernel import prove
from submetric_checks.engines.kit import (
    BOOL,
    INT,
    REAL,
    AllSizes,
    Contract,
    Derive,
    Edit,
    Exhaust,
    Explore,
    Given,
    Loop,
    Mutant,
    Prove,
    Sample,
    Search,
    SequenceOf,
    Verdict,
    Verify,
    checks,
    each,
    some,
)
from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import all_of, any_of, implies, negation

__all__ = [
    "BOOL",
    "INT",
    "REAL",
    "AllSizes",
    "Claim",
    "Clause",
    "Contract",
    "Derive",
    "Edit",
    "Exhaust",
    "Explore",
    "Given",
    "Loop",
    "Mutant",
    "Prove",
    "Sample",
    "Search",
    "SequenceOf",
    "Subject",
    "Verdict",
    "Verify",
    "all_of",
    "any_of",
    "checks",
    "each",
    "implies",
    "negation",
    "prove",
    "some",
]
