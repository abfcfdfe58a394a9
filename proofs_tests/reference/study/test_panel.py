"""Several experts in one study: their queues, their pooled answers, and setting one aside."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from submetric.columns.unfair_share import FairnessRule
from submetric.ruler import NoisyRuler
from submetric.study import Judgement, People, Study, StudyError
from submetric.study.answers import Answer
from submetric.study.columns_method import ColumnsMethod
from submetric.study.method import Plan
from submetric.study.ruler_method import RulerMethod
from submetric.study.ruler_shares import shares_by_ruler

SIZE = 12
PEOPLE = People(["age"], {f"p{n}": [str(n)] for n in range(SIZE)})
TRUTH = np.abs(np.subtract.outer(*[np.arange(SIZE)] * 2)) / 16
RANDOM = 0  # as a scale: someone who clicks at random


def said(pairs, scale=1, rng=None):
    distances = [scale * TRUTH[int(u[1:]), int(v[1:])] for u, v in pairs]
    if rng is not None:
        distances = [d + rng.normal(0, 0.02) if scale else rng.random() for d in distances]
    if len(pairs) == 1:
        return float(np.clip(distances[0], 0, 1))
    return "first" if distances[0] < distances[1] else "second"


def answer(study, scales, rounds=1, rng=None):
    for _ in range(rounds):
        for name, scale in scales.items():
            if prompt := study.prompt(by=name):
                assert study.submit(prompt.token, said(prompt.pairs, scale, rng), name)


def in_memory(method, scales, rng=None):
    """Until nobody has a question left. None names the shared queue."""
    while any(map(method.next_question, scales)):
        for name, scale in scales.items():
            if asked := method.next_question(name):
                pairs, number = asked.question.pairs, method.given.asked + 1
                how = (asked.question, pairs, said(pairs, scale, rng), False, None, *asked[1:])
                method.record(Answer(number, "", name or "any", *how, "own" if name else "shared"))
    return method


def format_of(study):
    with closing(sqlite3.connect(study.path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


@pytest.fixture(params=["ruler", "columns"])
def study(request, tmp_path):
    return Study.create(tmp_path / "a.study", PEOPLE, budget=60, method=request.param)


def test_nobody_s_answer_or_undo_changes_another_s_question(study):
    for _ in range(10):
        waiting, undo = study.prompt(by="ann"), study.progress(by="ann").token
        answer(study, {"bob": 1, "cy": 1}, 2)
        assert study.undo(study.progress(by="bob").token, "bob")
        assert Study.open(study.path).prompt(by="ann") == study.prompt(by="ann") == waiting
        assert study.progress(by="ann").token == undo
        assert not study.submit(waiting.token, "skip", "bob")
        assert not study.undo(undo, "bob")
        assert study.submit(waiting.token, said(waiting.pairs), "ann")
    assert [study.progress(by).answered for by in ("ann", "bob", "cy", None)] == [10, 10, 20, 0]


def test_the_budget_is_the_panel_s_and_an_open_question_stays_good(study):
    answer(study, {"ann": 1}, 5)
    waiting = study.prompt(by="ann")
    answer(study, {"bob": 1, "cy": 1}, 40)
    assert study.status().answered == 60
    assert [study.prompt(by) for by in ("ann", "new", None)] == [None] * 3
    assert study.undo(study.progress(by="cy").token, "cy")
    answer(study, {"cy": 1})
    assert study.submit(waiting.token, "skip", "ann")


def test_twenty_experts_answer_at_once(study):
    study.extend(100)
    windows = [study, Study.open(study.path)]
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda n: answer(windows[n % 2], {f"e{n}": 1}, 3), range(20)))
    experts = Study.open(study.path).status().experts
    assert [(one.answers, one.agreement > 0) for one in experts] == [(3, True)] * 20


@pytest.mark.parametrize("by", [None, "ann"])
def test_a_receipt_tells_whether_this_very_token_was_answered(study, by):
    tokens, never_used = [], ["", "1-000001"]
    for undoes in (False, True, False, True, True, False):
        tokens.append(study.prompt(by).token)
        assert study.receipt(tokens[-1], "ann") is None
        assert study.submit(tokens[-1], "skip", "ann")
        if undoes:
            never_used.append(study.progress(by).token)
            assert study.undo(never_used[-1], "ann")
    for view in (study, Study.open(study.path)):
        assert [view.receipt(token, "ann") for token in tokens] == study.history()
        assert not any(view.receipt(token, "ann") for token in never_used)
    assert (study.receipt(tokens[0], "bob") is None) == (by is not None)


def test_skips_are_counted_apart_from_answers(study):
    answer(study, {"ann": 1}, 2)
    study.submit(study.prompt(by="ann").token, "skip", "ann")
    progress, (expert,) = study.progress(by="ann"), study.status().experts
    assert (progress.answers, progress.skipped) == (expert.answers, expert.skipped) == (2, 1)


@pytest.mark.parametrize("size", [2, 3, 4, 5, 8])
def test_the_ruler_never_asks_more_than_it_said_were_left(size):
    people, rng = People(["age"], dict(list(PEOPLE.rows.items())[:size])), np.random.default_rng(0)
    promised = RulerMethod(people, Plan(240, 240)).questions_left()
    asked = len(in_memory(RulerMethod(people, Plan(240, 240)), {None: RANDOM}, rng).answers)
    assert asked <= promised
    assert size < 8 or asked == promised


def test_an_undo_replays_only_the_latest_answers(tmp_path, monkeypatch):
    study = Study.create(tmp_path / "a.study", PEOPLE, budget=400)
    prompts = []
    for _ in range(100):
        prompts.append(study.prompt(by="ann"))
        answer(study, {"ann": 1})
    heard, record = [], NoisyRuler.record
    monkeypatch.setattr(NoisyRuler, "record", lambda *call: (heard.append(call), record(*call)))
    for earlier in prompts[:-8:-1]:
        heard.clear()
        assert study.undo(study.progress(by="ann").token, "ann")
        assert study.prompt(by="ann").pairs == earlier.pairs
        assert len(heard) < 30
    assert np.array_equal(*(s.ruler().bounds().matrices() for s in (study, Study.open(study.path))))


def test_one_named_expert_gets_what_the_shared_queue_does():
    own, shared = (in_memory(RulerMethod(PEOPLE, Plan(90, 90)), {by: 1}) for by in ("ann", None))
    assert own.ruler.answers == shared.ruler.answers
    own, shared = (in_memory(ColumnsMethod(PEOPLE, Plan(90, 90)), {by: 1}) for by in ("ann", None))
    kinds = [[(a.purpose, a.question.kind) for a in one.answers] for one in (own, shared)]
    assert kinds[0] == kinds[1]


def test_a_format_1_study_is_upgraded_only_by_an_expert_s_own_answer(tmp_path):
    study = Study.open(shutil.copy(Path(__file__).parents[2] / "format-1.study", tmp_path))
    before, prompt = study.history(), study.prompt(by="ann")
    assert study.submit(study.prompt().token, "skip", "tester")
    assert study.import_answers([]).added == []
    assert format_of(study) == 1
    assert study.submit(prompt.token, "skip", "ann")
    assert format_of(study) == 2
    assert Study.open(study.path).history()[:-2] == before


def test_an_expert_is_set_aside_and_brought_back(study):
    answer(study, {"ann": 1, "bob": 0.5}, 10)
    before, left = study.history(), study.progress(by="ann").left
    assert [study.set_aside("bob", "asleep") for _ in range(2)] == [True, False]
    for view in (study, Study.open(study.path)):
        assert {answer.by for answer in view.method().answers} == {"ann"}
        assert (view.prompt(by="bob"), view.history()) == (None, before)
        assert view.progress(by="ann").left == left + 10
        assert [one.ruling and one.ruling.reason for one in view.status().experts] == [
            None,
            "asleep",
        ]
        assert "Those of 'bob' are set aside." in view.assumption()
    assert [study.bring_back("bob") for _ in range(2)] == [True, False]
    assert (len(study.method().answers), study.progress(by="bob").left) == (20, left)
    with pytest.raises(StudyError, match="'Bob' has given no answer; there are answers by 'ann'"):
        study.set_aside("Bob")


@pytest.mark.parametrize("method", ["ruler", "columns"])
def test_status_tells_a_scale_from_carelessness(tmp_path, method):
    study = Study.create(tmp_path / "a.study", PEOPLE, budget=600, method=method)
    answer(study, {"low": 0.7}, 5)
    assert study.status().experts[0].agreement is None
    answer(
        study, {"low": 0.7, "mid": 1, "high": 1.3, "random": RANDOM}, 45, np.random.default_rng(0)
    )
    status = study.status()
    *careful, careless = status.experts
    assert min(one.agreement for one in careful) > careless.agreement + 0.1
    assert [one.likeness.scale for one in careful] == pytest.approx([0.7, 1, 1.3], abs=0.15)
    assert not any(one.likeness.is_out_of_line for one in careful)
    spreads = [np.ptp([a.reply for a in answers]) for answers in status.differences[:2]]
    assert spreads[0] >= spreads[1] > 0.3


@pytest.fixture(scope="module")
def rulers():
    scales = {"low": 0.7, "mid": 1, "high": 1.3, "random": RANDOM}
    return in_memory(RulerMethod(PEOPLE, Plan(1_200, 1_200)), scales, np.random.default_rng(0))


def test_rulers_are_pooled_on_the_careful_experts_average_scale(rulers):
    lower, upper, estimate = rulers.bounds().matrices(slice(None))
    assert ((lower <= TRUTH) & (upper >= TRUTH)).all()
    assert np.sqrt(np.mean((estimate - TRUTH) ** 2)) < 0.06
    assert rulers.assumption().endswith("far from the others': 'random'.")
    reasons = rulers.guarantee(0.05).reasons("p1", "p2")
    assert {rulers.answers[index].by for index in reasons} == {"low", "mid", "high"}


def test_each_ruler_gives_its_expert_s_share(rulers):
    scores = {person: 0.55 * (n % 2) for n, person in enumerate(PEOPLE.ids)}
    shares = shares_by_ruler(rulers, scores, FairnessRule(), 0.05)
    gaps, pairs = np.abs(np.subtract.outer(*[list(scores.values())] * 2)), SIZE * (SIZE - 1)
    for name, scale in {"low": 0.7, "mid": 1, "high": 1.3}.items():
        share = shares.experts[name]
        assert 0 < share.low <= np.sum(gaps > scale * TRUTH) / pairs <= share.high + 1e-9
        assert share.low <= shares.strictest.low
    assert shares.experts["low"].low > shares.experts["high"].low


def test_importing_twice_counts_once_and_spends_no_budget(study):
    near, far = ("p0", "p1"), ("p0", "p9")
    first = [Judgement("kim", [near, far], "first"), *[Judgement("kim", [far], 0.5)] * 2]
    turned = [Judgement("kim", [far[::-1], near], "second"), *[Judgement("kim", [far], 0.5)] * 3]
    assert study.import_answers(first)[:2] == ([0, 1, 2], [])
    assert study.import_answers(turned)[:2] == ([3], [0, 1, 2])
    with pytest.raises(StudyError, match="nobody has the id 'q'"):
        study.import_answers([Judgement("kim", [near], 0.1), Judgement("kim", [("p0", "q")], 0.1)])
    assert (len(study.history()), study.progress().left, study.progress().can_undo) == (
        4,
        60,
        False,
    )


def test_imported_numbers_move_the_estimates_and_no_bound(study):
    pairs = [("p0", person) for person in PEOPLE.ids[1:]]
    study.import_answers(Judgement("kim", [pair], said([pair])) for pair in pairs)
    estimate, lower, upper = study.distances(pairs)
    assert estimate == pytest.approx(TRUTH[0, 1:], abs=0.07)
    assert (set(lower), set(upper)) == ({0}, {1})
