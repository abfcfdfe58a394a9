"""How accurate Simple-Alg is: the published constants, and sharper ones of ours."""

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Number
from submetric_spec.papers import TSEPENEKAS
from submetric_spec.tsepenekas.simple import COUNTS, DRAW, SIMPLE


def published_tolerance(epsilon: Number, dilation: Number = 0) -> Number:
    """The error that the proofs allow. Simple-Alg is the case of no dilation.

    >>> published_tolerance(1), published_tolerance(1, dilation=8)
    (6, 38)
    """
    return (6 + 4 * dilation) * epsilon


def published_failure(delta: Number, p: Number, other_p: Number) -> Number:
    """The proofs' bound on the chance of a larger error, given the two groups' rare masses."""
    return 2 * delta + p + other_p


def sharper_tolerance(epsilon: Number, dilation: Number = 0) -> Number:
    """Ours: a dense element's own ball is hit, so no net is needed."""
    return (2 + 4 * dilation) * epsilon


def sharper_failure(delta: Number, p: Number, other_p: Number) -> Number:
    """Ours: that one ball is missed with chance at most delta^2."""
    return 2 * delta * delta + p + other_p


UNION_BOUND = (
    "The bound for every distribution. It adds up, for each of the two groups, the chance of a "
    "rare element and the chance that the samples miss a ball."
)

_GOALS_EPSILON = Clause(
    "a_tolerance_of_epsilon_would_be_too_small",
    Subject.CODE,
    "The tolerance needs a constant, as the paper allows: Simple-Alg can be off by more than "
    "epsilon itself with chance above 2 delta + p + p'.",
    unchecked="One sample is run. It stands for all that hold the hub and not the two test leaves.",
)

_ADDS_UP = Clause(
    "the_bounds_add_up_both_groups",
    Subject.MATHEMATICS,
    "Over both groups, the rare mass and delta^2 for each of 1/delta balls add up to the published "
    "bound. With one ball for each group, they add up to ours.",
)


THM_6 = Claim(
    id="tsepenekas.thm-6",
    paper=TSEPENEKAS,
    section="2.1",
    later_number="Theorem 4.2",
    title="accuracy of Simple-Alg",
    statement="Over the samples and one draw from each of two groups, Simple-Alg is off by more "
    "than 6 epsilon with probability at most 2 delta + p + p'.",
    uses=("tsepenekas.def-pac", "tsepenekas.def-rare", "tsepenekas.alg-simple"),
    code=(SIMPLE, DRAW),
    clauses=(
        _GOALS_EPSILON,
        Clause(
            "proxies_cost_at_most_their_distances",
            Subject.MATHEMATICS,
            "For any proxies a and b, |sigma(a, b) - sigma(x, y)| <= d(x, a) + d'(y, b). So it is "
            "at most 6 epsilon if both are within 3 epsilon, and 2 epsilon if within epsilon.",
        ),
        Clause(
            "near_samples_bound_the_error",
            Subject.CODE,
            "For any samples a and b, Simple-Alg's error at (x, y) is at most d(x, a) + d'(y, b).",
        ),
        Clause(
            "a_sample_in_a_meeting_ball_is_within_three_epsilon",
            Subject.MATHEMATICS,
            "If the epsilon-balls around x and c share an element, a sample in the ball around c "
            "is within 3 epsilon of x.",
        ),
        Clause(
            "few_dense_balls_are_disjoint",
            Subject.MATHEMATICS,
            "At most 1/delta dense elements have pairwise disjoint epsilon-balls.",
        ),
        Clause(
            "draws_enough_to_hit_a_dense_ball",
            Subject.CODE,
            "draw_group draws an N with (1 - delta)^N <= delta^2. So one dense ball is missed with "
            "chance at most delta^2, and any of 1/delta such balls with chance at most delta.",
            unchecked="Beyond the values of delta listed, this rests on 1 - delta <= exp(-delta).",
        ),
        _ADDS_UP,
        Clause(
            "seldom_errs_beyond_the_published_tolerance",
            Subject.CODE,
            "On random draws, the error exceeds 6 epsilon with chance at most 2 delta + p + p'.",
            unchecked=UNION_BOUND,
        ),
        Clause(
            "most_samples_serve_every_dense_pair",
            Subject.CODE,
            "With chance at least 1 - 2 delta over the samples, every pair of dense elements at "
            "once is within 6 epsilon.",
            unchecked="The bound for every distribution. It adds up, over both groups, the chances "
            "that the samples miss each of up to 1/delta disjoint balls.",
        ),
    ),
    note="The paper states an error of omega(epsilon), with chance O(delta + p + p'). The "
    "constants 6 epsilon and 2 delta + p + p' are those of its proof. N is rounded up, with the "
    "natural logarithm.",
)

THM_1 = Claim(
    id="tsepenekas.thm-1",
    paper=TSEPENEKAS,
    section="1.2",
    later_number="Theorem 2.1",
    title="the simple algorithm",
    statement="With N = (1/delta) ln(1/delta^2) samples from each group and at most gamma "
    "(gamma - 1) N^2 queries, Simple-Alg is off by more than 6 epsilon with probability at most "
    "2 delta + p + p'. Ours: by more than 2 epsilon with probability at most 2 delta^2 + p + p'.",
    uses=("tsepenekas.obs-5", "tsepenekas.thm-6"),
    code=(SIMPLE, DRAW),
    clauses=(
        COUNTS,
        _ADDS_UP,
        Clause(
            "the_sharper_bound_implies_the_published_one",
            Subject.MATHEMATICS,
            "For delta <= 1 and any dilation, our tolerance and our chance of failure are at most "
            "the published ones.",
        ),
        Clause(
            "seldom_errs_beyond_the_sharper_tolerance",
            Subject.CODE,
            "On random draws, the error exceeds 2 epsilon with chance at most 2 delta^2 + p + p'.",
            unchecked=UNION_BOUND,
        ),
    ),
    note="The paper states an error of omega(epsilon), with chance O(delta + p + p'). The "
    "constants 6 epsilon and 2 delta + p + p' are those of its proof. N is rounded up, with the "
    "natural logarithm. To reach an error of epsilon itself, take the rare mass at epsilon / 2.",
)
