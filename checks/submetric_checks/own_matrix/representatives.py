"""Choosing the representatives."""

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from submetric_checks.own_matrix.errors import MatrixError, quoted
from submetric_checks.own_matrix.names import loosely
from submetric_spec.ilvento.ordering import lg


def look_up(names: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """The individuals with these names, each once.

    >>> look_up(["Aunt", "Son", "Uncle"], ["uncle", "Aunt", "Uncle"])
    [2, 0]
    """
    return list(dict.fromkeys(_index(names, name) for name in wanted))


def draw(size: int, count: int | None, seed: int) -> list[int]:
    """`count` individuals, by default lg N. For one seed, a larger draw extends a smaller."""
    count = lg(size) if count is None else count
    if not 1 <= count <= size:
        raise MatrixError(
            f"--representatives must be from 1 to {size}, the number of individuals, not {count}"
        )
    return sorted(np.random.default_rng(seed).permutation(size)[:count].tolist())


def _index(names: Sequence[str], name: str) -> int:
    if name in names:
        return names.index(name)
    alike = [i for i, other in enumerate(names) if loosely(other) == loosely(name)]
    if len(alike) == 1:
        return alike[0]
    spellings = {loosely(other): other for other in names}
    close = [names[i] for i in alike] or [
        spellings[key] for key in get_close_matches(loosely(name), spellings, cutoff=0.5)
    ]
    hint = (
        f"Did you mean {' or '.join(map(quoted, close))}?"
        if close
        else f"The names run from {quoted(names[0])} to {quoted(names[-1])}."
    )
    raise MatrixError(f"nobody in the matrix is called {quoted(name)}. {hint}")
