"""Theorem A.1, for any number of features. A norm is a number from 0 whose power is the sum."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

import z3
from z3 import Abs, And, Implies

from submetric_checks.engines.kernel import Fact, generalise, prove
from submetric_checks.engines.kit import Derive
from submetric_checks.engines.lifting import lift
from submetric_checks.lemmas.instances import instance_at
from submetric_checks.lemmas.minkowski import cube, cubes, l3_is_at_most_l2, minkowski, squares
from submetric_checks.lemmas.naming import Table, table_of
from submetric_checks.lemmas.notation import NUMBERS, below, every, given
from submetric_checks.lemmas.sums import total, total_is_linear
from submetric_checks.tsepenekas.inputs import Formula
from submetric_spec.logic import Number
from submetric_spec.tsepenekas.norms import cubed_l3, squared_euclidean

a, b, theta, x, z, y = z3.Consts("a b theta x z y", NUMBERS)
n, i = z3.Ints("n i")
after, moved, before = z3.Reals("after moved before")


def _is_within(weights: z3.ArrayRef, most: Number) -> z3.BoolRef:
    return every(n, lambda i: And(weights[i] >= 0, weights[i] <= z3.RealVal(most)))


def _same_sum(
    spec_term: z3.ArithRef, ours: z3.ArrayRef, by: list[Fact]
) -> tuple[z3.ArithRef, Fact]:
    """The sum over the features of the spec's term, and that it is the sum of our array."""
    terms = table_of(i, spec_term)
    each = generalise(prove(terms.term[i] == ours[i], [terms.fact, *by]), i, patterns=[ours[i]])
    by = [each, total_is_linear(terms.term, 1, ours, 0, ours, n)]
    return total(terms.term, n), prove(Implies(n >= 0, total(terms.term, n) == total(ours, n)), by)


def _cubed(vector: Table) -> list[Fact]:
    """What `cubes` has at i, in the spec's form."""
    w = z3.Real("w")
    same = prove(cube(Abs(w)) == Abs(w) * w * w, [cube.at(Abs(w))])
    return [vector.fact, cubes.at(vector.term, i), same.at(w=vector.entry)]


def _move(weights: z3.ArrayRef, most: Number, sign: int) -> tuple[z3.BoolRef, Table, Fact]:
    """From z to x is a Euclidean distance `moved`, and so no more in the weighted l3 norm."""
    step, weighed = table_of(i, x[i] - z[i]), table_of(i, sign * weights[i] * (x[i] - z[i]))
    square = lift(squared_euclidean, [1], [x[i]], [z[i]])
    length, same = _same_sum(square, squares(step.term), [step.fact, squares.at(step.term, i)])
    premises = And(n >= 0, _is_within(weights, most), moved >= 0, length == moved * moved)
    is_smaller = Abs(weighed.term[i]) <= Abs(step.term[i])
    each = prove(given(premises, below(n, i), then=is_smaller), [step.fact, weighed.fact])
    by = [generalise(each, i), same, l3_is_at_most_l2(weighed.term, step.term, n, moved)]
    return (
        premises,
        weighed,
        prove(Implies(premises, total(cubes(weighed.term), n) <= cube(moved)), by),
    )


def a_move_is_no_longer(most: Number) -> Fact:
    premises, weighed, fact = _move(a, most, 1)
    cubed = lift(cubed_l3, [a[i]], [0], [0], [x[i] - z[i]], [0])
    whole, same = _same_sum(cubed, cubes(weighed.term), _cubed(weighed))
    return prove(Implies(premises, whole <= cube(moved)), [fact, same])


def has_the_property(is_m1: bool, most: Number) -> Fact:
    """An element of the first group, for M1, or of the second moves from z to x. y is the other."""
    premises, weighed, is_short = _move(a if is_m1 else b, most, 1 if is_m1 else -1)
    norms, gaps, by = [], [], [is_short]
    for place, norm in (x, after), (z, before):
        left, right = (place[i], y[i]) if is_m1 else (y[i], place[i])
        gap = table_of(i, a[i] * left - b[i] * right + theta[i])
        cubed = lift(cubed_l3, [a[i]], [b[i]], [theta[i]], [left], [right])
        whole, same = _same_sum(cubed, cubes(gap.term), _cubed(gap))
        norms.append(And(norm >= 0, whole == cube(norm)))
        gaps.append(gap)
        by.append(same)
    end, start = gaps
    adds_up = end.term[i] == weighed.term[i] + start.term[i]
    by.append(generalise(prove(adds_up, [end.fact, start.fact, weighed.fact]), i))
    by.append(minkowski(end.term, weighed.term, start.term, n, after, moved, before))
    return prove(given(premises, *norms, then=after <= moved + before), by)


def for_any_features(theorem: Callable[[], Fact]) -> Derive:
    proved = cache(theorem)
    return Derive(
        proved,
        "any number of features, and any values",
        lambda: instance_at({"n": 1}, [], proved().formula.arg(0)),
    )


def is_no_metric(cubed: Formula) -> Fact:
    def at(theta: Number, x: int, y: int) -> z3.ArithRef:
        return lift(cubed, [1], [1], [z3.RealVal(theta)], [x], [y])

    small = Fraction(1, 100)
    examples = at(2, 1, 2) == 1, at(2, 2, 1) == 3**3, at(1, 1, 1) == 1
    return prove(And(*examples, at(small, 0, 1) != at(small, 1, 0), at(small, 1, 1) != 0))
