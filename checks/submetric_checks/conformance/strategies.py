"""Hypothesis strategies for pseudometrics and arbiters, in exact fractions."""

from fractions import Fraction
from functools import cache
from itertools import combinations, cycle

from hypothesis import strategies as st

from submetric import ExactArbiter, Pseudometric, SimulatedArbiter
from submetric_spec.logic import Number, T

#: Noise comes in steps of alpha_h / _STEPS, and stops one step short of alpha_h.
_STEPS = 1024


def pseudometrics(*, min_size: int = 1, max_size: int = 8) -> st.SearchStrategy[Pseudometric[int]]:
    """Pseudometrics on 0 to N - 1, with values in [0, 1]. Ties and distances of 0 are common.

    Distances are multiples of 2^-20, so `matrix()` gives them as floats exactly. An example shrinks
    towards few individuals on a line, with round distances.
    """
    if not 1 <= min_size <= max_size:
        raise ValueError(f"1 <= min_size <= max_size must hold, not {min_size} and {max_size}")
    return _pseudometrics(min_size, max_size)


@st.composite
def _pseudometrics(draw: st.DrawFn, min_size: int, max_size: int) -> Pseudometric[int]:
    size, steps = draw(st.integers(min_size, max_size)), draw(st.sampled_from([2, 8, 64, 2**20]))
    # The largest difference of coordinates. With N of them, that can be any pseudometric.
    axes = draw(st.sampled_from([1, 2, min(size, 12)]))
    point = st.lists(st.integers(0, steps), min_size=axes, max_size=axes)
    at = draw(st.lists(point, min_size=size, max_size=size))
    rows = [[Fraction(0)] * size for _ in at]
    for u, v in combinations(range(size), 2):
        apart = max(abs(x - y) for x, y in zip(at[u], at[v], strict=True))
        rows[u][v] = rows[v][u] = Fraction(apart, steps)
    return Pseudometric(tuple(range(size)), _Table(rows))


class _Table:
    """Distances that a failing example prints in full."""

    def __init__(self, rows: list[list[Fraction]]) -> None:
        self._rows = rows

    def __call__(self, u: int, v: int) -> Fraction:
        return self._rows[u][v]

    def __repr__(self) -> str:
        return "[" + ", ".join("[" + ", ".join(map(str, row)) + "]" for row in self._rows) + "]"


def exact_arbiters(
    metrics: st.SearchStrategy[Pseudometric[T]],
) -> st.SearchStrategy[tuple[Pseudometric[T], ExactArbiter[T]]]:
    """Pairs of a metric, and the arbiter who answers truly from it."""
    return _strategy(metrics).map(lambda metric: (metric, ExactArbiter(metric)))


def relaxed_arbiters(
    metrics: st.SearchStrategy[Pseudometric[T]],
) -> st.SearchStrategy[tuple[Pseudometric[T], SimulatedArbiter[T]]]:
    """Pairs of a metric, and a legal relaxed arbiter for it, who repeats an answer if asked again.

    Hypothesis chooses alpha_l, alpha_h, the noise, which is often the largest allowed, and the
    answers in the grey zone.
    """
    return _strategy(metrics).flatmap(_with_relaxed_arbiter)


def _strategy(metrics: st.SearchStrategy[Pseudometric[T]]) -> st.SearchStrategy[Pseudometric[T]]:
    if not isinstance(metrics, st.SearchStrategy):
        raise TypeError("metrics must be a strategy, such as pseudometrics() or just(metric)")
    return metrics


@st.composite
def _with_relaxed_arbiter(
    draw: st.DrawFn, metric: Pseudometric[T]
) -> tuple[Pseudometric[T], SimulatedArbiter[T]]:
    alpha_h = Fraction(1, draw(st.sampled_from([8, 4, 16, 32, 64])))
    alpha_l = alpha_h * Fraction(draw(st.sampled_from([2, 0, 1, 3])), 4)
    step = st.sampled_from([0, _STEPS - 1, 1 - _STEPS]) | st.integers(1 - _STEPS, _STEPS - 1)
    steps = cycle(draw(st.lists(step, min_size=1)))
    coins = cycle(draw(st.lists(st.booleans(), min_size=1)))
    share = cache(lambda pair: Fraction(next(steps), _STEPS))
    coin = cache(lambda pairs: next(coins))

    def is_unsure(a: T, b: T, x: T, y: T) -> bool:
        return coin(frozenset([frozenset([a, b]), frozenset([x, y])]))

    def noise(a: T, b: T) -> Number:
        return alpha_h * share(frozenset([a, b]))

    return metric, SimulatedArbiter(metric, alpha_l, alpha_h, is_unsure, noise)
