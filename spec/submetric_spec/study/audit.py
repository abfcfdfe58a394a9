"""What the verdicts of an audit mean. The result is ours, not the papers'."""

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Number


def is_fair_pair(gap: Number, distance: Number, lipschitz: Number, tolerance: Number) -> bool:
    """Ilvento's Definition 1 for one pair of scores, with a Lipschitz constant and a tolerance."""
    return gap <= lipschitz * distance + tolerance


AUDIT = Claim(
    id="ext.audit",
    section=None,
    title="the verdicts of an audit",
    statement="For L > 0 and t >= 0, call a pair fair if the gap in its scores is at most L D(u, "
    "v) + t. If the pair's distance lies between its bounds, a cleared pair is fair and a "
    "violation is not, and a pair is undetermined only if its bounds allow both. The tolerance t "
    "is there for the rounding of floats, and is a billionth unless it is given.",
    uses=("ilvento.def-1", "ext.pair-bounds"),
    code=(
        "submetric.study.audit.pair_verdict",
        "submetric.study.audit.audit_scores",
        "submetric_spec.study.audit.is_fair_pair",
    ),
    clauses=(
        Clause(
            "a_cleared_pair_is_fair",
            Subject.CODE,
            "If its distance lies between its bounds, a pair that pair_verdict clears is fair.",
        ),
        Clause(
            "a_violation_is_real",
            Subject.CODE,
            "If its distance lies between its bounds, a pair that pair_verdict calls a violation "
            "is not fair.",
        ),
        Clause(
            "decides_whenever_it_can",
            Subject.CODE,
            "If the lower bound is at most the upper, pair_verdict leaves a pair undetermined "
            "only if it is fair at one distance that they allow, and not at another.",
        ),
        Clause(
            "contradictory_bounds_must_agree",
            Subject.CODE,
            "If the lower bound is above the upper, a pair is cleared if it is fair at both, a "
            "violation if it is fair at neither, and otherwise undetermined.",
        ),
        Clause(
            "rounding_convicts_no_fair_pair",
            Subject.CODE,
            "On floats, with the default tolerance, a pair whose gap is exactly L D(u, v) in "
            "decimals is cleared at tight bounds, and one whose gap is two billionths more is a "
            "violation. That is so for pair_verdict and for audit_scores.",
        ),
        Clause(
            "all_pairs_get_the_plain_verdict",
            Subject.CODE,
            "audit_scores counts and lists each unordered pair once, as pair_verdict judges it, "
            "in blocks of any size, and finds each score by its individual. Its worst violations "
            "are those of the largest excess, each with its gap and its upper bound.",
        ),
        Clause(
            "a_fair_model_gets_no_violation",
            Subject.CODE,
            "With the ruler and an exact arbiter, whenever the questions stop, no fair pair is a "
            "violation.",
        ),
        Clause(
            "an_unfair_pair_is_never_cleared",
            Subject.CODE,
            "With the ruler and an exact arbiter, whenever the questions stop, no unfair pair is "
            "cleared.",
        ),
        Clause(
            "a_finished_ruler_decides_clear_cases",
            Subject.CODE,
            "Once the ruler has finished at alpha with an exact arbiter, no budget and no skip, a "
            "pair that includes a representative is cleared if it would be fair at "
            "D(u, v) - alpha, and is a violation if it would be unfair at D(u, v) + alpha.",
        ),
    ),
    note="For an arbiter who errs the bounds are only probable, and so are the verdicts. How often "
    "they are then wrong is measured, and is no part of this claim.",
)
