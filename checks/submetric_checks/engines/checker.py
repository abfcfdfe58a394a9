"""Tying a checker to its clause, and running it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol, TypeAlias, TypeVar

from submetric_checks.engines.evidence import BrokenTrialError, Evidence, Kind
from submetric_checks.engines.guard import guarded
from submetric_checks.engines.mutation import Mutant, Repair, Variant
from submetric_checks.engines.settings import Settings
from submetric_spec.claims import Claim, Expected


class Trial(Protocol):
    def run(self, settings: Settings) -> Evidence: ...


Trials: TypeAlias = Sequence[Trial]
Checker = TypeVar("Checker", bound=Callable[..., Trials])


@dataclass(frozen=True)
class Check:
    """A checker, whose keyword arguments default to what ships, and its mutants or repairs."""

    checker: Callable[..., Trials]
    variants: tuple[Variant, ...]

    def run(self, settings: Settings, variant: Variant | None = None) -> tuple[Evidence, ...]:
        """One piece of evidence for each trial."""
        trials = self.trials(settings, variant)
        if isinstance(trials, Evidence):
            return (trials,)
        return tuple(guarded(partial(trial.run, settings), settings.seconds) for trial in trials)

    def run_until_refuted(
        self, settings: Settings, mutant: Variant, last: Collection[int] = ()
    ) -> dict[int, Evidence]:
        """The evidence by each trial's index, up to the first refutation. `last` are run last."""
        trials = self.trials(settings, mutant)
        if isinstance(trials, Evidence):
            return {0: trials}
        found = {}
        for index in sorted(range(len(trials)), key=lambda index: index in last):
            found[index] = guarded(partial(trials[index].run, settings), settings.seconds)
            if found[index].kind is Kind.REFUTED:
                break
        return found

    def trials(self, settings: Settings, variant: Variant | None) -> Trials | Evidence:
        """The trials, not yet run, or the evidence that the checker gave none."""
        return guarded(partial(self._trials, variant), settings.seconds)

    def _trials(self, variant: Variant | None) -> Trials:
        trials = self.checker(**(variant.arguments_for(self.checker) if variant else {}))
        if not trials:
            raise BrokenTrialError("the checker has no trial")
        return trials


#: By claim id and clause name.
REGISTERED: dict[tuple[str, str], Check] = {}


def checks(claim: Claim, *variants: Variant, clause: str = "") -> Callable[[Checker], Checker]:
    """Register the checker of the clause that has its name, or the name `clause`."""

    def register(checker: Checker) -> Checker:
        checked = claim.clause(clause or checker.__name__)
        needed = Mutant if checked.expected is Expected.HOLDS else Repair
        if not variants or not all(isinstance(variant, needed) for variant in variants):
            raise ValueError(
                f"{claim.id}: {checked.name} needs at least one {needed.__name__}, to show "
                "that its checker can tell right from wrong. Write @checks(CLAIM, "
                f'{needed.__name__}("what it changes", argument=another_value))'
            )
        if (claim.id, checked.name) in REGISTERED:
            raise ValueError(
                f"{claim.id}: {checked.name} has a checker already, which none can replace. State "
                "your variant as a claim or a clause of its own"
            )
        REGISTERED[claim.id, checked.name] = Check(checker, variants)
        return checker

    return register
