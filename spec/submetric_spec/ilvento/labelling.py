"""Labelling an ordering with few real queries."""

from bisect import bisect_left

from submetric_spec.claims import Claim, Clause, Expected, Role, Subject
from submetric_spec.ilvento import findings
from submetric_spec.ilvento.ordering import lg
from submetric_spec.logic import Number, between


def is_rounded_by_at_most(label: Number, distance: Number, alpha: Number) -> bool:
    """The label is the distance, rounded down by at most `alpha`."""
    return between(0, label, distance) & (distance - label <= alpha)


def wide_ranges(alpha: Number, at_most: int) -> int:
    """How many ranges wider than `alpha` fit in [0, 1]: ceil(1 / alpha) - 1, or `at_most`.

    It compares and never divides, so that `alpha` may be 0 or a solver term.
    """
    return bisect_left(range(1, at_most + 1), True, key=lambda count: bool(count * alpha >= 1))


def splitting_cost(entries: int, alpha: Number) -> int:
    """The most real queries that range splitting asks of a sorted list of unknown distances.

    Both ends are asked, and then one midpoint for each range that is split. At depth l there are
    at most 2^l ranges, at most `entries` - 1 - 2^l of them have an entry inside, and those that
    are split are wider than `alpha` and do not overlap.
    """
    if entries <= 2:
        return entries
    wide = wide_ranges(alpha, entries)
    return 2 + sum(min(2**depth, entries - 1 - 2**depth, wide) for depth in range(lg(entries - 1)))


def real_query_bound(size: int, alpha: Number) -> int:
    """Our explicit form of Lemma 13's count. The representative's own distance is known.

    >>> real_query_bound(257, 1 / 8)
    43
    """
    return splitting_cost(size, alpha) - 1


# What Lemma 13 and Theorems 2, 14 and 15 each promise of their algorithm.
NEVER_OVERESTIMATES = Clause(
    "never_overestimates_by_more_than_alpha",
    Subject.CODE,
    "The result is an alpha-submetric of D.",
)
KEEPS_DISTANCES = Clause(
    "keeps_distances_up_to_alpha",
    Subject.CODE,
    "The result is at least D(r, u) - alpha between a representative r and any u, and at least "
    "D_r(u, v) - alpha at every pair.",
)
CONSISTENT_LABELS = Clause(
    "labels_are_a_consistent_underestimator",
    Subject.CODE,
    "Each representative's labels are an alpha-consistent underestimator, and none is rounded "
    "down by more than alpha.",
)
REAL_COUNT = Clause(
    "real_queries_within_bound",
    Subject.CODE,
    "It asks at most 1 + the sum over l < lg(N - 1) of min(2^l, N - 1 - 2^l, K) real queries, "
    "where K = ceil(1/alpha) - 1 (our bound).",
)
REAL_COUNT_IS_OURS = (
    "The count of real queries is ours. The paper states O(max(1/alpha, log N)), which is the same "
    "for a fixed alpha."
)
NO_CONSTANT_IS_ENOUGH = (
    "That no larger constant will do either. A finite witness can refute one constant, but not an "
    "O(). The step to every constant rests on the explicit count."
)
PRINTED_REAL_COUNT = Clause(
    "printed_real_query_count",
    Subject.CODE,
    "For one of C = 1, 2, 4 and 8, it always asks at most C max(1/alpha, log2 N) real queries.",
    Expected.REFUTED,
    unchecked=NO_CONSTANT_IS_ENOUGH,
)

_CODE = "submetric.ilvento.labelling.label_ordering"

ALG_4 = Claim(
    id="ilvento.alg-4",
    section="4.2",
    title="label by range splitting",
    statement="Ask the distances at both ends of a range of the ordering. If they differ by at "
    "most alpha, label the range with the lower; otherwise split it at its midpoint and repeat.",
    findings=(findings.SHARED_MIDPOINT,),
    uses=("ilvento.def-2", "ilvento.def-14", "ilvento.def-16"),
    code=(_CODE, "submetric.ilvento.labelling.label_ranges"),
    clauses=(
        Clause(
            "printed_form_ends",
            Subject.MODEL,
            "As printed, with a midpoint rounded down (footnote 17) or up, the algorithm never "
            "recurses forever by repeating a call that is still in progress.",
            Expected.REFUTED,
        ),
        Clause(
            "printed_form_ends_without_a_wide_gap",
            Subject.MODEL,
            "As printed, it ends if and only if no two neighbours differ by more than alpha.",
            role=Role.PRINTED,
        ),
        Clause(
            "ends_with_answers_as_labels",
            Subject.CODE,
            "The repaired algorithm ends, asks only real queries about r and none twice, and "
            "labels each individual with the last answer at or before its position in the "
            "ordering.",
        ),
    ),
)

LEMMA_13 = Claim(
    id="ilvento.lemma-13",
    section="4.2",
    title="labels: error and real queries",
    statement="From a consistent ordering, Algorithm 4 makes an alpha-submetric that keeps each "
    "distance from r up to alpha, with O((1/alpha) log N) real queries.",
    differs=REAL_COUNT_IS_OURS,
    findings=(findings.REAL_QUERY_COUNT,),
    uses=("ilvento.alg-4", "ilvento.def-13", "ilvento.lemma-8"),
    code=(_CODE, "submetric_spec.ilvento.labelling.real_query_bound"),
    clauses=(
        PRINTED_REAL_COUNT,
        NEVER_OVERESTIMATES,
        KEEPS_DISTANCES,
        CONSISTENT_LABELS,
        REAL_COUNT,
        Clause(
            "real_bound_is_attained",
            Subject.CODE,
            "It asks exactly that many when the distances have K jumps of more than alpha, spread "
            "evenly between the halves of every range.",
            role=Role.TIGHTNESS,
        ),
    ),
    note="The proof also calls the labels a threshold underestimator. They are not one, since "
    "tied individuals may get different labels (see Definition 13); nothing depends on it.",
)
