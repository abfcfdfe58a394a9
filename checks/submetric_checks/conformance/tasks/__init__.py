"""Every task, by id: what it sends, what it allows to be asked, and what it accepts."""

from submetric_checks.conformance.tasks import exact, groups, learners, relaxed, ruler
from submetric_checks.conformance.tasks.task import Task


def _place(task: Task) -> tuple[str, int]:
    name, _, number = task.id.rpartition("-")
    return name, int(number) if number.isdigit() else 0


_OF_THE_PAPERS = sorted((*exact.TASKS, *relaxed.TASKS, *learners.TASKS, *groups.TASKS), key=_place)

TASKS = {task.id: task for task in (*_OF_THE_PAPERS, ruler.TASK)}
