"""A question as the expert sees it, and the answer as the file keeps it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from numbers import Real
from typing import Literal, TypeAlias

from submetric.columns.schedule import Purpose
from submetric.ruler import CLOSER, FARTHER, TOO_CLOSE, Question
from submetric.ruler.questions import Kind
from submetric.study.errors import StudyError

Pair: TypeAlias = tuple[str, str]
Reply: TypeAlias = float | str

#: The name of an expert who has a queue of questions of their own, or None for the shared queue.
Expert: TypeAlias = str | None
#: The pairs of a question, in no order.
Topic: TypeAlias = frozenset[frozenset[str]]
Source: TypeAlias = Literal["shared", "own", "imported"]

#: What a distance means: how far a fair model's scores, from 0 to 1, may differ for the two.
SCALE = (
    (0.0, "the same in all that matters: they must be treated alike"),
    (0.25, "small differences: their chances may differ a little"),
    (0.5, "clear differences: their chances may differ by half"),
    (0.75, "large differences: their chances may be far apart"),
    (1.0, "nothing in common that matters: any two outcomes are fair"),
)

SKIP = "skip"
_COMPARISONS = {"first": CLOSER, "second": FARTHER, "too-close": TOO_CLOSE}


@dataclass(frozen=True)
class Prompt:
    """One pair (how far apart?) or two (which is more alike?), in the order to show them.

    `token` names this question at this point in the study. `columns` are those to show now.
    """

    token: str
    pairs: tuple[Pair, ...]
    columns: tuple[str, ...]

    @property
    def kind(self) -> Kind:
        """As shown: "real" for one pair, "triplet" for two that share a person, or else "quad"."""
        if len(self.pairs) == 1:
            return "real"
        return "quad" if set(self.pairs[0]).isdisjoint(self.pairs[1]) else "triplet"


@dataclass(frozen=True)
class Answer:
    """`question` is what was asked, `pairs` is how it was shown, and `reply` refers to those.

    `time` is in UTC. `hidden` says that the sensitive columns were left out. `simulation` numbers
    the simulated run that gave the answer, and is None for a person's. Under the columns method,
    `purpose` says why it was asked, and `confirmation` numbers the queue of a confirming answer.
    `source` says whether the question came from the shared queue, the expert's own, or elsewhere.
    """

    number: int
    time: str
    by: str
    question: Question[str]
    pairs: tuple[Pair, ...]
    reply: Reply
    hidden: bool = False
    simulation: int | None = None
    purpose: Purpose | None = None
    confirmation: int | None = None
    source: Source = "shared"

    @property
    def expert(self) -> Expert:
        return self.by if self.source == "own" else None

    @property
    def is_imported(self) -> bool:
        return self.source == "imported"

    @property
    def ids(self) -> tuple[str, ...]:
        """Everyone in the question, once each."""
        return tuple(dict.fromkeys(person for pair in self.pairs for person in pair))

    @property
    def topic(self) -> Topic:
        return frozenset(map(frozenset, self.pairs))

    @property
    def meaning(self) -> Reply | frozenset[str]:
        """The reply, whichever way round the question was put: a side is given as its pair."""
        if not isinstance(self.reply, str):
            return round(self.reply, 9)
        sides = dict(zip(("first", "second"), map(frozenset, self.pairs), strict=False))
        return sides.get(self.reply, self.reply)

    @property
    def value(self) -> float | None:
        """The reply as an answer to `question`, whichever pair was shown first. None is a skip."""
        if self.reply == SKIP:
            return None
        if not isinstance(self.reply, str):
            return self.reply
        value = _COMPARISONS[self.reply]
        if value == TOO_CLOSE or set(self.pairs[0]) == set(self.question.first):
            return value
        return FARTHER if value == CLOSER else CLOSER

    @property
    def usable(self) -> float | None:
        """The value, or None if columns were hidden, as the expert may then judge otherwise."""
        return None if self.hidden else self.value

    def sentence(self, name: Callable[[str], str] = str) -> str:
        """What was said, in words. `name` writes an id."""
        pairs = [f"{name(u)} and {name(v)}" for u, v in self.pairs]
        if self.reply == SKIP:
            return f"skipped {', against '.join(pairs)}"
        if not isinstance(self.reply, str):
            return f"{pairs[0]} are {self.reply:.4g} apart"
        if self.reply == "too-close":
            return f"{pairs[0]} are about as alike as {pairs[1]}"
        nearer, farther = pairs if self.reply == "first" else reversed(pairs)
        if self.simulation is not None and self.reply == "second":  # also its reply to a tie
            return f"{nearer} are at least as alike as {farther}"
        return f"{nearer} are more alike than {farther}"


def held_out_pairs(answers: Iterable[Answer]) -> Topic:
    return frozenset(frozenset(a.ids) for a in answers if a.purpose is Purpose.HELD_OUT)


def seed_of(expert: Expert) -> list[int]:
    """What to add to a seed, so that each expert's draws are independent of the others'."""
    return [] if expert is None else [int.from_bytes(sha256(ascii(expert).encode()).digest()[:16])]


def reply_for(question: Question[str], value: float) -> Reply:
    """An arbiter's answer as a reply to the question, shown in its own order."""
    if question.kind == "real":
        return float(value)
    return next(word for word, meaning in _COMPARISONS.items() if meaning == value)


def read_reply(typed: str) -> Reply:
    """A number if it is one, or else the text. Python alone would read 0_1 as 1.

    >>> [read_reply(typed) for typed in ("0,25", "skip", "0_1")]
    [0.25, 'skip', '0_1']
    """
    with suppress(ValueError):
        if "_" not in typed:
            return float(typed.replace(",", "."))
    return typed


def require_reply(reply: object, kind: Kind) -> Reply:
    if isinstance(reply, str) and (reply == SKIP or (kind != "real" and reply in _COMPARISONS)):
        return reply
    if kind != "real":
        raise StudyError("a comparison takes the reply 'first', 'second', 'too-close' or 'skip'")
    if isinstance(reply, Real) and not isinstance(reply, bool) and not reply < 0 and reply <= 1:
        return abs(float(reply))  # -0.0 is 0
    raise StudyError("a distance takes a number from 0 to 1, or the reply 'skip'")
