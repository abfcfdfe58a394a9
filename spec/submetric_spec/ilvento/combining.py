"""From threshold learners to a learner for one representative, and from those to one for a set."""

from submetric_spec.claims import Claim, Clause, Erratum, Expected, Flaw, Subject
from submetric_spec.papers import ILVENTO

_THRESHOLDS = "submetric.ilvento.combining.combine_thresholds"
_REPRESENTATIVES = "submetric.ilvento.combining.combine_representatives"
_TRAINING = "submetric.ilvento.generalising.train_by_asking"

UNION_BOUND = "The union bound itself: a union of events weighs no more than their sum."
EVERY_INSTANCE = (
    "Every other metric, distribution and legal learner. Those follow from the pointwise clauses "
    "and the union bounds of Algorithms 6 to 8. Running time is not checked."
)
AT_LEAST = "The text counts pairs 'greater than' that far apart. Counting the boundary is stronger."
THREE_FAR_APART = (
    "Three individuals at distance 1 from each other, all of them representatives, with the "
    "thresholds {0, 1/10} and perfect learners. At epsilon = 1/10 the text promises that 17/30 of "
    "the pairs keep half their distance. Only the 1/3 on the diagonal do."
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
    erratum=Erratum(
        Flaw.REFUTED,
        printed="Pairs with |h_r - D'_r| >= alpha_T weigh at most epsilon, where h_r uses the "
        "printed vote and D'_r rounds down.",
        witness="Two equally likely individuals at distance 1/4, with the thresholds {0, 1/2, 1} "
        "and perfect learners. The vote rounds up, so h_r = 1/2 and D'_r = 0 on half of the pairs.",
        repair="Use the repaired vote. We also state the result against D_r, which is what "
        "Theorems 17 and 19 use.",
        survives="The printed inequality, in full, for the repaired vote. The witness is against "
        "the paper's construction, not against the existence of a learner.",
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
    uses=("ilvento.alg-7", "ilvento.def-5", "ilvento.def-9", "ilvento.thm-16"),
    code=(_REPRESENTATIVES, _TRAINING),
    clauses=(
        Clause(
            "printed_gap_gives_nontriviality",
            Subject.MODEL,
            "With the printed alpha_T and perfect learners, h_R is (p - epsilon, 1/2)-nontrivial.",
            Expected.REFUTED,
        ),
        Clause(
            "a_far_pair_with_a_representative_keeps_half",
            Subject.MATHEMATICS,
            "Where each h_r is within alpha_T of D_r, h_R is at most D + alpha_T, and keeps half "
            "of a distance from a representative that is at least 2 alpha_T.",
        ),
        FAILS_RARELY,
        COMPUTED_CHANCE,
    ),
    erratum=Erratum(
        Flaw.REFUTED,
        printed="alpha_T leaves out the gap from the top threshold to 1. The first conclusion "
        "writes alpha for alpha_T, and the chance is 'greater than' 1 - delta.",
        witness=THREE_FAR_APART,
        repair="Count the gap up to 1, use the repaired vote, and read the chance as at least "
        "1 - delta.",
        survives="The theorem, with its constants. Our runs count only pairs that are apart as "
        "kept, which is stricter than Definition 5. The witness is against the paper's "
        "construction, not against the existence of a learner.",
    ),
    note=AT_LEAST,
)
