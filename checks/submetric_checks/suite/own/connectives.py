"""Catching `and`, `or` and `not` where a user's file applies them to solver terms.

They ask a term for its truth value at once. The explorer then takes both branches, which is right
for the code under check, but turns a premise or a conclusion into a part of the run. Z3's own terms
answer False for most equations, so `not x == y` would become True, and be proved.
"""

import ast
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from types import FrameType
from typing import Any
from unittest.mock import patch

import z3

from submetric_checks.engines.evidence import Leak
from submetric_checks.engines.terms import Formula
from submetric_checks.suite.own.importing import Copy

_REMEDY = (
    "`and`, `or`, `not` and `a <= b <= c` do not join solver terms. Write `(a <= b) & (b <= c)`, "
    "with the brackets, and likewise `|` for `or`, and "
)
_Span = tuple[int | None, ...]


@contextmanager
def connectives_refused(copy: Copy) -> Iterator[None]:
    def of_the_explorer(formula: Formula, frame: FrameType) -> None:
        if name := copy.name_of(frame.f_code.co_filename):
            span = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
            if span in _connectives_of_theorems(copy.files.contents[name]):
                raise Leak(f"{_REMEDY}`negation(p)` for `not p`")

    def of_z3(term: z3.AstRef, frame: FrameType) -> None:
        if copy.name_of(frame.f_code.co_filename) and not _is_plainly_known(term):
            raise Leak(f"{_REMEDY}`~p` for `not p`. Nor can `if`, `max` or `all` look at a term")

    with _before_bool(Formula, of_the_explorer), _before_bool(z3.AstRef, of_z3):
        yield


def _before_bool(kind: type, look: Callable[[Any, FrameType], None]) -> Any:
    original = vars(kind)["__bool__"]

    def truth(term: object) -> Any:
        look(term, sys._getframe(1))
        return original(term)

    return patch.object(kind, "__bool__", truth)


def _is_plainly_known(term: z3.AstRef) -> bool:
    """A dict that finds a term among its keys compares it with itself."""
    is_identity = z3.is_eq(term) and term.arg(0).eq(term.arg(1))
    return bool(is_identity or z3.is_true(term) or z3.is_false(term))


@cache
def _connectives_of_theorems(source: bytes) -> set[_Span]:
    """Where they stand in the functions that state a premise or a verdict, outside any `if`."""
    spans: set[_Span] = set()
    for function in ast.walk(ast.parse(source)):
        if isinstance(function, ast.FunctionDef | ast.Lambda):
            nodes = [*_own_expressions(function)]
            called = {ast.unparse(n.func).split(".")[-1] for n in nodes if isinstance(n, ast.Call)}
            if called & {"Verdict", "assume"}:
                spans |= {
                    (n.lineno, n.end_lineno, n.col_offset, n.end_col_offset)
                    for n in filter(_is_a_connective, nodes)
                }
    return spans


def _own_expressions(node: ast.AST) -> Iterator[ast.expr]:
    """Those of inner functions are left out, and so are the tests of branches."""
    tests = [getattr(node, "test", None), *getattr(node, "ifs", ())]
    for child in ast.iter_child_nodes(node):
        if child not in tests and not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from [child] if isinstance(child, ast.expr) else []
            yield from _own_expressions(child)


def _is_a_connective(node: ast.expr) -> bool:
    match node:
        case ast.BoolOp() | ast.UnaryOp(op=ast.Not()) | ast.Compare(ops=[_, _, *_]):
            return True
    return False
