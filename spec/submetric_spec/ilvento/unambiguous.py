"""Training labels from a relaxed arbiter, without those that its error could have flipped."""

from submetric_spec.claims import Claim, Clause, Expected, Subject
from submetric_spec.ilvento import findings
from submetric_spec.logic import Number, absolute


def is_unambiguous(label: Number, threshold: Number, alpha_h: Number) -> bool:
    """Definition 22's rule, which goes by the noisy label."""
    return absolute(label - threshold) > 2 * alpha_h


def is_clear(distance: Number, threshold: Number, alpha_h: Number) -> bool:
    """Whether the true distance is so far from the threshold that any label is unambiguous."""
    return absolute(distance - threshold) >= 4 * alpha_h


_LABELS = "submetric.ilvento.unambiguous.unambiguous_labels"

DEF_22 = Claim(
    id="ilvento.def-22",
    section="7.2",
    title="unambiguous threshold distribution",
    statement="An example is unambiguous for a threshold if its noisy label is more than 2 alpha_H "
    "from it. An individual is clear of the threshold if its true distance is 4 alpha_H or more "
    "from it. A learner is trained on the unambiguous examples, and only its errors on clear "
    "individuals count.",
    differs="The rule for which examples to keep is the paper's. The clear individuals are ours, "
    "and replace its renormalised distribution.",
    findings=(findings.DEPENDENT_EXAMPLES,),
    uses=("ilvento.alg-10",),
    code=tuple(f"{__name__}.{name}" for name in ("is_unambiguous", "is_clear")),
    clauses=(
        Clause(
            "printed_rule_fixes_a_distribution",
            Subject.MODEL,
            "With one arbiter, whether an individual is kept does not depend on the order of the "
            "sample. That must hold if the examples kept are independent draws of one "
            "distribution.",
            Expected.REFUTED,
        ),
        Clause(
            "bands_end_where_stated",
            Subject.CODE,
            "A label is unambiguous if and only if it is outside the closed band of 2 alpha_H "
            "either way. A distance is clear if and only if it is outside the open band of 4 "
            "alpha_H either way.",
        ),
        Clause(
            "the_clear_are_kept_and_the_kept_are_right",
            Subject.CODE,
            "With any label less than 2 alpha_H from the distance, a clear individual is "
            "unambiguous. An unambiguous individual's distance and label are on the same side of "
            "the threshold.",
        ),
    ),
)

ALG_11 = Claim(
    id="ilvento.alg-11",
    section="7.2",
    title="GenerateLabels",
    statement="Label a sample by Algorithm 10. For each representative and threshold, keep the "
    "unambiguous examples, each marked with the side of the threshold that its label is on.",
    findings=(findings.SWAPPED_LABELS,),
    uses=("ilvento.alg-10", "ilvento.def-18", "ilvento.def-22"),
    code=(_LABELS,),
    clauses=(
        Clause(
            "printed_labels_are_the_threshold_function",
            Subject.MODEL,
            "As printed, with exact distances, each example is labelled as Definition 18 says.",
            Expected.REFUTED,
        ),
        Clause(
            "labels_are_true_and_the_clear_are_kept",
            Subject.CODE,
            "With any legal arbiter, each example kept has its true label. Each draw that is clear "
            "of the threshold (Definition 22) is kept, in the sample's order.",
        ),
    ),
)

LEMMA_24 = Claim(
    id="ilvento.lemma-24",
    section="7.2",
    title="enough unambiguous labels",
    statement="Say that a threshold has too few examples if it keeps fewer than m. If thresholds "
    "are more than 4 alpha_H apart, 2m - 1 samples leave at most one of them with too few, for "
    "each representative. If they are more than 2 alpha_H apart, 3m samples leave at most two with "
    "too few, and those are adjacent.",
    differs="The paper states that 3m samples leave at most one threshold with too few examples, "
    "at a spacing of 2 alpha_H. Both counts here are ours, and we do not state that the examples "
    "are independent draws.",
    findings=(findings.OVERLAPPING_BANDS, findings.DEPENDENT_EXAMPLES),
    uses=("ilvento.alg-11",),
    code=(_LABELS,),
    clauses=(
        Clause(
            "printed_spacing_leaves_at_most_one_with_too_few",
            Subject.CODE,
            "With thresholds more than 2 alpha_H apart, 3m samples leave at most one of them with "
            "too few examples.",
            Expected.REFUTED,
            finding=findings.OVERLAPPING_BANDS,
        ),
        Clause(
            "thresholds_with_too_few_examples_are_close",
            Subject.MATHEMATICS,
            "For any m and 2m - 1 samples or more, if two thresholds have too few examples, then "
            "some example is left out by both. So they are at most 4 alpha_H apart, and under the "
            "printed spacing no third lies between them.",
        ),
        Clause(
            "wide_spacing_leaves_at_most_one_with_too_few",
            Subject.CODE,
            "With thresholds more than 4 alpha_H apart, 2m - 1 samples leave at most one of them "
            "with too few examples.",
        ),
        Clause(
            "printed_spacing_leaves_at_most_two_with_too_few",
            Subject.CODE,
            "With thresholds more than 2 alpha_H apart, 3m samples leave at most two of them with "
            "too few examples, and those are adjacent.",
        ),
    ),
)
