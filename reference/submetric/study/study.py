"""A study file, and all that can be done with it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, cast

from numpy.typing import ArrayLike

from submetric.columns.calibration import Distances
from submetric.columns.schedule import checkpoints_passed
from submetric.columns.unfair_share import FairnessRule
from submetric.ruler import NoisyRuler, Ruler
from submetric.study import answering, confirming, prompting, simulating, storage, tables
from submetric.study.answers import Answer, Expert, Pair, Prompt, Reply
from submetric.study.columns_method import BUDGET, columns_of
from submetric.study.contents import METHODS
from submetric.study.display import ShownInNotebooks
from submetric.study.errors import StudyError
from submetric.study.importing import Imported, Judgement, import_judgements
from submetric.study.method import Method, MethodName, OnProgress, unwatched
from submetric.study.people import People, require_name, require_pairs
from submetric.study.pooled_ruler import PooledRuler
from submetric.study.population import Scores
from submetric.study.population_audit import RISK, PopulationAudit, audit_population
from submetric.study.prompting import Progress
from submetric.study.repairing import Repair, repair
from submetric.study.ruler_method import MOST_PLACED, ruler_of
from submetric.study.shared_file import SharedFile
from submetric.study.status import Status, assumption, status
from submetric.study.tables import Undo, require_settings

if TYPE_CHECKING:
    from submetric.columns import ColumnMetric


class Study(ShownInNotebooks):
    """A study file. Get one from `Study.create` or `Study.open`; there is nothing to close.

    Each call first reads what others have added. Bad input and a bad file raise a `StudyError`.
    """

    def __init__(self, ledger: SharedFile) -> None:
        self.path, self.people, self._file = ledger.path, ledger.people, ledger
        with ledger.reading() as contents:
            self._recorded = contents.in_use.answers

    @classmethod
    def create(
        cls,
        path: str | PathLike[str],
        people: People,
        *,
        budget: int | None = None,
        seed: int = 0,
        method: MethodName = "ruler",
    ) -> "Study":
        """Make a file that does not exist yet. `seed` shuffles the sides, and draws random pairs.

        The method "ruler" places each person by questions of their own. The method "columns"
        learns a distance from the columns, for any number of people.

        `budget` is how many questions to ask. By default it is 30 for each person, from 200 to
        5,000, under the ruler, and 600 under the columns method.
        """
        size = len(people.ids)
        if method not in METHODS:
            raise StudyError(f"the method must be 'ruler' or 'columns', not {method!r}")
        if size < 2 or (method == "ruler" and size > MOST_PLACED):
            raise StudyError(
                f"a study takes 2 to {MOST_PLACED:,} people, not {size:,}; the columns method "
                "takes more"
            )
        if budget is None:
            budget = min(max(30 * size, 200), 5_000) if method == "ruler" else BUDGET
        require_settings(budget, seed)
        with storage.new_file(Path(path)) as database:
            tables.write_study(database, people, seed, budget, method)
        return cls.open(path)

    @classmethod
    def open(cls, path: str | PathLike[str]) -> "Study":
        """Open a study. Nothing is made or changed."""
        return cls(SharedFile(Path(path)))

    @property
    def budget(self) -> int:
        """How many questions a person is asked in all, besides any confirming ones."""
        with self._file.reading() as contents:
            return contents.settings.budget

    @property
    def method_name(self) -> MethodName:
        with self._file.reading() as contents:
            return contents.settings.method

    def prompt(self, by: str | None = None) -> Prompt | None:
        """The question for a person to answer now, or None when none is left.

        With a name, it is that expert's own question, which no other's answer makes stale. Without
        one, it is the question of the one queue that everyone else shares.
        """
        with self._file.reading() as contents:
            asked = contents.human_method().next_question(_expert(by))
            return None if asked is None else prompting.prompt_for(contents, asked, by)

    def submit(self, token: str, reply: Reply, by: str) -> bool:
        """Store a reply to the prompt with this token. It is on the disk when this returns.

        One pair takes a number from 0 to 1. Two take "first" or "second", for the pair that is
        more alike, or "too-close". Either takes "skip". A stale or used token gives False, and so
        does another expert's.
        """
        return answering.submit(self._file, token, reply, by)

    def receipt(self, token: str, by: str) -> tuple[Answer, Undo | None] | None:
        """The answer that was stored under this very token, with the undo that withdrew it.

        It is None if there is none. So when `submit` gives False, this tells a reply that was sent
        twice from a stale one. On the shared queue, the answer may be somebody else's.
        """
        with self._file.reading() as contents:
            answer = prompting.answer_to(contents, token, prompting.expert_of(token, by))
            if answer is None:
                return None
            return answer, next((u for u in contents.undos if u.answer == answer.number), None)

    def undo(self, token: str, by: str) -> bool:
        """Withdraw the latest answer of the queue whose `progress` gave the token.

        The file keeps it.
        """
        return answering.undo(self._file, token, by)

    def progress(self, by: str | None = None) -> Progress:
        """That of an expert's own queue, or without a name, of the shared one."""
        with self._file.reading() as contents:
            return prompting.progress(contents, _expert(by))

    def set_aside(self, name: str, reason: str = "") -> bool:
        """Stop asking this expert, and stop using their answers, which stay in the file.

        Others may use their part of the budget. It gives False if they are set aside already.
        """
        return answering.rule(self._file, name, True, reason)

    def bring_back(self, name: str) -> bool:
        """Undo `set_aside`. It gives False if the expert is not set aside."""
        return answering.rule(self._file, name, False)

    def import_answers(self, judgements: Iterable[Judgement]) -> Imported:
        """Add answers that were collected elsewhere, unless the study has them already.

        They improve the estimates, use none of the budget, and no guarantee rests on them. If any
        cannot be used, none is added.
        """
        return import_judgements(self._file, judgements)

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
            asked = contents.human.asked
            if (planned := contents.settings.planned) and not checkpoints_passed(asked, planned):
                tables.write_planned(database, budget)  # no audit can have seen an answer yet

    def method(self) -> Method:
        """What chooses the questions and gives the bounds. Read it, but record nothing on it.

        It has a person's answers, or if there are none, the simulated ones.
        """
        with self._file.reading() as contents:
            self._recorded = contents.in_use.answers
            return contents.method()

    def ruler(self) -> Ruler[str] | NoisyRuler[str] | PooledRuler:
        """The ruler, with a person's answers, or if there are none, the simulated ones.

        Read it, but record nothing on it. Several experts' rulers are read as one.
        """
        return ruler_of(self.method()).ruler

    def metric(self) -> "ColumnMetric":
        """The distance that the columns method has learned, as a fitted scikit-learn estimator.

        It has seen only the teaching answers. So a model that is built on it can still be audited.
        """
        return deepcopy(cast("ColumnMetric", columns_of(self.method(), "a metric").fit()))

    def distances(
        self,
        pairs: Sequence[Pair],
        newcomers: People | None = None,
        on_progress: OnProgress = unwatched,
    ) -> Distances:
        """An estimate and bounds for each pair of ids. `assumption` says what the bounds mean.

        Under the columns method, a pair may name `newcomers`, who have the study's columns.
        """
        require_pairs(pairs := list(pairs))
        return self.method().distances(pairs, newcomers, on_progress)

    def confirm(
        self,
        scores: Scores,
        budget: int = 100,
        *,
        margin: float = 0,
        lipschitz: float = 1,
        on_progress: OnProgress = unwatched,
    ) -> int:
        """Queue questions about random pairs that the learner flags as unfair under these scores.

        They are asked next, on top of the study's budget, and sharpen an `audit` of the same
        scores at the same margin. It returns how many now wait, which is fewer than `budget` if
        few pairs are flagged.
        """
        rule = FairnessRule(margin, lipschitz)
        return confirming.queue(self._file, scores, rule, budget, on_progress)

    def audit(
        self,
        scores: Scores,
        *,
        margin: float = 0,
        lipschitz: float = 1,
        tolerance: float = 1e-9,
        risk: float = RISK,
        newcomers: People | None = None,
        on_progress: OnProgress = unwatched,
    ) -> PopulationAudit:
        """The share of pairs whose gap in `scores` exceeds their distance by more than `margin`.

        It needs the columns method. `scores` gives each id a score from 0 to 1, or a probability
        for each class. They must not have been made or chosen with the held-out or confirming
        answers in view.
        """
        method = columns_of(self.method(), "an audit of a population")
        rule = FairnessRule(margin, lipschitz, tolerance)
        return audit_population(method, scores, rule, risk, newcomers, on_progress)

    def repair(
        self,
        scores: Scores,
        *,
        lipschitz: float = 1,
        margin: float = 0,
        newcomers: People | None = None,
        outcomes: Mapping[str, int] | None = None,
        on_progress: OnProgress = unwatched,
    ) -> Repair:
        """Scores near these, with no gap above `lipschitz` times the estimate, plus `margin`.

        `outcomes` (0 or 1, or a class's index) change no score, and only show what the repair
        costs. A failure of the solver raises `RepairError`.
        """
        rule = FairnessRule(margin, lipschitz)
        return repair(self.method(), self.people, scores, rule, newcomers, outcomes, on_progress)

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
        run = (flip, noise, seed, budget)
        expert = simulating.Expert.from_matrix(self.people, distances, scale, *run)
        simulating.simulate(self._file, expert, on_batch)

    def simulate_by_columns(
        self,
        weights: Mapping[str, float],
        budget: int,
        *,
        flip: float = 0.05,
        noise: float = 0.05,
        seed: int = 0,
        on_batch: Callable[[int], object] = int,
    ) -> None:
        """As `simulate`, for an expert who gives these `weights` to some columns, and who errs.

        Any confirming questions that wait are answered too.
        """
        expert = simulating.Expert.from_columns(self.people, weights, flip, noise, seed, budget)
        simulating.simulate(self._file, expert, on_batch)


def _expert(by: str | None) -> Expert:
    if by is not None:
        require_name(by)
    return by
