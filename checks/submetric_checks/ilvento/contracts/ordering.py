"""Binary insertion, and Algorithm 3."""

from functools import cache, partial

from z3 import And, ArithRef, BoolRef, FuncDeclRef, If, Implies, Ints, IntSort

from submetric_checks.engines.kernel import Fact, induct
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    INT,
    REAL,
    Call,
    Contract,
    Function,
    Ghost,
    IterableOf,
    ListOf,
    Loop,
    MapOf,
    Object,
    Seq,
    Shape,
    View,
    each,
    equal,
)
from submetric_checks.ilvento.contracts.arguments import (
    METRIC,
    PEOPLE,
    TRIPLET_QUERY,
    UNIVERSE,
    distances,
    is_a_set,
    is_sorted,
)
from submetric_checks.lemmas.notation import below, lemma, recursive
from submetric_checks.lemmas.powers import lg, lg_is_monotone, lg_is_not_negative

INDICES = MapOf(INT, INT)
_m, _n = Ints("m n")


@recursive(_n, sort=IntSort(), measure=_n)
def sorting_cost(itself: FuncDeclRef) -> ArithRef:
    """lg 1 + ... + lg n."""
    return If(_n <= 0, 0, itself(_n - 1) + lg(_n))


@lemma(_m, _n)
def sorting_cost_is_monotone() -> Fact:
    claim = Implies(And(_m >= 0, _m <= _n), sorting_cost(_m) <= sorting_cost(_n))
    return induct(claim, _n, [sorting_cost.at(_n + 1), lg_is_not_negative(_n + 1)])


def _splits(v: View, ordered: Seq, low: ArithRef, high: ArithRef) -> dict[str, BoolRef]:
    def is_farther(index: ArithRef) -> BoolRef:
        return v.key(v.item) < v.key(ordered[index])

    return {
        "the indices are in order": And(low >= 0, low <= high, high <= ordered.size),
        "none before is farther than the item": each(0, low, lambda i: ~is_farther(i)),
        "all after are farther": each(high, ordered.size, is_farther),
    }


def _positions(v: View) -> ArithRef:
    return v.high - v.low + 1


_SEARCH = Loop(
    lambda v: (
        _splits(v, v.ordered, v.low, v.high)
        | {
            "enough queries are left": v.asked.is_before
            <= If(v.is_counted, lg(v.ordered.size + 1) - lg(_positions(v)), 0)
        }
    ),
    decreases=_positions,
    by=lambda v: [
        lg.at(_positions(v.before)),
        lg_is_monotone(_positions(v), (_positions(v.before) + 1) / 2),
    ],
)


@cache
def binary_insertion(item: Shape) -> Contract:
    """Into a list that is sorted by `key`. The item goes to the index `place`."""
    is_before = Function(
        [item, item],
        BOOL,
        answer=lambda v, new, old: v.key(new) < v.key(old),
        requires=lambda v, new, old: equal(new, v.item) & v.ordered.has(old),
        cost=lambda v, new, old: If(v.is_counted, 1, 0),
    )
    return Contract(
        takes={"ordered": ListOf(item), "item": item, "is_before": is_before},
        ghosts={"key": MapOf(item, REAL), "is_counted": BOOL},
        requires=lambda v: {"the list is sorted": is_sorted(v.ordered, v.key)},
        changes=["ordered"],
        shows={"place": (INT, lambda v: v.low)},
        equals={"ordered": lambda v: v.ordered[: v.place] + Seq.of(v.item) + v.ordered[v.place :]},
        ensures=lambda v: (
            _splits(v, v.old.ordered, v.place, v.place)
            | {
                "it asks at most lg(length + 1) queries": v.asked.is_before
                <= If(v.is_counted, lg(v.old.ordered.size + 1), 0)
            }
        ),
        loops={"while": _SEARCH},
        by=lambda v: [lg_is_not_negative(_positions(v))],
    )


def _ranks_before(v: View, first: ArithRef, second: ArithRef) -> BoolRef:
    """Of two indices of the input: the first is nearer, or is as near and came earlier."""
    a, b = (v.metric(v.representative, v.old.individuals[index]) for index in (first, second))
    return (a < b) | ((a == b) & (first < second))


def _sorted_so_far(v: View) -> dict[str, BoolRef]:
    """others[i] is everyone[origin(i)], and `own` is the index of r, once that is passed."""
    everyone, others, origin, place, own = v.everyone, v.others, v.origin, v.place, v.own

    def has_an_origin(i: ArithRef) -> BoolRef:
        j = origin(i)
        return And(below(v.done, j), j != own, others[i] == everyone[j], place(j) == i)

    def has_a_place(j: ArithRef) -> BoolRef:
        return Implies(j != own, below(others.size, place(j)) & (origin(place(j)) == j))

    return {
        "r is passed over": And(
            own < v.done,
            Implies(own >= 0, everyone[own] == v.representative),
            each(0, v.done, lambda j: Implies(everyone[j] == v.representative, j == own)),
            others.size == v.done - If(own >= 0, 1, 0),
        ),
        "each member came from the input": each(0, others.size, has_an_origin),
        "each other individual so far is a member": each(0, v.done, has_a_place),
        "they are sorted, and ties are in input order": each(
            0, others.size, lambda i, j: Implies(i < j, _ranks_before(v, origin(i), origin(j)))
        ),
        "the queries are within the bound": v.asked.is_closer
        <= If(v.anchor == v.representative, sorting_cost(others.size), 0),
    }


def _origin_after(v: View) -> object:
    if not hasattr(v, "binary_insert"):
        return v.origin
    at = v.binary_insert.place
    return lambda i: If(i < at, v.origin(i), If(i == at, v.done, v.origin(i - 1)))


def _place_after(v: View) -> object:
    if not hasattr(v, "binary_insert"):
        return v.place
    at = v.binary_insert.place
    return lambda j: If(j == v.done, at, v.place(j) + If(v.place(j) < at, 0, 1))


def is_stable_ordering(v: View, individuals: Seq, r: object, ordering: Seq) -> dict[str, BoolRef]:
    """ordering[i] is individuals[v.origin(i)], and `v.place` is the inverse of `v.origin`."""
    size, origin, place = individuals.size, v.origin, v.place

    def has_an_origin(i: ArithRef) -> BoolRef:
        j = origin(i)
        return And(below(size, j), ordering[i] == individuals[j], place(j) == i)

    def has_a_place(j: ArithRef) -> BoolRef:
        i = place(j)
        return And(below(size, i), ordering[i] == individuals[j], origin(i) == j)

    def keeps_a_tie(i: ArithRef, j: ArithRef) -> BoolRef:
        is_tied = v.metric(r, ordering[i]) == v.metric(r, ordering[j])
        return Implies((i < j) & is_tied, origin(i) < origin(j))

    return {
        "it has everyone's length, with r first": And(ordering.size == size, ordering[0] == r),
        "each member came from the input": each(0, size, has_an_origin),
        "each individual is a member": each(0, size, has_a_place),
        "the distance from r never falls": is_sorted(ordering, partial(v.metric, r)),
        "ties are in input order": each(1, size, keeps_a_tie),
    }


def triplets_are_within_bound(v: View, is_chosen: BoolRef, size: ArithRef) -> dict[str, BoolRef]:
    """`is_chosen` says whether `v.anchor` is a representative."""
    words = "it asks at most lg 1 + ... + lg(N - 1) triplets about each r, and none about others"
    return {words: v.asked.is_closer <= If(is_chosen, sorting_cost(size - 1), 0)}


ORDER_BY_DISTANCE = Contract(
    takes={
        "arbiter": Object(is_closer=TRIPLET_QUERY),
        "individuals": IterableOf(INDIVIDUAL),
        "representative": INDIVIDUAL,
    },
    ghosts={"metric": METRIC, "anchor": INDIVIDUAL},
    requires=lambda v: (
        distances(v)
        | {
            "the individuals are a set": is_a_set(v.individuals),
            "r is among them": v.individuals.has(v.representative),
        }
    ),
    returns=PEOPLE,
    shows={
        "origin": (INDICES, lambda v: lambda i: If(i == 0, v.own, v.origin(i - 1))),
        "place": (INDICES, lambda v: lambda j: If(j == v.own, 0, v.place(j) + 1)),
    },
    ensures=lambda v: (
        is_stable_ordering(v, v.individuals, v.representative, v.result)
        | triplets_are_within_bound(v, v.anchor == v.representative, v.individuals.size)
    ),
    locals={"others": ListOf(INDIVIDUAL)},
    loops={
        "for individual": Loop(
            _sorted_so_far,
            ghosts={
                "own": Ghost(
                    INT, lambda v: -1, lambda v: If(v.individual == v.representative, v.done, v.own)
                ),
                "origin": Ghost(INDICES, lambda v: lambda i: 0, _origin_after),
                "place": Ghost(INDICES, lambda v: lambda j: 0, _place_after),
            },
            before=lambda v: [sorting_cost.at(0)],
            by=lambda v: [sorting_cost.at(v.others.size)],
        )
    },
    calls={
        "universe": Call(UNIVERSE),
        "binary_insert": Call(
            binary_insertion(INDIVIDUAL),
            lambda v: {
                "key": partial(v.metric, v.representative),
                "is_counted": v.anchor == v.representative,
            },
        ),
    },
)
