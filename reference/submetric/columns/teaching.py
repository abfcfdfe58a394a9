"""Choosing the questions whose answers teach a `ColumnMetric`."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from submetric.ruler.questions import Answer, Question


class Teacher:
    """Chooses questions about `size` people, whose cells `rows_of(indices)` gives as text.

    A choice depends on its arguments alone, and its time does not grow with `size`.

    >>> teacher = Teacher(500_000, lambda indices: [[str(index)] for index in indices])
    >>> teacher.choose("comparison", np.random.default_rng(0), []).kind
    'triplet'
    """

    def __init__(
        self, size: int, rows_of: Callable[[Sequence[int]], Sequence[Sequence[str]]]
    ) -> None:
        self._size, self._rows_of = size, rows_of

    def choose(
        self,
        kind: Literal["number", "comparison"],
        rng: np.random.Generator,
        answers: Sequence[tuple[Question[int], Answer]],
    ) -> Question[int]:
        """A pair to put a number on, or a triplet. `answers` are the teaching answers so far."""
        if kind not in ("number", "comparison"):
            raise ValueError(f"kind must be 'number' or 'comparison', not {kind!r}")
        needed = 2 if kind == "number" else 3
        if self._size < needed:
            raise ValueError(f"a {kind} needs {needed} people, but there are {self._size}")
        first, *others = rng.choice(self._size, needed, replace=False).tolist()
        return Question(*((first, other) for other in others))
