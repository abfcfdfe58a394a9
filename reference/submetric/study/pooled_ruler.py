"""The rulers of several experts, read as one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

import numpy as np

from submetric.ruler import Contradiction, Errors, NoisyRuler, PairBounds, Question
from submetric.ruler._planning import MOST_REPRESENTATIVES, scattered
from submetric.ruler.bounds import SLACK, Interval
from submetric.ruler.questions import Answer as Value
from submetric.study.answers import Answer, Pair
from submetric.study.own_ruler import DELTA

_NARROWEST = 0.01  # lest one interval of no width outweigh all others
_SAMPLED = 200  # pairs, for `resolved`

_Rows = dict[str, dict[str, list[Interval]]]


@dataclass(frozen=True)
class Member:
    """One expert's ruler, the answers behind it, and how large their numbers run."""

    ruler: NoisyRuler[str]
    recorded: Sequence[Answer]
    scale: float = 1


class PooledRuler:
    """It can be read as a `NoisyRuler` is, and asks nothing.

    The `members` are taken to judge by one metric, each on a scale of their own. So every interval
    of theirs, divided by its scale, bounds that metric. Estimates weigh the intervals by their
    precision, and also use those of the `guests`, on which no bound rests.
    """

    def __init__(
        self,
        individuals: Sequence[str],
        answers: Sequence[Answer],
        members: Sequence[Member],
        guests: Sequence[Member] = (),
    ) -> None:
        self.individuals, self.members, self._guests = tuple(individuals), members, guests
        self.answers: list[tuple[Question[str], Value]] = [(a.question, a.usable) for a in answers]
        self._indices = {answer.number: index for index, answer in enumerate(answers)}

    @property
    def errors(self) -> Errors:
        """The members' mean."""
        each = [member.ruler.errors for member in self.members] or [Errors(0.05, 0.05)]
        return Errors(fmean(one.flip for one in each), fmean(one.noise for one in each))

    def bounds(self, delta: float | None = None) -> PairBounds[str]:
        sure: _Rows = {}
        likely: _Rows = {}
        for member in (*self.members, *self._guests):
            own = member.ruler.bounds(delta)
            _collect(likely, own._likely or own, member.scale)
            if member not in self._guests:
                _collect(sure, own, member.scale)
        intervals = {r: {u: _common(of) for u, of in row.items()} for r, row in sure.items()}
        means = {r: {u: _mean(of) for u, of in row.items()} for r, row in likely.items()}
        return PairBounds(self.individuals, intervals, slack=SLACK, likely=means)

    def reasons(self, u: str, v: str, delta: float | None = None) -> list[int]:
        """The indices of the answers on which each member's upper bound on D(u, v) rests."""
        return sorted(i for m in self.members for i in self._of(m, m.ruler.reasons(u, v, delta)))

    def contradictions(self) -> list[Contradiction[str]]:
        """Within one member's answers. That two experts differ is no contradiction."""
        return [
            replace(found, answers=self._of(member, found.answers))
            for member in self.members
            for found in member.ruler.contradictions()
        ]

    def resolved(self) -> float:
        bounds, pairs = self.bounds(), list(pairwise(scattered(self.individuals)))
        sample = pairs[:: 1 + len(pairs) // _SAMPLED]
        return 1 - fmean(max(0, bounds.upper(*pair) - bounds.lower(*pair)) for pair in sample)

    def _of(self, member: Member, indices: Iterable[int]) -> tuple[int, ...]:
        return tuple(self._indices[member.recorded[index].number] for index in indices)


def guests_from(
    ids: Sequence[str], imported: Iterable[Answer], scales: Mapping[str, float]
) -> list[Member]:
    """A ruler for each name among the imported answers.

    It can use numbers about the few people who occur most, and comparisons with such a pair.
    """
    by_name = defaultdict(list)
    for answer in imported:
        by_name[answer.by].append(answer)
    return [_guest(ids, answers, scales[name]) for name, answers in by_name.items()]


def _guest(ids: Sequence[str], answers: Sequence[Answer], scale: float) -> Member:
    counts = Counter(person for answer in answers for person in answer.ids)
    rank = {person: n for n, (person, _) in enumerate(counts.most_common(MOST_REPRESENTATIVES))}

    def turned(pair: Pair) -> Pair:
        u, v = sorted(pair, key=lambda person: rank.get(person, len(rank)))
        return u, v

    ruler, recorded = NoisyRuler(ids, budget=len(answers), delta=DELTA), []
    for answer in sorted(answers, key=lambda answer: len(answer.pairs)):
        question = Question(*map(turned, answer.question.pairs))
        if all(r in rank for r, _ in question.pairs):
            ruler.record(question, answer.usable)
            recorded.append(answer)
    return Member(ruler, recorded, scale)


def _collect(rows: _Rows, bounds: PairBounds[str], scale: float) -> None:
    for r in bounds.representatives:
        row = rows.setdefault(r, {})
        for u in bounds.individuals:
            low, high = map(float, bounds.interval(r, u))
            if u != r and (low, high) != (0, 1):
                # The scale ends at 1, so an interval that reaches it may stand for any more.
                scaled = min(1, low / scale), 1 if high == 1 else min(1, high / scale)
                row.setdefault(u, []).append(scaled)


def _common(intervals: Sequence[Interval]) -> Interval:
    """What all allow, or if that is nothing, what any allows.

    >>> _common([(0.1, 0.4), (0.3, 0.6)]), _common([(0.1, 0.2), (0.3, 0.6)])
    ((0.3, 0.4), (0.1, 0.6))
    """
    lows, highs = zip(*intervals, strict=True)
    return (max(lows), min(highs)) if max(lows) <= min(highs) else (min(lows), max(highs))


def _mean(intervals: Sequence[Interval]) -> Interval:
    lows, highs = np.array(intervals, np.float64).T
    precision = np.maximum(highs - lows, _NARROWEST) ** -2
    middle, reach = np.average(lows + highs, weights=precision) / 2, precision.sum() ** -0.5 / 2
    return max(0.0, float(middle - reach)), min(1.0, float(middle + reach))
