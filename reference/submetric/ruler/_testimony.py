"""An erring arbiter's answers, filed as readings of the distances that they are about."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations
from statistics import fmean
from typing import Generic

from submetric.relaxed_arbiters import CLOSER, FARTHER, TOO_CLOSE
from submetric.ruler._evidence import Reading, Says, worst_disagreement
from submetric.ruler._marks import Mark, Marks
from submetric.ruler.bounds import PairBounds, narrowed
from submetric.ruler.errors import Errors
from submetric.ruler.questions import Contradiction, Pair, Question
from submetric_spec.logic import Number, T

_FORWARD = {CLOSER: Says.BELOW, FARTHER: Says.NOT_BELOW, TOO_CLOSE: Says.NEAR}
_BACKWARD = {CLOSER: Says.ABOVE, FARTHER: Says.NOT_ABOVE, TOO_CLOSE: Says.NEAR}


class Testimony(Generic[T]):
    """It keeps `marks` up to date: each stands at the mean of the numbers given for it."""

    def __init__(self, marks: Marks[T]) -> None:
        self._marks = marks
        self._readings: dict[frozenset[T], tuple[Pair[T], list[Reading]]] = {}
        self._numbers: dict[frozenset[T], tuple[Mark[T], tuple[int, ...]]] = {}  # with places

    def __iter__(self) -> Iterator[tuple[Pair[T], list[Reading]]]:
        return iter(self._readings.values())

    def about(self, pair: Pair[T]) -> Sequence[Reading]:
        return self._readings.get(frozenset(pair), (pair, ()))[1]

    def is_mark(self, pair: Pair[T]) -> bool:
        return frozenset(pair) in self._numbers

    def mark_values(self) -> list[float]:
        return [float(mark.value) for mark, _ in self._numbers.values()]

    def places(self, pairs: Iterable[Pair[T]]) -> tuple[int, ...]:
        readings = chain.from_iterable(map(self.about, pairs))
        return tuple(sorted({place for reading in readings for place in reading.places}))

    def hear(self, question: Question[T], answer: Number, place: int) -> Pair[T] | None:
        """Gives the pair that the answer is about. A comparison with no mark says nothing."""
        pair, second = question
        if second is None:
            reading = Reading(Says.EQUALS, min(1.0, max(0.0, float(answer))), (place,))
            self._set_mark(pair, reading)
        elif self.is_mark(second):
            reading = self._against(second, _FORWARD[int(answer)], place)
        elif self.is_mark(pair):
            reading, pair = self._against(pair, _BACKWARD[int(answer)], place), second
        else:
            return None
        self._readings.setdefault(frozenset(pair), (pair, []))[1].append(reading)
        return pair

    def disagreements(self, errors: Errors) -> Iterator[Contradiction[T]]:
        """The worst for each distance, unless the noise explains it."""
        for pair, readings in self:
            size, places = worst_disagreement(readings, errors.tie)
            if size > 5 * errors.noise:
                yield Contradiction("answers about one distance disagree", pair, places, size)

    def broken_triangles(self, bounds: PairBounds[T]) -> Iterator[Contradiction[T]]:
        """The worst for each individual."""
        for u in bounds.individuals:
            known = {r: bounds.interval(r, u) for r in bounds.representatives if self.about((r, u))}
            sizes = {}
            for r, s in combinations(known, 2):
                low, high = narrowed(bounds.interval(r, s), known[r], known[s])
                if low > high:
                    sizes[r, s] = low - high
            if sizes:
                r, s = max(sizes, key=sizes.__getitem__)
                places = self.places([(r, s), (r, u), (s, u)])
                yield Contradiction("a triangle is broken", (r, s, u), places, sizes[r, s])

    def _set_mark(self, pair: Pair[T], latest: Reading) -> None:
        if self.is_mark(pair):
            self._marks.remove(*self._numbers[frozenset(pair)][0])
        given = [reading for reading in [*self.about(pair), latest] if reading.says is Says.EQUALS]
        mark = Mark(fmean([reading.value for reading in given]), pair)
        self._numbers[frozenset(pair)] = mark, tuple(reading.places[0] for reading in given)
        self._marks.add(*mark)

    def _against(self, pair: Pair[T], says: Says, place: int) -> Reading:
        mark, places = self._numbers[frozenset(pair)]
        return Reading(says, float(mark.value), (place, *places))
