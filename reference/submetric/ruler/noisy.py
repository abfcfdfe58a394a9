"""The ruler for an arbiter who errs. The claim is ext.ruler."""

from collections.abc import Iterable
from itertools import chain, islice

from submetric._arguments import exact_chance
from submetric.ruler._estimating import estimate_errors
from submetric.ruler._evidence import NARROWEST, Belief, believe, prior_like
from submetric.ruler._marks import Mark
from submetric.ruler._planning import affordable_width_under_errors, golden, numbers_for_a_mark
from submetric.ruler._survey import Survey
from submetric.ruler._testimony import Testimony
from submetric.ruler.bounds import Interval, PairBounds
from submetric.ruler.errors import Errors
from submetric.ruler.questions import ROUNDING, Contradiction, Pair, Question
from submetric_spec.logic import Number, T

_ASSUMED = Errors(flip=0.05, noise=0.05)  # until repeats say otherwise
_REPEAT_EVERY, _REAL_REPEAT_EVERY = 14, 5  # in so many questions; and in so many repeats
_RECENT = 300  # repeats, from which the errors are estimated
_MOST_NUMBERS = 200  # for one distance: under noise, no count of them may reach a small alpha


class NoisyRuler(Survey[T]):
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
        super().__init__(individuals, budget, representatives, alpha)
        if alpha is not None and alpha < NARROWEST:
            raise ValueError(f"alpha must be at least {NARROWEST} under errors, not {alpha}")
        if not isinstance(errors, Errors | None):
            raise TypeError(f"errors must be such as Errors(flip=0.05), or None, not {errors!r}")
        self._delta = _risk(delta)
        self._errors, self._estimates = errors or _ASSUMED, errors is None
        self._testimony = Testimony(self._marks)
        self._real_questions: list[Question[T]] = []
        self._comparisons: list[Question[T]] = []
        self._repeated: list[Pair[T]] = []

    @property
    def errors(self) -> Errors:
        """As given, or as estimated so far."""
        return self._errors

    def bounds(self, delta: float | None = None) -> PairBounds[T]:
        """Each interval misses with chance at most `delta`, which is by default the ruler's."""
        risk = self._delta if delta is None else _risk(delta)
        intervals: dict[T, dict[T, Interval]] = {r: {} for r in self._named}
        likely: dict[T, dict[T, Interval]] = {r: {} for r in self._named}
        prior = prior_like(self._testimony.mark_values())
        for (a, b), readings in self._testimony:
            belief = believe(readings, self._errors)
            for r, u in ((a, b), (b, a)):
                if r in intervals:
                    intervals[r][u], likely[r][u] = belief.interval(risk), belief.likely(prior)
        return PairBounds(self.individuals, intervals, slack=self._slack(), likely=likely)

    def reasons(self, u: T, v: T, delta: float | None = None) -> list[int]:
        """The places in `answers` of those on which the upper bound on D(u, v) rests."""
        self._require_known(u, v)
        risk = self._delta if delta is None else _risk(delta)

        def length(r: T) -> float:
            return sum(self._belief((r, w)).interval(risk)[1] for w in (u, v) if w != r)

        routes = [[(r, u), (r, v)] for r in sorted(self._named, key=length) if length(r) < 1]
        return list(self._testimony.places(routes[0])) if routes and u != v else []

    def contradictions(self, tolerance: Number = ROUNDING) -> list[Contradiction[T]]:
        """Broken triangles, then outvoted answers, then reversed repeats: each the worst first.

        An arbiter who errs gives some of each. Disagreements that noise explains are left out.
        """
        triangles = self._testimony.broken_triangles(self.bounds())
        kinds = triangles, self._testimony.disagreements(self._errors), self._reversals()
        ordered = chain.from_iterable(sorted(kind, key=lambda c: -c.size) for kind in kinds)
        return [found for found in ordered if found.size > tolerance]

    # What the answers say

    def _learn(self, question: Question[T], answer: Number, place: int) -> None:
        if (about := self._testimony.hear(question, answer, place)) is None:
            return
        if len(self._asked[question]) == 1:
            (self._comparisons if question.second else self._real_questions).append(question)
        elif self._estimates:
            self._learn_from_repeat(about)

    def _learn_from_repeat(self, about: Pair[T]) -> None:
        """The errors are estimated anew after 4, 6, 8, 12, 16, 24, ... repeats."""
        self._repeated.append(about)
        count = len(self._repeated)
        if count >= 4 and count // (count & -count) in (1, 3):
            recent = dict.fromkeys(self._repeated[-_RECENT:])
            self._errors = estimate_errors([*map(self._testimony.about, recent)], _ASSUMED)
            self._start_again()

    def _arrive(self, pair: Pair[T], earlier: list[T]) -> None:
        """No triangle is used: it would spread one interval's miss to the others."""

    def _belief(self, pair: Pair[T]) -> Belief:
        return believe(self._testimony.about(pair), self._errors)

    def _interval(self, pair: Pair[T]) -> Interval:
        if self._testimony.about(pair):
            return self._belief(pair).interval(self._delta)
        return 0, int(pair[0] != pair[1])

    # What to ask

    def _is_open(self, pair: Pair[T]) -> bool:
        low, high = self._interval(pair)
        if high - low <= self.alpha:
            return self._sharpens_mark(pair)
        return self._may_ask_number(pair) or bool(self._candidates(pair, (low + high) / 2))

    def _question(self, pair: Pair[T]) -> Question[T]:
        if repeat := self._repeat():
            return repeat
        if self._wants_mark(pair) or self._sharpens_mark(pair):
            return Question(pair)
        posterior = self._belief(pair).posterior(self._adviser.guesses(pair[1]))
        chances: dict[Question[T], float] = {}
        for mark in self._candidates(pair, posterior.median()):
            # An exact tie gets a no, so the two orders differ where a distance equals the mark's.
            below, above = posterior.either_side(float(mark.value))
            chances[Question(pair, mark.pair)] = below
            if not self._testimony.is_mark(pair):
                chances[Question(mark.pair, pair)] = above
        # Processors differ in the last digits of exp and log, and those must not break a tie.
        bias = {asked: round(abs(chance - 0.5), 9) for asked, chance in chances.items()}
        return min(bias, key=bias.__getitem__, default=Question(pair))

    def _sharpens_mark(self, pair: Pair[T]) -> bool:
        """With real queries to spare under stated noise, each mark is asked for several times."""
        if self._estimates or not self._errors.noise or self._budget is None:
            return False
        asked = len(self._asked.get(Question(pair), ()))
        return 0 < asked < numbers_for_a_mark(self._budget, len(self._order)) and self._has_reals()

    def _may_ask_number(self, pair: Pair[T]) -> bool:
        """Without a budget, a number is asked for again until the interval is narrow enough."""
        if self._budget is None and self._errors.noise and self.is_repeat(Question(pair)):
            places = self._asked[Question(pair)]
            return len(places) < _MOST_NUMBERS and self._answers[places[-1]][1] is not None
        return self._may_ask_real(pair)

    def _candidates(self, pair: Pair[T], aim: Number) -> list[Mark[T]]:
        """The nearest mark on each side of `aim`, among those that are new to this distance.

        No mark serves one distance twice, since a person would only repeat the answer.
        """

        def is_new(mark: Mark[T]) -> bool:
            reverse = Question(mark.pair, pair)
            return not self.is_repeat(reverse) and self._may_compare(Question(pair, mark.pair))

        if self._is_stalled(pair):
            return []
        sides = self._marks.either_side(aim, *self._interval(pair))
        return [mark for side in sides for mark in islice(filter(is_new, side), 1)]

    def _repeat(self) -> Question[T] | None:
        turn, rest = divmod(len(self._answers) + 1, _REPEAT_EVERY)
        if not self._estimates or rest:
            return None
        is_real = turn % _REAL_REPEAT_EVERY == 0 and self._has_reals()
        earlier = self._real_questions if is_real else self._comparisons
        start = golden(turn) * len(earlier) >> 32
        candidates = map(earlier.__getitem__, chain(range(start, len(earlier)), range(start)))
        return next((question for question in candidates if len(self._asked[question]) == 1), None)

    def _affordable_width(self, questions_each: float) -> Number:
        return max(NARROWEST, affordable_width_under_errors(questions_each, self._errors.noise))

    def _marks_in_a_width(self) -> int:
        return 16

    def _leeway(self) -> Number:
        return 0.5 if self._errors.noise else 0

    # Contradictions

    def _is_alarming(self) -> bool:
        if not (self._errors.flip or self._errors.noise):
            return bool(self.contradictions())
        broken = self._testimony.broken_triangles(self.bounds())
        return len([c for c in broken if c.size > ROUNDING]) > 2 + 2 * self._delta * len(
            self.individuals
        )


def _risk(delta: float) -> float:
    if exact_chance("delta", delta) == 1:
        raise ValueError("delta must be below 1, such as 0.05")
    return float(delta)
