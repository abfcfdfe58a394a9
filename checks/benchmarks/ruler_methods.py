"""The ruler and its rivals, each given the same arbiter and the same number of questions."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass
from itertools import count

import numpy as np
from adult_people import Rows
from joblib import Parallel, delayed
from measuring import questions_of
from numpy.random import Generator
from ruler_worlds import Family, World
from scipy.spatial.distance import cdist

from submetric import Arbiter, CountingArbiter, ExactArbiter, InconsistentArbiterWarning
from submetric.ilvento import order_then_label
from submetric.ruler import Errors, NoisyArbiter, NoisyRuler, Ruler

OVER = 0.05
ROUNDING = 1e-9
ARBITERS = {"exact": Errors(), "5 % reversed": Errors(flip=0.05), "noise 0.03": Errors(noise=0.03)}
SOE_REALS = 20


@dataclass(frozen=True)
class Score:
    """Shares are in percent. `missed` is that of the ruler's intervals, and NaN for its rivals."""

    kept: float
    over: float
    questions: float
    reals: float
    missed: float

    def __str__(self) -> str:
        return f"{self.kept:5.1f} / {self.over:5.2f}"


@dataclass(frozen=True)
class Task:
    size: int
    dimensions: int
    budget: int
    arbiter: Arbiter[int]
    stated: Errors | None  # what the ruler is told of the arbiter's errors
    rng: Generator


#: Gives an estimate for every pair, and any intervals: by representative, individual and end.
Method = Callable[[Task], tuple[Rows, dict[int, Rows]]]


def ruler(task: Task) -> tuple[Rows, dict[int, Rows]]:
    people, budget = range(task.size), task.budget
    if task.stated == Errors():
        bounds = Ruler(people, budget=budget).run(task.arbiter)
    else:
        bounds = NoisyRuler(people, budget=budget, errors=task.stated).run(task.arbiter)
    rows = {r: np.array([bounds.interval(r, u) for u in people]) for r in bounds.representatives}
    return bounds.matrices().estimate, rows


def paper(task: Task) -> tuple[Rows, dict[int, Rows]]:
    """Algorithms 3 and 4, farthest-first, for the number of representatives nearest the budget."""
    counted, rows, r = CountingArbiter(task.arbiter), [], 0
    for done in count(1):
        labels = order_then_label(counted, range(task.size), r, OVER).labels[r]
        rows.append([float(labels[u]) for u in range(task.size)])
        r = int(np.min(rows, axis=0).argmax())
        if questions_of(counted) * (1 + 0.5 / done) > task.budget:
            break
    return cdist(np.transpose(rows), np.transpose(rows), "chebyshev"), {}


def soe(task: Task) -> tuple[Rows, dict[int, Rows]]:
    """cblearn's SOE on random triplets, scaled to some real answers, less their largest excess."""
    from cblearn.embedding import SOE

    def draw(many: int, each: int) -> list[list[int]]:
        return [task.rng.choice(task.size, each, replace=False).tolist() for _ in range(many)]

    asked = draw(task.budget - SOE_REALS, 3)
    triplets = [(a, b, c) if task.arbiter.is_closer(a, b, c) else (a, c, b) for a, b, c in asked]
    embedding = SOE(task.dimensions, random_state=int(task.rng.integers(2**31)))
    points = embedding.fit_transform(np.array(triplets))
    fitted, pairs = cdist(points, points), draw(SOE_REALS, 2)
    given = np.array([task.arbiter.distance(a, b) for a, b in pairs])
    found = np.array([fitted[a, b] for a, b in pairs])
    scale = given @ found / (found @ found)
    return np.maximum(0, scale * fitted - max(0, (scale * found - given).max())), {}


def judge(
    method: Method, world: World, budget: int, errors: Errors, stated: Errors | None, rng: Generator
) -> Score:
    erring = NoisyArbiter(world, rng, errors.flip, errors.noise)
    counted = CountingArbiter[int](ExactArbiter(world) if errors == Errors() else erring)
    with warnings.catch_warnings(action="ignore", category=InconsistentArbiterWarning):
        estimate, intervals = method(
            Task(world.size, world.dimensions, budget, counted, stated, rng)
        )
    true, pairs = world.matrix(), np.triu_indices(world.size, 1)
    misses = [
        np.delete((ends[:, 0] > true[r] + ROUNDING) | (ends[:, 1] < true[r] - ROUNDING), r)
        for r, ends in intervals.items()
    ]
    return Score(
        kept=100 * np.mean(estimate[pairs] >= true[pairs] / 2 - ROUNDING),
        over=100 * np.mean(estimate[pairs] > true[pairs] + OVER + ROUNDING),
        questions=questions_of(counted),
        reals=counted.real_queries,
        missed=float(100 * np.mean(misses)) if misses else np.nan,
    )


def mean_score(
    method: Method,
    families: Iterable[Family],
    budget: int,
    errors: Errors,
    stated: Errors | None,
    draws: int,
) -> Score:
    """Over draws of 200 individuals. Every method meets the same ones."""

    def one(family: Family, draw: int) -> tuple[float, ...]:
        rng = np.random.default_rng([2019, draw])
        return astuple(judge(method, family(200, rng), budget, errors, stated, rng))

    jobs = (delayed(one)(family, draw) for family in families for draw in range(draws))
    return Score(*np.mean(Parallel(n_jobs=-1)(jobs), axis=0))
