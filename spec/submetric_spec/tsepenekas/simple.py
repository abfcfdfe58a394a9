"""Simple-Alg, and what it draws and asks."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import combinations

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logarithms import ceil_times_ln
from submetric_spec.logic import Distance, Number, T, all_of


def sample_count(delta: Number) -> int:
    """N = (1/delta) ln(1/delta^2) draws from each group, rounded up, and at least one.

    >>> sample_count(Fraction(1, 1000))
    13816
    """
    return max(1, ceil_times_ln(1 / Fraction(delta), 1 / Fraction(delta) ** 2))


def is_nearest(metric: Distance[T], samples: Collection[T], element: T, sample: T) -> bool:
    return all_of(metric(element, sample) <= metric(element, other) for other in samples) & (
        sample in samples
    )


def pair_count(sizes: Sequence[int], *, symmetric: bool) -> int:
    """The pairs across groups of these sizes. Each order counts, unless sigma is symmetric.

    >>> pair_count([2, 3, 4], symmetric=True), pair_count([5, 5, 5], symmetric=False)
    (26, 150)
    """
    return (1 if symmetric else 2) * sum(a * b for a, b in combinations(sizes, 2))


SIMPLE = "submetric.tsepenekas.simple.learn_from_samples"
DRAW = "submetric.tsepenekas.groups.draw_group"

ALG_SIMPLE = Claim(
    id="tsepenekas.alg-simple",
    section="2.1",
    later_number="Section 4.1, NAIVE",
    title="Simple-Alg",
    statement="Draw N = (1/delta) ln(1/delta^2) samples from each group, and ask the oracle about "
    "every pair of samples across groups. Estimate sigma(x, y) by the answer for the samples "
    "nearest to x and to y.",
    uses=("tsepenekas.def-model",),
    code=(SIMPLE, "submetric.tsepenekas.groups.nearest_sample"),
    clauses=(
        Clause(
            "answers_with_the_nearest_samples",
            Subject.CODE,
            "For each ordered pair of three groups, an element's proxy is its nearest sample under "
            "its own group's metric, or the earliest such sample in a tie. The estimate is sigma "
            "at the two proxies. This holds with or without lazy=True, and whether or not sigma is "
            "symmetric.",
        ),
        Clause(
            "a_lazy_learner_asks_only_what_it_needs",
            Subject.CODE,
            "With lazy=True nothing is asked at first. Each estimate then asks about its proxies, "
            "unless they were asked about before, and about nothing else.",
        ),
    ),
    note="Ties go to the earliest sample.",
)

COUNTS = Clause(
    "draws_and_asks_as_counted",
    Subject.CODE,
    "N samples are drawn from each group. Simple-Alg asks once about each ordered pair of distinct "
    "samples across groups: gamma (gamma - 1) N^2 queries if no draw repeats, and fewer if one "
    "does. If sigma is symmetric, it asks half as many.",
)

OBS_5 = Claim(
    id="tsepenekas.obs-5",
    section="2.1",
    later_number="Observation 4.1",
    title="samples and queries of Simple-Alg",
    statement="Simple-Alg uses gamma N samples and gamma (gamma - 1) N^2 queries.",
    uses=("tsepenekas.alg-simple",),
    code=(SIMPLE, DRAW),
    clauses=(COUNTS,),
    note="N is rounded up, and is at least 1. The logarithm is natural, as the proof of Theorem 6 "
    "needs.",
)
