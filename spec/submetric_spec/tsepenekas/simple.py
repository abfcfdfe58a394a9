"""Simple-Alg, and what it draws and asks."""

from fractions import Fraction

from submetric_spec.logarithms import ceil_times_ln
from submetric_spec.logic import Number


def sample_count(delta: Number) -> int:
    """N = (1/delta) ln(1/delta^2) draws from each group, rounded up, and at least one.

    >>> sample_count(Fraction(1, 1000))
    13816
    """
    return max(1, ceil_times_ln(1 / Fraction(delta), 1 / Fraction(delta) ** 2))
