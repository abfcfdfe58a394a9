"""Random search with Hypothesis. Finding nothing gives no confidence level."""

from collections.abc import Callable
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Generic, TypeVar

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import Unsatisfiable
from hypothesis.strategies import SearchStrategy

from submetric_checks.engines.evidence import BrokenTrialError, Evidence, Kind, counted, refuted
from submetric_checks.engines.settings import Settings
from submetric_checks.engines.verdict import Verdict

Instance = TypeVar("Instance")

_PHASES = hypothesis.Phase.generate, hypothesis.Phase.shrink


class _CounterexampleError(Exception):
    pass


@dataclass(frozen=True)
class Search(Generic[Instance]):
    """Judge random instances. `up_to` is as for `Exhaust`, and `examples` is a pair likewise.

    A strategy should draw only integers below 100. Hypothesis mixes larger constants from the
    loaded modules into its draws, which would make a report depend on what its process ran before.
    """

    judge: Callable[[Instance], Verdict]
    instances: Callable[[int], SearchStrategy[Instance]]
    domain: str
    up_to: tuple[int, int]
    examples: tuple[int, int]

    def run(self, settings: Settings) -> Evidence:
        limit = settings.pick(*self.up_to)
        tried = 0
        failures: list[Instance] = []

        @hypothesis.seed(settings.seed)
        @hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            max_examples=settings.pick(*self.examples),
            database=None,
            deadline=None,
            phases=_PHASES,
            report_multiple_bugs=False,
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(self.instances(limit))
        def attempt(instance: Instance) -> None:
            nonlocal tried
            if not self.judge(instance).holds():
                failures[:] = [instance]
                raise _CounterexampleError
            tried += 1

        with TemporaryDirectory() as scratch:  # or its caches would land in the user's folder
            set_hypothesis_home_dir(scratch)
            try:
                attempt()
            except Unsatisfiable:
                raise BrokenTrialError("no random instance met the premises") from None
            except _CounterexampleError:
                return self._replay(failures[0])
            finally:
                set_hypothesis_home_dir(None)
        domain = self.domain.replace("{}", f"{limit:,}")
        extent = counted(tried, "random case")
        facts = {"domain": domain, "examples": tried, "seed": settings.seed}
        return Evidence(Kind.NO_COUNTEREXAMPLE, extent, f"{extent} {domain}", facts, reach=tried)

    def _replay(self, instance: Instance) -> Evidence:
        verdict = self.judge(instance)
        if verdict.holds():
            raise BrokenTrialError("a counterexample did not fail again when it was replayed")
        return refuted("Hypothesis found a counterexample", verdict.witness({"instance": instance}))
