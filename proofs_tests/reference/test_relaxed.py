"""Relaxed arbiters as users meet them: bad parameters, bad answers and the messages for both."""

from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from submetric import (
    ExactArbiter,
    InconsistentArbiterWarning,
    RecordingArbiter,
    SimulatedArbiter,
    families,
    first_illegal_answer,
    learn_relaxed_submetric,
    learn_submetric,
)
from submetric.ilvento import (
    BallLearner,
    Budget,
    FiniteClassLearner,
    Panel,
    ask_every_estimate,
    grouping_instance,
    largest_overestimate,
    learn_pac_submetric,
    learn_relaxed_pac_submetric,
    minmerge,
    noise_instance,
    relaxed_error_bound,
    subtract_alpha,
    unambiguous_labels,
)
from submetric_checks.engines.evidence import Kind
from submetric_checks.engines.settings import Settings
from submetric_checks.engines.verdict import Verdict
from submetric_checks.ilvento.instances.relaxed_cases import RelaxedExploration
from submetric_checks.ilvento.instances.symbolic import unforked
from submetric_spec.ilvento.submetrics import is_submetric


def line(a, b):
    return abs(a - b) / 64


def scripted(compare, estimate, alpha_l=0.05, alpha_h=0.1):
    return SimpleNamespace(
        alpha_l=alpha_l, alpha_h=alpha_h, compare=compare, compare_pairs=compare, estimate=estimate
    )


def never_asked(*query):
    pytest.fail(f"the arbiter was asked about {query}")


@pytest.mark.parametrize(
    ("alpha_l", "alpha_h", "message"),
    [
        (0.1, 0.1, "alpha_l < alpha_h must hold"),
        (0.2, 0.1, "alpha_l < alpha_h must hold"),
        (-0.1, 0.1, "alpha_l must be from 0 to 1"),
        (0.1, 5, "alpha_h must be from 0 to 1"),
        (0.1, float("nan"), "alpha_h must be from 0 to 1"),
        ("0.1", 0.2, "alpha_l must be from 0 to 1"),
    ],
)
def test_parameters_that_contradict_each_other_are_named(alpha_l, alpha_h, message):
    own = scripted(never_asked, never_asked, alpha_l, alpha_h)
    for call in (
        lambda: SimulatedArbiter.adversarial(line, alpha_l, alpha_h),
        lambda: first_illegal_answer([], line, alpha_l, alpha_h),
        lambda: learn_relaxed_submetric(own, range(5), [0]),
        lambda: learn_relaxed_submetric(own, range(5), [0, 1]),
        lambda: ask_every_estimate(own, range(5), [0]),
        lambda: unambiguous_labels(own, range(5), [0], [0, 0.5]),
        lambda: noise_instance(alpha_l, alpha_h, 0.1),
    ):
        with pytest.raises(ValueError, match=message):
            call()


def test_each_kind_of_arbiter_is_sent_to_its_own_door():
    relaxed, draw = SimulatedArbiter.never_unsure(line, 0.05, 0.1), never_asked
    with pytest.raises(TypeError, match="needs learn_relaxed_submetric"):
        learn_submetric(relaxed, range(5), [0], 0.1)
    with pytest.raises(TypeError, match="needs learn_relaxed_pac_submetric"):
        learn_pac_submetric(relaxed, draw, BallLearner(line), [0, 0.5], 0.5, Budget(0.1, 0.1))
    with pytest.raises(TypeError, match="has no estimate; give a RelaxedArbiter"):
        learn_relaxed_submetric(ExactArbiter(line), range(5), [0])


def test_one_representative_needs_no_quad_query_even_through_a_recorder():
    full = SimulatedArbiter.never_unsure(line, 1 / 64, 1 / 32)
    own = SimpleNamespace(
        alpha_l=1 / 64, alpha_h=1 / 32, compare=full.compare, estimate=full.estimate
    )
    assert learn_relaxed_submetric(RecordingArbiter(own), range(9), [0])(2, 8) == 6 / 64
    with pytest.raises(TypeError, match="has no compare_pairs"):
        learn_relaxed_submetric(own, range(9), [0, 1])


@pytest.mark.parametrize("representatives", [[0], [0, 7, 9]])
@pytest.mark.parametrize("answers", [[0], [1], [0, 1], [-1, 0, 1]])
def test_an_arbiter_that_contradicts_itself_gets_a_warning_and_a_result(answers, representatives):
    rng = np.random.default_rng(0)
    liar = RecordingArbiter(scripted(lambda *q: rng.choice(answers), lambda *q: rng.random()))
    with pytest.warns(
        InconsistentArbiterWarning, match="bound on the error does not apply"
    ) as said:
        learned = learn_relaxed_submetric(liar, range(500), representatives)
    assert len(said) == 1
    assert 0 <= learned.matrix(range(500)).min() <= learned.matrix(range(500)).max() <= 1
    assert len(liar.transcript) <= 12 * 500 * len(representatives)


def test_more_groups_than_alpha_l_allows_get_a_warning():
    sharp = SimulatedArbiter.never_unsure(line, 0, 0.1)
    with pytest.warns(InconsistentArbiterWarning, match="alpha_l too large"):
        learn_relaxed_submetric(scripted(sharp.compare, sharp.estimate), range(65), [0])


def test_nobody_can_be_closer_than_the_representative():
    with pytest.warns(InconsistentArbiterWarning, match="closer to 0 than distance 0"):
        learn_relaxed_submetric(scripted(lambda *query: 1, lambda *query: 0.05), range(2), [0])


@pytest.mark.parametrize("is_short", [lambda count: count < 20, lambda count: count > 20])
def test_a_draw_that_comes_up_short_is_an_error(is_short):
    def draw(count):
        return [n % 65 for n in range(count - is_short(count))]

    relaxed, rest = (
        SimulatedArbiter.never_unsure(line, 0.05, 0.1),
        ([0, 0.5], 0.5, Budget(0.1, 0.1)),
    )
    with pytest.raises(ValueError, match="draw with replacement"):
        learn_relaxed_pac_submetric(relaxed, draw, BallLearner(line), *rest)
    with pytest.raises(ValueError, match="draw with replacement"):
        learn_pac_submetric(ExactArbiter(line), draw, BallLearner(line), *rest)


def test_an_error_bound_above_1_can_be_subtracted():
    learned = learn_relaxed_submetric(SimulatedArbiter.never_unsure(line, 0.1, 0.3), [0, 64], [0])
    assert subtract_alpha(learned, learned.alpha)(0, 64) == 0


def test_arguments_of_the_wrong_kind_are_named():
    with pytest.raises(TypeError, match="not a string"):
        unambiguous_labels(scripted(never_asked, never_asked), "bob", ["b"], [0, 0.5])
    with pytest.raises(TypeError, match="use tuples or row numbers"):
        learn_relaxed_submetric(scripted(never_asked, never_asked), np.eye(3), [0])
    with pytest.raises(TypeError, match="from_matrix"):
        SimulatedArbiter.never_unsure([[0, 1], [1, 0]], 0.05, 0.1)
    with pytest.raises(TypeError, match=r"give \{name: submetric\}"):
        Panel([line, line])
    with pytest.raises(TypeError, match="Panel takes them by name"):
        minmerge({"a": line})


def test_answers_on_another_scale_are_named():
    percent = scripted(lambda *query: 0, lambda a, b: 50)
    with pytest.warns(InconsistentArbiterWarning, match=r"scale distances to \[0, 1\]"):
        assert learn_relaxed_submetric(percent, range(2), [0])(0, 1) == 1


@pytest.mark.parametrize("answer", [None, "0.5", float("nan"), np.inf, np.float64("inf")])
def test_an_answer_that_is_no_number_is_an_error(answer):
    with pytest.raises(ValueError, match="not a distance"):
        learn_relaxed_submetric(scripted(lambda *q: 0, lambda *q: answer), range(2), [0])
    with pytest.raises(ValueError, match="must say 1 for closer"):
        learn_relaxed_submetric(scripted(lambda *q: answer, never_asked), range(2), [0])
    assert "not a finite" in first_illegal_answer([((0, 1), answer)], line, 0.05, 0.1).reason


@pytest.mark.parametrize(
    ("query", "answer", "reason"),
    [
        ((0, 32), 0.75, "the noise must be below alpha_h"),
        ((0, 16, 32), -1, "not too close to call"),
        ((0, 16, 17), 1, "at most alpha_l = 0.05, so they are too close"),
        ([0, 16, 32, 64], 0, "0.25 and 0.5, so that is the wrong way round"),
        ((0, 16, 32), 2, "answered 1, 0 or -1"),
    ],
)
def test_an_illegal_answer_comes_with_its_reason(query, answer, reason):
    found = first_illegal_answer(iter([((0, 32), 0.55), (query, answer)]), line, 0.05, 0.1)
    assert (found.place, found.query, found.answer) == (1, tuple(query), answer)
    assert reason in str(found)


def test_a_query_of_the_wrong_length_is_an_error():
    with pytest.raises(ValueError, match="index 0 must name 2, 3 or 4"):
        first_illegal_answer([((0,), 1)], line, 0.05, 0.1)


def test_the_adversary_does_more_harm_than_the_other_arbiters():
    metric, rng = families.line(200, np.random.default_rng(0)), np.random.default_rng(1)

    def error(arbiter):
        learned = learn_relaxed_submetric(arbiter, metric.individuals, [0])
        return (learned.matrix(metric.individuals) - metric.matrix()).max() * 64

    others = [
        SimulatedArbiter.always_unsure(metric, 1 / 256, 1 / 64),
        SimulatedArbiter.never_unsure(metric, 1 / 256, 1 / 64),
        SimulatedArbiter.random(metric, 1 / 256, 1 / 64, rng),
    ]
    assert (
        max(3, *map(error, others))
        < error(SimulatedArbiter.adversarial(metric, 1 / 256, 1 / 64))
        < 4
    )


def test_a_false_bound_of_3_alpha_h_needs_five_individuals():
    def judge(case):
        learned = learn_relaxed_submetric(arbiter := case.new_arbiter(), case.individuals, ["a"])
        return Verdict(
            is_submetric(unforked(learned), case.metric, case.individuals, 3 * arbiter.alpha_h)
        )

    (trial,) = RelaxedExploration(1, (4, 4)).explore(judge)
    assert trial.run(Settings()).kind is Kind.PROVED_UP_TO
    metric, arbiter = grouping_instance(Fraction(1, 20), Fraction(1, 10), Fraction(399, 1000))
    learned = learn_relaxed_submetric(arbiter, metric.individuals, ["r"])
    assert len(metric.individuals) == 5
    assert largest_overestimate(learned, metric, metric.individuals) == Fraction(399, 1000)


def test_an_instance_refuses_an_error_that_it_cannot_reach():
    with pytest.raises(ValueError, match="below 2 alpha_h"):
        noise_instance(0.05, 0.125, 0.25)
    with pytest.raises(ValueError, match="above 4 alpha_l"):
        grouping_instance(0.05, 0.125, 0.1)


def test_the_finite_class_learner_runs_from_end_to_end():
    rng, thresholds = np.random.default_rng(0), [0, 0.25, 0.5, 0.75]
    runs = [range(low, high).__contains__ for low in range(0, 65, 8) for high in range(low, 73, 8)]
    arbiter = SimulatedArbiter.adversarial(line, 1 / 64, 1 / 32)

    def draw(count):
        return (8 * rng.integers(9, size=count)).tolist()

    h = learn_relaxed_pac_submetric(
        arbiter, draw, FiniteClassLearner(runs), thresholds, 0.5, Budget(0.2, 0.2)
    )
    assert largest_overestimate(h, line, range(0, 65, 8)) < relaxed_error_bound(thresholds, 1 / 32)
    assert h(0, 64) >= 0.5


def test_a_panel_names_what_is_wrong():
    members = {"a": line}
    panel = Panel(members)
    members.clear()
    assert panel(0, 32) == 0.5
    with pytest.raises(ValueError, match="on the panel already"):
        panel.adding("a", line)
    with pytest.raises(KeyError, match="not on the panel"):
        panel.without("b")
    with pytest.raises(ValueError, match="at least one"):
        panel.without("a")
    with pytest.raises(TypeError, match="must have a submetric"):
        panel.adding("b", ExactArbiter(line))
    with pytest.raises(ValueError, match="is empty"):
        minmerge([])
