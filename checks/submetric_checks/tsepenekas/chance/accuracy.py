"""Theorems 1, 3, 6 and 7: an estimate is seldom far off."""

from functools import cache

import z3
from z3 import And, If, Implies, Not

from submetric_checks.engines.kernel import Fact, generalise, prove
from submetric_checks.engines.kit import Behaviour
from submetric_checks.engines.lifting import lift
from submetric_checks.lemmas import balls, spread
from submetric_checks.lemmas.counting import count
from submetric_checks.lemmas.draws import (
    all_draws_miss,
    all_in,
    draw_is_an_individual,
    only,
    outside,
)
from submetric_checks.lemmas.expectation import expected, expected_is_at_most, mean_is_at_most
from submetric_checks.lemmas.means import mean
from submetric_checks.lemmas.naming import Always, table_of
from submetric_checks.lemmas.notation import below, every, given, some
from submetric_checks.lemmas.powers import clearing, power, scaling
from submetric_checks.tsepenekas.chance.setting import (
    BOTH,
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
    sigma,
    similarity,
)
from submetric_checks.tsepenekas.contracts.drawing import is_enough
from submetric_checks.tsepenekas.inputs import Formula
from submetric_spec.logic import Number
from submetric_spec.tsepenekas.goal import is_accurate

A, B, x, y = FIRST.draws, SECOND.draws, FIRST.x, SECOND.x
i, j = z3.Ints("i j")
tolerance = z3.Real("tolerance")


def setting() -> z3.BoolRef:
    return And(are_populations(), similarity().formula)


def _is_tested() -> z3.BoolRef:
    return And(setting(), are_drawn(), below(FIRST.n, x), below(SECOND.n, y))


def _is_within(result: z3.ArithRef, dilation: int, i: z3.ArithRef, j: z3.ArithRef) -> z3.BoolRef:
    moved = FIRST.metric[x][A[i]] + SECOND.metric[y][B[j]]
    return z3.Abs(result - sigma[x][y]) <= moved + 4 * dilation * epsilon


@cache
def estimates(dilation: int) -> tuple[Behaviour, Always]:
    """The error at (x, y) is at most the distances to any two samples, plus 4 rho epsilon."""

    def ensures(result: z3.ArithRef) -> z3.BoolRef:
        return every(N, lambda i: every(N, lambda j: _is_within(result, dilation, i, j)))

    return behaviour([A, B, x, y], _is_tested(), ensures)


def _errs(dilation: int) -> z3.BoolRef:
    return Not(lift(is_accurate, estimates(dilation)[0].result, sigma[x][y], tolerance))


def _has_a_sample(group: Population, radius: z3.ArithRef) -> z3.BoolRef:
    return some(N, lambda i: group.metric[group.x][group.draws[i]] <= radius)


def _near_samples_suffice(dilation: int, radius: z3.ArithRef) -> Fact:
    always = estimates(dilation)[1]
    is_wide = tolerance >= 2 * radius + 4 * dilation * epsilon
    are_near = (_has_a_sample(group, radius) for group in BOTH)
    claim = given(always.formula, _is_tested(), is_wide, *are_near, then=Not(_errs(dilation)))
    return prove(claim, [always.fact])


def _missing(group: Population) -> z3.ArrayRef:
    """The event that no sample is within epsilon of the group's x."""
    return only(outside(balls.ball(group.metric, epsilon, group.x)), N)


def _seldom_missing(group: Population) -> list[Fact]:
    """Outside that event there is such a sample. If x is dense, its chance is at most delta^2."""
    ball, missing = balls.ball(group.metric, epsilon, group.x), _missing(group)
    by = [only.at(outside(ball), N, group.draws), all_in.at(outside(ball), group.draws, 0, N)]
    hit = missing[group.draws] | _has_a_sample(group, epsilon)
    hits = prove(hit, [*by, outside.everywhere, balls.ball.everywhere])
    by = [all_draws_miss(group.weight, group.n, N, ball, delta), is_enough(delta)]
    by += [balls.dense.at(*group.balls, group.x), outside.at(group.dense, group.x)]
    bound = group.samples.chance(missing) <= delta * delta + If(group.rare[group.x], 1, 0)
    return [hits, prove(Implies(setting(), bound), [*by, group.samples.within_range(missing)])]


def _over_both_samples(
    fails: z3.BoolRef, premise: z3.BoolRef, blamed: list[z3.ArrayRef], by: list[Fact]
) -> tuple[z3.ArithRef, Fact]:
    """The chance that the two groups' samples fail, and that it is at most those of `blamed`.

    The facts must show that, if they fail, one of those two events holds of its group's samples.
    """
    first, second, drawn = FIRST.samples, SECOND.samples, FIRST.samples.outcome
    failing = table_of(B, fails)
    given_first = table_of(A, second.chance(failing.term))
    assumed = And(premise, first.contains(A))
    claim = given(assumed, second.contains(B), fails, then=blamed[0][A] | blamed[1][B])
    by = [prove(claim, by).at(second_draws=drawn), failing.at(drawn)]
    within = second.compare([(1, blamed[1]), (-1, failing.term)], assumed, ~blamed[0][A], by=by)
    others = second.chance(blamed[1])
    by = [
        within,
        given_first.fact,
        is_enough(delta),
        *map(second.within_range, (failing.term, blamed[1])),
    ]
    each = prove(Implies(assumed, given_first.term[A] <= others + If(blamed[0][A], 1, 0)), by)
    by = [generalise(each, A, patterns=[given_first.term[A]]), is_enough(delta)]
    by += [mean_is_at_most(FIRST.weight, FIRST.n, N, given_first.term, others, blamed[0])]
    chance = mean(first, given_first.term)
    return chance, prove(Implies(premise, chance <= first.chance(blamed[0]) + others), by)


def _over_one_draw(
    group: Population, value: z3.ArithRef, premise: z3.BoolRef, base: z3.ArithRef, by: list[Fact]
) -> tuple[z3.ArithRef, Fact]:
    """The mean over the group's x of a value that is at most `base`, plus 1 if x is rare."""
    values, is_rare = table_of(group.x, value), If(group.rare[group.x], 1, 0)
    claim = given(premise, below(group.n, group.x), then=values.term[group.x] <= base + is_rare)
    each = generalise(prove(claim, [*by, values.fact]), group.x, patterns=[values.term[group.x]])
    by = [each, expected_is_at_most(group.weight, group.n, values.term, base, group.rare)]
    result = expected(group.weight, group.n, values.term)
    return result, prove(Implies(premise, result <= base + group.p), by)


@cache
def _chance_of_an_error(dilation: int) -> tuple[z3.ArithRef, Fact]:
    """The chance of an error above `tolerance`, over both groups' samples and x and y."""
    is_wide = tolerance >= (2 + 4 * dilation) * epsilon
    premise = And(estimates(dilation)[1].formula, setting(), is_wide)
    for_x = And(premise, below(FIRST.n, x))
    (hit, seldom), (other_hit, other_seldom) = map(_seldom_missing, BOTH)
    chance, bound = _over_both_samples(
        _errs(dilation),
        And(for_x, below(SECOND.n, y)),
        [_missing(group) for group in BOTH],
        [_near_samples_suffice(dilation, epsilon), hit, other_hit],
    )
    base = 2 * delta * delta + If(FIRST.rare[x], 1, 0)
    chance, bound = _over_one_draw(SECOND, chance, for_x, base, [bound, seldom, other_seldom])
    return _over_one_draw(FIRST, chance, premise, 2 * delta * delta + SECOND.p, [bound])


def _concluding(dilation: int, bound: Fact, widest: z3.ArithRef, conclusion: z3.BoolRef) -> Fact:
    whole, always = estimates(dilation)
    claim = Implies(setting(), z3.substitute(conclusion, (tolerance, widest)))
    by = [
        bound.at(tolerance=widest),
        prove(given(delta > 0, delta <= 1, then=delta * delta <= delta)),
    ]
    named = prove(Implies(always.formula, claim), by, name="the theorem")
    return prove(Implies(whole.formula, claim), [named, always.follows(whole.formula, [])])


@cache
def seldom_errs(dilation: int, allowed: Formula, failure: Formula) -> Fact:
    """The spec's bounds: an error above `allowed` has a chance of at most `failure`."""
    chance, bound = _chance_of_an_error(dilation)
    conclusion = chance <= lift(failure, delta, FIRST.p, SECOND.p)
    return _concluding(dilation, bound, lift(allowed, epsilon, dilation), conclusion)


def _no_net(group: Population) -> tuple[z3.ArrayRef, list[Fact]]:
    """The event that some dense element has no sample within 3 epsilon, whose chance is delta."""
    space, net = group.samples, (group.metric, group.n, N, group.dense, 3 * epsilon)
    fails = table_of(space.outcome, ~balls.nets(*net)[space.outcome])
    unfolded = balls.is_net.at(group.metric, group.n, group.draws, N, group.dense, 3 * epsilon)
    sample = group.draws[i]
    by = [draw_is_an_individual(group.n, group.draws, N, i)]
    by += [spread.triangle(group.metric, group.n, group.x, sample, sample)]
    is_dense = And(
        setting(), space.contains(group.draws), below(group.n, group.x), group.dense[group.x]
    )
    turned = group.metric[group.x][sample] == group.metric[sample][group.x]
    by = [generalise(prove(given(is_dense, below(N, i), then=turned), by), i, patterns=[sample])]
    by += [unfolded, balls.nets.at(*net, group.draws), fails.at(group.draws)]
    near = prove(Implies(is_dense, fails.term[group.draws] | _has_a_sample(group, 3 * epsilon)), by)
    small = clearing(delta, power(1 - delta, N), delta)
    by = [spread.draws_seldom_miss_a_ball(*group.balls, N), small, is_enough(delta)]
    by += [space.complement(balls.nets(*net), fails.term, [fails.fact])]
    return fails.term, [near, prove(Implies(setting(), space.chance(fails.term) <= delta), by)]


@cache
def serves_every_dense_pair(allowed: Formula, failure: Formula, share: Number) -> Fact:
    """The chance, over the samples, that Simple-Alg errs at some pair of dense elements."""
    are_dense = And(below(FIRST.n, x), below(SECOND.n, y), FIRST.dense[x], SECOND.dense[y])
    serves = Always([x, y], Implies(are_dense, Not(_errs(0))))
    premise = And(estimates(0)[1].formula, setting(), tolerance >= 6 * epsilon)
    (first, (near, seldom)), (second, (other_near, other_seldom)) = map(_no_net, BOTH)
    by = [_near_samples_suffice(0, 3 * epsilon), near, other_near]
    served = serves.follows(And(premise, are_drawn(), ~first[A], ~second[B]), by)
    chance, bound = _over_both_samples(~serves.formula, premise, [first, second], [served])
    bound = prove(Implies(premise, chance <= 2 * delta), [bound, seldom, other_seldom])
    conclusion = chance <= z3.RealVal(share) * lift(failure, delta, 0, 0)
    return _concluding(0, bound, lift(allowed, epsilon), conclusion)


def few_dense_balls_are_disjoint(room: Number) -> Fact:
    """A family of dense elements whose epsilon-balls are disjoint has at most 1/delta members."""
    family = balls.family
    is_one = balls.is_packing(FIRST.metric, FIRST.n, epsilon, FIRST.dense, family)
    claim = count(family, FIRST.n) * delta <= z3.RealVal(room)
    by = [balls.few_balls_are_disjoint(*FIRST.balls, family)]
    return prove(given(FIRST.one.is_valid, is_one, then=claim), by)


def dense_balls_are_seldom_missed(share: Number) -> Fact:
    """N draws miss a dense ball with chance delta^2, and one of 1/delta such with chance delta."""
    space, family, n, most = FIRST.samples, balls.family, FIRST.n, delta * delta
    ball, s = balls.ball(FIRST.metric, epsilon, x), FIRST.samples.outcome
    premises = And(FIRST.one.is_valid, are_parameters())
    by = [all_draws_miss(FIRST.weight, n, N, ball, delta), is_enough(delta)]
    is_seldom = Implies(FIRST.dense[x], space.chance(_missing(FIRST)) <= z3.RealVal(share) * most)
    one = prove(Implies(premises, is_seldom), [*by, balls.dense.at(*FIRST.balls, x)])
    parts = table_of(x, _missing(FIRST))
    any_one = table_of(s, some(n, lambda z: And(family[z], parts.term[z][s])))
    are_few = And(
        every(n, lambda z: Implies(family[z], FIRST.dense[z])), count(family, n) * delta <= 1
    )
    by = [generalise(one, x, patterns=[FIRST.dense[x]]), parts.everywhere, any_one.everywhere]
    by += [space.union_bound(any_one.term, parts.term, family, n, most), is_enough(delta)]
    united = space.chance(any_one.term) <= count(family, n) * most
    by = [one, prove(given(premises, are_few, then=united), [*by, FIRST.one.certainty()])]
    by += [scaling(delta, count(family, n) * delta, 1)]
    claim = And(is_seldom, Implies(are_few, space.chance(any_one.term) <= delta))
    return prove(Implies(premises, claim), by)
