"""Sample sizes that involve a logarithm."""

from decimal import Decimal, localcontext
from fractions import Fraction
from math import ceil

from submetric_spec.logic import Number


def ceil_times_ln(factor: Number, argument: Number) -> int:
    """`factor` times the natural logarithm of `argument`, rounded up.

    It works to 60 digits, since a float's error could land on the wrong side of a whole number.

    >>> ceil_times_ln(10, 20)
    30
    """
    with localcontext(prec=60):
        return ceil(_decimal(factor) * _decimal(argument).ln())


def _decimal(value: Number) -> Decimal:
    exact = Fraction(value)
    return Decimal(exact.numerator) / exact.denominator
