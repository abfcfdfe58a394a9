"""Exact probabilities of events that depend only on the set of individuals in a sample."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from submetric_spec.logic import Number


def probability_of_drawing_exactly(weights: Sequence[Number], draws: int) -> Fraction:
    """The probability that just the individuals of these weights are drawn: inclusion-exclusion."""
    parts = (part for size in range(len(weights) + 1) for part in combinations(weights, size))
    return Fraction(sum((-1) ** (len(weights) - len(p)) * Fraction(sum(p)) ** draws for p in parts))


def supports(weights: Sequence[Number], draws: int) -> Iterator[tuple[tuple[int, ...], Fraction]]:
    """Each set of individuals that the draws can hit, with its probability.

    >>> [(hit, str(probability)) for hit, probability in supports([0.5, 0.5], 3)]
    [((0,), '1/8'), ((1,), '1/8'), ((0, 1), '3/4')]
    """
    for size in range(1, min(len(weights), draws) + 1):
        for hit in combinations(range(len(weights)), size):
            yield hit, probability_of_drawing_exactly([weights[u] for u in hit], draws)
