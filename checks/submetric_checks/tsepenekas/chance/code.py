"""The code that the theorems are about: draw every group, learn, and look at two of the groups."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from types import SimpleNamespace
from typing import Any

import z3
from z3 import And, Implies

from submetric.tsepenekas import Oracle
from submetric.tsepenekas.groups import Member
from submetric_checks.engines.kernel import Fact, generalise, prove
from submetric_checks.engines.kernel.python.values import Map
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    Call,
    Code,
    Exactly,
    Guarantee,
    Seq,
    Shape,
    View,
    each,
    for_any,
)
from submetric_checks.lemmas import spread
from submetric_checks.lemmas.draws import draw_is_an_individual
from submetric_checks.lemmas.matching import count_of_everyone
from submetric_checks.lemmas.naming import table_of
from submetric_checks.lemmas.notation import EVERYONE, INT, below, given
from submetric_checks.tsepenekas.chance import accuracy, counts
from submetric_checks.tsepenekas.chance.setting import (
    BOTH,
    FIRST,
    SECOND,
    N,
    Population,
    delta,
    epsilon,
    sigma,
    similarity,
    smallest,
)
from submetric_checks.tsepenekas.contracts.arguments import NAME, PICK, PREFERENCE, SIGMA, everyone
from submetric_checks.tsepenekas.contracts.asking import OF_TWO_GROUPS, ORACLE
from submetric_checks.tsepenekas.contracts.counts import can_be_drawn, picker, picking
from submetric_checks.tsepenekas.contracts.drawing import DRAW_GROUPS, drawing_each
from submetric_checks.tsepenekas.contracts.errors import answering, erring
from submetric_checks.tsepenekas.contracts.learning import Algorithm
from submetric_checks.tsepenekas.inputs import Drawing, Formula, Learning
from submetric_spec.logic import Number
from submetric_spec.tsepenekas.clustering import DILATION

#: The names of the two groups, among any others.
_NAMES = {FIRST: NAME.fresh("one"), SECOND: NAME.fresh("another")}
#: The element that has a number in a group, and the number of an element.
_who = z3.Function("who", NAME.sort, INT, INDIVIDUAL.sort)
_number = z3.Function("number", NAME.sort, INDIVIDUAL.sort, INT)
_MEMBERS = tuple((name, _who(name, group.x)) for group, name in _NAMES.items())

_SHAPES = {**DRAW_GROUPS.takes, "sigma": SIGMA, "lazy": BOOL, "symmetric": BOOL, **PREFERENCE}
_ANY = SimpleNamespace(**{name: shape.fresh(f"{name}!any") for name, shape in _SHAPES.items()})
_drawn = z3.Function("drawn", NAME.sort, INT, INDIVIDUAL.sort)
_ANY.delta = delta
_ANY.draw = Map(lambda name: Map(lambda count: Seq(count, lambda index: _drawn(name, index))))


def _exactly(*names: str) -> dict[str, Shape]:
    return {name: Exactly(getattr(_ANY, name)) for name in names}


_TAKES = {
    **_exactly("names", "draw", "metric", "delta", "lazy", "symmetric"),
    "epsilon": Exactly(epsilon),
    "pick": PICK,
}


def _stands_for(group: Population) -> z3.BoolRef:
    """The group of this name has the population's elements, metric and draws."""
    name, index, drawn = _NAMES[group], z3.Int("index"), _ANY.draw(_NAMES[group])(N)

    def is_the_distance(a: z3.ExprRef, b: z3.ExprRef) -> z3.BoolRef:
        return _ANY.metric(name)(a, b) == group.metric[_number(name, a)][_number(name, b)]

    is_someones = Implies(below(group.n, index), _number(name, _who(name, index)) == index)
    return And(
        _ANY.names.has(name),
        for_any(INDIVIDUAL, lambda a: below(group.n, _number(name, a))),
        z3.ForAll([index], is_someones, patterns=[_who(name, index)]),
        for_any(INDIVIDUAL, is_the_distance),
        each(0, N, lambda j: drawn[j] == _who(name, group.draws[j])),
    )


def _are_encoded() -> z3.BoolRef:
    are_two = _NAMES[FIRST] != _NAMES[SECOND]
    return And(*can_be_drawn(_ANY).values(), are_two, *map(_stands_for, BOTH))


def _is_sigma(a: z3.ExprRef, b: z3.ExprRef) -> z3.BoolRef:
    g, h = _NAMES.values()
    value = sigma[_number(g, a)][_number(h, b)]
    is_symmetric = Implies(_ANY.symmetric, _ANY.sigma((h, b), (g, a)) == value)
    return And(_ANY.sigma((g, a), (h, b)) == value, is_symmetric)


def _draws_are_elements() -> list[Fact]:
    j = z3.Int("j")
    return [
        generalise(draw_is_an_individual(group.n, group.draws, N, j), j, patterns=[group.draws[j]])
        for group in BOTH
    ]


def _are_valid() -> list[Fact]:
    """The metrics and sigma, in the forms in which `is_a_similarity` asks for them."""
    a, b, c = z3.Ints("a b c")
    facts = []
    for group in BOTH:
        d, sides = group.metric, spread.triangle(group.metric, group.n, a, c, b)
        facts.append(generalise(sides, a, b, c, patterns=[z3.MultiPattern(d[a][b], d[b][c])]))
        facts.append(generalise(spread.triangle(d, group.n, a, b, b), a, b, patterns=[d[a][b]]))
    m1, m2 = similarity().at(a, b, c, c), similarity().at(a, a, c, b)
    return [
        *facts,
        generalise(m1, a, b, c, patterns=[z3.MultiPattern(FIRST.metric[a][b], sigma[b][c])]),
        generalise(m2, a, b, c, patterns=[z3.MultiPattern(sigma[a][b], SECOND.metric[b][c])]),
    ]


@cache
def _estimating(algorithm: Algorithm) -> Code:
    dilation = 0 if algorithm is Algorithm.SIMPLE else DILATION
    takes = {
        **_TAKES,
        "oracle": replace(ORACLE, cost=None),
        "u": Exactly(_MEMBERS[0]),
        "v": Exactly(_MEMBERS[1]),
    }
    return Code(
        accuracy.estimates(dilation)[0],
        takes,
        And(_are_encoded(), for_any(INDIVIDUAL, _is_sigma)),
        ghosts=_exactly("sigma", *PREFERENCE),
        calls={
            "draw_groups": Call(DRAW_GROUPS, lambda v: {"keeps_all": True, "twice": (0, 0)}),
            "answer": Call(erring(algorithm, 2 * dilation, 1), by=lambda v: _are_valid()),
        },
        by=lambda v: _draws_are_elements(),
    )


@cache
def _estimator(learn: Learning, drawing: Drawing, algorithm: Algorithm) -> Callable[..., Number]:
    draw_groups, answer = drawing_each(drawing), answering(learn, algorithm)

    def draw_and_estimate(
        names: Iterable[Any],
        draw: object,
        metric: object,
        delta: Number,
        oracle: Oracle,
        epsilon: Number,
        pick: object,
        lazy: bool,
        symmetric: bool,
        u: Member,
        v: Member,
    ) -> Number:
        groups = draw_groups(names, draw, metric, delta)
        return answer(oracle, groups, epsilon, pick, lazy, symmetric, u, v)[1]

    return draw_and_estimate


_COVERS = "any two finite distributions and metrics among any groups, every epsilon and delta"


def about_estimates(
    learn: Learning, drawing: Drawing, algorithm: Algorithm, theorem: Callable[[], Fact]
) -> Guarantee:
    covers = f"{_COVERS}, and every valid sigma"
    return Guarantee(
        _estimator(learn, drawing, algorithm),
        lambda: _estimating(algorithm),
        theorem,
        covers,
        smallest,
    )


def _few_are_chosen(v: View) -> list[Fact | z3.BoolRef]:
    i, steps = z3.Int("i"), list[Fact | z3.BoolRef](_draws_are_elements())
    for group, name in _NAMES.items():
        chosen = v.chosen[name]
        numbers = table_of(i, _number(name, chosen[i]))
        arguments = *group.balls, group.draws, N, numbers.term, EVERYONE, chosen.size
        fact = spread.few_are_spread(*arguments)
        *_, are_drawn, are_spread = fact.formula.arg(0).children()
        steps += [numbers.everywhere, are_drawn, are_spread, fact, count_of_everyone(chosen.size)]
        steps.append(And(chosen.size >= 0, chosen.size <= counts.at_most(group)))
    a, b, c, d = z3.Reals("a b c d")
    product = prove(given(a >= 0, b >= 0, a <= c, b <= d, then=a * b <= c * d))
    first, second = (z3.ToReal(v.chosen[name].size) for name in _NAMES.values())
    return [
        *steps,
        product.at(a=first, b=second, c=counts.at_most(FIRST), d=counts.at_most(SECOND)),
    ]


@cache
def _asking() -> Code:
    ghosts = {"counted": Exactly(z3.IntVal(OF_TWO_GROUPS)), "watched": Exactly(_MEMBERS)}
    code = Code(
        counts.queries()[0],
        {**_TAKES, "oracle": ORACLE, "g": Exactly(_NAMES[FIRST]), "h": Exactly(_NAMES[SECOND])},
        _are_encoded(),
        ghosts=_exactly("sigma", *PREFERENCE) | ghosts,
        calls={
            "draw_groups": Call(DRAW_GROUPS, lambda v: {"keeps_all": False, "twice": (0, 0)}),
            "again": Call(picking(), everyone),
        },
        by=_few_are_chosen,
    )
    behaves = code.contract.ensures
    code.contract = replace(
        code.contract,
        ensures=lambda v: {**behaves(v), "it asks no more about them": v.asked.oracle <= v.result},
    )
    return code


@cache
def _counter(learn: Learning, drawing: Drawing) -> Callable[..., int]:
    draw_groups, run = drawing_each(drawing), picker(learn)

    def draw_and_count(
        names: Iterable[Any],
        draw: object,
        metric: object,
        delta: Number,
        oracle: Oracle,
        epsilon: Number,
        pick: object,
        lazy: bool,
        symmetric: bool,
        g: object,
        h: object,
    ) -> int:
        groups = draw_groups(names, draw, metric, delta)
        chosen = run(oracle, groups, epsilon, pick, lazy, symmetric).representatives
        return len(chosen[g]) * len(chosen[h])

    return draw_and_count


def few_queries_on_average(learn: Learning, drawing: Drawing, mean: Formula) -> Guarantee:
    return Guarantee(
        _counter(learn, drawing),
        _asking,
        lambda: counts.few_queries_on_average(mean),
        _COVERS,
        smallest,
    )
