"""Test vectors: small cases, each with a right result and the mistakes that it exposes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files

from submetric_checks.conformance import reference
from submetric_checks.conformance.case import Case
from submetric_checks.conformance.failures import Failure
from submetric_checks.conformance.mistakes import Mistake, mistakes_in
from submetric_checks.conformance.report import exchanges, hidden
from submetric_checks.conformance.running import smallest
from submetric_checks.conformance.tasks import TASKS
from submetric_checks.conformance.tasks.task import Task, attempt
from submetric_checks.conformance.unseen import why_unseen
from submetric_checks.conformance.wire import Message, encode

#: Vectors are for reading, so larger cases are kept only as far as a mistake needs them.
_LARGEST_WHOLE = 12
_LARGEST_SEARCHED = 16
#: A mistake shows best in the tasks that run the least other code.
_TASKS_SEARCHED = 2


@dataclass
class Vector:
    task: Task
    name: str
    case: Case
    catches: list[tuple[Mistake, Failure]] = field(default_factory=list)


def find_vectors(*, doubting: bool = False) -> tuple[list[Vector], list[Mistake]]:
    """The vectors, and the mistakes that none of them catches.

    A task's boundary cases come first. A mistake that none of those shows in any task is looked
    for in the other cases, and the first that shows it is shrunk. That search is long if it
    finds nothing, so those known to be unseen are tried only when `doubting`.
    """
    vectors: list[Vector] = []
    searches: dict[Mistake, list[tuple[Task, list[Case]]]] = {}
    breadth: dict[str, int] = {}
    for task in TASKS.values():
        cases = {n: c for n, c in task.named_cases(0).items() if _is_searched(c)}
        stated = [Vector(task, n, c) for n, c in cases.items() if _is_stated(n, c)]
        mistakes = mistakes_in(task, (vector.case for vector in stated))
        breadth[task.id] = len(mistakes)
        for mistake in mistakes:
            places = searches.setdefault(mistake, [])
            if why_unseen(mistake) and not doubting:
                continue
            places.append((task, list(cases.values())))
            for vector in stated:
                failure = attempt(task, vector.case, mistake.solve).failure
                if failure and failure.rule:
                    vector.catches.append((mistake, failure))
        vectors += [vector for vector in stated if vector.catches]

    caught = {mistake for vector in vectors for mistake, _ in vector.catches}
    shrunk: dict[tuple[str, Case], Vector] = {}
    missed = []
    for mistake in (mistake for mistake in searches if mistake not in caught):
        narrowest = sorted(searches[mistake], key=lambda search: breadth[search[0].id])
        if found := _search(mistake, narrowest[:_TASKS_SEARCHED]):
            task, case, failure = found
            number = 1 + sum(vector.task is task for vector in shrunk.values())
            vector = shrunk.setdefault((task.id, case), Vector(task, f"shrunk-{number}", case))
            vector.catches.append((mistake, failure))
        else:
            missed.append(mistake)
    return [*vectors, *shrunk.values()], missed


def _is_searched(case: Case) -> bool:
    """One run against an arbiter who errs shows nothing, so those cases make no vectors."""
    return case.size <= _LARGEST_SEARCHED and not case.errs


def _is_stated(name: str, case: Case) -> bool:
    if name.startswith("bits"):
        return len(case.below) <= 4
    return not name.startswith("random") and case.size <= _LARGEST_WHOLE


def _search(
    mistake: Mistake, among: Iterable[tuple[Task, list[Case]]]
) -> tuple[Task, Case, Failure] | None:
    """A case that breaks a clause or, failing that, one on which the mistake gives no result."""
    failures = []
    for task, cases in among:
        judged = partial(attempt, task, solver=mistake.solve)
        for tried in map(judged, cases):
            if tried.failure and tried.failure.rule:
                least = smallest(tried, judged)
                return task, least.case, least.failure or tried.failure
            if tried.failure:
                failures.append((task, tried.case, tried.failure))
    return min(failures, key=lambda failed: failed[1].size, default=None)


def vector_files(vectors: Iterable[Vector]) -> dict[str, bytes]:
    """The contents of each file, by its name."""
    records: dict[str, list[Message]] = {}
    for vector in vectors:
        records.setdefault(vector.task.id, []).append(_record(vector))
    written = {"schema.json": files(__package__).joinpath("schema.json").read_bytes()}
    for task_id, listed in records.items():
        body = ",\n".join(map(_one_key_a_line, listed))
        head = f'"$schema": "schema.json", "format": 1, "task": "{task_id}"'
        written[f"{task_id}.json"] = f'{{{head}, "vectors": [\n{body}\n]}}\n'.encode()
    return written


def _one_key_a_line(record: Message) -> str:
    lines = (f"    {encode(key)}: {encode(value)}" for key, value in record.items())
    return "  {\n" + ",\n".join(lines) + "\n  }"


def _record(vector: Vector) -> Message:
    task, case = vector.task, vector.case
    right = attempt(task, case, reference.solve)
    if right.failure:
        raise right.failure
    return {
        "name": vector.name,
        "claim": task.id,
        "catches": [
            {
                "mistake": mistake.name,
                "in": mistake.target.__qualname__,
                "claim": failure.rule.claim.id if failure.rule else task.id,
                "clause": failure.rule.clause if failure.rule else None,
            }
            for mistake, failure in vector.catches
        ],
        "input": right.opening,
        "hidden": hidden(task, case),
        "bounds": {kind: most for kind, (most, _) in task.bounds(case).items()},
        "transcript": exchanges(right),
        "result": right.result,
        "unique": task.is_unique(case),
    }
