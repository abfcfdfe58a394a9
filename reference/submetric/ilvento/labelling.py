"""Labelling an ordering with few real queries."""

import warnings
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise

from submetric._arguments import distinct, require_unit_interval
from submetric.arbiters import InconsistentArbiterWarning, RealArbiter, ask_distance
from submetric.ilvento.merging import LabelledSubmetric
from submetric_spec.logic import Number, T


def label_ordering(
    arbiter: RealArbiter[T], ordering: Iterable[T], alpha: Number
) -> LabelledSubmetric[T]:
    """Label a consistent ordering with distances from its first member, the representative.

    Ilvento, Algorithm 4, repaired. Each label is the distance, rounded down by at most `alpha`.

    >>> from submetric import ExactArbiter
    >>> learned = label_ordering(ExactArbiter(lambda a, b: abs(a - b) / 8), [0, 1, 2, 7, 8], 0.25)
    >>> learned.labels[0]
    {0: 0, 1: 0, 2: 0.25, 7: 0.875, 8: 1.0}
    """
    require_unit_interval("alpha", alpha)
    ordered = distinct("ordering", ordering)
    representative = ordered[0]

    def distance_at(index: int) -> Number:
        return ask_distance(arbiter, representative, ordered[index]) if index else 0

    labels = label_ranges(distance_at, len(ordered), alpha)
    return LabelledSubmetric({representative: dict(zip(ordered, labels, strict=True))}, alpha)


def label_ranges(ask: Callable[[int], Number], size: int, alpha: Number) -> list[Number]:
    """Round a sorted list of unknown distances down by at most `alpha`, asking few of them.

    The SplitList of Algorithms 4 and 5. Neighbouring ranges share an end, so a range labels all
    but its last member.
    """
    if size == 0:
        return []
    distance_at = cache(ask)
    labels: list[Number] = []
    ranges = [(0, size - 1)]
    while ranges:
        first, last = ranges.pop()
        bottom, top = distance_at(first), distance_at(last)
        ends_are_adjacent = last - first <= 1
        if ends_are_adjacent or top - bottom <= alpha:
            labels += [bottom] * (last - first)
        else:
            middle = (first + last) // 2
            ranges += [(middle, last), (first, middle)]
    labels.append(distance_at(size - 1))
    _warn_unless_sorted(labels)
    return labels


def _warn_unless_sorted(labels: list[Number]) -> None:
    for earlier, later in pairwise(labels):
        if later < earlier:
            warnings.warn(
                f"the arbiter answered {earlier} for a pair that it had ranked no farther than one "
                f"at {later}; the result may overestimate by more than alpha",
                InconsistentArbiterWarning,
                stacklevel=4,
            )
            return
