"""The ruler for an arbiter who errs. The claim is ext.ruler."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations

import numpy as np

from submetric._arguments import exact_chance
from submetric.relaxed_arbiters import CLOSER, FARTHER, TOO_CLOSE
from submetric.ruler._advice import TUNE
from submetric.ruler._evidence import POINTS, Belief, Reading, Says, believe, estimate_errors
from submetric.ruler._marks import Mark
from submetric.ruler._planning import affordable_width, golden
from submetric.ruler._survey import REAL_SHARE, Survey
from submetric.ruler.bounds import Interval, PairBounds, narrowed
from submetric.ruler.errors import Errors
from submetric.ruler.questions import ROUNDING, Answer, Contradiction, Pair, Question
from submetric_spec.logic import Number, T

_ASSUMED = Errors(flip=0.05, noise=0.05)  # until repeats say otherwise
_REPEAT_EVERY = 14
_STALLS = 4
_FORWARD = {CLOSER: Says.BELOW, FARTHER: Says.NOT_BELOW, TOO_CLOSE: Says.NEAR}
_BACKWARD = {CLOSER: Says.ABOVE, FARTHER: Says.NOT_ABOVE, TOO_CLOSE: Says.NEAR}


class NoisyRuler(Survey[T]):
    """Probable bounds from an arbiter who errs, one question at a time."""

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
        self.delta = _risk(delta)
        self._errors, self._estimates = errors or _ASSUMED, errors is None
        self._readings: dict[frozenset[T], list[Reading]] = {}
        self._numbers: dict[frozenset[T], Reading] = {}  # each mark's first answer
        self._repeated: list[frozenset[T]] = []
        self._once: tuple[list[Question[T]], list[Question[T]]] = [], []  # real; comparisons
        self._advance()

    @property
    def errors(self) -> Errors:
        """As given, or as estimated so far."""
        return self._errors

    def bounds(self, delta: float | None = None) -> PairBounds[T]:
        """Each interval misses its distance with chance at most `delta`: by default, the ruler's."""
        risk = self.delta if delta is None else _risk(delta)
        intervals: dict[T, dict[T, Interval]] = {r: {} for r in self._used}
        likely: dict[T, dict[T, Interval]] = {r: {} for r in self._used}
        q = TUNE.get("q", 0.02)
        for (a, b), readings in self._readings.items():
            belief = believe(readings, self._errors)
            low, high = belief.quantiles([q, 1 - q])
            for r, u in ((a, b), (b, a)):
                if r in intervals:
                    intervals[r][u], likely[r][u] = belief.interval(risk), (low, high)
        return PairBounds(self.individuals, intervals, slack=self._slack(), likely=likely)

    def reasons(self, u: T, v: T, delta: float | None = None) -> list[int]:
        """The places in `answers` of those on which the upper bound on D(u, v) rests."""
        risk = self.delta if delta is None else _risk(delta)

        def length(r: T) -> float:
            return sum(self._belief((r, w)).interval(risk)[1] for w in (u, v) if w != r)

        routes = [r for r in self._used if u != v and length(r) < 1]
        if not routes:
            return []
        r = min(routes, key=length)
        return sorted({*self._places((r, u)), *self._places((r, v))})

    def contradictions(self, tolerance: Number = ROUNDING) -> list[Contradiction[T]]:
        """Repeats that were answered the other way, and intervals that break a triangle."""
        return [c for c in [*self._reversals(), *self._broken_triangles()] if c.size > tolerance]

    def _unexpected_contradictions(self) -> list[Contradiction[T]]:
        return []

    def _reversals(self) -> Iterator[Contradiction[T]]:
        for (first, second), places in self._asked.items():
            given = {self._answers[place][1] for place in places}
            if second is not None and given >= {CLOSER, FARTHER}:
                people = tuple(dict.fromkeys(first + second))
                yield Contradiction("a repeat was answered the other way", people, (*places,), 1)

    def _broken_triangles(self) -> Iterator[Contradiction[T]]:
        bounds = self.bounds()
        for u in self.individuals:
            found = []
            for r, s in combinations(bounds.representatives, 2):
                low, high = narrowed(
                    bounds.interval(r, s), bounds.interval(r, u), bounds.interval(s, u)
                )
                if low > high:
                    found.append((low - high, r, s))
            if found:
                size, r, s = max(found, key=lambda f: f[0])
                places = {*self._places((r, s)), *self._places((r, u)), *self._places((s, u))}
                yield Contradiction("a triangle is broken", (r, s, u), tuple(sorted(places)), size)

    def _places(self, pair: Pair[T]) -> list[int]:
        return [p for reading in self._readings.get(frozenset(pair), ()) for p in reading.places]

    def _learn(self, question: Question[T], answer: Number, place: int) -> None:
        first, second = question
        about = frozenset(first)
        if second is None:
            reading = Reading(Says.EQUALS, min(1.0, max(0.0, float(answer))), (place,))
            if self._numbers.setdefault(about, reading) is reading:
                self._marks.add(reading.value, first)
        else:
            one, other = self._numbers.get(about), self._numbers.get(frozenset(second))
            says, mark = _FORWARD[int(answer)], other
            if one and (other is None or one.places < other.places):
                says, mark, about = _BACKWARD[int(answer)], one, frozenset(second)
            if mark is None:
                return
            reading = Reading(says, mark.value, (place, *mark.places))
        self._readings.setdefault(about, []).append(reading)
        if len(self._asked[question]) == 1:
            self._once[second is not None].append(question)
        elif self._estimates:
            self._repeated.append(about)
            count = len(self._repeated)
            if count >= 4 and count // (count & -count) in (1, 3):
                recent = dict.fromkeys(self._repeated[-300:])
                self._errors = estimate_errors([self._readings[p] for p in recent], _ASSUMED)
                self._start_again()

    def _is_open(self, pair: Pair[T]) -> bool:
        low, high = self._interval(pair)
        if high - low <= self.alpha or self._stalls[frozenset(pair)] > _STALLS:
            return False
        return self._may_ask_real(pair) or self._mark_near(pair, (low + high) / 2) is not None

    def _question(self, pair: Pair[T]) -> Question[T]:
        if repeat := self._repeat():
            return repeat
        asked = self._about[frozenset(pair)]
        if (
            not asked
            and len(self._answers) >= TUNE.get("npace", 5) * self._reals
            and self._may_ask_real(pair)
            and self._has_spare_reals(TUNE.get("nspare", Fraction(4, 5)))
        ):
            return Question(pair)
        aim = self._aim(pair)
        mark = self._mark_near(pair, aim)
        if mark is None or (self._stalls[frozenset(pair)] >= _STALLS and self._may_ask_real(pair)):
            return Question(pair)
        return Question(pair, mark.pair) if mark.value >= aim else Question(mark.pair, pair)

    def _aim(self, pair: Pair[T]) -> float:
        guesses = np.array(self._adviser.guesses(self._profiles[pair[1]]))
        prior = np.zeros(len(POINTS))
        if len(guesses):
            bumps = 1 / (1 + ((POINTS - guesses[:, None]) / 0.05) ** 2)
            prior = np.log(bumps.mean(axis=0))
        belief = self._belief(pair)
        return belief.quantiles([0.5], prior)[0]

    def _mark_near(self, pair: Pair[T], aim: Number) -> Mark[T] | None:
        for mark in self._marks.outward(aim, *self._interval(pair)):
            ways = Question(pair, mark.pair), Question(mark.pair, pair)
            if (
                set(pair) != set(mark.pair)
                and not self._is_shunned(mark.pair)
                and not any(map(self.is_repeat, ways))
            ):
                return mark
        return None

    def _repeat(self) -> Question[T] | None:
        turn, rest = divmod(len(self._answers) + 1, _REPEAT_EVERY)
        if not self._estimates or rest:
            return None
        may_be_real = self.budget is None or self._reals < self.budget // REAL_SHARE
        earlier = self._once[not (turn % 4 == 0 and may_be_real)]
        start = golden(turn) * len(earlier) >> 32
        return next(
            (q for q in earlier[start:] + earlier[:start] if len(self._asked[q]) == 1), None
        )

    def _belief(self, pair: Pair[T]) -> Belief:
        return believe(self._readings.get(frozenset(pair), ()), self._errors)

    def _interval(self, pair: Pair[T]) -> Interval:
        return self._belief(pair).interval(self.delta)

    def _affordable_width(self) -> Number:
        return TUNE.get("nalpha", 0.1 + 2.5 * self._errors.noise)

    def _marks_per_width(self) -> int:
        return 16

    def _leeway(self) -> Number:
        return 6 * self._errors.noise


def _risk(delta: float) -> float:
    if exact_chance("delta", delta) == 1:
        raise ValueError("delta must be below 1, such as 0.05")
    return float(delta)
