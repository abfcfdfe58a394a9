"""What each question of a study is for, and the points at which an audit may count the answers.

Both depend on nothing but the planned budget. So no answer, skip or audit can steer which pairs
are held out, or how many.
"""

from enum import StrEnum
from math import ceil
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Indices: TypeAlias = NDArray[np.intp]
Slot: TypeAlias = Literal["held-out", "number", "comparison", "repeat"]


class Purpose(StrEnum):
    """Why a question was asked. The expert is never told."""

    TEACHING = "teaching"  # the distance is learned from it
    HELD_OUT = "held-out"  # a number about a random pair, which the fit never sees
    CONFIRMING = "confirming"  # a number about a pair that looks unfair; the fit never sees it
    COMMON = "common"  # under the ruler: a number that another expert gave too, to compare them


_NUMBERS = 0.4  # the share of questions that ask for a number, which takes longer than a comparison
_HELD_OUT = 0.21  # at 600 questions that is 126, of which a bound may miss two
_ENOUGH = 62  # held-out questions: the 59 that a bound needs, and a few to skip
_MOST_HELD_OUT = 0.32
_REPEAT_EVERY = 15  # comparisons
_EVEN_PARTS = (20, 12, 8, 6, 5, 4, 3, 2, 1)
_FIRST_COMMON, _COMMON_EVERY = 8, 7  # positions


def slot(position: int, planned: int) -> Slot:
    """The kind of question at this position, from 0. The kinds are spread evenly.

    >>> from collections import Counter
    >>> sorted(Counter(slot(position, 600) for position in range(600)).items())
    [('comparison', 336), ('held-out', 126), ('number', 114), ('repeat', 24)]
    """
    numbers = _count(position, _NUMBERS)
    if _count(position + 1, _NUMBERS) > numbers:
        held_out = max(_HELD_OUT, min(_ENOUGH / planned, _MOST_HELD_OUT)) / _NUMBERS
        return "held-out" if _count(numbers + 1, held_out) > _count(numbers, held_out) else "number"
    return "comparison" if (position - numbers + 1) % _REPEAT_EVERY else "repeat"


def is_common(position: int) -> bool:
    """Whether a teaching question at this position is the same for every expert of a panel.

    A held-out one never is, since one pair that five people answer is still one draw of a pair.
    """
    return position < _FIRST_COMMON or not position % _COMMON_EVERY


def _count(items: int, share: float) -> int:
    return int(round(items * share, 9))


def random_pairs(rng: np.random.Generator, size: int, count: int) -> tuple[Indices, Indices]:
    """Independent pairs of two different people, each pair as likely as any other."""
    first = rng.integers(size, size=count)
    return first, (first + rng.integers(1, size, size=count)) % size


class Checkpoint(NamedTuple):
    """An audit counts the first `answers`, and may spend this `share` of its risk."""

    answers: int
    share: float


def checkpoint(planned: int, index: int) -> Checkpoint:
    """After each quarter of the planned answers, and then whenever their number has doubled.

    The shares add up to 1, so the guarantee holds at all checkpoints at once, and an auditor may
    look as often as they like. Most of the risk goes to the planned end.

    >>> [checkpoint(600, index).answers for index in range(6)]
    [150, 300, 450, 600, 1200, 2400]
    """
    doublings = index - 3
    if doublings < 0:
        return Checkpoint(ceil(planned * (index + 1) / 4), 0.02)
    return Checkpoint(planned * 2**doublings, 0.16 / 2**doublings if doublings else 0.78)


def last_own_checkpoint(answered: int, planned: int) -> Checkpoint:
    """For one expert of a panel, who may stop anywhere: at even parts of the planned answers, and
    then whenever their number has doubled. These shares add up to 1 too.

    >>> [last_own_checkpoint(answered, 600).answers for answered in (29, 30, 199, 200, 1_300)]
    [0, 30, 150, 200, 1200]
    """
    if (doublings := (answered // planned).bit_length() - 1) > 0:
        return Checkpoint(planned * 2**doublings, 0.1 / 2**doublings)
    passed = [planned // parts for parts in _EVEN_PARTS if planned // parts <= answered]
    return Checkpoint(passed[-1], 0.1) if passed else Checkpoint(0, 0)


def checkpoints_passed(answered: int, planned: int) -> int:
    passed = 0
    while checkpoint(planned, passed).answers <= answered:
        passed += 1
    return passed


def last_checkpoint(answered: int, planned: int) -> Checkpoint:
    """Before the first one, nothing counts."""
    passed = checkpoints_passed(answered, planned)
    return checkpoint(planned, passed - 1) if passed else Checkpoint(0, 0)
