"""How Algorithms 1 and 5 grow from 10,000 to 100,000 individuals. Exits 1 if a target is missed."""

import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from math import log

import numpy as np
from measuring import questions_of

from submetric import CountingArbiter, ExactArbiter, families, learn_submetric

SMALL, LARGE = 10_000, 100_000
ALPHA = 1 / 16
REPEATS = 3
N_LOG_N = LARGE * log(LARGE) / (SMALL * log(SMALL))
#: The most that each ratio may be. Time and memory get half as much again, for the processor's
#: caches and the steps in which tables grow. Quadratic growth would be 100.
TARGETS = {"queries": 1.1 * N_LOG_N, "seconds": 1.5 * N_LOG_N, "peak MiB": 1.5 * LARGE / SMALL}


def measure(size: int, representatives: int) -> dict[str, float]:
    arbiter = ExactArbiter(families.plane(size, np.random.default_rng(0)))
    learn = partial(
        learn_submetric,
        individuals=range(size),
        representatives=range(representatives),
        alpha=ALPHA,
    )
    seconds = min(cpu_seconds(partial(learn, arbiter)) for _ in range(REPEATS))
    tracemalloc.start()
    learn(counted := CountingArbiter(arbiter))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return {"queries": questions_of(counted), "seconds": seconds, "peak MiB": peak / 2**20}


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> int:
    print(f"From {SMALL:,} to {LARGE:,} individuals, N log N grows {N_LOG_N:.1f} times.")
    missed = False
    for name, representatives in (("Algorithm 1", 1), ("Algorithms 3 and 5, |R| = 3", 3)):
        print(name)
        small, large = measure(SMALL, representatives), measure(LARGE, representatives)
        for figure, target in TARGETS.items():
            ratio = large[figure] / small[figure]
            missed |= ratio > target
            print(
                f"  {figure:<9}{small[figure]:>13,.1f}{large[figure]:>13,.1f}   ratio {ratio:.1f}"
                f", target {target:.1f}{'  MISSED' if ratio > target else ''}"
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
