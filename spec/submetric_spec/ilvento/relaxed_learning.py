"""The whole learner, from a relaxed arbiter."""

from dataclasses import replace

from submetric_spec.claims import Claim, Clause, Erratum, Expected, Flaw, Subject
from submetric_spec.ilvento.combining import FAILS_RARELY
from submetric_spec.logic import Number
from submetric_spec.papers import ILVENTO


def vote_error(alpha_t: Number, alpha_h: Number) -> Number:
    """Our bound on |h_r - D_r|: the rounding, and 4 alpha_h for each member of the pair."""
    return alpha_t + 8 * alpha_h


_LEARNER = "submetric.ilvento.relaxed_learning.learn_relaxed_pac_submetric"
_BOUND = "submetric.ilvento.relaxed_learning.relaxed_error_bound"

_TWO_FOLLOWERS = (
    "With alpha_H = 1/50 and thresholds at the twentieths, x at 0.421 and y at 0.379 join leaders "
    "who are labelled 0.46 and 0.34. The hypothesis 'below 0.4' fits every example kept for 0.3, "
    "0.35, 0.45 and 0.5. So x votes 0.5 and y votes 0.25, which overestimates by 0.208, where "
    "4 alpha_T is 0.2. The vote and the labels are the repaired ones."
)
_LONG_SAMPLES = (
    " A sample is run without its repeats, which change no label. Each threshold keeps at least "
    "half the weight, so in a sample that long the printed algorithm would hardly ever drop one."
)
_HOW_OFTEN = (
    "That this fails with chance above delta. It happens whenever r is the first representative "
    "and the sample starts with the two leaders, which has chance 1/50, against a delta of 1/100. "
    "Later representatives are not run, since they can only raise h_R." + _LONG_SAMPLES
)
_FAILS_RARELY = replace(
    FAILS_RARELY,
    unchecked="Every other metric, distribution, legal arbiter and legal learner. Those follow "
    "from the pointwise clauses, Algorithm 11's labels and the union bounds of Algorithms 6 to 8. "
    "Running time is not checked.",
)

ALG_12 = Claim(
    id="ilvento.alg-12",
    paper=ILVENTO,
    section="7.2",
    title="SubmetricLearner, relaxed",
    statement="Run Algorithm 8, with each threshold's learner trained on the examples that "
    "Algorithm 11 keeps of one sample.",
    uses=("ilvento.alg-8", "ilvento.alg-11", "ilvento.assumption-2"),
    code=(_LEARNER, "submetric.ilvento.relaxed_learning.train_on_unambiguous"),
    clauses=(
        Clause(
            "printed_loop_trains_no_learner_short",
            Subject.MODEL,
            "As printed, no threshold that stays in T_r has fewer examples than its learner needs.",
            Expected.REFUTED,
        ),
        Clause(
            "trains_every_threshold_on_one_sample",
            Subject.CODE,
            "It draws as many representatives as Algorithm 8, and one sample of the size that the "
            "learner asks for. Each threshold above 0 gets epsilon and delta divided by 2 |R| |T|, "
            "true labels, and every clear draw.",
        ),
        Clause(
            "votes_on_every_hypothesis",
            Subject.CODE,
            "Whatever the learners return, even from no examples, the result is the largest "
            "difference of votes on just those hypotheses, over the representatives.",
        ),
    ),
    erratum=Erratum(
        Flaw.REFUTED,
        printed="It draws 3m samples and drops the thresholds that keep fewer than m. But line 10 "
        "starts again from T each time, line 5 labels U in place of S, and lines 15 and 32 train "
        "the learners of T in place of T_r.",
        witness="If 1/4 and 1/2 both starve, as in Lemma 24's witness, only 1/2 is dropped.",
        repair="Draw m samples, label those, and drop no threshold. Under the repaired Assumption "
        "2 a learner needs m draws, however few of them are kept. Dropping a threshold would only "
        "widen a gap.",
        survives="The draw of representatives, and the shares of epsilon and delta.",
    ),
)

LEMMA_25 = Claim(
    id="ilvento.lemma-25",
    paper=ILVENTO,
    section="7.2",
    title="error of the vote, relaxed",
    statement="Under Assumption 2, with chance 1 - delta, h_r is less than alpha_T + 8 alpha_H "
    "from D_r on all but weight epsilon of the pairs.",
    uses=("ilvento.alg-6", "ilvento.alg-11", "ilvento.assumption-2", "ilvento.def-10"),
    code=("submetric.ilvento.relaxed_learning.train_on_unambiguous", _BOUND),
    clauses=(
        Clause(
            "printed_form_holds_for_d",
            Subject.MODEL,
            "With perfect learners, h_r is within 4 alpha_T of D on all but weight epsilon.",
            Expected.REFUTED,
        ),
        Clause(
            "printed_constant_holds_for_d_r",
            Subject.CODE,
            "With learners that fit their examples, h_r is within 4 alpha_T of D_r on all but "
            "weight epsilon.",
            Expected.REFUTED,
            unchecked="That this fails with chance above delta. It happens whenever the sample "
            "starts with the two leaders, which has chance 1/25, against a delta of 1/100."
            + _LONG_SAMPLES,
        ),
        Clause(
            "a_pair_without_clear_errors_is_close",
            Subject.CODE,
            "If each hypothesis is right about whichever of u and v is clear of its threshold, "
            "h_r(u, v) is less than relaxed_error_bound from D_r(u, v), and that is at most "
            "alpha_T + 8 alpha_H.",
        ),
        Clause(
            "the_same_for_any_number_of_thresholds",
            Subject.MODEL,
            "The vote is at least the last threshold that the individual is clear above, and comes "
            "before the first that it is clear below. Two such votes give that bound.",
            unchecked="Induction itself. The solvers check the start, each turn of the vote's loop "
            "and its end, where a turn is the shipping count_vote. And the passage from the first "
            "sentence, about places, to the second, about the rising thresholds at those places.",
        ),
        Clause(
            "printed_constant_holds_for_wide_gaps",
            Subject.MATHEMATICS,
            "Our bound is at most the printed 4 alpha_T just if alpha_T >= 8 alpha_H / 3. Under "
            "the printed spacing it is below 5 alpha_T.",
        ),
        _FAILS_RARELY,
    ),
    erratum=Erratum(
        Flaw.REFUTED,
        printed="h_r is within 4 alpha_T of D, for thresholds that are all exactly alpha_T apart, "
        "which no three can be. The proof takes the bands to be disjoint, and the examples kept to "
        "be independent.",
        witness="r lies midway between u and v, who are 1 apart, so h_r(u, v) is 0. The constant "
        "fails against D_r too. " + _TWO_FOLLOWERS,
        repair="Compare with D_r, allow any spacing that Assumption 2 allows, use its repaired "
        "learners, and take alpha_T + 8 alpha_H for the error.",
        survives="With the repaired Assumption 2 and no threshold dropped, the printed 4 alpha_T "
        "holds against D_r whenever alpha_T >= 8 alpha_H / 3.",
    ),
)

THM_26 = Claim(
    id="ilvento.thm-26",
    paper=ILVENTO,
    section="7.2",
    title="main theorem, relaxed",
    statement="Let E = alpha_T + 8 alpha_H, and let D be (gamma, a, b)-dense and (p, (6 gamma + E) "
    "/ (1 - c))-diffuse. Under Assumption 2, with chance 1 - delta, Algorithm 12 returns an h_R "
    "that reaches D + E on weight at most epsilon, and is (p - (1 - a)^2 - epsilon, c)-nontrivial.",
    uses=("ilvento.alg-12", "ilvento.lemma-25", "ilvento.thm-19"),
    code=(_LEARNER, _BOUND),
    clauses=(
        Clause(
            "printed_constant_bounds_the_overestimate",
            Subject.CODE,
            "With learners that fit their examples, h_R reaches D + 4 alpha_T on weight at most "
            "epsilon.",
            Expected.REFUTED,
            unchecked=_HOW_OFTEN,
        ),
        Clause(
            "printed_gap_gives_nontriviality",
            Subject.MODEL,
            "With the printed alpha_T and perfect learners, h_R is (p - (1 - a)^2 - epsilon, "
            "c)-nontrivial.",
            Expected.REFUTED,
        ),
        Clause(
            "holds_at_a_pair_without_error",
            Subject.MATHEMATICS,
            "Where each h_r is less than E from D_r, h_R is below D + E. It keeps c of a distance "
            "that is far enough, if one of the pair is within 3 gamma of a representative.",
        ),
        _FAILS_RARELY,
    ),
    erratum=Erratum(
        Flaw.REFUTED,
        printed="E is 4 alpha_T, by Lemmas 24 and 25, and alpha_T leaves out the gap up to 1. The "
        "chance is 'greater than' 1 - delta.",
        witness=_TWO_FOLLOWERS + " Theorem 19's witness, whose thresholds stop at 1/10, breaks the "
        "nontriviality here too.",
        repair="Take E = alpha_T + 8 alpha_H, with the repaired Assumption 2 and Algorithm 12, and "
        "read the chance as at least 1 - delta.",
        survives="With those repairs, the printed constants hold if alpha_T >= 8 alpha_H / 3. "
        "The witnesses are against the paper's construction, not the existence of a learner.",
    ),
    note="Our runs count only pairs that are apart as kept, which is stricter than Definition 5.",
)

THM_27 = Claim(
    id="ilvento.thm-27",
    paper=ILVENTO,
    section="7.2",
    title="queries for the training data, relaxed",
    statement="Algorithm 12's training data takes O(1/alpha_L) real queries and "
    "O(|R| m log(1/alpha_L)) quad queries, where m is what one learner needs at epsilon and delta "
    "divided by 2 |R| |T|.",
    uses=("ilvento.alg-12", "ilvento.thm-22"),
    code=(_LEARNER, "submetric_spec.ilvento.grouping.grouping_query_bounds"),
    clauses=(
        Clause(
            "printed_shares_meet_the_union_bound",
            Subject.MATHEMATICS,
            "With the proof's epsilon_t = 2 epsilon alpha_H / |R| and delta_t = 4 delta alpha_H / "
            "|R|, the learners that matter stay within epsilon, and within delta / 2.",
            Expected.REFUTED,
        ),
        Clause(
            "queries_within_bounds",
            Subject.CODE,
            "The whole learner asks no more than Theorem 22 allows for the distinct pairs (r, u) "
            "of its sample, of which there are at most |R| m (our bounds).",
            unchecked="The bounds for every size, as in Theorem 22.",
        ),
    ),
    erratum=Erratum(
        Flaw.REFUTED,
        printed="The proof's shares take |T| to be 1/(4 alpha_H), and do not halve delta. The "
        "statement writes 2 alpha_H = o(1), although alpha_H is a fixed constant.",
        witness="With alpha_H = 1/50 and thresholds at the twentieths, 20 learners matter for each "
        "representative. Their errors add up to 8/5 of epsilon, and their failures likewise.",
        repair="Divide both budgets by 2 |R| |T|, as Algorithm 12 itself does. The sample is m, "
        "not 3m.",
        survives="Both counts of queries, for alpha_L above 0.",
    ),
)

SEC_7_2 = Claim(
    id="ilvento.sec-7.2",
    paper=ILVENTO,
    section="7.2",
    title="subtracting the relaxed error",
    statement="Subtract E = alpha_T + 8 alpha_H from Algorithm 12's result. With chance 1 - delta "
    "it then exceeds D on weight at most epsilon. It keeps Theorem 26's nontriviality if D is "
    "(p, (6 gamma + 2 E) / (1 - c))-diffuse.",
    uses=("ilvento.thm-26", "ilvento.cor-19.2", "ilvento.prop-9"),
    code=(_LEARNER, _BOUND, "submetric.ilvento.submetrics.subtract_alpha"),
    clauses=(
        Clause(
            "subtracting_4_alpha_t_is_enough",
            Subject.CODE,
            "With learners that fit their examples, h_R less 4 alpha_T exceeds D on weight at most "
            "epsilon.",
            Expected.REFUTED,
            unchecked=_HOW_OFTEN,
        ),
        Clause(
            "holds_at_a_pair_without_error",
            Subject.CODE,
            "Where each h_r is within E of D_r, the result is at most D. It keeps c of a distance "
            "that is far enough, if one of the pair is within 3 gamma of a representative.",
        ),
        _FAILS_RARELY,
    ),
    erratum=Erratum(
        Flaw.CONVENTION,
        printed="Subtract 4 alpha_T, and raise the diffusion parameter 'as in Corollary 19.2'.",
        witness="In Theorem 26's witness, a pair is still overestimated by 1/125.",
        repair="Subtract E, and count it twice in the diffusion parameter.",
        survives="With the repairs of Theorem 26, subtracting 4 alpha_T is enough whenever "
        "alpha_T >= 8 alpha_H / 3.",
    ),
)
