"""One relaxed algorithm's trial against one arbiter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from submetric.relaxed_arbiters import RelaxedArbiter
from submetric_checks.own_matrix.arbiter import Question
from submetric_checks.own_matrix.relaxed.arbiters import Watched, metric_of
from submetric_checks.own_matrix.trial import Trial
from submetric_spec.claims import Claim
from submetric_spec.ilvento.grouping import grouping_query_bounds
from submetric_spec.ilvento.relaxed_arbiters import Exchange

#: The one clause that assumes nothing of the arbiter.
ENDS = "ends_whatever_the_answers"


class Quantity(StrEnum):
    LABEL_ERROR = "label_error"
    VIEW_ERROR = "view_error"
    FARTHEST_LEFT_OUT = "farthest_left_out"
    STARVED = "starved"
    STARVED_IF_WIDE = "starved_if_wide"


@dataclass(frozen=True)
class Measure:
    largest: float
    bound: float


@dataclass(kw_only=True)
class RelaxedTrial(Trial):
    """`overruns` are like `problems`, but count only if every answer was legal."""

    answerer: RelaxedArbiter[int]
    calls: list[Watched] = field(default_factory=list)
    measures: dict[Quantity, Measure] = field(default_factory=dict)
    overruns: list[str] = field(default_factory=list)

    @property
    def alpha_h(self) -> float:
        return self.setting.answering.precision.alpha_h

    @property
    def illegal(self) -> Exchange[int] | None:
        return next((call.illegal for call in self.calls if call.illegal), None)

    def arbiter(self) -> Watched:
        """A fresh count, for one call. The simulated arbiters are code, and get no excuse."""
        truth = metric_of(self.setting.matrix) if self.setting.answering.rater else None
        self.calls.append(Watched(self.answerer, truth))
        return self.calls[-1]

    def measure(self, quantity: Quantity, value: float, bound: float) -> None:
        before = self.measures.get(quantity, Measure(value, bound))
        self.measures[quantity] = Measure(max(before.largest, value), bound)

    def count_grouping(
        self, arbiter: Watched, chosen: Sequence[int], relative: Question, clause: str | None = None
    ) -> None:
        """Hold one call to the bounds of Theorems 21 and 22, under any `clause` for them."""
        pairs = len(chosen) * (self.setting.matrix.size - 1)
        most = grouping_query_bounds(pairs, arbiter.alpha_l)
        bounds = {Question.REAL: most["real"], relative: most["relative"]}
        self.count(arbiter, bounds)
        faults = [
            f"one call asked {asked:,} {question} questions, where the bound is {bound:,}"
            for question, asked in arbiter.asked.items()
            if asked > (bound := bounds.get(question, 0))
        ]
        if clause:
            self.judge(clause, next(iter(faults), None))
        else:
            self.overruns += faults


@dataclass(frozen=True)
class RelaxedAlgorithm:
    """If it learns distances, it overestimates a metric by at most `times_alpha_h` alpha_H."""

    claim: Claim
    title: str
    run: Callable[[RelaxedTrial], None]
    times_alpha_h: int = 0
