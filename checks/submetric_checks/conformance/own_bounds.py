"""A user's own bounds on questions, which take the place of a task's."""

import ast
import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any, TypeAlias

from submetric_checks.conformance.case import Case
from submetric_checks.conformance.dialogue import TOTAL
from submetric_checks.conformance.protocol import Message, excerpt
from submetric_checks.conformance.task import Bounds, Task

#: A number, a formula in the task's inputs, or a function of the inputs that it names.
OwnBound: TypeAlias = float | str | Callable[..., float]

_FUNCTIONS: dict[str, object] = {
    function.__name__: function
    for function in (math.ceil, math.floor, math.log, math.log2, math.sqrt, min, max, len)
}
_SYNTAX = (
    *(ast.Expression, ast.Constant, ast.Name, ast.Load, ast.Call, ast.IfExp, ast.Compare),
    *(ast.BinOp, ast.UnaryOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Pow),
    *(ast.USub, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
)


class BoundError(ValueError):
    pass


def with_own_bounds(task: Task[Any], given: Mapping[str, OwnBound], seed: int) -> Task[Any]:
    """The task with these bounds, by kind of question. A bound on the total lifts all of ours."""
    cases = task.named_cases(seed).values()
    kinds = list(dict.fromkeys(kind for case in cases for kind in task.question_kinds(case)))
    for kind in given:
        if not kinds or kind not in (*kinds, TOTAL):
            known = f"Its kinds are {', '.join(kinds)} and {TOTAL}" if kinds else "It asks none"
            raise BoundError(f"{task.id} has no questions of the kind {kind!r}. {known}")
    rules = {kind: _as_function(bound) for kind, bound in given.items()}
    for case in cases:
        for kind, rule in rules.items():
            _most(kind, rule, task.opening(case))

    def bounds(case: Case) -> Bounds:
        found = {} if TOTAL in rules else task.bounds(case)
        for kind, rule in rules.items():
            try:
                found[kind] = _most(kind, rule, task.opening(case)), None
            except BoundError:  # shrinking has led to a case that the bound does not cover
                found.pop(kind, None)
        return found

    def spare_questions(case: Case) -> int:
        return task.spare_questions(case) + 2 * sum(n for n, _ in task.bounds(case).values())

    return replace(task, bounds=bounds, other_questions=kinds, spare_questions=spare_questions)


def _as_function(bound: OwnBound) -> Callable[[Message], object]:
    if isinstance(bound, str):
        return _formula(bound)
    return partial(_call, bound) if callable(bound) else lambda inputs: bound


def _call(function: Callable[..., float], inputs: Message) -> object:
    parameters = inspect.signature(function).parameters
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    return function(**{name: v for name, v in inputs.items() if takes_all or name in parameters})


def _formula(text: str) -> Callable[[Message], object]:
    """Arithmetic in Python's notation, where ^ is also a power.

    >>> _formula("size^2 / 2")({"size": 4})
    8.0
    """
    try:
        tree = ast.parse(text.strip().replace("^", "**"), mode="eval")
    except (SyntaxError, ValueError, RecursionError):
        tree = None
    if tree is None or not all(map(_is_arithmetic, ast.walk(tree))):
        raise BoundError(
            f"{text!r} is not a formula. Use numbers, the task's inputs, + - * / // ^, "
            f"`A if X == Y else B`, and {', '.join(_FUNCTIONS)}"
        )
    code = compile(ast.fix_missing_locations(_FloatPowers().visit(tree)), "<bound>", "eval")
    return lambda inputs: eval(code, {"__builtins__": {}, "pow": math.pow, **_FUNCTIONS, **inputs})


def _is_arithmetic(node: ast.AST) -> bool:
    is_text = isinstance(node, ast.Constant) and not isinstance(node.value, Real)
    return isinstance(node, _SYNTAX) and not is_text


class _FloatPowers(ast.NodeTransformer):
    """A huge power of floats overflows at once, where one of integers would fill the memory."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow):
            return ast.Call(ast.Name("pow", ast.Load()), [node.left, node.right], [])
        return node


def _most(kind: str, rule: Callable[[Message], object], opening: Message) -> int:
    inputs = {name: value for name, value in opening.items() if name != "task"}
    try:
        value = rule(inputs)
        if isinstance(value, bool) or not isinstance(value, Real) or value < 0:
            raise ValueError(f"it gives {excerpt(value)}, which is no count")
        return math.floor(float(value))
    except (ArithmeticError, NameError, TypeError, ValueError) as error:
        raise BoundError(
            f"your bound on {kind} questions has no value for the input {excerpt(inputs)} of "
            f"{opening['task']}: {error}. It must give a number, 0 or more, for every input"
        ) from error
