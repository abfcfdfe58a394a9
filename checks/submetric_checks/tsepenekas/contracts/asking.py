"""`ask_about_proxies`: which pairs it asks about, and how many those are."""

from typing import Any

from z3 import And, ArithRef, BoolRef, ExprRef, If, Implies, Int, Or

from submetric.tsepenekas import LearnedSimilarity
from submetric.tsepenekas.oracles import CachingOracle
from submetric_checks.engines.kernel import Fact
from submetric_checks.engines.kernel.python.values import either
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    INT,
    REAL,
    Call,
    Contract,
    DictOf,
    Function,
    Ghost,
    Loop,
    Object,
    Scalar,
    TupleOf,
    View,
    each,
    equal,
    for_any,
)
from submetric_checks.lemmas.across import (
    following,
    pair_count,
    pairs_before,
    pairs_before_the_ends,
    pairs_before_the_following,
)
from submetric_checks.lemmas.naming import Table, table_of
from submetric_checks.lemmas.notation import SEQUENCE, below
from submetric_checks.tsepenekas.contracts.arguments import (
    GROUPS,
    MEMBER,
    NAME,
    SAMPLES,
    SIGMA,
    of_each_group,
    once_named,
)
from submetric_checks.tsepenekas.contracts.clustering import ASSIGNED, is_picked

PAIR = TupleOf(MEMBER, MEMBER)
ANSWERS = {"__init__: self.answers": DictOf(PAIR, REAL)}
ALL_ASSIGNED, _CHOSEN = DictOf(NAME, ASSIGNED), DictOf(NAME, SAMPLES)
LEARNED = Object(LearnedSimilarity, representatives=_CHOSEN)

#: The values of the ghost `counted`: all queries count, or those about the two groups of the ghost
#: `watched` in that order, or those about that very pair. The pair may be any.
ALL_QUERIES, OF_TWO_GROUPS, OF_ONE_PAIR = range(3)
COUNTING = {"sigma": SIGMA, "counted": INT, "watched": PAIR}


def _cost(v: View, a: Any, b: Any) -> ArithRef:
    are_its_groups = equal((a[0], b[0]), (v.watched[0][0], v.watched[1][0]))
    counts = If(v.counted == OF_TWO_GROUPS, are_its_groups, equal((a, b), v.watched))
    return If(Or(v.counted == ALL_QUERIES, counts), 1, 0)


ORACLE = Function([MEMBER, MEMBER], REAL, lambda v, a, b: v.sigma(a, b), cost=_cost)


def is_an_order_to_ask(v: View, g: ExprRef, h: ExprRef) -> BoolRef:
    """They are two groups. If sigma is symmetric, they are in the order in which they are given."""
    groups = v.groups
    is_in_order = Implies(v.symmetric, groups.position(g) < groups.position(h))
    return And(groups.has(g), groups.has(h), g != h, is_in_order)


def _is_to_ask(v: View, a: Any, b: Any) -> BoolRef:
    are_picked = (is_picked(v.assigned[name], x) for name, x in (a, b))
    return And(is_an_order_to_ask(v, a[0], b[0]), *are_picked)


def _are_assigned(v: View) -> dict[str, BoolRef]:
    def are_their_own(g: ExprRef) -> BoolRef:
        r = v.assigned[g]
        each_is = for_any(INDIVIDUAL, lambda u: Implies(r.has(u), is_picked(r, r[u])))
        return And(v.assigned.has(g), each_is)

    return {"representatives are their own": of_each_group(v, are_their_own)}


def lists_the_representatives(v: View, chosen: Any) -> dict[str, BoolRef]:
    def are_listed(g: ExprRef) -> BoolRef:
        return for_any(INDIVIDUAL, lambda x: Implies(is_picked(v.assigned[g], x), chosen[g].has(x)))

    def is_no_longer(g: ExprRef) -> BoolRef:
        r = v.assigned[g]
        all_are_picked = r.keys.every(lambda x: r[x] == x)
        return And(chosen[g].size <= r.size, Implies(all_are_picked, chosen[g].size == r.size))

    return {
        "each group has a list": of_each_group(v, chosen.has),
        "it has no repeats": of_each_group(v, lambda g: chosen[g].is_distinct()),
        "it is of representatives": of_each_group(
            v, lambda g: chosen[g].every(lambda x: is_picked(v.assigned[g], x))
        ),
        "it has them all": of_each_group(v, are_listed),
        "it is no longer than the samples": of_each_group(v, is_no_longer),
    }


REPRESENTATIVES = Contract(
    takes={"groups": GROUPS, "assigned": ALL_ASSIGNED},
    requires=_are_assigned,
    returns=_CHOSEN,
    ensures=lambda v: lists_the_representatives(v, v.result),
)


def _as_asked(v: View) -> Any:
    index = v.self._index
    return either(v.self._symmetric & (index[v.u[0]] > index[v.v[0]]), (v.v, v.u), (v.u, v.v))


AS_ASKED = Contract(
    takes={
        "self": Object(CachingOracle, _symmetric=BOOL, _index=DictOf(NAME, INT)),
        "u": MEMBER,
        "v": MEMBER,
    },
    requires=lambda v: {
        "they are of two groups": And(
            v.self._index.has(v.u[0]),
            v.self._index.has(v.v[0]),
            v.self._index[v.u[0]] != v.self._index[v.v[0]],
        )
    },
    returns=PAIR,
    equals={"result": _as_asked},
)


def _is_the_count(v: View, counted: int, count: ArithRef) -> BoolRef:
    return Implies(v.counted == counted, v.asked.oracle == If(v.lazy, 0, count))


def asks_in_all(v: View) -> dict[str, BoolRef]:
    """`v.sizes` has the number of representatives of each group, by the group's index."""
    (g, _), (h, _) = v.watched
    chosen, groups = v.result.representatives, v.groups
    of_the_two = If(is_an_order_to_ask(v, g, h), chosen[g].size * chosen[h].size, 0)
    return {
        "these are the sizes": each(
            0, groups.size, lambda i: v.sizes[i] == chosen[groups.keys[i]].size
        ),
        "the queries about two groups are a product": _is_the_count(v, OF_TWO_GROUPS, of_the_two),
        "in all they are the sum of those": _is_the_count(
            v, ALL_QUERIES, pair_count(v.sizes, groups.size, v.symmetric)
        ),
    }


def asks_as_counted(v: View) -> dict[str, BoolRef]:
    once = _is_the_count(v, OF_ONE_PAIR, If(_is_to_ask(v, *v.watched), 1, 0))
    return {"it asks once about each pair of representatives, and no other": once} | asks_in_all(v)


def _sizes(v: View) -> Table:
    index = Int("index")
    return table_of(index, v.chosen[v.groups.keys[index]].size)


def _is_finished(v: View, g: ExprRef, h: ExprRef) -> BoolRef:
    """The two come before the groups at the indices `v.at`, whose turn it is."""
    (i, j), row, column = v.at, v.groups.position(g), v.groups.position(h)
    return If(row == i, column < j, row < i)


def _counts_so_far(v: View, more: ArithRef | int) -> dict[str, BoolRef]:
    """`more` is how many have been asked about the groups whose turn it is."""
    (g, _), (h, _) = v.watched
    groups, asked = v.groups, v.asked.oracle
    is_their_turn = equal((groups.position(g), groups.position(h)), v.at)
    of_the_two = If(
        _is_finished(v, g, h), v.chosen[g].size * v.chosen[h].size, If(is_their_turn, more, 0)
    )
    return {
        "one pair's count": Implies(
            v.counted == OF_ONE_PAIR, asked == If(v.cached.answers.has(v.watched), 1, 0)
        ),
        "two groups' count": Implies(
            v.counted == OF_TWO_GROUPS, asked == If(is_an_order_to_ask(v, g, h), of_the_two, 0)
        ),
        "the whole count": Implies(
            v.counted == ALL_QUERIES,
            asked == pairs_before(_sizes(v).term, groups.size, v.symmetric, *v.at) + more,
        ),
    }


def _is_answered_if_finished(v: View, a: Any, b: Any) -> BoolRef:
    is_due = And(_is_to_ask(v, a, b), _is_finished(v, a[0], b[0]))
    return v.cached.answers.has((a, b)) == is_due


def _of_each_pair(v: View, holds: Any) -> BoolRef:
    return once_named(
        lambda g, x, h, y: v.cached.answers.has(((g, x), (h, y))), for_any(MEMBER, holds)
    )


def _between_groups(v: View) -> dict[str, BoolRef]:
    (i, j), count = v.at, v.groups.size
    is_next = And(below(count, i, j), i != j, v.turn(i, j) == v.done)
    return {
        "it is their turn": If(v.done < v.items.size, is_next, equal(v.at, (count, 0))),
        "the answers so far": _of_each_pair(v, lambda a, b: _is_answered_if_finished(v, a, b)),
        **_counts_so_far(v, 0),
    }


def _within_two_groups(v: View) -> dict[str, BoolRef]:
    g, h, answers = v.first, v.second, v.cached.answers
    left, right, are_asked = v.chosen[g], v.chosen[h], is_an_order_to_ask(v, g, h)

    def is_as_before(a: Any, b: Any) -> BoolRef:
        is_due_now = And(a[0] == g, b[0] == h, _is_to_ask(v, a, b))
        return is_due_now | _is_answered_if_finished(v, a, b)

    def is_answered_in_turn(i: ArithRef, j: ArithRef) -> BoolRef:
        is_answered = answers.has(((g, left[i]), (h, right[j])))
        is_due = And(are_asked, below(left.size, i), below(right.size, j))
        return Implies(is_due, is_answered == (v.turn(i, j) < v.pairs))

    return {
        "the other answers": _of_each_pair(v, is_as_before),
        "the new answers": once_named(
            lambda i, j: answers.has(((g, left[i]), (h, right[j]))),
            for_any(INT, is_answered_in_turn),
        ),
        **_counts_so_far(v, If(are_asked, v.pairs, 0)),
    }


def _at_first(v: View) -> list[Fact | BoolRef]:
    return [
        of_each_group(
            v, lambda g: v.cached._index.has(g) & (v.cached._index[g] == v.groups.position(g))
        ),
        pairs_before_the_ends(_sizes(v).term, v.groups.size, v.symmetric),
        Implies(v.items.size > 0, v.items[0][0] != v.items[0][1]),
    ]


def _onward(v: View) -> list[Fact | BoolRef]:
    sizes, was, count = _sizes(v), v.before, v.groups.size
    (i, j), later = following(count, *was.at), was.done + 1
    row, column = map(v.groups.position, was.items[later])
    is_no_earlier = And(below(count, row, column), If(row == i, column >= j, row > i))
    return [
        *map(sizes.at, was.at),
        pairs_before_the_following(sizes.term, count, v.symmetric, *was.at),
        equal((v.groups.position(v.first), v.groups.position(v.second)), was.at),
        Implies(later < was.items.size, is_no_earlier),
        Implies(i < count, And(was.turn(i, j) >= later, was.turn(i, j) < was.items.size)),
        Implies(i < count, was.turn(i, j) == later),
    ]


ASK_ABOUT_PROXIES = Contract(
    takes={
        "oracle": ORACLE,
        "groups": GROUPS,
        "assigned": ALL_ASSIGNED,
        "lazy": BOOL,
        "symmetric": BOOL,
    },
    ghosts=COUNTING,
    requires=lambda v: {
        "there are two groups or more": v.groups.size >= 2,
        "sigma is never negative": for_any(MEMBER, lambda a, b: v.sigma(a, b) >= 0),
        **_are_assigned(v),
    },
    returns=LEARNED,
    shows={"sizes": (Scalar(SEQUENCE), lambda v: _sizes(v).term)},
    ensures=lambda v: lists_the_representatives(v, v.result.representatives) | asks_as_counted(v),
    locals=ANSWERS,
    calls={"_representatives": Call(REPRESENTATIVES), "as_asked": Call(AS_ASKED)},
    loops={
        "for first, second": Loop(
            _between_groups,
            ghosts={
                "at": Ghost(
                    TupleOf(INT, INT), lambda v: (0, 1), lambda v: following(v.groups.size, *v.at)
                )
            },
            before=_at_first,
            by=_onward,
        ),
        "for x, y": Loop(_within_two_groups, index="pairs"),
    },
    by=lambda v: [_sizes(v).everywhere],
)
