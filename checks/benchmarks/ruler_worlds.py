"""Metrics for the ruler's benchmarks, each scaled to diameter 1.

The tables are UCI Adult (Becker and Kohavi 1996) and Default of Credit Card Clients (Yeh and Lien
2009), both CC BY 4.0, and two that come with scikit-learn: Wine and Breast Cancer Wisconsin.
"""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
from adult_people import Rows, find_file
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist
from sklearn.datasets import load_breast_cancer, load_wine

from submetric_app.reading.datasets import ADULT, CREDIT, Dataset
from submetric_app.reading.uci import read_features


class World:
    """The individuals 0 to `size` - 1. Only the rows of those who are asked about are kept.

    `dimensions` is for an embedding: the true number, if there is one.
    """

    def __init__(self, size: int, row: Callable[[int], Rows], dimensions: int = 5) -> None:
        self.size, self.dimensions = size, dimensions
        diameter = max(row(u).max() for u in range(size))
        self.row: Callable[[int], list[float]] = cache(lambda u: (row(u) / diameter).tolist())

    def __call__(self, u: int, v: int) -> float:
        return self.row(u)[v]

    def matrix(self) -> Rows:
        return np.array([self.row(u) for u in range(self.size)])


Nodes = NDArray[np.int64]
Family = Callable[[int, Generator], World]


def of_points(points: Rows, norm: str = "euclidean") -> World:
    return World(len(points), lambda u: cdist(points[[u]], points, norm)[0], points.shape[1])


def _of_edges(size: int, one: Nodes, other: Nodes, lengths: Rows) -> World:
    graph = csr_array((lengths, (one.astype(np.int32), other.astype(np.int32))), (size, size))
    both_ways = graph.maximum(graph.T)
    return World(size, lambda u: dijkstra(both_ways, indices=u))


def _nonlinear(size: int, rng: Generator) -> World:
    x = rng.random((4, size))
    images = [x[0] ** 3, np.sqrt(x[1]), x[2] > 0.5, x[2] * x[3]]
    return of_points(np.column_stack(images), "cityblock")


def _tree(size: int, rng: Generator) -> World:
    nodes = np.arange(1, size)
    return _of_edges(size, nodes, rng.integers(nodes), rng.uniform(0.1, 1, size - 1))


def _graph(size: int, rng: Generator) -> World:
    """A ring, with a chord for every fifth node."""
    one = np.r_[np.arange(size), rng.integers(size, size=size // 5)]
    other = np.r_[(np.arange(size) + 1) % size, rng.integers(size, size=size // 5)]
    return _of_edges(size, one, other, rng.uniform(0.1, 1, len(one)))


def _clusters(size: int, rng: Generator) -> World:
    return of_points(rng.normal(rng.random((6, 3))[rng.integers(6, size=size)], 0.04))


def _sphere(size: int, rng: Generator) -> World:
    points = rng.normal(size=(size, 3))
    return of_points(points / np.linalg.norm(points, axis=1, keepdims=True))


TUNED: dict[str, Family] = {
    "plane": lambda size, rng: of_points(rng.random((size, 2))),
    "weighted": lambda size, rng: of_points(rng.random((size, 5)) * [1, 0.8, 0.5, 0.3, 0.2]),
    "nonlinear": _nonlinear,
    "tree": _tree,
}
UNTUNED: dict[str, Family] = {
    "clusters": _clusters,
    "sphere": _sphere,
    "graph": _graph,
    "8 bits": lambda size, rng: of_points(rng.random((size, 8)).round(), "cityblock"),
    "12-cube": lambda size, rng: of_points(rng.random((size, 12))),
}


def tables(data: Path) -> dict[str, Family]:
    """Euclidean distance between random rows, on standardised columns."""

    def drawn(table: Rows, size: int, rng: Generator) -> World:
        rows = rng.permutation(table)[:size]
        varying = rows[:, rows.std(axis=0) > 0]
        return of_points(varying / varying.std(axis=0))

    def coded(name: str, dataset: Dataset) -> Rows:
        table = read_features(dataset, find_file(data, name), print)
        for column in table.select_dtypes(exclude="number"):
            table[column] = table[column].factorize(sort=True)[0]
        return np.asarray(table.to_numpy(np.float64))

    found = {
        "Adult": coded("adult.data", ADULT),
        "Credit": coded("credit_default.csv", CREDIT),
        "Wine": load_wine().data,
        "Cancer": load_breast_cancer().data,
    }
    return {
        f"{name}, {rows.shape[1]} columns": partial(drawn, rows) for name, rows in found.items()
    }
