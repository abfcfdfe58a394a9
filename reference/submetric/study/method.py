"""A study's method chooses its questions, and turns the answers into bounds on distances.

The study, the audit and the page know a method only by these protocols. The study stores nothing
of it but the answers, so its state must be a function of its arguments and those.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias, TypeVar

from submetric.ruler import Contradiction, Errors, Matrices, Question
from submetric.ruler.questions import Answer
from submetric.study.people import People

_T_co = TypeVar("_T_co", covariant=True)

#: A third person, and upper bounds on their distances to two others. The sum bounds the pair's.
Route: TypeAlias = tuple[str, float, float]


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


class Questioner(Protocol):
    """The part of a method that chooses the questions."""

    @property
    def answers(self) -> Sequence[tuple[Question[str], Answer]]:
        """All that were recorded, in order."""

    def record(self, question: Question[str], answer: Answer, /) -> None:
        """Take in an answer, or None for a skip. After an undo it may be to any question."""

    def next_question(self) -> Question[str] | None:
        """None when there is nothing left to ask."""

    def questions_left(self) -> int:
        """A forecast."""

    def resolved(self) -> float:
        """The share of the scale that the answers rule out for an average pair."""


class Method(Protocol):
    """What follows from the answers that its `questioner` has recorded."""

    @property
    def questioner(self) -> Questioner: ...

    def bounds(self) -> Bounds[str]:
        """The bounds to export, at the method's own confidence."""

    def guarantee(self, risk: float, /) -> Guarantee:
        """The bounds to audit with, where the chance that any misses is at most `risk`."""

    def assumption(self) -> str:
        """What the bounds assume, as a sentence to follow one on where the answers came from."""

    def contradictions(self) -> Sequence[Contradiction[str]]: ...

    def errors(self) -> Errors | None:
        """How the expert errs, if the method estimates that."""


#: Starts a method from the people, the budget of questions, and whether every answer is exact.
StartMethod: TypeAlias = Callable[[People, int, bool], Method]
