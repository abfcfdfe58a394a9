"""Labelling with a relaxed arbiter: group what is too close to call, and ask once for each group.

A group is a list of (representative, individual) pairs, and its first pair is called its leader.
The groups stay sorted, with leaders more than alpha_l apart, so there are at most 1/alpha_l of
them, rounded up.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import TypeAlias

from submetric._arguments import precision_of, universe
from submetric.ilvento.merging import LabelledSubmetric
from submetric.relaxed_arbiters import (
    CLOSER,
    TOO_CLOSE,
    RelaxedArbiter,
    ask_estimate,
    require_comparison,
    warn_of_contradiction,
)
from submetric_spec.logic import Number, T, either

Pair: TypeAlias = tuple[T, T]
Compare: TypeAlias = Callable[[Pair[T], Pair[T]], int]


def group_then_label(
    arbiter: RelaxedArbiter[T], individuals: Iterable[T], representative: T
) -> LabelledSubmetric[T]:
    """Learn D'_r from triplet queries and a few real ones. Ilvento, Algorithm 9, repaired.

    >>> from submetric import SimulatedArbiter
    >>> arbiter = SimulatedArbiter.always_unsure(lambda a, b: abs(a - b) / 8, 0.125, 0.25)
    >>> group_then_label(arbiter, [5, 0, 1, 4, 8], 0).labels
    {0: {5: 0.625, 0: 0, 1: 0, 4: 0.625, 8: 1.0}}
    """
    precision_of(arbiter, "compare")
    everyone, chosen = universe(individuals, [representative])
    return label_by_groups(
        arbiter, everyone, chosen, lambda new, old: arbiter.compare(*new, old[1])
    )


def group_pairs_then_label(
    arbiter: RelaxedArbiter[T], individuals: Iterable[T], representatives: Iterable[T]
) -> LabelledSubmetric[T]:
    """Learn D'_R from quad queries and a few real ones. Ilvento, Algorithm 10, repaired.

    >>> from submetric import SimulatedArbiter
    >>> arbiter = SimulatedArbiter.always_unsure(lambda a, b: abs(a - b) / 8, 0.125, 0.25)
    >>> group_pairs_then_label(arbiter, [0, 3, 7], [0, 7]).labels
    {0: {0: 0, 3: 0.375, 7: 0.875}, 7: {0: 0.875, 3: 0.375, 7: 0}}
    """
    precision_of(arbiter, "compare_pairs")
    everyone, chosen = universe(individuals, representatives)
    return label_by_groups(
        arbiter, everyone, chosen, lambda new, old: arbiter.compare_pairs(*new, *old)
    )


def label_by_groups(
    arbiter: RelaxedArbiter[T], everyone: Sequence[T], chosen: Sequence[T], compare: Compare[T]
) -> LabelledSubmetric[T]:
    """What Algorithms 9, 10 and 11 share. The pairs (r, r) are labelled 0 without a query."""
    groups = [[(r, r) for r in chosen]]
    for r, u in product(chosen, everyone):
        if u != r:
            insert_or_join(groups, (r, u), compare)
    leaders = [group[0] for group in groups]
    values = [0 if u == r else ask_estimate(arbiter, r, u) for r, u in leaders]
    _warn_unless_possible(leaders, values, arbiter.alpha_l, arbiter.alpha_h)

    labels: dict[T, dict[T, Number]] = {r: dict.fromkeys(everyone, 0) for r in chosen}
    for group, value in zip(groups, values, strict=True):
        for r, u in group:
            labels[r][u] = value
    return LabelledSubmetric(labels, 4 * arbiter.alpha_h)


def insert_or_join(groups: list[list[Pair[T]]], pair: Pair[T], compare: Compare[T]) -> None:
    """BinaryInsertTCTC: join the first leader found too close to call, or else lead a new group."""
    low, high = 0, len(groups)
    while low < high:
        middle = (low + high) // 2
        leader = groups[middle][0]
        answer = compare(pair, leader)
        require_comparison(answer, pair, leader)
        if answer == TOO_CLOSE:
            groups[middle].append(pair)
            return
        low, high = narrow(low, middle, high, answer)
    groups[low:low] = [[pair]]


def narrow(low: int, middle: int, high: int, answer: int) -> tuple[int, int]:
    """The range of indices left to search. It shrinks even if the answer is false."""
    return (low, middle) if answer == CLOSER else (middle + 1, high)


def _warn_unless_possible(
    leaders: Sequence[Pair[T]], values: Sequence[Number], alpha_l: Number, alpha_h: Number
) -> None:
    """Can the leaders be alpha_l apart, in their order, and each within alpha_h of its value?"""
    r, nearest = leaders[0]
    if nearest != r:
        warn_of_contradiction(f"the arbiter put {nearest!r} closer to {r!r} than distance 0")
        return
    least = -alpha_l
    for (r, u), value in zip(leaders, values, strict=True):
        least += alpha_l
        is_impossible = (least > value + alpha_h) | (least > 1)
        if is_impossible:
            warn_of_contradiction(
                f"the arbiter put {r!r} and {u!r} at distance {value}, but its other answers put "
                f"them at {least} or more; alpha_h may be too small, or alpha_l too large"
            )
            return
        least = either(least < value - alpha_h, value - alpha_h, least)
