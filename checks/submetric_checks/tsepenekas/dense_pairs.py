"""Theorem 6 for all dense pairs simultaneously, which needs the whole tolerance of 6 epsilon.

The first instance has a million equally likely leaves, 2 epsilon apart. We call an eighth of them
high. For each set S of at most N leaves it has one more element, which we call the peak of S. That
is epsilon from the high leaves outside S, so it is dense, and 3 epsilon from all other leaves. So
whatever the samples are, their peak is a dense element that is 3 epsilon from each of them. The
peaks have negligible mass, and are never drawn.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any, TypeAlias

from numpy.random import Generator

from submetric.tsepenekas import Group, Oracle, draw_group, learn_from_samples
from submetric.tsepenekas.groups import Groups, Member
from submetric_checks.engines.kit import Mutant, Sample, Trials, Verdict, checks
from submetric_checks.tsepenekas.accuracy import HALF_THE_SAMPLES, UNDER_PUBLISHED
from submetric_checks.tsepenekas.chance.accuracy import serves_every_dense_pair
from submetric_checks.tsepenekas.chance.code import about_estimates
from submetric_checks.tsepenekas.contracts.learning import Algorithm
from submetric_checks.tsepenekas.inputs import Formula, Learning
from submetric_checks.tsepenekas.trees import EPSILON, MILLION, barely_dense, sum_of_depths
from submetric_spec.logic import Number
from submetric_spec.tsepenekas.accuracy import THM_6, published_failure, published_tolerance
from submetric_spec.tsepenekas.goal import is_accurate

#: A leaf is its index, and a peak is its set S.
Element: TypeAlias = int | frozenset[int]

HIGH_LEAVES, DELTA = range(MILLION // 8), Fraction(1, 10)


def peak_distance(u: Element, v: Element) -> float:
    for peak, leaf in (u, v), (v, u):
        if isinstance(peak, frozenset) and isinstance(leaf, int):
            return (1 if leaf in HIGH_LEAVES and leaf not in peak else 3) * EPSILON
    return 0 if u == v else 2 * EPSILON


def peak_similarity(u: Member, v: Member) -> float:
    """sigma: a peak adds 3 epsilon to it, a high leaf 2 epsilon, and any other leaf nothing."""
    both = u[1], v[1]
    return sum(3 if isinstance(x, frozenset) else 2 * (x in HIGH_LEAVES) for x in both) * EPSILON


@checks(
    THM_6,
    UNDER_PUBLISHED,
    HALF_THE_SAMPLES,
    Mutant("promises a quarter of 2 delta", share=Fraction(1, 4)),
)
def most_samples_serve_every_dense_pair(
    learn: Learning = learn_from_samples,
    published: Formula = published_tolerance,
    drawing: Callable[..., Group[Any]] = draw_group,
    share: Number = 1,
) -> Trials:
    def judge(
        sigma: Oracle, groups: Groups, first: Iterable[Any], second: Iterable[Any]
    ) -> Verdict:
        learned, tolerance = learn(sigma, groups, lazy=True), published(EPSILON)
        pairs = [(("A", x), ("B", y)) for x, y in product(first, second)]
        off = sum(not is_accurate(learned(*pair), sigma(*pair), tolerance) for pair in pairs)
        return Verdict(not off, pairs_off=off)

    def on_peaks(rng: Generator) -> Verdict:
        def draw(count: int) -> list[int]:
            return [int(leaf) for leaf in rng.integers(MILLION, size=count)]

        groups = {name: drawing(draw, peak_distance, DELTA) for name in "AB"}
        return judge(peak_similarity, groups, *([frozenset(g.samples)] for g in groups.values()))

    tree = barely_dense(8)

    def on_tree(rng: Generator) -> Verdict:
        everyone = ([(s.position, 0, 0) for s in t.sites] for t in (tree.first, tree.second))
        return judge(sum_of_depths, tree.groups(drawing, rng), *everyone)

    peaks = (
        "groups of a million leaves, judged at the pair of dense elements that is 3 epsilon from "
        f"every sample, at delta = {DELTA}"
    )
    return [
        Sample(on_peaks, share * published_failure(DELTA, 0, 0), peaks, (60, 240)),
        Sample(on_tree, share * published_failure(tree.delta, 0, 0), tree.domain, (800, 3200)),
        about_estimates(
            learn,
            drawing,
            Algorithm.SIMPLE,
            partial(serves_every_dense_pair, published, published_failure, share),
        ),
    ]
