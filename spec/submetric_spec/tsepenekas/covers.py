"""The set cover problem, whose optimum bounds the number of representatives."""

from collections.abc import Collection
from itertools import combinations

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Distance, Number, T, all_of, any_of, negation
from submetric_spec.tsepenekas.clustering import QUERY_OPT
from submetric_spec.tsepenekas.simple import DRAW, sample_count

#: The balls of Definition 8 have radius 4 epsilon.
COVER_FACTOR = 4


def is_cover(
    metric: Distance[T], samples: Collection[T], centres: Collection[T], radius: Number
) -> bool:
    return all_of(c in samples for c in centres) & all_of(
        any_of(metric(c, x) <= radius for c in centres) for x in samples
    )


def needs_at_least(metric: Distance[T], samples: Collection[T], radius: Number, count: int) -> bool:
    """OPT >= count: no fewer samples than that make a cover."""
    return all_of(
        negation(is_cover(metric, samples, centres, radius))
        for size in range(count)
        for centres in combinations(samples, size)
    )


def is_few(count: int, rare_samples: Number, delta: Number) -> bool:
    """Whether `count` is at most 1/delta plus the number of rare samples."""
    return (count - rare_samples) * delta <= 1


def mean_cover_bound(delta: Number, p: Number) -> Number:
    """Lemma 10's 1/delta + p N.

    >>> mean_cover_bound(0.5, 0.25)
    2.75
    """
    return 1 / delta + p * sample_count(delta)


_COVER = "submetric.tsepenekas.covers.smallest_cover"

DEF_8 = Claim(
    id="tsepenekas.def-8",
    section="2.2",
    later_number="Definition 4.4",
    title="the set cover problem",
    statement="OPT is the fewest samples of a group such that every sample is within 4 epsilon of "
    "one of them.",
    uses=("tsepenekas.def-model",),
    code=(_COVER, "submetric_spec.tsepenekas.covers.is_cover"),
    clauses=(
        Clause(
            "centres_are_samples_and_balls_are_closed",
            Subject.CODE,
            "A sample exactly at the radius from a centre is covered, and one beyond it is not. A "
            "centre must be a sample.",
        ),
        Clause(
            "finds_a_cover_that_none_beats",
            Subject.CODE,
            "smallest_cover returns a cover, and no cover has fewer members.",
        ),
    ),
)

LEMMA_9 = Claim(
    id="tsepenekas.lemma-9",
    section="2.2",
    later_number="Lemma 4.5",
    title="representatives are at most OPT",
    statement="QueryOpt-Alg picks at most OPT representatives in each group.",
    uses=("tsepenekas.alg-1", "tsepenekas.def-8"),
    code=(QUERY_OPT, _COVER),
    clauses=(
        Clause(
            "no_covering_ball_holds_two_representatives",
            Subject.MATHEMATICS,
            "Two elements within 4 epsilon of a third are within 8 epsilon of each other, whereas "
            "two representatives are farther apart than that.",
        ),
        Clause(
            "no_cover_is_smaller_than_the_representatives",
            Subject.CODE,
            "In every order of picking, no cover at radius 4 epsilon has fewer members than there "
            "are representatives.",
        ),
    ),
    note="A dilation factor of 4 would be enough: see Remark 11.",
)

LEMMA_10 = Claim(
    id="tsepenekas.lemma-10",
    section="2.2",
    later_number="Lemma 4.6",
    title="how large OPT is",
    statement="OPT is at most N, and its mean over the samples is at most 1/delta + p N.",
    uses=("tsepenekas.def-rare", "tsepenekas.def-8"),
    code=(_COVER, DRAW),
    clauses=(
        Clause(
            "the_optimum_is_at_most_the_samples",
            Subject.MATHEMATICS,
            "The samples cover themselves at any radius, so OPT <= N.",
        ),
        Clause(
            "dense_samples_need_few_centres",
            Subject.MATHEMATICS,
            "For any samples, some cover has a size of at most 1/delta plus the number of rare "
            "samples. We show this at radius 2 epsilon, which implies it at the paper's 4 epsilon.",
        ),
        Clause(
            "the_mean_optimum_is_small",
            Subject.CODE,
            "On random draws, the mean size of smallest_cover is at most 1/delta + p N. To test "
            "this mean as a probability, we ask how often a uniform integer from 1 to N is at most "
            "that size.",
            unchecked="That smallest_cover returns OPT centres at every size. The bound on the "
            "mean is proved of OPT itself.",
        ),
    ),
    obstacle="smallest_cover leaves the search to an integer program in HiGHS, which no prover "
    "here reads. As mathematics, the whole lemma is proved.",
)
