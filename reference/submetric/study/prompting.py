"""What a person is shown next. It is a function of the record, so a reload shows the same."""

import json
from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from submetric.ruler import Question
from submetric.study.answers import Prompt
from submetric.study.record import Record


@dataclass(frozen=True)
class Progress:
    """How far a person has come; simulated answers are no part of it.

    `resolved` runs from 0 to 1. `token` is the prompt's, when there is a prompt.
    """

    answered: int
    left: int
    resolved: float
    token: str
    can_undo: bool


def next_prompt(record: Record) -> tuple[Question[str], Prompt] | tuple[None, None]:
    question = record.next_question()
    if question is None:
        return None, None
    rng = np.random.default_rng([record.settings.seed, len(record.human.answers)])
    turn, hide, *swaps = rng.integers(2, size=4)
    pairs = [
        (v, u) if swap else (u, v) for (u, v), swap in zip(question.pairs, swaps, strict=False)
    ]
    people = record.people
    left_out = people.sensitive if hide and question in record.human.originals else ()
    return question, Prompt(
        _token(record, question),
        tuple(reversed(pairs) if turn else pairs),
        tuple(column for column in people.columns if column not in left_out),
    )


def progress(record: Record) -> Progress:
    ruler, answered = record.human_ruler(), len(record.human.answers)
    token = _token(record, record.next_question())
    left = min(ruler.questions_left(), record.settings.budget - answered)
    return Progress(answered, left, float(ruler.resolved()), token, answered > 0)


def _token(record: Record, question: Question[str] | None) -> str:
    """No state comes twice: an answer raises the first count, and an undo the second."""
    state = [record.settings.key, len(record.human.answers), len(record.undos), question]
    return sha256(json.dumps(state).encode()).hexdigest()[:32]
