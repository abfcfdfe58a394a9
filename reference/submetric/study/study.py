"""A study file, and all that can be done with it."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from numpy.typing import ArrayLike

from submetric.ruler import NoisyRuler, Ruler
from submetric.study import simulating, storage, tables
from submetric.study.answers import Answer, Prompt, Reply, require_reply
from submetric.study.errors import StudyError
from submetric.study.method import Method
from submetric.study.people import People, require_name
from submetric.study.prompting import Progress, progress, prompt_for
from submetric.study.ruler_method import RulerMethod, ruler_of
from submetric.study.shared_file import SharedFile
from submetric.study.status import Status, assumption, status
from submetric.study.tables import Undo, require_settings


class Study:
    """A study file. Get one from `Study.create` or `Study.open`; there is nothing to close.

    Each call first reads what others have added. Bad input and a bad file raise a `StudyError`.
    """

    def __init__(self, ledger: SharedFile) -> None:
        self.path, self.people, self._file = ledger.path, ledger.people, ledger
        with ledger.reading() as contents:
            self._recorded = contents.in_use.answers

    @classmethod
    def create(
        cls, path: str | PathLike[str], people: People, *, budget: int | None = None, seed: int = 0
    ) -> "Study":
        """Make a file that does not exist yet. `seed` shuffles the sides.

        `budget` is how many questions to ask: by default 30 for each person, from 200 to 5,000.
        """
        if budget is None:
            budget = min(max(30 * len(people.ids), 200), 5_000)
        require_settings(budget, seed)
        with storage.new_file(Path(path)) as database:
            tables.write_study(database, people, seed, budget)
        return cls.open(path)

    @classmethod
    def open(cls, path: str | PathLike[str]) -> "Study":
        """Open a study. Nothing is made or changed."""
        return cls(SharedFile(Path(path), RulerMethod))

    @property
    def budget(self) -> int:
        """How many questions a person is asked in all."""
        with self._file.reading() as contents:
            return contents.settings.budget

    def prompt(self) -> Prompt | None:
        """The question for a person to answer now, or None when none is left."""
        with self._file.reading() as contents:
            question = contents.next_question()
            return None if question is None else prompt_for(contents, question)

    def submit(self, token: str, reply: Reply, by: str) -> bool:
        """Store a reply to the prompt with this token. It is on the disk when this returns.

        One pair takes a number from 0 to 1. Two take "first" or "second", for the pair that is
        more alike, or "too-close". Either takes "skip". A stale or used token gives False.
        """
        require_name(by)
        with self._file.writing() as (contents, database):
            question = contents.next_question()
            if question is None or (prompt := prompt_for(contents, question)).token != token:
                return False
            reply = require_reply(reply, question.kind)
            hidden = len(prompt.columns) < len(self.people.columns)
            number = len(contents.answers) + 1
            answer = Answer(number, tables.now(), by, question, prompt.pairs, reply, hidden)
            tables.write_answers(database, [answer])
        return True

    def undo(self, token: str, by: str) -> bool:
        """Withdraw a person's latest answer, given `progress().token`. The file keeps it."""
        require_name(by)
        with self._file.writing() as (contents, database):
            if not contents.human.answers or token != progress(contents).token:
                return False
            last = contents.human.answers[-1]
            tables.write_undo(database, Undo(tables.now(), by, last.number))
        return True

    def progress(self) -> Progress:
        with self._file.reading() as contents:
            return progress(contents)

    def extend(self, budget: int) -> None:
        """Raise the number of questions that a person is asked in all."""
        require_settings(budget)
        with self._file.writing() as (contents, database):
            if budget < contents.settings.budget:
                raise StudyError(
                    f"the budget is already {contents.settings.budget:,} questions in all; give a "
                    "larger total"
                )
            tables.write_budget(database, budget)

    def method(self) -> Method:
        """What chooses the questions and gives the bounds. Read it, but record nothing on it.

        It has a person's answers, or if there are none, the simulated ones.
        """
        with self._file.reading() as contents:
            self._recorded = contents.in_use.answers
            return contents.method()

    def ruler(self) -> Ruler[str] | NoisyRuler[str]:
        """The ruler, with a person's answers, or if there are none, the simulated ones.

        Read it, but record nothing on it.
        """
        return ruler_of(self.method())

    def answer_at(self, place: int) -> Answer:
        """The stored answer behind `ruler().answers[place]`, as of the last `ruler` or `method`."""
        return self._recorded[place]

    def assumption(self) -> str:
        """What the bounds assume of the expert, and whether the answers are simulated."""
        with self._file.reading() as contents:
            return assumption(contents)

    def status(self) -> Status:
        with self._file.reading() as contents:
            return status(contents)

    def history(self) -> list[tuple[Answer, Undo | None]]:
        """Every answer in the file, simulated ones too, each with the undo that withdrew it."""
        with self._file.reading() as contents:
            undos = {undo.answer: undo for undo in contents.undos}
            return [(answer, undos.get(answer.number)) for answer in contents.answers]

    def simulate(
        self,
        distances: ArrayLike,
        budget: int,
        *,
        flip: float = 0,
        noise: float = 0,
        seed: int = 0,
        scale: float = 1,
        on_batch: Callable[[int], object] = int,
    ) -> None:
        """Answer from a matrix in the order of `people.ids`, until `budget` answers are held.

        The distances are divided by `scale`, and must then lie in [0, 1]. The errors are those of
        `NoisyArbiter`. The same distances and settings resume the last run, and any others set it
        aside. It ends early if no question is left. `on_batch` is told how many answers are stored.
        """
        expert = simulating.Expert.of(self.people, distances, scale, flip, noise, seed, budget)
        simulating.simulate(self._file, expert, on_batch)
