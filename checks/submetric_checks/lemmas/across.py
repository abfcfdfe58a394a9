"""How many pairs there are across groups of given sizes."""

import z3
from z3 import And, If, Implies

from submetric_checks.engines.kernel import Fact, induct, prove
from submetric_checks.lemmas.notation import (
    INT,
    SEQUENCE,
    below,
    defined,
    every,
    given,
    lemma,
    recursive,
)

sizes, limits = z3.Consts("sizes limits", SEQUENCE)
k, i, j, most = z3.Ints("k i j most")
one_way = z3.Bool("one_way")


@recursive(sizes, k, sort=INT, measure=k)
def _members(itself: z3.FuncDeclRef) -> z3.ArithRef:
    return If(k <= 0, 0, itself(sizes, k - 1) + sizes[k - 1])


@recursive(sizes, k, sort=INT, measure=k)
def _unordered(itself: z3.FuncDeclRef) -> z3.ArithRef:
    return If(k <= 0, 0, itself(sizes, k - 1) + sizes[k - 1] * _members(sizes, k - 1))


def pair_count(sizes: z3.ArrayRef, k: z3.ArithRef, one_way: z3.BoolRef) -> z3.ArithRef:
    """The pairs across the first k groups. Each order counts, unless `one_way`."""
    return If(one_way, _unordered(sizes, k), 2 * _unordered(sizes, k))


def _unfolded(each: z3.ArrayRef, *counts: z3.ArithRef | int) -> list[Fact]:
    return [total.at(each, count) for total in (_members, _unordered) for count in counts]


def following(k: z3.ArithRef, i: z3.ArithRef, j: z3.ArithRef) -> tuple[z3.ArithRef, z3.ArithRef]:
    """What follows (i, j) in `permutations(range(k), 2)`. After the last comes (k, 0)."""
    onward = If(j + 1 == i, j + 2, j + 1)
    return If(onward < k, i, i + 1), If(onward < k, onward, 0)


@defined(sizes, k, one_way, i, j)
def pairs_before() -> z3.ArithRef:
    """The part of `pair_count` that is from the pairs of groups before (i, j)."""
    earlier = _members(sizes, i)
    rows = pair_count(sizes, i, one_way) + earlier * (_members(sizes, k) - earlier)
    above = If(j > i, sizes[i] * (_members(sizes, j) - _members(sizes, i + 1)), 0)
    beneath = If(j > i, sizes[i] * earlier, sizes[i] * _members(sizes, j))
    return rows + above + If(one_way, 0, beneath)


@lemma(sizes, k, one_way)
def pairs_before_the_ends() -> Fact:
    """There are none before the first pair of groups, and all are before the end."""
    start, end = ((sizes, k, one_way, *place) for place in ((0, 1), (k, 0)))
    claim = And(pairs_before(*start) == 0, pairs_before(*end) == pair_count(sizes, k, one_way))
    by = [pairs_before.at(*start), pairs_before.at(*end), *_unfolded(sizes, 0)]
    return prove(Implies(k >= 0, claim), by)


@lemma(sizes, k, one_way, i, j)
def pairs_before_the_following() -> Fact:
    """Groups i and j add the product of their sizes, if they count in this order."""
    added = If(And(one_way, i > j), 0, sizes[i] * sizes[j])

    def grows(*place: z3.ArithRef | int) -> z3.BoolRef:
        before, after = (pairs_before(sizes, k, one_way, *at) for at in ((i, j), place))
        return after == before + added

    def case(premise: z3.BoolRef, *place: z3.ArithRef | int) -> Fact:
        by = [pairs_before.at(sizes, k, one_way, *at) for at in ((i, j), place)]
        by += _unfolded(sizes, 0, i + 1, j + 1)
        return prove(given(below(k, i, j), i != j, premise, then=grows(*place)), by)

    cases = [
        case(j + 1 != i, i, j + 1),
        case(j + 1 == i, i, j + 2),
        case(And(j + 1 == k, i < j), i + 1, 0),
        case(And(j + 2 == k, j + 1 == i), i + 1, 0),
    ]
    return prove(given(below(k, i, j), i != j, then=grows(*following(k, i, j))), cases)


@lemma(sizes, limits, k, one_way, i)
def smaller_groups_have_fewer_pairs() -> Fact:
    """No more pairs if no group is larger, and fewer if group i is smaller and there is another."""
    a, b, c, d = z3.Ints("a b c d")
    is_less = And(c >= 1, d >= 1, (a < c) | (b < d))
    product = prove(given(a >= 0, b >= 0, a <= c, b <= d, then=a * b + If(is_less, 1, 0) <= c * d))
    fit = every(k, lambda g: And(sizes[g] >= 0, sizes[g] <= limits[g], limits[g] >= 1))
    is_smaller = And(below(k, i), sizes[i] < limits[i])
    few, many = _members(sizes, k), _members(limits, k)
    gap = If(And(is_smaller, k >= 2), 1, 0)
    claim = And(
        few >= 0,
        many >= k,
        _unordered(sizes, k) >= 0,
        few + If(is_smaller, 1, 0) <= many,
        _unordered(sizes, k) + gap <= _unordered(limits, k),
    )
    by = [*_unfolded(sizes, 0, k + 1), *_unfolded(limits, 0, k + 1)]
    by.append(product.at(a=sizes[k], b=few, c=limits[k], d=many))
    count = pair_count(sizes, k, one_way)
    fewer = And(count >= 0, count + gap <= pair_count(limits, k, one_way))
    return prove(given(k >= 0, fit, then=fewer), [induct(Implies(fit, claim), k, by)])


@lemma(sizes, k, one_way, most)
def equal_groups() -> Fact:
    """k groups of N have k (k - 1) N^2 pairs in both orders, and half as many in one."""
    are_equal, both_ways = every(k, lambda g: sizes[g] == most), k * (k - 1) * most * most
    claim = And(_members(sizes, k) == k * most, 2 * _unordered(sizes, k) == both_ways)
    by = [induct(Implies(are_equal, claim), k, _unfolded(sizes, 0, k + 1))]
    count = pair_count(sizes, k, one_way)
    return prove(given(k >= 0, are_equal, then=If(one_way, 2 * count, count) == both_ways), by)
