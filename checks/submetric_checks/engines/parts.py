"""A walk in parts of a few hundred paths, which can be taken in any order and on any machine.

The parts depend on the paths alone, and each after the first has a fresh solver. So the evidence is
the same whether one process takes them in turn, or many at once.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from submetric_checks.engines.evidence import BrokenTrialError, Leak, Undecided
from submetric_checks.engines.paths import CONTRADICTION, Step, Walk
from submetric_checks.engines.premises import Premises
from submetric_checks.engines.settings import Settings

PATHS_OF_A_PART = 400

#: What a part leaves is divided into this many parts at most.
_WAYS = 4


@dataclass(frozen=True)
class Bookmark:
    """The paths that take the other side of an open step of `trail`. It speaks of `inputs`."""

    trail: tuple[Step, ...]
    inputs: tuple[str, ...]


@dataclass(frozen=True)
class Walked:
    """What some parts found, if it was no witness. `rest` is still to be walked, in that order.

    A leak or a fault is only noted, since a later part may find a witness, which is valid anyway.
    `premises` are those that also concern the paths of other parts.
    """

    paths: int = 0
    leak: Leak | None = None
    fault: BrokenTrialError | Undecided | None = None
    premises: Premises = field(default_factory=Premises)
    symbols: frozenset[str] = frozenset()
    rest: tuple[Bookmark, ...] = ()

    def __add__(self, later: "Walked") -> "Walked":
        return Walked(
            self.paths + later.paths,
            self.leak or later.leak,
            self.fault or later.fault,
            self.premises + later.premises,
            self.symbols | later.symbols,
        )

    def require_sound(self, settings: Settings) -> None:
        """For all the parts of a walk together."""
        if self.leak:
            raise self.leak
        if not self.paths:
            raise BrokenTrialError(CONTRADICTION)
        if self.fault:
            raise self.fault
        self.premises.require_that_none_discards(sorted(self.symbols), settings)


class PartOfAWalk(Walk):
    def take(self, start: Bookmark | None = None) -> Walked | Mapping[str, str]:
        """Walk one part: the first, unless `start` is given. A witness ends it, and is returned."""
        self._solver.push("true")  # a level for the first inputs
        if start:
            for name in start.inputs:
                self._declare(name)
            for step in start.trail:
                self._push(step)
            self._backtrack()
        paths = 0
        for left in reversed(range(PATHS_OF_A_PART)):
            path = self._run()
            if path.witness is not None:
                return path.witness
            paths += path.conclusion is not None
            if left and not self._backtrack():
                break
        if not (rest := _divided(self._trail, tuple(self.variables))):
            self._backtrack()  # to the start, so that the next size can use the solver
            self._solver.pop()
        borders = [trail for trail in (start and start.trail, rest and self._trail) if trail]
        shared = self._premises.take_those_on([[s.literal for s in trail] for trail in borders])
        symbols, leak, fault = list(self.variables.values()), next(iter(self._leaks), None), None
        try:
            self._premises.require_that_none_discards(symbols, self._settings)
        except (BrokenTrialError, Undecided) as error:
            fault = error
        return Walked(paths, leak, fault, shared, frozenset(symbols), rest)


def _divided(trail: Sequence[Step], inputs: tuple[str, ...]) -> tuple[Bookmark, ...]:
    """The earliest open steps have the most paths below them, so each gets a part to itself."""
    opened = [index for index, step in enumerate(trail) if step.is_open]
    groups = [*([index] for index in opened[: _WAYS - 1]), opened[_WAYS - 1 :]]
    return tuple(
        Bookmark(tuple(replace(trail[n], is_open=n in group) for n in range(group[-1] + 1)), inputs)
        for group in reversed(groups)
        if group
    )
