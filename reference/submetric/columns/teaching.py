"""Choosing the questions whose answers teach a `ColumnMetric`."""

import numpy as np

from submetric.ruler.questions import Question


def teaching_question(rng: np.random.Generator, size: int, is_number: bool) -> Question[int]:
    """A random pair of `size` people to put a number on, or a random triplet to compare.

    The distance is used and judged on random pairs, so it is taught on them too. Two people make
    no triplet. The time does not grow with `size`.

    >>> teaching_question(np.random.default_rng(0), 500_000, is_number=False).kind
    'triplet'
    """
    first, *others = rng.choice(size, 2 if is_number else min(size, 3), replace=False).tolist()
    return Question(*((first, other) for other in others))
