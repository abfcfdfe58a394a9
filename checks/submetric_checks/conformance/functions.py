"""Judging a Python function, in the caller's own process."""

import inspect
from collections.abc import Callable, Mapping

from submetric_checks.conformance.own_bounds import with_own_bounds
from submetric_checks.conformance.protocol import Ask, Failure, Message, printable
from submetric_checks.conformance.questions import Questions
from submetric_checks.conformance.report import describe_failure
from submetric_checks.conformance.running import run_task
from submetric_checks.conformance.tasks import TASKS


def assert_conforms(
    task: str,
    function: Callable[..., object],
    *,
    seed: int = 0,
    bounds: Mapping[str, float | str | Callable[..., float]] | None = None,
) -> None:
    """Run `function` on the cases of `submetric conform`, and raise AssertionError if one fails.

    It is called with a `Questions`, and with the task's input as keyword arguments. It returns the
    protocol's result as a dict or, if that has one key, just its value. There is no time limit.

    `bounds` holds a variant to its own count. Each key is a kind of question, such as "real", whose
    bound it replaces, or "total", which replaces them all. Each value is a number, a formula such
    as "size - 1", or a function of the inputs that it names.

    >>> from submetric.ilvento import order_by_distance
    >>> def order(arbiter, size, representative):
    ...     return order_by_distance(arbiter, range(size), representative)
    >>> assert_conforms("ilvento.alg-3", order)
    >>> assert_conforms("ilvento.alg-3", order, bounds={"triplet": lambda size: size**2})
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    if not isinstance(task, str) or task not in TASKS:
        raise ValueError(f"task must be one of {', '.join(TASKS)}, not {task!r}")
    if not callable(function):
        raise TypeError(f"function must be callable, not {function!r}")
    if not isinstance(bounds, Mapping | None):
        raise TypeError(f'bounds must be a dict, such as {{"total": "size"}}, not {bounds!r}')
    chosen = with_own_bounds(TASKS[task], bounds, seed) if bounds else TASKS[task]
    cases = chosen.named_cases(seed)
    for _, *names in dict.fromkeys(tuple(chosen.opening(case)) for case in cases.values()):
        try:
            inspect.signature(function).bind(None, **dict.fromkeys(names))
        except TypeError as error:
            call = ", ".join(["questions", *(f"{name}=..." for name in names)])
            raise TypeError(f"{task} calls function({call}), but {error}") from None

    def solve(opening: Message, ask: Ask) -> Message:
        try:
            return chosen.call(function, Questions(ask), opening)
        except Failure:
            raise
        except Exception as crash:
            raise Failure(printable(f"it raised {type(crash).__name__}: {crash}")) from crash

    outcome = run_task(chosen, cases, solve)
    if outcome.failure:
        raise AssertionError("\n".join(describe_failure(outcome))) from outcome.failure.__cause__
