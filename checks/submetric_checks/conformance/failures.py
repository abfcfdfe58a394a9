"""The ways in which an implementation fails a task."""

from dataclasses import dataclass

from submetric_spec.claims import Claim


class Failure(Exception):
    """What went wrong, and the rule that it breaks. With no rule, it breaks the protocol."""

    def __init__(self, detail: str, rule: "Rule | None" = None) -> None:
        super().__init__(detail)
        self.detail, self.rule = detail, rule
        #: The end of the program's standard error.
        self.notes: list[str] = []


class Runaway(Failure):
    """It was stopped for asking far too much."""


class Hang(Failure):
    """It ran out of time. Trying smaller cases would cost that time again and again."""


class Refusal(Failure):
    """It called a case unsupported that it had to answer."""


@dataclass(frozen=True)
class Rule:
    """A clause of the spec, which must exist."""

    claim: Claim
    clause: str

    def __post_init__(self) -> None:
        self.claim.clause(self.clause)

    def broken(self, detail: str) -> Failure:
        return Failure(detail, self)
