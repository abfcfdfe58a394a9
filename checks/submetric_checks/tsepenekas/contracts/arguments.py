"""What the algorithms are given: groups by name, an oracle, and a way to pick representatives."""

from collections.abc import Callable

from z3 import (
    Z3_OP_UNINTERPRETED,
    And,
    BoolRef,
    DeclareSort,
    ExprRef,
    ForAll,
    FreshConst,
    If,
    Implies,
    is_app_of,
    is_quantifier,
    substitute_vars,
)

from submetric.tsepenekas import Group
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    REAL,
    DictOf,
    Function,
    MapOf,
    Object,
    Scalar,
    SequenceOf,
    TupleOf,
    View,
    for_any,
)

NAME = Scalar(DeclareSort("Name"))
MEMBER = TupleOf(NAME, INDIVIDUAL)
SAMPLES, METRIC = SequenceOf(INDIVIDUAL), MapOf(INDIVIDUAL, INDIVIDUAL, REAL)
GROUP = Object(Group, samples=SequenceOf(INDIVIDUAL, "tuple"), metric=METRIC)
GROUPS = DictOf(NAME, GROUP)
SIGMA = MapOf(MEMBER, MEMBER, REAL)

#: The individuals of whom a contract speaks. They may be everyone. Naming them keeps the solver
#: from going on for ever from a sample to one in its ball, and from that to another.
FOCUS = {"focus": MapOf(INDIVIDUAL, BOOL)}
#: Whether the caller gives a `pick`, and any two samples. If those are equal, it may take any.
PREFERENCE = {"has_a_pick": BOOL, "preferred": INDIVIDUAL, "other": INDIVIDUAL}
#: It returns one of the samples that it is offered, but never `other` instead of `preferred`.
PICK = Function(
    [SAMPLES],
    INDIVIDUAL,
    lambda v, offer: If(offer.has(v.preferred), v.preferred, offer[0]),
    requires=lambda v, offer: offer.size > 0,
    allows=lambda v, offer, x: (
        offer.has(x) & Implies(And(x == v.other, offer.has(v.preferred)), x == v.preferred)
    ),
    cost=None,
    is_none=lambda v: ~v.has_a_pick,
)


def everyone(v: View) -> dict[str, object]:
    """The ghosts of a call that puts everyone in focus."""
    return {"focus": lambda u: True}


def is_a_group(group: View) -> BoolRef:
    """What the algorithms need of a group. Only their theorems need all of a pseudometric."""
    d = group.metric
    return And(
        group.samples.size > 0,
        for_any(INDIVIDUAL, lambda a, b: d(a, b) >= 0),
        for_any(INDIVIDUAL, lambda a: d(a, a) == 0),
    )


def is_a_metric(group: View) -> BoolRef:
    """The rest of a pseudometric."""
    d = group.metric
    return And(
        for_any(INDIVIDUAL, lambda a, b: d(a, b) == d(b, a)),
        for_any(INDIVIDUAL, lambda a, b, c: d(a, c) <= d(a, b) + d(b, c)),
    )


def are_smallest(v: View) -> BoolRef:
    """An example of groups: there are two, and one individual is the only sample of each."""
    keys = v.groups.keys

    def is_one(g: ExprRef) -> BoolRef:
        return And((g == keys[0]) | (g == keys[1]), v.groups[g].samples.size == 1)

    return And(keys.size == 2, for_any(NAME, is_one), for_any(INDIVIDUAL, lambda x: x == v.other))


def once_named(trigger: Callable[..., ExprRef], formula: BoolRef) -> BoolRef:
    """The same "for all", which the solver is to try only where it has met the term `trigger`."""
    if not is_quantifier(formula):
        return formula
    bound = [FreshConst(formula.var_sort(i)) for i in range(formula.num_vars())]
    body, pattern = substitute_vars(formula.body(), *reversed(bound)), trigger(*bound)
    return ForAll(bound, body, patterns=[pattern]) if _is_plain(pattern) else formula


def _is_plain(term: ExprRef) -> bool:
    return is_app_of(term, Z3_OP_UNINTERPRETED) and all(map(_is_plain, term.children()))


def of_each_group(v: View, holds: Callable[[ExprRef], BoolRef]) -> BoolRef:
    return for_any(NAME, lambda g: Implies(v.groups.has(g), holds(g)))


def are_groups(v: View) -> dict[str, BoolRef]:
    groups = v.groups
    return {
        "there are two groups or more": groups.size >= 2,
        "each is a group": of_each_group(v, lambda g: is_a_group(groups[g])),
        "sigma is never negative": for_any(MEMBER, lambda a, b: v.sigma(a, b) >= 0),
    }
