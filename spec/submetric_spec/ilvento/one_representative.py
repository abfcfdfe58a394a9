"""Ordering and labelling together, for one representative."""

from submetric_spec.claims import Claim, Clause, Expected, Role, Subject
from submetric_spec.ilvento import findings, labelling
from submetric_spec.ilvento.ordering import ONLY_TRIPLETS

_CODE = "submetric.ilvento.one_representative.order_then_label"

ALG_1 = Claim(
    id="ilvento.alg-1",
    section="1.4",
    title="order, then label",
    statement="Order everyone by distance from r with triplet queries. Halve the ordering until "
    "each range is at most alpha wide, and label each range with its lowest distance.",
    uses=("ilvento.alg-3", "ilvento.alg-4"),
    code=(_CODE,),
    clauses=(
        Clause(
            "printed_outline_rounds_by_at_most_alpha",
            Subject.MODEL,
            "Given the ordering, the outline as printed, with halves that do not overlap, ends "
            "and rounds each distance down by at most alpha.",
        ),
        labelling.CONSISTENT_LABELS,
    ),
    note="Algorithm 1 is an outline, and footnote 9 leaves its details to Algorithms 3 and 4. We "
    "implement those two, repaired. So the two halves of a range share their midpoint, which saves "
    "a query.",
)

THM_2 = Claim(
    id="ilvento.thm-2",
    section="1.4",
    title="Algorithm 1: error and queries",
    statement="Algorithm 1 makes an alpha-submetric that keeps each distance from r up to alpha, "
    "with O((1/alpha) log N) real queries and O(N log N) triplet queries.",
    differs=labelling.REAL_COUNT_IS_OURS,
    findings=(findings.REAL_QUERY_COUNT,),
    uses=("ilvento.alg-1", "ilvento.lemma-12", "ilvento.lemma-13"),
    code=(_CODE,),
    clauses=(
        labelling.PRINTED_REAL_COUNT,
        labelling.NEVER_OVERESTIMATES,
        labelling.KEEPS_DISTANCES,
        labelling.REAL_COUNT,
        ONLY_TRIPLETS,
        Clause(
            "both_bounds_are_attained",
            Subject.CODE,
            "One instance takes exactly that many real queries and that many triplet queries.",
            role=Role.TIGHTNESS,
        ),
    ),
)

THM_14 = Claim(
    id="ilvento.thm-14",
    section="4.2",
    title="one representative",
    statement="Real and triplet queries suffice to make an alpha-submetric that keeps each "
    "distance from r up to alpha: O((1/alpha) log N) of the first and O(N log N) of the second. "
    "learn_submetric does so, given one representative.",
    differs=labelling.REAL_COUNT_IS_OURS,
    findings=(findings.REAL_QUERY_COUNT,),
    uses=("ilvento.lemma-12", "ilvento.lemma-13", "ext.real-query-lower-bound"),
    code=("submetric.learning.learn_submetric",),
    clauses=(
        Clause(
            "printed_real_query_count",
            Subject.MATHEMATICS,
            "For one of C = 1, 2, 4 and 8, C max(1/alpha, log2 N) is never below the number of "
            "real queries that every deterministic algorithm needs.",
            Expected.REFUTED,
            unchecked=labelling.NO_CONSTANT_IS_ENOUGH
            + " The witnesses rest on ext.real-query-lower-bound.",
        ),
        labelling.NEVER_OVERESTIMATES,
        labelling.KEEPS_DISTANCES,
        labelling.REAL_COUNT,
        ONLY_TRIPLETS,
    ),
)
