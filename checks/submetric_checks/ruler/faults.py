"""Rulers that each break one of the sure guarantees, and keep all the others."""

from itertools import pairwise

from submetric.ruler import PairBounds, Question, Ruler
from submetric.ruler.questions import ROUNDING, Contradiction
from submetric_checks.engines.kit import Edit, Mutant
from submetric_spec.logic import Number
from submetric_spec.ruler.intervals import Interval


def _trimmed(interval: Interval) -> Interval:
    low, high = interval
    return low + (high - low) / 100, high - (high - low) / 100


class _Hasty(Ruler[str]):
    def bounds(self) -> PairBounds[str]:
        bounds = super().bounds()
        if self.next_question() is None:
            return bounds
        rows = {
            r: {u: _trimmed(bounds.interval(r, u)) for u in self.individuals}
            for r in bounds.representatives
        }
        return PairBounds(self.individuals, rows, slack=bounds.slack)


class _Suspicious(Ruler[str]):
    def contradictions(self, tolerance: Number = ROUNDING) -> list[Contradiction[str]]:
        ties = [a for a, b in pairwise(self._marks.between(-1, 2)) if a.value == b.value]
        return [Contradiction("a tie", mark.pair, (), 0) for mark in ties]


class _Forgetful(Ruler[str]):
    def next_question(self) -> Question[str] | None:
        question, answers = super().next_question(), self.answers
        if question is None and len(answers) != self.budget:
            return next((asked for asked, _ in answers if asked.kind != "real"), None)
        return question


HASTY = Mutant("trims 1/100 from each end of an interval until it has finished", make=_Hasty)
SUSPICIOUS = Mutant("reports two equal numbers as a contradiction", make=_Suspicious)
FORGETFUL = Mutant("ends by asking its first comparison again", make=_Forgetful)
STOPS_EARLY = Mutant(
    "stops at 9/8 of alpha",
    make=Edit("<= self.alpha", "<= self.alpha * 9 / 8", Ruler._needs_question),
)
DROPS_A_ROW = Mutant(
    "gives no intervals for its last representative",
    make=Edit(
        "self._schedule.representatives", "[*self._schedule.representatives][:-1]", Ruler.bounds
    ),
)

#: For the guarantees that every interview keeps, even with a skip or a budget.
IN_ANY_INTERVIEW = HASTY, SUSPICIOUS, FORGETFUL, DROPS_A_ROW
