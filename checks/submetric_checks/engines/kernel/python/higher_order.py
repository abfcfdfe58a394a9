"""The built-in functions that call another function, or read an attribute."""

import bisect
import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import z3

from submetric_checks.engines.kernel.python import library
from submetric_checks.engines.kernel.python.expressions import Expressions
from submetric_checks.engines.kernel.python.objects import (
    Cached,
    Cell,
    Closure,
    Method,
    Occasion,
    Once,
    Oracle,
    Partial,
)
from submetric_checks.engines.kernel.python.shapes import INT
from submetric_checks.engines.kernel.python.state import Scope
from submetric_checks.engines.kernel.python.values import (
    Dict,
    Record,
    Seq,
    Term,
    UnmodelledError,
    Value,
    described,
    equal,
    term,
)


def _map(state: Expressions, function: Value, xs: Value, /) -> Once:
    members = state.members(xs)
    made = state.at_each(members, lambda i: state.kept(state.call(function, members[i])))
    return state.once(made, xs, runs_code=True)


def _extreme(beats: Callable[[Term, Term], Term]) -> library.Model:
    def model(state: Expressions, first: Value, /, *more: Value, key: Value = None) -> Value:
        if more and key is None:
            return library.extreme(state, beats, first, *more)
        members = state.members((first, *more) if more else first)
        scores = members if key is None else _map(state, key, members).members
        return members[library.first_extreme(state, scores, beats)]

    return model


def _surely_has(owner: Value, name: Value) -> bool:
    """Whether it is a collection with this method."""
    content = owner.content if isinstance(owner, Cell) else owner
    is_dict = isinstance(content, Dict) and content.kind == "dict"
    return isinstance(name, str) and (
        (name == "__iter__" and isinstance(content, Seq | Dict)) or (name == "items" and is_dict)
    )


def _callable(state: Expressions, value: Value, /) -> Value:
    if isinstance(value, Record):
        value = state.attribute(value, "__call__")
    if not (callable(value) or isinstance(value, Closure | Partial | Method | Oracle | Cached)):
        raise UnmodelledError(f"asking whether {described(value)} can be called")
    return ~state.is_none(value) if isinstance(value, Oracle) else term(True)


def _partial(state: Expressions, function: Value, /, *given: Value, **named: Value) -> Partial:
    state.oblige("it is given a function", _callable(state, function))
    return Partial(function, given, named)


def _getattr(state: Expressions, owner: Value, name: Value, default: Value = None, /) -> Value:
    if not (isinstance(name, str) and (isinstance(owner, Record) or _surely_has(owner, name))):
        raise UnmodelledError(f"getattr of {described(owner)}")
    return state.attribute(owner, name)


def _len(state: Expressions, value: Value, /) -> Term:
    if not isinstance(value, Record):
        return library.length(state, value)
    size = INT.fit(state.call(state.attribute(value, "__len__")))
    state.oblige("the length is not negative", size >= 0)
    return size


def bisect_left(members: Sequence[Any], value: Any, key: Callable[[Any], Any]) -> int:
    """What the standard function does with a key. It is read in that one's place."""
    low, high = 0, len(members)
    while low < high:
        middle = (low + high) // 2
        if key(members[middle]) < value:
            low = middle + 1
        else:
            high = middle
    return low


def _bisect_left(state: Expressions, xs: Value, value: Value, /, *, key: Value = None) -> Term:
    if key is None:
        return library.MODELS[bisect.bisect_left](state, xs, value)
    if not isinstance(xs, Seq):
        raise UnmodelledError(f"a binary search with a key, of {described(xs)}")
    return state.call(bisect_left, xs, value, key)


def _cache(state: Expressions, function: Value, /) -> Value:
    state.oblige("it is given a function", _callable(state, function))
    if not state.contract.pure_caches:
        return Cached(function, state.new(Dict.empty()))
    state.caches += not state.scopes
    return Partial(_recomputed, (function, None if state.scopes else state.caches))


def _recomputed(state: Expressions, function: Value, cache: int | None, key: Value, /) -> Value:
    """A function that changes nothing, and reads nothing that can change, could return anew
    whatever it returned before. So a call of its cache is as a call of the function itself."""
    if not z3.is_expr(key) or z3.is_real(key):
        raise UnmodelledError("a cache whose key is not a whole number or an individual")
    outer, counters = state.occasion, state.counters
    allowance = None if cache is None else state.contract.allowances.get(cache)
    costs = allowance.costs(state.inputs) if allowance else {}
    with state.inside(Scope(len(state.cells))):
        state.occasion = Occasion(cache, key, state.new(term(0), name="the draws"))
        state.counters = counters | {name: state.new(term(0), name=name) for name in costs}
        try:
            value = state.kept(state.call(state.kept(function), key))
            if allowance:
                is_its_key = equal(key, allowance.key(state.inputs))
                for name, most in costs.items():
                    is_within = state.counters[name].content <= z3.If(is_its_key, most, 0)
                    state.oblige(f"cache {cache} keeps to its allowance of {name}", is_within)
            return value
        finally:
            state.occasion, state.counters = outer, counters


MODELS: dict[object, library.Model] = {
    functools.cache: _cache,
    functools.partial: _partial,
    _recomputed: _recomputed,
    map: _map,
    min: _extreme(operator.lt),
    max: _extreme(operator.gt),
    callable: _callable,
    getattr: _getattr,
    len: _len,
    bisect.bisect_left: _bisect_left,
}
