"""What the algorithms are given: individuals, a metric, and an arbiter who answers from it."""

from collections.abc import Callable
from functools import partial

from z3 import And, ArithRef, BoolRef, If

from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    REAL,
    TEXT,
    Call,
    Contract,
    Function,
    IterableOf,
    MapOf,
    Seq,
    SequenceOf,
    TupleOf,
    View,
    each,
    for_any,
)
from submetric_spec.ilvento.arbiters import quad_answer, real_answer, triplet_answer

PEOPLE = SequenceOf(INDIVIDUAL)
NUMBERS = SequenceOf(REAL)
PAIR = TupleOf(INDIVIDUAL, INDIVIDUAL)
METRIC = MapOf(INDIVIDUAL, INDIVIDUAL, REAL)

REAL_QUERY = Function([INDIVIDUAL] * 2, REAL, lambda v, *asked: real_answer(v.metric, *asked))
#: It counts the queries about `v.anchor`, who may be anyone.
TRIPLET_QUERY = Function(
    [INDIVIDUAL] * 3,
    BOOL,
    lambda v, *asked: triplet_answer(v.metric, *asked),
    cost=lambda v, a, b, c: If(a == v.anchor, 1, 0),
)
QUAD_QUERY = Function([INDIVIDUAL] * 4, BOOL, lambda v, *asked: quad_answer(v.metric, *asked))


def is_a_set(members: Seq) -> BoolRef:
    """There is at least one, and none is listed twice."""
    return And(members.size > 0, members.is_distinct())


def is_sorted(members: Seq, key: Callable[..., ArithRef]) -> BoolRef:
    return each(0, members.size, lambda i, j: (i > j) | (key(members[i]) <= key(members[j])))


def distances(v: View) -> dict[str, BoolRef]:
    """What the algorithms need of a pseudometric. Only their theorems need more."""
    metric = v.metric
    return {
        "distances are from 0 to 1": for_any(
            INDIVIDUAL, lambda a, b: And(metric(a, b) >= 0, metric(a, b) <= 1)
        ),
        "everyone is at 0 from itself": for_any(INDIVIDUAL, lambda a: metric(a, a) == 0),
    }


def are_thresholds(thresholds: Seq) -> dict[str, BoolRef]:
    size = thresholds.size
    return {
        "they are from 0 to 1": And(size > 0, thresholds[0] == 0, thresholds[size - 1] <= 1),
        "they rise": each(0, size, lambda i, j: (i >= j) | (thresholds[i] < thresholds[j])),
    }


def unit_alpha(alpha: ArithRef) -> dict[str, BoolRef]:
    return {"alpha is from 0 to 1": And(alpha >= 0, alpha <= 1)}


#: The contract of a function that runs some code, and returns whether its result is right.
must_hold = partial(Contract, returns=BOOL, ensures=lambda v: {"the conclusion holds": v.result})

DISTINCT = Contract(
    takes={"name": TEXT, "members": IterableOf(INDIVIDUAL)},
    requires=lambda v: {"the members are a set": is_a_set(v.members)},
    returns=PEOPLE,
    equals={"result": lambda v: v.members},
)

REQUIRE_THRESHOLDS = Contract(
    takes={"thresholds": NUMBERS}, requires=lambda v: are_thresholds(v.thresholds)
)

UNIVERSE = Contract(
    takes={"individuals": IterableOf(INDIVIDUAL), "representatives": IterableOf(INDIVIDUAL)},
    requires=lambda v: {
        "the individuals are a set": is_a_set(v.individuals),
        "the representatives are a set": is_a_set(v.representatives),
        "they are among the individuals": v.representatives.every(v.individuals.has),
    },
    returns=TupleOf(PEOPLE, PEOPLE),
    equals={"result": lambda v: (v.individuals, v.representatives)},
    calls={"distinct": Call(DISTINCT)},
)
