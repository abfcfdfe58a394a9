"""Density and diffusion of a finite distribution, under a known metric."""

from collections.abc import Iterable, Mapping
from itertools import product

from submetric._answers import checked
from submetric._arguments import exact_chance, require_unit_interval
from submetric.ilvento.distributions import exact_distribution
from submetric_spec.logic import Distance, Number, T


def dense_weight(
    metric: Distance[T],
    individuals: Iterable[T],
    gamma: Number,
    b: Number,
    *,
    weights: Mapping[T, Number] | None = None,
) -> Number:
    """The probability that a draw has weight at least `b` within `gamma` of it, its own included.

    The largest a of Ilvento, Definition 7. Draws are uniform, or in proportion to `weights`.

    >>> dense_weight(lambda u, v: abs(u - v) / 8, [0, 1, 2, 8], gamma=0.125, b=0.5)
    Fraction(3, 4)
    """
    require_unit_interval("gamma", gamma)
    enough = exact_chance("b", b)
    weight = exact_distribution(individuals, weights)
    metric = checked("the metric", metric)
    nearby = {u: sum(weight[v] for v in weight if metric(u, v) <= gamma) for u in weight}
    return sum(weight[u] for u in weight if nearby[u] >= enough)


def diffuse_weight(
    metric: Distance[T],
    individuals: Iterable[T],
    zeta: Number,
    *,
    weights: Mapping[T, Number] | None = None,
) -> Number:
    """The probability that two independent draws are at least `zeta` apart.

    The largest p of Ilvento, Definition 8. Draws are uniform, or in proportion to `weights`. `zeta`
    may exceed 1, as 2 gamma / (1 - c) often does, and then the probability is 0.

    >>> diffuse_weight(lambda u, v: abs(u - v) / 8, [0, 1, 2, 8], zeta=0.75)
    Fraction(3, 8)
    """
    if not zeta >= 0:
        raise ValueError(f"zeta must be at least 0, not {zeta!r}")
    weight = exact_distribution(individuals, weights)
    metric = checked("the metric", metric)
    pairs = product(weight, repeat=2)
    return sum(weight[u] * weight[v] for u, v in pairs if metric(u, v) >= zeta)
