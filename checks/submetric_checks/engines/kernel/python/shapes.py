"""Shapes: the types of a contract. Each can make a value about which nothing else is known."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import z3

from submetric_checks.engines.kernel.python.values import (
    NOTHING,
    PROBE,
    Dict,
    Map,
    Record,
    Seq,
    Term,
    UnmodelledError,
    Value,
    bound_name,
    described,
    each,
    equal,
    term,
    terms_of,
)


class Shape:
    def fresh(self, name: str, *at: Term) -> Value:
        """Any value of this shape: one for each value of the terms `at`."""
        raise NotImplementedError

    def is_valid(self, value: Value) -> Term:
        """What is true of every real value of this shape, such as that no length is negative."""
        return z3.BoolVal(True)

    def fit(self, value: Value) -> Value:
        """The value, with no more known of its type than this shape says."""
        if value is NOTHING:
            return self.fresh(f"nothing!{self}")
        fitted = self._fit(term(value))
        if fitted is None:
            raise UnmodelledError(f"{described(value)} where {self} is declared or was before")
        return fitted

    def _fit(self, value: Value) -> Value:
        return None


@dataclass(frozen=True, repr=False)
class Scalar(Shape):
    sort: z3.SortRef

    def __repr__(self) -> str:
        return str(self.sort)

    def fresh(self, name: str, *at: Term) -> Value:
        return z3.Function(name, *(index.sort() for index in at), self.sort)(*at)

    def _fit(self, value: Value) -> Value:
        if z3.is_int(value) and self.sort == z3.RealSort():
            return z3.ToReal(value)
        return value if z3.is_expr(value) and value.sort() == self.sort else None


INT, BOOL = Scalar(z3.IntSort()), Scalar(z3.BoolSort())
#: An int, a fraction or a finite float. Arithmetic on it is exact.
REAL = Scalar(z3.RealSort())
#: Any hashable value. Code can only compare it for equality.
INDIVIDUAL = Scalar(z3.DeclareSort("Individual"))


class _Text(Shape):
    def fresh(self, name: str, *at: Term) -> Value:
        return self

    def _fit(self, value: Value) -> Value:
        return self if isinstance(value, str | _Text) else None


#: A string that is only handed on, such as a name for an error message.
TEXT = _Text()


class TupleOf(Shape):
    def __init__(self, *parts: Shape) -> None:
        self.parts = parts

    def __repr__(self) -> str:
        return f"TupleOf{self.parts}"

    def fresh(self, name: str, *at: Term) -> Value:
        return tuple(part.fresh(f"{name}.{n}", *at) for n, part in enumerate(self.parts))

    def is_valid(self, value: Value) -> Term:
        return _all([part.is_valid(x) for part, x in zip(self.parts, value, strict=True)])

    def _fit(self, value: Value) -> Value:
        if type(value) is not tuple or len(value) != len(self.parts):
            return None
        return tuple(part.fit(x) for part, x in zip(self.parts, value, strict=True))


@dataclass(frozen=True)
class SequenceOf(Shape):
    """A list, a tuple or a range, unless `kind` says which."""

    member: Shape
    kind: str = "sequence"

    def fresh(self, name: str, *at: Term) -> Value:
        size = INT.fresh(f"{name}.size", *at)
        return Seq(size, lambda i: self.member.fresh(f"{name}.at", *at, i), self.kind)

    def is_valid(self, value: Value) -> Term:
        return _all([value.size >= 0, value.every(self.member.is_valid)])

    def _fit(self, value: Value) -> Value:
        given = replace(Seq.of(*value), kind="tuple") if type(value) is tuple else value
        if not isinstance(given, Seq) or self.kind not in ("sequence", given.kind):
            return None
        self.member.fit(given.at(PROBE))
        return Seq(given.size, lambda i: self.member.fit(given.at(i)), self.kind, given.source)


@dataclass(frozen=True)
class ListOf(SequenceOf):
    kind: str = "list"


@dataclass(frozen=True)
class IterableOf(SequenceOf):
    """An argument that is not a string, and that can be gone through once."""


@dataclass(frozen=True)
class DictOf(Shape):
    key: Shape
    value: Shape
    kind: str = "dict"

    def fresh(self, name: str, *at: Term) -> Value:
        def part(shape: Shape, suffix: str) -> Callable[[Value], Value]:
            return lambda k: shape.fresh(f"{name}.{suffix}", *at, *terms_of(self.key.fit(k)))

        keys = SequenceOf(self.key).fresh(f"{name}.keys", *at)
        return Dict(keys, part(BOOL, "has"), part(self.value, "at"), part(INT, "place"), self.kind)

    def is_valid(self, value: Value) -> Term:
        keys, place = value.keys, value.position

        def is_listed(k: Value) -> Term:
            at_its_place = (place(k) >= 0) & (place(k) < keys.size) & equal(keys[place(k)], k)
            return z3.Implies(value.has(k), _all([at_its_place, self.value.is_valid(value[k])]))

        are_held = each(0, keys.size, lambda i: value.has(keys[i]) & (place(keys[i]) == i))
        return z3.And(keys.size >= 0, are_held, for_any(self.key, is_listed))

    def _fit(self, value: Value) -> Value:
        if not isinstance(value, Dict) or value.kind != self.kind:
            return None
        keys = SequenceOf(self.key).fit(value.keys)
        self.value.fit(value.at(keys.at(PROBE)))
        return replace(value, keys=keys, at=lambda k: self.value.fit(value.at(k)))


class MapOf(Shape):
    """A function of mathematics. The last shape is that of its values."""

    def __init__(self, *shapes: Shape) -> None:
        self.takes, self.gives = TupleOf(*shapes[:-1]), shapes[-1]

    def fresh(self, name: str, *at: Term) -> Value:
        return Map(lambda *given: self.gives.fresh(name, *at, *terms_of(self.takes.fit(given))))

    def _fit(self, value: Value) -> Value:
        if not isinstance(value, Map):
            return None
        return Map(lambda *given: self.gives.fit(value(*self.takes.fit(given))))


class Object(Shape):
    """An instance of `cls`, or of any class, whose attributes stay as these."""

    def __init__(self, cls: type | None = None, /, **fields: Shape) -> None:
        self.cls, self.fields = cls, fields

    def __repr__(self) -> str:
        return f"Object({', '.join(self.fields)})"

    def fresh(self, name: str, *at: Term) -> Value:
        return Record(self.cls, {n: s.fresh(f"{name}.{n}", *at) for n, s in self.fields.items()})

    def is_valid(self, value: Value) -> Term:
        return _all([shape.is_valid(value.fields[name]) for name, shape in self.fields.items()])

    def _fit(self, value: Value) -> Value:
        if not isinstance(value, Record) or self.cls not in (None, value.cls):
            return None
        if not self.fields.keys() <= value.fields.keys():
            return None
        return Record(self.cls, {n: shape.fit(value.fields[n]) for n, shape in self.fields.items()})


def for_any(shape: Shape, body: Callable[..., Term]) -> Term:
    """`body` holds for all values of a scalar or tuple shape, one for each of its parameters."""
    with bound_name() as name:
        values = tuple(shape.fresh(f"{name}.{n}") for n in range(body.__code__.co_argcount))
        return z3.ForAll(terms_of(values), term(body(*values)))


def shape_of(value: Value) -> Shape:
    match value:
        case z3.ExprRef():
            return Scalar(value.sort())
        case tuple():
            return TupleOf(*map(shape_of, value))
        case Seq():
            return SequenceOf(shape_of(value.at(PROBE)), value.kind)
        case Dict():
            key = value.keys.at(PROBE)
            return DictOf(shape_of(key), shape_of(value.at(key)), value.kind)
        case Record():
            return Object(value.cls, **{name: shape_of(x) for name, x in value.fields.items()})
    if value is NOTHING:
        raise UnmodelledError("an empty collection whose shape is not among the contract's locals")
    raise UnmodelledError(f"{described(value)} where a loop or a collection needs plain data")


def _all(conditions: list[Term]) -> Term:
    needed = [condition for condition in conditions if not z3.is_true(condition)]
    return z3.And(needed) if needed else z3.BoolVal(True)
