"""The ruler's targets, beside the paper's algorithms and cblearn's SOE. Exits 1 if one is missed.

cblearn needs an environment of its own: see docs/results/ruler.md.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from dataclasses import astuple
from importlib.util import find_spec

import numpy as np
from joblib import Parallel, delayed
from measuring import met, questions_of
from ruler_methods import ARBITERS, Method, mean_score, paper, ruler, soe
from ruler_worlds import TUNED, Family, World
from scipy.stats import entropy

from submetric import CountingArbiter, ExactArbiter
from submetric.ilvento import order_then_label
from submetric.ruler import Ruler

ALPHA, REPRESENTATIVES = 0.1, 8
#: For each arbiter: the questions, and the least share kept. At most 1 % may be over.
BUDGETS = {"exact": (2_500, 88), "5 % reversed": (10_000, 85), "noise 0.03": (10_000, 85)}
SMALL, LARGE, GROWTH = 1_000, 10_000, 1.2


def drawn(family: Family, size: int, draw: int) -> tuple[World, list[int]]:
    rng = np.random.default_rng([2019, draw])
    return family(size, rng), rng.choice(size, REPRESENTATIVES, replace=False).tolist()


def measure_everyone(world: World, chosen: list[int]) -> CountingArbiter[int]:
    counted = CountingArbiter[int](ExactArbiter(world))
    bounds = Ruler(range(world.size), representatives=chosen, alpha=ALPHA).run(counted)
    for r in chosen:
        for u in range(world.size):
            low, high = bounds.interval(r, u)
            if not (low - 1e-9 <= world(r, u) <= high + 1e-9 and high - low <= ALPHA):
                raise AssertionError(f"{low} to {high} is no interval for {world(r, u)}")
    return counted


def count_questions(family: Family, draw: int) -> list[float]:
    world, chosen = drawn(family, SMALL, draw)
    ours, theirs = measure_everyone(world, chosen), CountingArbiter[int](ExactArbiter(world))
    bits = 0.0
    for r in chosen:
        order_then_label(theirs, range(SMALL), r, ALPHA)
        labels = np.floor_divide(world.row(r), ALPHA).astype(int)
        bits += SMALL * entropy(np.bincount(labels), base=2)
    return [questions_of(ours), ours.real_queries, questions_of(theirs), theirs.real_queries, bits]


def questions(draws: int) -> Iterator[bool]:
    print(f"Questions (real ones): {SMALL:,} individuals, {REPRESENTATIVES} representatives")
    rows = {
        name: np.mean(Parallel(-1)(delayed(count_questions)(f, n) for n in range(draws)), axis=0)
        for name, f in TUNED.items()
    }
    rows["mean"] = np.mean(list(rows.values()), axis=0)
    for name, (ours, our_reals, theirs, their_reals, bits) in rows.items():
        print(
            f"  {name:<10} ruler {ours:,.0f} ({our_reals:.0f})   paper {theirs:,.0f} "
            f"({their_reals:.0f})   ratio {ours / theirs:.3f}   to the entropy {ours / bits:.2f}"
        )
    yield met(
        "at most a quarter, and no more real ones", ours <= theirs / 4, our_reals <= their_reals
    )


def quality(draws: int, rivals: dict[str, Method]) -> Iterator[bool]:
    for name, (budget, least) in BUDGETS.items():
        print(f"Kept / over: {name}, {budget:,} questions")
        errors = ARBITERS[name]
        for title, method in (rivals | {"ruler": ruler}).items():
            scores = [
                mean_score(method, [f], budget, errors, errors, draws) for f in TUNED.values()
            ]
            kept, over, asked, reals, missed = np.mean([astuple(s) for s in scores], axis=0)
            print(
                f"  {title:<6}{kept:5.1f} / {over:5.2f}   asked {asked:,.0f} ({reals:.0f})   "
                f"missed {missed:.2f}   " + "  ".join(map("{} {}".format, TUNED, scores))
            )
        yield met(f"at least {least} / at most 1", kept >= least, over <= 1, reals <= budget / 20)


def growth(draws: int) -> Iterator[bool]:
    """Time is the best of two runs, in processor seconds, and includes the arbiter's."""
    print(f"For each individual: {SMALL:,} against {LARGE:,}")
    means = []
    for size in (SMALL, LARGE):
        runs = []
        for world, chosen in (drawn(f, size, n) for f in TUNED.values() for n in range(draws)):
            seconds = []
            for _ in range(2):
                start = time.process_time()
                asked = questions_of(measure_everyone(world, chosen))
                seconds.append(time.process_time() - start)
            runs.append([asked / size, 1000 * min(seconds) / size])
        means.append(np.mean(runs, axis=0))
    for figure, small, large in zip(("questions", "milliseconds"), *means, strict=True):
        print(f"  {figure:<13}{small:6.2f}{large:6.2f}   ratio {large / small:.2f}")
    yield met(f"at most {GROWTH}", *(means[1] <= GROWTH * means[0]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=5, help="of each family; two for growth")
    parser.add_argument("--without-soe", action="store_true")
    options = parser.parse_args()
    if not options.without_soe and not find_spec("cblearn"):
        parser.error("cblearn is not installed; see docs/results/ruler.md, or give --without-soe")
    rivals: dict[str, Method] = {"paper": paper} | ({} if options.without_soe else {"SOE": soe})
    draws = options.draws
    return int(not all([*questions(draws), *quality(draws, rivals), *growth(min(2, draws))]))


if __name__ == "__main__":
    sys.exit(main())
