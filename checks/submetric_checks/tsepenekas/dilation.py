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
    Sample,
    Stated,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.tsepenekas.accuracy import (
    FORGETS_A_RARE_MASS,
    HALF_THE_SAMPLES,
    UNDER_PUBLISHED,
    UNDER_SHARPER,
    Tolerance,
)
from submetric_checks.tsepenekas.cluster_accuracy import FOOT_FIRST, through_representatives
from submetric_checks.tsepenekas.covers import is_few_for, representatives
from submetric_checks.tsepenekas.inputs import (
    NEARLY,
    AnyOrder,
    any_chances,
    any_metric,
    any_size,
    for_each_size,
    names,
)
from submetric_checks.tsepenekas.simple import Learning
from submetric_checks.tsepenekas.worlds import (
    EPSILON,
    Drawing,
    Failure,
    World,
    accuracy_test,
    along_the_tree,
    barely_dense,
    broom,
    with_strays,
)
from submetric_spec.logic import Number, all_of, negation
from submetric_spec.tsepenekas.accuracy import (
    published_tolerance,
    sharper_failure,
    sharper_tolerance,
)
from submetric_spec.tsepenekas.clustering import balls_meet
from submetric_spec.tsepenekas.covers import is_few, mean_cover_bound, needs_at_least
from submetric_spec.tsepenekas.dilation import REMARK_11
from submetric_spec.tsepenekas.rarity import is_rare
from submetric_spec.tsepenekas.simple import sample_count

_UNIT = Fraction(1, 3)  # an unknown epsilon times an unknown rho would stall the explorer
_SLOWER = Mutant("promises 3.99 rho", sharper=Edit("4 * dilation", "399 * dilation / 100"))


@checks(REMARK_11, Repair("a factor of 1", dilation=1))
def any_factor_keeps_the_mean_count(dilation: Number = NEARLY) -> Trials:
    elements, epsilon = 10**12, 100  # a whole radius keeps a million comparisons quick

    def verdict(delta: Fraction, factor: int) -> Verdict:
        group = draw_group(range, lambda u, v: epsilon * (u != v), delta)
        chosen = representatives(
            learn_from_representatives, group, epsilon, dilation=float(dilation)
        )
        no_repeat = 1 - Fraction(len(group.samples) ** 2, elements)
        bound = mean_cover_bound(delta, 0)  # every ball holds everyone
        holds = no_repeat * len(chosen) <= factor * bound
        return Verdict(holds, rho=dilation, delta=delta, representatives=len(chosen), bound=bound)

    return [Witness([verdict(Fraction(1, 10), 4), verdict(Fraction(1, 100), 9)])]


@checks(REMARK_11, Mutant("a factor of 2", dilations=(2,)))
def a_factor_below_two_can_lose_the_sure_count(
    dilations: tuple[Number, ...] = (1, 1 + NEARLY),
) -> Trials:
    hub, leaves, delta = (0, 0, 0), [(0, 1, 0), (0, 1, 1)], Fraction(2, 3)
    chance = dict.fromkeys([hub, *leaves], Fraction(1, 3))
    rare = sum(is_rare(along_the_tree, chance, x, EPSILON, delta) for x in leaves)

    def picks_too_many(dilation: Number) -> bool:
        group = Group(leaves, along_the_tree)
        count = len(representatives(learn_from_representatives, group, EPSILON, dilation=dilation))
        return not is_few(count, rare, delta)

    domain = "two leaves of a star whose hub was not drawn"
    return [Stated({f"{domain}, at rho = {rho}": picks_too_many(rho) for rho in dilations})]


@checks(REMARK_11, UNDER_PUBLISHED, UNDER_SHARPER, _SLOWER)
def the_tolerance_grows_with_the_factor(
    published: Tolerance = published_tolerance, sharper: Tolerance = sharper_tolerance
) -> Trials:
    def theorem(given: Given) -> Verdict:
        return through_representatives(given, any_size(given, "rho"), published, sharper)

    return [Prove(theorem, ONE_PAIR)]


@checks(REMARK_11, _SLOWER, HALF_THE_SAMPLES, *FORGETS_A_RARE_MASS)
def seldom_errs_beyond_the_sharper_tolerance(
    learn: Learning = FOOT_FIRST,
    sharper: Tolerance = sharper_tolerance,
    drawing: Drawing = draw_group,
    failure: Failure = sharper_failure,
) -> Trials:
    def sample(world: World, dilation: float, runs: int) -> Sample:
        dilated = partial(learn, dilation=dilation)
        return accuracy_test(world, dilated, drawing, sharper(EPSILON, dilation), failure, runs)

    rare, none = Fraction(1, 5), Fraction(0)
    return [
        sample(with_strays(broom(0.5), rare, none), 0.5, 200),
        sample(with_strays(broom(2), none, rare), 2, 200),
        sample(barely_dense(5), 2, 600),
    ]


@checks(
    REMARK_11,
    Mutant("covers with 101/100 of the radius", share=Fraction(101, 100)),
    Mutant("ignores the factor", learn=Edit("dilation * epsilon", "8 * epsilon")),
)
def representatives_are_at_most_the_optimum_at_their_radius(
    learn: Learning = learn_from_representatives, share: Number = 1
) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        group, dilation = Group(names(size), any_metric(given, names(size))), any_size(given, "rho")
        chosen = representatives(learn, group, _UNIT, dilation=dilation, pick=AnyOrder(given))
        radius = share * dilation * _UNIT
        holds = needs_at_least(group.metric, group.samples, radius, len(chosen))
        return Verdict(holds, representatives=chosen)

    domain = "every metric, rho and order of picking, at epsilon = 1/3"
    return [for_each_size(theorem, domain, (4, 5))]


@checks(REMARK_11, Mutant("a factor of 1.99 is enough", least=1 + NEARLY))
def a_factor_of_two_keeps_the_sure_count(least: Number = 2) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        everyone = names(size)
        d, chance = any_metric(given, everyone), any_chances(given, everyone)
        dilation, delta = given.real("rho"), given.unit("delta")
        given.assume(dilation >= least)
        drawn = everyone[: given.choice("samples", range(1, size + 1))]
        chosen = representatives(
            learn_from_representatives, Group(drawn, d), _UNIT, dilation=dilation
        )
        rare = sum(is_rare(d, chance, x, _UNIT, delta) for x in drawn)
        return Verdict(is_few_for(len(chosen), rare, delta), representatives=chosen)

    domain = "every metric, distribution, rho >= 2, delta and sample on N elements; epsilon = 1/3"
    return [for_each_size(theorem, domain, (4, 5))]


@checks(REMARK_11, Mutant("a factor of 0.99 is enough", least=NEARLY))
def a_factor_of_one_keeps_the_balls_apart(least: Number = 1) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        group, dilation = Group(names(size), any_metric(given, names(size))), given.real("rho")
        given.assume(dilation >= least)
        chosen = representatives(learn_from_representatives, group, _UNIT, dilation=dilation)
        apart = all_of(
            negation(balls_meet(group.metric, group.samples, u, v, _UNIT))
            for u, v in combinations(chosen, 2)
        )
        return Verdict(apart, representatives=chosen)

    return [for_each_size(theorem, "every metric and rho >= 1, at epsilon = 1/3", (4, 6))]


@checks(REMARK_11, Mutant("promises 4/delta, which leaves out the second term", times=4))
def few_dense_samples_have_few_neighbours(times: Number = 5) -> Trials:
    def judge(delta: Fraction) -> Verdict:
        size = sample_count(delta)
        k, others = ceil(delta * size / 4), size - 1
        lonely = sum(comb(others, j) * delta**j * (1 - delta) ** (others - j) for j in range(k - 1))
        return Verdict(Fraction(size, k) + size * lonely <= times / delta, delta=delta, N=size, k=k)

    def deltas(finest: int) -> Iterator[Fraction]:
        return (Fraction(2, n) for n in range(3, finest + 1))

    return [Exhaust(judge, deltas, "delta = 2/n for n <= {}", (400, 1200))]
