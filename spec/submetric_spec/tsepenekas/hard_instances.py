"""What both lower bounds share: a similarity that is independent and uniform at every pair."""

from submetric_spec.logic import Number


def blind_error(tolerance: Number, scale: Number = 1) -> Number:
    """The least chance of missing a uniform draw from [0, scale] by more than the tolerance.

    >>> blind_error(0.125), blind_error(0.75), blind_error(0.75, scale=3)
    (0.75, 0, 0.5)
    """
    return max(0, 1 - 2 * tolerance / scale)
