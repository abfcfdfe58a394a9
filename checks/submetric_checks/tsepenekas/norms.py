"""Section 3 and Theorem A.1: the experiments' similarities satisfy M1 and M2."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TypeAlias

from submetric_checks.engines.kit import (
    AtSize,
    Derive,
    Edit,
    Exhaust,
    Given,
    Mutant,
    NoSize,
    Prove,
    Stated,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.tsepenekas import l3
from submetric_checks.tsepenekas.inputs import NEARLY, Formula
from submetric_spec.logic import Number, absolute, between
from submetric_spec.tsepenekas.norms import (
    SEC_3,
    THM_A_1,
    Vector,
    cubed_l3,
    is_within_cube_roots,
    is_within_square_roots,
    squared_euclidean,
)

#: An element before and after a move, and one of the other group.
Move: TypeAlias = tuple[Vector, Vector, Vector]

_OVER = Fraction(101, 100)
_SPLITS_BETTER = Mutant("promises 99/100 of the two parts", share=NEARLY)


def _moves(features: int) -> Iterator[Move]:
    points = list(product((-1, 0, 2), repeat=features))
    return product(points, points, points)


@checks(SEC_3, Mutant("allows 101/100 of the weight", share=_OVER))
def a_move_counts_no_more_across_groups(share: Number = 1) -> Trials:
    def theorem(given: Given) -> Verdict:
        across, within = given.nonnegative("across"), given.nonnegative("within")
        given.assume(across <= share * within)
        x, z = [given.real("the move")], [0]
        return Verdict(squared_euclidean([across], x, z) <= squared_euclidean([within], x, z))

    return [Prove(theorem, NoSize())]


def _splits(given: Given, power: Callable[[Number], Number], share: Number) -> Verdict:
    """With u = B p and v = C q, and divided by B + C, the inequality is a power's convexity."""
    part, p, q = given.unit("B / (B + C)"), given.real("u / B"), given.real("v / C")
    mixed = part * power(p) + (1 - part) * power(q)
    return Verdict(power(part * p + (1 - part) * q) <= share * mixed)


@checks(SEC_3, _SPLITS_BETTER)
def squares_split_between_the_move_and_the_rest(share: Number = 1) -> Trials:
    def square(u: Number) -> Number:
        return squared_euclidean([1], [u], [0])

    return [Prove(lambda given: _splits(given, square, share), NoSize())]


@checks(
    SEC_3,
    Mutant("allows 101/100 of the smaller weight", ceiling=lambda a, b: _OVER * min(a, b)),
    Mutant("heeds the first group's weights only", ceiling=lambda a, _: a),
    Mutant("heeds the second group's weights only", ceiling=lambda _, b: b),
    clause="both_properties_hold_on_a_grid",
)
def weighted_euclideans_on_a_grid(ceiling: Formula = min) -> Trials:
    def judge(case: tuple[tuple[Vector, Vector, Number], Move]) -> Verdict:
        (first, second, share), (z, x, other) = case
        across = [share * ceiling(a, b) for a, b in zip(first, second, strict=True)]
        moves = [squared_euclidean(within, x, z) for within in (first, second)]
        m1 = squared_euclidean(across, x, other), moves[0], squared_euclidean(across, z, other)
        m2 = squared_euclidean(across, other, x), moves[1], squared_euclidean(across, other, z)
        holds = is_within_square_roots(*m1) and is_within_square_roots(*m2)
        return Verdict(holds, weights=[first, second, across], move=[z, x], other=other)

    def cases(most: int) -> Iterator[tuple[tuple[Vector, Vector, Number], Move]]:
        for n in range(1, most + 1):
            rows = (2, 10, 6)[:n], (4, 0, 8)[:n], (8, 6, 2)[:n]
            yield from product(product(rows, rows, (1, Fraction(1, 2))), _moves(n))

    domain = "up to {} features in -1, 0 and 2, under 18 choices of the three weights"
    return [Exhaust(judge, cases, domain, (2, 3))]


@checks(THM_A_1, Mutant("allows a weight of 101/100", most=_OVER))
def a_cubed_move_is_at_most_its_share(most: Number = 1) -> Trials:
    def theorem(given: Given) -> Verdict:
        a, u, length = given.real("a"), given.real("u"), given.positive("B")
        given.assume(between(0, a, most) & (absolute(u) <= length))
        return Verdict(cubed_l3([a], [0], [0], [u], [0]) <= length * u * u)

    return [
        Prove(theorem, AtSize("features", 1)),
        l3.for_any_features(partial(l3.a_move_is_no_longer, most)),
    ]


@checks(THM_A_1, _SPLITS_BETTER)
def cubes_split_between_the_move_and_the_rest(share: Number = 1) -> Trials:
    def cube(u: Number) -> Number:
        return cubed_l3([1], [0], [0], [u], [0])

    return [Prove(lambda given: _splits(given, cube, share), NoSize())]


@checks(
    THM_A_1,
    Mutant("allows an a of 101/100", most=(_OVER, 1)),
    Mutant("allows a b of 101/100", most=(1, _OVER)),
    clause="both_properties_hold_on_a_grid",
)
def l3_similarities_on_a_grid(most: tuple[Number, Number] = (1, 1)) -> Trials:
    def judge(case: tuple[tuple[Vector, Vector, Vector], Move]) -> Verdict:
        (a, b, theta), (z, x, other) = case
        moved = squared_euclidean([1] * len(x), x, z)
        m1 = cubed_l3(a, b, theta, x, other), moved, cubed_l3(a, b, theta, z, other)
        m2 = cubed_l3(a, b, theta, other, x), moved, cubed_l3(a, b, theta, other, z)
        holds = is_within_cube_roots(*m1) and is_within_cube_roots(*m2)
        return Verdict(holds, a=a, b=b, theta=theta, move=[z, x], other=other)

    def cases(features: int) -> Iterator[tuple[tuple[Vector, Vector, Vector], Move]]:
        for n in range(1, features + 1):
            a, b = ([(top,) * n, (Fraction(1, 3), top, 0)[:n]] for top in most)
            yield from product(product(a, b, [(Fraction(1, 100), -2, 0)[:n]]), _moves(n))

    domain = "up to {} features in -1, 0 and 2, under four choices of a and b, with an offset"
    m1, m2 = (
        partial(l3.has_the_property, True, most[0]),
        partial(l3.has_the_property, False, most[1]),
    )
    return [Exhaust(judge, cases, domain, (1, 3)), *map(l3.for_any_features, (m1, m2))]


@checks(
    THM_A_1,
    Mutant("has no offset", cubed=Edit(" + shift", "")),
    Mutant("subtracts the offset", cubed=Edit("+ shift", "- shift")),
)
def is_no_metric(cubed: Formula = cubed_l3) -> Trials:
    def cube(theta: Number, x: int, y: int) -> Number:
        return cubed([1], [1], [theta], [x], [y])

    small = Fraction(1, 100)
    true = {
        "sigma(1, 2) = 1 and sigma(2, 1) = 3": (cube(2, 1, 2), cube(2, 2, 1)) == (1, 3**3),
        "sigma(1, 1) = 1": cube(1, 1, 1) == 1,
    }
    false = {
        "symmetric at an offset of 1/100": cube(small, 0, 1) == cube(small, 1, 0),
        "0 on the diagonal at that offset": cube(small, 1, 1) == 0,
    }
    return [Stated(true, false), Derive(partial(l3.is_no_metric, cubed), "these values")]
