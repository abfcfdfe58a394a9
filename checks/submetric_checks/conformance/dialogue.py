"""One case's dialogue with an implementation: the answers to its questions, and its result."""

from collections import Counter
from collections.abc import Callable, Collection
from itertools import cycle
from random import Random
from typing import Any, Generic

from submetric_checks.conformance import readers
from submetric_checks.conformance.case import AnyCase
from submetric_checks.conformance.protocol import TICK, Failure, Message, Runaway, excerpt
from submetric_spec.ilvento.arbiters import quad_answer, triplet_answer
from submetric_spec.ilvento.relaxed_arbiters import (
    CLOSER,
    FARTHER,
    TOO_CLOSE,
    distances_in,
    is_legal_comparison,
)

#: The arbiter's kinds of question, and how many individuals each names.
ARITY = {"real": 2, "triplet": 3, "quad": 4}
#: In a bound, all kinds of question together.
TOTAL = "total"

_MOST_DRAWS = 10_000
_MOST_EXAMPLES = 200_000


class Dialogue(Generic[AnyCase]):
    """It answers as the arbiter, the draw, the learners and the oracle, and then goes to the judge.

    It counts the questions itself, so no count depends on the code under test.
    """

    def __init__(self, case: AnyCase, kinds: Collection[str], most_questions: int) -> None:
        self.case = case
        self.result: Message = {}
        #: Each question, with its known keys only, and its answer.
        self.transcript: list[tuple[Message, Any]] = []
        self.counts = Counter[str]()
        #: How many were drawn, by group, or under None if there are no groups.
        self.drawn = Counter[int | None]()
        self._kinds, self._most_questions = kinds, most_questions
        self._unsure, self._examples = cycle(case.unsure), 0
        self._individual = readers.individual(case.size)
        self._rng = Random(case.seed)

    def ask(self, message: Message) -> Any:
        kind = message.get("ask")
        if not isinstance(kind, str) or kind not in self._kinds:
            allowed = ", ".join(self._kinds) or "none"
            raise Failure(f"it asked {excerpt(kind)}; this task's questions are: {allowed}")
        if len(self.transcript) >= self._most_questions:
            raise Runaway(f"it was still asking after {self._most_questions:,} questions")
        question: Message = {"ask": kind}

        def read(key: str, reader: readers.Reader[Any]) -> Any:
            question[key] = readers.entry(message, key, reader)
            return question[key]

        try:
            answer = self._answer(kind, read)
        except Failure as failure:
            raise type(failure)(f"{failure.detail}, in {excerpt(message)}") from None
        self.counts[kind] += 1
        self.transcript.append((question, answer))
        return answer

    def asked(self, kind: str) -> list[Message]:
        return [question for question, _ in self.transcript if question["ask"] == kind]

    def numbers(self, key: str, *lengths: int) -> Any:
        """The result's entry `key`, which must be numbers in nested lists of these lengths."""
        return readers.entry(self.result, key, readers.array_of(readers.number, *lengths))

    def individuals(self, key: str, *lengths: int | None) -> Any:
        return readers.entry(self.result, key, readers.array_of(self._individual, *lengths))

    def _answer(self, kind: str, read: Callable[[str, readers.Reader[Any]], Any]) -> Any:
        case = self.case
        if kind in ARITY:
            arbiter = self._erring_arbiter if case.arbiter_errs else self._arbiter
            return arbiter(read("of", readers.list_of(self._individual, ARITY[kind])))
        if kind == "oracle":
            u, v = read("of", readers.list_of(self._individual, 2))
            if case.groups[u] == case.groups[v]:
                raise Failure(f"{u} and {v} are of the same group")
            return case.similarity(u, v)
        if kind == "draw":
            groups = readers.integer_below(len(set(case.groups)), "the groups are the integers")
            group = read("group", groups) if case.groups else None
            return self._draw(
                read("count", readers.integer_below(_MOST_DRAWS + 1, "it must be")), group
            )
        r, t = case.representative, 0.0
        if kind in ("train", "learn_representative"):
            r = read("representative", self._individual)
        if kind in ("train", "learn_threshold"):
            t = read("threshold", self._threshold)
        read("epsilon", readers.number)
        read("delta", readers.number)
        if kind == "sample_size":
            return case.sample_size
        if kind == "learn_representative":
            return case.representative_distances(r)
        if kind == "train":
            self._examples += len(read("examples", readers.examples(case.size)))
            if self._examples > _MOST_EXAMPLES:
                raise Runaway(f"it had sent over {_MOST_EXAMPLES:,} examples")
        return case.hypothesis(r, t)

    def _arbiter(self, of: list[int]) -> float:
        case = self.case
        if len(of) == 2:
            return case.estimate(*of)
        if not case.alpha_h:
            exact: Callable[..., int] = triplet_answer if len(of) == 3 else quad_answer
            return int(exact(case.metric, *of))
        first, second = distances_in(tuple(of), case.metric)
        legal = [
            answer
            for answer in (CLOSER, FARTHER, TOO_CLOSE)
            if is_legal_comparison(answer, first, second, case.alpha_l, case.alpha_h)
        ]
        return legal[next(self._unsure) if len(legal) > 1 else 0]

    def _erring_arbiter(self, of: list[int]) -> float:
        case, rng = self.case, self._rng
        seen = [rng.gauss(float(d), case.deviation) for d in distances_in(tuple(of), case.metric)]
        if len(of) == 2:
            return round(seen[0] / TICK) * TICK
        return int((seen[0] < seen[1]) != (rng.random() < case.flip))

    def _draw(self, count: int, group: int | None) -> list[int]:
        start = self.drawn[group]
        self.drawn[group] += count
        if self.drawn[group] > _MOST_DRAWS:
            raise Runaway(f"it had drawn over {_MOST_DRAWS:,} individuals")
        return self.case.drawn(start, count, group)

    def _threshold(self, value: object, name: str) -> float:
        threshold = readers.number(value, name)
        if threshold not in self.case.thresholds:
            raise Failure(f"{threshold} is not one of the thresholds")
        return threshold
