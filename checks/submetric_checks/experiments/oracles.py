"""Simulated oracles. Each computes similarities only for the pairs that it is asked about."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Groups = tuple[Floats, Floats]

#: The period of the rough oracle's zigzag.
PERIOD = 0.2


@dataclass(frozen=True)
class Oracle:
    """sigma, and the metric of each group. Together they satisfy M1 and M2."""

    #: It pairs row i of one group with row i of the other. It also takes two single rows.
    sigma: Callable[[Floats, Floats], Floats]
    #: A group's metric is Euclidean once its features are multiplied by these.
    scales: Groups
    #: An answer is off by up to this much, uniformly.
    noise: float = 0.0

    def answer(self, x: Floats, y: Floats, rng: np.random.Generator) -> Floats:
        true = self.sigma(x, y)
        return np.maximum(true + rng.uniform(-self.noise, self.noise, true.shape), 0)


MakeOracle = Callable[[int, np.random.Generator], Oracle]


def cubic(width: int, rng: np.random.Generator) -> Oracle:
    """The NeurIPS version's equation (4): the l3 norm of a x - b y + theta."""
    a, b = rng.random((2, width))
    theta = rng.uniform(-0.01, 0.01, width)
    return Oracle(
        lambda x, y: np.asarray(np.linalg.norm(a * x - b * y + theta, 3, axis=-1)),
        (np.ones(width), np.ones(width)),
    )


def weighted_euclidean(width: int, rng: np.random.Generator) -> Oracle:
    """The first version's oracle. A feature weighs no more across groups than within either."""
    within = rng.random((2, width))
    across = rng.uniform(0, within.min(axis=0))
    return Oracle(
        lambda x, y: np.asarray(np.sqrt((x - y) ** 2 @ across)),
        (np.sqrt(within[0]), np.sqrt(within[1])),
    )


def rough(width: int, rng: np.random.Generator) -> Oracle:
    """Ours: the mean of `cubic` and a zigzag in each person's distance from a random point.

    The zigzag has slope 1 everywhere, which is the most that M1 and M2 allow.
    """
    smooth, anchors = cubic(width, rng), rng.random((2, width))

    def zigzag(rows: Floats, anchor: Floats) -> Floats:
        return np.asarray(np.abs(np.linalg.norm(rows - anchor, axis=-1) % PERIOD - PERIOD / 2))

    def sigma(x: Floats, y: Floats) -> Floats:
        return (smooth.sigma(x, y) + zigzag(x, anchors[0]) + zigzag(y, anchors[1])) / 2

    return replace(smooth, sigma=sigma)


def noisy(width: int, rng: np.random.Generator, noise: float) -> Oracle:
    """Ours: `cubic`, with errors in its answers."""
    return replace(cubic(width, rng), noise=noise)
