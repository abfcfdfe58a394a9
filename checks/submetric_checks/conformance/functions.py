"""Judging a Python function, in the caller's own process."""

import inspect
from collections.abc import Callable
from copy import deepcopy

from submetric_checks.conformance.asking import Questions, as_json
from submetric_checks.conformance.failures import Failure
from submetric_checks.conformance.report import account
from submetric_checks.conformance.running import run_task
from submetric_checks.conformance.tasks import TASKS
from submetric_checks.conformance.wire import Ask, Message, printable


def assert_conforms(task: str, function: Callable[..., object], *, seed: int = 0) -> None:
    """Run `function` on the cases of `submetric conform`, and raise AssertionError if one fails.

    It is called with a `Questions`, and with the task's input as keyword arguments. It returns the
    protocol's result as a dict or, if that has one key, just its value. There is no time limit.

    >>> from submetric.ilvento import order_by_distance
    >>> def order(arbiter, size, representative):
    ...     return order_by_distance(arbiter, range(size), representative)
    >>> assert_conforms("ilvento.alg-3", order)
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    if not isinstance(task, str) or task not in TASKS:
        raise ValueError(f"task must be one of {', '.join(TASKS)}, not {task!r}")
    if not callable(function):
        raise TypeError(f"function must be callable, not {function!r}")
    chosen = TASKS[task]
    cases, (key, *other_keys) = chosen.named_cases(seed), chosen.result_keys
    for names in dict.fromkeys(tuple(chosen.opening(case)) for case in cases.values()):
        try:
            inspect.signature(function).bind(None, **dict.fromkeys(names))
        except TypeError as error:
            call = ", ".join(["questions", *(f"{name}=..." for name in names)])
            raise TypeError(f"{task} calls function({call}), but {error}") from None

    def solve(opening: Message, ask: Ask) -> Message:
        told = {name: deepcopy(value) for name, value in opening.items() if name != "task"}
        try:
            result = as_json(function(Questions(ask), **told))
        except Failure:
            raise
        except Exception as crash:
            failure = Failure(printable(f"it raised {type(crash).__name__}: {crash}"))
            raise failure from crash
        is_whole = isinstance(result, dict) and (key in result or other_keys)
        return dict(result) if is_whole else {key: result}

    outcome = run_task(chosen, cases, solve)
    if outcome.failure:
        raise AssertionError("\n".join(account(outcome))) from outcome.failure.__cause__
