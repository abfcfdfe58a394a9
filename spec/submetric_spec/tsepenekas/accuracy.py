"""How accurate Simple-Alg is: the published constants, and sharper ones of ours."""

from submetric_spec.claims import Claim, Clause, Role, Subject
from submetric_spec.logic import Number
from submetric_spec.tsepenekas.simple import COUNTS, DRAW, SIMPLE


def published_tolerance(epsilon: Number, dilation: Number = 0) -> Number:
    """The error that the paper's proofs allow. For Simple-Alg the dilation factor is 0.

    >>> published_tolerance(1), published_tolerance(1, dilation=8)
    (6, 38)
    """
    return (6 + 4 * dilation) * epsilon


def published_failure(delta: Number, p: Number, other_p: Number) -> Number:
    """The paper's bound on the probability of a larger error, given both groups' rare masses."""
    return 2 * delta + p + other_p


def sharper_tolerance(epsilon: Number, dilation: Number = 0) -> Number:
    """Our smaller error: a sample is likely to fall within epsilon of a dense element itself."""
    return (2 + 4 * dilation) * epsilon


def sharper_failure(delta: Number, p: Number, other_p: Number) -> Number:
    """Our bound: the samples miss a dense element's ball with probability at most delta^2."""
    return 2 * delta * delta + p + other_p


CONSTANTS = (
    "The paper states an error of omega(epsilon), with probability O(delta + p + p'), where p and "
    "p' are the two groups' rare masses. The constants that we give as the paper's are those of "
    "its proof. N is rounded up, with the natural logarithm."
)

_NEEDS_A_CONSTANT = Clause(
    "a_tolerance_of_epsilon_would_be_too_small",
    Subject.CODE,
    "The tolerance needs a constant, as the paper allows: Simple-Alg can be off by more than "
    "epsilon itself with probability above 2 delta + p + p'.",
    unchecked="Each group is a star, and only one set of samples is run. It stands for every set "
    "that includes the star's centre but not the test element, which is a leaf.",
    role=Role.TIGHTNESS,
)

_ADDS_UP = Clause(
    "the_bounds_add_up_both_groups",
    Subject.MATHEMATICS,
    "Let each group contribute its rare mass, plus delta^2 for each ball that its samples may "
    "miss. With 1/delta balls in each group, the sum is the published bound. With one, it is ours.",
)


def seldom_errs(name: str, error: str, bound: str) -> Clause:
    sentence = f"On random draws, the error exceeds {error} with probability at most {bound}."
    return Clause(name, Subject.CODE, sentence)


THM_6 = Claim(
    id="tsepenekas.thm-6",
    section="2.1",
    later_number="Theorem 4.2",
    title="accuracy of Simple-Alg",
    statement="Over the samples and one draw from each of two groups, Simple-Alg is off by more "
    "than 6 epsilon with probability at most 2 delta + p + p'.",
    uses=("tsepenekas.def-pac", "tsepenekas.def-rare", "tsepenekas.alg-simple"),
    code=(SIMPLE, DRAW),
    clauses=(
        _NEEDS_A_CONSTANT,
        Clause(
            "proxies_cost_at_most_their_distances",
            Subject.MATHEMATICS,
            "If any a and b stand in for x and y, as their proxies, then "
            "|sigma(a, b) - sigma(x, y)| <= d(x, a) + d'(y, b). So the error is at most 6 epsilon "
            "if both proxies are within 3 epsilon, and at most 2 epsilon if both are within "
            "epsilon.",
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
            "draw_group draws N samples, where (1 - delta)^N <= delta^2. So they miss the "
            "epsilon-ball of a dense element with probability at most delta^2, and miss any of "
            "1/delta such balls with probability at most delta.",
        ),
        _ADDS_UP,
        seldom_errs("seldom_errs_beyond_the_published_tolerance", "6 epsilon", "2 delta + p + p'"),
        Clause(
            "most_samples_serve_every_dense_pair",
            Subject.CODE,
            "With probability at least 1 - 2 delta over the samples, the error is at most "
            "6 epsilon at every pair of dense elements simultaneously.",
        ),
    ),
    note=CONSTANTS,
)

THM_1 = Claim(
    id="tsepenekas.thm-1",
    section="1.2",
    later_number="Theorem 2.1",
    title="the simple algorithm",
    statement="With N = (1/delta) ln(1/delta^2) samples from each group and at most "
    "gamma (gamma - 1) N^2 queries, Simple-Alg is off by more than 6 epsilon with probability at "
    "most 2 delta + p + p'. Our sharper bound: it is off by more than 2 epsilon with probability "
    "at most 2 delta^2 + p + p'.",
    uses=("tsepenekas.obs-5", "tsepenekas.thm-6"),
    code=(SIMPLE, DRAW),
    clauses=(
        COUNTS,
        _ADDS_UP,
        Clause(
            "the_sharper_bound_implies_the_published_one",
            Subject.MATHEMATICS,
            "For delta <= 1 and any dilation factor, our tolerance and our probability of failure "
            "are at most the published ones.",
        ),
        seldom_errs("seldom_errs_beyond_the_sharper_tolerance", "2 epsilon", "2 delta^2 + p + p'"),
    ),
    note=f"{CONSTANTS} To reach an error of epsilon itself, take the rare mass at epsilon / 2.",
)
