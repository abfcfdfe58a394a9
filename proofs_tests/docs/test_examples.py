"""Each command that the pages show. Their Python examples run as doctests."""

import codeop
import doctest
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from test_reading_uci import TEST, TRAIN
from typer.testing import CliRunner
from waitress.server import BaseWSGIServer

from submetric import families
from submetric_app.cli.app import app
from submetric_app.cli.study.demo_people import demo_tables, population_tables

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]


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


def study_commands(page):
    """A page's `submetric study` commands with their output, in order: each needs those before."""
    text, found = page.read_text(encoding="utf-8"), []
    for language, block in re.findall(r"(?ms)^```(sh|console)\n(.*?)^```", text):
        if language == "sh":
            found += [(line, "...") for line in block.splitlines()]
        else:
            found += [part.split("\n", 1) for part in re.split(r"(?m)^\$ ", block)[1:]]
    return [(line, shown) for line, shown in found if line.startswith("submetric study ")]


def assert_shows(shown, output):
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(shown, output, flags), output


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
@pytest.mark.parametrize("line", sorted(commands("submetric").keys() - commands("submetric study")))
def test_a_command_works_as_shown(line):
    name, *arguments = shlex.split(line)[1:]
    if "mine.py" in arguments or "--scheduler" in arguments:  # each has a test of its own
        arguments.append("--help")
        assert CliRunner().invoke(app, [name, *arguments]).exit_code == 0
        return
    if "node" in arguments and not (shutil.which("node") or os.environ.get("CI")):
        pytest.skip("it needs Node.js")
    alone = ["--jobs", "1"] * (name in ("check", "show", "reproduce"))
    alone += ["--runs", "1"] * (name == "reproduce")
    result = CliRunner().invoke(app, [name, *alone, *arguments])
    assert result.exit_code == 0, result.output
    assert_shows(commands("submetric")[line], result.stdout)


def train_on_made_up_credit(monkeypatch):
    names = ["LIMIT_BAL", "SEX", "AGE", "PAY_0", "BILL_AMT1", "PAY_AMT1"]
    table = pd.DataFrame(np.random.default_rng(0).integers(9, size=(200, 6)), columns=names)
    table.assign(default=table.PAY_0 // 6).to_csv("credit.csv", index_label="ID")
    monkeypatch.setattr(sys, "argv", ["credit_model.py", "credit.csv"])
    runpy.run_path(ROOT / "docs" / "credit_model.py", run_name="__main__")


@pytest.mark.parametrize("page", [*filter(study_commands, PAGES)], ids=lambda page: page.stem)
def test_a_page_s_study_commands_work_in_their_order(page, tmp_path, monkeypatch):
    """They start from the demonstration's tables. `ask` and `serve` stop at once."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(BaseWSGIServer, "run", BaseWSGIServer.close)
    for name, table in (demo_tables(seed=0) | population_tables(seed=0)).items():
        table.to_csv(name)
    if page.name == "README.md":
        train_on_made_up_credit(monkeypatch)
    for line, shown in study_commands(page):
        arguments = shlex.split(line, comments=True)[1:]
        result = CliRunner().invoke(app, arguments + ["--port", "0"] * ("serve" in arguments[:2]))
        assert result.exception is None or isinstance(result.exception, SystemExit), line
        assert result.exit_code in ((0, 1, 3) if arguments[1] == "audit" else (0,)), result.output
        assert_shows(shown, result.stdout)


@pytest.mark.parametrize("line", commands("make"))
def test_a_make_target_exists(line):
    plan = subprocess.check_output([*shlex.split(line), "--dry-run"], cwd=ROOT, text=True)
    assert "/bin/" in plan


def test_every_python_example_can_be_pasted_at_the_prompt():
    """The prompt needs an empty line after an indented block, though doctest does not."""
    for page, block in blocks("python"):
        typed = ""
        for line in re.findall(r"(?m)^(?:>>> |\.\.\.(?: |$))(.*)", block):
            typed = "" if codeop.compile_command(typed + line, page.name) else f"{typed}{line}\n"
        assert not typed, f"{page.name} ends a block with no empty line: {typed}"


def test_no_python_example_escapes_the_doctests():
    for page, block in blocks("py(?:thon|con)"):
        assert page.name == "README.md" or block.startswith(">>> "), page.name
