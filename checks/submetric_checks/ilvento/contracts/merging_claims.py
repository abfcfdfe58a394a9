"""Algorithm 5 and Theorem 15, from the contracts of their functions."""

from collections.abc import Callable
from dataclasses import replace

from z3 import And, BoolRef, Implies, Ints

from submetric_checks.engines.kernel import Fact, induct, prove
from submetric_checks.engines.kit import (
    INDIVIDUAL,
    Call,
    Derive,
    MapOf,
    Seq,
    SequenceOf,
    Verify,
    View,
)
from submetric_checks.ilvento.contracts import many_representatives as many
from submetric_checks.ilvento.contracts.arguments import PAIR, PEOPLE, QUAD_QUERY, REAL_QUERY
from submetric_checks.ilvento.contracts.guarantees import FROM_ONE_REPRESENTATIVE, Setting
from submetric_checks.ilvento.contracts.merging import (
    MERGE_ORDERINGS,
    SHOWN,
    lists_each_pair_once,
    quad_query_bound,
    scaling,
)
from submetric_checks.ilvento.contracts.ordering import sorting_cost
from submetric_checks.lemmas.notation import lemma
from submetric_checks.lemmas.powers import lg, lg_is_monotone, lg_is_not_negative

_size, _count, _n = Ints("size count n")


def _orderings(v: View) -> Seq:
    chosen = v.case.representatives
    return Seq(chosen.size, lambda row: v.case.ordering(chosen[row]))


def _universe(v: View) -> dict[str, Seq]:
    return {"individuals": v.old.case.individuals, "representatives": v.old.case.representatives}


FROM_ORDERINGS = Setting(
    "every pseudometric of any size, every alpha, and any representatives' consistent orderings",
    {"distance": REAL_QUERY, "is_closer_pair": QUAD_QUERY},
    {"label_orderings": Call(many.LABEL_ORDERINGS, _universe)},
    {"representatives": PEOPLE, "ordering": MapOf(INDIVIDUAL, PEOPLE)},
    lambda v: many.are_orderings(v, _orderings(v), v.case.individuals, v.case.representatives),
)
FROM_MANY = Setting(
    "every pseudometric of any size, every list of representatives and every alpha",
    many.QUERIES,
    {**FROM_ONE_REPRESENTATIVE.calls, "order_merge_label": Call(many.ORDER_MERGE_LABEL)},
    {"representatives": PEOPLE},
    real_bound=lambda v: many.merged_real_query_bound(
        v.case.individuals.size, v.case.representatives.size, v.case.alpha
    ),
)


def merges_every_pair_in_order(method: Callable[..., object]) -> Verify:
    setting = replace(
        FROM_ORDERINGS,
        queries={"is_closer_pair": QUAD_QUERY},
        calls={
            "merge_orderings": Call(MERGE_ORDERINGS, lambda v: {"size": v.case.individuals.size})
        },
        returns=SequenceOf(PAIR),
    )
    contract = replace(
        setting.contract(lambda v: lists_each_pair_once(v, _orderings(v), v.result)),
        shows={
            "index": (SHOWN["index"], lambda v: v.merge_orderings.index),
            "origin": (SHOWN["origin"], lambda v: v.merge_orderings.origin),
        },
    )
    return setting.verify(method, contract)


def quad_queries_within_bound(method: Callable[..., object], less: int) -> Verify:
    def ensures(v: View) -> dict[str, BoolRef]:
        allowed = quad_query_bound(v.case.individuals.size, v.case.representatives.size)
        return {"quads are few": v.asked.is_closer_pair <= allowed - less}

    return FROM_MANY.verify(method, FROM_MANY.contract(ensures))


@lemma(_n, _size)
def _sorting_cost_is_at_most() -> Fact:
    """Each of n terms is at most lg `size`."""
    claim = Implies(_n <= _size, sorting_cost(_n) <= _n * lg(_size))
    return induct(claim, _n, [*map(sorting_cost.at, (0, _n + 1)), lg_is_monotone(_n + 1, _size)])


def relative_bounds_are_within_the_printed_counts(less: int) -> Derive:
    def theorem() -> Fact:
        premises = And(_size >= 1, _count >= 1)
        each_ordering = prove(
            Implies(premises, sorting_cost(_size - 1) <= _size * lg(_size)),
            [_sorting_cost_is_at_most(_size - 1, _size), lg_is_not_negative(_size)],
        )
        triplets = prove(
            Implies(premises, _count * sorting_cost(_size - 1) <= _count * _size * lg(_size)),
            [each_ordering, scaling(sorting_cost(_size - 1), _size * lg(_size), _count)],
        )
        allowed = _count * _size * (lg(_count) - less)
        quads = prove(
            Implies(premises, quad_query_bound(_size, _count) <= allowed),
            [_sorting_cost_is_at_most(_count, _count), lg_is_not_negative(_count)],
        )
        both = And(triplets.formula.arg(1), quads.formula.arg(1))
        return prove(Implies(premises, both), [triplets, quads])

    return Derive(theorem, "every N and |R|")
