"""Combining the submetrics of several representatives."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from submetric._answers import refusing_nan
from submetric.ilvento.underestimators import underestimator_submetric
from submetric_spec.logic import Distance, Number, T


def maxmerge(submetrics: Iterable[Distance[T]]) -> Distance[T]:
    """The largest of the submetrics at each pair. Ilvento, Corollary 10.1.

    >>> maxmerge([lambda u, v: 0.25, lambda u, v: 0.5])("a", "b")
    0.5
    """
    parts = list(map(refusing_nan, submetrics))
    if not parts:
        raise ValueError("submetrics is empty; give at least one")
    return lambda u, v: max(part(u, v) for part in parts)


@dataclass(frozen=True)
class LabelledSubmetric(Generic[T]):
    """D'_R, held as one label for each representative and individual. Ilvento, Definition 15.

    No pair is overestimated by more than `alpha`. From an exact arbiter, `labels[r][u]` is the
    distance from r to u, rounded down by at most `alpha`. From a relaxed one, it is within half of
    `alpha` either way.

    >>> learned = LabelledSubmetric({"a": {"a": 0, "b": 0.25, "c": 0.75}}, alpha=0.25)
    >>> learned("b", "c")
    0.5
    """

    labels: Mapping[T, Mapping[T, Number]] = field(repr=False)
    alpha: Number

    def __post_init__(self) -> None:
        if not self.labels:
            raise ValueError("labels is empty; give at least one representative")

    def __call__(self, u: T, v: T) -> Number:
        views = (underestimator_submetric(f.__getitem__) for f in self.labels.values())
        try:
            return maxmerge(views)(u, v)
        except KeyError as missing:
            raise _unlabelled(missing) from None

    def matrix(self, individuals: Iterable[T]) -> NDArray[np.float64]:
        """Every distance between `individuals` as a float, in their order, computed in bulk.

        >>> LabelledSubmetric({0: {0: 0, 1: 0.25}}, alpha=0).matrix([0, 1]).tolist()
        [[0.0, 0.25], [0.25, 0.0]]
        """
        from scipy.spatial.distance import cdist  # slow to import, and only needed here

        try:
            rows = [[f[u] for f in self.labels.values()] for u in individuals]
        except KeyError as missing:
            raise _unlabelled(missing) from None
        table = np.array(rows, np.float64).reshape(len(rows), len(self.labels))
        return np.asarray(cdist(table, table, "chebyshev"))


def _unlabelled(missing: KeyError) -> KeyError:
    return KeyError(f"{missing} was not among the individuals that this submetric was learned on")
