"""Code that treats a solver term unlike a number gets no proof, even if it hides the attempt."""

import copy
import math
import pickle
import warnings
from contextlib import suppress
from fractions import Fraction

import pytest

from submetric._arguments import require_unit_interval
from submetric.relaxed_arbiters import warn_of_contradiction
from submetric_checks.engines.checker import Check
from submetric_checks.engines.evidence import Kind
from submetric_checks.engines.kit import Prove, Verdict
from submetric_checks.engines.settings import Settings

THIRD = Fraction(1, 3)  # no replay comes here by itself


def prove(theorem):
    (evidence,) = Check(lambda: [Prove(theorem)], ()).run(Settings())
    return evidence


def at_most_one(code):
    return prove(lambda given: Verdict(code(given.unit("x")) <= 1))


SPOTS_A_THIRD = {
    "f-string": lambda x: f"{x}" == "1/3",
    "str": lambda x: str(x) == "1/3",
    "repr": lambda x: repr(x) == "Fraction(1, 3)",
    "format": lambda x: format(x) == "1/3",
    "percent": lambda x: "%s" % (x,) == "1/3",  # noqa: UP031
    "text of a list": lambda x: str([x]) == "[Fraction(1, 3)]",
    "pickle": lambda x: pickle.dumps(x) == pickle.dumps(THIRD),
    "attribute": lambda x: x.denominator == 3,
    "hasattr": lambda x: hasattr(x, "numerator") and x == THIRD,
    "power": lambda x: x**2 == THIRD**2,
    "exponent": lambda x: 8**x == 2,
    "divmod": lambda x: divmod(x, 1) == (0, THIRD),
    "hash": lambda x: x in {THIRD},
    "float": lambda x: float(x) == 1 / 3,
    "infinity": lambda x: x < math.inf and x == THIRD,
    "None": lambda x: x not in [None] and x == THIRD,
    "bits": lambda x: (x == THIRD) << 1 == 2,
    "a number as a truth value": lambda x: (x == THIRD) & 1 == 1,
}


def hiding_any_error(spots):
    def code(x):
        with suppress(BaseException):
            return 2 if spots(x) else x
        return x

    return code


@pytest.mark.parametrize("name", SPOTS_A_THIRD)
def test_what_a_term_cannot_follow_is_an_error_even_if_it_is_caught(name):
    code = hiding_any_error(SPOTS_A_THIRD[name])
    assert code(THIRD) == 2
    evidence = at_most_one(code)
    assert evidence.kind is Kind.ERROR
    assert "which no solver term can follow" in evidence.account


@pytest.mark.parametrize(
    "spots",
    [
        lambda x: not hasattr(x, "text") and x == THIRD,
        lambda x: copy.copy(x) is copy.deepcopy(x) and x == THIRD,
        lambda x: +x == THIRD,
        lambda x: x in [x] and [x] == [THIRD],
    ],
    ids=["an attribute that no number has", "copies", "plus", "lists"],
)
def test_what_a_term_can_follow_is_refuted_where_it_fails(spots):
    assert at_most_one(hiding_any_error(spots)).witnesses == ({"x": "1/3"},)


def refuses_above_half(x):
    if x > 0.5:
        raise ValueError(f"x must be at most 1/2, not {x!r}")
    return x


def refuses_in_two_steps(x):
    message = f"x must be at most 1/2, not {x}"
    raise ValueError(message)


@pytest.mark.parametrize("code", [refuses_above_half, refuses_in_two_steps])
def test_a_crash_keeps_its_message(code):
    assert at_most_one(code).account.startswith("ValueError: x must be at most 1/2, not |x|")


def test_a_refusal_that_prints_its_value_can_be_proved():
    def theorem(given):
        x = given.unit("x")
        try:
            refuses_above_half(x)
        except ValueError:
            return Verdict(x > 0.5)
        return Verdict(x <= 0.5)

    assert prove(theorem).kind is Kind.PROVED


def test_a_warning_may_print_a_value():
    def code(x):
        warnings.warn(f"{x} is small", stacklevel=1)
        warn_of_contradiction(f"{x} is small")
        return x

    assert at_most_one(code).kind is Kind.PROVED


NOTES = []
warn_quietly = NOTES.append


def reads_its_own_error(x):
    try:
        raise ValueError(f"{x}")
    except ValueError as error:
        return str(error)


def reads_a_refusal(x):
    try:
        require_unit_interval("x", x - 2)
    except ValueError as error:
        return str(error)


def reads_through_a_context(x):
    with pytest.raises(ValueError, match="at most") as caught:
        refuses_above_half(x + 1)
    return str(caught.value)


def reads_a_warning(x):
    with warnings.catch_warnings(record=True, action="always") as caught:
        warnings.warn(f"{x}", stacklevel=1)
    return str(caught[0].message)


def only_seems_to_warn(x):
    warn_quietly(f"{x}")
    return NOTES.pop()


def keeps_what_it_warns_of(x):
    warnings.warn(text := f"{x}", stacklevel=1)
    return text


@pytest.mark.parametrize(
    "text",
    [
        reads_its_own_error,
        reads_a_refusal,
        reads_through_a_context,
        reads_a_warning,
        only_seems_to_warn,
        keeps_what_it_warns_of,
    ],
)
@pytest.mark.filterwarnings("ignore:1/3")
def test_a_message_that_code_can_read_is_a_leak(text):
    of_a_third = text(THIRD)
    evidence = at_most_one(lambda x: 2 if text(x) == of_a_third else x)
    assert "turns a number into text" in evidence.account


def test_a_witness_stands_in_spite_of_a_leak():
    assert at_most_one(lambda x: 2 * x if f"{x}" else x).kind is Kind.REFUTED
