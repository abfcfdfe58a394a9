"""The built-in and standard functions that have a model. Each says what it needs not to raise.

A model is found by the identity of the real function, so a name that is rebound gets none.
"""

import bisect
import functools
import itertools
import numbers
import operator
import typing
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import z3

from submetric_checks.engines.kernel.python.objects import Cell, Once
from submetric_checks.engines.kernel.python.shapes import (
    BOOL,
    INT,
    TEXT,
    DictOf,
    MapOf,
    TupleOf,
    for_any,
    shape_of,
)
from submetric_checks.engines.kernel.python.state import PathEnds, State
from submetric_checks.engines.kernel.python.values import (
    NOTHING,
    PROBE,
    Dict,
    Seq,
    Term,
    UnmodelledError,
    Value,
    described,
    each,
    either,
    equal,
    integer,
    known,
    number,
    term,
)

Model: TypeAlias = Callable[..., Value]
MODELS: dict[object, Model] = {}


def models(*functions: object) -> Callable[[Model], Model]:
    def register(model: Model) -> Model:
        MODELS.update(dict.fromkeys(functions, model))
        return model

    return register


@models(bool)
def truth(state: State, value: Value) -> Term:
    if z3.is_bool(value):
        return value
    if value is None or isinstance(value, str):
        return term(bool(value))
    return (value if z3.is_arith(value) else length(state, value)) != 0


def length(state: State, value: Value) -> Term:
    content = value.content if isinstance(value, Cell) else value
    if not isinstance(content, Seq | Dict | tuple):
        raise UnmodelledError(f"the length or the truth of {described(content)}")
    return term(len(content)) if isinstance(content, tuple) else content.size


MODELS[abs] = lambda state, x: z3.If(number(x) >= 0, number(x), -number(x))
MODELS[int] = lambda state, x: integer(x)
MODELS[typing.cast] = lambda state, _, value: value
MODELS[iter] = lambda state, xs, /: state.once(state.members(xs), xs)
MODELS[list] = lambda state, xs=(), /: state.new(replace(state.members(xs), kind="list"))
MODELS[tuple] = lambda state, xs=(), /: replace(state.members(xs), kind="tuple")
MODELS[all] = lambda state, xs, /: state.members(xs).every(lambda x: truth(state, x))
MODELS[any] = lambda state, xs, /: ~state.members(xs).every(lambda x: ~truth(state, x))


@models(warnings.warn)
def _warn(state: State, message: Value, category: Value = Warning, stacklevel: Value = 1) -> None:
    if not state.contract.may_warn:
        state.oblige("it gives no warning", False)
        raise PathEnds
    TupleOf(TEXT, INT).fit((message, stacklevel))
    if not (isinstance(category, type) and issubclass(category, Warning)):
        raise UnmodelledError("a warning of other than a kind of Warning")


@models(isinstance)
def _isinstance(state: State, value: Value, cls: Value, /) -> Term:
    if cls is numbers.Real and z3.is_arith(value):
        return state.fresh(BOOL, "is_real")  # a Decimal is not
    if cls is not str or not isinstance(value, Cell | Seq | Dict | Once | tuple | str):
        raise UnmodelledError("isinstance, except to ask whether a collection is a string")
    return term(isinstance(value, str))


@models(functools.reduce)
def _reduce(state: State, function: Value, xs: Value, first: Value, /) -> Term:
    members = state.members(xs)
    are_truths = all(x is NOTHING or z3.is_bool(x) for x in (first, members.at(PROBE)))
    if not are_truths or function not in (operator.and_, operator.or_):
        raise UnmodelledError("reduce, except of truth values with and_ or or_")
    if function is operator.and_:
        return first & members.every(lambda x: x)
    return first | ~members.every(z3.Not)


@models(range)
def _range(state: State, first: Value, stop: Value = NOTHING, /) -> Seq:
    if stop is NOTHING:
        return Seq(_at_least_0(integer(first)), lambda i: i, "range")
    start = integer(first)
    return Seq(_at_least_0(integer(stop) - start), lambda i: start + i, "range")


def _at_least_0(count: Term) -> Term:
    return z3.If(count > 0, count, 0)


@models(enumerate)
def _enumerate(state: State, xs: Value, /, start: Value = 0) -> Once:
    members, first = state.members(xs), integer(term(start))
    return state.once(Seq(members.size, lambda i: (first + i, members[i])), xs)


@models(zip)
def _zip(state: State, first: Value, /, *others: Value, strict: Value = False) -> Once:
    columns = [state.members(xs) for xs in (first, *others)]
    size = columns[0].size
    for column in columns[1:]:
        if state.decide(truth(state, term(strict))):
            state.oblige("the zipped sequences have one length", column.size == size)
        else:
            size = z3.If(column.size < size, column.size, size)
    return state.once(Seq(size, lambda i: tuple(xs[i] for xs in columns)), first, *others)


@models(itertools.pairwise)
def _pairwise(state: State, xs: Value, /) -> Once:
    members = state.members(xs)
    return state.once(
        Seq(_at_least_0(members.size - 1), lambda i: (members[i], members[i + 1])), xs
    )


def _pairs(state: State, a: Seq, b: Seq, keep: Callable[[Term, Term], Term]) -> Seq:
    """The kept pairs (a[i], b[j]), by i and then by j. `v.turn(i, j)` is the index of one."""
    size, turn = state.fresh(INT, "pairs"), state.fresh(MapOf(INT, INT, INT), "turn")
    row, column = (state.fresh(MapOf(INT, INT), name) for name in ("row", "column"))

    def is_kept(i: Term, j: Term) -> Term:
        return z3.And(i >= 0, i < a.size, j >= 0, j < b.size, keep(i, j))

    def is_listed(i: Term, j: Term) -> Term:
        k = turn(i, j)
        return z3.Implies(is_kept(i, j), z3.And(k >= 0, k < size, row(k) == i, column(k) == j))

    def is_in_order(k: Term, m: Term) -> Term:
        return (k < m) == z3.If(row(k) == row(m), column(k) < column(m), row(k) < row(m))

    state.assume(
        size >= 0,
        each(0, size, lambda k: is_kept(row(k), column(k)) & (turn(row(k), column(k)) == k)),
        for_any(INT, is_listed),
        each(0, size, is_in_order),
    )
    state.ghosts["turn"] = turn
    return Seq(size, lambda k: (a[row(k)], b[column(k)]))


@models(itertools.product)
def _product(state: State, *factors: Value, repeat: Value = 1) -> Once:
    columns = [state.members(xs) for xs in factors] * (known(integer(term(repeat))) or 0)
    if len(columns) != 2:
        raise UnmodelledError("a product of other than two factors")
    pairs = _pairs(state, columns[0], columns[1], lambda i, j: True)
    state.assume(pairs.size == columns[0].size * columns[1].size)
    return state.once(pairs)


def _choosing(keep: Callable[[Term, Term], Term]) -> Model:
    def model(state: State, xs: Value, count: Value, /) -> Once:
        if known(integer(count)) != 2:
            raise UnmodelledError("a choice of other than two members")
        members = state.members(xs)
        return state.once(_pairs(state, members, members, keep))

    return model


MODELS[itertools.permutations] = _choosing(operator.ne)
MODELS[itertools.combinations] = _choosing(operator.lt)


def filtered(state: State, source: Seq) -> Seq:
    """The second parts of those pairs whose first part is true, in their order."""
    size = state.fresh(INT, "kept")
    origin, rank = (state.fresh(MapOf(INT, INT), name) for name in ("origin", "rank"))

    def is_listed(i: Term) -> Term:
        return z3.Implies(source[i][0], z3.And(rank(i) >= 0, rank(i) < size, origin(rank(i)) == i))

    def is_kept(k: Term) -> Term:
        return z3.And(origin(k) >= k, origin(k) < source.size, source[origin(k)][0])

    state.assume(
        size >= 0,
        each(0, source.size, is_listed),
        each(0, size, lambda k: is_kept(k) & (rank(origin(k)) == k)),
        each(0, size, lambda k, m: z3.Implies(k < m, origin(k) < origin(m))),
        size <= source.size,
        (size == source.size) == source.every(lambda pair: pair[0]),
    )
    return Seq(size, lambda k: source[origin(k)][1], source=source)


def collected(state: State, keys: Seq, values: Callable[[Term, Term], Value], kind: str) -> Cell:
    """A dict of these keys. `values` takes the first and the last index at which a key occurs."""
    if keys.at(PROBE) is NOTHING:
        return state.new(replace(Dict.empty(), kind=kind), owns=True)
    shape = shape_of(keys.at(PROBE))
    held = state.fresh(DictOf(shape, INT), "last")
    first, last = state.fresh(MapOf(shape, INT), "first"), held.at

    def occurs(k: Value) -> Term:
        ends = z3.And(first(k) >= 0, first(k) <= last(k), last(k) < keys.size)
        return z3.Implies(held.has(k), ends & equal(keys[first(k)], k) & equal(keys[last(k)], k))

    def is_held(i: Term) -> Term:
        return z3.And(held.has(keys[i]), first(keys[i]) <= i, i <= last(keys[i]))

    unrepeated = each(0, keys.size, lambda i: equal(held.keys[i], keys[i]))
    state.assume(
        each(0, keys.size, is_held),
        for_any(shape, occurs),
        each(0, held.size, lambda i, j: (i < j) == (first(held.keys[i]) < first(held.keys[j]))),
        held.size <= keys.size,
        z3.Implies(keys.size > 0, held.has(keys[0]) & (held.position(keys[0]) == 0)),
        z3.Implies(keys.is_distinct(), (held.size == keys.size) & unrepeated),
    )
    return state.new(replace(held, at=lambda k: values(first(k), last(k)), kind=kind))


def _may_be_a_mapping(value: Value) -> bool:
    """`dict` and `Counter` read a mapping's values, and an iterable argument may be one."""
    return isinstance(value, Dict) or (isinstance(value, Once) and value.clock is None)


@models(dict)
def dict_of(state: State, pairs: Value = (), /) -> Cell:
    if isinstance(content := state.read(pairs), Dict) and content.kind == "dict":
        return state.new(content)
    members = state.members(pairs)
    if (probe := members.at(PROBE)) is NOTHING:
        return state.new(Dict.empty(), owns=True)
    if _may_be_a_mapping(content) or type(probe) is not tuple or len(probe) != 2:
        raise UnmodelledError("a dict of other than pairs")
    keys = Seq(members.size, lambda i: members[i][0])
    return collected(state, keys, lambda _, last: members[last][1], "dict")


@models(dict.fromkeys)
def _fromkeys(state: State, xs: Value, value: Value = None, /) -> Cell:
    kept = state.kept(value)
    return collected(state, state.members(xs), lambda *_: kept, "dict")


MODELS[set] = lambda state, xs=(), /: collected(state, state.members(xs), lambda *_: term(0), "set")


@models(Counter)
def _counter(state: State, xs: Value, /) -> Cell:
    """All that is known of a count is whether it is 1 or more."""
    if _may_be_a_mapping(state.read(xs)):
        raise UnmodelledError("a Counter of what may be a dict")
    more = state.fresh(MapOf(INT, INT), "repeats")

    def count(first: Term, last: Term) -> Term:
        return z3.If(first == last, 1, 2 + _at_least_0(more(first)))

    return collected(state, state.members(xs), count, "counter")


def first_extreme(state: State, scores: Seq, beats: Callable[[Term, Term], Term]) -> Term:
    """The first index whose score no other beats."""
    state.oblige("there is a member to choose", scores.size > 0)
    if scores.at(PROBE) is NOTHING:
        raise PathEnds
    if known(scores.size) == 1:
        return term(0)
    best = state.fresh(INT, "best")
    state.assume(
        best >= 0,
        best < scores.size,
        scores.every(lambda score: ~beats(number(score), number(scores[best]))),
        each(0, best, lambda i: beats(number(scores[best]), number(scores[i]))),
    )
    return best


def extreme(state: State, beats: Callable[[Term, Term], Term], first: Value, *more: Value) -> Term:
    for other in more:
        first = either(beats(number(other), number(first)), other, first)
    return first


def partial_sums(state: State, members: Seq) -> Value:
    """The sum of the first k members, as a function of k. A contract has it as `v.partial_sum`."""
    total = state.fresh(MapOf(INT, shape_of(number(members.at(PROBE)))), "partial_sum")
    adds_up = each(0, members.size, lambda i: total(i + 1) == total(i) + number(members[i]))
    state.assume(total(0) == 0, adds_up)
    state.ghosts["partial_sum"] = total
    return total


@models(sum)
def _sum(state: State, xs: Value, /) -> Term:
    """A member that is filtered out keeps its index, and counts as 0."""
    members = state.members(xs)
    if (source := members.source) is not None:
        members = Seq(source.size, lambda i: z3.If(source[i][0], number(source[i][1]), 0))
    return partial_sums(state, members)(members.size)


def _bisecting(is_left_of: Callable[[Term, Term], Term]) -> Model:
    def model(state: State, xs: Value, value: Value, /) -> Term:
        if not isinstance(members := state.read(xs), Seq):
            raise UnmodelledError(f"a binary search of {described(members)}")
        rises = each(0, members.size, lambda i, j: (i > j) | (number(members[i]) <= members[j]))
        state.oblige("the searched sequence is sorted", rises)
        place = state.fresh(INT, "place")
        parts = each(
            0, members.size, lambda i: (i < place) == is_left_of(members[i], number(value))
        )
        state.assume(place >= 0, place <= members.size, parts)
        # These two follow, but a solver would not think of looking there.
        state.assume(z3.Implies(place > 0, is_left_of(members[place - 1], value)))
        state.assume(z3.Implies(place < members.size, ~is_left_of(members[place], value)))
        return place

    return model


MODELS[bisect.bisect_left] = _bisecting(operator.lt)
MODELS[bisect.bisect_right] = _bisecting(operator.le)
