"""From threshold learners to a learner for one representative, and from those to one for a set."""

from submetric_spec.claims import Claim, Clause, Expected, Subject
from submetric_spec.ilvento import findings
from submetric_spec.papers import ILVENTO

_THRESHOLDS = "submetric.ilvento.combining.combine_thresholds"
_REPRESENTATIVES = "submetric.ilvento.combining.combine_representatives"
_TRAINING = "submetric.ilvento.generalising.train_by_asking"

UNION_BOUND = "The union bound itself: a union of events weighs no more than their sum."
EVERY_INSTANCE = (
    "Every other metric, distribution and legal learner. Those follow from the pointwise clauses "
    "and the union bounds of Algorithms 6 to 8."
)

ALG_6 = Claim(
    id="ilvento.alg-6",
    paper=ILVENTO,
    section="5.2",
    title="ThresholdCombiner",
    statement="Run each threshold's learner with epsilon / (2 |T|) and delta / |T|. The hypothesis "
    "for a pair is the difference between its members' votes.",
    uses=("ilvento.def-10", "ilvento.assumption-1"),
    code=(_THRESHOLDS, "submetric.ilvento.budgets.Budget.per_threshold"),
    clauses=(
        Clause(
            "shares_add_up_to_the_budget",
            Subject.CODE,
            "For any |T|, the learners' errors at both members of a pair add up to exactly "
            "epsilon, and their chances of failure to exactly delta.",
            unchecked=UNION_BOUND,
        ),
        Clause(
            "votes_on_what_each_learner_returns",
            Subject.CODE,
            "It calls the learner once for each threshold above 0, with that share, and returns "
            "the difference of the votes, whatever the hypotheses say.",
        ),
    ),
    note="Nobody is below the threshold 0, so we train no learner for it, and leave its share "
    "unspent.",
)

ALG_7 = Claim(
    id="ilvento.alg-7",
    paper=ILVENTO,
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
            "For any |R|, the learners' errors add up to exactly epsilon, and their chances of "
            "failure to exactly delta.",
            unchecked=UNION_BOUND,
        ),
        Clause(
            "merges_what_each_learner_returns",
            Subject.CODE,
            "It calls the learner once for each representative, with that share, and returns the "
            "largest hypothesis at each pair.",
        ),
    ),
    note="Line 4's L_i means L_r.",
)

FAILS_RARELY = Clause(
    "fails_with_chance_at_most_delta",
    Subject.CODE,
    "Run from end to end (sample, ask, train, and weigh every fresh pair), it misses the theorem's "
    "conclusion with chance at most delta.",
    unchecked=EVERY_INSTANCE,
)
COMPUTED_CHANCE = Clause(
    "exact_chance_is_at_most_delta",
    Subject.CODE,
    "Against a legal learner that spends its whole epsilon and delta, that chance, computed "
    "exactly, is at most delta.",
)

THM_16 = Claim(
    id="ilvento.thm-16",
    paper=ILVENTO,
    section="5.2",
    title="one representative is learnable",
    statement="Under Assumption 1, with chance 1 - delta, Algorithm 6 returns an h_r that equals "
    "D'_r on all but weight epsilon of the pairs. There it is within alpha_T of D_r.",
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
        COMPUTED_CHANCE,
    ),
)

THM_17 = Claim(
    id="ilvento.thm-17",
    paper=ILVENTO,
    section="5.2",
    title="a set of representatives is learnable",
    statement="Let weight p of the pairs hold a representative and be at least 2 alpha_T apart. "
    "Under Assumption 1, with chance 1 - delta, Algorithm 7 returns an h_R that exceeds D + "
    "alpha_T on weight at most epsilon, and is (p - epsilon, 1/2)-nontrivial.",
    differs="The premise and the conclusion are the paper's, with alpha_T as in Definition 17 "
    "here. The algorithm differs in two steps: its vote rounds down, and it finds the training "
    "labels by binary search.",
    uses=("ilvento.alg-7", "ilvento.def-5", "ilvento.def-9", "ilvento.thm-16"),
    code=(_REPRESENTATIVES, _TRAINING),
    clauses=(
        Clause(
            "a_far_pair_with_a_representative_keeps_half",
            Subject.MATHEMATICS,
            "Where each h_r is within alpha_T of D_r, h_R is at most D + alpha_T, and keeps half "
            "of a distance from a representative that is at least 2 alpha_T.",
        ),
        FAILS_RARELY,
        COMPUTED_CHANCE,
    ),
    note="The text counts pairs 'greater than' that far apart. Counting the boundary is stronger. "
    "Our runs count only far pairs as kept, which is stricter than Definition 5. We "
    "read the chance 'greater than' 1 - delta as at least that.",
)
