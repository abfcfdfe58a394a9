"""Algorithm 5, alone and after Algorithm 3."""

from z3 import And, ArithRef, BoolRef, ExprRef, If, Implies

from submetric_checks.engines.kit import (
    INDIVIDUAL,
    REAL,
    Call,
    Contract,
    ListOf,
    Loop,
    Object,
    Seq,
    SequenceOf,
    View,
    each,
    equal,
    for_any,
)
from submetric_checks.ilvento.contracts.arguments import (
    METRIC,
    PEOPLE,
    QUAD_QUERY,
    REAL_QUERY,
    TRIPLET_QUERY,
    UNIVERSE,
    distances,
    unit_alpha,
)
from submetric_checks.ilvento.contracts.labelling import (
    LABEL_RANGES,
    LEARNED,
    is_an_ordering,
    is_labelled,
)
from submetric_checks.ilvento.contracts.merging import (
    LISTED,
    MERGE_ORDERINGS,
    ORDERINGS,
    are_listed,
    leaders,
    quad_query_bound,
)
from submetric_checks.ilvento.contracts.ordering import (
    ORDER_BY_DISTANCE,
    triplets_are_within_bound,
)
from submetric_checks.ilvento.contracts.splitting import splitting_cost
from submetric_checks.lemmas.notation import below

QUERIES = {"distance": REAL_QUERY, "is_closer": TRIPLET_QUERY, "is_closer_pair": QUAD_QUERY}


def _list_everyone(orderings: Seq, individuals: Seq) -> dict[str, BoolRef]:
    return {
        "each lists everyone": orderings.every(lambda ordering: individuals.every(ordering.has)),
        "and no one else": orderings.every(lambda ordering: ordering.every(individuals.has)),
    }


def are_orderings(v: View, orderings: Seq, individuals: Seq, chosen: Seq) -> dict[str, BoolRef]:
    """They are consistent orderings of the individuals, one for each of the chosen."""
    return {
        "each is led by its representative": (orderings.size == chosen.size)
        & each(0, chosen.size, lambda row: orderings[row][0] == chosen[row]),
        "each is consistent": orderings.every(lambda ordering: is_an_ordering(v, ordering)),
        "each has N members": orderings.every(lambda ordering: ordering.size == individuals.size),
        **_list_everyone(orderings, individuals),
    }


_SAME_UNIVERSE = Contract(
    takes={"orderings": ORDERINGS},
    ghosts={"individuals": PEOPLE},
    requires=lambda v: are_listed(v.orderings) | _list_everyone(v.orderings, v.individuals),
    returns=SequenceOf(PEOPLE),
    equals={"result": lambda v: v.orderings},
    calls={"_listed": Call(LISTED)},
)


def merged_real_query_bound(size: ArithRef, count: ArithRef, alpha: ArithRef) -> ArithRef:
    """The spec's function of this name."""
    return splitting_cost(count * (size - 1), alpha)


def _labels_with_few_queries(v: View) -> dict[str, BoolRef]:
    size, count = v.individuals.size, v.representatives.size
    return {
        **is_labelled(v, v.individuals, v.representatives),
        "real queries are few": v.asked.distance <= merged_real_query_bound(size, count, v.alpha),
        "quads are few": v.asked.is_closer_pair <= quad_query_bound(size, count),
    }


def _labelled_so_far(v: View) -> dict[str, BoolRef]:
    labels, chosen, index = v.labels, leaders(v.lists), v.merge_orderings.index

    def is_from_a_pair(r: ExprRef, u: ExprRef) -> BoolRef:
        i = index(r, u)
        is_paired = And(below(v.done, i), equal(v.pairs[i], (r, u)), labels[r][u] == v.values[i])
        return Implies(labels.has(r) & labels[r].has(u), If(u == r, labels[r][u] == 0, is_paired))

    return {
        "each representative labels itself": chosen.every(
            lambda r: labels.has(r) & labels[r].has(r)
        ),
        "no one else gives labels": for_any(
            INDIVIDUAL, lambda r: Implies(labels.has(r), chosen.has(r))
        ),
        "each pair so far has a label": v.pairs[: v.done].every(lambda p: labels[p[0]].has(p[1])),
        "each label is its pair's value": for_any(INDIVIDUAL, is_from_a_pair),
    }


LABEL_ORDERINGS = Contract(
    takes={
        "arbiter": Object(distance=REAL_QUERY, is_closer_pair=QUAD_QUERY),
        "orderings": ORDERINGS,
        "alpha": REAL,
    },
    ghosts={"metric": METRIC, "individuals": PEOPLE, "representatives": PEOPLE},
    requires=lambda v: {
        **distances(v),
        **unit_alpha(v.alpha),
        **are_listed(v.orderings),
        **are_orderings(v, v.orderings, v.individuals, v.representatives),
    },
    returns=LEARNED,
    ensures=_labels_with_few_queries,
    locals={"labels": LEARNED.fields["labels"]},
    loops={"for (representative, individual), value": Loop(_labelled_so_far)},
    calls={
        "_same_universe": Call(_SAME_UNIVERSE),
        "merge_orderings": Call(MERGE_ORDERINGS, lambda v: {"size": v.individuals.size}),
        "label_ranges": Call(
            LABEL_RANGES,
            lambda v: {"distance": lambda i: v.metric(*v.pairs[i]), "knows_the_first": False},
        ),
    },
)


def _ordered_so_far(v: View) -> dict[str, BoolRef]:
    chosen = v.chosen[: v.done]
    return {
        **are_orderings(v, v.built, v.everyone, chosen),
        **triplets_are_within_bound(v, chosen.has(v.anchor), v.everyone.size),
    }


ORDER_MERGE_LABEL = Contract(
    takes={"arbiter": Object(None, **QUERIES), **UNIVERSE.takes, "alpha": REAL},
    ghosts=ORDER_BY_DISTANCE.ghosts,
    requires=lambda v: {**distances(v), **unit_alpha(v.alpha), **UNIVERSE.requires(v)},
    returns=LEARNED,
    ensures=lambda v: {
        **_labels_with_few_queries(v),
        **triplets_are_within_bound(v, v.representatives.has(v.anchor), v.individuals.size),
    },
    loops={"[for representative]": Loop(_ordered_so_far, builds=ListOf(PEOPLE))},
    calls={
        "universe": Call(UNIVERSE),
        "order_by_distance": Call(ORDER_BY_DISTANCE),
        "label_orderings": Call(
            LABEL_ORDERINGS, lambda v: {"individuals": v.everyone, "representatives": v.chosen}
        ),
    },
)
