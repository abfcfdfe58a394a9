"""Submetrics: distances that may contract the truth, but exceed it by at most alpha."""

from collections.abc import Collection, Mapping
from itertools import product

from submetric_spec.claims import Claim, Clause, Expected, Subject
from submetric_spec.ilvento import findings
from submetric_spec.logic import Distance, Number, T, all_of, between


def overestimates_by_at_most(estimate: Number, truth: Number, alpha: Number) -> bool:
    """Definition 4 at one pair."""
    return between(0, estimate, 1) & (estimate <= truth + alpha)


def contracts_by_at_most(estimate: Number, truth: Number, loss: Number) -> bool:
    return truth - estimate <= loss


def is_submetric(
    submetric: Distance[T], metric: Distance[T], individuals: Collection[T], alpha: Number
) -> bool:
    """Definition 4, with <= for the printed <."""
    return all_of(
        overestimates_by_at_most(submetric(u, v), metric(u, v), alpha)
        for u, v in product(individuals, repeat=2)
    )


def keeps(estimate: Number, truth: Number, fraction: Number) -> bool:
    """Definition 5 at one pair, multiplied out so that it has a meaning at distance 0."""
    return estimate >= fraction * truth


def is_nontrivial(
    submetric: Distance[T],
    metric: Distance[T],
    distribution: Mapping[T, Number],
    beta: Number,
    fraction: Number,
) -> bool:
    """Definition 5: pairs of weight at least `beta` keep `fraction` of their distance."""
    return beta <= sum(
        distribution[u] * distribution[v]
        for u, v in product(distribution, repeat=2)
        if keeps(submetric(u, v), metric(u, v), fraction)
    )


DEF_4 = Claim(
    id="ilvento.def-4",
    section="1.3",
    title="alpha-submetric",
    statement="D', with values in [0, 1], is an alpha-submetric of D if D'(u, v) <= D(u, v) + "
    "alpha for all u and v.",
    findings=(findings.STRICT_SUBMETRIC,),
    code=(
        "submetric_spec.ilvento.submetrics.is_submetric",
        "submetric.ilvento.submetrics.largest_overestimate",
    ),
    clauses=(
        Clause(
            "strict_form_admits_a_0_submetric",
            Subject.MATHEMATICS,
            "With the printed <, a metric is a 0-submetric of itself.",
            Expected.REFUTED,
        ),
        Clause(
            "accepts_an_overestimate_up_to_alpha",
            Subject.CODE,
            "The predicate accepts 0 and D + alpha. It rejects anything more at one ordered "
            "pair, the diagonal included, and any value outside [0, 1].",
        ),
        Clause(
            "measures_the_least_alpha",
            Subject.CODE,
            "largest_overestimate returns the least alpha >= 0 that the predicate accepts.",
        ),
    ),
)

DEF_5 = Claim(
    id="ilvento.def-5",
    section="1.3",
    title="(beta, c)-nontrivial",
    statement="D' is (beta, c)-nontrivial for a distribution if two independent draws u and v "
    "have D'(u, v) >= c D(u, v) with probability at least beta.",
    findings=(findings.ZERO_DISTANCE,),
    uses=("ilvento.def-4",),
    code=(
        "submetric_spec.ilvento.submetrics.is_nontrivial",
        "submetric.ilvento.submetrics.nontriviality",
    ),
    clauses=(
        Clause(
            "printed_ratio_is_defined",
            Subject.MATHEMATICS,
            "The printed ratio D'(u, v) / D(u, v) is defined for every pair that can be drawn.",
            Expected.REFUTED,
        ),
        Clause(
            "accepts_exactly_beta_and_c",
            Subject.CODE,
            "The predicate accepts a pair that keeps exactly c and a weight of exactly beta, "
            "and rejects a little more of either. Pairs at distance 0 count as kept.",
        ),
        Clause(
            "measures_the_largest_beta",
            Subject.CODE,
            "At c = 0, 1/3 and 1, under a uniform and an uneven distribution, nontriviality "
            "returns the largest beta that the predicate accepts.",
        ),
    ),
)

PROP_9 = Claim(
    id="ilvento.prop-9",
    section="3",
    title="subtracting alpha",
    statement="If D' is an alpha-submetric of D, then max(0, D' - alpha) is a 0-submetric of D.",
    uses=("ilvento.def-4",),
    code=("submetric.ilvento.submetrics.subtract_alpha",),
    clauses=(
        Clause(
            "never_overestimates",
            Subject.CODE,
            "At any pair, subtract_alpha turns an alpha-submetric into a 0-submetric.",
        ),
        Clause(
            "subtracts_no_more_than_alpha",
            Subject.CODE,
            "At any pair, its value is exactly max(0, D' - alpha).",
        ),
    ),
    note="The result need not obey the triangle inequality. Where a chain of steps of at most "
    "alpha joins two individuals, a classifier that is fair under it must treat them alike.",
)
