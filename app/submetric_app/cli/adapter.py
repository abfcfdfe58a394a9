"""`submetric adapter`: the reference, behind the protocol."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from submetric_app.cli.streams import stop_if_unheard
from submetric_checks.conformance.failures import Failure
from submetric_checks.conformance.reading import read_answer, read_opening
from submetric_checks.conformance.reference import solve
from submetric_checks.conformance.tasks import TASKS
from submetric_checks.conformance.wire import (
    Ask,
    Message,
    anything,
    decode,
    entry,
    excerpt,
    printable,
    trimmed,
)


class BadInputError(Exception):
    pass


def serve(source: Iterable[bytes], sink: BinaryIO) -> None:
    """Do tasks until the input closes."""
    messages = map(decode, filter(None, map(trimmed, source)))

    def send(message: Message) -> None:
        sink.write(json.dumps(message).encode() + b"\n")
        sink.flush()
        stop_if_unheard()

    def ask(question: Message) -> Any:
        send(question)
        if (reply := next(messages, None)) is None:
            raise Failure(f"the input closed before the answer to {excerpt(question)}")
        return entry(reply, "answer", anything)

    try:
        for opening in messages:
            if not isinstance(entry(opening, "task", anything), str):
                raise Failure(f'"task" must be an id, in {excerpt(opening)}')
            result = _solved(opening, ask)
            send({"unsupported": True} if result is None else {"result": result})
    except Failure as failure:
        raise BadInputError(failure.detail) from None


def _solved(opening: Message, ask: Ask) -> Message | None:
    if opening["task"] not in TASKS:
        return None
    told = read_opening(opening)
    try:
        return solve(told, lambda question: read_answer(told, question, ask(question)))
    except Failure as failure:
        reason = failure.detail
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        reason = str(error)
    raise Failure(f"cannot do {excerpt(opening)}: {printable(reason)}")
