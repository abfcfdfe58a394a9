"""The exact probability that an estimate is wrong, over two finite distributions."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import product
from typing import Any

from submetric._answers import checked
from submetric._arguments import distinct, require_function, require_nonnegative
from submetric.ilvento.distributions import exact_distribution
from submetric_spec.logic import Number, T, absolute
from submetric_spec.tsepenekas.groups import Across, U


def error_chance(
    estimate: Across[T, U],
    truth: Across[T, U],
    first: Iterable[T],
    second: Iterable[U],
    epsilon: Number,
    *,
    weights: Mapping[Any, Number] | None = None,
) -> Fraction:
    """The probability that the estimate is off by over `epsilon`, for a draw from each group.

    Tsepenekas and Brugere, Section 1.1: the goal is that this be at most delta. Draws are
    independent, and uniform or in proportion to `weights`. An estimate of NaN counts as off.

    >>> first, second = [("a", 0), ("a", 1)], [("b", 0), ("b", 1)]
    >>> error_chance(lambda u, v: 0, lambda u, v: u[1] + v[1], first, second, epsilon=1)
    Fraction(1, 4)
    """
    require_function("estimate", estimate, "one member of each group")
    require_function("truth", truth, "one member of each group")
    require_nonnegative("epsilon", epsilon)
    truth = checked("truth", truth)
    left = exact_distribution(distinct("first", first), weights)
    right = exact_distribution(distinct("second", second), weights)
    wrong = (
        left[u] * right[v]
        for u, v in product(left, right)
        if not absolute(estimate(u, v) - truth(u, v)) <= epsilon
    )
    return sum(wrong, Fraction(0))
