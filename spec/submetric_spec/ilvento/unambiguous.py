"""Training labels from a relaxed arbiter, without those that its error could have flipped."""

from submetric_spec.claims import Claim, Clause, Erratum, Expected, Flaw, Subject
from submetric_spec.logic import Number, absolute
from submetric_spec.papers import ILVENTO


def is_unambiguous(label: Number, threshold: Number, alpha_h: Number) -> bool:
    """Definition 22's rule, which goes by the noisy label."""
    return absolute(label - threshold) > 2 * alpha_h


def is_clear(distance: Number, threshold: Number, alpha_h: Number) -> bool:
    """The repaired definition, which goes by the true distance. Whoever is clear is unambiguous."""
    return absolute(distance - threshold) >= 4 * alpha_h


_LABELS = "submetric.ilvento.unambiguous.unambiguous_labels"

DEF_22 = Claim(
    id="ilvento.def-22",
    paper=ILVENTO,
    section="7.2",
    title="unambiguous threshold distribution",
    statement="An example is unambiguous for a threshold if its noisy label is more than 2 alpha_H "
    "from it. An individual is clear of the threshold if its true distance is 4 alpha_H or more "
    "from it. Learners see the unambiguous, and answer for the clear.",
    uses=("ilvento.alg-10",),
    code=tuple(f"{__name__}.{name}" for name in ("is_unambiguous", "is_clear")),
    clauses=(
        Clause(
            "printed_rule_fixes_a_distribution",
            Subject.MODEL,
            "With one arbiter, whether an individual counts does not depend on the order of the "
            "sample, as it must not if those kept are independent draws of one distribution.",
            Expected.REFUTED,
        ),
        Clause(
            "bands_end_where_stated",
            Subject.CODE,
            "A label is unambiguous just if it is outside the closed band of 2 alpha_H either way. "
            "A distance is clear just if it is outside the open band of 4 alpha_H either way.",
        ),
        Clause(
            "the_clear_are_kept_and_the_kept_are_right",
            Subject.CODE,
            "With any label less than 2 alpha_H from the distance, whoever is clear is "
            "unambiguous, and whoever is unambiguous is on the same side as their label.",
        ),
    ),
    erratum=Erratum(
        Flaw.CONVENTION,
        printed="U_t^r is the distribution without those whose label is within 2 alpha_H of t, "
        "renormalised. That takes each individual to have one label, and some weight to remain.",
        witness="u at 17/25 and v at 18/25, with t = 1/2, alpha_L = 1/20, alpha_H = 1/10 and no "
        "noise. Whoever comes first leads the group. So the sample (u, v) keeps neither, and "
        "(v, u) keeps both.",
        repair="Measure a learner's error on the clear individuals, who do not depend on the "
        "sample, and do not renormalise.",
        survives="The rule for which examples to keep.",
    ),
)

ALG_11 = Claim(
    id="ilvento.alg-11",
    paper=ILVENTO,
    section="7.2",
    title="GenerateLabels",
    statement="Label a sample by Algorithm 10. For each representative and threshold, keep the "
    "unambiguous examples, with the side that their label is on.",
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
            "With any legal arbiter, each example kept has its true label. Each draw of a clear "
            "individual is kept, in the sample's order.",
        ),
    ),
    erratum=Erratum(
        Flaw.REFUTED,
        printed="An example far above the threshold is labelled 1, and one far below it 0. The "
        "insertion is Algorithm 10's.",
        witness="At t = 1/2 and alpha_H = 1/10, the distances 1/10 and 9/10 are labelled 0 and 1. "
        "Definition 18 labels them 1 and 0.",
        repair="Swap the labels, and use the repaired Algorithm 10.",
        survives="Which examples are kept.",
    ),
)

LEMMA_24 = Claim(
    id="ilvento.lemma-24",
    paper=ILVENTO,
    section="7.2",
    title="enough unambiguous labels",
    statement="Say that a threshold starves if it keeps fewer than m examples. If thresholds are "
    "more than 4 alpha_H apart, 2m - 1 samples starve at most one for each representative. If they "
    "are more than 2 alpha_H apart, 3m samples starve at most two, which are neighbours.",
    uses=("ilvento.alg-11",),
    code=(_LABELS,),
    clauses=(
        Clause(
            "printed_spacing_starves_at_most_one",
            Subject.CODE,
            "With thresholds more than 2 alpha_H apart, 3m samples starve at most one.",
            Expected.REFUTED,
        ),
        Clause(
            "starved_thresholds_are_near_each_other",
            Subject.MATHEMATICS,
            "For any m and 2m - 1 samples or more, two starved thresholds both leave out some one "
            "example. So they are at most 4 alpha_H apart, and under the printed spacing no third "
            "lies between them.",
        ),
        Clause(
            "wide_spacing_starves_at_most_one",
            Subject.CODE,
            "With thresholds more than 4 alpha_H apart, 2m - 1 samples starve at most one.",
        ),
        Clause(
            "printed_spacing_starves_at_most_two",
            Subject.CODE,
            "With thresholds more than 2 alpha_H apart, 3m samples starve at most two neighbours.",
        ),
    ),
    erratum=Erratum(
        Flaw.REFUTED,
        printed="Thresholds more than 2 alpha_H apart never leave out the same example, so at most "
        "one starves. The examples kept are independent draws of U_t^r.",
        witness="A band is 4 alpha_H wide. With alpha_H = 1/10, thresholds at the quarters and "
        "m = 1, three samples at 3/8 leave nothing for 1/4 or for 1/2. Definition 22 has the "
        "witness against independence.",
        repair="Double the spacing, or allow two neighbours to starve. Drop the claim about the "
        "distribution.",
        survives="The labels are right. The repaired Algorithm 12 needs no count of them.",
    ),
)
