"""A case: one input to a task, with the hidden data that decides the answers to questions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.threshold_learning import is_below

Item = TypeVar("Item")
Points: TypeAlias = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Case:
    """A task uses the fields that concern it, and adds any of its own in a subclass.

    The distance between two points is the largest difference of their coordinates. Every finite
    pseudometric has that form, and stays one when a point or a coordinate is dropped or rounded.
    """

    points: Points = ((0.0,),)
    representatives: tuple[int, ...] = (0,)
    alpha: float = 0.0
    thresholds: tuple[float, ...] = (0.0,)
    epsilon: float = 0.5
    delta: float = 0.5
    b: float = 0.5

    #: The arbiter is relaxed if alpha_h is above 0.
    alpha_l: float = 0.0
    alpha_h: float = 0.0
    #: Added to a real answer, or subtracted if exactly one of the pair is in `opposite_noise`.
    noise: float = 0.0
    opposite_noise: tuple[int, ...] = ()
    #: A cycle of bits, one for each comparison in the grey zone: 1 means too close to call.
    unsure: tuple[int, ...] = (1,)

    #: Random errors: the chance of reversing a comparison, and a distance's standard deviation.
    flip: float = 0.0
    deviation: float = 0.0
    #: The case is played this many times, with errors from `seed`, `seed` + 1 and so on.
    rounds: int = 1
    seed: int = 0

    #: The individuals that are drawn, in a cycle.
    draws: tuple[int, ...] = (0,)
    sample_size: int = 1
    #: The (threshold, individual) pairs at which hypotheses are wrong.
    wrong: tuple[tuple[float, int], ...] = ()

    #: Each individual's group. `skew` is added to sigma from a later group to an earlier one.
    groups: tuple[int, ...] = ()
    skew: float = 0.0

    @property
    def size(self) -> int:
        return len(self.points)

    @property
    def representative(self) -> int:
        return self.representatives[0]

    @property
    def arbiter_errs(self) -> bool:
        return bool(self.flip or self.deviation)

    @cached_property
    def array(self) -> NDArray[np.float64]:
        points = np.array(self.points, np.float64)
        return np.asarray(np.abs(points[:, None] - points[None]).max(axis=2))

    @cached_property
    def distances(self) -> list[list[float]]:
        return list(self.array.tolist())

    def metric(self, u: int, v: int) -> float:
        return self.distances[u][v]

    def estimate(self, u: int, v: int) -> float:
        is_opposite = (u in self.opposite_noise) != (v in self.opposite_noise)
        return self.metric(u, v) + (-self.noise if is_opposite else self.noise)

    def similarity(self, u: int, v: int) -> float:
        return self.metric(u, v) + self.skew * (self.groups[u] > self.groups[v])

    def hypothesis(self, r: int, threshold: float) -> list[int]:
        return [
            int(is_below(self.metric, r, threshold, u)) ^ ((threshold, u) in self.wrong)
            for u in range(self.size)
        ]

    def representative_distances(self, r: int) -> list[list[float]]:
        return tabulate(
            self.size, lambda u, v: float(representative_distance(self.metric, r, u, v))
        )

    def draws_from(self, group: int | None) -> list[int]:
        """The cycle of draws from one group, or from everyone. It is never empty."""
        if group is None:
            return list(self.draws)
        return [u for u in self.draws if self.groups[u] == group] or [self.groups.index(group)]

    def drawn(self, start: int, count: int, group: int | None = None) -> list[int]:
        draws = self.draws_from(group)
        return [draws[index % len(draws)] for index in range(start, start + count)]

    def simpler(self) -> Iterator[Self]:
        """The cases to try when this one fails and is being shrunk, the biggest steps first."""
        if self.arbiter_errs:  # a search among random outcomes would end at a false alarm
            return
        for kept in shorter(range(self.size)):
            if not self.groups or len({self.groups[u] for u in kept}) > 1:
                yield self._restricted_to(kept)
        yield from (replace(self, representatives=rs) for rs in shorter(self.representatives))
        for thresholds in shorter(self.thresholds):
            if thresholds[0] == 0 and len(thresholds) > 1:  # training needs a threshold above 0
                wrong = tuple((t, u) for t, u in self.wrong if t in thresholds)
                yield replace(self, thresholds=thresholds, wrong=wrong)
        yield from self.with_a_default_restored()
        yield replace(self, sample_size=(self.sample_size + 1) // 2)
        yield from (replace(self, unsure=unsure) for unsure in shorter(self.unsure))
        yield from (replace(self, draws=draws) for draws in shorter(self.draws))
        for axes in shorter(range(len(self.points[0]))):
            yield replace(self, points=tuple(tuple(p[axis] for axis in axes) for p in self.points))
        for steps in (1, 2, 4, 8, 16, 64, 256, 1024):
            points = tuple(tuple(round(x * steps) / steps for x in p) for p in self.points)
            if points == self.points:
                break
            yield replace(self, points=points)

    def with_a_default_restored(self) -> Iterator[Self]:
        yield replace(self, wrong=())
        yield replace(self, noise=0.0, opposite_noise=())
        yield replace(self, skew=0.0)

    def _restricted_to(self, kept: Sequence[int]) -> Self:
        new = {u: index for index, u in enumerate(kept)}

        def renumbered(individuals: Sequence[int]) -> tuple[int, ...]:
            return tuple(new[u] for u in individuals if u in new)

        groups = [self.groups[u] for u in kept if self.groups]
        return replace(
            self,
            points=tuple(self.points[u] for u in kept),
            representatives=renumbered(self.representatives) or (0,),
            opposite_noise=renumbered(self.opposite_noise),
            draws=renumbered(self.draws) or (0,),
            wrong=tuple((t, new[u]) for t, u in self.wrong if u in new),
            groups=tuple(map(sorted(set(groups)).index, groups)),
        )


def tabulate(size: int, of_pair: Callable[[int, int], Item]) -> list[list[Item]]:
    return [[of_pair(u, v) for v in range(size)] for u in range(size)]


def shorter(items: Sequence[Item]) -> Iterator[tuple[Item, ...]]:
    """The items with one stretch removed: first a half, then a quarter, and so on."""
    length = len(items) // 2
    while length:
        for start in reversed(range(0, len(items), length)):
            yield (*items[:start], *items[start + length :])
        length //= 2


AnyCase = TypeVar("AnyCase", bound=Case)
#: Cases with their names, the smallest first.
Cases: TypeAlias = Iterator[tuple[str, AnyCase]]
