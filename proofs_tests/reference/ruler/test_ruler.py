"""The ruler as a caller drives it. Its guarantees are the claims ext.ruler and ext.pair-bounds."""

import json
import pickle
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from submetric import (
    CountingArbiter,
    ExactArbiter,
    InconsistentArbiterWarning,
    SimulatedArbiter,
    families,
    learn_submetric,
)
from submetric.ruler import (
    CLOSER,
    FARTHER,
    TOO_CLOSE,
    Errors,
    NoisyArbiter,
    NoisyRuler,
    PairBounds,
    Question,
    Ruler,
)

BOTH = pytest.mark.parametrize("make", [Ruler, NoisyRuler])


def rng(seed=0):
    return np.random.default_rng(seed)


def drive(ruler, reply, at_most=100_000):
    for _ in range(at_most):
        if (question := ruler.next_question()) is None:
            break
        ruler.record(question, reply(question))
    return ruler


def asking(arbiter):
    return lambda question: question.put_to(arbiter)


def intervals_of(bounds):
    everyone = bounds.individuals
    return {(r, u): bounds.interval(r, u) for r in bounds.representatives for u in everyone}


def share_missed(bounds, metric):
    found = intervals_of(bounds).items()
    return np.mean([not low <= metric(*pair) <= high for pair, (low, high) in found])


def widest(bounds):
    return max(high - low for low, high in intervals_of(bounds).values())


def kept_and_over(bounds, metric):
    pairs = np.triu_indices(len(metric.individuals), 1)
    estimate, true = bounds.matrices().estimate[pairs], metric.matrix()[pairs]
    return np.mean(estimate >= true / 2), np.mean(estimate > true + 0.05 + 1e-9)


def test_it_asks_a_fraction_of_what_the_paper_asks():
    metric = families.plane(1000, rng())
    ours, theirs = CountingArbiter(ExactArbiter(metric)), CountingArbiter(ExactArbiter(metric))
    ruler = Ruler(range(1000), representatives=range(8), alpha=0.1)
    bounds = ruler.run(ours)
    for r in range(8):
        learn_submetric(theirs, range(1000), [r], 0.1)
    assert (share_missed(bounds, metric), ruler.questions_left()) == (0, 0)
    assert widest(bounds) <= 0.1
    assert len(ruler.answers) == ours.real_queries + ours.triplet_queries + ours.quad_queries
    assert len(ruler.answers) < theirs.triplet_queries / 4
    assert ours.real_queries <= theirs.real_queries


@pytest.mark.parametrize(
    ("errors", "budget"), [(Errors(), 12), (Errors(flip=0.05), 50), (Errors(noise=0.03), 50)]
)
def test_a_budget_keeps_most_pairs_and_overestimates_few(errors, budget):
    metric = families.plane(80, rng())
    arbiter = CountingArbiter(NoisyArbiter(metric, rng(), errors.flip, errors.noise))
    ruler = NoisyRuler(range(80), budget=80 * budget, errors=errors)
    if errors == Errors():
        ruler = Ruler(range(80), budget=80 * budget)
    kept, over = kept_and_over(ruler.run(arbiter), metric)
    assert kept >= 0.88
    assert over <= 0.01
    assert len(ruler.answers) == 80 * budget >= 20 * arbiter.real_queries


@pytest.mark.parametrize("family", [families.equidistant, families.line, families.clustered])
def test_ties_and_duplicates_need_few_numbers(family):
    metric = family(300, rng(), bits=3, duplicates=0.3)
    counted = CountingArbiter(ExactArbiter(metric))
    bounds = Ruler(range(300), representatives=[0, 1], alpha=1 / 16).run(counted)
    assert (share_missed(bounds, metric), widest(bounds) <= 1 / 16) == (0, True)
    assert counted.real_queries <= 2 * 16 + 9


def test_sorted_individuals_need_few_numbers():
    counted = CountingArbiter(ExactArbiter(lambda a, b: abs(a - b) / 2048))
    Ruler(range(2048), representatives=[0], alpha=1 / 8).run(counted)
    assert counted.real_queries < 40


@BOTH
def test_a_replay_restores_it_and_so_does_pickle(make):
    reply = asking(NoisyArbiter(families.tree(25, rng()), rng(), flip=0.05))
    ruler = drive(make(range(25), budget=600), reply, at_most=400)
    replayed = make(range(25), budget=600)
    for question, answer in ruler.answers:
        replayed.record(question, answer)
    for restored in (replayed, pickle.loads(pickle.dumps(ruler))):
        assert restored.next_question() == ruler.next_question() is not None
        assert intervals_of(restored.bounds()) == intervals_of(ruler.bounds())
        assert restored.resolved() == ruler.resolved()
        assert 0 < restored.questions_left() == ruler.questions_left() <= 200


@BOTH
@pytest.mark.parametrize("budget", [300, 4000])
def test_a_replay_under_another_budget_loses_nothing_and_goes_on(make, budget):
    metric = families.plane(20, rng())
    first = drive(make(range(20), budget=900), asking(ExactArbiter(metric)), at_most=280)
    second = make(reversed(range(20)), budget=budget)
    for question, answer in first.answers:
        second.record(question, answer)
    before, after = first.bounds(), second.bounds()
    assert after.representatives == before.representatives
    assert all(after.upper(u, 3) == pytest.approx(before.upper(u, 3)) for u in range(20))
    assert len(drive(second, asking(ExactArbiter(metric)), at_most=100).answers) >= 300


@BOTH
@pytest.mark.parametrize("budget", [0, 1, 19])
def test_too_small_a_budget_for_one_number_asks_nothing(make, budget):
    ruler = make(list("abc"), budget=budget)
    assert ruler.next_question() is None
    bounds = ruler.bounds()
    assert (bounds.lower("a", "b"), bounds.upper("a", "b"), bounds.upper("a", "a")) == (0, 1, 0)


@BOTH
def test_one_individual_needs_no_question(make):
    ruler = make(["only"], budget=100)
    assert (ruler.next_question(), ruler.resolved(), ruler.contradictions()) == (None, 1, [])


@BOTH
@pytest.mark.parametrize("options", [{"budget": 5000}, {"representatives": [0, 1], "alpha": 0.1}])
def test_an_arbiter_who_skips_everything_is_soon_left_in_peace(make, options):
    ruler = drive(make(range(30), **options), lambda question: None)
    assert 0 < len(ruler.answers) <= 6 * 30
    assert (ruler.next_question(), ruler.bounds().matrices().lower.max()) == (None, 0)


@BOTH
def test_someone_who_cannot_be_judged_costs_few_questions(make):
    metric = families.plane(20, rng())

    def reply(question):
        unjudged = any(0 in pair or 7 in pair for pair in question.pairs)
        return None if unjudged else question.put_to(ExactArbiter(metric))

    ruler = drive(make(range(20), budget=800), reply)
    assert sum(answer is None for _, answer in ruler.answers) <= 14
    assert ruler.bounds().upper(3, 7) == 1
    assert ruler.resolved() > 0.4


@BOTH
def test_too_close_to_call_ends_in_a_number(make):
    metric = families.line(12, rng())
    ruler = make(range(12), representatives=[0], alpha=0.25)
    drive(ruler, lambda asked: TOO_CLOSE if asked.second else metric(*asked.first))
    assert widest(ruler.bounds()) <= 0.25


@pytest.mark.parametrize("options", [{"budget": 900}, {"representatives": [0, 1], "alpha": 0.125}])
def test_a_relaxed_arbiter_gives_sure_bounds(options):
    metric = families.plane(60, rng())
    arbiter = SimulatedArbiter.random(metric, 1 / 128, 1 / 64, rng())
    ruler = Ruler(range(60), alpha_h=1 / 64, **options)
    assert share_missed(ruler.run(arbiter), metric) == 0
    assert any(asked.second and answer == TOO_CLOSE for asked, answer in ruler.answers)
    assert ruler.resolved() > 0.3


@pytest.mark.parametrize("make", [Ruler, lambda *a, **k: NoisyRuler(*a, **k, errors=Errors())])
def test_a_broken_triangle_is_reported_with_its_answers(make):
    ruler = make(list("rsuv"), representatives=["r", "s"], alpha=0.1)
    for pair, answer in [("rv", 0.5), ("rs", 0.125), ("ru", 0.25), ("su", 0.875), ("sv", 0.5)]:
        ruler.record(Question(tuple(pair)), answer)
    worst = ruler.contradictions()[0]
    assert (worst.answers, worst.size) == ((1, 2, 3), 0.5)
    assert ruler.contradictions(tolerance=0.5) == []
    with pytest.warns(InconsistentArbiterWarning, match="contradictions"):
        ruler.run(ExactArbiter(lambda a, b: 0.5))


def test_an_arbiter_who_errs_is_noticed_by_the_sure_ruler():
    with pytest.warns(InconsistentArbiterWarning):
        Ruler(range(60), budget=900).run(NoisyArbiter(families.plane(60, rng()), rng(), flip=0.1))


def test_rounding_is_no_contradiction():
    at = rng().random(60).tolist()
    ruler = Ruler(range(60), budget=3000)
    ruler.run(ExactArbiter(lambda a, b: abs(at[a] - at[b])))
    assert ruler.contradictions() == []


@BOTH
def test_the_matrices_equal_the_plain_path(make):
    ruler = make(range(14), budget=200)
    bounds = drive(ruler, asking(ExactArbiter(families.tree(14, rng(), duplicates=0.2)))).bounds()
    for bulk, plain in zip(bounds.matrices(), (bounds.lower, bounds.upper, bounds), strict=True):
        assert bulk.tolist() == [[plain(u, v) for v in range(14)] for u in range(14)]
    assert (bounds.matrices(slice(3, 9)).upper == bounds.matrices().upper[3:9]).all()


@BOTH
def test_a_record_that_was_stored_as_json_replays(make):
    ruler = drive(make(range(12), budget=100), asking(ExactArbiter(families.line(12, rng()))))
    replayed = make(range(12), budget=100)
    for question, answer in json.loads(json.dumps(ruler.answers)):
        replayed.record(question, answer)
    assert replayed.answers == ruler.answers


@pytest.mark.parametrize("number", [np.uint8, np.bool_])
def test_numpy_answers_do_not_wrap(number):
    bounds = Ruler(range(12), budget=400).run(ExactArbiter(lambda a, b: number((a - b) % 2)))
    assert (bounds.lower(2, 5), bounds.upper(3, 5)) == (1, 0)


def test_a_tiny_alpha_is_met():
    metric = families.line(40, rng(), bits=3)
    assert (
        widest(Ruler(range(40), representatives=[0, 1], alpha=1e-300).run(ExactArbiter(metric)))
        == 0
    )


@pytest.mark.parametrize(
    ("answers", "places"),
    [
        ([("ru", "rv", CLOSER), ("ru", None, 0.75), ("rv", None, 0.25)], (0, 1, 2)),
        ([("rv", "ru", FARTHER), ("ru", None, 0.75), ("rv", None, 0.25)], (0, 1, 2)),
        ([("rv", None, 0.5), ("ru", "rv", CLOSER), ("ru", "rv", FARTHER)], (1, 2)),
    ],
)
def test_the_sure_ruler_reports_comparisons_that_it_did_not_ask_for(answers, places):
    ruler = Ruler(list("ruv"), budget=100)
    for first, second, answer in answers:
        ruler.record(Question(tuple(first), second and tuple(second)), answer)
    assert [found.answers for found in ruler.contradictions()] == [places]


@BOTH
def test_what_is_no_arbiter_or_no_individual_is_named(make):
    class Unsure(ExactArbiter):
        def is_closer(self, *_):
            return 0.9

    metric, ruler = families.line(12, rng()), make(range(12), budget=100)
    with pytest.raises(TypeError, match="wrap a metric"):
        ruler.run(metric)
    with pytest.raises(ValueError, match=r"not 0\.9"):
        ruler.run(Unsure(metric))
    with pytest.raises(ValueError, match="99 is not among"):
        ruler.reasons(0, 99)


def test_fractions_stay_exact():
    ruler = Ruler(range(30), representatives=[0, 29], alpha=Fraction(1, 7))
    bounds = ruler.run(ExactArbiter(lambda a, b: Fraction(abs(a - b), 29)))
    found = [read(3, v) for v in range(4, 30) for read in (bounds.lower, bounds.upper, bounds)]
    assert not any(isinstance(number, float) for number in found)


def test_an_arbiter_who_fails_loses_no_answer():
    metric, calls = families.line(20, rng()), iter(range(30))
    ruler = Ruler(range(20), representatives=[0], alpha=0.05)
    with pytest.raises(StopIteration):
        ruler.run(ExactArbiter(lambda a, b: (next(calls), metric(a, b))[1]))
    assert len(ruler.answers) >= 15
    assert widest(ruler.run(ExactArbiter(metric))) <= 0.05


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (Ruler, {}, "give a budget"),
        (Ruler, {"alpha": 0.1}, "give a budget"),
        (Ruler, {"budget": -1}, "budget must be"),
        (Ruler, {"budget": 2.5}, "budget must be"),
        (Ruler, {"budget": 9, "alpha": 0}, "alpha must be above 0"),
        (Ruler, {"budget": 9, "alpha": 0.1, "alpha_h": 0.06}, "at least 2 alpha_h"),
        (Ruler, {"budget": 9, "representatives": [7]}, "7 is not among"),
        (NoisyRuler, {"budget": 9, "alpha": 0.01}, "at least 0.02"),
        (NoisyRuler, {"budget": 9, "delta": 1}, "delta must be below 1"),
        (NoisyRuler, {"budget": 9, "errors": 0.05}, "errors must be such as"),
    ],
)
def test_bad_arguments_are_named(make, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make(range(3), **options)


@BOTH
@pytest.mark.parametrize(
    ("question", "answer", "message"),
    [
        (Question((0, 1)), 7, "scale distances"),
        (Question((0, 1)), float("nan"), "scale distances"),
        (Question((0, 1)), "0.5", "scale distances"),
        (Question((0, 1), (0, 2)), 0.5, "answered 1, 0, -1 or None"),
        (Question((0, 1), (0, 1)), 1, "with itself"),
        ((0, 1), 0.5, "a question is such as"),
        (Question((0, 9)), 0.5, "not a pair"),
        (Question((1, 0)), 0.5, "begin with a representative"),
    ],
)
def test_a_bad_answer_changes_nothing(make, question, answer, message):
    ruler = make(range(3), representatives=[0], alpha=0.1)
    with pytest.raises(ValueError, match=message):
        ruler.record(question, answer)
    assert not ruler.answers


def test_errors_and_bounds_name_what_is_wrong():
    with pytest.raises(ValueError, match=r"flip must be below 0\.5"):
        Errors(flip=0.5)
    with pytest.raises(ValueError, match="noise must be 0, or at least"):
        Errors(noise=1e-5)
    with pytest.raises(ValueError, match="'c' is not among"):
        PairBounds(["a", "b"], {}).lower("a", "c")
    with pytest.raises(ValueError, match="not a representative"):
        PairBounds(["a", "b"], {}).interval("a", "b")


def test_one_representative_needs_no_quad_query():
    exact = ExactArbiter(families.line(20, rng()))
    arbiter = SimpleNamespace(distance=exact.distance, is_closer=exact.is_closer)
    assert widest(Ruler(range(20), representatives=[0], alpha=0.1).run(arbiter)) <= 0.1
    with pytest.raises(TypeError, match="give one representative"):
        Ruler(range(20), representatives=[0, 1], alpha=0.1).run(arbiter)
