"""The study's file: what is refused, what is never overwritten, and what later releases read."""

import shutil
import sqlite3
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import pytest
from test_study import IDS, MATRIX, PEOPLE, answer

from submetric.ruler import FARTHER, Question
from submetric.study import People, Study, StudyError, storage
from submetric.study.consistency import Agreement, Consistency
from submetric.study.invitations import invitations_of
from submetric.study.wording import Wording, wording_of

#: Made once from `PEOPLE`, and never to be made again: a later format must still read it.
FORMAT_1 = Path(__file__).parents[2] / "format-1.study"
#: Likewise. A panel judged 40 people by age alone, under the columns method.
FORMAT_2 = FORMAT_1.with_name("format-2.study")


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(FORMAT_1, tmp_path / "a é?#%20.study"))


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def contents(folder):
    return {path: path.read_bytes() for path in folder.iterdir()}


def test_a_study_of_format_1_opens_whole(path):
    study = Study.open(path)
    assert study.people.ids == tuple(IDS)
    assert (study.people.sensitive, study.people.id_column) == (("sex",), "id")
    assert [study.people.cells(u) for u in IDS] == [PEOPLE.cells(u) for u in IDS]
    history, status = study.history(), study.status()
    assert [stored.number for stored, _ in history] == list(range(1, 343))
    assert [(stored.number, undo.by) for stored, undo in history if undo] == [(51, "editor")]
    assert (status.by, status.set_aside, status.skipped) == ({"tester": 301}, 40, 1)
    second, _ = history[41]
    assert (second.time, second.pairs, second.reply) == (
        "2026-12-25T21:02:35.912+00:00",
        (("p7", "007"), ("=1+1", "007")),
        "first",
    )
    assert study.ruler().answers[1] == (Question(("007", "=1+1"), ("007", "p7")), FARTHER)
    assert status.consistency == Consistency(Agreement(9, 9), Agreement(12, 12))
    lower, upper, _ = study.ruler().bounds().matrices()
    assert (lower <= MATRIX).all()
    assert (upper >= MATRIX).all()
    assert (upper - lower).mean() < 0.8  # with no answers it is 0.96
    assert path.read_bytes() == FORMAT_1.read_bytes()
    answer(study, 1)


def test_a_study_of_format_2_opens_whole(tmp_path):
    study = Study.open(shutil.copy(FORMAT_2, tmp_path))
    assert (study.method_name, study.budget, len(study.people.ids)) == ("columns", 240, 40)
    history = study.history()
    assert Counter((stored.by, stored.source, stored.purpose) for stored, _ in history) == {
        ("ann", "own", "teaching"): 90,
        ("ann", "own", "held-out"): 31,
        ("ann", "own", "confirming"): 20,
        ("bob", "own", "teaching"): 88,
        ("bob", "own", "held-out"): 29,
        ("cy", "own", "teaching"): 4,
        ("cy", "own", "held-out"): 1,
        ("dee", "shared", "teaching"): 3,
        ("kim", "imported", None): 2,
    }
    assert [stored.number for stored, undo in history if undo] == [19]
    reasons = {e.name: e.ruling.reason for e in study.status().experts if e.ruling}
    assert reasons == {"cy": "has seen the scores"}
    task = "Who should get the same offer?"
    assert wording_of(study) == Wording(task, {"age": "Age"}, {"age": "years"})
    links = [(link.name, link.revoked is None) for link in invitations_of(study)]
    assert links == [("ann", True), ("bob", False)]
    audit = study.audit({f"p{n}": n % 2 for n in range(40)}, margin=0.05)
    assert 0.3 < audit.low <= 400 / 780 <= audit.high  # the confirming answers still count
    assert study.path.read_bytes() == FORMAT_2.read_bytes()
    study.extend(250)
    assert study.submit(study.prompt(by="bob").token, "skip", "bob")


def test_the_simulation_in_a_study_of_format_1_gives_sure_bounds(path):
    run_sql(path, "DELETE FROM undos; DELETE FROM answers WHERE simulation IS NULL")
    bounds = Study.open(path).ruler().bounds()
    assert bounds.interval("007", "p7") == (33 / 64, 33 / 64)
    assert bounds.lower("007", "=1+1") >= 33 / 64
    lower, upper, _ = bounds.matrices()
    assert (lower <= MATRIX).all()
    assert (upper >= MATRIX).all()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (Path.unlink, "there is no study"),
        (b"", "is not a study"),
        (b"id,age\n" * 100, "is not a study"),
        ("PRAGMA journal_mode = WAL; PRAGMA application_id = 1", "is not a study"),
        ("PRAGMA user_version = 3", "has format 3.*upgrade"),
        ("PRAGMA user_version = 0", "has format 0, which no release writes"),
        ("PRAGMA user_version = -1", "has format -1, which no release writes"),
        (FORMAT_1.read_bytes()[:20_000], "is damaged"),
        (FORMAT_1.read_bytes()[:-4096] + bytes(4096), "is damaged"),
        (FORMAT_1.read_bytes().replace(b"CREATE TABLE", b"CREATE\x89TABLE"), "is damaged"),
        ("DROP TABLE undos", "is damaged"),
        ("DELETE FROM study", "is damaged"),
        ("UPDATE people SET cells = '[' WHERE place = 2", "is damaged"),
        ("DELETE FROM people WHERE place = 1", "is damaged.*wrong people"),
        ("DELETE FROM answers WHERE number = 60", "is damaged.*answer 60 is missing"),
        ("UPDATE answers SET reply = 7 WHERE number = 60", "is damaged"),
    ],
    ids=lambda value: f"{len(value)} bytes" if isinstance(value, bytes) else None,
)
def test_a_file_that_is_no_sound_study_is_refused_and_left_alone(path, spoil, message):
    if isinstance(spoil, bytes):
        path.write_bytes(spoil)
    elif isinstance(spoil, str):
        run_sql(path, spoil)
    else:
        spoil(path)
    before = contents(path.parent)
    with pytest.raises(StudyError, match=message):
        Study.open(path)
    assert contents(path.parent) == before


def test_a_folder_is_no_study(tmp_path):
    with pytest.raises(StudyError, match="is not a study"):
        Study.open(tmp_path)


def test_a_write_that_was_cut_off_is_rolled_back(path, tmp_path):
    """A copy of the file and its journal in mid-write is what a crash leaves."""
    crashed = tmp_path / "crashed.study"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA cache_size = 1")
        database.execute("UPDATE answers SET who = hex(zeroblob(500))")
        for ending in ("", "-journal"):
            shutil.copy(f"{path}{ending}", f"{crashed}{ending}")
    assert crashed.read_bytes() != FORMAT_1.read_bytes()
    assert Study.open(crashed).status().by == {"tester": 301}


def test_a_file_that_is_replaced_or_removed_while_open_takes_no_answer(path):
    study = Study.open(path)
    answer(study, 1)
    token = study.prompt().token
    shutil.copy(FORMAT_1, path)
    with pytest.raises(StudyError, match="was replaced"):
        study.submit(token, "skip", "tester")
    path.unlink()
    with pytest.raises(StudyError, match="still there"):
        study.submit(token, "skip", "tester")
    assert not path.exists()


def test_another_study_in_the_place_of_one_with_no_answers_takes_no_answer(tmp_path):
    study = Study.create(tmp_path / "a.study", PEOPLE)
    Study.create(tmp_path / "b.study", People(["x"], {"a": "1", "b": "2"})).path.replace(study.path)
    with pytest.raises(StudyError, match="was replaced"):
        study.submit(study.prompt().token, "skip", "tester")
    assert not Study.open(study.path).history()


def test_a_write_waits_for_the_disk(path):
    """A kill spares the system's buffers, so only a power cut would show these to be missing."""
    wanted = {"synchronous": 3, "fullfsync": 1, "journal_mode": "delete"}  # 3 is EXTRA
    with storage.transaction(path, write=True) as database:
        assert {name: database.execute(f"PRAGMA {name}").fetchone()[0] for name in wanted} == wanted


def answers_in_a_copy(path):
    """Another process makes the copy, since closing the file here would drop our locks on it."""
    subprocess.run(["cp", path, path.with_name("copy")], check=True)
    return len(Study.open(path.with_name("copy")).history())


@pytest.mark.parametrize("opened_first", [True, False])
def test_no_answer_goes_to_another_program_s_write_ahead_log(path, opened_first):
    early = Study.open(path)
    with closing(sqlite3.connect(path)) as other:
        other.executescript("PRAGMA journal_mode = WAL; SELECT count(*) FROM answers")
        study = early if opened_first else Study.open(path)
        with pytest.raises(StudyError, match="close the other program"):
            answer(study, 1)
        assert answers_in_a_copy(path) == len(study.history()) == 342
    answer(study, 1)
    with closing(sqlite3.connect(path)) as other:
        other.execute("SELECT count(*) FROM answers").fetchall()
        answer(study, 4)
        assert answers_in_a_copy(path) == 347


@pytest.mark.parametrize("moment", ["BEGIN IMMEDIATE", "INSERT", "COMMIT"])
def test_a_switch_to_a_write_ahead_log_in_mid_answer_loses_nothing(path, monkeypatch, moment):
    study, connect, statements, tries = Study.open(path), storage._connect, [], []
    token = study.prompt().token

    def switch(statement):
        statements.append(statement)
        if "BEGIN IMMEDIATE" in statements and statement.startswith(moment):
            tries.append(statement)
            with suppress(sqlite3.OperationalError):
                other.executescript("PRAGMA journal_mode = WAL; SELECT count(*) FROM answers")

    def traced(*arguments):
        database = connect(*arguments)
        database.set_trace_callback(switch)
        return database

    with closing(sqlite3.connect(path, timeout=0)) as other:
        accepted = False
        with monkeypatch.context() as patch, suppress(StudyError):
            patch.setattr(storage, "_connect", traced)
            accepted = study.submit(token, "skip", "tester")
        assert tries
        assert accepted == (moment != "BEGIN IMMEDIATE")
        assert answers_in_a_copy(path) == len(study.history()) == 342 + accepted


@pytest.mark.parametrize("ending", ["-journal", "-wal"])
def test_no_study_is_made_beside_a_lost_one_s_journal(tmp_path, ending):
    (tmp_path / f"a.study{ending}").write_bytes(b"an unfinished write")
    before = contents(tmp_path)
    with pytest.raises(StudyError, match=rf"a\.study{ending}' exists"):
        Study.create(tmp_path / "a.study", PEOPLE)
    assert contents(tmp_path) == before


def test_no_study_takes_the_name_of_another_s_journal(path):
    with pytest.raises(StudyError, match="for its journal"):
        Study.create(f"{path}-journal", PEOPLE)


def test_a_locked_file_says_so_and_the_answer_can_be_sent_again(path, monkeypatch):
    monkeypatch.setattr(storage, "_PATIENCE", 0.01)
    study = Study.open(path)
    token = study.prompt().token
    with closing(sqlite3.connect(path)) as other:
        other.executescript("BEGIN; SELECT count(*) FROM answers")
        with pytest.raises(StudyError, match="close the other program"):
            study.submit(token, "skip", "tester")
    assert study.submit(token, "skip", "tester")


def test_of_many_that_make_one_study_at_once_one_succeeds(tmp_path):
    def make(budget):
        try:
            return Study.create(tmp_path / "a.study", PEOPLE, budget=budget).budget
        except StudyError as error:
            return str(error)

    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(make, range(100, 106)))
    assert sum("never replaces a file" in str(result) for result in results) == 5
    assert Study.open(tmp_path / "a.study").budget in results
    assert len(list(tmp_path.iterdir())) == 1


def test_a_failure_leaves_no_half_made_file(tmp_path):
    unsavable = People(["age"], {"a": ["1"], "b": ["\udcff"]})
    with pytest.raises(StudyError, match="cannot write"):
        Study.create(tmp_path / "a.study", unsavable)
    with pytest.raises(StudyError, match="cannot write"):
        Study.create(tmp_path / "absent" / "a.study", PEOPLE)
    assert not list(tmp_path.iterdir())
