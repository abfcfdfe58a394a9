"""The protocol's messages, which are JSON Lines with exact numbers, and the ways to fail a task."""

import json
from codecs import BOM_UTF8
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NoReturn, TypeAlias

from submetric_spec.claims import Claim

Message: TypeAlias = dict[str, Any]
Ask: TypeAlias = Callable[[Message], Any]

#: An implementation. It takes a task's opening message and a function that answers questions. It
#: returns the result, or None if it does not support the task.
Solver: TypeAlias = Callable[[Message, Ask], Message | None]

#: Every number that `conform` sends is a multiple of this, so sums of floats are exact.
TICK = 2.0**-20


class Failure(Exception):
    """What went wrong, and the clause that it breaks. With no clause, it breaks the protocol."""

    def __init__(self, detail: str, clause: "ClauseId | None" = None) -> None:
        super().__init__(detail)
        self.detail, self.clause = detail, clause
        #: The last lines of the program's standard error.
        self.stderr: list[str] = []


class Runaway(Failure):
    """The implementation was stopped for asking far too much."""


class OverOwnBound(Failure):
    """It asked more than the user's own bound, which breaks neither a clause nor the protocol."""


class Hang(Failure):
    """The program ran out of time."""


class Refusal(Failure):
    """The implementation answered "unsupported" to a case that it had to solve."""


@dataclass(frozen=True)
class ClauseId:
    """A claim of the spec and the name of one of its clauses, which must exist."""

    claim: Claim
    name: str

    def __post_init__(self) -> None:
        self.claim.clause(self.name)

    def broken(self, detail: str) -> Failure:
        return Failure(detail, self)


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
    """The line without its ending, and without the byte-order mark that some libraries write."""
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
    r"""The text with its control codes written out, so that they cannot act on a terminal.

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
