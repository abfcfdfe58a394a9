"""Range splitting, and Algorithms 4 and 1."""

from dataclasses import replace
from functools import partial

from z3 import And, ArithRef, BoolRef, ExprRef, If, Implies, Int, Not, Or

from submetric import LabelledSubmetric
from submetric_checks.engines.kernel import tabulate
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    INT,
    REAL,
    Call,
    Contract,
    DictOf,
    Function,
    Ghost,
    IterableOf,
    ListOf,
    Loop,
    MapOf,
    Object,
    Seq,
    SequenceOf,
    View,
    each,
    for_any,
)
from submetric_checks.ilvento.contracts.arguments import (
    DISTINCT,
    METRIC,
    REAL_QUERY,
    TRIPLET_QUERY,
    distances,
    is_a_set,
    is_sorted,
    unit_alpha,
)
from submetric_checks.ilvento.contracts.ordering import (
    INDICES,
    ORDER_BY_DISTANCE,
    triplets_are_within_bound,
)
from submetric_checks.ilvento.contracts.splitting import splits, splits_are_few, splitting_cost
from submetric_checks.lemmas.notation import below
from submetric_spec.ilvento.labelling import is_rounded_by_at_most
from submetric_spec.logic import between

LEARNED = Object(LabelledSubmetric, labels=DictOf(INDIVIDUAL, DictOf(INDIVIDUAL, REAL)), alpha=REAL)


def _are_rounded(v: View, labels: Seq) -> dict[str, BoolRef]:
    return {
        "each label is rounded down by at most alpha": each(
            0, labels.size, lambda i: is_rounded_by_at_most(labels[i], v.distance(i), v.alpha)
        ),
        "the labels never fall": is_sorted(labels, lambda label: label),
    }


def _covers_the_rest(v: View) -> dict[str, BoolRef]:
    """From the top of the stack down, the ranges run from the first unlabelled index to the end."""
    ranges, labelled, end, known = v.ranges, v.labels.size, v.size - 1, v.distance_at

    def is_a_range(i: ArithRef) -> BoolRef:
        first, last = ranges[i]
        return And(labelled <= first, last <= end - i, If(end == 0, first == last, first < last))

    def are_in_order(i: ArithRef, j: ArithRef) -> BoolRef:
        gap = ranges[i][0] - ranges[j][1]
        return Implies(i < j, If(j == i + 1, gap == 0, gap > 0))

    return {
        "the ranges cover what has no label": If(
            ranges.size == 0,
            (labelled == end) & known.has(end),
            (ranges[ranges.size - 1][0] == labelled) & (ranges[0][1] == end),
        ),
        "each is a range": each(0, ranges.size, is_a_range),
        "they join end to end": each(0, ranges.size, are_in_order),
        "the stored answers are right": for_any(
            INT, lambda i: Implies(known.has(i), known[i] == v.distance(i))
        ),
        **_are_rounded(v, v.labels),
    }


def _turns_left(v: View) -> ArithRef:
    return If(v.size == 1, v.ranges.size, 2 * (v.size - v.labels.size) - v.ranges.size)


def _cost(v: View, index: ArithRef | int) -> ArithRef:
    return If(And(v.knows_the_first, index == 0), 0, 1)


def _splits(v: View, first: ArithRef | int, last: ArithRef) -> ArithRef:
    return splits(v.table(), v.alpha, first, last)


def _pays_for_each_split(v: View) -> dict[str, BoolRef]:
    """`spent(i)` counts the splits that are made before the range that starts at i comes up."""
    ranges, known, end = v.ranges, v.distance_at, v.size - 1
    first, last = ranges[ranges.size - 1]
    due = If(known.has(first), 0, _cost(v, first)) + If(known.has(last) | (first == last), 0, 1)
    allowed = _cost(v, 0) + If(end > 0, 1, 0) + v.spent(v.labels.size)
    return {
        "only the top range has an end to ask": each(
            0, ranges.size - 1, lambda i: known.has(ranges[i][1])
        ),
        "the splits add up": (v.spent(end) == _splits(v, 0, end))
        & ranges.every(lambda ends: v.spent(ends[1]) == v.spent(ends[0]) + _splits(v, *ends)),
        "each split costs one query": v.asked.ask + If(ranges.size > 0, due, 0) <= allowed,
    }


def _spent_after(v: View) -> object:
    if not hasattr(v, "middle"):
        return v.spent
    before, half = v.spent(v.first) + 1, _splits(v, v.first, v.middle)
    return lambda i: If(i == v.first, before, If(i == v.middle, before + half, v.spent(i)))


_ASK = Function([INT], REAL, lambda v, i: v.distance(i), lambda v, i: below(v.size, i), cost=_cost)

LABEL_RANGES = Contract(
    takes={"ask": _ASK, "size": INT, "alpha": REAL},
    ghosts={"distance": MapOf(INT, REAL), "knows_the_first": BOOL},
    requires=lambda v: {
        "the size is not negative": v.size >= If(v.knows_the_first, 1, 0),
        "alpha is not negative": v.alpha >= 0,
        "distances are from 0 to 1": each(0, v.size, lambda i: between(0, v.distance(i), 1)),
        "they are sorted": is_sorted(Seq(v.size, v.distance), lambda distance: distance),
    },
    returns=SequenceOf(REAL),
    ensures=lambda v: {
        "each index has a label": v.result.size == v.size,
        **_are_rounded(v, v.result),
        "the queries are within the sum over levels": v.asked.ask
        <= splitting_cost(v.size, v.alpha) - If(v.knows_the_first, 1, 0),
    },
    let={"table": lambda v: tabulate("distances", [], Int("i"), v.distance(Int("i")))},
    locals={"labels": ListOf(REAL), "distance_at": DictOf(INT, REAL)},
    loops={
        "while": Loop(
            lambda v: _covers_the_rest(v) | _pays_for_each_split(v),
            _turns_left,
            ghosts={
                "spent": Ghost(
                    INDICES,
                    lambda v: lambda i: If(i == 0, 0, _splits(v, 0, v.size - 1)),
                    _spent_after,
                )
            },
            before=lambda v: [splits.at(v.table(), v.alpha, 0, 0)],
            by=lambda v: [
                splits.at(v.table(), v.alpha, v.first, v.last),
                *map(v.table.at, (v.first, v.last)),
            ],
        )
    },
    by=lambda v: [
        splits_are_few(v.table(), v.alpha, v.size),
        splitting_cost.at(0, v.alpha),
        v.table.everywhere,
    ],
)


def is_the_last_answer(labels: Seq, index: ArithRef, count: ArithRef, answer: ArithRef) -> BoolRef:
    """The label at `index`, which is asked about `count` times. The first is known unasked."""
    is_answered = Or(index == 0, count == 1)
    return And(count <= 1, labels[index] == If(is_answered, answer, labels[index - 1]))


def _follows_one_index(v: View) -> dict[str, BoolRef]:
    watched, is_known = v.watched, v.distance_at.has(v.watched)
    is_right = is_the_last_answer(v.labels, watched, v.asked.ask, v.distance(watched))
    return {
        "it is asked once, or not yet": v.asked.ask == If(is_known & (watched > 0), 1, 0),
        "nothing inside a range is asked": v.ranges.every(
            lambda ends: Not(And(ends[0] < watched, watched < ends[1], is_known))
        ),
        "its label is the last answer": Implies(below(v.labels.size, watched), is_right),
    }


#: A second contract, which counts the queries about one index, `watched`.
LABEL_RANGES_AT_ONE_INDEX = Contract(
    takes={
        **LABEL_RANGES.takes,
        "ask": replace(_ASK, cost=lambda v, i: If((i == v.watched) & (i > 0), 1, 0)),
    },
    ghosts={**LABEL_RANGES.ghosts, "watched": INT},
    requires=lambda v: {**LABEL_RANGES.requires(v), "it is an index": below(v.size, v.watched)},
    returns=SequenceOf(REAL),
    ensures=lambda v: {
        "each index has a label": v.result.size == v.size,
        "its label is the last answer": is_the_last_answer(
            v.result, v.watched, v.asked.ask, v.distance(v.watched)
        ),
    },
    locals=LABEL_RANGES.locals,
    loops={"while": Loop(lambda v: _covers_the_rest(v) | _follows_one_index(v), _turns_left)},
)


def along_the_ordering(v: View) -> dict[str, object]:
    """The ghosts for `label_ordering`'s call of `label_ranges`."""
    return {"distance": lambda i: v.metric(v.ordered[0], v.ordered[i]), "knows_the_first": True}


def labels_everyone(v: View, individuals: Seq, representatives: Seq) -> dict[str, BoolRef]:
    labels = v.result.labels

    def is_a_pair(r: ExprRef, u: ExprRef) -> BoolRef:
        return labels.has(r) & labels[r].has(u)

    return {
        "each representative labels everyone": representatives.every(
            lambda r: labels.has(r) & individuals.every(labels[r].has)
        ),
        "no one else gives labels": for_any(
            INDIVIDUAL, lambda r: Implies(labels.has(r), representatives.has(r))
        ),
        "no one else has a label": for_any(
            INDIVIDUAL, lambda r, u: Implies(is_a_pair(r, u), individuals.has(u))
        ),
    }


def is_labelled(v: View, individuals: Seq, representatives: Seq) -> dict[str, BoolRef]:
    """What Algorithms 1, 4 and 5 each promise of their result."""
    labels, metric = v.result.labels, v.metric

    def is_rounded(r: ExprRef, u: ExprRef) -> BoolRef:
        holds = is_rounded_by_at_most(labels[r][u], metric(r, u), v.alpha)
        return Implies(labels.has(r) & labels[r].has(u), holds)

    def keeps_order(r: ExprRef, u: ExprRef, w: ExprRef) -> BoolRef:
        are_labelled = And(labels.has(r), labels[r].has(u), labels[r].has(w))
        return Implies(are_labelled & (metric(r, u) < metric(r, w)), labels[r][u] <= labels[r][w])

    return {
        "it reports its alpha": v.result.alpha == v.alpha,
        **labels_everyone(v, individuals, representatives),
        "each label is rounded down by at most alpha": for_any(INDIVIDUAL, is_rounded),
        "the nearer of two has no larger a label": for_any(INDIVIDUAL, keeps_order),
    }


def is_an_ordering(v: View, ordering: Seq) -> BoolRef:
    """It is consistent with its first member."""
    return is_a_set(ordering) & is_sorted(ordering, partial(v.metric, ordering[0]))


def real_query_bound(size: ArithRef, alpha: ArithRef) -> ArithRef:
    """The spec's function of this name."""
    return splitting_cost(size, alpha) - 1


LABEL_ORDERING = Contract(
    takes={
        "arbiter": Object(distance=REAL_QUERY),
        "ordering": IterableOf(INDIVIDUAL),
        "alpha": REAL,
    },
    ghosts={"metric": METRIC},
    requires=lambda v: {
        **distances(v),
        **unit_alpha(v.alpha),
        "the ordering is consistent": is_an_ordering(v, v.ordering),
    },
    returns=LEARNED,
    ensures=lambda v: {
        **is_labelled(v, v.ordering, Seq.of(v.ordering[0])),
        "real queries are few": v.asked.distance <= real_query_bound(v.ordering.size, v.alpha),
    },
    calls={"distinct": Call(DISTINCT), "label_ranges": Call(LABEL_RANGES, along_the_ordering)},
)

ORDER_THEN_LABEL = Contract(
    takes={
        **ORDER_BY_DISTANCE.takes,
        "arbiter": Object(distance=REAL_QUERY, is_closer=TRIPLET_QUERY),
        "alpha": REAL,
    },
    ghosts=ORDER_BY_DISTANCE.ghosts,
    requires=lambda v: {**ORDER_BY_DISTANCE.requires(v), **unit_alpha(v.alpha)},
    returns=LEARNED,
    ensures=lambda v: {
        **is_labelled(v, v.individuals, Seq.of(v.representative)),
        "real queries are few": v.asked.distance <= real_query_bound(v.individuals.size, v.alpha),
        **triplets_are_within_bound(v, v.anchor == v.representative, v.individuals.size),
    },
    calls={"order_by_distance": Call(ORDER_BY_DISTANCE), "label_ordering": Call(LABEL_ORDERING)},
)
