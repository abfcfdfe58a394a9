"""How Algorithms 9 and 10 grow from 1,000 to 100,000 individuals. Exits 1 if a target is missed."""

import math
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from submetric import learn_relaxed_submetric
from submetric_checks.ilvento.instances.relaxed_cases import KINDS, simulated
from submetric_checks.own_matrix.arbiter import Question
from submetric_checks.own_matrix.relaxed.arbiters import MonitoredArbiter
from submetric_checks.own_matrix.relaxed.views import largest_view_error
from submetric_spec.ilvento.grouping import grouping_query_bounds

SIZES = 1_000, 10_000, 100_000
ALPHA_L, ALPHA_H = 1 / 64, 1 / 32
REPEATS = 3
#: The most that a figure for each individual may grow from the first size. Time gets half as much
#: again, for the processor's caches. Sorting, at N log N, would grow 1.67 times.
FLAT, LINEAR = 1.1, 1.5
ALGORITHMS = {"Algorithm 9": 1, "Algorithm 10, |R| = 3": 3}


@dataclass(frozen=True)
class Figures:
    """`relative` and `microseconds` are for each individual. `error` is over all pairs."""

    real: int
    relative: float
    relative_bound: float
    microseconds: float
    error: float


def measure(size: int, representatives: int, kind: str) -> Figures:
    # A smaller population is the start of a larger one, in a square whose diagonal is 1.
    points = (np.random.default_rng(0).random((size, 2)) / math.sqrt(2)).tolist()
    everyone, chosen = range(size), range(representatives)

    def metric(u: int, v: int) -> float:
        return math.dist(points[u], points[v])

    seconds = []
    for _ in range(REPEATS):
        arbiter = MonitoredArbiter(simulated(kind, metric, ALPHA_L, ALPHA_H), truth=None)
        start = time.process_time()
        learned = learn_relaxed_submetric(arbiter, everyone, chosen)
        seconds.append(time.process_time() - start)
    error = max(
        largest_view_error(
            np.array([labels[u] for u in everyone], np.float64),
            np.array([metric(r, u) for u in everyone]),
        )[0]
        for r, labels in learned.labels.items()
    )
    return Figures(
        real=arbiter.asked[Question.REAL],
        relative=(arbiter.asked[Question.TRIPLET] + arbiter.asked[Question.QUAD]) / size,
        relative_bound=grouping_query_bounds(representatives * (size - 1), ALPHA_L)["relative"]
        / size,
        microseconds=1e6 * min(seconds) / size,
        error=error,
    )


def misses(found: Figures, first: Figures) -> Iterator[str]:
    if found.real > math.ceil(1 / ALPHA_L):
        yield "real queries"
    if found.relative > min(found.relative_bound, FLAT * first.relative):
        yield "relative queries"
    if found.microseconds > LINEAR * first.microseconds:
        yield "time"
    if not found.error < 4 * ALPHA_H:
        yield "error"


def main() -> int:
    print(
        f"alpha_L = {ALPHA_L}, alpha_H = {ALPHA_H}. Relative queries and time are for each "
        f"individual.\nTheir ratios to the first size may be {FLAT} and {LINEAR}. The error is the "
        "largest |D'_r - D_r|."
    )
    missed = False
    for (name, representatives), kind in product(ALGORITHMS.items(), KINDS):
        print(f"{name}, {kind.replace('_', ' ')}")
        print("  individuals  real bound  relative bound ratio  microseconds ratio   error bound")
        rows = [measure(size, representatives, kind) for size in SIZES]
        for size, found in zip(SIZES, rows, strict=True):
            short = ", ".join(misses(found, rows[0]))
            missed |= bool(short)
            print(
                f"{size:>13,}{found.real:>6}{math.ceil(1 / ALPHA_L):>6}{found.relative:>10.2f}"
                f"{found.relative_bound:>6.1f}{found.relative / rows[0].relative:>6.2f}"
                f"{found.microseconds:>14.1f}{found.microseconds / rows[0].microseconds:>6.2f}"
                f"{found.error:>8.4f}{4 * ALPHA_H:>6}{f'  MISSED: {short}' if short else ''}",
                flush=True,
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
