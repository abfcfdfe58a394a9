"""Algorithm 1 as it is printed, whose ranges are lists that share no member."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from z3 import And, ArithRef, BoolRef, ExprRef, If, Implies

from submetric_checks.engines.kernel.python.values import term
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    REAL,
    Contract,
    DictOf,
    Ghost,
    ListOf,
    Loop,
    Object,
    Verify,
    View,
    each,
    for_any,
)
from submetric_checks.ilvento.contracts.arguments import (
    METRIC,
    PEOPLE,
    REAL_QUERY,
    distances,
    unit_alpha,
)
from submetric_checks.ilvento.contracts.guarantees import FROM_AN_ORDERING
from submetric_checks.ilvento.contracts.labelling import is_an_ordering
from submetric_checks.ilvento.contracts.ordering import INDICES
from submetric_spec.ilvento.labelling import is_rounded_by_at_most
from submetric_spec.logic import Number

_LABELS = DictOf(INDIVIDUAL, REAL)


def _labelled(v: View) -> ArithRef:
    """Range i runs from the index `v.start(i)` to `v.start(i - 1)`, and the top one is next."""
    return v.start(v.ranges.size - 1)


def _is_rounded(v: View, labels: Any, u: ExprRef, alpha: ArithRef) -> BoolRef:
    return is_rounded_by_at_most(labels[u], v.metric(v.ordering[0], u), alpha)


def _covers_the_rest(v: View) -> dict[str, BoolRef]:
    ranges, ordering, start = v.ranges, v.ordering, v.start

    def is_a_range(i: ArithRef, j: ArithRef) -> BoolRef:
        fits = And(start(i) >= 0, start(i) < start(j), ranges[i].size == start(j) - start(i))
        return Implies(j == i - 1, fits & (start(j) <= ordering.size - i))

    def has_its_members(i: ArithRef) -> BoolRef:
        return each(0, ranges[i].size, lambda k: ranges[i][k] == ordering[start(i) + k])

    return {
        "the ranges run to the end": start(-1) == ordering.size,
        "they join end to end": each(-1, ranges.size, is_a_range),
        "each is a part of the ordering": each(0, ranges.size, has_its_members),
        "all before them have labels": ordering[: _labelled(v)].every(v.labels.has),
        "each label is rounded down": for_any(
            INDIVIDUAL, lambda u: Implies(v.labels.has(u), _is_rounded(v, v.labels, u, v.alpha))
        ),
    }


def _start_after(v: View) -> object:
    if not hasattr(v, "half"):
        return v.start
    top = v.before.ranges.size - 1
    return lambda i: If(i < top, v.start(i), v.start(top) + If(i == top, v.half, 0))


def _is_each_member(v: View) -> list[BoolRef]:
    first, members = _labelled(v.before), v.members
    return [each(first, first + members.size, lambda k: v.ordering[k] == members[k - first])]


def rounds_by_at_most_alpha(outline: Callable[..., object], share: Number) -> Verify:
    def is_right(v: View, u: ExprRef) -> BoolRef:
        return v.result.has(u) & _is_rounded(v, v.result, u, v.alpha * term(share))

    contract = Contract(
        takes={
            "arbiter": Object(distance=replace(REAL_QUERY, cost=None)),
            **{"ordering": PEOPLE, "alpha": REAL, "larger_half_first": BOOL},
        },
        ghosts={"metric": METRIC},
        requires=lambda v: {
            **distances(v),
            **unit_alpha(v.alpha),
            "the ordering is consistent": is_an_ordering(v, v.ordering),
        },
        returns=_LABELS,
        ensures=lambda v: {"each label is right": v.ordering.every(partial(is_right, v))},
        locals={"labels": _LABELS, "ranges": ListOf(PEOPLE)},
        loops={
            "while": Loop(
                _covers_the_rest,
                decreases=lambda v: 2 * (v.ordering.size - _labelled(v)) - v.ranges.size,
                ghosts={
                    "start": Ghost(
                        INDICES, lambda v: lambda i: If(i < 0, v.ordering.size, 0), _start_after
                    )
                },
                by=_is_each_member,
            )
        },
    )
    return Verify(
        outline,
        contract,
        f"{FROM_AN_ORDERING.covers}, with either halving",
        lambda v: v.ordering.size == 1,
    )
