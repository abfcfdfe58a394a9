"""`submetric adapter`: the reference, behind the protocol."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from submetric_checks.conformance.failures import Failure
from submetric_checks.conformance.reference import solve
from submetric_checks.conformance.wire import (
    Message,
    anything,
    decode,
    entry,
    excerpt,
    number,
    printable,
)


class BadInputError(Exception):
    pass


def serve(source: Iterable[bytes], sink: BinaryIO) -> None:
    """Do tasks until the input closes."""
    messages = (decode(line) for line in source if line.strip())

    def send(message: Message) -> None:
        sink.write(json.dumps(message).encode() + b"\n")
        sink.flush()

    def ask(question: Message) -> Any:
        send(question)
        if (reply := next(messages, None)) is None:
            raise Failure(f"the input closed before the answer to {excerpt(question)}")
        kind, answer = question["ask"], entry(reply, "answer", anything)
        if kind in ("triplet", "quad") and answer not in (-1, 0, 1):
            raise Failure(f"the answer to a {kind} must be 1, 0 or -1, not {excerpt(answer)}")
        return number(answer, "the answer") if kind in ("real", "oracle") else answer

    try:
        for opening in messages:
            if not isinstance(entry(opening, "task", anything), str):
                raise Failure(f'"task" must be an id, in {excerpt(opening)}')
            result = _solved(opening, ask)
            send({"unsupported": True} if result is None else {"result": result})
    except Failure as failure:
        raise BadInputError(failure.detail) from None


def _solved(opening: Message, ask: Any) -> Message | None:
    try:
        return solve(opening, ask)
    except KeyError as missing:
        reason = f"{missing} is missing"
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        reason = str(error)
    raise Failure(f"cannot do {excerpt(opening)}: {printable(reason)}")
