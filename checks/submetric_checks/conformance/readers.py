"""Readers, which check that a value in a message has the right type, shape and range."""

from collections.abc import Callable, Mapping
from functools import reduce
from itertools import pairwise
from typing import Any, TypeAlias, TypeGuard, TypeVar

from submetric_checks.conformance.protocol import Failure, excerpt

Value = TypeVar("Value")

#: It takes a value and its name in an error message, and returns the value or raises a Failure.
Reader: TypeAlias = Callable[[object, str], Value]


def entry(message: Mapping[str, object], key: str, read: Reader[Value]) -> Value:
    if key not in message:
        raise Failure(f'"{key}" is missing from {excerpt(message)}')
    return read(message[key], key)


def require(holds: bool, name: str, what: str, value: object) -> None:
    if not holds:
        raise Failure(f"{name} must {what}, not {excerpt(value)}")


def anything(value: object, name: str) -> object:
    return value


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def number(value: object, name: str) -> float:
    if _is_number(value) and abs(value) < 2**1023:  # which is false of NaN and infinity
        return float(value)
    if value is None:
        raise Failure(f"{name} must be a finite number, not null (as some languages print NaN)")
    raise Failure(f"{name} must be a finite number, not {excerpt(value)}")


def not_negative(value: object, name: str) -> float:
    require(number(value, name) >= 0, name, "be 0 or more", value)
    return number(value, name)


def distance(value: object, name: str) -> float:
    require(0 <= number(value, name) <= 1, name, "be from 0 to 1", value)
    return number(value, name)


def positive_integer(value: object, name: str) -> int:
    count = number(value, name)
    require(count >= 1 and count.is_integer(), name, "be a whole number, 1 or more", value)
    return int(count)


def integer_below(limit: int, what: str) -> Reader[int]:
    def read(value: object, name: str) -> int:
        if _is_number(value) and 0 <= value < limit and value == int(value):
            return int(value)
        raise Failure(f"{name} is {excerpt(value)}, but {what} from 0 to {limit - 1}")

    return read


def individual(size: int) -> Reader[int]:
    return integer_below(size, "no such individual exists: they are the integers")


def bit(value: object, name: str) -> int:
    return (
        int(value)
        if isinstance(value, bool)
        else integer_below(2, "a bit is an integer")(value, name)
    )


def flag(value: object, name: str) -> bool:
    return bool(bit(value, name))


def relaxed_comparison(value: object, name: str) -> int:
    require(value in (1, 0, -1), name, "be 1, 0 or -1", value)
    return -1 if value == -1 else bit(value, name)


def list_of(read: Reader[Value], length: int | None = None) -> Reader[list[Value]]:
    def read_all(value: object, name: str) -> list[Value]:
        if not isinstance(value, list):
            raise Failure(f"{name} must be a list, not {excerpt(value)}")
        if length not in (None, len(value)):
            entries = "entry" if length == 1 else "entries"
            raise Failure(f"{name} must have {length} {entries}, not {len(value)}")
        return [read(item, f"{name}[{index}]") for index, item in enumerate(value)]

    return read_all


def array_of(read: Reader[Any], *lengths: int | None) -> Reader[Any]:
    """Nested lists of these lengths, the outermost first. None allows any length."""
    return reduce(list_of, reversed(lengths), read)


def distinct_individuals(size: int, length: int | None = None) -> Reader[list[int]]:
    def read(value: object, name: str) -> list[int]:
        chosen = list_of(individual(size), length)(value, name)
        require(0 < len(chosen) == len(set(chosen)), name, "list someone, and nobody twice", value)
        return chosen

    return read


def rising_thresholds(value: object, name: str) -> list[float]:
    read = list_of(distance)(value, name)
    rise = read[:1] == [0] and all(lower < upper for lower, upper in pairwise(read))
    require(rise, name, "rise strictly from 0", value)
    return read


def examples(size: int) -> Reader[list[tuple[int, int]]]:
    def read(value: object, name: str) -> tuple[int, int]:
        who, label = list_of(anything, 2)(value, name)
        return individual(size)(who, f"{name}[0]"), bit(label, f"{name}[1]")

    return list_of(read)
