"""Theorems 6 and 1: the steps of the proof. random_draws.py tests the bounds themselves."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, product

from submetric.tsepenekas import Group, draw_group, learn_from_samples
from submetric_checks.engines.kit import (
    ONE_PAIR,
    AllSizes,
    Edit,
    Exhaust,
    Given,
    Mutant,
    NoSize,
    Prove,
    Stated,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.tsepenekas.chance import accuracy as chance
from submetric_checks.tsepenekas.chance.setting import derived
from submetric_checks.tsepenekas.contracts.drawing import draws_once
from submetric_checks.tsepenekas.contracts.errors import errs_little
from submetric_checks.tsepenekas.contracts.learning import Algorithm
from submetric_checks.tsepenekas.inputs import (
    NEARLY,
    Formula,
    Learning,
    any_distribution,
    any_metric,
    any_two_groups,
    for_each_size,
    gap,
    names,
)
from submetric_checks.tsepenekas.simple import SKIPS_A_SAMPLE
from submetric_checks.tsepenekas.trees import (
    EPSILON,
    path_with_leaves,
    sum_of_depths,
    tree_distance,
)
from submetric_spec.logic import Number, all_of, implies, negation
from submetric_spec.tsepenekas import accuracy as spec
from submetric_spec.tsepenekas.clustering import balls_meet
from submetric_spec.tsepenekas.goal import is_accurate, meets_goal
from submetric_spec.tsepenekas.rarity import is_rare
from submetric_spec.tsepenekas.simple import sample_count

HALF_THE_SAMPLES = Mutant(
    "draws only (1/delta) ln(1/delta)",
    drawing=Edit("Fraction(delta) ** 2", "Fraction(delta)", sample_count),
)
_A_LITTLE_LESS = Edit("* epsilon", "* epsilon - epsilon / 100")
UNDER_PUBLISHED = Mutant("promises 1/100 epsilon less", published=_A_LITTLE_LESS)
UNDER_SHARPER = Mutant("sharpens by 1/100 epsilon more", sharper=_A_LITTLE_LESS)
_UNDER_THE_DISTANCES = Mutant("promises 99/100 of the two distances", share=NEARLY)


@checks(spec.THM_6, Mutant("holds it to 2 epsilon", times=2))
def a_tolerance_of_epsilon_would_be_too_small(times: int = 1) -> Trials:
    def errs_too_often(delta: Fraction) -> bool:
        instance, size = path_with_leaves(0, delta), sample_count(delta)
        hub, leaves = instance.first.sites
        group = Group([*((0, 1, leaf) for leaf in range(1, size)), (0, 0, 0)], tree_distance)
        u, v = ("A", (0, 1, 0)), ("B", (0, 1, 0))
        estimate = learn_from_samples(sum_of_depths, {"A": group, "B": group}, lazy=True)(u, v)
        # In one group, the test element is a leaf that was not sampled, and the hub was sampled.
        like_this = leaves.mass - Fraction(size, leaves.leaves) - (1 - hub.mass) ** size
        at_least = Fraction(int(100 * like_this**2), 100)
        probability = 0 if is_accurate(estimate, sum_of_depths(u, v), times * EPSILON) else at_least
        bound = spec.published_failure(delta, *instance.rare_masses)
        return not meets_goal(probability, bound)

    domain = "a hub of mass 1/10, with a million leaves at distance epsilon"
    deltas = Fraction(1, 10), Fraction(1, 100), Fraction(1, 1000)
    return [Stated({f"{domain}, at delta = {d}": errs_too_often(d) for d in deltas})]


@checks(spec.THM_6, UNDER_PUBLISHED, UNDER_SHARPER, _UNDER_THE_DISTANCES)
def proxies_cost_at_most_their_distances(
    share: Number = 1,
    published: Formula = spec.published_tolerance,
    sharper: Formula = spec.sharper_tolerance,
) -> Trials:
    def theorem(given: Given) -> Verdict:
        case, epsilon = any_two_groups(given, "xa", "yb"), given.nonnegative("epsilon")
        moved = case.d("x", "a"), case.other_d("y", "b")
        within = partial(is_accurate, case.sigma("a", "b"), case.sigma("x", "y"))
        return Verdict(
            within(share * sum(moved))
            & implies(all_of(m <= 3 * epsilon for m in moved), within(published(epsilon)))
            & implies(all_of(m <= epsilon for m in moved), within(sharper(epsilon)))
        )

    return [Prove(theorem, ONE_PAIR)]


@checks(spec.THM_6, SKIPS_A_SAMPLE, _UNDER_THE_DISTANCES)
def near_samples_bound_the_error(learn: Learning = learn_from_samples, share: Number = 1) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        samples = names(size)
        case = any_two_groups(given, [*samples, "x"], [*samples, "y"])
        estimate = learn(case.oracle, case.groups(samples, samples))(("A", "x"), ("B", "y"))
        bounds = (case.d("x", a) + case.other_d("y", b) for a, b in product(samples, repeat=2))
        holds = all_of(is_accurate(estimate, case.sigma("x", "y"), share * b) for b in bounds)
        return Verdict(holds, estimate=estimate)

    bounded = for_each_size(
        theorem, "all metrics, every valid sigma, and N samples a group", (2, 5)
    )
    return [bounded, errs_little(learn, Algorithm.SIMPLE, 0, share)]


@checks(spec.THM_6, Mutant("promises 2.99 epsilon", times=Fraction(299, 100)))
def a_sample_in_a_meeting_ball_is_within_three_epsilon(times: Number = 3) -> Trials:
    def theorem(given: Given) -> Verdict:
        d, epsilon = any_metric(given, "xzcs"), given.nonnegative("epsilon")
        given.assume(balls_meet(d, "xzcs", "x", "c", epsilon) & (d("c", "s") <= epsilon))
        return Verdict(d("x", "s") <= times * epsilon)

    return [Prove(theorem, AllSizes("the statement speaks of four members of any group"))]


@checks(spec.THM_6, Mutant("promises 99/100 of 1/delta", room=NEARLY))
def few_dense_balls_are_disjoint(room: Number = 1) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        d, probability, centres = any_distribution(given, size)
        epsilon, delta = given.nonnegative("epsilon"), given.unit("delta")
        given.assume(
            all_of(negation(is_rare(d, probability, c, epsilon, delta)) for c in centres)
            & all_of(
                negation(balls_meet(d, names(size), c, other, epsilon))
                for c, other in combinations(centres, 2)
            )
        )
        return Verdict(len(centres) * delta <= room)

    domain = "every metric, distribution, epsilon and delta on N elements"
    proof = derived(partial(chance.few_dense_balls_are_disjoint, room))
    return [for_each_size(theorem, domain, (3, 6)), proof]


@checks(spec.THM_6, HALF_THE_SAMPLES, Mutant("promises 9/10 of delta^2", share=Fraction(9, 10)))
def draws_enough_to_hit_a_dense_ball(
    drawing: Callable[..., Group[int]] = draw_group, share: Number = 1
) -> Trials:
    def judge(delta: Fraction) -> Verdict:
        size = len(drawing(range, gap, delta).samples)
        return Verdict((1 - delta) ** size <= share * delta**2, delta=delta, N=size)

    def deltas(finest: int) -> Iterator[Fraction]:
        for n in range(2, finest + 1):
            yield from (Fraction(k, n) for k in {1, 2, 3, n - 1} if k < n)

    return [
        Exhaust(judge, deltas, "delta = 1/n, 2/n, 3/n and 1 - 1/n for n <= {}", (100, 1000)),
        draws_once(drawing, share),
        derived(partial(chance.dense_balls_are_seldom_missed, share)),
    ]


_MISADDS = (
    Mutant("publishes 2.01 delta", published=Edit("2 * delta", "201 * delta / 100")),
    Mutant("ours has 1.99 delta^2", sharper=Edit("2 * delta", "199 * delta / 100")),
    Mutant("leaves out the second rare mass", sharper=Edit(" + other_p", "")),
)


@checks(spec.THM_1, *_MISADDS)
@checks(spec.THM_6, *_MISADDS)
def the_bounds_add_up_both_groups(
    published: Formula = spec.published_failure, sharper: Formula = spec.sharper_failure
) -> Trials:
    def theorem(given: Given) -> Verdict:
        delta, masses = given.positive("delta"), (given.unit("p"), given.unit("p'"))

        def union(balls: Number) -> Number:
            return sum(p + balls * delta * delta for p in masses)

        return Verdict(
            (published(delta, *masses) == union(1 / delta)) & (sharper(delta, *masses) == union(1))
        )

    return [Prove(theorem, NoSize())]


@checks(
    spec.THM_1,
    Mutant("our chance holds delta^2 thrice", failure=Edit("2 * delta", "3 * delta")),
    Mutant("our tolerance grows faster", sharper=Edit("4 * dilation", "401 * dilation / 100")),
)
def the_sharper_bound_implies_the_published_one(
    sharper: Formula = spec.sharper_tolerance, failure: Formula = spec.sharper_failure
) -> Trials:
    def theorem(given: Given) -> Verdict:
        lengths = given.nonnegative("epsilon"), given.nonnegative("rho")
        probabilities = given.unit("delta"), given.unit("p"), given.unit("p'")
        tighter = sharper(*lengths) <= spec.published_tolerance(*lengths)
        return Verdict(
            tighter & (failure(*probabilities) <= spec.published_failure(*probabilities))
        )

    return [Prove(theorem, NoSize())]
