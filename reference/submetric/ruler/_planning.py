"""Choices made for the caller: the order of individuals, the representatives and the width.

The constants were tuned on four families of metrics. No bound rests on them.
"""

from collections.abc import Mapping, Sequence

from submetric.ruler.bounds import Interval
from submetric_spec.logic import Number, T

MOST_REPRESENTATIVES = 64  # that the ruler chooses; the work for each grows with their number


def scattered(individuals: Sequence[T]) -> list[T]:
    """In steps of the golden ratio. Sorted individuals would each lie beyond the last mark.

    >>> scattered(range(8))
    [0, 5, 2, 7, 4, 1, 6, 3]
    """
    return [individuals[i] for i in sorted(range(len(individuals)), key=golden)]


def golden(index: int) -> int:
    """The fractional part of `index` times the golden ratio, in units of 2^-32."""
    return index * 2_654_435_769 % 2**32


def most_remote(candidates: Mapping[T, Sequence[Interval]]) -> T:
    """Whoever is far from the nearest representative, and from all of them on average."""

    def remoteness(u: T) -> Number:
        doubled = [low + high for low, high in candidates[u]]
        return min(doubled) + sum(doubled) / len(doubled)

    return max(candidates, key=remoteness)


def affordable_width(questions_each: float) -> float:
    """Up to 30 questions for each individual, more representatives beat narrower intervals."""
    return max(0.01, 3 / max(30, questions_each))
