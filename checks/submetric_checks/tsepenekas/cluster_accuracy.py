"""Theorems 7 and 3: the steps of the proofs. random_draws.py tests the bounds themselves."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product

from submetric.tsepenekas import Group, error_chance, learn_from_representatives, smallest_cover
from submetric_checks.engines.kit import (
    ONE_PAIR,
    Exhaust,
    Given,
    Mutant,
    Prove,
    Stated,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.tsepenekas import simple
from submetric_checks.tsepenekas.accuracy import UNDER_PUBLISHED, UNDER_SHARPER
from submetric_checks.tsepenekas.clustering import dilates_by
from submetric_checks.tsepenekas.contracts.counts import no_cover_is_smaller
from submetric_checks.tsepenekas.contracts.errors import errs_little
from submetric_checks.tsepenekas.contracts.learning import Algorithm
from submetric_checks.tsepenekas.inputs import (
    Formula,
    Learning,
    Recorder,
    any_two_groups,
    for_each_size,
    gap,
    names,
)
from submetric_checks.tsepenekas.trees import EPSILON, Site, Tree, sum_of_depths, tree_distance
from submetric_spec.logic import Number, all_of, implies
from submetric_spec.tsepenekas import accuracy
from submetric_spec.tsepenekas.cluster_accuracy import THM_3, THM_7
from submetric_spec.tsepenekas.clustering import DILATION, balls_meet
from submetric_spec.tsepenekas.covers import COVER_FACTOR
from submetric_spec.tsepenekas.goal import is_accurate, meets_goal
from submetric_spec.tsepenekas.simple import pair_count, sample_count


@checks(THM_7, Mutant("holds it to 38 epsilon", dilation=DILATION))
def simple_algs_tolerance_would_be_too_small(dilation: int = 0) -> Trials:
    tree = Tree([Site(0, Fraction(1, 2)), Site(DILATION, Fraction(1, 2))])
    both = [(site.position, 0, 0) for site in tree.sites]
    members = [[(name, x) for x in both] for name in "AB"]
    errors = []
    for first, second in product((both, both[::-1]), repeat=2):
        groups = {"A": Group(first, tree_distance), "B": Group(second, tree_distance)}
        learned = learn_from_representatives(sum_of_depths, groups, EPSILON)
        tolerance = accuracy.published_tolerance(EPSILON, dilation)
        errors.append(error_chance(learned, sum_of_depths, members[0], members[1], tolerance))

    def errs_too_often(delta: Fraction) -> bool:
        both_drawn = (1 - Fraction(2, 2 ** sample_count(delta))) ** 2
        probability = Fraction(int(100 * both_drawn * sum(errors) / len(errors)), 100)
        bound = accuracy.published_failure(delta, tree.rare_mass(delta), tree.rare_mass(delta))
        return not meets_goal(probability, bound)

    domain = "two equally likely elements, 8 epsilon apart"
    deltas = Fraction(1, 10), Fraction(1, 100)
    return [Stated({f"{domain}, at delta = {d}": errs_too_often(d) for d in deltas})]


def through_representatives(
    given: Given, dilation: Number, published: Formula, sharper: Formula
) -> Verdict:
    """x is near a sample s, whose ball meets that of the representative r at z. Likewise for y."""
    case, epsilon = any_two_groups(given, "xszr", "yszr"), given.nonnegative("epsilon")
    for d in (case.d, case.other_d):
        given.assume(balls_meet(d, "z", "s", "r", dilation * epsilon))
    moved = case.d("x", "s"), case.other_d("y", "s")
    within = partial(is_accurate, case.sigma("r", "r"), case.sigma("x", "y"))
    return Verdict(
        implies(all_of(m <= 3 * epsilon for m in moved), within(published(epsilon, dilation)))
        & implies(all_of(m <= epsilon for m in moved), within(sharper(epsilon, dilation)))
    )


@checks(THM_7, UNDER_PUBLISHED, UNDER_SHARPER)
def near_samples_cost_at_most_the_tolerance(
    published: Formula = accuracy.published_tolerance, sharper: Formula = accuracy.sharper_tolerance
) -> Trials:
    return [
        Prove(lambda given: through_representatives(given, DILATION, published, sharper), ONE_PAIR)
    ]


@checks(
    THM_7,
    simple.SKIPS_A_SAMPLE,
    Mutant("promises 15.99 epsilon", times=Fraction(1599, 100)),
    simple.replaces_the_nearest_sample(
        "takes the second group's first sample for the nearest",
        "groups[name].samples[0] if name == 'B' else nearest_sample(groups[name], element)",
    ),
    simple.scales_answers("keeps 101/100 of each answer", "* 101 / 100"),
)
def representatives_add_at_most_sixteen_epsilon_each(
    learn: Learning = learn_from_representatives, times: Number = 2 * DILATION
) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        first, second = names(size), names(min(size, 2))
        case = any_two_groups(given, [*first, "x"], [*second, "y"])
        epsilon = given.nonnegative("epsilon")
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
    proof = errs_little(learn, Algorithm.QUERY_OPT, times)
    return [for_each_size(theorem, domain, (3, 4)), proof]


@checks(THM_3, dilates_by("3.99"), Mutant("counts unordered pairs", unordered=True))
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
        points = (4, 30, 0, 8, 17, 13)[:most]
        subsets = [each for n in range(1, most + 1) for each in combinations(points, n)]
        return product(subsets, subsets, [(0,), (17, 0, 40)])

    domain = "three groups on a line, of which two are any samples from {} points"
    proof = no_cover_is_smaller(learn, COVER_FACTOR, unordered)
    return [Exhaust(judge, cases, domain, (4, 6)), proof]
