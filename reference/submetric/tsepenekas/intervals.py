"""What the answers say for certain about a pair that nobody was asked about. This is ours."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import combinations
from math import inf

from submetric._answers import checked
from submetric._arguments import is_at_least, require_function, require_method, require_nonnegative
from submetric_spec.logic import Distance, Number, T, absolute
from submetric_spec.tsepenekas.groups import U


def similarity_interval(
    answers: Mapping[tuple[T, U], Number],
    first_metric: Distance[T],
    second_metric: Distance[U],
    x: T,
    y: U,
) -> tuple[Number, Number]:
    """The least and the greatest sigma(x, y) that M1, M2 and the answers allow.

    `answers` holds sigma(a, b) for any pairs of the same two groups; with none, the interval is
    from 0 to infinity. If answers conflict, nothing is certain and the ends may cross. With
    floats, the ends are right up to rounding.

    >>> def gap(u, v):
    ...     return abs(u - v)
    >>> similarity_interval({(0, 0): 5, (4, 1): 8}, gap, gap, 3, 0)
    (6, 8)
    """
    _require_answers(answers, first_metric, second_metric)
    if not answers:
        return 0, inf
    from_x = cache(partial(checked("first_metric", first_metric), x))
    from_y = cache(partial(checked("second_metric", second_metric), y))
    moved = {(a, b): from_x(a) + from_y(b) for a, b in answers}
    lower = max(0, *(answers[pair] - moved[pair] for pair in answers))
    upper = min(answers[pair] + moved[pair] for pair in answers)
    return lower, upper


def conflicting_answers(
    answers: Mapping[tuple[T, U], Number], first_metric: Distance[T], second_metric: Distance[U]
) -> list[tuple[tuple[T, U], tuple[T, U]]]:
    """The pairs of answers that no sigma with properties M1 and M2 could both give.

    If there are none, some such sigma gives them all. With floats, rounding can list a pair that
    meets M1 or M2 with equality.

    >>> def gap(u, v):
    ...     return abs(u - v)
    >>> conflicting_answers({(0, 0): 5, (1, 1): 8, (9, 9): 0}, gap, gap)
    [((0, 0), (1, 1))]
    """
    _require_answers(answers, first_metric, second_metric)
    first = cache(checked("first_metric", first_metric))
    second = cache(checked("second_metric", second_metric))
    return [
        ((a, b), (x, y))
        for (a, b), (x, y) in combinations(answers, 2)
        if absolute(answers[a, b] - answers[x, y]) > first(a, x) + second(b, y)
    ]


def _require_answers(
    answers: Mapping[tuple[T, U], Number], first_metric: Distance[T], second_metric: Distance[U]
) -> None:
    require_method("answers", answers, "items", "give a dict from each pair (a, b) to its sigma")
    require_function("first_metric", first_metric, "two elements of the first group")
    require_function("second_metric", second_metric, "two elements of the second group")
    for pair, answer in answers.items():
        if not _is_pair(pair):
            raise ValueError(f"answers must have pairs (a, b) for keys, not {pair!r}")
        if not is_at_least(answer, 0):  # printing every pair would be slow
            require_nonnegative(f"answers[{pair!r}]", answer)


def _is_pair(key: tuple[T, U]) -> bool:
    with suppress(TypeError):
        return len(key) == 2
    return False
