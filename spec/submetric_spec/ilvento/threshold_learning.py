"""Threshold functions, and the assumption that they can be learned."""

from fractions import Fraction

from submetric_spec.claims import Claim, Clause, Expected, Subject
from submetric_spec.ilvento import findings
from submetric_spec.logarithms import ceil_times_ln
from submetric_spec.logic import Distance, Number, T


def is_below(metric: Distance[T], representative: T, threshold: Number, u: T) -> bool:
    """Definition 18's T_t^r(u), with < for the printed <=."""
    return metric(representative, u) < threshold


def finite_class_sample_size(hypotheses: int, epsilon: Number, delta: Number) -> int:
    """ln(|H| / delta) / epsilon examples, rounded up, and at least one.

    With probability at least 1 - delta, they rule out each of |H| hypotheses whose error is above
    epsilon.

    >>> finite_class_sample_size(100, Fraction(1, 10), Fraction(1, 20))
    77
    """
    return max(1, ceil_times_ln(1 / Fraction(epsilon), hypotheses / Fraction(delta)))


DEF_18 = Claim(
    id="ilvento.def-18",
    section="5.1",
    title="threshold function",
    statement="For a representative r and a threshold t, T_t(u) is 1 if D(r, u) < t, and else 0.",
    findings=(findings.ON_A_THRESHOLD,),
    code=("submetric_spec.ilvento.threshold_learning.is_below",),
    clauses=(
        Clause(
            "printed_labels_determine_the_rounding",
            Subject.MATHEMATICS,
            "With the printed <=, two individuals with the same labels round down to the same "
            "threshold.",
            Expected.REFUTED,
        ),
        Clause(
            "is_false_on_the_threshold",
            Subject.CODE,
            "The predicate is true just below the threshold, and false on it and above. Nobody is "
            "below 0, not even r.",
        ),
        Clause(
            "labels_determine_the_rounding",
            Subject.CODE,
            "Two individuals have the same labels if and only if they round down to the same "
            "threshold.",
        ),
    ),
)

_LEARNERS = "submetric.ilvento.threshold_learning"

ASSUMPTION_1 = Claim(
    id="ilvento.assumption-1",
    section="5.1",
    title="thresholds are learnable",
    statement="For each representative there is a set of thresholds, of constant size and with 0 "
    "in it, that can be learned. That is, each has a learner that, from enough labelled draws of "
    "any distribution, returns with probability at least 1 - delta a hypothesis that is wrong on "
    "weight at most epsilon. This is assumed of a user's learner. FiniteClassLearner and "
    "BallLearner meet it.",
    findings=(findings.TOP_GAP,),
    uses=("ilvento.def-17", "ilvento.def-18"),
    code=tuple(
        f"{_LEARNERS}.{name}" for name in ("ThresholdLearner", "FiniteClassLearner", "BallLearner")
    ),
    clauses=(
        Clause(
            "printed_gap_bounds_what_labels_hide",
            Subject.MATHEMATICS,
            "Two individuals with the same labels differ in their distance from r by at most the "
            "printed alpha_T.",
            Expected.REFUTED,
        ),
        Clause(
            "printed_gap_gives_nontriviality",
            Subject.MODEL,
            "With the printed alpha_T and perfect learners, h_R is as nontrivial as Theorems 17 "
            "and 19 conclude.",
            Expected.REFUTED,
        ),
        Clause(
            "sample_size_meets_the_union_bound",
            Subject.CODE,
            "With m = finite_class_sample_size(|H|, epsilon, delta), |H| (1 - epsilon)^m <= delta.",
            unchecked="Every |H|, epsilon and delta, from 1 - epsilon <= e^-epsilon. And the union "
            "bound: each hypothesis that is wrong on weight above epsilon fits m draws with "
            "probability below (1 - epsilon)^m.",
        ),
        Clause(
            "finite_class_learner_meets_it",
            Subject.CODE,
            "If its class contains the threshold function, FiniteClassLearner's probability of "
            "being wrong on weight above epsilon, computed exactly, is at most delta.",
        ),
        Clause(
            "ball_learner_meets_it",
            Subject.CODE,
            "If the distance from r rises with the proxy distance that it is given, BallLearner's "
            "probability of being wrong on weight above epsilon is at most delta: computed exactly "
            "on a few points, and tested on a line.",
        ),
    ),
    note="The text names no class of hypotheses and no sample size, so here a learner states its "
    "own. We check sample sizes, and not running times.",
)
