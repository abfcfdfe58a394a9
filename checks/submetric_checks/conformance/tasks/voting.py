"""Definition 10: LinearVote."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import Self

from submetric.ilvento.voting import linear_vote
from submetric_checks.conformance.case import Case, Cases, shorter
from submetric_checks.conformance.dialogue import Dialogue
from submetric_checks.conformance.generators import numbered
from submetric_checks.conformance.protocol import ClauseId
from submetric_checks.conformance.questions import Questions
from submetric_checks.conformance.readers import bit, list_of
from submetric_checks.conformance.task import LEGAL, Input, Task
from submetric_spec.ilvento.voting import DEF_10, agreement, winning_place
from submetric_spec.logic import Number

_VOTE = ClauseId(DEF_10, "picks_the_most_agreed_threshold")


@dataclass(frozen=True)
class VoteCase(Case):
    #: For each threshold, whether its hypothesis says that the distance is below it.
    below: tuple[int, ...] = ()

    def simpler(self) -> Iterator[Self]:
        for kept in shorter(list(zip(self.thresholds, self.below, strict=True))):
            thresholds, below = zip(*kept, strict=True)
            if thresholds[0] == 0:
                yield replace(self, thresholds=thresholds, below=below)


def random_thresholds(rng: Random, count: int, steps: int = 16) -> tuple[float, ...]:
    return (0, *sorted(k / steps for k in rng.sample(range(1, steps + 1), count - 1)))


def _cases(rng: Random) -> Cases[VoteCase]:
    """Every list of up to six bits, whether or not they contradict each other, and long ones."""
    for count in range(1, 7):
        for below in product((0, 1), repeat=count):
            name = "bits-" + "".join(map(str, below))
            yield name, VoteCase(thresholds=random_thresholds(rng, count), below=below)
    yield "two-digit-scores", VoteCase(thresholds=tuple(k / 16 for k in range(11)), below=(0,) * 11)
    long = (
        VoteCase(thresholds=random_thresholds(rng, n, 2**20), below=tuple(rng.choices((0, 1), k=n)))
        for n in (7, 8, 11, 16, 33, 65, 130, 260)
    )
    yield from numbered(long)


def _judge(dialogue: Dialogue[VoteCase]) -> None:
    below = [bool(vote) for vote in dialogue.case.below]
    value, expected = dialogue.numbers("value"), dialogue.case.thresholds[winning_place(below)]
    if value != expected:
        scores = [agreement(below, index) for index in range(len(below))]
        raise _VOTE.broken(
            f"the value is {value}, but the scores are {scores}, so it must be {expected}"
        )


def _def_10(_: Questions, thresholds: list[float], below: list[int]) -> object:
    return linear_vote(thresholds, [bool(vote) for vote in below])


def _vote_by_text(thresholds: Sequence[Number], below: Sequence[bool]) -> Number:
    return thresholds[max(range(len(below)), key=lambda index: str(agreement(below, index)))]


TASKS = (
    Task(
        DEF_10,
        ["thresholds", Input("below", lambda e: list_of(bit, len(e["thresholds"])))],
        ["value"],
        cases=_cases,
        judge=_judge,
        reference=_def_10,
        is_unique=lambda case: True,
        mutants={"compares the scores as text": (linear_vote, _vote_by_text)},
        undetectable={LEGAL: ["linear_vote: reads each yes again"]},
        suits_a_vector=lambda name, case: not name.startswith("bits") or len(case.below) <= 4,
    ),
)
