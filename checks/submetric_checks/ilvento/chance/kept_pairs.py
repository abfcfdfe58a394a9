"""Section 3: how many ordered pairs contain the representative or lie on the diagonal."""

from collections.abc import Callable

import z3
from z3 import And, If, Implies, Or, ToReal

from submetric_checks.engines.kernel import Fact, induct, prove
from submetric_checks.engines.lifting import lift
from submetric_checks.lemmas.counting import count
from submetric_checks.lemmas.notation import below, lemma, table
from submetric_checks.lemmas.sums import total
from submetric_spec.logic import Number

n, r, u, v, k = z3.Ints("n r u v k")


@table(r, u, index=v)
def _partners() -> z3.BoolRef:
    """Those v for which (u, v) is such a pair."""
    return Or(u == r, v == r, u == v)


@table(r, n, index=u)
def _partner_counts() -> z3.ArithRef:
    return ToReal(count(_partners(r, u), n))


@lemma(r, u, k)
def _partners_among_the_first() -> Fact:
    """Everyone is a partner of r. Anyone else has two: r and itself."""
    partners = _partners(r, u)
    claim = count(partners, k) == If(u == r, k, If(below(k, r), 1, 0) + If(below(k, u), 1, 0))
    by = [count.at(partners, 0), count.at(partners, k + 1), _partners.at(r, u, k)]
    return induct(claim, k, by)


def are_a_share_of_one_in_n(kept: Callable[[Number], Number], share: Number) -> Fact:
    """There are `kept(n)` of them, which is at least `share` times n, of the n^2 pairs."""
    counts = _partner_counts(r, n)
    so_far = Implies(And(r >= 0, r < n, k <= n), total(counts, k) == 2 * k + If(r < k, n - 2, 0))
    by = [total.at(counts, 0), total.at(counts, k + 1), _partner_counts.at(r, n, k)]
    summed = induct(so_far, k, [*by, _partners_among_the_first(r, k, n)]).at(k=n)

    def holds(pairs: Number, size: Number) -> bool:
        return (pairs == kept(size)) & (pairs >= share * size)

    return prove(Implies(below(n, r), lift(holds, total(counts, n), ToReal(n))), [summed])
