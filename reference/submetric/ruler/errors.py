"""How an arbiter errs, and a simulated one who errs in just that way."""

from dataclasses import dataclass
from typing import Generic

from numpy.random import Generator

from submetric._answers import as_distance
from submetric._arguments import require_method, require_unit_interval
from submetric_spec.logic import Distance, Number, T

_LEAST_NOISE = 1e-4  # below it, a number's likelihood underflows at every point of the grid


@dataclass(frozen=True)
class Errors:
    """The arbiter perceives each distance with a normal error of deviation `noise`, and then
    reverses the share `flip` of its comparisons, afresh at each question. It calls a comparison
    too close only if the perceived distances differ by at most `tie`.
    """

    flip: float = 0
    noise: float = 0
    tie: float = 0.1

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            require_unit_interval(name, value)
        if self.flip >= 0.5:
            raise ValueError(f"flip must be below 0.5, where answers say nothing, not {self.flip}")
        if 0 < self.noise < _LEAST_NOISE:
            raise ValueError(f"noise must be 0, or at least {_LEAST_NOISE}, not {self.noise}")


class NoisyArbiter(Generic[T]):
    """Answers from a known metric, with the errors that `Errors` describes. It is never unsure.

    >>> import numpy as np
    >>> arbiter = NoisyArbiter(lambda a, b: abs(a - b) / 8, np.random.default_rng(0), flip=0.25)
    >>> arbiter.distance(0, 4), 700 < sum(arbiter.is_closer(0, 1, 2) for _ in range(1000)) < 800
    (0.5, True)
    """

    def __init__(
        self, metric: Distance[T], rng: Generator, flip: float = 0, noise: float = 0
    ) -> None:
        require_method("metric", metric, "__call__", "see Pseudometric.from_matrix")
        require_method("rng", rng, "normal", "give numpy.random.default_rng(seed)")
        self.metric, self.errors, self._rng = metric, Errors(flip, noise), rng

    def distance(self, a: T, b: T, /) -> Number:
        return min(1.0, max(0.0, self._perceive(a, b)))

    def is_closer(self, a: T, b: T, c: T, /) -> bool:
        return self.is_closer_pair(a, b, a, c)

    def is_closer_pair(self, a: T, b: T, x: T, y: T, /) -> bool:
        is_closer = self._perceive(a, b) < self._perceive(x, y)
        return is_closer != (self._rng.random() < self.errors.flip)

    def _perceive(self, a: T, b: T) -> float:
        return float(as_distance(self.metric(a, b), a, b)) + self._rng.normal(0, self.errors.noise)
