"""Ctrl-C, as real signals to real processes. Left alone, each of these runs would take minutes."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from test_study_keys import COMMAND
from typer.testing import CliRunner

from submetric_app.cli.app import app

DEEP = ["ilvento.thm-21", "--profile", "deep"]
PIGEONS = [f"x{number}" for number in range(20)]
#: Twenty pigeons in nineteen holes, which no solver settles while a test waits.
HARD = "(set-logic ALL)" + "".join(
    [f"(declare-const {x} Int)(assert (<= 1 {x} 19))" for x in PIGEONS]
    + [f"(assert (distinct {' '.join(PIGEONS)}))(check-sat)"]
)
either_way = pytest.mark.parametrize("send", [os.kill, os.killpg])


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def members(group):
    """The command line of each living process in a group."""
    table = subprocess.check_output(["ps", "-Aww", "-o", "pgid=,stat=,args="], text=True)
    rows = (line.split(None, 2) for line in table.splitlines())
    return [row[-1] for row in rows if row[0] == str(group) and not row[1].startswith("Z")]


def wait_until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("it never happened")


@contextmanager
def started(*command):
    # In a script's background job Ctrl-C is ignored, and the command would inherit that.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    pipe = subprocess.PIPE
    run = subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, start_new_session=True)
    signal.signal(signal.SIGINT, handler)
    with run:
        try:
            yield run
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)


def assert_stops(run, send, number=signal.SIGINT):
    send(run.pid, number)
    output, remarks = run.communicate(timeout=60)
    assert (run.returncode, remarks) == (
        128 + number,
        "Interrupted before the command had finished.\n",
    )
    assert " ok" not in output
    assert not list(Path().glob("*.json")) + list(Path().glob(".submetric-*"))
    wait_until(lambda: not members(run.pid))


def checking(trial):
    """`check`, with the first trial's work replaced."""
    code = f"""
import ctypes, time
from submetric_app.cli import main, outputs
from submetric_checks.engines import checker, solvers
def ready(): open("ready", "w").close()
def wait(*_): ready(); time.sleep(600)
class Finalised: __del__ = wait
class Type: from_param = wait
def trial():
    {trial}
checker.Check.run = lambda *_: (checker.guarded(trial, 600),)
main.main()"""
    return started(sys.executable, "-c", code, "check", "def-15", "--jobs=1", "--json=r.json")


@pytest.mark.parametrize(
    "trial",
    [
        f"session = solvers.Session(solvers.Settings()); ready(); session.send({HARD!r})",
        "Finalised(); time.sleep(600)",
        "call = ctypes.CDLL(None).abs; call.argtypes = [Type]; call(0)",
        "with outputs.written(outputs.Path('half.json')): wait()",
    ],
    ids=["Z3", "a finaliser", "the arguments of a C function", "writing"],
)
def test_nothing_swallows_ctrl_c(trial):
    with checking(trial) as run:
        wait_until(Path("ready").exists)
        time.sleep(0.2)
        assert_stops(run, os.kill)


@either_way
def test_ctrl_c_ends_cvc5(send):
    with checking(f"solvers._CVC5_STEPS = 0; solvers.ask_cvc5({HARD!r}, 600)") as run:
        wait_until(lambda: any("rlimit-per" in line for line in members(run.pid)))
        assert_stops(run, send)


def test_ctrl_c_during_the_imports(monkeypatch):
    Path("typer.py").write_text("import time; open('ready', 'w').close(); time.sleep(600)")
    monkeypatch.setenv("PYTHONPATH", ".")
    with started(COMMAND, "list") as run:
        wait_until(Path("ready").exists)
        assert_stops(run, os.killpg)


@pytest.mark.parametrize(
    ("words", "send", "number"),
    [
        (["check", *DEEP, "--json=r.json"], os.kill, signal.SIGINT),
        (["check", *DEEP], os.kill, signal.SIGTERM),
        (["show", *DEEP], os.killpg, signal.SIGINT),
        (["reproduce", "mixture", "--json=r.json"], os.killpg, signal.SIGINT),
    ],
)
def test_no_worker_is_left(words, send, number):
    with started(COMMAND, *words, "--jobs=2") as run:
        wait_until(lambda: sum("LokyProcess" in line for line in members(run.pid)) == 2)
        assert_stops(run, send, number)


@either_way
def test_ctrl_c_ends_the_program_under_test(send):
    script = "sleep 600 & echo $$ > draft; mv draft group; wait"
    with started(COMMAND, "conform", "--timeout=600", "--json=r.json", "sh", "-c", script) as run:
        wait_until(Path("group").exists)
        assert_stops(run, send)
    assert not members(int(Path("group").read_text()))


def test_the_demonstration_stops_with_the_command_that_it_runs(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("submetric_app.cli.study.trial.from_matrix", interrupted)
    result = CliRunner().invoke(app, ["study", "demo", "."])
    assert result.exit_code == 130
    assert "audit" not in result.stdout
