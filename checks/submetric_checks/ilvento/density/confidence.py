"""The confidence bounds of Definitions 6, 7 and 8: the exact probability that each misses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from itertools import product
from math import comb, log, prod, sqrt
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from submetric.confidence import Interval, estimate_density, estimate_diffusion, estimate_net_weight
from submetric_checks.engines.kit import Edit, Exhaust, Mutant, Stated, Trials, Verdict, checks
from submetric_checks.ilvento.instances.populations import Population, on_a_line
from submetric_spec.ilvento.density import DEF_7, DEF_8, ball_weight, weight_of, weight_of_pairs
from submetric_spec.ilvento.nets import DEF_6, is_net
from submetric_spec.logic import Number

Table: TypeAlias = NDArray[np.float64]
Estimator: TypeAlias = Callable[..., Interval]
#: How many draws fell on each point.
Counts: TypeAlias = tuple[int, ...]

# Rounding down to eighths takes 5/16 to 1/4, so that a far pair looks near, and 7/16 to 3/8.
_RADIUS, _ZETA, _B, _STEP = 1 / 4, 13 / 32, Fraction(1, 2), 1 / 8
_DELTAS = (Fraction(1, 20), Fraction(1, 4))


@dataclass(frozen=True)
class _Estimation:
    """An estimator, run on draws from a few points of a line, and the value that it should bound.

    `table` turns the positions of the draws into the distances that the estimator takes.
    """

    estimate: Estimator
    table: Callable[[Table], Table]
    truth: Callable[[Population], Number]
    gap: float

    def interval(self, counts: Counts, alpha: float, delta: Number) -> Interval:
        exact = self.table(np.repeat(self._positions(len(counts)), counts))
        return self.estimate(exact // alpha * alpha if alpha else exact, alpha=alpha, delta=delta)

    def covers(self, sizes: tuple[int, int]) -> Trials:
        interval = cache(self.interval)

        def judge(case: tuple[int, Counts, float, Number]) -> Verdict:
            size, weights, alpha, delta = case
            truth = self.truth(on_a_line(self._positions(len(weights)), weights))
            ways = sum(
                _orders(counts) * prod(map(pow, weights, counts))
                for counts in _splits(size, len(weights))
                if truth not in interval(counts, alpha, delta)
            )
            miss = Fraction(ways, sum(weights) ** size)
            shown = {"draws": size, "weights": weights, "alpha": alpha, "delta": delta}
            return Verdict(miss <= delta, **shown, truth=truth, probability_of_a_miss=miss)

        def cases(most: int) -> Iterator[tuple[int, Counts, float, Number]]:
            two = product(sorted({2, 3, 7, most // 2, most}), _splits(20, 2))
            three = product([most // 4], _splits(7, 3))
            for (size, weights), alpha, delta in product([*two, *three], (0, _STEP), _DELTAS):
                yield size, weights, alpha, delta

        domain = (
            "every sample of five sizes up to {} from two points with weights in twentieths, and "
            "of a quarter as many from three in sevenths; exact and rounded, at delta 1/20 and 1/4"
        )
        return [Exhaust(judge, cases, domain, sizes)]

    def is_narrow(self, samples: Sequence[Counts], observations: int, delta: float) -> Trials:
        """Without this, an estimator that always gives the interval from 0 to 1 would pass."""
        widest = 2 * sqrt(log(2 / delta) / (2 * observations))
        found = {counts: self.interval(counts, 0, 0.05) for counts in samples}
        widths = {
            f"at most {widest:.3f} wide on clusters of {counts}": bounds.upper - bounds.lower
            for counts, bounds in found.items()
        }
        return [Stated({name: width <= widest for name, width in widths.items()})]

    def on_the_boundary(self, gap: float) -> Stated:
        estimation, counts = replace(self, gap=gap), (280, 120)
        truth = self.truth(on_a_line(estimation._positions(2), counts))
        return Stated(
            {
                f"it holds {truth} for two clusters exactly {gap} apart, at alpha = {alpha}": (
                    truth in estimation.interval(counts, alpha, 0.05)
                )
                for alpha in (0, _STEP)
            }
        )

    def _positions(self, count: int) -> list[float]:
        return [0, self.gap, self.gap + _RADIUS][:count]


def _to_both_ends(positions: Table) -> Table:
    return np.stack([1 - positions, positions], axis=1)


def _between(positions: Table) -> Table:
    return abs(positions - positions[:, None])


def _splits(total: int, parts: int) -> Iterator[Counts]:
    for first in product(range(total + 1), repeat=parts - 1):
        if sum(first) <= total:
            yield (*first, total - sum(first))


def _orders(counts: Counts) -> int:
    return prod(comb(sum(counts[index:]), count) for index, count in enumerate(counts))


_SAMPLES = [(320, 80), (40, 360), (400, 0)]
_OPEN = "leaves out the boundary"
_IGNORES_ROUNDING = "takes rounded distances as exact"


@checks(
    DEF_6,
    Mutant("gives each end all of delta", estimate=Edit("delta) / 2", "delta)")),
    Mutant(_IGNORES_ROUNDING, estimate=Edit("nearest + float(alpha)", "nearest")),
    Mutant(_OPEN, estimate=Edit("nearest <=", "nearest <")),
    Mutant("is far too careful", estimate=Edit("delta) / 2", "delta) / 200")),
)
def bounds_the_covered_weight_from_a_sample(estimate: Estimator = estimate_net_weight) -> Trials:
    """The representatives are at 1, which is too far from every point to cover it, and at 0."""

    def truth(case: Population) -> Number:
        return weight_of(case.distribution, lambda v: is_net(case.metric, "a", [v], _RADIUS))

    estimation = _Estimation(partial(estimate, gamma=_RADIUS), _to_both_ends, truth, gap=5 / 16)
    return [
        *estimation.covers((40, 160)),
        *estimation.is_narrow(_SAMPLES, 400, 0.05),
        estimation.on_the_boundary(_RADIUS),
    ]


@checks(
    DEF_7,
    Mutant(
        "takes each draw's share of neighbours at face value",
        estimate=Edit(
            "return _binomial(surely, possibly",
            "return _binomial(fewest >= enough * (size - 1), most >= enough * (size - 1)",
        ),
    ),
    Mutant(_IGNORES_ROUNDING, estimate=Edit("others + float(alpha)", "others")),
    Mutant(_OPEN, estimate=Edit("(others <=", "(others <")),
    Mutant("is far too careful", estimate=Edit("delta) / 4", "delta) / 400")),
)
def bounds_the_largest_a_from_a_sample(estimate: Estimator = estimate_density) -> Trials:
    def truth(case: Population) -> Number:
        distribution = case.distribution
        return weight_of(
            distribution, lambda u: ball_weight(case.metric, distribution, u, _RADIUS) >= _B
        )

    estimation = _Estimation(partial(estimate, gamma=_RADIUS, b=_B), _between, truth, gap=5 / 16)
    return [
        *estimation.covers((40, 160)),
        *estimation.is_narrow([(280, 120), *_SAMPLES], 400, 0.025),
        estimation.on_the_boundary(_RADIUS),
    ]


@checks(
    DEF_8,
    Mutant("takes all pairs as independent", estimate=Edit("len(others) // 2", "others.size // 2")),
    Mutant(_IGNORES_ROUNDING, estimate=Edit("others + float(alpha)", "others")),
    Mutant(_OPEN, estimate=Edit("alpha)) >=", "alpha)) >")),
    Mutant("is far too careful", estimate=Edit("len(others) // 2", "len(others) // 3")),
)
def bounds_the_largest_p_from_a_sample(estimate: Estimator = estimate_diffusion) -> Trials:
    def truth(case: Population) -> Number:
        return weight_of_pairs(case.distribution, lambda u, v: case.metric(u, v) >= _ZETA)

    estimation = _Estimation(partial(estimate, zeta=_ZETA), _between, truth, gap=7 / 16)
    return [
        *estimation.covers((40, 160)),
        *estimation.is_narrow([(200, 200), *_SAMPLES], 200, 0.05),
        estimation.on_the_boundary(_ZETA),
    ]
