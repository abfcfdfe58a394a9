"""The goal: an estimate that is seldom off by more than epsilon."""

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Number, absolute


def is_accurate(estimate: Number, truth: Number, tolerance: Number) -> bool:
    return absolute(estimate - truth) <= tolerance


def meets_goal(chance_of_error: Number, delta: Number) -> bool:
    return chance_of_error <= delta


DEF_PAC = Claim(
    id="tsepenekas.def-pac",
    section="1.1",
    later_number="Section 2",
    title="the PAC goal",
    statement="For any two groups, find an f such that |f(x, y) - sigma(x, y)| > epsilon has "
    "probability at most delta, over independent draws of x and y.",
    uses=("tsepenekas.def-model",),
    code=("submetric.tsepenekas.goal.error_chance", "submetric_spec.tsepenekas.goal.meets_goal"),
    clauses=(
        Clause(
            "both_limits_may_be_reached",
            Subject.CODE,
            "An estimate that is off by exactly epsilon counts as accurate, and a failure "
            "probability of exactly delta meets the goal. A little more of either is rejected, "
            "whether the estimate is too high or too low.",
        ),
        Clause(
            "weighs_the_pairs_that_are_off",
            Subject.CODE,
            "error_chance is the sum, over the pairs that are off by more than epsilon, of the "
            "product of their two probabilities. An estimate of NaN counts as off.",
        ),
    ),
    note="The theorems reach this goal with a multiple of epsilon instead of epsilon, and with the "
    "rare mass added to delta. Their probability is also over the samples.",
)
