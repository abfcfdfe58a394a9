"""Statements. A loop is proved by induction: its invariant stands for all its earlier turns."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import z3

from submetric_checks.engines.kernel.python import conversions, library, operations
from submetric_checks.engines.kernel.python.contracts import Loop, View
from submetric_checks.engines.kernel.python.expressions import Comprehension, Expressions
from submetric_checks.engines.kernel.python.objects import Cell, Frame, Once
from submetric_checks.engines.kernel.python.shapes import INT, Shape, shape_of
from submetric_checks.engines.kernel.python.source import assigned, first_line
from submetric_checks.engines.kernel.python.state import PathEnds, Scope
from submetric_checks.engines.kernel.python.values import (
    NOTHING,
    PROBE,
    Dict,
    Seq,
    Term,
    UnmodelledError,
    Value,
    integer,
    term,
)

_LoopNode = ast.While | ast.For | ast.comprehension


class Return(BaseException):
    def __init__(self, value: Value) -> None:
        self.value = value


class _Break(BaseException):
    pass


class _Continue(BaseException):
    pass


class Statements(Expressions):
    def run(self, statements: Sequence[ast.stmt], frame: Frame) -> None:
        for statement in statements:
            self.place = frame.home.__code__.co_name, statement
            self._run(statement, frame)

    def _run(self, node: ast.stmt, frame: Frame) -> None:
        match node:
            case ast.Pass() | ast.AnnAssign(ast.Name(), value=None):
                pass
            case ast.Expr(value):
                self.evaluate(value, frame)
            case ast.Assign([target], source) | ast.AnnAssign(target, value=ast.expr() as source):
                self.assign(target, self.evaluate(source, frame), frame)
            case ast.Assign(targets, source):
                value = self.evaluate(source, frame)
                if not z3.is_expr(value):
                    raise UnmodelledError("one collection assigned to several targets")
                for target in targets:
                    self.assign(target, value, frame)
            case ast.AugAssign(ast.Name(name) as target, op, source):
                old, more = self.evaluate(target, frame), self.evaluate(source, frame)
                if z3.is_expr(old):
                    self.bind(name, operations.binary(self, op, old, more), frame)
                else:
                    in_place = {ast.Add: "extend", ast.BitOr: "update"}.get(type(op), "operator")
                    operations.method(self, old, in_place, more)
            case ast.FunctionDef(name, decorator_list=[]):
                self.bind(name, self.closure(node, frame), frame)
            case ast.FunctionDef(name, decorator_list=[ast.Name() as decorator]):
                wrapper = self.evaluate(decorator, frame)
                self.bind(name, self.call(wrapper, self.closure(node, frame)), frame)
            case ast.Return(result):
                raise Return(result and self.evaluate(result, frame))
            case ast.If(test, yes, no):
                self.run(yes if self.is_true(self.evaluate(test, frame)) else no, frame)
            case ast.Raise():
                self.oblige("it raises no error", False)
                raise PathEnds
            case ast.Assert(test):
                with self.inside(Scope(len(self.cells))):  # since `python -O` would skip it
                    self.oblige(
                        "the assertion holds", library.truth(self, self.evaluate(test, frame))
                    )
            case ast.Try(body, _, orelse, []):
                self.run([*body, *orelse], frame)  # nothing is allowed to raise, so no handler runs
            case ast.With([ast.withitem(manager, None)], body):
                if self.evaluate(manager, frame) is not conversions.IDLE:
                    raise UnmodelledError(f"`{first_line(node)}`")
                self.run(body, frame)
            case ast.Break():
                raise _Break
            case ast.Continue():
                raise _Continue
            case ast.While(_, body, []):
                loop = self._loop_named("while", node, frame) or Loop()
                self._induction(node, loop, frame, None, lambda _: self.run(body, frame))
            case ast.For(target, source, body, []):

                def turn(member: Value) -> None:
                    self.assign(target, member, frame)
                    self.run(body, frame)

                loop = self._loop_named(f"for {_unbracketed(target)}", node, frame) or Loop()
                self._for(node, loop, frame, self.evaluate(source, frame), turn)
            case _:
                raise UnmodelledError(f"`{first_line(node)}`")

    def _loop_named(self, header: str, node: ast.AST, frame: Frame) -> Loop | None:
        """A loop is named by how it starts, or if that is ambiguous, by its whole first line."""
        loops = self.contract.loops
        whole = first_line(node).removesuffix(":")
        return loops.get(frame.title + whole) or loops.get(frame.title + header)

    def loop_for(self, node: Comprehension, frame: Frame) -> Value:
        clause = node.generators[0]
        header = f"for {_unbracketed(clause.target)}"
        name = f"{{{header}}}" if isinstance(node, ast.DictComp) else f"[{header}]"
        loop = self._loop_named(name, node, frame)
        if loop is None or not isinstance(node, ast.ListComp | ast.DictComp):
            return None
        source, inner = self.evaluate(clause.iter, frame), self.scope_of(node, frame)
        empty = replace(Seq.of(), kind="list") if isinstance(node, ast.ListComp) else Dict.empty()
        made = self.new(empty, owns=True)
        if loop.builds is None:
            raise UnmodelledError("a comprehension whose Loop does not say what it `builds`")
        made.content, made.name = loop.builds.fit(empty), f"the comprehension at {node.lineno}"
        inner.variables["built"] = made  # for the view only, since it is not among `names`

        def turn(member: Value) -> None:
            self.assign(clause.target, member, inner)
            if all(self.is_true(self.evaluate(test, inner)) for test in clause.ifs):
                if isinstance(node, ast.ListComp):
                    operations.method(self, made, "append", self.evaluate(node.elt, inner))
                else:
                    key, value = self.evaluate(node.key, inner), self.evaluate(node.value, inner)
                    operations.method(self, made, "__setitem__", key, value)

        self._for(clause, loop, inner, source, turn)
        return made

    def _for(
        self,
        node: _LoopNode,
        loop: Loop,
        frame: Frame,
        source: Value,
        turn: Callable[[Value], None],
    ) -> None:
        if type(source) is tuple:
            for member in source:
                if not _finishes(turn, member):
                    break
            return
        items = self.members(source)
        passage = self.once(items, source)
        if passage.runs_code:
            raise UnmodelledError("a loop over a generator, whose code would run between its turns")
        for cell in passage.reads:
            cell.iterations += 1
        try:
            self._induction(node, loop, frame, items, turn)
        finally:
            for cell in passage.reads:
                cell.iterations -= 1

    def _induction(
        self,
        node: _LoopNode,
        loop: Loop,
        frame: Frame,
        items: Seq | None,
        turn: Callable[[Value], None],
    ) -> None:
        place, outer = self.place, dict(self.ghosts)
        targets = set() if isinstance(node, ast.While) else assigned([node.target])
        body = [node.test, *node.body] if isinstance(node, ast.While) else getattr(node, "body", [])
        for name in targets | {n for n in assigned(body) if type(frame.variables.get(n)) is Once}:
            frame.variables.pop(name, None)
        held = set(frame.variables)

        def head(done: Term, ghosts: Mapping[str, Value]) -> View:
            """The invariant sees only what is there before the first turn, so it is one formula."""
            self.place = place
            self.ghosts = {**outer, **ghosts} | ({} if items is None else {loop.index: done})
            frame.variables = {name: x for name, x in frame.variables.items() if name in held}
            return self.view(frame, items=items)

        def require(when: str, v: View) -> None:
            for words, holds in self.shared(loop.invariant, v).items():
                self.oblige(f"the invariant {words!r} holds {when}", holds)

        start = head(term(0), {})
        ghosts = {name: self.ghost(g.shape, g.start(start)) for name, g in loop.ghosts.items()}
        self.use(loop.before(start := head(term(0), ghosts)))
        require("before the loop", start)

        restore_shapes = self._forget(body, self.foreseen.get(node, set()), frame)
        ghosts = {name: self.fresh(g.shape, name) for name, g in loop.ghosts.items()}
        done = self.fresh(INT, loop.index)
        self.assume(*(() if items is None else (done >= 0, done <= items.size)))
        self.assume(*self.shared(loop.invariant, before := head(done, ghosts)).values())

        with self.inside(Scope(len(self.cells), self.noticed.setdefault(node, set()))):
            if items is None:
                assert isinstance(node, ast.While)
                if not self.is_true(self.evaluate(node.test, frame)):
                    return
            elif items.at(PROBE) is NOTHING or not self.decide(done < items.size):
                return
            if not _finishes(turn, None if items is None else items[done]):
                return
            self.place = place
            if lost := sorted(held - frame.variables.keys()):
                raise UnmodelledError(f"{lost[0]}, which an inner loop leaves with no known value")
            restore_shapes()
        after = self.view(frame, items=items, before=before)
        self.use(loop.by(after))
        ghosts = {name: self.ghost(g.shape, g.step(after)) for name, g in loop.ghosts.items()}
        require("after a turn", following := head(done + 1, ghosts))
        if items is None:
            self._require_progress(loop, before, following)
        raise PathEnds

    def _require_progress(self, loop: Loop, before: View, after: View) -> None:
        falls: Term = False
        if loop.decreases:
            old, new = (integer(term(loop.decreases(v))) for v in (before, after))
            falls = (old >= 0) & (new < old)
        self.oblige("the loop ends: `decreases` falls, from 0 or more", falls)

    def _forget(
        self, body: Sequence[ast.AST], effects: set[tuple[str, str]], frame: Frame
    ) -> Callable[[], None]:
        """Give any value to all that a turn may change. The result checks that no shape changed."""
        self.clock += 1
        rebound = assigned(body, in_place=False)
        shapes: dict[str, Shape] = {}
        for name in sorted(assigned(body) & frame.variables.keys()):
            if name in rebound or not isinstance(frame.variables[name], Cell):
                shapes[name] = shape_of(self.kept(frame.variables[name]))
                frame.variables[name] = self.fresh(shapes[name], name)
        cells: dict[Cell, Shape] = {}
        for cell in self.cells:
            cell.name = cell.name or "a collection"  # effects go by name, so it must keep one
            if (cell.name, "write") in effects and not cell.sealed and cell.content is not NOTHING:
                cells[cell] = shape_of(cell.content)
                self.affect(cell, "write")
                cell.content = self.fresh(cells[cell], cell.name)
            if (cell.name, "disown") in effects:
                self.disown(cell)
            if (cell.name, "seal") in effects:
                self.kept(cell)

        def restore_shapes() -> None:
            for name, shape in shapes.items():
                frame.variables[name] = shape.fit(self.kept(frame.variables[name]))
            for cell, shape in cells.items():
                cell.content = shape.fit(cell.content)

        return restore_shapes


def _finishes(turn: Callable[[Value], None], member: Value) -> bool:
    """Run one turn, and say whether the loop goes on."""
    try:
        turn(member)
    except _Continue:
        pass
    except _Break:
        return False
    return True


def _unbracketed(target: ast.expr) -> str:
    text = ast.unparse(target)
    return text[1:-1] if isinstance(target, ast.Tuple) else text
