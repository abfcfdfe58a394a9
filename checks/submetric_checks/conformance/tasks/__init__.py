"""Every task, by id. To add one, put it in the `TASKS` of a module in this folder."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from submetric_checks.conformance.task import Task


def _sort_key(task: Task[Any]) -> tuple[bool, str, int]:
    """The papers' tasks by number, and then our own."""
    name, _, number = task.id.rpartition("-")
    return task.id.startswith("ext."), name, int(number) if number.isdigit() else 0


_MODULES = [import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)]
_FOUND: list[Task[Any]] = [task for module in _MODULES for task in module.TASKS]

TASKS = {task.id: task for task in sorted(_FOUND, key=_sort_key)}


def undetectable_mutants() -> dict[str, str]:
    """For the label of each mutant that no vector can detect, the reason."""
    reasons = (pair for task in TASKS.values() for pair in task.undetectable.items())
    return {label: reason for reason, labels in reasons for label in labels}
