"""Algorithms 9 to 12 as the paper prints them. The reference has the repairs."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from submetric import RelaxedArbiter
from submetric_checks.ilvento.printed.exact import Calls, enter
from submetric_spec.logic import Number

Pair = tuple[str, str]


def triplet_ordering(
    arbiter: RelaxedArbiter[str], individuals: Iterable[str], r: str, *, repair_search: bool = False
) -> list[str]:
    """Algorithm 9's list. `repair_search` leaves only the index of insertion as printed."""
    ordering = [r]

    def insert(x: str, b: int, e: int, calls: Calls) -> None:
        calls = enter("BinaryInsertTCTC", (b, e), calls)
        mid = (b + e) // 2 if repair_search or b == e else (len(ordering) - 1) // 2
        answer = arbiter.compare(r, x, ordering[mid])
        if answer == -1:
            return
        if b == e:
            ordering.insert(b - 1 if answer else b + 1, x)
        elif answer:
            insert(x, b, mid, calls)
        else:
            insert(x, mid + repair_search, e, calls)

    for x in individuals:
        insert(x, 0, len(ordering) - repair_search, ())
    return ordering


def pair_ordering(
    arbiter: RelaxedArbiter[str], individuals: Sequence[str], r: str, start: Iterable[Pair] = ()
) -> list[Pair]:
    """Algorithm 10's list, which starts empty. We let lines 37 and 39 call their own function."""
    ordering = list(start)

    def insert(pair: Pair, b: int, e: int, calls: Calls) -> None:
        calls = enter("BinaryInsertPairTCTC", (b, e), calls)
        mid = b if b == e else (len(ordering) - 1) // 2
        answer = arbiter.compare_pairs(*pair, *ordering[mid])
        if b != e:
            insert(pair, *((mid, e) if answer == 0 else (b, mid)), calls)
        elif answer != -1:
            ordering.insert(b - 1 if answer else b + 1, pair)

    for x in individuals:
        insert((r, x), 0, len(ordering), ())
    return ordering


def generate_labels(
    f: Mapping[str, Number], threshold: Number, alpha_h: Number
) -> list[tuple[str, bool]]:
    """Algorithm 11's lines 22 to 28."""
    band = 2 * alpha_h
    return [(x, f[x] > threshold + band) for x in f if not -band <= f[x] - threshold <= band]


def thresholds_left(
    thresholds: Collection[Number], has_too_few: Callable[[Number], bool]
) -> set[Number]:
    """Algorithm 12's lines 7 to 12."""
    left = set(thresholds)
    for t in thresholds:
        if has_too_few(t):
            left = set(thresholds) - {t}
    return left
