"""Rounding distances down to thresholds."""

from collections.abc import Sequence
from itertools import pairwise

from submetric_spec.claims import Claim, Clause, Expected, Subject
from submetric_spec.ilvento import findings
from submetric_spec.logic import Number, all_of, any_of, implies, is_maximum


def is_rounded_down(value: Number, distance: Number, thresholds: Sequence[Number]) -> bool:
    """Definition 17: `value` is the largest threshold that does not exceed `distance`."""
    return (
        any_of(value == t for t in thresholds)
        & (value <= distance)
        & all_of(implies(t <= distance, t <= value) for t in thresholds)
    )


def is_largest_gap(gap: Number, thresholds: Sequence[Number]) -> bool:
    """Definition 17's alpha_T, counting the gap from the top threshold to 1."""
    return is_maximum(gap, (above - below for below, above in pairwise([*thresholds, 1])))


_CODE = tuple(
    f"submetric.ilvento.rounding.{name}"
    for name in ("round_down", "largest_gap", "threshold_underestimator")
)

DEF_17 = Claim(
    id="ilvento.def-17",
    section="4",
    title="threshold underestimator",
    statement="For thresholds 0 = t_0 < ... < t_k <= 1, f(u) is the largest threshold that is at "
    "most D(r, u). alpha_T is the largest gap between neighbours in t_0, ..., t_k, 1.",
    findings=(findings.TOP_GAP,),
    uses=("ilvento.def-13",),
    code=_CODE,
    clauses=(
        Clause(
            "printed_gap_bounds_the_rounding",
            Subject.MATHEMATICS,
            "Rounding down loses at most the largest gap between neighbouring thresholds.",
            Expected.REFUTED,
        ),
        Clause(
            "rounds_down_at_the_boundary",
            Subject.CODE,
            "The predicate keeps a distance that is exactly on a threshold, and sends one just "
            "below it to the threshold before.",
        ),
        Clause(
            "takes_the_largest_threshold_below",
            Subject.CODE,
            "round_down and threshold_underestimator return the largest threshold that does not "
            "exceed the distance.",
        ),
        Clause(
            "gap_counts_the_stretch_up_to_one",
            Subject.CODE,
            "largest_gap returns alpha_T, and round_down never loses more than that.",
        ),
    ),
    note="We read the text's arg max as the largest threshold that meets its condition.",
)

LEMMA_11 = Claim(
    id="ilvento.lemma-11",
    section="4",
    title="error of threshold rounding",
    statement="Threshold rounding is an alpha_T-consistent underestimator. Its D'_r is an "
    "alpha_T-submetric of D, and contracts D_r by at most alpha_T.",
    findings=(findings.TOP_GAP,),
    uses=("ilvento.def-13", "ilvento.def-14", "ilvento.def-17", "ilvento.lemma-8"),
    code=_CODE,
    clauses=(
        Clause(
            "contracts_by_at_most_the_printed_gap",
            Subject.MATHEMATICS,
            "D_r - D'_r is at most the largest gap between neighbouring thresholds.",
            Expected.REFUTED,
        ),
        Clause(
            "is_a_consistent_underestimator",
            Subject.MATHEMATICS,
            "Rounding down meets the three conditions of Definition 13, even for the printed "
            "alpha_T, which leaves out the gap up to 1.",
        ),
        Clause(
            "never_overestimates_by_more_than_the_gap",
            Subject.MATHEMATICS,
            "D'_r is an alpha_T-submetric of D, even for the printed alpha_T.",
        ),
        Clause(
            "contracts_by_at_most_the_gap",
            Subject.MATHEMATICS,
            "D_r - D'_r <= alpha_T, once alpha_T counts the gap up to 1.",
        ),
    ),
)
