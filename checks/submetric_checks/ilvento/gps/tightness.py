"""Section 6.1: `representative_gps` gives away nothing that its intervals allow it to keep."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from random import Random
from typing import TypeAlias

from submetric.ilvento import gps, representative_gps
from submetric_checks.engines.kit import Edit, Examples, Mutant, Trials, Verdict, checks
from submetric_checks.ilvento.gps.guarantee import TRIANGLES, Build, Point, rounded, square
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_spec.ilvento.gps import SEC_6_1
from submetric_spec.logic import Number, absolute

#: The representatives, and for each of them the labels of u and of v.
_Case: TypeAlias = tuple[Sequence[Point], Sequence[tuple[Number, Number]]]

_ALPHA, _ULP = Fraction(1, 20), Fraction(1, 2**52)


def _cases(count: int) -> Iterator[_Case]:
    """The labels need not be those of any two points, so the cap at 1 is reached too."""
    for triangle, seed in product(TRIANGLES, range(count)):
        draw = Random(seed).randint
        of_u = [draw(0, 20) if seed % 4 else 20 for _ in triangle]
        of_v = [min(20, max(0, f + draw(-2 - seed % 9, 2 + seed % 9))) for f in of_u]
        labels = [(f * _ALPHA, g * _ALPHA) for f, g in zip(of_u, of_v, strict=True)]
        corners = [(Fraction(x, 40), Fraction(y, 40)) for x, y in triangle]
        yield corners, labels if seed % 8 else [(g, f) for f, g in labels]


def _move(corners: Sequence[Point], shifts: Sequence[Number]) -> Point:
    """The vector v - u that gives these shifts, by Cramer's rule."""
    (a, b), (c, d) = ((x - corners[0][0], y - corners[0][1]) for x, y in corners[1:])
    e, f = ((shift - shifts[0]) / 2 for shift in shifts[1:])
    return (e * d - b * f) / (a * d - b * c), (a * f - e * c) / (a * d - b * c)


def _nearest_square(p: Point, q: Point) -> Number:
    """The squared distance from the origin to the segment between p and q."""
    dx, dy = q[0] - p[0], q[1] - p[1]
    t = min(1, max(0, -(p[0] * dx + p[1] * dy) / square(p, q))) if p != q else 0
    return square((p[0] + t * dx, p[1] + t * dy), (0, 0))


def _least_square(corners: Sequence[Point], labels: Sequence[tuple[Number, Number]]) -> Number:
    """The shifts fill a box. Unless three equal shifts lie in it, the least is on an edge."""
    spans = [(f**2 - min(1, g + _ALPHA) ** 2, min(1, f + _ALPHA) ** 2 - g**2) for f, g in labels]
    if max(low for low, _ in spans) <= min(high for _, high in spans):
        return 0
    moves = {shifts: _move(corners, shifts) for shifts in product(*spans)}
    return min(
        _nearest_square(moves[one], moves[other])
        for one, other in combinations(moves, 2)
        if sum(a != b for a, b in zip(one, other, strict=True)) == 1
    )


@checks(
    SEC_6_1,
    Mutant("tries the corners only", build=Edit("(-1, 0, 1)", "(0,)", gps._directions)),
    Mutant("lets a distance pass 1", build=Edit("min(1, f + alpha)", "f + alpha", gps.shift_span)),
    Mutant("may return more than 1", build=Edit("min(1, square)", "square", gps._root_below)),
)
def gives_the_least_distance_that_the_intervals_allow(build: Build = representative_gps) -> Trials:
    def judge(case: _Case) -> Verdict:
        corners, labels = case
        u, v, of = (0, 0), (1, 1), dict(zip(corners, labels, strict=True))
        arbiter = RecordingArbiter[Point](lambda r, s: rounded(r, s, Fraction(1, 40)))
        found = Fraction(build(arbiter, corners, lambda r, x: of[r][x == v], _ALPHA)(u, v))
        by_one = max(0, *(absolute(f - g) - _ALPHA for f, g in labels))
        least = min(1, max(_least_square(corners, labels), by_one**2))
        holds = found >= 0 and found**2 <= least < (found + _ULP) ** 2
        return Verdict(holds, corners=corners, labels=labels, estimate=found, least_square=least)

    domain = "three triangles, each with {} seeded sets of labels, at alpha = 1/20"
    return [Examples(judge, _cases, domain, (40, 1000))]
