"""What a ruler's intervals and questions must satisfy."""

from collections.abc import Mapping
from typing import TypeAlias

from submetric_spec.logic import Distance, Number, T, all_of, between

Interval: TypeAlias = tuple[Number, Number]

#: For each representative, an interval for its distance to each individual.
Intervals: TypeAlias = Mapping[T, Mapping[T, Interval]]

#: In one distance's turn: the comparisons that may follow advice, and those that may be skipped or
#: too close to call.
PATIENCE, STALLS = 6, 3


def holds(interval: Interval, distance: Number) -> bool:
    low, high = interval
    return (low >= 0) & between(low, distance, high) & (high <= 1)


def intervals_hold(intervals: Intervals[T], metric: Distance[T]) -> bool:
    return all_of(holds(row[u], metric(r, u)) for r, row in intervals.items() for u in row)


def are_narrow(intervals: Intervals[T], alpha: Number) -> bool:
    return all_of(high - low <= alpha for row in intervals.values() for low, high in row.values())


def distances_to_measure(size: int, representatives: int) -> int:
    """One between two representatives counts once. It bounds the real queries.

    >>> distances_to_measure(10, 2)
    17
    """
    return representatives * (size - 1) - representatives * (representatives - 1) // 2


def most_comparisons(marks: int, may_stall: bool = False, patience: int = PATIENCE) -> int:
    """In one distance's turn, with so many real answers before it.

    After the advised ones, each comparison halves the marks inside the interval, or stalls. With
    no stall there may be one more, to test for a tie.

    >>> most_comparisons(7), most_comparisons(8), most_comparisons(8, may_stall=True)
    (10, 11, 13)
    """
    return patience + marks.bit_length() + (STALLS if may_stall else 1)


def is_within_budget(questions: int, real: int, budget: int) -> bool:
    """`questions` counts every kind, and skips too."""
    return (questions <= budget) & (20 * real <= budget)
