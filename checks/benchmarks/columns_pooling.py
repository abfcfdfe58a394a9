"""What one careless expert costs a panel of three careful ones, when `ColumnMetric` pools them.

It exits 1 if a target is missed.
"""

import argparse
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from adult_people import Rows
from columns_experts import EXPERTS, Answers, made_up, real_raters, rmse, teaching_answers
from measuring import met
from numpy.random import Generator

from submetric.columns import ColumnMetric
from submetric.ruler import CLOSER, FARTHER, NoisyArbiter, Question

KNOWN, NEW, BUDGET_EACH = 200, 300, 200
RATINGS_EACH, PANELS_EACH = 40, 6  # for a real rater, and from a palette
MOST_RATIO = 1.2

#: How each careful expert uses the scale, and their noise. The scales average 1.
HABITS = ((0.8, 0.05), (1.0, 0.1), (1.2, 0.05))

#: The numbers from which a careless expert picks, and the replies to a comparison.
CARELESS = {
    "clicks at random": (np.linspace(0, 1, 21), (CLOSER, FARTHER)),
    "clicks a mark at random": (np.linspace(0, 1, 5), (CLOSER, FARTHER)),
    "always clicks the same": (np.array([0.5]), (CLOSER,)),
}


@dataclass(frozen=True)
class Panel:
    """The careful experts' answers, the questions for a fourth, and the error of any distances."""

    people: pd.DataFrame
    careful: list[Answers]
    questions: list[Question[int]]
    error: Callable[[ColumnMetric], float]

    def pooled(self, answers: list[Answers], is_named: bool = True) -> float:
        names = [name for name, theirs in enumerate(answers) for _ in theirs] if is_named else None
        together = [answer for theirs in answers for answer in theirs]
        return self.error(ColumnMetric().fit(self.people, answers=together, experts=names))


def made_up_panel(expert: str, rng: Generator) -> Panel:
    """It is judged on new people, against the mean of the three experts' distances."""
    world = made_up(expert, KNOWN + NEW, rng)
    own = [np.minimum(1, scale * world.distances) for scale, _ in HABITS]
    arbiters = [
        NoisyArbiter[int](distances.item, rng, 0.05, noise)
        for distances, (_, noise) in zip(own, HABITS, strict=True)
    ]
    *careful, fourth = (
        teaching_answers(arbiter, KNOWN, BUDGET_EACH, rng) for arbiter in [*arbiters, arbiters[0]]
    )
    pairs, truth = np.triu_indices(NEW, 1), np.mean(own, axis=0)[KNOWN:, KNOWN:]
    return Panel(
        world.people[:KNOWN],
        careful,
        [question for question, _ in fourth],
        lambda metric: rmse(metric.pairwise(world.people[KNOWN:])[pairs], truth[pairs]),
    )


def real_panel(symbols: pd.DataFrame, ratings: list[Rows], rng: Generator) -> Panel:
    """It is judged against the mean of the three raters, on the pairs that none was asked about."""
    pairs = np.transpose(np.triu_indices(len(symbols), 1))
    *asked, fourth = (rng.choice(len(pairs), RATINGS_EACH, replace=False) for _ in range(4))
    careful: list[Answers] = [
        [(Question((a, b)), float(rated[a, b])) for a, b in pairs[chosen].tolist()]
        for rated, chosen in zip(ratings, asked, strict=True)
    ]
    others, truth = tuple(np.delete(pairs, np.ravel(asked), axis=0).T), np.mean(ratings, axis=0)
    return Panel(
        symbols,
        careful,
        [Question((a, b)) for a, b in pairs[fourth].tolist()],
        lambda metric: rmse(metric.pairwise(symbols)[others], truth[others]),
    )


def real_panels(path: Path, rng: Generator) -> Iterator[Panel]:
    for raters in real_raters(path):
        for start in range(0, 3 * PANELS_EACH, 3):
            ratings = [rater.distances for rater in raters[start : start + 3]]
            yield real_panel(raters[0].people, ratings, rng)


def errors(panel: Panel, rng: Generator) -> dict[str, float]:
    careless: dict[str, Answers] = {
        name: [(q, rng.choice(replies if q.second else numbers).item()) for q in panel.questions]
        for name, (numbers, replies) in CARELESS.items()
    }
    return (
        {"the three alone": panel.pooled(panel.careful)}
        | {name: panel.pooled([*panel.careful, theirs]) for name, theirs in careless.items()}
        | {"without names": panel.pooled([*panel.careful, careless["clicks at random"]], False)}
    )


def report(title: str, panels: Iterable[Panel], rng: Generator) -> bool:
    results = pd.DataFrame([errors(panel, rng) for panel in panels])
    means, alone = results.mean(), results["the three alone"]
    ratios = means / alone.mean()
    table = pd.DataFrame({"rmse": means, "ratio": ratios, "worst": results.div(alone, 0).max()})
    print(f"\n{len(results)} panels of {title}\n{table.to_string(float_format='{:.3f}'.format)}")
    target = f"a careless expert raises the mean rmse by a factor of at most {MOST_RATIO}"
    return met(target, *(ratios[name] <= MOST_RATIO for name in CARELESS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raters", type=Path, nargs="?", help="Demiralp's ratings, as CSV")
    parser.add_argument("--seeds", type=int, default=1, choices=range(1, 101), metavar="N")
    arguments = parser.parse_args()
    if arguments.raters and not arguments.raters.is_file():
        parser.error(f"{arguments.raters} is no file")
    rng = np.random.default_rng(0)
    panels = [made_up_panel(name, rng) for _ in range(arguments.seeds) for name in EXPERTS]
    are_met = [report("made-up experts", panels, rng)]
    if arguments.raters is None:
        print("\nThe real raters are skipped, since no file was named.")
    else:
        rng = np.random.default_rng(0)
        are_met.append(report("real raters", real_panels(arguments.raters, rng), rng))
    raise SystemExit(not all(are_met))


if __name__ == "__main__":
    main()
