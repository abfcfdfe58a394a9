"""The set cover problem, which lies between the representatives and 1/delta + p N."""

from collections.abc import Collection
from itertools import combinations

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Distance, Number, T, all_of, any_of, negation
from submetric_spec.papers import TSEPENEKAS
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
    """At most 1/delta, beside one for each rare sample."""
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
    paper=TSEPENEKAS,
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
            "A sample at the radius is covered, and one beyond is not. A centre must be a sample.",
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
    paper=TSEPENEKAS,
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
            "Two elements within 4 epsilon of a third are within 8 epsilon of each other, which "
            "two representatives are not.",
        ),
        Clause(
            "no_cover_is_smaller_than_the_representatives",
            Subject.CODE,
            "In every order of picking, no cover at radius 4 epsilon has fewer members than there "
            "are representatives.",
        ),
    ),
    note="A dilation of 4 would do: see Remark 11.",
)

LEMMA_10 = Claim(
    id="tsepenekas.lemma-10",
    paper=TSEPENEKAS,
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
            "Whatever was drawn, some cover has at most 1/delta members beside one for each rare "
            "sample. That holds at radius 2 epsilon, which is ours, and so at 4 epsilon.",
        ),
        Clause(
            "the_mean_optimum_is_small",
            Subject.CODE,
            "On random draws, the mean size of smallest_cover is at most 1/delta + p N. The test "
            "asks whether a random one of N slots holds a centre.",
            unchecked="For every distribution: N draws hold p N rare ones on average.",
        ),
    ),
)
