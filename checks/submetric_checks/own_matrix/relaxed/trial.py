"""One relaxed algorithm's trial against one arbiter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from submetric.relaxed_arbiters import RelaxedArbiter
from submetric_checks.own_matrix.arbiter import Question
from submetric_checks.own_matrix.judging import count_fault
from submetric_checks.own_matrix.relaxed.arbiters import MonitoredArbiter
from submetric_checks.own_matrix.trial import Trial
from submetric_spec.claims import Claim
from submetric_spec.ilvento.grouping import grouping_query_bounds
from submetric_spec.ilvento.relaxed_arbiters import Exchange

#: The one clause that assumes nothing of the arbiter.
ENDS = "ends_whatever_the_answers"


class Quantity(StrEnum):
    """What a trial can measure. Each value is a key of the JSON report."""

    LABEL_ERROR = "label_error"
    VIEW_ERROR = "view_error"
    FARTHEST_LEFT_OUT = "farthest_left_out"
    TOO_FEW_EXAMPLES = "starved"  # a key of the released JSON report
    TOO_FEW_IF_WIDE = "starved_if_wide"


@dataclass(frozen=True)
class Measure:
    largest: float
    bound: float


@dataclass(kw_only=True)
class RelaxedTrial(Trial):
    """`exceeded_bounds` are like `problems`, but count only if every answer was legal."""

    source: RelaxedArbiter[int]
    calls: list[MonitoredArbiter] = field(default_factory=list)
    measures: dict[Quantity, Measure] = field(default_factory=dict)
    exceeded_bounds: list[str] = field(default_factory=list)

    @property
    def alpha_h(self) -> float:
        return self.setting.answering.precision.alpha_h

    @property
    def illegal(self) -> Exchange[int] | None:
        return next((call.illegal for call in self.calls if call.illegal), None)

    def arbiter(self) -> MonitoredArbiter:
        """An arbiter for one call. Only a rater's illegal answer excuses a broken bound."""
        truth = self.setting.matrix.metric if self.setting.answering.rater else None
        self.calls.append(MonitoredArbiter(self.source, truth))
        return self.calls[-1]

    def measure(self, quantity: Quantity, value: float, bound: float) -> None:
        before = self.measures.get(quantity, Measure(value, bound))
        self.measures[quantity] = Measure(max(before.largest, value), bound)

    def count_grouping(
        self, arbiter: MonitoredArbiter, chosen: Sequence[int], kind: Question, clause: str = ""
    ) -> None:
        """Check one call against the bounds of Theorems 21 and 22, as `clause` if there is one."""
        pairs = len(chosen) * (self.setting.matrix.size - 1)
        most = grouping_query_bounds(pairs, arbiter.alpha_l)
        bounds = {Question.REAL: most["real"], kind: most["relative"]}
        self.count(arbiter.asked, bounds)
        asked = arbiter.asked.items()
        faults = [f for each, n in asked if (f := count_fault(each, n, bounds.get(each, 0)))]
        if clause:
            self.judge(clause, next(iter(faults), None))
        else:
            self.exceeded_bounds += faults


@dataclass(frozen=True)
class RelaxedAlgorithm:
    """If it learns distances, it overestimates a metric by at most `times_alpha_h` alpha_H."""

    claim: Claim
    title: str
    run: Callable[[RelaxedTrial], None]
    times_alpha_h: int = 0
