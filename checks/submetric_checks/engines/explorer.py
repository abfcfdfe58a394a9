"""Proof up to a size, by running the real code on symbolic inputs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from submetric_checks.engines.evidence import BrokenTrialError, Evidence, Kind, counted, refuted
from submetric_checks.engines.given import Given
from submetric_checks.engines.paths import Walk
from submetric_checks.engines.settings import Settings
from submetric_checks.engines.solvers import Stack
from submetric_checks.engines.verdict import Verdict

Instance = TypeVar("Instance")


@dataclass(frozen=True)
class Explore(Generic[Instance]):
    """Judge every instance of each size from 1 up, so that a witness is as small as possible.

    `up_to` holds the largest size for the quick and for the deep profile. `domain` says what
    `instance` ranges over, and `measure` what the size counts.
    """

    judge: Callable[[Instance], Verdict]
    instance: Callable[[Given, int], Instance]
    domain: str
    up_to: tuple[int, int]
    measure: str = "N"

    def run(self, settings: Settings) -> Evidence:
        sizes = range(1, settings.pick(*self.up_to) + 1)
        if not sizes:
            raise BrokenTrialError("there is no size to explore")
        paths, solver = 0, Stack(settings)
        for size in sizes:
            walk = Walk(partial(self._theorem, size), settings, random_replays=3, solver=solver)
            for path in walk.paths():
                if path.witness is not None:
                    account = f"the explorer found a counterexample at {self.measure} = {size}"
                    return refuted(account, path.witness)
                paths += path.conclusion is not None
        extent = f"{self.measure} <= {sizes[-1]}"
        return Evidence(
            Kind.PROVED_UP_TO,
            extent,
            f"{self.domain}, for {extent}; {counted(paths, 'path')}, each replayed on fractions",
            {"domain": self.domain, "sizes": list(sizes), "paths": paths, "replays": paths},
            reach=sizes[-1],
        )

    def _theorem(self, size: int, given: Given) -> Verdict:
        return self.judge(self.instance(given, size))
