"""The vectors, read back from their files as another implementation would read them."""

import json
import os
import re
import subprocess
import sys
from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from typer.testing import CliRunner

from submetric_app.cli import vectors as command
from submetric_app.cli.app import app
from submetric_checks.conformance.mutants import attempt_mutant, mutants_reached
from submetric_checks.conformance.report import hidden
from submetric_checks.conformance.running import attempt
from submetric_checks.conformance.task import LEGAL
from submetric_checks.conformance.tasks import TASKS, undetectable_mutants
from submetric_checks.conformance.vectors import find_vectors, vector_files


@pytest.fixture(scope="module")
def found():
    return find_vectors(try_undetectable=True)


def player(world):
    """Answers from a vector's `hidden` alone, as the schema and the guide describe it."""
    d, unsure = world.get("distances"), cycle(world.get("unsure", [0]))
    draws = {g: cycle(own) for g, own in enumerate(world.get("draws_by_group", []))}
    draws[None] = cycle(world.get("draws", []))

    def ask(question):
        kind, of = question["ask"], question.get("of")
        r, t = (
            question.get("representative", world.get("representative")),
            question.get("threshold"),
        )
        if kind in ("triplet", "quad"):
            first, second = d[of[0]][of[1]], d[of[0] if kind == "triplet" else of[2]][of[-1]]
            gap = abs(first - second)
            if gap < world.get("alpha_h", 0) and (gap <= world["alpha_l"] or next(unsure)):
                return -1
            return int(first < second)
        return {
            "real": lambda: world.get("estimates", d)[of[0]][of[1]],
            "oracle": lambda: world["similarities"][of[0]][of[1]],
            "draw": lambda: list(islice(draws[question.get("group")], question["count"])),
            "sample_size": lambda: world["sample_size"],
            "learn_representative": lambda: [[abs(x - y) for y in d[r]] for x in d[r]],
        }.get(kind, lambda: [(x < t) ^ ([t, u] in world["wrong"]) for u, x in enumerate(d[r])])()

    return ask


def test_the_files_fit_their_schema_and_are_enough_to_run_each_vector(found):
    files = vector_files(found[0])
    schema = json.loads(files.pop("schema.json"))
    Draft202012Validator.check_schema(schema)
    assert set(files) == {f"{task}.json" for task in TASKS}
    for text in files.values():
        Draft202012Validator(schema).validate(document := json.loads(text))
        assert len({v["name"] for v in document["vectors"]}) == len(document["vectors"])
        for vector in document["vectors"]:
            solve = TASKS[document["task"]].solve
            assert solve(vector["input"], player(vector["hidden"])) == vector["result"]
            ask = player(vector["hidden"])
            assert all(ask(said["question"]) == said["answer"] for said in vector["transcript"])


def test_numbers_are_written_exactly(found):
    def exact(text):
        assert Fraction(text) == float(text)

    for name, text in vector_files(found[0]).items():
        for line in text.decode().splitlines() if name != "schema.json" else []:
            if line.startswith(('    "input"', '    "hidden"', '    "result"')):
                value = line.partition(":")[2].rstrip(",")
                if name == "ext.ruler.json" and line.startswith('    "result"'):
                    # The estimates add 0.05, which is no multiple of 2^-20.
                    value = re.sub(r'"distances": \[\[.*?]]', '"distances": []', value)
                json.loads(value, parse_float=exact)


def test_together_they_kill_every_mutant_that_an_output_can_show(found):
    """The mutants are those of the registry, in any code that the reference runs for a task."""
    everyone, killed = set(), set()
    for task in TASKS.values():
        cases = (
            case for case in task.named_cases(0).values() if case.size < 8 and not case.arbiter_errs
        )
        everyone |= set(mutants_reached(task, cases))
    for vector in found[0]:
        for mutant in {mutant for mutant, _ in vector.catches} - killed:
            assert attempt_mutant(mutant, vector.task, vector.case).failure
            killed.add(mutant)
    assert len(killed) > 90
    assert sorted(m.label for m in everyone - killed) == sorted(undetectable_mutants())
    assert everyone - killed == set(found[1])


def test_a_port_of_one_algorithm_meets_a_vector_for_each_of_its_own_mutants(found):
    """A checker may make the same change under another name, so names are not compared."""
    judged = ((v.task.id, m) for v in found[0] for m, failure in v.catches if failure.clause)
    own = {(task.id, *change) for task in TASKS.values() for change in task.mutants.values()}
    assert own <= {(task_id, m.target, m.change) for task_id, m in judged}


def test_a_mutant_that_passes_for_no_known_reason_is_set_apart(found, tmp_path, monkeypatch):
    mutant, _ = found[0][0].catches[0]
    monkeypatch.setattr(command, "find_vectors", lambda: ([], [mutant]))
    output = CliRunner().invoke(app, ["vectors", str(tmp_path)]).stdout
    assert f"and may be wrong:\n  {mutant.label}" in output


def test_a_result_that_is_called_unique_is_shared_by_every_variant_that_passes(found):
    legal = [m for m in found[1] if undetectable_mutants().get(m.label) == LEGAL]
    differed = 0
    for vector, mutant in ((v, m) for v in found[0] for m in legal):
        task, case = vector.task, vector.case
        if differed and not task.is_unique(case):
            continue
        variant = attempt_mutant(mutant, task, case)
        assert not variant.failure
        if variant.result != attempt(task, case, task.solve).result:
            assert not task.is_unique(case), (vector.name, hidden(task, case))
            differed += 1
    assert differed


def test_another_process_writes_the_same_bytes(found, tmp_path):
    folder = tmp_path / "new" / "vectors"
    words = [Path(sys.executable).with_name("submetric"), "vectors", folder]
    output = subprocess.check_output(words, env={**os.environ, "PYTHONHASHSEED": "7"}, text=True)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == vector_files(found[0])
    sections = output.split("These pass every vector, as ")[1:]
    by_reason = dict(section.split(":\n", 1) for section in sections)
    assert set(by_reason) == set(undetectable_mutants().values())
    assert all(label in by_reason[reason] for label, reason in undetectable_mutants().items())


def test_a_file_that_differs_is_replaced_only_by_force(found, tmp_path, monkeypatch):
    monkeypatch.setattr(command, "find_vectors", lambda: found)
    mine = tmp_path / "schema.json"
    mine.write_text("mine")
    refused = CliRunner().invoke(app, ["vectors", str(tmp_path)])
    assert (refused.exit_code, list(tmp_path.iterdir()), mine.read_text()) == (2, [mine], "mine")
    assert "--force" in refused.stderr
    assert CliRunner().invoke(app, ["vectors", str(mine)]).exit_code == 2
    assert CliRunner().invoke(app, ["vectors", str(mine / "inside")]).exit_code == 2
    assert CliRunner().invoke(app, ["vectors", "--force", str(tmp_path)]).exit_code == 0
    assert CliRunner().invoke(app, ["vectors", str(tmp_path)]).exit_code == 0
