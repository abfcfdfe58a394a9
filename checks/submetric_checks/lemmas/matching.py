"""The pigeonhole principle, where each pigeon fits some hole and no function says which."""

from collections.abc import Callable

import z3
from z3 import And, If, Implies, Store

from submetric_checks.engines.kernel import Fact, generalise, induct, prove
from submetric_checks.lemmas.counting import count, pigeonholes, removing_one
from submetric_checks.lemmas.naming import table_of
from submetric_checks.lemmas.notation import (
    EVERYONE,
    INT,
    SET,
    below,
    every,
    given,
    lemma,
    recursive,
    some,
    table,
)

members, holes = z3.Consts("members holes", SET)
fits = z3.Array("fits", INT, SET)
n, k, i, spare = z3.Ints("n k i spare")
_pigeon, _hole = z3.Ints("pigeon hole")

_Relation = Callable[[z3.ArithRef, z3.ArithRef], z3.BoolRef]


@recursive(holes, k, sort=INT, measure=k)
def _last(itself: z3.FuncDeclRef) -> z3.ArithRef:
    """The last of the holes below k."""
    return If(k <= 0, 0, If(holes[k - 1], k - 1, itself(holes, k - 1)))


@table(fits, k, index=i)
def _chosen() -> z3.ArithRef:
    return _last(fits[i], k)


def _is_a_matching(
    members: z3.ArrayRef, n: z3.ArithRef, fit: _Relation, holes: z3.ArrayRef, k: z3.ArithRef
) -> z3.BoolRef:
    def is_alone(i: z3.ArithRef, h: z3.ArithRef) -> z3.BoolRef:
        is_shared = some(i, lambda j: And(members[j], fit(j, h)))
        return given(members[i], fit(i, h), then=And(holes[h], ~is_shared))

    are_housed = every(n, lambda i: Implies(members[i], some(k, lambda h: fit(i, h))))
    return And(n >= 0, k >= 0, are_housed, every(n, lambda i: every(k, lambda h: is_alone(i, h))))


@lemma(members, n, fits, holes, k)
def _matched() -> Fact:
    """If each member fits a hole, and no two fit the same, then the holes are no fewer."""
    found = And(below(k, _last(holes, k)), holes[_last(holes, k)])
    is_found = induct(Implies(some(k, lambda h: holes[h]), found), k, [_last.at(holes, k + 1)])
    hole = _chosen(fits, k)
    premise = _is_a_matching(members, n, lambda i, h: fits[i][h], holes, k)
    own = given(premise, below(n, i), members[i], then=And(below(k, hole[i]), fits[i][hole[i]]))
    housed = prove(own, [is_found.at(holes=fits[i]), _chosen.at(fits, k, i)])
    by = [generalise(housed, i, patterns=[hole[i]]), pigeonholes(members, n, hole, holes, k)]
    return prove(Implies(premise, count(members, n) <= count(holes, k)), by)


def matched(
    members: z3.ArrayRef, n: z3.ArithRef, fit: _Relation, holes: z3.ArrayRef, k: z3.ArithRef
) -> tuple[z3.BoolRef, Fact]:
    """The premise that each member fits a hole and no two the same; then the holes are no fewer."""
    row = table_of(_hole, fit(_pigeon, _hole))
    rows = table_of(_pigeon, row.term)
    entry = rows.term[_pigeon][_hole]
    same = prove(entry == fit(_pigeon, _hole), [row.fact, rows.fact])
    premise = _is_a_matching(members, n, fit, holes, k)
    by = [generalise(same, _pigeon, _hole), _matched(members, n, rows.term, holes, k)]
    return premise, prove(Implies(premise, count(members, n) <= count(holes, k)), by)


@lemma(n)
def count_of_everyone() -> Fact:
    """There are n numbers below n."""
    return induct(count(EVERYONE, n) == n, n, [count.at(EVERYONE, 0), count.at(EVERYONE, n + 1)])


def no_more_pigeons(
    n: z3.ArithRef, fit: _Relation, k: z3.ArithRef, spare: z3.ArithRef | int = -1
) -> Fact:
    """n is at most k if each pigeon fits a hole, and no two the same. Less, if a hole is spare."""
    holes = Store(EVERYONE, spare, False)
    premise, fact = matched(EVERYONE, n, fit, holes, k)
    by = [fact, count_of_everyone(n), count_of_everyone(k), removing_one(EVERYONE, k, spare)]
    return prove(Implies(premise, n <= k - If(below(k, z3.IntSort().cast(spare)), 1, 0)), by)
