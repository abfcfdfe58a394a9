"""D_r: the metric as it is seen from one representative."""

from submetric.arbiters import RealArbiter, ask_distance
from submetric_spec.logic import Distance, T, absolute


def representative_submetric(arbiter: RealArbiter[T], representative: T) -> Distance[T]:
    """D_r: how much two individuals differ in their distance from the representative.

    Ilvento, Definition 12. Each evaluation asks two real queries; `ask_every_distance` asks them
    all once instead.

    >>> from submetric import ExactArbiter
    >>> view = representative_submetric(ExactArbiter(lambda a, b: abs(a - b) / 4), 2)
    >>> view(2, 4), view(0, 4)
    (0.5, 0.0)
    """
    return lambda u, v: absolute(
        ask_distance(arbiter, representative, u) - ask_distance(arbiter, representative, v)
    )
