"""The reference behind the protocol, with every input and every answer checked on its way in.

Ranges that the reference checks for itself, such as that of alpha, are left to it.
"""

from typing import Any

from submetric_checks.conformance import readers
from submetric_checks.conformance.protocol import Ask, Failure, Message, excerpt, printable
from submetric_checks.conformance.task import Task


def serve_case(task: Task[Any], opening: Message, ask: Ask) -> Message:
    inputs = task.read_inputs(opening)

    def checked(question: Message) -> Any:
        kind = question["ask"]
        read = task.answer_readers(inputs).get(kind) or _answer_reader(inputs, question)
        return read(ask(question), f"the {kind} answer")

    try:
        return task.solve(inputs, checked)
    except (Failure, ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise Failure(f"cannot do {excerpt(opening)}: {printable(str(error))}") from None


def _answer_reader(inputs: Message, question: Message) -> readers.Reader[Any]:
    size, group = inputs["size"], question.get("group")

    def member(value: object, name: str) -> int:
        u = readers.individual(size)(value, name)
        is_in_group = group is None or inputs["groups"][u] == group
        readers.require(is_in_group, name, f"be in group {group}", value)
        return u

    by_kind: dict[str, readers.Reader[Any]] = {
        "real": readers.distance,
        "triplet": readers.bit,
        "quad": readers.bit,
        "oracle": readers.not_negative,
        "draw": readers.list_of(member, question.get("count")),
        "sample_size": readers.positive_integer,
        "learn_representative": readers.array_of(readers.distance, size, size),
        "learn_threshold": readers.list_of(readers.bit, size),
        "train": readers.list_of(readers.bit, size),
    }
    return by_kind[question["ask"]]
