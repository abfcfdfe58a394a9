"""What a task is made of."""

import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from random import Random
from typing import Any, Generic, TypeAlias

from submetric import InconsistentArbiterWarning
from submetric_checks.conformance import readers
from submetric_checks.conformance.case import AnyCase, Cases
from submetric_checks.conformance.dialogue import ARITY, TOTAL, Dialogue
from submetric_checks.conformance.protocol import Ask, ClauseId, Message
from submetric_checks.conformance.questions import Questions, as_json
from submetric_checks.engines.mutation import Edit
from submetric_spec.claims import Claim

#: For each kind of question, the most that may be asked, and the clause that says so, which
#: is None for a user's own bound.
Bounds: TypeAlias = dict[str, tuple[int, ClauseId | None]]
#: A function of the reference, and an edit of it or a function to replace it.
Change: TypeAlias = tuple[Callable[..., object], Edit | Callable[..., object]]


def arbiter_bounds(clause: ClauseId, **most: int) -> Bounds:
    """Bounds on the arbiter's three kinds of question, which are 0 unless given."""
    return {kind: (most.get(kind, 0), clause) for kind in ARITY}


@dataclass(frozen=True)
class Input:
    """One key of a task's opening message. Where the defaults suit, a task gives just the key."""

    key: str
    #: How the adapter checks the value, given the inputs before it. By default it is a number.
    reader: Callable[[Message], readers.Reader[Any]] | None = None
    #: What `conform` sends, if not the case's attribute of the same name. None is left out.
    value: Callable[[Any], object] | None = None
    is_optional: bool = False


#: The inputs that are shared between tasks, and are not plain numbers.
_COMMON_READERS: dict[str, Callable[[Message], readers.Reader[Any]]] = {
    "size": lambda earlier: readers.positive_integer,
    "representative": lambda earlier: readers.individual(earlier["size"]),
    "representatives": lambda earlier: readers.distinct_individuals(earlier["size"]),
    "thresholds": lambda earlier: readers.rising_thresholds,
}

# Common reasons why no vector can detect a mutant.
LEGAL = "the protocol allows their results and their questions"
NOT_IN_THE_RESULT = "they change only a warning or an attribute"


class ReferenceQuestions(Questions):
    """It adds the precision that the reference reads from a relaxed arbiter."""

    def __init__(self, ask: Ask, alpha_h: float) -> None:
        super().__init__(ask)
        self.alpha_l, self.alpha_h = 0, alpha_h


@dataclass(frozen=True)
class Task(Generic[AnyCase]):
    """One algorithm behind the protocol: its cases, its judge, its reference and its mutants."""

    claim: Claim
    inputs: Sequence[Input | str]
    result_keys: Sequence[str]
    _: KW_ONLY
    cases: Callable[[Random], Cases[AnyCase]]
    #: It raises a Failure unless the spec allows the result and the questions that were asked.
    judge: Callable[[Dialogue[AnyCase]], None]
    #: How the reference solves it. It is called as `assert_conforms` calls a user's function.
    reference: Callable[..., object]
    #: Whether the judge accepts only one result.
    is_unique: Callable[[AnyCase], bool] = lambda case: False
    bounds: Callable[[AnyCase], Bounds] = lambda case: {}
    #: The other kinds of question that it may ask. The judge checks their number.
    other_questions: Sequence[str] = ()
    #: An implementation is stopped after twice its bounds plus this many questions.
    spare_questions: Callable[[AnyCase], int] = lambda case: 1000
    #: It judges the results of all a case's rounds together, once `judge` has accepted each.
    judge_rounds: Callable[[AnyCase, Sequence[Message]], None] = lambda case, results: None
    #: How the adapter checks the arbiter's answers, given the inputs, if the arbiter is not exact.
    answer_readers: Callable[[Message], Mapping[str, readers.Reader[Any]]] = lambda inputs: {}
    #: Errors that are easy to make in a port, by name. The checkers' mutants need not be listed.
    mutants: Mapping[str, Change] = field(default_factory=dict)
    #: The labels of the mutants that no vector of any task can detect, by the reason.
    undetectable: Mapping[str, Collection[str]] = field(default_factory=dict)
    #: Whether a small hand-made case, given with its name, may become a vector as it is.
    suits_a_vector: Callable[[str, AnyCase], bool] = lambda name, case: True

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def _inputs(self) -> list[Input]:
        return [Input(each) if isinstance(each, str) else each for each in self.inputs]

    def named_cases(self, seed: int) -> dict[str, AnyCase]:
        return dict(self.cases(Random(f"{self.id} {seed}")))

    def question_kinds(self, case: AnyCase) -> list[str]:
        kinds = dict.fromkeys([*self.bounds(case), *self.other_questions])
        return [kind for kind in kinds if kind != TOTAL]

    def opening(self, case: AnyCase) -> Message:
        values = {i.key: i.value(case) if i.value else getattr(case, i.key) for i in self._inputs}
        return {"task": self.id} | {k: as_json(v) for k, v in values.items() if v is not None}

    def read_inputs(self, opening: Message) -> Message:
        """The inputs in somebody else's opening message, each checked against those before it."""
        inputs: Message = {}
        for each in self._inputs:
            if not each.is_optional or opening.get(each.key) is not None:
                reader = each.reader or _COMMON_READERS.get(each.key, lambda _: readers.number)
                inputs[each.key] = readers.entry(opening, each.key, reader(inputs))
        return inputs

    def call(
        self, function: Callable[..., object], questions: Questions, opening: Message
    ) -> Message:
        """Give `function` the inputs by keyword. If the result has one key, its value will do."""
        inputs = {key: as_json(value) for key, value in opening.items() if key != "task"}
        result, (key, *other_keys) = as_json(function(questions, **inputs)), self.result_keys
        has_its_keys = isinstance(result, dict) and (key in result or other_keys)
        return dict(result) if has_its_keys else {key: result}

    def solve(self, opening: Message, ask: Ask) -> Message:
        """The reference, as a solver."""
        questions = ReferenceQuestions(ask, opening.get("alpha_h", 1))  # 1 is true of any arbiter
        with warnings.catch_warnings(action="ignore", category=InconsistentArbiterWarning):
            return self.call(self.reference, questions, opening)
