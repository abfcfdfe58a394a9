"""Choices made for the caller: the order of individuals, the representatives and the width."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

from submetric.ruler._advice import TUNE, Profile
from submetric_spec.logic import Number, T

Item = TypeVar("Item")

MOST_REPRESENTATIVES = 64


def scattered(items: Sequence[Item]) -> list[Item]:
    """In steps of the golden ratio. Sorted individuals would each lie beyond the last mark.

    >>> scattered(range(8))
    [0, 5, 2, 7, 4, 1, 6, 3]
    """
    return [items[i] for i in sorted(range(len(items)), key=golden)]


def golden(index: int) -> int:
    """The fractional part of `index` times the golden ratio, in units of 2^-32."""
    return index * 2_654_435_769 % 2**32


def next_representative(profiles: Mapping[T, Profile], chosen: Sequence[T]) -> T:
    """Whoever seems farthest from the nearest representative."""
    taken = set(chosen)
    b = TUNE.get("b", 0)
    return max(
        (u for u in profiles if u not in taken),
        key=lambda u: min(profiles[u]) + b * sum(profiles[u]) / len(profiles[u]),
    )


def affordable_width(questions_each: Fraction) -> Number:
    """More questions for each person buy both narrower intervals and more representatives."""
    return TUNE.get("alpha", 0.1)
