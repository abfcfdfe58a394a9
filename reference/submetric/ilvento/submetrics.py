"""Measuring a submetric against its metric, and removing its additive error."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import product

from submetric._answers import checked, refusing_nan
from submetric._arguments import distinct, is_finite, require_unit_interval
from submetric_spec.logic import Distance, Number, T


def subtract_alpha(submetric: Distance[T], alpha: Number) -> Distance[T]:
    """Turn an alpha-submetric into one that never overestimates.

    Ilvento, Proposition 9. The result need not obey the triangle inequality, and can then allow
    only constant classifiers: here 0 and 2 are apart, yet each must be treated exactly like 1.

    >>> safe = subtract_alpha(lambda u, v: abs(u - v) / 4, 0.25)
    >>> safe(0, 1), safe(1, 2), safe(0, 2)
    (0, 0, 0.25)
    """
    if not (is_finite(alpha) and alpha >= 0):  # a relaxed arbiter's error bound may exceed 1
        raise ValueError(f"alpha must be a number, 0 or more, not {alpha!r}")
    submetric = refusing_nan(submetric)
    return lambda u, v: max(0, submetric(u, v) - alpha)


def largest_overestimate(
    submetric: Distance[T], metric: Distance[T], individuals: Iterable[T]
) -> Number:
    """The least alpha for which `submetric` is an alpha-submetric. Ilvento, Definition 4.

    >>> largest_overestimate(lambda u, v: abs(u - v) / 2, lambda u, v: abs(u - v) / 4, [0, 1, 2])
    0.5
    """
    submetric, metric = (checked("the distance", d, signed=True) for d in (submetric, metric))
    pairs = product(distinct("individuals", individuals), repeat=2)
    return max(0, max(submetric(u, v) - metric(u, v) for u, v in pairs))


def largest_contraction(
    submetric: Distance[T], metric: Distance[T], individuals: Iterable[T]
) -> Number:
    """The most that any pair loses. With D_r as `metric`, it is c_max of Ilvento, Definition 13.

    >>> largest_contraction(lambda u, v: 0, lambda u, v: abs(u - v) / 4, [0, 1, 2])
    0.5
    """
    return largest_overestimate(metric, submetric, individuals)


def nontriviality(
    submetric: Distance[T],
    metric: Distance[T],
    individuals: Iterable[T],
    fraction: Number,
    *,
    weights: Mapping[T, Number] | None = None,
) -> Number:
    """The probability that two independent draws keep at least `fraction` of their distance.

    The largest beta of Ilvento, Definition 5. Draws are uniform, or in proportion to `weights`.
    Pairs at distance 0 count as kept, so even the zero submetric scores 1/N.

    >>> nontriviality(lambda u, v: 0, lambda u, v: abs(u - v) / 4, [0, 1, 2], 0.5)
    Fraction(1, 3)
    """
    require_unit_interval("fraction", fraction)
    everyone = distinct("individuals", individuals)
    weight = {u: 1 if weights is None else weights[u] for u in everyone}
    if not all(w >= 0 for w in weight.values()) or not any(weight.values()):
        raise ValueError("weights must be at least 0, and not all 0")
    submetric, metric = (checked("the distance", d, signed=True) for d in (submetric, metric))
    kept = sum(
        weight[u] * weight[v]
        for u, v in product(everyone, repeat=2)
        if submetric(u, v) >= fraction * metric(u, v)
    )
    return Fraction(1) * kept / sum(weight.values()) ** 2
