"""Proof up to a size, by running the real code on symbolic inputs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

from submetric_checks.engines.evidence import BrokenTrialError, Evidence, Kind, counted, refuted
from submetric_checks.engines.given import Given
from submetric_checks.engines.parts import Bookmark, PartOfAWalk, Walked
from submetric_checks.engines.settings import Settings
from submetric_checks.engines.solvers import Stack
from submetric_checks.engines.verdict import Verdict

Instance = TypeVar("Instance")


@dataclass(frozen=True)
class Progress:
    """The size that an explorer has reached, the paths of the sizes before, and the walk so far."""

    size: int
    earlier_paths: int
    walked: Walked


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
        found = self.advance(settings)
        while isinstance(found, Progress):
            walked = self._with_the_rest(settings, found.size, found.walked)
            if isinstance(walked, Evidence):
                return walked
            found = self.advance(settings, replace(found, walked=walked))
        return found

    def advance(self, settings: Settings, after: Progress | None = None) -> Evidence | Progress:
        """Go on from a size that is walked in full, to the end or to one that needs more parts."""
        sizes = range(1, settings.pick(*self.up_to) + 1)
        if not sizes:
            raise BrokenTrialError("there is no size to explore")
        paths, solver = 0, Stack(settings)
        if after:
            after.walked.require_sound(settings)
            paths = after.earlier_paths + after.walked.paths
        for size in sizes[after.size if after else 0 :]:
            walked = self.follow(settings, size, solver=solver)
            if isinstance(walked, Evidence):
                return walked
            if walked.rest:
                return Progress(size, paths, walked)
            walked.require_sound(settings)
            paths += walked.paths
        extent = f"{self.measure} <= {sizes[-1]}"
        return Evidence(
            Kind.PROVED_UP_TO,
            extent,
            f"{self.domain}, for {extent}; {counted(paths, 'path')}, each replayed on fractions",
            {"domain": self.domain, "sizes": list(sizes), "paths": paths, "replays": paths},
            reach=sizes[-1],
        )

    def follow(
        self,
        settings: Settings,
        size: int,
        start: Bookmark | None = None,
        solver: Stack | None = None,
    ) -> Evidence | Walked:
        """Walk one part of a size. It gives evidence only if that is a refutation."""
        walk = PartOfAWalk(
            partial(self._theorem, size), settings, random_replays=0 if start else 3, solver=solver
        )
        found = walk.take(start)
        if isinstance(found, Walked):
            return found
        return refuted(f"the explorer found a counterexample at {self.measure} = {size}", found)

    def _with_the_rest(self, settings: Settings, size: int, walked: Walked) -> Evidence | Walked:
        for bookmark in walked.rest:
            found = self.follow(settings, size, bookmark)
            if isinstance(found, Walked):
                found = self._with_the_rest(settings, size, found)
            if isinstance(found, Evidence):
                return found
            walked += found
        return walked

    def _theorem(self, size: int, given: Given) -> Verdict:
        return self.judge(self.instance(given, size))
