"""The whole learner, from a relaxed arbiter."""

from dataclasses import replace

from submetric_spec.claims import Claim, Clause, Expected, Role, Subject
from submetric_spec.ilvento import findings
from submetric_spec.ilvento.combining import AT_LEAST, FAILS_RARELY, FAR_PAIRS_ONLY
from submetric_spec.logic import Number


def vote_error(alpha_t: Number, alpha_h: Number) -> Number:
    """Our bound on |h_r - D_r|: the rounding, and 4 alpha_h for each member of the pair."""
    return alpha_t + 8 * alpha_h


_LEARNER = "submetric.ilvento.relaxed_learning.learn_relaxed_pac_submetric"
_BOUND = "submetric.ilvento.relaxed_learning.relaxed_error_bound"

_LONG_SAMPLES = (
    " Each sample is run without its repeats, which change no label. The examples kept for each "
    "threshold have at least half the weight, so in a sample of the full size the printed "
    "algorithm would hardly ever drop one."
)
_HOW_OFTEN = (
    "That this fails with probability above delta. It happens whenever r is the first "
    "representative and the sample starts with the leaders of the witness's two groups, which has "
    "probability 1/50, against a delta of 1/100. Later representatives are not run, since they can "
    "only raise h_R." + _LONG_SAMPLES
)

ALG_12 = Claim(
    id="ilvento.alg-12",
    section="7.2",
    title="SubmetricLearner, relaxed",
    statement="Run Algorithm 8, with each threshold's learner trained on the examples that "
    "Algorithm 11 keeps of one sample.",
    differs="The paper draws 3m samples, and drops each threshold that keeps fewer than m. We draw "
    "m and drop none. That is enough under our stronger Assumption 2, and dropping a threshold "
    "would only widen a gap.",
    findings=(findings.DROPPED_THRESHOLDS,),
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
            "learner asks for. The learner for each threshold above 0 gets epsilon and delta "
            "divided by 2 |R| |T|. Its examples have true labels, and include every draw whose "
            "distance is 4 alpha_H or more from the threshold.",
        ),
        Clause(
            "votes_on_every_hypothesis",
            Subject.CODE,
            "Whatever the learners return, even from no examples, the result at a pair is the "
            "difference between its members' votes, maximised over the representatives. The votes "
            "use exactly those hypotheses.",
        ),
    ),
    note="Line 5 labels U, where the sample S is meant.",
)

LEMMA_25 = Claim(
    id="ilvento.lemma-25",
    section="7.2",
    title="error of the vote, relaxed",
    statement="Under Assumption 2, with probability at least 1 - delta, h_r is less than alpha_T + "
    "8 alpha_H from D_r, except on pairs of weight at most epsilon.",
    differs="The bound is ours, where the paper has 4 alpha_T against D. The premise is stronger "
    "than the paper's: it is our Assumption 2. The algorithm differs too: it draws m samples and "
    "drops no threshold.",
    findings=(findings.OVERLAPPING_BANDS, findings.AGAINST_D),
    uses=("ilvento.alg-6", "ilvento.alg-11", "ilvento.assumption-2", "ilvento.def-10"),
    code=("submetric.ilvento.relaxed_learning.train_on_unambiguous", _BOUND),
    clauses=(
        Clause(
            "printed_form_holds_for_d",
            Subject.MODEL,
            "With perfect learners, h_r is within 4 alpha_T of D, except on pairs of weight at "
            "most epsilon.",
            Expected.REFUTED,
            finding=findings.AGAINST_D,
        ),
        Clause(
            "printed_constant_holds_for_d_r",
            Subject.CODE,
            "With learners that fit their examples, h_r is within 4 alpha_T of D_r, except on "
            "pairs of weight at most epsilon.",
            Expected.REFUTED,
            finding=findings.OVERLAPPING_BANDS,
            unchecked="That this fails with probability above delta. It happens whenever the "
            "sample starts with the leaders of the witness's two groups, which has probability "
            "1/25, against a delta of 1/100." + _LONG_SAMPLES,
        ),
        Clause(
            "a_pair_without_clear_errors_is_close",
            Subject.CODE,
            "An individual is clear of a threshold if its distance is 4 alpha_H or more from it. "
            "If no hypothesis errs on a u or v that is clear of its threshold, then h_r(u, v) "
            "differs from D_r(u, v) by less than relaxed_error_bound, which is at most alpha_T + 8 "
            "alpha_H.",
        ),
        Clause(
            "the_same_for_any_number_of_thresholds",
            Subject.MODEL,
            "An individual's vote is at least the highest threshold that it is above and clear of. "
            "The vote is less than the lowest threshold that it is below and clear of. For the two "
            "members of a pair, this gives the same bound.",
        ),
        Clause(
            "printed_constant_holds_for_wide_gaps",
            Subject.MATHEMATICS,
            "Our bound is at most the printed 4 alpha_T if and only if alpha_T >= 8 alpha_H / 3. "
            "Under the printed spacing it is below 5 alpha_T.",
            role=Role.PRINTED,
        ),
        FAILS_RARELY,
    ),
)

THM_26 = Claim(
    id="ilvento.thm-26",
    section="7.2",
    title="main theorem, relaxed",
    statement="Let E = alpha_T + 8 alpha_H, and let D be (gamma, a, b)-dense and (p, (6 gamma + E) "
    "/ (1 - c))-diffuse. Under Assumption 2, with probability at least 1 - delta, Algorithm 12 "
    "returns an h_R that is D + E or more only on pairs of weight at most epsilon, and is (p - (1 "
    "- a)^2 - epsilon, c)-nontrivial.",
    differs="The bound E is ours, where the paper has 4 alpha_T. The premise is stronger than the "
    "paper's: it is our Assumption 2. The algorithm differs too: it draws m samples and drops no "
    "threshold.",
    findings=(findings.OVERLAPPING_BANDS,),
    uses=("ilvento.alg-12", "ilvento.lemma-25", "ilvento.thm-19"),
    code=(_LEARNER, _BOUND),
    clauses=(
        Clause(
            "printed_constant_bounds_the_overestimate",
            Subject.CODE,
            "With learners that fit their examples, h_R is D + 4 alpha_T or more only on pairs of "
            "weight at most epsilon.",
            Expected.REFUTED,
            unchecked=_HOW_OFTEN,
        ),
        Clause(
            "holds_at_a_pair_without_error",
            Subject.MATHEMATICS,
            "At a pair where each h_r is less than E from D_r, h_R is below D + E. It keeps c "
            "times the distance if the pair is as far apart as the diffusion premise asks and one "
            "member is within 3 gamma of a representative.",
        ),
        FAILS_RARELY,
        replace(
            FAILS_RARELY,
            name="holds_with_a_learner_that_ships",
            sentence="The same holds with BallLearner in place of a worst-case learner.",
            role=Role.EXAMPLE,
        ),
    ),
    note=FAR_PAIRS_ONLY + AT_LEAST,
)

THM_27 = Claim(
    id="ilvento.thm-27",
    section="7.2",
    title="queries for the training data, relaxed",
    statement="Algorithm 12's training data takes O(1/alpha_L) real queries and "
    "O(|R| m log(1/alpha_L)) quad queries, where m is what one learner needs at epsilon and delta "
    "divided by 2 |R| |T|.",
    differs="The counts are the paper's, but they are for our Algorithm 12, which labels m samples "
    "and not 3m.",
    findings=(findings.THRESHOLD_COUNT,),
    uses=("ilvento.alg-12", "ilvento.thm-22"),
    code=(_LEARNER, "submetric_spec.ilvento.grouping.grouping_query_bounds"),
    clauses=(
        Clause(
            "printed_shares_meet_the_union_bound",
            Subject.MATHEMATICS,
            "With the proof's epsilon_t = 2 epsilon alpha_H / |R| and delta_t = 4 delta alpha_H / "
            "|R|, the errors of the learners that can affect a vote add up to at most epsilon, and "
            "their failure probabilities to at most delta / 2.",
            Expected.REFUTED,
        ),
        Clause(
            "queries_within_bounds",
            Subject.CODE,
            "The whole learner asks no more than Theorem 22 allows for the distinct pairs (r, u) "
            "of its sample, of which there are at most |R| m (our bounds).",
        ),
    ),
    note="The statement writes 2 alpha_H = o(1), and we take alpha_H to be fixed, as section 7 "
    "does. The counts need alpha_L above 0.",
)

SEC_7_2 = Claim(
    id="ilvento.sec-7.2",
    section="7.2",
    title="subtracting the relaxed error",
    statement="Subtract E = alpha_T + 8 alpha_H from Algorithm 12's result. With probability at "
    "least 1 - delta it then exceeds D only on pairs of weight at most epsilon. It keeps Theorem "
    "26's nontriviality if D is (p, (6 gamma + 2 E) / (1 - c))-diffuse.",
    differs="The paper subtracts 4 alpha_T. The amount E is ours, as are the stronger premise and "
    "the algorithm of Theorem 26.",
    findings=(findings.OVERLAPPING_BANDS,),
    uses=("ilvento.thm-26", "ilvento.cor-19.2", "ilvento.prop-9"),
    code=(_LEARNER, _BOUND, "submetric.ilvento.submetrics.subtract_alpha"),
    clauses=(
        Clause(
            "subtracting_4_alpha_t_is_enough",
            Subject.CODE,
            "With learners that fit their examples, h_R minus 4 alpha_T exceeds D only on pairs of "
            "weight at most epsilon.",
            Expected.REFUTED,
            unchecked=_HOW_OFTEN,
        ),
        Clause(
            "holds_at_a_pair_without_error",
            Subject.CODE,
            "At a pair where each h_r is within E of D_r, the result is at most D. It keeps c "
            "times the distance if the pair is as far apart as the diffusion premise asks and one "
            "member is within 3 gamma of a representative.",
        ),
        FAILS_RARELY,
    ),
)
