"""Running a task's cases against an implementation, and shrinking the first that fails."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from submetric_checks.conformance.case import Case
from submetric_checks.conformance.failures import Failure, Hang, Refusal
from submetric_checks.conformance.program import Program
from submetric_checks.conformance.shrinking import shrink
from submetric_checks.conformance.tasks.task import Attempt, Task, attempt
from submetric_checks.conformance.wire import Solver

# Shrinking is bounded by work and not by the clock, so that a replay ends at the same case. The
# unit is a question, and an attempt that had to be stopped may cost a restart.
_WORK, _WORK_OF_AN_ATTEMPT, _WORK_OF_A_RESTART = 40_000, 50, 2_000


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    NOT_RUN = "not-run"


@dataclass(frozen=True)
class Outcome:
    task: Task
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
    task: Task, cases: Mapping[str, Case], solver: Solver, *, is_required: bool = False
) -> Outcome:
    """A task that is required fails if it is unsupported."""
    passed = questions = 0

    def judged(case: Case) -> Attempt:
        tried = attempt(task, case, solver)
        if not tried.failure and tried.result is None and (passed or is_required):
            why = "answered others of the task" if passed else "--task asks for it by its full id"
            refusal = Refusal(f"it called this case unsupported, but {why}")
            tried = replace(tried, failure=refusal)
        if tried.failure and isinstance(solver, Program):
            tried.failure.notes = solver.last_errors()
        return tried

    for name, case in cases.items():
        tried = judged(case)
        if tried.failure and isinstance(solver, Program) and not solver.was_fresh:
            # What it kept from one case can fail another, which a replay of that one would hide.
            solver.stop(0)
            if not (alone := judged(case)).failure:
                return Outcome(
                    task, Status.FAILED, passed, questions, name, tried, passes_alone=True
                )
            tried = alone
        if tried.failure:
            return Outcome(task, Status.FAILED, passed, questions, name, smallest(tried, judged))
        if tried.result is None:
            return Outcome(task, Status.SKIPPED)
        passed, questions = passed + 1, questions + tried.questions
    return Outcome(task, Status.PASSED, passed, questions)


def smallest(failed: Attempt, judged: Callable[[Case], Attempt]) -> Attempt:
    """The attempt at the smallest case found that breaks the same rule."""
    assert failed.failure
    rule, work = failed.failure.rule, 0 if isinstance(failed.failure, Hang | Refusal) else _WORK

    def still_fails(case: Case) -> bool:
        nonlocal failed, work
        tried = judged(case)
        work -= len(tried.transcript)
        work -= _WORK_OF_A_RESTART if tried.result is None else _WORK_OF_AN_ATTEMPT
        if isinstance(tried.failure, Hang):
            work = 0
        elif tried.failure and tried.failure.rule == rule and type(tried.failure) is not Refusal:
            failed = tried
        return failed is tried

    shrink(failed.case, still_fails, lambda: work > 0)
    return failed
