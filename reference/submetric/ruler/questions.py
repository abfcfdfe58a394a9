"""What a ruler asks, and what it says of answers that cannot all be true."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeAlias, cast

from numpy import generic

from submetric._answers import NO_NUMBER
from submetric._arguments import require_method
from submetric.arbiters import Arbiter
from submetric.relaxed_arbiters import RelaxedArbiter
from submetric_spec.logic import Number, T

#: A representative, then an individual.
Pair: TypeAlias = tuple[T, T]

#: A distance; CLOSER, FARTHER or TOO_CLOSE; or None, for a question that is skipped.
Answer: TypeAlias = Number | None

#: The default for `contradictions`: floats break a triangle by less than this through rounding.
ROUNDING = 1e-9

_EXACT = "distance", "is_closer", "is_closer_pair"
_RELAXED = "estimate", "compare", "compare_pairs"


class Question(NamedTuple, Generic[T]):
    """Is the `first` pair closer than the `second`? Or with no second: how far apart is the first?

    Each pair names its representative first. That is how a replay finds the representatives.

    >>> from submetric import ExactArbiter
    >>> arbiter = ExactArbiter(lambda a, b: abs(a - b) / 8)
    >>> Question((0, 4)).put_to(arbiter), Question((0, 1), (8, 4)).put_to(arbiter)
    (0.5, 1)
    """

    first: Pair[T]
    second: Pair[T] | None = None

    @property
    def pairs(self) -> tuple[Pair[T], ...]:
        return (self.first,) if self.second is None else (self.first, self.second)

    def put_to(self, arbiter: Arbiter[T] | RelaxedArbiter[T]) -> Answer:
        """The arbiter's answer. Pairs with the same representative make a triplet query."""
        real, triplet, quad = _RELAXED if hasattr(arbiter, "estimate") else _EXACT
        require_method("arbiter", arbiter, triplet, "wrap a metric in ExactArbiter")
        if self.second is None:
            return cast(Answer, getattr(arbiter, real)(*self.first))
        (r, u), (s, v) = self.first, self.second
        method, people = (triplet, (r, u, v)) if r == s else (quad, (r, u, s, v))
        require_method("arbiter", arbiter, method, "without it, give one representative")
        answer: Answer = getattr(arbiter, method)(*people)
        # Anything else is left for `record` to refuse: int would read a confidence of 0.9 as a no.
        with suppress(*NO_NUMBER):
            whole = int(cast(Number, answer))
            if isinstance(answer, str) or whole == answer:
                return whole
        return answer


def plain(answer: Answer) -> Answer:
    """A numpy scalar as a Python number, since its own arithmetic may wrap or round coarsely."""
    return cast(Answer, answer.item()) if isinstance(answer, generic) else answer


def restored(question: Question[T]) -> Question[T]:
    """The question as it was asked, if JSON has made lists of it."""
    match question:
        case [[r, u], *rest] if rest in ([], [None]):
            return Question((r, u))
        case [[r, u], [s, v]]:
            return Question((r, u), (s, v))
    raise ValueError(f"a question is such as Question((r, u), (s, v)), not {question!r}")


@dataclass(frozen=True)
class Contradiction(Generic[T]):
    """Answers about `people` that no pseudometric gives.

    `answers` holds their places in the ruler's record, and `size` is the distance by which they
    miss each other. A comparison that was answered both ways has size 1.
    """

    reason: str
    people: tuple[T, ...]
    answers: tuple[int, ...]
    size: Number
