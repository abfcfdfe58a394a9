"""A function's syntax tree, checked against the bytecode that Python really runs."""

import ast
import linecache
from collections.abc import Iterable, Iterator
from functools import cache
from types import CodeType, FunctionType
from typing import TypeAlias

from submetric_checks.engines.kernel.python.values import UnmodelledError

Definition: TypeAlias = ast.FunctionDef | ast.Lambda

_STATEMENTS = (
    *(ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr, ast.Pass, ast.FunctionDef, ast.Return),
    *(ast.If, ast.While, ast.For, ast.Break, ast.Continue, ast.Raise, ast.Assert, ast.Try),
    ast.With,
)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def definition_of(function: FunctionType) -> Definition:
    code, scope = function.__code__, function.__globals__
    lines = linecache.getlines(code.co_filename, scope)
    return _definition(code, "".join(lines) or scope.get("__source__", ""))


@cache
def _definition(code: CodeType, text: str) -> Definition:
    tree, compiled = _parsed(text)
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, Definition)
        and getattr(node, "name", "<lambda>") == code.co_name
        and min(n.lineno for n in (node, *getattr(node, "decorator_list", ())))
        == code.co_firstlineno
    ]
    if len(found) != 1 or code not in compiled:
        raise UnmodelledError(f"{code.co_name}, whose source is missing or is not what runs")
    _refuse_what_acts_unreached(found[0])
    return found[0]


@cache
def _parsed(text: str) -> tuple[ast.Module, list[CodeType]]:
    return ast.parse(text), list(_codes(compile(text, "", "exec", dont_inherit=True)))


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _refuse_what_acts_unreached(definition: Definition) -> None:
    """A `yield`, a `global` or an `import` changes a function even where it never runs."""
    for node in ast.walk(definition):
        is_known = isinstance(node, _STATEMENTS) or not isinstance(node, ast.stmt)
        hides_a_name = isinstance(node, _COMPREHENSIONS) and any(
            isinstance(inner, ast.NamedExpr) for inner in ast.walk(node)
        )
        notes = getattr(node, "returns", None) or getattr(node, "annotation", None)
        if notes and any(isinstance(n, ast.Call | ast.NamedExpr) for n in ast.walk(notes)):
            raise UnmodelledError(f"the annotation `{first_line(notes)}`, which runs code")
        if not is_known or hides_a_name or isinstance(node, ast.Yield | ast.YieldFrom | ast.Await):
            raise UnmodelledError(f"`{first_line(node)}`")


def first_line(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0]


def assigned(nodes: Iterable[ast.AST], *, in_place: bool = True) -> set[str]:
    """The names that this code binds in its own scope. `in_place` counts those of `x += y`."""
    names: set[str] = set()
    for node in nodes:
        inner = list(ast.iter_child_nodes(node))
        match node:
            case ast.Name(name, ast.Store()) | ast.ExceptHandler(name=str(name)):
                names.add(name)
            case ast.FunctionDef(name):
                names.add(name)
                inner = [part for part in inner if part not in node.body]
            case ast.Lambda():
                inner = [node.args]
            case ast.AugAssign(ast.Name()) if not in_place:
                inner = [node.value]
            case _ if isinstance(node, _COMPREHENSIONS):
                inner = []
        names |= assigned(inner, in_place=in_place)
    return names


@cache
def local_names(definition: Definition) -> frozenset[str]:
    body = definition.body if isinstance(definition.body, list) else [definition.body]
    parameters = (n.arg for n in ast.iter_child_nodes(definition.args) if isinstance(n, ast.arg))
    return frozenset({*parameters, *assigned(body)})
