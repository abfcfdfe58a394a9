"""Checking a model's scores against the bounds on every pair's distance."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from submetric._arguments import is_finite, require_unit_interval, whole_number
from submetric.scores import Score, all_gaps, checked
from submetric.study.audit_verdicts import TOLERANCE, PairVerdict, pair_verdict
from submetric.study.display import ShownInNotebooks
from submetric.study.method import Bounds
from submetric_spec.logic import Number, T

__all__ = ["Audit", "PairVerdict", "Violation", "audit_scores", "pair_verdict"]

Floats = NDArray[np.float64]

#: Gaps and bounds are tallied in this many equal steps, so a plot never grows with the pairs.
STEPS = 100


@dataclass(frozen=True)
class Violation(Generic[T]):
    """A pair whose `gap` in scores is `excess` more than its `upper` bound allows."""

    a: T
    b: T
    gap: float
    upper: float
    excess: float


@dataclass(frozen=True, eq=False)
class Audit(ShownInNotebooks, Generic[T]):
    """How many unordered pairs got each verdict, and the `worst` violations, largest excess first.

    `contradictory` counts those of the undetermined pairs whose gap is above the upper bound and
    yet within the lower one.
    """

    individuals: Sequence[T] = field(repr=False)
    lipschitz: float
    tolerance: float
    cleared: int
    undetermined: int
    violated: int
    contradictory: int
    worst: Sequence[Violation[T]] = field(repr=False)
    # Pairs by bound (lower, then upper), verdict, step of the gap and step of the bound.
    tally: NDArray[np.int64] = field(repr=False)
    # One bit for each pair, as a list of millions of violations would not fit in memory.
    _bits: NDArray[np.uint8] = field(repr=False)

    @property
    def pairs(self) -> int:
        return self.cleared + self.undetermined + self.violated

    def violations(self) -> Iterator[tuple[T, T]]:
        """Every violation once, in the order of the individuals."""
        everyone = self.individuals
        for a, bits in zip(everyone, self._bits, strict=True):
            for index in np.unpackbits(bits).nonzero()[0].tolist():
                yield a, everyone[index]


def audit_scores(
    bounds: Bounds[T],
    scores: Mapping[T, Score],
    *,
    lipschitz: Number = 1,
    tolerance: Number = TOLERANCE,
    worst: int = 10,
    pairs_at_once: int = 2**18,
) -> Audit[T]:
    """Give every pair its `pair_verdict`, on floats and about `pairs_at_once` at a time.

    A score is a number, or a probability for each class. The gap is then the total variation.

    >>> from submetric.ruler import PairBounds
    >>> bounds = PairBounds("rab", {"r": {"r": (0, 0), "a": (0.1, 0.2), "b": (0.5, 0.6)}})
    >>> audit = audit_scores(bounds, {"r": 0.5, "a": 0.25, "b": 0.9})
    >>> audit.cleared, audit.undetermined, list(audit.violations())
    (1, 1, [('r', 'a')])
    """
    require_rule(lipschitz, tolerance)
    lipschitz, tolerance = float(lipschitz), float(tolerance)
    worst = whole_number("worst", worst, least=0)
    everyone = list(bounds.individuals)
    values, size = _in_order(scores, everyone), len(everyone)
    tally = np.zeros((2, len(PairVerdict), STEPS, STEPS), np.int64)
    bits = np.zeros((size, (size + 7) // 8), np.uint8)
    contradictory = 0
    found: list[Violation[T]] = []
    height = max(1, whole_number("pairs_at_once", pairs_at_once) // size)
    for start in range(0, size, height):
        rows = slice(start, min(start + height, size))
        block = bounds.matrices(rows)
        is_later = np.arange(size) > np.arange(size)[rows, None]
        gap = all_gaps(values[rows], values)[is_later]
        lower, upper = block.lower[is_later], block.upper[is_later]
        past_lower = gap > lipschitz * lower + tolerance
        past_upper = gap > lipschitz * upper + tolerance
        verdicts = past_lower.astype(np.intp) + past_upper
        contradictory += int(np.count_nonzero(past_upper & ~past_lower))
        tally += [tally_pairs(verdicts, gap, bound) for bound in (lower, upper)]

        violates, marked = past_lower & past_upper, np.zeros_like(is_later)
        marked[is_later] = violates
        bits[rows] = np.packbits(marked, axis=1)
        gap, upper, (i, j) = gap[violates], upper[violates], marked.nonzero()
        excess = gap - lipschitz * upper
        found += [
            Violation(
                everyone[start + i[k]], everyone[j[k]], gap.item(k), upper.item(k), excess.item(k)
            )
            for k in _largest(excess, worst)
        ]
        found = sorted(found, key=lambda violation: -violation.excess)[:worst]
    cleared, undetermined, violated = tally[0].sum(axis=(1, 2)).tolist()
    return Audit(
        everyone,
        lipschitz,
        tolerance,
        cleared,
        undetermined,
        violated,
        contradictory,
        found,
        tally,
        bits,
    )


def require_rule(lipschitz: Number, tolerance: Number) -> None:
    if not (is_finite(lipschitz) and lipschitz > 0):
        raise ValueError(f"lipschitz must be a finite number above 0, not {lipschitz!r}")
    require_unit_interval("tolerance", tolerance)


def _in_order(scores: Mapping[T, Score], everyone: Sequence[T]) -> Floats:
    for individual in everyone:
        if individual not in scores:
            raise ValueError(f"scores has nothing for {individual!r}; give everyone a score")
    return checked(scores, everyone)


def tally_pairs(verdicts: NDArray[np.intp], gap: Floats, bound: Floats) -> NDArray[np.intp]:
    """How many pairs there are, by verdict, step of the gap and step of the bound."""
    row, column = ((values * STEPS).astype(np.intp).clip(0, STEPS - 1) for values in (gap, bound))
    cells = (verdicts * STEPS + row) * STEPS + column
    return np.bincount(cells, minlength=len(PairVerdict) * STEPS**2).reshape(-1, STEPS, STEPS)


def _largest(values: Floats, count: int) -> NDArray[np.intp]:
    """The indices of the largest values, the earliest among equals, without sorting them all."""
    least = np.partition(values, -count)[-count] if 0 < count < len(values) else -np.inf
    indices = np.flatnonzero(values >= least)
    return indices[np.argsort(-values[indices], kind="stable")[:count]]
