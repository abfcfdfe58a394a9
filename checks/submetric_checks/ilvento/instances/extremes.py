"""Instances that make the algorithms ask as much as their bounds allow."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate

from submetric_checks.ilvento.instances.cases import Case
from submetric_spec.ilvento.labelling import wide_ranges
from submetric_spec.logic import Number


def clumps(size: int, alpha: Fraction) -> list[Number]:
    """Rising points from 0, with as many jumps of just over `alpha` as fit in [0, 1].

    The jumps are shared evenly between the halves of every range, so that each needs a search of
    its own. A range without one is at most `alpha` wide.

    >>> [str(point) for point in clumps(5, Fraction(2, 5))]
    ['0', '1/20', '1/2', '11/20', '1']
    """
    gaps = size - 1
    if not gaps:
        return [0]
    jumps = wide_ranges(alpha, gaps)
    creep = min(alpha, 1 - jumps * alpha) / gaps
    return [0, *accumulate(creep + jump * alpha for jump in _spread(gaps, jumps))]


def _spread(gaps: int, jumps: int) -> list[int]:
    if gaps == 1:
        return [jumps]
    return _spread(gaps // 2, jumps // 2) + _spread(gaps - gaps // 2, jumps - jumps // 2)


def sizes_and_alphas(limit: int) -> Iterator[tuple[int, Fraction]]:
    """Each N up to `limit`, with one alpha for each K that gives a different bound."""
    for size in range(1, limit + 1):
        for jumps in range(size):
            yield size, Fraction(1, jumps + 1)


def farthest_first(size: int, representatives: int = 1) -> Case:
    """Seen from anyone, each individual is nearer than all who came before."""
    rank = {f"p{index}": index for index in range(size)}

    def metric(u: str, v: str) -> Number:  # any distances from 1/2 to 1 make a metric
        return 0 if u == v else 1 - Fraction(rank[u] + rank[v], 4 * size)

    return Case(metric, list(rank), list(rank)[:representatives])


def slow_to_merge(size: int, representatives: int) -> Case:
    """No ordering runs out early, since one outlier ends them all. It needs N >= |R| + 2.

    Each representative's nearest neighbour is nearer than those of the representatives before it,
    so that the first pairs are the slowest to sort as well.
    """
    everyone = [f"p{index}" for index in range(size)]
    chosen, neighbour, outlier = everyone[:representatives], everyone[-2], everyone[-1]

    def metric(u: str, v: str) -> Number:
        if u == v or outlier in (u, v):
            return int(u != v)
        other = u if v == neighbour else v if u == neighbour else None
        if other in chosen:
            return Fraction(3, 4) - Fraction(1 + chosen.index(other), 4 * representatives)
        return Fraction(3, 4)

    return Case(metric, everyone, chosen)
