"""Remark 11: which guarantees hold at which dilation."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import ceil, comb

from submetric.tsepenekas import Group, draw_group, learn_from_representatives
from submetric_checks.engines.kit import (
    ONE_PAIR,
    Edit,
    Exhaust,
    Given,
    Mutant,
    Prove,
    Repair,
    Stated,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.tsepenekas.accuracy import UNDER_PUBLISHED, UNDER_SHARPER
from submetric_checks.tsepenekas.cluster_accuracy import through_representatives
from submetric_checks.tsepenekas.covers import is_few_for, representatives
from submetric_checks.tsepenekas.inputs import (
    NEARLY,
    AnyOrder,
    Formula,
    Learning,
    any_distribution,
    any_group,
    for_each_size,
)
from submetric_checks.tsepenekas.trees import EPSILON, tree_distance
from submetric_spec.logic import Number, all_of, negation
from submetric_spec.tsepenekas.accuracy import published_tolerance, sharper_tolerance
from submetric_spec.tsepenekas.clustering import balls_meet
from submetric_spec.tsepenekas.covers import is_few, mean_cover_bound, needs_at_least
from submetric_spec.tsepenekas.dilation import REMARK_11
from submetric_spec.tsepenekas.rarity import is_rare
from submetric_spec.tsepenekas.simple import sample_count

_THIRD = Fraction(1, 3)  # an unknown epsilon times an unknown rho would stall the explorer
_picked = partial(representatives, learn_from_representatives)
UNDER_FOUR_RHO = Mutant("promises 3.99 rho", sharper=Edit("4 * dilation", "399 * dilation / 100"))


@checks(REMARK_11, Repair("a factor of 1", dilation=1))
def any_factor_keeps_the_mean_count(dilation: Number = NEARLY) -> Trials:
    elements, epsilon = 10**12, 100  # an integer radius keeps a million comparisons quick

    def verdict(delta: Fraction, factor: int) -> Verdict:
        group = draw_group(range, lambda u, v: epsilon * (u != v), delta)
        chosen = _picked(group, epsilon, dilation=float(dilation))
        no_repeat = 1 - Fraction(len(group.samples) ** 2, elements)
        bound = mean_cover_bound(delta, 0)  # every ball holds every element, so none is rare
        holds = no_repeat * len(chosen) <= factor * bound
        return Verdict(holds, rho=dilation, delta=delta, representatives=len(chosen), bound=bound)

    return [Witness([verdict(Fraction(1, 10), 4), verdict(Fraction(1, 100), 9)])]


@checks(REMARK_11, Mutant("a factor of 2", dilations=(2,)))
def a_factor_below_two_can_lose_the_sure_count(
    dilations: tuple[Number, ...] = (1, 1 + NEARLY),
) -> Trials:
    hub, leaves, delta = (0, 0, 0), [(0, 1, 0), (0, 1, 1)], Fraction(2, 3)
    probability = dict.fromkeys([hub, *leaves], Fraction(1, 3))
    rare = sum(is_rare(tree_distance, probability, x, EPSILON, delta) for x in leaves)

    def picks_too_many(dilation: Number) -> bool:
        group = Group(leaves, tree_distance)
        count = len(_picked(group, EPSILON, dilation=dilation))
        return not is_few(count, rare, delta)

    domain = "two leaves of a star whose hub was not drawn"
    return [Stated({f"{domain}, at rho = {rho}": picks_too_many(rho) for rho in dilations})]


@checks(REMARK_11, UNDER_PUBLISHED, UNDER_SHARPER, UNDER_FOUR_RHO)
def the_tolerance_grows_with_the_factor(
    published: Formula = published_tolerance, sharper: Formula = sharper_tolerance
) -> Trials:
    def theorem(given: Given) -> Verdict:
        return through_representatives(given, given.nonnegative("rho"), published, sharper)

    return [Prove(theorem, ONE_PAIR)]


@checks(
    REMARK_11,
    Mutant("covers with 101/100 of the radius", share=Fraction(101, 100)),
    Mutant("ignores the factor", learn=Edit("dilation * epsilon", "8 * epsilon")),
)
def representatives_are_at_most_the_optimum_at_their_radius(
    learn: Learning = learn_from_representatives, share: Number = 1
) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        group, dilation = any_group(given, size), given.nonnegative("rho")
        chosen = representatives(learn, group, _THIRD, dilation=dilation, pick=AnyOrder(given))
        radius = share * dilation * _THIRD
        holds = needs_at_least(group.metric, group.samples, radius, len(chosen))
        return Verdict(holds, representatives=chosen)

    domain = "every metric, rho and order of picking, at epsilon = 1/3"
    return [for_each_size(theorem, domain, (4, 5))]


@checks(REMARK_11, Mutant("a factor of 1.99 is enough", least=1 + NEARLY))
def a_factor_of_two_keeps_the_sure_count(least: Number = 2) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        d, probability, drawn = any_distribution(given, size)
        dilation, delta = given.real("rho"), given.unit("delta")
        given.assume(dilation >= least)
        chosen = _picked(Group(drawn, d), _THIRD, dilation=dilation)
        rare = sum(is_rare(d, probability, x, _THIRD, delta) for x in drawn)
        return Verdict(is_few_for(len(chosen), rare, delta), representatives=chosen)

    domain = "every metric, distribution, rho >= 2, delta and sample on N elements; epsilon = 1/3"
    return [for_each_size(theorem, domain, (4, 5))]


@checks(REMARK_11, Mutant("a factor of 0.99 is enough", least=NEARLY))
def a_factor_of_one_keeps_the_balls_apart(least: Number = 1) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        group, dilation = any_group(given, size), given.real("rho")
        given.assume(dilation >= least)
        chosen = _picked(group, _THIRD, dilation=dilation)
        apart = all_of(
            negation(balls_meet(group.metric, group.samples, u, v, _THIRD))
            for u, v in combinations(chosen, 2)
        )
        return Verdict(apart, representatives=chosen)

    return [for_each_size(theorem, "every metric and rho >= 1, at epsilon = 1/3", (4, 6))]


@checks(REMARK_11, Mutant("promises 4/delta, which leaves out the second term", times=4))
def few_dense_samples_have_few_neighbours(times: Number = 5) -> Trials:
    def judge(delta: Fraction) -> Verdict:
        size = sample_count(delta)
        k, others = ceil(delta * size / 4), size - 1
        too_few = sum(
            comb(others, j) * delta**j * (1 - delta) ** (others - j) for j in range(k - 1)
        )
        return Verdict(
            Fraction(size, k) + size * too_few <= times / delta, delta=delta, N=size, k=k
        )

    def deltas(finest: int) -> Iterator[Fraction]:
        return (Fraction(2, n) for n in range(3, finest + 1))

    return [Exhaust(judge, deltas, "delta = 2/n for n <= {}", (400, 1200))]
