"""Recording a relaxed arbiter's answers, and checking them against the true distances."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic

from submetric._arguments import is_finite, require_precision
from submetric.relaxed_arbiters import CLOSER, FARTHER, TOO_CLOSE, RelaxedArbiter
from submetric_spec.ilvento.relaxed_arbiters import Exchange, distances_in, is_legal_answer
from submetric_spec.logic import Distance, Number, T, absolute

__all__ = ["IllegalAnswer", "RecordingArbiter", "first_illegal_answer"]

_KINDS = {2: "real", 3: "triplet", 4: "quad"}  # by the number of individuals in the query


@dataclass
class RecordingArbiter(Generic[T]):
    """Passes each query on to a relaxed arbiter, and keeps it with its answer.

    >>> from submetric import SimulatedArbiter
    >>> recorded = RecordingArbiter(SimulatedArbiter.never_unsure(lambda a, b: b - a, 0.1, 0.2))
    >>> recorded.estimate(0, 0.5), recorded.compare(0, 0.5, 0.55)
    (0.5, -1)
    >>> recorded.transcript, recorded.queries
    ([((0, 0.5), 0.5), ((0, 0.5, 0.55), -1)], {'real': 1, 'triplet': 1, 'quad': 0})
    """

    arbiter: RelaxedArbiter[T]
    transcript: list[Exchange[T]] = field(default_factory=list, init=False, repr=False)

    @property
    def alpha_l(self) -> Number:
        return self.arbiter.alpha_l

    @property
    def alpha_h(self) -> Number:
        return self.arbiter.alpha_h

    @property
    def queries(self) -> dict[str, int]:
        """How many of each kind were asked."""
        sizes = [len(query) for query, _ in self.transcript]
        return {kind: sizes.count(size) for size, kind in _KINDS.items()}

    def estimate(self, a: T, b: T, /) -> Number:
        self.transcript.append(((a, b), answer := self.arbiter.estimate(a, b)))
        return answer

    def compare(self, a: T, b: T, c: T, /) -> int:
        self.transcript.append(((a, b, c), answer := self.arbiter.compare(a, b, c)))
        return answer

    def compare_pairs(self, a: T, b: T, x: T, y: T, /) -> int:
        self.transcript.append(((a, b, x, y), answer := self.arbiter.compare_pairs(a, b, x, y)))
        return answer


@dataclass(frozen=True)
class IllegalAnswer(Generic[T]):
    """An answer that the relaxed model forbids. `place` is its index in the transcript."""

    place: int
    query: tuple[T, ...]
    answer: Number
    reason: str

    def __str__(self) -> str:
        kind = _KINDS[len(self.query)]
        return (
            f"at index {self.place}, the {kind} query {self.query} got {self.answer}: {self.reason}"
        )


def first_illegal_answer(
    transcript: Iterable[Exchange[T]], metric: Distance[T], alpha_l: Number, alpha_h: Number
) -> IllegalAnswer[T] | None:
    """The first answer that Ilvento's Definitions 19 to 21 forbid, or None if all are legal.

    Each entry is (query, answer), where the query holds two, three or four individuals. There is no
    tolerance, so use fractions if a difference may equal `alpha_l` or `alpha_h`.

    >>> transcript = [((0, 4), 0.55), ((0, 1, 4), -1)]
    >>> found = first_illegal_answer(transcript, lambda a, b: abs(a - b) / 8, 0.05, 0.1)
    >>> found.place, found.reason
    (1, '0.125 and 0.5 differ by alpha_h = 0.1 or more, so they are not too close to call')
    """
    require_precision(alpha_l, alpha_h)
    for index, (members, answer) in enumerate(transcript):
        query = tuple(members)
        if len(query) not in _KINDS:
            raise ValueError(f"the query at index {index} must name 2, 3 or 4, not {members!r}")
        if not is_finite(answer):
            return IllegalAnswer(index, query, answer, "that is not a finite number")
        if not is_legal_answer((query, answer), metric, alpha_l, alpha_h):
            reason = _reason(answer, distances_in(query, metric), alpha_l, alpha_h)
            return IllegalAnswer(index, query, answer, reason)
    return None


def _reason(answer: Number, distances: tuple[Number, ...], alpha_l: Number, alpha_h: Number) -> str:
    if len(distances) == 1:
        return f"the distance is {distances[0]}, and the noise must be below alpha_h = {alpha_h}"
    first, second = distances
    differ = f"{first} and {second} differ by"
    if answer not in (CLOSER, FARTHER, TOO_CLOSE):
        return "a comparison is answered 1, 0 or -1"
    if answer == TOO_CLOSE:
        return f"{differ} alpha_h = {alpha_h} or more, so they are not too close to call"
    if absolute(first - second) <= alpha_l:
        return f"{differ} at most alpha_l = {alpha_l}, so they are too close to call"
    return f"the distances are {first} and {second}, so that is the wrong way round"
