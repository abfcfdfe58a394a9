"""Labelling with a relaxed arbiter, by grouping what is too close to call."""

from bisect import bisect_left

from submetric_spec.ilvento.ordering import lg
from submetric_spec.logic import Number, absolute


def is_roughly_labelled(label: Number, distance: Number, alpha_h: Number) -> bool:
    """One alpha_h is for the distance from the group's leader, and one for the leader's noise."""
    return (label >= 0) & (label <= 1) & (absolute(label - distance) < 2 * alpha_h)


def most_groups(pairs: int, alpha_l: Number) -> int:
    """P, the smaller of `pairs` + 1 and 1/alpha_l rounded up. One group is that of distance 0."""
    return bisect_left(range(pairs + 1), True, key=lambda gaps: bool(gaps * alpha_l >= 1))


def grouping_query_bounds(pairs: int, alpha_l: Number) -> dict[str, int]:
    """Our explicit form of Theorems 21, 22 and 27, for this many pairs (r, u) with u not r.

    >>> grouping_query_bounds(pairs=1000, alpha_l=0.05)
    {'real': 19, 'relative': 5000}
    """
    groups = most_groups(pairs, alpha_l)
    return {"real": groups - 1, "relative": pairs * lg(groups + 1)}
