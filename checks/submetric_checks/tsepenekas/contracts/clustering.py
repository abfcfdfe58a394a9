"""`cluster_samples`: lines 2 to 11 of Algorithm 1."""

from collections.abc import Callable
from typing import Any

from z3 import And, ArithRef, BoolRef, ExprRef, Implies, Not

from submetric_checks.engines.kit import (
    INDIVIDUAL,
    REAL,
    Contract,
    DictOf,
    Loop,
    Seq,
    View,
    for_any,
    some,
)
from submetric_checks.tsepenekas.contracts.arguments import (
    FOCUS,
    GROUP,
    PICK,
    PREFERENCE,
    is_a_group,
    once_named,
)

#: Each sample's representative. The order of the keys gives the order of the representatives.
ASSIGNED = DictOf(INDIVIDUAL, INDIVIDUAL)


def balls_meet(group: View, radius: ArithRef, u: ExprRef, x: ExprRef) -> BoolRef:
    d = group.metric
    return ~group.samples.every(lambda z: Not(And(d(u, z) <= radius, d(x, z) <= radius)))


def is_picked(r: Any, x: ExprRef) -> BoolRef:
    return And(r.has(x), r[x] == x)


def _of_anyone(v: View, holds: Callable[[ExprRef], BoolRef]) -> BoolRef:
    """It holds of everyone in focus."""
    return once_named(v.focus, for_any(INDIVIDUAL, lambda u: Implies(v.focus(u), holds(u))))


def _goes_to_the_first(v: View, group: View, radius: ArithRef, r: Any) -> dict[str, BoolRef]:
    def meets_no_earlier(u: ExprRef) -> BoolRef:
        def is_apart(x: ExprRef) -> BoolRef:
            is_earlier = And(r.has(u), is_picked(r, x), r.position(x) < r.position(r[u]))
            return Implies(is_earlier, ~balls_meet(group, radius, u, x))

        return _of_anyone(v, is_apart)

    return {
        "a representative is its own": for_any(
            INDIVIDUAL, lambda u: Implies(r.has(u), is_picked(r, r[u]))
        ),
        "a sample's ball meets its representative's": _of_anyone(
            v, lambda u: Implies(r.has(u), balls_meet(group, radius, u, r[u]))
        ),
        "and no earlier one's": _of_anyone(v, meets_no_earlier),
    }


def are_the_samples(v: View, group: View, r: Any) -> dict[str, BoolRef]:
    return {"the samples are assigned": _of_anyone(v, lambda u: r.has(u) == group.samples.has(u))}


def is_a_clustering(v: View, group: View, radius: ArithRef, r: Any) -> dict[str, BoolRef]:
    return are_the_samples(v, group, r) | _goes_to_the_first(v, group, radius, r)


def heeds_the_preference(v: View, group: View, r: Any) -> BoolRef:
    """`other` is a representative only if `preferred` went to an earlier one."""
    a, b = v.preferred, v.other
    went_earlier = And(r.has(a), r.position(r[a]) < r.position(b))
    return Implies(And(a != b, v.focus(a), group.samples.has(a), is_picked(r, b)), went_earlier)


def _lists_preferred_first(v: View, samples: Seq) -> BoolRef:
    def is_first(i: ArithRef) -> BoolRef:
        return And(samples[i] == v.preferred, ~samples[:i].has(v.other))

    return some(0, samples.size, is_first)


def _so_far(v: View) -> dict[str, BoolRef]:
    group, r, left = v.group, v.assigned, v.unassigned

    def meets_none(u: ExprRef) -> BoolRef:
        return _of_anyone(
            v, lambda x: Implies(is_picked(r, x) & ~r.has(u), ~balls_meet(group, v.radius, u, x))
        )

    return {
        "those left are unassigned samples": left.every(lambda u: group.samples.has(u) & ~r.has(u)),
        "each sample is assigned or left": _of_anyone(
            v, lambda u: group.samples.has(u) == (r.has(u) | left.has(u))
        ),
        "no ball that is left meets a representative's": _of_anyone(
            v, lambda u: Implies(left.has(u), meets_none(u))
        ),
        **_goes_to_the_first(v, group, v.radius, r),
    }


def _one_turn(v: View) -> list[BoolRef]:
    old, new, left, x = v.before.assigned, v.assigned, v.before.unassigned, v.x

    def is_new(u: ExprRef) -> BoolRef:
        return And(new.has(u), ~old.has(u))

    def is_at_its_index(u: ExprRef) -> BoolRef:
        holder = old.keys[new.position(u)]
        return Implies(new.has(u) & (new.position(u) < old.size), old.has(holder) & (holder == u))

    return [
        is_new(x),
        _of_anyone(v, lambda u: is_new(u) == (left.has(u) & balls_meet(v.group, v.radius, u, x))),
        once_named(lambda u: new.position(u), for_any(INDIVIDUAL, is_at_its_index)),
    ]


def _picks_in_order(v: View, r: Any) -> dict[str, BoolRef]:
    has_an_order = v.has_a_pick | _lists_preferred_first(v, v.group.samples)
    heeds_it = Implies(has_an_order, heeds_the_preference(v, v.group, r))
    return {"it picks in the caller's order, or else the earliest": heeds_it}


def _invariant(v: View) -> dict[str, BoolRef]:
    is_first = And(~v.has_a_pick, _lists_preferred_first(v, v.group.samples))
    stays_first = v.assigned.has(v.preferred) | _lists_preferred_first(v, v.unassigned)
    return {
        **_so_far(v),
        **_picks_in_order(v, v.assigned),
        "those left are in order": Implies(is_first, stays_first),
    }


CLUSTER_SAMPLES = Contract(
    takes={"group": GROUP, "radius": REAL, "pick": PICK},
    ghosts=PREFERENCE | FOCUS,
    requires=lambda v: {"it is a group": is_a_group(v.group), "a radius": v.radius >= 0},
    returns=ASSIGNED,
    ensures=lambda v: (
        is_a_clustering(v, v.group, v.radius, v.result) | _picks_in_order(v, v.result)
    ),
    locals={"assigned": ASSIGNED},
    loops={"while": Loop(_invariant, lambda v: v.unassigned.size, by=_one_turn)},
)
