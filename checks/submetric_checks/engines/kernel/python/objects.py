"""What has an identity: lists and dicts that can change, iterators, functions and their frames."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from types import FunctionType

import z3

from submetric_checks.engines.kernel.python.contracts import Function
from submetric_checks.engines.kernel.python.source import Definition
from submetric_checks.engines.kernel.python.values import (
    Dict,
    Map,
    Record,
    Seq,
    Term,
    UnmodelledError,
    Value,
    described,
)


@dataclass(eq=False)
class Cell:
    """A list or dict that the code may change, or a count of questions. Aliases share one cell.

    Other collections hold copies of it, not the cell. So it is `sealed` once a copy is kept, and
    can then change no more. Its members can change in place only while it `owns` them: nothing else
    refers to any, and no two are the same. `name` is the first variable that held it.
    """

    content: Value
    born: int
    owns: bool = False
    sealed: bool = False
    iterations: int = 0
    name: str = ""


@dataclass(eq=False)
class Once:
    """An iterator. Its members are worked out at once, so it must be used before anything changes.

    `clock` is None if no change can affect it. `reads` are the cells that it goes through.
    """

    members: Seq
    scope: object
    clock: int | None
    reads: Sequence[Cell] = ()
    runs_code: bool = False
    used: bool = False


@dataclass(eq=False)
class Frame:
    """One scope. `home` is the real function whose closure and globals lie beyond its parents."""

    title: str
    names: frozenset[str]
    home: FunctionType
    parent: "Frame | None" = None
    variables: dict[str, Value] = field(default_factory=dict)
    finished: bool = False

    def owner_of(self, name: str) -> "Frame | None":
        return self if name in self.names else self.parent and self.parent.owner_of(name)


@dataclass(frozen=True, eq=False)
class Closure:
    definition: Definition
    frame: Frame


@dataclass(frozen=True, eq=False)
class Partial:
    """A function with its first arguments given: a `partial`, or a bound method."""

    function: Value
    arguments: tuple[Value, ...]
    keywords: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Method:
    """A method of a list or dict."""

    owner: Value
    name: str


@dataclass(frozen=True, eq=False)
class Cached:
    function: Value
    memo: Cell


@dataclass(frozen=True, eq=False)
class Oracle:
    """An argument that is known only by its `Function` shape."""

    shape: Function
    name: str


@dataclass(frozen=True, eq=False)
class Occasion:
    """Code that runs at most once: the outermost, or a cached function's at one key.

    `cache` is 0 for the first. It counts the caches from 1, and is None for one made in a loop.
    `draws` counts the calls of random arguments so far.
    """

    cache: int | None
    key: Term
    draws: Cell


def with_parts(value: Value, change: Callable[[Value], Value]) -> Value:
    """The value, with `change` applied to each value that it directly refers to."""
    match value:
        case tuple():
            return tuple(map(change, value))
        case Record():
            return Record(value.cls, {name: change(x) for name, x in value.fields.items()})
        case Method():
            return Method(change(value.owner), value.name)
        case Partial():
            keywords = {name: change(x) for name, x in value.keywords.items()}
            return Partial(change(value.function), change(value.arguments), keywords)
    return value


#: Each has no term of its own, or else `with_parts` reaches all that it has.
_SUBSTITUTED_BY_PARTS = (type, Oracle, Record, Method, Partial)


def substituted(value: Value, variable: Term, by: Term) -> Value:
    """A member of a comprehension, at another index."""

    def inside(part: Value) -> Value:
        return substituted(part, variable, by)

    def after(function: Callable[..., Value]) -> Callable[..., Value]:
        return lambda *at: inside(function(*at))

    match value:
        case z3.ExprRef():
            return z3.substitute(value, (variable, by))
        case Seq():
            return Seq(inside(value.size), after(value.at), value.kind, inside(value.source))
        case Dict():
            parts = after(value.has), after(value.at), after(value.position)
            return Dict(inside(value.keys), *parts, value.kind)
        case Map():
            return Map(after(value.at))
        case Closure(definition, frame):
            variables = {name: inside(x) for name, x in frame.variables.items()}
            return Closure(definition, replace(frame, variables=variables))
        case _ if is_dataclass(value) and not isinstance(value, _SUBSTITUTED_BY_PARTS):
            raise UnmodelledError(f"{described(value)} as a member of a comprehension")
    return with_parts(value, inside)


def shown(value: Value) -> Value:
    """What a contract sees of a variable: its contents now."""
    match value:
        case Cell():
            return value.content
        case Cached():
            return value.memo.content
        case Once():
            return value.members
    return with_parts(value, shown)
