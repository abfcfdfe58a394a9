"""How far a proof about a fixed number of reals reaches.

A solver proves a formula in some named inputs, and cannot know what they stand for. So the checker
states the scope, which is shown with the evidence for a reader to judge.
"""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class AllSizes:
    """These few reals cover every size. `reason` says why, and follows the word "since"."""

    reason: str

    def __post_init__(self) -> None:
        if not self.reason.strip():
            raise ValueError("say why a fixed number of reals covers every size")


@dataclass(frozen=True)
class Induction:
    """The theorem is the step of an induction `on` a size, such as "the number of parts".

    No machine checks the induction itself, so the clause must name it in `unchecked`.
    """

    on: str


@dataclass(frozen=True)
class AtSize:
    """The theorem fixes a size, such as `AtSize("|T|", 3)`. Its evidence is `proved-up-to`."""

    measure: str
    size: int


@dataclass(frozen=True)
class NoSize:
    """The clause has no size to range over: it is an inequality between a few numbers, say."""


Scope: TypeAlias = AllSizes | Induction | AtSize | NoSize

ONE_PAIR = AllSizes("the statement speaks of one pair of any universe")
SIZE_IS_AN_INPUT = AllSizes("each size or count is itself one of the inputs")
