"""Labelling with a relaxed arbiter, by grouping what is too close to call."""

from bisect import bisect_left
from dataclasses import replace

from submetric_spec.claims import Claim, Clause, Expected, Role, Subject
from submetric_spec.ilvento import findings
from submetric_spec.ilvento.ordering import lg
from submetric_spec.logic import Number, absolute


def is_roughly_labelled(label: Number, distance: Number, alpha_h: Number) -> bool:
    """One alpha_h is for the gap to the first member of the group, and one for that one's noise."""
    return (label >= 0) & (label <= 1) & (absolute(label - distance) < 2 * alpha_h)


def most_groups(pairs: int, alpha_l: Number) -> int:
    """P, the smaller of `pairs` + 1 and 1/alpha_l rounded up. One group is that of distance 0."""
    return bisect_left(range(pairs + 1), True, key=lambda gaps: bool(gaps * alpha_l >= 1))


def grouping_query_bounds(pairs: int, alpha_l: Number) -> dict[str, int]:
    """Our explicit form of Theorems 21, 22 and 27, for this many pairs (r, u) with u not r.

    >>> grouping_query_bounds(pairs=1000, alpha_l=0.05)
    {'real': 19, 'relative': 5000}
    """
    groups = most_groups(pairs, alpha_l)
    return {"real": groups - 1, "relative": pairs * lg(groups + 1)}


_ONE = "submetric.ilvento.grouping.group_then_label"
_MANY = "submetric.ilvento.grouping.group_pairs_then_label"
_FRONT_DOOR = "submetric.learning.learn_relaxed_submetric"
_BOUNDS = "submetric_spec.ilvento.grouping.grouping_query_bounds"

_ENDS = Clause(
    "printed_form_ends", Subject.MODEL, "As printed, it ends with a result.", Expected.REFUTED
)
_LABELS = Clause(
    "labels_are_within_2_alpha_h",
    Subject.CODE,
    "With any legal arbiter, each label is in [0, 1] and less than 2 alpha_H from the distance. A "
    "representative's own is 0, and there is no warning.",
)
_ANY_ANSWERS = Clause(
    "ends_whatever_the_answers",
    Subject.CODE,
    "Whatever the arbiter answers, legal or not, everyone still gets a label in [0, 1], after at "
    "most one real query and one binary search for each pair (r, u).",
)

ALG_9 = Claim(
    id="ilvento.alg-9",
    section="7.1",
    title="group, then label",
    statement="Insert each individual into a sorted list by binary search, unless it is too close "
    "to call against a member, whose group it then joins. Ask a real query about each group's "
    "first member, called its leader, and give the answer to the whole group.",
    differs="We clamp each answer to [0, 1], and label r's own group 0 without asking.",
    findings=(findings.BINARY_INSERT,),
    uses=("ilvento.alg-3", "ilvento.def-19", "ilvento.def-20"),
    code=(_ONE, "submetric.ilvento.grouping.insert_or_join"),
    clauses=(
        _ENDS,
        Clause(
            "printed_insertion_keeps_the_order",
            Subject.MODEL,
            "With only its search repaired, the list stays sorted.",
            Expected.REFUTED,
        ),
        _LABELS,
        Clause(
            "one_insertion_keeps_leaders_apart",
            Subject.CODE,
            "If each leader is more than alpha_L farther from r than the one before, that still "
            "holds after an insertion, however the arbiter answers in the grey zone. An individual "
            "who joins a group differs from its leader by less than alpha_H in distance from r.",
        ),
        Clause(
            "the_search_keeps_its_invariant",
            Subject.MODEL,
            "In a list of any length, the leaders just outside the range still to be searched are "
            "more than alpha_L below and above the new individual. Each answer other than too "
            "close to call shrinks that range. So the clause before holds for every size.",
        ),
        _ANY_ANSWERS,
    ),
    note="The printed recursion passes (r, x) for x.",
)

ALG_10 = Claim(
    id="ilvento.alg-10",
    section="7.1",
    title="group pairs, then label",
    statement="Do the same with quad queries, in one list for all the pairs of a representative "
    "and an individual. Return the maxmerge of the representatives' submetrics.",
    differs="We clamp each answer to [0, 1], and label the group of the pairs (r, r) 0 without "
    "asking.",
    findings=(findings.BINARY_INSERT,),
    uses=("ilvento.alg-9", "ilvento.def-21", "ilvento.cor-10.1"),
    code=(_MANY,),
    clauses=(_ENDS, _LABELS, _ANY_ANSWERS),
    note="The printed recursion calls BinaryInsert where it means itself.",
)

_GUARANTEES = (
    Clause(
        "is_a_4_alpha_h_submetric",
        Subject.CODE,
        "With any legal arbiter, no pair is overestimated by more than the result's alpha, which "
        "is 4 alpha_H.",
    ),
    Clause(
        "keeps_distances_up_to_4_alpha_h",
        Subject.CODE,
        "For each representative r, the result is at least D_r - 4 alpha_H at every pair, and at "
        "least D - 2 alpha_H at a pair that contains r.",
    ),
    Clause(
        "queries_within_bounds",
        Subject.CODE,
        "Let P be 1/alpha_L rounded up, or one more than the number of pairs (r, u) if that is "
        "less. It asks at most P - 1 real queries, and lg(P + 1) relative ones for each pair, all "
        "of the kind that the theorem names (our bounds).",
    ),
)
_NEEDS_ALPHA_L = "At alpha_L = 0 the error bound still holds, but each pair may cost a real query."

THM_21 = Claim(
    id="ilvento.thm-21",
    section="7.1",
    title="Algorithm 9: error and queries",
    statement="Algorithm 9 makes a 4 alpha_H-submetric that keeps each distance from r up to that "
    "error, with O(1/alpha_L) real queries and O(N log(1/alpha_L)) triplet queries.",
    uses=("ilvento.alg-9",),
    code=(_FRONT_DOOR, _BOUNDS, "submetric.ilvento.noise.grouping_instance"),
    clauses=(
        *_GUARANTEES,
        Clause(
            "rough_labels_give_the_error",
            Subject.MATHEMATICS,
            "In a universe of any size, if u and v are each less than alpha_H from a leader whose "
            "noise is at most alpha_H, then D'_r(u, v) is less than 4 alpha_H from D_r(u, v).",
        ),
        Clause(
            "four_alpha_h_is_tight",
            Subject.CODE,
            "For alpha_H up to 1/4, and any error strictly between 4 alpha_L and 4 alpha_H, a "
            "legal arbiter makes it put two individuals at distance 0 that far apart, in a "
            "universe of five.",
            role=Role.TIGHTNESS,
        ),
    ),
    note=_NEEDS_ALPHA_L + " The text's error of 'at least' 4 alpha_H is a worst case, which is "
    "approached but never reached. A false bound of 3 alpha_H first fails at five individuals.",
)

THM_22 = replace(
    THM_21,
    id="ilvento.thm-22",
    title="Algorithm 10: error and queries",
    statement="For a set R of representatives, a 4 alpha_H-submetric that keeps each distance from "
    "them up to that error takes O(1/alpha_L) real queries and O(|R| N log(1/alpha_L)) quad "
    "queries.",
    uses=("ilvento.alg-10", "ilvento.thm-21"),
    code=(_MANY, _FRONT_DOOR, _BOUNDS),
    clauses=_GUARANTEES,
    note=_NEEDS_ALPHA_L,
)
