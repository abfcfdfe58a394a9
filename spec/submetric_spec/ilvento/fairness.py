"""Individual fairness, and what a submetric does and does not preserve of it."""

from collections.abc import Collection
from itertools import product

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Distance, Number, T, all_of


def is_individually_fair(
    outcome_gap: Distance[T], metric: Distance[T], individuals: Collection[T], slack: Number = 0
) -> bool:
    """Definition 1, where `outcome_gap(u, v)` is d(C(u), C(v)); `slack` is section 1.3's error."""
    return all_of(
        outcome_gap(u, v) <= metric(u, v) + slack for u, v in product(individuals, repeat=2)
    )


DEF_1 = Claim(
    id="ilvento.def-1",
    section="1",
    title="individual fairness",
    statement="A randomised classifier C is individually fair under D if d(C(u), C(v)) <= D(u, v) "
    "for all u and v, where d is a distance between distributions over outcomes.",
    code=(
        "submetric_spec.ilvento.fairness.is_individually_fair",
        "submetric.ilvento.fairness.unfair_pairs",
        "submetric.ilvento.fairness.total_variation",
    ),
    clauses=(
        Clause(
            "accepts_a_gap_up_to_the_distance",
            Subject.CODE,
            "The predicate accepts outcomes exactly D(u, v) apart, and rejects one pair that is "
            "any farther apart, even a pair at distance 0.",
        ),
        Clause(
            "finds_exactly_the_unfair_pairs",
            Subject.CODE,
            "For a binary classifier under total variation, unfair_pairs lists a pair if and "
            "only if its two probabilities differ by more than its distance.",
        ),
        Clause(
            "total_variation_is_the_largest_gap_of_an_event",
            Subject.CODE,
            "total_variation is the most by which two distributions differ on a set of outcomes.",
        ),
    ),
    note="D may be a pseudometric. Footnote 7 lets it break the triangle inequality too, which "
    "this definition allows but Lemma 1 does not.",
)

SEC_1_3 = Claim(
    id="ilvento.sec-1.3",
    section="1.3",
    title="fair under a submetric is fair",
    statement="A classifier that is fair under an alpha-submetric of D is fair under D, up to "
    "alpha.",
    uses=("ilvento.def-1", "ilvento.def-4"),
    code=("submetric_spec.ilvento.fairness.is_individually_fair",),
    clauses=(
        Clause(
            "fairness_carries_over_up_to_alpha",
            Subject.MATHEMATICS,
            "If D' is an alpha-submetric of D and d(C(u), C(v)) <= D'(u, v) for a pair, then "
            "d(C(u), C(v)) <= D(u, v) + alpha.",
        ),
    ),
)

SEC_8_6 = Claim(
    id="ilvento.sec-8.6",
    section="8.6",
    title="relative judgments may be lost",
    statement="A submetric may reverse a triplet on which every arbiter agrees, unless it keeps "
    "distances well enough. No binary classifier keeps three individuals equally far apart.",
    uses=("ilvento.def-1", "ilvento.def-3", "ilvento.def-12"),
    code=("submetric.ilvento.representatives.representative_submetric",),
    clauses=(
        Clause(
            "a_submetric_can_reverse_a_triplet",
            Subject.CODE,
            "On the line with r = 1/2, a = 0, b = 1/4 and c = 1, b is closer to a than c is, and "
            "the 0-submetric D_r says the opposite.",
        ),
        Clause(
            "a_clear_triplet_survives",
            Subject.MATHEMATICS,
            "If D' overestimates by at most alpha and contracts by at most c, it keeps every "
            "triplet whose two distances differ by more than alpha + c (our bound).",
        ),
        Clause(
            "no_binary_classifier_keeps_three_equal_distances",
            Subject.MATHEMATICS,
            "Three distributions over two outcomes that are equally far apart in total "
            "variation are all the same.",
        ),
    ),
    note="The text names no distance on outcomes; we take total variation. A constant classifier "
    "keeps three gaps equal at 0, which we do not count as keeping them.",
)
