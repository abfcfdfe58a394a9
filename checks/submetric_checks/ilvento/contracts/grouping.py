"""Labelling by groups, with any legal relaxed arbiter."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from z3 import And, ArithRef, BoolRef, ExprRef, If, Implies, Store

from submetric_checks.engines.kernel import Fact
from submetric_checks.engines.kernel.python.values import either
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    INT,
    REAL,
    Call,
    Contract,
    Function,
    Ghost,
    ListOf,
    Loop,
    MapOf,
    Object,
    Scalar,
    Seq,
    SequenceOf,
    View,
    each,
    equal,
    for_any,
    same,
)
from submetric_checks.engines.lifting import lift
from submetric_checks.ilvento.contracts.arguments import (
    METRIC,
    NUMBERS,
    PAIR,
    PEOPLE,
    distances,
    is_a_set,
)
from submetric_checks.ilvento.contracts.group_counts import (
    LISTED_PAIRS,
    grouping_query_bounds,
    lists_each_pair,
    searches_are_few,
)
from submetric_checks.ilvento.contracts.labelling import LEARNED
from submetric_checks.ilvento.contracts.merging import scaling
from submetric_checks.lemmas.counting import count, count_is_within_range, removing_one
from submetric_checks.lemmas.notation import EVERYONE, SET, below
from submetric_checks.lemmas.powers import lg, lg_is_monotone, lg_is_not_negative
from submetric_spec.ilvento.grouping import is_roughly_labelled
from submetric_spec.ilvento.relaxed_arbiters import (
    CLOSER,
    FARTHER,
    TOO_CLOSE,
    distances_in,
    is_legal_comparison,
    is_legal_estimate,
)

Pair = tuple[ExprRef, ExprRef]


def legal_answer(first: ArithRef, second: ArithRef, alpha_l: ArithRef) -> ArithRef:
    """One of the answers that a comparison of two distances allows."""
    return If(second - first > alpha_l, CLOSER, If(first - second > alpha_l, FARTHER, TOO_CLOSE))


def is_legal(answer: ArithRef, *distances_and_alphas: ArithRef) -> BoolRef:
    return lift(is_legal_comparison, REAL.fit(answer), *distances_and_alphas)


_GHOSTS = {"metric": METRIC, "alpha_l": REAL, "alpha_h": REAL}
_COMPARE = Function(
    [PAIR, PAIR],
    INT,
    lambda v, new, old: legal_answer(v.metric(*new), v.metric(*old), v.alpha_l),
    requires=lambda v, new, old: v.chosen.has(new[0]) & v.chosen.has(old[0]),
    allows=lambda v, new, old, answer: is_legal(
        answer, v.metric(*new), v.metric(*old), v.alpha_l, v.alpha_h
    ),
)
_ESTIMATE = Function(
    [INDIVIDUAL] * 2,
    REAL,
    lambda v, a, b: v.metric(a, b),
    allows=lambda v, a, b, answer: lift(
        is_legal_estimate, answer, v.metric(a, b), v.arbiter.alpha_h
    ),
)
_ARBITER = Object(estimate=_ESTIMATE, alpha_l=REAL, alpha_h=REAL)
#: How many individuals each kind of relative query names.
MEMBERS = {"compare": 3, "compare_pairs": 4}


def legal_arbiter(query: str) -> Object:
    """It has `estimate`, and one method for relative queries: "compare" or "compare_pairs"."""

    def compared(v: View, *asked: ExprRef) -> tuple[ArithRef, ...]:
        return *distances_in(asked, v.metric), v.arbiter.alpha_l

    relative = Function(
        [INDIVIDUAL] * MEMBERS[query],
        INT,
        lambda v, *asked: legal_answer(*compared(v, *asked)),
        allows=lambda v, *given: is_legal(given[-1], *compared(v, *given[:-1]), v.arbiter.alpha_h),
    )
    return Object(None, **_ARBITER.fields, **{query: relative})


def is_a_relaxed_setting(v: View) -> dict[str, BoolRef]:
    low, high = v.arbiter.alpha_l, v.arbiter.alpha_h
    return {**distances(v), "0 <= alpha_l < alpha_h <= 1": And(low >= 0, low < high, high <= 1)}


def _precision(v: View) -> dict[str, BoolRef]:
    return {**distances(v), "alpha_l < alpha_h": And(v.alpha_l >= 0, v.alpha_l < v.alpha_h)}


def _of_the_arbiter(v: View) -> dict[str, BoolRef]:
    are_its_own = And(v.arbiter.alpha_l == v.alpha_l, v.arbiter.alpha_h == v.alpha_h)
    return {**_precision(v), "they are the arbiter's": are_its_own}


def _rises(v: View, first: Pair, second: Pair) -> BoolRef:
    return v.metric(*second) - v.metric(*first) > v.alpha_l


def _is_near(v: View, first: Pair, second: Pair) -> BoolRef:
    return lift(is_legal_estimate, v.metric(*first), v.metric(*second), v.alpha_h)


def are_led(v: View, groups: Seq) -> dict[str, BoolRef]:
    return {
        "each group has a leader": groups.every(lambda group: group.size > 0),
        "the leaders rise": each(
            0, groups.size, lambda i, j: Implies(i < j, _rises(v, groups[i][0], groups[j][0]))
        ),
    }


def _splits(v: View, groups: Seq, low: ArithRef, high: ArithRef) -> BoolRef:
    return And(
        *(low >= 0, low <= high, high <= groups.size),
        each(0, low, lambda i: _rises(v, groups[i][0], v.pair)),
        each(high, groups.size, lambda i: _rises(v, v.pair, groups[i][0])),
    )


def _with_the_pair(v: View) -> Seq:
    groups, alone = v.groups, Seq.of(v.pair)
    joined = Seq(groups.size, lambda i: either(i == v.place, groups[i] + alone, groups[i]))
    led = groups[: v.place] + Seq.of(alone) + groups[v.place :]
    return _as_lists(either(v.joins, joined, led))


def _as_lists(groups: Seq) -> Seq:
    return Seq(groups.size, lambda i: Seq(groups[i].size, groups[i].at, "list"), "list")


def _fits(v: View) -> dict[str, BoolRef]:
    groups = v.old.groups
    is_near = below(groups.size, v.place) & _is_near(v, v.pair, groups[v.place][0])
    return {
        "it fits there": If(v.joins, is_near, _splits(v, groups, v.place, v.place)),
        "it asks at most lg(groups + 1) queries": v.asked.compare <= lg(groups.size + 1),
    }


def _positions(v: View) -> ArithRef:
    return v.high - v.low + 1


def searching(is_between: Callable[[View], BoolRef]) -> Loop:
    return Loop(
        lambda v: {
            "nothing has changed": same(v.groups, v.old.groups),
            "the pair is between": is_between(v),
            "enough queries are left": v.asked.compare + lg(_positions(v))
            <= lg(v.old.groups.size + 1),
        },
        decreases=_positions,
        by=lambda v: [
            lg.at(_positions(v.before)),
            lg_is_monotone(_positions(v), (_positions(v.before) + 1) / 2),
        ],
    )


INSERT_OR_JOIN = Contract(
    takes={"groups": ListOf(ListOf(PAIR)), "pair": PAIR, "compare": _COMPARE},
    ghosts={**_GHOSTS, "chosen": PEOPLE},
    requires=lambda v: {
        **_precision(v),
        **are_led(v, v.groups),
        "the pair is a representative's": v.chosen.has(v.pair[0]),
        "so is each leader": v.groups.every(lambda group: v.chosen.has(group[0][0])),
    },
    changes=["groups"],
    shows={
        "joins": (BOOL, lambda v: v.low < v.high),
        "place": (INT, lambda v: If(v.low < v.high, (v.low + v.high) / 2, v.low)),
    },
    equals={"groups": _with_the_pair},
    ensures=_fits,
    loops={"while": searching(lambda v: _splits(v, v.old.groups, v.low, v.high))},
    by=lambda v: [lg.at(_positions(v)), lg_is_not_negative((_positions(v) + 1) / 2)],
)

_ASK_ESTIMATE = Contract(
    takes={"arbiter": _ARBITER, "a": INDIVIDUAL, "b": INDIVIDUAL},
    ghosts=_GHOSTS,
    requires=_of_the_arbiter,
    returns=REAL,
    ensures=lambda v: {
        "it is from 0 to 1": And(v.result >= 0, v.result <= 1),
        "it is near": lift(is_legal_estimate, v.result, v.metric(v.a, v.b), v.alpha_h),
        "it asks once": v.asked.estimate == 1,
    },
)


def _are_possible(v: View) -> dict[str, BoolRef]:
    leaders, size = v.leaders, v.leaders.size
    return {
        **_precision(v),
        "the first is a pair (r, r)": And(size > 0, equal(*leaders[0]), v.values.size == size),
        "they rise": each(0, size, lambda i, j: Implies(i < j, _rises(v, leaders[i], leaders[j]))),
        "each value is near": each(
            0,
            size,
            lambda i: lift(is_legal_estimate, v.values[i], v.metric(*leaders[i]), v.alpha_h),
        ),
    }


_NO_WARNING = Contract(
    takes={"leaders": SequenceOf(PAIR), "values": NUMBERS, "alpha_l": REAL, "alpha_h": REAL},
    ghosts={"metric": METRIC},
    requires=_are_possible,
    loops={
        "for (r, u), value": Loop(
            lambda v: {
                "it is below the last leader": v.least
                <= If(v.done == 0, -v.alpha_l, v.metric(*v.leaders[v.done - 1]))
            }
        )
    },
)


def _for_each_pair(v: View, holds: Callable[[ArithRef, ArithRef], BoolRef]) -> BoolRef:
    """It holds of the index of each representative, and that of each individual."""
    return for_any(
        INT, lambda i, j: Implies(below(v.chosen.size, i) & below(v.everyone.size, j), holds(i, j))
    )


def _has_a_row(v: View, i: ArithRef, j: ArithRef) -> BoolRef:
    r, u = v.chosen[i], v.everyone[j]
    return (r == u) | (v.row(r, u) >= 0)


def _may_follow(v: View, pair: Pair, leader: Pair) -> BoolRef:
    return _is_near(v, pair, leader) & If(equal(*pair), equal(*leader), v.everyone.has(pair[1]))


COUNTING = {
    "inserted": Ghost(INT, lambda v: 0, lambda v: v.inserted + If(v.r == v.u, 0, 1)),
    "left": Ghost(
        Scalar(SET),
        lambda v: EVERYONE,
        lambda v: If(v.r == v.u, v.left, Store(v.left, v.number(v.r, v.u), False)),
    ),
}


def one_fewer_left(v: View) -> Fact:
    return removing_one(v.left, v.pairs.size, v.number(v.r, v.u))


def counted_so_far(v: View) -> dict[str, BoolRef]:
    """`v.left` has the numbers of the pairs that are still to be inserted."""

    def is_left(i: ArithRef, j: ArithRef) -> BoolRef:
        r, u = v.chosen[i], v.everyone[j]
        return Implies(And(v.is_counted, v.turn(i, j) >= v.done, r != u), v.left[v.number(r, u)])

    size = v.pairs.size
    return {
        "each later pair is left": _for_each_pair(v, is_left),
        "each insertion uses one up": Implies(
            v.is_counted, v.inserted + count(v.left, size) <= size
        ),
        "each adds at most one group": v.groups.size <= v.inserted + 1,
    }


def _one_more_insertion(v: View) -> list[Fact]:
    before, after = v.before.groups.size + 1, v.groups.size + 1
    return [
        one_fewer_left(v),
        lg_is_monotone(before, after),
        scaling(lg(before), lg(after), v.inserted),
    ]


def _grouped_so_far(v: View) -> dict[str, BoolRef]:
    """The pair (r, u) is at groups[row(r, u)][column(r, u)], or its row is -1."""
    groups = v.groups

    def is_there(r: ExprRef, u: ExprRef) -> BoolRef:
        i, k = v.row(r, u), v.column(r, u)
        holds_it = And(i < groups.size, below(groups[i].size, k), equal(groups[i][k], (r, u)))
        return Implies(i >= 0, holds_it)

    def has_a_row(i: ArithRef, j: ArithRef) -> BoolRef:
        return Implies(v.turn(i, j) < v.done, _has_a_row(v, i, j))

    return {
        **are_led(v, groups),
        "the first leader is a pair (r, r)": (groups.size > 0) & equal(*groups[0][0]),
        "each member is near its leader": groups.every(
            lambda group: group.every(lambda pair: _may_follow(v, pair, group[0]))
        ),
        "each is a representative's": groups.every(
            lambda group: group.every(lambda pair: v.chosen.has(pair[0]))
        ),
        "each pair is where its row says": for_any(INDIVIDUAL, is_there),
        "each pair so far has a row": _for_each_pair(v, has_a_row),
        **counted_so_far(v),
        "each costs one search": v.asked.compare <= v.inserted * lg(v.groups.size + 1),
    }


def _row_after(v: View) -> object:
    if not hasattr(v, "insert_or_join"):
        return v.row
    step = v.insert_or_join
    return lambda r, u: If(
        equal((r, u), step.pair),
        step.place,
        v.row(r, u) + If(step.joins | (v.row(r, u) < step.place), 0, 1),
    )


def _column_after(v: View) -> object:
    if not hasattr(v, "insert_or_join"):
        return v.column
    step = v.insert_or_join
    last = If(step.joins, step.old.groups[step.place].size, 0)
    return lambda r, u: If(equal((r, u), step.pair), last, v.column(r, u))


def _asked_so_far(v: View) -> dict[str, BoolRef]:
    """The first leader costs no query, and each later one is more than alpha_l farther."""
    values, leaders, gaps = v.built, v.leaders, v.done - 1

    def is_right(i: ArithRef) -> BoolRef:
        is_near = lift(is_legal_estimate, values[i], v.metric(*leaders[i]), v.alpha_h)
        return And(is_near, values[i] >= 0, values[i] <= If(equal(*leaders[i]), 0, 1))

    return {
        "each leader so far has its value": (values.size == v.done) & each(0, v.done, is_right),
        "real queries are few": v.asked.estimate <= If(gaps > 0, gaps, 0),
        "the gaps add up": Implies(gaps > 0, gaps * v.alpha_l < v.metric(*leaders[gaps])),
    }


def _is_labelled(v: View, labels: Any, r: ExprRef, u: ExprRef) -> BoolRef:
    return lift(is_roughly_labelled, labels[r][u], v.metric(r, u), v.alpha_h)


def _labelled_so_far(v: View, written: ArithRef | int) -> dict[str, BoolRef]:
    """The first `v.full` groups are done, and the first `written` members of the next."""
    labels = v.labels

    def is_right(r: ExprRef, u: ExprRef) -> BoolRef:
        row, column = v.row(r, u), v.column(r, u)
        is_done = below(v.full, row) | ((row == v.full) & (column < written))
        return Implies(is_done, labels[r].has(u) & _is_labelled(v, labels, r, u))

    return {
        **_start_at_zero(v, labels, v.chosen),
        "each pair so far is labelled": for_any(INDIVIDUAL, is_right),
    }


def _start_at_zero(v: View, labels: Any, chosen: Seq) -> dict[str, BoolRef]:
    def is_own(r: ExprRef) -> BoolRef:
        return Implies(v.everyone.has(r), labels[r].has(r) & (labels[r][r] == 0))

    return {
        "the keys are the representatives": same(labels.keys, chosen),
        "each has its own label": chosen.every(is_own),
        "no one else has a label": _labels_no_one_else(v, labels),
    }


def _labels_no_one_else(v: View, labels: Any) -> BoolRef:
    def is_known(r: ExprRef, u: ExprRef) -> BoolRef:
        return Implies(labels.has(r) & labels[r].has(u), (r == u) | v.everyone.has(u))

    return for_any(INDIVIDUAL, is_known)


def _are_labelled(v: View) -> dict[str, BoolRef]:
    labels = v.result.labels

    def is_right(i: ArithRef, j: ArithRef) -> BoolRef:
        r, u = v.chosen[i], v.everyone[j]
        own_is_0 = Implies(r == u, labels[r][u] == 0)
        return And(labels[r].has(u), _is_labelled(v, labels, r, u), own_is_0)

    bounds = grouping_query_bounds(v.pairs.size, v.alpha_l)
    are_few = (v.asked.estimate <= bounds["real"]) & (v.asked.compare <= bounds["relative"])
    return {
        "it reports 4 alpha_h": v.result.alpha == 4 * v.alpha_h,
        "queries are few": Implies(v.is_counted, are_few),
        "no one else has a label": _labels_no_one_else(v, labels),
        "the keys are the representatives": same(labels.keys, v.chosen),
        "each label is less than 2 alpha_h from the distance": _for_each_pair(v, is_right),
    }


_PLACES = MapOf(INDIVIDUAL, INDIVIDUAL, INT)
#: The ghosts for a caller that does not count queries, and so need not list the pairs.
UNCOUNTED = {"is_counted": False, "pairs": Seq.of(), "number": lambda r, u: 0}

LABEL_BY_GROUPS = Contract(
    takes={"arbiter": _ARBITER, "everyone": PEOPLE, "chosen": PEOPLE, "compare": _COMPARE},
    ghosts={**_GHOSTS, "is_counted": BOOL, **LISTED_PAIRS},
    requires=lambda v: {
        **_of_the_arbiter(v),
        "the representatives are a set": is_a_set(v.chosen),
        "no one is repeated": Implies(v.is_counted, v.everyone.is_distinct()),
        "each pair is listed": Implies(v.is_counted, lists_each_pair(v, v.chosen, v.everyone)),
    },
    returns=LEARNED,
    ensures=_are_labelled,
    by=lambda v: [
        _for_each_pair(v, partial(_has_a_row, v)),
        count_is_within_range(v.left, v.pairs.size),
        searches_are_few(v.groups.size, v.inserted, v.asked.compare, v.pairs.size, v.alpha_l),
    ],
    loops={
        "for r, u in product(chosen, everyone)": Loop(
            _grouped_so_far,
            ghosts={
                "row": Ghost(_PLACES, lambda v: lambda r, u: -1, _row_after),
                "column": Ghost(_PLACES, lambda v: lambda r, u: 0, _column_after),
                **COUNTING,
            },
            before=lambda v: [count_is_within_range(EVERYONE, v.pairs.size)],
            by=_one_more_insertion,
        ),
        "[for r, u]": Loop(_asked_so_far, builds=ListOf(REAL)),
        "{for r}": Loop(
            lambda v: _start_at_zero(v, v.built, v.chosen[: v.done]),
            builds=LEARNED.fields["labels"],
        ),
        "for group, value": Loop(lambda v: _labelled_so_far(v, 0), index="full"),
        "for r, u in group": Loop(lambda v: _labelled_so_far(v, v.done)),
    },
    calls={
        "insert_or_join": Call(INSERT_OR_JOIN),
        "ask_estimate": Call(_ASK_ESTIMATE),
        "_warn_unless_possible": Call(_NO_WARNING),
    },
)


def labelling_by_groups(counting: Mapping[str, object]) -> Call:
    """A call with the precision of the contract's `arbiter`, and these ghosts for the counts."""

    def ghosts(v: View) -> dict[str, object]:
        return {"alpha_l": v.old.arbiter.alpha_l, "alpha_h": v.old.arbiter.alpha_h, **counting}

    return Call(LABEL_BY_GROUPS, ghosts)
