"""Ordering individuals by their distance from a representative."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from submetric._arguments import universe
from submetric.arbiters import CheckedComparisons, TripletArbiter
from submetric_spec.logic import T

Item = TypeVar("Item")


def order_by_distance(
    arbiter: TripletArbiter[T], individuals: Iterable[T], representative: T
) -> list[T]:
    """Sort individuals by distance from the representative, using triplet queries only.

    Ilvento, Algorithm 3, repaired. The representative comes first, and ties keep their input order.

    >>> from submetric import ExactArbiter
    >>> order_by_distance(ExactArbiter(lambda a, b: abs(a - b) / 8), [7, 1, 4, 5], 4)
    [4, 5, 7, 1]
    """
    everyone, _ = universe(individuals, [representative])
    is_closer = partial(CheckedComparisons[T](arbiter).is_closer, representative)
    others: list[T] = []
    for individual in everyone:
        if individual != representative:
            binary_insert(others, individual, is_closer)
    return [representative, *others]


def binary_insert(ordered: list[Item], item: Item, is_before: Callable[[Item, Item], bool]) -> None:
    """Insert `item` in order, after any ties. The BinaryInsert of Algorithms 3 and 5."""
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) // 2
        if is_before(item, ordered[middle]):
            high = middle
        else:
            low = middle + 1
    ordered[low:low] = [item]  # shifts the tail twice as fast as list.insert
