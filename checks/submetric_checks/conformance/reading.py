"""The implementation's side: checking that a task and its answers are what the protocol allows.

Ranges that the reference checks for itself, such as that of alpha, are left to it.
"""

from functools import cache
from itertools import pairwise, product
from random import Random
from typing import Any

from submetric_checks.conformance.case import Case
from submetric_checks.conformance.failures import Failure
from submetric_checks.conformance.tasks import TASKS
from submetric_checks.conformance.wire import (
    Message,
    Reader,
    anything,
    bit,
    entry,
    excerpt,
    individual,
    listed,
    number,
    whole,
)
from submetric_spec.ruler.intervals import RULER


@cache
def _example(task_id: str) -> Case:
    return next(iter(TASKS[task_id].cases(Random(0))))[1]


def read_opening(opening: Message) -> Message:
    """The keys that its task knows, each checked against those before it."""
    task = TASKS[opening["task"]]
    keys = _ruler_keys(opening) if task.id == RULER.id else list(task.opening(_example(task.id)))
    if "groups" in keys and "epsilon" in keys and opening.get("dilation") is not None:
        keys.append("dilation")
    told: Message = {"task": task.id}
    for key in keys:
        told[key] = entry(opening, key, _input_reader(key, told))
    return told


def _ruler_keys(opening: Message) -> list[str]:
    """The ruler itself says if too few are given."""
    optional = "representatives", "alpha", "budget", "flip", "noise", "alpha_h", "matrix"
    return ["size", *(key for key in optional if opening.get(key) is not None)]


def _input_reader(key: str, told: Message) -> Reader[Any]:
    size = told.get("size", 0)
    readers: dict[str, Reader[Any]] = {
        "size": _positive,
        "representative": individual(size),
        "representatives": _distinct(size),
        "ordering": _distinct(size, length=size),
        "orderings": listed(_distinct(size, length=size)),
        "sample": listed(individual(size)),
        "thresholds": _thresholds,
        "below": listed(bit, len(told.get("thresholds", ()))),
        "groups": _groups(size),
        "distances": _within(told.get("groups", [])),
        "symmetric": _flag,
        "budget": whole(2**53, "a budget is an integer"),
        "matrix": _flag,
    }
    return readers.get(key, number)


def read_answer(told: Message, question: Message, answer: object) -> Any:
    if told["task"] == RULER.id and answer is None:  # a skip
        return None
    return _answer_reader(told, question)(answer, f"the {question['ask']} answer")


def _answer_reader(told: Message, question: Message) -> Reader[Any]:
    size, is_relaxed = told["size"], bool(_example(told["task"]).alpha_h)
    is_ruler = told["task"] == RULER.id
    match question["ask"]:
        case "triplet" | "quad":
            return _relaxed_comparison if is_relaxed or is_ruler else bit
        case "real":
            return number if is_relaxed or told.get("noise") or told.get("alpha_h") else _distance
        case "oracle":
            return _not_negative
        case "draw":
            return listed(_member(told, question.get("group")), question["count"])
        case "sample_size":
            return _positive
        case "learn_representative":
            return listed(listed(_distance, size), size)
        case _:  # a hypothesis
            return listed(bit, size)


def _require(holds: bool, name: str, what: str, value: object) -> None:
    if not holds:
        raise Failure(f"{name} must {what}, not {excerpt(value)}")


def _positive(value: object, name: str) -> int:
    count = number(value, name)
    _require(count >= 1 and count.is_integer(), name, "be a whole number, 1 or more", value)
    return int(count)


def _flag(value: object, name: str) -> bool:
    return bool(bit(value, name))


def _not_negative(value: object, name: str) -> float:
    _require(number(value, name) >= 0, name, "be 0 or more", value)
    return number(value, name)


def _distance(value: object, name: str) -> float:
    _require(0 <= number(value, name) <= 1, name, "be from 0 to 1", value)
    return number(value, name)


def _relaxed_comparison(value: object, name: str) -> int:
    _require(value in (1, 0, -1), name, "be 1, 0 or -1", value)
    return -1 if value == -1 else bit(value, name)


def _thresholds(value: object, name: str) -> list[float]:
    read = listed(_distance)(value, name)
    rise = read[:1] == [0] and all(lower < upper for lower, upper in pairwise(read))
    _require(rise, name, "rise strictly from 0", value)
    return read


def _distinct(size: int, length: int | None = None) -> Reader[list[int]]:
    def read(value: object, name: str) -> list[int]:
        chosen = listed(individual(size), length)(value, name)
        _require(0 < len(chosen) == len(set(chosen)), name, "list someone, and nobody twice", value)
        return chosen

    return read


def _groups(size: int) -> Reader[list[int]]:
    def read(value: object, name: str) -> list[int]:
        groups = listed(whole(size, "a group is an integer"), size)(value, name)
        is_full = 2 <= len(set(groups)) == max(groups) + 1
        _require(is_full, name, "use 0, 1 and so on, with none left out", value)
        return groups

    return read


def _within(groups: list[int]) -> Reader[list[list[object]]]:
    def read(value: object, name: str) -> list[list[object]]:
        rows = listed(listed(anything, len(groups)), len(groups))(value, name)
        for u, v in product(range(len(groups)), repeat=2):
            if groups[u] == groups[v]:
                _not_negative(rows[u][v], f"{name}[{u}][{v}]")
        return rows

    return read


def _member(told: Message, group: int | None) -> Reader[int]:
    def read(value: object, name: str) -> int:
        u = individual(told["size"])(value, name)
        _require(group is None or told["groups"][u] == group, name, f"be in group {group}", value)
        return u

    return read
