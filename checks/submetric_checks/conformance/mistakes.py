"""The harness's mutants and a porter's slips, as solvers: the reference with one mistake in it.

A mutant concerns a task if it changes code that the reference runs for that task. That is found by
watching it run, so nobody keeps a list.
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

from submetric_checks.conformance import reference
from submetric_checks.conformance.case import Case
from submetric_checks.conformance.failures import Failure, Runaway
from submetric_checks.conformance.slips import SLIPS
from submetric_checks.conformance.tasks.task import Task, attempt
from submetric_checks.conformance.wire import Ask, Message
from submetric_checks.engines.mutation import Edit, Mutant
from submetric_checks.suite.running import find_check
from submetric_spec.catalogue import all_claims

#: A mutant that runs this many of its own lines in one case is in a loop. No clock decides that.
_MOST_LINES = 200_000


@dataclass(frozen=True)
class Mistake:
    """A mutant's change to one function, with the first claim that has it."""

    name: str
    claim: str
    target: FunctionType
    #: The target's edited code, or a function to call in its place.
    change: CodeType | Callable[..., object]

    @property
    def label(self) -> str:
        return f"{self.target.__qualname__}: {self.name}"

    def solve(self, opening: Message, ask: Ask) -> Message | None:
        """It alters the reference in this process while it runs, so it is not for threads."""
        try:
            with self._made(), _line_limit(), warnings.catch_warnings(action="ignore"):
                return reference.solve(opening, _untraced(ask))
        except Failure:
            raise
        except Exception as crash:
            raise Failure(f"it raised {type(crash).__name__}") from crash

    @contextmanager
    def _made(self) -> Iterator[None]:
        places: list[tuple[object, str]] = [(self.target, "__code__")]
        if not isinstance(self.change, CodeType):
            name = self.target.__name__
            modules = [
                reference,
                *(m for n, m in sys.modules.items() if n.startswith("submetric.")),
            ]
            places = [(m, name) for m in modules if getattr(m, name, None) is self.target]
        with ExitStack() as undo:
            for owner, name in places:
                undo.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, self.change)
            yield


def mistakes_in(task: Task, cases: Iterable[Case]) -> list[Mistake]:
    """Those in the code that the reference runs on these cases."""
    reached: set[CodeType] = set()

    def watched(opening: Message, ask: Ask) -> Message | None:
        with _tracing(lambda frame, *_: reached.add(frame.f_code)):
            return reference.solve(opening, _untraced(ask))

    for case in cases:
        attempt(task, case, watched)
    return [
        Mistake(name, claim, target, _compiled(target, change))
        for (target, change), (name, claim) in _changes().items()
        if target.__code__ in reached
    ]


@cache
def _changes() -> dict[tuple[FunctionType, object], tuple[str, str]]:
    """What each mutant does to a function, and its name and claim. Many clauses share a change."""
    found: dict[tuple[FunctionType, object], tuple[str, str]] = {}
    for claim in all_claims().values():
        for check in filter(None, (find_check(claim.id, c.name) for c in claim.clauses)):
            parameters = inspect.signature(check.checker).parameters
            for mutant in (v for v in check.variants if isinstance(v, Mutant)):
                for argument, change in mutant.arguments.items():
                    target = parameters[argument].default
                    if isinstance(change, Edit):
                        target, change = change.inside or target, Edit(change.old, change.new)
                    if isinstance(target, FunctionType):
                        found.setdefault((target, change), (mutant.name, claim.id))
    for name, claim, function, slip in SLIPS:
        found.setdefault((cast(FunctionType, function), slip), (name, claim.id))
    return found


@cache
def _compiled(target: FunctionType, change: object) -> CodeType | Callable[..., object]:
    if isinstance(change, Edit):
        return cast(FunctionType, change.applied_to(target)).__code__
    return cast(Callable[..., object], change)


@contextmanager
def _line_limit() -> Iterator[None]:
    left = _MOST_LINES

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal left
        left -= 1
        if left < 0:
            raise Runaway("it never ends")
        return count if frame.f_code.co_filename == "<mutant>" else None

    with _tracing(count):
        yield


def _untraced(ask: Ask) -> Ask:
    """What the host runs to answer a question is no part of the reference."""

    def untraced(question: Message) -> Any:
        with _tracing(None):
            return ask(question)

    return untraced


@contextmanager
def _tracing(trace: Callable[..., Any] | None) -> Iterator[None]:
    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)
