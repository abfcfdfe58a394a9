"""Finite sums and maxima of the entries 0, ..., n - 1 of an array."""

import z3
from z3 import And, If, Implies

from submetric_checks.engines.kernel import Fact, induct, prove
from submetric_checks.lemmas.notation import (
    NUMBERS,
    REAL,
    below,
    every,
    given,
    lemma,
    recursive,
    some,
)

f, g, h = z3.Consts("f g h", NUMBERS)
n, i, j = z3.Ints("n i j")
a, b = z3.Reals("a b")


@recursive(f, n, sort=REAL, measure=n)
def total(itself: z3.FuncDeclRef) -> z3.ArithRef:
    """f[0] + ... + f[n - 1]."""
    return If(n <= 0, 0, itself(f, n - 1) + f[n - 1])


def _unfolded(*arrays: z3.ArrayRef) -> list[Fact]:
    return [total.at(array, size) for array in arrays for size in (0, n + 1)]


@lemma(f, g, n)
def total_is_monotone() -> Fact:
    """If each f[i] is at most g[i], then so are their sums."""
    claim = Implies(every(n, lambda i: f[i] <= g[i]), total(f, n) <= total(g, n))
    return induct(claim, n, _unfolded(f, g))


@lemma(h, a, f, b, g, n)
def total_is_linear() -> Fact:
    """If each h[i] is a f[i] + b g[i], then the same holds of their sums."""
    termwise = every(n, lambda i: h[i] == a * f[i] + b * g[i])
    claim = Implies(termwise, total(h, n) == a * total(f, n) + b * total(g, n))
    return induct(claim, n, _unfolded(f, g, h))


@lemma(f, a, n)
def total_is_at_most() -> Fact:
    """n terms that are each at most a add up to at most n a. So a larger sum has a larger term."""
    return induct(Implies(every(n, lambda i: f[i] <= a), total(f, n) <= n * a), n, _unfolded(f))


@lemma(f, g, n)
def total_telescopes() -> Fact:
    """If each f[i] is at most g[i + 1] - g[i], then their sum is at most g[n] - g[0]."""
    termwise = every(n, lambda i: f[i] <= g[i + 1] - g[i])
    return induct(Implies(termwise, total(f, n) <= g[n] - g[0]), n, _unfolded(f))


@recursive(f, n, sort=REAL, measure=n)
def maximum(itself: z3.FuncDeclRef) -> z3.ArithRef:
    """The largest of f[0], ..., f[n - 1], and 0 if there is none."""
    earlier = itself(f, n - 1)
    return If(n <= 0, 0, If(And(n > 1, earlier >= f[n - 1]), earlier, f[n - 1]))


@lemma(f, n, i)
def maximum_is_above_each() -> Fact:
    """No entry exceeds the maximum."""
    claim = Implies(below(n, i), f[i] <= maximum(f, n))
    return prove(claim, [induct(claim, n, [maximum.at(f, n + 1)])])


@lemma(f, n)
def maximum_is_attained() -> Fact:
    """If there is an entry, then one of them is the maximum."""
    claim = Implies(n > 0, some(n, lambda i: f[i] == maximum(f, n)))
    return prove(claim, [induct(claim, n, [maximum.at(f, n + 1)])])


@lemma(f, n, i, j)
def rising_is_sorted() -> Fact:
    """If each of n entries exceeds the one before it, then each exceeds all before it."""
    rising = every(n - 1, lambda i: f[i] < f[i + 1])
    claim = given(rising, below(n, i, j), i < j, then=f[i] < f[j])
    return prove(claim, [induct(claim, j)])
