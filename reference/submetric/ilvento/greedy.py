"""Choosing representatives one by one, from what the earlier ones showed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Generic

from submetric._arguments import distinct, require_unit_interval, whole_number
from submetric.arbiters import Arbiter, CheckedComparisons, QuadArbiter
from submetric.ilvento.merging import LabelledSubmetric
from submetric.ilvento.one_representative import order_then_label
from submetric_spec.logic import Number, T, absolute


@dataclass(frozen=True)
class GreedyNet(Generic[T]):
    """The representatives in the order chosen, their D'_R, and whom they leave out.

    Everyone else is within `radius` of a representative. That is gamma + alpha, since a label of
    at most gamma may have been rounded down.

    >>> from submetric import ExactArbiter
    >>> arbiter = ExactArbiter(lambda a, b: abs(a - b) / 8)
    >>> net = greedy_net(arbiter, [0, 1, 7, 8], gamma=0.125, alpha=0.125, at_most=1)
    >>> net.representatives, net.radius, net.uncovered, net.submetric(0, 8)
    ((0,), 0.25, (7, 8), 1.0)
    """

    representatives: tuple[T, ...]
    radius: Number
    uncovered: tuple[T, ...]
    submetric: LabelledSubmetric[T] = field(repr=False)


def greedy_net(
    arbiter: Arbiter[T],
    individuals: Iterable[T],
    gamma: Number,
    alpha: Number,
    *,
    at_most: int | None = None,
    candidates: int = 4,
    probes: int = 4,
    yardstick: tuple[T, T] | None = None,
) -> GreedyNet[T]:
    """Add the uncovered individual who seems to cover the most, until nobody is left out.

    Ilvento, Remark 1, made definite. Each representative is labelled by Algorithm 1. The labels
    cannot tell a neighbour from someone who only looks alike from every representative so far. So
    the best few `candidates` are vetted by probes. A probe is a quad query that asks whether a
    supposed neighbour is as near to the candidate as the members of `yardstick`, a pair about gamma
    apart, are to each other. Each candidate gets at most `probes` of them, so 0 turns vetting off.
    With no `yardstick`, the labelled pair nearest to gamma is used, from the second choice on.

    It stops early at `at_most` representatives. Ties and probes go by input order, so shuffle
    individuals that are sorted.

    >>> from submetric import ExactArbiter
    >>> arbiter = ExactArbiter(lambda a, b: abs(a - b) / 8)
    >>> greedy_net(arbiter, [0, 1, 2, 6, 7, 8], gamma=0.125, alpha=0, yardstick=(0, 1))
    GreedyNet(representatives=(1, 7), radius=0.125, uncovered=())
    """
    require_unit_interval("gamma", gamma)
    require_unit_interval("alpha", alpha)
    everyone = distinct("individuals", individuals)
    limit = len(everyone) if at_most is None else whole_number("at_most", at_most, least=1)
    candidates = whole_number("candidates", candidates, least=1)
    probes = whole_number("probes", probes, least=0)
    if yardstick is not None and len(yardstick) != 2:
        raise ValueError(f"yardstick must be two individuals about gamma apart, not {yardstick!r}")

    labels: dict[T, Mapping[T, Number]] = {}
    uncovered = everyone
    alike = {c: [u for u in everyone if u != c] for c in everyone}
    while uncovered and len(labels) < limit:
        shortlist = sorted(uncovered, key=lambda c: -len(alike[c]))[:candidates]
        chosen = shortlist[0]
        has_a_yardstick = labels or yardstick is not None
        if probes and len(shortlist) > 1 and has_a_yardstick:
            pair = _labelled_pair_nearest(gamma, labels) if yardstick is None else yardstick
            chosen = max(shortlist, key=lambda c: _vetted(arbiter, c, alike[c], pair, probes))
        labels[chosen] = f = order_then_label(arbiter, everyone, chosen, alpha).labels[chosen]
        uncovered = [u for u in uncovered if f[u] > gamma]
        # D'_r overestimates by at most alpha, so no true neighbour is dropped.
        alike = {
            c: [u for u in alike[c] if f[u] > gamma and absolute(f[u] - f[c]) <= gamma + alpha]
            for c in uncovered
        }
    submetric = LabelledSubmetric(labels, alpha)
    return GreedyNet(tuple(labels), gamma + alpha, tuple(uncovered), submetric)


def _vetted(
    arbiter: QuadArbiter[T], candidate: T, alike: Sequence[T], pair: tuple[T, T], probes: int
) -> Fraction:
    """Estimate how many of `alike` are as near to the candidate as `pair` are to each other."""
    arbiter = CheckedComparisons(arbiter)
    probed = alike[:probes]
    near = sum(not arbiter.is_closer_pair(*pair, candidate, u) for u in probed)
    return Fraction(near * len(alike), max(1, len(probed)))


def _labelled_pair_nearest(gamma: Number, labels: Mapping[T, Mapping[T, Number]]) -> tuple[T, T]:
    pairs = ((r, u) for r in labels for u in labels[r] if u != r)
    return min(pairs, key=lambda pair: absolute(labels[pair[0]][pair[1]] - gamma))
