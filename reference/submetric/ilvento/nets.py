"""How well a set of representatives covers a finite distribution, under a known metric."""

from collections.abc import Iterable, Mapping

from submetric._answers import checked
from submetric._arguments import distinct, require_unit_interval
from submetric.ilvento.distributions import exact_distribution
from submetric_spec.logic import Distance, Number, T


def net_radius(
    metric: Distance[T], individuals: Iterable[T], representatives: Iterable[T]
) -> Number:
    """The least gamma for which the representatives are a gamma-net for all the individuals.

    Ilvento, Definition 6, repaired. By Lemma 4, D_R then loses at most 2 gamma at any pair.

    >>> net_radius(lambda u, v: abs(u - v) / 8, range(9), [1, 6])
    0.25
    """
    chosen = distinct("representatives", representatives)
    metric = checked("the metric", metric)
    return max(min(metric(r, v) for r in chosen) for v in distinct("individuals", individuals))


def net_weight(
    metric: Distance[T],
    individuals: Iterable[T],
    representatives: Iterable[T],
    gamma: Number,
    *,
    weights: Mapping[T, Number] | None = None,
) -> Number:
    """The probability that a draw is within `gamma` of a representative.

    The largest w of Ilvento, Lemma 5. Draws are uniform, or in proportion to `weights`.

    >>> net_weight(lambda u, v: abs(u - v) / 8, range(9), [1, 6], gamma=0.125)
    Fraction(2, 3)
    """
    require_unit_interval("gamma", gamma)
    weight = exact_distribution(individuals, weights)
    chosen = distinct("representatives", representatives)
    metric = checked("the metric", metric)
    return sum(weight[v] for v in weight if any(metric(r, v) <= gamma for r in chosen))
