"""Merging several representatives' orderings, so that one labelling serves them all."""

from collections.abc import Iterable
from itertools import islice

from submetric._arguments import distinct, require_unit_interval, universe
from submetric.arbiters import Arbiter, CheckedComparisons, QuadArbiter, ask_distance
from submetric.ilvento.labelling import label_ranges
from submetric.ilvento.merging import LabelledSubmetric
from submetric.ilvento.ordering import binary_insert, order_by_distance
from submetric_spec.logic import Number, T


def order_merge_label(
    arbiter: Arbiter[T], individuals: Iterable[T], representatives: Iterable[T], alpha: Number
) -> LabelledSubmetric[T]:
    """Learn D'_R: Algorithm 3 for each representative, then Algorithm 5. Ilvento, Theorem 15.

    >>> from submetric import ExactArbiter
    >>> order_merge_label(ExactArbiter(lambda a, b: abs(a - b) / 8), range(9), [4, 0], 0.125)(0, 8)
    1.0
    """
    require_unit_interval("alpha", alpha)
    everyone, chosen = universe(individuals, representatives)
    orderings = [order_by_distance(arbiter, everyone, representative) for representative in chosen]
    return label_orderings(arbiter, orderings, alpha)


def label_orderings(
    arbiter: Arbiter[T], orderings: Iterable[Iterable[T]], alpha: Number
) -> LabelledSubmetric[T]:
    """Label consistent orderings of the same individuals, each led by its representative, at once.

    Ilvento, Algorithm 5, repaired. It asks quad and real queries.

    >>> from submetric import ExactArbiter
    >>> label_orderings(ExactArbiter(lambda a, b: abs(a - b) / 4), [[0, 1, 4], [4, 1, 0]], 0).labels
    {0: {0: 0, 1: 0.25, 4: 1.0}, 4: {4: 0, 1: 0.75, 0: 1.0}}
    """
    require_unit_interval("alpha", alpha)
    lists = _same_universe(orderings)
    pairs = merge_orderings(arbiter, lists)
    values = label_ranges(lambda index: ask_distance(arbiter, *pairs[index]), len(pairs), alpha)
    labels: dict[T, dict[T, Number]] = {ordering[0]: {ordering[0]: 0} for ordering in lists}
    for (representative, individual), value in zip(pairs, values, strict=True):
        labels[representative][individual] = value
    return LabelledSubmetric(labels, alpha)


def merge_orderings(arbiter: QuadArbiter[T], orderings: Iterable[Iterable[T]]) -> list[tuple[T, T]]:
    """Sort all (representative, other individual) pairs by distance, using quad queries only.

    Ilvento, Algorithm 5's MergeOrderings, repaired.

    >>> from submetric import ExactArbiter
    >>> merge_orderings(ExactArbiter(lambda a, b: abs(a - b) / 4), [[0, 1, 4], [4, 1, 0]])
    [(0, 1), (4, 1), (0, 4), (4, 0)]
    """
    arbiter = CheckedComparisons(arbiter)
    remaining = {ordering[0]: iter(ordering[1:]) for ordering in _listed(orderings)}
    waiting: list[tuple[T, T]] = []  # the nearest unmerged pair of each ordering, sorted

    def refill(representative: T) -> None:
        for individual in islice(remaining[representative], 1):
            pair = representative, individual
            binary_insert(waiting, pair, lambda new, old: arbiter.is_closer_pair(*new, *old))

    for representative in remaining:
        refill(representative)
    merged = []
    while waiting:
        representative, individual = waiting.pop(0)
        merged.append((representative, individual))
        refill(representative)
    return merged


def _listed(orderings: Iterable[Iterable[T]]) -> list[list[T]]:
    lists = [distinct("an ordering", ordering) for ordering in orderings]
    distinct("representatives", (ordering[0] for ordering in lists))
    return lists


def _same_universe(orderings: Iterable[Iterable[T]]) -> list[list[T]]:
    lists = _listed(orderings)
    everyone = set(lists[0])
    for ordering in lists:
        for stray in everyone.symmetric_difference(ordering):
            raise ValueError(f"{stray!r} is in some orderings only; each must list everyone")
    return lists
