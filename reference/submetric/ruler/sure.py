"""The ruler for an arbiter who is never wrong. The claim is ext.ruler."""

from collections.abc import Iterable, Sequence
from typing import Generic

from submetric._arguments import require_unit_interval
from submetric.arbiters import Arbiter
from submetric.relaxed_arbiters import CLOSER, FARTHER, RelaxedArbiter
from submetric.ruler._history import History
from submetric.ruler._marks import Mark, Marks
from submetric.ruler._planning import affordable_width, require_goal, slack_for
from submetric.ruler._proved import ProvedIntervals, answers_behind
from submetric.ruler._schedule import Schedule
from submetric.ruler.bounds import PairBounds
from submetric.ruler.questions import (
    ROUNDING,
    Answer,
    Contradiction,
    Pair,
    Question,
    warn_of_contradictions,
)
from submetric_spec.logic import Number, T


class Ruler(Generic[T]):
    """Sure bounds from few questions, one question at a time.

    Give `representatives` and `alpha`, and every distance to a representative ends in an interval
    at most `alpha` wide, unless a question is skipped. Or give a `budget` of questions, of which at
    most a twentieth are real, and the ruler chooses whichever of the two is missing.

    Whenever the questions stop, every interval contains its true distance, if the arbiter
    answers from a pseudometric. For a relaxed arbiter, give its `alpha_h`; `alpha` must then be at
    least twice that. Without it, a number is taken as exact and TOO_CLOSE says nothing.

    >>> from submetric import ExactArbiter
    >>> ruler = Ruler(range(65), representatives=[0], alpha=1 / 8)
    >>> bounds = ruler.run(ExactArbiter(lambda a, b: abs(a - b) / 64))
    >>> bounds.lower(3, 42) <= 39 / 64 <= bounds.upper(3, 42)
    True
    """

    _patience = 6  # comparisons for one distance that may follow advice; then it bisects

    def __init__(
        self,
        individuals: Iterable[T],
        *,
        budget: int | None = None,
        representatives: Iterable[T] | None = None,
        alpha: Number | None = None,
        alpha_h: Number = 0,
    ) -> None:
        require_unit_interval("alpha_h", alpha_h)
        require_goal(budget, representatives, alpha)
        self._history = History[T](budget)
        self._schedule = Schedule(individuals, representatives, self._history)
        self.individuals = self._schedule.individuals
        self._alpha, self._marks = alpha, Marks[T]()
        if alpha is not None and alpha < 2 * alpha_h:
            raise ValueError(
                f"alpha must be at least 2 alpha_h = {2 * alpha_h}, the width that even a real "
                f"query leaves, not {alpha}"
            )
        self._alpha_h = alpha_h
        self._proved = ProvedIntervals[T]()
        self._propagated: ProvedIntervals[T] | None = None  # the cached result of `_propagate`
        self._early: list[tuple[Pair[T], Pair[T], int]] = []  # nearer, farther and index

    @property
    def answers(self) -> Sequence[tuple[Question[T], Answer]]:
        """The questions and answers so far. Recording them on a new ruler restores this one."""
        return self._history.answers

    @property
    def budget(self) -> int | None:
        """The most questions that it will ask. To raise it, replay the answers to a new ruler."""
        return self._history.budget

    @property
    def alpha(self) -> Number:
        """The width to which intervals are narrowed: as given, or as the budget allows."""
        if self._alpha is not None:
            return self._alpha
        return affordable_width((self.budget or 0) / len(self.individuals)) + 4 * self._alpha_h

    def next_question(self) -> Question[T] | None:
        """What to ask now, or None when all is measured or the budget is spent."""
        pair = None if self._history.is_spent() else self._advance()
        return None if pair is None else self._question(pair)

    def record(self, question: Question[T], answer: Answer) -> None:
        """Take in an answer, or None for a skip. Any question will do, not only the next one."""
        question, answer = self._schedule.checked(question, answer, margin=self._alpha_h)
        self._advance()
        for r, _ in question.pairs:
            self._add_representative(r)
        index = self._history.add(question, answer)
        if answer is not None:
            self._learn(question, answer, index)
        self._advance()

    def run(self, arbiter: Arbiter[T] | RelaxedArbiter[T]) -> PairBounds[T]:
        """Ask every remaining question. If the arbiter raises an error, no answer is lost."""
        while (question := self.next_question()) is not None:
            self.record(question, question.put_to(arbiter))
        if self.contradictions():
            warn_of_contradictions()
        return self.bounds()

    def is_repeat(self, question: Question[T]) -> bool:
        """Whether it is among the `answers` already."""
        return self._history.has(question)

    def questions_left(self) -> int:
        """A forecast from the pace so far. It is never more than the rest of the budget."""
        return 0 if self.next_question() is None else self._schedule.questions_left()

    def resolved(self) -> float:
        """The share of the scale that the bounds rule out for a pair, as a mean over a sample."""
        return self._schedule.resolved()

    def bounds(self) -> PairBounds[T]:
        """What the answers so far prove."""
        proved, rows = self._propagate(), self._schedule.representatives
        intervals = {r: {u: proved.interval((r, u)) for u in self.individuals} for r in rows}
        slack = slack_for(self.alpha, is_given=self._alpha is not None)
        return PairBounds(self.individuals, intervals, slack=slack)

    def reasons(self, u: T, v: T) -> list[int]:
        """The indices in `answers` of those that prove the upper bound on D(u, v)."""
        self._schedule.require_individuals(u, v)
        proved, representatives = self._propagate(), self._schedule.representatives
        routes = [(proved.ends((r, u))[1], proved.ends((r, v))[1]) for r in representatives]
        below_one = [(a, b) for a, b in routes if u != v and a.value + b.value < 1]
        best = min(below_one, key=lambda ends: ends[0].value + ends[1].value, default=())
        return list(answers_behind(*best))

    def contradictions(self, tolerance: Number = ROUNDING) -> list[Contradiction[T]]:
        """Answers that disagree by more than `tolerance`, the worst first.

        For each individual, only the worst broken triangle is listed. The ruler never asks what it
        can infer, so an empty list does not show that the arbiter is consistent.
        """
        conflicts = *self._propagate().conflicts, *self._history.reversals()
        found = [conflict for conflict in conflicts if conflict.size > tolerance]
        return sorted(found, key=lambda conflict: -conflict.size)

    # What the answers prove

    def _learn(self, question: Question[T], answer: Number, index: int) -> None:
        first, second = question.first, question.pairs[-1]
        proved, margin = self._proved, self._alpha_h
        self._propagated = None
        self._keep_if_early(question, answer, index)
        if question.kind == "real":
            proved.learn_range(first, answer - margin, answer + margin, index)
            self._marks.add(answer, first)
        elif answer == CLOSER:
            proved.learn_order(first, second, 0, index)
        elif answer == FARTHER:
            proved.learn_order(second, first, 0, index)
        elif margin > 0:
            proved.learn_order(first, second, margin, index)
            proved.learn_order(second, first, margin, index)

    def _keep_if_early(self, question: Question[T], answer: Number, index: int) -> None:
        """After an undo, a comparison may come before its mark exists. Keep it to apply later."""
        has_mark = any(self.is_repeat(Question(pair)) for pair in question.pairs)
        if question.kind != "real" and not has_mark:
            first, second = question.pairs
            if answer == CLOSER:
                self._early.append((first, second, index))
            elif answer == FARTHER:
                self._early.append((second, first, index))

    def _use_triangles(self, pair: Pair[T]) -> None:
        self._propagated = None
        self._proved.use_triangles(pair, self._schedule.earlier)

    def _add_representative(self, r: T) -> None:
        """Even a skipped question names its representative."""
        if r not in self._schedule.representatives:
            self._propagated = None
        self._schedule.add_representative(r)

    def _propagate(self) -> ProvedIntervals[T]:
        """A copy of the intervals, narrowed by the early comparisons and by every triangle."""
        if self._propagated is None:
            self._propagated = proved = self._proved.copy()
            refused = {index for conflict in proved.conflicts for index in conflict.answers}
            for near, far, index in self._early:
                if index not in refused:
                    proved.learn_order(near, far, 0, index)
            for u in dict.fromkeys([*self._schedule.representatives, *self.individuals]):
                others = [r for r in self._schedule.representatives if r != u]
                broken = [found for r in others for found in proved.use_triangles((r, u), others)]
                proved.conflicts += sorted(broken, key=lambda conflict: conflict.size)[-1:]
        return self._propagated

    # What to ask

    def _advance(self) -> Pair[T] | None:
        interval = self._proved.interval
        return self._schedule.advance(self._needs_question, interval, self._use_triangles)

    def _needs_question(self, pair: Pair[T]) -> bool:
        low, high = self._proved.interval(pair)
        if high - low <= self.alpha:
            return self._wants_number(pair)
        may_ask_real = self._history.allows_real(pair)
        return bool(may_ask_real or self._marks_inside(pair) or self._tie_test(pair))

    def _question(self, pair: Pair[T]) -> Question[T]:
        rows = self._schedule.row_count
        if self._wants_number(pair) or self._history.wants_mark(pair, self.alpha, rows):
            return Question(pair)
        if not (marks := self._marks_inside(pair)):
            return self._tie_test(pair) or Question(pair)
        is_patient = self._history.questions_about[frozenset(pair)] < self._patience
        advised = self._advised(pair, marks) if is_patient else None
        return Question(pair, (advised or marks[len(marks) // 2]).pair)

    def _advised(self, pair: Pair[T], marks: list[Mark[T]]) -> Mark[T] | None:
        (low, high), margin = self._proved.interval(pair), self._alpha_h
        width = self.alpha - 2 * margin
        return self._schedule.adviser.choose(pair[1], marks, low + margin, high - margin, width)

    def _wants_number(self, pair: Pair[T]) -> bool:
        """A real query between two representatives narrows everyone's triangles."""
        if not (pair[1] in self._schedule.earlier and self._history.allows_real(pair)):
            return False
        if not self._history.has_used_less_than(9, self.alpha, self._schedule.row_count):
            return False
        low, high = self._proved.interval(pair)
        return bool(high - low > 2 * self._alpha_h)

    def _marks_inside(self, pair: Pair[T]) -> list[Mark[T]]:
        """The marks with which a comparison would narrow the interval, whichever is closer."""
        if self._history.is_stalled(pair):
            return []
        low, high = self._proved.interval(pair)
        marks = self._marks.between(low + self._alpha_h, high - self._alpha_h)
        stalls = self._history.stalls[frozenset(pair)]
        has_unused_answers = stalls or self._proved.conflicts or self._early
        if has_unused_answers or self._alpha_h > 0:
            # The full test is slow, and there may be a mark for each individual.
            compared = {pair, *self._history.compared_with.get(frozenset(pair), ())}
            compared |= {(b, a) for a, b in compared}
            return [
                mark
                for mark in marks
                if not (self._history.avoided or mark.pair in compared)
                or self._may_compare(Question(pair, mark.pair))
            ]
        return marks  # each answer so far has put its mark outside

    def _may_compare(self, question: Question[T]) -> bool:
        """The distance between two representatives has a turn in the row of each."""
        (a, b), (x, y) = question.pairs
        swapped = Question((b, a), (x, y)), Question((a, b), (y, x))
        return self._history.allows_comparison(question) and not any(map(self.is_repeat, swapped))

    def _tie_test(self, pair: Pair[T]) -> Question[T] | None:
        """The distance may equal a mark at either end of its interval, which FARTHER would show."""
        if self._alpha_h > 0 or self._history.stalls[frozenset(pair)]:
            return None
        low, high = self._proved.interval(pair)
        for mark in self._marks.at(low)[:1]:
            if self._may_compare(question := Question(mark.pair, pair)):
                return question
        at_the_top = [Question(pair, mark.pair) for mark in self._marks.at(high)]
        return at_the_top[0] if at_the_top and all(map(self._may_compare, at_the_top)) else None
