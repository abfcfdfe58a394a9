"""What a person is shown next. It depends only on the file, so a reload shows the same."""

import json
from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from submetric.ruler import Question
from submetric.study.answers import Prompt
from submetric.study.contents import Contents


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


def prompt_for(contents: Contents, question: Question[str]) -> Prompt:
    rng = np.random.default_rng([contents.settings.seed, len(contents.human.answers)])
    reverse, hide, *swaps = rng.integers(2, size=4)
    pairs = [
        (v, u) if swap else (u, v) for (u, v), swap in zip(question.pairs, swaps, strict=False)
    ]
    people = contents.people
    left_out = people.sensitive if hide and question in contents.human.originals else ()
    return Prompt(
        _token(contents, question),
        tuple(reversed(pairs) if reverse else pairs),
        tuple(column for column in people.columns if column not in left_out),
    )


def progress(contents: Contents) -> Progress:
    questioner, answered = contents.human_questioner(), len(contents.human.answers)
    token = _token(contents, contents.next_question())
    left = min(questioner.questions_left(), contents.settings.budget - answered)
    return Progress(answered, left, float(questioner.resolved()), token, answered > 0)


def _token(contents: Contents, question: Question[str] | None) -> str:
    """No state comes twice: an answer raises the first count, and an undo the second."""
    state = [contents.settings.key, len(contents.human.answers), len(contents.undos), question]
    return sha256(json.dumps(state).encode()).hexdigest()[:32]
