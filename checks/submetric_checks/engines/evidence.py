"""What a trial found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Kind(StrEnum):
    """Kinds of evidence. Those that support a clause come first, from the strongest down."""

    PROVED = "proved"
    PROVED_UP_TO = "proved-up-to"
    EXHAUSTIVE = "exhaustive"
    STATISTICAL = "statistical"
    NO_COUNTEREXAMPLE = "no-counterexample"
    REFUTED = "refuted"
    INCONCLUSIVE = "inconclusive"
    ERROR = "error"

    @property
    def rank(self) -> int:
        """0 for the strongest."""
        return list(Kind).index(self)

    @property
    def supports(self) -> bool:
        return self.rank < Kind.REFUTED.rank


@dataclass(frozen=True)
class Evidence:
    """`extent` fits a table cell, `account` is a sentence, and `facts` go to the JSON report.

    `reach` is the number in `extent`: a size, or a count of cases.
    """

    kind: Kind
    extent: str
    account: str
    facts: Mapping[str, object] = field(default_factory=dict)
    witnesses: tuple[Mapping[str, str], ...] = ()
    smtlib: str | None = None
    reach: int = 0


def refuted(account: str, *witnesses: Mapping[str, str]) -> Evidence:
    return Evidence(Kind.REFUTED, "", f"{account}, replayed without a solver", witnesses=witnesses)


class Undecided(BaseException):
    """A solver gave up, or time ran out. No `except Exception` in checked code may swallow it."""


class Leak(BaseException):
    """Checked code used a solver term as a plain value. `except Exception` cannot hide this."""


class BrokenTrialError(Exception):
    """The trial says nothing about its clause: its premises clash, say, or a replay differs."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("s") else "s")
