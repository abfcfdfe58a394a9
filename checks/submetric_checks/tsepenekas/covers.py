"""Definition 8, and Lemmas 9 and 10."""

import warnings
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any, TypeAlias

from hypothesis import strategies as st

from submetric.tsepenekas import Group, learn_from_representatives, smallest_cover
from submetric_checks.engines.kit import (
    AllSizes,
    AtSize,
    Edit,
    Given,
    Mutant,
    Prove,
    Search,
    Stated,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.tsepenekas.chance import counts
from submetric_checks.tsepenekas.chance.setting import derived
from submetric_checks.tsepenekas.clustering import dilates_by
from submetric_checks.tsepenekas.contracts.counts import no_cover_is_smaller
from submetric_checks.tsepenekas.inputs import (
    TINY,
    AnyOrder,
    Learning,
    Predicate,
    Recorder,
    any_distribution,
    any_group,
    any_metric,
    for_each_size,
    gap,
)
from submetric_spec.logic import Number, T, any_of
from submetric_spec.tsepenekas import covers as spec
from submetric_spec.tsepenekas.clustering import DILATION
from submetric_spec.tsepenekas.rarity import is_rare

Points: TypeAlias = Sequence[tuple[int, int]]

_OPEN_BALLS = Mutant("the balls are open", covers=Edit("<= radius", "< radius"))
_ON_A_GRID = "of up to {} samples on a grid, under the Manhattan distance"


def _manhattan(u: tuple[int, int], v: tuple[int, int]) -> int:
    return abs(u[0] - v[0]) + abs(u[1] - v[1])


def _points(most: int) -> st.SearchStrategy[Points]:
    return st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=most)


def representatives(learn: Learning, group: Group[T], epsilon: Number, **how: object) -> list[T]:
    """The representatives that QueryOpt-Alg picks in this group, given a trivial second group."""
    groups = {"A": group, "B": Group(group.samples[:1], group.metric)}
    return list(learn(Recorder(), groups, epsilon, lazy=True, **how).representatives["A"])


@checks(
    spec.DEF_8,
    _OPEN_BALLS,
    Mutant("the balls are 1/100 wider", covers=Edit("<= radius", "<= radius * 101 / 100")),
    Mutant("any element may be a centre", covers=Edit("c in samples for", "True for")),
)
def centres_are_samples_and_balls_are_closed(covers: Predicate = spec.is_cover) -> Trials:
    samples, radius = [8, 0, 4, 20], spec.COVER_FACTOR
    true = {"samples at 4 epsilon from a centre": covers(gap, samples, [20, 4], radius)}
    false = {
        "just beyond the radius": covers(gap, samples, [20, 4], radius - TINY),
        "a sample left out": covers(gap, samples, [4], radius),
        "a centre that is no sample": covers(gap, samples, [19, 4], radius),
    }
    return [Stated(true, false)]


@checks(
    spec.DEF_8,
    Mutant("has open balls", solve=Edit("group.metric(c, x) <=", "c == x or group.metric(c, x) <")),
    Mutant("has balls 1/100 wider", solve=Edit("<= radius", "<= radius * 101 / 100")),
    Mutant("rounds the linear relaxation", solve=Edit("integrality=1", "integrality=0")),
    Mutant("takes any cover", solve=Edit("[1] * len(samples)", "[-1] + [1] * len(samples[1:])")),
)
def finds_a_cover_that_none_beats(solve: Callable[..., Sequence[Any]] = smallest_cover) -> Trials:
    from scipy.optimize import OptimizeWarning  # slow to import

    def judge(group: Group[T], radius: Number) -> Verdict:
        # The solver only warns of an option that it ignores, such as the demand for an optimum.
        with warnings.catch_warnings(action="error", category=OptimizeWarning):
            centres = solve(group, radius)
        covered = spec.is_cover(group.metric, group.samples, centres, radius)
        least = spec.needs_at_least(group.metric, group.samples, radius, len(centres))
        return Verdict(covered & least, centres=centres)

    def theorem(given: Given, size: int) -> Verdict:
        return judge(any_group(given, size), given.nonnegative("radius"))

    return [
        for_each_size(theorem, "every metric and radius", (4, 5)),
        Search(
            lambda at: judge(Group(at, _manhattan), 4), _points, _ON_A_GRID, (12, 16), (60, 600)
        ),
    ]


@checks(spec.LEMMA_9, Mutant("covers with 4.01 epsilon", factor=Fraction(401, 100)))
def no_covering_ball_holds_two_representatives(factor: Number = spec.COVER_FACTOR) -> Trials:
    def theorem(given: Given) -> Verdict:
        d, epsilon = any_metric(given, "cuv"), given.nonnegative("epsilon")
        given.assume(spec.is_cover(d, "cuv", "c", factor * epsilon))
        return Verdict(d("u", "v") <= DILATION * epsilon)

    return [Prove(theorem, AllSizes("the statement speaks of three members of any group"))]


@checks(
    spec.LEMMA_9, dilates_by("3.99"), Mutant("covers with 8.01 epsilon", factor=Fraction(801, 100))
)
def no_cover_is_smaller_than_the_representatives(
    learn: Learning = learn_from_representatives, factor: Number = spec.COVER_FACTOR
) -> Trials:
    def judge(group: Group[T], epsilon: Number, pick: object = None) -> Verdict:
        chosen = representatives(learn, group, epsilon, pick=pick)
        holds = spec.needs_at_least(group.metric, group.samples, factor * epsilon, len(chosen))
        return Verdict(holds, representatives=chosen)

    def theorem(given: Given, size: int) -> Verdict:
        return judge(any_group(given, size), given.nonnegative("epsilon"), AnyOrder(given))

    return [
        for_each_size(theorem, "every metric, epsilon and order of picking", (3, 5)),
        Search(
            lambda at: judge(Group(at, _manhattan), 0.5), _points, _ON_A_GRID, (14, 20), (20, 800)
        ),
        no_cover_is_smaller(learn, factor),
    ]


@checks(spec.LEMMA_10, _OPEN_BALLS)
def the_optimum_is_at_most_the_samples(covers: Predicate = spec.is_cover) -> Trials:
    def theorem(given: Given) -> Verdict:
        d, radius = any_metric(given, "uv"), given.nonnegative("radius")
        return Verdict(covers(d, "uv", "uv", radius))

    return [
        Prove(theorem, AtSize("N", 2)),
        derived(partial(counts.samples_cover_themselves, covers)),
    ]


@checks(
    spec.LEMMA_10,
    Mutant("covers with 1.99 epsilon", factor=Fraction(199, 100)),
    Mutant("allows nothing for the rare samples", few=Edit(" - rare_samples", "")),
    Mutant("promises 99/100 of 1/delta", few=Edit("<= 1", "* 100 <= 99")),
)
def dense_samples_need_few_centres(factor: Number = 2, few: Predicate = spec.is_few) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        d, probability, drawn = any_distribution(given, size)
        epsilon, delta = given.nonnegative("epsilon"), given.unit("delta")
        rare = sum(is_rare(d, probability, x, epsilon, delta) for x in drawn)
        return Verdict(
            any_of(
                spec.is_cover(d, drawn, centres, factor * epsilon)
                & is_few_for(count, rare, delta, few)
                for count in range(1, len(drawn) + 1)
                for centres in combinations(drawn, count)
            )
        )

    domain = "every metric, distribution, epsilon, delta and sample on N elements"
    proof = derived(partial(counts.few_centres_suffice, factor, few))
    return [for_each_size(theorem, domain, (3, 6)), proof]


def is_few_for(count: int, rare: int, delta: Number, few: Predicate = spec.is_few) -> bool:
    """`few`, case by case in the number of rare samples, since a product of unknowns stalls Z3."""
    return any_of((rare >= some) & few(count, some, delta) for some in range(count + 1))
