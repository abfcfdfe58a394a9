"""The distance of a made-up expert, who weighs a few columns and ignores the rest."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from submetric._arguments import is_at_least
from submetric.columns.spellings import category, spellings_of
from submetric.study.errors import StudyError
from submetric.study.people import People

_DEFAULT_WEIGHTS = (4.0, 3.0, 2.0, 1.0)
_MOST_CATEGORIES = 50  # a column with more, such as one of names, is not chosen by default


def weighted_distance(people: People, weights: Mapping[str, float]) -> Callable[[str, str], float]:
    """The weighted mean of the differences in each column, which is a pseudometric.

    Two numbers differ by the share of people between them, and two categories by 0 or 1. A missing
    number counts as the median.
    """
    for name, weight in weights.items():
        if name not in people.columns:
            raise StudyError(f"the study has no column {name!r} to weigh; it has {people.columns}")
        if not is_at_least(weight, 0):
            raise StudyError(f"the weight of {name!r} must be a number, 0 or more, not {weight!r}")
    if not (total := sum(weights.values())):
        raise StudyError("give at least one column a weight above 0")
    sample = people.sample()
    apart = {name: _difference(sample[name]) for name in weights}

    def distance(u: str, v: str) -> float:
        a, b = people.cells(u), people.cells(v)
        return min(
            1.0, sum(w * apart[name](a[name], b[name]) for name, w in weights.items()) / total
        )

    return distance


def some_weights(people: People, seed: int) -> dict[str, float]:
    """For a few random columns that are not sensitive, and that vary if any do."""
    sample = people.sample()
    allowed = [name for name in people.columns if name not in people.sensitive]
    telling = [
        name
        for name in allowed
        if (values := len(set(sample[name]))) > 1
        and (values <= _MOST_CATEGORIES or spellings_of(sample[name]))
    ]
    names = telling or allowed
    order = np.random.default_rng(seed).permutation(len(names))
    return {names[index]: weight for index, weight in zip(order, _DEFAULT_WEIGHTS, strict=False)}


def _difference(cells: Sequence[str]) -> Callable[[str, str], float]:
    if not (spellings := spellings_of(cells)):
        return lambda a, b: float(category(a) != category(b))
    numbers = np.array([spellings[0].read(cell) for cell in cells])
    known = np.sort(numbers[~np.isnan(numbers)])

    def rank(cell: str) -> float:
        if np.isnan(number := spellings[0].read(cell)):
            return 0.5
        below, up_to = known.searchsorted(number, "left"), known.searchsorted(number, "right")
        return float(below + up_to) / (2 * len(known))

    return lambda a, b: abs(rank(a) - rank(b))
