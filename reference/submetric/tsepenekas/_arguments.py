"""Checks of sizes and distances, which unlike Ilvento's may exceed 1."""

from contextlib import suppress

from submetric_spec.logic import Distance, Number, T


def is_size(value: Number) -> bool:
    """Whether this is a finite number, 0 or more."""
    with suppress(TypeError, ValueError):  # text or an array, say
        # Only infinity and NaN fail the second test, and a solver term cannot meet `inf` itself.
        return bool((value >= 0) & (value < 2 * value + 1))
    return False


def require_size(name: str, value: Number) -> None:
    if not is_size(value):
        raise ValueError(f"{name} must be a finite number, 0 or more, not {value!r}")


def measured(name: str, metric: Distance[T], u: T, v: T) -> Number:
    """The distance, if it is one. The elements are printed only if it is not, as that is slow."""
    distance = metric(u, v)
    if not is_size(distance):
        require_size(f"{name} from {u!r} to {v!r}", distance)
    return distance


def require_function(name: str, value: object, of: str) -> None:
    if not callable(value):
        raise TypeError(f"{name} must be a function of {of}, not {value!r}")
