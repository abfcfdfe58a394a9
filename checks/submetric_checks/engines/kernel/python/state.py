"""One run of a function on symbolic values: its paths, what each may assume, and what it must show.

Each path is run from the start, with a script that says which way to go at each branch.
"""

import ast
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from types import FunctionType, SimpleNamespace
from typing import TypeAlias

import z3

from submetric_checks.engines.kernel.logic import Fact
from submetric_checks.engines.kernel.python.contracts import Contract, View
from submetric_checks.engines.kernel.python.objects import (
    Cached,
    Cell,
    Closure,
    Frame,
    Occasion,
    Once,
    Oracle,
    shown,
    substituted,
    with_parts,
)
from submetric_checks.engines.kernel.python.shapes import Shape
from submetric_checks.engines.kernel.python.source import first_line, local_names
from submetric_checks.engines.kernel.python.values import (
    NOTHING,
    Dict,
    Map,
    Seq,
    Term,
    UnmodelledError,
    Value,
    described,
    each,
    either,
    is_nested,
    known,
    term,
)

#: For each loop, what a turn may do to older cells: the cell's name, and write, seal or disown.
Effects: TypeAlias = dict[ast.AST, set[tuple[str, str]]]


class PathEnds(BaseException):
    """Nothing more happens on this path."""


@dataclass(frozen=True)
class Obligation:
    """If `is_unmodelled`, the goal is that a construct with no model is never reached."""

    words: str
    place: str
    premises: Sequence[Term | Fact]
    goal: Term
    is_unmodelled: bool = False


@dataclass(frozen=True, eq=False)
class Scope:
    """A loop's body, or with `effects` None, code that may not change any cell older than it."""

    born: int
    effects: set[tuple[str, str]] | None = None


@dataclass
class _Branches:
    waiting: list[list[bool]]
    script: list[bool] = field(default_factory=list)
    conditions: list[Term] = field(default_factory=list)


class State:
    def __init__(self, contract: Contract, foreseen: Effects) -> None:
        #: Loops forget what is `foreseen`. A run counts only if nothing else is `noticed`.
        self.contract, self.foreseen = contract, foreseen
        self.noticed: Effects = {}
        self.obligations: dict[int, Obligation] = {}
        self.callees: dict[tuple[FunctionType, Contract], None] = {}
        #: Whether each global, attribute and function that was read is still what it was.
        self.unchanged: dict[object, Callable[[], bool]] = {}
        self.premises: list[Term | Fact] = []
        self.cells: list[Cell] = []
        self.counters: dict[str, Cell] = {}
        self.ghosts: dict[str, Value] = {}
        self.inputs: View = SimpleNamespace()
        self.scopes: list[Scope] = []
        self.running: list[tuple[ast.AST, Frame]] = []
        self.unfinished: list[tuple[Value, list[Scope]]] = []
        self.place: tuple[str, ast.AST | str] = ("its contract", "the start")
        self.clock = self.caches = 0
        self.occasion: Occasion
        self._indices: list[Term] = []
        self._branches = _Branches([])
        self._position = 0
        self._shared: dict[int, Value] = {}
        self._positions: dict[tuple[int, object], int] = {}

    # Paths

    def _step(self, event: object = None) -> int:
        """A number for this point, which is the same on all paths that agree up to here."""
        self._position = self._positions.setdefault(
            (self._position, event), len(self._positions) + 1
        )
        return self._position

    def shared(self, work: Callable[..., Value], *arguments: Value) -> Value:
        """The value of `work`, which changes nothing. The paths through this point all share it."""
        if (position := self._step()) not in self._shared:
            self._shared[position] = work(*arguments)
        return self._shared[position]

    def decide(self, condition: Term) -> bool:
        if (always := known(condition)) is not None:
            return bool(always)
        branches = self._branches
        if len(branches.conditions) == len(branches.script):
            branches.waiting.append([*branches.script, False])
            branches.script.append(True)
        way = branches.script[len(branches.conditions)]
        branches.conditions.append(condition if way else z3.Not(condition))
        self.assume(branches.conditions[-1])
        self._step(way)
        return way

    def explore(self, work: Callable[[], Value]) -> list[tuple[Term, Term, Value]]:
        """For each path of `work` that returns: when it is taken, what holds, and its value."""
        outer, mark, start = self._branches, len(self.premises), self._step("paths")
        place, ghosts, outcomes = self.place, self.ghosts, []
        self._branches = branches = _Branches([[]])
        while branches.waiting:
            branches.script, branches.conditions = branches.waiting.pop(), []
            self._position, self.place, self.ghosts = start, place, dict(ghosts)
            try:
                value = work()
                learned = [p for p in self.premises[mark:] if not isinstance(p, Fact)]
                outcomes.append((z3.And(branches.conditions), z3.And(learned), value))
            except PathEnds:
                pass
            except UnmodelledError as error:
                self.oblige(str(error), False, is_unmodelled=True)
            except AttributeError as error:
                if not isinstance(error.obj, SimpleNamespace):
                    raise
                self.oblige(f"{error.name}, which the contract reads, has a value", False)
            del self.premises[mark:]
        self._branches, self._position, self.place, self.ghosts = outer, start, place, ghosts
        self._step("joined")
        return outcomes

    def joined(self, work: Callable[[], Value]) -> tuple[Term, Value]:
        """What holds after `work`, which may change nothing, and its value, over all its paths."""
        with self.inside(Scope(len(self.cells))):
            outcomes = self.explore(work)
        value = NOTHING
        for condition, _, result in outcomes:
            value = either(condition, result, value)
        return z3.Or([learned for _, learned, _ in outcomes]), value

    def at_each(self, members: Seq, work: Callable[[Term], Value]) -> Seq:
        """The values of `work` at each index of a sequence."""
        index, size = z3.Int(f"index!{self._step()}"), members.size
        inside = z3.And(index >= 0, index < size)
        self._indices.append(index)
        self.premises.append(inside)
        try:
            holds, value = self.joined(lambda: work(index))
        finally:
            self._indices.pop()
        self.premises.pop()
        self.assume(self.shared(each, 0, size, lambda i: substituted(holds, index, i)))
        return Seq(size, lambda i: substituted(value, index, i))

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        self.scopes.append(scope)
        try:
            yield
        finally:
            self.scopes.pop()

    # Premises and obligations

    def fresh(self, shape: Shape, name: str) -> Value:
        value = self.shared(lambda: shape.fresh(f"{name}!{self._position}", *self._indices))
        self.assume(self.shared(shape.is_valid, value))
        return value

    def assume(self, *conditions: Term) -> None:
        self.premises += [c for c in map(term, conditions) if not z3.is_true(c)]

    def use(self, lemmas: Iterable[Fact | Term]) -> None:
        for number, lemma in enumerate(lemmas, 1):
            if not isinstance(lemma, Fact):
                self.oblige(f"stepping stone {number} holds", lemma)
            self.premises.append(term(lemma))

    def ghost(self, shape: Shape, value: Value) -> Value:
        """A value that a contract gives. A Python function stands for a `Map`."""
        fitted = shape.fit(Map(value) if callable(value) else value)
        self.oblige("a ghost has its shape", self.shared(shape.is_valid, fitted))
        return fitted

    def oblige(self, words: str, goal: Term, *, is_unmodelled: bool = False) -> None:
        position, goal = self._step(words), term(goal)
        if position not in self.obligations and not z3.is_true(goal):
            function, at = self.place
            place = f"{function}, at {at if isinstance(at, str) else f'`{first_line(at)}`'}"
            obligation = Obligation(words, place, tuple(self.premises), goal, is_unmodelled)
            self.obligations[position] = obligation

    def view(self, frame: Frame | None, **more: Value) -> View:
        variables: Mapping[str, Value] = {}
        while frame:
            variables, frame = {**frame.variables, **variables}, frame.parent
        asked = SimpleNamespace(**{name: cell.content for name, cell in self.counters.items()})
        values = {name: shown(x) for name, x in variables.items()}
        names = vars(self.inputs) | self.ghosts | values | {"old": self.inputs, "asked": asked}
        return SimpleNamespace(**names | more)

    def watched(self, key: object, find: Callable[..., object], *arguments: object) -> object:
        """Read something of the real program, and note that the proof rests on it."""
        found = find(*arguments)
        self.unchanged[key] = lambda: find(*arguments) is found
        return found

    def static(self, owner: object, name: str) -> object:
        return self.watched((owner, name), lambda: inspect.getattr_static(owner, name, NOTHING))

    def is_none(self, value: Value) -> Term:
        return term(
            value.shape.is_none(self.inputs) if isinstance(value, Oracle) else value is None
        )

    # Instances

    def is_unfinished(self, value: Value) -> bool:
        """Whether its `__init__` is running, and is in no loop or comprehension."""
        return any(made is value and scopes == self.scopes for made, scopes in self.unfinished)

    def initialise(self, made: Value, name: str, value: Value) -> None:
        """An attribute is set just once, so a copy of the instance may lack it but is not wrong."""
        if name in made.fields or "__" in name or self.static(made.cls, name) is not NOTHING:
            raise UnmodelledError(f"setting {name}, which is special or has a value already")
        made.fields[name] = value

    # Cells

    def new(self, content: Value, *, owns: bool = False, name: str = "") -> Cell:
        self.cells.append(Cell(content, len(self.cells), owns, name=name))
        return self.cells[-1]

    def affect(self, cell: Cell, effect: str) -> None:
        for scope in self.scopes:
            if cell.born >= scope.born:
                continue
            if scope.effects is None and effect == "write":
                raise UnmodelledError(
                    f"a change to {cell.name} in a comprehension with no Loop, or in an argument"
                )
            if scope.effects is not None:
                scope.effects.add((cell.name, effect))

    def write(self, cell: Value, content: Value) -> None:
        if not isinstance(cell, Cell) or cell.sealed:
            raise UnmodelledError("a change to a collection that is shared, or not in `changes`")
        if cell.iterations:
            raise UnmodelledError(f"a change to {cell.name} during a loop over it")
        self.affect(cell, "write")
        cell.content = content
        self.clock += not z3.is_expr(content)

    def read(self, value: Value) -> Value:
        """The contents of a cell, for passing use. Its members may be kept."""
        if not isinstance(value, Cell):
            return value
        if value.content is NOTHING:
            raise UnmodelledError(f"a use of {value.name} while a callee changes it")
        if value.owns and is_nested(value.content):
            self.disown(value)
        return value.content

    def disown(self, cell: Cell) -> None:
        self.affect(cell, "disown")
        cell.owns = False

    def kept(self, value: Value) -> Value:
        """A copy that stays right, since nothing in it may change from now on."""
        match value:
            case Cell():
                self.affect(value, "seal")
                value.sealed = True
                return self.read(value)
            case Closure(definition, frame):
                used = {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)}
                variables = {}
                for name in sorted(used - local_names(definition)):
                    if owner := frame.owner_of(name):
                        if not owner.finished or name not in owner.variables:
                            raise UnmodelledError(f"a stored function whose {name} may yet change")
                        variables[name] = self.kept(owner.variables[name])
                names = frozenset(variables)
                return Closure(definition, Frame("", names, frame.home, None, variables, True))
            case Once() | Cached():
                raise UnmodelledError("an iterator or a cache, as a result or in a collection")
        return with_parts(value, self.kept)

    # Iterators

    def once(self, members: Seq, *sources: Value, runs_code: bool = False) -> Once:
        inner = [source for source in sources if isinstance(source, Once)]
        reads = [s for s in sources if isinstance(s, Cell)] + [c for o in inner for c in o.reads]
        runs_code = runs_code or any(source.runs_code for source in inner)
        return Once(members, self.scopes[-1:], self.clock, reads, runs_code)

    def members(self, value: Value) -> Seq:
        """What iterating over the value gives."""
        match content := self.read(value):
            case Once():
                is_current = content.clock in (None, self.clock)
                if content.used or not is_current or content.scope != self.scopes[-1:]:
                    raise UnmodelledError("an iterator that is used twice, or after a change")
                content.used = True
                return content.members
            case tuple():
                return Seq.of(*self.kept(content))
            case Seq():
                return replace(content, kind="sequence")
            case Dict() if content.kind != "set":
                return content.keys
        raise UnmodelledError(f"iteration over {described(content)}")
