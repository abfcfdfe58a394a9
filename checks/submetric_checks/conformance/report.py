"""An outcome, as text for a reader and as JSON."""

import json
from collections.abc import Iterator
from typing import Any

from submetric_checks.conformance.case import Case, tabulate
from submetric_checks.conformance.protocol import Failure, Message, OverOwnBound, encode, excerpt
from submetric_checks.conformance.running import Attempt, Outcome
from submetric_checks.conformance.task import Task

_SHOWN_FIRST, _SHOWN_LAST, _WIDEST, _LARGEST_SHOWN = 12, 4, 400, 12


def hidden(task: Task[Any], case: Case) -> Message:
    """All that decides the answers, and that the implementation is not inputs."""

    def similarity(u: int, v: int) -> float | None:
        return None if case.groups[u] == case.groups[v] else case.similarity(u, v)

    if case.groups:
        return {
            "similarities": tabulate(case.size, similarity),
            "draws_by_group": [case.draws_from(group) for group in sorted(set(case.groups))],
        }
    kinds = set(task.question_kinds(case))
    data: Message = {"distances": case.distances} if kinds else {}
    if case.alpha_h:
        data |= {"alpha_l": case.alpha_l, "alpha_h": case.alpha_h, "unsure": list(case.unsure)}
        data["estimates"] = tabulate(case.size, case.estimate)
    if "draw" in kinds:
        data["draws"] = list(case.draws)
    if "train" in kinds:
        data["sample_size"] = case.sample_size
    if "learn_threshold" in kinds:
        data["representative"] = case.representative
    if kinds & {"train", "learn_threshold"}:
        data["wrong"] = [list(pair) for pair in case.wrong]
    return data


def exchanges(tried: Attempt) -> list[Message]:
    return [{"question": question, "answer": answer} for question, answer in tried.transcript]


def broken_clause(task: Task[Any], failure: Failure) -> Message:
    if clause := failure.clause:
        return {"claim": clause.claim.id, "clause": clause.name}
    return {"claim": task.id, "clause": None}


def describe_failure(outcome: Outcome) -> Iterator[str]:
    """The lines that explain a failure. Text from the implementation is already printable."""
    tried, failure = outcome.smallest, outcome.failure
    assert tried
    assert failure
    if outcome.passes_alone:
        yield f"{outcome.task.id} fails a case that does not fail in a fresh process"
        yield "  It may keep something from an earlier case, serve only one, write a line too many,"
        yield "  or not be deterministic. After the earlier cases:"
    elif clause := failure.clause:
        yield f"{outcome.task.id} breaks {clause.claim.id}, clause {clause.name}"
    elif isinstance(failure, OverOwnBound):
        yield f"{outcome.task.id} breaks your own bound"
    else:
        yield f"{outcome.task.id} gave no valid result"
    yield f"  {failure.detail}"
    which = "The instance" if outcome.passes_alone else "The smallest instance found"
    yield f"  {which}, from the case {outcome.case_name}:"
    yield from (f"    {line}" for line in _transcript(tried))
    if data := hidden(outcome.task, tried.case):
        yield "  Hidden from the implementation:"
    for name, value in data.items():
        if name not in ("distances", "estimates", "similarities"):
            yield f"    {name}: {_clipped(value)}"
        elif len(value) <= _LARGEST_SHOWN:
            yield f"    {name}:"
            yield from (f"      {_clipped(row)}" for row in value)
        else:
            yield f"    {name}: {len(value)} rows, too many to show"
    if failure.stderr:
        yield "  Its last standard error:"
        yield from (f"    {line}" for line in failure.stderr)


def _transcript(tried: Attempt) -> Iterator[str]:
    yield f"> {_clipped(tried.opening)}"
    left_out = range(_SHOWN_FIRST, len(tried.transcript) - _SHOWN_LAST)
    for index, (question, answer) in enumerate(tried.transcript):
        if index not in left_out:
            yield f"< {_clipped(question)}"
            yield f"> {_clipped({'answer': answer})}"
        elif index == left_out[0]:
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
        record["failure"] = {
            **broken_clause(outcome.task, failure),
            "own_bound": isinstance(failure, OverOwnBound),
            "message": failure.detail,
            "case": outcome.case_name,
            "passes_alone": outcome.passes_alone,
            "input": tried.opening,
            "hidden": hidden(outcome.task, tried.case),
            "transcript": exchanges(tried),
            "result": _writable(tried.result),
            "stderr": failure.stderr,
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
