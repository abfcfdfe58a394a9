"""The seeded families, and pseudometrics made from a table."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from submetric import Pseudometric, families
from submetric_spec.metrics import is_pseudometric

EVERY_FAMILY = pytest.mark.parametrize("name", families.__all__)


def make(name, size, seed=0, **options):
    return getattr(families, name)(size, np.random.default_rng(seed), **options)


def distances(metric):
    return [metric(u, v) for u, v in combinations(metric.individuals, 2)]


@EVERY_FAMILY
@pytest.mark.parametrize("bits", [0, 3, 20, 50])
@pytest.mark.parametrize("size", [1, 2, 16])
def test_every_member_is_a_pseudometric_exactly(name, bits, size):
    metric = make(name, size, bits=bits, duplicates=0.2)
    assert is_pseudometric(lambda u, v: Fraction(metric(u, v)), range(size))


@EVERY_FAMILY
def test_the_seed_decides_the_metric(name):
    first, again, other = (distances(make(name, 20, seed, duplicates=0.5)) for seed in (1, 1, 2))
    assert first == again != other


@EVERY_FAMILY
def test_duplicates_and_ties_come_when_asked_for(name):
    assert 0 not in distances(make(name, 30))
    assert 0 in distances(make(name, 30, duplicates=0.5))
    assert len(set(distances(make(name, 30, bits=2)))) <= 4


@pytest.mark.parametrize(
    ("name", "size", "options", "message"),
    [
        ("line", 0, {}, "size"),
        ("tree", 5, {"bits": 51}, "bits"),
        ("plane", 5, {"duplicates": 2}, "duplicates"),
        ("clustered", 5, {"clusters": 0}, "clusters"),
        ("weighted_euclidean", 5, {"weights": (0, 0)}, "weights"),
    ],
)
def test_bad_options_are_named(name, size, options, message):
    with pytest.raises(ValueError, match=message):
        make(name, size, **options)


def test_a_table_gives_back_its_own_distances():
    table = make("tree", 12).matrix()
    assert (Pseudometric.from_matrix(table).matrix() == table).all()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[0, 1], [1]], "2 by 2"),
        ([[0, 2], [2, 0]], "from 0 to 1"),
        ([[0, np.nan], [np.nan, 0]], "from 0 to 1"),
        ([[0, 1], [0.5, 0]], "but back is"),
        ([[0, 1], [1, 0.5]], "from itself"),
        ([[0, 0, 1], [0, 0, 0.5], [1, 0.5, 0]], "triangle"),
    ],
)
def test_a_table_that_is_no_pseudometric_is_refused(rows, message):
    with pytest.raises(ValueError, match=message):
        Pseudometric.from_matrix(rows)


@pytest.mark.parametrize(
    "changes",
    [{"aa": 0.25}, {"ab": 0.5}, {"ac": 0.75, "ca": 0.75}, {"ab": 0.75, "ba": 0.75}],
    ids=["diagonal", "asymmetric", "one long side", "another long side"],
)
def test_the_premise_of_every_proof_accepts_a_flat_triangle_and_nothing_worse(changes):
    line = Pseudometric.on_line({"a": 0, "b": 0.125, "c": 0.25})
    assert is_pseudometric(line, "abc")
    assert is_pseudometric(lambda u, v: int(u != v), "abc")
    assert is_pseudometric(lambda u, v: 0, "abc")
    assert not is_pseudometric(lambda u, v: changes.get(u + v, line(u, v)), "abc")
