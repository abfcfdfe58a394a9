"""From threshold learners to a learner for one representative, and from those to one for a set."""

from submetric_spec.claims import Claim, Clause, Expected, Role, Subject
from submetric_spec.ilvento import findings

_THRESHOLDS = "submetric.ilvento.combining.combine_thresholds"
_REPRESENTATIVES = "submetric.ilvento.combining.combine_representatives"
_TRAINING = "submetric.ilvento.generalising.train_by_asking"

AT_LEAST = "Where the text has a probability 'greater than' 1 - delta, we read 'at least'."
FAR_PAIRS_ONLY = (
    "Our runs count a pair as kept only if it is far apart, which is stricter than Definition 5. "
)
BOUNDARY_COUNTS = (
    "The text counts pairs 'greater than' that far apart. We also count those at exactly that "
    "distance, which is stronger. "
)
TWO_STEPS_DIFFER = (
    "The premise and the conclusion are the paper's, with alpha_T as in Definition 17 here. The "
    "algorithm differs in two steps: its vote rounds down, and it finds the training labels by "
    "binary search."
)

ALG_6 = Claim(
    id="ilvento.alg-6",
    section="5.2",
    title="ThresholdCombiner",
    statement="Run each threshold's learner with epsilon / (2 |T|) and delta / |T|. The hypothesis "
    "for a pair is the difference between the votes (Definition 10) for its two members.",
    uses=("ilvento.def-10", "ilvento.assumption-1"),
    code=(_THRESHOLDS, "submetric.ilvento.budgets.Budget.per_threshold"),
    clauses=(
        Clause(
            "shares_add_up_to_the_budget",
            Subject.CODE,
            "For any |T|, the learners' errors at both members of a pair add up to exactly "
            "epsilon, and their failure probabilities to exactly delta.",
        ),
        Clause(
            "votes_on_what_each_learner_returns",
            Subject.CODE,
            "It calls the learner once for each threshold above 0, with that share of epsilon and "
            "delta, and returns the difference of the votes, whatever the hypotheses say.",
        ),
    ),
    note="Nobody is below the threshold 0, so we train no learner for it, and leave its share "
    "unspent.",
)

ALG_7 = Claim(
    id="ilvento.alg-7",
    section="5.2",
    title="Combiner",
    statement="Run each representative's learner with epsilon / |R| and delta / |R|, and take the "
    "maxmerge of their hypotheses.",
    uses=("ilvento.cor-10.1",),
    code=(_REPRESENTATIVES, "submetric.ilvento.budgets.Budget.per_representative"),
    clauses=(
        Clause(
            "shares_add_up_to_the_budget",
            Subject.CODE,
            "For any |R|, the learners' errors add up to exactly epsilon, and their failure "
            "probabilities to exactly delta.",
        ),
        Clause(
            "merges_what_each_learner_returns",
            Subject.CODE,
            "It calls the learner once for each representative, with that share of epsilon and "
            "delta, and returns the largest hypothesis at each pair.",
        ),
    ),
    note="Line 4's L_i means L_r.",
)

FAILS_RARELY = Clause(
    "fails_with_chance_at_most_delta",
    Subject.CODE,
    "In a whole run, which draws a sample, asks the arbiter and trains, the conclusion fails with "
    "probability at most delta. The result is judged exactly, on every pair of the distribution.",
)
EXACT_PROBABILITY = Clause(
    "exact_chance_is_at_most_delta",
    Subject.CODE,
    "That probability, computed exactly, is at most delta against a learner that meets the "
    "assumption but uses up its epsilon and delta.",
    role=Role.EXAMPLE,
)

THM_16 = Claim(
    id="ilvento.thm-16",
    section="5.2",
    title="one representative is learnable",
    statement="Under Assumption 1, with probability at least 1 - delta, Algorithm 6 returns an h_r "
    "that equals D'_r except on pairs of weight at most epsilon. Where it equals D'_r, it is "
    "within alpha_T of D_r.",
    differs="The paper allows h_r to differ from D'_r by alpha_T. Our algorithm's vote rounds "
    "down, so we can state equality, and it finds the training labels by binary search.",
    findings=(findings.EXACTLY_ALPHA,),
    uses=("ilvento.alg-6", "ilvento.lemma-11", "ilvento.thm-20"),
    code=(_THRESHOLDS, _TRAINING),
    clauses=(
        Clause(
            "printed_vote_stays_within_alpha",
            Subject.MODEL,
            "With the printed vote and perfect learners, pairs with |h_r - D'_r| >= alpha_T weigh "
            "at most epsilon.",
            Expected.REFUTED,
        ),
        Clause(
            "right_hypotheses_give_the_rounded_distance",
            Subject.CODE,
            "At a pair where every hypothesis is right, h_r equals D'_r, is within alpha_T of D_r, "
            "and is strictly below D + alpha_T.",
        ),
        FAILS_RARELY,
        EXACT_PROBABILITY,
    ),
)

THM_17 = Claim(
    id="ilvento.thm-17",
    section="5.2",
    title="a set of representatives is learnable",
    statement="Let p be the weight of the pairs that contain a representative and are at least 2 "
    "alpha_T apart. Under Assumption 1, with probability at least 1 - delta, Algorithm 7 returns "
    "an h_R that exceeds D + alpha_T only on pairs of weight at most epsilon, and is (p - epsilon, "
    "1/2)-nontrivial.",
    differs=TWO_STEPS_DIFFER,
    uses=("ilvento.alg-7", "ilvento.def-5", "ilvento.def-9", "ilvento.thm-16"),
    code=(_REPRESENTATIVES, _TRAINING),
    clauses=(
        Clause(
            "a_far_pair_with_a_representative_keeps_half",
            Subject.MATHEMATICS,
            "At a pair where each h_r is within alpha_T of D_r, h_R is at most D + alpha_T. If the "
            "pair contains a representative and is at least 2 alpha_T apart, h_R keeps half its "
            "distance.",
        ),
        FAILS_RARELY,
        EXACT_PROBABILITY,
    ),
    note="The text writes alpha for alpha_T. " + BOUNDARY_COUNTS + FAR_PAIRS_ONLY + AT_LEAST,
)
