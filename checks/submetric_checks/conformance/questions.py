"""The protocol's questions as methods, for an implementation in Python to call."""

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any, cast

import numpy as np

from submetric_checks.conformance.protocol import Ask
from submetric_spec.logic import Number


class Questions:
    """Each method asks one of the protocol's questions, and returns its answer.

    The first three make it an `Arbiter`, and the next three are those of a `RelaxedArbiter`.
    """

    def __init__(self, ask: Ask) -> None:
        self._ask = ask

    def distance(self, a: int, b: int, /) -> float:
        return self.estimate(a, b)

    def is_closer(self, a: int, b: int, c: int, /) -> bool:
        return self.compare(a, b, c) == 1

    def is_closer_pair(self, a: int, b: int, x: int, y: int, /) -> bool:
        return self.compare_pairs(a, b, x, y) == 1

    def estimate(self, a: int, b: int, /) -> float:
        return cast(float, self._put("real", of=[a, b]))

    def compare(self, a: int, b: int, c: int, /) -> int:
        return cast(int, self._put("triplet", of=[a, b, c]))

    def compare_pairs(self, a: int, b: int, x: int, y: int, /) -> int:
        return cast(int, self._put("quad", of=[a, b, x, y]))

    def draw(self, count: int, group: int | None = None) -> list[int]:
        return list(self._put("draw", count=count, **({} if group is None else {"group": group})))

    def oracle(self, u: int, v: int, /) -> float:
        return cast(float, self._put("oracle", of=[u, v]))

    def sample_size(self, epsilon: Number, delta: Number) -> int:
        return cast(int, self._put("sample_size", epsilon=epsilon, delta=delta))

    def learn_threshold(self, threshold: Number, epsilon: Number, delta: Number) -> list[int]:
        return list(self._put("learn_threshold", threshold=threshold, epsilon=epsilon, delta=delta))

    def learn_representative(
        self, representative: int, epsilon: Number, delta: Number
    ) -> list[list[float]]:
        fields = {"representative": representative, "epsilon": epsilon, "delta": delta}
        return [list(row) for row in self._put("learn_representative", **fields)]

    def train(
        self,
        representative: int,
        threshold: Number,
        epsilon: Number,
        delta: Number,
        examples: Iterable[tuple[int, int]],
    ) -> list[int]:
        target = {"representative": representative, "threshold": threshold}
        return list(
            self._put("train", **target, epsilon=epsilon, delta=delta, examples=[*examples])
        )

    def _put(self, kind: str, **fields: object) -> Any:
        return self._ask({"ask": kind, **as_json(fields)})


def as_json(value: object) -> Any:
    """A copy in which fractions are numbers, and arrays, tuples and dicts by individual are lists.

    >>> from fractions import Fraction
    >>> as_json({"labels": {1: Fraction(1, 4), 0: np.int8(0)}})
    {'labels': [0, 0.25]}
    """
    if type(value) in (int, float, bool):
        return value
    if isinstance(value, list | tuple | range):
        return [as_json(item) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return as_json(value.tolist())
    if isinstance(value, dict):
        if value and set(value) == set(range(len(value))):
            return [as_json(value[u]) for u in range(len(value))]
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    return value
