"""One instance of a task: what the implementation is told, and what is kept from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from submetric_spec.ilvento.threshold_learning import is_below


@dataclass(frozen=True)
class Case:
    """A task reads the fields that concern it.

    The metric is the largest difference between coordinates. Every finite pseudometric has that
    form, and it stays one when a point or a coordinate is dropped or rounded.
    """

    points: tuple[tuple[float, ...], ...] = ((0.0,),)
    representatives: tuple[int, ...] = (0,)
    alpha: float = 0.0
    thresholds: tuple[float, ...] = (0.0,)
    below: tuple[int, ...] = ()

    #: The arbiter is exact if alpha_h is 0.
    alpha_l: float = 0.0
    alpha_h: float = 0.0
    #: It is added to a real answer, or subtracted if just one of the pair is in `contrary`.
    noise: float = 0.0
    contrary: tuple[int, ...] = ()
    #: Whether each comparison in the grey zone is too close to call, in turn and over again.
    unsure: tuple[int, ...] = (1,)

    #: Who is drawn, in turn and over again.
    draws: tuple[int, ...] = (0,)
    sample_size: int = 1
    #: The (threshold, individual) pairs at which hypotheses are wrong.
    wrong: tuple[tuple[float, int], ...] = ()
    epsilon: float = 0.5
    delta: float = 0.5
    b: float = 0.5
    remap_to: float = 1.0

    groups: tuple[int, ...] = ()
    #: It is added to sigma from a later group to an earlier one.
    skew: float = 0.0
    dilation: float | None = None

    #: If there is one, the ruler gets it in place of the representatives and alpha.
    budget: int | None = None
    matrix: bool = False
    #: The share of pairs whose lower bound must reach half their distance.
    least_kept: float = 0.0
    #: The share of reversed comparisons, and the deviation of each perceived distance.
    flip: float = 0.0
    deviation: float = 0.0
    #: The case is played so many times. The errors come from `seed`, which rises each time.
    rounds: int = 1
    seed: int = 0

    @property
    def size(self) -> int:
        return len(self.points)

    @property
    def errs(self) -> bool:
        return bool(self.flip or self.deviation)

    @cached_property
    def table(self) -> NDArray[np.float64]:
        at = np.array(self.points, np.float64)
        return np.asarray(np.abs(at[:, None] - at[None]).max(axis=2))

    @cached_property
    def distances(self) -> list[list[float]]:
        return list(self.table.tolist())

    def metric(self, u: int, v: int) -> float:
        return self.distances[u][v]

    def estimate(self, u: int, v: int) -> float:
        opposed = (u in self.contrary) != (v in self.contrary)
        return self.metric(u, v) + (-self.noise if opposed else self.noise)

    def hypothesis(self, representative: int, threshold: float) -> list[int]:
        return [
            int(is_below(self.metric, representative, threshold, u))
            ^ ((threshold, u) in self.wrong)
            for u in range(self.size)
        ]

    def members(self, group: int) -> list[int]:
        return [u for u, own in enumerate(self.groups) if own == group]

    def stream(self, group: int | None = None) -> list[int]:
        """The draws, or those of one group."""
        if group is None:
            return list(self.draws)
        return [u for u in self.draws if self.groups[u] == group] or self.members(group)[:1]

    def drawn(self, start: int, count: int, group: int | None = None) -> list[int]:
        stream = self.stream(group)
        return [stream[place % len(stream)] for place in range(start, start + count)]

    def similarity(self, u: int, v: int) -> float:
        return self.metric(u, v) + self.skew * (self.groups[u] > self.groups[v])
