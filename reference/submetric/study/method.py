"""A study's method chooses its questions, and turns the answers into bounds on distances.

The study and the page know a method only by these protocols. The study stores nothing of it but
its plan and the answers, so its state must be a function of those.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from submetric.columns.calibration import Distances
from submetric.columns.schedule import Purpose
from submetric.ruler import Contradiction, Errors, Matrices, Question
from submetric.study.answer_set import AnswerSet
from submetric.study.answers import Answer, Expert, Pair
from submetric.study.confirmations import Confirmation
from submetric.study.people import People

_T_co = TypeVar("_T_co", covariant=True)

MethodName: TypeAlias = Literal["ruler", "columns"]

#: A third person, and upper bounds on their distances to two others. The sum bounds the pair's.
Route: TypeAlias = tuple[str, float, float]

#: Is told, as a long step goes on, how many of its items are done and how many there are.
OnProgress: TypeAlias = Callable[[int, int], object]


def unwatched(done: int, total: int) -> None:
    """The `OnProgress` that shows nothing."""


class Bounds(Protocol[_T_co]):
    """A lower and an upper bound on the distance of every pair."""

    @property
    def individuals(self) -> Sequence[_T_co]: ...

    def matrices(self, rows: slice, /) -> Matrices:
        """For those rows against everyone, in the order of `individuals`."""


@dataclass(frozen=True)
class Guarantee:
    """Bounds that all hold at once, except with chance `risk`. It is None if they are sure.

    For two people, `reasons` gives the indices of the answers on which their upper bound rests,
    and `route` gives the third person through whom it passes, if there is one.
    """

    bounds: Bounds[str]
    risk: float | None
    reasons: Callable[[str, str], Sequence[int]]
    route: Callable[[str, str], Route | None]


@dataclass(frozen=True)
class Plan:
    """What a method starts from. `planned` is the budget before any extension."""

    budget: int
    planned: int
    seed: int = 0
    is_exact: bool = False
    confirmations: tuple[Confirmation, ...] = ()


class Asked(NamedTuple):
    """A question, with what the answer must record of why it was asked."""

    question: Question[str]
    purpose: Purpose | None = None
    confirmation: int | None = None


class Method(Protocol):
    """It follows the answers that are `given`, as they are added and withdrawn."""

    @property
    def plan(self) -> Plan: ...

    @property
    def given(self) -> AnswerSet: ...

    @property
    def answers(self) -> Sequence[Answer]:
        """Those in use, in order."""

    def record(self, answer: Answer, /) -> None:
        """Add an answer to those given. It may be to any question."""

    def next_question(self, expert: Expert = None, /) -> Asked | None:
        """None when there is nothing left to ask."""

    def open_questions(self, expert: Expert, /) -> Sequence[Asked]:
        """All that the expert may be looking at, though others have spent the budget meanwhile."""

    def questions_left(self, expert: Expert = None, /) -> int:
        """The most that the expert may still be asked."""

    def resolved(self) -> float:
        """How far the method has come, from 0 to 1."""

    def resolved_by(self, expert: Expert, /) -> float:
        """The same, to show to this expert. It must be quick to tell."""

    def bounds(self) -> Bounds[str]:
        """The bounds to export, at the method's own confidence."""

    def distances(
        self, pairs: Sequence[Pair], newcomers: People | None, on_progress: OnProgress, /
    ) -> Distances:
        """The same bounds for these pairs, of the study's people or of `newcomers`."""

    def assumption(self) -> str:
        """What the bounds assume, as a sentence to follow one on where the answers came from."""

    def contradictions(self) -> Sequence[Contradiction[str]]: ...

    def errors(self) -> Errors | None:
        """How the expert errs, if the method estimates that."""


class StartMethod(Protocol):
    def __call__(self, people: People, plan: Plan, *, given: AnswerSet) -> Method: ...
