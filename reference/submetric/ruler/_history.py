"""The questions and answers so far, and which questions they and the budget still allow."""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from typing import Generic

from submetric._arguments import whole_number
from submetric.relaxed_arbiters import CLOSER, FARTHER, TOO_CLOSE
from submetric.ruler.questions import Answer, Contradiction, Pair, Question
from submetric_spec.logic import Number, T

_REAL_SHARE = 20  # at most one in so many questions of a budget is real
_MOST_MARKS = 400  # that are made only to serve later comparisons
_STALLS = 3  # questions about one distance that may be skipped or too close to call
_MOST_SKIPS = 6  # an individual's skips, less 3 for each answer, at which it is avoided


class History(Generic[T]):
    def __init__(self, budget: int | None) -> None:
        self.budget = None if budget is None else whole_number("budget", budget, least=0)
        self.answers: list[tuple[Question[T], Answer]] = []
        self.indices: dict[Question[T], list[int]] = {}  # of each question's answers
        self.real_queries = 0
        self.avoided: set[T] = set()  # individuals whom the arbiter keeps skipping
        self._skips: Counter[T] = Counter()
        # For each distance, which is a pair in either order:
        self.questions_about: Counter[frozenset[T]] = Counter()
        self.stalls: Counter[frozenset[T]] = Counter()
        self.compared_with: dict[frozenset[T], set[Pair[T]]] = {}

    def add(self, question: Question[T], answer: Answer) -> int:
        """Returns the answer's index."""
        if not self.has(question):
            self._count(question, answer)
        index = len(self.answers)
        self.answers.append((question, answer))
        self.indices.setdefault(question, []).append(index)
        self.real_queries += question.kind == "real"
        return index

    def has(self, question: Question[T]) -> bool:
        return question in self.indices

    def reversals(self) -> Iterator[Contradiction[T]]:
        """The comparisons that were answered both ways."""
        for question, indices in self.indices.items():
            answers = (self.answers[index][1] for index in indices)
            if question.kind != "real" and set(answers) >= {CLOSER, FARTHER}:
                reason = "a repeat was answered the other way"
                yield Contradiction(reason, question.individuals, tuple(indices), 1)

    def is_spent(self) -> bool:
        return self.budget is not None and len(self.answers) >= self.budget

    def has_real_queries_left(self) -> bool:
        return self.budget is None or self.real_queries < self.budget // _REAL_SHARE

    def has_used_less_than(self, tenths: int, alpha: Number, marks_per_alpha: int) -> bool:
        """Whether fewer than so many tenths of the allowed real queries have been asked.

        With no budget, `marks_per_alpha` are allowed for each stretch of the scale `alpha` long.
        """
        if self.budget is None:
            return bool(10 * self.real_queries * alpha < tenths * marks_per_alpha)
        return 10 * self.real_queries < tenths * (self.budget // _REAL_SHARE)

    def wants_mark(self, pair: Pair[T], alpha: Number, marks_per_alpha: int) -> bool:
        """Early on, one question in three is real, since each mark saves later comparisons."""
        is_due = self.real_queries < _MOST_MARKS and 3 * self.real_queries < len(self.answers)
        is_possible = (
            is_due and not self.questions_about[frozenset(pair)] and self.allows_real(pair)
        )
        return is_possible and self.has_used_less_than(7, alpha, marks_per_alpha)

    def is_stalled(self, pair: Pair[T]) -> bool:
        return self.stalls[frozenset(pair)] >= _STALLS

    def allows_comparison(self, question: Question[T]) -> bool:
        first, second = question.pairs
        is_new = set(first) != set(second) and not self.has(question)
        return is_new and self.avoided.isdisjoint((*first, *second))

    def allows_real(self, pair: Pair[T]) -> bool:
        r, u = pair
        is_new = not (self.has(Question((r, u))) or self.has(Question((u, r))))
        return is_new and self.has_real_queries_left()

    def _count(self, question: Question[T], answer: Answer) -> None:
        is_stall = answer is None or (question.kind != "real" and answer == TOO_CLOSE)
        for pair in question.pairs:
            self.questions_about[frozenset(pair)] += 1
            self.stalls[frozenset(pair)] += is_stall
        for u in question.individuals:
            self._skips[u] += 1 if answer is None else -3
            (self.avoided.add if self._skips[u] >= _MOST_SKIPS else self.avoided.discard)(u)
        for pair, other in permutations(question.pairs, 2):
            self.compared_with.setdefault(frozenset(pair), set()).add(other)
