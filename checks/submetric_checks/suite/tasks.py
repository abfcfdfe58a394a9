"""The unit of work that goes to a worker: one trial of a clause or a mutant, or a part of one."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import Any

from submetric_checks.engines.checker import Check
from submetric_checks.engines.evidence import Evidence
from submetric_checks.engines.explorer import Explore, Progress
from submetric_checks.engines.guard import guarded
from submetric_checks.engines.parts import Bookmark
from submetric_checks.engines.settings import Settings
from submetric_checks.suite.own.claims import loaded
from submetric_checks.suite.own.files import Files
from submetric_checks.suite.running import NO_CHECKER, find_check, import_checkers

# Z3, Hypothesis and a user's modules all have state that is shared by the threads of a process.
_ONE_AT_A_TIME = Lock()


@dataclass(frozen=True)
class Task:
    """It holds names and indices, so that a worker on any machine can find the checker for itself.

    `files` are given for a user's claim. `variant` is None for the code as it ships. With no
    `trial`, the task is to count the trials and the variants. `start` resumes an explorer.
    """

    claim_id: str
    clause: str
    settings: Settings
    files: Files | None = None
    variant: int | None = None
    trial: int | None = None
    start: Progress | tuple[int, Bookmark] | None = None


@dataclass(frozen=True)
class Plan:
    """How many trials a checker gives, or the evidence that it gave none, and its variants."""

    trials: int | Evidence
    variants: tuple[str, ...] = ()


@contextmanager
def check_of(task: Task) -> Iterator[Check | None]:
    if task.files is None:
        yield find_check(task.claim_id, task.clause)
    else:
        with loaded(task.files) as own:
            yield own.checks.get((task.claim_id, task.clause))


def perform(task: Task) -> tuple[Any, float]:
    """What the task found, and the seconds of processor time that it took."""
    with _ONE_AT_A_TIME:
        import_checkers()
        began = processor_time()
        with check_of(task) as check:
            return _found(task, check), processor_time() - began


def processor_time() -> float:
    """Of this process, and of the solvers that it has started."""
    return time.process_time() + os.times().children_user + os.times().children_system


def _found(task: Task, check: Check | None) -> object:
    if check is None:
        return Plan(NO_CHECKER)
    settings = task.settings
    trials = check.trials(settings, None if task.variant is None else check.variants[task.variant])
    if task.trial is None:
        names = tuple(variant.name for variant in check.variants)
        return Plan(trials if isinstance(trials, Evidence) else len(trials), names)
    if isinstance(trials, Evidence):
        return trials
    trial = trials[task.trial]
    if not isinstance(trial, Explore):
        return guarded(partial(trial.run, settings), settings.seconds)
    if isinstance(task.start, tuple):
        return guarded(partial(trial.follow, settings, *task.start), settings.seconds)
    return guarded(partial(trial.advance, settings, task.start), settings.seconds)
