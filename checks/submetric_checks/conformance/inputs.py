"""Cases for the tasks that order and label. All their numbers are multiples of 2^-20."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, product
from random import Random
from typing import TypeAlias

from submetric_checks.conformance.case import Case
from submetric_checks.conformance.wire import TICK

Points: TypeAlias = tuple[tuple[float, ...], ...]
Cases: TypeAlias = Iterator[tuple[str, Case]]


def line(*positions: float) -> Points:
    return tuple((float(position),) for position in positions)


def scattered(rng: Random, size: int) -> Points:
    """A coarse grid gives ties, twins and distances that fall on a threshold."""
    steps, dimensions = rng.choice([4, 8, 16, 64, 2**20]), rng.choice([1, 1, 2, 3])
    return tuple(
        tuple(rng.randint(0, steps) / steps for _ in range(dimensions)) for _ in range(size)
    )


def some(rng: Random, size: int, most: int) -> tuple[int, ...]:
    """Up to `most` distinct individuals, in any order."""
    return tuple(rng.sample(range(size), rng.randint(1, min(size, most))))


def numbered(name: str, cases: Iterable[Case]) -> Cases:
    return ((f"{name}-{place}", case) for place, case in zip(count(1), cases))


def both_ways(cases: Iterable[tuple[str, Case]]) -> Cases:
    """Who leads a group depends on who comes first, so then number all but 0 backwards."""
    yield from (forwards := list(cases))
    for name, case in forwards:
        points = (case.points[0], *case.points[:0:-1])
        contrary = tuple(-u % case.size for u in case.contrary)
        yield f"{name}-reversed", replace(case, points=points, contrary=contrary)


def exact_cases(rng: Random, most_representatives: int = 1) -> Cases:
    def on(points: Points, alpha: float) -> Case:
        return Case(points, tuple(range(min(len(points), most_representatives))), alpha)

    def anyone(points: Points) -> Case:
        alpha = rng.choice([0, 1 / 16, 1 / 8, 3 / 16, 1 / 4, 3 / 8, 1 / 2, 1])
        return Case(points, some(rng, len(points), most_representatives), alpha)

    yield "one", on(line(0), 1 / 4)
    yield "two", on(line(0, 1), 1 / 2)
    yield "twins", Case(line(1 / 2, 1 / 2), (1,), 1 / 4)
    yield "all-alike", Case(line(0, 0, 0, 0, 0), (2,), 0)
    yield "ties", on(line(1 / 2, 0, 1, 1 / 4, 3 / 4, 1 / 2, 1), 1 / 8)
    yield "a-tick-apart", on(line(0, 1 / 2 + TICK, 1 / 2, 1 / 2 - TICK, TICK), 0)
    yield "exactly-alpha", on(line(0, 1 / 4, 1 / 4, 1 / 4, 1 / 2, 1 / 2, 3 / 4, 1), 1 / 4)
    yield "just-over-alpha", on(line(0, 1 / 4 + TICK, 1 / 4 + TICK), 1 / 4)
    yield "alpha-is-1", on(line(*(k / 8 for k in range(9))), 1)
    yield "shuffled", Case(line(*(k / 8 for k in (7, 2, 5, 0, 3, 8, 1, 4))), (3,), 1 / 4)
    sizes = [3 + k // 4 for k in range(48)]
    yield from numbered("random", (anyone(scattered(rng, size)) for size in sizes))
    # These come close to the bounds, or reach them.
    yield "even-steps", on(line(*(k / 32 for k in range(33))), 1 / 4)
    yield "nearest-first", on(line(*(k / 64 for k in range(40))), 0)
    yield "farthest-first", on(line(0, *(k / 64 for k in range(64, 0, -1))), 1 / 8)
    jumps = (sum(k > edge for edge in (10, 37, 59)) * (1 / 4 + TICK) for k in range(65))
    yield "clumps", on(line(*jumps), 1 / 4)
    size = 300 // most_representatives
    yield "many-ties", on(line(*(rng.randint(0, 4) / 4 for _ in range(size // 2))), 1 / 8)
    yield "large", on(line(0, *(rng.randint(0, 2**20) * TICK for _ in range(size - 1))), 1 / 4)


def with_arbiter(rng: Random, case: Case, alpha_h: float) -> Case:
    """A legal arbiter, most often with all the noise that it may have."""
    return replace(
        case,
        alpha_h=alpha_h,
        alpha_l=rng.choice([0, alpha_h / 4, alpha_h / 2, alpha_h / 2, alpha_h - TICK]),
        noise=rng.choice([-1, -1, 0, 1, 1]) * (alpha_h - TICK),
        contrary=tuple(u for u in range(case.size) if rng.random() < 1 / 2),
        unsure=rng.choice([(1,), (1,), (0,), (1, 0), (0, 1, 1), (0, 0, 1, 0, 1)]),
    )


def crowded(rng: Random, size: int, alpha_h: float) -> Points:
    """Points whose gaps fall on the edges of the grey zone, and a tick to either side."""
    steps = min(rng.choice([8, 24, 256]), int(2 / alpha_h))
    near = (rng.randint(0, steps) * alpha_h / 2 + rng.randint(-1, 1) * TICK for _ in range(1, size))
    return line(0, *(min(1, max(0, position)) for position in near))


def few_groups(case: Case) -> Case:
    """An arbiter so coarse that three groups are allowed, and each of them is needed."""
    points = line(0, 1, 1 / 2, 0, 1, 1 / 2)
    coarse = replace(case, points=points, alpha_l=3 / 8, alpha_h=7 / 16, noise=0.0)
    return replace(coarse, thresholds=(0, 1), draws=tuple(range(len(points))))


def relaxed_cases(rng: Random, most_representatives: int = 1) -> Cases:
    high, low = 1 / 32, 1 / 64
    most = high - TICK

    def on(points: Points, unsure: int = 1, noise: float = most) -> Case:
        chosen = tuple(range(min(len(points), most_representatives, 2)))
        return Case(points, chosen, alpha_l=low, alpha_h=high, noise=noise, unsure=(unsure,))

    def anyone(size: int) -> Case:
        alpha_h = rng.choice([1 / 128, 1 / 64, 1 / 32, 1 / 16])
        points = crowded(rng, size, alpha_h) if rng.random() < 1 / 2 else scattered(rng, size)
        return with_arbiter(rng, Case(points, some(rng, size, most_representatives)), alpha_h)

    def leaders_and_followers() -> Cases:
        # A group is as wide as it can be, so only its leader may stand for it.
        around = on(line(0, *(1 / 2 + k * most for k in (-1, 0, -2, 1, 2))))
        yield "followers-on-both-sides", replace(around, contrary=(3,))
        # Two leaders with opposite noise each take a follower, and the followers are twins.
        twins = on(line(0, 1 / 2 - most, 1 / 2 + most, 1 / 2, 1 / 2))
        for name, unsure in (("first", (1, 0, 1)), ("second", (0, 1, 1))):
            yield f"nearly-4-alpha-h-{name}", replace(twins, contrary=(1,), unsure=unsure)
        yield "twelve-groups", on(line(*(k / 16 for k in range(12))))

    yield "one", on(line(0))
    yield "two", on(line(0, 1))
    yield "twins", on(line(1 / 2, 1 / 2), noise=-most)
    yield "few-groups", few_groups(on(line(0, 1)))
    yield "answers-outside-0-and-1", replace(on(line(0, low + TICK, 1), 0), contrary=(1,))
    yield "precise", replace(on(line(0, 1, 1 / 2), noise=0), alpha_l=TICK, alpha_h=4 * TICK)
    coarse = on(line(0, *(k * 9 / 32 for k in (3, 2, 1, 3, 2, 1, 2, 3))), 0)
    yield "four-groups", replace(coarse, alpha_l=1 / 4, alpha_h=9 / 32)
    # Each is too close to call against the one before, but the ends are far apart.
    yield "chain", on(line(*(k * most for k in range(16))))
    yield "falling-chain", on(line(0, *(k * most for k in range(16, 0, -1))), noise=-most)
    yield from both_ways(leaders_and_followers())
    yield from numbered("random", (anyone(3 + k // 3) for k in range(48)))
    yield "most-groups", on(line(*(k * (low + TICK) for k in range(64))), 0)
    size = 300 // min(most_representatives, 2)
    large = on(line(0, *(rng.randint(0, 2**20) * TICK for _ in range(size - 1))))
    yield "large", replace(large, contrary=some(rng, size, size), unsure=(1, 0))
    yield "large-and-coarse", replace(large, alpha_l=1 / 8, alpha_h=5 / 32, unsure=(0,))


def band_edges() -> Cases:
    """A follower whose label is as far off as it can be, at each edge of the band round 1/2."""
    high = 1 / 32
    most = high - TICK
    followers = {"ambiguous": (1 / 2 - TICK, 1 / 2), "clear": (1 / 2 - 4 * high, 1 / 2 + 4 * high)}
    for (name, pair), side in product(followers.items(), (0, 1)):
        towards = -1 if side else 1
        yield (
            f"just-{name}-{'above' if side else 'below'}",
            Case(
                line(0, pair[side] + towards * most, pair[side]),
                thresholds=(0, 1 / 2),
                alpha_l=high / 2,
                alpha_h=high,
                noise=towards * most,
                draws=(1, 2, 2),
            ),
        )


def spaced_sample(rng: Random, size: int) -> Case:
    """A relaxed arbiter, thresholds more than 2 alpha_H apart, and draws with repeats."""
    alpha_h = rng.choice([1 / 64, 1 / 32, 1 / 16])
    gap = rng.choice([2 * alpha_h + TICK, 3 * alpha_h, 1 / 4, 1 / 2])
    case = Case(
        crowded(rng, size, alpha_h) if rng.random() < 1 / 2 else scattered(rng, size),
        some(rng, size, 3),
        thresholds=tuple(k * gap for k in range(rng.randint(2, 5)) if k * gap <= 1),
        draws=tuple(rng.choices(range(size), k=2 * size)),
    )
    return with_arbiter(rng, case, alpha_h)


def ambiguous_cases(rng: Random) -> Cases:
    yield "one", Case(alpha_h=1 / 32)
    yield "two", Case(line(0, 1), thresholds=(0, 1 / 2), alpha_h=1 / 32, draws=(1, 0, 1))
    narrow = 0, 1 / 16 + TICK
    yield "narrowest-gap", Case(line(0, 1), thresholds=narrow, alpha_h=1 / 32, draws=(0, 1))
    yield "few-groups", few_groups(Case())
    yield from both_ways(band_edges())
    yield from numbered("random", (spaced_sample(rng, 2 + k // 3) for k in range(30)))
    yield "large", replace(spaced_sample(rng, 100), alpha_l=1 / 128)
