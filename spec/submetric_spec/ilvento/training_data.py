"""Labelling a training sample through the arbiter."""

from submetric_spec.claims import Claim, Clause, Expected, Subject
from submetric_spec.ilvento import findings
from submetric_spec.ilvento.many_representatives import quad_query_bound
from submetric_spec.ilvento.ordering import lg, triplet_query_bound


def training_query_bounds(samples: int, representatives: int, thresholds: int) -> dict[str, int]:
    """Our explicit form of Theorem 20: the most queries of each kind. `thresholds` counts 0.

    >>> training_query_bounds(samples=1000, representatives=8, thresholds=10)
    {'real': 117, 'triplet': 71816, 'quad': 23993}
    """
    return {
        "real": (thresholds - 1) * lg(representatives * samples + 1),
        "triplet": representatives * triplet_query_bound(samples + 1),
        "quad": quad_query_bound(samples + 1, representatives),
    }


THM_20 = Claim(
    id="ilvento.thm-20",
    section="6.5.1",
    title="queries for the training data",
    statement="One sample of n individuals can be labelled exactly, for every representative and "
    "threshold, with O(|T| log(|R| n)) real queries, O(|R| n log n) triplet queries and "
    "O(|R| n log |R|) quad queries.",
    differs="The algorithm is ours: it finds each threshold by binary search, where the paper's "
    "proof rounds by Theorem 15. The paper's count of real queries has no |T|, which it holds "
    "constant.",
    findings=(findings.ROUNDED_LABELS, findings.THRESHOLD_COUNT),
    uses=("ilvento.alg-3", "ilvento.alg-5", "ilvento.def-18"),
    code=(
        "submetric.ilvento.training_data.label_sample",
        "submetric_spec.ilvento.training_data.training_query_bounds",
    ),
    clauses=(
        Clause(
            "rounded_labels_determine_the_training_labels",
            Subject.CODE,
            "The queries and answers of Algorithm 5, with alpha set to the gap between thresholds, "
            "determine every threshold label.",
            Expected.REFUTED,
            finding=findings.ROUNDED_LABELS,
        ),
        Clause(
            "printed_shares_meet_the_union_bound",
            Subject.MATHEMATICS,
            "With the proof's epsilon_t = epsilon alpha / (2 |R|), the errors of the threshold "
            "learners that can affect a vote, at both members of a pair, add up to at most "
            "epsilon.",
            Expected.REFUTED,
            finding=findings.THRESHOLD_COUNT,
        ),
        Clause(
            "labels_are_exact",
            Subject.CODE,
            "label_sample rounds each distance from a representative to the sample down to a "
            "threshold, which gives every threshold label.",
        ),
        Clause(
            "queries_within_bounds",
            Subject.CODE,
            "It asks at most (|T| - 1) lg(|R| n + 1) real queries, and the triplet and quad "
            "queries of Theorem 15 for n + 1 individuals (our bounds).",
        ),
    ),
)
