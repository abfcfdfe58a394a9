"""Relaxed arbiters, who cannot order near-ties or give exact numbers. Ilvento, section 7."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Generic, Protocol

from numpy.random import Generator

from submetric._answers import as_distance, is_among
from submetric._arguments import is_finite, require_method, require_precision
from submetric.arbiters import InconsistentArbiterWarning, T_contra
from submetric_spec.ilvento.relaxed_arbiters import CLOSER, FARTHER, TOO_CLOSE
from submetric_spec.logic import Distance, Number, T, absolute, either

__all__ = ["CLOSER", "FARTHER", "TOO_CLOSE", "RelaxedArbiter", "SimulatedArbiter"]

#: Simulated noise comes in steps of alpha_h / _STEPS, and stops one step short of alpha_h.
_STEPS = 1024


class RelaxedArbiter(Protocol[T_contra]):
    """Its methods have their own names, so that an exact algorithm cannot take -1 for a yes."""

    @property
    def alpha_l(self) -> Number:
        """Distances that differ by this much or less are always too close to call."""

    @property
    def alpha_h(self) -> Number:
        """Distances that differ by this much or more never are. It also bounds the noise."""

    def estimate(self, a: T_contra, b: T_contra, /) -> Number:
        """How far apart are `a` and `b`, give or take less than alpha_h? Definition 19."""

    def compare(self, a: T_contra, b: T_contra, c: T_contra, /) -> int:
        """Is `b` CLOSER to `a` (1) than `c` is, FARTHER (0), or TOO_CLOSE (-1)? Definition 20."""

    def compare_pairs(self, a: T_contra, b: T_contra, x: T_contra, y: T_contra, /) -> int:
        """The same, for `a` and `b` against `x` and `y`. Definition 21."""


@dataclass(frozen=True)
class SimulatedArbiter(Generic[T]):
    """A relaxed arbiter who knows the metric. Four kinds are ready made below.

    The grey zone is where two distances differ by more than `alpha_l` but less than `alpha_h`.
    There, `is_unsure(a, b, x, y)` says whether the comparison is too close to call. `noise(a, b)`
    is added to a distance, and must be smaller than `alpha_h` either way.

    >>> arbiter = SimulatedArbiter.never_unsure(lambda a, b: abs(a - b) / 8, 0.125, 0.375)
    >>> [arbiter.compare(0, b, 4) for b in (2, 3, 5, 6)], arbiter.estimate(0, 4)
    ([1, -1, -1, 0], 0.5)
    """

    metric: Distance[T] = field(repr=False)
    alpha_l: Number
    alpha_h: Number
    is_unsure: Callable[[T, T, T, T], bool] = field(repr=False)
    noise: Callable[[T, T], Number] = field(default=lambda a, b: 0, repr=False)

    def __post_init__(self) -> None:
        require_method("metric", self.metric, "__call__", "see Pseudometric.from_matrix")
        require_precision(self.alpha_l, self.alpha_h)

    def estimate(self, a: T, b: T, /) -> Number:
        return as_distance(self.metric(a, b), a, b) + self.noise(a, b)

    def compare(self, a: T, b: T, c: T, /) -> int:
        return self.compare_pairs(a, b, a, c)

    def compare_pairs(self, a: T, b: T, x: T, y: T, /) -> int:
        first, second = as_distance(self.metric(a, b), a, b), as_distance(self.metric(x, y), x, y)
        gap = absolute(first - second)
        if gap <= self.alpha_l or (gap < self.alpha_h and self.is_unsure(a, b, x, y)):
            return TOO_CLOSE
        return CLOSER if first < second else FARTHER

    @staticmethod
    def always_unsure(
        metric: Distance[T], alpha_l: Number, alpha_h: Number
    ) -> "SimulatedArbiter[T]":
        """Calls the whole grey zone too close. It has no noise."""
        return SimulatedArbiter(metric, alpha_l, alpha_h, lambda *query: True)

    @staticmethod
    def never_unsure(
        metric: Distance[T], alpha_l: Number, alpha_h: Number
    ) -> "SimulatedArbiter[T]":
        """Answers the whole grey zone truly. It has no noise."""
        return SimulatedArbiter(metric, alpha_l, alpha_h, lambda *query: False)

    @staticmethod
    def random(
        metric: Distance[T], alpha_l: Number, alpha_h: Number, rng: Generator
    ) -> "SimulatedArbiter[T]":
        """Tosses a coin in the grey zone, and has uniform noise. It remembers both."""
        require_method("rng", rng, "integers", "give numpy.random.default_rng(seed)")
        coin = cache(lambda pairs: bool(rng.integers(2)))
        share = cache(lambda pair: Fraction(int(rng.integers(1 - _STEPS, _STEPS)), _STEPS))
        return SimulatedArbiter(
            metric,
            alpha_l,
            alpha_h,
            lambda a, b, x, y: coin(frozenset([frozenset([a, b]), frozenset([x, y])])),
            lambda a, b: alpha_h * share(frozenset([a, b])),
        )

    @staticmethod
    def adversarial(metric: Distance[T], alpha_l: Number, alpha_h: Number) -> "SimulatedArbiter[T]":
        """Has nearly the largest noise, up and down in alternate bands of width `alpha_h`.

        In the grey zone it is unsure exactly when giving both the same label would add to that
        noise. Elsewhere it answers, which costs another real query.
        """

        def direction(distance: Number) -> int:
            return 1 if distance // alpha_h % 2 else -1

        def is_unsure(a: T, b: T, x: T, y: T) -> bool:
            nearer, farther = sorted([metric(a, b), metric(x, y)])
            return direction(nearer) < 0 or direction(farther) > 0

        def noise(a: T, b: T) -> Number:
            return alpha_h * Fraction(_STEPS - 1, _STEPS) * direction(metric(a, b))

        return SimulatedArbiter(metric, alpha_l, alpha_h, is_unsure, noise)


def ask_estimate(arbiter: RelaxedArbiter[T], a: T, b: T) -> Number:
    """A real query, clamped to [0, 1], where every distance lies."""
    answer = arbiter.estimate(a, b)
    if not is_finite(answer):
        raise ValueError(f"the arbiter put {a!r} and {b!r} at {answer!r}, which is not a distance")
    if (answer < -arbiter.alpha_h) | (answer > 1 + arbiter.alpha_h):
        warn_of_contradiction(
            f"the arbiter put {a!r} and {b!r} at distance {answer}, more than alpha_h outside "
            "[0, 1]; scale distances to [0, 1]"
        )
    return either(answer < 0, 0, either(answer > 1, 1, answer))


def require_comparison(answer: int, first: tuple[T, T], second: tuple[T, T]) -> None:
    if not is_among(answer, (CLOSER, FARTHER, TOO_CLOSE)):
        raise ValueError(
            f"the arbiter answered {answer!r} when asked whether {first!r} is closer than "
            f"{second!r}; it must say 1 for closer, 0 for farther or -1 for too close to call"
        )


def warn_of_contradiction(what: str) -> None:
    message = f"{what}. The bound on the error does not apply"
    warnings.warn(message, InconsistentArbiterWarning, stacklevel=2)
