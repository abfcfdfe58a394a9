"""What both rulers share: the order in which distances are measured.

Each representative has a row, in which the individuals take turns. The state is a function of the
arguments and the answers alone, so a replay restores it.
"""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from submetric._answers import is_among
from submetric._arguments import distinct, is_finite, require_unit_interval, universe
from submetric.arbiters import Arbiter, InconsistentArbiterWarning
from submetric.relaxed_arbiters import CLOSER, FARTHER, TOO_CLOSE, RelaxedArbiter
from submetric.ruler._advice import Adviser
from submetric.ruler._marks import Marks
from submetric.ruler._planning import MOST_REPRESENTATIVES, most_remote, scattered
from submetric.ruler._record import REAL_SHARE, Record
from submetric.ruler.bounds import SLACK, Interval, PairBounds, narrowed
from submetric.ruler.questions import Answer, Pair, Question, plain, restored
from submetric_spec.logic import Number, T

_MOST_MARKS = 400  # that are made by choice
_SAMPLED = 200  # pairs, for `resolved`


class Survey(Record[T], ABC):
    def __init__(
        self,
        individuals: Iterable[T],
        budget: int | None,
        representatives: Iterable[T] | None,
        alpha: Number | None,
    ) -> None:
        if budget is None and (representatives is None or alpha is None):
            raise ValueError("give a budget, or both representatives and alpha")
        everyone, chosen = distinct("individuals", individuals), list[T]()
        if representatives is not None:
            everyone, chosen = universe(everyone, representatives)
        if alpha is not None:
            require_unit_interval("alpha", alpha)
            if not alpha > 0:
                raise ValueError("alpha must be above 0, such as 0.1")
        self.individuals = tuple(everyone)
        super().__init__(budget)
        self._alpha, self._chooses = alpha, representatives is None
        self._marks = Marks[T]()
        self._order = scattered(everyone)
        self._named = dict.fromkeys(chosen)  # the representatives: given, or named by a question
        self._rows = chosen or self._order[:1]  # those, and any that are only planned
        self._start_again()

    @property
    def alpha(self) -> Number:
        """The width to which intervals are narrowed: as given, or as the budget allows."""
        if self._alpha is None:
            return self._affordable_width((self._budget or 0) / len(self._order))
        return self._alpha

    def next_question(self) -> Question[T] | None:
        """What to ask now, or None when all is measured or the budget is spent."""
        if self._budget is not None and len(self._answers) >= self._budget:
            return None
        self._advance()
        return self._question(self._pair()) if self._row < len(self._rows) else None

    def record(self, question: Question[T], answer: Answer) -> None:
        """Take in an answer, or None for a skip. Any question will do, not only the next one."""
        question, answer = restored(question), plain(answer)
        self._require_legal(question, answer)
        self._advance()
        for r, _ in question.pairs:
            self._adopt(r)
        place = self._write(question, answer)
        self._is_settled = False
        if answer is not None:
            self._learn(question, answer, place)
        self._advance()

    def run(self, arbiter: Arbiter[T] | RelaxedArbiter[T]) -> PairBounds[T]:
        """Ask every remaining question. If the arbiter raises an error, no answer is lost."""
        while (question := self.next_question()) is not None:
            self.record(question, question.put_to(arbiter))
        if self._is_alarming():
            message = "the answers contradict each other, so the bounds may not hold"
            warnings.warn(f"{message}; see contradictions()", InconsistentArbiterWarning, 2)
        return self.bounds()

    def questions_left(self) -> int:
        """A forecast from the pace so far. It is never more than the rest of the budget."""
        if self.next_question() is None:
            return 0
        size, asked = len(self._order), len(self._answers)
        rows = min(size, MOST_REPRESENTATIVES) if self._chooses else len(self._rows)
        distances = rows * (size - 1) - rows * (rows - 1) // 2
        forecast = max(1, (distances - self._passed) * (asked + 40) // (self._passed + 10))
        return forecast if self._budget is None else min(forecast, self._budget - asked)

    def resolved(self) -> float:
        """The share of the scale that the bounds rule out for a pair, as a mean over a sample."""
        total = 0.0
        for u, v in self._sample:
            bounds: Interval = (0, 1)
            for of_u, of_v in zip(self._measured[u], self._measured[v], strict=False):
                bounds = narrowed(bounds, of_u, of_v)
            total += 1 - max(0, bounds[1] - bounds[0])
        return total / len(self._sample) if self._sample else 1.0

    @abstractmethod
    def bounds(self) -> PairBounds[T]: ...

    @abstractmethod
    def _learn(self, question: Question[T], answer: Number, place: int) -> None: ...

    @abstractmethod
    def _arrive(self, pair: Pair[T], earlier: list[T]) -> None:
        """This distance's turn has come, after the rows of the `earlier` representatives."""

    @abstractmethod
    def _interval(self, pair: Pair[T]) -> Interval: ...

    @abstractmethod
    def _is_open(self, pair: Pair[T]) -> bool:
        """Whether `_question` has something to ask about this distance."""

    @abstractmethod
    def _question(self, pair: Pair[T]) -> Question[T]: ...

    @abstractmethod
    def _affordable_width(self, questions_each: float) -> Number: ...

    @abstractmethod
    def _leeway(self) -> Number:
        """How far outside [0, 1] a real answer may be."""

    @abstractmethod
    def _is_alarming(self) -> bool:
        """Whether the answers contradict each other more than this kind of arbiter's should."""

    def _require_legal(self, question: Question[T], answer: Answer) -> None:
        for r, u in question.pairs:
            if r == u or r not in self._measured or u not in self._measured:
                raise ValueError(f"{(r, u)!r} is not a pair of two of the individuals")
            if not self._chooses and r not in self._named:
                raise ValueError(f"{(r, u)!r} must begin with a representative")
        if question.second is not None:
            if set(question.first) == set(question.second):
                raise ValueError(f"{question.first!r} cannot be compared with itself")
            if not is_among(answer, (None, CLOSER, FARTHER, TOO_CLOSE)):
                raise ValueError(
                    f"a comparison is answered 1, 0, -1 or None, not {answer!r}; the question was "
                    f"whether {question.first!r} is closer than {question.second!r}"
                )
        elif answer is not None:
            give = self._leeway()
            if not (is_finite(answer) and (-give <= answer) & (answer <= 1 + give)):
                raise ValueError(
                    f"the arbiter put {question.first!r} at {answer!r}; scale distances to [0, 1]"
                )

    def _require_known(self, *people: T) -> None:
        for u in people:
            if u not in self._measured:
                raise ValueError(f"{u!r} is not among the individuals")

    def _has_spare(self, tenths: int) -> bool:
        """Whether real queries are within so many tenths of those that may be asked by choice."""
        if self._budget is None:
            return bool(10 * self._reals * self.alpha < tenths * self._marks_in_a_width())
        return 10 * self._reals < tenths * (self._budget // REAL_SHARE)

    def _wants_mark(self, pair: Pair[T]) -> bool:
        """Early on, one question in three is real: a fine ruler saves comparisons ever after."""
        is_due = self._reals < _MOST_MARKS and 3 * self._reals < len(self._answers)
        is_fresh = not self._about[frozenset(pair)]
        return is_due and is_fresh and self._may_ask_real(pair) and self._has_spare(7)

    def _marks_in_a_width(self) -> int:
        return len(self._rows)

    def _slack(self) -> Number:
        return min(SLACK, self.alpha) if self._alpha is None else self._alpha / 2

    @cached_property
    def _sample(self) -> list[tuple[T, T]]:
        return list(pairwise(self._order))[:: 1 + len(self._order) // _SAMPLED]

    # Whose turn it is

    def _pair(self) -> Pair[T]:
        return self._rows[self._row], self._queue[self._place]

    def _start_again(self) -> None:
        self._row = self._passed = 0
        self._measured: dict[T, tuple[Interval, ...]] = dict.fromkeys(self._order, ())
        self._begin_row()

    def _begin_row(self) -> None:
        """The earlier representatives come first, since every triangle passes through them."""
        self._earlier = self._rows[: self._row]
        self._queue = list(dict.fromkeys([self._rows[self._row], *self._earlier, *self._order]))
        self._place, self._is_settled = 0, False
        self._adviser = Adviser(self._measured, self._row)

    def _adopt(self, r: T) -> None:
        """A replay may name a representative whom this ruler would not have chosen."""
        if r not in self._rows:
            if self._row == len(self._rows) - 1 and self._rows[-1] not in self._named:
                self._rows.pop()
            self._rows.append(r)
            if self._row == len(self._rows) - 1:
                self._begin_row()
        self._named.setdefault(r)

    def _advance(self) -> None:
        """Move on to the first distance that needs a question."""
        while not self._is_settled and self._row < len(self._rows):
            r, u = pair = self._pair()
            if r != u and not self._is_shunned(pair) and self._is_open(pair):
                self._is_settled = True
                return
            self._measured[u] = (*self._measured[u][: self._row], self._interval(pair))
            if self._place > self._row:
                self._passed += 1
                if not self._is_stalled(pair) and not self._is_shunned(pair):
                    self._adviser.remember(u)
            self._place += 1
            if self._place < len(self._queue):
                self._arrive(self._pair(), self._earlier)
            else:
                self._end_row()

    def _end_row(self) -> None:
        self._row += 1
        if self._chooses and self._row == len(self._rows) < MOST_REPRESENTATIVES:
            taken = set(self._rows)
            free = [u for u in self._order if u not in taken and not self._is_shunned([u])]
            if free and (self._rows[-1] in self._named or self._has_reals()):
                self._rows.append(most_remote({u: self._measured[u] for u in free}))
        if self._row < len(self._rows):
            self._begin_row()
