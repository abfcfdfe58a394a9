"""What a person is shown next. It depends only on the file, so a reload shows the same."""

import json
from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from submetric.columns.schedule import Purpose
from submetric.ruler import Question
from submetric.study.answers import Answer, Expert, Prompt, seed_of
from submetric.study.contents import Contents
from submetric.study.method import Asked

#: A token has 32 characters. The first says whether the queue is an expert's own, and up to the
#: eighth they count its answers. Up to the twentieth they name its state, then the question.
_OWN, _COUNT_ENDS, _STATE_ENDS = "1", 8, 20


@dataclass(frozen=True)
class Progress:
    """How far one queue has come; simulated and imported answers are no part of it.

    `answered` counts every reply. Of those, `skipped` were skips, and `answers` were not.
    At most `left` questions remain. They are the whole panel's, so others may take some of them.

    `resolved` runs from 0 to 1. Under the ruler it is the share of the scale that is ruled out for
    an average pair, and under the columns method the share of the questions that are answered.
    `token` is the prompt's, when there is a prompt.
    """

    answered: int
    left: int
    resolved: float
    token: str
    can_undo: bool
    skipped: int = 0

    @property
    def answers(self) -> int:
        return self.answered - self.skipped


def prompt_for(contents: Contents, asked: Asked, expert: Expert = None) -> Prompt:
    question, queue = asked.question, contents.human.queue(expert)
    rng = np.random.default_rng([contents.settings.seed, len(queue.answers), *seed_of(expert)])
    reverse, hide, *swaps = rng.integers(2, size=4)
    pairs = [
        (v, u) if swap else (u, v) for (u, v), swap in zip(question.pairs, swaps, strict=False)
    ]
    people = contents.people
    may_hide = asked.purpose in (None, Purpose.TEACHING)  # a guarantee needs the answer as it is
    left_out = people.sensitive if hide and may_hide and question in queue.originals else ()
    return Prompt(
        token_for(contents, expert, question),
        tuple(reversed(pairs) if reverse else pairs),
        tuple(column for column in people.columns if column not in left_out),
    )


def progress(contents: Contents, expert: Expert = None) -> Progress:
    method, queue = contents.human_method(), contents.human.queue(expert)
    asked, answered = method.next_question(expert), len(queue.answers)
    token = token_for(contents, expert, asked.question if asked else None)
    left, resolved = method.questions_left(expert), float(method.resolved_by(expert))
    return Progress(answered, left, resolved, token, answered > 0, queue.skipped)


def token_for(contents: Contents, expert: Expert, question: Question[str] | None) -> str:
    queue = contents.human.queue(expert)
    return _token(contents, expert, len(queue.turns), queue.undos, question)


def expert_of(token: object, by: str) -> Expert:
    """Whose queue the token is for, if `by` holds it."""
    return by if isinstance(token, str) and token.startswith(_OWN) else None


def is_current(contents: Contents, token: str, expert: Expert) -> bool:
    """Whether the queue has had no answer and no undo since the token was made."""
    return str(token)[:_STATE_ENDS] == token_for(contents, expert, None)[:_STATE_ENDS]


def answer_to(contents: Contents, token: str, expert: Expert) -> Answer | None:
    """The answer that was stored under this token. It may have been withdrawn since."""
    try:
        count = int(token[1:_COUNT_ENDS], 16)
        answer, _, undos, _ = contents.human.queue(expert).turns[count]
    except (ValueError, IndexError):
        return None
    return answer if token == _token(contents, expert, count, undos, answer.question) else None


def _token(
    contents: Contents, expert: Expert, turns: int, undos: int, question: Question[str] | None
) -> str:
    """No state comes twice: an answer raises the first count, and an undo the second."""
    state = [contents.settings.key, expert, turns, undos]
    owner = "0" if expert is None else _OWN
    return f"{owner}{turns:07x}{_digest(state)}{_digest([state, question])}"


def _digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[: _STATE_ENDS - _COUNT_ENDS]
