"""What a task is, and running one case of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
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
    #: It is stopped after so many questions more than twice its bounds.
    spare_questions: Callable[[Case], int] = lambda case: 1000
    #: It gets the results of all a case's rounds, once `judge` has accepted each.
    judge_rounds: Callable[[Case, Sequence[Message]], None] = lambda case, results: None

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
    #: In all the rounds. The rest is from the last that was played.
    questions: int


def attempt(task: Task, case: Case, solver: Solver) -> Attempt:
    results, questions = [], 0
    for turn in range(case.rounds):
        tried = _round(task, replace(case, seed=case.seed + turn) if turn else case, solver)
        questions += tried.questions
        if tried.failure or tried.result is None:
            return replace(tried, case=case, questions=questions)
        results.append(tried.result)
    try:
        task.judge_rounds(case, results)
    except Failure as failure:
        tried = replace(tried, failure=failure)
    return replace(tried, case=case, questions=questions)


def _round(task: Task, case: Case, solver: Solver) -> Attempt:
    """Questions past a bound are answered for a while, so that the report can give their number."""
    bounds = task.bounds(case)
    allowed = task.spare_questions(case) + 2 * sum(most for most, _ in bounds.values())
    host = Host(case, dict.fromkeys([*bounds, *task.other_questions]), allowed)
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
    return Attempt(case, opening, host.transcript, result, failure, len(host.transcript))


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
