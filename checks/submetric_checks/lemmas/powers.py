"""Powers, the exponential function and logarithms."""

import z3
from z3 import And, If, Implies, ToReal

from submetric_checks.engines.kernel import Fact, axiom, induct, prove
from submetric_checks.engines.kernel.axioms import exp, ln
from submetric_checks.lemmas.notation import INT, REAL, given, induct_varying, lemma, recursive

x, y, z, p, delta = z3.Reals("x y z p delta")
m, k, n = z3.Ints("m k n")


@lemma(x, y, z)
def scaling() -> Fact:
    """If x is at least 0 and y is at most z, then x y is at most x z."""
    return prove(given(x >= 0, y <= z, then=x * y <= x * z))


@lemma(x, y, z)
def clearing() -> Fact:
    """For x above 0, y / x is (1 / x) y, and is at most z exactly when y is at most z x."""
    undone = prove(Implies(x > 0, y / x * x == y))
    inverse = prove(given(z * x == y, p * x == 1, then=p * y == z)).at(z=y / x, p=1 / x)
    scaled = prove(Implies(x > 0, (y <= z) == (y * x <= z * x))).at(y=y / x)
    claim = And((y / x <= z) == (y <= z * x), 1 / x * y == y / x)
    return prove(Implies(x > 0, claim), [undone, undone.at(y=1), inverse, scaled])


@recursive(x, m, sort=REAL, measure=m)
def power(itself: z3.FuncDeclRef) -> z3.ArithRef:
    """x to the power m."""
    return If(m <= 0, 1, x * itself(x, m - 1))


@lemma(m)
def power_of_one() -> Fact:
    """1 to any power is 1."""
    return induct(power(1, m) == 1, m, [power.at(1, 0), power.at(1, m + 1)])


@lemma(x)
def square() -> Fact:
    """x to the power 2 is x times x."""
    return prove(power(x, 2) == x * x, [power.at(x, exponent) for exponent in range(3)])


@lemma(x, y, m)
def power_is_monotone() -> Fact:
    """If 0 <= x <= y, then 0 <= x^m <= y^m."""
    low, high = power(x, m), power(y, m)
    unfolded = [power.at(base, exponent) for base in (x, y) for exponent in (0, m + 1)]
    by = [*unfolded, scaling(x, 0, low), scaling(x, low, high), scaling(high, x, y)]
    return induct(given(x >= 0, x <= y, then=And(low >= 0, low <= high)), m, by)


@lemma(p, m)
def bernoulli() -> Fact:
    """For p up to 1, (1 - p)^m is at least 1 - m p."""
    bound = 1 - m * p
    expanded = prove(Implies(m >= 0, (1 - p) * bound >= 1 - (m + 1) * p))
    by = [power.at(1 - p, 0), power.at(1 - p, m + 1), scaling(1 - p, bound, power(1 - p, m))]
    return induct(Implies(p <= 1, power(1 - p, m) >= bound), m, [*by, expanded])


def _exp_of_a_sum(first: z3.ArithRef, second: z3.ArithRef) -> Fact:
    return axiom("exp_of_a_sum").at(x=first, y=second)


def _tangent(point: z3.ArithRef) -> Fact:
    return axiom("exp_above_its_tangent").at(x=point)


@lemma()
def exp_of_zero() -> Fact:
    """exp(0) is 1."""
    return prove(exp(0) == 1, [_exp_of_a_sum(0, 0), _tangent(0)])


@lemma(x)
def exp_is_positive() -> Fact:
    """exp(x) is above 0."""
    return prove(exp(x) > 0, [_exp_of_a_sum(x, -x), exp_of_zero(), _tangent(x), _tangent(-x)])


@lemma(x, y)
def exp_is_increasing() -> Fact:
    """If x is below y, then exp(x) is below exp(y)."""
    by = [_exp_of_a_sum(x, y - x), _tangent(y - x), exp_is_positive(x)]
    return prove(Implies(x < y, exp(x) < exp(y)), by)


@lemma(x, y)
def ln_is_at_most() -> Fact:
    """For x above 0, ln(x) is at most y exactly when x is at most exp(y)."""
    by = [axiom("ln_inverts_exp"), exp_is_increasing(ln(x), y), exp_is_increasing(y, ln(x))]
    return prove(Implies(x > 0, (ln(x) <= y) == (x <= exp(y))), by)


@lemma(x, y)
def ln_of_a_product() -> Fact:
    """For x and y above 0, ln(x y) is ln(x) + ln(y)."""
    whole, parts = ln(x * y), ln(x) + ln(y)
    by = [axiom("ln_inverts_exp").at(x=each) for each in (x, y, x * y)]
    same = prove(
        given(x > 0, y > 0, then=exp(whole) == exp(parts)), [*by, _exp_of_a_sum(ln(x), ln(y))]
    )
    order = [exp_is_increasing(whole, parts), exp_is_increasing(parts, whole)]
    return prove(given(x > 0, y > 0, then=whole == parts), [same, *order])


@lemma(x, m)
def power_of_exp() -> Fact:
    """exp(x)^m is exp(m x)."""
    by = [power.at(exp(x), 0), power.at(exp(x), m + 1), exp_of_zero(), _exp_of_a_sum(x, m * x)]
    spread = prove(exp((m + 1) * x) == exp(x + m * x))
    return induct(power(exp(x), m) == exp(m * x), m, [*by, spread])


@lemma(p, m)
def power_is_below_exp() -> Fact:
    """For p up to 1, (1 - p)^m is at most exp(-p m)."""
    by = [_tangent(-p), power_is_monotone(1 - p, exp(-p), m), power_of_exp(-p, m)]
    return prove(given(p <= 1, m >= 0, then=power(1 - p, m) <= exp(m * -p)), by)


@lemma(x, p, delta, m)
def enough_draws() -> Fact:
    """If m is at least (1/p) ln(x / delta), then x (1 - p)^m is at most delta."""
    premises = And(x > 0, p > 0, p <= 1, delta > 0, m >= 0, m >= 1 / p * ln(x / delta))
    up, down = exp(m * p), exp(m * -p)
    cleared = clearing(p, ln(x / delta), ToReal(m))
    positive = prove(given(x > 0, delta > 0, then=x / delta > 0))
    large = prove(
        Implies(premises, x / delta <= up), [cleared, positive, ln_is_at_most(x / delta, m * p)]
    )
    inverse = prove(up * down == 1, [_exp_of_a_sum(m * p, m * -p), exp_of_zero()])
    cancels = prove(Implies(y * z == 1, z * (y * delta) == delta))
    turned = prove(
        given(delta > 0, z > 0, y * z == 1, x / delta <= y, then=x * z <= delta),
        [clearing(delta, x, y), scaling(z, x, y * delta), cancels],
    )
    by = [large, inverse, turned.at(y=up, z=down), exp_is_positive(m * -p)]
    small = prove(Implies(premises, x * down <= delta), by)
    by = [small, power_is_below_exp(p, m), scaling(x, power(1 - p, m), down)]
    return prove(Implies(premises, x * power(1 - p, m) <= delta), by)


@recursive(k, sort=INT, measure=k)
def two_to(itself: z3.FuncDeclRef) -> z3.ArithRef:
    """2 to the power k, as an integer."""
    return If(k <= 0, 1, 2 * itself(k - 1))


@recursive(n, sort=INT, measure=n)
def lg(itself: z3.FuncDeclRef) -> z3.ArithRef:
    """The logarithm of n to base 2, rounded up, and 0 for n up to 1."""
    return If(n <= 1, 0, 1 + itself((n + 1) / 2))


@lemma(k)
def two_to_exceeds() -> Fact:
    """2^k is above k."""
    return induct(two_to(k) > k, k, [two_to.at(0), two_to.at(k + 1)])


@lemma(k, m)
def two_to_is_monotone() -> Fact:
    """If 0 <= k <= m, then 2^k is at most 2^m."""
    claim = given(k >= 0, k <= m, then=two_to(k) <= two_to(m))
    return prove(claim, [induct(claim, m, [two_to.at(m + 1), two_to_exceeds(m)])])


@lemma(n)
def lg_is_not_negative() -> Fact:
    """lg n is at least 0."""
    bounded = induct_varying(
        Implies(n <= k, lg(n) >= 0),
        k,
        n,
        [lg.at(n)],
        lambda earlier: [earlier.at((n + 1) / 2), lg.at(n)],
    )
    return prove(lg(n) >= 0, [bounded.at(k=n), lg.at(n)])


@lemma(n, k)
def lg_is_at_most() -> Fact:
    """For k from 0, lg n is at most k exactly when n is at most 2^k."""
    half = (n + 1) / 2
    return induct_varying(
        (lg(n) <= k) == (n <= two_to(k)),
        k,
        n,
        [lg.at(n), two_to.at(0), lg_is_not_negative(half)],
        lambda earlier: [earlier.at(half), lg.at(n), two_to.at(k + 1), two_to_exceeds(k)],
    )


@lemma(m, n)
def lg_is_monotone() -> Fact:
    """If m is at most n, then lg m is at most lg n."""
    by = [lg_is_at_most(m, lg(n)), lg_is_at_most(n, lg(n)), lg_is_not_negative(n)]
    return prove(Implies(m <= n, lg(m) <= lg(n)), by)
