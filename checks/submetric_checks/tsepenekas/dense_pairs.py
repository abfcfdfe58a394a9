"""Theorem 6 for every dense pair at once, where all of its 6 epsilon is needed.

One world has a million equally likely leaves, 2 epsilon apart, of which an eighth are high. It also
has a peak for each set of at most N leaves. The peak is epsilon from the high leaves outside its
set, so it is dense, and it is 3 epsilon from the other leaves. Whatever was drawn, the peak of the
samples is therefore 3 epsilon from them all. The peaks are too light to matter, and are not drawn.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

from numpy.random import Generator

from submetric.tsepenekas import Group, Oracle, draw_group
from submetric.tsepenekas.groups import Groups, Member
from submetric_checks.engines.kit import Mutant, Sample, Trials, Verdict, checks
from submetric_checks.tsepenekas.accuracy import (
    HALF_THE_SAMPLES,
    LAZILY,
    UNDER_PUBLISHED,
    Tolerance,
)
from submetric_checks.tsepenekas.worlds import (
    EPSILON,
    MILLION,
    Learn,
    barely_dense,
    heights,
)
from submetric_spec.logic import Number
from submetric_spec.tsepenekas.accuracy import THM_6, published_failure, published_tolerance
from submetric_spec.tsepenekas.goal import is_accurate

#: A leaf's number, or the set of leaves that a peak is far from.
Spot: TypeAlias = int | frozenset[int]

HIGH_LEAVES, DELTA = range(MILLION // 8), Fraction(1, 10)


def among_the_peaks(u: Spot, v: Spot) -> float:
    for peak, leaf in (u, v), (v, u):
        if isinstance(peak, frozenset) and isinstance(leaf, int):
            return (1 if leaf in HIGH_LEAVES and leaf not in peak else 3) * EPSILON
    return 0 if u == v else 2 * EPSILON


def altitudes(u: Member, v: Member) -> float:
    """sigma. A peak is at 3 epsilon, a high leaf at 2 epsilon, and any other leaf at 0."""
    spots = u[1], v[1]
    return sum(3 if isinstance(x, frozenset) else 2 * (x in HIGH_LEAVES) for x in spots) * EPSILON


@checks(
    THM_6,
    UNDER_PUBLISHED,
    HALF_THE_SAMPLES,
    Mutant("promises a quarter of 2 delta", share=Fraction(1, 4)),
)
def most_samples_serve_every_dense_pair(
    learn: Learn = LAZILY,
    published: Tolerance = published_tolerance,
    drawing: Callable[..., Group[Any]] = draw_group,
    share: Number = 1,
) -> Trials:
    def serves(
        sigma: Oracle, groups: Groups, first: Iterable[Any], second: Iterable[Any]
    ) -> Verdict:
        learned, tolerance = learn(sigma, groups), published(EPSILON)
        pairs = [(("A", x), ("B", y)) for x, y in product(first, second)]
        off = sum(not is_accurate(learned(*pair), sigma(*pair), tolerance) for pair in pairs)
        return Verdict(not off, pairs_off=off)

    def on_peaks(rng: Generator) -> Verdict:
        def draw(count: int) -> list[int]:
            return [int(leaf) for leaf in rng.integers(MILLION, size=count)]

        groups = {name: drawing(draw, among_the_peaks, DELTA) for name in "AB"}
        return serves(altitudes, groups, *([frozenset(g.samples)] for g in groups.values()))

    islands = barely_dense(8)

    def on_islands(rng: Generator) -> Verdict:
        everyone = ([(s.place, 0, 0) for s in t.sites] for t in (islands.first, islands.second))
        return serves(heights, islands.groups(drawing, rng), *everyone)

    peaks = (
        "groups of a million leaves, judged at the pair of dense elements that is 3 epsilon from "
        f"every sample, at delta = {DELTA}"
    )
    return [
        Sample(on_peaks, share * published_failure(DELTA, 0, 0), peaks, (60, 240)),
        Sample(
            on_islands, share * published_failure(islands.delta, 0, 0), islands.domain, (800, 3200)
        ),
    ]
