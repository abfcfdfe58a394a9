"""The triangle inequality of the l3 norm, in any dimension and with no root taken."""

import z3
from z3 import Abs, And, Implies

from submetric_checks.engines.kernel import Fact, generalise, induct, prove
from submetric_checks.lemmas.notation import NUMBERS, below, defined, every, given, lemma, table
from submetric_checks.lemmas.powers import scaling
from submetric_checks.lemmas.sums import total, total_is_linear, total_is_monotone

first, second, both = z3.Consts("first second both", NUMBERS)
n, i = z3.Ints("n i")
u, v, w, p, q, A, B, C = z3.Reals("u v w p q A B C")


@defined(u)
def cube() -> z3.ArithRef:
    """u to the power 3."""
    return u * u * u


@table(first, index=i)
def cubes() -> z3.ArithRef:
    """The cube of each entry's size."""
    return cube(Abs(first[i]))


@table(first, index=i)
def squares() -> z3.ArithRef:
    """The square of each entry."""
    return first[i] * first[i]


@lemma(u, v)
def cube_is_monotone() -> Fact:
    """For u and v from 0, u is at most v exactly when that holds of their cubes."""
    plainly = prove(given(u >= 0, v >= 0, then=(u <= v) == (u * u * u <= v * v * v)))
    claim = given(u >= 0, v >= 0, then=(u <= v) == (cube(u) <= cube(v)))
    return prove(claim, [plainly, cube.at(u), cube.at(v)])


@table(p, first, q, second, index=i)
def _mixed() -> z3.ArithRef:
    return p * first[i] + q * second[i]


@lemma(both, p, first, q, second, n)
def _termwise() -> Fact:
    """If each entry is at most p times the first's plus q times the second's, so is their sum."""
    mixed = _mixed(p, first, q, second)
    by = [total_is_linear(mixed, p, first, q, second, n), total_is_monotone(both, mixed, n)]
    holds = every(n, lambda i: both[i] <= p * first[i] + q * second[i])
    claim = total(both, n) <= p * total(first, n) + q * total(second, n)
    entries = generalise(_mixed.at(p, first, q, second, i), i)
    return prove(given(n >= 0, holds, then=claim), [*by, entries])


@lemma(first, second, n, B)
def l3_is_at_most_l2() -> Fact:
    """If no entry of the first exceeds the second's, whose l2 norm is B, its l3 norm is <= B."""
    small, large = cubes(first), squares(second)
    by = [total.at(large, 0), total.at(large, n + 1), squares.at(second, n)]
    is_a_part = And(total(large, n) >= 0, Implies(below(n, i), large[i] <= total(large, n)))
    parts = induct(is_a_part, n, by)
    within = prove(given(B >= 0, v * v <= B * B, then=Abs(v) <= B))
    by = [within, cube_is_monotone(Abs(u), Abs(v)), scaling(v * v, Abs(v), B), cube.at(Abs(v))]
    is_small = And(B >= 0, w == v * v, w <= B * B, Abs(u) <= Abs(v))
    one = prove(Implies(is_small, cube(Abs(u)) <= B * w), by)
    are_smaller = every(n, lambda i: Abs(first[i]) <= Abs(second[i]))
    premises = And(n >= 0, B >= 0, total(large, n) == B * B, are_smaller)
    by = [parts, one.at(u=first[i], v=second[i], w=large[i])]
    by += [cubes.at(first, i), squares.at(second, i)]
    each = prove(given(premises, below(n, i), then=small[i] <= B * large[i]), by)
    by = [generalise(each, i, patterns=[small[i]]), _termwise(small, B, large, 0, large, n)]
    return prove(Implies(premises, total(small, n) <= cube(B)), [*by, cube.at(B)])


def _are_shares(p: z3.ArithRef, q: z3.ArithRef) -> z3.BoolRef:
    """p is ((B + C) / B)^2, and q is ((B + C) / C)^2."""
    return And(B > 0, C > 0, p * B * B == (B + C) * (B + C), q * C * C == (B + C) * (B + C))


@lemma(p, q, u, v, w)
def _splits() -> Fact:
    """With those shares, (u + v)^3 is at most p u^3 + q v^3."""
    S, (x, y, z) = B + C, z3.Reals("x y z")
    gap, factor = C * u - B * v, (S + B) * C * u + (S + C) * B * v
    left, right, whole = u * u * u, v * v * v, (u + v) * (u + v) * (u + v)
    cleared = S * S * C * C * left + S * S * B * B * right - B * B * C * C * whole
    signs = And(B > 0, C > 0, u >= 0, v >= 0)
    is_a_square = prove(given(x == y * y * z, z >= 0, then=x >= 0)).at(x=cleared, y=gap, z=factor)
    by = [prove(cleared == gap * gap * factor), prove(Implies(signs, factor >= 0)), is_a_square]
    positive = prove(Implies(signs, cleared >= 0), by)
    excess, scale = S * S * C * C * x + S * S * B * B * y - B * B * C * C * z, B * B * C * C
    are_cubes, spare = And(x == left, y == right, z == whole), p * x + q * y - z
    positive = prove(given(signs, are_cubes, then=excess >= 0), [positive])
    cancel = prove(given(B > 0, C > 0, x == scale * y, x >= 0, then=y >= 0)).at(x=excess, y=spare)
    by = [positive, prove(Implies(_are_shares(p, q), excess == scale * spare)), cancel]
    named = prove(given(_are_shares(p, q), signs, are_cubes, then=spare >= 0), by)
    named = named.at(x=cube(u), y=cube(v), z=cube(u + v))
    they_are = z3.substitute(are_cubes, (x, cube(u)), (y, cube(v)), (z, cube(u + v)))
    by = [named, prove(they_are, map(cube.at, (u, v, u + v)))]
    most = p * cube(u) + q * cube(v)
    by = [prove(given(_are_shares(p, q), signs, then=most - cube(u + v) >= 0), by)]
    by.append(cube_is_monotone(w, u + v))
    return prove(given(_are_shares(p, q), signs, w >= 0, w <= u + v, then=cube(w) <= most), by)


@lemma(both, first, second, n, A, B, C)
def minkowski() -> Fact:
    """A sum of two vectors whose l3 norms are at most B and C has one of at most B + C."""
    whole, left, right, S = cubes(both), cubes(first), cubes(second), B + C
    sums, shared = [total(each, n) for each in (whole, left, right)], _are_shares(p, q)
    adds_up = every(n, lambda i: both[i] == first[i] + second[i])
    by = [_splits(p, q, Abs(first[i]), Abs(second[i]), Abs(both[i]))]
    by += [cubes.at(each, i) for each in (both, first, second)]
    each = prove(
        given(adds_up, shared, below(n, i), then=whole[i] <= p * left[i] + q * right[i]), by
    )
    by = [generalise(each, i, patterns=[whole[i]]), _termwise(whole, p, left, q, right, n)]
    added = prove(given(n >= 0, adds_up, shared, then=sums[0] <= p * sums[1] + q * sums[2]), by)

    total_is = prove(
        Implies(shared, And(p >= 0, q >= 0, p * (B * B * B) + q * (C * C * C) == S * S * S))
    )
    x, y, z = z3.Reals("x y z")
    grows = given(
        p >= 0, q >= 0, p * x + q * y == z, w <= p * u + q * v, u <= x, v <= y, then=w <= z
    )
    grows_so = prove(grows, [scaling(p, u, x), scaling(q, v, y)])
    by = [total_is, grows_so.at(x=B * B * B, y=C * C * C, z=S * S * S)]
    plainly = given(shared, w <= p * u + q * v, u <= B * B * B, v <= C * C * C, then=w <= S * S * S)
    by = [added, prove(plainly, by).at(w=sums[0], u=sums[1], v=sums[2]), cube_is_monotone(A, S)]
    norms = A >= 0, sums[0] == cube(A), sums[1] <= cube(B), sums[2] <= cube(C)
    premises = And(n >= 0, adds_up, *norms)
    strict = prove(given(premises, shared, then=A <= S), [*by, *map(cube.at, (B, C, S))])
    shares = {"p": S * S / (B * B), "q": S * S / (C * C)}
    by = [strict.at(**shares), prove(given(B > 0, C > 0, then=_are_shares(*shares.values())))]
    strict = prove(given(premises, B > 0, C > 0, then=A <= S), by)

    slack = (A - S) / 4  # if the claim failed, this would make both bounds positive
    by = [strict.at(B=B + slack, C=C + slack), *(cube_is_monotone(x, x + slack) for x in (B, C))]
    return prove(given(premises, B >= 0, C >= 0, then=A <= S), by)
