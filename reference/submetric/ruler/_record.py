"""The record of questions and answers, and what it leaves a ruler free to ask."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import Generic

from submetric._arguments import whole_number
from submetric.relaxed_arbiters import CLOSER, FARTHER, TOO_CLOSE
from submetric.ruler.questions import Answer, Contradiction, Pair, Question
from submetric_spec.logic import T

REAL_SHARE = 20  # at most one in so many questions of a budget is real
_STALLS = 3  # comparisons for one distance that may be skipped or too close to call
_SHUNNED = 6  # an individual's skips, less 3 for each answer, at which it is left alone


class Record(Generic[T]):
    def __init__(self, budget: int | None) -> None:
        self._budget = None if budget is None else whole_number("budget", budget, least=0)
        self._answers: list[tuple[Question[T], Answer]] = []
        self._asked: dict[Question[T], list[int]] = {}
        self._about: Counter[frozenset[T]] = Counter()  # questions about each distance
        self._stalls: Counter[frozenset[T]] = Counter()  # those skipped or too close to call
        self._skips: Counter[T] = Counter()
        self._shunned: set[T] = set()
        self._rivals: dict[frozenset[T], set[Pair[T]]] = {}  # compared with each distance
        self._reals = 0

    @property
    def answers(self) -> Sequence[tuple[Question[T], Answer]]:
        """The record. Giving it to a new ruler's `record` restores this one's state."""
        return self._answers

    @property
    def budget(self) -> int | None:
        """The most questions that it will ask. To raise it, replay the answers to a new ruler."""
        return self._budget

    def is_repeat(self, question: Question[T]) -> bool:
        """Whether it is in the record already."""
        return question in self._asked

    def _write(self, question: Question[T], answer: Answer) -> int:
        """Gives the answer's place."""
        if not self.is_repeat(question):
            self._count(question, answer)
        place = len(self._answers)
        self._answers.append((question, answer))
        self._asked.setdefault(question, []).append(place)
        self._reals += question.second is None
        return place

    def _count(self, question: Question[T], answer: Answer) -> None:
        stalled = answer is None or (question.second is not None and answer == TOO_CLOSE)
        for pair in question.pairs:
            self._about[frozenset(pair)] += 1
            self._stalls[frozenset(pair)] += stalled
        for u in {u for pair in question.pairs for u in pair}:
            self._skips[u] += 1 if answer is None else -3
            (self._shunned.add if self._skips[u] >= _SHUNNED else self._shunned.discard)(u)
        for pair, rival in permutations(question.pairs, 2):
            self._rivals.setdefault(frozenset(pair), set()).add(rival)

    def _reversals(self) -> Iterator[Contradiction[T]]:
        for (first, second), places in self._asked.items():
            if second and {self._answers[place][1] for place in places} >= {CLOSER, FARTHER}:
                people = tuple(dict.fromkeys(first + second))
                yield Contradiction("a repeat was answered the other way", people, (*places,), 1)

    def _is_stalled(self, pair: Pair[T]) -> bool:
        return self._stalls[frozenset(pair)] >= _STALLS

    def _is_shunned(self, people: Iterable[T]) -> bool:
        return not self._shunned.isdisjoint(people)

    def _may_compare(self, question: Question[T]) -> bool:
        first, second = question.pairs
        is_new = set(first) != set(second) and not self.is_repeat(question)
        return is_new and not self._is_shunned((*first, *second))

    def _may_ask_real(self, pair: Pair[T]) -> bool:
        r, u = pair
        is_new = not (self.is_repeat(Question((r, u))) or self.is_repeat(Question((u, r))))
        return is_new and self._has_reals()

    def _has_reals(self) -> bool:
        return self._budget is None or self._reals < self._budget // REAL_SHARE
