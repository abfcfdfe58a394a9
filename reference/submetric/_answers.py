"""Checks of what an arbiter, an oracle or a known metric says.

NaN fails every comparison, so without a check it would pass for "not closer" or "not near".
"""

from collections.abc import Callable
from typing import TypeVar

from submetric_spec.logic import Number, absolute

First = TypeVar("First")
Second = TypeVar("Second")

#: What comparing raises for None, text, pandas.NA, an array or a Decimal's NaN.
NO_NUMBER = (TypeError, ValueError, ArithmeticError)

#: Rounding can put twins this far below 0, as 1 - cosine does in single precision.
_LEAST_DISTANCE = -1e-6


def is_size(value: Number, least: Number = 0) -> bool:
    """Whether this is a finite number, `least` or more."""
    try:
        # A solver term cannot meet `inf` itself. Halving first keeps a small integer from wrapping.
        return bool((value >= least) & (value / 2 - 1 < value))
    except NO_NUMBER:
        return False


def is_distance(value: Number) -> bool:
    """Whether a metric of any scale could give this, up to rounding."""
    return is_size(value, _LEAST_DISTANCE)


def is_share(value: Number) -> bool:
    """Whether this is a number from 0 to 1."""
    try:
        return bool(0 <= value <= 1)
    except NO_NUMBER:
        return False


def is_among(answer: object, allowed: tuple[object, ...]) -> bool:
    try:
        return answer in allowed
    except NO_NUMBER:
        return False


def as_distance(value: Number, a: object, b: object) -> Number:
    """What a simulated arbiter's metric gave for `a` and `b`. It may compare distances above 1."""
    if is_share(value) or is_distance(value):  # the first is much quicker on fractions
        return value
    raise ValueError(
        f"the metric put {a!r} and {b!r} at {value!r}, which is not a distance; give every pair a "
        "number, and scale distances to [0, 1]"
    )


def checked(
    name: str, metric: Callable[[First, Second], Number], *, signed: bool = False
) -> Callable[[First, Second], Number]:
    """The same function, but an error that names the pair wherever it gives no distance.

    If `signed`, a negative number passes, since an estimate of a distance may be one.
    """
    accepts, rule = (_is_number, "") if signed else (is_distance, ", 0 or more")

    def measure(u: First, v: Second) -> Number:
        if not accepts(value := metric(u, v)):
            raise ValueError(
                f"{name} from {u!r} to {v!r} must be a finite number{rule}, not {value!r}"
            )
        return value

    return measure


def _is_number(value: Number) -> bool:
    try:
        return is_size(absolute(value))
    except NO_NUMBER:
        return False
