"""What the interval for the share of unfair pairs promises. The result is ours."""

from submetric_spec.claims import Claim, Clause, Role, Subject
from submetric_spec.logic import Number


def rates_of_looking_unfair(unfair: Number) -> tuple[Number, Number]:
    """The least and the most of a group that one answer each can make look unfair, on average.

    A pair's distance is the median of the expert's answers. So an unfair pair looks unfair with
    chance from 1/2 to 1, and a fair one with chance from 0 to 1/2.
    """
    return unfair / 2, unfair + (1 - unfair) / 2


UNFAIR_SHARE = Claim(
    id="ext.unfair-share",
    section=None,
    title="the share of unfair pairs",
    statement="Call a pair's distance the median of what the expert would say, and call the pair "
    "unfair if its gap in scores exceeds L times that distance by more than the margin. For scores "
    "that were fixed without regard to the held-out and confirming answers, an audit gives an "
    "interval for the share of unfair pairs. The probability that its lower end is ever above that "
    "share is at most the risk, and so is the probability that its upper end is ever below it. "
    "That holds for any learner, for any pattern of skips, and however often the audit is repeated "
    "as answers come in. A verdict is wrong only if an end is.",
    uses=("ilvento.def-1",),
    code=(
        "submetric.columns.unfair_share.lowest_share",
        "submetric.columns.unfair_share.highest_share",
        "submetric.columns.unfair_share.verdict",
        "submetric.columns.schedule.checkpoint",
        "submetric.study.population_audit.audit_population",
        "submetric_spec.study.unfair_share.rates_of_looking_unfair",
    ),
    clauses=(
        Clause(
            "true_rates_give_true_ends",
            Subject.CODE,
            "Given the groups' true sizes, and the true rates at which their pairs look unfair, "
            "the share lies from lowest_share to highest_share.",
        ),
        Clause(
            "sampled_rates_are_seldom_misleading",
            Subject.CODE,
            "Given counts from independent draws instead, each end is wrong with probability at "
            "most the risk, for the expert who is worst for that end.",
        ),
        Clause(
            "the_checkpoints_share_the_risk",
            Subject.CODE,
            "The shares of the risk that the checkpoints may spend add up to at most 1, and an "
            "audit counts the answers up to the last checkpoint that they have reached.",
        ),
        Clause(
            "a_verdict_follows_from_the_ends",
            Subject.CODE,
            "If the share lies between the ends, a model passes only if the share is at most the "
            "limit, and fails only if it is above. It is inconclusive only if the ends allow both.",
        ),
        Clause(
            "a_fair_model_is_seldom_convicted",
            Subject.CODE,
            "In a whole study, with repeated audits, confirming questions and a raised budget, the "
            "lower end is ever too high with probability at most the risk. That is so even if the "
            "learner flags all that it has not memorised, and the expert skips fair-looking pairs.",
        ),
        Clause(
            "an_unfair_model_is_seldom_cleared",
            Subject.CODE,
            "Likewise the upper end is ever too low with probability at most the risk, even if the "
            "learner clears all that it has not memorised, and the expert skips unfair-looking "
            "pairs.",
        ),
        Clause(
            "a_good_learner_settles_clear_cases",
            Subject.CODE,
            "With a learner that knows the distances and an expert who does not err, 600 answers "
            "put each end within a tenth of the share.",
            role=Role.EXAMPLE,
        ),
    ),
    note="The expert must keep one standard, answer each question independently, and not know the "
    "scores. The risk is for one model: to audit several, divide it by their number. The audit's "
    "estimate of the share has no guarantee, and is no part of this claim.",
)
