"""The columns method: a distance is learned from the people's columns, and answers that the fit
never saw give the guarantees.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from submetric.columns.calibration import (
    DELTA,
    EPSILON,
    Calibration,
    Distances,
    Floats,
    fewest_answers,
    step_of,
    widen,
)
from submetric.columns.schedule import Indices, Purpose, random_pairs, slot
from submetric.columns.teaching import Teacher
from submetric.ruler import Contradiction, Errors, Matrices, Question
from submetric.ruler.questions import Answer as Value
from submetric.study.answers import SKIP, Answer, Pair
from submetric.study.errors import StudyError
from submetric.study.fitting import Fit, Learner, by_index, fit_columns, predict
from submetric.study.method import Asked, Method, OnProgress, Plan, unwatched
from submetric.study.people import People

BUDGET = 600  # about an hour
MOST_EXPORTED = 2_000  # people whose every pair is worked out

_QUESTIONS = 1  # keeps these draws apart from others with the same seed


class ColumnsMethod:
    """No question waits for a fit, and none depends on a held-out or confirming answer."""

    def __init__(self, people: People, plan: Plan, learner: Learner = fit_columns) -> None:
        self.people, self.plan, self._learner = people, plan, learner
        self.answers: list[Answer] = []
        self.scheduled: list[Answer] = []  # all but the confirming ones
        self._teaching: list[tuple[Question[int], Value]] = []
        self._confirmed: Counter[int] = Counter()
        self._next: Asked | None = None
        self._last_fit: tuple[list[Answer], Fit] | None = None

    def record(self, answer: Answer) -> None:
        self.answers.append(answer)
        self._next = None
        if answer.confirmation is not None:
            self._confirmed[answer.confirmation] += 1
            return
        self.scheduled.append(answer)
        if answer.purpose is Purpose.TEACHING:
            self._teaching.append(by_index(answer, self.people.indices))

    def next_question(self) -> Asked | None:
        for confirmation in self.plan.confirmations:
            if (done := self._confirmed[confirmation.number]) < confirmation.queued:
                question = Question(confirmation.pairs[done])
                return Asked(question, Purpose.CONFIRMING, confirmation.number)
        if self._next is None and len(self.scheduled) < self.plan.budget:
            self._next = self._scheduled_question(len(self.scheduled))
        return self._next

    def _scheduled_question(self, position: int) -> Asked:
        rng = np.random.default_rng([self.plan.seed, position, _QUESTIONS])
        kind, ids = slot(position, self.plan.planned), self.people.ids
        if kind == "held-out":
            first, second = random_pairs(rng, len(ids), 1)
            return Asked(Question((ids[first[0]], ids[second[0]])), Purpose.HELD_OUT)
        comparisons = [q for q, value in self._teaching if q.second and value is not None]
        if kind == "repeat" and comparisons:
            question = comparisons[rng.integers(len(comparisons))]
        else:
            is_number = kind == "number" or len(ids) == 2
            question = self._teacher.choose(
                "number" if is_number else "comparison", rng, self._teaching
            )
        return Asked(Question(*((ids[u], ids[v]) for u, v in question.pairs)), Purpose.TEACHING)

    @cached_property
    def _teacher(self) -> Teacher:
        return Teacher(len(self.people.ids), self.people.rows_at)

    def questions_left(self) -> int:
        queued = sum(c.queued - self._confirmed[c.number] for c in self.plan.confirmations)
        return queued + max(0, self.plan.budget - len(self.scheduled))

    def resolved(self) -> float:
        return len(self.answers) / (len(self.answers) + self.questions_left())

    def fit(self, answers: Sequence[Answer] | None = None) -> Fit:
        """The distance that is learned from these answers: by default, from the teaching ones."""
        answers = with_purpose(self.scheduled, Purpose.TEACHING) if answers is None else answers
        if self._last_fit is None or self._last_fit[0] != answers:
            self._last_fit = list(answers), self._learner(self.people, answers)
        return self._last_fit[1]

    def indices_of(self, answers: Sequence[Answer]) -> tuple[Indices, Indices]:
        """The two people of each of these answers, which must be about one pair each."""
        return _indices([answer.question.first for answer in answers], self.people)

    def calibration(self) -> Calibration:
        held_out = _numbers(with_purpose(self.scheduled, Purpose.HELD_OUT))
        teaching = _numbers(with_purpose(self.scheduled, Purpose.TEACHING))
        estimate, spread = predict(self.fit(), self.people, *self.indices_of(held_out))
        return widen(estimate, spread, _stated(held_out), step=step_of(_stated(teaching)))

    def distances(
        self,
        pairs: Sequence[Pair],
        newcomers: People | None = None,
        on_progress: OnProgress = unwatched,
    ) -> Distances:
        people = self.people if newcomers is None else self.people.joined(newcomers)
        return self._measurer(people, on_progress)(*_indices(pairs, people))

    def bounds(self) -> "AllPairs":
        if len(self.people.ids) > MOST_EXPORTED:
            raise StudyError(
                f"the pairs of {len(self.people.ids):,} people are too many to list (the limit is "
                f"{MOST_EXPORTED:,} people); `submetric study distances` gives those that you name"
            )
        return AllPairs(self.people.ids, self._measurer(self.people, unwatched))

    def _measurer(
        self, people: People, on_progress: OnProgress
    ) -> Callable[[Indices, Indices], Distances]:
        fit, calibration = self.fit(), self.calibration()

        def measure(first: Indices, second: Indices) -> Distances:
            found = calibration.around(*predict(fit, people, first, second, on_progress))
            return Distances(*(np.where(first == second, 0.0, values) for values in found))

        return measure

    def assumption(self) -> str:
        held_out = len(_numbers(with_purpose(self.scheduled, Purpose.HELD_OUT)))
        if held_out < fewest_answers():
            return (
                f"The bounds on every pair are 0 and 1 until {fewest_answers()} held-out pairs "
                f"have a number, and {held_out} have one."
            )
        return (
            f"With {1 - DELTA:.0%} confidence, the expert would state a distance below the lower "
            f"bound for at most {EPSILON:.0%} of random pairs of people like the study's. The same "
            f"holds above the upper bound. That rests on {held_out:,} held-out answers, assumes "
            "that the expert keeps one standard, and promises nothing about any one pair."
        )

    def contradictions(self) -> list[Contradiction[str]]:
        """None, since no answer is taken to be exact."""
        return []

    def errors(self) -> Errors | None:
        fit = self.fit()
        return (
            Errors(min(fit.lapse_ / 2, 0.49), min(1, max(fit.noise_, 0.001)))
            if self._teaching
            else None
        )


@dataclass(frozen=True)
class AllPairs:
    individuals: Sequence[str]
    measure: Callable[[Indices, Indices], Distances]

    def matrices(self, rows: slice) -> Matrices:
        everyone = np.arange(len(self.individuals))
        first, second = np.meshgrid(everyone[rows], everyone, indexing="ij")
        found = self.measure(first.ravel(), second.ravel())
        estimate, lower, upper = (values.reshape(first.shape) for values in found)
        return Matrices(lower, upper, estimate)


def columns_of(method: Method, needs_it: str) -> ColumnsMethod:
    if not isinstance(method, ColumnsMethod):
        raise StudyError(
            f"{needs_it} needs a distance that is learned from the columns, and this study uses "
            "the ruler; make one with `submetric study new --method columns`"
        )
    return method


def with_purpose(answers: Sequence[Answer], purpose: Purpose) -> list[Answer]:
    return [answer for answer in answers if answer.purpose is purpose]


def _numbers(answers: Sequence[Answer]) -> list[Answer]:
    return [a for a in answers if a.question.kind == "real" and a.reply != SKIP and not a.hidden]


def _stated(answers: Sequence[Answer]) -> Floats:
    return np.array([answer.reply for answer in answers], np.float64)


def _indices(pairs: Sequence[Pair], people: People) -> tuple[Indices, Indices]:
    found = np.array([people.index(person) for pair in pairs for person in pair], np.intp)
    return found[::2], found[1::2]
