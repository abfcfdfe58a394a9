"""How often one interval of the noisy ruler ever misses its distance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any, TypeAlias

from numpy.random import Generator

from submetric import ExactArbiter
from submetric.ruler import CLOSER, FARTHER, Errors, NoisyArbiter, NoisyRuler, Question
from submetric_checks.engines.kit import Edit, Exhaust, Mutant, Sample, Trials, Verdict, checks
from submetric_spec.logic import Distance
from submetric_spec.ruler.intervals import RULER, Interval, are_narrow, holds

_R, _U = -1, -2  # the marks' other ends are numbered from 0
_MOST_ANSWERS, _ALPHA = 12, 0.02

_Answers: TypeAlias = list[tuple[Question[int], float]]
_Chances: TypeAlias = dict[float, Fraction]
_Make: TypeAlias = type[NoisyRuler[int]]


@dataclass(frozen=True)
class _Turn:
    """One distance's turn, after a real query for each mark.

    A mutant's ruler is told `told` times the arbiter's errors, and `spends` times delta.
    """

    marks: Sequence[float]
    errors: Errors
    delta: Fraction
    told: float = 1
    spends: float = 1
    make: _Make = NoisyRuler

    def ruler(self) -> NoisyRuler[int]:
        flip, noise = self.told * self.errors.flip, self.told * self.errors.noise
        return self.make(
            [_U, _R, *range(len(self.marks))],
            representatives=[_R],
            alpha=_ALPHA,
            errors=replace(self.errors, flip=flip, noise=noise),
            delta=self.spends * float(self.delta),
        )

    def opening(self) -> _Answers:
        return [(Question((_R, other)), value) for other, value in enumerate(self.marks)]

    def _after(self, record: _Answers) -> tuple[Interval, Question[int] | None]:
        ruler = self.ruler()
        for exchange in record:
            ruler.record(*exchange)
        return ruler.bounds().interval(_R, _U), ruler.next_question()

    def endings(self, record: _Answers) -> Iterator[Interval]:
        """The last interval of every run of answers. A number is that of the first mark."""
        interval, question = self._after(record)
        if question is None:
            yield interval
        else:
            for answer in self.marks[:1] if question.kind == "real" else (CLOSER, FARTHER):
                yield from self.endings([*record, (question, answer)])

    def worst_chance(self) -> tuple[Fraction, float]:
        """The largest chance of ever missing, and its distance. It walks every run of answers."""
        near = (value + off for value in self.marks for off in (-0.004, -0.001, 0, 0.001, 0.004))
        missed = dict.fromkeys([0.0, *near, 1.0], Fraction(0))
        self._walk(self.opening(), dict.fromkeys(missed, Fraction(1)), missed)
        return max((chance, distance) for distance, chance in missed.items())

    def _walk(self, record: _Answers, chances: _Chances, missed: _Chances) -> None:
        """`chances` holds this record's chance, at each distance that it has not yet missed."""
        (interval, question), flip = self._after(record), Fraction(self.errors.flip)
        inside = {at: chance for at, chance in chances.items() if holds(interval, at)}
        for distance in chances.keys() - inside:
            missed[distance] += chances[distance]
        if question is None or question.kind == "real":  # an exact number ends the turn
            return
        truths = {at: question.put_to(ExactArbiter(self._metric(at))) for at in inside}
        for answer in CLOSER, FARTHER:
            then = {at: inside[at] * (1 - flip if truths[at] == answer else flip) for at in inside}
            self._walk([*record, (question, answer)], then, missed)

    def _metric(self, distance: float) -> Distance[int]:
        at = {_R: 0, _U: distance, **dict(enumerate(self.marks))}
        return lambda a, b: abs(at[a] - at[b])

    def sample(self, distance: float, runs: tuple[int, int]) -> Sample:
        def experiment(rng: Generator) -> Verdict:
            flip, noise = self.errors.flip, self.errors.noise
            arbiter = NoisyArbiter(self._metric(distance), rng, flip, noise)
            ruler = self.ruler()
            for other in range(len(self.marks)):
                ruler.record(Question((_R, other)), arbiter.distance(_R, other))
            for answers in range(1, _MOST_ANSWERS + 1):
                if (question := ruler.next_question()) is None:
                    break
                ruler.record(question, question.put_to(arbiter))
                if not holds(interval := ruler.bounds().interval(_R, _U), distance):
                    return Verdict(False, answers=answers, interval=interval, distance=distance)
            return Verdict(True)

        domain = (
            f"a distance of {distance} among {len(self.marks)} marks, with flip = "
            f"{self.errors.flip} and noise = {self.errors.noise}, stopped at its first "
            f"miss or after {_MOST_ANSWERS} answers"
        )
        return Sample(experiment, self.delta, domain, runs)


@checks(RULER, Mutant("is told a third of the share of reversals", told=1 / 3))
def probably_holds_under_reversals(told: float = 1) -> Trials:
    """At the end of the scale, an interval cannot cover the truth by spanning it."""
    turn = _Turn([k / 100 for k in range(2, 14)], Errors(flip=0.3), Fraction(1, 5), told)
    return [turn.sample(0, (240, 2000))]


def _turns(marks: int, **changes: Any) -> Iterator[_Turn]:
    layouts = (
        [k / 100 for k in range(1, marks + 1)],
        [k / (marks + 1) for k in range(1, marks + 1)],
    )
    deltas = Fraction(1, 20), Fraction(1, 5), Fraction(1, 2)
    for values, flip, delta in product(layouts, (1 / 16, 1 / 4), deltas):
        yield _Turn(values, Errors(flip=flip), delta, **changes)


_TURNS = "crowded or even, with flip = 1/16 or 1/4 and delta = 1/20, 1/5 or 1/2"


@checks(
    RULER,
    Mutant("spends 3/2 of delta", spends=1.5),
    Mutant("is told 2/3 of the share of reversals", told=2 / 3),
)
def the_exact_chance_under_reversals_is_within_delta(told: float = 1, spends: float = 1) -> Trials:
    def judge(turn: _Turn) -> Verdict:
        chance, distance = turn.worst_chance()
        shown = {"marks": turn.marks, "flip": turn.errors.flip, "delta": turn.delta}
        return Verdict(chance <= turn.delta, **shown, distance=distance, chance=float(chance))

    domain = f"every run of answers about one distance at or beside any of {{}} marks, {_TURNS}"
    return [Exhaust(judge, partial(_turns, told=told, spends=spends), domain, (5, 8))]


@checks(
    RULER,
    Mutant(
        "stops at twice alpha",
        make=Edit("<= self.alpha", "<= self.alpha * 2", NoisyRuler._needs_question),
    ),
    Mutant(
        "stops when the marks run out",
        make=Edit("self._may_ask_number(pair) or ", "", NoisyRuler._needs_question),
    ),
    Mutant(
        "gives every interval as 0 to 1",
        make=Edit("likelihood.interval(risk)", "(0, 1)", NoisyRuler.bounds),
    ),
)
def ends_narrow_under_reversals(make: _Make = NoisyRuler) -> Trials:
    def judge(turn: _Turn) -> Verdict:
        widest = max(turn.endings(turn.opening()), key=lambda ends: ends[1] - ends[0])
        shown = {"marks": turn.marks, "flip": turn.errors.flip, "delta": turn.delta}
        return Verdict(are_narrow({_R: {_U: widest}}, _ALPHA), **shown, interval=widest)

    domain = f"every run of answers about one distance among {{}} marks, {_TURNS}"
    return [Exhaust(judge, partial(_turns, make=make), domain, (4, 7))]


@checks(
    RULER,
    Mutant("is told 2/5 of the noise", told=2 / 5),
    Mutant("the marks are 24, and all at one true distance", marks=(0.5,) * 24),
)
def probably_holds_under_noise(
    told: float = 1, marks: Sequence[float] = (0.3, 0.38, 0.46, 0.54, 0.62, 0.7)
) -> Trials:
    return [_Turn(marks, Errors(noise=0.1), Fraction(1, 5), told).sample(0.5, (160, 2000))]
