"""Trials on instances that are listed in full, and judged with no solver."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from submetric_checks.engines.evidence import BrokenTrialError, Evidence, Kind, counted, refuted
from submetric_checks.engines.settings import Settings
from submetric_checks.engines.verdict import Verdict

Instance = TypeVar("Instance")


@dataclass(frozen=True)
class Exhaust(Generic[Instance]):
    """Judge every member of a finite domain.

    `up_to` holds two limits, for the quick and the deep profile. The limit is passed to `members`,
    and fills each `{}` in `domain`. The domain must be everything that meets a description, such as
    every vote on up to 11 thresholds. Instances that were picked by hand or drawn from seeds are
    `Examples`, and so is a list whose description has no `{}`, since it does not grow with the
    limit.
    """

    judge: Callable[[Instance], Verdict]
    members: Callable[[int], Iterable[Instance]]
    domain: str
    up_to: tuple[int, int]

    def run(self, settings: Settings) -> Evidence:
        limit = settings.pick(*self.up_to)
        count = 0
        for member in self.members(limit):
            verdict = self.judge(member)
            if not verdict.holds():
                return refuted("a member of the domain fails", verdict.witness())
            count += 1
        domain = self.domain.replace("{}", f"{limit:,}")
        if isinstance(self, Examples) or "{}" not in self.domain:
            return _held(Kind.NO_COUNTEREXAMPLE, domain, count, "chosen case")
        return _held(Kind.EXHAUSTIVE, domain, count, "case")


class Examples(Exhaust[Instance]):
    """Judge instances that were picked by hand or drawn from seeds, and say nothing of others."""


@dataclass(frozen=True)
class Stated:
    """Named instances at a definition's boundary, with what the code said about each.

    They cover no whole domain, so they give `no-counterexample`.
    """

    true: Mapping[str, bool]
    false: Mapping[str, bool] = field(default_factory=dict)

    def run(self, settings: Settings) -> Evidence:
        for wanted, instances in ((True, self.true), (False, self.false)):
            for name, result in instances.items():
                verdict = Verdict(result, instance=name, result=result, should_be=wanted)
                if verdict.holds() != wanted:
                    return refuted("a stated instance fails", verdict.witness())
        parts = [
            f"{heading}: {'; '.join(instances)}"
            for heading, instances in (("true", self.true), ("false", self.false))
            if instances
        ]
        count = len(self.true) + len(self.false)
        return _held(Kind.NO_COUNTEREXAMPLE, ". And ".join(parts), count, "stated case")


@dataclass(frozen=True)
class Witness:
    """Verdicts on exact instances. The clause is refuted only if every one of them fails."""

    verdicts: Sequence[Verdict]

    def run(self, settings: Settings) -> Evidence:
        if not self.verdicts:
            raise BrokenTrialError("there is no witness")
        passing = [verdict for verdict in self.verdicts if verdict.holds()]
        if len(passing) == len(self.verdicts):
            domain = "the supposed witnesses, where it holds"
            return _held(Kind.NO_COUNTEREXAMPLE, domain, len(passing), "stated case")
        if passing:
            raise BrokenTrialError(f"only some witnesses fail; it holds at {passing[0].witness()}")
        witnesses = [verdict.witness() for verdict in self.verdicts]
        return refuted(counted(len(witnesses), "exact witness"), *witnesses)


def _held(kind: Kind, domain: str, count: int, noun: str) -> Evidence:
    if count == 0:
        raise BrokenTrialError("the domain is empty, so anything would hold on it")
    extent = counted(count, noun)
    facts = {"domain": domain, "count": count}
    return Evidence(kind, extent, f"{extent}; {domain}", facts, reach=count)
