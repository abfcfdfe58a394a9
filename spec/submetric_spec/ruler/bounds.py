"""From intervals around representatives to bounds on every pair."""

from submetric_spec.logic import Distance, Number, T, absolute
from submetric_spec.ruler.intervals import Interval


def keeps_what_a_representative_shows(
    bounds: Interval, metric: Distance[T], r: T, u: T, v: T, loss: Number
) -> bool:
    """Each bound on D(u, v) is within `loss` of what the true distances from `r` would give."""
    (lower, upper), to_u, to_v = bounds, metric(r, u), metric(r, v)
    return (lower >= absolute(to_u - to_v) - loss) & (upper <= to_u + to_v + loss)
