"""The questions of the columns method. An expert's next one depends on their own answers alone."""

import numpy as np

from submetric.columns.schedule import Purpose, is_common, random_pairs, slot
from submetric.columns.teaching import teaching_question
from submetric.ruler import Question
from submetric.ruler.questions import Answer as Value
from submetric.study.answer_set import Queue, still_standing
from submetric.study.answers import Answer, Expert, seed_of
from submetric.study.fitting import by_index
from submetric.study.method import Asked, Plan
from submetric.study.people import People

_QUESTIONS = 1  # keeps these draws apart from others with the same seed

_Taught = list[tuple[Question[int], Value]]


class Questions:
    def __init__(self, people: People, plan: Plan) -> None:
        self._people, self._plan = people, plan
        self._known: dict[Expert, tuple[list[Answer], _Taught, Asked]] = {}

    def scheduled(self, expert: Expert, queue: Queue) -> Asked:
        """The next question of this queue, besides any confirming ones."""
        seen, taught, asked = self._known.get(expert) or ([], [], None)
        kept = still_standing(seen, queue)
        if asked is None or not kept == len(seen) == len(queue.answers):
            del taught[len(taught) - sum(a.purpose is Purpose.TEACHING for a in seen[kept:]) :]
            seen[kept:] = new = queue.answers[kept:]
            indices = self._people.indices
            taught += [by_index(a, indices) for a in new if a.purpose is Purpose.TEACHING]
            position = queue.positions[None]
            asked = self.held_out(expert, position) or self._teaching(expert, position, taught)
            self._known[expert] = seen, taught, asked
        return asked

    def held_out(self, expert: Expert, position: int) -> Asked | None:
        """None if that position is not held out. Each expert's pairs are draws of their own."""
        if slot(position, self._plan.planned) != "held-out":
            return None
        ids = self._people.ids
        first, second = random_pairs(self._rng(expert, position), len(ids), 1)
        return Asked(Question((ids[first[0]], ids[second[0]])), Purpose.HELD_OUT)

    def _teaching(self, expert: Expert, position: int, taught: _Taught) -> Asked:
        kind, ids = slot(position, self._plan.planned), self._people.ids
        if kind != "repeat" and is_common(position):
            expert = None  # nothing of their own, so everyone gets the same
        rng = self._rng(expert, position)
        if kind == "repeat" and (earlier := [q for q, v in taught if q.second and v is not None]):
            question = earlier[rng.integers(len(earlier))]
        else:
            question = teaching_question(rng, len(ids), is_number=kind == "number")
        return Asked(Question(*((ids[u], ids[v]) for u, v in question.pairs)), Purpose.TEACHING)

    def _rng(self, expert: Expert, position: int) -> np.random.Generator:
        return np.random.default_rng([self._plan.seed, position, _QUESTIONS, *seed_of(expert)])
