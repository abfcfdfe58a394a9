"""Calls: by contract where the caller's contract names one, and otherwise by reading the callee."""

import ast
import dataclasses
import inspect
import operator
from collections.abc import Callable, Mapping
from inspect import Parameter
from types import FunctionType, SimpleNamespace
from typing import Generic

import z3

from submetric_checks.engines.kernel.python import higher_order, library, operations
from submetric_checks.engines.kernel.python.contracts import Call, Contract, Function, View
from submetric_checks.engines.kernel.python.expressions import (
    constant,
    has_no_hooks,
    is_plain_dataclass,
)
from submetric_checks.engines.kernel.python.objects import (
    Cached,
    Cell,
    Closure,
    Frame,
    Method,
    Once,
    Oracle,
    Partial,
    shown,
)
from submetric_checks.engines.kernel.python.shapes import INT, IterableOf, Object, Shape, TupleOf
from submetric_checks.engines.kernel.python.source import Definition, definition_of, local_names
from submetric_checks.engines.kernel.python.state import Scope
from submetric_checks.engines.kernel.python.statements import Return, Statements
from submetric_checks.engines.kernel.python.values import (
    NOTHING,
    Map,
    Record,
    Term,
    UnmodelledError,
    Value,
    described,
    equal,
    holds_collections,
    is_nested,
    term,
)


class Interpreter(Statements):
    def call(self, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
        match function:
            case Partial():
                named = {**function.keywords, **keywords}
                return self.call(function.function, *function.arguments, *arguments, **named)
            case Method() if not keywords:
                return operations.method(self, function.owner, function.name, *arguments)
            case Map() if not keywords:
                return function(*arguments)
            case Oracle() if not keywords:
                return self._ask(function, arguments)
            case Cached(inner, memo) if not keywords and len(arguments) == 1:
                if not self.decide(memo.content.has(key := INT.fit(arguments[0]))):
                    answer = self.kept(self.call(inner, key))
                    self.write(memo, memo.content.stored(key, answer))
                    return answer
                return memo.content[key]
            case Record():
                return self.call(self.attribute(function, "__call__"), *arguments, **keywords)
            case Closure(definition, frame):
                title = f"{getattr(definition, 'name', 'lambda')}: "
                inner = Frame(title, local_names(definition), frame.home, frame)
                return self.enter(definition, inner, _bound(definition, None, arguments, keywords))
            case _ if z3.is_expr(function) or isinstance(function, tuple | slice):
                pass
            case _ if model := higher_order.MODELS.get(function) or library.MODELS.get(function):
                try:
                    inspect.signature(model).bind(self, *arguments, **keywords)
                except TypeError:
                    raise UnmodelledError(f"{described(function)} with these arguments") from None
                return model(self, *arguments, **keywords)
            case FunctionType():
                definition, given = self.arguments_of(function, arguments, keywords)
                name = function.__code__.co_name
                if call := self.contract.calls.get(name):
                    return self._by_contract(function, call, given)
                frame = Frame(f"{name}: ", local_names(definition), function)
                return self.enter(definition, frame, given)
            case type() if is_plain_dataclass(function):
                return self._instance(function, arguments, keywords)
            case type() if has_no_hooks(function) and set(function.__bases__) <= {object, Generic}:
                return self._initialised(function, arguments, keywords)
        raise UnmodelledError(f"a call of {described(function)}")

    def arguments_of(
        self, function: FunctionType, arguments: tuple[Value, ...], keywords: Mapping[str, Value]
    ) -> tuple[Definition, dict[str, Value]]:
        for part in ("__code__", "__defaults__", "__kwdefaults__"):
            self.watched((function, part), operator.attrgetter(part), function)
        definition = definition_of(function)
        return definition, _bound(definition, function, arguments, keywords)

    def enter(self, definition: Definition, frame: Frame, given: Mapping[str, Value]) -> Value:
        if sum(definition is running for running, _ in self.running) > 1:
            raise UnmodelledError("recursion")  # but one wrapper may be around another of its kind
        place = self.place
        for name, value in given.items():
            self.bind(name, value, frame)
        self.running.append((definition, frame))
        try:
            if isinstance(definition, ast.Lambda):
                raise Return(self.evaluate(definition.body, frame))
            self.run(definition.body, frame)
            raise Return(None)
        except Return as ending:
            self.place, frame.finished = place, True
            return ending.value
        finally:
            self.running.pop()

    def _instance(self, cls: type, given: tuple[Value, ...], named: Mapping[str, Value]) -> Record:
        try:
            bound = inspect.signature(cls).bind(*given, **named).arguments
        except TypeError as error:
            raise UnmodelledError(f"a call of {cls.__name__}: {error}") from None
        fields = dataclasses.fields(cls)
        made = Record(
            cls, {f.name: bound[f.name] if f.name in bound else constant(f.default) for f in fields}
        )
        self.static(cls, "__init__")
        if self.static(cls, "__post_init__") is not NOTHING:
            self.call(self.attribute(made, "__post_init__"))
        return made

    def _initialised(
        self, cls: type, given: tuple[Value, ...], named: Mapping[str, Value]
    ) -> Record:
        """An instance of a class that has an `__init__` of its own."""
        made, initialise = Record(cls, {}), self.static(cls, "__init__")
        self.unfinished.append((made, list(self.scopes)))
        try:
            is_written = isinstance(initialise, FunctionType)
            if not is_written or self.call(initialise, made, *given, **named) is not None:
                raise UnmodelledError(f"a call of {cls.__name__}")
        finally:
            self.unfinished.pop()
        return made

    def _ask(self, oracle: Oracle, arguments: tuple[Value, ...]) -> Value:
        shape, v = oracle.shape, self.inputs
        if not z3.is_false(is_none := self.is_none(oracle)):
            self.oblige(f"{oracle.name} is not None", ~is_none)
        given = TupleOf(*shape.takes).fit(self.kept(arguments))
        if shape.is_random:
            v = SimpleNamespace(**vars(v) | self._next_draw())
        needed = term(shape.requires(v, *given))
        for number, part in enumerate(needed.children() if z3.is_and(needed) else [needed], 1):
            self.oblige(f"{oracle.name} may be asked this, by condition {number}", part)
        if shape.cost:
            cost, counter = INT.fit(shape.cost(v, *given)), self.counters[oracle.name]
            self.oblige(f"the cost of {oracle.name} is not negative", cost >= 0)
            self.write(counter, counter.content + cost)
        answer = shape.returns.fit(shape.answer(v, *given))
        if shape.allows:
            self.oblige(f"{oracle.name} has an allowed answer", shape.allows(v, *given, answer))
            answer = self.fresh(shape.returns, "answer")
            self.assume(shape.allows(v, *given, answer))
        if holds_collections(answer) and (self.contract.changes or not shape.is_random):
            raise UnmodelledError("an argument that is called and returns a collection")
        return answer

    def _next_draw(self) -> dict[str, Term]:
        now = self.occasion
        if now.cache is None:
            raise UnmodelledError("a random argument, called through a cache that a loop made")
        self.write(now.draws, (call := now.draws.content) + 1)
        return {"cache": term(now.cache), "key": now.key, "call": call}

    # Calls by contract

    def _by_contract(self, function: FunctionType, call: Call, given: dict[str, Value]) -> Value:
        contract, name = call.contract, function.__code__.co_name
        self.callees[function, contract] = None
        if contract.may_warn and not self.contract.may_warn:
            self.oblige(f"{name} gives no warning", False)
        defaults = self.arguments_of(function, (), {n: given.get(n) for n in contract.takes})[1]
        for other in given.keys() - contract.takes.keys():
            if not (given[other] is defaults[other] or _same_term(given[other], defaults[other])):
                raise UnmodelledError(f"the argument {other}, which {name}'s contract leaves out")
        cells = {n: given[n] for n in contract.changes}
        plain = self._hand_over(contract, given, cells)

        ours = self.view(self.running[-1][1], callee=SimpleNamespace(**plain))
        ghosts = vars(ours) | dict(call.given(ours))
        plain |= {n: self.ghost(shape, ghosts[n]) for n, shape in contract.ghosts.items()}
        ours.callee = v = SimpleNamespace(**plain)
        self.use(self.shared(lambda: list(call.by(ours))))
        for words, holds in self.shared(contract.requires, v).items():
            self.oblige(f"{name}'s premise {words!r} holds", holds)

        asked, spent = {}, []
        for label, shape, route in functions_in(contract.takes):
            counters = self._charged(shape, self._reach(given, route), v, f"{name}'s {label}")
            asked[label] = self.fresh(INT, label)
            self.assume(asked[label] >= 0)
            spent += [(counter, asked[label]) for counter in counters]
        for counter, count in spent:
            self.write(counter, counter.content + count)

        def value_of(shape: Shape, name: str, exact: Value) -> Value:
            return self.fresh(shape, name) if exact is None else exact

        after = outcome(contract, v, asked, value_of)
        self.assume(*self.shared(contract.ensures, after).values())
        for n, cell in cells.items():
            self.write(cell, getattr(after, n))
        if any(map(is_nested, shown(tuple(cells.values())))) or holds_collections(after.result):
            for n in contract.takes.keys() - cells.keys():  # the callee may have kept these
                if isinstance(given[n], Cell | tuple | Record):
                    self.kept(given[n])
        if cells and holds_collections(after.result):
            raise UnmodelledError("a callee that both changes a collection and returns one")
        self.ghosts[name] = after
        return after.result

    def _hand_over(
        self, contract: Contract, given: Mapping[str, Value], cells: Mapping[str, Cell]
    ) -> dict[str, Value]:
        """The arguments as the callee sees them. One that it changes is hidden from all others."""
        plain = {}
        for name, cell in cells.items():
            if not isinstance(cell, Cell) or cell.content is NOTHING:
                raise UnmodelledError(f"{name} is changed by the callee, but may be shared")
            plain[name] = contract.takes[name].fit(cell.content)
            if is_nested(plain[name]) and not cell.owns:
                raise UnmodelledError(
                    f"{name} is changed by the callee, but its members are shared"
                )
            self.write(cell, NOTHING)
        for name in (name for name in contract.takes if name not in cells):
            if cells and isinstance(given[name], Once):
                raise UnmodelledError("an iterator passed to a callee that changes a collection")
            plain[name] = self._passed(contract.takes[name], given[name])
        return plain

    def _passed(self, shape: Shape, value: Value) -> Value:
        match shape:
            case Function():
                return None
            case IterableOf():
                return shape.fit(self.members(value))
            case Object() if isinstance(value, Record) and shape.cls in (None, value.cls):
                parts = {
                    n: self._passed(s, self.attribute(value, n)) for n, s in shape.fields.items()
                }
                return Record(shape.cls, parts)
        return shape.fit(self.read(value) if isinstance(value, Cell) else self.kept(value))

    def _reach(self, given: Mapping[str, Value], route: tuple[str, ...]) -> Value:
        value = given[route[0]]
        for name in route[1:]:
            value = self.attribute(value, name)
        return value

    def _charged(self, shape: Function, function: Value, v: View, label: str) -> list[Cell]:
        """Show that what is passed acts as `shape` says. The result is the counts it raises."""
        counters, raised = self.counters, set[str]()
        if shape.is_random:
            raise UnmodelledError("a random argument of a callee that goes by contract")
        if not z3.is_false(is_none := term(shape.is_none(v))):
            self.oblige(f"{label} is None just where stated", self.is_none(function) == is_none)

        def any_call() -> None:
            if self.decide(is_none):
                return
            self.counters = {name: self.new(term(0), name=name) for name in counters}
            given = self.fresh(TupleOf(*shape.takes), "given")
            self.assume(shape.requires(v, *given))
            answer = shape.returns.fit(self.call(function, *given))
            if shape.allows:
                self.oblige(f"{label} gives an allowed answer", shape.allows(v, *given, answer))
            else:
                expected = shape.returns.fit(shape.answer(v, *given))
                self.oblige(f"{label} gives the stated answer", equal(answer, expected))
            cost = shape.cost(v, *given) if shape.cost else 0
            raised.update(n for n, cell in self.counters.items() if not cell.content.eq(term(0)))
            for name in sorted(raised):
                self.oblige(f"{label} has the stated cost", self.counters[name].content == cost)

        with self.inside(Scope(len(self.cells))):
            found = None
            while found != raised:  # a count that one path raises must be right on the others too
                found = set(raised)
                self.explore(any_call)
        self.counters = counters
        return [counters[name] for name in sorted(raised)]


def outcome(
    contract: Contract,
    v: View,
    asked: Mapping[str, Term],
    value_of: Callable[[Shape, str, Value], Value],
) -> View:
    """The view for `ensures`. `value_of` gives each output, from what `equals` says or None."""
    after = SimpleNamespace(**vars(v), old=v, asked=SimpleNamespace(**asked), result=None)
    shapes = {name: shape for name, (shape, _) in contract.shows.items()}
    shapes |= {name: contract.takes[name] for name in contract.changes}
    shapes |= {"result": contract.returns} if contract.returns else {}
    for name, shape in shapes.items():
        exact = contract.equals.get(name)
        setattr(after, name, value_of(shape, name, exact and shape.fit(exact(after))))
    return after


def functions_in(
    shapes: Mapping[str, Shape], route: tuple[str, ...] = ()
) -> list[tuple[str, Function, tuple[str, ...]]]:
    """Each argument or attribute that is called: its name, its shape and the way to it."""
    found = []
    for name, shape in shapes.items():
        if isinstance(shape, Function):
            found.append((name, shape, (*route, name)))
        elif isinstance(shape, Object):
            found += functions_in(shape.fields, (*route, name))
    if len({name for name, _, _ in found}) < len(found):
        raise UnmodelledError("two functions of one name among a contract's arguments")
    return found


def _same_term(a: Value, b: Value) -> bool:
    return bool(z3.is_expr(a) and z3.is_expr(b) and a.eq(b))


def _bound(
    definition: Definition,
    function: FunctionType | None,
    arguments: tuple[Value, ...],
    keywords: Mapping[str, Value],
) -> dict[str, Value]:
    """Each parameter's value. The names come from the source, since `__signature__` can lie."""
    takes = definition.args
    positional = [a.arg for a in (*takes.posonlyargs, *takes.args)]
    defaults = dict(
        zip(positional[::-1], ((function and function.__defaults__) or ())[::-1], strict=False)
    )
    defaults |= (function and function.__kwdefaults__) or {}
    kinds = (
        (takes.posonlyargs, Parameter.POSITIONAL_ONLY),
        (takes.args, Parameter.POSITIONAL_OR_KEYWORD),
        ([takes.vararg] if takes.vararg else [], Parameter.VAR_POSITIONAL),
        (takes.kwonlyargs, Parameter.KEYWORD_ONLY),
    )
    signature = inspect.Signature([Parameter(a.arg, kind) for group, kind in kinds for a in group])
    try:
        given = signature.bind_partial(*arguments, **keywords).arguments
        defaults |= {takes.vararg.arg: ()} if takes.vararg else {}
        return {n: given[n] if n in given else constant(defaults[n]) for n in signature.parameters}
    except (TypeError, KeyError) as error:
        raise UnmodelledError(f"a call whose arguments do not fit: {error}") from None
