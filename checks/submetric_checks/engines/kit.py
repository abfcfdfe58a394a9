"""Everything that a checker is written with."""

from submetric_checks.engines.checker import Trials, checks
from submetric_checks.engines.derivation import Derive, Instance
from submetric_checks.engines.enumeration import Examples, Exhaust, Stated, Witness
from submetric_checks.engines.evidence import counted
from submetric_checks.engines.explorer import Explore
from submetric_checks.engines.given import Given
from submetric_checks.engines.mutation import Edit, Mutant, Repair
from submetric_checks.engines.proof import Prove
from submetric_checks.engines.scope import (
    ONE_PAIR,
    SIZE_IS_AN_INPUT,
    AllSizes,
    AtSize,
    Induction,
    NoSize,
)
from submetric_checks.engines.search import Search
from submetric_checks.engines.statistics import Sample, require_meaningful
from submetric_checks.engines.terms import without_forks
from submetric_checks.engines.verdict import Verdict

__all__ = [
    "ONE_PAIR",
    "SIZE_IS_AN_INPUT",
    "AllSizes",
    "AtSize",
    "Derive",
    "Edit",
    "Examples",
    "Exhaust",
    "Explore",
    "Given",
    "Induction",
    "Instance",
    "Mutant",
    "NoSize",
    "Prove",
    "Repair",
    "Sample",
    "Search",
    "Stated",
    "Trials",
    "Verdict",
    "Witness",
    "checks",
    "counted",
    "require_meaningful",
    "without_forks",
]
