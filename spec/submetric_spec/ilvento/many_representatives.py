"""Merging several representatives' orderings, so that one labelling serves them all."""

from submetric_spec.claims import Claim, Clause, Expected, Role, Subject
from submetric_spec.ilvento import findings
from submetric_spec.ilvento.labelling import (
    CONSISTENT_LABELS,
    KEEPS_DISTANCES,
    NEVER_OVERESTIMATES,
    splitting_cost,
)
from submetric_spec.ilvento.ordering import TRIPLET_COUNT, insertion_cost, lg
from submetric_spec.logic import Number


def quad_query_bound(size: int, representatives: int) -> int:
    """Our explicit form of Theorem 15's count of quad queries.

    The first pair of each ordering is sorted by binary insertion. Each later pair is inserted
    among at most `representatives` - 1 others.
    """
    if size == 1:
        return 0
    return insertion_cost(representatives) + representatives * (size - 2) * lg(representatives)


def merged_real_query_bound(size: int, representatives: int, alpha: Number) -> int:
    """Our explicit form of Theorem 15's count of real queries: one list of all the pairs."""
    return splitting_cost(representatives * (size - 1), alpha)


_MODULE = "submetric.ilvento.many_representatives"

ALG_5 = Claim(
    id="ilvento.alg-5",
    section="4.2",
    title="merge orderings, label once",
    statement="Merge the representatives' orderings by quad queries into one list of "
    "(representative, individual) pairs, label it as Algorithm 4 does, and take the maxmerge.",
    differs="We leave out the pairs (r, r), whose distance is known.",
    findings=(findings.BINARY_INSERT, findings.MERGE_LOOP, findings.SHARED_MIDPOINT),
    uses=("ilvento.alg-4", "ilvento.def-11", "ilvento.def-15"),
    code=(f"{_MODULE}.merge_orderings", f"{_MODULE}.label_orderings"),
    clauses=(
        Clause(
            "printed_form_ends",
            Subject.MODEL,
            "As printed, the merge never recurses forever by repeating a call that is still in "
            "progress.",
            Expected.REFUTED,
            finding=findings.BINARY_INSERT,
        ),
        Clause(
            "printed_merge_keeps_every_pair",
            Subject.MODEL,
            "With only its search repaired, the merge outputs every pair of a representative and "
            "another individual, whether its loop runs while all orderings have members left or "
            "while any has.",
            Expected.REFUTED,
            finding=findings.MERGE_LOOP,
        ),
        Clause(
            "merges_every_pair_in_order",
            Subject.CODE,
            "The repaired merge ends, asks only quad queries, and lists each pair of a "
            "representative and another individual once, by distance.",
        ),
        CONSISTENT_LABELS,
    ),
    note="Line 40 passes r where R is meant.",
)

THM_15 = Claim(
    id="ilvento.thm-15",
    section="4.2",
    title="many representatives",
    statement="Algorithms 3 and 5 make an alpha-submetric that keeps each distance from R up to "
    "alpha, with O((1/alpha) log(|R| N)) real queries, at most |R| N lg N triplet queries and at "
    "most |R| N lg |R| quad queries.",
    differs="The paper holds alpha constant, and so states O(log(|R| N)) real queries. The factor "
    "1/alpha is ours.",
    uses=("ilvento.alg-5", "ilvento.cor-10.2", "ilvento.lemma-12", "ilvento.lemma-13"),
    code=(
        f"{_MODULE}.order_merge_label",
        "submetric.learning.learn_submetric",
        "submetric_spec.ilvento.many_representatives.merged_real_query_bound",
        "submetric_spec.ilvento.many_representatives.quad_query_bound",
    ),
    clauses=(
        NEVER_OVERESTIMATES,
        KEEPS_DISTANCES,
        Clause(
            "real_queries_within_bound",
            Subject.CODE,
            "With M = |R| (N - 1) pairs, it asks at most 2 + the sum over l < lg(M - 1) of "
            "min(2^l, M - 1 - 2^l, K) real queries, where K = ceil(1/alpha) - 1 (our bound).",
        ),
        TRIPLET_COUNT,
        Clause(
            "quad_queries_within_bound",
            Subject.CODE,
            "It asks at most lg 1 + ... + lg |R| + (M - |R|) lg |R| quad queries (our bound).",
        ),
        Clause(
            "relative_bounds_are_within_the_printed_counts",
            Subject.MATHEMATICS,
            "Our bounds come to at most |R| N lg N triplet queries and |R| N lg |R| quad queries.",
        ),
        Clause(
            "real_bound_is_attained",
            Subject.CODE,
            "An instance takes exactly that many real queries, with one representative, and with "
            "two when N - 1 is a power of two and K < N - 1.",
            role=Role.TIGHTNESS,
        ),
        Clause(
            "relative_bounds_are_attained",
            Subject.CODE,
            "An instance takes exactly that many triplet queries, and one takes exactly that "
            "many quad queries when |R| is a power of two.",
            role=Role.TIGHTNESS,
        ),
    ),
    note="The counts of triplet and quad queries have no O(), and we read their log as lg, which "
    "is log2 rounded up. The sentence before the theorem writes REAL for TRIPLET and QUAD.",
)
