"""The verdict on one pair: its gap in scores, against the bounds on its distance."""

from enum import IntEnum
from fractions import Fraction

from submetric_spec.logic import Number

#: Far above the rounding of floats from 0 to 1, and far below any gap that matters to a person.
TOLERANCE = Fraction(1, 10**9)


class PairVerdict(IntEnum):
    """What the bounds say of a pair. The value is how many of the two bounds its gap exceeds."""

    CLEARED = 0
    UNDETERMINED = 1
    VIOLATION = 2


def pair_verdict(
    gap: Number,
    lower: Number,
    upper: Number,
    lipschitz: Number = 1,
    tolerance: Number = TOLERANCE,
) -> PairVerdict:
    """Is the gap at most `lipschitz` times the distance, plus `tolerance`?

    The distance is known only to lie from `lower` to `upper`. Where contradictory answers have put
    `lower` above `upper`, a gap between them is undetermined too.

    >>> [pair_verdict(gap, 0.25, 0.5).name for gap in (0.25, 0.5, 0.75)]
    ['CLEARED', 'UNDETERMINED', 'VIOLATION']
    >>> pair_verdict(0.8 - 0.1, 0.7, 0.7).name, 0.8 - 0.1 <= 0.7
    ('CLEARED', False)
    """
    within_lower = gap <= lipschitz * lower + tolerance
    within_upper = gap <= lipschitz * upper + tolerance
    if within_lower and within_upper:
        return PairVerdict.CLEARED
    if within_lower or within_upper:
        return PairVerdict.UNDETERMINED
    return PairVerdict.VIOLATION
