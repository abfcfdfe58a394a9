"""The ruler for an arbiter who is never wrong. The claim is ext.ruler."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from submetric._arguments import require_unit_interval
from submetric.relaxed_arbiters import FARTHER, TOO_CLOSE
from submetric.ruler._advice import TUNE
from submetric.ruler._marks import Mark
from submetric.ruler._planning import affordable_width
from submetric.ruler._survey import Survey
from submetric.ruler.bounds import Interval, PairBounds
from submetric.ruler.questions import ROUNDING, Contradiction, Pair, Question
from submetric_spec.logic import Number, T

_STALLS = 3  # comparisons that are skipped or too close to call, before a number is asked for


class End(NamedTuple):
    """One end of an interval, with its proof: an answer's place in the record, and other ends."""

    value: Number
    answer: int | None = None
    premises: tuple["End", ...] = ()


Ends: TypeAlias = tuple[End, End]
_UNKNOWN: Ends = End(0), End(1)


def places_behind(*ends: End) -> tuple[int, ...]:
    seen: dict[int, End] = {}
    waiting = list(ends)
    while waiting:
        if id(end := waiting.pop()) not in seen:
            seen[id(end)] = end
            waiting += end.premises
    return tuple(sorted({end.answer for end in seen.values() if end.answer is not None}))


def by_triangle(known: Ends, one: Ends, other: Ends) -> Ends:
    """One side of a triangle, narrowed by the other two."""
    low, high = known
    for longer, shorter in ((one[0], other[1]), (other[0], one[1])):
        if longer.value - shorter.value > low.value:
            low = End(longer.value - shorter.value, None, (longer, shorter))
    if one[1].value + other[1].value < high.value:
        high = End(one[1].value + other[1].value, None, (one[1], other[1]))
    return low, high


class Ruler(Survey[T]):
    """Sure bounds from few questions, one question at a time.

    Give `representatives` and `alpha`, and every distance to a representative ends in an interval
    at most `alpha` wide. Or give a `budget` of questions, and the ruler chooses both.

    Whenever the questions stop, every interval holds its true distance, provided that the arbiter
    answers from a pseudometric. For a relaxed arbiter, give its `alpha_h`; `alpha` must then be at
    least twice that. Without it, a number is taken as exact and TOO_CLOSE says nothing.

    >>> from submetric import ExactArbiter
    >>> ruler = Ruler(range(65), representatives=[0], alpha=1 / 8)
    >>> bounds = ruler.run(ExactArbiter(lambda a, b: abs(a - b) / 64))
    >>> bounds.lower(3, 42) <= 39 / 64 <= bounds.upper(3, 42)
    True
    """

    _patience = 6  # comparisons for one distance after which the marks are bisected, unadvised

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
        self.alpha_h = alpha_h
        self._ends: dict[frozenset[T], Ends] = {}
        self._conflicts: list[Contradiction[T]] = []
        self._closed: tuple[int, dict[frozenset[T], Ends], list[Contradiction[T]]] | None = None
        self._advance()

    def bounds(self) -> PairBounds[T]:
        """What the answers so far prove."""
        ends, rows = self._close()[0], list(self._used)
        intervals: dict[T, dict[T, Interval]] = {r: {} for r in rows}
        for r in rows:
            for u in self.individuals:
                low, high = ends.get(frozenset((r, u)), _UNKNOWN)
                intervals[r][u] = low.value, high.value
        return PairBounds(self.individuals, intervals, slack=self._slack())

    def reasons(self, u: T, v: T) -> list[int]:
        """The places in `answers` of those that prove the upper bound on D(u, v)."""
        ends = self._close()[0]

        def upper(r: T, w: T) -> End:
            return End(0) if r == w else ends.get(frozenset((r, w)), _UNKNOWN)[1]

        routes = [(upper(r, u), upper(r, v)) for r in self._used]
        best = min([(End(0), End(int(u != v))), *routes], key=lambda e: e[0].value + e[1].value)
        return list(places_behind(*best))

    def contradictions(self, tolerance: Number = ROUNDING) -> list[Contradiction[T]]:
        """Answers that miss each other by more than `tolerance`. None proves no consistency."""
        return [found for found in self._conflicts + self._close()[1] if found.size > tolerance]

    def _unexpected_contradictions(self) -> list[Contradiction[T]]:
        return self.contradictions()

    def _learn(self, question: Question[T], answer: Number, place: int) -> None:
        first, second = question
        if second is None:
            self._learn_distance(first, answer, place)
        elif answer == FARTHER:
            self._learn_order(second, first, 0, place)
        elif answer != TOO_CLOSE:
            self._learn_order(first, second, 0, place)
        elif self.alpha_h > 0:
            self._learn_order(first, second, self.alpha_h, place)
            self._learn_order(second, first, self.alpha_h, place)

    def _learn_distance(self, pair: Pair[T], answer: Number, place: int) -> None:
        low, high = self._known(pair)
        least, most = End(answer - self.alpha_h, place), End(answer + self.alpha_h, place)
        for below, above in ((low, most), (least, high)):
            if below.value > above.value:
                self._conflicts.append(_conflict("a distance does not fit", pair, below, above))
                low, high = _UNKNOWN  # a number is more direct than what was inferred
        low, high = max(low, least, key=_value), min(high, most, key=_value)
        self._ends[frozenset(pair)] = low, high
        self._marks.add(answer, pair)

    def _learn_order(self, near: Pair[T], far: Pair[T], give: Number, place: int) -> None:
        """D(near) <= D(far) + give."""
        (near_low, near_high), (far_low, far_high) = self._known(near), self._known(far)
        most = End(far_high.value + give, place, (far_high,))
        least = End(near_low.value - give, place, (near_low,))
        if near_low.value > most.value:
            self._conflicts.append(
                _conflict("a comparison does not fit", near + far, near_low, most)
            )
            return
        self._ends[frozenset(near)] = near_low, min(near_high, most, key=_value)
        self._ends[frozenset(far)] = max(far_low, least, key=_value), far_high

    def _arrive(self, pair: Pair[T]) -> None:
        self._use_triangles(pair, self._rows[: self._row], self._ends, [])

    def _close(self) -> tuple[dict[frozenset[T], Ends], list[Contradiction[T]]]:
        """The intervals, once each has heard from all the other representatives."""
        if self._closed is None or self._closed[0] != len(self._answers):
            ends, conflicts, rows = dict(self._ends), list[Contradiction[T]](), list(self._used)
            for u in dict.fromkeys([*rows, *self.individuals]):
                found: list[Contradiction[T]] = []
                for r in rows:
                    self._use_triangles((r, u), rows, ends, found)
                conflicts += sorted(found, key=lambda c: c.size)[-1:]
            self._closed = len(self._answers), ends, conflicts
        return self._closed[1:]

    def _use_triangles(
        self,
        pair: Pair[T],
        through: list[T],
        ends: dict[frozenset[T], Ends],
        conflicts: list[Contradiction[T]],
    ) -> None:
        r, u = pair
        if r == u:
            return
        known = ends.get(frozenset(pair), _UNKNOWN)
        for s in through:
            one, other = ends.get(frozenset((r, s))), ends.get(frozenset((s, u)))
            if one and other:
                low, high = by_triangle(known, one, other)
                if low.value > high.value:
                    conflicts.append(_conflict("a triangle is broken", (r, s, u), low, high))
                else:
                    known = low, high
        ends[frozenset(pair)] = known

    def _is_open(self, pair: Pair[T]) -> bool:
        if self._wants_number(pair):
            return True
        low, high = self._interval(pair)
        if high - low <= self.alpha:
            return False
        return bool(self._may_ask_real(pair) or self._marks_inside(pair) or self._tie_test(pair))

    def _question(self, pair: Pair[T]) -> Question[T]:
        if self._wants_number(pair):
            return Question(pair)
        marks = self._marks_inside(pair)
        if not marks:
            return self._tie_test(pair) or Question(pair)
        asked = self._about[frozenset(pair)]
        if (
            not asked
            and len(self._answers) >= TUNE.get("pace", 4) * self._reals
            and self._may_ask_real(pair)
            and self._has_spare_reals(TUNE.get("spare", Fraction(1, 2)))
        ):
            return Question(pair)
        (low, high), mark = self._interval(pair), None
        if asked < self._patience and self.alpha > 2 * self.alpha_h:
            ends = low + self.alpha_h, high - self.alpha_h, self.alpha - 2 * self.alpha_h
            mark = self._adviser.choose(self._profiles[pair[1]], marks, *ends)
        return Question(pair, (mark or marks[len(marks) // 2]).pair)

    def _wants_number(self, pair: Pair[T]) -> bool:
        """Between two representatives, a sharper distance sharpens everyone's triangles."""
        if self._place > self._row or not self._may_ask_real(pair):
            return False
        low, high = self._interval(pair)
        return self._has_spare_reals(Fraction(9, 10)) and bool(high - low > 2 * self.alpha_h)

    def _marks_inside(self, pair: Pair[T]) -> list[Mark[T]]:
        """Those with which either order would narrow the interval."""
        stalls, (low, high) = self._stalls[frozenset(pair)], self._interval(pair)
        marks = self._marks.between(low + self.alpha_h, high - self.alpha_h)
        if stalls >= _STALLS:
            return []
        if stalls or self._conflicts or self.alpha_h > 0 or any(self._skips[u] > 0 for u in pair):
            return [mark for mark in marks if self._may_compare(Question(pair, mark.pair))]
        return marks

    def _tie_test(self, pair: Pair[T]) -> Question[T] | None:
        """ "Not closer" leaves a tie open, and the same question in reverse settles it."""
        if self.alpha_h > 0 or self._stalls[frozenset(pair)]:
            return None
        for mark in self._marks.at(self._interval(pair)[0])[:1]:
            if self._may_compare(question := Question(mark.pair, pair)):
                return question
        return None

    def _may_compare(self, question: Question[T]) -> bool:
        first, second = question.pairs
        is_new = set(first) != set(second) and not self.is_repeat(question)
        return is_new and not self._is_shunned(first) and not self._is_shunned(second)

    def _known(self, pair: Pair[T]) -> Ends:
        return self._ends.get(frozenset(pair), _UNKNOWN)

    def _interval(self, pair: Pair[T]) -> Interval:
        low, high = self._known(pair)
        return low.value, high.value

    def _affordable_width(self) -> Number:
        return affordable_width(Fraction(self.budget or 0, len(self._order))) + 4 * self.alpha_h

    def _leeway(self) -> Number:
        return self.alpha_h


def _value(end: End) -> Number:
    return end.value


def _conflict(reason: str, people: tuple[T, ...], low: End, high: End) -> Contradiction[T]:
    named = tuple(dict.fromkeys(people))
    return Contradiction(reason, named, places_behind(low, high), low.value - high.value)
