"""One expert's own ruler, which follows the answers of their queue."""

import pickle
from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import TypeAlias

from submetric.columns.schedule import Purpose
from submetric.ruler import NoisyRuler, Ruler
from submetric.ruler._planning import golden, scattered
from submetric.study.answer_set import Queue, still_standing
from submetric.study.answers import Answer
from submetric.study.method import Plan

AnyRuler: TypeAlias = Ruler[str] | NoisyRuler[str]

#: The chance that any one interval misses. An audit needs all to hold at once, and it decides more
#: pairs when the questions have aimed at about that much certainty.
DELTA = 0.001

_SMALLEST_BUDGET = 20  # a smaller one allows no real query, so the ruler could not start
_FIRST_REPRESENTATIVES = 3  # about as many as the default budget pays for
_COPY_EVERY, _COPIES = 24, 4  # a ruler cannot forget, so an undo goes back to a recent copy


class OwnRuler:
    """`recorded` has the answers behind the ruler's, in the same order."""

    def __init__(self, ids: Sequence[str], plan: Plan, aside: frozenset[str]) -> None:
        kind = Ruler if plan.is_exact else partial(NoisyRuler, delta=DELTA)
        self._start = partial(kind, ids, budget=max(plan.budget, _SMALLEST_BUDGET))
        self.ruler: AnyRuler = self._start()
        self.recorded: list[Answer] = []
        self._aside = aside
        self._seen: list[Answer] = []
        self._copies: deque[tuple[int, bytes]] = deque(maxlen=_COPIES)

    def follow(self, queue: Queue) -> "OwnRuler":
        """Only the answers that are new to it are replayed."""
        if (kept := still_standing(self._seen, queue)) < len(self._seen):
            self._go_back(kept)
        for answer in queue.answers[len(self._seen) :]:
            if answer.purpose is not Purpose.COMMON and answer.by not in self._aside:
                self.ruler.record(answer.question, answer.usable)
                self.recorded.append(answer)
            self._seen.append(answer)
            is_recent = len(queue.answers) - len(self._seen) < _COPY_EVERY * _COPIES
            if is_recent and answer.simulation is None and not len(self._seen) % _COPY_EVERY:
                self._copies.append((len(self._seen), pickle.dumps(self.ruler)))
        return self

    def _go_back(self, kept: int) -> None:
        while self._copies and self._copies[-1][0] > kept:
            self._copies.pop()
        seen, copy = self._copies[-1] if self._copies else (0, None)
        self.ruler = self._start() if copy is None else pickle.loads(copy)
        self._seen, self.recorded = self._seen[:seen], self.recorded[: len(self.ruler.answers)]


def arranged(ids: Sequence[str], seat: int) -> list[str]:
    """The people in such an order that the ruler at this seat starts where the others do not.

    The first few seats get different representatives. Later ones get the same again, and begin
    with other people.

    >>> [scattered(arranged("abcdef", seat)) for seat in (0, 1, 3)]
    [['a', 'f', 'c', 'e', 'b', 'd'], ['f', 'a', 'c', 'e', 'b', 'd'], ['a', 'b', 'd', 'f', 'c', 'e']]
    """
    round_, first = divmod(seat, _FIRST_REPRESENTATIVES)
    others = scattered(ids)
    representative = others.pop(first % len(ids))
    start = golden(round_) * len(others) >> 32
    wanted = [representative, *others[start:], *others[:start]]
    return [person for _, person in sorted(zip(scattered(range(len(ids))), wanted, strict=True))]
