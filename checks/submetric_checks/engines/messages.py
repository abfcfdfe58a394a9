"""When code may print a solver term: in an error or a warning whose text no code reads."""

import ast
import builtins
import dis
import linecache
import re
import sys
import warnings
from functools import cache
from itertools import takewhile
from traceback import walk_stack
from types import CodeType, FrameType

_ENGINES = "submetric_checks.engines."
_ERRORS = [c for c in vars(builtins).values() if isinstance(c, type) and issubclass(c, Exception)]
_WARNING_HELPER = "submetric.relaxed_arbiters", "warn_of_contradiction"
_EXPLAINS_AN_ILLEGAL_ANSWER = "submetric.transcripts", "_reason"

#: The parts of a call that passes its f-string on, and does nothing else with it.
_PLAIN = ast.JoinedStr, ast.FormattedValue, ast.Constant, ast.Name, ast.Attribute, ast.Load

#: The instructions of `with`, `except*` and `except ... as`, which can all get hold of an error.
_HOLDS_AN_ERROR = re.compile(r"WITH_EXCEPT|CHECK_EG_MATCH|CHECK_EXC_MATCH ((?!POP_TOP)\w+ )*STORE")


def writes_an_unread_message(frame: FrameType) -> bool:
    """Whether the frame is in a plain `raise` or warning, and no caller could get at the text."""
    if (_module(frame), frame.f_code.co_name) == _EXPLAINS_AN_ILLEGAL_ANSWER:
        return True
    name = _name_called(frame.f_code.co_filename, frame.f_lineno)
    called = name and eval(name, frame.f_globals, frame.f_locals)
    helper = getattr(sys.modules.get(_WARNING_HELPER[0]), _WARNING_HELPER[1], warnings.warn)
    stack = takewhile(lambda f: _module(f) != f"{_ENGINES}paths", (f for f, _ in walk_stack(frame)))
    return any(called is known for known in (warnings.warn, helper, *_ERRORS)) and not any(
        _may_hold_an_error(f.f_code) for f in stack if not _module(f).startswith(_ENGINES)
    )


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


@cache
def _name_called(file: str, line: int) -> str | None:
    """The `f` of `f(...)` or `raise f(...)`, if that is all of the line and its parts are plain."""
    nodes = ast.walk(ast.parse("".join(linecache.getlines(file))))
    begun = [node for node in nodes if isinstance(node, ast.stmt) and node.lineno <= line]
    last = max((node.lineno for node in begun), default=0)
    match [node for node in begun if node.lineno == last]:
        case [ast.Raise(ast.Call() as call) | ast.Expr(ast.Call() as call)]:
            parts = [call.func, *call.args, *(keyword.value for keyword in call.keywords)]
            is_plain = all(isinstance(node, _PLAIN) for part in parts for node in ast.walk(part))
            if is_plain and line <= (call.end_lineno or 0):
                return ast.unparse(call.func)
    return None


@cache
def _may_hold_an_error(code: CodeType) -> bool:
    return bool(_HOLDS_AN_ERROR.search(" ".join(i.opname for i in dis.get_instructions(code))))
