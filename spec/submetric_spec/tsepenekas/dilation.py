"""What changes when another factor replaces Algorithm 1's 8."""

from submetric_spec.claims import Claim, Clause, Expected, Role, Subject
from submetric_spec.tsepenekas import findings
from submetric_spec.tsepenekas.clustering import QUERY_OPT

REMARK_11 = Claim(
    id="tsepenekas.remark-11",
    section="2.2",
    later_number="Remark 4.7",
    title="any dilation factor",
    statement="With balls of radius rho epsilon, the tolerance is (6 + 4 rho) epsilon by the "
    "published proof and (2 + 4 rho) epsilon by ours, for any rho. For rho >= 2 the number of "
    "representatives is at most 1/delta plus the number of rare samples, so at most 1/delta + p N "
    "on average. For rho >= 1 there are at most 5/delta + p N on average; the constant is ours.",
    differs="The paper states the bound on queries for any constant rho, and we state it for rho "
    ">= 1. All the constants are ours.",
    findings=(findings.SMALL_DILATION,),
    uses=("tsepenekas.thm-3", "tsepenekas.alg-1"),
    code=(QUERY_OPT,),
    clauses=(
        Clause(
            "any_factor_keeps_the_mean_count",
            Subject.CODE,
            "At rho = 99/100, the mean number of representatives is within a factor of 4 of "
            "1/delta + p N at delta = 1/10, and within a factor of 9 at delta = 1/100.",
            Expected.REFUTED,
            unchecked="One sample is run, and it stands for every sample in which no draw repeats. "
            "That no constant factor works for every delta follows from the formula for N.",
        ),
        Clause(
            "a_factor_below_two_can_lose_the_sure_count",
            Subject.CODE,
            "At rho = 1 and 199/100, the number of representatives can exceed 1/delta plus the "
            "number of rare samples. So for rho below 2 we bound only the mean, as the paper does.",
            role=Role.TIGHTNESS,
        ),
        Clause(
            "the_tolerance_grows_with_the_factor",
            Subject.MATHEMATICS,
            "The bound on the error in Theorem 7's proof extends to any rho. It is "
            "(6 + 4 rho) epsilon if both elements have a sample within 3 epsilon, and "
            "(2 + 4 rho) epsilon if both have one within epsilon.",
        ),
        Clause(
            "seldom_errs_beyond_the_sharper_tolerance",
            Subject.CODE,
            "On random draws at rho = 1/2 and 2, the error exceeds (2 + 4 rho) epsilon with "
            "probability at most 2 delta^2 + p + p'.",
            unchecked="That the bound holds for every distribution. This is a union bound over two "
            "events in each group: the test element is rare, or the samples miss a ball.",
        ),
        Clause(
            "representatives_are_at_most_the_optimum_at_their_radius",
            Subject.CODE,
            "For any rho, no cover at radius rho epsilon has fewer members than there are "
            "representatives. So Lemma 9 holds for every rho >= 4.",
        ),
        Clause(
            "a_factor_of_two_keeps_the_sure_count",
            Subject.CODE,
            "For rho >= 2 and any samples, the number of representatives is at most 1/delta plus "
            "the number of rare samples.",
        ),
        Clause(
            "a_factor_of_one_keeps_the_balls_apart",
            Subject.CODE,
            "For rho >= 1, no sample is within epsilon of two representatives. So at most N/k "
            "representatives have k or more draws within epsilon of them.",
        ),
        Clause(
            "few_dense_samples_have_few_neighbours",
            Subject.MATHEMATICS,
            "Let k = ceil(delta N / 4). Then N/k, plus N times the probability that fewer than "
            "k - 1 of the other draws fall in a ball of mass delta, is at most 5/delta.",
            unchecked="That this bounds the mean for rho >= 1: each representative is rare, or has "
            "at least k draws within epsilon, or is dense and has fewer. Beyond the values of "
            "delta listed, the second term is 0 at k = 1. Otherwise it is below 1/delta by "
            "Chernoff's bound: with mu = delta (N - 1), fewer than mu/4 fall in the ball with "
            "probability at most exp(-2 mu/5).",
        ),
    ),
)
