"""Every small slip that can be made in the papers' algorithms: a comparison, an index, a constant.

No claim speaks of code that only refuses bad input or warns, nor of the second path on arrays.
Tests cover those, so they get no slips.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PACKAGES = "ilvento", "tsepenekas"

_NEAR_MISSES: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}
_INDICES = {"index", "low", "high", "middle", "first", "last", "winner", "cut"}
_GUARDS = "require_", "_require_", "_warn_", "_is_pair", "whole_number"


@dataclass(frozen=True)
class Slip:
    """`file` is relative to the package `submetric`, and `source` is its text with the slip."""

    file: str
    function: str
    before: str
    after: str
    source: str

    @property
    def name(self) -> str:
        return f"{self.file}, {self.function}: `{self.before}` to `{self.after}`"


def all_slips(package: Path) -> Iterator[Slip]:
    for path in sorted(path for name in PACKAGES for path in (package / name).glob("*.py")):
        if path.name != "bulk.py":
            yield from slips_in(path.relative_to(package).as_posix(), path.read_text("utf-8"))


def slips_in(file: str, source: str) -> Iterator[Slip]:
    for name, function in _functions(ast.parse(source).body):
        for node, parent in _algorithm(function):
            for wrong in _near_misses(node, parent):
                slipped = _replaced(source, node, f"({ast.unparse(wrong)})")
                before, after = (t.splitlines()[node.lineno - 1].strip() for t in (source, slipped))
                yield Slip(file, name, before, after, slipped)


def _functions(body: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _functions(node.body, f"{node.name}.")
        elif isinstance(node, ast.FunctionDef):
            uses_arrays = any(isinstance(n, ast.Name) and n.id == "np" for n in ast.walk(node))
            if not uses_arrays and not node.name.startswith(_GUARDS):
                yield prefix + node.name, node


def _algorithm(parent: ast.AST) -> Iterator[tuple[ast.expr, ast.AST]]:
    """Each expression outside the guards, with its parent."""
    for node in ast.iter_child_nodes(parent):
        match node:
            case ast.Raise() | ast.If(body=[ast.Raise()], orelse=[]) | ast.JoinedStr():
                continue
            case ast.Call(func=ast.Name(name)) if name.startswith(_GUARDS):
                continue
            case ast.expr():
                yield node, parent
        yield from _algorithm(node)


def _near_misses(node: ast.expr, parent: ast.AST) -> Iterator[ast.expr]:
    match node:
        case ast.Compare(left, [operator], right) if type(operator) in _NEAR_MISSES:
            yield ast.Compare(left, [_NEAR_MISSES[type(operator)]()], right)
        case ast.Constant(int(value)) if not isinstance(value, bool):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(name) if name in _INDICES and isinstance(parent, ast.Subscript | ast.Slice):
            yield from (ast.BinOp(node, sign, ast.Constant(1)) for sign in (ast.Add(), ast.Sub()))


def _replaced(source: str, node: ast.expr, text: str) -> str:
    lines = source.encode().splitlines(keepends=True)  # a node's columns count bytes
    start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
    end = start + len((ast.get_source_segment(source, node) or "").encode())
    return (source.encode()[:start] + text.encode() + source.encode()[end:]).decode()
