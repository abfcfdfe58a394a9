"""The ruler for an arbiter who is never wrong. The claim is ext.ruler."""

from collections.abc import Iterable

from submetric._arguments import require_unit_interval
from submetric.relaxed_arbiters import CLOSER, FARTHER
from submetric.ruler._ledger import Ledger, places_behind
from submetric.ruler._marks import Mark
from submetric.ruler._planning import affordable_width
from submetric.ruler._survey import Survey
from submetric.ruler.bounds import Interval, PairBounds
from submetric.ruler.questions import ROUNDING, Contradiction, Pair, Question
from submetric_spec.logic import Number, T


class Ruler(Survey[T]):
    """Sure bounds from few questions, one question at a time.

    Give `representatives` and `alpha`, and every distance to a representative ends in an interval
    at most `alpha` wide, unless a question is skipped. Or give a `budget` of questions, of which at
    most a twentieth are real, and the ruler chooses whichever of the two is missing.

    Whenever the questions stop, every interval holds its true distance, provided that the arbiter
    answers from a pseudometric. For a relaxed arbiter, give its `alpha_h`; `alpha` must then be at
    least twice that. Without it, a number is taken as exact and TOO_CLOSE says nothing.

    >>> from submetric import ExactArbiter
    >>> ruler = Ruler(range(65), representatives=[0], alpha=1 / 8)
    >>> bounds = ruler.run(ExactArbiter(lambda a, b: abs(a - b) / 64))
    >>> bounds.lower(3, 42) <= 39 / 64 <= bounds.upper(3, 42)
    True
    """

    _patience = 6  # comparisons for one distance, after which the marks are bisected unadvised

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
        super().__init__(individuals, budget, representatives, alpha)
        if alpha is not None and alpha < 2 * alpha_h:
            raise ValueError(
                f"alpha must be at least 2 alpha_h = {2 * alpha_h}, the width that even a real "
                f"query leaves, not {alpha}"
            )
        self._alpha_h = alpha_h
        self._ledger = Ledger[T]()
        self._closed: Ledger[T] | None = None
        self._early: list[tuple[Pair[T], Pair[T], int]] = []  # nearer, farther and place

    def bounds(self) -> PairBounds[T]:
        """What the answers so far prove."""
        ledger = self._close()
        intervals = {
            r: {u: _interval_in(ledger, (r, u)) for u in self.individuals} for r in self._named
        }
        return PairBounds(self.individuals, intervals, slack=self._slack())

    def reasons(self, u: T, v: T) -> list[int]:
        """The places in `answers` of those that prove the upper bound on D(u, v)."""
        self._require_known(u, v)
        ledger = self._close()
        routes = [(ledger.ends((r, u))[1], ledger.ends((r, v))[1]) for r in self._named]
        below_one = [(a, b) for a, b in routes if u != v and a.value + b.value < 1]
        best = min(below_one, key=lambda ends: ends[0].value + ends[1].value, default=())
        return list(places_behind(*best))

    def contradictions(self, tolerance: Number = ROUNDING) -> list[Contradiction[T]]:
        """Answers that miss each other by more than `tolerance`, the worst first.

        Each individual's broken triangles count once. The ruler never asks what it can infer, so
        an empty list does not show that the arbiter is consistent.
        """
        conflicts = *self._close().conflicts, *self._reversals()
        found = [conflict for conflict in conflicts if conflict.size > tolerance]
        return sorted(found, key=lambda conflict: -conflict.size)

    # What the answers prove

    def _learn(self, question: Question[T], answer: Number, place: int) -> None:
        (first, second), ledger, give = question, self._ledger, self._alpha_h
        self._closed = None
        self._keep_if_early(question, answer, place)
        if second is None:
            ledger.learn_range(first, answer - give, answer + give, place)
            self._marks.add(answer, first)
        elif answer == CLOSER:
            ledger.learn_order(first, second, 0, place)
        elif answer == FARTHER:
            ledger.learn_order(second, first, 0, place)
        elif give > 0:
            ledger.learn_order(first, second, give, place)
            ledger.learn_order(second, first, give, place)

    def _keep_if_early(self, question: Question[T], answer: Number, place: int) -> None:
        """A comparison that comes before its mark's number, as after an undo, is heard again."""
        first, second = question
        if second and not any(self.is_repeat(Question(pair)) for pair in question.pairs):
            if answer == CLOSER:
                self._early.append((first, second, place))
            elif answer == FARTHER:
                self._early.append((second, first, place))

    def _arrive(self, pair: Pair[T], earlier: list[T]) -> None:
        self._closed = None
        self._ledger.use_triangles(pair, earlier)

    def _adopt(self, r: T) -> None:
        if r not in self._named:  # even a skipped question names its representative
            self._closed = None
        super()._adopt(r)

    def _close(self) -> Ledger[T]:
        """The intervals, once each has heard from all the other representatives."""
        if self._closed is None:
            self._closed = closed = self._ledger.copy()
            refused = {place for conflict in closed.conflicts for place in conflict.answers}
            for near, far, place in self._early:
                if place not in refused:
                    closed.learn_order(near, far, 0, place)
            for u in dict.fromkeys([*self._named, *self.individuals]):
                others = [r for r in self._named if r != u]
                broken = [found for r in others for found in closed.use_triangles((r, u), others)]
                closed.conflicts += sorted(broken, key=lambda conflict: conflict.size)[-1:]
        return self._closed

    def _interval(self, pair: Pair[T]) -> Interval:
        return _interval_in(self._ledger, pair)

    # What to ask

    def _is_open(self, pair: Pair[T]) -> bool:
        low, high = self._interval(pair)
        if high - low <= self.alpha:
            return self._wants_number(pair)
        return bool(self._may_ask_real(pair) or self._marks_inside(pair) or self._tie_test(pair))

    def _question(self, pair: Pair[T]) -> Question[T]:
        if self._wants_number(pair) or self._wants_mark(pair):
            return Question(pair)
        if not (marks := self._marks_inside(pair)):
            return self._tie_test(pair) or Question(pair)
        is_patient = self._about[frozenset(pair)] < self._patience
        advised = self._advised(pair, marks) if is_patient else None
        return Question(pair, (advised or marks[len(marks) // 2]).pair)

    def _advised(self, pair: Pair[T], marks: list[Mark[T]]) -> Mark[T] | None:
        (low, high), give = self._interval(pair), self._alpha_h
        return self._adviser.choose(pair[1], marks, low + give, high - give, self.alpha - 2 * give)

    def _wants_number(self, pair: Pair[T]) -> bool:
        """Between two representatives, a sharper distance sharpens everyone's triangles."""
        if not (pair[1] in self._earlier and self._may_ask_real(pair) and self._has_spare(9)):
            return False
        low, high = self._interval(pair)
        return bool(high - low > 2 * self._alpha_h)

    def _marks_inside(self, pair: Pair[T]) -> list[Mark[T]]:
        """Those with which either order would narrow the interval."""
        if self._is_stalled(pair):
            return []
        low, high = self._interval(pair)
        marks = self._marks.between(low + self._alpha_h, high - self._alpha_h)
        unused_answers = self._stalls[frozenset(pair)] or self._ledger.conflicts or self._early
        if unused_answers or self._alpha_h > 0:
            # The full test is slow, and there may be a mark for each individual.
            met = {pair, *self._rivals.get(frozenset(pair), ())}
            met |= {(b, a) for a, b in met}
            return [
                mark
                for mark in marks
                if not (self._shunned or mark.pair in met)
                or self._may_compare(Question(pair, mark.pair))
            ]
        return marks  # each answer so far has put its mark outside

    def _may_compare(self, question: Question[T]) -> bool:
        """The distance between two representatives has two turns, one under each name."""
        (a, b), (x, y) = question.pairs
        turned = Question((b, a), (x, y)), Question((a, b), (y, x))
        return super()._may_compare(question) and not any(map(self.is_repeat, turned))

    def _tie_test(self, pair: Pair[T]) -> Question[T] | None:
        """The distance may equal a mark at either end of its interval, and a no shows that."""
        if self._alpha_h > 0 or self._stalls[frozenset(pair)]:
            return None
        low, high = self._interval(pair)
        for mark in self._marks.at(low)[:1]:
            if self._may_compare(question := Question(mark.pair, pair)):
                return question
        at_the_top = [Question(pair, mark.pair) for mark in self._marks.at(high)]
        return at_the_top[0] if at_the_top and all(map(self._may_compare, at_the_top)) else None

    def _affordable_width(self, questions_each: float) -> Number:
        return affordable_width(questions_each) + 4 * self._alpha_h

    def _leeway(self) -> Number:
        return self._alpha_h

    def _is_alarming(self) -> bool:
        return bool(self.contradictions())


def _interval_in(ledger: Ledger[T], pair: Pair[T]) -> Interval:
    low, high = ledger.ends(pair)
    return low.value, high.value
