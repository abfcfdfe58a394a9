"""What `ColumnMetric` learns, from one expert and from several, and from awkward tables."""

import numpy as np
import pandas as pd
import pytest

from submetric.columns import ColumnMetric, _learning
from submetric.columns.teaching import teaching_question
from submetric.ruler import CLOSER, FARTHER, TOO_CLOSE, NoisyArbiter, Question

KNOWN, NEW = 150, 60
RNG = np.random.default_rng(0)
PEOPLE = pd.DataFrame(
    {
        "age": RNG.integers(20, 70, KNOWN + NEW),
        "income": RNG.lognormal(10, 0.6, KNOWN + NEW),
        "debt": RNG.lognormal(9, 0.6, KNOWN + NEW),
        "job": RNG.choice(list("abcdef"), KNOWN + NEW),
        "sex": RNG.choice(["f", "m"], KNOWN + NEW),
    }
)


def apart(values):
    values = np.asarray(values, float)
    return np.abs(values[:, np.newaxis] - values)


BY_AGE = apart(PEOPLE["age"]) / 60
TRUTHS = {
    "a curve and a category": 0.3 * apart(np.log(PEOPLE["income"]))
    + apart(PEOPLE["sex"] == "f") / 5,
    "a ratio": 0.8 * apart((PEOPLE["debt"] / PEOPLE["income"]).clip(upper=1)),
    "a score": 0.4 * apart(np.tanh(np.log(PEOPLE["income"]) - PEOPLE["age"] / 20 - 7.75)),
    "a rule": 0.6 * apart((PEOPLE["age"] > 45) ^ PEOPLE["job"].isin(["a", "c", "d"])),
}


def ask(truth, count, *, size=KNOWN, noise=0.03, flip=0.05, seed=0, numbers_in_ten=4):
    rng = np.random.default_rng(seed)
    arbiter = NoisyArbiter(truth.item, rng, flip, noise)
    questions = [teaching_question(rng, size, n % 10 < numbers_in_ten) for n in range(count)]
    return [(question, question.put_to(arbiter)) for question in questions]


def learn(answers, people=PEOPLE, **options):
    return ColumnMetric().fit(people[:KNOWN], answers=answers, **options)


def error(metric, truth, people=PEOPLE):
    """On people whom the fit never saw."""
    misses = metric.pairwise(people[KNOWN:]) - np.minimum(truth, 1)[KNOWN:, KNOWN:]
    return np.sqrt(np.mean(misses**2))


def assert_pseudometric(distances):
    assert ((distances >= 0) & (distances <= 1)).all()
    assert not distances.diagonal().any()
    assert np.array_equal(distances, distances.T)
    assert (distances[:, np.newaxis] <= distances[:, :, np.newaxis] + distances + 1e-12).all()


@pytest.mark.parametrize("name", TRUTHS)
def test_it_learns_a_pseudometric_for_new_people(name):
    metric = learn(ask(TRUTHS[name], 200))
    assert error(metric, TRUTHS[name]) < TRUTHS[name].std() / 3
    strangers = pd.DataFrame(
        [
            [np.nan, np.nan, np.nan, None, None],
            [-5, 1e300, 0, "pilot", "x"],
            [500, 0, -np.inf, "judge", "f"],
            ["old", "", np.inf, 7, "m"],
        ],
        columns=PEOPLE.columns,
    )
    assert_pseudometric(metric.pairwise(pd.concat([PEOPLE[KNOWN:], strangers])))


def test_it_reports_what_the_expert_weighs_and_how_they_err():
    metric = learn(ask(BY_AGE, 200, noise=0.08, flip=0))
    assert metric.importances_[0] > 0.8
    assert metric.importances_.sum() == pytest.approx(1)
    assert 0.06 < metric.noise_ < 0.11
    assert metric.lapse_ < 0.1
    assert metric.experts_ == {}


def test_comparisons_alone_give_the_order_and_too_close_is_an_answer():
    answers = [
        (q, TOO_CLOSE if abs(BY_AGE[q.first] - BY_AGE[q.second]) < 0.05 else value)
        for q, value in ask(BY_AGE, 100, numbers_in_ten=0)
    ]
    found = learn(answers).pairwise(PEOPLE[KNOWN:])
    assert np.corrcoef(found.ravel(), BY_AGE[KNOWN:, KNOWN:].ravel())[0, 1] > 0.9


def test_wild_numbers_are_taken_for_lapses():
    answers = ask(BY_AGE, 120, numbers_in_ten=10)
    answers[::8] = [(question, 1 - value) for question, value in answers[::8]]
    metric = learn(answers)
    assert error(metric, BY_AGE) < 0.03
    assert 0.06 < metric.lapse_ < 0.25


def test_answers_beyond_those_searched_still_set_the_weights(monkeypatch):
    monkeypatch.setattr(_learning, "_MOST_SEARCHED", 40)
    answers = ask(BY_AGE, 1500, noise=0.1, numbers_in_ten=10)
    assert error(learn(answers), BY_AGE) < 0.025


@pytest.mark.parametrize("marks", [21, 5, 1])
def test_a_careless_expert_is_found_and_the_scale_is_that_of_the_others(marks):
    scales, rng = {"ann": 0.6, "bo": 0.9, "cy": 1.2}, np.random.default_rng(1)
    given = {name: ask(s * BY_AGE, 50, seed=int(10 * s)) for name, s in scales.items()}
    numbers = np.linspace(1, 0, marks)
    given["dee"] = [
        (q, rng.choice([CLOSER, FARTHER] if q.second else numbers).item())
        for q, _ in ask(BY_AGE, 50)
    ]
    names = [name for name, theirs in given.items() for _ in theirs]
    metric = learn([answer for theirs in given.values() for answer in theirs], experts=names)
    assert error(metric, 0.9 * BY_AGE) < 0.02
    assert metric.noise_ < 0.06
    for name, scale in scales.items():
        assert metric.experts_[name].scale == pytest.approx(scale / 0.9, abs=0.1)
        assert metric.experts_[name].lapse < 0.2
    assert metric.experts_["dee"].answers == 50
    assert metric.experts_["dee"].lapse > 0.5


def test_that_a_cell_is_missing_can_matter():
    people = PEOPLE.assign(income=PEOPLE["income"].where(PEOPLE.index % 3 > 0))
    truth = 0.5 * apart(people["income"].isna())
    assert error(learn(ask(truth, 60), people), truth, people) < 0.04


def test_categories_never_seen_are_the_same_or_different():
    people = PEOPLE.assign(job=[f"job {n % 8}" for n in range(len(PEOPLE))])
    truth = 0.5 * (apart(people.index % 8) > 0)
    metric = learn(ask(truth, 100, numbers_in_ten=10), people)
    found = metric.pairwise(people.loc[[0, 0, 0]].assign(job=["x", "x", "y"]))
    assert found[0, 1] == 0
    assert found[0, 2] == pytest.approx(0.5, abs=0.1)


def test_constant_empty_and_id_like_columns_carry_no_weight():
    ids = [f"person {n}" for n in range(len(PEOPLE))]
    people = PEOPLE[["age"]].assign(one=1, town="Ayr", nothing=np.nan, name=ids, row=PEOPLE.index)
    metric = learn(ask(BY_AGE, 80), people)
    assert error(metric, BY_AGE, people) < 0.03
    assert not metric.importances_[1:4].any()
    assert metric.importances_[0] > 0.85


def test_two_hundred_columns():
    people = pd.DataFrame(np.random.default_rng(1).random((len(PEOPLE), 200)))
    truth = 0.6 * apart(people[17]) + 0.4 * apart(people[150])
    metric = learn(ask(truth, 200), people)
    assert error(metric, truth, people) < 0.05
    assert set(np.argsort(metric.importances_)[-2:]) == {17, 150}


@pytest.mark.parametrize("size", [2, 3, 12])
def test_a_handful_of_people(size):
    metric = ColumnMetric().fit(PEOPLE[:size], answers=ask(BY_AGE, 60, size=size))
    assert np.abs(metric.pairwise(PEOPLE[:size]) - BY_AGE[:size, :size]).max() < 0.1
    assert_pseudometric(metric.pairwise(PEOPLE[:30]))


@pytest.mark.parametrize("said", [0, 1])
def test_an_expert_who_always_says_the_same(said):
    metric = learn([(q, said) for q, _ in ask(BY_AGE, 40, numbers_in_ten=10)])
    estimate, spread = metric.paired(PEOPLE[KNOWN:-1], PEOPLE[KNOWN + 1 :])
    assert estimate.mean() == pytest.approx(said, abs=0.1)
    assert (spread > 0).all()


@pytest.mark.parametrize("count", [0, 1, 30])
def test_people_who_are_all_alike_are_at_no_distance(count):
    people = [["Ayr", 1]] * 5
    metric = ColumnMetric().fit(people, answers=ask(BY_AGE, count, size=5))
    assert not metric.pairwise(people).any()
    assert metric.importances_.sum() == pytest.approx(1)


def test_without_answers_every_column_counts_and_skips_are_no_answers():
    metric = learn([])
    skipped = learn([(Question((0, n)), None) for n in range(1, 30)], experts=["ann"] * 29)
    assert metric.importances_.min() > 0.1
    assert_pseudometric(metric.pairwise(PEOPLE[KNOWN:]))
    assert np.array_equal(skipped.pairwise(PEOPLE), metric.pairwise(PEOPLE))
