"""Contracts for the small functions that the code of both papers calls."""

from z3 import And, Implies

from submetric_checks.engines.kernel.axioms import ln
from submetric_checks.engines.kit import (
    INDIVIDUAL,
    INT,
    REAL,
    TEXT,
    Contract,
    IterableOf,
    SequenceOf,
)

EXACT_CHANCE = Contract(
    takes={"name": TEXT, "value": REAL},
    requires=lambda at: {"it is a chance above 0": And(at.value > 0, at.value <= 1)},
    returns=REAL,
    equals={"result": lambda at: at.value},
)

CEIL_TIMES_LN = Contract(
    takes={"factor": REAL, "argument": REAL},
    requires=lambda at: {"the argument is above 0": at.argument > 0},
    returns=INT,
    ensures=lambda at: {
        "it is no less": at.factor * ln(at.argument) <= at.result,
        "one less would be less": at.factor * ln(at.argument) > at.result - 1,
    },
)

WITHOUT_REPEATS = Contract(
    takes={"name": TEXT, "members": IterableOf(INDIVIDUAL)},
    returns=SequenceOf(INDIVIDUAL),
    ensures=lambda at: {
        "nobody is repeated": at.result.is_distinct(),
        "nobody is added": at.result.every(at.members.has),
        "nobody is lost": at.members.every(at.result.has),
        "the first stays first": Implies(
            at.members.size > 0, And(at.result.size > 0, at.result[0] == at.members[0])
        ),
    },
)
