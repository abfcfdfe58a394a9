"""The ruler as a study's method. No other part of the study tells the two rulers apart."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from submetric.columns.calibration import Distances
from submetric.ruler import Contradiction, Errors, NoisyRuler, PairBounds, Ruler
from submetric.study.answers import Answer, Pair
from submetric.study.errors import StudyError
from submetric.study.method import Asked, Guarantee, Method, OnProgress, Plan, Route
from submetric.study.people import People
from submetric_spec.logic import T

#: The chance that any one interval misses. An audit needs all to hold at once, and it decides more
#: pairs when the questions have aimed at about that much certainty.
DELTA = 0.001
MOST_PLACED = 20_000  # people
_SMALLEST_BUDGET = 20  # a smaller one allows no real query, so the ruler could not start


class RulerMethod:
    def __init__(self, people: People, plan: Plan) -> None:
        start = Ruler if plan.is_exact else partial(NoisyRuler, delta=DELTA)
        self.ruler: Ruler[str] | NoisyRuler[str]
        self.ruler = start(people.ids, budget=max(plan.budget, _SMALLEST_BUDGET))
        self.answers: list[Answer] = []
        self._people, self._budget = people, plan.budget

    def record(self, answer: Answer) -> None:
        self.ruler.record(answer.question, answer.usable)
        self.answers.append(answer)

    def next_question(self) -> Asked | None:
        question = self.ruler.next_question() if len(self.answers) < self._budget else None
        return None if question is None else Asked(question)

    def questions_left(self) -> int:
        return min(self.ruler.questions_left(), self._budget - len(self.answers))

    @property
    def is_exhausted(self) -> bool:
        return len(self.answers) < self._budget and self.next_question() is None

    def resolved(self) -> float:
        return self.ruler.resolved()

    def bounds(self) -> PairBounds[str]:
        return self.ruler.bounds()

    def distances(
        self, pairs: Sequence[Pair], newcomers: People | None, on_progress: OnProgress
    ) -> Distances:
        if newcomers is not None:
            raise StudyError(
                "the ruler knows only the study's own people; for new ones, make a study with "
                "`submetric study new --method columns`"
            )
        bounds, found = self.bounds(), np.empty((len(pairs), 3))
        for done, pair in enumerate(pairs):
            u, v = (self._people.ids[self._people.index(person)] for person in pair)
            found[done] = bounds.estimate(u, v), bounds.lower(u, v), bounds.upper(u, v)
            on_progress(done + 1, len(pairs))
        return Distances(*found.T)

    def guarantee(self, risk: float) -> Guarantee:
        if isinstance(ruler := self.ruler, Ruler):
            bounds = ruler.bounds()
            return Guarantee(bounds, None, ruler.reasons, partial(shortest_route, bounds))
        delta = delta_for(ruler, risk)
        bounds, reasons = ruler.bounds(delta), partial(ruler.reasons, delta=delta)
        return Guarantee(bounds, risk, reasons, partial(shortest_route, bounds))

    def assumption(self) -> str:
        if isinstance(self.ruler, Ruler):
            return "The bounds are certain if its distances obey the triangle inequality."
        return (
            "The bounds are probable, not certain: they assume that the expert judges by one fixed "
            "metric, and errs at random, about as often as the repeated questions show."
        )

    def contradictions(self) -> list[Contradiction[str]]:
        return self.ruler.contradictions()

    def errors(self) -> Errors | None:
        return None if isinstance(self.ruler, Ruler) else self.ruler.errors


def ruler_of(method: Method) -> RulerMethod:
    if not isinstance(method, RulerMethod):
        raise StudyError("this study has no ruler, since it learns its distance from the columns")
    return method


def delta_for(ruler: NoisyRuler[T], risk: float) -> float:
    """Each interval's share of the risk. No verdict is wrong unless some interval misses."""
    intervals = len(ruler.bounds().representatives) * (len(ruler.individuals) - 1)
    return risk / max(1, intervals)


def shortest_route(bounds: PairBounds[str], a: str, b: str) -> Route:
    """The route through the representative who gives the pair its upper bound."""
    routes = (
        (r, float(bounds.interval(r, a)[1]), float(bounds.interval(r, b)[1]))
        for r in bounds.representatives
    )
    return min(routes, key=lambda route: route[1] + route[2])
