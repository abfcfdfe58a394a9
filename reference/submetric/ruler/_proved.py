"""What answers that are never wrong prove about distances, with the proof of each bound."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeAlias

from submetric.ruler.bounds import Interval
from submetric.ruler.questions import Contradiction, Pair
from submetric_spec.logic import Number, T


class End(NamedTuple):
    """One end of an interval. It follows from its `premises`, and the answer at `answer_index`."""

    value: Number
    answer_index: int | None = None
    premises: tuple["End", ...] = ()


Ends: TypeAlias = tuple[End, End]
_UNKNOWN: Ends = End(0), End(1)
_ITSELF: Ends = End(0), End(0)


def answers_behind(*ends: End) -> tuple[int, ...]:
    """The indices of the answers from which these ends follow."""
    seen: dict[int, End] = {}
    waiting = list(ends)
    while waiting:
        if id(end := waiting.pop()) not in seen:
            seen[id(end)] = end
            waiting += end.premises
    return tuple(
        sorted({end.answer_index for end in seen.values() if end.answer_index is not None})
    )


def by_triangle(known: Ends, one: Ends, other: Ends) -> Ends:
    """One side of a triangle, narrowed by the other two."""
    low, high = known
    for longer, shorter in ((one[0], other[1]), (other[0], one[1])):
        if longer.value - shorter.value > low.value:
            low = End(longer.value - shorter.value, None, (longer, shorter))
    if one[1].value + other[1].value < high.value:
        high = End(one[1].value + other[1].value, None, (one[1], other[1]))
    return low, high


class ProvedIntervals(Generic[T]):
    """An interval for each pair. A step that would empty one is listed in `conflicts` instead."""

    def __init__(self) -> None:
        self._ends: defaultdict[T, dict[T, Ends]] = defaultdict(dict)
        self.conflicts: list[Contradiction[T]] = []

    def ends(self, pair: Pair[T]) -> Ends:
        a, b = pair
        return _ITSELF if a == b else self._ends[a].get(b, _UNKNOWN)

    def interval(self, pair: Pair[T]) -> Interval:
        low, high = self.ends(pair)
        return low.value, high.value

    def copy(self) -> "ProvedIntervals[T]":
        copied = self.__class__()
        copied._ends.update({a: dict(row) for a, row in self._ends.items()})
        copied.conflicts += self.conflicts
        return copied

    def learn_range(self, pair: Pair[T], least: Number, most: Number, index: int) -> None:
        """`least` <= D(pair) <= `most`. If that conflicts with the interval, it replaces it."""
        (low, high), new_low, new_high = self.ends(pair), End(least, index), End(most, index)
        for below, above in ((low, new_high), (new_low, high)):
            if below.value > above.value:
                self.conflicts.append(_conflict("a distance does not fit", pair, below, above))
                low, high = _UNKNOWN
        self._set(pair, max(new_low, low, key=_value), min(new_high, high, key=_value))

    def learn_order(self, near: Pair[T], far: Pair[T], margin: Number, index: int) -> None:
        """D(near) <= D(far) + `margin`."""
        (near_low, near_high), (far_low, far_high) = self.ends(near), self.ends(far)
        most = End(far_high.value + margin, index, (far_high,))
        least = End(near_low.value - margin, index, (near_low,))
        if near_low.value > most.value:
            people = (*near, *far)
            self.conflicts.append(_conflict("a comparison does not fit", people, near_low, most))
            return
        self._set(near, near_low, min(near_high, most, key=_value))
        self._set(far, max(far_low, least, key=_value), far_high)

    def use_triangles(self, pair: Pair[T], through: Iterable[T]) -> list[Contradiction[T]]:
        """Narrow the pair's interval by way of each third individual. Returns broken triangles."""
        (r, u), known, broken = pair, self.ends(pair), []
        from_r, from_u = self._ends[r], self._ends[u]
        for s in through:
            if s in from_r and s in from_u:
                low, high = by_triangle(known, from_r[s], from_u[s])
                if low.value > high.value:
                    broken.append(_conflict("a triangle is broken", (r, s, u), low, high))
                else:
                    known = low, high
        self._set(pair, *known)
        return broken

    def _set(self, pair: Pair[T], low: End, high: End) -> None:
        a, b = pair
        self._ends[a][b] = self._ends[b][a] = low, high


def _value(end: End) -> Number:
    return end.value


def _conflict(reason: str, people: tuple[T, ...], low: End, high: End) -> Contradiction[T]:
    named = tuple(dict.fromkeys(people))
    return Contradiction(reason, named, answers_behind(low, high), low.value - high.value)
