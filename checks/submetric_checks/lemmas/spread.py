"""Balls of a pseudometric that has any scale, and how many draws can be far apart."""

import z3
from z3 import And, If, Implies, Not

from submetric_checks.engines.kernel import Fact, generalise, induct, prove
from submetric_checks.lemmas import balls
from submetric_checks.lemmas.balls import ball, dense
from submetric_checks.lemmas.chance import OneDraw
from submetric_checks.lemmas.counting import clashes, count, first_fit, first_fit_is_maximal
from submetric_checks.lemmas.draws import Draws, draw_is_an_individual, outside
from submetric_checks.lemmas.expectation import hits
from submetric_checks.lemmas.matching import matched
from submetric_checks.lemmas.naming import table_of
from submetric_checks.lemmas.notation import (
    EVERYONE,
    MATRIX,
    NUMBERS,
    SEQUENCE,
    SET,
    below,
    defined,
    every,
    given,
    lemma,
    some,
    table,
)
from submetric_checks.lemmas.powers import power

metric, weight = z3.Const("metric", MATRIX), z3.Const("weight", NUMBERS)
draws, chosen = z3.Consts("draws chosen", SEQUENCE)
taken = z3.Const("taken", SET)
n, m, k, u, v, z, i, j = z3.Ints("n m k u v z i j")
gamma, b = z3.Reals("gamma b")


def _on_three() -> z3.BoolRef:
    d = metric[u][v]
    holds = metric[u][u] == 0, d >= 0, d == metric[v][u], d <= metric[u][z] + metric[z][v]
    return Implies(below(n, u, v, z), And(holds))


@defined(metric, n)
def is_metric() -> z3.BoolRef:
    """It is a pseudometric on 0, ..., n - 1, whose distances may exceed 1."""
    return z3.ForAll([u, v, z], _on_three())


@lemma(metric, n, u, v, z)
def triangle() -> Fact:
    """What such a pseudometric says of the way from u to v through z."""
    return prove(Implies(is_metric(metric, n), _on_three()), [is_metric.at(metric, n)])


@table(metric, gamma, u, index=v)
def _steps_from() -> z3.ArithRef:
    d, value = metric[u][v], z3.RealVal(1)
    for steps in (3, 2, 1, 0):
        value = If(d <= steps * gamma, z3.Q(steps, 4), value)
    return value


@table(metric, gamma, index=u)
def _steps() -> z3.ArrayRef:
    """The distance in steps of gamma, rounded up, over 4, and at most 1."""
    return _steps_from(metric, gamma, u)


@lemma(metric, weight, n, gamma, b, m)
def draws_seldom_miss_a_ball() -> Fact:
    """m draws fail to be a 3 gamma-net for the dense with chance at most (1/b) (1 - b)^m."""
    steps, quarter, space = _steps(metric, gamma), z3.Q(1, 4), Draws(weight, n, m)
    premises = And(is_metric(metric, n), space.is_valid, gamma >= 0, b > 0, b <= 1)
    entries = [_steps.everywhere, _steps_from.everywhere]
    three = u, v, balls.r
    sides = [triangle(metric, n, x, y, w) for x in three for y in three for w in three]
    unfolded = balls.is_pseudometric.at(steps, n)
    on_three = z3.substitute_vars(unfolded.formula.arg(1).body(), *reversed(three))
    by = [generalise(prove(Implies(premises, on_three), [*sides, *entries]), *three), unfolded]
    is_one = prove(Implies(premises, balls.is_pseudometric(steps, n)), by)

    heavy, ours = dense(metric, weight, n, gamma, b), dense(steps, weight, n, quarter, b)
    same = ball(steps, quarter, u) == ball(metric, gamma, u)
    by = [generalise(prove(Implies(gamma >= 0, same), [ball.everywhere, *entries]), u)]
    same_dense = prove(Implies(gamma >= 0, ours == heavy), [*by, dense.everywhere])
    nets = balls.nets(metric, n, m, heavy, 3 * gamma), balls.nets(steps, n, m, heavy, 3 * quarter)
    by = [balls.nets.everywhere, balls.is_net.everywhere, *entries]
    follows = space.compare([(1, nets[0]), (-1, nets[1])], gamma >= 0, by=by)
    by = [
        is_one,
        same_dense,
        follows,
        balls.draws_seldom_miss_a_ball(steps, weight, n, quarter, b, m),
    ]
    return prove(Implies(premises, space.chance(nets[0]) >= 1 - 1 / b * power(1 - b, m)), by)


def are_spread(
    metric: z3.ArrayRef, gamma: z3.ArithRef, chosen: z3.ArrayRef, taken: z3.ArrayRef, k: z3.ArithRef
) -> z3.BoolRef:
    """The entries at the indices `taken` are over 2 gamma apart."""

    def is_apart(i: z3.ArithRef, j: z3.ArithRef) -> z3.BoolRef:
        return given(taken[i], taken[j], then=metric[chosen[j]][chosen[i]] > 2 * gamma)

    return every(k, lambda i: every(i, lambda j: is_apart(i, j)))


@lemma(metric, weight, n, gamma, b, draws, m, chosen, taken, k)
def few_are_spread() -> Fact:
    """Draws that are over 2 gamma apart number at most 1/b, plus the draws that are not dense."""
    space, one, heavy = Draws(weight, n, m), OneDraw(weight, n), dense(metric, weight, n, gamma, b)
    are_drawn = every(k, lambda i: Implies(taken[i], some(m, lambda j: chosen[i] == draws[j])))
    setting = is_metric(metric, n), space.is_valid, space.contains(draws), gamma >= 0, b > 0, k >= 0
    premises = And(*setting, are_drawn, are_spread(metric, gamma, chosen, taken, k))
    by = [generalise(draw_is_an_individual(n, draws, m, j), j, patterns=[draws[j]])]
    exists = prove(given(premises, below(k, i), taken[i], then=below(n, chosen[i])), by)

    x, first, second = one.outcome, chosen[j], chosen[i]
    is_shared = And(below(n, x), metric[first][x] <= gamma, metric[second][x] <= gamma)
    by = [exists, exists.at(i=j), triangle(metric, n, first, second, x)]
    by += [triangle(metric, n, second, x, x), triangle(metric, n, first, first, first)]
    are_two = premises, below(k, i), below(i, j), taken[i], taken[j]
    disjoint = prove(given(*are_two, then=Not(is_shared)), by)
    differ = prove(given(*are_two, then=first != second), by)

    common, rare = (table_of(i, And(taken[i], heavy[chosen[i]] == side)) for side in (True, False))
    parts = table_of(i, ball(metric, gamma, chosen[i]))
    by = [one.few_are_disjoint(parts.term, common.term, k, b), generalise(disjoint, i, j, x)]
    by += [common.everywhere, parts.everywhere, dense.everywhere, ball.everywhere]
    few = prove(Implies(premises, count(common.term, k) * b <= 1), by)

    holes = table_of(j, outside(heavy)[draws[j]])
    fit, housed = matched(rare.term, k, lambda i, j: chosen[i] == draws[j], holes.term, m)
    by = [rare.everywhere, holes.everywhere, outside.everywhere, generalise(differ, i, j)]
    fits = prove(Implies(premises, fit), by)
    by = [count.at(holes.term, size) for size in (0, m + 1)] + [holes.at(m)]
    by += [hits.at(outside(heavy), draws, 0, size) for size in (0, m + 1)]
    are_hits = induct(count(holes.term, m) == hits(outside(heavy), draws, 0, m), m, by)

    by = [count.at(each, size) for each in (taken, common.term, rare.term) for size in (0, k + 1)]
    both = count(common.term, k) + count(rare.term, k)
    splits = induct(count(taken, k) == both, k, [*by, common.at(k), rare.at(k)])
    cleared = prove(given(b > 0, k * b <= 1, then=k <= 1 / b)).at(k=count(common.term, k))
    claim = count(taken, k) <= 1 / b + hits(outside(heavy), draws, 0, m)
    return prove(Implies(premises, claim), [few, cleared, fits, housed, are_hits, splits])


@table(metric, gamma, draws, j, index=i)
def _near() -> z3.BoolRef:
    return metric[draws[j]][draws[i]] <= 2 * gamma


@table(metric, gamma, draws, index=j)
def _nears() -> z3.ArrayRef:
    return _near(metric, gamma, draws, j)


def centres(
    metric: z3.ArrayRef, gamma: z3.ArithRef, draws: z3.ArrayRef, m: z3.ArithRef
) -> z3.ArrayRef:
    """The indices of the draws that are over 2 gamma from every centre before them."""
    return first_fit(EVERYONE, _nears(metric, gamma, draws), m)


def is_a_cover(
    metric: z3.ArrayRef, radius: z3.ArithRef, draws: z3.ArrayRef, m: z3.ArithRef, taken: z3.ArrayRef
) -> z3.BoolRef:
    """Each draw is within the radius of one whose index is taken."""
    return every(
        m, lambda i: some(m, lambda j: And(taken[j], metric[draws[j]][draws[i]] <= radius))
    )


@lemma(metric, weight, n, gamma, b, draws, m)
def few_centres_cover() -> Fact:
    """`centres` is a cover at 2 gamma, of at most 1/b draws and those that are not dense."""
    space, near, ours = (
        Draws(weight, n, m),
        _nears(metric, gamma, draws),
        centres(metric, gamma, draws, m),
    )
    premises = And(is_metric(metric, n), space.is_valid, space.contains(draws), gamma >= 0, b > 0)
    by = [first_fit_is_maximal(EVERYONE, near, m, i), clashes.at(ours, near, i, i)]
    by += [_nears.everywhere, _near.everywhere, draw_is_an_individual(n, draws, m, i)]
    by += [triangle(metric, n, draws[i], draws[i], draws[i])]
    distance = metric[draws[j]][draws[i]]
    is_far = given(below(i, j), ours[i], ours[j], then=distance > 2 * gamma)
    is_near = some(m, lambda j: And(ours[j], metric[draws[j]][draws[i]] <= 2 * gamma))
    far, covered = (
        prove(given(premises, below(m, i), then=each), by) for each in (is_far, is_near)
    )
    rare = hits(outside(dense(metric, weight, n, gamma, b)), draws, 0, m)
    by = [
        generalise(far, i, j),
        few_are_spread(metric, weight, n, gamma, b, draws, m, draws, ours, m),
    ]
    few = prove(Implies(premises, count(ours, m) <= 1 / b + rare), by)
    claim = And(is_a_cover(metric, 2 * gamma, draws, m, ours), count(ours, m) <= 1 / b + rare)
    return prove(Implies(premises, claim), [few, generalise(covered, i)])
