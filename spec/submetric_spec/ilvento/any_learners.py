"""Theorems 17 and 19 for any learner of D_r, with and without subtracting alpha afterwards."""

from dataclasses import replace

from submetric_spec.claims import Claim, Clause, Erratum, Expected, Flaw, Subject
from submetric_spec.ilvento.combining import AT_LEAST, EVERY_INSTANCE
from submetric_spec.papers import ILVENTO

_GIVEN = "submetric.ilvento.combining.combine_representatives"
_DRAWN = "submetric.ilvento.generalising.draw_and_combine"
_SUBTRACT = "submetric.ilvento.submetrics.subtract_alpha"

_PREMISE = (
    "Let each L_r, with chance 1 - delta_r, return an h_r that is within alpha of D_r on all but "
    "weight epsilon_r of the pairs. "
)
_OWN_LEARNER = Clause(
    "algorithm_6_meets_the_printed_premise",
    Subject.CODE,
    "With perfect threshold learners, Algorithm 6 gives |h_r - D| >= alpha_T on weight at most "
    "epsilon_r.",
    Expected.REFUTED,
)
_POINTWISE = Clause(
    "holds_at_a_pair_without_error",
    Subject.MATHEMATICS,
    "Where each h_r is within alpha of D_r, the result does not exceed its bound, and keeps that "
    "share of a far pair with a member at or near a representative.",
)
_FAILS_RARELY = Clause(
    "fails_with_chance_at_most_delta",
    Subject.CODE,
    "With a legal learner that shrinks every distance by alpha, and spends its whole epsilon and "
    "delta, it misses the conclusion with chance at most delta.",
    unchecked=EVERY_INSTANCE,
)
_AGAINST_D = Erratum(
    Flaw.CONVENTION,
    printed="The premise compares h_r with D, not with D_r, and counts a difference of exactly "
    "alpha as an error.",
    witness="Three equally likely individuals on a line, with r midway. Even with perfect "
    "threshold learners, Algorithm 6 puts the two ends at 0 and not 1, on 2/9 of the pairs. So "
    "the corollary does not apply to the paper's own learner.",
    repair="Compare with D_r, and count only a difference above alpha as an error, in the premise "
    "and the conclusion alike. Read the chance as at least 1 - delta.",
    survives="The conclusion, for the learners that it was meant for.",
)

COR_17_1 = Claim(
    id="ilvento.cor-17.1",
    paper=ILVENTO,
    section="5.2",
    title="Theorem 17 for any learners",
    statement=_PREMISE + "Let weight p of the pairs hold a representative and be at least 2 alpha "
    "apart. Then with chance 1 - delta, h_R exceeds D + alpha on weight at most epsilon, and is "
    "(p - epsilon, 1/2)-nontrivial.",
    uses=("ilvento.alg-7", "ilvento.def-5"),
    code=(_GIVEN,),
    note=AT_LEAST,
    clauses=(
        _OWN_LEARNER,
        Clause(
            "printed_distance_is_enough",
            Subject.MATHEMATICS,
            "Pairs more than 2 alpha_T apart may count towards p, whatever alpha is.",
            Expected.REFUTED,
        ),
        _POINTWISE,
        _FAILS_RARELY,
    ),
    erratum=replace(
        _AGAINST_D,
        printed=_AGAINST_D.printed + " Far means 2 alpha_T, but the corollary has no thresholds.",
        witness=_AGAINST_D.witness + " And at alpha = 1/2 and alpha_T = 1/100, h = 0 is legal for "
        "three individuals who are 2/5 apart.",
        repair=_AGAINST_D.repair + " Far means 2 alpha.",
    ),
)

COR_17_2 = Claim(
    id="ilvento.cor-17.2",
    paper=ILVENTO,
    section="5.2",
    title="given representatives, less alpha",
    statement=_PREMISE + "Let weight p of the pairs hold a representative and be at least 4 alpha "
    "apart. Then with chance 1 - delta, h_R less alpha exceeds D on weight at most epsilon, and "
    "is (p - epsilon, 1/2)-nontrivial.",
    uses=("ilvento.cor-17.1", "ilvento.prop-9"),
    code=(_GIVEN, _SUBTRACT),
    note=AT_LEAST,
    clauses=(
        Clause(
            "printed_distance_is_enough",
            Subject.MATHEMATICS,
            "Pairs more than 2 alpha_T + alpha apart may count towards p, with alpha_T = alpha.",
            Expected.REFUTED,
        ),
        _POINTWISE,
        _FAILS_RARELY,
    ),
    erratum=Erratum(
        Flaw.REFUTED,
        printed="Far means 2 alpha_T + alpha. The premise compares h_r with D, as in Corollary "
        "17.1.",
        witness="Three representatives 31/100 apart, at alpha = alpha_T = 1/10. The hypothesis "
        "11/50 is legal, and subtracting alpha leaves 3/25, which is less than half.",
        repair="Far means 4 alpha: the learner may lose one alpha and the subtraction another. "
        "Read the premise as in Corollary 17.1.",
        survives="The bound on overestimates.",
    ),
)

COR_19_1 = Claim(
    id="ilvento.cor-19.1",
    paper=ILVENTO,
    section="6.5",
    title="Theorem 19 for any learners",
    statement=_PREMISE + "Let D be (gamma, a, b)-dense and (p, (6 gamma + alpha) / (1 - c))-"
    "diffuse. Then with chance 1 - delta, Algorithm 8's h_R exceeds D + alpha on weight at most "
    "epsilon, and is (p - (1 - a)^2 - epsilon, c)-nontrivial.",
    uses=("ilvento.alg-8", "ilvento.def-5"),
    code=(_DRAWN,),
    clauses=(_OWN_LEARNER, _POINTWISE, _FAILS_RARELY),
    erratum=_AGAINST_D,
)

COR_19_2 = Claim(
    id="ilvento.cor-19.2",
    paper=ILVENTO,
    section="6.5",
    title="random representatives, less alpha",
    statement=_PREMISE + "Let D be (gamma, a, b)-dense and (p, (6 gamma + 2 alpha) / (1 - c))-"
    "diffuse. Then with chance 1 - delta, h_R less alpha exceeds D on weight at most epsilon, and "
    "is (p - (1 - a)^2 - epsilon, c)-nontrivial.",
    uses=("ilvento.cor-19.1", "ilvento.prop-9"),
    code=(_DRAWN, _SUBTRACT),
    clauses=(
        Clause(
            "printed_error_can_be_rare",
            Subject.MATHEMATICS,
            "For the lowest hypothesis of all, h = 0, pairs with h >= D weigh at most epsilon.",
            Expected.REFUTED,
        ),
        _POINTWISE,
        _FAILS_RARELY,
    ),
    erratum=Erratum(
        Flaw.REFUTED,
        printed="The error is the event h_R >= D. The premise compares h_r with D, as in "
        "Corollary 19.1.",
        witness="One individual. Every hypothesis has h >= 0 = D, so it errs with chance 1. Among "
        "N individuals it errs with chance at least 1/N.",
        repair="Read >, and read the premise as in Corollary 19.1.",
        survives="The constant 6 gamma + 2 alpha, and nontriviality.",
    ),
)
