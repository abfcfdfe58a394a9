"""The ruler as a study's method. No other part of the study tells the two rulers apart."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from math import comb
from statistics import fmean

import numpy as np

from submetric.columns.calibration import Distances
from submetric.columns.schedule import Purpose
from submetric.ruler import Contradiction, Errors, NoisyRuler, PairBounds, Question, Ruler
from submetric.study.agreement import Overlap
from submetric.study.answer_set import AnswerSet, Queue
from submetric.study.answers import Answer, Expert, Pair
from submetric.study.errors import StudyError
from submetric.study.method import Asked, Guarantee, Method, OnProgress, Plan, Route
from submetric.study.own_ruler import AnyRuler, OwnRuler, arranged
from submetric.study.people import People
from submetric.study.pooled_ruler import Member, PooledRuler, guests_from
from submetric_spec.logic import T

MOST_PLACED = 20_000  # people

#: One in so many of an expert's questions is common: at first, and from a later position on.
_COMMON_AT_FIRST, _LATER, _COMMON_LATER = 4, 48, 16

_RANDOM = Errors(flip=0.3, noise=0.2)  # an expert whose repeats show either is left out of the pool


class RulerMethod:
    """Each queue has a ruler of its own, so nobody's question waits on another's answer."""

    def __init__(self, people: People, plan: Plan, *, given: AnswerSet | None = None) -> None:
        self.people, self.plan, self.given = people, plan, given or AnswerSet()
        self._rulers: dict[Expert, OwnRuler] = {}

    @property
    def answers(self) -> list[Answer]:
        return self.given.answers

    @property
    def ruler(self) -> AnyRuler | PooledRuler:
        """The one expert's ruler, or those of a panel read as one."""
        given = self.given
        if len(given.queues) < 2 and len(given.answers) == given.used[None]:
            return self.own(next(iter(given.queues), None)).ruler
        return self._pool()[0]

    def _pool(self) -> tuple[PooledRuler, list[str]]:
        """With the names of those who are left out, since they are random or out of line."""
        given, ids = self.given, self.people.ids
        overlap = Overlap(given.answers)
        likeness = {name: overlap.of(name) for name in given.seats}
        members, left_out = {}, []
        for expert in given.experts:
            member = self.member(expert)
            names = [likeness[name] for name in dict.fromkeys(a.by for a in member.recorded)]
            errors, scale = member.ruler.errors, fmean([of.scale for of in names] or [1])
            members[given.label(expert)] = replace(member, scale=scale)
            is_random = errors.flip >= _RANDOM.flip or errors.noise >= _RANDOM.noise
            if is_random or any(of.is_out_of_line for of in names):
                left_out.append(given.label(expert))
        left_out = left_out if len(left_out) < len(members) else []
        imported = (a for a in given.answers if a.is_imported and not likeness[a.by].is_out_of_line)
        guests = guests_from(ids, imported, {name: of.scale for name, of in likeness.items()})
        kept = [member for name, member in members.items() if name not in left_out]
        return PooledRuler(ids, given.answers, kept, guests), left_out

    def member(self, expert: Expert) -> Member:
        own = self.own(expert)
        assert isinstance(own.ruler, NoisyRuler), "only a simulation is exact, and it is alone"
        return Member(own.ruler, own.recorded)

    def own(self, expert: Expert) -> OwnRuler:
        queue = self.given.queue(expert)
        if expert is not None and not queue.turns:  # their seat is not certain yet
            return self._unused
        if expert not in self._rulers:
            ids = arranged(self.people.ids, 0 if expert is None else queue.seat)
            self._rulers[expert] = OwnRuler(ids, self.plan, self.given.aside)
        return self._rulers[expert].follow(queue)

    @cached_property
    def _unused(self) -> OwnRuler:
        return OwnRuler(self.people.ids, self.plan, self.given.aside)

    def record(self, answer: Answer) -> None:
        self.given.add(answer)

    def next_question(self, expert: Expert = None) -> Asked | None:
        may_ask = self.given.used[None] < self.plan.budget and expert not in self.given.aside
        return next(iter(self.open_questions(expert)), None) if may_ask else None

    def open_questions(self, expert: Expert) -> list[Asked]:
        queue = self.given.queue(expert)
        is_first_of_all = not (queue.seat or queue.answers)
        if expert is not None and not is_first_of_all and (common := self._common(queue)):
            return [Asked(common, Purpose.COMMON)]
        question = self.own(expert).ruler.next_question()
        return [] if question is None else [Asked(question)]

    def _common(self, queue: Queue) -> Question[str] | None:
        """If one is due, the first number that another had been asked by this queue's last answer.

        Everyone's first question is the same, whoever comes first.
        """
        position = len(queue.answers)
        if not position:
            return self._unused.ruler.next_question()
        if position % (_COMMON_AT_FIRST if position < _LATER else _COMMON_LATER):
            return None
        known = {frozenset(a.ids) for a in queue.answers if a.question.second is None}
        numbers = (
            answer
            for other in self.given.queues.values()
            if other is not queue
            for answer, *_ in other.turns
            if answer.question.second is None and answer.number < queue.answers[-1].number
        )
        new = (a for a in numbers if a.usable is not None and frozenset(a.ids) not in known)
        first = min(new, key=lambda answer: answer.number, default=None)
        return first.question if first else None

    def questions_left(self, expert: Expert = None) -> int:
        """The ruler's own forecast runs low, and a promise of too few questions is the worse fault.

        With few people, it runs out sooner: a pair gets one number, and from each of its ends one
        comparison with each other pair, besides a few repeats.
        """
        if self.next_question(expert) is None:
            return 0
        pairs = comb(len(self.people.ids), 2)
        most = 9 * pairs**2 // 4 - len(self.own(expert).recorded)
        return min(self.plan.budget - self.given.used[None], max(1, most))

    @property
    def is_exhausted(self) -> bool:
        experts = self.given.experts or [None]
        return self.given.used[None] < self.plan.budget and not any(
            map(self.next_question, experts)
        )

    def resolved(self) -> float:
        return self.ruler.resolved()

    def resolved_by(self, expert: Expert) -> float:
        return self.own(expert).ruler.resolved()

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
            u, v = (self.people.ids[self.people.index(person)] for person in pair)
            found[done] = bounds.estimate(u, v), bounds.lower(u, v), bounds.upper(u, v)
            on_progress(done + 1, len(pairs))
        return Distances(*found.T)

    def guarantee(self, risk: float) -> Guarantee:
        if isinstance(ruler := self.ruler, Ruler):
            bounds = ruler.bounds()
            return Guarantee(bounds, None, ruler.reasons, partial(shortest_route, bounds))
        delta = self.delta_for(risk)
        bounds, reasons = ruler.bounds(delta), partial(ruler.reasons, delta=delta)
        return Guarantee(bounds, risk, reasons, partial(shortest_route, bounds))

    def delta_for(self, risk: float) -> float:
        """Each interval's share of the risk, among those of all the experts."""
        intervals = sum(_intervals(self.member(expert).ruler) for expert in self.given.experts)
        return risk / max(1, intervals)

    def assumption(self) -> str:
        if self.plan.is_exact:
            return "The bounds are certain if its distances obey the triangle inequality."
        if len(self.given.experts) > 1:
            names = ", ".join(map(repr, self._pool()[1]))
            left_out = f" They leave out answers that look random or far from the others': {names}."
            return (
                "The bounds are probable, not certain: they assume that the experts judge by one "
                "fixed metric, each on a scale that their common questions show, and err at "
                f"random, about as often as their repeated questions show.{names and left_out}"
            )
        return (
            "The bounds are probable, not certain: they assume that the expert judges by one fixed "
            "metric, and errs at random, about as often as the repeated questions show."
        )

    def contradictions(self) -> list[Contradiction[str]]:
        return self.ruler.contradictions()

    def errors(self) -> Errors | None:
        return None if isinstance(ruler := self.ruler, Ruler) else ruler.errors


def ruler_of(method: Method) -> RulerMethod:
    if not isinstance(method, RulerMethod):
        raise StudyError("this study has no ruler, since it learns its distance from the columns")
    return method


def delta_for(ruler: NoisyRuler[T], risk: float) -> float:
    """Each interval's share of the risk. No verdict is wrong unless some interval misses."""
    return risk / max(1, _intervals(ruler))


def _intervals(ruler: NoisyRuler[T]) -> int:
    return len(ruler.bounds().representatives) * (len(ruler.individuals) - 1)


def shortest_route(bounds: PairBounds[str], a: str, b: str) -> Route:
    """The route through the representative who gives the pair its upper bound."""
    routes = (
        (r, float(bounds.interval(r, a)[1]), float(bounds.interval(r, b)[1]))
        for r in bounds.representatives
    )
    return min(routes, key=lambda route: route[1] + route[2])
