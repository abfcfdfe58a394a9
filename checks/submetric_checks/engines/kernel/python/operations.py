"""Operators, subscripts, and the methods of lists and dicts."""

import ast
import operator
from dataclasses import replace

import z3

from submetric_checks.engines.kernel.python.conversions import Converted, product_or_quotient
from submetric_checks.engines.kernel.python.library import first_extreme
from submetric_checks.engines.kernel.python.objects import Cell, Once
from submetric_checks.engines.kernel.python.shapes import INT, DictOf, for_any, shape_of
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
    either,
    equal,
    holds_collections,
    integer,
    is_nested,
    known,
    number,
    same,
    term,
    terms_of,
)

_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_LOGIC = {ast.BitAnd: z3.And, ast.BitOr: z3.Or, ast.BitXor: z3.Xor}
_ORDERS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}


def binary(state: State, op: ast.operator, left: Value, right: Value) -> Value:
    a, b = state.read(left), state.read(right)
    match op, a, b:
        case _, Converted(), _:
            return product_or_quotient(state, op, a, b)
        case ast.Add(), tuple(), tuple():
            return a + b
        case ast.Add(), Seq(kind="list"), Seq(kind="list"):
            return state.new(a + b)
        case ast.Mult(), Seq(kind="list"), _ if known(a.size) == 1:
            count = integer(b)
            return state.new(Seq(z3.If(count > 0, count, 0), lambda _: a[0], "list"))
        case ast.BitOr(), Dict(kind="dict"), Dict(kind="dict"):
            return state.new(_updated(state, a, b))
        case _ if type(op) in _LOGIC and z3.is_bool(a) and z3.is_bool(b):
            return _LOGIC[type(op)](a, b)
        case _ if type(op) in _ARITHMETIC:
            return _ARITHMETIC[type(op)](number(a), number(b))
        case ast.Div(), _, _:
            state.oblige("the divisor is not 0", number(b) != 0)
            return (z3.ToReal(number(a)) if z3.is_int(number(a)) else a) / number(b)
        case ast.FloorDiv() | ast.Mod(), _, _:
            state.oblige("the divisor is above 0", integer(b) > 0)
            return integer(a) % integer(b) if isinstance(op, ast.Mod) else integer(a) / integer(b)
        case ast.Pow(), _, _ if known(integer(b)) == 2:
            return number(a) * number(a)
    raise UnmodelledError(f"{type(op).__name__} of {described(a)} and {described(b)}")


def _updated(state: State, old: Dict, new: Dict) -> Dict:
    if new.keys.at(PROBE) is NOTHING:
        return old
    shape = shape_of(new.keys.at(PROBE))
    both = state.fresh(DictOf(shape, INT), "updated")

    def keeps_order(j: Value, k: Value) -> Term:
        are_new = z3.And(new.has(j), new.has(k), ~old.has(j), ~old.has(k))
        before = new.position(j) < new.position(k)
        return z3.Implies(are_new, before == (both.position(j) < both.position(k)))

    state.assume(
        for_any(shape, lambda k: both.has(k) == (old.has(k) | new.has(k))),
        for_any(shape, lambda k: z3.Implies(old.has(k), both.position(k) == old.position(k))),
        for_any(shape, keeps_order),
        both.size >= old.size,
        both.size <= old.size + new.size,
    )
    return Dict(both.keys, both.has, lambda k: either(new.has(k), new[k], old[k]), both.position)


def compare(state: State, op: ast.cmpop, left: Value, right: Value) -> Term:
    match op:
        case ast.NotEq() | ast.NotIn() | ast.IsNot():
            opposite = {ast.NotEq: ast.Eq, ast.NotIn: ast.In, ast.IsNot: ast.Is}[type(op)]
            return z3.Not(compare(state, opposite(), left, right))
        case ast.Eq():
            return _equal(state, state.read(left), state.read(right))
        case ast.In() if isinstance(held := state.read(right), Dict):
            return held.has(_key(left))
        case ast.In() if isinstance(right, tuple):
            return z3.Or([_equal(state, left, member) for member in right])
        case ast.In():
            return state.members(right).has(_key(left))
        case ast.Is() if right is None:
            if z3.is_expr(left) and not (z3.is_arith(left) or z3.is_bool(left)):
                raise UnmodelledError("asking whether an individual is None")
            return state.is_none(left)
        case _ if type(op) in _ORDERS:
            return _ORDERS[type(op)](number(left), number(right))
    raise UnmodelledError("`is`, except with None")


def _equal(state: State, a: Value, b: Value) -> Term:
    match a, b:
        case Dict(kind="counter"), Dict(kind="counter"):
            state.oblige(
                "nothing is counted twice in the second", b.keys.every(lambda k: b[k] == 1)
            )
            return a.keys.every(lambda k: b.has(k) & (a[k] == 1)) & b.keys.every(a.has)
        case Dict(kind="set"), Dict(kind="set"):
            return a.keys.every(b.has) & b.keys.every(a.has)
        case str(), str():
            return term(a == b)
    return equal(a, b)


def _key(value: Value) -> Value:
    terms_of(value)
    return value


def _index(state: State, members: Seq, index: Value, *, past_the_end: int = 0) -> Term:
    """Only a constant counts from the end. Any other index must be shown not to be negative."""
    place = integer(index)
    if (known(place) or 0) < 0:
        place = members.size + place
    state.oblige("the index is in range", (place >= 0) & (place < members.size + past_the_end))
    return place


def _ends(state: State, members: Seq, part: slice) -> tuple[Term, Term]:
    start, stop = (
        default if end is None else _index(state, members, end, past_the_end=1)
        for end, default in ((part.start, term(0)), (part.stop, members.size))
    )
    state.oblige("the slice does not end before it starts", start <= stop)
    return start, stop


def item(state: State, content: Value, index: Value) -> Value:
    """`content[index]`."""
    match content, index:
        case tuple(), z3.ExprRef() if (place := known(integer(index))) is not None:
            if not -len(content) <= place < len(content):
                state.oblige("the index is in range", False)
                raise PathEnds
            return content[place]
        case tuple(), _:
            return item(state, replace(state.members(content), kind="tuple"), index)
        case Seq(), slice():
            start, stop = _ends(state, content, index)
            return state.new(content[start:stop]) if content.kind == "list" else content[start:stop]
        case Seq(), _:
            found = content[_index(state, content, index)]
        case Dict(kind="dict" | "counter"), _:
            state.oblige("the key is present", content.has(_key(index)))
            found = content[index]
        case _:
            raise UnmodelledError(f"a subscript of {described(content)}")
    if found is NOTHING:
        raise PathEnds  # the collection is empty, so the obligation above says this is not reached
    return found


def is_unshared(value: Value) -> bool:
    """Whether a collection that takes this as a member is the only way to it."""
    if isinstance(value, Cell):
        return not (value.name or value.sealed)
    return not isinstance(value, Seq | Dict)


def changed(
    state: State, content: Value, name: str, *arguments: Value
) -> tuple[Value, Value, bool]:
    """A method's new contents and its result, and whether all that it put in was unshared."""
    alone = all(map(is_unshared, arguments))
    match content, name, arguments:
        case Seq(kind="list"), "append", (member,):
            return content + Seq.of(state.kept(member)), None, alone
        case Seq(kind="list"), "insert", (index, member):
            place = _index(state, content, index, past_the_end=1)
            return content[:place] + Seq.of(state.kept(member)) + content[place:], None, alone
        case Seq(kind="list"), "extend", (more,) if not isinstance(more, Once):  # it may read this
            return changed(state, content, "__setitem__", slice(content.size, None), more)
        case Seq(kind="list"), "__setitem__", (slice() as part, more):
            alone = isinstance(more, Cell) and more.owns and is_unshared(more)
            start, stop = _ends(state, content, part)
            new = state.members(more)
            whole = content[:start] + (new if part.stop is None else new + content[stop:])
            return whole, None, alone or not is_nested(new)
        case Seq(kind="list"), "__setitem__", (index, member):
            return replaced(content, _index(state, content, index), state.kept(member)), None, alone
        case Seq(kind="list"), "pop", () | (_,):
            place = _index(state, content, arguments[0] if arguments else term(-1))
            member, rest = item(state, content, place), content[:place]
            if arguments:  # under a new name, since a solver cannot search by a shifted index
                shifted, rest = rest + content[place + 1 :], state.fresh(shape_of(content), "rest")
                state.assume(same(rest, shifted))
            return rest, member, not holds_collections(member)
        case Dict(kind="dict"), "__setitem__", (key, value):
            return content.stored(_key(key), state.kept(value)), None, alone
        case Dict(kind="dict"), "update", (more,) if isinstance(new := state.read(more), Dict):
            if new.kind == "dict":
                return _updated(state, content, new), None, not is_nested(new)
        case Dict(kind="set"), "add", (key,):
            return content.stored(_key(key), term(0)), None, True
    raise UnmodelledError(f"the method {name} of {described(content)}, with these arguments")


def replaced(content: Seq | Dict, index: Value, member: Value) -> Value:
    """With another member at an index or key that it has."""
    if isinstance(content, Seq):
        index = content.size + index if (known(index) or 0) < 0 else index
        return Seq(content.size, lambda i: either(i == index, member, content[i]), content.kind)
    return replace(content, at=lambda k: either(equal(k, index), member, content[k]))


CHANGING = ("append", "insert", "extend", "pop", "update", "add", "__setitem__")


def method(state: State, owner: Value, name: str, *arguments: Value) -> Value:
    if name in CHANGING:
        content = owner.content if isinstance(owner, Cell) else owner
        content, result, stays_owner = changed(state, content, name, *arguments)
        state.write(owner, content)
        if not stays_owner:
            state.disown(owner)
        return result
    content = state.read(owner)
    match content, name, arguments:
        case _, "__getitem__", (index,):
            return item(state, content, index)
        case Dict(kind="dict"), "keys" | "values" | "items", ():
            keys, at = content.keys, content.at
            parts = {"keys": lambda k: k, "values": at, "items": lambda k: (k, at(k))}
            return state.once(Seq(keys.size, lambda i: _unless_empty(parts[name], keys[i])), owner)
        case Seq(kind="list"), "index", (member,):
            state.oblige("the member is in the list", content.has(_key(member)))
            place = state.fresh(INT, "place")
            is_there = z3.And(place >= 0, place < content.size, equal(content[place], member))
            state.assume(is_there, ~content[:place].has(member))
            return place
        case Dict(kind="dict"), "get", (key, default):
            return either(content.has(_key(key)), content[key], state.kept(default))
        case Dict(kind="counter"), "most_common", (count,) if known(integer(count)) == 1:
            counts = Seq(content.size, lambda i: _unless_empty(content.at, content.keys[i]))
            key = content.keys[first_extreme(state, counts, operator.gt)]
            return state.new(replace(Seq.of((key, content[key])), kind="list"))
    raise UnmodelledError(f"the method {name} of {described(content)}, with these arguments")


def _unless_empty(part: Value, key: Value) -> Value:
    return key if key is NOTHING else part(key)
