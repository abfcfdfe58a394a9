"""What a task is, and running one case of it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, TypeAlias

from submetric_checks.conformance.case import Case
from submetric_checks.conformance.failures import Failure, Rule, Runaway
from submetric_checks.conformance.host import ARITY, Host
from submetric_checks.conformance.wire import Message, Solver
from submetric_spec.claims import Claim

#: For each kind of question, the most that may be asked, and the clause that says so.
Bounds: TypeAlias = Mapping[str, tuple[int, Rule]]


@dataclass(frozen=True)
class Task:
    claim: Claim
    opening: Callable[[Case], Message]
    #: It raises a Failure unless the spec allows the result.
    judge: Callable[[Host, Message], None]
    #: Named cases, the smallest first.
    cases: Callable[[Random], Iterable[tuple[str, Case]]]
    result_keys: tuple[str, ...]
    #: Whether the judge accepts only one result.
    is_unique: Callable[[Case], bool]
    bounds: Callable[[Case], Bounds] = lambda case: {}
    #: The questions whose number `judge` sees to, if `bounds` does not.
    other_questions: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return self.claim.id

    def named_cases(self, seed: int) -> dict[str, Case]:
        return dict(self.cases(Random(f"{self.id} {seed}")))


@dataclass(frozen=True)
class Attempt:
    """With neither a result nor a failure, the task is unsupported."""

    case: Case
    opening: Message
    transcript: list[tuple[Message, Any]]
    result: Message | None
    failure: Failure | None


def attempt(task: Task, case: Case, solver: Solver) -> Attempt:
    """Questions past a bound are answered for a while, so that the report can give their number."""
    bounds = task.bounds(case)
    allowed = 1000 + 2 * sum(most for most, _ in bounds.values())
    host = Host(case, [*bounds, *task.other_questions], allowed)
    opening = {"task": task.id, **task.opening(case)}
    result = failure = None
    try:
        result = solver(opening, host.ask)
        if result is not None:
            task.judge(host, result)
            failure = _excess(host, bounds, "")
    except Runaway as runaway:
        failure = _excess(host, bounds, ", and was still asking when it was stopped") or runaway
    except Failure as raised:
        failure = raised
    return Attempt(case, opening, host.transcript, result, failure)


def _excess(host: Host, bounds: Bounds, ending: str) -> Failure | None:
    for kind, (most, rule) in bounds.items():
        if (count := host.counts[kind]) > most:
            queries = "query" if count == 1 else "queries"
            return rule.broken(
                f"it asked {count:,} {kind} {queries}, over the bound of {most:,}{ending}"
            )
    return None


def only(rule: Rule, **most: int) -> dict[str, tuple[int, Rule]]:
    """Bounds on the arbiter's three kinds of question, which are 0 unless given."""
    return {kind: (most.get(kind, 0), rule) for kind in ARITY}
