"""What a person is shown next. It depends only on the file, so a reload shows the same."""

import json
from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from submetric.columns.schedule import Purpose
from submetric.study.answers import Prompt
from submetric.study.contents import Contents
from submetric.study.method import Asked


@dataclass(frozen=True)
class Progress:
    """How far a person has come; simulated answers are no part of it.

    `resolved` runs from 0 to 1. Under the ruler it is the share of the scale that is ruled out for
    an average pair, and under the columns method the share of the questions that are answered.
    `token` is the prompt's, when there is a prompt.
    """

    answered: int
    left: int
    resolved: float
    token: str
    can_undo: bool


def prompt_for(contents: Contents, asked: Asked) -> Prompt:
    question = asked.question
    rng = np.random.default_rng([contents.settings.seed, len(contents.human.answers)])
    reverse, hide, *swaps = rng.integers(2, size=4)
    pairs = [
        (v, u) if swap else (u, v) for (u, v), swap in zip(question.pairs, swaps, strict=False)
    ]
    people = contents.people
    may_hide = asked.purpose in (None, Purpose.TEACHING)  # a guarantee needs the answer as it is
    left_out = (
        people.sensitive if hide and may_hide and question in contents.human.originals else ()
    )
    return Prompt(
        _token(contents, asked),
        tuple(reversed(pairs) if reverse else pairs),
        tuple(column for column in people.columns if column not in left_out),
    )


def progress(contents: Contents) -> Progress:
    method, answered = contents.human_method(), len(contents.human.answers)
    token, left = _token(contents, method.next_question()), method.questions_left()
    return Progress(answered, left, float(method.resolved()), token, answered > 0)


def _token(contents: Contents, asked: Asked | None) -> str:
    """No state comes twice: an answer raises the first count, and an undo the second."""
    question = None if asked is None else asked.question
    state = [contents.settings.key, len(contents.human.answers), len(contents.undos), question]
    return sha256(json.dumps(state).encode()).hexdigest()[:32]
