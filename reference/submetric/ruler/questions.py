"""Questions, their answers, and contradictions: answers that cannot all be true."""

import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeAlias, cast

from numpy import generic

from submetric._answers import is_among
from submetric._arguments import NO_NUMBER, is_finite, require_method
from submetric.arbiters import Arbiter, InconsistentArbiterWarning
from submetric.relaxed_arbiters import CLOSER, FARTHER, TOO_CLOSE, RelaxedArbiter
from submetric_spec.logic import Number, T

#: A representative, then an individual.
Pair: TypeAlias = tuple[T, T]

#: A distance; CLOSER, FARTHER or TOO_CLOSE; or None, for a question that is skipped.
Answer: TypeAlias = Number | None

#: The default for `contradictions`: floats break a triangle by less than this through rounding.
ROUNDING = 1e-9

#: A real query asks for a distance. A triplet query compares two distances from one representative,
#: and a quad query compares distances from two.
Kind: TypeAlias = Literal["real", "triplet", "quad"]

_EXACT = {"real": "distance", "triplet": "is_closer", "quad": "is_closer_pair"}
_RELAXED = {"real": "estimate", "triplet": "compare", "quad": "compare_pairs"}


class Question(NamedTuple, Generic[T]):
    """Is the `first` pair closer than the `second`? Or with no second: how far apart is the first?

    Each pair names its representative first. A ruler that is given old answers finds the
    representatives there.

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

    @property
    def kind(self) -> Kind:
        """One pair makes a "real" query. Two make a "triplet" if they have the same representative,
        and otherwise a "quad".

        >>> Question((0, 1)).kind, Question((0, 1), (0, 2)).kind, Question((0, 1), (2, 1)).kind
        ('real', 'triplet', 'quad')
        """
        if self.second is None:
            return "real"
        return "triplet" if self.first[0] == self.second[0] else "quad"

    @property
    def individuals(self) -> tuple[T, ...]:
        """Everyone in the question, once each."""
        return tuple(dict.fromkeys(self.first + (self.second or ())))

    def put_to(self, arbiter: Arbiter[T] | RelaxedArbiter[T]) -> Answer:
        """The answer of any arbiter: exact, relaxed or noisy."""
        methods, kind = _RELAXED if hasattr(arbiter, "estimate") else _EXACT, self.kind
        require_method("arbiter", arbiter, methods["triplet"], "wrap a metric in ExactArbiter")
        if kind == "quad":
            require_method("arbiter", arbiter, methods[kind], "without it, give one representative")
        (r, u), (s, v) = self.first, self.pairs[-1]
        arguments = {"real": (r, u), "triplet": (r, u, v), "quad": (r, u, s, v)}[kind]
        answer: Answer = getattr(arbiter, methods[kind])(*arguments)
        if kind == "real":
            return answer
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


def require_answer(question: Question[T], answer: Answer, margin: Number) -> None:
    """A distance may lie outside [0, 1] by `margin`, which allows for the arbiter's error."""
    if answer is None:
        return
    if question.kind == "real":
        if not (is_finite(answer) and (-margin <= answer) & (answer <= 1 + margin)):
            raise ValueError(
                f"the arbiter put {question.first!r} at {answer!r}; scale distances to [0, 1]"
            )
    elif not is_among(answer, (CLOSER, FARTHER, TOO_CLOSE)):
        raise ValueError(
            f"a comparison is answered 1, 0, -1 or None, not {answer!r}; the question was "
            f"whether {question.first!r} is closer than {question.second!r}"
        )


def warn_of_contradictions() -> None:
    message = "the answers contradict each other, so the bounds may not hold; see contradictions()"
    warnings.warn(message, InconsistentArbiterWarning, stacklevel=3)


@dataclass(frozen=True)
class Contradiction(Generic[T]):
    """Answers about `people` that no pseudometric gives.

    `answers` holds their indices in the ruler's `answers`, and `size` is the distance by which they
    disagree. A comparison that was answered both ways has size 1.
    """

    reason: str
    people: tuple[T, ...]
    answers: tuple[int, ...]
    size: Number
