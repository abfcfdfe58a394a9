"""Worlds: finite metric spaces with a distribution, where a learner's error is known exactly.

A world has a few points, called sites. A site holds one individual, or else a crowd: a million
individuals at distance 0 from each other. In a crowd, a learner can be wrong on almost exactly the
weight that it is allowed. Weights and distances are short binary fractions, which floats add and
multiply exactly. Each world has pairs that are near enough to be overestimated, and pairs that are
far enough to be lost.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

from numpy.random import Generator

from submetric.ilvento.random_representatives import Draw
from submetric_spec.logic import Distance

#: A site, and a number among the individuals there.
Individual: TypeAlias = tuple[int, int]
#: What a learner returns.
Learned: TypeAlias = Distance[Individual]

THRESHOLDS, ALPHA_T = (0, 1 / 4, 1 / 2, 3 / 4, 1), 1 / 4
#: How far a site lies from a threshold that it just misses.
NUDGE = 1 / 64
_CROWD = 2**20


@dataclass(frozen=True)
class World:
    description: str
    apart: Callable[[int, int], float]  # for two different sites
    weights: tuple[float, ...]
    crowded: tuple[int, ...] = ()

    @property
    def sites(self) -> range:
        return range(len(self.weights))

    def population(self, site: int) -> int:
        return _CROWD if site in self.crowded else 1

    def metric(self, u: Individual, v: Individual) -> float:
        return 0 if u[0] == v[0] else self.apart(u[0], v[0])

    def draw(self, rng: Generator) -> Draw[Individual]:
        def draw(count: int) -> list[Individual]:
            sites = rng.choice(len(self.weights), count, p=self.weights).tolist()
            members = rng.integers(_CROWD, size=count).tolist()
            return [(s, t % self.population(s)) for s, t in zip(sites, members, strict=True)]

        return draw

    def distribution(self, cuts: Mapping[int, Iterable[int]]) -> dict[Individual, float]:
        """The weights. A site's `cuts` split its crowd into blocks, each counted as one member."""
        return {
            (site, first): self.weights[site] * (end - first) / self.population(site)
            for site in self.sites
            for first, end in pairwise(sorted({0, *cuts.get(site, ()), self.population(site)}))
        }


def _on_a_line(*positions: float) -> Callable[[int, int], float]:
    return lambda s, t: abs(positions[s] - positions[t])


ONE_AND_TWO_CROWDS = World(
    "one representative, and crowds at 1/2 and 3/4 from it",
    _on_a_line(0, 1 / 2, 3 / 4),
    (1 / 4, 3 / 8, 3 / 8),
    crowded=(1, 2),
)

THE_EIGHT = [(site, 0) for site in range(8)]
EIGHT_AND_A_CROWD = World(
    "eight representatives, and a crowd that straddles the threshold 3/4",
    _on_a_line(*[0] * 8, 3 / 4 - NUDGE, 3 / 4),
    (*[1 / 32] * 8, 3 / 8, 3 / 8),
    crowded=(8, 9),
)

TWO_CROWDS = World(
    "two crowds, each of which straddles the threshold 3/4 as seen from the other",
    lambda s, t: NUDGE if s // 2 == t // 2 else 3 / 4 - NUDGE * (s % 2 == t % 2),
    (1 / 4,) * 4,
    crowded=(0, 1, 2, 3),
)

THREE_ROUND_A_THRESHOLD = World(
    "three individuals, two of whom straddle the threshold 3/4 as seen from the third",
    lambda s, t: 3 / 4 - NUDGE * (1 in (s, t)) if 0 in (s, t) else NUDGE,
    (1 / 2, 1 / 4, 1 / 4),
)

FOUR_FAR_APART = World(
    "four individuals, at distances just short of the thresholds 1/2 and 3/4",
    lambda s, t: (1 / 2 if s // 2 == t // 2 else 3 / 4) - NUDGE,
    (1 / 4,) * 4,
)

TWO_AND_FOUR_LONERS = World(
    "six individuals at distance 47/64, of whom two are dense and weigh a = 3/4",
    lambda s, t: 3 / 4 - NUDGE,
    (3 / 8, 3 / 8, *[1 / 16] * 4),
)

#: In steps of 1/32. At alpha_H = 15/1024, the thresholds that the two are not clear of span five.
TWO_PULLED_APART = World(
    "three individuals, two of whom are 3/256 apart and can be voted 5/32 apart",
    _on_a_line(0, (24 + 3 / 16) / 32, (23 + 13 / 16) / 32),
    (1 / 2, 1 / 4, 1 / 4),
)


def two_at(distance: float) -> World:
    return World(f"two individuals at distance {distance}", lambda s, t: distance, (1 / 2, 1 / 2))


def position(u: Individual) -> float:
    return u[0] // 8 / 4 + u[0] % 8 / 1024


CLUSTERS = World(
    "32 individuals in four clusters on a line, with distances tripled and cut off at 1",
    lambda s, t: min(1, 3 * abs(position((s, 0)) - position((t, 0)))),
    tuple(2.0 ** -(3 + min(site % 8, 6)) for site in range(32)),
)
