"""One module is all that a task needs, and the machinery needs no task in particular."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import submetric_checks

NEW_TASK = '''
"""Find someone who is farthest from `start`."""

from dataclasses import dataclass

from submetric_checks.conformance import readers
from submetric_checks.conformance.case import Case
from submetric_checks.conformance.generators import line, numbered, scattered
from submetric_checks.conformance.protocol import ClauseId
from submetric_checks.conformance.task import LEGAL, Input, Task, arbiter_bounds
from submetric_checks.engines.mutation import Edit
from submetric_spec.claims import Claim, Clause, Subject

CLAUSES = tuple(Clause(name, Subject.CODE, name) for name in ("is_farthest", "asks_little"))
FARTHEST = Claim("ext.farthest", None, None, "Farthest", "It finds the farthest.", (), CLAUSES)


@dataclass(frozen=True)
class StartCase(Case):
    start: int = 0


def cases(rng):
    yield "one", StartCase()
    yield "last", StartCase(line(0, 1 / 2, 1))
    yield from numbered(StartCase(scattered(rng, size)) for size in range(2, 9))


def judge(dialogue):
    distances = dialogue.case.distances[dialogue.case.start]
    if distances[dialogue.individuals("farthest")] < max(distances):
        raise ClauseId(FARTHEST, "is_farthest").broken("someone is farther")


def farthest(arbiter, size, start):
    best = 0
    for u in range(1, size):
        if arbiter.is_closer(start, best, u):
            best = u
    return best


TASKS = [
    Task(
        FARTHEST,
        ["size", Input("start", lambda earlier: readers.individual(earlier["size"]))],
        ["farthest"],
        cases=cases,
        judge=judge,
        reference=farthest,
        bounds=lambda c: arbiter_bounds(ClauseId(FARTHEST, "asks_little"), triplet=c.size - 1),
        mutants={
            "skips the last": (farthest, Edit("(1, size)", "(1, size - 1)")),
            "compares 0 with itself": (farthest, Edit("(1, size)", "(size)")),
            "goes backwards": (farthest, Edit("(1, size)", "(size - 1, 0, -1)")),
        },
        undetectable={LEGAL: ["farthest: goes backwards"]},
    )
]
'''

PROGRAM = Path(sys.executable).with_name("submetric")


@pytest.fixture(scope="module")
def submetric(tmp_path_factory):
    """The command, on a copy of the package in which the new module replaces all the tasks."""
    root = tmp_path_factory.mktemp("one_task")
    package = shutil.copytree(submetric_checks.__path__[0], root / "submetric_checks")
    tasks = package / "conformance" / "tasks"
    for module in tasks.glob("[!_]*.py"):
        module.unlink()
    (tasks / "farthest.py").write_text(NEW_TASK)

    def run(*words, stdin=""):
        env = {**os.environ, "PYTHONPATH": str(root)}
        return subprocess.run(
            [PROGRAM, *words], input=stdin, env=env, capture_output=True, text=True
        )

    return run


def test_conform_passes_the_adapter(submetric):
    done = submetric("conform", "--timeout", "120", "--", PROGRAM, "adapter")
    assert done.returncode == 0
    assert done.stdout.split()[:4] == ["ext.farthest", "passed", "cases:", "9,"]


def test_conform_fails_a_wrong_program_and_shrinks_the_case(submetric):
    always_0 = """while read case; do echo '{"result": {"farthest": 0}}'; done"""
    done = submetric("conform", "--", "sh", "-c", always_0)
    assert done.returncode == 1
    assert "breaks ext.farthest, clause is_farthest" in done.stdout
    assert '> {"task": "ext.farthest", "size": 2, "start": 0}' in done.stdout


def test_the_adapter_checks_the_tasks_own_input(submetric):
    done = submetric("adapter", stdin='{"task": "ext.farthest", "size": 2, "start": 2}\n')
    assert done.returncode == 2
    assert "start is 2, but no such individual exists" in done.stderr


def test_the_vectors_catch_its_mutants(submetric, tmp_path):
    output = submetric("vectors", tmp_path).stdout
    assert "their questions:\n  farthest: goes backwards (ext.farthest)" in output
    assert {path.name for path in tmp_path.iterdir()} == {"schema.json", "ext.farthest.json"}
    vectors = json.loads((tmp_path / "ext.farthest.json").read_text())["vectors"]
    assert {(c["mistake"], c["clause"]) for v in vectors for c in v["catches"]} == {
        ("skips the last", "is_farthest"),
        ("compares 0 with itself", "asks_little"),
    }
