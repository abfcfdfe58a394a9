"""How closely the columns method and its rivals learn an expert's distance, as the budget grows.

metric-learn needs an environment of its own: see docs/results/columns.md. There is no target, so
it exits 0.
"""

import argparse
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from adult_people import Rows
from columns_experts import EXPERTS, Answers, World, made_up, real_raters, rmse, teaching_answers
from scipy.spatial.distance import pdist, squareform
from sklearn.isotonic import IsotonicRegression

from submetric import Arbiter, InconsistentArbiterWarning
from submetric.columns import ColumnMetric
from submetric.ruler import CLOSER, NoisyArbiter, NoisyRuler

KNOWN, NEW, FLIP = 200, 300, 0.05
BUDGETS, RATERS_BUDGETS = (150, 300, 600, 1200), (60, 120, 240)
RATERS_EACH = 3  # from each palette

#: From a table, of which the answers name the first rows, to a matrix for all its rows.
Learner = Callable[[pd.DataFrame, int, Answers], Rows]


@dataclass(frozen=True)
class Trial:
    """The expert is asked about the first `known` people. A learner is judged on `judged`."""

    world: World
    known: int
    judged: slice
    noise: float
    flip: float
    seed: int

    def arbiter(self) -> Arbiter[int]:
        rng = np.random.default_rng([self.seed, 1])
        return NoisyArbiter(self.world.distance, rng, self.flip, self.noise)

    def error(self, estimates: Rows, rows: slice) -> float:
        truths = self.world.distances[rows, rows]
        pairs = np.triu_indices(len(truths), 1)
        return rmse(estimates[rows, rows][pairs], truths[pairs])


def columns(people: pd.DataFrame, known: int, answers: Answers) -> Rows:
    return ColumnMetric().fit(people[:known], answers=answers).pairwise(people)


def gower(people: pd.DataFrame, known: int, answers: Answers) -> Rows:
    """Each column counts alike. A number counts as a share of its column's range."""
    numbers = _numbers(people, known)
    categories = pd.get_dummies(people.select_dtypes(exclude="number"), dtype=float) / 2
    image = np.column_stack([numbers / np.ptp(numbers[:known], axis=0), categories])
    return _on_scale(squareform(pdist(image, "cityblock")), answers)


def scml(people: pd.DataFrame, known: int, answers: Answers) -> Rows:
    """metric-learn's learner for triplets, on standardised numbers and one-hot categories."""
    from metric_learn import SCML

    categories = pd.get_dummies(people.select_dtypes(exclude="number"), dtype=float)
    numbers = _numbers(people, known)
    rows = np.column_stack([numbers / numbers[:known].std(axis=0), categories])
    triplets = [
        (*q.first, q.second[1]) if value == CLOSER else (*q.second, q.first[1])
        for q, value in answers
        if q.second
    ]
    with warnings.catch_warnings(action="ignore"):  # of its defaults, and of deprecations
        model = SCML(gamma=5, random_state=0).fit(rows[np.array(triplets)])
    return _on_scale(squareform(pdist(rows @ model.components_.T)), answers)


def _numbers(people: pd.DataFrame, known: int) -> Rows:
    numbers = people.select_dtypes("number")
    return np.asarray(numbers.fillna(numbers[:known].median()), np.float64)


def _on_scale(raw: Rows, answers: Answers) -> Rows:
    """Through the increasing function that best fits the numbers among the answers."""
    values, said = np.array([(raw[q.first], v) for q, v in answers if not q.second], float).T
    curve = IsotonicRegression(out_of_bounds="clip").fit(values, said)
    return np.asarray(curve.predict(raw.ravel()).reshape(raw.shape))


def errors(trial: Trial, budget: int, learners: dict[str, Learner]) -> dict[str, float]:
    """The ruler chooses its own questions, and knows only the people whom they are about."""
    rng = np.random.default_rng([trial.seed, budget])
    answers = teaching_answers(trial.arbiter(), trial.known, budget, rng)
    found = {
        name: trial.error(learner(trial.world.people, trial.known, answers), trial.judged)
        for name, learner in learners.items()
    }
    with warnings.catch_warnings(action="ignore", category=InconsistentArbiterWarning):
        bounds = NoisyRuler(range(trial.known), budget=budget).run(trial.arbiter())
    return found | {"ruler": trial.error(bounds.matrices().estimate, slice(trial.known))}


def measure(
    trials: Iterable[tuple[str, Trial]], budgets: Sequence[int], learners: dict[str, Learner]
) -> pd.DataFrame:
    rows = [
        {"expert": name, "answers": budget} | errors(trial, budget, learners)
        for name, trial in trials
        for budget in budgets
    ]
    return pd.DataFrame(rows).set_index(["expert", "answers"])


def show(title: str, results: pd.DataFrame, by: str) -> None:
    means = results.groupby(by, sort=False).mean()
    print(f"\n{title}\n{means.to_string(float_format='{:.3f}'.format)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raters", type=Path, nargs="?", help="Demiralp's ratings, as CSV")
    parser.add_argument("--seeds", type=int, default=1, choices=range(1, 101), metavar="N")
    parser.add_argument("--noise", type=float, default=0.05)
    parser.add_argument("--without-scml", action="store_true")
    arguments = parser.parse_args()
    if not (arguments.without_scml or find_spec("metric_learn")):
        parser.error("metric-learn is missing; see docs/results/columns.md or use --without-scml")
    if arguments.raters and not arguments.raters.is_file():
        parser.error(f"{arguments.raters} is no file")
    learners: dict[str, Learner] = {"columns": columns, "Gower": gower}
    if not arguments.without_scml:
        learners["SCML"] = scml

    worlds = [
        (name, made_up(name, KNOWN + NEW, np.random.default_rng([seed, index])))
        for index, name in enumerate(EXPERTS)
        for seed in range(arguments.seeds)
    ]
    trials = [
        (name, Trial(world, KNOWN, slice(KNOWN, None), arguments.noise, FLIP, seed))
        for seed, (name, world) in enumerate(worlds)
    ]
    results = measure(trials, BUDGETS, learners)
    show("rmse for made-up experts", results, "answers")
    show("The same at 600 answers", results.query("answers == 600"), "expert")

    if arguments.raters is None:
        print("\nThe real raters are skipped, since no file was named.")
        return
    raters = [rater for palette in real_raters(arguments.raters) for rater in palette[:RATERS_EACH]]
    trials = [
        ("rater", Trial(rater, len(rater.people), slice(None), 0, 0, seed))
        for seed, rater in enumerate(raters)
    ]
    show("rmse for real raters", measure(trials, RATERS_BUDGETS, learners), "answers")


if __name__ == "__main__":
    main()
