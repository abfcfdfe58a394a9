"""The columns method: a distance is learned from the people's columns, and answers that the fit
never saw give the guarantees.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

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
from submetric.columns.schedule import Indices, Purpose
from submetric.ruler import Contradiction, Errors, Matrices, Question
from submetric.study.answer_set import AnswerSet
from submetric.study.answers import SKIP, Answer, Expert, Pair, held_out_pairs
from submetric.study.columns_questions import Questions
from submetric.study.counting import binding_answers, in_order_asked
from submetric.study.errors import StudyError
from submetric.study.fitting import Fit, Learner, fit_columns, predict
from submetric.study.method import Asked, Method, OnProgress, Plan, unwatched
from submetric.study.people import People

BUDGET = 600  # about an hour
MOST_EXPORTED = 2_000  # people whose every pair is worked out


class ColumnsMethod:
    """No question waits for a fit, and none depends on a held-out or confirming answer."""

    def __init__(
        self,
        people: People,
        plan: Plan,
        learner: Learner = fit_columns,
        *,
        given: AnswerSet | None = None,
    ) -> None:
        self.people, self.plan, self._learner = people, plan, learner
        self.given, self.questions = given or AnswerSet(), Questions(people, plan)
        self._last_fit: tuple[list[Answer], Fit] | None = None

    @property
    def answers(self) -> list[Answer]:
        return self.given.answers

    @property
    def scheduled(self) -> list[Answer]:
        """Those that count against the budget: all but the confirming and the imported ones."""
        return [a for a in self.answers if a.confirmation is None and not a.is_imported]

    def record(self, answer: Answer) -> None:
        self.given.add(answer)

    def next_question(self, expert: Expert = None) -> Asked | None:
        left = self._left(expert)
        return next((a for a in self.open_questions(expert) if left.get(a.confirmation)), None)

    def open_questions(self, expert: Expert) -> list[Asked]:
        queue = self.given.queue(expert)
        confirming = [
            Asked(Question(pair), Purpose.CONFIRMING, one.number)
            for one in self.plan.confirmations
            if (pair := one.pair_for(expert, queue.positions[one.number]))
        ]
        return [*confirming, self.questions.scheduled(expert, queue)]

    def questions_left(self, expert: Expert = None) -> int:
        return sum(self._left(expert).values())

    def _left(self, expert: Expert) -> dict[int | None, int]:
        """By confirmation, and under None for the budget."""
        totals: dict[int | None, int] = {
            one.number: one.queued for one in self.plan.confirmations if expert in one.experts
        }
        totals = {} if expert in self.given.aside else totals | {None: self.plan.budget}
        return {key: max(0, total - self.given.used[key]) for key, total in totals.items()}

    def resolved(self) -> float:
        total = self.plan.budget + sum(one.queued for one in self.plan.confirmations)
        return min(1.0, self.given.used.total() / total)

    def resolved_by(self, expert: Expert) -> float:
        return self.resolved()

    def of(self, expert: Expert) -> "ColumnsMethod":
        """The study as it would be if this expert were alone in it."""
        return ColumnsMethod(self.people, self.plan, self._learner, given=self.given.of(expert))

    def asked(self) -> list[Answer | None]:
        """The questions of the budget, as `in_order_asked` gives them."""
        return in_order_asked(self.given, None, self.plan.planned, self.questions.held_out)

    def known_after(self, count: int) -> list[Answer]:
        """The first answers of the budget, and all that had been imported by then."""
        first = binding_answers(self.given, self.plan.planned)[:count]
        last = first[-1].number if first else 0
        return [a for a in self.answers if a.is_imported and a.number < last] + first

    def held_out(self) -> list[Answer]:
        return with_purpose(binding_answers(self.given, self.plan.planned), Purpose.HELD_OUT)

    def learnable(self, answers: Sequence[Answer]) -> list[Answer]:
        """All but the imported ones about a pair that was ever held out, before or after them."""
        if not any(answer.is_imported for answer in answers):
            return list(answers)
        turns = (turn for queue in self.given.queues.values() for turn in queue.turns)
        return apart_from(answers, [turn.answer for turn in turns])

    def fit(self, answers: Sequence[Answer] | None = None) -> Fit:
        """The distance that is learned from these answers: by default, from the teaching ones."""
        answers = self.learnable(teaching(self.answers)) if answers is None else answers
        if self._last_fit is None or self._last_fit[0] != answers:
            self._last_fit = list(answers), self._learner(self.people, answers)
        return self._last_fit[1]

    def indices_of(self, answers: Sequence[Answer]) -> tuple[Indices, Indices]:
        """The two people of each of these answers, which must be about one pair each."""
        return _indices([answer.question.first for answer in answers], self.people)

    def calibration(self) -> Calibration:
        held_out = _numbers(self.held_out())
        taught = _numbers(with_purpose(self.scheduled, Purpose.TEACHING))
        estimate, spread = predict(self.fit(), self.people, *self.indices_of(held_out))
        return widen(estimate, spread, _stated(held_out), step=step_of(_stated(taught)))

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
        held_out = len(_numbers(self.held_out()))
        if held_out < fewest_answers():
            return (
                f"The bounds on every pair are 0 and 1 until {fewest_answers()} held-out pairs "
                f"have a number, and {held_out} have one."
            )
        who, each = "the expert", "the expert"
        if len(self.given.experts) > 1:
            who, each = "an expert, picked in proportion to their held-out answers,", "each expert"
        return (
            f"With {1 - DELTA:.0%} confidence, {who} would state a distance below the lower "
            f"bound for at most {EPSILON:.0%} of random pairs of people like the study's. The same "
            f"holds above the upper bound. That rests on {held_out:,} held-out answers, assumes "
            f"that {each} keeps one standard, and promises nothing about any one pair."
        )

    def contradictions(self) -> list[Contradiction[str]]:
        """None, since no answer is taken to be exact."""
        return []

    def errors(self) -> Errors | None:
        fit = self.fit()
        return (
            Errors(min(fit.lapse_ / 2, 0.49), min(1, max(fit.noise_, 0.001)))
            if teaching(self.answers)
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


def teaching(answers: Sequence[Answer]) -> list[Answer]:
    return [a for a in answers if a.purpose is Purpose.TEACHING or a.is_imported]


def apart_from(answers: Sequence[Answer], others: Sequence[Answer]) -> list[Answer]:
    """Without the imported answers about a pair that is held out among the `others`."""
    barred = held_out_pairs(others)
    return [a for a in answers if not a.is_imported or barred.isdisjoint(a.topic)]


def _numbers(answers: Sequence[Answer]) -> list[Answer]:
    return [a for a in answers if a.question.kind == "real" and a.reply != SKIP and not a.hidden]


def _stated(answers: Sequence[Answer]) -> Floats:
    return np.array([answer.reply for answer in answers], np.float64)


def _indices(pairs: Sequence[Pair], people: People) -> tuple[Indices, Indices]:
    found = np.array([people.index(person) for pair in pairs for person in pair], np.intp)
    return found[::2], found[1::2]
