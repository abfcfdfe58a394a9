"""Python's values as solver terms. None of these ever changes.

A number, a truth value or an individual is one term, and a tuple is a tuple of values. A sequence
of any length is that length and a function of the index.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias

import z3

Term: TypeAlias = Any
Value: TypeAlias = Any

#: What an empty collection holds. It takes the shape of whatever it meets.
NOTHING = object()
#: An index at which to look at the shape of a collection's members.
PROBE = z3.Int("probe!")
#: How many quantifiers are being built, so that each has variables of its own.
DEPTH = ContextVar("depth", default=0)


class UnmodelledError(Exception):
    """The code does something that has no model here."""


def term(value: Value) -> Value:
    """Python's own numbers and truth values as terms. Anything else stays as it is."""
    if type(value) is bool:
        return z3.BoolVal(value)
    if type(value) is int:
        return z3.IntVal(value)
    if type(value) in (float, Fraction):
        return z3.RealVal(str(Fraction(value)))
    return tuple(map(term, value)) if type(value) is tuple else value


def number(value: Value) -> Term:
    if z3.is_bool(value):
        return z3.If(value, 1, 0)
    if not z3.is_arith(value):
        raise UnmodelledError(f"{described(value)} used as a number")
    return value


def integer(value: Value) -> Term:
    if not z3.is_int(number(value)):
        raise UnmodelledError("a number that need not be whole, used as a whole one")
    return number(value)


def described(value: Value) -> str:
    if z3.is_expr(value):
        return f"a value of sort {value.sort()}"
    return getattr(value, "__qualname__", None) or f"a {type(value).__name__}"


@contextmanager
def bound_name() -> Iterator[str]:
    token = DEPTH.set(DEPTH.get() + 1)
    try:
        yield f"bound!{DEPTH.get()}"
    finally:
        DEPTH.reset(token)


def each(low: Term, high: Term, body: Callable[..., Term]) -> Term:
    """`body` holds for all whole numbers in range(low, high), one for each of its parameters."""
    with bound_name() as name:
        indices = [z3.Int(f"{name}.{n}") for n in range(body.__code__.co_argcount)]
        inside = z3.And([z3.And(term(low) <= i, i < term(high)) for i in indices])
        holds = term(body(*indices))
        return holds if z3.is_true(holds) else z3.ForAll(indices, z3.Implies(inside, holds))


def some(low: Term, high: Term, body: Callable[[Term], Term]) -> Term:
    return z3.Not(each(low, high, lambda i: z3.Not(body(i))))


@dataclass(frozen=True, eq=False)
class Seq:
    """`kind` is "list", "tuple", "range", or "sequence" for any of them.

    A filtered sequence has a `source`, of pairs of whether a member was kept and the member.
    """

    size: Term
    at: Callable[[Term], Value]
    kind: str = "sequence"
    source: "Seq | None" = None

    @staticmethod
    def of(*members: Value) -> "Seq":
        def at(index: Term) -> Value:
            found = NOTHING
            for place, member in reversed(list(enumerate(members))):
                found = either(index == place, term(member), found)
            return found

        return Seq(z3.IntVal(len(members)), at)

    def __getitem__(self, index: Value) -> Value:
        """Outside the sequence the value means nothing: no index wraps, and no slice is cut."""
        if not isinstance(index, slice):
            return self.at(term(index))
        stop = self.size if index.stop is None else term(index.stop)
        if index.start is None:
            return Seq(stop, self.at, self.kind)
        return Seq(stop - index.start, lambda i: self.at(i + index.start), self.kind)

    def __iter__(self) -> Iterator[Value]:
        raise TypeError("a sequence of any length cannot be iterated; use `each` or `every`")

    def __add__(self, other: "Seq") -> "Seq":
        def at(i: Term) -> Value:
            return either(i < self.size, self.at(i), other.at(i - self.size))

        return Seq(self.size + other.size, at, self.kind)

    def every(self, holds: Callable[[Value], Term]) -> Term:
        if self.source is not None:
            return self.source.every(lambda pair: z3.Implies(pair[0], holds(pair[1])))
        if self.at(PROBE) is NOTHING:
            return z3.BoolVal(True)
        if (size := known(self.size)) is not None and size <= 4:
            return z3.And([term(holds(self[i])) for i in range(size)])
        return each(0, self.size, lambda i: holds(self.at(i)))

    def has(self, member: Value) -> Term:
        return z3.Not(self.every(lambda other: z3.Not(equal(member, other))))

    def is_distinct(self) -> Term:
        return each(0, self.size, lambda i, j: z3.Implies(equal(self[i], self[j]), i == j))


@dataclass(frozen=True, eq=False)
class Dict:
    """`keys` are in the order of insertion. `kind` is "dict", "set" or "counter"."""

    keys: Seq
    has: Callable[[Value], Term]
    at: Callable[[Value], Value]
    position: Callable[[Value], Term]
    kind: str = "dict"

    @staticmethod
    def empty() -> "Dict":
        return Dict(Seq.of(), lambda _: z3.BoolVal(False), lambda _: NOTHING, lambda _: term(0))

    @property
    def size(self) -> Term:
        return self.keys.size

    def __getitem__(self, key: Value) -> Value:
        return self.at(term(key))

    def stored(self, key: Value, value: Value) -> "Dict":
        return Dict(
            replace(self.keys + Seq.of(key), size=self.size + z3.If(self.has(key), 0, 1)),
            lambda k: z3.Or(equal(k, key), self.has(k)),
            lambda k: either(equal(k, key), value, self.at(k)),
            lambda k: z3.If(self.has(k), self.position(k), self.size),
            self.kind,
        )


@dataclass(frozen=True, eq=False)
class Map:
    """A function of mathematics: it has one value everywhere, and calling it costs nothing."""

    at: Callable[..., Value]

    def __call__(self, *arguments: Value) -> Value:
        return term(self.at(*map(term, arguments)))


@dataclass(frozen=True, eq=False)
class Record:
    """An instance of `cls`, or with None of any class, whose attributes are never set again."""

    cls: type | None
    fields: Mapping[str, Value]

    def __getattr__(self, name: str) -> Value:
        try:
            return self.fields[name]
        except KeyError:
            raise AttributeError(name) from None


def known(value: Term) -> int | None:
    """The value of a whole number or a truth value, if it is the same on every input."""
    simple = z3.simplify(value)
    if z3.is_int_value(simple):
        return int(simple.as_long())
    return True if z3.is_true(simple) else False if z3.is_false(simple) else None


def _alike(a: Value, b: Value) -> bool:
    both_terms = z3.is_expr(a) and z3.is_expr(b)
    return bool(both_terms and (a.sort() == b.sort() or (z3.is_arith(a) and z3.is_arith(b))))


def either(condition: Term, a: Value, b: Value) -> Value:
    """`a if condition else b`, for two values of one shape."""
    a, b = term(a), term(b)
    if a is b or a is NOTHING or b is NOTHING:
        return b if a is NOTHING else a

    def pointwise(f: Callable[..., Value], g: Callable[..., Value]) -> Callable[..., Value]:
        return lambda *at: either(condition, f(*at), g(*at))

    match a, b:
        case _ if _alike(a, b):
            return z3.If(condition, a, b)
        case tuple(), tuple() if len(a) == len(b):
            return tuple(either(condition, x, y) for x, y in zip(a, b, strict=True))
        case Seq(), Seq():
            kind = a.kind if a.kind == b.kind else "sequence"
            return Seq(z3.If(condition, a.size, b.size), pointwise(a.at, b.at), kind)
        case Dict(), Dict() if a.kind == b.kind:
            parts = (
                pointwise(a.has, b.has),
                pointwise(a.at, b.at),
                pointwise(a.position, b.position),
            )
            return Dict(either(condition, a.keys, b.keys), *parts, a.kind)
        case Map(), Map():
            return Map(pointwise(a.at, b.at))
        case Record(), Record() if a.cls is b.cls and a.fields.keys() == b.fields.keys():
            fields = {name: either(condition, x, b.fields[name]) for name, x in a.fields.items()}
            return Record(a.cls, fields)
    raise UnmodelledError(f"{described(a)} and {described(b)} in one place")


def equal(a: Value, b: Value) -> Term:
    """Python's `==`, for terms and tuples of them."""
    a, b = term(a), term(b)
    if a is NOTHING or b is NOTHING:
        return z3.BoolVal(False)
    if _alike(a, b):
        return a == b
    if type(a) is tuple and type(b) is tuple:
        return z3.And(len(a) == len(b), *map(equal, a, b))
    return number(a) == number(b)


def same(a: Value, b: Value) -> Term:
    """The two have the same contents, in the same order."""
    a, b = term(a), term(b)
    match a, b:
        case Seq(), Seq():
            return z3.And(a.size == b.size, each(0, a.size, lambda i: same(a[i], b[i])))
        case Dict(), Dict():
            return z3.And(same(a.keys, b.keys), a.keys.every(lambda k: same(a[k], b[k])))
        case tuple(), tuple():
            return z3.And(len(a) == len(b), *map(same, a, b))
    return equal(a, b)


def terms_of(value: Value) -> Sequence[Term]:
    """The terms of a dictionary's key."""
    if type(value) is tuple:
        return [each_term for part in value for each_term in terms_of(part)]
    if not z3.is_expr(value):
        raise UnmodelledError(f"{described(value)} as a key")
    return [value]


def holds_collections(value: Value) -> bool:
    """Whether some part of it could be changed in place."""
    match value:
        case tuple():
            return any(map(holds_collections, value))
        case Record():
            return any(map(holds_collections, value.fields.values()))
    return isinstance(value, Seq | Dict)


def is_nested(collection: Value) -> bool:
    if isinstance(collection, Dict):
        key = collection.keys.at(PROBE)
        return key is not NOTHING and holds_collections(collection.at(key))
    return isinstance(collection, Seq) and holds_collections(collection.at(PROBE))
