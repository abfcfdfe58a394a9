"""Experts who judge by a table's columns: made-up ones, and the real raters of Demiralp,
Bernstein and Heer (2014).
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from adult_people import Rows
from numpy.random import Generator
from scipy.spatial.distance import pdist, squareform
from scipy.special import expit

from submetric import Arbiter
from submetric.columns.schedule import slot
from submetric.columns.teaching import teaching_question
from submetric.ruler import Question
from submetric.ruler.questions import Answer

Answers = list[tuple[Question[int], Answer]]

_JOBS = ("clerk", "driver", "farmer", "nurse", "owner", "pilot", "student", "teacher")
_MEAN_DISTANCE = 0.35


@dataclass(frozen=True)
class World:
    """A table, and the true distance between each two of its rows."""

    people: pd.DataFrame
    distances: Rows

    def distance(self, a: int, b: int) -> float:
        return float(self.distances[a, b])


def applicants(size: int, rng: Generator) -> pd.DataFrame:
    """Made-up applicants for a loan. A tenth of them do not state their savings."""
    age = rng.integers(20, 70, size)
    income = np.exp(rng.normal(10 + age / 100, 0.5)).round(-2)
    savings = (income * rng.lognormal(-1, 1.2, size)).round(-2)
    return pd.DataFrame(
        {
            "age": age,
            "income": income,
            "debt": (np.sqrt(income) * rng.gamma(2, 40, size)).round(-2),
            "savings": np.where(rng.random(size) < 0.1, np.nan, savings),
            "years in job": ((age - 18) * rng.beta(1, 3, size)).round(),
            "late payments": rng.poisson(rng.gamma(0.8, 1.2, size)),
            "children": rng.poisson(1.1, size),
            "job": rng.choice(_JOBS, size),
            "home": rng.choice(["rented", "owned", "family"], size),
            "sex": rng.choice(["female", "male"], size),
        }
    )


def _standard(*columns: pd.Series) -> Rows:
    values = np.column_stack(columns).astype(np.float64)
    return np.asarray((values - values.mean(axis=0)) / values.std(axis=0))


def _measures(people: pd.DataFrame, rng: Generator) -> Rows:
    """What a loan officer might work out from the columns."""
    security = dict(zip(_JOBS, rng.random(len(_JOBS)), strict=True))
    return _standard(
        (people["debt"] / people["income"]).clip(upper=1),
        people["late payments"].clip(upper=3),
        np.log1p(people["savings"].fillna(0) / 1000),
        people["job"].map(security),
        np.sqrt(people["years in job"]),
    )


def _linear(people: pd.DataFrame, rng: Generator) -> Rows:
    columns = _standard(people["income"], people["debt"], people["late payments"], people["age"])
    return np.asarray(pdist(columns @ rng.normal(size=(4, 3))))


def _points(people: pd.DataFrame, rng: Generator) -> Rows:
    return np.asarray(pdist(_measures(people, rng) * rng.uniform(0.3, 1, 5), "cityblock"))


def _risk(people: pd.DataFrame, rng: Generator) -> Rows:
    weights = rng.uniform(0.3, 1, 5) * [1, 1, -1, -1, -1]
    return np.asarray(pdist(expit(_measures(people, rng) @ weights)[:, np.newaxis]))


def _checklist(people: pd.DataFrame, rng: Generator) -> Rows:
    ticks = [
        (people["debt"] > 0.4 * people["income"]) & (people["home"] != "owned"),
        (people["late payments"] > 1) | (people["years in job"] < 3),
        people["job"].isin(rng.choice(_JOBS, 4, replace=False)) & (people["age"] < 55),
    ]
    return np.asarray(pdist(np.column_stack(ticks) * rng.uniform(0.5, 1, 3), "cityblock"))


def _impression(people: pd.DataFrame, rng: Generator) -> Rows:
    seen = _measures(people, rng) * rng.uniform(0.3, 1, 5)
    return np.asarray(pdist(np.column_stack([seen, rng.normal(0, 0.7, len(people))])))


#: Each gives the distances of all pairs, on any scale. No column holds the last one's impression.
EXPERTS: dict[str, Callable[[pd.DataFrame, Generator], Rows]] = {
    "linear": _linear,
    "points": _points,
    "risk": _risk,
    "checklist": _checklist,
    "impression": _impression,
}


def made_up(expert: str, size: int, rng: Generator) -> World:
    people = applicants(size, rng)
    distances = EXPERTS[expert](people, rng)
    return World(people, squareform(np.minimum(1, distances * _MEAN_DISTANCE / distances.mean())))


def real_raters(path: Path) -> Iterator[list[World]]:
    """For each palette of 16 symbols, its raters. Each rated every pair, from 0 to 9.

    The file has the columns palette, rater, a, b and rating. A symbol has two attributes.
    """
    symbols = pd.DataFrame(
        [("ABCD"[n // 4], "ABCD"[n % 4]) for n in range(16)], columns=["first", "second"]
    )
    for _, palette in pd.read_csv(path).groupby("palette"):
        raters = []
        for _, rated in palette.groupby("rater"):
            distances = np.zeros((len(symbols), len(symbols)))
            a, b = rated["a"], rated["b"]
            distances[a, b] = distances[b, a] = rated["rating"] / 9
            raters.append(World(symbols, distances))
        yield raters


def teaching_answers(arbiter: Arbiter[int], size: int, budget: int, rng: Generator) -> Answers:
    """What a study of the first `size` people learns from: its budget, less the held-out part."""
    questions: list[Question[int]] = []
    for kind in (slot(position, budget) for position in range(budget)):
        if kind == "repeat":
            earlier = [question for question in questions if question.second]
            questions.append(earlier[rng.integers(len(earlier))])
        elif kind != "held-out":
            questions.append(teaching_question(rng, size, is_number=kind == "number"))
    return [(question, question.put_to(arbiter)) for question in questions]


def rmse(estimates: Rows, truths: Rows) -> float:
    return float(np.sqrt(np.mean((estimates - truths) ** 2)))
