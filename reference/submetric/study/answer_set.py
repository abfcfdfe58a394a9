"""The answers from one source, by the queue of questions that each was given to.

Each expert who asks by name has a queue of their own. Everyone else takes turns at one shared
queue, which counts as one expert.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from submetric.ruler import Question
from submetric.study.answers import SKIP, Answer, Expert


class Turn(NamedTuple):
    """An answer, and how things stood just before it.

    `position` counts the queue's answers of the same confirmation, or of none. `undos` counts the
    queue's undos. `asked` counts all that were ever given to any queue.
    """

    answer: Answer
    position: int
    undos: int
    asked: int


class Ruling(NamedTuple):
    """The auditor set an expert aside, or brought them back, when so many had been `asked`."""

    time: str
    name: str
    is_aside: bool
    asked: int
    reason: str


class Provenance(NamedTuple):
    """What whoever reads a result must be told of the answers behind it."""

    is_simulated: bool
    set_aside: frozenset[str]


@dataclass
class Queue:
    """`seat` counts the queues that had an answer before this one did."""

    seat: int
    turns: list[Turn] = field(default_factory=list)  # withdrawn ones too
    answers: list[Answer] = field(default_factory=list)
    positions: Counter[int | None] = field(default_factory=Counter)  # by confirmation
    skipped: int = 0
    #: For each question, the first answer that was no skip. Later ones are its repeats. The same
    #: pairs from another representative are no repeat, since the method needs that answer too.
    originals: dict[Question[str], Answer] = field(default_factory=dict)

    @property
    def undos(self) -> int:
        return len(self.turns) - len(self.answers)

    def add(self, answer: Answer, asked: int) -> None:
        self.turns.append(Turn(answer, self.positions[answer.confirmation], self.undos, asked))
        self.answers.append(answer)
        self._count(answer, 1)
        if answer.reply != SKIP and not answer.hidden:
            self.originals.setdefault(answer.question, answer)

    def withdraw_last(self) -> None:
        self._count(answer := self.answers.pop(), -1)
        if self.originals.get(answer.question) is answer:
            del self.originals[answer.question]

    def _count(self, answer: Answer, step: int) -> None:
        self.positions[answer.confirmation] += step
        self.skipped += step * (answer.reply == SKIP)


class AnswerSet:
    """The answers of people, or of one simulated run.

    `standing` has those that were not withdrawn, and `answers` those of them that are in use, since
    their expert is not set aside. Both are in the file's order, and neither list ever shrinks: an
    undo makes a new one.
    """

    def __init__(self, answers: Iterable[Answer] = ()) -> None:
        self.standing: list[Answer] = []
        self.answers: list[Answer] = []
        self.queues: dict[Expert, Queue] = {}
        self.seats: dict[str, int] = {}  # each name, in the order of their first answers
        self.rulings: Sequence[Ruling] = ()
        self.aside: frozenset[str] = frozenset()
        self.asked = 0  # of all queues, withdrawn or not
        self.used: Counter[int | None] = Counter()  # of all queues, by confirmation
        for answer in answers:
            self.add(answer)

    def queue(self, expert: Expert) -> Queue:
        """An empty one, at the next free seat, for an expert who has not answered yet."""
        return self.queues.get(expert) or Queue(len(self.queues))

    @property
    def experts(self) -> list[Expert]:
        """Those whose queues have an answer in use."""
        return [
            expert
            for expert, queue in self.queues.items()
            if any(answer.by not in self.aside for answer in queue.answers)
        ]

    @property
    def provenance(self) -> Provenance:
        return Provenance(any(a.simulation is not None for a in self.standing[:1]), self.aside)

    def label(self, expert: Expert) -> str:
        """An expert's name, or the names of those who shared the queue."""
        if expert is not None:
            return expert
        names = dict.fromkeys(a.by for a in self.queue(None).answers if a.by not in self.aside)
        return f"the shared queue ({', '.join(names)})"

    def add(self, answer: Answer) -> None:
        self.seats.setdefault(answer.by, len(self.seats))
        if not answer.is_imported:
            queue = self.queues[answer.expert] = self.queue(answer.expert)
            queue.add(answer, self.asked)
            self.asked += 1
        self.standing.append(answer)
        self._use(answer)

    def withdraw(self, answer: Answer) -> None:
        queue = self.queue(answer.expert)
        if not queue.answers or queue.answers[-1] is not answer:
            raise ValueError(f"answer {answer.number} is withdrawn out of turn")
        queue.withdraw_last()
        self.standing = _without(self.standing, answer)
        if answer.by not in self.aside:
            self.answers = _without(self.answers, answer)
            self.used[answer.confirmation] -= 1

    def follow(self, rulings: Sequence[Ruling]) -> None:
        self.rulings, self.aside = rulings, set_aside_by(rulings)
        self.answers, self.used = [], Counter()
        for answer in self.standing:
            self._use(answer)

    def of(self, expert: Expert) -> "AnswerSet":
        """What is left if every other queue, and all that was imported, is taken away."""
        alone, queue = AnswerSet(), self.queue(expert)
        alone.queues[expert], alone.standing = queue, list(queue.answers)
        alone.follow(self.rulings)
        return alone

    def _use(self, answer: Answer) -> None:
        if answer.by not in self.aside:
            self.answers.append(answer)
            self.used[answer.confirmation] += not answer.is_imported


def set_aside_by(rulings: Iterable[Ruling]) -> frozenset[str]:
    latest = {ruling.name: ruling.is_aside for ruling in rulings}
    return frozenset(name for name, is_aside in latest.items() if is_aside)


def still_standing(seen: Sequence[Answer], queue: Queue) -> int:
    """How many of a queue's answers that were `seen` earlier have not been withdrawn since."""
    count = min(len(seen), len(queue.answers))
    while count and seen[count - 1] is not queue.answers[count - 1]:
        count -= 1
    return count


def _without(answers: list[Answer], answer: Answer) -> list[Answer]:
    index = next(i for i in reversed(range(len(answers))) if answers[i] is answer)
    return answers[:index] + answers[index + 1 :]
