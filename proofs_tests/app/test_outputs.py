"""The files that the commands write: whole or not at all, and never over what must be kept."""

import errno
import json
import os
import resource
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import typer
from test_study_file import FORMAT_1, contents
from test_study_keys import COMMAND
from typer.testing import CliRunner

from submetric_app.cli import outputs
from submetric_app.cli.app import app

CHECK = "check def-15 --metric m.csv --json"
AUDIT = "study audit a.study --scores m.csv --column a"
WRITERS = [
    f"{CHECK} {{}}",
    "check def-15 --json {}",
    "conform --json {} -- true",
    "reproduce mixture --json {}",
    "study export a.study --json {}",
    "study export a.study --answers {}",
    f"{AUDIT} --json {{}}",
    f"{AUDIT} --html {{}}",
]


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def assert_refused(line, message="would overwrite"):
    before = contents(Path())
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert contents(Path()) == before


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for work in ("vectors.find_vectors", "reproduce.run_plan", "check.check_claims"):
        monkeypatch.setattr(f"submetric_app.cli.{work}", lambda *_: pytest.fail("it ran"))
    Path("m.csv").write_text(",a,b\na,0,0.5\nb,0.5,0\n")
    for name in ("a.study", "other.json"):
        shutil.copy(FORMAT_1, name)


@contextmanager
def room_for(size):
    """Like a full disk, the system then refuses to let a file grow."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("line", WRITERS)
def test_no_output_replaces_a_study_or_its_journal(line):
    os.symlink("other.json", "soft.json")
    os.link("other.json", "hard.json")
    Path("damaged.json").write_bytes(FORMAT_1.read_bytes()[:200])
    journals = (f"other.json-{ending}" for ending in ("journal", "wal", "shm"))
    for name in ("a.study", "other.json", "soft.json", "hard.json", "damaged.json", *journals):
        assert_refused(line.format(name))


def test_no_output_replaces_a_journal_through_a_link():
    os.symlink("a.study-wal", "soft.json")
    with closing(sqlite3.connect("a.study")) as database:
        database.executescript("PRAGMA journal_mode = WAL; UPDATE study SET budget = 999")
        os.link("a.study-wal", "hard.json")
        for name in ("soft.json", "hard.json"):
            assert_refused(f"{CHECK} {name}", "'s journal")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("vectors --force .", "schema.json"),
        ("vectors --force .", "ilvento.alg-1.json"),
        ("reproduce mixture --plots .", "mixture-regressor.png"),
    ],
)
def test_no_file_in_a_folder_of_outputs_replaces_a_study(line, name):
    os.symlink("a.study", name)
    assert_refused(line)


@pytest.mark.parametrize("line", ["vectors", "study demo", "reproduce mixture --plots"])
def test_no_folder_takes_the_name_of_a_journal(line):
    assert_refused(f"{line} a.study-journal/inside", "'s journal")


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    "line",
    [
        f"{CHECK} link.json",
        "check --metric absent.csv --answers m.csv --json link.json",
        "conform --json link.json -- true m.csv",
        "conform --json link.json -- true --table=m.csv",
        f"{AUDIT} --json link.json",
    ],
)
def test_no_output_replaces_an_input(line, link):
    link("m.csv", "link.json")
    assert_refused(line, "m.csv; name another file")


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    "line",
    [
        "study export a.study --json link.json --answers mixture-regressor.png",
        f"{AUDIT} --json link.json --html mixture-regressor.png",
        "reproduce mixture --json link.json --plots .",
    ],
)
def test_no_output_replaces_another(line, link):
    Path("mixture-regressor.png").touch()
    link("mixture-regressor.png", "link.json")
    assert_refused(line, "are the same file")


@pytest.mark.parametrize(("target", "message"), [("absent/x", "no folder"), ("link", "cannot")])
def test_a_link_that_leads_nowhere_is_refused_before_the_run(target, message):
    os.symlink(target, "link")
    result = run("check def-15 --json link")
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_study_that_is_made_during_the_run_is_kept(monkeypatch):
    def check_claims(*_):
        shutil.copy(FORMAT_1, "late")
        return True, {}

    monkeypatch.setattr("submetric_app.cli.check.check_claims", check_claims)
    assert run("check def-15 --json late").exit_code == 2
    assert Path("late").read_bytes() == FORMAT_1.read_bytes()


@pytest.mark.parametrize(
    "line", [CHECK, "study export a.study --json", "conform --task alg-3 --json {} -- true"]
)
def test_a_full_disk_leaves_the_earlier_report(line):
    line = line.format("r.json") if "{}" in line else f"{line} r.json"
    run(line)
    before = contents(Path())
    with room_for(100):
        result = run(line)
    assert result.exit_code == 2
    assert "cannot write r.json" in result.stderr
    assert contents(Path()) == before


def test_conform_does_not_replace_a_module_that_the_program_imports():
    Path("port.py").write_text("import sys\n")
    assert_refused("conform --json port.py -- python -m port", "is not an earlier export")


def test_a_set_of_files_is_written_whole_or_not_at_all():
    before = contents(Path())
    with room_for(100), pytest.raises(typer.Exit):
        outputs.write_files({Path("a"): b"1", Path("b"): bytes(200), Path("c"): b"3"})
    assert contents(Path()) == before


@pytest.mark.parametrize("mishap", [KeyboardInterrupt(), OSError(errno.ENOSPC, "full")])
def test_a_report_with_two_names_is_restored_if_its_writing_fails(monkeypatch, mishap):
    Path("r.json").write_text("earlier")
    os.link("r.json", "twin.json")
    before = contents(Path())

    def copy(_, file):
        monkeypatch.setattr(shutil, "copyfileobj", real)
        file.write(b"half of a later one")
        raise mishap

    real = shutil.copyfileobj
    monkeypatch.setattr(shutil, "copyfileobj", copy)
    with pytest.raises((KeyboardInterrupt, typer.Exit)):
        outputs.write_json(Path("r.json"), {})
    assert contents(Path()) == before


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_report_keeps_its_links_and_permissions(link):
    report = Path("r.json")
    report.write_text("earlier" * 10_000)
    report.chmod(0o640)
    link(report, "link.json")
    assert run(f"{CHECK} link.json").exit_code == 0
    assert json.loads(report.read_text())["format"] == 1
    assert report.samefile("link.json")
    assert report.stat().st_mode & 0o777 == 0o640


def test_a_named_pipe_gets_the_report():
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool:
        report = pool.submit(Path("pipe").read_text)
        assert run(f"{CHECK} pipe").exit_code == 0
    assert json.loads(report.result())["format"] == 1
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize(
    ("ending", "start"),
    [("| cat > log", "m.csv"), ("> log", None), (">> log", "earlier")],
)
def test_standard_output_gets_the_report(ending, start):
    Path("log").write_text("earlier\n")
    subprocess.run(["sh", "-c", f'"$0" {CHECK} /dev/stdout {ending}', COMMAND], check=True)
    before, brace, rest = Path("log").read_text().partition("{")
    assert json.loads(brace + rest)["format"] == 1
    assert start in before if start else not before
