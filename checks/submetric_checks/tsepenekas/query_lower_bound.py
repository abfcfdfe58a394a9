"""Theorem 4, the Bayes error with few queries; and Corollary 12."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import TypeAlias

from numpy.random import default_rng

from submetric.tsepenekas import (
    HardInstance,
    learn_from_representatives,
    run_learner,
    uniform_instance,
)
from submetric_checks.engines.kit import (
    SIZE_IS_AN_INPUT,
    Edit,
    Examples,
    Exhaust,
    Given,
    Mutant,
    Prove,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.tsepenekas import learners
from submetric_checks.tsepenekas.clustering import dilates_by
from submetric_checks.tsepenekas.hard_instances import SCALE, rare_masses
from submetric_checks.tsepenekas.inputs import Formula, Learning
from submetric_checks.tsepenekas.simple import scales_answers
from submetric_checks.tsepenekas.trees import EPSILON
from submetric_spec.logic import Number
from submetric_spec.tsepenekas import query_lower_bound as spec
from submetric_spec.tsepenekas.accuracy import published_tolerance
from submetric_spec.tsepenekas.clustering import DILATION
from submetric_spec.tsepenekas.covers import mean_cover_bound
from submetric_spec.tsepenekas.simple import pair_count, sample_count

#: The groups, delta, the queries, and sigma's levels.
Case: TypeAlias = tuple[int, Fraction, int, tuple[int, Fraction]]

_QUARTER = Fraction(1, 4)
_UNDER_THE_FACTOR = Mutant(
    "promises 999/1000 of the factor", factor=spec.OPTIMALITY_FACTOR * 999 / 1000
)


def _deltas(most: int, fewest: int = 1) -> list[Fraction]:
    """For each m, a delta at each end of the range in which floor(1/delta) is m."""
    sizes = range(fewest, most + 1)
    return [1 / (m + extra) for m in sizes for extra in (Fraction(0), Fraction(999, 1000))]


@checks(
    spec.THM_4,
    Mutant("rounds 1/delta up", make=Edit("floor(1 / exact", "-floor(-1 / exact")),
    Mutant("has two groups at most", make=Edit('whole_number("groups", groups, 2)', "2")),
)
def nothing_is_rare(make: Callable[..., HardInstance] = uniform_instance) -> Trials:
    def judge(case: tuple[int, Fraction]) -> Verdict:
        groups, delta = case
        instance, count = make(delta, groups=groups), spec.pairs_to_learn(groups, delta)
        masses = rare_masses(instance, 0, delta)
        even = list(instance.pairs().values()) == [Fraction(1, count)] * count
        return Verdict(even and not any(masses), gamma=groups, delta=delta, rare_masses=masses)

    domain = "2 to 4 groups and m <= {}, at both ends of its range of delta"
    return [Exhaust(judge, lambda most: product((2, 3, 4), _deltas(most)), domain, (12, 40))]


@cache
def _error_of_the_best(case: Case, keep: learners.Keep) -> Fraction:
    groups, delta, queries, levels = case
    pairs = uniform_instance(delta, groups=groups).pairs()
    return learners.least_error(pairs, pairs, queries, levels, keep)


@checks(
    spec.THM_4,
    Mutant("counts one more query", least=Edit("(queries, pairs", "(queries + 1, pairs")),
    Mutant("counts ordered pairs", least=Edit("comb(", "2 * comb(", spec.pairs_to_learn)),
)
def the_best_of_all_learners_has_the_stated_error(
    least: Formula = spec.least_error_from_queries,
) -> Trials:
    def judge(keep: learners.Keep, case: Case) -> Verdict:
        groups, delta, queries, (_, t) = case
        best, stated = _error_of_the_best(case, keep), least(groups, delta, queries, t)
        shown = {"gamma": groups, "delta": delta, "q": queries, "t": t}
        return Verdict(best == stated, **shown, best=best, stated=stated)

    def tiny(most: int) -> Iterator[Case]:
        shapes = (2, Fraction(1, 2)), (3, Fraction(2, 3))
        return ((*shape, q, learners.TWO_LEVELS) for shape in shapes for q in range(most + 1))

    def small(most: int) -> Iterator[Case]:
        yield from product([2], [Fraction(2, 5)], range(6), learners.LEVELS)
        yield from product([2], [Fraction(1, 3)], range(most + 1), [learners.TWO_LEVELS])
        yield from product([3], [Fraction(1, 2)], range(most), [learners.TWO_LEVELS])

    one_by_one = "each tree of q <= {} queries, for two groups of 2 and three of 1, on two levels"
    by_subtrees = (
        "the best tree by backward induction: two groups of 2 at any q, on two and three levels; "
        "and on two levels, two groups of 3 at q <= {} and three groups of 2 at q < {}"
    )
    return [
        Exhaust(partial(judge, learners.every_tree), tiny, one_by_one, (2, 2)),
        Exhaust(partial(judge, learners.the_best_subtree), small, by_subtrees, (2, 3)),
    ]


@checks(
    spec.THM_4,
    Mutant("rounds down", needed=Edit("ceil(", "floor(")),
    Mutant("asks for one more", needed=Edit("ceil(", "1 + ceil(")),
)
def the_count_is_the_fewest_that_reach_the_error(
    needed: Callable[..., int] = spec.queries_needed,
) -> Trials:
    def judge(case: tuple[int, Fraction, Fraction, Fraction]) -> Verdict:
        groups, delta, eta, t = case
        q = needed(groups, delta, eta, t, SCALE)
        error = partial(spec.least_error_from_queries, groups, delta, tolerance=t, scale=SCALE)
        holds = error(q) <= eta and (q == 0 or error(q - 1) > eta)
        return Verdict(holds, gamma=groups, delta=delta, eta=eta, t=t, q=q)

    def cases(most: int) -> Iterator[tuple[int, Fraction, Fraction, Fraction]]:
        shares = [Fraction(k, 7) for k in (0, 1, 3, 6, 7)]
        return product((2, 3, 5), _deltas(most), shares, shares)

    domain = "2, 3 and 5 groups and m <= {}, at five values each of eta and t"
    return [Exhaust(judge, cases, domain, (10, 100))]


@checks(spec.COR_12, _UNDER_THE_FACTOR, Mutant("allows m = 7", fewest=7))
def the_bounds_are_a_constant_apart(
    factor: Number = spec.OPTIMALITY_FACTOR, fewest: int = 8
) -> Trials:
    def theorem(given: Given) -> Verdict:
        m, inverse = given.real("m"), given.real("1/delta")
        q, other_q = given.nonnegative("E[Q]"), given.nonnegative("E[Q']")
        given.assume((m >= fewest) & (inverse < m + 1))
        given.assume((q <= 2 * inverse) & (other_q <= 2 * inverse))
        return Verdict(q * other_q <= factor * m * m / 2)

    return [Prove(theorem, SIZE_IS_AN_INPUT)]


@checks(spec.COR_12, _UNDER_THE_FACTOR)
def the_stated_bounds_keep_that_ratio(factor: Number = spec.OPTIMALITY_FACTOR) -> Trials:
    def judge(case: tuple[int, Fraction]) -> Verdict:
        groups, delta = case
        mean = mean_cover_bound(delta, 1 / (delta * sample_count(delta)))
        upper = pair_count([1] * groups, symmetric=True) * mean**2
        lower = spec.queries_needed(groups, delta, _QUARTER, _QUARTER)
        return Verdict(upper <= factor * lower, gamma=groups, delta=delta, ratio=upper / lower)

    domain = "2 to 6 groups and 8 <= m <= {}, at both ends of its range of delta"
    return [Exhaust(judge, lambda most: product(range(2, 7), _deltas(most, 8)), domain, (99, 999))]


@checks(
    spec.COR_12,
    dilates_by("152"),
    Mutant("promises 199/100 of the bound", times=Fraction(199, 100)),
    Mutant("promises at least 201/100 of the bound", least=Fraction(201, 100)),
    scales_answers("keeps half of each answer", "/ 2"),
)
def the_hard_instance_is_learned_within_twice_the_bound(
    learn: Learning = learn_from_representatives, least: Number = 1, times: Number = 2
) -> Trials:
    tolerance = published_tolerance(EPSILON, DILATION)

    def judge(case: tuple[int, Fraction]) -> Verdict:
        groups, delta = case
        instance = uniform_instance(delta, groups=groups, scale=4 * tolerance)
        run = run_learner(partial(learn, epsilon=EPSILON), instance, tolerance, default_rng(0))
        needed = spec.queries_needed(
            groups, delta, _QUARTER, Fraction(tolerance), Fraction(instance.scale)
        )
        holds = run.error == 0 and least * needed <= run.queries <= times * needed
        return Verdict(holds, gamma=groups, delta=delta, queries=run.queries, needed=needed)

    domain = "2 to 4 groups and 8 <= m <= {}, with one sigma drawn for each"
    return [Examples(judge, lambda most: product((2, 3, 4), _deltas(most, 8)), domain, (12, 30))]
