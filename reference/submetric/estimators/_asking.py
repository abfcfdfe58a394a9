"""Finding the arbiter among the arguments of `fit`, and getting the labels from it."""

import warnings
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from submetric.arbiters import Arbiter, CountingArbiter, InconsistentArbiterWarning
from submetric.ilvento.rounding import round_down
from submetric.ilvento.training_data import label_sample
from submetric_spec.logic import Number


def is_arbiter(candidate: object) -> bool:
    return any(callable(getattr(candidate, name, None)) for name in ("distance", "is_closer"))


def find_arbiter(y: object, arbiter: object, representatives: int) -> Arbiter[Any]:
    """The arbiter, from either place, with every method that it will need."""
    if arbiter is not None and is_arbiter(y):
        raise TypeError("fit was given two arbiters; give one, as y or by name")
    found = y if arbiter is None else arbiter
    if not is_arbiter(found):
        raise TypeError(
            f"fit needs an arbiter, not {type(found).__name__}: call fit(X, arbiter), or "
            "pipeline.fit(X, y, STEP__arbiter=arbiter) if y holds class labels. "
            "ExactArbiter(function) makes one from a function"
        )
    for method in ("distance", "is_closer", *["is_closer_pair"] * (representatives > 1)):
        if not callable(getattr(found, method, None)):
            remedy = "add it, or use one representative" if "pair" in method else "add it"
            raise TypeError(f"the arbiter has no method {method}; {remedy}")
    return cast(Arbiter[Any], found)


@dataclass
class _Recording(CountingArbiter[Hashable]):
    distances: dict[tuple[Hashable, Hashable], Number] = field(default_factory=dict)

    def distance(self, a: Hashable, b: Hashable, /) -> Number:
        answer = self.distances[a, b] = super().distance(a, b)
        return answer


def ask(
    arbiter: Arbiter[Any],
    sample: Sequence[Hashable],
    representatives: Sequence[Hashable],
    thresholds: Sequence[Number],
) -> tuple[NDArray[np.float64], dict[str, int]]:
    """Rounded distances, with a row for each member of the sample; and the queries by kind."""
    asked = _Recording(arbiter)
    labels = label_sample(asked, sample, representatives, thresholds).labels
    for (r, u), answer in asked.distances.items():
        if round_down(answer, thresholds) != labels[r][u]:
            warnings.warn(
                f"the arbiter put {r!r} and {u!r} at distance {answer}, but its other answers "
                f"round that pair down to {labels[r][u]}; the guarantee needs consistent answers",
                InconsistentArbiterWarning,
                stacklevel=3,
            )
            break
    table = np.array([[labels[r][u] for r in representatives] for u in sample], np.float64)
    return table, {
        "real": asked.real_queries,
        "triplet": asked.triplet_queries,
        "quad": asked.quad_queries,
    }
