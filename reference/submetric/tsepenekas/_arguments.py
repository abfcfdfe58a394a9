"""Checks of sizes, which unlike Ilvento's distances may exceed 1."""

from submetric._answers import is_size
from submetric_spec.logic import Number


def require_size(name: str, value: Number) -> None:
    if not is_size(value):
        raise ValueError(f"{name} must be a finite number, 0 or more, not {value!r}")


def require_function(name: str, value: object, of: str) -> None:
    if not callable(value):
        raise TypeError(f"{name} must be a function of {of}, not {value!r}")
