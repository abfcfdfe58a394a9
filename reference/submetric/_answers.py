"""Checks of what an arbiter, an oracle or a known metric says.

NaN fails every comparison, so without a check it would pass for "not closer" or "not near".
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from submetric._arguments import NO_NUMBER, is_at_least, is_finite, is_in_unit_interval
from submetric_spec.logic import Number

First = TypeVar("First")
Second = TypeVar("Second")

#: Rounding can put identical individuals this far below 0, as 1 - cosine does in single precision.
_LEAST_DISTANCE = -1e-6


def is_distance(value: Number) -> bool:
    """Whether a metric of any scale could give this, up to rounding."""
    return is_at_least(value, _LEAST_DISTANCE)


def is_among(answer: object, allowed: Sequence[object]) -> bool:
    try:
        return answer in allowed
    except NO_NUMBER:
        return False


def as_distance(value: Number, a: object, b: object) -> Number:
    """Check what a simulated arbiter's metric gave for `a` and `b`. It may be above 1."""
    if is_in_unit_interval(value) or is_distance(value):  # the first is much quicker on fractions
        return value
    raise ValueError(
        f"the metric put {a!r} and {b!r} at {value!r}, which is not a distance; give every pair a "
        "number, and scale distances to [0, 1]"
    )


def checked(
    name: str, metric: Callable[[First, Second], Number], *, signed: bool = False
) -> Callable[[First, Second], Number]:
    """Wrap `metric`, so that a value which is not a distance raises an error that names the pair.

    If `signed`, a negative number passes, since an estimate of a distance may be one.
    """
    accepts, rule = (is_finite, "") if signed else (is_distance, ", 0 or more")

    def measure(u: First, v: Second) -> Number:
        if not accepts(value := metric(u, v)):
            raise ValueError(
                f"{name} from {u!r} to {v!r} must be a finite number{rule}, not {value!r}"
            )
        return value

    return measure


def refusing_nan(
    submetric: Callable[[First, Second], Number], name: str = "a submetric"
) -> Callable[[First, Second], Number]:
    """Wrap a submetric for `max` or `min`, which may drop a NaN. A proof does not branch here."""

    def measure(u: First, v: Second) -> Number:
        value = submetric(u, v)
        if value != value:
            raise ValueError(f"{name} from {u!r} to {v!r} must be a number, not {value!r}")
        return value

    return measure
