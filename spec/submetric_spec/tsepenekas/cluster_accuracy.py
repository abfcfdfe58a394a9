"""How accurate QueryOpt-Alg is, and how many queries it asks."""

from submetric_spec.claims import Claim, Clause, Role, Subject
from submetric_spec.tsepenekas.accuracy import CONSTANTS, seldom_errs
from submetric_spec.tsepenekas.clustering import QUERY_OPT
from submetric_spec.tsepenekas.simple import DRAW

_NEEDS_A_LARGER_CONSTANT = Clause(
    "simple_algs_tolerance_would_be_too_small",
    Subject.CODE,
    "The tolerance needs a larger constant than Simple-Alg's, as the paper allows: QueryOpt-Alg "
    "can be off by more than 6 epsilon with probability above 2 delta + p + p'.",
    unchecked="Each group has two elements, and one sample is run for each choice of the first "
    "draw. It stands for every sample that starts that way and includes both elements.",
    role=Role.TIGHTNESS,
)


THM_7 = Claim(
    id="tsepenekas.thm-7",
    section="2.2",
    later_number="Theorem 4.3",
    title="accuracy of QueryOpt-Alg",
    statement="Over the samples and one draw from each of two groups, QueryOpt-Alg is off by more "
    "than 38 epsilon with probability at most 2 delta + p + p'.",
    uses=("tsepenekas.thm-6", "tsepenekas.alg-1"),
    code=(QUERY_OPT, DRAW),
    clauses=(
        _NEEDS_A_LARGER_CONSTANT,
        Clause(
            "near_samples_cost_at_most_the_tolerance",
            Subject.MATHEMATICS,
            "Let x and y each be within 3 epsilon of a sample whose ball of radius 8 epsilon meets "
            "that of its representative. Then sigma at the representatives is within 38 epsilon of "
            "sigma(x, y). If x and y are within epsilon of those samples, it is within 34 epsilon.",
        ),
        Clause(
            "representatives_add_at_most_sixteen_epsilon_each",
            Subject.CODE,
            "An element's proxy is at most 16 epsilon farther from it than its nearest sample is, "
            "and QueryOpt-Alg's error is at most the sum of the distances to the two proxies.",
        ),
        seldom_errs("seldom_errs_beyond_the_published_tolerance", "38 epsilon", "2 delta + p + p'"),
    ),
    note=CONSTANTS,
)

THM_3 = Claim(
    id="tsepenekas.thm-3",
    section="1.2",
    later_number="Theorem 2.4",
    title="the algorithm with fewer queries",
    statement="With N samples from each group, QueryOpt-Alg is off by more than 38 epsilon with "
    "probability at most 2 delta + p + p'. The number of its queries is at most the sum of Q Q' "
    "over ordered pairs of groups, where a group's Q satisfies Q <= N and E[Q] <= 1/delta + p N. "
    "Our sharper bound: it is off by more than 34 epsilon with probability at most 2 delta^2 + p + "
    "p'.",
    uses=("tsepenekas.thm-1", "tsepenekas.thm-7", "tsepenekas.lemma-9", "tsepenekas.lemma-10"),
    code=(QUERY_OPT, DRAW),
    clauses=(
        seldom_errs("seldom_errs_beyond_the_sharper_tolerance", "34 epsilon", "2 delta^2 + p + p'"),
        Clause(
            "asks_at_most_the_products_of_the_optima",
            Subject.CODE,
            "The number of queries is at most the sum of Q Q' over ordered pairs of groups, where "
            "Q is the group's set cover optimum.",
        ),
        Clause(
            "asks_few_queries_on_average",
            Subject.CODE,
            "For one ordered pair of groups, the mean number of queries is at most "
            "(1/delta + p N) (1/delta + p' N). To test this mean as a probability, we ask how "
            "often a uniform integer from 1 to N^2 is at most the number of queries.",
        ),
    ),
    note=f"{CONSTANTS} In our copy of the NeurIPS version, the sentence after the theorem gives "
    "Simple-Alg's count as gamma (gamma - 1) N, where N^2 is meant.",
)
