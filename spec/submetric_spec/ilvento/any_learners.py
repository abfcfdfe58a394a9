"""Theorems 17 and 19 for any learner of D_r, with and without subtracting alpha afterwards."""

from submetric_spec.claims import Claim, Clause, Expected, Subject
from submetric_spec.ilvento import findings
from submetric_spec.ilvento.combining import AT_LEAST, BOUNDARY_COUNTS

_GIVEN = "submetric.ilvento.combining.combine_representatives"
_DRAWN = "submetric.ilvento.generalising.draw_and_combine"
_SUBTRACT = "submetric.ilvento.submetrics.subtract_alpha"

_PREMISE = (
    "Let each learner L_r return, with probability at least 1 - delta_r, an h_r that is between "
    "D_r - alpha and D + alpha except on pairs of weight at most epsilon_r. "
)
_WEAKER_PREMISE = (
    "The paper's premise is that h_r is less than alpha from D. Ours follows from that, and also "
    "covers a learner that is within alpha of D_r."
)
_OWN_LEARNER = Clause(
    "algorithm_6_meets_the_printed_premise",
    Subject.CODE,
    "With perfect threshold learners, Algorithm 6 gives |h_r - D| >= alpha_T only on pairs of "
    "weight at most epsilon_r.",
    Expected.REFUTED,
)
_POINTWISE = Clause(
    "holds_at_a_pair_without_error",
    Subject.MATHEMATICS,
    "At a pair where each h_r meets the premise, the result stays within the stated "
    "overestimate. It keeps the stated fraction of the distance if the pair is far apart and has a "
    "member at or near a representative.",
)
_FAILS_RARELY = Clause(
    "fails_with_chance_at_most_delta",
    Subject.CODE,
    "The conclusion fails with probability at most delta, against a learner that only just "
    "meets the premise. It overstates D_r by alpha at near pairs, understates it by alpha at the "
    "rest, and uses up its epsilon and delta.",
)

COR_17_1 = Claim(
    id="ilvento.cor-17.1",
    section="5.2",
    title="Theorem 17 for any learners",
    statement=_PREMISE + "Let p be the weight of the pairs that contain a representative and are "
    "at least 2 alpha apart. Then with probability at least 1 - delta, h_R exceeds D + alpha only "
    "on pairs of weight at most epsilon, and is (p - epsilon, 1/2)-nontrivial.",
    differs=_WEAKER_PREMISE,
    findings=(findings.AGAINST_D,),
    uses=("ilvento.alg-7", "ilvento.def-5"),
    code=(_GIVEN,),
    clauses=(_OWN_LEARNER, _POINTWISE, _FAILS_RARELY),
    note="The text takes alpha_T to be alpha. " + BOUNDARY_COUNTS + AT_LEAST,
)

COR_17_2 = Claim(
    id="ilvento.cor-17.2",
    section="5.2",
    title="given representatives, minus alpha",
    statement=_PREMISE + "Let p be the weight of the pairs that contain a representative and are "
    "at least 4 alpha apart. Then with probability at least 1 - delta, h_R minus alpha exceeds D "
    "only on pairs of weight at most epsilon, and is (p - epsilon, 1/2)-nontrivial.",
    differs="The distance 4 alpha is ours, where the paper has 2 alpha_T + alpha. The premise on "
    "the learners is weaker than the paper's, as in Corollary 17.1.",
    findings=(findings.FAR_AFTER_SUBTRACTING, findings.AGAINST_D),
    uses=("ilvento.cor-17.1", "ilvento.prop-9"),
    code=(_GIVEN, _SUBTRACT),
    clauses=(
        Clause(
            "printed_distance_is_enough",
            Subject.MATHEMATICS,
            "Pairs more than 2 alpha_T + alpha apart may count towards p, with alpha_T = alpha.",
            Expected.REFUTED,
            finding=findings.FAR_AFTER_SUBTRACTING,
        ),
        _POINTWISE,
        _FAILS_RARELY,
    ),
    note=BOUNDARY_COUNTS + AT_LEAST,
)

COR_19_1 = Claim(
    id="ilvento.cor-19.1",
    section="6.5",
    title="Theorem 19 for any learners",
    statement=_PREMISE + "Let D be (gamma, a, b)-dense and (p, (6 gamma + alpha) / (1 - c))"
    "-diffuse. Then with probability at least 1 - delta, Algorithm 8's h_R exceeds D + alpha "
    "only on pairs of weight at most epsilon, and is (p - (1 - a)^2 - epsilon, c)-nontrivial.",
    differs=_WEAKER_PREMISE + " Its bounds are not strict, so neither is the conclusion.",
    findings=(findings.AGAINST_D,),
    uses=("ilvento.alg-8", "ilvento.def-5"),
    code=(_DRAWN,),
    clauses=(_OWN_LEARNER, _POINTWISE, _FAILS_RARELY),
    note=AT_LEAST,
)

COR_19_2 = Claim(
    id="ilvento.cor-19.2",
    section="6.5",
    title="random representatives, minus alpha",
    statement=_PREMISE + "Let D be (gamma, a, b)-dense and (p, (6 gamma + 2 alpha) / (1 - c))"
    "-diffuse. Then with probability at least 1 - delta, h_R minus alpha exceeds D only on "
    "pairs of weight at most epsilon, and is (p - (1 - a)^2 - epsilon, c)-nontrivial.",
    differs=_WEAKER_PREMISE,
    findings=(findings.AGAINST_D, findings.EXACTLY_ALPHA),
    uses=("ilvento.cor-19.1", "ilvento.prop-9"),
    code=(_DRAWN, _SUBTRACT),
    clauses=(
        Clause(
            "printed_error_can_be_rare",
            Subject.MATHEMATICS,
            "For the lowest hypothesis of all, h = 0, pairs with h >= D weigh at most epsilon.",
            Expected.REFUTED,
            finding=findings.EXACTLY_ALPHA,
        ),
        _POINTWISE,
        _FAILS_RARELY,
    ),
    note=AT_LEAST,
)
