"""The order in which a ruler measures distances.

Each representative has a row, in which its distances to the individuals take turns. The state is a
function of the arguments and the answers alone, so replaying the answers restores it.
"""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Generic

from submetric._arguments import distinct, universe
from submetric.ruler._advice import Adviser
from submetric.ruler._history import History
from submetric.ruler._planning import MOST_REPRESENTATIVES, most_remote, scattered
from submetric.ruler.bounds import Interval, narrowed
from submetric.ruler.questions import Answer, Pair, Question, plain, require_answer, restored
from submetric_spec.logic import Number, T

_SAMPLED = 200  # pairs, for `resolved`


class Schedule(Generic[T]):
    """It chooses the representatives, unless they are given. It only reads the `history`."""

    adviser: Adviser[T]  # for the current row
    _stopped_at: int | None  # the number of answers when `advance` last stopped in this row

    def __init__(
        self, individuals: Iterable[T], representatives: Iterable[T] | None, history: History[T]
    ) -> None:
        everyone, given = distinct("individuals", individuals), list[T]()
        if representatives is not None:
            everyone, given = universe(everyone, representatives)
        self.individuals = tuple(everyone)
        self.representatives = dict.fromkeys(given)  # given, or named by a recorded question
        self._history, self._chooses = history, representatives is None
        self._order = scattered(everyone)
        self._rows = given or self._order[:1]  # the representatives, and any that are only planned
        self._sample = list(pairwise(self._order))[:: 1 + len(everyone) // _SAMPLED]
        self.restart()

    @property
    def row_count(self) -> int:
        return len(self._rows)

    def restart(self) -> None:
        """Give every distance another turn."""
        self._row = self._finished = 0
        self._measured: dict[T, tuple[Interval, ...]] = dict.fromkeys(self._order, ())
        self._begin_row()

    def advance(
        self,
        needs_question: Callable[[Pair[T]], bool],
        interval: Callable[[Pair[T]], Interval],
        begin_turn: Callable[[Pair[T]], None] = lambda pair: None,
    ) -> Pair[T] | None:
        """Move on to the first distance that needs a question. None if there is no such distance.

        It notes the `interval` of each distance that it leaves, and calls `begin_turn` on the next.
        """
        history = self._history
        while self._row < len(self._rows):
            r, u = pair = self._current()
            is_avoided = not history.avoided.isdisjoint(pair)
            is_unchanged = self._stopped_at == len(history.answers)
            if is_unchanged or (r != u and not is_avoided and needs_question(pair)):
                self._stopped_at = len(history.answers)
                return pair
            self._measured[u] = (*self._measured[u][: self._row], interval(pair))
            if self._column > self._row:
                self._finished += 1
                if not history.is_stalled(pair) and not is_avoided:
                    self.adviser.remember(u)
            self._column += 1
            if self._column < len(self._columns):
                begin_turn(self._current())
            else:
                self._end_row()
        return None

    def add_representative(self, r: T) -> None:
        """Replayed answers may name a representative whom this schedule would not have chosen."""
        if r not in self._rows:
            if self._row == len(self._rows) - 1 and self._rows[-1] not in self.representatives:
                self._rows.pop()
            self._rows.append(r)
            if self._row == len(self._rows) - 1:
                self._begin_row()
        self.representatives.setdefault(r)

    def questions_left(self) -> int:
        """A forecast, for a ruler that has not finished."""
        size, asked, budget = len(self._order), len(self._history.answers), self._history.budget
        rows = min(size, MOST_REPRESENTATIVES) if self._chooses else len(self._rows)
        distances = rows * (size - 1) - rows * (rows - 1) // 2
        forecast = max(1, (distances - self._finished) * (asked + 40) // (self._finished + 10))
        return forecast if budget is None else min(forecast, budget - asked)

    def resolved(self) -> float:
        total = 0.0
        for u, v in self._sample:
            bounds: Interval = (0, 1)
            for of_u, of_v in zip(self._measured[u], self._measured[v], strict=False):
                bounds = narrowed(bounds, of_u, of_v)
            total += 1 - max(0, bounds[1] - bounds[0])
        return total / len(self._sample) if self._sample else 1.0

    def require_individuals(self, *individuals: T) -> None:
        for u in individuals:
            if u not in self._measured:
                raise ValueError(f"{u!r} is not among the individuals")

    def checked(
        self, question: Question[T], answer: Answer, margin: Number
    ) -> tuple[Question[T], Answer]:
        """The question and its answer in the form to record, or an error if they cannot be."""
        question, answer = restored(question), plain(answer)
        for r, u in question.pairs:
            if r == u or r not in self._measured or u not in self._measured:
                raise ValueError(f"{(r, u)!r} is not a pair of two of the individuals")
            if not self._chooses and r not in self.representatives:
                raise ValueError(f"{(r, u)!r} must begin with a representative")
        if question.kind != "real" and len(question.individuals) == 2:
            raise ValueError(f"{question.first!r} cannot be compared with itself")
        require_answer(question, answer, margin)
        return question, answer

    def _current(self) -> Pair[T]:
        return self._rows[self._row], self._columns[self._column]

    def _begin_row(self) -> None:
        """The earlier representatives come first, since every triangle passes through them."""
        self.earlier = self._rows[: self._row]
        self._columns = list(dict.fromkeys([self._rows[self._row], *self.earlier, *self._order]))
        self._column = 0
        self._stopped_at = None
        self.adviser = Adviser(self._measured, self._row)

    def _end_row(self) -> None:
        self._row += 1
        if self._chooses and self._row == len(self._rows) < MOST_REPRESENTATIVES:
            excluded = self._history.avoided.union(self._rows)
            free = [u for u in self._order if u not in excluded]
            was_asked_about = self._rows[-1] in self.representatives
            if free and (was_asked_about or self._history.has_real_queries_left()):
                self._rows.append(most_remote({u: self._measured[u] for u in free}))
        if self._row < len(self._rows):
            self._begin_row()
