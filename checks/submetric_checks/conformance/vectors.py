"""Test vectors: small cases, each with a right result and the mutants that it catches."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from typing import Any

from submetric_checks.conformance.case import Case
from submetric_checks.conformance.mutants import ReferenceMutant, attempt_mutant, mutants_reached
from submetric_checks.conformance.protocol import Failure, Message, encode
from submetric_checks.conformance.report import broken_clause, exchanges, hidden
from submetric_checks.conformance.running import attempt, shrink
from submetric_checks.conformance.task import Task
from submetric_checks.conformance.tasks import TASKS, undetectable_mutants

#: Vectors are for reading, so only small cases are used as they are, or searched and then shrunk.
_LARGEST_UNSHRUNK, _LARGEST_SEARCHED = 12, 16
#: A mutant is searched for in this many tasks: those that run the least other code.
_TASKS_SEARCHED = 2


@dataclass
class Vector:
    task: Task[Any]
    name: str
    case: Case
    catches: list[tuple[ReferenceMutant, Failure]] = field(default_factory=list)


def find_vectors(*, try_undetectable: bool = False) -> tuple[list[Vector], list[ReferenceMutant]]:
    """The vectors, and the mutants that none of them catches.

    The hand-made cases come first. For a mutant that none of those catches, the other cases are
    searched, and the first that catches it is shrunk. A search that finds nothing is slow, so the
    mutants that a task lists as undetectable are tried only on request.
    """
    skipped = {} if try_undetectable else undetectable_mutants()
    vectors: list[Vector] = []
    searches: dict[ReferenceMutant, list[tuple[Task[Any], list[Case]]]] = {}
    mutant_counts: dict[str, int] = {}
    for task in TASKS.values():
        cases = {n: c for n, c in task.named_cases(0).items() if _is_searched(c)}
        hand_made = [Vector(task, n, c) for n, c in cases.items() if _is_used_unshrunk(task, n, c)]
        mutants = mutants_reached(task, (vector.case for vector in hand_made))
        mutant_counts[task.id] = len(mutants)
        for mutant in mutants:
            searches.setdefault(mutant, [])
            if mutant.label in skipped:
                continue
            searches[mutant].append((task, list(cases.values())))
            for vector in hand_made:
                failure = attempt_mutant(mutant, task, vector.case).failure
                if failure and failure.clause:
                    vector.catches.append((mutant, failure))
        vectors += [vector for vector in hand_made if vector.catches]

    caught = {mutant for vector in vectors for mutant, _ in vector.catches}
    shrunk: dict[tuple[str, Case], Vector] = {}
    missed = []
    for mutant in (mutant for mutant in searches if mutant not in caught):
        narrowest = sorted(searches[mutant], key=lambda search: mutant_counts[search[0].id])
        if found := _search(mutant, narrowest[:_TASKS_SEARCHED]):
            task, case, failure = found
            number = 1 + sum(vector.task is task for vector in shrunk.values())
            vector = shrunk.setdefault((task.id, case), Vector(task, f"shrunk-{number}", case))
            vector.catches.append((mutant, failure))
        else:
            missed.append(mutant)
    return [*vectors, *shrunk.values()], missed


def _is_searched(case: Case) -> bool:
    """One run against an arbiter who errs shows nothing, so those cases make no vectors."""
    return case.size <= _LARGEST_SEARCHED and not case.arbiter_errs


def _is_used_unshrunk(task: Task[Any], name: str, case: Case) -> bool:
    is_hand_made = not name.startswith("random")
    return is_hand_made and case.size <= _LARGEST_UNSHRUNK and task.suits_a_vector(name, case)


def _search(
    mutant: ReferenceMutant, among: Iterable[tuple[Task[Any], list[Case]]]
) -> tuple[Task[Any], Case, Failure] | None:
    """A case on which the mutant breaks a clause or, failing that, gives no result."""
    failures = []
    for task, cases in among:
        run = partial(attempt_mutant, mutant, task)
        for tried in map(run, cases):
            if tried.failure and tried.failure.clause:
                smallest = shrink(tried, run)
                return task, smallest.case, smallest.failure or tried.failure
            if tried.failure:
                failures.append((task, tried.case, tried.failure))
    return min(failures, key=lambda failed: failed[1].size, default=None)


def vector_files(vectors: Iterable[Vector]) -> dict[str, bytes]:
    """The contents of each file, by its name."""
    records: dict[str, list[Message]] = {}
    for vector in vectors:
        records.setdefault(vector.task.id, []).append(_record(vector))
    written = {"schema.json": files(__package__).joinpath("schema.json").read_bytes()}
    for task_id, of_task in records.items():
        body = ",\n".join(map(_one_key_a_line, of_task))
        head = f'"$schema": "schema.json", "format": 1, "task": "{task_id}"'
        written[f"{task_id}.json"] = f'{{{head}, "vectors": [\n{body}\n]}}\n'.encode()
    return written


def _one_key_a_line(record: Message) -> str:
    lines = (f"    {encode(key)}: {encode(value)}" for key, value in record.items())
    return "  {\n" + ",\n".join(lines) + "\n  }"


def _record(vector: Vector) -> Message:
    task, case = vector.task, vector.case
    right = attempt(task, case, task.solve)
    if right.failure:
        raise right.failure
    return {
        "name": vector.name,
        "claim": task.id,
        "catches": [
            {"mistake": mutant.name, "in": mutant.target.__qualname__, **broken_clause(task, how)}
            for mutant, how in vector.catches
        ],
        "input": right.opening,
        "hidden": hidden(task, case),
        "bounds": {kind: most for kind, (most, _) in task.bounds(case).items()},
        "transcript": exchanges(right),
        "result": right.result,
        "unique": task.is_unique(case),
    }
