"""A study of the columns method, and what could void its guarantees."""

import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from submetric.columns.schedule import Purpose, checkpoint, slot
from submetric.study import People, Study, StudyError, columns_method, population

SIZE, BUDGET = 300, 200
WEIGHTS = {"income": 2, "debt": 1}


def made_up(size, seed, first=0, richer=0):
    rng = np.random.default_rng(seed)
    rows = {
        f"p{first + n}": [
            str(rng.integers(100) + richer),
            "" if n % 17 == 0 else f"{rng.random():.2f}",
            rng.choice(["north", "south"]).item(),
        ]
        for n in range(size)
    }
    return People(["income", "debt", "district"], rows, ["district"])


PEOPLE = made_up(SIZE, 0)


def fair(people=PEOPLE):
    return {u: 0.3 + int(cells[0]) / 1000 for u, cells in people.rows.items()}


def unfair(people=PEOPLE):
    return {u: 0.1 + 0.8 * (cells[2] == "north") for u, cells in people.rows.items()}


def by_income(prompt):
    gaps = [abs(int(PEOPLE.rows[u][0]) - int(PEOPLE.rows[v][0])) / 100 for u, v in prompt.pairs]
    return gaps[0] if len(gaps) == 1 else "first" if gaps[0] < gaps[1] else "second"


def answer(study, most=10_000, reply=by_income):
    prompts = []
    while len(prompts) < most and (prompt := study.prompt()):
        assert study.submit(prompt.token, reply(prompt), "rater")
        prompts.append(prompt)
    return prompts


def new(folder, people=PEOPLE, budget=BUDGET):
    return Study.create(folder / "a.study", people, budget=budget, method="columns")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    study = new(tmp_path_factory.mktemp("columns"))
    answer(study)
    return study


@pytest.fixture
def copy(finished, tmp_path):
    return Study.open(shutil.copy(finished.path, tmp_path))


def edited(study, statement):
    with closing(sqlite3.connect(study.path)) as database, database:
        database.execute(statement)
    return Study.open(study.path)


@pytest.mark.parametrize("planned", [194, 200, 387, 388, 600, 5_000])
def test_a_budget_holds_out_enough_and_asks_few_numbers(planned):
    slots = Counter(slot(position, planned) for position in range(planned))
    assert slots["held-out"] >= 59
    assert slots["held-out"] + slots["number"] <= 0.4 * planned


def test_the_checkpoints_share_the_whole_risk():
    assert sum(checkpoint(600, index).share for index in range(60)) == pytest.approx(1)


def test_the_verdicts(finished):
    assert finished.audit(unfair(), margin=0.05).verdict(0.02) == "fail"
    assert finished.audit(fair(), margin=0.05).verdict(0.1) == "pass"


def test_an_audit_holds_the_true_share(finished):
    income, north = np.array([(int(c[0]), c[2] == "north") for c in PEOPLE.rows.values()]).T
    is_unfair = 0.8 * abs(north - north[:, None]) > abs(income - income[:, None]) / 100 + 0.055
    audit, share = finished.audit(unfair(), margin=0.055), is_unfair.sum() / SIZE / (SIZE - 1)
    assert audit.low <= share <= audit.high
    assert audit.estimate == pytest.approx(share, abs=0.03)


def test_the_distances_hold_for_new_people(finished):
    newcomers = made_up(200, 1, first=SIZE)
    pairs = list(zip(newcomers.ids, newcomers.ids[1:], strict=False))
    said = np.abs(np.diff([int(cells[0]) for cells in newcomers.rows.values()])) / 100
    estimate, lower, upper = finished.distances(pairs, newcomers)
    assert np.abs(estimate - said).mean() < 0.05
    assert max(np.mean(said < lower), np.mean(said > upper)) <= 0.1
    assert np.mean(upper - lower) < 0.4
    assert np.array(finished.distances([("p1", "p1")])).tolist() == [[0], [0], [0]]


def test_the_fit_never_sees_a_held_out_answer(finished, copy):
    changed = edited(copy, "UPDATE answers SET reply = 1 - reply WHERE purpose = 'held-out'")
    pairs = [("p1", "p2"), ("p3", "p4")]
    before, after = finished.distances(pairs), changed.distances(pairs)
    assert before.estimate.tolist() == after.estimate.tolist()
    assert before.upper.tolist() != after.upper.tolist()


def test_no_question_depends_on_a_held_out_answer(finished, tmp_path):
    study, answers = new(tmp_path), [answer for answer, _ in finished.history()[:60]]
    for given in answers:
        prompt = study.prompt()
        assert prompt.pairs == given.pairs
        study.submit(prompt.token, "skip" if given.purpose == "held-out" else given.reply, "rater")


def test_no_question_waits_for_a_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(columns_method.ColumnsMethod, "fit", None)
    study = new(tmp_path, budget=30)
    assert (len(answer(study)), study.progress().left) == (30, 0)


def test_an_undo_asks_the_same_pair_again(copy):
    last, _ = copy.history()[-1]
    assert copy.undo(copy.progress().token, "rater")
    assert copy.prompt().pairs == last.pairs


def test_too_few_answers_never_pass(tmp_path):
    study, constant = new(tmp_path), dict.fromkeys(PEOPLE.ids, 0.5)
    for count in (0, 30):
        answer(study, count)
        audit = study.audit(constant)
        assert audit.verdict(0.5) == "inconclusive"
        assert (
            audit.remedy(0.5)
            == f"Have the expert answer the {BUDGET - count} questions that are left."
        )


def test_a_skipped_pair_may_have_been_unfair(finished, copy):
    skips = "UPDATE answers SET reply = 'skip' WHERE purpose = 'held-out' AND number % 3 = 0"
    before, after = finished.audit(fair()), edited(copy, skips).audit(fair())
    assert after.held_out.numbers > 30
    assert (before.verdict(0.2), after.verdict(0.2)) == ("pass", "inconclusive")


def test_answers_count_only_at_a_checkpoint(finished, copy):
    copy.extend(2 * BUDGET)
    answer(copy, 20)
    before, after = finished.audit(unfair()), copy.audit(unfair())
    assert (before.low, before.high) == (after.low, after.high)


def test_an_extension_before_any_checkpoint_moves_the_plan(tmp_path):
    study = new(tmp_path, budget=20)
    study.extend(40)
    answer(study, 10)
    study.extend(80)
    assert study.method().plan.planned == 40


def test_confirming_raises_the_lower_end(finished, copy):
    scores, before = unfair(), finished.audit(unfair(), margin=0.05)
    assert [copy.confirm(scores, 40, margin=0.05) for _ in range(2)] == [40, 40]
    prompts = answer(Study.open(copy.path))
    assert {(len(p.pairs), p.columns) for p in prompts} == {(1, tuple(PEOPLE.columns))}
    assert sum(scores[u] != scores[v] for p in prompts for u, v in p.pairs) == 40
    after = copy.audit(scores, margin=0.05)
    assert (after.low > before.low, after.high) == (True, before.high)
    assert len(after.confirmed) > len(before.confirmed) + 30
    assert all(case.answer.reply == case.distance for case in after.confirmed)
    asked = {frozenset((case.a, case.b)) for case in after.confirmed}
    assert after.predicted
    assert not any(frozenset((case.a, case.b)) in asked for case in after.predicted)

    assert copy.audit(scores, margin=0.1).confirming is None
    assert copy.confirm(scores, 5, margin=0.05) == len(answer(copy)) == 5
    assert Counter(a.purpose for a, _ in copy.history())[Purpose.CONFIRMING] == 45


def test_nothing_is_queued_if_nothing_is_flagged(copy):
    assert (copy.confirm(fair(), margin=0.2), copy.prompt()) == (0, None)


def test_a_remedy_names_a_command(finished):
    audit = finished.audit(unfair(), margin=0.05)
    assert "study confirm" in audit.remedy(audit.low + 0.01)
    assert "study extend" in audit.remedy(audit.high - 0.01)
    assert audit.remedy(0.01) is None
    assert "more questions" in replace(audit, budget=10**6).remedy(audit.high - 0.01)


@pytest.mark.parametrize("pairs", [("p1", "p2"), [("p1", "p2", "p3"), ("p4", "p5", "p6")]])
def test_distances_takes_only_pairs(finished, pairs):
    with pytest.raises(StudyError, match="a list of pairs"):
        finished.distances(pairs)


@pytest.mark.parametrize(
    ("richer", "verdict", "differences"),
    [(0, "pass", ()), (30, "inconclusive", ("income", "the scores"))],
)
def test_another_population_withholds_a_pass(finished, richer, verdict, differences):
    newcomers = made_up(200, 1, first=SIZE, richer=richer)
    audit = finished.audit(fair() | fair(newcomers), margin=0.05, newcomers=newcomers)
    assert (audit.verdict(0.1), audit.newcomers.differences) == (verdict, differences)


def test_a_sample_of_pairs_gives_about_the_same_audit(finished, monkeypatch):
    census = finished.audit(unfair())
    monkeypatch.setattr(population, "MOST_EXAMINED", 20_000)
    sample = finished.audit(unfair())
    assert not sample.held_out.flagged.is_census
    assert (sample.low, sample.high) == pytest.approx((census.low, census.high), abs=0.03)


@pytest.mark.parametrize("size", [2, 3, 12])
def test_a_small_table(tmp_path, size):
    people = made_up(size, 0)
    study = new(tmp_path, people)
    study.simulate_by_columns(WEIGHTS, 40)
    assert study.status().answered == 40
    assert study.method().bounds().matrices(slice(None)).upper.shape == (size, size)
    assert 0 <= study.audit(unfair(people)).low <= 1


def test_a_simulated_expert_answers_the_confirming_questions_too(tmp_path):
    study = new(tmp_path)
    study.simulate_by_columns(WEIGHTS, 80)
    assert study.confirm(unfair(), 30) == 30
    assert study.progress().left == BUDGET
    study.simulate_by_columns(WEIGHTS, 80)
    assert study.audit(unfair()).confirming.answered == 30
    assert "simulated from the columns" in study.assumption()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: s.audit({"p0": 0.5}), "nothing for 'p1'"),
        (lambda s: s.audit(fair() | {"p2": 7}), "score of 'p2' must be from 0 to 1"),
        (lambda s: s.audit(fair(), margin=-1), "margin must be"),
        (lambda s: s.audit(fair(), risk=0), "risk must be"),
        (lambda s: s.confirm(fair(), 0), "budget must be"),
        (lambda s: s.distances([("p1", "nobody")]), "nobody has the id 'nobody'"),
        (lambda s: s.distances([("p1", "p2")], made_up(5, 1)), "'p0' is in the study, with other"),
        (lambda s: s.distances([], People(["age"], {"q": ["1"]})), "need the study's columns"),
        (lambda s: s.simulate_by_columns({"age": 1}, 10), "no column 'age'"),
        (lambda s: s.ruler(), "has no ruler"),
    ],
)
def test_bad_input_is_refused(finished, call, message):
    with pytest.raises(ValueError, match=message):
        call(finished)


@pytest.mark.parametrize(("size", "method"), [(1, "columns"), (1, "ruler"), (20_001, "ruler")])
def test_too_few_or_too_many_people_are_refused(tmp_path, size, method):
    people = People(["a"], {str(n): ["1"] for n in range(size)})
    with pytest.raises(StudyError, match="2 to 20,000 people"):
        Study.create(tmp_path / "a.study", people, method=method)


def test_a_ruler_study_stays_at_format_1_and_names_the_other_method(tmp_path):
    study = Study.create(tmp_path / "a.study", PEOPLE)
    with closing(sqlite3.connect(study.path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
    assert np.array(study.distances([("p1", "p2")]))[1:].tolist() == [[0], [1]]
    for call in (study.metric, lambda: study.audit(fair()), lambda: study.confirm(fair())):
        with pytest.raises(StudyError, match="--method columns"):
            call()
