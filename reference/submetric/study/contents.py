"""A study file's contents as last read, and the method that is rebuilt from its answers."""

from dataclasses import dataclass, field
from sqlite3 import Connection

from submetric.ruler import Question
from submetric.study import tables
from submetric.study.answers import SKIP, Answer
from submetric.study.columns_method import ColumnsMethod
from submetric.study.confirmations import Confirmation
from submetric.study.method import Method, MethodName, Plan, StartMethod
from submetric.study.people import People
from submetric.study.ruler_method import RulerMethod
from submetric.study.tables import Settings, Simulation, Undo

METHODS: dict[MethodName, StartMethod] = {"ruler": RulerMethod, "columns": ColumnsMethod}


@dataclass
class AnswerSet:
    """The answers from one source, less any withdrawn: from people, or from one simulated run."""

    answers: list[Answer] = field(default_factory=list)
    #: For each question, the first answer that was no skip. Later ones are its repeats. The same
    #: pairs from another representative are no repeat, since the method needs that answer too.
    originals: dict[Question[str], Answer] = field(default_factory=dict)
    #: The last method that was built, by its plan.
    replayed: dict[Plan, Method] = field(default_factory=dict)

    def add(self, answer: Answer) -> None:
        self.answers.append(answer)
        if answer.reply != SKIP and not answer.hidden:
            self.originals.setdefault(answer.question, answer)

    def without(self, numbers: set[int]) -> "AnswerSet":
        kept = AnswerSet()
        for answer in self.answers:
            if answer.number not in numbers:
                kept.add(answer)
        return kept

    def method(self, name: MethodName, people: People, plan: Plan) -> Method:
        """A method that has recorded every answer. Only those that are new to it are replayed."""
        if plan not in self.replayed:
            self.replayed = {plan: METHODS[name](people, plan)}
        method = self.replayed[plan]
        for answer in self.answers[len(method.answers) :]:
            method.record(answer)
        return method


@dataclass
class Contents:
    """`answers` holds every one, withdrawn and simulated too, and answer n is at index n - 1."""

    people: People
    settings: Settings
    answers: list[Answer] = field(default_factory=list)
    undos: list[Undo] = field(default_factory=list)
    simulations: dict[int, Simulation] = field(default_factory=dict)
    confirmations: list[Confirmation] = field(default_factory=list)
    human: AnswerSet = field(default_factory=AnswerSet)
    simulated: AnswerSet = field(default_factory=AnswerSet)  # the latest run only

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
        self.confirmations = tables.read_confirmations(database, self.confirmations)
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
        """The run that the bounds come from. It is set aside while a person has any answer."""
        return None if self.human.answers else self.simulations.get(self.run)

    @property
    def in_use(self) -> AnswerSet:
        """The answers that the bounds come from."""
        return self.human if self.simulation is None else self.simulated

    def method(self) -> Method:
        """The method of the answers in use."""
        if (run := self.simulation) is None:
            return self.human_method()
        return self.simulated.method(self.settings.method, self.people, self.plan_of(self.run, run))

    def human_method(self) -> Method:
        settings = self.settings
        planned, queues = settings.planned or settings.budget, self._queues(None)
        plan = Plan(settings.budget, planned, settings.seed, False, queues)
        return self.human.method(settings.method, self.people, plan)

    def plan_of(self, number: int, run: Simulation) -> Plan:
        return Plan(run.budget, run.budget, self.settings.seed, run.exact, self._queues(number))

    def _queues(self, simulation: int | None) -> tuple[Confirmation, ...]:
        return tuple(queue for queue in self.confirmations if queue.simulation == simulation)

    def _add(self, answer: Answer) -> None:
        if answer.number != len(self.answers) + 1:
            raise ValueError(f"answer {len(self.answers) + 1} is missing")
        self.answers.append(answer)
        if answer.simulation is None:
            self.human.add(answer)
            return
        if self.simulated.answers and self.simulated.answers[0].simulation != answer.simulation:
            self.simulated = AnswerSet()
        self.simulated.add(answer)
