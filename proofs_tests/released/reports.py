"""The JSON that the commands write: the path to each key, and the types found there."""

import json
import shlex
from collections import defaultdict
from pathlib import Path

import numpy as np

from . import commands

#: The files that each report's commands write are out*.json, and `write_inputs` makes the rest.
RUNS = {
    "check": [
        "check prop-9 ilvento.def-4 tsepenekas.def-8 tsepenekas.lemma-10 --jobs 1 --json out.json"
    ],
    "check --metric": [
        "check --metric line.csv --json out-1.json",
        "check thm-15 --metric crooked.csv --json out-2.json",
        "check thm-21 --metric line.csv --answers crooked.csv --alpha-h 0.01 --json out-3.json",
    ],
    "conform": [
        "conform --task ilvento.alg-3 --case ties --json out.json -- "
        + shlex.join(
            [
                "sh",
                "-c",
                """read case; echo '{"ask": "triplet", "of": [0, 1, 2]}'
read answer; echo '{"result": {"ordering": [0]}}'""",
            ]
        )
    ],
    "reproduce": ["reproduce mixture --runs 1 --jobs 1 --json out.json"],
    "study export": [
        "study new s.study --people people.csv --id id",
        "study simulate s.study --metric line.csv --budget 60",
        "study export s.study --json out.json",
    ],
    "study audit": [
        "study new s.study --people people.csv --id id",
        "study simulate s.study --metric line.csv --budget 60",
        "study audit s.study --scores people.csv --column score --json out.json",
    ],
    "vectors": ["vectors out"],
}


def write_inputs():
    """Six people on a line, and the same with one distance too long for the triangle inequality."""
    names, places = list("abcdef"), np.array([0, 1, 2, 4, 7, 8]) / 8
    line = abs(places[:, None] - places)
    crooked = line.copy()
    crooked[0, 2] = crooked[2, 0] = 0.75
    for file, matrix in (("line.csv", line), ("crooked.csv", crooked)):
        rows = ([name, *map(str, row)] for name, row in zip(names, matrix, strict=True))
        Path(file).write_text("".join(",".join(row) + "\n" for row in [["", *names], *rows]))
    people = (f"{name},{20 + index},{index % 2}\n" for index, name in enumerate(names))
    Path("people.csv").write_text("id,age,score\n" + "".join(people))


def observe(lines):
    """Run the commands in the working folder, which should be empty, and describe their JSON."""
    write_inputs()
    for line in lines:
        status, output = commands.run(*shlex.split(line))
        assert status in (0, 1), f"submetric {line}\n{output}"
    files = {*Path().glob("out*.json"), *Path().glob("out/*.json")} - {Path("out/schema.json")}
    reports = [json.loads(file.read_text(encoding="utf-8")) for file in files]
    assert {report["format"] for report in reports} == {1}
    return describe(reports)


def describe(reports):
    types = defaultdict(set)
    for report in reports:
        for path, value in _entries(report, ""):
            types[path] |= {_TYPES[type(value)]} if value is not None else set()
    return {path[1:]: " ".join(sorted(types[path])) for path in sorted(types)}


_TYPES = {bool: "truth", int: "number", float: "number", str: "text", list: "list", dict: "object"}


def _entries(value, path):
    if isinstance(value, list):
        for each in value:
            yield from _entries(each, f"{path}[]")
    elif isinstance(value, dict) and not path.endswith("witnesses[]"):  # whose keys are data
        for key, each in value.items():
            yield f"{path}.{key}", each
            yield from _entries(each, f"{path}.{key}")


def breaks(released, current):
    """A sentence for each change that would break a reader of the report."""
    for path, types in released.items():
        if path not in current:
            yield f"the key {path} is gone"
        elif types and not (current[path] and {*current[path].split()} <= {*types.split()}):
            yield f"{path} held {types}, and holds {current[path] or 'null'}"
