"""The ruler where it was not tuned. Exits 1 if it overestimates 2 % of a real table's pairs.

DATA holds adult.data and credit_default.csv, plain or gzipped, and in human-rated/ any square
matrices as CSV, such as those of the R package smacof.
"""

import argparse
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import met
from ruler_methods import ARBITERS, Score, judge, mean_score, ruler
from ruler_worlds import TUNED, UNTUNED, Family, World, tables

from submetric import ExactArbiter
from submetric.ruler import Errors, Ruler

DRAWS, MOST_OVER = 3, 2
BUDGETS = {"exact": 2_500, "5 % reversed": 10_000, "noise 0.03": 10_000}
#: These two hold similarities, on a scale with this top.
SIMILARITIES = {"ekman": 1, "wish": 9}
QUESTIONS_EACH = 50


def each_arbiter(title: str, families: Mapping[str, Family]) -> list[Score]:
    print(f"{title}: kept / over, for {', '.join(ARBITERS)}")
    scores = []
    for name, family in families.items():
        row = [mean_score(ruler, [family], BUDGETS[a], e, e, DRAWS) for a, e in ARBITERS.items()]
        print(f"  {name:<20}", "     ".join(map(str, row)), flush=True)
        scores += row
    return scores


def misstated() -> None:
    print("Errors stated wrongly, or not at all: kept / over, and the intervals that miss")
    for name, errors in list(ARBITERS.items())[1:]:
        ways: dict[str, Errors | None] = {
            f"x {factor}": replace(errors, flip=errors.flip * factor, noise=errors.noise * factor)
            for factor in (0.5, 1, 1.5)
        }
        for way, stated in (ways | {"estimated": None}).items():
            score = mean_score(ruler, TUNED.values(), BUDGETS[name], errors, stated, DRAWS)
            print(f"  {name:<14}{way:<11}{score}   {score.missed:.2f}", flush=True)


def rated(path: Path) -> World:
    values = pd.read_csv(path, index_col=0).to_numpy(np.float64)
    if path.stem in SIMILARITIES:
        values = SIMILARITIES[path.stem] - values
    distances = (values + values.T) / 2 * (1 - np.eye(len(values)))
    return World(len(distances), distances.__getitem__)


def people(folder: Path) -> None:
    print("Rated by people: kept / over, and misses, for Ruler and NoisyRuler; contradictions")
    for path in sorted(folder.glob("*.csv")):
        world, rng = rated(path), np.random.default_rng(0)
        budget, true = QUESTIONS_EACH * world.size, world.matrix()
        broken = (true[:, None, :] > true[:, :, None] + true[None] + 1e-9).sum() / 2
        scores = [judge(ruler, world, budget, Errors(), told, rng) for told in (Errors(), None)]
        sure = Ruler(range(world.size), budget=budget)
        while question := sure.next_question():
            sure.record(question, question.put_to(ExactArbiter(world)))
        print(
            f"  {path.stem:<13}{world.size:>3}   broken triangles {broken:>3.0f}   "
            + "   ".join(f"{score} {score.missed:5.1f}" for score in scores)
            + f"   {len(sure.contradictions())}"
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    people(data / "human-rated")
    worst = max(score.over for score in each_arbiter("Real tables", tables(data)))
    is_met = met(f"under {MOST_OVER} % over", worst < MOST_OVER)
    each_arbiter("Other families", UNTUNED)
    misstated()
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
