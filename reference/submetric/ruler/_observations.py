"""The answers of an arbiter who errs, grouped by the distance that each is about."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations
from statistics import fmean
from typing import Generic

from submetric.relaxed_arbiters import CLOSER, FARTHER, TOO_CLOSE
from submetric.ruler._likelihood import Observation, Says, worst_disagreement
from submetric.ruler._marks import Mark, Marks
from submetric.ruler.bounds import PairBounds, narrowed
from submetric.ruler.errors import Errors
from submetric.ruler.questions import Contradiction, Pair, Question
from submetric_spec.logic import Number, T

_FORWARD = {CLOSER: Says.BELOW, FARTHER: Says.NOT_BELOW, TOO_CLOSE: Says.NEAR}
_BACKWARD = {CLOSER: Says.ABOVE, FARTHER: Says.NOT_ABOVE, TOO_CLOSE: Says.NEAR}


class Observations(Generic[T]):
    """It keeps `marks` up to date: each is the mean of the numbers given for it."""

    def __init__(self, marks: Marks[T]) -> None:
        self._marks = marks
        self._by_distance: dict[frozenset[T], tuple[Pair[T], list[Observation]]] = {}
        self._numbers: dict[frozenset[T], tuple[Mark[T], tuple[int, ...]]] = {}  # with indices

    def __iter__(self) -> Iterator[tuple[Pair[T], list[Observation]]]:
        return iter(self._by_distance.values())

    def about(self, pair: Pair[T]) -> Sequence[Observation]:
        return self._by_distance.get(frozenset(pair), (pair, ()))[1]

    def is_mark(self, pair: Pair[T]) -> bool:
        return frozenset(pair) in self._numbers

    def mark_values(self) -> list[float]:
        return [float(mark.value) for mark, _ in self._numbers.values()]

    def indices(self, pairs: Iterable[Pair[T]]) -> tuple[int, ...]:
        observations = chain.from_iterable(map(self.about, pairs))
        return tuple(sorted({index for each in observations for index in each.indices}))

    def add(self, question: Question[T], answer: Number, index: int) -> Pair[T] | None:
        """Returns the pair that the answer is about, or None for a comparison with no mark."""
        pair, second = question.first, question.pairs[-1]
        if question.kind == "real":
            observation = Observation(Says.EQUALS, min(1.0, max(0.0, float(answer))), (index,))
            self._set_mark(pair, observation)
        elif self.is_mark(second):
            observation = self._against(second, _FORWARD[int(answer)], index)
        elif self.is_mark(pair):
            observation, pair = self._against(pair, _BACKWARD[int(answer)], index), second
        else:
            return None
        self._by_distance.setdefault(frozenset(pair), (pair, []))[1].append(observation)
        return pair

    def disagreements(self, errors: Errors) -> Iterator[Contradiction[T]]:
        """The worst for each distance, unless the noise explains it."""
        for pair, observations in self:
            size, indices = worst_disagreement(observations, errors.tie)
            if size > 5 * errors.noise:
                yield Contradiction("answers about one distance disagree", pair, indices, size)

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
                indices = self.indices([(r, s), (r, u), (s, u)])
                yield Contradiction("a triangle is broken", (r, s, u), indices, sizes[r, s])

    def _set_mark(self, pair: Pair[T], latest: Observation) -> None:
        if self.is_mark(pair):
            self._marks.remove(*self._numbers[frozenset(pair)][0])
        numbers = [each for each in [*self.about(pair), latest] if each.says is Says.EQUALS]
        mark = Mark(fmean([number.value for number in numbers]), pair)
        self._numbers[frozenset(pair)] = mark, tuple(number.indices[0] for number in numbers)
        self._marks.add(*mark)

    def _against(self, pair: Pair[T], says: Says, index: int) -> Observation:
        mark, indices = self._numbers[frozenset(pair)]
        return Observation(says, float(mark.value), (index, *indices))
