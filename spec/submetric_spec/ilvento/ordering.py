"""Ordering individuals by their distance from a representative."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from submetric_spec.claims import Claim, Clause, Expected, Role, Subject
from submetric_spec.ilvento import findings
from submetric_spec.logic import Distance, T, all_of


def is_consistent_ordering(
    ordering: Sequence[T], metric: Distance[T], representative: T, individuals: Collection[T]
) -> bool:
    """Definition 16: everyone once, the representative first, then by distance from it."""
    if Counter(ordering) != Counter(iter(individuals)) or ordering[0] != representative:
        return False
    return all_of(
        metric(representative, x) <= metric(representative, y) for x, y in pairwise(ordering)
    )


def lg(count: int) -> int:
    """The base 2 logarithm of a positive integer, rounded up."""
    return (count - 1).bit_length()


def insertion_cost(items: int) -> int:
    """The most comparisons that sorting by binary insertion makes: lg 1 + ... + lg `items`.

    >>> [insertion_cost(items) for items in range(7)]
    [0, 0, 1, 3, 5, 8, 11]
    """
    return items * lg(items) - (1 << lg(items)) + 1 if items else 0


def triplet_query_bound(size: int) -> int:
    """Our explicit form of Lemma 12's O(N log N). The representative's position is known."""
    return insertion_cost(size - 1)


_CODE = "submetric.ilvento.ordering.order_by_distance"

TRIPLET_COUNT = Clause(
    "triplet_queries_within_bound",
    Subject.CODE,
    "It asks at most lg 1 + ... + lg(N - 1) triplet queries for each representative, where lg is "
    "log2 rounded up (our bound).",
)
ONLY_TRIPLETS = replace(
    TRIPLET_COUNT,
    sentence="It asks no quad query, and at most lg 1 + ... + lg(N - 1) triplet queries, where lg "
    "is log2 rounded up (our bound).",
)

DEF_16 = Claim(
    id="ilvento.def-16",
    section="4",
    title="consistent ordering",
    statement="An ordering of U is consistent with r if it starts with r and the distance from r "
    "never falls along it.",
    code=("submetric_spec.ilvento.ordering.is_consistent_ordering",),
    clauses=(
        Clause(
            "accepts_ties_in_any_order",
            Subject.CODE,
            "The predicate accepts tied individuals either way round. It rejects the smallest "
            "inversion, an ordering that starts with someone else at distance 0 from r, and anyone "
            "missing or repeated.",
        ),
    ),
)

ALG_3 = Claim(
    id="ilvento.alg-3",
    section="4.1",
    title="order by triplet queries",
    statement="Start with r, and insert each other individual by binary search, with a triplet "
    "query as the comparison.",
    findings=(findings.BINARY_INSERT,),
    uses=("ilvento.def-3", "ilvento.def-16"),
    code=(_CODE,),
    clauses=(
        Clause(
            "printed_form_ends",
            Subject.MODEL,
            "As printed, the algorithm never recurses forever by repeating a call that is still in "
            "progress.",
            Expected.REFUTED,
        ),
        Clause(
            "printed_insertion_keeps_the_order",
            Subject.MODEL,
            "With only its search repaired (r skipped, e the last position, mid halfway from b to "
            "e, and recursion on (mid + 1, e)), inserting at b + 1 or b - 1 gives a consistent "
            "ordering.",
            Expected.REFUTED,
        ),
        Clause(
            "ends_with_a_stable_ordering",
            Subject.CODE,
            "The repaired algorithm ends, asks only triplet queries about r, lists everyone "
            "once with r first, and leaves ties in their input order.",
        ),
    ),
    note="The printed loop would insert r twice, and the recursion passes (r, x) for x.",
)

LEMMA_12 = Claim(
    id="ilvento.lemma-12",
    section="4.1",
    title="the ordering is right, and cheap",
    statement="Algorithm 3 returns a consistent ordering from O(N log N) triplet queries.",
    uses=("ilvento.alg-3", "ilvento.def-16"),
    code=(_CODE, "submetric_spec.ilvento.ordering.triplet_query_bound"),
    clauses=(
        Clause("ordering_is_consistent", Subject.CODE, "The result is a consistent ordering."),
        replace(
            TRIPLET_COUNT,
            sentence="It asks no real or quad query, and at most lg 1 + ... + lg(N - 1) triplet "
            "queries, where lg is log2 rounded up (our bound).",
        ),
        Clause(
            "triplet_bound_is_attained",
            Subject.CODE,
            "An input that lists the individuals farthest first takes exactly that many queries.",
            role=Role.TIGHTNESS,
        ),
    ),
    note="The lemma is about Algorithm 3 as repaired; the printed one returns nothing.",
)
