"""The distance of a made-up expert, who weighs a few columns and ignores the rest."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from submetric._arguments import is_at_least
from submetric.columns.calibration import Floats
from submetric.study.errors import StudyError
from submetric.study.people import People

_SAMPLE = 5_000  # people among whom a number is ranked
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
    sample = _sample(people)
    apart = {name: _difference(sample[name]) for name in weights}

    def distance(u: str, v: str) -> float:
        a, b = people.cells(u), people.cells(v)
        return min(
            1.0, sum(w * apart[name](a[name], b[name]) for name, w in weights.items()) / total
        )

    return distance


def some_weights(people: People, seed: int) -> dict[str, float]:
    """For a few random columns that are not sensitive, and that vary if any do."""
    sample = _sample(people)
    allowed = [name for name in people.columns if name not in people.sensitive]
    telling = [
        name
        for name in allowed
        if (values := len(set(sample[name]))) > 1
        and (values <= _MOST_CATEGORIES or numbers_in(sample[name]) is not None)
    ]
    names = telling or allowed
    order = np.random.default_rng(seed).permutation(len(names))
    return {names[index]: weight for index, weight in zip(order, _DEFAULT_WEIGHTS, strict=False)}


def numbers_in(cells: Sequence[str]) -> Floats | None:
    """The cells as numbers, with NaN where there is none. None if most are something else."""
    numbers = np.array([_number(cell) for cell in cells])
    filled = sum(map(bool, cells))
    return numbers if 2 * np.isfinite(numbers).sum() > filled else None


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return np.nan


def _sample(people: People) -> dict[str, Sequence[str]]:
    indices = np.random.default_rng(0).permutation(len(people.ids))[:_SAMPLE]
    return dict(zip(people.columns, zip(*people.rows_at(indices), strict=True), strict=True))


def _difference(cells: Sequence[str]) -> Callable[[str, str], float]:
    if (numbers := numbers_in(cells)) is None:
        return lambda a, b: float(a != b)
    known = np.sort(numbers[np.isfinite(numbers)])

    def rank(cell: str) -> float:
        if np.isnan(number := _number(cell)):
            return 0.5
        below, up_to = known.searchsorted(number, "left"), known.searchsorted(number, "right")
        return float(below + up_to) / (2 * len(known))

    return lambda a, b: abs(rank(a) - rank(b))
