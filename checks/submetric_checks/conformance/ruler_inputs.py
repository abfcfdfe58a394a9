"""Cases for the ruler. They use only the keys that every port must know: no alpha_h, no skips."""

from dataclasses import replace
from random import Random

from submetric_checks.conformance.case import Case
from submetric_checks.conformance.inputs import Cases, Points, line, numbered, scattered, some
from submetric_checks.conformance.wire import TICK

#: How often a case with an erring arbiter is played, for the test of coverage.
ROUNDS = 24


def _uniform(rng: Random, size: int, dimensions: int) -> Points:
    return tuple(
        tuple(rng.randint(0, 2**20) * TICK for _ in range(dimensions)) for _ in range(size)
    )


def ruler_cases(rng: Random) -> Cases:
    def on(points: Points, alpha: float, *chosen: int) -> Case:
        return Case(points, chosen, alpha, matrix=True)

    def anyone(size: int) -> Case:
        alpha = rng.choice([1 / 16, 1 / 8, 3 / 16, 1 / 4, 1 / 2])
        budget = rng.choice([None, None, rng.randint(0, 12 * size)])
        points, chosen = scattered(rng, size), some(rng, size, 4)
        return Case(points, chosen, alpha, budget=budget, matrix=rng.random() < 1 / 2)

    eighths = line(*(k / 8 for k in (7, 2, 5, 0, 3, 8, 1, 4)))
    yield "one", on(line(0), 1 / 4, 0)
    yield "two", on(line(0, 1), 1 / 2, 0)
    yield "twins", on(line(1 / 2, 1 / 2), 1 / 4, 1, 0)
    yield "ties", on(line(1 / 2, 0, 1, 1 / 4, 3 / 4, 1 / 2, 1), 1 / 8, 0, 2)
    yield "exactly-alpha", on(line(0, 1 / 4, 1 / 4, 1 / 8, 1 / 2, 3 / 8, 3 / 4, 1), 1 / 4, 0)
    yield "just-over-alpha", on(line(0, 1 / 4 + TICK, 1 / 4 + TICK, 1 / 8), 1 / 4, 0)
    yield "alpha-is-1", on(eighths, 1, 3)
    yield "shuffled", on(eighths, 1 / 4, 4, 0, 3)
    yield "just-below-a-mark", on(((0, 0), (1 / 2, 3 / 8 - TICK), (3 / 8, 0)), 1 / 4, 0, 2)
    yield "one-with-a-budget", Case(budget=20, matrix=True)
    for budget in (0, 19, 20, 39, 40):
        yield f"budget-{budget}", Case(eighths, budget=budget, matrix=True)
    yield from numbered("random", map(anyone, [*range(3, 11), *range(18, 34)]))
    yield "large", Case(_uniform(rng, 150, 2), (0, 75, 149), 1 / 8)
    yield "kept", Case(_uniform(rng, 64, 1), budget=1280, matrix=True, least_kept=1 / 4)
    yield from _erring_cases(rng)


def _erring_cases(rng: Random) -> Cases:
    both = Case(matrix=True, flip=1 / 16, deviation=1 / 64, seed=rng.getrandbits(32))
    yield "errors-one", replace(both, alpha=1 / 4)
    yield "errors-budget-0", replace(both, points=line(0, 1), budget=0)

    def repeated(size: int, dimensions: int) -> Case:
        points = _uniform(rng, size, dimensions)
        return Case(points, (3, 0), rounds=ROUNDS, seed=rng.getrandbits(32))

    yield "flip", replace(repeated(18, 2), alpha=3 / 8, flip=1 / 4)
    yield "noise", replace(repeated(10, 2), alpha=3 / 8, deviation=1 / 16)
    budgeted = replace(repeated(10, 1), budget=120, matrix=True, least_kept=1 / 16)
    yield "flip-and-noise", replace(budgeted, flip=both.flip, deviation=both.deviation)
