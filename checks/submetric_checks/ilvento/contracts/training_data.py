"""Theorem 20."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from z3 import And, ArithRef, BoolRef, ExprRef, If, Implies

from submetric_checks.engines.kit import (
    INDIVIDUAL,
    INT,
    REAL,
    TEXT,
    Call,
    Contract,
    DictOf,
    IterableOf,
    ListOf,
    Loop,
    Object,
    Seq,
    SequenceOf,
    Verify,
    View,
    each,
    equal,
    for_any,
    some,
)
from submetric_checks.ilvento.contracts.arguments import (
    DISTINCT,
    METRIC,
    NUMBERS,
    PAIR,
    PEOPLE,
    QUAD_QUERY,
    TRIPLET_QUERY,
    are_thresholds,
    distances,
    is_a_set,
    is_sorted,
    must_hold,
)
from submetric_checks.ilvento.contracts.labelling import LEARNED, is_an_ordering
from submetric_checks.ilvento.contracts.many_representatives import QUERIES
from submetric_checks.ilvento.contracts.merging import MERGE_ORDERINGS, SHOWN, quad_query_bound
from submetric_checks.ilvento.contracts.ordering import (
    ORDER_BY_DISTANCE,
    sorting_cost,
    sorting_cost_is_monotone,
    triplets_are_within_bound,
)
from submetric_checks.lemmas.notation import below
from submetric_checks.lemmas.powers import lg, lg_is_monotone
from submetric_spec.ilvento.rounding import is_rounded_down
from submetric_spec.logic import Distance, Number

_COVERS = "every pseudometric, and any sample, representatives and thresholds, of any size"


def _lists_once(listed: Seq, sample: Seq) -> dict[str, BoolRef]:
    return {
        "each is listed once": is_a_set(listed),
        "all are listed": sample.every(listed.has),
        "no one else is": listed.every(sample.has),
    }


_WITHOUT_REPEATS = Contract(
    takes={"name": TEXT, "members": IterableOf(INDIVIDUAL)},
    requires=lambda v: {"there is a member": v.members.size > 0},
    returns=PEOPLE,
    ensures=lambda v: _lists_once(v.result, v.members),
)


def _ordered_so_far(v: View) -> dict[str, BoolRef]:
    orderings, chosen = v.built, v.chosen[: v.done]
    return {
        "each is led by its representative": (orderings.size == v.done)
        & each(0, v.done, lambda row: orderings[row][0] == chosen[row]),
        "each is consistent": orderings.every(lambda ordering: is_an_ordering(v, ordering)),
        "each has at most n + 1": orderings.every(lambda o: o.size <= v.everyone.size + 1),
        "each lists the sample": orderings.every(lambda ordering: v.everyone.every(ordering.has)),
        **triplets_are_within_bound(v, chosen.has(v.anchor), v.everyone.size + 1),
    }


def _pairs_everyone(v: View) -> dict[str, BoolRef]:
    pairs, size, count = v.result, v.everyone.size, v.chosen.size

    def is_listed(r: ExprRef, u: ExprRef) -> BoolRef:
        return (u == r) | (below(pairs.size, v.index(r, u)) & equal(pairs[v.index(r, u)], (r, u)))

    return {
        "each has a representative and another": pairs.every(
            lambda pair: v.chosen.has(pair[0]) & (pair[0] != pair[1])
        ),
        "none is missing": v.chosen.every(lambda r: v.everyone.every(lambda u: is_listed(r, u))),
        "they are sorted": is_sorted(pairs, lambda pair: v.metric(*pair)),
        "there are at most |R| n": pairs.size <= count * size,
        "quads are few": v.asked.is_closer_pair <= quad_query_bound(size + 1, count),
        **triplets_are_within_bound(v, v.chosen.has(v.anchor), size + 1),
    }


_SORTED_PAIRS = Contract(
    takes={
        "arbiter": Object(is_closer=TRIPLET_QUERY, is_closer_pair=QUAD_QUERY),
        "everyone": PEOPLE,
        "chosen": PEOPLE,
    },
    ghosts=ORDER_BY_DISTANCE.ghosts,
    requires=lambda v: {**distances(v), "the representatives are a set": is_a_set(v.chosen)},
    returns=SequenceOf(PAIR),
    shows={"index": (SHOWN["index"], lambda v: v.merge_orderings.index)},
    ensures=_pairs_everyone,
    loops={
        "[for r]": Loop(
            _ordered_so_far,
            builds=ListOf(PEOPLE),
            by=lambda v: [
                sorting_cost_is_monotone(v.order_by_distance.result.size - 1, v.everyone.size)
            ],
        )
    },
    calls={
        "order_by_distance": Call(ORDER_BY_DISTANCE),
        "merge_orderings": Call(MERGE_ORDERINGS, lambda v: {"size": v.everyone.size + 1}),
    },
)


def _pairs(v: View) -> Seq:
    pairs: Seq = v._sorted_pairs.result
    return pairs


def _divides(v: View, low: ArithRef, high: ArithRef, threshold: ArithRef) -> BoolRef:
    """The pair before `low` is below the threshold, and the pair at `high` is not."""
    pairs = _pairs(v)
    return And(
        low >= 0,
        low <= high,
        high <= pairs.size,
        Implies(low > 0, v.metric(*pairs[low - 1]) < threshold),
        Implies(high < pairs.size, v.metric(*pairs[high]) >= threshold),
    )


def _are_right(v: View, known: Any) -> BoolRef:
    return for_any(INT, lambda i: Implies(known.has(i), known[i] == v.metric(*_pairs(v)[i])))


def _one_search(v: View) -> ArithRef:
    """The most real queries for one threshold: lg(|R| n + 1)."""
    return lg(v.old.representatives.size * v.without_repeats.result.size + 1)


def _positions(v: View) -> ArithRef:
    return v.high - v.low + 1


_SEARCH = Loop(
    lambda v: {
        "the threshold is in the range": _divides(v, v.low, v.high, v.value),
        "the stored answers are right": _are_right(v, v.key),
        "enough queries are left": v.asked.distance + lg(_positions(v))
        <= (v.done + 1) * _one_search(v),
    },
    decreases=_positions,
    before=lambda v: [
        lg_is_monotone(_positions(v), v.representatives.size * v.without_repeats.result.size + 1)
    ],
    by=lambda v: [
        lg.at(_positions(v.before)),
        lg_is_monotone(_positions(v), (_positions(v.before) + 1) / 2),
    ],
)


def _searched_so_far(v: View) -> dict[str, BoolRef]:
    starts = v.built
    return {
        "each threshold so far has a start": (starts.size == v.done)
        & each(0, v.done, lambda j: _divides(v, starts[j], starts[j], v.items[j])),
        "the starts never fall": is_sorted(starts, lambda start: start),
        "the stored answers are right": _are_right(v, v.distance_at),
        "real queries are few": v.asked.distance <= v.done * _one_search(v),
    }


def _is_exact(v: View, labels: Any, r: ExprRef, u: ExprRef) -> BoolRef:
    thresholds, distance = v.thresholds, v.metric(r, u)

    def is_its_level(j: ArithRef) -> BoolRef:
        is_highest = (j + 1 == thresholds.size) | (distance < thresholds[j + 1])
        return And(labels[r][u] == thresholds[j], thresholds[j] <= distance, is_highest)

    return And(labels.has(r), labels[r].has(u), some(0, thresholds.size, is_its_level))


def _start_at_zero(v: View, labels: Any, chosen: Seq) -> dict[str, BoolRef]:
    def has_labels(r: ExprRef) -> BoolRef:
        return labels.has(r) & Implies(v.everyone.has(r), labels[r].has(r) & (labels[r][r] == 0))

    return {"each representative has labels": chosen.every(has_labels)}


def _labelled_so_far(v: View) -> dict[str, BoolRef]:
    labels = v.labels
    return {
        **_start_at_zero(v, labels, v.chosen),
        "each pair so far is exact": v.pairs[: v.done].every(lambda p: _is_exact(v, labels, *p)),
    }


def _queries_within(v: View, fewer: Mapping[str, int]) -> dict[str, BoolRef]:
    """`v.everyone` is the sample without its repeats, so its length is n."""
    size, count = v.everyone.size, v.representatives.size
    real = (v.thresholds.size - 1) * lg(count * size + 1) - fewer.get("real", 0)
    triplet = If(v.representatives.has(v.anchor), sorting_cost(size) - fewer.get("triplet", 0), 0)
    quad = quad_query_bound(size + 1, count) - fewer.get("quad", 0)
    return {
        **_lists_once(v.everyone, v.sample),
        "real queries are few": v.asked.distance <= real,
        "triplets are few, about each r, and about no one else": v.asked.is_closer <= triplet,
        "quads are few": v.asked.is_closer_pair <= quad,
    }


LABEL_SAMPLE = Contract(
    takes={
        "arbiter": Object(None, **QUERIES),
        "sample": PEOPLE,
        "representatives": PEOPLE,
        "thresholds": NUMBERS,
    },
    ghosts=ORDER_BY_DISTANCE.ghosts,
    requires=lambda v: {
        **distances(v),
        **are_thresholds(v.thresholds),
        "the sample is not empty": v.sample.size > 0,
        "the representatives are a set": is_a_set(v.representatives),
    },
    returns=LEARNED,
    shows={"everyone": (PEOPLE, lambda v: v.everyone)},
    ensures=lambda v: {
        "each label is exact": v.representatives.every(
            lambda r: v.everyone.every(lambda u: _is_exact(v, v.result.labels, r, u))
        ),
        **_queries_within(v, {}),
    },
    locals={"distance_at": DictOf(INT, REAL)},
    loops={
        "[for t]": Loop(_searched_so_far, builds=ListOf(INT), by=lambda v: [lg.at(1)]),
        "bisect_left: while": _SEARCH,
        "{for r}": Loop(
            lambda v: _start_at_zero(v, v.built, v.chosen[: v.done]),
            builds=LEARNED.fields["labels"],
        ),
        "for index, (r, u)": Loop(
            _labelled_so_far, by=lambda v: [_is_exact(v, v.labels, v.r, v.u)]
        ),
    },
    calls={
        "without_repeats": Call(_WITHOUT_REPEATS),
        "distinct": Call(DISTINCT),
        "_sorted_pairs": Call(_SORTED_PAIRS),
    },
)
_CALLS = {"label_sample": Call(LABEL_SAMPLE)}


def _is_small(v: View) -> BoolRef:
    return And(v.thresholds.size == 2, v.sample.size == 1, v.representatives.size == 1)


def labels_are_exact(label: Callable[..., Any]) -> Verify:
    def holds(
        arbiter: object,
        sample: Sequence[str],
        representatives: Sequence[str],
        thresholds: Sequence[Number],
        metric: Distance[str],
        r: str,
        u: str,
    ) -> bool:
        labels = label(arbiter, sample, representatives, thresholds).labels
        return is_rounded_down(labels[r][u], metric(r, u), thresholds)

    contract = must_hold(
        takes={**LABEL_SAMPLE.takes, "metric": METRIC, "r": INDIVIDUAL, "u": INDIVIDUAL},
        ghosts={"anchor": INDIVIDUAL},
        requires=lambda v: {
            **LABEL_SAMPLE.requires(v),
            "r is a representative": v.representatives.has(v.r),
            "u is in the sample": v.sample.has(v.u),
        },
        calls=_CALLS,
    )
    return Verify(holds, contract, _COVERS, _is_small)


def queries_within_bounds(label: Callable[..., object], fewer: Mapping[str, int]) -> Verify:
    def run(arbiter: object, sample: object, representatives: object, thresholds: object) -> None:
        label(arbiter, sample, representatives, thresholds)

    contract = Contract(
        takes=LABEL_SAMPLE.takes,
        ghosts=LABEL_SAMPLE.ghosts,
        requires=LABEL_SAMPLE.requires,
        shows={"everyone": (PEOPLE, lambda v: v.label_sample.everyone)},
        ensures=lambda v: _queries_within(v, fewer),
        calls=_CALLS,
    )
    return Verify(run, contract, _COVERS, _is_small)
