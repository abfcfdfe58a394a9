"""Expressions, and the names and attributes in them."""

import ast
import dataclasses
import inspect
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from types import FunctionType, ModuleType, UnionType
from typing import TypeVar

import z3

from submetric_checks.engines.kernel.python import arrays, conversions, library, operations
from submetric_checks.engines.kernel.python.objects import (
    Cell,
    Closure,
    Frame,
    Method,
    Partial,
    shown,
    with_parts,
)
from submetric_checks.engines.kernel.python.shapes import TEXT
from submetric_checks.engines.kernel.python.source import assigned, first_line
from submetric_checks.engines.kernel.python.state import State
from submetric_checks.engines.kernel.python.values import (
    NOTHING,
    Dict,
    Record,
    Seq,
    Term,
    UnmodelledError,
    Value,
    described,
    number,
    term,
)

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

#: The classes that a collection of each kind may have.
_CLASSES: dict[str, tuple[type, ...]] = {
    **{cls.__name__.lower(): (cls,) for cls in (list, tuple, range, dict, set, Counter)},
    "sequence": (list, tuple, range),
}


def constant(value: object) -> Value:
    """A real Python value that the code refers to. It must be one that cannot change."""
    if type(value) in (bool, int, float, Fraction) and value - value == 0:  # type: ignore[operator]
        return term(value)
    if type(value) is tuple:
        return tuple(map(constant, value))
    is_code = isinstance(value, FunctionType | ModuleType | type | TypeVar | UnionType)
    if is_code or value is None or type(value) is str or inspect.isbuiltin(value):
        return value
    if any(value is modelled for modelled in library.MODELS):
        return value
    raise UnmodelledError(f"a {type(value).__name__} from outside the function")


def has_no_hooks(cls: type) -> bool:
    """It has nothing of its own in how an instance is allocated, read or freed."""
    hooks = ("__new__", "__getattribute__", "__getattr__", "__del__")
    are_usual = (getattr(cls, hook, None) is getattr(object, hook, None) for hook in hooks)
    return type(cls) is type and "__slots__" not in vars(cls) and all(are_usual)


def is_plain_dataclass(cls: type) -> bool:
    """Frozen, and made by the `__init__` that `dataclass` writes."""
    return (
        has_no_hooks(cls)
        and "__dataclass_fields__" in vars(cls)
        and vars(cls)["__dataclass_params__"].frozen
        and getattr(vars(cls).get("__init__"), "__code__", constant.__code__).co_filename
        == "<string>"
        and all(f.init and not hasattr(vars(cls).get(f.name), "__get__") for f in _fields(cls))
        and len(_fields(cls)) == len(vars(cls)["__dataclass_fields__"])
    )


def _fields(cls: type) -> tuple[dataclasses.Field[object], ...]:
    return dataclasses.fields(cls)


def _has_method(content: Value, name: str) -> bool:
    classes = () if content is NOTHING else _CLASSES[content.kind]
    return bool(classes) and all(callable(getattr(cls, name, None)) for cls in classes)


class Expressions(State):
    def call(self, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
        raise NotImplementedError

    def loop_for(self, node: Comprehension, frame: Frame) -> Value:
        """The value of a comprehension for which the contract has a `Loop`, or else None."""
        raise NotImplementedError

    def evaluate(self, node: ast.expr, frame: Frame) -> Value:
        def value_of(part: ast.expr | None) -> Value:
            return part and self.evaluate(part, frame)

        match node:
            case ast.Constant(value):
                return constant(value)
            case ast.Name(name):
                return self._look_up(name, frame)
            case ast.Attribute(owner, name):
                return self.attribute(value_of(owner), name)
            case ast.NamedExpr(target, source):
                self.assign(target, value := value_of(source), frame)
                return value
            case ast.Tuple(parts):
                return self._spread(parts, frame)
            case ast.List(parts):
                return self._list(parts, frame)
            case ast.Dict(keys, values) if None not in keys:
                made = self.new(Dict.empty(), owns=True)
                for key, entry in zip(keys, values, strict=True):
                    operations.method(self, made, "__setitem__", value_of(key), value_of(entry))
                return made
            case ast.UnaryOp(ast.Not(), operand):
                return z3.Not(library.truth(self, value_of(operand)))
            case ast.UnaryOp(ast.USub(), operand):
                return -number(value_of(operand))
            case ast.BinOp(left, op, right):
                return operations.binary(self, op, value_of(left), value_of(right))
            case ast.BoolOp(op, [*firsts, last]):
                for first in firsts:
                    if self.is_true(value := value_of(first)) == isinstance(op, ast.Or):
                        return term(isinstance(op, ast.Or)) if z3.is_bool(value) else value
                return value_of(last)
            case ast.Compare(left, ops, rights):
                before = value_of(left)
                for comparison, right in zip(ops, rights, strict=True):
                    holds = operations.compare(self, comparison, before, before := value_of(right))
                    if right is not rights[-1] and not self.decide(holds):
                        return term(False)
                return holds
            case ast.IfExp(test, yes, no):
                return value_of(yes if self.is_true(value_of(test)) else no)
            case ast.Slice(lower, upper, None):
                return slice(value_of(lower), value_of(upper))
            case ast.Subscript(ast.Subscript() as inner, index):
                owner, _, member = self.member(inner, frame)
                return self._item(member, self._undisturbed(owner, index, frame))
            case ast.Subscript(whole, index):
                return self._item(value_of(whole), value_of(index))
            case ast.JoinedStr(parts):
                for part in (part for part in parts if isinstance(part, ast.FormattedValue)):
                    written = value_of(part.value)
                    is_individual = z3.is_expr(written) and (
                        written.sort().kind() == z3.Z3_UNINTERPRETED_SORT
                    )
                    is_a_message = self.contract.may_warn and (
                        z3.is_arith(written) or written is TEXT
                    )
                    if part.format_spec or not (is_individual or is_a_message):
                        raise UnmodelledError("an f-string of other than individuals")
                return TEXT
            case ast.Lambda():
                return self.closure(node, frame)
            case ast.Call(ast.Attribute(ast.Subscript() as inner, name), parts, []) if (
                name in operations.CHANGING
            ):
                return self.change_member(inner, name, parts, frame)
            case ast.Call(callee, parts, named) if all(keyword.arg for keyword in named):
                function, arguments = value_of(callee), self._spread(parts, frame)
                keywords = {str(keyword.arg): value_of(keyword.value) for keyword in named}
                return self.call(function, *arguments, **keywords)
            case _ if isinstance(node, Comprehension):
                return self.loop_for(node, frame) or self._comprehension(node, frame)
        raise UnmodelledError(f"`{first_line(node)}`")

    def is_true(self, value: Value) -> bool:
        return self.decide(library.truth(self, value))

    # Names and attributes

    def _look_up(self, name: str, frame: Frame) -> Value:
        if owner := frame.owner_of(name):
            if name not in owner.variables:
                raise UnmodelledError(f"{name}, which may have no value here")
            return owner.variables[name]
        home = frame.home

        def find() -> object:
            if name in (free := home.__code__.co_freevars) and home.__closure__:
                return home.__closure__[free.index(name)].cell_contents
            builtins = home.__builtins__  # type: ignore[attr-defined, unused-ignore]
            return home.__globals__.get(name, builtins.get(name, NOTHING))

        return constant(self.watched((home, name), find))

    def attribute(self, owner: Value, name: str) -> Value:
        match owner:
            case Record() if name in owner.fields:
                return owner.fields[name]
            case Record(cls=type() as cls) if has_no_hooks(cls):
                found = self.static(cls, name)
                if isinstance(found, property):
                    return self.call(constant(found.fget), owner)
                if isinstance(found, FunctionType):
                    return Partial(found, (owner,))
            case Cell() | Seq() | Dict() if _has_method(shown(owner), name):
                return Method(owner, name)
            case arrays.Array():
                return arrays.attribute(owner, name)
            case ModuleType():
                return constant(self.static(owner, name))
            case type() if (owner, name) == (dict, "fromkeys"):
                return dict.fromkeys
            case type() if (owner, name) == (object, "__setattr__"):
                return object.__setattr__
            case z3.ArithRef() | conversions.Converted():
                return conversions.attribute_of(self, owner, name)
        raise UnmodelledError(f"the attribute {name} of {described(owner)}")

    def closure(self, node: ast.FunctionDef | ast.Lambda, frame: Frame) -> Closure:
        if node.args.defaults or any(node.args.kw_defaults):
            raise UnmodelledError("an inner function with a default")
        return Closure(node, frame)

    def assign(self, target: ast.expr, value: Value, frame: Frame) -> None:
        match target:
            case ast.Name(name):
                self.bind(name, value, frame)
            case ast.Tuple(parts) | ast.List(parts) if type(value) is tuple:
                if len(parts) != len(value):
                    raise UnmodelledError(f"unpacking {len(value)} values into {len(parts)} names")
                for part, member in zip(parts, value, strict=True):
                    self.assign(part, member, frame)
            case ast.Attribute(whole, name) if self.is_unfinished(
                made := self.evaluate(whole, frame)
            ):
                if self.static(made.cls, "__setattr__") is not object.__setattr__:
                    raise UnmodelledError(f"`{first_line(target)}`, whose class has a __setattr__")
                self.initialise(made, name, self._named(first_line(target), value, frame))
            case ast.Subscript(ast.Subscript() as inner, index):
                self.change_member(inner, "__setitem__", [index], frame, value)
            case ast.Subscript(whole, index):
                owner = self.evaluate(whole, frame)
                operations.method(self, owner, "__setitem__", self.evaluate(index, frame), value)
            case _:
                raise UnmodelledError(f"assigning {described(value)} to `{first_line(target)}`")

    def bind(self, name: str, value: Value, frame: Frame) -> None:
        value = self._named(name, value, frame)
        self.clock += name in frame.variables
        frame.variables[name] = value

    def _named(self, name: str, value: Value, frame: Frame) -> Value:
        def claim(part: Value) -> Value:
            if isinstance(cell := getattr(part, "memo", part), Cell):
                cell.name = cell.name or name
            return with_parts(part, claim)

        claim(value)
        if shape := self.contract.locals.get(frame.title + name):
            if isinstance(cell := getattr(value, "memo", value), Cell):
                cell.content = shape.fit(cell.content)
            else:
                value = shape.fit(value)
        return value

    # Collections

    def _item(self, whole: Value, index: Value) -> Value:
        if isinstance(whole, type) and isinstance(index, TypeVar) and is_plain_dataclass(whole):
            return whole
        if isinstance(whole, Record):
            return self.call(self.attribute(whole, "__getitem__"), index)
        if isinstance(whole, arrays.Axes | arrays.Vector):
            return arrays.subscript(self, whole, index)
        return operations.item(self, self.read(whole), index)

    def member(self, node: ast.Subscript, frame: Frame) -> tuple[Value, Value, Value]:
        """The owner, index and value of `a[i]` in `a[i][j]`, where nothing keeps that value."""
        owner, index = self.evaluate(node.value, frame), self.evaluate(node.slice, frame)
        if isinstance(owner, Cell) and not isinstance(index, slice):
            return owner, index, operations.item(self, owner.content, index)
        return None, index, self._item(owner, index)

    def _undisturbed(self, owner: Value, node: ast.expr, frame: Frame) -> Value:
        before = owner and owner.content
        value = self.evaluate(node, frame)
        if owner and owner.content is not before:
            raise UnmodelledError("a change to a collection within its own subscript")
        return value

    def change_member(
        self, node: ast.Subscript, name: str, parts: Iterable[ast.expr], frame: Frame, *last: Value
    ) -> Value:
        """`a[i].append(x)` or `a[i][j] = x`. Nothing but `a[i]` may refer to what changes."""
        owner, index, member = self.member(node, frame)
        arguments = [*(self._undisturbed(owner, part, frame) for part in parts), *last]
        member, result, _ = operations.changed(self, member, name, *arguments)
        if not (owner and owner.owns):
            raise UnmodelledError("a change to a member that something else may refer to")
        self.write(owner, operations.replaced(owner.content, index, member))
        return result

    def _spread(self, parts: Iterable[ast.expr], frame: Frame) -> tuple[Value, ...]:
        values: list[Value] = []
        for part in parts:
            if not isinstance(part, ast.Starred):
                values.append(self.evaluate(part, frame))
            elif type(many := self.evaluate(part.value, frame)) is tuple:
                values += many
            else:
                raise UnmodelledError(f"`{first_line(part)}`, whose length is not fixed")
        return tuple(values)

    def _list(self, parts: Iterable[ast.expr], frame: Frame) -> Cell:
        content, owns = None, True
        for part in parts:
            if isinstance(part, ast.Starred):
                more, owns = self.members(self.evaluate(part.value, frame)), False
            else:
                owns &= operations.is_unshared(value := self.evaluate(part, frame))
                more = Seq.of(self.kept(value))
            content = more if content is None else content + more
        return self.new(dataclasses.replace(content or Seq.of(), kind="list"), owns=owns)

    def scope_of(self, node: Comprehension, frame: Frame) -> Frame:
        if len(node.generators) != 1:
            raise UnmodelledError("a comprehension with a second `for`; use itertools.product")
        names = frozenset(assigned([node.generators[0].target]))
        return Frame(frame.title, names, frame.home, frame)

    def _comprehension(self, node: Comprehension, frame: Frame) -> Value:
        clause = node.generators[0]
        members = self.members(source := self.evaluate(clause.iter, frame))
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        alone = []

        def entry(index: Term) -> Value:
            inner = self.scope_of(node, frame)
            self.assign(clause.target, members[index], inner)
            if not all(self.is_true(self.evaluate(test, inner)) for test in clause.ifs):
                return term(False), NOTHING
            values = tuple(self.evaluate(part, inner) for part in parts)
            alone.append(operations.is_unshared(values[-1]))
            return term(True), self.kept(values if len(values) == 2 else values[0])

        known = len(self.premises)
        entries = self.at_each(members, entry)
        if f"{frame.title}[for {ast.unparse(clause.target)}]" in self.contract.forgets:
            del self.premises[known:]
        if clause.ifs:
            made = library.filtered(self, entries)
        else:
            made = Seq(entries.size, lambda i: NOTHING if entries[i] is NOTHING else entries[i][1])
        match node:
            case ast.GeneratorExp():
                return self.once(made, source, runs_code=True)
            case ast.ListComp():
                return self.new(dataclasses.replace(made, kind="list"), owns=all(alone))
        cell = library.MODELS[dict if isinstance(node, ast.DictComp) else set](self, made)
        cell.owns = all(alone)
        return cell
