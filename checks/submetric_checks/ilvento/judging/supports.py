"""Exact chances for anything that depends only on which individuals a sample holds."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from submetric_spec.logic import Number


def chance_of_hitting_just(weights: Sequence[Number], draws: int) -> Fraction:
    """That the draws hit each individual of these weights and no other: inclusion and exclusion."""
    parts = (part for size in range(len(weights) + 1) for part in combinations(weights, size))
    return Fraction(sum((-1) ** (len(weights) - len(p)) * Fraction(sum(p)) ** draws for p in parts))


def supports(weights: Sequence[Number], draws: int) -> Iterator[tuple[tuple[int, ...], Fraction]]:
    """Each set of individuals that the draws can hit, with its chance.

    >>> [(hit, str(chance)) for hit, chance in supports([0.5, 0.5], 3)]
    [((0,), '1/8'), ((1,), '1/8'), ((0, 1), '3/4')]
    """
    for size in range(1, min(len(weights), draws) + 1):
        for hit in combinations(range(len(weights)), size):
            yield hit, chance_of_hitting_just([weights[u] for u in hit], draws)
