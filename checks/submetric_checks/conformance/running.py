"""Running a task's cases against an implementation, and shrinking the first that fails."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from submetric_checks.conformance.case import Case
from submetric_checks.conformance.failures import Failure, Hang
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

    @property
    def failure(self) -> Failure | None:
        return self.smallest.failure if self.smallest else None


def run_task(
    task: Task, cases: Mapping[str, Case], solver: Solver, errors: Callable[[], list[str]] = list
) -> Outcome:
    """`errors` gives the solver's last standard error."""

    def judged(case: Case) -> Attempt:
        tried = attempt(task, case, solver)
        if tried.failure:
            tried.failure.notes = errors()
        return tried

    questions = 0
    for passed, (name, case) in enumerate(cases.items()):
        tried = judged(case)
        if tried.failure:
            return Outcome(task, Status.FAILED, passed, questions, name, smallest(tried, judged))
        if tried.result is None:
            if not passed:
                return Outcome(task, Status.SKIPPED)
            failure = Failure("it called this case unsupported, but answered others of the task")
            failure.notes = errors()
            refused = replace(tried, failure=failure)
            return Outcome(task, Status.FAILED, passed, questions, name, refused)
        questions += len(tried.transcript)
    return Outcome(task, Status.PASSED, len(cases), questions)


def smallest(failed: Attempt, judged: Callable[[Case], Attempt]) -> Attempt:
    """The attempt at the smallest case found that breaks the same rule."""
    assert failed.failure
    rule, work = failed.failure.rule, _WORK if not isinstance(failed.failure, Hang) else 0

    def still_fails(case: Case) -> bool:
        nonlocal failed, work
        tried = judged(case)
        work -= len(tried.transcript)
        work -= _WORK_OF_A_RESTART if tried.result is None else _WORK_OF_AN_ATTEMPT
        if isinstance(tried.failure, Hang):
            work = 0
        elif tried.failure and tried.failure.rule == rule:
            failed = tried
        return failed is tried

    shrink(failed.case, still_fails, lambda: work > 0)
    return failed
