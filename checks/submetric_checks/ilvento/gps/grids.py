"""Section 6.1: the whole of `representative_gps`, on grids of points."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from math import isqrt
from typing import TypeAlias

from submetric.ilvento import gps, representative_gps
from submetric_checks.engines.kit import (
    Edit,
    Exhaust,
    Mutant,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.ilvento.gps.steps import Point, rounded, sides_of, square
from submetric_checks.ilvento.judging.referee import Referee
from submetric_spec.ilvento.gps import SEC_6_1, squared_loss_bound
from submetric_spec.logic import Distance, Number, absolute

Build: TypeAlias = Callable[..., Distance[Point]]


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
        referee = Referee[Point](lambda r, s: rounded(r, s, _FINE))
        found = build(referee, self.corners, self.label, self.alpha)(self.u, self.v)
        return Fraction(found), len(referee.real)

    def label(self, r: Point, x: Point) -> Number:
        if self.alpha == 0:
            return rounded(r, x, _FINE)
        if self.lowest and x == self.v:  # all but the whole of alpha, against next to none for u
            return max(0, rounded(r, x, _FINE) + _FINE - self.alpha)
        return rounded(r, x, _FINE if self.lowest else self.alpha)


_FINE = Fraction(1, 10**6)
#: In fortieths: right-angled, acute and obtuse.
_TRIANGLES = (
    ((0, 0), (18, 0), (0, 24)),
    ((5, 12), (0, 0), (14, 0)),
    ((0, 10), (12, 15), (24, 10)),
)
_DOMAIN = (
    "every pair of a {} by {} grid and the representatives, for a right, an acute and an obtuse "
    "triangle, with two ways of rounding by alpha = 1/10 and 1/1000; and exact labels, between "
    "points at rational distances from all three"
)


def _pairs(across: int) -> Iterator[_Pair]:
    ticks = [Fraction(7 * k, 10 * (across - 1)) for k in range(across)]
    for triangle in _TRIANGLES:
        corners = [(Fraction(x, 40), Fraction(y, 40)) for x, y in triangle]
        points = dict.fromkeys([*corners, *product(ticks, ticks)])
        ways = product((Fraction(1, 10), Fraction(1, 1000)), (False, True))
        for (u, v), (alpha, lowest) in product(combinations(points, 2), ways):
            yield _Pair(corners, u, v, alpha, lowest)
        lattice = product(range(29), repeat=2)
        exact = [
            (Fraction(x, 40), Fraction(y, 40))
            for x, y in lattice
            if all(isqrt(n := (x - p) ** 2 + (y - q) ** 2) ** 2 == n for p, q in triangle)
        ]
        for u, v in product(exact, repeat=2):
            yield _Pair(corners, u, v, 0, False)


@checks(
    SEC_6_1,
    Mutant("takes the labels as exact", build=Edit("Fraction(alpha)", "0")),
    Mutant("allows half of alpha", build=Edit("Fraction(alpha)", "Fraction(alpha) / 2")),
    Mutant(
        "rounds the root up", build=Edit("return isqrt(", "return 2**-52 + isqrt(", gps._root_below)
    ),
    Mutant(
        "may fall below 0",
        build=Edit("return isqrt(", "return -(2**-52) + isqrt(", gps._root_below),
    ),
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
    Mutant(
        "uses one representative at a time",
        build=Edit("max(in_the_plane,", "max(0,", gps.safe_square),
    ),
    Mutant("is not raised to D'_R - alpha", build=Edit("by_one * by_one", "0", gps.safe_square)),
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
