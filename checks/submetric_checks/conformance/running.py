"""Running a task's cases against an implementation, and shrinking the first that fails."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from submetric_checks.conformance.case import Case
from submetric_checks.conformance.dialogue import TOTAL, Dialogue
from submetric_checks.conformance.program import Program
from submetric_checks.conformance.protocol import (
    Failure,
    Hang,
    Message,
    OverOwnBound,
    Refusal,
    Runaway,
    Solver,
)
from submetric_checks.conformance.task import Bounds, Task

# Shrinking is limited by work and not by time, so that a replay ends at the same case. The unit is
# one question. An attempt that gives no result may force a restart of the program.
_WORK, _WORK_OF_AN_ATTEMPT, _WORK_OF_A_RESTART = 40_000, 50, 2_000


@dataclass(frozen=True)
class Attempt:
    """The last round of a case. With neither a result nor a failure, the task is unsupported."""

    case: Case
    opening: Message
    transcript: list[tuple[Message, Any]]
    result: Message | None
    failure: Failure | None
    #: The number of questions in all the rounds.
    questions: int


def attempt(task: Task[Any], case: Case, solver: Solver) -> Attempt:
    results, questions = [], 0
    for turn in range(case.rounds):
        tried = _round(task, replace(case, seed=case.seed + turn) if turn else case, solver)
        questions += tried.questions
        if tried.failure or tried.result is None:
            break
        results.append(tried.result)
    else:
        try:
            task.judge_rounds(case, results)
        except Failure as failure:
            tried = replace(tried, failure=failure)
    return replace(tried, case=case, questions=questions)


def _round(task: Task[Any], case: Case, solver: Solver) -> Attempt:
    """Questions past a bound are answered for a while, so that the report can give their number."""
    bounds, opening = task.bounds(case), task.opening(case)
    allowed = task.spare_questions(case) + 2 * sum(most for most, _ in bounds.values())
    dialogue = Dialogue(case, task.question_kinds(case), allowed)
    result = failure = None
    try:
        result = solver(opening, dialogue.ask)
        if result is not None:
            dialogue.result = result
            task.judge(dialogue)
            failure = _exceeded_bound(dialogue, bounds)
    except Runaway as runaway:
        ending = ", and was still asking when it was stopped"
        failure = _exceeded_bound(dialogue, bounds, ending) or runaway
    except Failure as raised:
        failure = raised
    return Attempt(case, opening, dialogue.transcript, result, failure, len(dialogue.transcript))


def _exceeded_bound(dialogue: Dialogue[Any], bounds: Bounds, ending: str = "") -> Failure | None:
    for kind, (most, clause) in bounds.items():
        count = dialogue.counts.total() if kind == TOTAL else dialogue.counts[kind]
        if count > most:
            queries = "query" if count == 1 else "queries"
            asked = f"{queries} in all" if kind == TOTAL else f"{kind} {queries}"
            detail = f"it asked {count:,} {asked}, over the bound of {most:,}{ending}"
            return clause.broken(detail) if clause else OverOwnBound(detail)
    return None


def shrink(failed: Attempt, run: Callable[[Case], Attempt]) -> Attempt:
    """Move to the first simpler case that breaks the same clause, for as long as there is one."""
    assert failed.failure
    if isinstance(failed.failure, Hang | Refusal):  # each smaller case could cost another time-out
        return failed
    broken, work, seen = _what_broke(failed.failure), _WORK, {failed.case}
    candidates = failed.case.simpler()
    while work > 0 and (case := next((c for c in candidates if c not in seen), None)):
        seen.add(case)
        tried = run(case)
        work -= len(tried.transcript)
        work -= _WORK_OF_A_RESTART if tried.result is None else _WORK_OF_AN_ATTEMPT
        if isinstance(tried.failure, Hang):
            break
        if (
            tried.failure
            and _what_broke(tried.failure) == broken
            and type(tried.failure) is not Refusal
        ):
            failed, candidates = tried, case.simpler()
    return failed


def _what_broke(failure: Failure) -> object:
    return failure.clause, isinstance(failure, OverOwnBound)


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    NOT_RUN = "not-run"


@dataclass(frozen=True)
class Outcome:
    task: Task[Any]
    status: Status
    #: How many cases passed, and how many questions they took.
    cases: int = 0
    questions: int = 0
    #: The name of the case that failed, and the smallest form of it that still does.
    case_name: str = ""
    smallest: Attempt | None = None
    #: Whether that case fails only after others. It is then not shrunk.
    passes_alone: bool = False

    @property
    def failure(self) -> Failure | None:
        return self.smallest.failure if self.smallest else None


def run_task(
    task: Task[Any], cases: Mapping[str, Case], solver: Solver, *, is_required: bool = False
) -> Outcome:
    """An unsupported task is skipped, unless it `is_required`."""
    passed = questions = 0

    def run(case: Case) -> Attempt:
        tried = attempt(task, case, solver)
        if not tried.failure and tried.result is None and (passed or is_required):
            why = "answered others of the task" if passed else "--task asks for it by its full id"
            refusal = Refusal(f"it called this case unsupported, but {why}")
            tried = replace(tried, failure=refusal)
        if tried.failure and isinstance(solver, Program):
            tried.failure.stderr = solver.last_errors()
        return tried

    for name, case in cases.items():
        tried = run(case)
        if tried.failure and isinstance(solver, Program) and not solver.was_fresh:
            # State left by an earlier case may be the cause, so try again in a new process.
            solver.stop(0)
            if not (alone := run(case)).failure:
                return Outcome(
                    task, Status.FAILED, passed, questions, name, tried, passes_alone=True
                )
            tried = alone
        if tried.failure:
            return Outcome(task, Status.FAILED, passed, questions, name, shrink(tried, run))
        if tried.result is None:
            return Outcome(task, Status.SKIPPED)
        passed, questions = passed + 1, questions + tried.questions
    return Outcome(task, Status.PASSED, passed, questions)
