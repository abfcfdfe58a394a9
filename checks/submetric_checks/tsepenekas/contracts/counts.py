"""How many representatives there are, and so how many queries."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from z3 import And, ArithRef, BoolRef, ExprRef, If, Implies, IntSort, K, RealVal

from submetric.tsepenekas import LearnedSimilarity, Oracle
from submetric.tsepenekas.groups import Groups
from submetric_checks.engines.kernel import Fact, generalise
from submetric_checks.engines.kit import (
    Call,
    Contract,
    MapOf,
    Scalar,
    Verify,
    View,
    each,
    for_any,
)
from submetric_checks.lemmas.across import equal_groups, pair_count, smaller_groups_have_fewer_pairs
from submetric_checks.lemmas.matching import no_more_pigeons
from submetric_checks.lemmas.notation import SEQUENCE, below
from submetric_checks.tsepenekas.contracts.arguments import (
    MEMBER,
    NAME,
    PREFERENCE,
    SAMPLES,
    are_smallest,
    everyone,
    of_each_group,
)
from submetric_checks.tsepenekas.contracts.asking import (
    ALL_QUERIES,
    COUNTING,
    LEARNED,
    asks_in_all,
)
from submetric_checks.tsepenekas.contracts.clustering import balls_meet
from submetric_checks.tsepenekas.contracts.drawing import (
    DRAW_GROUPS,
    KEEPING,
    are_distances,
    drawing_each,
    draws_of,
    repeats,
    sample_count,
)
from submetric_checks.tsepenekas.contracts.learning import (
    TAKES,
    Algorithm,
    learner,
    premises,
    running,
)
from submetric_checks.tsepenekas.inputs import Drawing, Learning
from submetric_spec.logic import Number
from submetric_spec.tsepenekas.clustering import DILATION


def _passing_on(learn: Callable[..., LearnedSimilarity]) -> Callable[..., LearnedSimilarity]:
    """The same function again, so that a contract of it can rest on another."""

    def again(
        oracle: Oracle, groups: Groups, epsilon: Number, pick: object, lazy: bool, symmetric: bool
    ) -> LearnedSimilarity:
        return learn(oracle, groups, epsilon, pick, lazy, symmetric)

    return again


@cache
def picker(learn: Learning) -> Callable[..., LearnedSimilarity]:
    return _passing_on(learner(learn, Algorithm.QUERY_OPT).run)


@cache
def picking() -> Contract:
    """All that a count needs of QueryOpt-Alg."""

    def ensures(v: View) -> dict[str, BoolRef]:
        chosen = v.result.representatives

        def are_samples(g: ExprRef) -> BoolRef:
            return chosen[g].every(lambda x: Implies(v.focus(x), v.groups[g].samples.has(x)))

        def are_apart(g: ExprRef) -> BoolRef:
            def is_apart(i: ArithRef, j: ArithRef) -> BoolRef:
                x, z = chosen[g][i], chosen[g][j]
                meet = balls_meet(v.groups[g], DILATION * v.epsilon, x, z)
                return Implies(And(i != j, v.focus(x), v.focus(z)), ~meet)

            return each(0, chosen[g].size, is_apart)

        return {
            "each group has a list": of_each_group(v, chosen.has),
            "representatives are samples": of_each_group(v, are_samples),
            "their balls do not meet": of_each_group(v, are_apart),
            **asks_in_all(v),
        }

    whole = running(Algorithm.QUERY_OPT)
    shows = {"sizes": (Scalar(SEQUENCE), lambda v: v.run.sizes)}
    return replace(whole, shows=shows, ensures=ensures, calls={"run": Call(whole)})


@cache
def _covering(factor: Number, unordered: bool) -> Contract:
    """The ghost `centres` is a cover of each group, and `optima` has their sizes."""

    def is_covered(v: View, g: ExprRef, x: ExprRef, centre: ExprRef) -> BoolRef:
        return v.groups[g].metric(x, centre) <= RealVal(factor) * v.epsilon

    def requires(v: View) -> dict[str, BoolRef]:
        def is_a_cover(g: ExprRef) -> BoolRef:
            samples, centres = v.groups[g].samples, v.centres(g)
            are_near = samples.every(lambda x: ~centres.every(lambda c: ~is_covered(v, g, x, c)))
            return And(centres.size >= 0, centres.every(samples.has), are_near)

        keys = v.groups.keys
        return premises(v) | {
            "each is a cover": of_each_group(v, is_a_cover),
            "these are their sizes": each(
                0, keys.size, lambda i: v.optima[i] == v.centres(keys[i]).size
            ),
            "all queries count": v.counted == ALL_QUERIES,
        }

    def are_few(v: View, g: ExprRef) -> BoolRef:
        return v.result.representatives[g].size <= v.centres(g).size

    def by(v: View) -> list[Fact | BoolRef]:
        g, gamma = NAME.fresh("any!name"), v.groups.size
        chosen, centres, sizes = v.result.representatives[g], v.centres(g), v.again.sizes
        housed = no_more_pigeons(
            chosen.size, lambda i, j: is_covered(v, g, chosen[i], centres[j]), centres.size
        )
        return [
            generalise(housed, g, patterns=[chosen.size]),
            of_each_group(v, lambda g: are_few(v, g)),
            of_each_group(
                v,
                lambda g: v.groups[g].samples.has(v.groups[g].samples[0]) & (v.centres(g).size > 0),
            ),
            each(0, gamma, lambda i: And(sizes[i] >= 0, sizes[i] <= v.optima[i], v.optima[i] >= 1)),
            *(
                smaller_groups_have_fewer_pairs(sizes, v.optima, gamma, one_way, 0)
                for one_way in (True, False)
            ),
        ]

    return Contract(
        takes=TAKES,
        ghosts={
            **COUNTING,
            **PREFERENCE,
            "centres": MapOf(NAME, SAMPLES),
            "optima": Scalar(SEQUENCE),
        },
        requires=requires,
        returns=LEARNED,
        ensures=lambda v: {
            "no cover is smaller than the representatives": of_each_group(
                v, lambda g: are_few(v, g)
            ),
            "the queries are few": v.asked.oracle
            <= pair_count(v.optima, v.groups.size, v.symmetric | unordered),
        },
        calls={"again": Call(picking(), everyone)},
        by=by,
    )


@cache
def _coverer(learn: Learning) -> Callable[..., LearnedSimilarity]:
    return _passing_on(picker(learn))


def _of_one_sample(v: View) -> BoolRef:
    return And(are_smallest(v), for_any(NAME, lambda g: v.centres(g).size == 1))


def no_cover_is_smaller(learn: Learning, factor: Number, unordered: bool = False) -> Verify:
    covers = "any groups, metrics, epsilon and order of picking, and any cover of each group"
    return Verify(_coverer(learn), _covering(factor, unordered), covers, _of_one_sample)


def _asks_as_counted(v: View) -> dict[str, BoolRef]:
    gamma, size = v.names.size, sample_count(v.delta)
    most = gamma * (gamma - 1) * size * size
    in_both_orders = If(v.symmetric, 2 * v.asked.oracle, v.asked.oracle)
    none_repeats = for_any(NAME, lambda g: draws_of(v, g).is_distinct())
    one_repeats = And(v.names.has(v.name), repeats(v, draws_of(v, v.name)))
    return {
        "it asks at most gamma (gamma - 1) N^2": in_both_orders <= most,
        "just so many if no draw repeats": Implies(none_repeats, in_both_orders == most),
        "and fewer if one does": Implies(one_repeats, in_both_orders < most),
    }


def _sizes_are_at_most_n(v: View) -> list[Fact | BoolRef]:
    sizes, gamma, size = v.run.sizes, v.groups.size, sample_count(v.delta)
    full, index = K(IntSort(), size), v.groups.position(v.name)
    return [
        each(0, gamma, lambda i: And(sizes[i] >= 0, sizes[i] <= size, size >= 1)),
        Implies(
            for_any(NAME, lambda g: draws_of(v, g).is_distinct()),
            each(0, gamma, lambda i: sizes[i] == size),
        ),
        Implies(
            And(v.names.has(v.name), repeats(v, draws_of(v, v.name))),
            And(below(gamma, index), sizes[index] < size),
        ),
        smaller_groups_have_fewer_pairs(sizes, full, gamma, v.symmetric, index),
        *(equal_groups(each_size, gamma, v.symmetric, size) for each_size in (sizes, full)),
    ]


def can_be_drawn(v: View) -> dict[str, BoolRef]:
    return {
        **DRAW_GROUPS.requires(v),
        "there are two groups or more": v.names.size >= 2,
        "each has distances": are_distances(v),
        "sigma is never negative": for_any(MEMBER, lambda a, b: v.sigma(a, b) >= 0),
    }


_DRAWS_AND_ASKS = Contract(
    takes={**DRAW_GROUPS.takes, **{name: TAKES[name] for name in ("oracle", "pick", "symmetric")}},
    ghosts={**COUNTING, **PREFERENCE, **KEEPING, "name": NAME},
    requires=lambda v: can_be_drawn(v) | {"all queries count": v.counted == ALL_QUERIES},
    ensures=_asks_as_counted,
    calls={
        "draw_groups": Call(DRAW_GROUPS, lambda v: {"keeps_all": True}),
        "run": Call(running(Algorithm.SIMPLE), lambda v: {"focus": lambda u: False}),
    },
    by=_sizes_are_at_most_n,
)


@cache
def draws_and_asks(learn: Learning, drawing: Drawing) -> Verify:
    draw_groups, run = drawing_each(drawing), learner(learn, Algorithm.SIMPLE).run

    def simple_alg(
        names: Iterable[Any],
        draw: object,
        metric: object,
        delta: Number,
        oracle: Oracle,
        pick: object,
        symmetric: bool,
    ) -> None:
        groups = draw_groups(names, draw, metric, delta)
        run(oracle, groups, 0, pick, False, symmetric)

    return Verify(simple_alg, _DRAWS_AND_ASKS, "any number of groups, every delta, and any draws")
