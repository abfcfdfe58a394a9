"""JSON Lines with exact numbers, and reading values of a stated shape out of them."""

import json
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from decimal import Decimal
from math import isfinite
from typing import Any, NoReturn, TypeAlias, TypeVar

from submetric_checks.conformance.failures import Failure

Message: TypeAlias = dict[str, Any]
Ask: TypeAlias = Callable[[Message], Any]

#: An implementation. It takes a task's opening message and a way to ask, and returns the result, or
#: None if the task is unsupported.
Solver: TypeAlias = Callable[[Message, Ask], Message | None]

Value = TypeVar("Value")

#: Takes a value and what to call it in a complaint.
Reader: TypeAlias = Callable[[object, str], Value]

#: Every number that `conform` sends is a multiple of this.
TICK = 2.0**-20


def encode(value: object) -> str:
    """One line of JSON, in which each multiple of 2^-20 is written out in full.

    >>> encode({"a": [1 - TICK, 1.0, 0.1, None]})
    '{"a": [0.99999904632568359375, 1, 0.1, null]}'
    """
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)}: {encode(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(encode, value)) + "]"
    if isinstance(value, float) and abs(value) < 2**32 and (value / TICK).is_integer():
        return format(Decimal(value + 0), "f")
    return json.dumps(value)


def trimmed(line: bytes) -> bytes:
    """Without its ending, or the byte-order mark that some libraries put before the first."""
    return line.removeprefix(BOM_UTF8).strip()


def decode(line: bytes) -> Message:
    try:
        message = _DECODER.decode(line.decode())
    except (ValueError, RecursionError):
        raise Failure(f"this line is not JSON: {excerpt(line)}") from None
    if not isinstance(message, dict):
        raise Failure(f"this line is not a JSON object: {excerpt(line)}")
    return message


def _not_a_number(name: str) -> NoReturn:
    raise Failure(f"the line holds {name}, which is not JSON; every number must be finite")


_DECODER = json.JSONDecoder(parse_constant=_not_a_number)


def printable(text: str) -> str:
    r"""Text that a terminal shows and does not obey.

    >>> print(printable("a\x1b[2Jé"))
    a\x1b[2Jé
    """
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def excerpt(value: object, longest: int = 200) -> str:
    if isinstance(value, bytes):
        text = value[: 4 * longest + 4].decode(errors="backslashreplace")
    else:
        try:
            text = json.dumps(value, default=repr)
        except (TypeError, ValueError, RecursionError):
            text = f"a {type(value).__name__}"
    return printable(text[:longest]) + ("..." if len(text) > longest else "")


def entry(message: Mapping[str, object], key: str, read: Reader[Value]) -> Value:
    if key not in message:
        raise Failure(f'"{key}" is missing from {excerpt(message)}')
    return read(message[key], key)


def number(value: object, name: str) -> float:
    if isinstance(value, int | float) and not isinstance(value, bool):
        if abs(value) < 2**1023 and isfinite(value):
            return float(value)
    elif value is None:
        raise Failure(f"{name} must be a finite number, not null (as some languages print NaN)")
    raise Failure(f"{name} must be a finite number, not {excerpt(value)}")


def whole(below: int, what: str) -> Reader[int]:
    def read(value: object, name: str) -> int:
        exact = isinstance(value, int | float) and not isinstance(value, bool)
        if exact and isinstance(value, int | float) and 0 <= value < below and value == int(value):
            return int(value)
        raise Failure(f"{name} is {excerpt(value)}, but {what} from 0 to {below - 1}")

    return read


def individual(size: int) -> Reader[int]:
    return whole(size, "no such individual exists: they are the integers")


def bit(value: object, name: str) -> int:
    return int(value) if isinstance(value, bool) else whole(2, "a bit is an integer")(value, name)


def anything(value: object, name: str) -> object:
    return value


def listed(read: Reader[Value], length: int | None = None) -> Reader[list[Value]]:
    def read_all(value: object, name: str) -> list[Value]:
        if not isinstance(value, list):
            raise Failure(f"{name} must be a list, not {excerpt(value)}")
        if length not in (None, len(value)):
            entries = "entry" if length == 1 else "entries"
            raise Failure(f"{name} must have {length} {entries}, not {len(value)}")
        return [read(item, f"{name}[{place}]") for place, item in enumerate(value)]

    return read_all


def examples(size: int) -> Reader[list[tuple[int, int]]]:
    def read(value: object, name: str) -> tuple[int, int]:
        who, label = listed(anything, 2)(value, name)
        return individual(size)(who, f"{name}[0]"), bit(label, f"{name}[1]")

    return listed(read)
