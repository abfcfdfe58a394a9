"""A study file's contents as last read, and the method that is rebuilt from its answers."""

from collections import deque
from dataclasses import dataclass, field
from sqlite3 import Connection

from submetric.study import tables
from submetric.study.answer_set import AnswerSet
from submetric.study.answers import Answer
from submetric.study.columns_method import ColumnsMethod
from submetric.study.confirmations import Confirmation
from submetric.study.method import Method, MethodName, Plan, StartMethod
from submetric.study.people import People
from submetric.study.ruler_method import RulerMethod
from submetric.study.tables import Settings, Simulation, Undo

METHODS: dict[MethodName, StartMethod] = {"ruler": RulerMethod, "columns": ColumnsMethod}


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
    #: The last method that was built, for people's answers (False) and for simulated ones (True).
    built: dict[bool, Method] = field(default_factory=dict)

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
        self._replay(deque(answers[len(seen) :]), undos[len(undone) :])
        if (rulings := tables.read_rulings(database)) != self.human.rulings:
            self.human.follow(rulings)
            self.built.pop(False, None)
        return True

    @property
    def run(self) -> int:
        """The number of the latest simulated run, or 0."""
        return max(self.simulations, default=0)

    @property
    def simulation(self) -> Simulation | None:
        """The run that the bounds come from. It is set aside while a person has any answer."""
        return None if self.human.standing else self.simulations.get(self.run)

    @property
    def in_use(self) -> AnswerSet:
        """The answers that the bounds come from."""
        return self.human if self.simulation is None else self.simulated

    def method(self) -> Method:
        """The method of the answers in use."""
        if (run := self.simulation) is None:
            return self.human_method()
        return self._method(self.simulated, self.plan_of(self.run, run))

    def human_method(self) -> Method:
        settings = self.settings
        planned, queues = settings.planned or settings.budget, self._queues(None)
        return self._method(
            self.human, Plan(settings.budget, planned, settings.seed, False, queues)
        )

    def plan_of(self, number: int, run: Simulation) -> Plan:
        return Plan(run.budget, run.budget, self.settings.seed, run.exact, self._queues(number))

    def _method(self, given: AnswerSet, plan: Plan) -> Method:
        method = self.built.get(is_simulated := given is self.simulated)
        if method is None or method.plan != plan or method.given is not given:
            method = METHODS[self.settings.method](self.people, plan, given=given)
            self.built[is_simulated] = method
        return method

    def _queues(self, simulation: int | None) -> tuple[Confirmation, ...]:
        return tuple(queue for queue in self.confirmations if queue.simulation == simulation)

    def _replay(self, answers: deque[Answer], undos: list[Undo]) -> None:
        """An undo takes a queue's latest answer, so this restores each queue's order of events."""
        for undo in undos:
            while answers and answers[0].number <= undo.answer:
                self._add(answers.popleft())
            if not 0 < undo.answer <= len(self.answers):
                raise ValueError(f"answer {undo.answer} is missing")
            self.human.withdraw(self.answers[undo.answer - 1])
            self.undos.append(undo)
        for answer in answers:
            self._add(answer)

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
