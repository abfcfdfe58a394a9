"""Counting the members of a set among 0, ..., n - 1."""

import z3
from z3 import And, If, Implies, Not, Store

from submetric_checks.engines.kernel import Fact, generalise, induct, prove
from submetric_checks.lemmas.notation import (
    INT,
    NOBODY,
    SEQUENCE,
    SET,
    below,
    defined,
    every,
    given,
    induct_varying,
    lemma,
    recursive,
    some,
)

members, holes = z3.Consts("members holes", SET)
hole = z3.Const("hole", SEQUENCE)
clash = z3.Array("clash", INT, SET)
n, k, i, j = z3.Ints("n k i j")


@recursive(members, n, sort=INT, measure=n)
def count(itself: z3.FuncDeclRef) -> z3.ArithRef:
    """How many of 0, ..., n - 1 are members."""
    return If(n <= 0, 0, itself(members, n - 1) + If(members[n - 1], 1, 0))


def _unfolded(*sets: z3.ArrayRef) -> list[Fact]:
    return [count.at(each, size) for each in sets for size in (0, n + 1)]


@lemma(members, n)
def count_is_within_range() -> Fact:
    """The count is from 0 to n."""
    return induct(below(n + 1, count(members, n)), n, _unfolded(members))


@lemma(members, n, i)
def removing_one() -> Fact:
    """Removing a member lowers the count by one."""
    rest, was_counted = Store(members, i, False), And(below(n, i), members[i])
    claim = count(rest, n) == count(members, n) - If(was_counted, 1, 0)
    return induct(claim, n, _unfolded(members, rest))


@lemma(members, n, i)
def a_member_counts() -> Fact:
    """A set with a member has a count of at least 1."""
    by = [removing_one(members, n, i), count_is_within_range(Store(members, i, False), n)]
    return prove(given(below(n, i), members[i], then=count(members, n) >= 1), by)


@lemma(members, n, hole, holes, k)
def pigeonholes() -> Fact:
    """If each member has a hole of its own, then there are at least as many holes as members."""
    housed = every(n, lambda i: Implies(members[i], And(below(k, hole[i]), holes[hole[i]])))
    alone = every(
        n, lambda i: every(i, lambda j: given(members[i], members[j], then=hole[i] != hole[j]))
    )
    return induct_varying(
        given(k >= 0, housed, alone, then=count(members, n) <= count(holes, k)),
        n,
        holes,
        [count.at(members, 0), count_is_within_range(holes, k)],
        lambda earlier: [
            earlier.at(If(members[n], Store(holes, hole[n], False), holes)),
            removing_one(holes, k, hole[n]),
            count.at(members, n + 1),
        ],
    )


@defined(members, clash, n, i)
def clashes() -> z3.BoolRef:
    """Some member z below n has clash[z][i]."""
    return some(n, lambda z: And(members[z], clash[z][i]))


@recursive(members, clash, n, sort=SET, measure=n)
def first_fit(itself: z3.FuncDeclRef) -> z3.ArrayRef:
    """Go through the members below n, and take each that clashes with none taken before."""
    taken = itself(members, clash, n - 1)
    fits = And(members[n - 1], Not(clashes(taken, clash, n - 1, n - 1)))
    return If(n <= 0, NOBODY, Store(taken, n - 1, fits))


@lemma(members, clash, n, i)
def first_fit_is_maximal() -> Fact:
    """It takes exactly those members that clash with no earlier one that it takes."""
    taken, before = first_fit(members, clash, n), first_fit(members, clash, i)
    following = first_fit.at(members, clash, n + 1)
    stays = induct(given(below(i, j), i <= n, then=taken[j] == before[j]), n, [following])
    fits = And(members[i], Not(clashes(before, clash, i, i)))
    decided = induct(Implies(below(n, i), taken[i] == fits), n, [following])
    claim = Implies(below(n, i), taken[i] == And(members[i], Not(clashes(taken, clash, i, i))))
    unfolded = [clashes.at(each, clash, i, i) for each in (taken, before)]
    return prove(claim, [generalise(stays, j), decided, *unfolded])


@defined(hole, k, members, n)
def is_a_listing() -> z3.BoolRef:
    """The first k entries of the sequence are the members below n, each once."""
    are_members = every(k, lambda i: And(below(n, hole[i]), members[hole[i]]))
    are_distinct = every(k, lambda i: every(i, lambda j: hole[i] != hole[j]))
    are_all = every(n, lambda i: Implies(members[i], some(k, lambda j: hole[j] == i)))
    return And(k >= 0, are_members, are_distinct, are_all)


@lemma(members, n)
def count_of_nobody() -> Fact:
    """A set with no member has the count 0."""
    claim = Implies(every(n, lambda i: Not(members[i])), count(members, n) == 0)
    return induct(claim, n, _unfolded(members))


@lemma(hole, k, members, n)
def count_is_the_length() -> Fact:
    """A list of a set's members has the set's count as its length."""
    rest, whole = Store(members, hole[k], False), is_a_listing(hole, k + 1, members, n)
    unfolded = [is_a_listing.at(hole, k + 1, members, n), is_a_listing.at(hole, k, rest, n)]
    shorter = And(is_a_listing(hole, k, rest, n), below(n, hole[k]), members[hole[k]])
    step = [prove(given(k >= 0, whole, then=shorter), unfolded), removing_one(members, n, hole[k])]
    claim = given(n >= 0, is_a_listing(hole, k, members, n), then=count(members, n) == k)
    base = [is_a_listing.at(hole, 0, members, n), count_of_nobody(members, n)]
    return induct_varying(claim, k, members, base, lambda earlier: [earlier.at(rest), *step])


@lemma(hole, k, members, n)
def a_list_holds_few() -> Fact:
    """If each member is among the first k entries of a sequence, then there are at most k."""
    are_listed = every(n, lambda i: Implies(members[i], some(k, lambda j: hole[j] == i)))
    return induct_varying(
        given(n >= 0, are_listed, then=count(members, n) <= k),
        k,
        members,
        [count_of_nobody(members, n)],
        lambda earlier: [
            earlier.at(Store(members, hole[k], False)),
            removing_one(members, n, hole[k]),
        ],
    )


@lemma(members, holes, n)
def two_sets_cover() -> Fact:
    """If each of 0, ..., n - 1 is in one of two sets, then their counts add up to n or more."""
    cover = every(n, lambda i: members[i] | holes[i])
    claim = Implies(cover, count(members, n) + count(holes, n) >= n)
    return induct(claim, n, _unfolded(members, holes))
