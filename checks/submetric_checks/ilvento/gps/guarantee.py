"""Section 6.1: the steps of the proof, and then the whole of `representative_gps` on grids."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from math import floor, isqrt
from typing import TypeAlias

from submetric.ilvento import gps, representative_gps
from submetric.ilvento.gps import Span, Three
from submetric_checks.engines.kit import (
    ONE_PAIR,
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
from submetric_checks.ilvento.instances.constants import NEARLY
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.ilvento.mutants.edits import editing
from submetric_spec.ilvento.gps import SEC_6_1, squared_loss_bound
from submetric_spec.ilvento.labelling import is_rounded_by_at_most
from submetric_spec.logic import Distance, Number, absolute, all_of, between

Point: TypeAlias = tuple[Number, Number]
Build: TypeAlias = Callable[..., Distance[Point]]


def square(u: Point, v: Point) -> Number:
    return (u[0] - v[0]) * (u[0] - v[0]) + (u[1] - v[1]) * (u[1] - v[1])


def sides_of(corners: Sequence[Point]) -> Three:
    return [square(corners[i - 2], corners[i - 1]) for i in range(3)]


def _shifts(corners: Sequence[Point], u: Point, v: Point) -> Three:
    return [square(r, u) - square(r, v) for r in corners]


def rounded(u: Point, v: Point, step: Number) -> Number:
    """Their distance, rounded down to a multiple of `step`, without taking a root."""
    return isqrt(floor(square(u, v) / (step * step))) * step


def _plain_square(sides: Three, from_u: Three, from_v: Three, alpha: Number) -> Number:
    return gps.exact_square(sides, [f * f - g * g for f, g in zip(from_u, from_v, strict=True)])


@checks(SEC_6_1, Mutant("takes the lower bound over all positions", solve=gps.safe_square))
def rounded_distances_need_the_footnotes_care(
    solve: Callable[..., Number] = _plain_square,
) -> Trials:
    alpha, apart, long = Fraction(1, 10), Fraction(1, 100), Fraction(124, 125)

    def overestimates(sides: Three, from_u: Three, from_v: Three) -> bool:
        return solve(sides, from_u, from_v, alpha) > (apart + alpha) ** 2

    from_first, from_second = (
        [distance // alpha * alpha for distance in row] for row in ((0, apart, 1), (apart, 0, long))
    )
    corners: list[Point] = [(0, 0), (Fraction(3, 50), 0), (0, Fraction(2, 25))]
    u, v = ([rounded(r, (Fraction(x, 100), 0), alpha) for r in corners] for x in (49, 50))
    instances = {
        "the representatives alone, at distances 1/100, 124/125 and 1": overestimates(
            [long**2, 1, apart**2], from_first, from_second
        ),
        "two points 1/100 apart, far from a small triangle": overestimates(sides_of(corners), u, v),
    }
    return [Stated(instances)]


def _any_point(given: Given, name: str) -> Point:
    return given.real(f"x({name})"), given.real(f"y({name})")


def _any_corners(given: Given) -> list[Point]:
    return [(0, 0), (given.real("x(r1)"), 0), _any_point(given, "r2")]


@checks(
    SEC_6_1,
    Mutant("takes the angle as right", solve=Edit("(b + c - a) / 2", "0", gps._system)),
    Mutant("swaps two sides", solve=Edit("a, b, c = sides", "a, c, b = sides", gps._system)),
)
def exact_distances_fix_every_distance(solve: Callable[..., Number] = gps.exact_square) -> Trials:
    def theorem(given: Given) -> Verdict:
        corners = _any_corners(given)
        given.assume(corners[1][0] * corners[2][1] != 0)
        u, v = _any_point(given, "u"), _any_point(given, "v")
        twice_the_area = corners[1][0] * corners[2][1]
        found = solve(sides_of(corners), _shifts(corners, u, v))
        scale = twice_the_area * twice_the_area  # clears the division, on which cvc5 stalls
        return Verdict(found * scale == square(u, v) * scale, squared_estimate=found)

    return [Prove(theorem, ONE_PAIR)]


@checks(
    SEC_6_1,
    Mutant("allows u 99/100 of alpha", span=Edit("f + alpha", "f + alpha * 99 / 100")),
    Mutant("allows v 99/100 of alpha", span=Edit("g + alpha", "g + alpha * 99 / 100")),
)
def the_span_holds_the_shift(span: Callable[..., Span] = gps.shift_span) -> Trials:
    def theorem(given: Given) -> Verdict:
        f, g, d, e, alpha = map(given.unit, ["f(u)", "f(v)", "D(r, u)", "D(r, v)", "alpha"])
        given.assume(is_rounded_by_at_most(f, d, alpha) & is_rounded_by_at_most(g, e, alpha))
        found = span(f, g, alpha)
        return Verdict(between(found.low, d * d - e * e, found.high), span=(found.low, found.high))

    return [Prove(theorem, ONE_PAIR)]


@checks(
    SEC_6_1,
    Mutant("takes the low end throughout", least=Edit("else s.high", "else s.low")),
    Mutant("takes the high end throughout", least=Edit("(s.low if", "(s.high if")),
)
def the_spans_bound_a_sum(least: Callable[..., Number] = gps.least_sum) -> Trials:
    def theorem(given: Given) -> Verdict:
        direction, shifts, lows, highs = (
            [given.real(f"{name} {i}") for i in range(3)] for name in ("x", "shift", "low", "high")
        )
        given.assume(all_of(map(between, lows, shifts, highs)))
        found = least(direction, list(map(Span, lows, highs)))
        total = sum(x * shift for x, shift in zip(direction, shifts, strict=True))
        return Verdict(found <= total, least=found)

    return [Prove(theorem, NoSize())]


@checks(
    SEC_6_1,
    Mutant("swaps two sides", length=Edit("x * z * sides[1]", "x * z * sides[2]")),
    Mutant("takes 1.99 times the inner product", times=Fraction(199, 100)),
)
def the_sum_is_an_inner_product(
    length: Callable[..., Number] = gps.squared_length, times: Number = 2
) -> Trials:
    def theorem(given: Given) -> Verdict:
        corners, u, v = _any_corners(given), _any_point(given, "u"), _any_point(given, "v")
        x, y = given.real("x 1"), given.real("x 2")
        direction = (-x - y, x, y)
        n = [sum(w * r[k] for w, r in zip(direction, corners, strict=True)) for k in (0, 1)]
        total = sum(w * s for w, s in zip(direction, _shifts(corners, u, v), strict=True))
        found = length(sides_of(corners), direction)
        dot = n[0] * (v[0] - u[0]) + n[1] * (v[1] - u[1])
        holds = (total == times * dot) & (found == n[0] * n[0] + n[1] * n[1])
        return Verdict(holds, squared_length=found)

    return [Prove(theorem, ONE_PAIR)]


@checks(
    SEC_6_1,
    Mutant("takes 99/100 of the product of the lengths", share=NEARLY),
    Mutant("divides by 3.99", along=Edit("4 * length", "length * 399 / 100")),
    Mutant("squares a negative bound", along=Edit("least > 0", "length > 0")),
)
def every_direction_gives_a_lower_bound(
    along: Callable[..., Number] = gps.square_along, share: Number = 1
) -> Trials:
    def lagranges_identity(given: Given) -> Verdict:
        n, m = _any_point(given, "n"), _any_point(given, "v - u")
        dot, cross = n[0] * m[0] + n[1] * m[1], n[0] * m[1] - n[1] * m[0]
        return Verdict(dot * dot + cross * cross == share * square(n, (0, 0)) * square(m, (0, 0)))

    def a_projection_is_no_longer(given: Given) -> Verdict:
        dot, bound, size, truth = map(given.real, ["dot", "least", "length^2", "D(u, v)^2"])
        given.assume((size >= 0) & (truth >= 0) & (dot * dot <= size * truth) & (bound <= 2 * dot))
        found = along(bound, size)
        return Verdict(found <= truth, squared_bound=found)

    return [Prove(lagranges_identity, NoSize()), Prove(a_projection_is_no_longer, NoSize())]


@dataclass(frozen=True)
class _Pair:
    """Every distance between representatives is rational, so the arbiter's answers are exact."""

    corners: Sequence[Point]
    u: Point
    v: Point
    alpha: Number
    lowest: bool

    def estimate(self, build: Build) -> tuple[Number, int]:
        """The distance found, and the real queries that it took."""
        arbiter = RecordingArbiter[Point](lambda r, s: rounded(r, s, _FINE))
        found = build(arbiter, self.corners, self.label, self.alpha)(self.u, self.v)
        return Fraction(found), len(arbiter.real)

    def label(self, r: Point, x: Point) -> Number:
        if self.alpha == 0:
            return rounded(r, x, _FINE)
        if self.lowest and x == self.v:  # all but the whole of alpha, against next to none for u
            return max(0, rounded(r, x, _FINE) + _FINE - self.alpha)
        return rounded(r, x, _FINE if self.lowest else self.alpha)


_root, _square = editing("build", gps._root_below), editing("build", gps.safe_square)
_FINE = Fraction(1, 10**6)
#: In fortieths: right-angled, acute and obtuse.
TRIANGLES = (
    ((0, 0), (18, 0), (0, 24)),
    ((5, 12), (0, 0), (14, 0)),
    ((0, 10), (12, 15), (24, 10)),
)
_DOMAIN = (
    "every pair of a {} by {} grid and the representatives, for a right, an acute and an obtuse "
    "triangle, with two ways of rounding by alpha = 1/10 and 1/1000; and exact labels, between "
    "points at rational distances from all three"
)


def _is_a_square(number: Number) -> bool:
    return isqrt(int(number)) ** 2 == number


def _pairs(across: int) -> Iterator[_Pair]:
    ticks = [Fraction(7 * k, 10 * (across - 1)) for k in range(across)]
    for triangle in TRIANGLES:
        corners = [(Fraction(x, 40), Fraction(y, 40)) for x, y in triangle]
        points = dict.fromkeys([*corners, *product(ticks, ticks)])
        ways = product((Fraction(1, 10), Fraction(1, 1000)), (False, True))
        for (u, v), (alpha, lowest) in product(combinations(points, 2), ways):
            yield _Pair(corners, u, v, alpha, lowest)
        lattice = product(range(29), repeat=2)
        exact = [
            (Fraction(x, 40), Fraction(y, 40))
            for x, y in lattice
            if all(_is_a_square(square((x, y), corner)) for corner in triangle)
        ]
        for u, v in product(exact, repeat=2):
            yield _Pair(corners, u, v, 0, False)


@checks(
    SEC_6_1,
    Mutant("takes the labels as exact", build=Edit("Fraction(alpha)", "0")),
    Mutant("allows half of alpha", build=Edit("Fraction(alpha)", "Fraction(alpha) / 2")),
    _root("rounds the root up", "return isqrt(", "return 2**-52 + isqrt("),
    _root("may fall below 0", "return isqrt(", "return -(2**-52) + isqrt("),
    Mutant(
        "asks a side twice",
        build=Edit("    sides = [", "    arbiter.distance(*chosen[:2]); sides = ["),
    ),
)
def never_overestimates(build: Build = representative_gps) -> Trials:
    def judge(pair: _Pair) -> Verdict:
        found, queries = pair.estimate(build)
        holds = found >= 0 and found**2 <= square(pair.u, pair.v) and queries == 3
        return Verdict(holds, **vars(pair), estimate=found, real_queries=queries)

    return [Exhaust(judge, _pairs, _DOMAIN, (3, 5))]


@checks(
    SEC_6_1,
    _square("uses one representative at a time", "max(in_the_plane,", "max(0,"),
    _square("is not raised to D'_R - alpha", "by_one * by_one", "0"),
    Mutant("promises 1.6 alpha / h", share=Fraction(2, 5)),
)
def loses_at_most_four_alpha_over_the_height(
    build: Build = representative_gps, share: Number = 1
) -> Trials:
    def judge(pair: _Pair) -> Verdict:
        found, _ = pair.estimate(build)
        kept = found + Fraction(1, 2**52)
        loss = squared_loss_bound(sides_of(pair.corners), share * pair.alpha)
        # D <= kept + sqrt(loss), with both roots squared away.
        excess = square(pair.u, pair.v) - kept**2 - loss
        holds = excess <= 0 or excess**2 <= 4 * kept**2 * loss
        by_one = max(absolute(pair.label(r, pair.u) - pair.label(r, pair.v)) for r in pair.corners)
        return Verdict(holds and kept >= by_one - pair.alpha, **vars(pair), estimate=found)

    return [Exhaust(judge, _pairs, _DOMAIN, (3, 5))]
