"""What a repair of a model of Adult costs, against its rivals. Exits 1 if a target is missed.

It needs inFairness and torch, which the project does not install.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd
from adult_people import TRUTHS, Rows, find_file, read_people
from measuring import met
from numpy.typing import NDArray
from scipy.spatial.distance import pdist, squareform
from sklearn.ensemble import HistGradientBoostingClassifier

from submetric.repair.accuracy import auc, brier_skill, shrunk
from submetric.repair.anchors import anchor_scores
from submetric.repair.extension import extend_all
from submetric.study import People, Study

KNOWN = NEW = 1000
FORGIVEN, MEAN_DISTANCE, NOISE, FLIP = 0.05, 0.38, 0.05, 0.05
COLUMNS = ("age", "education", "hours", "gain", "married", "male")


def _rules(people: Rows) -> Rows:
    age, education, hours, gain, _, _ = people.T
    ticks = [(education > 0.7) & (age > 0.2), (hours > 0.4) | (gain > 0), age > 0.45]
    return np.asarray(pdist(np.column_stack(ticks) * [1, 0.7, 0.4], "cityblock"))


def _impression(people: Rows) -> Rows:
    """One thing that the expert weighs is in no column."""
    hidden = 0.3 * np.random.default_rng(1).random(len(people))
    return np.asarray(pdist(np.column_stack([TRUTHS["mahalanobis"].image(people), hidden])))


EXPERTS = {name: truth.all_pairs for name, truth in TRUTHS.items()} | {
    "rules": _rules,
    "impression": _impression,
}


class Figures(NamedTuple):
    unfair: float  # percent of the new people's pairs, by the true metric
    skill: float  # percent of the model's
    auc: float


@dataclass(frozen=True)
class World:
    """The study's people, and then the new ones."""

    people: Rows
    scores: Rows
    outcomes: NDArray[np.intp]
    truth: Rows

    def judge(self, new: Rows) -> Figures:
        allowed = squareform(self.truth[KNOWN:, KNOWN:]) + FORGIVEN
        outcomes = self.outcomes[KNOWN:]
        kept = brier_skill(new, outcomes) / brier_skill(self.scores[KNOWN:], outcomes)
        unfair = float(np.mean(pdist(new[:, np.newaxis]) > allowed))
        return Figures(100 * unfair, 100 * kept, auc(new, outcomes))

    def table(self, rows: range) -> People:
        return People(COLUMNS, {str(k): [f"{x:.6f}" for x in self.people[k]] for k in rows})

    def study(self, path: Path) -> Study:
        study, rng = Study.create(path, self.table(range(KNOWN)), method="columns"), _rng()
        while prompt := study.prompt():
            seen = [self.truth[int(a), int(b)] + rng.normal(0, NOISE) for a, b in prompt.pairs]
            if len(seen) == 1:
                study.submit(prompt.token, float(np.clip(round(20 * seen[0]) / 20, 0, 1)), "expert")
            else:
                is_first = (seen[0] < seen[1]) ^ (rng.random() < FLIP)
                study.submit(prompt.token, "first" if is_first else "second", "expert")
        return study

    def tuned(self, smoothed: Callable[[float], Rows], most: float) -> Figures:
        """A rival at the least strength, from 0 to 1, that leaves at most so many pairs unfair."""
        weak, strong = 0.0, 1.0
        for _ in range(9):
            middle = (weak + strong) / 2
            is_enough = self.judge(smoothed(middle)).unfair <= most
            weak, strong = (weak, middle) if is_enough else (middle, strong)
        return self.judge(smoothed(strong))


def _rng() -> np.random.Generator:
    return np.random.default_rng(0)


def laplacians(scores: Rows, distances: Rows) -> Iterator[Callable[[float], Rows]]:
    """inFairness on the whole batch: on logits or on scores, and with four widths of its kernel."""
    import torch
    from inFairness.postprocessing import GraphLaplacianIF

    squares, both = torch.tensor(distances**2).float(), np.column_stack([scores, 1 - scores])
    for on_logits in (True, False):
        smoother = GraphLaplacianIF(lambda *_, **__: squares, is_output_probas=on_logits)
        smoother.add_datapoints(torch.zeros(len(scores), 1), torch.tensor(both).float())

        def smoothed(strength: float, scale: float, of: GraphLaplacianIF = smoother) -> Rows:
            found = of.postprocess("exact", 10 ** (7 * strength - 4), scale, threshold=2)
            return np.asarray(found.y_solution[:, 0], np.float64)

        yield from (partial(smoothed, scale=scale) for scale in (3, 15, 75, 375))


def compare(world: World, study: Study) -> dict[str, Figures]:
    new, own = world.table(range(KNOWN, KNOWN + NEW)), world.scores[KNOWN:]
    scores = {str(k): score for k, score in enumerate(world.scores.tolist())}
    learned = study.metric().pairwise(study.people.joined(new).table(range(KNOWN + NEW)))
    rivals = list(laplacians(own, learned[KNOWN:, KNOWN:]))
    rows = {"the model": world.judge(own)}
    for margin in (0, FORGIVEN):
        ours = world.judge(study.repair(scores, newcomers=new, margin=margin).after[KNOWN:])
        theirs = (world.tuned(rival, ours.unfair) for rival in rivals)
        rows |= {
            f"repair, margin {margin}": ours,
            f"shrinking, as fair as {margin}": world.tuned(
                lambda s: shrunk(own, 1 - s), ours.unfair
            ),
            f"inFairness, as fair as {margin}": max(
                theirs, key=lambda found: (found.unfair <= ours.unfair, found.skill)
            ),
        }
    absolute = anchor_scores(world.scores[:KNOWN], learned[:KNOWN, :KNOWN], np.array([0.0, 1.0]))
    knowing = anchor_scores(world.scores[:KNOWN], world.truth[:KNOWN, :KNOWN])
    return rows | {
        "repair, absolute loss": world.judge(extend_all(absolute, learned[KNOWN:, :KNOWN])),
        "repair, true metric": world.judge(extend_all(knowing, world.truth[KNOWN:, :KNOWN])),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds adult.data")
    parser.add_argument("--experts", nargs="+", choices=EXPERTS, default=EXPERTS)
    options = parser.parse_args()
    folder = options.folder
    people = read_people(folder, "adult.data")
    incomes = pd.read_csv(find_file(folder, "adult.data"), header=None).iloc[:, -1]
    outcomes = incomes.str.contains(">").to_numpy(np.intp)
    used, rest = np.split(_rng().permutation(len(people)), [KNOWN + NEW])
    model = HistGradientBoostingClassifier(random_state=0).fit(people[rest], outcomes[rest])
    scores, results = model.predict_proba(people[used])[:, 1], []
    for name in options.experts:
        pairs = EXPERTS[name](people[used])
        truth = squareform(np.minimum(1, pairs * MEAN_DISTANCE / pairs.mean()))
        world = World(people[used], scores, outcomes[used], truth)
        with TemporaryDirectory() as home:
            rows = compare(world, world.study(Path(home, "study")))
        print(name, pd.DataFrame(rows.values(), list(rows)).round(3), sep="\n")
        leads = (
            rows[f"repair, margin {margin}"].skill >= rows[f"{rival}, as fair as {margin}"].skill
            for margin in (0, FORGIVEN)
            for rival in ("shrinking", "inFairness")
        )
        results.append(met("as accurate as both rivals, at an equal share of unfair pairs", *leads))
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
