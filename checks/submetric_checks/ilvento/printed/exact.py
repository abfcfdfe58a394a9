"""Algorithms 1, 3, 4 and 5 as the paper prints them. Most fail; the reference has the repairs."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from submetric import Arbiter
from submetric_spec.logic import Number

Calls: TypeAlias = tuple[tuple[int, int], ...]


class EndlessRecursionError(Exception):
    """A call was repeated inside itself with nothing changed, so it can never return."""


def repeated_call(run: Callable[[], object]) -> str | None:
    """The call that `run` makes inside itself, or None if it ends."""
    try:
        run()
    except EndlessRecursionError as call:
        return str(call)
    return None


def enter(name: str, bounds: tuple[int, int], open_calls: Calls) -> Calls:
    if bounds in open_calls:
        raise EndlessRecursionError(f"{name} on {bounds}")
    return (*open_calls, bounds)


def outline(
    arbiter: Arbiter[str], ordering: Sequence[str], alpha: Number, larger_half_first: bool = False
) -> dict[str, Number]:
    """Algorithm 1 from line 3 on. The text does not say how an odd range is halved."""
    labels: dict[str, Number] = {}
    ranges = [ordering]
    while ranges:
        members = ranges.pop()
        first = arbiter.distance(ordering[0], members[0])
        last = arbiter.distance(ordering[0], members[-1])
        if last - first > alpha:
            half = (len(members) + larger_half_first) // 2
            ranges += [members[half:], members[:half]]
        else:
            labels |= dict.fromkeys(members, first)
    return labels


def triplet_ordering(
    arbiter: Arbiter[str], individuals: Iterable[str], r: str, *, repair_search: bool = False
) -> list[str]:
    """Algorithm 3. `repair_search` leaves only the insertion at b + 1 or b - 1 as printed."""
    ordering = [r]

    def insert(x: str, b: int, e: int, calls: Calls) -> None:
        calls = enter("BinaryInsert", (b, e), calls)
        if b == e:
            ordering.insert(b - 1 if arbiter.is_closer(r, x, ordering[b]) else b + 1, x)
            return
        mid = (b + e) // 2 if repair_search else (len(ordering) - 1) // 2
        if arbiter.is_closer(r, x, ordering[mid]):
            insert(x, b, mid, calls)
        else:
            insert(x, mid + 1 if repair_search else mid, e, calls)

    for x in individuals:
        if not repair_search:
            insert(x, 0, len(ordering), ())
        elif x != r:
            insert(x, 0, len(ordering) - 1, ())
    return ordering


def ordering_to_labels(
    arbiter: Arbiter[str], ordering: Sequence[str], alpha: Number, upper_midpoint: bool = False
) -> dict[str, Number]:
    """Algorithm 4. Footnote 17 rounds a midpoint down; `upper_midpoint` tries the other way."""
    labels: dict[str, Number] = dict.fromkeys(ordering, 0)

    def split(first: int, last: int, calls: Calls) -> None:
        calls = enter("SplitList", (first, last), calls)
        bottom, top = (arbiter.distance(ordering[index], ordering[0]) for index in (first, last))
        if top - bottom <= alpha:
            labels.update(dict.fromkeys(ordering[first : last + 1], bottom))
        else:
            mid = (first + last + upper_midpoint) // 2
            split(first, mid, calls)
            split(mid, last, calls)

    split(0, len(ordering) - 1, ())
    return labels


def merge_orderings(
    arbiter: Arbiter[str],
    orderings: Iterable[Sequence[str]],
    *,
    repair_search: bool = False,
    loop_while: Callable[[Iterable[object]], bool] = all,
) -> list[tuple[str, str]]:
    """Algorithm 5's MergeOrderings. We bind line 16's r to the pair that was just removed."""
    remaining = {ordering[0]: list(ordering) for ordering in orderings}
    waiting: list[tuple[str, str]] = []

    def insert(pair: tuple[str, str], b: int, e: int, calls: Calls) -> None:
        calls = enter("BinaryInsert", (b, e), calls)
        if b == e:
            waiting.insert(b, pair)
            return
        mid = (b + e) // 2 if repair_search else (len(waiting) - 1) // 2
        if arbiter.is_closer_pair(*waiting[mid], *pair):
            insert(pair, mid + 1 if repair_search else mid, e, calls)
        else:
            insert(pair, b, mid, calls)

    def refill(r: str) -> None:
        if remaining[r]:
            insert((r, remaining[r].pop(0)), 0, len(waiting), ())

    for r in remaining:
        refill(r)
    merged = []
    while loop_while(remaining.values()):
        merged.append(waiting.pop(0))
        refill(merged[-1][0])
    return merged
