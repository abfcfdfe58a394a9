"""How many real queries any algorithm needs. The result is ours, not the paper's."""

from fractions import Fraction
from math import ceil

from submetric_spec.claims import Claim, Clause, Role, Subject
from submetric_spec.ilvento.ordering import lg
from submetric_spec.logic import Number


def hidden_jumps(size: int, alpha: Number) -> tuple[int, int]:
    """The construction's shape: k groups of m individuals, each group with one jump to find."""
    if not 0 < alpha < Fraction(1, 4):
        raise ValueError(f"alpha must be above 0 and below 1/4 for a jump to fit, not {alpha}")
    if size < 2:
        raise ValueError(f"size must be at least 2, not {size}")
    groups = min(ceil(1 / (4 * Fraction(alpha))) - 1, size - 1)
    return groups, (size - 1) // groups


def real_query_lower_bound(size: int, alpha: Number) -> int:
    """k lg(m + 1): the real queries that every deterministic algorithm asks on some instance.

    >>> real_query_lower_bound(257, Fraction(1, 8))
    9
    """
    groups, members = hidden_jumps(size, alpha)
    return groups * lg(members + 1)


LOWER_BOUND = Claim(
    id="ext.real-query-lower-bound",
    section=None,
    title="real queries that anyone needs",
    statement="For 0 < alpha < 1/4, let k = min(ceil(1/(4 alpha)) - 1, N - 1) and m = "
    "floor((N - 1)/k). Every deterministic algorithm that labels each distance from r to within "
    "alpha, above or below, asks at least k lg(m + 1) real queries on some metric, even if "
    "triplet and quad queries are free.",
    uses=("ilvento.def-2", "ilvento.def-3", "ilvento.def-11"),
    code=(
        "submetric.ilvento.lower_bound.hard_instance",
        "submetric.ilvento.lower_bound.Adversary",
        "submetric_spec.ilvento.lower_bound.real_query_lower_bound",
    ),
    clauses=(
        Clause(
            "instances_are_metrics",
            Subject.CODE,
            "Each of the (m + 1)^k instances obeys the triangle inequality.",
        ),
        Clause(
            "relative_queries_reveal_nothing",
            Subject.CODE,
            "Every triplet and quad query has the same answer in all the instances.",
        ),
        Clause(
            "no_labels_fit_two_instances",
            Subject.CODE,
            "Any two instances differ by more than 2 alpha in some distance from r.",
        ),
        Clause(
            "best_decision_tree_matches_the_bound",
            Subject.CODE,
            "The shallowest tree of real queries that tells the instances apart has depth "
            "exactly k lg(m + 1).",
            unchecked="'Every algorithm', beyond the sizes searched: a real query concerns only "
            "one group, and an adversary can always answer so that half of the m + 1 positions of "
            "that group's jump remain possible.",
        ),
        Clause(
            "the_adversary_keeps_half_of_the_instances",
            Subject.CODE,
            "In several orders of all real queries, Adversary answers each so that at least half "
            "of the instances that fitted its answers still do. It names the one with the earliest "
            "jumps, and is settled just when no other is left. Its quad answers are true.",
            role=Role.EXAMPLE,
        ),
        Clause(
            "the_adversary_forces_the_bound",
            Subject.CODE,
            "Against Adversary, an arbiter that reveals the jumps as late as it can, Algorithm 1 "
            "and a binary search in each group both ask at least k lg(m + 1) real queries. Every "
            "answer is true of the one instance that remains, and after fewer queries more than "
            "one remains.",
            role=Role.EXAMPLE,
        ),
    ),
    note="The bound is on the worst case. It does not cover randomised algorithms.",
)
