"""One interview of the sure ruler: its arguments, its arbiter, and our own record of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from submetric.ruler import CLOSER, Question, Ruler
from submetric.ruler._marks import Mark
from submetric.ruler.questions import Answer
from submetric_checks.engines.kit import Given, Verdict
from submetric_spec.ilvento.relaxed_arbiters import is_legal_comparison, is_legal_estimate
from submetric_spec.logic import Distance, Number
from submetric_spec.ruler.intervals import PATIENCE, Intervals

Make: TypeAlias = type[Ruler[str]]
Reply: TypeAlias = Callable[[Question[str]], Answer]
Answers: TypeAlias = Sequence[tuple[Question[str], Answer]]

# Among more individuals than this, reading every interval after each answer is too slow.
_FEW, _SOME_STOPS = 24, (1, 16, 256)


@dataclass(frozen=True)
class Case:
    """`alpha_h` is None for the exact arbiter. The `opening` is recorded before any question.

    `advice` replaces the adviser, and `patience` comparisons for each distance may be advised.
    `given` is there for further inputs, if the case is symbolic.
    """

    metric: Distance[str]
    individuals: Sequence[str]
    representatives: Sequence[str] | None
    alpha: Number | None
    alpha_h: Number | None
    reply: Reply
    budget: int | None = None
    opening: Answers = ()
    advice: Callable[[list[Mark[str]]], Mark[str]] | None = None
    patience: int = PATIENCE
    given: Given | None = None
    recipe: str = ""

    def __str__(self) -> str:
        return self.recipe

    def new(self, make: Make) -> Ruler[str]:
        if advice := self.advice:
            make = type(make.__name__, (make,), {"_advised": lambda _, pair, marks: advice(marks)})
            if self.patience != PATIENCE:
                make._patience = self.patience
        return make(
            self.individuals,
            budget=self.budget,
            representatives=self.representatives,
            alpha=self.alpha,
            alpha_h=0 if self.alpha_h is None else self.alpha_h,
        )

    def stops(self, ruler: Ruler[str]) -> Iterator[Answers]:
        """The answers so far: before each question, or some if the case is large, and at the end.

        A question that is asked again ends the interview, which might otherwise never end.
        """
        record, asked = list(self.opening), set()
        for exchange in record:
            ruler.record(*exchange)
        while (question := ruler.next_question()) is not None:
            if len(self.individuals) <= _FEW or len(record) in _SOME_STOPS:
                yield record
            record.append((question, self.reply(question)))
            ruler.record(*record[-1])
            if question in asked:
                break
            asked.add(question)
        yield record

    def finish(self, ruler: Ruler[str]) -> Answers:
        return list(self.stops(ruler))[-1]


Judge: TypeAlias = Callable[[Case], Verdict]


def intervals_of(ruler: Ruler[str]) -> Intervals[str]:
    bounds = ruler.bounds()
    return {
        r: {u: bounds.interval(r, u) for u in bounds.individuals} for r in bounds.representatives
    }


def is_legal(
    question: Question[str], answer: Number, metric: Distance[str], alpha_h: Number | None
) -> bool:
    """An answer that is legal at any alpha_L is legal at 0, so that covers every arbiter."""
    first, *second = (metric(*pair) for pair in question.pairs)
    if question.kind == "real":
        return answer == first if alpha_h is None else is_legal_estimate(answer, first, alpha_h)
    if alpha_h is None:
        return (first < second[0]) == (answer == CLOSER)
    return is_legal_comparison(answer, first, second[0], 0, alpha_h)


def told(record: Answers) -> dict[str, Answer]:
    """For a witness."""
    return {f"{index}. {named(q)}": answer for index, (q, answer) in enumerate(record)}


def named(question: Question[str]) -> str:
    return " against ".join(f"({r}, {u})" for r, u in question.pairs)
