"""The ruler for an arbiter who errs. The claim is ext.ruler."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Generic

from submetric._arguments import exact_chance
from submetric.arbiters import Arbiter
from submetric.relaxed_arbiters import RelaxedArbiter
from submetric.ruler._estimating import estimate_errors
from submetric.ruler._history import History
from submetric.ruler._likelihood import NARROWEST, Likelihood, likelihood_of, prior_like
from submetric.ruler._marks import Mark, Marks
from submetric.ruler._observations import Observations
from submetric.ruler._planning import (
    affordable_width_under_errors,
    golden,
    numbers_for_a_mark,
    require_goal,
    slack_for,
)
from submetric.ruler._schedule import Schedule
from submetric.ruler.bounds import Interval, PairBounds
from submetric.ruler.errors import Errors
from submetric.ruler.questions import (
    ROUNDING,
    Answer,
    Contradiction,
    Pair,
    Question,
    warn_of_contradictions,
)
from submetric_spec.logic import Number, T

_ASSUMED = Errors(flip=0.05, noise=0.05)  # until repeats say otherwise
_REPEAT_EVERY = 14  # one in so many questions is a repeat
_REAL_REPEAT_EVERY = 5  # one in so many repeats is a real query
_MARKS_PER_ALPHA = 16
_RECENT = 300  # repeats, from which the errors are estimated
_MOST_NUMBERS = 200  # for one distance, since under noise a small alpha may never be reached


class NoisyRuler(Generic[T]):
    """Probable bounds from an arbiter who errs, one question at a time.

    It is driven as `Ruler` is. If the arbiter errs as `errors` says, each interval misses its
    distance with chance at most `delta`, whenever the questions stop. That is for one interval, not
    for all at once, and under noise it needs marks whose true distances are spread out. Without
    `errors`, one question in 14 is a repeat, and they are estimated, with no guarantee. Under
    noise, an interval may end wider than `alpha`: no number is asked for more than 200 times.

    >>> import numpy as np
    >>> from submetric.ruler import NoisyArbiter
    >>> arbiter = NoisyArbiter(lambda a, b: abs(a - b) / 64, np.random.default_rng(0), flip=0.05)
    >>> bounds = NoisyRuler(range(65), budget=1000, errors=Errors(flip=0.05)).run(arbiter)
    >>> bounds.lower(3, 42) <= 39 / 64 <= bounds.upper(3, 42)
    True
    """

    def __init__(
        self,
        individuals: Iterable[T],
        *,
        budget: int | None = None,
        representatives: Iterable[T] | None = None,
        alpha: Number | None = None,
        errors: Errors | None = None,
        delta: float = 0.05,
    ) -> None:
        require_goal(budget, representatives, alpha)
        self._history = History[T](budget)
        self._schedule = Schedule(individuals, representatives, self._history)
        self.individuals = self._schedule.individuals
        self._alpha, self._marks = alpha, Marks[T]()
        if alpha is not None and alpha < NARROWEST:
            raise ValueError(f"alpha must be at least {NARROWEST} under errors, not {alpha}")
        if not isinstance(errors, Errors | None):
            raise TypeError(f"errors must be such as Errors(flip=0.05), or None, not {errors!r}")
        self._delta = _risk(delta)
        self._errors, self._estimates_errors = errors or _ASSUMED, errors is None
        self._observations = Observations(self._marks)
        self._real_questions: list[Question[T]] = []
        self._comparisons: list[Question[T]] = []
        self._repeated: list[Pair[T]] = []

    @property
    def errors(self) -> Errors:
        """As given, or as estimated so far."""
        return self._errors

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
        each = (self.budget or 0) / len(self.individuals)
        return max(NARROWEST, affordable_width_under_errors(each, self._errors.noise))

    def next_question(self) -> Question[T] | None:
        """What to ask now, or None when all is measured or the budget is spent."""
        pair = None if self._history.is_spent() else self._advance()
        return None if pair is None else self._question(pair)

    def record(self, question: Question[T], answer: Answer) -> None:
        """Take in an answer, or None for a skip. Any question will do, not only the next one."""
        margin = 0.5 if self._errors.noise else 0
        question, answer = self._schedule.checked(question, answer, margin)
        self._advance()
        for r, _ in question.pairs:
            self._schedule.add_representative(r)
        index = self._history.add(question, answer)
        if answer is not None:
            self._learn(question, answer, index)
        self._advance()

    def run(self, arbiter: Arbiter[T] | RelaxedArbiter[T]) -> PairBounds[T]:
        """Ask every remaining question. If the arbiter raises an error, no answer is lost."""
        while (question := self.next_question()) is not None:
            self.record(question, question.put_to(arbiter))
        if self._is_alarming():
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

    def bounds(self, delta: float | None = None) -> PairBounds[T]:
        """Each interval misses with chance at most `delta`, which is by default the ruler's."""
        risk = self._delta if delta is None else _risk(delta)
        intervals: dict[T, dict[T, Interval]] = {r: {} for r in self._schedule.representatives}
        likely: dict[T, dict[T, Interval]] = {r: {} for r in self._schedule.representatives}
        prior = prior_like(self._observations.mark_values())
        for (a, b), observations in self._observations:
            likelihood = likelihood_of(observations, self._errors)
            for r, u in ((a, b), (b, a)):
                if r in intervals:
                    intervals[r][u] = likelihood.interval(risk)
                    likely[r][u] = likelihood.likely(prior)
        slack = slack_for(self.alpha, is_given=self._alpha is not None)
        return PairBounds(self.individuals, intervals, slack=slack, likely=likely)

    def reasons(self, u: T, v: T, delta: float | None = None) -> list[int]:
        """The indices in `answers` of those on which the upper bound on D(u, v) rests."""
        self._schedule.require_individuals(u, v)
        risk = self._delta if delta is None else _risk(delta)

        def length(r: T) -> float:
            return sum(self._likelihood((r, w)).interval(risk)[1] for w in (u, v) if w != r)

        if u == v or not self._schedule.representatives:
            return []
        r = min(self._schedule.representatives, key=length)
        return list(self._observations.indices([(r, u), (r, v)])) if length(r) < 1 else []

    def contradictions(self, tolerance: Number = ROUNDING) -> list[Contradiction[T]]:
        """Broken triangles, then outvoted answers, then reversed repeats: each the worst first.

        An arbiter who errs gives some of each. Disagreements that noise explains are left out.
        """
        triangles = self._observations.broken_triangles(self.bounds())
        kinds = triangles, self._observations.disagreements(self._errors), self._history.reversals()
        ordered = chain.from_iterable(sorted(kind, key=lambda c: -c.size) for kind in kinds)
        return [found for found in ordered if found.size > tolerance]

    # What the answers say

    def _learn(self, question: Question[T], answer: Number, index: int) -> None:
        if (about := self._observations.add(question, answer, index)) is None:
            return
        if len(self._history.indices[question]) == 1:
            repeatable = self._real_questions if question.kind == "real" else self._comparisons
            repeatable.append(question)
        elif self._estimates_errors:
            self._learn_from_repeat(about)

    def _learn_from_repeat(self, about: Pair[T]) -> None:
        self._repeated.append(about)
        if _is_time_to_estimate(len(self._repeated)):
            recent = dict.fromkeys(self._repeated[-_RECENT:])
            self._errors = estimate_errors([*map(self._observations.about, recent)], _ASSUMED)
            self._schedule.restart()

    def _likelihood(self, pair: Pair[T]) -> Likelihood:
        return likelihood_of(self._observations.about(pair), self._errors)

    def _interval(self, pair: Pair[T]) -> Interval:
        if self._observations.about(pair):
            return self._likelihood(pair).interval(self._delta)
        return 0, int(pair[0] != pair[1])

    # What to ask

    def _advance(self) -> Pair[T] | None:
        """Unlike `Ruler` it uses no triangles, which would spread one interval's miss to others."""
        return self._schedule.advance(self._needs_question, self._interval)

    def _needs_question(self, pair: Pair[T]) -> bool:
        low, high = self._interval(pair)
        if high - low <= self.alpha:
            return self._repeats_mark(pair)
        return self._may_ask_number(pair) or bool(self._candidates(pair, (low + high) / 2))

    def _question(self, pair: Pair[T]) -> Question[T]:
        if repeat := self._repeat():
            return repeat
        if self._history.wants_mark(pair, self.alpha, _MARKS_PER_ALPHA) or self._repeats_mark(pair):
            return Question(pair)
        posterior = self._likelihood(pair).posterior(self._schedule.adviser.guesses(pair[1]))
        chances: dict[Question[T], float] = {}
        for mark in self._candidates(pair, posterior.median()):
            # An exact tie is answered FARTHER, so the two orders differ at the mark's distance.
            below, above = posterior.either_side(float(mark.value))
            chances[Question(pair, mark.pair)] = below
            if not self._observations.is_mark(pair):
                chances[Question(mark.pair, pair)] = above
        # Processors differ in the last digits of exp and log, and those must not break a tie.
        bias = {asked: round(abs(chance - 0.5), 9) for asked, chance in chances.items()}
        return min(bias, key=bias.__getitem__, default=Question(pair))

    def _repeats_mark(self, pair: Pair[T]) -> bool:
        """With real queries to spare under stated noise, each mark is asked for several times."""
        if self._estimates_errors or not self._errors.noise or self.budget is None:
            return False
        asked = len(self._history.indices.get(Question(pair), ()))
        wanted = numbers_for_a_mark(self.budget, len(self.individuals))
        return 0 < asked < wanted and self._history.has_real_queries_left()

    def _may_ask_number(self, pair: Pair[T]) -> bool:
        """Without a budget, a number is asked for again until the interval is narrow enough."""
        if self.budget is None and self._errors.noise and self.is_repeat(Question(pair)):
            indices = self._history.indices[Question(pair)]
            return len(indices) < _MOST_NUMBERS and self.answers[indices[-1]][1] is not None
        return self._history.allows_real(pair)

    def _candidates(self, pair: Pair[T], aim: Number) -> list[Mark[T]]:
        """The nearest mark on each side of `aim`, among those that are new to this distance.

        No mark serves one distance twice, since a person would only repeat the answer.
        """

        def is_new(mark: Mark[T]) -> bool:
            question, reverse = Question(pair, mark.pair), Question(mark.pair, pair)
            return not self.is_repeat(reverse) and self._history.allows_comparison(question)

        if self._history.is_stalled(pair):
            return []
        sides = self._marks.either_side(aim, *self._interval(pair))
        return [mark for side in sides for mark in islice(filter(is_new, side), 1)]

    def _repeat(self) -> Question[T] | None:
        """A question that has been asked just once, if it is time to repeat one."""
        turn, rest = divmod(len(self.answers) + 1, _REPEAT_EVERY)
        if not self._estimates_errors or rest:
            return None
        is_real = turn % _REAL_REPEAT_EVERY == 0 and self._history.has_real_queries_left()
        earlier = self._real_questions if is_real else self._comparisons
        start = golden(turn) * len(earlier) >> 32
        candidates = map(earlier.__getitem__, chain(range(start, len(earlier)), range(start)))
        return next((asked for asked in candidates if len(self._history.indices[asked]) == 1), None)

    # Contradictions

    def _is_alarming(self) -> bool:
        """Whether the answers contradict each other more than the arbiter's errors explain."""
        if not (self._errors.flip or self._errors.noise):
            return bool(self.contradictions())
        broken = self._observations.broken_triangles(self.bounds())
        explained = 2 + 2 * self._delta * len(self.individuals)
        return len([found for found in broken if found.size > ROUNDING]) > explained


def _is_time_to_estimate(repeats: int) -> bool:
    """At each power of two from 4 on, and halfway to the next.

    >>> list(filter(_is_time_to_estimate, range(30)))
    [4, 6, 8, 12, 16, 24]
    """
    return repeats >= 4 and f"{repeats:b}".rstrip("0") in ("1", "11")


def _risk(delta: float) -> float:
    if exact_chance("delta", delta) == 1:
        raise ValueError("delta must be below 1, such as 0.05")
    return float(delta)
