"""`submetric study ask` at a terminal, where one key is an answer."""

import io
import os
import pty
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest
from test_study import PEOPLE, reach

from submetric.study import Study
from submetric_app.cli.study.interview import _listen, interview
from submetric_app.page.desk import Desk

COMMAND = Path(sys.executable).with_name("submetric")


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Study.create("a.study", PEOPLE, budget=400)


def test_a_terminal_takes_single_keys_and_stops_at_ctrl_c(study):
    prompt, before = reach(study, 2), study.progress().answered
    ours, theirs = pty.openpty()
    command = [COMMAND, "study", "ask", "a.study"]
    # In a script's background job Ctrl-C is ignored, and the command would inherit that.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs)
    signal.signal(signal.SIGINT, handler)
    os.close(theirs)
    try:
        with open(ours, "r+b", buffering=0) as terminal:
            while termios.tcgetattr(ours)[3] & termios.ICANON:  # until it waits for a key
                assert process.poll() is None
                time.sleep(0.02)
            terminal.write(b"\x1b[C")
            while f"Question {before + 2}".encode() not in terminal.readline():
                pass
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
    finally:
        process.kill()
    last, _ = study.history()[-1]
    assert (last.pairs, last.reply) == (prompt.pairs, "second")


@pytest.mark.parametrize(
    ("keys", "reply"),
    [(["1", "\x1b[D", "\x1bOD", "àK"], "first"), (["2", "\x1b[C", "\x1bOC", "àM"], "second")],
)
def test_each_terminal_s_arrows_choose_their_own_side(monkeypatch, keys, reply):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("typer.getchar", iter(keys).__next__)
    assert [_listen("triplet") for _ in keys] == [reply] * len(keys)


def test_a_distance_typed_at_a_comparison_chooses_no_side(study, monkeypatch, capsys):
    reach(study, 2)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    keys = iter("0.21\r.1\rt")

    def getchar():
        if (key := next(keys)) == "t":
            monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO()))
        return key

    monkeypatch.setattr("typer.getchar", getchar)
    interview(Desk.of(study, "tester"))
    assert study.history()[-1][0].reply == "too-close"
    assert "No distance is asked for" in capsys.readouterr().err
