"""The marks on the ruler: pairs whose distance the arbiter gave as a number."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Generic, NamedTuple

from submetric.ruler.questions import Pair
from submetric_spec.logic import Number, T


class Mark(NamedTuple, Generic[T]):
    value: Number
    pair: Pair[T]


class Marks(Generic[T]):
    """The marks, sorted by distance."""

    def __init__(self) -> None:
        self._marks: list[Mark[T]] = []
        self._values: list[Number] = []

    def add(self, value: Number, pair: Pair[T]) -> None:
        index = bisect_right(self._values, value)
        self._values.insert(index, value)
        self._marks.insert(index, Mark(value, pair))

    def remove(self, value: Number, pair: Pair[T]) -> None:
        index = self._marks.index(Mark(value, pair), bisect_left(self._values, value))
        del self._values[index], self._marks[index]

    def between(self, low: Number, high: Number) -> list[Mark[T]]:
        """Those strictly above `low` and strictly below `high`."""
        return self._marks[bisect_right(self._values, low) : bisect_left(self._values, high)]

    def at(self, value: Number) -> list[Mark[T]]:
        return self._marks[bisect_left(self._values, value) : bisect_right(self._values, value)]

    def either_side(
        self, aim: Number, low: Number, high: Number
    ) -> tuple[Iterator[Mark[T]], Iterator[Mark[T]]]:
        """Those from `low` to `high`: downward from `aim`, and upward."""
        start, stop = bisect_left(self._values, low), bisect_right(self._values, high)
        middle = bisect_left(self._values, aim, start, max(start, stop))
        at = self._marks.__getitem__
        return map(at, range(middle - 1, start - 1, -1)), map(at, range(middle, stop))
