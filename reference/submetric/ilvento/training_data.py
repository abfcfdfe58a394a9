"""Labelling a training sample through the arbiter."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache

from submetric._arguments import distinct, require_thresholds, without_repeats
from submetric.arbiters import Arbiter, ask_distance
from submetric.ilvento.many_representatives import merge_orderings
from submetric.ilvento.merging import LabelledSubmetric
from submetric.ilvento.ordering import order_by_distance
from submetric.ilvento.rounding import largest_gap
from submetric_spec.logic import Number, T


def label_sample(
    arbiter: Arbiter[T],
    sample: Iterable[T],
    representatives: Iterable[T],
    thresholds: Sequence[Number],
) -> LabelledSubmetric[T]:
    """Round each distance from a representative to the sample down to a threshold, exactly.

    Ilvento, Theorem 20, repaired: sort all the pairs, then find each threshold by binary search. An
    individual is below the threshold t if and only if its label is. The sample may hold repeats,
    and need not hold the representatives.

    >>> from submetric import ExactArbiter
    >>> label_sample(ExactArbiter(lambda a, b: abs(a - b) / 8), [7, 3, 4], [0], [0, 0.5]).labels
    {0: {7: 0.5, 3: 0, 4: 0.5}}
    """
    require_thresholds(thresholds)
    everyone = distinct("sample", without_repeats("sample", sample))
    chosen = distinct("representatives", representatives)
    pairs = _sorted_pairs(arbiter, everyone, chosen)
    distance_at = cache(lambda index: ask_distance(arbiter, *pairs[index]))
    starts = [bisect_left(range(len(pairs)), t, key=distance_at) for t in thresholds[1:]]
    labels = {r: dict.fromkeys(everyone, thresholds[0]) for r in chosen}
    for index, (r, u) in enumerate(pairs):
        labels[r][u] = thresholds[bisect_right(starts, index)]
    return LabelledSubmetric(labels, largest_gap(thresholds))


def _sorted_pairs(
    arbiter: Arbiter[T], everyone: Sequence[T], chosen: Sequence[T]
) -> list[tuple[T, T]]:
    """Each representative with each other individual, from the nearest pair to the farthest."""
    orderings = [order_by_distance(arbiter, dict.fromkeys([*everyone, r]), r) for r in chosen]
    return merge_orderings(arbiter, orderings)
