"""Balls in a finite pseudometric space, and how few random draws come near every heavy one."""

import z3
from z3 import And, Implies, Not

from submetric_checks.engines.kernel import Fact, generalise, prove, tabulate
from submetric_checks.engines.kernel.axioms import ln
from submetric_checks.engines.lifting import lift
from submetric_checks.lemmas.chance import OneDraw, distribution_at, weight_of
from submetric_checks.lemmas.counting import clashes, count, first_fit, first_fit_is_maximal
from submetric_checks.lemmas.draws import (
    Draws,
    all_draws_miss,
    all_in,
    draw_is_an_individual,
    only,
    outside,
)
from submetric_checks.lemmas.notation import (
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
from submetric_checks.lemmas.powers import enough_draws, power, power_is_monotone, scaling
from submetric_spec import metrics

metric, weight = z3.Const("metric", MATRIX), z3.Const("weight", NUMBERS)
members, family = z3.Consts("members family", SET)
draws = z3.Const("draws", SEQUENCE)
n, m, u, v, r, x, z, j = z3.Ints("n m u v r x z j")
gamma, b, delta = z3.Reals("gamma b delta")


def _on_three() -> z3.BoolRef:
    holds = lift(metrics.is_pseudometric, lambda u, v: metric[u][v], [u, v, r])
    return Implies(below(n, u, v, r), holds)


@defined(metric, n)
def is_pseudometric() -> z3.BoolRef:
    """The spec's predicate accepts any three of the n individuals."""
    return z3.ForAll([u, v, r], _on_three())


@lemma(metric, n, u, v, r)
def triangle() -> Fact:
    """What a pseudometric says of u, v and r."""
    return prove(Implies(is_pseudometric(metric, n), _on_three()), [is_pseudometric.at(metric, n)])


@table(metric, gamma, u, index=v)
def ball() -> z3.BoolRef:
    """Everyone within gamma of u."""
    return metric[u][v] <= gamma


@table(metric, gamma, index=u)
def balls() -> z3.ArrayRef:
    """The ball around each individual."""
    return ball(metric, gamma, u)


@table(metric, weight, n, gamma, b, index=u)
def dense() -> z3.BoolRef:
    """Everyone whose ball weighs at least b."""
    return weight_of(weight, n, ball(metric, gamma, u)) >= b


@table(metric, n, gamma, z, index=u)
def meeting() -> z3.BoolRef:
    """Everyone whose ball shares a member with that of z."""
    return some(n, lambda x: And(metric[z][x] <= gamma, metric[u][x] <= gamma))


@table(metric, n, gamma, index=z)
def meetings() -> z3.ArrayRef:
    """`meeting` for each individual."""
    return meeting(metric, n, gamma, z)


@defined(metric, n, gamma, members, family)
def is_packing() -> z3.BoolRef:
    """The family is of members, and their balls are disjoint."""
    meets = meetings(metric, n, gamma)
    return every(
        n, lambda u: Implies(family[u], And(members[u], Not(clashes(family, meets, u, u))))
    )


@defined(metric, n, gamma, members, family)
def is_maximal() -> z3.BoolRef:
    """The ball of each member shares an individual with a ball of the family."""

    def is_met(u: z3.ArithRef) -> z3.BoolRef:
        return some(n, lambda z: And(family[z], meeting(metric, n, gamma, z)[u]))

    return every(n, lambda u: Implies(members[u], is_met(u)))


@lemma(metric, n, gamma, members)
def first_fit_is_a_maximal_packing() -> Fact:
    """Taking each ball that is disjoint from those taken before gives a maximal disjoint family."""
    meets = meetings(metric, n, gamma)
    taken = first_fit(members, meets, n)
    arguments, takes = (
        (metric, n, gamma, members, taken),
        first_fit_is_maximal(members, meets, n, u),
    )
    packs = prove(is_packing(*arguments), [is_packing.at(*arguments), generalise(takes, u)])
    premises = And(is_pseudometric(metric, n), gamma >= 0)
    by = [meeting.at(metric, n, gamma, u, u), triangle(metric, n, u, u, u)]
    itself = prove(given(premises, below(n, u), then=meeting(metric, n, gamma, u)[u]), by)
    is_met = some(n, lambda z: And(taken[z], meeting(metric, n, gamma, z)[u]))
    by = [takes, itself, clashes.at(taken, meets, u, u), meetings.everywhere]
    met = prove(given(premises, below(n, u), members[u], then=is_met), by)
    by = [packs, generalise(met, u, patterns=[members[u]]), is_maximal.at(*arguments)]
    return prove(Implies(premises, And(is_packing(*arguments), is_maximal(*arguments))), by)


@lemma(metric, weight, n, gamma, b, family)
def few_balls_are_disjoint() -> Fact:
    """At most 1/b disjoint balls each weigh at least b."""
    space, heavy = OneDraw(weight, n), dense(metric, weight, n, gamma, b)
    parts, meets, x = balls(metric, gamma), meetings(metric, n, gamma), space.outcome
    premises = And(space.is_valid, is_packing(metric, n, gamma, heavy, family))
    is_in = And(premises, below(n, u), family[u])
    fits = prove(
        Implies(is_in, And(heavy[u], Not(clashes(family, meets, u, u)))),
        [is_packing.at(metric, n, gamma, heavy, family)],
    )
    by = [fits, dense.at(metric, weight, n, gamma, b, u), balls.at(metric, gamma, u)]
    large = prove(Implies(is_in, space.chance(parts[u]) >= b), by)
    shared = And(parts[u][x], some(u, lambda z: And(family[z], parts[z][x])))
    by = [fits, clashes.at(family, meets, u, u)]
    by += [each.everywhere for each in (ball, balls, meeting, meetings)]
    apart = prove(Implies(is_in, space.always(Not(shared))), by)
    by = [generalise(each, u, patterns=[family[u]]) for each in (large, apart)]
    by += [space.few_are_disjoint(parts, family, n, b), space.certainty()]
    return prove(Implies(premises, count(family, n) * b <= 1), by)


@defined(metric, n, draws, m, members, gamma)
def is_net() -> z3.BoolRef:
    """Each member has one of the first m entries of the sequence within gamma."""
    return every(n, lambda u: Implies(members[u], some(m, lambda j: metric[draws[j]][u] <= gamma)))


@lemma(metric, n, gamma, members, family, draws, m)
def hits_make_a_net() -> Fact:
    """A hit on each ball of a maximal family makes a 3 gamma-net for the members."""
    space, maximal = Draws(weight, n, m), is_maximal(metric, n, gamma, members, family)
    hits = every(n, lambda z: Implies(family[z], some(m, lambda j: metric[z][draws[j]] <= gamma)))
    premises = And(is_pseudometric(metric, n), space.contains(draws))
    links = metric[z][x] <= gamma, metric[u][x] <= gamma, metric[z][draws[j]] <= gamma
    by = [triangle(metric, n, z, u, x), triangle(metric, n, z, draws[j], u)]
    near = prove(
        given(
            premises, below(n, u, x, z), below(m, j), *links, then=metric[draws[j]][u] <= 3 * gamma
        ),
        [*by, draw_is_an_individual(n, draws, m, j)],
    )
    chain = z3.MultiPattern(*(link.arg(0) for link in links))
    reached = some(m, lambda j: metric[draws[j]][u] <= 3 * gamma)
    is_met = some(n, lambda z: And(family[z], meeting(metric, n, gamma, z)[u]))
    by = [generalise(near, x, z, j, patterns=[chain]), meeting.everywhere]
    each = prove(given(premises, hits, below(n, u), is_met, then=reached), by)
    net = metric, n, draws, m, members, 3 * gamma
    by = [generalise(each, u, patterns=[members[u]]), is_net.at(*net)]
    by.append(is_maximal.at(metric, n, gamma, members, family))
    return prove(given(premises, maximal, hits, then=is_net(*net)), by)


@table(metric, n, m, members, gamma, index=draws)
def nets() -> z3.BoolRef:
    """The event that m draws are a gamma-net for the members."""
    return is_net(metric, n, draws, m, members, gamma)


@lemma(metric, weight, n, gamma, b, m)
def draws_seldom_miss_a_ball() -> Fact:
    """m draws fail to be a 3 gamma-net for the dense with chance at most (1/b) (1 - b)^m."""
    space, heavy = Draws(weight, n, m), dense(metric, weight, n, gamma, b)
    s, taken = space.outcome, first_fit(heavy, meetings(metric, n, gamma), n)
    succeeds, q = nets(metric, n, m, heavy, 3 * gamma), power(1 - b, m)
    packs = And([each(metric, n, gamma, heavy, family) for each in (is_packing, is_maximal)])
    premises = And(is_pseudometric(metric, n), space.is_valid, gamma >= 0, b > 0, b <= 1)
    assumed, rest = And(premises, packs), outside(ball(metric, gamma, z))
    misses = tabulate("misses", [], z, only(rest, m))
    fails = tabulate("fails", [], s, Not(succeeds[s]))

    by = [misses.at(z), all_draws_miss(weight, n, m, ball(metric, gamma, z), b)]
    by += [is_packing.at(metric, n, gamma, heavy, family), dense.at(metric, weight, n, gamma, b, z)]
    rare = prove(given(assumed, below(n, z), family[z], then=space.chance(misses()[z]) <= q), by)

    by = [misses.at(z), only.at(rest, m, s), all_in.at(rest, s, 0, m)]
    is_hit = some(m, lambda j: metric[z][s[j]] <= gamma)
    hit = prove(Implies(Not(misses()[z][s]), is_hit), [*by, outside.everywhere, ball.everywhere])
    by = [generalise(hit, z, patterns=[family[z]]), fails.at(s)]
    by += [nets.at(metric, n, m, heavy, 3 * gamma, s)]
    by += [hits_make_a_net(metric, n, gamma, heavy, family, s, m)]
    one_is_missed = some(n, lambda z: And(family[z], misses()[z][s]))
    blamed = prove(given(assumed, space.contains(s), fails()[s], then=one_is_missed), by)

    by = [generalise(rare, z, patterns=[family[z]]), generalise(blamed, s, patterns=[fails()[s]])]
    by += [space.union_bound(fails(), misses(), family, n, q), distribution_at(weight, n, 0)]
    united = prove(Implies(assumed, space.chance(fails()) <= count(family, n) * q), by)
    cleared = prove(given(b > 0, delta * b <= 1, then=delta <= 1 / b))
    by = [united, space.complement(succeeds, fails(), [fails.at(s)])]
    by += [few_balls_are_disjoint(metric, weight, n, gamma, b, family)]
    by += [cleared.at(delta=count(family, n)), scaling(q, count(family, n), 1 / b)]
    conclusion = space.chance(succeeds) >= 1 - 1 / b * q
    bound = prove(Implies(assumed, conclusion), [*by, power_is_monotone(1 - b, 1, m)])
    by = [bound.at(family=taken), first_fit_is_a_maximal_packing(metric, n, gamma, heavy)]
    return prove(Implies(premises, conclusion), by)


@lemma(metric, weight, n, gamma, b, delta, m)
def enough_draws_make_a_net() -> Fact:
    """(1/b) ln(1/(b delta)) draws fail to be a 3 gamma-net with chance at most delta."""
    space, heavy = Draws(weight, n, m), dense(metric, weight, n, gamma, b)
    ranges = gamma >= 0, b > 0, b <= 1, delta > 0, m >= 1 / b * ln(1 / (b * delta))
    same = prove(given(b > 0, delta > 0, then=And(1 / b > 0, 1 / b / delta == 1 / (b * delta))))
    by = [draws_seldom_miss_a_ball(metric, weight, n, gamma, b, m), same]
    likely = space.chance(nets(metric, n, m, heavy, 3 * gamma)) >= 1 - delta
    goal = given(is_pseudometric(metric, n), space.is_valid, *ranges, then=likely)
    return prove(goal, [*by, enough_draws(1 / b, b, delta, m)])
