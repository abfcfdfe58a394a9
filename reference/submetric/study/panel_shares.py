"""The verdicts of a panel's experts, and how one risk is shared among all that an audit gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import e, prod

from submetric.columns.schedule import checkpoints_passed
from submetric.columns.unfair_share import Verdict, verdict
from submetric.study.answer_set import AnswerSet, set_aside_by
from submetric.study.answers import Expert

#: The shares of the risk for all the experts' own ranges, and for all the panels that are left when
#: experts are set aside or brought back after results could be seen.
_FOR_EXPERTS = _FOR_OTHER_PANELS = 0.15


@dataclass(frozen=True)
class Share:
    """The share of unfair pairs by one standard. The `estimate` has no guarantee."""

    estimate: float | None
    low: float
    high: float

    def verdict(self, max_unfair: float) -> Verdict:
        return verdict(self.low, self.high, max_unfair)


@dataclass(frozen=True)
class PanelShares:
    """By each expert's own distances, and by the `strictest` standard, under which a pair is unfair
    if it is unfair to any of them.
    """

    experts: Mapping[str, Share]
    strictest: Share


def part_for_panel(given: AnswerSet, planned: int) -> float:
    """The part of an audit's risk for the range of the panel, as it now stands.

    An auditor who sets experts aside with results in view could try every possible panel. So each
    has a part of its own, and the parts add up. Before the first checkpoint, the choice is free.
    """
    if changed := changed_late(given, planned):
        # Over all non-empty sets, these products add up to less than e - 1.
        return _FOR_OTHER_PANELS * prod(weight(given.seats[name]) for name in changed) / (e - 1)
    return 1 - _FOR_OTHER_PANELS * (len(given.seats) > 1) - _FOR_EXPERTS * (len(given.queues) > 1)


def part_for_expert(given: AnswerSet, expert: Expert) -> float:
    return _FOR_EXPERTS * weight(given.queues[expert].seat)


def changed_late(given: AnswerSet, planned: int) -> frozenset[str]:
    """Those who were set aside or brought back after the first checkpoint."""
    early = (ruling for ruling in given.rulings if not checkpoints_passed(ruling.asked, planned))
    return set_aside_by(early) ^ given.aside


def weight(seat: int) -> float:
    """These add up to 1, however many experts join later.

    >>> round(sum(map(weight, range(100_000))), 3)
    1.0
    """
    return 0.15 if seat < 5 else 1.25 / (seat * (seat + 1))
