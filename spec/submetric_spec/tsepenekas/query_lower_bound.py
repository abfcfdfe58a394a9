"""How many queries any learner needs, and how close QueryOpt-Alg comes to that."""

from fractions import Fraction
from math import ceil, comb, floor

from submetric_spec.claims import Claim, Clause, Role, Subject
from submetric_spec.logic import Number
from submetric_spec.tsepenekas import findings
from submetric_spec.tsepenekas import hard_instances as shared
from submetric_spec.tsepenekas.clustering import QUERY_OPT
from submetric_spec.tsepenekas.hard_instances import blind_error

#: Corollary 12's constant, which is ours: (2/delta)^2 over m^2 / 2, where 1/delta < 9m/8.
OPTIMALITY_FACTOR = Fraction(81, 8)


def pairs_to_learn(groups: int, delta: Number) -> int:
    """The unordered pairs across groups in Theorem 4's instance."""
    return comb(groups, 2) * floor(1 / delta) ** 2


def least_error_from_queries(
    groups: int, delta: Number, queries: int, tolerance: Number, scale: Number = 1
) -> Number:
    """The Bayes error on that instance, averaged over the pairs of groups.

    >>> least_error_from_queries(2, 0.5, queries=1, tolerance=0.25)
    0.375
    """
    unasked = max(Fraction(0), 1 - Fraction(queries, pairs_to_learn(groups, delta)))
    return unasked * blind_error(tolerance, scale)


def queries_needed(
    groups: int, delta: Number, error: Number, tolerance: Number, scale: Number = 1
) -> int:
    """The fewest queries with which that Bayes error is at most `error`.

    >>> queries_needed(3, Fraction(1, 10), error=Fraction(1, 10), tolerance=Fraction(1, 4))
    240
    """
    blind = blind_error(tolerance, scale)
    return 0 if error >= blind else ceil(pairs_to_learn(groups, delta) * (1 - error / blind))


_INSTANCE = "submetric.tsepenekas.hard_instances.uniform_instance"

THM_4 = Claim(
    id="tsepenekas.thm-4",
    section="1.2",
    later_number="Theorem 2.5",
    title="queries that anyone needs",
    statement="Let each of gamma groups be m = floor(1/delta) equally likely elements, all at "
    "distance s from each other, so that there are P = C(gamma, 2) m^2 pairs. Draw sigma "
    "independently and uniformly from [0, s]. With q <= P queries, the least probability of an "
    "error above t < s/2, averaged over pairs of groups, is (1 - q/P)(1 - 2t/s). So an error "
    "probability of eta needs P (1 - eta / (1 - 2t/s)) queries.",
    differs="The paper's bound is asymptotic: an error of omega(epsilon) with probability O(delta) "
    "needs Omega(gamma^2 / delta^2) queries. Its proof has one instance, with two groups and "
    "s = 1. We state an exact bound for a family of such instances, at a stated tolerance t.",
    findings=(findings.UNIFORM_GUESS,),
    uses=("tsepenekas.def-pac",),
    code=(_INSTANCE, shared.RUN, "submetric_spec.tsepenekas.query_lower_bound.queries_needed"),
    clauses=(
        shared.UNIFORM_GUESS,
        shared.VALID_SIGMA,
        shared.BEST_GUESS,
        Clause(
            "nothing_is_rare",
            Subject.CODE,
            "uniform_instance has P equally likely pairs, and no rare element in any group.",
        ),
        Clause(
            "the_best_of_all_learners_has_the_stated_error",
            Subject.MATHEMATICS,
            "Let sigma take a few equally likely values, such that the best guess is within t of a "
            "fraction 2t of them. Then the least error of any deterministic learner that asks up "
            "to q adaptive queries equals the formula.",
            unchecked=shared.EVERY_LEARNER,
        ),
        Clause(
            "the_count_is_the_fewest_that_reach_the_error",
            Subject.MATHEMATICS,
            "With queries_needed queries the formula is at most eta, and with one fewer it is not.",
        ),
        shared.FAIR_RUN,
        Clause(
            "the_default_instance_is_the_papers",
            Subject.CODE,
            "By default, uniform_instance has two groups and the scale 1.",
            role=Role.EXAMPLE,
        ),
        Clause(
            "no_algorithm_beats_it_when_run",
            Subject.CODE,
            "Under run_learner, with three groups and only enough samples for q queries, "
            "Simple-Alg, QueryOpt-Alg and a learner that guesses the middle err at least as often "
            "as the formula says. The last of these errs no more often than that.",
            role=Role.EXAMPLE,
        ),
    ),
    obstacle=shared.OBSTACLE,
    note="The theorem says that some instance is this hard, not every one. The bound covers any "
    "epsilon once s is above both 2t and epsilon, and says nothing once eta >= 1 - 2t/s.",
)

COR_12 = Claim(
    id="tsepenekas.cor-12",
    section="2.2",
    later_number="Corollary 4.8",
    title="optimal up to a constant",
    statement="Let delta <= 1/8, and p N <= 1/delta in every group. Then QueryOpt-Alg's mean "
    "number of queries is at most 81/8 times what any learner needs, on its worst instance, to be "
    "within 38 epsilon with probability 3/4. The constant is ours.",
    differs="The paper states a limit, as every p goes to 0. The premise p N <= 1/delta is our way "
    "to make that finite.",
    uses=("tsepenekas.thm-3", "tsepenekas.thm-4", "tsepenekas.lemma-10"),
    code=(QUERY_OPT, _INSTANCE),
    clauses=(
        Clause(
            "the_bounds_are_a_constant_apart",
            Subject.MATHEMATICS,
            "If m >= 8, 1/delta < m + 1, and each group has a mean Q of at most 2/delta, then the "
            "product of two means is at most 81/8 times m^2 / 2, which is Theorem 4's count for "
            "one pair of groups at eta = 1/4 and t = s/4.",
            unchecked="Theorem 4's error is linear in q, so it bounds a learner's mean count too.",
        ),
        Clause(
            "the_stated_bounds_keep_that_ratio",
            Subject.MATHEMATICS,
            "At p = 1 / (delta N), Theorem 3's mean for a symmetric sigma is at most 81/8 times "
            "queries_needed, for each number of groups listed.",
        ),
        Clause(
            "the_hard_instance_is_learned_within_twice_the_bound",
            Subject.CODE,
            "Given every element of Theorem 4's instance at s = 152 epsilon, QueryOpt-Alg makes no "
            "error, and asks from one to two times queries_needed at eta = 1/4.",
            role=Role.EXAMPLE,
        ),
    ),
    obstacle="Its lower half is Theorem 4, for a learner whose number of queries is random, and "
    "that theorem is not proved. Its upper half is Theorem 3, which is.",
    note="The premise makes p = O(1 / ln(1/delta)) and E[OPT] <= 2/delta. The worst instance is "
    "Theorem 4's, with s = 152 epsilon. By Theorem 3, QueryOpt-Alg itself has that probability of "
    "3/4 once 2 delta^2 + p + p' <= 1/4. Both counts assume that sigma is symmetric; otherwise "
    "both double.",
)
