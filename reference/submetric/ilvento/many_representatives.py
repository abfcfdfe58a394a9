"""Merging several representatives' orderings, so that one labelling serves them all."""

from collections.abc import Iterable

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
    lists = _listed(orderings)
    waiting: list[tuple[int, int]] = []  # where each ordering's nearest unmerged pair is, sorted

    def pair_at(row: int, column: int) -> tuple[T, T]:
        return lists[row][0], lists[row][column]

    def is_before(new: tuple[int, int], old: tuple[int, int]) -> bool:
        return arbiter.is_closer_pair(*pair_at(*new), *pair_at(*old))

    def refill(row: int, column: int) -> None:
        if column < len(lists[row]):
            binary_insert(waiting, (row, column), is_before)

    for row in range(len(lists)):
        refill(row, 1)
    merged = []
    while waiting:
        row, column = waiting.pop(0)
        merged.append(pair_at(row, column))
        refill(row, column + 1)
    return merged


def _listed(orderings: Iterable[Iterable[T]]) -> list[list[T]]:
    lists = [distinct("an ordering", ordering) for ordering in orderings]
    distinct("representatives", (ordering[0] for ordering in lists))
    return lists


def _same_universe(orderings: Iterable[Iterable[T]]) -> list[list[T]]:
    lists = _listed(orderings)
    everyone = set(lists[0])
    for ordering in lists:
        if set(ordering) != everyone:
            stray = everyone.symmetric_difference(ordering).pop()
            raise ValueError(f"{stray!r} is in some orderings only; each must list everyone")
    return lists
