"""Groups with known metrics, and the unknown similarity across them."""

from collections.abc import Callable, Collection, Hashable
from itertools import combinations, permutations
from typing import TypeAlias, TypeVar

from submetric_spec.logic import Distance, Number, T, all_of
from submetric_spec.metrics import is_triangle

#: An element of a second group, whose features need not match the first's.
U = TypeVar("U", bound=Hashable)

#: sigma, for one ordered pair of groups. The smaller it is, the more alike the two are.
Across: TypeAlias = Callable[[T, U], Number]


def is_group_metric(metric: Distance[T], elements: Collection[T]) -> bool:
    """A pseudometric of any scale: distinct elements may be at distance 0, or beyond 1."""
    return (
        all_of(metric(u, u) == 0 for u in elements)
        & all_of(
            (metric(u, v) == metric(v, u)) & (metric(u, v) >= 0)
            for u, v in combinations(elements, 2)
        )
        & all_of(
            is_triangle(metric(u, v), metric(u, w), metric(v, w))
            for u, v, w in combinations(elements, 3)
        )
    )


def satisfies_m1(
    sigma: Across[T, U], first_metric: Distance[T], first: Collection[T], second: Collection[U]
) -> bool:
    """Moving within the first group changes sigma by no more than the distance moved.

    >>> satisfies_m1(lambda x, y: 2 * x + y, lambda x, z: abs(x - z), [0, 1], [0, 1])
    False
    """
    return all_of(
        sigma(x, y) <= first_metric(x, z) + sigma(z, y)
        for x, z in permutations(first, 2)
        for y in second
    )


def satisfies_m2(
    sigma: Across[T, U], second_metric: Distance[U], first: Collection[T], second: Collection[U]
) -> bool:
    """Moving within the second group changes sigma by no more than the distance moved.

    >>> satisfies_m2(lambda x, y: 2 * x + y, lambda z, y: abs(z - y), [0, 1], [0, 1])
    True
    """
    return all_of(
        sigma(x, y) <= sigma(x, z) + second_metric(z, y)
        for y, z in permutations(second, 2)
        for x in first
    )


def is_similarity(
    sigma: Across[T, U],
    first_metric: Distance[T],
    second_metric: Distance[U],
    first: Collection[T],
    second: Collection[U],
) -> bool:
    """Never negative, with properties M1 and M2."""
    return (
        all_of(sigma(x, y) >= 0 for x in first for y in second)
        & satisfies_m1(sigma, first_metric, first, second)
        & satisfies_m2(sigma, second_metric, first, second)
    )
