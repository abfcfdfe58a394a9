"""Lemma 10 and Theorem 3: the mean size of a cover, and the mean number of queries."""

from functools import cache
from types import FunctionType

import z3
from z3 import And, Implies

from submetric_checks.engines.kernel import Fact, generalise, prove
from submetric_checks.engines.kit import Behaviour
from submetric_checks.engines.lifting import lift
from submetric_checks.lemmas import spread
from submetric_checks.lemmas.counting import count
from submetric_checks.lemmas.draws import draw_is_an_individual
from submetric_checks.lemmas.expectation import mean_of_hits
from submetric_checks.lemmas.matching import count_of_everyone
from submetric_checks.lemmas.means import mean
from submetric_checks.lemmas.naming import Always, table_of
from submetric_checks.lemmas.notation import EVERYONE, REAL, SEQUENCE, SET, below, given
from submetric_checks.lemmas.powers import scaling
from submetric_checks.tsepenekas.chance.setting import (
    FIRST,
    SECOND,
    N,
    Population,
    are_drawn,
    are_parameters,
    are_populations,
    behaviour,
    delta,
    epsilon,
)
from submetric_checks.tsepenekas.contracts.drawing import is_enough
from submetric_checks.tsepenekas.inputs import Formula, Predicate
from submetric_spec.logic import Number

A, B = FIRST.draws, SECOND.draws


def _mean_bound(bound: Formula, group: Population) -> z3.ArithRef:
    """The spec's 1/delta + p N, with the term N in place of its call of `sample_count`."""

    def at(delta: Number, p: Number, count: Number) -> Number:
        scope = bound.__globals__ | {"sample_count": lambda _: count}
        value: Number = FunctionType(bound.__code__, scope)(delta, p)
        return value

    return lift(at, delta, group.p, z3.ToReal(N))


def at_most(group: Population) -> z3.ArithRef:
    """1/delta, plus the number of rare samples."""
    return 1 / delta + group.rare_among(group.draws)


def _on_average(
    group: Population, value: z3.ArithRef, premise: z3.BoolRef, rate: z3.ArithRef, by: list[Fact]
) -> tuple[z3.ArithRef, Fact]:
    """The mean over the group's samples of a value that is at most `rate` times `at_most`."""
    values, space, base = table_of(group.draws, value), group.samples, rate * (1 / delta)
    entry = values.term[group.draws]
    claim = entry <= base + rate * group.rare_among(group.draws)
    each = prove(given(premise, space.contains(group.draws), then=claim), [*by, values.fact])
    by = [generalise(each, group.draws, patterns=[entry]), is_enough(delta)]
    by += [mean_of_hits(group.weight, group.n, N, values.term, base, rate, group.rare)]
    result = mean(space, values.term)
    return result, prove(Implies(premise, result <= base + rate * (N * group.p)), by)


@cache
def queries() -> tuple[Behaviour, Always]:
    """The number of queries about two groups is at most the product of their `at_most`."""
    requires = And(are_populations(), are_drawn())
    return behaviour([A, B], requires, lambda result: result <= at_most(FIRST) * at_most(SECOND))


@cache
def few_queries_on_average(bound: Formula) -> Fact:
    whole, always = queries()
    premise = And(always.formula, are_populations())
    for_first, other = And(premise, FIRST.samples.contains(A)), 1 / delta + N * SECOND.p
    value, fact = _on_average(SECOND, whole.result, for_first, at_most(FIRST), [always.fact])
    value, fact = _on_average(FIRST, value, premise, other, [fact])
    claim = Implies(
        are_populations(), value <= _mean_bound(bound, FIRST) * _mean_bound(bound, SECOND)
    )
    named = prove(Implies(always.formula, claim), [fact], name="the theorem")
    return prove(Implies(whole.formula, claim), [named, always.follows(whole.formula, [])])


def _is_a_sample() -> z3.BoolRef:
    """`A` is any N elements, for any N."""
    return And(FIRST.is_valid, epsilon >= 0, delta > 0, N >= 0, FIRST.samples.contains(A))


def samples_cover_themselves(covers: Predicate) -> Fact:
    """Each sample is within any radius of itself, by the spec's predicate."""
    i, radius = z3.Int("i"), z3.Real("radius")
    is_own = lift(
        lambda d, radius: covers(d, "s", "s", radius), lambda *_: FIRST.metric[A[i]][A[i]], radius
    )
    premises = And(_is_a_sample(), radius >= 0)
    by = [
        draw_is_an_individual(FIRST.n, A, N, i),
        spread.triangle(FIRST.metric, FIRST.n, *[A[i]] * 3),
    ]
    each = generalise(prove(given(premises, below(N, i), then=is_own), by), i)
    claim = And(spread.is_a_cover(FIRST.metric, radius, A, N, EVERYONE), count(EVERYONE, N) == N)
    return prove(Implies(premises, claim), [each, count_of_everyone(N)])


def few_centres_suffice(factor: Number, few: Predicate) -> Fact:
    centres = spread.centres(FIRST.metric, epsilon, A, N)
    size, rare = z3.ToReal(count(centres, N)), z3.ToReal(FIRST.rare_among(A))
    is_a_cover = spread.is_a_cover(FIRST.metric, z3.RealVal(factor) * epsilon, A, N, centres)
    by = [spread.few_centres_cover(*FIRST.balls, A, N), scaling(delta, size - rare, 1 / delta)]
    return prove(Implies(_is_a_sample(), And(is_a_cover, lift(few, size, rare, delta))), by)


def the_mean_optimum_is_small(bound: Formula, factor: Number) -> Fact:
    """`optimum` is any function of the samples that is at most the size of each cover of them."""
    optimum, taken = z3.Array("optimum", SEQUENCE, REAL), z3.Const("taken", SET)
    is_a_cover = spread.is_a_cover(FIRST.metric, z3.RealVal(factor) * epsilon, A, N, taken)
    is_least = Always([A, taken], Implies(is_a_cover, optimum[A] <= count(taken, N)))
    premise = And(FIRST.is_valid, are_parameters(), is_least.formula)
    by = [is_least.at(A, spread.centres(FIRST.metric, epsilon, A, N)), is_enough(delta)]
    by += [spread.few_centres_cover(*FIRST.balls, A, N)]
    value, fact = _on_average(FIRST, optimum[A], premise, z3.RealVal(1), by)
    return prove(Implies(premise, value <= _mean_bound(bound, FIRST)), [fact])
