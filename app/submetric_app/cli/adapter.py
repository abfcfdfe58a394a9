"""`submetric adapter`: the reference, behind the protocol."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from submetric_app.cli.messages import refuse
from submetric_app.cli.streams import stop_if_unheard
from submetric_checks.conformance.protocol import Failure, Message, decode, excerpt, trimmed
from submetric_checks.conformance.readers import anything, entry
from submetric_checks.conformance.serving import serve_case
from submetric_checks.conformance.tasks import TASKS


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
            task = TASKS.get(opening["task"])
            send({"result": serve_case(task, opening, ask)} if task else {"unsupported": True})
    except Failure as failure:
        refuse(failure.detail)
