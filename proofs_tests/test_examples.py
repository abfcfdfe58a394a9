"""Each command that the pages show. Their Python examples run as doctests."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from submetric import families
from submetric_checks.cli.app import app
from test_reproduce_data import TEST, TRAIN

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for block in re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
            yield page, block


def commands(program):
    """Each command, with the output that a page shows for it. "..." stands for anything."""
    lines = (line for _, block in blocks("sh") for line in block.splitlines())
    shown = {shlex.join(shlex.split(line, comments=True)): "..." for line in lines}
    for _, block in blocks("console"):
        shown |= dict(part.split("\n", 1) for part in re.split(r"(?m)^\$ ", block)[1:])
    return {line: output for line, output in shown.items() if line.startswith(f"{program} ")}


@pytest.fixture
def files(small_experiments, monkeypatch):
    """A folder with the files that the pages name, and the command on the path."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    shutil.copytree(ROOT / "docs" / "port", "docs/port")
    with ZipFile("adult.zip", "w") as archive:
        archive.writestr("adult.data", TRAIN)
        archive.writestr("adult.test", TEST)
    names = ["Aunt", "Brother", "Cousin", "Daughter", "Father", "Mother", "Niece", "Son", "Uncle"]
    distances = families.plane(len(names), np.random.default_rng(0)).matrix()
    for name in ("my", "ratings", "truth"):
        pd.DataFrame(distances, names, names).to_csv(f"{name}.csv")
    pd.DataFrame(distances.round(2), names, names).to_csv("rater.csv")
    np.save("ratings.npy", distances)


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("line", commands("submetric"))
def test_a_command_works_as_shown(line):
    name, *arguments = shlex.split(line)[1:]
    if "node" in arguments and not (shutil.which("node") or os.environ.get("CI")):
        pytest.skip("it needs Node.js")
    alone = ["--jobs", "1"] * (name in ("check", "show", "reproduce"))
    alone += ["--runs", "1"] * (name == "reproduce")
    result = CliRunner().invoke(app, [name, *alone, *arguments])
    assert result.exit_code == 0, result.output
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(commands("submetric")[line], result.stdout, flags)


@pytest.mark.parametrize("line", commands("make"))
def test_a_make_target_exists(line):
    plan = subprocess.check_output([*shlex.split(line), "--dry-run"], cwd=ROOT, text=True)
    assert "/bin/" in plan


def test_no_python_example_escapes_the_doctests():
    for page, block in blocks("py(?:thon|con)"):
        assert page.name == "README.md" or block.startswith(">>> "), page.name
