"""Several classes: what the nearest distribution costs, and that something must."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import TypeAlias

import z3
from z3 import And, If, Implies

from submetric.ilvento.fairness import total_variation
from submetric.repair.extension import extend_classes, nearest_distribution, stretch
from submetric_checks.engines.kernel import Fact, define, induct, prove
from submetric_checks.engines.kit import (
    AllSizes,
    Derive,
    Edit,
    Examples,
    Explore,
    Given,
    Instance,
    Mutant,
    Prove,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.lemmas.notation import NUMBERS, every, given
from submetric_checks.lemmas.sums import total
from submetric_spec.logic import Number, absolute, all_of, any_of, either, implies
from submetric_spec.study.repair import REPAIR_OF_CLASSES

Numbers: TypeAlias = Sequence[Number]


def _variation(p: Numbers, q: Numbers) -> Number:
    return total_variation(dict(enumerate(p)), dict(enumerate(q)))


def _stretch_for_any_number(share: Fraction) -> Fact:
    """Those that rise do so by at most c - shift each, and the others fall by at most c + shift."""
    v, w, p, q, apart = z3.Consts("v w p q apart", NUMBERS)
    c, s, t, up, down, moved = z3.Reals("c s t up down moved")
    n, half, rising, k = z3.Ints("n half rising k")

    def positive(x: z3.ArithRef) -> z3.ArithRef:
        return If(x > 0, x, 0)

    lowered = every(
        n,
        lambda i: And(
            v[i] - w[i] <= c,
            w[i] - v[i] <= c,
            p[i] == positive(v[i] - s),
            q[i] == positive(w[i] - t),
            apart[i] == positive(p[i] - q[i]) + positive(q[i] - p[i]),
        ),
    )
    count = define(
        "count",
        [k],
        z3.IntSort(),
        lambda f: If(k <= 0, 0, f(k - 1) + If(p[k - 1] > q[k - 1], 1, 0)),
        k,
    )
    unfolded = [total.at(of, size) for of in (p, q, apart) for size in (0, n + 1)]
    net = total(p, n) - total(q, n)
    sums = given(
        lowered,
        up == positive(c - s + t),
        down == positive(c + s - t),
        then=And(
            count(n) >= 0,
            count(n) <= n,
            total(apart, n) + net <= 2 * count(n) * up,
            total(apart, n) - net <= 2 * (n - count(n)) * down,
        ),
    )
    summed = induct(sums, n, [*unfolded, count.at(0), count.at(n + 1)], name="the sums")

    halved = And(2 * half <= n, n <= 2 * half + 1)
    most_even = prove(Implies(halved, rising * (n - rising) <= half * (n - half)), name="the split")
    a, b, best = z3.Reals("a b best")
    balanced = prove(
        given(
            And(a >= 0, b >= 0, c >= 0, a * b <= best),
            And(up == positive(c - s + t), down == positive(c + s - t)),
            And(moved <= 2 * a * up, moved <= 2 * b * down),
            then=(a + b) * moved <= 4 * best * c,
        ),
        name="the balance",
    )
    rises = {"up": positive(c - s + t), "down": positive(c + s - t)}
    counts = {"a": z3.ToReal(count(n)), "b": z3.ToReal(n - count(n))}
    return prove(
        given(
            And(n > 0, c >= 0, halved, lowered, total(p, n) == total(q, n)),
            then=n * total(apart, n) <= 4 * z3.RealVal(share) * z3.ToReal(half * (n - half)) * c,
        ),
        [
            summed.at(**rises),
            most_even.at(rising=count(n)),
            balanced.at(
                **rises, **counts, moved=total(apart, n), best=z3.ToReal(half * (n - half))
            ),
        ],
    )


def _one_empty_class() -> Instance:
    zeros = z3.K(z3.IntSort(), z3.RealVal(0))
    values = dict.fromkeys(["v", "w", "p", "q", "apart"], zeros)
    return Instance(values | {"n": 1, "half": 0, "c": 0, "s": 0, "t": 0})


@checks(REPAIR_OF_CLASSES, Mutant("promises 99/100 of s", share=Fraction(99, 100)))
def lowering_stretches_by_at_most_s(share: Fraction = Fraction(1)) -> Trials:
    def instance(given: Given, size: int) -> tuple[Numbers, Numbers, Number]:
        c, levels = given.nonnegative("c"), (given.real("level of v"), given.real("level of w"))
        v, w = ([given.real(f"{name}[{k}]") for k in range(size)] for name in "vw")
        given.assume(all_of(absolute(a - b) <= c for a, b in zip(v, w, strict=True)))
        p, q = (
            [either(x > level, x - level, 0) for x in values]
            for values, level in zip((v, w), levels, strict=True)
        )
        return p, q, c

    def judge(case: tuple[Numbers, Numbers, Number]) -> Verdict:
        p, q, c = case
        is_within = _variation(p, q) <= share * stretch(len(p)) * c
        return Verdict(implies(sum(p) == sum(q), is_within), p=p, q=q)

    return [
        Derive(lambda: _stretch_for_any_number(share), "any number of classes", _one_empty_class),
        Explore(judge, instance, "any values and levels", (3, 5), "K"),
    ]


@checks(
    REPAIR_OF_CLASSES,
    Mutant("never keeps every class", nearest=Edit("len(values) + 1", "max(2, len(values))")),
    Mutant("does not sort", nearest=Edit("sorted(values, reverse=True)", "values")),
)
def the_nearest_distribution_is_such_a_lowering(
    nearest: Callable[[Numbers], Numbers] = nearest_distribution,
) -> Trials:
    def judge(values: Numbers) -> Verdict:
        found = nearest(values)
        pairs = list(zip(values, found, strict=True))
        is_lowered = any_of(
            all_of(p == either(x > level, x - level, 0) for x, p in pairs)
            for level in (x - p for x, p in pairs)
        )
        return Verdict(is_lowered & (sum(found) == 1), found=found)

    def instance(given: Given, size: int) -> Numbers:
        return [given.real(f"values[{k}]") for k in range(size)]

    return [Explore(judge, instance, "any values", (3, 4), "K")]


@checks(
    REPAIR_OF_CLASSES,
    Mutant("tightens by 99/100 of s", extension=Edit("limit / ", "limit * 100 / 99 / ")),
)
def is_lipschitz_in_total_variation(extension: Callable[..., Numbers] = extend_classes) -> Trials:
    step = Fraction(1, 100)

    def judge(case: tuple[int, Sequence[int]]) -> Verdict:
        """Each anchor is sure of one class. v is a step nearer to some, and further from others."""
        classes, signs = case
        anchors = [[Fraction(k == own) for k in range(classes)] for own in range(classes)]
        of_u = [Fraction(1, 10)] * classes
        of_v = [limit + sign * step for limit, sign in zip(of_u, signs, strict=True)]
        gap = _variation(extension(anchors, of_u), extension(anchors, of_v))
        return Verdict(gap <= step, signs=signs, gap=gap)

    def cases(most: int) -> Iterator[tuple[int, Sequence[int]]]:
        return ((k, signs) for k in range(2, most + 1) for signs in product((-1, 0, 1), repeat=k))

    return [Examples(judge, cases, "a step from the middle of up to {} classes", (4, 6))]


@checks(REPAIR_OF_CLASSES, Mutant("promises 67/100", least=Fraction(67, 100)))
def no_repair_can_leave_it_unchanged(least: Fraction = Fraction(2, 3)) -> Trials:
    def theorem(given: Given) -> Verdict:
        p = [given.unit(name) for name in ("first", "second", "third", "all others")]
        given.assume(sum(p) == 1)
        gaps = [_variation(p, [Fraction(k == own) for k in range(4)]) for own in range(3)]
        return Verdict(any_of(gap >= least for gap in gaps), gaps=gaps)

    return [Prove(theorem, AllSizes("any further classes count only by their sum"))]
