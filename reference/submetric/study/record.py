"""The record as last read from the file, and the rulers that its answers rebuild."""

from dataclasses import dataclass, field
from functools import partial
from sqlite3 import Connection
from typing import TypeAlias

from submetric.ruler import NoisyRuler, Question, Ruler
from submetric.study import tables
from submetric.study.answers import SKIP, Answer
from submetric.study.people import People
from submetric.study.tables import Settings, Simulation, Undo

AnyRuler: TypeAlias = Ruler[str] | NoisyRuler[str]

#: The chance that any one interval misses. An audit needs all to hold at once, and it decides more
#: pairs when the questions have aimed at about that much certainty.
DELTA = 0.001
_FEWEST_PLANNED = 20  # a smaller budget allows no real query, so the ruler could not start


@dataclass
class Track:
    """The standing answers of one source: the people who answer, or one simulated run."""

    answers: list[Answer] = field(default_factory=list)
    #: For each question, the first answer that was no skip. Later ones are its repeats. The same
    #: pairs from another representative are no repeat, since the ruler needs that answer too.
    originals: dict[Question[str], Answer] = field(default_factory=dict)
    #: The last ruler that was built, by its budget.
    replayed: dict[int, AnyRuler] = field(default_factory=dict)

    def add(self, answer: Answer) -> None:
        self.answers.append(answer)
        if answer.reply != SKIP and not answer.hidden:
            self.originals.setdefault(answer.question, answer)

    def without(self, numbers: set[int]) -> "Track":
        track = Track()
        for answer in self.answers:
            if answer.number not in numbers:
                track.add(answer)
        return track

    def ruler(self, people: People, budget: int, sure: bool) -> AnyRuler:
        """A ruler that has heard every answer. Only those that are new to it are replayed."""
        if budget not in self.replayed:
            kind = Ruler if sure else partial(NoisyRuler, delta=DELTA)
            self.replayed = {budget: kind(people.ids, budget=max(budget, _FEWEST_PLANNED))}
        ruler = self.replayed[budget]
        for answer in self.answers[len(ruler.answers) :]:
            # Without the sensitive columns the expert may be judging by another metric.
            ruler.record(answer.question, None if answer.hidden else answer.value)
        return ruler


@dataclass
class Record:
    """`answers` holds every one, withdrawn and simulated too, and answer n is at place n - 1."""

    people: People
    settings: Settings
    answers: list[Answer] = field(default_factory=list)
    undos: list[Undo] = field(default_factory=list)
    simulations: dict[int, Simulation] = field(default_factory=dict)
    human: Track = field(default_factory=Track)
    simulated: Track = field(default_factory=Track)  # the latest run only

    def catch_up(self, database: Connection) -> bool:
        """Read what is new. False if the file no longer continues what was read before."""
        settings = tables.read_settings(database)
        answers = list(tables.read_answers(database, self.people, len(self.answers)))
        undos = tables.read_undos(database, len(self.undos))
        # Each list starts with the last row that is known already, which must not have changed.
        seen, undone = self.answers[-1:], self.undos[-1:]
        same = answers[: len(seen)] == seen and undos[: len(undone)] == undone
        if settings.key != self.settings.key or not same:
            return False
        self.settings, self.simulations = settings, tables.read_simulations(database)
        for answer in answers[len(seen) :]:
            self._add(answer)
        if undos := undos[len(undone) :]:
            self.undos += undos
            self.human = self.human.without({undo.answer for undo in undos})
        return True

    @property
    def run(self) -> int:
        """The number of the latest simulated run, or 0."""
        return max(self.simulations, default=0)

    @property
    def simulation(self) -> Simulation | None:
        """The run behind the bounds. A person's standing answer sets it aside."""
        return None if self.human.answers else self.simulations.get(self.run)

    @property
    def in_force(self) -> Track:
        return self.human if self.simulation is None else self.simulated

    def human_ruler(self) -> AnyRuler:
        return self.human.ruler(self.people, self.settings.budget, sure=False)

    def next_question(self) -> Question[str] | None:
        """For a person."""
        is_spent = len(self.human.answers) >= self.settings.budget
        return None if is_spent else self.human_ruler().next_question()

    def ruler(self) -> AnyRuler:
        if (run := self.simulation) is None:
            return self.human_ruler()
        return self.simulated.ruler(self.people, run.budget, sure=run.exact)

    def _add(self, answer: Answer) -> None:
        if answer.number != len(self.answers) + 1:
            raise ValueError(f"answer {len(self.answers) + 1} is missing")
        self.answers.append(answer)
        if answer.simulation is None:
            self.human.add(answer)
            return
        if self.simulated.answers and self.simulated.answers[0].simulation != answer.simulation:
            self.simulated = Track()
        self.simulated.add(answer)
