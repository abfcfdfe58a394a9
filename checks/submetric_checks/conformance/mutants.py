"""Running the checkers' and the tasks' mutants behind the protocol.

A mutant concerns a task if it changes code that the reference runs for that task. That is found by
tracing the reference, so nobody keeps a list.
"""

import inspect
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from types import CodeType, FrameType, FunctionType
from typing import Any, cast

from submetric_checks.conformance.case import Case
from submetric_checks.conformance.protocol import Ask, Failure, Message, Runaway
from submetric_checks.conformance.running import Attempt, attempt
from submetric_checks.conformance.task import Task
from submetric_checks.conformance.tasks import TASKS
from submetric_checks.engines.mutation import Edit, Mutant
from submetric_checks.suite.running import find_check
from submetric_spec.catalogue import all_claims

#: A mutant that runs this many lines in one case is taken to loop for ever. No clock is involved.
_MOST_LINES = 200_000


@dataclass(frozen=True)
class ReferenceMutant:
    """The reference with one function changed. `claim` is the first claim or task that has it."""

    name: str
    claim: str
    target: Callable[..., object]
    change: Edit | Callable[..., object]

    @property
    def label(self) -> str:
        return f"{self.target.__qualname__}: {self.name}"


def mutants_reached(task: Task[Any], cases: Iterable[Case]) -> list[ReferenceMutant]:
    """The mutants of the code that the reference runs on these cases."""
    reached: set[CodeType] = set()

    def traced(opening: Message, ask: Ask) -> Message:
        return _solve_traced(task, opening, ask, lambda frame, *_: reached.add(frame.f_code))

    for case in cases:
        attempt(task, case, traced)
    return [mutant for mutant in _all_mutants() if mutant.target.__code__ in reached]


def attempt_mutant(mutant: ReferenceMutant, task: Task[Any], case: Case) -> Attempt:
    """This alters the reference in the whole process while it runs, so it is not thread-safe."""

    def solve(opening: Message, ask: Ask) -> Message:
        try:
            with _applied(mutant, task), warnings.catch_warnings(action="ignore"):
                return _solve_traced(task, opening, ask, _line_counter())
        except Failure:
            raise
        except Exception as crash:
            raise Failure(f"it raised {type(crash).__name__}") from crash

    return attempt(task, case, solve)


@cache
def _all_mutants() -> list[ReferenceMutant]:
    """Many clauses make the same change to the same function. It counts once."""
    first: dict[object, ReferenceMutant] = {}
    for mutant in _listed_mutants():
        first.setdefault((mutant.target, mutant.change), mutant)
    return list(first.values())


def _listed_mutants() -> Iterator[ReferenceMutant]:
    for claim in all_claims().values():
        for check in filter(None, (find_check(claim.id, c.name) for c in claim.clauses)):
            parameters = inspect.signature(check.checker).parameters
            for mutant in (v for v in check.variants if isinstance(v, Mutant)):
                for argument, change in mutant.arguments.items():
                    target = parameters[argument].default
                    if isinstance(change, Edit):
                        target, change = change.inside or target, Edit(change.old, change.new)
                    if isinstance(target, FunctionType):
                        yield ReferenceMutant(mutant.name, claim.id, target, cast(Any, change))
    for task in TASKS.values():
        yield from (ReferenceMutant(name, task.id, *how) for name, how in task.mutants.items())


@contextmanager
def _applied(mutant: ReferenceMutant, task: Task[Any]) -> Iterator[None]:
    """An edit swaps the function's code. A replacement is put wherever the function is imported."""
    target, name = mutant.target, mutant.target.__name__
    owners: list[object]
    if isinstance(mutant.change, Edit):
        owners, name, value = [target], "__code__", _edited_code(target, mutant.change)
    else:
        modules = [m for n, m in sys.modules.items() if n.startswith("submetric.")]
        importers = (inspect.getmodule(task.reference), *modules)
        owners, value = [m for m in importers if getattr(m, name, None) is target], mutant.change
    with ExitStack() as undo:
        for owner in owners:
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        yield


@cache
def _edited_code(target: Callable[..., object], edit: Edit) -> object:
    return cast(FunctionType, edit.applied_to(target)).__code__


def _line_counter() -> Callable[..., Any]:
    left = _MOST_LINES

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal left
        left -= 1
        if left < 0:
            raise Runaway("it never ends")
        return count if frame.f_code.co_filename == "<mutant>" else None

    return count


def _solve_traced(
    task: Task[Any], opening: Message, ask: Ask, trace: Callable[..., Any]
) -> Message:
    """Trace the reference, but not the code that answers its questions."""

    def untraced(question: Message) -> Any:
        with _tracing(None):
            return ask(question)

    with _tracing(trace):
        return task.solve(opening, untraced)


@contextmanager
def _tracing(trace: Callable[..., Any] | None) -> Iterator[None]:
    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)
