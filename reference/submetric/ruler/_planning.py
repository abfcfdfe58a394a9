"""Choices made for the caller: the order of individuals, the representatives and the width.

The constants were tuned as docs/results/ruler.md says. No bound rests on them.
"""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from math import sqrt

from submetric._arguments import require_unit_interval
from submetric.ruler.bounds import SLACK, Interval
from submetric_spec.logic import Number, T

MOST_REPRESENTATIVES = 64  # that the ruler chooses; the work for each grows with their number


def require_goal(budget: int | None, representatives: object, alpha: Number | None) -> None:
    """A ruler must be told enough to know when to stop."""
    if budget is None and (representatives is None or alpha is None):
        raise ValueError("give a budget, or both representatives and alpha")
    if alpha is not None:
        require_unit_interval("alpha", alpha)
        if not alpha > 0:
            raise ValueError("alpha must be above 0, such as 0.1")


def slack_for(alpha: Number, is_given: bool) -> Number:
    """How far an estimate may stand above its lower bound."""
    return alpha / 2 if is_given else min(SLACK, alpha)


def scattered(individuals: Sequence[T]) -> list[T]:
    """A fixed shuffle. In sorted order, each distance would lie beyond all the marks so far.

    >>> scattered(range(8))
    [0, 5, 2, 7, 4, 1, 6, 3]
    """
    return [individuals[i] for i in sorted(range(len(individuals)), key=golden)]


def golden(index: int) -> int:
    """The fractional part of `index` times the golden ratio, in units of 2^-32."""
    return index * 2_654_435_769 % 2**32


def most_remote(candidates: Mapping[T, Sequence[Interval]]) -> T:
    """Someone far from the nearest representative, and from all of them on average.

    The farthest few in a hundred are passed over: to an outlier, everyone else looks alike.
    """

    def remoteness(u: T) -> Number:
        doubled = [low + high for low, high in candidates[u]]
        return min(doubled) + sum(doubled) / len(doubled)

    return nlargest(1 + len(candidates) // 25, candidates, key=remoteness)[-1]


def affordable_width(questions_each: float) -> float:
    """From 10 to 50 questions for each individual, more representatives beat narrower intervals."""
    if questions_each < 10:
        return 0.7 / max(7, questions_each)
    return max(0.01, 3.5 / max(50, questions_each))


def affordable_width_under_errors(questions_each: float, noise: float) -> float:
    """Wider than without errors: each answer says less, and under noise much less."""
    width = 12 / max(120, questions_each)
    return min(0.5, width + 3.5 * noise * sqrt(10 * width) + 1 / max(1, questions_each))


def numbers_for_a_mark(budget: int, size: int) -> int:
    """How often to ask for a mark under noise. Its error shifts every distance compared with it."""
    return min(4, 2 * budget // (25 * min(size, 200)))
