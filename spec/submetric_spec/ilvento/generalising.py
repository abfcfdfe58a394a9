"""The whole learner: a submetric for individuals whom the arbiter never saw."""

from collections.abc import Mapping
from dataclasses import replace

from submetric_spec.claims import Claim, Clause, Expected, Subject
from submetric_spec.ilvento import combining, findings
from submetric_spec.ilvento.density import weight_of_pairs
from submetric_spec.logic import Distance, Number, T


def is_overestimate(estimate: Number, truth: Number, alpha: Number) -> bool:
    """Definition 9's error at one pair, with > for the printed >=."""
    return estimate > truth + alpha


def is_nearly_a_submetric(
    hypothesis: Distance[T],
    metric: Distance[T],
    distribution: Mapping[T, Number],
    alpha: Number,
    epsilon: Number,
) -> bool:
    """What Definition 9 asks of a hypothesis."""
    return (
        weight_of_pairs(
            distribution, lambda u, v: is_overestimate(hypothesis(u, v), metric(u, v), alpha)
        )
        <= epsilon
    )


_LEARNER = "submetric.ilvento.generalising.learn_pac_submetric"

DEF_9 = Claim(
    id="ilvento.def-9",
    section="1.6",
    title="efficient submetric learner",
    statement="For any epsilon and delta, in polynomial time and with probability at least 1 - "
    "delta, an alpha-submetric learner returns an h that exceeds D + alpha only on pairs of weight "
    "at most epsilon.",
    findings=(findings.EXACTLY_ALPHA,),
    uses=("ilvento.def-4",),
    code=("submetric_spec.ilvento.generalising.is_nearly_a_submetric",),
    clauses=(
        Clause(
            "printed_form_admits_the_metric_itself",
            Subject.MATHEMATICS,
            "With the printed >=, the hypothesis h = D is good enough at alpha = 0.",
            Expected.REFUTED,
        ),
        Clause(
            "accepts_weight_up_to_epsilon",
            Subject.CODE,
            "The predicate accepts D + alpha everywhere, and more than that on ordered pairs of "
            "weight exactly epsilon. It rejects any more weight, the diagonal included.",
        ),
    ),
    note="h = 0 meets the definition, so it means little without nontriviality. No clause checks "
    "running time.",
)

ALG_2 = Claim(
    id="ilvento.alg-2",
    section="1.6",
    title="the learner in outline",
    statement="Draw representatives, have the arbiter label a sample, train a learner for each "
    "representative and threshold with epsilon and delta divided by 2 |R| |T|, vote, and take the "
    "maxmerge. Remapping the thresholds' values lowers the error, and keeps less of each distance.",
    differs="Step 2 finds the training labels by binary search, where the paper takes them from "
    "Algorithm 1.",
    findings=(findings.ROUNDED_LABELS,),
    uses=("ilvento.alg-6", "ilvento.alg-7", "ilvento.alg-8", "ilvento.thm-20"),
    code=(_LEARNER, "submetric.ilvento.voting.remap_thresholds"),
    clauses=(
        Clause(
            "algorithm_1_determines_the_training_labels",
            Subject.MODEL,
            "The queries and answers of Algorithm 1, as implemented or as printed in outline, "
            "determine every threshold label.",
            Expected.REFUTED,
        ),
        Clause(
            "trains_on_one_sample_with_true_labels",
            Subject.CODE,
            "Each learner gets those shares as exact fractions, and the same fresh sample, of the "
            "size that it asks for, with true labels. The queries are within Theorem 20's bounds.",
        ),
        Clause(
            "remapping_trades_distance_for_error",
            Subject.CODE,
            "With every gap cut to alpha and right hypotheses, h_r is at most D + alpha, and at "
            "least D_r - alpha_T minus the total that was cut from the gaps (our bounds).",
        ),
    ),
)

ALG_8 = Claim(
    id="ilvento.alg-8",
    section="6.5",
    title="SubmetricLearner",
    statement="Draw (1/b) ln(2 / (b delta)) representatives, and run Algorithm 7 on them with "
    "epsilon and delta / 2.",
    uses=("ilvento.alg-6", "ilvento.alg-7", "ilvento.lemma-6"),
    code=("submetric.ilvento.generalising.draw_and_combine",),
    clauses=(
        Clause(
            "shares_add_up_to_the_budget",
            Subject.CODE,
            "For any |R| and |T|, the errors of all the threshold learners add up to exactly "
            "epsilon. Their failure probabilities and that of the draw add up to exactly delta.",
        ),
        Clause(
            "draws_and_then_combines",
            Subject.CODE,
            "It draws that many representatives, gives each distinct one its share of epsilon and "
            "delta / 2, and returns the maxmerge.",
        ),
    ),
    note="We round the count up, draw with replacement and drop repeats, so |R| may be smaller. "
    "Line 2's 1/h means 1/b.",
)

THM_19 = Claim(
    id="ilvento.thm-19",
    section="6.5",
    title="main theorem: it generalises",
    statement="Let D be (gamma, a, b)-dense and (p, (6 gamma + alpha_T) / (1 - c))-diffuse. Under "
    "Assumption 1, with probability at least 1 - delta, Algorithm 8 returns an h_R that is D + "
    "alpha_T or more only on pairs of weight at most epsilon, and is (p - (1 - a)^2 - epsilon, "
    "c)-nontrivial.",
    differs=combining.TWO_STEPS_DIFFER,
    uses=("ilvento.alg-2", "ilvento.alg-8", "ilvento.cor-6.1", "ilvento.thm-17"),
    code=(_LEARNER,),
    clauses=(
        Clause(
            "a_far_covered_pair_is_kept",
            Subject.MATHEMATICS,
            "At a pair where each h_r is within alpha_T of D_r, h_R keeps c times the distance, "
            "provided that the pair is as far apart as the diffusion premise asks and one member "
            "is within 3 gamma of a representative.",
        ),
        Clause(
            "such_pairs_weigh_enough",
            Subject.MATHEMATICS,
            "If far pairs weigh p, covered individuals weigh a, and errors weigh epsilon, then far "
            "pairs with a covered member and no error weigh at least p - (1 - a)^2 - epsilon.",
        ),
        combining.FAILS_RARELY,
        replace(
            combining.EXACT_PROBABILITY,
            sentence="That probability, computed exactly, is at most delta. It is taken over the "
            "draw of representatives and a learner that meets the assumption but uses up its "
            "delta. Here every individual weighs more than a learner's epsilon, so a learner that "
            "does not fail makes no error.",
        ),
    ),
    note=combining.FAR_PAIRS_ONLY + combining.AT_LEAST,
)

THM_7 = Claim(
    id="ilvento.thm-7",
    section="1.6",
    title="Theorem 19, informally",
    statement="If thresholds are learnable, and the metric is dense and diffuse as in Theorem 19, "
    "Algorithm 2 is an alpha_T-submetric learner whose result is (p - (1 - a)^2 - epsilon, "
    "c)-nontrivial.",
    differs=combining.TWO_STEPS_DIFFER,
    uses=("ilvento.def-9", "ilvento.thm-19"),
    code=(_LEARNER, "submetric.ilvento.threshold_learning.BallLearner"),
    clauses=(combining.FAILS_RARELY,),
    note="The check runs BallLearner. That of Theorem 19 runs a worst-case learner.",
)
