"""The assumption that thresholds can be learned from a relaxed arbiter's examples."""

from submetric_spec.claims import Claim, Clause, Expected, Subject
from submetric_spec.ilvento import findings

_LEARNER = "submetric.ilvento.relaxed_learning.learn_relaxed_pac_submetric"
_LEARNERS = "submetric.ilvento.threshold_learning"

ASSUMPTION_2 = Claim(
    id="ilvento.assumption-2",
    section="7.2",
    title="thresholds are learnable, relaxed",
    statement="Neighbouring thresholds are more than 2 alpha_H apart. Each threshold has a "
    "learner, which gets enough labelled draws of any distribution. An adversary may first remove "
    "any draws that are not clear of the threshold, that is, less than 4 alpha_H from it. With "
    "probability at least 1 - delta, the clear individuals that the learner gets wrong weigh at "
    "most epsilon. This is assumed of a user's learner. FiniteClassLearner and BallLearner meet "
    "it.",
    differs="This is stronger than the paper's assumption, whose learner gets independent draws "
    "with none removed.",
    findings=(findings.DEPENDENT_EXAMPLES, findings.SMALLEST_GAP, findings.TOP_GAP),
    uses=("ilvento.assumption-1", "ilvento.def-22"),
    code=(_LEARNER, f"{_LEARNERS}.FiniteClassLearner", f"{_LEARNERS}.BallLearner"),
    clauses=(
        Clause(
            "printed_spacing_is_what_lemma_24_needs",
            Subject.MATHEMATICS,
            "Thresholds that the printed assumption allows are more than 2 alpha_H apart.",
            Expected.REFUTED,
            finding=findings.SMALLEST_GAP,
        ),
        Clause(
            "close_thresholds_are_refused",
            Subject.CODE,
            "Algorithms 11 and 12 take thresholds just over 2 alpha_H apart. If any one gap is no "
            "more than that, they raise an error that names the condition, before anyone is drawn "
            "or asked.",
        ),
        Clause(
            "consistent_learners_meet_it",
            Subject.CODE,
            "At the sample sizes of Assumption 1, FiniteClassLearner and BallLearner fail with "
            "probability at most delta, computed exactly against the worst removals.",
            unchecked="Every other distribution and class. The argument is Assumption 1's union "
            "bound: if a hypothesis is wrong on clear individuals of weight above epsilon, then "
            "drawing any one of them rules it out, and no such draw is ever removed.",
        ),
    ),
)
