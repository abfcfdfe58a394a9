"""Consistent underestimators: distances from a representative, rounded down."""

from collections.abc import Mapping
from itertools import permutations

from submetric_spec.claims import Claim, Clause, Expected, Subject
from submetric_spec.ilvento import findings
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.logic import Distance, Number, T, absolute, all_of, between, implies


def underestimator_distance(labels: Mapping[T, Number], u: T, v: T) -> Number:
    """Definition 14: D'_r(u, v), where `labels` is f_r."""
    return absolute(labels[u] - labels[v])


def is_consistent_underestimator(
    labels: Mapping[T, Number], metric: Distance[T], representative: T, alpha: Number
) -> bool:
    """Definition 13, with its second condition repaired."""
    truth = {u: metric(representative, u) for u in labels}
    pairs = list(permutations(labels, 2))
    underestimates = all_of(between(0, labels[u], truth[u]) for u in labels)
    keeps_order = all_of(implies(truth[u] < truth[v], labels[u] <= labels[v]) for u, v in pairs)
    stretches_little = all_of(
        underestimator_distance(labels, u, v)
        <= representative_distance(metric, representative, u, v) + alpha
        for u, v in pairs
    )
    return underestimates & keeps_order & stretches_little


DEF_13 = Claim(
    id="ilvento.def-13",
    section="3",
    title="consistent underestimator",
    statement="With d(u) = D(r, u), a function f into [0, 1] is an alpha-consistent "
    "underestimator if (1) f(u) <= d(u), (2) d(u) < d(v) implies f(u) <= f(v), and (3) "
    "|f(u) - f(v)| <= |d(u) - d(v)| + alpha. Its maximum contraction is the largest value of "
    "D_r - D'_r.",
    findings=(findings.ORDER_IFF, findings.AGAINST_D),
    uses=("ilvento.def-12",),
    code=(
        "submetric_spec.ilvento.underestimators.is_consistent_underestimator",
        "submetric.ilvento.submetrics.largest_contraction",
    ),
    clauses=(
        Clause(
            "rounding_meets_the_printed_iff",
            Subject.MATHEMATICS,
            "Rounding down to thresholds gives f(u) <= f(v) if and only if d(u) <= d(v).",
            Expected.REFUTED,
            finding=findings.ORDER_IFF,
        ),
        Clause(
            "range_splitting_labels_ties_alike",
            Subject.MODEL,
            "Algorithm 1 as printed gives f(u) <= f(v) whenever d(u) <= d(v).",
            Expected.REFUTED,
            finding=findings.ORDER_IFF,
        ),
        Clause(
            "printed_contraction_is_at_most_the_gap",
            Subject.MATHEMATICS,
            "Measured against D, as printed, the maximum contraction of threshold rounding is at "
            "most alpha_T.",
            Expected.REFUTED,
            finding=findings.AGAINST_D,
        ),
        Clause(
            "accepts_each_condition_up_to_its_boundary",
            Subject.CODE,
            "The predicate accepts equality in each condition, and tied individuals with unequal "
            "labels. It rejects a small violation of any one condition, and a negative label.",
        ),
        Clause(
            "measures_the_maximum_contraction",
            Subject.CODE,
            "largest_contraction of D'_r against D_r is the largest value of D_r - D'_r.",
        ),
    ),
)

DEF_14 = Claim(
    id="ilvento.def-14",
    section="3",
    title="underestimator submetric",
    statement="For a consistent underestimator f_r, D'_r(u, v) = |f_r(u) - f_r(v)|.",
    uses=("ilvento.def-13",),
    code=("submetric.ilvento.underestimators.underestimator_submetric",),
    clauses=(
        Clause(
            "matches_stated_values",
            Subject.CODE,
            "The spec's formula and the reference give 0 for equal labels, and 1 for the labels "
            "0 and 1 either way round.",
        ),
        Clause(
            "computes_the_difference_of_labels",
            Subject.CODE,
            "At any pair, underestimator_submetric returns |f(u) - f(v)|.",
        ),
    ),
)

LEMMA_8 = Claim(
    id="ilvento.lemma-8",
    section="3",
    title="D'_r is an alpha-submetric",
    statement="If f_r is an alpha-consistent underestimator, D'_r is an alpha-submetric of D.",
    uses=("ilvento.def-4", "ilvento.def-13", "ilvento.def-14", "ilvento.lemma-1"),
    code=("submetric.ilvento.underestimators.underestimator_submetric",),
    clauses=(
        Clause(
            "never_overestimates_by_more_than_alpha",
            Subject.CODE,
            "For any r, u and v of any pseudometric and any alpha-consistent underestimator, "
            "underestimator_submetric gives a value in [0, 1] of at most D(u, v) + alpha.",
        ),
    ),
)
