"""Net weight, density and diffusion, with confidence bounds, from a labelled sample.

The sample must be independent draws from the distribution, repeats included, and the parameters
must be fixed before it is seen. Each entry of a table is a true distance, rounded down by at most
`alpha`. Each interval contains the true value with probability at least 1 - `delta`, at every
sample size. Distances are compared to 12 decimal places, so that 0.7 + 0.1 reaches 0.8.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from submetric._arguments import exact_chance, require_unit_interval
from submetric_spec.logic import Number

__all__ = ["Interval", "estimate_density", "estimate_diffusion", "estimate_net_weight"]


@dataclass(frozen=True)
class Interval:
    """Confidence bounds on a probability. Ilvento's lemmas take the lower one.

    >>> 0.5 in Interval(0.25, 0.75)
    True
    """

    lower: float
    upper: float

    def __contains__(self, value: Number) -> bool:
        return self.lower <= value <= self.upper


def estimate_net_weight(
    labels: ArrayLike, gamma: Number, *, alpha: Number = 0, delta: Number = 0.05
) -> Interval:
    """Bounds on Lemma 5's w, the probability that a draw is within `gamma` of a representative.

    `labels` has a row for each draw and a column for each representative. The representatives
    must be chosen without looking at these draws. The bounds are Clopper and Pearson's.

    >>> w = estimate_net_weight([[0.1, 0.9]] * 80 + [[0.5, 0.5]] * 20, gamma=0.25)
    >>> f"{w.lower:.2f} to {w.upper:.2f}"
    '0.71 to 0.87'
    """
    require_unit_interval("gamma", gamma)
    risk = _risk(alpha, delta) / 2
    nearest = _table("labels", labels).min(axis=1)
    surely = _rounded(nearest + float(alpha)) <= _rounded(gamma)
    possibly = nearest <= _rounded(gamma)
    return _binomial(surely, possibly, risk)


def estimate_density(
    distances: ArrayLike, gamma: Number, b: Number, *, alpha: Number = 0, delta: Number = 0.05
) -> Interval:
    """Bounds on the largest a for which the metric is (`gamma`, a, `b`)-dense: Definition 7.

    `distances` is the square table of the draws. Whether a draw is dense is itself unknown, so half
    of `delta` goes to a binomial test of each draw's neighbours, and half to the share that pass.
    Draws whose neighbourhood weighs about `b` stay undecided, and keep the interval wide.

    >>> points = np.repeat([0, 0.5, 1], [240, 50, 10])
    >>> a = estimate_density(abs(points - points[:, None]), gamma=0.25, b=0.5)
    >>> f"{a.lower:.2f} to {a.upper:.2f}"
    '0.74 to 0.85'
    """
    from scipy.special import bdtr, bdtrc  # slow to import; at most k successes, and more than k

    require_unit_interval("gamma", gamma)
    enough, risk = float(exact_chance("b", b)), _risk(alpha, delta) / 4
    others = _between_draws(distances)
    size = len(others)
    fewest = (_rounded(others + float(alpha)) <= _rounded(gamma)).sum(axis=1)
    most = (others <= _rounded(gamma)).sum(axis=1)
    # Given one draw, the others are independent. The tests are not, so they share the risk.
    surely = bdtrc(fewest - 1, size - 1, enough) <= risk / size
    possibly = bdtr(most, size - 1, enough) > risk / size
    return _binomial(surely, possibly, risk)


def estimate_diffusion(
    distances: ArrayLike, zeta: Number, *, alpha: Number = 0, delta: Number = 0.05
) -> Interval:
    """Bounds on the largest p for which the metric is (p, `zeta`)-diffuse: Definition 8.

    `distances` is the square table of the draws. Pairs that share a draw are dependent, so n draws
    count as n // 2 observations, in Hoeffding's bound for U-statistics (its relative entropy form).

    >>> points = np.linspace(0, 1, 400)
    >>> p = estimate_diffusion(abs(points - points[:, None]), zeta=0.5)
    >>> f"{p.lower:.2f} to {p.upper:.2f}"
    '0.18 to 0.34'
    """
    if not zeta >= 0:
        raise ValueError(f"zeta must be at least 0, not {zeta!r}")
    risk = _risk(alpha, delta) / 2
    others = _between_draws(distances)
    observations = len(others) // 2
    surely, possibly = others >= _rounded(zeta), _rounded(others + float(alpha)) >= _rounded(zeta)
    return Interval(
        _least_mean(float(surely.mean()), observations, risk),
        1 - _least_mean(float((~possibly).mean()), observations, risk),
    )


def least_chance(hits: float, draws: float, risk: float) -> float:
    """Clopper and Pearson's lower bound. It is too high with probability at most `risk`."""
    from scipy.special import betaincinv

    return float(betaincinv(hits, draws - hits + 1, risk)) if hits else 0.0


def _binomial(surely: NDArray[np.bool_], possibly: NDArray[np.bool_], risk: float) -> Interval:
    """Each end is wrong with probability at most `risk`."""

    def least(events: NDArray[np.bool_]) -> float:
        return least_chance(int(events.sum()), len(events), risk)

    return Interval(least(surely), 1 - least(~possibly))


def _least_mean(share: float, observations: int, risk: float) -> float:
    """The mean below which so high a share has probability at most `risk`, rounded down."""
    from scipy.special import rel_entr

    low, high, allowed = 0.0, share, -np.log(risk) / observations
    for _ in range(40):
        middle = (low + high) / 2
        if rel_entr(share, middle) + rel_entr(1 - share, 1 - middle) > allowed:
            low = middle
        else:
            high = middle
    return low


def _rounded(distances: Number | NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(distances, np.float64).round(12)


def _risk(alpha: Number, delta: Number) -> float:
    require_unit_interval("alpha", alpha)
    return float(exact_chance("delta", delta))


def _table(name: str, values: ArrayLike) -> NDArray[np.float64]:
    try:
        table = np.asarray(values, np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a table of numbers, with rows of one length") from None
    if table.ndim != 2 or table.size == 0:
        raise ValueError(f"{name} must be a table with a row for each draw, not {table.shape}")
    if not ((table >= 0) & (table <= 1)).all():
        raise ValueError(f"{name} must be from 0 to 1; scale them, and leave none missing")
    return _rounded(table)


def _between_draws(distances: ArrayLike) -> NDArray[np.float64]:
    """The table without its diagonal, since a draw is not independent of itself."""
    table = _table("distances", distances)
    size = len(table)
    if size < 2 or table.shape != (size, size):
        raise ValueError(f"distances must be square, for at least 2 draws, not {table.shape}")
    return table[~np.eye(size, dtype=bool)].reshape(size, size - 1)
