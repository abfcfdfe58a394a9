"""What the prover knows of caches, random arguments and converted numbers, and what it refuses."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache

import pytest
import z3

from submetric_checks.engines.guard import guarded
from submetric_checks.engines.kernel.axioms import ln
from submetric_checks.engines.kit import INT, REAL, Allowance, Contract, Edit, Function, Verify
from submetric_checks.engines.settings import Settings
from submetric_spec.logarithms import ceil_times_ln


def kind(function, contract):
    return str(guarded(lambda: Verify(function, contract, "every input").run(Settings()), 60).kind)


_chance = z3.Function("chance", *[z3.IntSort()] * 4)
GIVES_0 = Contract(
    takes={
        "draw": Function(
            [], INT, lambda v: _chance(v.cache, v.key, v.call), cost=None, is_random=True
        )
    },
    returns=INT,
    ensures=lambda v: {"the two agree": v.result == 0},
    pure_caches=True,
)


def remembering(draw):
    @cache
    def remembered(key):
        return draw()

    return remembered


def one_key_twice(draw):
    f = remembering(draw)
    return f(1) - [f(1) for _ in range(9)][7]


def two_keys(draw):
    f = remembering(draw)
    return f(1) - f(2)


def two_caches(draw):
    return remembering(draw)(1) - remembering(draw)(1)


def two_calls(draw):
    return draw() - draw()


def within_and_without(draw):
    return remembering(draw)(0) - draw()


def calls_in_a_comprehension(draw):
    drawn = [draw() for _ in range(9)]
    return drawn[0] - drawn[1]


def caches_in_a_comprehension(draw):
    drawn = [remembering(draw)(1) for _ in range(9)]
    return drawn[0] - drawn[1]


def calls_in_a_loop(draw):
    first = last = draw()
    for _ in range(9):
        last = draw()
    return first - last


def a_cache_of_what_changes(draw):
    shift = 1
    f = cache(lambda key: key + shift)
    f(0)
    shift = 0
    return f(0)


def reading(values):
    return cache(lambda key: values[key])


def a_cache_of_a_list_that_changes(draw):
    values = [1]
    f = reading(values)
    f(0)
    values[0] = 0
    return f(0)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (one_key_twice, "proved"),
        (two_keys, "inconclusive"),
        (two_caches, "inconclusive"),
        (two_calls, "inconclusive"),
        (within_and_without, "inconclusive"),
        (calls_in_a_loop, "inconclusive"),
        (calls_in_a_comprehension, "error"),
        (caches_in_a_comprehension, "error"),
        (a_cache_of_what_changes, "error"),
        (a_cache_of_a_list_that_changes, "error"),
    ],
)
def test_two_draws_agree_only_through_one_key_of_one_cache(function, expected):
    assert (function(iter(range(99)).__next__) == 0) == (expected == "proved")
    assert kind(function, GIVES_0) == expected


def asking(ask):
    return cache(lambda key: ask() + ask())


def one_key_often(ask):
    f = asking(ask)
    return [f(1) for _ in range(9)][7] + f(1)


def never_used(ask):
    asking(ask)
    return 0


def another_key_too(ask):
    f = asking(ask)
    return f(1) + f(2)


def another_cache_too(ask):
    return asking(ask)(1) + asking(ask)(1)


def a_cache_for_each_turn(ask):
    return [asking(ask)(1) for _ in range(9)][7]


def once_more_outside(ask):
    return asking(ask)(1) + ask()


def around(f, ask):
    return cache(lambda key: f(key) + ask())


def once_more_in_an_outer_cache(ask):
    return around(asking(ask), ask)(1)


def with_allowance(cost, holds):
    return Contract(
        takes={"ask": Function([], INT, lambda v: 0)},
        returns=INT,
        ensures=lambda v: {"the count is right": holds(v.asked.ask)},
        pure_caches=True,
        allowances={1: Allowance(lambda v: 1, lambda v: {"ask": cost})},
    )


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (one_key_often, "proved"),
        (never_used, "proved"),
        (another_key_too, "inconclusive"),
        (once_more_outside, "inconclusive"),
        (another_cache_too, "error"),
        (a_cache_for_each_turn, "error"),
        (once_more_in_an_outer_cache, "error"),
    ],
)
def test_a_cache_spends_its_allowance_once(function, expected):
    asked = []
    function(lambda: asked.append(1) or 0)
    assert (len(asked) <= 2) == (expected == "proved")
    assert kind(function, with_allowance(2, lambda count: count <= 2)) == expected


def test_an_allowance_is_neither_exceeded_nor_surely_spent():
    assert kind(one_key_often, with_allowance(1, lambda count: count <= 1)) == "inconclusive"
    assert kind(never_used, with_allowance(2, lambda count: count == 2)) == "inconclusive"
    assert kind(never_used, with_allowance(-1, lambda count: count < 0)) == "inconclusive"


KEEPS_X = Contract(takes={"x": REAL}, returns=REAL, ensures=lambda v: {"it is x": v.result == v.x})


@dataclass(frozen=True)
class Exact:
    x: Fraction

    def __post_init__(self):
        object.__setattr__(self, "x", Fraction(str(self.x)))


@dataclass(frozen=True)
class Doubled:
    x: Fraction

    def __post_init__(self):
        object.__setattr__(self, "x", 2 * self.x)


def exactly(x):
    with suppress(TypeError):
        return Exact(x).x


def doubled(x):
    return Doubled(x).x


def in_another_context(x):
    with nullcontext():
        return x


def swallowing_an_error(x):
    with suppress(ZeroDivisionError):
        return 1 / (1 / x)


def numerator_of_a_float(x):
    return x if x.numerator else x + 0


def decimal_times_fraction(x):
    Decimal(Fraction(x).numerator) * Fraction(x)
    return x


def text_as_a_number(x):
    return str(x) * 1


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (exactly, "proved"),
        (doubled, "inconclusive"),
        (swallowing_an_error, "inconclusive"),
        (in_another_context, "error"),
        (numerator_of_a_float, "error"),
        (decimal_times_fraction, "error"),
        (text_as_a_number, "error"),
    ],
)
def test_a_conversion_keeps_the_value_and_does_nothing_else(function, expected):
    assert kind(function, KEEPS_X) == expected


def test_a_logarithm_is_rounded_up():
    contract = Contract(
        takes={"factor": REAL, "argument": REAL},
        requires=lambda v: {"it has a logarithm": v.argument > 0},
        returns=INT,
        ensures=lambda v: {"it is enough": v.result >= v.factor * ln(v.argument)},
    )

    assert kind(ceil_times_ln, contract) == "proved"
    assert kind(ceil_times_ln, replace(contract, requires=lambda v: {})) == "inconclusive"
    for edit in Edit("prec=60", "prec=3"), Edit(".ln())", ".ln()) - 1"):
        assert kind(edit.applied_to(ceil_times_ln), contract) == "inconclusive"
