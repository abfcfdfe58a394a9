"""What tasks build their cases from. Every coordinate is a multiple of 2^-20."""

from collections.abc import Iterable
from random import Random

from submetric_checks.conformance.case import AnyCase, Cases, Points


def line(*positions: float) -> Points:
    return tuple((float(position),) for position in positions)


def uniform(rng: Random, size: int, dimensions: int, steps: int = 2**20) -> Points:
    return tuple(
        tuple(rng.randint(0, steps) / steps for _ in range(dimensions)) for _ in range(size)
    )


def scattered(rng: Random, size: int) -> Points:
    """Points on a random grid. A coarse one gives ties, equal points and round distances."""
    steps = rng.choice([4, 8, 16, 64, 2**20])
    return uniform(rng, size, rng.choice([1, 1, 2, 3]), steps)


def pick(rng: Random, size: int, most: int) -> tuple[int, ...]:
    """Up to `most` distinct individuals, in any order."""
    return tuple(rng.sample(range(size), rng.randint(1, min(size, most))))


def numbered(cases: Iterable[AnyCase]) -> Cases[AnyCase]:
    """Name them random-1, random-2 and so on. Such a case is a vector only once it is shrunk."""
    return ((f"random-{number}", case) for number, case in enumerate(cases, 1))
