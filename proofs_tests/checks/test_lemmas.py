"""Each lemma is proved, and the definitions beneath the lemmas mean what their names say."""

import pkgutil
from fractions import Fraction
from importlib import import_module
from itertools import product
from math import prod

import pytest
import z3

from submetric_checks import lemmas
from submetric_checks.engines.evidence import Undecided
from submetric_checks.engines.kernel import prove
from submetric_checks.engines.kernel.axioms import AXIOMS
from submetric_checks.lemmas import balls, counting, means, powers, sums
from submetric_checks.lemmas.chance import OneDraw
from submetric_checks.lemmas.draws import Draws
from submetric_checks.lemmas.naming import Always, definitions_in, table_of
from submetric_checks.lemmas.notation import INT, NOBODY, Lemma
from submetric_spec.ilvento.density import weight_of, weight_of_pairs

LEMMAS = {
    name: value
    for module in pkgutil.iter_modules(lemmas.__path__)
    for name, value in vars(import_module(f"{lemmas.__name__}.{module.name}")).items()
    if isinstance(value, Lemma)
}
WEIGHTS = {0: Fraction(1, 7), 1: Fraction(2, 7), 2: Fraction(4, 7)}


def numbers(values):
    array = z3.K(INT, z3.RealVal(99))  # what lies past the end must not matter
    for index, value in enumerate(values):
        array = z3.Store(array, index, z3.RealVal(str(value)))
    return array


def require_value(term, expected):
    prove(term == z3.RealVal(str(expected)), definitions_in(term))


@pytest.mark.parametrize("name", LEMMAS)
def test_lemma(name):
    assert LEMMAS[name].fact.obligations
    assert LEMMAS[name].__doc__


def test_only_what_speaks_of_exp_or_ln_needs_an_axiom():
    assert balls.draws_seldom_miss_a_ball.fact.axioms == set()
    assert balls.enough_draws_make_a_net.fact.axioms == set(AXIOMS)


def test_the_chance_of_one_draw_is_the_specs():
    one = OneDraw(numbers(WEIGHTS.values()), 3)
    event = table_of(one.outcome, one.outcome != 1).term

    require_value(one.chance(event), weight_of(WEIGHTS, lambda u: u != 1))


def test_the_chance_of_a_pair_is_the_specs():
    pairs = Draws(numbers(WEIGHTS.values()), 3, 2)

    def holds(u, v):
        return 2 * u > v

    event = table_of(pairs.outcome, holds(pairs.outcome[0], pairs.outcome[1])).term
    require_value(pairs.chance(event), weight_of_pairs(WEIGHTS, holds))


def test_a_mean_is_a_sum_over_every_sequence_of_draws():
    weights = [Fraction(1, 3), Fraction(2, 3)]
    space = Draws(numbers(weights), 2, 3)

    def value(draws):
        return draws[0] + 3 * draws[1] - 7 * draws[2]

    expected = sum(prod(weights[u] for u in s) * value(s) for s in product((0, 1), repeat=3))
    values = table_of(space.outcome, z3.ToReal(value(space.outcome))).term
    require_value(means.mean(space, values), expected)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (lambda: sums.total(numbers([1, -2, 5]), 3), 4),
        (lambda: sums.maximum(numbers([-3, -2, -5]), 3), -2),
        (lambda: counting.count(z3.Store(z3.Store(NOBODY, 1, True), 3, True), 3), 1),
        (lambda: powers.power(3, 4), 81),
        (lambda: powers.two_to(5), 32),
        (lambda: powers.lg(8), 3),
        (lambda: powers.lg(9), 4),
    ],
)
def test_a_definition_has_its_value(term, expected):
    require_value(term(), expected)


def test_a_comparison_of_chances_must_hold_at_each_outcome():
    one = OneDraw(z3.Array("weight", INT, z3.RealSort()), z3.Int("n"))
    few, more = (table_of(one.outcome, one.outcome < limit) for limit in (1, 2))

    one.compare([(1, more.term), (-1, few.term)], by=[few.fact, more.fact])
    with pytest.raises(Undecided):
        one.compare([(1, few.term), (-1, more.term)], by=[few.fact, more.fact])


def test_a_premise_about_one_case_does_not_give_all():
    k, n = z3.Ints("k n")
    Always([k], k * k >= n).follows(n <= 0, [])
    with pytest.raises(Undecided):
        Always([k], k >= n).follows(k >= n, [])
