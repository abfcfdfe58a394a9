"""Theorems 7 and 3: QueryOpt-Alg's error, and its queries."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product

from numpy.random import Generator

from submetric.tsepenekas import (
    Group,
    draw_group,
    error_chance,
    learn_from_representatives,
    smallest_cover,
)
from submetric.tsepenekas.proxies import proxy_of
from submetric_checks.engines.kit import (
    ONE_PAIR,
    Edit,
    Exhaust,
    Given,
    Mutant,
    Prove,
    Sample,
    Stated,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.tsepenekas import accuracy
from submetric_checks.tsepenekas.accuracy import Tolerance
from submetric_checks.tsepenekas.clustering import dilates_by
from submetric_checks.tsepenekas.covers import CROWDED, MEAN_MUTANTS, MeanBound
from submetric_checks.tsepenekas.inputs import (
    Recorder,
    any_size,
    any_two_groups,
    for_each_size,
    gap,
    names,
)
from submetric_checks.tsepenekas.simple import INFLATES_ANSWERS, SKIPS_A_SAMPLE, Learning
from submetric_checks.tsepenekas.worlds import (
    EPSILON,
    Drawing,
    Failure,
    Learn,
    Site,
    Tree,
    World,
    accuracy_test,
    along_the_tree,
    barely_dense,
    broom,
    heights,
)
from submetric_spec.logic import Number, all_of, implies
from submetric_spec.tsepenekas.accuracy import (
    published_failure,
    published_tolerance,
    sharper_failure,
    sharper_tolerance,
)
from submetric_spec.tsepenekas.cluster_accuracy import THM_3, THM_7
from submetric_spec.tsepenekas.clustering import DILATION, balls_meet
from submetric_spec.tsepenekas.covers import COVER_FACTOR, mean_cover_bound
from submetric_spec.tsepenekas.goal import is_accurate, meets_goal
from submetric_spec.tsepenekas.simple import pair_count, sample_count

#: Picking the foot of a broom first puts its leaves as far from their proxies as they can be.
FOOT_FIRST = partial(learn_from_representatives, epsilon=EPSILON, pick=min, lazy=True)


@checks(THM_7, Mutant("holds it to 38 epsilon", dilation=DILATION))
def simple_algs_tolerance_would_be_too_small(dilation: int = 0) -> Trials:
    tree = Tree([Site(0, Fraction(1, 2)), Site(DILATION, Fraction(1, 2))])
    both = [(site.place, 0, 0) for site in tree.sites]
    members = [[(name, x) for x in both] for name in "AB"]
    errors = []
    for first, second in product((both, both[::-1]), repeat=2):
        groups = {"A": Group(first, along_the_tree), "B": Group(second, along_the_tree)}
        learned = learn_from_representatives(heights, groups, EPSILON)
        tolerance = published_tolerance(EPSILON, dilation)
        errors.append(error_chance(learned, heights, members[0], members[1], tolerance))

    def errs_too_often(delta: Fraction) -> bool:
        both_drawn = (1 - Fraction(2, 2 ** sample_count(delta))) ** 2
        chance = Fraction(int(100 * both_drawn * sum(errors) / len(errors)), 100)
        bound = published_failure(delta, tree.rare_mass(delta), tree.rare_mass(delta))
        return not meets_goal(chance, bound)

    domain = "two equally likely elements, 8 epsilon apart"
    deltas = Fraction(1, 10), Fraction(1, 100)
    return [Stated({f"{domain}, at delta = {d}": errs_too_often(d) for d in deltas})]


def through_representatives(
    given: Given, dilation: Number, published: Tolerance, sharper: Tolerance
) -> Verdict:
    """x is near the sample s, whose ball meets the representative r's at z; and so for y."""
    case, epsilon = any_two_groups(given, "xszr", "yszr"), any_size(given, "epsilon")
    for d in (case.d, case.other_d):
        given.assume(balls_meet(d, "z", "s", "r", dilation * epsilon))
    moved = case.d("x", "s"), case.other_d("y", "s")
    within = partial(is_accurate, case.sigma("r", "r"), case.sigma("x", "y"))
    return Verdict(
        implies(all_of(m <= 3 * epsilon for m in moved), within(published(epsilon, dilation)))
        & implies(all_of(m <= epsilon for m in moved), within(sharper(epsilon, dilation)))
    )


@checks(THM_7, accuracy.UNDER_PUBLISHED, accuracy.UNDER_SHARPER)
def near_samples_cost_at_most_the_tolerance(
    published: Tolerance = published_tolerance, sharper: Tolerance = sharper_tolerance
) -> Trials:
    return [
        Prove(lambda given: through_representatives(given, DILATION, published, sharper), ONE_PAIR)
    ]


@checks(
    THM_7,
    SKIPS_A_SAMPLE,
    Mutant("promises 15.99 epsilon", times=Fraction(1599, 100)),
    Mutant(
        "takes the second group's first sample for the nearest",
        learn=Edit(
            "nearest_sample(",
            "groups[name].samples[0] if name == 'B' else nearest_sample(",
            proxy_of,
        ),
    ),
    INFLATES_ANSWERS,
)
def representatives_add_at_most_sixteen_epsilon_each(
    learn: Learning = learn_from_representatives, times: Number = 2 * DILATION
) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        first, second = names(size), names(min(size, 2))
        case = any_two_groups(given, [*first, "x"], [*second, "y"])
        epsilon = any_size(given, "epsilon")
        learned = learn(case.oracle, case.groups(first, second), epsilon, lazy=True)
        (_, a), (_, b) = learned.proxies(("A", "x"), ("B", "y"))
        estimate = learned(("A", "x"), ("B", "y"))
        return Verdict(
            all_of(case.d("x", a) <= case.d("x", s) + times * epsilon for s in first)
            & all_of(case.other_d("y", b) <= case.other_d("y", s) + times * epsilon for s in second)
            & is_accurate(estimate, case.sigma("x", "y"), case.d("x", a) + case.other_d("y", b)),
            estimate=estimate,
        )

    domain = "all metrics, every valid sigma and epsilon, for groups of N and up to 2 samples"
    return [for_each_size(theorem, domain, (3, 4))]


@checks(
    THM_7,
    Mutant("promises 33.99 epsilon", published=Edit("(6 +", "(1.99 +")),
    accuracy.A_QUARTER_OF_THE_SAMPLES,
    *accuracy.FORGETS_A_RARE_MASS,
)
def seldom_errs_beyond_the_published_tolerance(
    learn: Learn = FOOT_FIRST,
    published: Tolerance = published_tolerance,
    drawing: Drawing = draw_group,
    failure: Failure = published_failure,
) -> Trials:
    return [
        accuracy_test(world, learn, drawing, published(EPSILON, DILATION), failure, runs)
        for world, runs in ((broom(DILATION), 250), *accuracy.FOR_THE_PUBLISHED_CHANCE)
    ]


@checks(THM_3, accuracy.UNDER_SHARPER, accuracy.HALF_THE_SAMPLES, *accuracy.FORGETS_A_RARE_MASS)
def seldom_errs_beyond_the_sharper_tolerance(
    learn: Learn = FOOT_FIRST,
    sharper: Tolerance = sharper_tolerance,
    drawing: Drawing = draw_group,
    failure: Failure = sharper_failure,
) -> Trials:
    tests = (broom(DILATION), 200), (barely_dense(5), 600), (accuracy.BOTH_RARE, 800)
    return [
        accuracy_test(world, learn, drawing, sharper(EPSILON, DILATION), failure, runs)
        for world, runs in tests
    ]


@checks(
    THM_3,
    dilates_by("3.99"),
    Mutant("counts unordered pairs", unordered=True),
)
def asks_at_most_the_products_of_the_optima(
    learn: Learning = learn_from_representatives, unordered: bool = False
) -> Trials:
    @cache
    def optimum(samples: tuple[int, ...]) -> int:
        return len(smallest_cover(Group(samples, gap), COVER_FACTOR))

    def judge(drawn: tuple[tuple[int, ...], ...]) -> Verdict:
        oracle, optima = Recorder(), [optimum(samples) for samples in drawn]
        learn(oracle, {g: Group(of_it, gap) for g, of_it in enumerate(drawn)}, 1, symmetric=False)
        holds = len(oracle.asked) <= pair_count(optima, symmetric=unordered)
        return Verdict(holds, samples=drawn, optima=optima, queries=len(oracle.asked))

    def cases(most: int) -> Iterator[tuple[tuple[int, ...], ...]]:
        places = (4, 30, 0, 8, 17, 13)[:most]
        subsets = [each for n in range(1, most + 1) for each in combinations(places, n)]
        return product(subsets, subsets, [(0,), (17, 0, 40)])

    domain = "three groups on a line, of which two are any samples from {} places"
    return [Exhaust(judge, cases, domain, (4, 6))]


@checks(THM_3, *MEAN_MUTANTS, dilates_by("0.99"))
def asks_few_queries_on_average(
    learn: Learning = learn_from_representatives, mean: MeanBound = mean_cover_bound
) -> Trials:
    def sample(world: World, runs: int) -> Sample:
        slots = sample_count(world.delta) ** 2

        def experiment(rng: Generator) -> Verdict:
            oracle = Recorder()
            learn(oracle, world.groups(draw_group, rng), EPSILON)
            slot, queries = int(rng.integers(slots)), len(oracle.asked)
            return Verdict(slot >= queries, slot=slot, queries=queries)

        first, second = (mean(world.delta, p) for p in world.rare_masses)
        return Sample(experiment, first * second / slots, world.domain, (runs, 4 * runs))

    return [sample(broom(0), 30), sample(CROWDED, 800)]
