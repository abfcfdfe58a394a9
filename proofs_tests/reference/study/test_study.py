"""A study's questions and answers: each counts once, and survives whatever follows."""

import shutil
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from subprocess import PIPE, Popen
from threading import Barrier

import numpy as np
import pytest

from submetric.ruler import CLOSER, FARTHER, NoisyRuler, Question
from submetric.study import People, Study, StudyError
from submetric.study.answers import Answer
from submetric.study.consistency import Agreement, Consistency

IDS = ["007", "7", "NA", "1e5", "Zoë", "=1+1", *(f"p{number}" for number in range(18))]
AGES = dict(zip(IDS, [20 + 17 * place % 47 for place in range(len(IDS))], strict=True))
PEOPLE = People(
    ("age", "sex"),
    {person: (str(age), "FM"[age % 2]) for person, age in AGES.items()},
    sensitive=("sex",),
)


def distance(u, v):
    return abs(AGES[u] - AGES[v]) / 64


MATRIX = np.array([[distance(u, v) for v in IDS] for u in IDS])


def truthful(prompt):
    """The reply of an expert who goes by what is shown."""
    first, *second = (distance(*pair) for pair in prompt.pairs)
    if not second:
        return first
    return "too-close" if first == second[0] else "first" if first < second[0] else "second"


def contrary(prompt):
    reply = truthful(prompt)
    if isinstance(reply, str):
        return "second" if reply == "first" else "first"
    return (reply + 0.5) % 1


def answer(study, count, expert=truthful, by="tester"):
    for _ in range(count):
        prompt = study.prompt()
        assert study.submit(prompt.token, expert(prompt), by)


def reach(study, pairs):
    """The next prompt with this many pairs."""
    while len(study.prompt().pairs) != pairs:
        answer(study, 1)
    return study.prompt()


@pytest.fixture
def study(tmp_path):
    return Study.create(tmp_path / "a.study", PEOPLE, budget=400)


@pytest.fixture(scope="module")
def answered(tmp_path_factory):
    """Truthful answers, but for the opposite whenever the sensitive column is hidden."""
    study = Study.create(tmp_path_factory.mktemp("long") / "a.study", PEOPLE, budget=400)
    answer(study, 300, lambda p: truthful(p) if "sex" in p.columns else contrary(p))
    return study


def test_an_answer_is_kept_with_its_time_its_author_and_how_it_was_shown(study):
    prompt, before = study.prompt(), datetime.now(UTC).replace(microsecond=0)
    assert study.submit(prompt.token, truthful(prompt), "Zoë's desk")
    ((stored, undo),) = Study.open(study.path).history()
    assert (stored.pairs, stored.reply, stored.by) == (prompt.pairs, truthful(prompt), "Zoë's desk")
    assert before <= datetime.fromisoformat(stored.time) <= datetime.now(UTC)
    assert undo is None
    assert list(study.path.parent.iterdir()) == [study.path]


def test_times_are_in_utc_wherever_the_expert_is(study, monkeypatch):
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", "EAST-9")
            time.tzset()
            before = datetime.now(UTC).replace(microsecond=0)
            answer(study, 1)
            study.undo(study.progress().token, "tester")
    finally:
        time.tzset()
    for event in study.history()[0]:
        assert event.time.endswith("+00:00")
        assert before <= datetime.fromisoformat(event.time) <= datetime.now(UTC)


@pytest.mark.parametrize(
    ("reply", "simulation", "said"),
    [
        ("first", None, "c and a are more alike than a and b"),
        ("second", None, "a and b are more alike than c and a"),
        ("first", 1, "c and a are more alike than a and b"),
        ("second", 1, "a and b are at least as alike as c and a"),
        ("too-close", None, "c and a are about as alike as a and b"),
        ("skip", None, "skipped c and a, against a and b"),
    ],
)
def test_an_answer_is_quoted_as_it_was_meant(reply, simulation, said):
    question, shown = Question(("a", "b"), ("a", "c")), (("c", "a"), ("a", "b"))
    assert Answer(1, "", "", question, shown, reply, False, simulation).sentence() == said


def test_a_repeated_or_stale_submission_counts_once(study):
    first = study.prompt()
    assert study.submit(first.token, "skip", "tester")
    assert not study.submit(first.token, "skip", "tester")
    assert not study.submit("made up", "skip", "tester")
    assert study.undo(study.progress().token, "tester")
    assert study.prompt().pairs == first.pairs
    assert not study.submit(first.token, "skip", "tester")
    assert len(study.history()) == 1


def test_a_token_is_good_for_one_study_only(study, tmp_path):
    twin = Study.create(tmp_path / "twin.study", PEOPLE, budget=400)
    assert twin.prompt().pairs == study.prompt().pairs
    assert not twin.submit(study.prompt().token, "skip", "tester")


@pytest.mark.parametrize(
    ("pairs", "replies"),
    [
        (1, [-0.1, 1.1, float("nan"), 10**400, True, None, "first", "0.5"]),
        (2, [0.5, 1, None, "third", ["first"]]),
    ],
)
def test_a_bad_reply_is_refused_and_changes_nothing(study, pairs, replies):
    prompt = reach(study, pairs)
    for reply in replies:
        with pytest.raises(StudyError, match="takes"):
            study.submit(prompt.token, reply, "tester")
    for by in ("", "x" * 201, "\udcff", None):
        with pytest.raises(StudyError, match="who answers"):
            study.submit(prompt.token, "skip", by)
    assert study.prompt() == prompt


def test_undo_withdraws_one_answer_and_keeps_it_in_the_file(study):
    assert not study.undo(study.progress().token, "tester")
    answer(study, 5)
    before = list(study.ruler().answers)
    answer(study, 1, contrary)
    token = study.progress().token
    assert study.undo(token, "editor")
    assert not study.undo(token, "editor")
    for view in (study, Study.open(study.path)):
        assert list(view.ruler().answers) == before
        assert [undo and undo.by for _, undo in view.history()] == [None] * 5 + ["editor"]
    answer(study, 1)
    study.ruler()
    assert study.answer_at(5).number == 7


def test_a_spent_budget_can_be_raised_while_the_study_is_open(tmp_path):
    study = Study.create(tmp_path / "a.study", PEOPLE, budget=3)
    answer(study, 3)
    assert (study.prompt(), study.progress().left) == (None, 0)
    with pytest.raises(StudyError, match="already 3"):
        study.extend(2)
    Study.open(study.path).extend(50)
    answer(study, 1)
    assert (study.progress().answered, study.budget) == (4, 50)


def test_a_token_is_stale_once_a_larger_budget_changes_the_question(tmp_path):
    """A budget of 20 allows one number, and a larger one soon asks for another."""
    study = Study.create(tmp_path / "a.study", PEOPLE, budget=20)
    for count in range(19):
        answer(study, 1)
        copy = Study.open(shutil.copy(study.path, tmp_path / f"{count}.study"))
        copy.extend(400)
        if copy.prompt().pairs != study.prompt().pairs:
            assert not copy.submit(study.prompt().token, "skip", "tester")
            return
    pytest.fail("the budget never changed the question")


def test_two_windows_that_race_store_each_answer_once(study):
    windows, start = [study, study, Study.open(study.path)], Barrier(3, timeout=60)

    def race(window):
        won = []
        for _ in range(15):
            prompt = window.prompt()
            start.wait()
            won.append(window.submit(prompt.token, truthful(prompt), "tester"))
            start.wait()
        return won

    with ThreadPoolExecutor(3) as pool:
        assert np.sum(list(pool.map(race, windows)), axis=0).tolist() == [1] * 15
    assert len(Study.open(study.path).history()) == 15


_WRITER = """
import sys
from submetric.study import Study
study = Study.open(sys.argv[1])
while True:
    sys.stdin.readline()  # it waits for its turn, until the input is closed
    prompt = study.prompt()
    reply = 0.5 if prompt and len(prompt.pairs) == 1 else "first"
    if prompt and study.submit(prompt.token, reply, sys.argv[2]):
        print(prompt.token, flush=True)
"""


def test_what_two_processes_acknowledged_survives_kill_9(study):
    """They take turns, then race, and are killed in the midst of it."""
    command = [sys.executable, "-c", _WRITER, study.path]
    tokens = {"one": [], "two": []}
    with ExitStack() as stack:
        writers = {}
        for name in tokens:
            writer = Popen([*command, name], stdin=PIPE, stdout=PIPE, text=True)
            writers[name] = stack.enter_context(writer)
            stack.callback(writer.kill)
        for name in [*tokens] * 5:
            print(file=writers[name].stdin, flush=True)
            tokens[name] += writers[name].stdout.readline().split()
        for writer in writers.values():
            writer.stdin.close()
        time.sleep(0.2)
        for writer in writers.values():
            writer.kill()
        for name, writer in writers.items():
            tokens[name] += writer.stdout.read().split()
            assert writer.wait() == -signal.SIGKILL
    assert not set(tokens["one"]) & set(tokens["two"])
    stored = Study.open(study.path).status().by
    for name, acknowledged in tokens.items():
        # One more may be on the disk, if the kill came just before its acknowledgement.
        assert 5 <= len(acknowledged) <= stored[name] <= len(acknowledged) + 1


def test_a_reopened_study_is_where_it_stopped(answered):
    again = Study.open(answered.path)
    assert (again.prompt(), again.progress()) == (answered.prompt(), answered.progress())
    assert np.array_equal(again.ruler().bounds().matrices(), answered.ruler().bounds().matrices())


def test_each_interval_of_a_person_s_bounds_misses_with_chance_one_in_a_thousand(answered):
    ruler = answered.ruler()
    assert np.array_equal(ruler.bounds().matrices(), ruler.bounds(0.001).matrices())
    assert not np.array_equal(ruler.bounds().matrices(), ruler.bounds(0.002).matrices())


def test_catching_up_does_not_replay(answered, tmp_path, monkeypatch):
    copy = tmp_path / "copy.study"
    copy.write_bytes(answered.path.read_bytes())
    watcher = Study.open(copy)
    watcher.prompt()
    answer(Study.open(copy), 2)
    heard, record = [], NoisyRuler.record
    monkeypatch.setattr(NoisyRuler, "record", lambda *call: (heard.append(call), record(*call)))
    assert watcher.progress().answered == 302
    assert len(heard) == 2


def test_sides_are_shuffled_and_the_ruler_hears_what_was_meant(answered):
    ruler, turned, swapped = answered.ruler(), [], []
    for place, (question, value) in enumerate(ruler.answers):
        stored = answered.answer_at(place)
        swapped.append(stored.pairs[0] not in question.pairs)
        if question.second is not None and value in (CLOSER, FARTHER):
            turned.append(set(stored.pairs[0]) != set(question.first))
            assert (value == CLOSER) == (distance(*question.first) < distance(*question.second))
    assert 0.35 < np.mean(turned) < 0.65
    assert 0.35 < np.mean(swapped) < 0.65


def test_only_repeats_hide_the_sensitive_column_and_the_ruler_skips_those(answered):
    ruler = answered.ruler()
    questions = [question for question, _ in ruler.answers]
    hidden = [place for place in range(300) if answered.answer_at(place).hidden]
    assert hidden
    for place in hidden:
        assert questions[place] in questions[:place]
        assert ruler.answers[place][1] is None
        assert answered.answer_at(place).reply != "skip"
    found = answered.status().consistency
    assert (found.hidden.agreed, found.hidden.repeats) == (0, len(hidden))
    assert found.plain.agreed == found.plain.repeats > 0
    assert found.hiding_matters


@pytest.mark.parametrize(
    ("plain", "hidden", "matters"),
    [
        ((0, 0), (0, 0), None),
        ((3, 3), (1, 3), None),
        ((30, 30), (9, 9), None),
        ((4, 4), (0, 4), True),
        ((18, 20), (16, 20), False),
        ((10, 20), (20, 20), False),
        ((18, 20), (10, 20), True),
    ],
)
def test_hiding_is_judged_by_an_exact_test(plain, hidden, matters):
    assert Consistency(Agreement(*plain), Agreement(*hidden)).hiding_matters is matters


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a"], {}), "2 to 2,000,000 people"),
        (([], {"x": [], "y": []}), "1 to 100 columns"),
        ((["a", "a"], {"x": "12", "y": "34"}), "2 columns are named 'a'"),
        ((["a"], {"x": ["1"], "y": [2]}), "must be text"),
        ((["a"], {"x": ["1"], "y": []}), "has 0 cells"),
        ((["a"], {"x": ["1"], "": ["2"]}), "an id takes"),
        ((["a"], {"x": ["1"], "y": ["2"]}, ["b"]), "'b' is not among"),
        ((["a"], {"x": ["1"], "y": ["2"]}, ["a"]), "every column is sensitive"),
    ],
)
def test_people_that_no_study_can_show_are_refused(arguments, message):
    with pytest.raises(StudyError, match=message):
        People(*arguments)
