"""The array path gives what the plain reference gives, ties and boundaries included."""

import tracemalloc
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from submetric.tsepenekas import (
    Group,
    bulk,
    cluster_samples,
    nearest_sample,
    rare_elements,
    rare_mass,
    similarity_interval,
)


def capped(u, v):
    return min(np.abs(u - v).sum(), 2.5)


METRICS = pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev", capped])
#: Whole numbers tie exactly, tenths tie up to rounding, and reals do not tie.
UNITS = pytest.mark.parametrize("unit", [1, 0.1, None])


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(bulk, "_BLOCK", 100)


def draw(rng, count, unit, width=2):
    shape = (count, width)
    return rng.uniform(-4, 4, shape) if unit is None else rng.integers(-4, 5, shape) * unit


def tuples(rows):
    return list(map(tuple, rows.tolist()))


def plain(metric):
    return cache(lambda u, v: cdist([u], [v], metric)[0, 0])


@METRICS
@UNITS
def test_nearest_rows_are_the_nearest_samples(metric, unit):
    rng = np.random.default_rng(0)
    for count in (1, 2, 40):
        samples, elements = draw(rng, count, unit), draw(rng, 40, unit)
        listed, group = tuples(samples), Group(tuples(samples), plain(metric))
        expected = [listed.index(nearest_sample(group, x)) for x in tuples(elements)]
        assert bulk.nearest_rows(samples, elements, metric=metric).tolist() == expected


@METRICS
@UNITS
def test_clusters_are_those_of_algorithm_1(metric, unit):
    rng = np.random.default_rng(1)
    for count in (1, 15, 50):
        samples = draw(rng, count, unit)
        listed, group = tuples(samples), Group(tuples(samples), plain(metric))
        for radius in np.array([0, 1, 2**0.5, 2, 3, 20]) * (unit or 1):
            assigned = cluster_samples(group, radius)
            expected = [listed.index(assigned[x]) for x in listed]
            assert bulk.cluster_rows(samples, radius, metric=metric).tolist() == expected


@METRICS
@UNITS
def test_rare_mass_is_that_of_a_draw_from_the_samples(metric, unit):
    samples = draw(np.random.default_rng(2), 50, unit)
    counts, distance = Counter(tuples(samples)), plain(metric)
    for epsilon in np.array([0, 1, 2, 3]) * (unit or 1):
        for delta in (0.04, 0.14, Fraction(1, 3), 1):  # 0.14 * 50 is above 7 in floats
            exact = rare_mass(distance, counts, epsilon, delta, weights=counts)
            assert bulk.estimate_rare_mass(samples, epsilon, delta, metric=metric) == float(exact)
        rare = rare_elements(distance, counts, epsilon, 0.14, weights=counts)
        some = bulk.estimate_rare_mass(samples, epsilon, 0.14, elements=samples[:8], metric=metric)
        assert some == sum(x in rare for x in tuples(samples[:8])) / 8


def test_the_estimate_approaches_the_populations_rare_mass():
    # Under the density 2x, the ball around x weighs 4 x epsilon. So x < 1/2 is rare.
    samples = np.sqrt(np.random.default_rng(3).random((40_000, 1)))
    estimate = bulk.estimate_rare_mass(samples, 0.01, 0.02, elements=samples[:2000])
    assert estimate == pytest.approx(1 / 4, abs=0.04)


def test_too_few_samples_to_find_anyone_rare_are_pointed_out():
    with pytest.warns(UserWarning, match="many times 1/delta"):
        assert bulk.estimate_rare_mass([[0], [9]], 1, 0.5) == 0


@METRICS
def test_intervals_are_the_plain_ones_for_groups_with_different_features(metric):
    rng = np.random.default_rng(4)
    (a, x), (b, y) = (np.split(draw(rng, 40, None, width), 2) for width in (1, 3))
    values = rng.uniform(0, 9, 20)
    answers = dict(zip(zip(tuples(a), tuples(b), strict=True), values, strict=True))
    expected = [
        similarity_interval(answers, plain("cityblock"), plain(metric), *pair)
        for pair in zip(tuples(x), tuples(y), strict=True)
    ]
    ends = bulk.similarity_intervals(
        (a, b), values, (x, y), first_metric="cityblock", second_metric=metric
    )
    assert list(zip(*ends, strict=True)) == expected
    assert bulk.similarity_intervals(([[0]], [[0]]), [1], ([[5]], [[0]]))[0].tolist() == [0]


def test_memory_does_not_grow_with_the_pairs(monkeypatch):
    monkeypatch.undo()
    rows = np.random.default_rng(5).random((6000, 2))  # all pairs would take 275 MiB
    tracemalloc.start()
    bulk.cluster_rows(rows, 0.7)
    bulk.nearest_rows(rows, rows / 2)
    bulk.similarity_intervals((rows, rows), rows[:, 0], (rows, rows))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 64 * 2**20


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bulk.nearest_rows([1, 2], [[1]]), r"samples must have the shape.*reshape"),
        (
            lambda: bulk.nearest_rows([[1, 2]], [[1]]),
            "elements has 1 features, and its group has 2",
        ),
        (lambda: bulk.nearest_rows([[1], [np.nan]], [[1]]), "missing or infinite value in row 1"),
        (lambda: bulk.nearest_rows([["a"]], [[1]]), "samples must be a table of numbers"),
        (lambda: bulk.nearest_rows([[1]], [[1]], metric="cosine"), "metric must be 'euclidean'"),
        (lambda: bulk.nearest_rows([[1]], [[1]], metric=lambda u, v: np.nan), "finite numbers"),
        (lambda: bulk.cluster_rows([[1]], -1), "radius must be"),
        (lambda: bulk.cluster_rows([[1]], 1, metric=lambda u, v: 2), "0 from itself"),
        (lambda: bulk.estimate_rare_mass([[1]], 1, 0), "delta must be"),
        (lambda: bulk.similarity_intervals(([[0]], [[0]]), [-1], ([[0]], [[0]])), "answers must"),
        (
            lambda: bulk.similarity_intervals(([[0]], [[0], [1]]), [1], ([[0]], [[0]])),
            "1 rows with",
        ),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
