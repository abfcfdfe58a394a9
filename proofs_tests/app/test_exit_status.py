"""How a command ends: with an option given twice, a crash, or a stream that is closed or full."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from test_study_keys import COMMAND
from typer.main import get_command
from typer.testing import CliRunner

from submetric.study import People, Study
from submetric_app.cli.app import app

AUDIT = "study audit a.study --scores scores.csv --no-html --column"
TASK = '{"task": "unknown"}'
needs_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scores.csv").write_text("id,fair,unfair\na,0.5,0\nb,0.5,1\n")
    study = Study.create("a.study", People(["x"], {"a": ["1"], "b": ["2"]}))
    study.simulate([[0, 0.25], [0.25, 0]], 5)
    return study


def shell(line, **options):
    script = f'submetric() {{ "$0" "$@"; }}; {line}'
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(["sh", "-c", script, COMMAND], text=True, timeout=120, **streams)


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def single_options(command, words=()):
    for option in command.params:
        if option.param_type_name == "option" and not (option.is_flag or option.multiple):
            yield words, option.opts[0], option.nargs
    for name, below in getattr(command, "commands", {}).items():
        yield from single_options(below, (*words, name))


def test_every_option_of_one_value_is_refused_if_given_twice():
    found = list(single_options(get_command(app)))
    assert {(("study", "audit"), "--scores", 1), (("conform",), "--case", 1)} <= set(found)
    for words, name, parts in found:
        rest = ["9"] * (parts - 1)  # a range is one value in two parts
        result = CliRunner().invoke(app, [*words, name, "1", *rest, f"{name}=2", *rest])
        assert (result.exit_code, result.stdout) == (2, "")
        assert f"{name} is given 2 values" in result.stderr


def test_one_value_a_list_and_another_program_s_options_may_be_repeated():
    line = "conform --seed 0 --seed=0 --task alg-3 --task alg-9 true --seed 1 --seed 2"
    assert "2 failed" in CliRunner().invoke(app, line.split()).stdout
    assert CliRunner().invoke(app, ["--version", "--version"]).exit_code == 0


@pytest.mark.parametrize(("column", "status"), [("fair", 141), ("unfair", 1)])
def test_a_closed_pipe_loses_no_report_and_hides_no_violation(study, closed_pipe, column, status):
    done = shell(f"submetric {AUDIT} {column} --json r.json", stdout=closed_pipe)
    assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert len(json.loads(Path("r.json").read_text())["violations"]) == (column == "unfair")


def test_a_report_that_follows_the_printing_is_still_written(study, closed_pipe):
    done = shell("submetric conform --task alg-3 --json r.json true 2>&1", stdout=closed_pipe)
    assert (done.returncode, json.loads(Path("r.json").read_text())["ok"]) == (1, False)


@pytest.mark.parametrize(
    "line",
    [
        "submetric --help",
        "submetric study export a.study --json /dev/stdout",
        f"yes '{TASK}' | submetric adapter",
        "yes s | submetric study ask a.study",
    ],
)
def test_a_closed_pipe_gives_141(study, closed_pipe, line):
    before = study.history()
    done = shell(line, stdout=closed_pipe)
    assert done.returncode == 141, done.stderr
    assert study.history() == before


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("list >&-", 2, "cannot write standard output"),
        pytest.param("list >/dev/full", 2, "No space left", marks=needs_full_device),
        pytest.param("list absent 2>/dev/full", 2, "", marks=needs_full_device),
        (f"{AUDIT} unfair <&- 2>&-", 1, ""),
        ("study export a.study --json /dev/stderr 2>&-", 2, ""),
        ("adapter <&-", 0, ""),
        ("adapter 0>/dev/null", 2, "cannot read standard input"),
        ("study ask a.study <&- 2>&-", 0, ""),
    ],
)
def test_a_stream_that_is_closed_or_full(study, line, status, said):
    done = shell(f"submetric {line}")
    assert (done.returncode, done.stderr.count("\n")) == (status, bool(said))
    assert said in done.stderr


def crash(error, start="main.main()", **environment):
    code = f"""
from submetric_app.cli import app, main, runs
def select(_): raise {error}("two\\nlines")
runs.select = select
{start}"""
    command = [sys.executable, "-c", code, "list"]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


@pytest.mark.parametrize(
    ("error", "start"),
    [("KeyError", "app.app()"), ("EOFError", "main.main()"), ("BrokenPipeError", "main.main()")],
)
def test_a_crash_gives_70_and_one_line(error, start):
    done = crash(error, start, SUBMETRIC_TRACEBACK="")
    assert (done.returncode, done.stderr.count("\n")) == (70, 1)
    assert error in done.stderr
    assert "SUBMETRIC_TRACEBACK=1" in done.stderr


def test_a_crash_shows_its_traceback_on_request():
    done = crash("KeyError", SUBMETRIC_TRACEBACK="1")
    assert done.returncode == 70
    assert ", in select" in done.stderr
