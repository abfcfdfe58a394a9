"""`conform` and `adapter` as a user runs them, with programs that work and programs that do not."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from submetric_app.cli.app import app
from submetric_spec.catalogue import all_claims

COMMAND = str(Path(sys.executable).with_name("submetric"))

#: It does Algorithm 3 by running BODY, and calls every other task unsupported.
PROGRAM = """
import bisect, functools, json, os, subprocess, sys, time
def send(**message): print(json.dumps(message), flush=True)
def ask(kind, *of):
    send(ask=kind, of=of)
    return json.loads(input())["answer"]
for line in sys.stdin:
    task = json.loads(line)
    if task["task"] != "ilvento.alg-3":
        send(unsupported=True)
        continue
    size, r = task["size"], task["representative"]
    BODY
"""
UNSORTED = "send(result={'ordering': [r, *(u for u in range(size) if u != r)]})"


@pytest.fixture
def conform(tmp_path):
    def run(body, *options, name="program.py"):
        program, report = tmp_path / name, tmp_path / "report.json"
        program.write_text(PROGRAM.replace("BODY", body.replace("\n", "\n    ")))
        words = ["conform", "--json", report, *options, "--", sys.executable, "-SI", program]
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        return result, {task["id"]: task for task in json.loads(report.read_text())["tasks"]}

    return run


def is_running(pid):
    """A process that has been killed takes a moment to go, and may stay on as a zombie."""
    for _ in range(500):
        try:
            os.kill(pid, 0)
            stat = Path(f"/proc/{pid}/stat")
            if Path("/proc").is_dir() and stat.read_text().rpartition(")")[2].split()[0] == "Z":
                return False
        except (ProcessLookupError, FileNotFoundError):
            return False
        time.sleep(0.01)
    return True


def test_the_adapter_passes_a_task_for_every_algorithm_and_the_ruler(tmp_path):
    report = tmp_path / "report.json"
    result = CliRunner().invoke(app, ["conform", "--json", str(report), "--", COMMAND, "adapter"])
    assert result.exit_code == 0, result.output
    statuses = {task["id"]: task["status"] for task in json.loads(report.read_text())["tasks"]}
    algorithms = [claim_id for claim_id in all_claims() if ".alg-" in claim_id]
    assert statuses == dict.fromkeys([*algorithms, "ilvento.def-10", "ext.ruler"], "passed")


def test_a_failure_names_its_clause_is_shrunk_and_replays(conform):
    result, tasks = conform(UNSORTED, "--seed", 3, name="it's $HOME [bold].py")
    failure = tasks["ilvento.alg-3"]["failure"]
    assert result.exit_code == 1
    assert "breaks ilvento.lemma-12, clause ordering_is_consistent" in result.stdout
    assert failure["input"]["size"] == 3
    assert f"< {json.dumps({'result': failure['result']})}" in result.stdout
    assert f"Replay: {failure['replay']}" in result.stdout
    assert "1 failed, 15 skipped" in result.stdout

    again = CliRunner().invoke(app, shlex.split(failure["replay"])[1:])
    assert again.exit_code == 1
    assert again.stdout.split("\n\n")[1] == result.stdout.split("\n\n")[1]


RIGHT = """others = []
for u in (u for u in range(size) if u != r):
    bisect.insort(others, u, key=functools.cmp_to_key(lambda x, y: -ask("triplet", r, x, y)))
result = {"ordering": [r, *others]}
"""


@pytest.mark.parametrize(
    "then",
    [
        "send(result=globals().setdefault('kept', result))",
        "send(result=result); send(result=result)",
        "send(result=result); break",
    ],
)
def test_a_case_that_fails_only_after_others_is_said_to_and_replays(conform, then):
    result, tasks = conform(RIGHT + then, "--task", "alg-3")
    failure = tasks["ilvento.alg-3"]["failure"]
    assert "does not fail in a fresh process" in result.stdout
    assert (failure["passes_alone"], failure["case"], failure["input"]["size"]) == (True, "two", 2)
    again = CliRunner().invoke(app, shlex.split(failure["replay"])[1:])
    assert (again.exit_code, again.stdout) == (1, result.stdout)


def test_a_case_that_also_fails_alone_is_shown_as_it_does_then(conform):
    body = "send(result={'ordering': globals().setdefault('kept', [r] * size)})"
    _, tasks = conform(body, "--task", "alg-3")
    failure = tasks["ilvento.alg-3"]["failure"]
    assert (failure["passes_alone"], failure["result"]) == (False, {"ordering": [0, 0]})


@pytest.mark.parametrize(
    "then",
    [
        "send(ask=None, of=None, result=result, unsupported=None)",
        "send(ask='', result=result, unsupported=False)",
        "os.write(1, b'\\xef\\xbb\\xbf'); send(result=result)",
        "os.write(1, b'\\xef\\xbb\\xbf\\r\\n'); send(result=result)",
    ],
)
def test_unused_fields_and_a_byte_order_mark_are_no_failure(conform, then):
    result, _ = conform(RIGHT + then, "--task", "alg-3", "--case", "ties")
    assert result.exit_code == 0, result.stdout


@pytest.mark.parametrize(
    ("name", "status"), [("ilvento.alg-4", "failed"), ("ilvento.alg-[4]", "skipped")]
)
def test_a_task_named_by_its_full_id_may_not_be_skipped(conform, name, status):
    result, tasks = conform(
        RIGHT + "send(result=result)", "--task", "alg-3", "--task", name, "--case", "ties"
    )
    assert [task["status"] for task in tasks.values()] == ["passed", status]
    assert result.exit_code == (status == "failed")


def test_an_exit_is_no_hang_though_a_child_holds_the_pipe(conform):
    body = "subprocess.Popen(['sleep', '600']); sys.exit(3)"
    _, tasks = conform(body, "--task", "alg-3", "--task", "def-10")
    assert "exited with status 3" in tasks["ilvento.alg-3"]["failure"]["message"]
    assert tasks["ilvento.def-10"]["status"] == "skipped"


def test_a_run_that_judges_nothing_fails(conform):
    result, tasks = conform("send(unsupported=True)")
    assert result.exit_code == 1
    assert {task["status"] for task in tasks.values()} == {"skipped"}
    assert "Nothing was judged" in result.stdout


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("sys.exit(3)", "exited with status 3"),
        ("os.kill(os.getpid(), 9)", "killed by signal 9"),
        ("print('thinking', flush=True)", "not JSON: thinking"),
        ("os.write(1, b'\\xff\\n')", "not JSON: \\xff"),
        ("print('[' * 100_000, flush=True)", "not JSON"),
        ("print(7, flush=True)", "not a JSON object"),
        ("send(hello=1)", 'expected "ask"'),
        ("ask('triplet', 0, 0, size)", "no such individual"),
        ("ask('triplet', 0, 0, -1)", "no such individual"),
        ("ask('triplet', 0, 0)", "must have 3 entries"),
        ("ask('draw')", "this task's questions are"),
        ("send(result={'ordering': [float('nan')]})", "NaN"),
        ("""print('{"result": {"ordering": [1e999]}}', flush=True)""", "Infinity"),
        ("send(result={})", '"ordering" is missing'),
        ("while True: ask('triplet', 0, 0, 0)", "still asking"),
        ("while True: send(ask='triplet', of=[0, 0, 0])", "still asking"),
        ("while True: os.write(1, b'x' * 65536)", "over 1 MiB"),
        (f"{UNSORTED} if size < 2 else send(unsupported=True)", "but answered others"),
    ],
)
def test_a_broken_program_gets_a_clear_message_with_its_standard_error(conform, body, complaint):
    result, tasks = conform(f"print('last words', file=sys.stderr)\n{body}", "--task", "alg-3")
    assert result.exit_code == 1
    assert complaint in tasks["ilvento.alg-3"]["failure"]["message"]
    assert complaint in result.stdout
    assert "last words" in result.stdout


@pytest.mark.parametrize("body", ["time.sleep(600)", "while True: os.write(2, b'e' * 65536)"])
def test_a_hang_ends_the_run(conform, body):
    result, tasks = conform(body, "--timeout", 0.3, "--task", "alg-3", "--task", "def-10")
    assert result.exit_code == 1
    assert "timed out" in result.stdout
    assert len(result.stdout) < 5000
    assert [task["status"] for task in tasks.values()] == ["failed", "not-run"]


def leaves_a_child(path):
    return (
        "child = subprocess.Popen(['sleep', '600'], stdout=subprocess.DEVNULL)\n"
        f"open({str(path)!r}, 'a').write(f'{{os.getpid()}} {{child.pid}} ')\n"
    )


@pytest.mark.parametrize("then", ["sys.exit(1)", "send(unsupported=True); time.sleep(600)"])
def test_no_process_is_left_behind(conform, tmp_path, then):
    conform(leaves_a_child(tmp_path / "pids") + then, "--task", "alg-3")
    pids = (tmp_path / "pids").read_text().split()
    assert pids
    assert not any(is_running(int(pid)) for pid in pids)


def test_no_process_is_left_when_conform_is_terminated(tmp_path):
    pids = tmp_path / "pids"
    os.mkfifo(pids)
    script = f"sleep 600 & echo $$ $! > {shlex.quote(str(pids))}; wait"
    with subprocess.Popen(
        [COMMAND, "conform", "--timeout", "600", "--", "sh", "-c", script]
    ) as run:
        started = pids.read_text().split()
        run.terminate()
    assert run.returncode == 128 + signal.SIGTERM
    assert not any(is_running(int(pid)) for pid in started)


def test_no_process_is_left_when_the_signal_comes_as_it_starts(monkeypatch):
    start, started = subprocess.Popen, []

    def interrupted(*command, **options):
        started.append(start(*command, **options))
        signal.raise_signal(signal.SIGTERM)
        return started[0]

    monkeypatch.setattr(subprocess, "Popen", interrupted)
    result = CliRunner().invoke(app, ["conform", "--task", "alg-3", "--", "cat"])
    assert result.exit_code == 128 + signal.SIGTERM
    assert started[0].returncode is not None


def test_the_programs_text_stays_text(conform):
    body = "os.write(2, b'\\x1b[2J[red]x\\n'); print('\\x1b]0;\\u202e\\x07', flush=True)"
    result, tasks = conform(body, "--task", "alg-3", name="new\nline\x1b.py")
    assert all(line.isprintable() for line in result.stdout.split("\n"))
    assert "\\x1b[2J[red]x" in result.stdout
    replay = tasks["ilvento.alg-3"]["failure"]["replay"]
    words = subprocess.check_output(["bash", "-c", f"printf '%s\\0' {replay}"]).split(b"\0")
    assert words[-2].endswith(b"/new\nline\x1b.py")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "Missing argument"),
        (["--", "./no-such-program"], "cannot start ./no-such-program"),
        (["--task", "alg-13", "--", "true"], "no task fits 'alg-13'"),
        (["--case", "third", "--", "true"], "has no case 'third'"),
        (["--timeout", "nan", "--", "true"], "--timeout must be"),
        (["--json", "missing/report.json", "--", "true"], "there is no folder"),
        (["--json", "mine.js", "--", "node", "./mine.js"], "would overwrite ./mine.js"),
    ],
)
def test_bad_usage_is_refused_before_the_run(words, complaint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.js").write_text("mine")
    result = CliRunner().invoke(app, ["conform", *words])
    assert (result.exit_code, result.stdout) == (2, "")
    assert complaint in result.stderr
    assert Path("mine.js").read_text() == "mine"
