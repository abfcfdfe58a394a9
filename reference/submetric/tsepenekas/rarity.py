"""Rare elements of a finite distribution, found exactly."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from submetric._answers import checked
from submetric._arguments import exact_chance, require_function, require_nonnegative
from submetric.ilvento.distributions import exact_distribution
from submetric_spec.logic import Distance, Number, T


def rare_elements(
    metric: Distance[T],
    individuals: Iterable[T],
    epsilon: Number,
    delta: Number,
    *,
    weights: Mapping[T, Number] | None = None,
) -> dict[T, Fraction]:
    """Each element whose `epsilon`-ball has probability below `delta`, with its own probability.

    Tsepenekas and Brugere, Section 1.2. Draws are uniform, or in proportion to `weights`. A float
    weight or `delta` is read as the decimal that it prints as.

    >>> rare_elements(lambda u, v: abs(u - v), [0, 1, 2, 9], epsilon=1, delta=0.5)
    {9: Fraction(1, 4)}
    """
    require_function("metric", metric, "two individuals")
    require_nonnegative("epsilon", epsilon)
    delta = exact_chance("delta", delta)
    metric = checked("the metric", metric)
    mass = exact_distribution(individuals, weights)
    return {
        x: mass[x] for x in mass if sum(mass[z] for z in mass if metric(x, z) <= epsilon) < delta
    }


def rare_mass(
    metric: Distance[T],
    individuals: Iterable[T],
    epsilon: Number,
    delta: Number,
    *,
    weights: Mapping[T, Number] | None = None,
) -> Fraction:
    """p(epsilon, delta): the probability of drawing a rare element. It takes quadratic time.

    For data with repeats, give a `collections.Counter` of them as `individuals` and as `weights`.

    >>> rare_mass(lambda u, v: abs(u - v), [0, 1, 2, 9], epsilon=1, delta=0.75)
    Fraction(3, 4)
    """
    rare = rare_elements(metric, individuals, epsilon, delta, weights=weights)
    return sum(rare.values(), Fraction(0))
