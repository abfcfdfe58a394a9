"""What both rulers share: the record of answers, and the order in which distances are measured.

Representatives are taken one after another, and for each, the individuals one after another. Only
`record` changes anything, so the state is a function of the answers.
"""

import warnings
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Generic

from submetric._arguments import distinct, is_finite, require_unit_interval, universe, whole_number
from submetric.arbiters import Arbiter, InconsistentArbiterWarning
from submetric.relaxed_arbiters import CLOSER, FARTHER, TOO_CLOSE, RelaxedArbiter
from submetric.ruler._advice import Adviser, Profile
from submetric.ruler._marks import Marks
from submetric.ruler._planning import MOST_REPRESENTATIVES, next_representative, scattered
from submetric.ruler.bounds import SLACK, Interval, PairBounds, narrowed
from submetric.ruler.questions import ROUNDING, Answer, Contradiction, Pair, Question
from submetric_spec.logic import Number, T

REAL_SHARE = 20  # at most one in so many questions of a budget is real
_SKIPS_TO_SHUN = 6
_SAMPLED = 200


class Survey(ABC, Generic[T]):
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
        self.budget = None if budget is None else whole_number("budget", budget, least=0)
        self._alpha, self._chooses = alpha, representatives is None
        self._answers: list[tuple[Question[T], Answer]] = []
        self._asked: dict[Question[T], list[int]] = {}
        self._about: Counter[frozenset[T]] = Counter()  # questions about each distance
        self._stalls: Counter[frozenset[T]] = Counter()  # those skipped or too close to call
        self._skips: Counter[T] = Counter()  # for each individual, skips less answers
        self._reals = 0
        self._marks = Marks[T]()
        self._order = scattered(everyone)
        self._rows = chosen or self._order[:1]  # the representatives, with the next one to be
        self._used = dict.fromkeys(chosen)  # those that were given, or that an answer names
        self._start_again()

    @property
    def answers(self) -> Sequence[tuple[Question[T], Answer]]:
        """The record. Giving it to a new ruler's `record` restores this one's state."""
        return self._answers

    @property
    def alpha(self) -> Number:
        """The width to which intervals are narrowed: as given, or as the budget allows."""
        return self._affordable_width() if self._alpha is None else self._alpha

    def next_question(self) -> Question[T] | None:
        """What to ask now, or None when all is measured or the budget is spent."""
        if self._row == len(self._rows) or self._is_spent():
            return None
        return self._question(self._pair())

    def record(self, question: Question[T], answer: Answer) -> None:
        """Take in an answer, or None for a skip. Any question will do, not only the next one."""
        question, place = self._checked(question, answer), len(self._answers)
        for r, _ in question.pairs:
            self._adopt(r)
        if not self.is_repeat(question):
            self._count(question, answer)
        self._answers.append((question, answer))
        self._asked.setdefault(question, []).append(place)
        self._reals += question.second is None
        if answer is not None:
            self._learn(question, answer, place)
        self._advance()

    def run(self, arbiter: Arbiter[T] | RelaxedArbiter[T]) -> PairBounds[T]:
        """Ask every remaining question. If the arbiter raises an error, no answer is lost."""
        while (question := self.next_question()) is not None:
            self.record(question, question.put_to(arbiter))
        if found := self._unexpected_contradictions():
            message = f"{len(found)} in all, and the bounds may not hold; see contradictions()"
            warnings.warn(
                f"the answers contradict each other: {message}", InconsistentArbiterWarning, 2
            )
        return self.bounds()

    def is_repeat(self, question: Question[T]) -> bool:
        return question in self._asked

    def questions_left(self) -> int:
        """A forecast from the pace so far. It is never more than the rest of the budget."""
        if self.next_question() is None:
            return 0
        size, asked = len(self._order), len(self._answers)
        rows = min(size, MOST_REPRESENTATIVES) if self._chooses else len(self._rows)
        distances = rows * (size - 1) - rows * (rows - 1) // 2
        forecast = max(1, (distances - self._passed) * (asked + 40) // (self._passed + 10))
        return forecast if self.budget is None else min(forecast, self.budget - asked)

    def resolved(self) -> float:
        """The share of the scale that the bounds rule out for a pair, as a mean over a sample."""
        pairs, total = list(pairwise(self._order))[:: 1 + len(self._order) // _SAMPLED], 0.0
        for u, v in pairs:
            bounds: Interval = (0, 1)
            for of_u, of_v in zip(self._measured[u], self._measured[v], strict=False):
                bounds = narrowed(bounds, of_u, of_v)
            total += 1 - max(0, bounds[1] - bounds[0])
        return total / len(pairs) if pairs else 1.0

    @abstractmethod
    def bounds(self) -> PairBounds[T]: ...

    @abstractmethod
    def contradictions(self, tolerance: Number = ROUNDING) -> list[Contradiction[T]]: ...

    @abstractmethod
    def _unexpected_contradictions(self) -> list[Contradiction[T]]: ...

    @abstractmethod
    def _affordable_width(self) -> Number: ...

    @abstractmethod
    def _learn(self, question: Question[T], answer: Number, place: int) -> None: ...

    @abstractmethod
    def _interval(self, pair: Pair[T]) -> Interval: ...

    @abstractmethod
    def _is_open(self, pair: Pair[T]) -> bool:
        """Whether `_question` has something to ask about this distance."""

    @abstractmethod
    def _question(self, pair: Pair[T]) -> Question[T]: ...

    def _arrive(self, pair: Pair[T]) -> None:  # noqa: B027
        """Called when this distance's turn comes."""

    def _checked(self, question: Question[T], answer: Answer) -> Question[T]:
        first, second = question
        checked = Question(tuple(first), second and tuple(second))
        for pair in checked.pairs:
            if len(pair) != 2 or pair[0] == pair[1] or not self._profiles.keys() >= set(pair):
                raise ValueError(f"{pair!r} is not a pair of two of the individuals")
        if answer is not None and second is None:
            self._require_distance(first, answer)
        elif answer not in (None, CLOSER, FARTHER, TOO_CLOSE):
            raise ValueError(f"a comparison is answered 1, 0, -1 or None, not {answer!r}")
        return checked

    def _require_distance(self, pair: Pair[T], answer: Number) -> None:
        give = self._leeway()
        if not (is_finite(answer) and (-give <= answer) & (answer <= 1 + give)):
            raise ValueError(f"the arbiter put {pair!r} at {answer!r}; scale distances to [0, 1]")

    @abstractmethod
    def _leeway(self) -> Number:
        """How far outside [0, 1] a real answer may be."""

    def _adopt(self, r: T) -> None:
        """A replay may name a representative whom this ruler would not have chosen."""
        if r not in self._used and r not in self._rows:
            if self._row < len(self._rows) and self._rows[self._row] not in self._used:
                self._rows[self._row :] = [r]
                self._begin_row()
            else:
                self._rows.append(r)
                if self._row == len(self._rows) - 1:
                    self._begin_row()
        self._used.setdefault(r)

    def _count(self, question: Question[T], answer: Answer) -> None:
        stalled = answer is None or (question.second is not None and answer == TOO_CLOSE)
        for pair in question.pairs:
            self._about[frozenset(pair)] += 1
            self._stalls[frozenset(pair)] += stalled
        for u in {u for pair in question.pairs for u in pair}:
            self._skips[u] += 1 if answer is None else -1

    def _is_spent(self) -> bool:
        return self.budget is not None and len(self._answers) >= self.budget

    def _is_shunned(self, pair: Pair[T]) -> bool:
        """The arbiter keeps skipping questions about one of these two."""
        return max(self._skips[pair[0]], self._skips[pair[1]]) >= _SKIPS_TO_SHUN

    def _may_ask_real(self, pair: Pair[T]) -> bool:
        if self.is_repeat(Question(pair)) or self.is_repeat(Question((pair[1], pair[0]))):
            return False
        return self.budget is None or self._reals < self.budget // REAL_SHARE

    def _has_spare_reals(self, share: Fraction) -> bool:
        """Whether less than `share` of the real queries that may be asked by choice is used."""
        if self.budget is None:
            return bool(self._reals * self.alpha < share * self._marks_per_width())
        return self._reals < share * (self.budget // REAL_SHARE)

    def _marks_per_width(self) -> int:
        return len(self._rows)

    def _slack(self) -> Number:
        return min(SLACK, self.alpha / 2)

    def _pair(self) -> Pair[T]:
        return self._rows[self._row], self._queue[self._place]

    def _start_again(self) -> None:
        self._row = self._passed = 0
        self._measured: dict[T, tuple[Interval, ...]] = dict.fromkeys(self._order, ())
        self._profiles: dict[T, Profile] = dict.fromkeys(self._order, ())
        self._begin_row()

    def _begin_row(self) -> None:
        """The earlier representatives come first, since every triangle passes through them."""
        earlier, r = self._rows[: self._row], self._rows[self._row]
        self._queue = list(dict.fromkeys([r, *earlier, *self._order]))
        self._profiles = {u: profile[: self._row] for u, profile in self._profiles.items()}
        self._place, self._adviser = 0, Adviser[T]()

    def _advance(self) -> None:
        """Move on to the first distance that needs a question."""
        while self._row < len(self._rows):
            r, u = pair = self._pair()
            if r != u and not self._is_shunned(pair) and self._is_open(pair):
                return
            self._pass(pair)
            self._place += 1
            if self._place < len(self._queue):
                self._arrive(self._pair())
            else:
                self._end_row()

    def _pass(self, pair: Pair[T]) -> None:
        r, u = pair
        low, high = (0, 0) if r == u else self._interval(pair)
        profile, middle = self._profiles[u], (low + high) * Fraction(1, 2)
        self._profiles[u] = (*profile, middle)
        self._measured[u] = (*self._measured[u][: self._row], (low, high))
        if self._place > self._row:
            self._passed += 1
            self._adviser.remember(profile, middle)

    def _end_row(self) -> None:
        self._row += 1
        wanted = min(len(self._order), MOST_REPRESENTATIVES)
        can_go_on = self._rows[-1] in self._used or self._has_spare_reals(Fraction(1))
        if self._chooses and self._row == len(self._rows) < wanted and can_go_on:
            self._rows.append(next_representative(self._profiles, self._rows))
        if self._row < len(self._rows):
            self._begin_row()
