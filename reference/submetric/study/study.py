"""Asking and answering, on a file that other threads and processes may be using too."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from os import PathLike
from pathlib import Path
from sqlite3 import Connection
from threading import RLock

import numpy as np

from submetric.ruler import Question
from submetric.study import storage, tables
from submetric.study.answers import Answer, Prompt, Reply, pairs_of, require_reply
from submetric.study.errors import StudyError
from submetric.study.people import People, require_name
from submetric.study.record import AnyRuler, Record, topic

MOST_QUESTIONS = 1_000_000
LARGEST_SEED = 2**63 - 1


@dataclass(frozen=True)
class Progress:
    """How far a person has come; simulated answers are no part of it.

    `resolved` runs from 0 to 1. `token` is the prompt's, when there is a prompt.
    """

    answered: int
    left: int
    resolved: float
    token: str
    can_undo: bool


class Study:
    """A study file. Get one from `Study.create` or `Study.open`; there is nothing to close.

    Each call first reads what others have added. Bad input and a bad file raise a `StudyError`.
    """

    def __init__(self, path: Path, record: Record) -> None:
        self.path = path
        self.people = record.people
        self._record = record
        self._lock = RLock()

    @classmethod
    def create(
        cls, path: str | PathLike[str], people: People, *, budget: int | None = None, seed: int = 0
    ) -> "Study":
        """Make a file that does not exist yet. `seed` shuffles the sides.

        `budget` is how many questions to ask: by default 10 for each person, from 100 to 5,000.
        """
        if budget is None:
            budget = min(max(10 * len(people.ids), 100), 5_000)
        require_whole("budget", budget, 1, MOST_QUESTIONS)
        require_whole("seed", seed, 0, LARGEST_SEED)
        with storage.new_file(Path(path)) as database:
            tables.write_study(database, people, seed, budget)
        return cls.open(path)

    @classmethod
    def open(cls, path: str | PathLike[str]) -> "Study":
        file = Path(path)
        storage.require_study(file)
        with storage.transaction(file) as database, _as_damage(file):
            record = Record(tables.read_people(database), tables.read_settings(database))
            record.catch_up(database)
        return cls(file.absolute(), record)

    @property
    def budget(self) -> int:
        """How many questions a person is asked in all."""
        with self._current() as record:
            return record.settings.budget

    def prompt(self) -> Prompt | None:
        """The question for a person to answer now, or None when none is left."""
        with self._current() as record:
            return _next(record)[1]

    def submit(self, token: str, reply: Reply, by: str) -> bool:
        """Store a reply to the prompt with this token. It is on the disk when this returns.

        One pair takes a number from 0 to 1. Two take "first" or "second", for the pair that is
        more alike, or "too-close". Either takes "skip". A stale or used token gives False.
        """
        require_name(by)
        with self._writing() as (record, database):
            question, prompt = _next(record)
            if question is None or prompt is None or prompt.token != token:
                return False
            reply = require_reply(reply, len(prompt.pairs))
            hidden = len(prompt.columns) < len(self.people.columns)
            number = len(record.answers) + 1
            answer = Answer(number, tables.now(), by, question, prompt.pairs, reply, hidden)
            tables.write_answers(database, [answer])
        return True

    def undo(self, token: str, by: str) -> bool:
        """Withdraw a person's last standing answer, given `progress().token`. The file keeps it."""
        require_name(by)
        with self._writing() as (record, database):
            if not record.human.answers or token != _progress(record).token:
                return False
            last = record.human.answers[-1]
            tables.write_undo(database, tables.Undo(tables.now(), by, last.number))
        return True

    def progress(self) -> Progress:
        with self._current() as record:
            return _progress(record)

    def extend(self, budget: int) -> None:
        """Raise the number of questions that a person is asked in all."""
        require_whole("budget", budget, 1, MOST_QUESTIONS)
        with self._writing() as (record, database):
            if budget < record.settings.budget:
                raise StudyError(
                    f"the budget is already {record.settings.budget:,} questions in all; give a "
                    "larger total"
                )
            tables.write_budget(database, budget)

    def ruler(self) -> AnyRuler:
        """The ruler of the answers in force: a person's, or if there are none, the simulated ones.

        Read it, but record nothing on it.
        """
        with self._current() as record:
            return record.ruler()

    def answer_at(self, place: int) -> Answer:
        """The stored answer behind `ruler().answers[place]`, as of the last call of `ruler`."""
        with self._lock:
            return self._record.in_force.answers[place]

    def assumption(self) -> str:
        """What the bounds assume of the expert, and whether the answers are simulated."""
        with self._current() as record:
            simulation = record.simulation
        if simulation is not None and simulation.exact:
            return (
                "The answers are simulated from a matrix, with no errors. The bounds are sure if "
                "its distances obey the triangle inequality."
            )
        source = (
            "The answers are a person's."
            if simulation is None
            else f"The answers are simulated from a matrix, with a share of {simulation.flip:g} "
            f"of comparisons reversed and noise of {simulation.noise:g} on each distance."
        )
        return (
            f"{source} The bounds are probable, not sure: they assume that the expert judges by "
            "one fixed metric, and errs at random, about as often as the repeated questions show."
        )

    @contextmanager
    def _current(self) -> Iterator[Record]:
        with self._lock:
            with storage.transaction(self.path) as database:
                self._catch_up(database)
            yield self._record

    @contextmanager
    def _writing(self) -> Iterator[tuple[Record, Connection]]:
        """The record, which nobody else can add to until the block ends."""
        with self._current() as record:
            record.human_ruler()  # a long replay must not keep other processes waiting
            with storage.transaction(self.path, write=True) as database:
                self._catch_up(database)
                yield record, database

    def _catch_up(self, database: Connection) -> None:
        with _as_damage(self.path):
            continues = self._record.catch_up(database)
        if not continues:
            raise StudyError(f"{str(self.path)!r} was replaced while it was open; open it again")


def require_whole(name: str, value: object, least: int, most: int) -> None:
    if not isinstance(value, int) or not least <= value <= most:
        raise StudyError(f"the {name} must be a whole number from {least} to {most:,}, not {value}")


@contextmanager
def _as_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError) as error:
        raise storage.damaged(path, str(error)) from None


def _next(record: Record) -> "tuple[Question[str] | None, Prompt | None]":
    question = record.human_ruler().next_question()
    if question is None:
        return None, None
    # Drawn from the count of standing answers, so that a reload or an undo shows the same sides.
    rng = np.random.default_rng([record.settings.seed, len(record.human.answers)])
    turn, hide, *swaps = rng.integers(2, size=4)
    pairs = [(v, u) if s else (u, v) for (u, v), s in zip(pairs_of(question), swaps, strict=False)]
    people = record.people
    left_out = people.sensitive if hide and topic(question) in record.human.originals else ()
    return question, Prompt(
        _token(record, question),
        tuple(reversed(pairs) if turn else pairs),
        tuple(column for column in people.columns if column not in left_out),
    )


def _token(record: Record, question: "Question[str] | None") -> str:
    state = [record.settings.key, len(record.human.answers), len(record.undos), question]
    return sha256(json.dumps(state).encode()).hexdigest()[:32]


def _progress(record: Record) -> Progress:
    ruler, answered = record.human_ruler(), len(record.human.answers)
    question = ruler.next_question()
    left = 0 if question is None else ruler.questions_left()
    return Progress(answered, left, float(ruler.resolved()), _token(record, question), answered > 0)
