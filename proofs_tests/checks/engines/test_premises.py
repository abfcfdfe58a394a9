"""A premise is about inputs. One about an output is an error, and never a proof."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

from submetric.ilvento import round_down, subtract_alpha
from submetric.ilvento.gps import shift_span
from submetric.ruler import Question
from submetric_checks.engines.checker import Check
from submetric_checks.engines.evidence import Kind
from submetric_checks.engines.kit import Explore, Given, Prove, Verdict, without_forks
from submetric_checks.engines.settings import Settings
from submetric_spec.logic import either, implies

HALF = Fraction(1, 2)


def explore(theorem):
    return Explore(lambda verdict: verdict, lambda given, _: theorem(given), "all", (1, 1))


def run(theorem, engine=Prove):
    (evidence,) = Check(lambda: [engine(theorem)], ()).run(Settings())
    return evidence


def assert_is_refused(evidence):
    assert evidence.kind is Kind.ERROR
    assert "put it in the conclusion with `implies`" in evidence.account


@pytest.mark.parametrize("engine", [Prove, explore])
@pytest.mark.parametrize(
    "code",
    [
        lambda x: 2 if x > HALF else x,
        lambda x: 2 * x,
        lambda x: either(x > HALF, 2, x),
        lambda x: without_forks(lambda: 2 if x > HALF else x),
    ],
    ids=["a branch", "no branch", "either", "folded branches"],
)
@pytest.mark.parametrize("conclude", [lambda holds: holds, bool], ids=["formula", "bool"])
def test_a_premise_on_an_output_is_refused(code, conclude, engine):
    def theorem(given):
        y = code(given.unit("x"))
        given.assume(y <= 1)
        return Verdict(conclude(y <= 1))

    assert_is_refused(run(theorem, engine))


def test_running_the_reference_again_inside_the_premise_does_not_hide_it():
    def theorem(given):
        x = given.unit("x")
        given.assume(shift_span(x, 0, HALF).low >= 0)
        return Verdict(shift_span(x, 0, HALF).low >= 0)

    assert_is_refused(run(theorem))


def test_a_new_input_does_not_hide_it():
    def theorem(given):
        y = 2 * given.unit("x")
        slack = given.unit("slack")
        given.assume(y + slack <= 1)
        return Verdict(y <= 1)

    assert_is_refused(run(theorem))


def test_a_late_input_cannot_be_narrowed_once_it_is_used():
    def theorem(given):
        x = max(given.unit("x"), HALF)
        y = x + asked_for(lambda: given.unit("noise"), lambda _: True, given)
        given.assume(y <= 1)  # every x is left a noise, but the noises that fail are discarded
        return Verdict(y <= 1)

    assert_is_refused(run(theorem))


@pytest.mark.parametrize("engine", [Prove, explore])
@pytest.mark.parametrize(
    "code", [lambda x: x - round_down(x, [0, HALF]), lambda x: 1 if x > HALF else 0]
)
@pytest.mark.parametrize(
    "draw", [Given.unit, Given.real, lambda given, name: given.choice(name, [0, 1])]
)
def test_a_bound_that_is_drawn_after_the_run_keeps_its_whole_range(draw, code, engine):
    def theorem(given):
        error = code(given.unit("x"))
        alpha = draw(given, "alpha")
        given.assume(error <= alpha)
        return Verdict(error <= alpha)

    assert_is_refused(run(theorem, engine))


def test_a_late_input_has_its_own_range():
    def theorem(given):
        y = round_down(given.unit("x"), [0, HALF])
        return Verdict(y * given.unit("share") < 1 + given.positive("slack"))

    assert run(theorem).kind is Kind.PROVED


def test_the_remedies_work():
    def premise_first(given):
        x = given.unit("x")
        given.assume(x <= HALF)
        return Verdict(2 * x <= 1)

    def in_the_conclusion(given):
        x = given.unit("x")
        y = subtract_alpha(lambda u, v: x, HALF)("u", "v")
        return Verdict(implies(y > 0, x > HALF))

    assert run(premise_first).kind is run(in_the_conclusion).kind is Kind.PROVED


def test_a_premise_may_divide():
    def theorem(given):
        x = given.unit("x")
        given.assume(1 / (1 + x) >= Fraction(2, 3))
        return Verdict(x <= HALF)

    assert run(theorem).kind is Kind.PROVED


def asked_for(draw, is_legal, given):
    """An arbiter's answer to a query that the reference puts."""

    def estimate(*_):
        given.assume(is_legal(answer := draw()))
        return answer

    return Question(("u", "v")).put_to(SimpleNamespace(estimate=estimate, compare=estimate))


def noisy(given, least):
    precision, x = given.unit("precision"), given.unit("x")
    given.assume(precision >= least)
    larger = max(x, HALF)
    answer = asked_for(lambda: given.real("answer"), lambda a: abs(a - larger) < precision, given)
    return Verdict(answer < 2)


def test_late_noise_must_be_possible_for_every_earlier_input():
    assert run(lambda given: noisy(given, Fraction(1, 100))).kind is Kind.PROVED
    assert_is_refused(run(lambda given: noisy(given, 0)))  # no noise is less than 0


def grey_zone(given, yes_from):
    x = max(given.unit("x"), Fraction(1, 10))
    answer = asked_for(
        lambda: given.choice("answer", [True, False]),
        lambda yes: x >= yes_from if yes else x <= HALF,
        given,
    )
    return Verdict(implies(answer, x >= Fraction(1, 4)))


def test_some_option_of_a_late_choice_must_be_possible_for_every_earlier_input():
    assert run(lambda given: grey_zone(given, Fraction(1, 4))).kind is Kind.PROVED
    assert_is_refused(run(lambda given: grey_zone(given, Fraction(3, 4))))


def test_a_late_premise_that_its_path_implies_discards_nothing():
    def theorem(given):
        y = min(given.real("x"), 1)
        given.assume(y <= 1)
        return Verdict(y < 2)

    assert run(theorem).kind is Kind.PROVED
