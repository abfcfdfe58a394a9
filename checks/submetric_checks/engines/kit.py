"""Everything that a checker is written with."""

from submetric_checks.engines.checker import Trials, checks
from submetric_checks.engines.derivation import Derive, Instance
from submetric_checks.engines.enumeration import Examples, Exhaust, Stated, Witness
from submetric_checks.engines.evidence import counted
from submetric_checks.engines.explorer import Explore
from submetric_checks.engines.given import Given
from submetric_checks.engines.guarantee import Behaviour, Code, Exactly, Guarantee
from submetric_checks.engines.kernel.python.arrays import ArrayOf
from submetric_checks.engines.kernel.python.contracts import (
    Allowance,
    Call,
    Contract,
    Function,
    Ghost,
    Loop,
    View,
)
from submetric_checks.engines.kernel.python.shapes import (
    BOOL,
    INDIVIDUAL,
    INT,
    REAL,
    TEXT,
    DictOf,
    IterableOf,
    ListOf,
    MapOf,
    Object,
    Scalar,
    SequenceOf,
    Shape,
    TupleOf,
    for_any,
)
from submetric_checks.engines.kernel.python.values import Seq, each, equal, same, some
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
from submetric_checks.engines.verification import Verify

__all__ = [
    "BOOL",
    "INDIVIDUAL",
    "INT",
    "ONE_PAIR",
    "REAL",
    "SIZE_IS_AN_INPUT",
    "TEXT",
    "AllSizes",
    "Allowance",
    "ArrayOf",
    "AtSize",
    "Behaviour",
    "Call",
    "Code",
    "Contract",
    "Derive",
    "DictOf",
    "Edit",
    "Exactly",
    "Examples",
    "Exhaust",
    "Explore",
    "Function",
    "Ghost",
    "Given",
    "Guarantee",
    "Induction",
    "Instance",
    "IterableOf",
    "ListOf",
    "Loop",
    "MapOf",
    "Mutant",
    "NoSize",
    "Object",
    "Prove",
    "Repair",
    "Sample",
    "Scalar",
    "Search",
    "Seq",
    "SequenceOf",
    "Shape",
    "Stated",
    "Trials",
    "TupleOf",
    "Verdict",
    "Verify",
    "View",
    "Witness",
    "checks",
    "counted",
    "each",
    "equal",
    "for_any",
    "require_meaningful",
    "same",
    "some",
    "without_forks",
]
