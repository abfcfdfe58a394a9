"""An outcome, for a reader and as JSON."""

import json
from collections.abc import Iterator

from submetric_checks.conformance.case import Case
from submetric_checks.conformance.running import Outcome
from submetric_checks.conformance.tasks.task import Attempt, Task
from submetric_checks.conformance.wire import Message, encode, excerpt

_SHOWN_FIRST, _SHOWN_LAST, _WIDEST, _LARGEST_SHOWN = 12, 4, 400, 12


def hidden(task: Task, case: Case) -> Message:
    """All that decides the answers, and that the implementation is not told."""
    kinds = {*task.bounds(case), *task.other_questions}
    everyone = range(case.size)
    world: Message = {}
    if case.groups:
        world["similarities"] = [
            [None if case.groups[u] == case.groups[v] else case.similarity(u, v) for v in everyone]
            for u in everyone
        ]
        world["draws_by_group"] = [case.stream(group) for group in sorted(set(case.groups))]
        return world
    if kinds:
        world["distances"] = case.distances
    if case.alpha_h:
        world |= {"alpha_l": case.alpha_l, "alpha_h": case.alpha_h, "unsure": list(case.unsure)}
        world["estimates"] = [[case.estimate(u, v) for v in everyone] for u in everyone]
    if "draw" in kinds:
        world["draws"] = case.stream()
    if "train" in kinds:
        world["sample_size"] = case.sample_size
    if "learn_threshold" in kinds:
        world["representative"] = case.representatives[0]
    if kinds & {"train", "learn_threshold"}:
        world["wrong"] = [list(slot) for slot in case.wrong]
    return world


def exchanges(tried: Attempt) -> list[Message]:
    return [{"question": question, "answer": answer} for question, answer in tried.transcript]


def account(outcome: Outcome) -> Iterator[str]:
    """A failure's lines. Whatever came from the implementation is already printable."""
    tried, failure = outcome.smallest, outcome.failure
    assert tried
    assert failure
    if outcome.passes_alone:
        yield f"{outcome.task.id} fails a case that does not fail in a fresh process"
        yield "  It may keep something from an earlier case, serve only one, write a line too many,"
        yield "  or not be deterministic. After the earlier cases:"
    elif rule := failure.rule:
        yield f"{outcome.task.id} breaks {rule.claim.id}, clause {rule.clause}"
    else:
        yield f"{outcome.task.id} gave no valid result"
    yield f"  {failure.detail}"
    which = "The instance" if outcome.passes_alone else "The smallest instance found"
    yield f"  {which}, from the case {outcome.case_name}:"
    yield from (f"    {line}" for line in _transcript(tried))
    if world := hidden(outcome.task, tried.case):
        yield "  Hidden from the implementation:"
    for name, value in world.items():
        if name not in ("distances", "estimates", "similarities"):
            yield f"    {name}: {_clipped(value)}"
        elif len(value) <= _LARGEST_SHOWN:
            yield f"    {name}:"
            yield from (f"      {_clipped(row)}" for row in value)
        else:
            yield f"    {name}: {len(value)} rows, too many to show"
    if failure.notes:
        yield "  Its last standard error:"
        yield from (f"    {line}" for line in failure.notes)


def _transcript(tried: Attempt) -> Iterator[str]:
    yield f"> {_clipped(tried.opening)}"
    left_out = range(_SHOWN_FIRST, len(tried.transcript) - _SHOWN_LAST)
    for place, (question, answer) in enumerate(tried.transcript):
        if place not in left_out:
            yield f"< {_clipped(question)}"
            yield f"> {_clipped({'answer': answer})}"
        elif place == left_out[0]:
            yield f"... and {len(left_out):,} more"
    if tried.result is not None:
        yield f"< {excerpt({'result': tried.result}, _WIDEST)}"


def _clipped(value: object) -> str:
    return excerpt(encode(value).encode(), _WIDEST)


def as_record(outcome: Outcome, replay: str) -> Message:
    record: Message = {
        "id": outcome.task.id,
        "status": outcome.status.value,
        "cases": outcome.cases,
        "questions": outcome.questions,
        "failure": None,
    }
    if (tried := outcome.smallest) and (failure := tried.failure):
        rule = failure.rule
        record["failure"] = {
            "claim": rule.claim.id if rule else outcome.task.id,
            "clause": rule.clause if rule else None,
            "message": failure.detail,
            "case": outcome.case_name,
            "passes_alone": outcome.passes_alone,
            "input": tried.opening,
            "hidden": hidden(outcome.task, tried.case),
            "transcript": exchanges(tried),
            "result": _writable(tried.result),
            "stderr": failure.notes,
            "replay": replay,
        }
    return record


def _writable(result: Message | None) -> Message | None:
    """A malformed result may hold what JSON cannot, such as the infinity that 1e999 reads as."""
    try:
        json.dumps(result, allow_nan=False, indent=2)
    except (ValueError, RecursionError):
        return None
    return result
