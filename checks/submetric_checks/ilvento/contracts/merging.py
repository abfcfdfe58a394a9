"""Merging orderings. A pair is held as its row and column in the list of orderings."""

from z3 import And, ArithRef, BoolRef, Const, ExprRef, FuncDeclRef, If, Implies, Ints, K, Store

from submetric_checks.engines.kernel import Fact, induct, prove
from submetric_checks.engines.kit import (
    INDIVIDUAL,
    INT,
    Call,
    Contract,
    Ghost,
    IterableOf,
    ListOf,
    Loop,
    MapOf,
    Object,
    Scalar,
    Seq,
    SequenceOf,
    TupleOf,
    View,
    each,
    equal,
)
from submetric_checks.ilvento.contracts.arguments import (
    DISTINCT,
    METRIC,
    PAIR,
    PEOPLE,
    QUAD_QUERY,
    is_a_set,
    is_sorted,
)
from submetric_checks.ilvento.contracts.labelling import is_an_ordering
from submetric_checks.ilvento.contracts.ordering import INDICES, binary_insertion, sorting_cost
from submetric_checks.lemmas.notation import SEQUENCE, below, every, given, lemma, recursive
from submetric_checks.lemmas.powers import lg, lg_is_monotone, lg_is_not_negative

ORDERINGS = IterableOf(PEOPLE)
_PLACE = TupleOf(INT, INT)
_counts = Const("counts", SEQUENCE)
_n, _i, _low, _high = Ints("n i low high")


@recursive(_counts, _n, sort=INT.sort, measure=_n)
def _tally(itself: FuncDeclRef) -> ArithRef:
    """The sum of the first n counts."""
    return If(_n <= 0, 0, itself(_counts, _n - 1) + _counts[_n - 1])


def _raised(counts: ExprRef, index: ArithRef) -> ExprRef:
    return Store(counts, index, counts[index] + 1)


@lemma(_counts, _n, _i)
def _raising_one() -> Fact:
    raised = _raised(_counts, _i)
    claim = _tally(raised, _n) == _tally(_counts, _n) + If(below(_n, _i), 1, 0)
    return induct(claim, _n, [_tally.at(c, n) for c in (_counts, raised) for n in (0, _n + 1)])


@lemma(_counts, _n, _low, _high)
def _tally_is_between() -> Fact:
    total, each_is = _tally(_counts, _n), lambda i: And(_low <= _counts[i], _counts[i] <= _high)
    claim = Implies(every(_n, each_is), And(_n * _low <= total, total <= _n * _high))
    return induct(claim, _n, [_tally.at(_counts, 0), _tally.at(_counts, _n + 1)])


@lemma(_low, _high, _n)
def scaling() -> Fact:
    return prove(given(_low <= _high, _n >= 0, then=_low * _n <= _high * _n))


def quad_query_bound(size: ArithRef, count: ArithRef) -> ArithRef:
    """The spec's function of this name."""
    return If(size == 1, 0, sorting_cost(count) + count * (size - 2) * lg(count))


def leaders(orderings: Seq) -> Seq:
    return Seq(orderings.size, lambda row: orderings[row][0])


def are_listed(orderings: Seq) -> dict[str, BoolRef]:
    return {
        "each ordering is a set": orderings.every(is_a_set),
        "their representatives are a set": is_a_set(leaders(orderings)),
    }


LISTED = Contract(
    takes={"orderings": ORDERINGS},
    requires=lambda v: are_listed(v.orderings),
    returns=SequenceOf(PEOPLE),
    equals={"result": lambda v: v.orderings},
    calls={"distinct": Call(DISTINCT)},
)


def _pair(orderings: Seq, row: ArithRef, column: ArithRef) -> tuple[ExprRef, ExprRef]:
    return orderings[row][0], orderings[row][column]


def _distance(v: View, place: tuple[ArithRef, ArithRef]) -> ArithRef:
    return v.metric(*_pair(v.old.orderings, *place))


def lists_each_pair_once(
    v: View, orderings: Seq, pairs: Seq, ends: Seq | None = None
) -> dict[str, BoolRef]:
    """`v.origin` gives a pair's row and column, and `v.index` its index. Rows stop at `ends`."""

    def end(row: ArithRef) -> ArithRef:
        return orderings[row].size if ends is None else ends[row]

    def has_an_origin(i: ArithRef) -> BoolRef:
        row, column = v.origin(i)
        is_inside = And(below(orderings.size, row), column >= 1, column < end(row))
        return And(is_inside, equal(pairs[i], _pair(orderings, row, column)))

    def is_listed(row: ArithRef, column: ArithRef) -> BoolRef:
        i = v.index(*(pair := _pair(orderings, row, column)))
        return And(below(pairs.size, i), equal(pairs[i], pair), equal(v.origin(i), (row, column)))

    return {
        "each pair is from an ordering": each(0, pairs.size, has_an_origin),
        "none is listed twice": each(0, pairs.size, lambda i: v.index(*pairs[i]) == i),
        "none is missing": each(
            0, orderings.size, lambda row: each(1, end(row), lambda column: is_listed(row, column))
        ),
        "they are sorted": is_sorted(pairs, lambda pair: v.metric(*pair)),
    }


def _are_waiting(v: View, rows: ArithRef, taken: ExprRef) -> dict[str, BoolRef]:
    """Each row that has a pair left after the `taken[row]` merged has it at `v.slot(row)`."""
    waiting, lists = v.waiting, v.lists

    def is_next(i: ArithRef) -> BoolRef:
        row, column = waiting[i]
        is_inside = below(rows, row) & (column < lists[row].size)
        return And(is_inside, column == taken[row] + 1, v.slot(row) == i)

    def has_a_slot(row: ArithRef) -> BoolRef:
        is_there = below(waiting.size, v.slot(row)) & (waiting[v.slot(row)][0] == row)
        return Implies(taken[row] + 1 < lists[row].size, is_there)

    return {
        "each waiting pair is its row's next": each(0, waiting.size, is_next),
        "each unfinished row has one": each(0, rows, has_a_slot),
        "they are few": waiting.size <= If(v.size == 1, 0, rows),
        "the waiting pairs are sorted": is_sorted(waiting, lambda place: _distance(v, place)),
    }


def _slot_after(v: View, popped: int) -> object:
    if not hasattr(v, "binary_insert"):
        return lambda row: v.slot(row) - popped
    at = v.binary_insert.place
    return lambda row: If(
        row == v.row, at, v.slot(row) - popped + If(v.slot(row) - popped < at, 0, 1)
    )


_ZEROS = K(INT.sort, 0)

_FIRST_PAIRS = Loop(
    lambda v: {
        **_are_waiting(v, v.done, _ZEROS),
        "quads are few": v.asked.is_closer_pair <= If(v.size == 1, 0, sorting_cost(v.done)),
    },
    ghosts={"slot": Ghost(INDICES, lambda v: lambda row: 0, lambda v: _slot_after(v, 0))},
    before=lambda v: [sorting_cost.at(0)],
    by=lambda v: [
        sorting_cost.at(v.done + 1),
        lg_is_not_negative(v.done + 1),
        lg_is_monotone(v.waiting.size, v.done + 1),
    ],
)


def _merged_so_far(v: View) -> dict[str, BoolRef]:
    """`refills[row]` counts the insertions after a row's first."""
    rows, taken, refills = v.lists.size, v.taken, v.refills

    def is_counted(row: ArithRef) -> BoolRef:
        is_refilled = And(refills[row] >= 0, refills[row] <= taken[row])
        has_room = refills[row] <= If(v.size == 1, 0, v.size - 2)
        return And(below(v.lists[row].size, taken[row]), is_refilled, has_room)

    allowed = sorting_cost(rows) + _tally(refills, rows) * lg(rows)
    return {
        **_are_waiting(v, rows, taken),
        **lists_each_pair_once(v, v.lists, v.merged, Seq(rows, lambda row: taken[row] + 1)),
        "no waiting pair is nearer than a merged one": Implies(
            v.waiting.size > 0,
            v.merged.every(lambda pair: v.metric(*pair) <= _distance(v, v.waiting[0])),
        ),
        "each row is counted": each(0, rows, is_counted),
        "the counts add up": v.merged.size == _tally(taken, rows),
        "quads are few": v.asked.is_closer_pair <= If(v.size == 1, 0, allowed),
    }


def _index_after(v: View) -> object:
    new = _pair(v.lists, v.row, v.column)
    return lambda *pair: If(equal(pair, new), v.before.merged.size, v.index(*pair))


def _origin_after(v: View) -> object:
    def origin(i: ArithRef) -> tuple[ArithRef, ArithRef]:
        is_new, (row, column) = i == v.before.merged.size, v.origin(i)
        return If(is_new, v.row, row), If(is_new, v.column, column)

    return origin


def _after_a_turn(v: View) -> list[Fact]:
    rows, before = v.lists.size, _tally(v.refills, v.lists.size)
    spreads = prove(Implies(_high == _low + 1, _high * _n == _low * _n + _n))
    return [
        _raising_one(v.taken, rows, v.row),
        _raising_one(v.refills, rows, v.row),
        _tally_is_between(v.taken, rows, 0, v.size - 1),
        lg_is_monotone(v.waiting.size, rows),
        spreads.at(high=_tally(_raised(v.refills, v.row), rows), low=before, n=lg(rows)),
    ]


SHOWN = {"index": MapOf(INDIVIDUAL, INDIVIDUAL, INT), "origin": MapOf(INT, _PLACE)}

_LATER_PAIRS = Loop(
    _merged_so_far,
    decreases=lambda v: v.lists.size * (v.size - 1) - v.merged.size,
    ghosts={
        "slot": Ghost(INDICES, lambda v: v.slot, lambda v: _slot_after(v, 1)),
        "taken": Ghost(Scalar(SEQUENCE), lambda v: _ZEROS, lambda v: _raised(v.taken, v.row)),
        "refills": Ghost(
            Scalar(SEQUENCE),
            lambda v: _ZEROS,
            lambda v: _raised(v.refills, v.row) if hasattr(v, "binary_insert") else v.refills,
        ),
        "index": Ghost(SHOWN["index"], lambda v: lambda *pair: 0, _index_after),
        "origin": Ghost(SHOWN["origin"], lambda v: lambda i: (0, 0), _origin_after),
    },
    before=lambda v: [_tally_is_between(_ZEROS, v.lists.size, 0, 0)],
    by=_after_a_turn,
)


def _at_the_end(v: View) -> list[Fact]:
    rows = v.lists.size
    return [
        _tally_is_between(v.taken, rows, 0, v.size - 1),
        _tally_is_between(v.taken, rows, v.size - 1, v.size - 1),
        _tally_is_between(v.refills, rows, 0, v.size - 2),
        lg_is_not_negative(rows),
        scaling(_tally(v.refills, rows), rows * (v.size - 2), lg(rows)),
    ]


def _merges(v: View) -> dict[str, BoolRef]:
    most = v.orderings.size * (v.size - 1)
    are_full = v.orderings.every(lambda ordering: ordering.size == v.size)
    return {
        **lists_each_pair_once(v, v.orderings, v.result),
        "there are at most |R| (N - 1) pairs": v.result.size <= most,
        "there are that many if each ordering has N": Implies(are_full, v.result.size == most),
        "quads are few": v.asked.is_closer_pair <= quad_query_bound(v.size, v.orderings.size),
    }


MERGE_ORDERINGS = Contract(
    takes={"arbiter": Object(is_closer_pair=QUAD_QUERY), "orderings": ORDERINGS},
    ghosts={"metric": METRIC, "size": INT},
    requires=lambda v: {
        **are_listed(v.orderings),
        "each is consistent": v.orderings.every(lambda ordering: is_an_ordering(v, ordering)),
        "none is longer than N": v.orderings.every(lambda ordering: ordering.size <= v.size),
    },
    returns=SequenceOf(PAIR),
    shows={
        "index": (SHOWN["index"], lambda v: v.index),
        "origin": (SHOWN["origin"], lambda v: v.origin),
    },
    ensures=_merges,
    locals={"waiting": ListOf(_PLACE), "merged": ListOf(PAIR)},
    loops={"for row": _FIRST_PAIRS, "while": _LATER_PAIRS},
    calls={
        "_listed": Call(LISTED),
        "binary_insert": Call(
            binary_insertion(_PLACE),
            lambda v: {"key": lambda place: _distance(v, place), "is_counted": True},
        ),
    },
    by=_at_the_end,
)
