"""Nets, density, their confidence bounds, greedy choice and the GPS, as a user meets them."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

from submetric import CountingArbiter, ExactArbiter, families
from submetric.confidence import estimate_density, estimate_diffusion, estimate_net_weight
from submetric.ilvento import (
    ask_every_distance,
    dense_weight,
    diffuse_weight,
    greedy_net,
    net_radius,
    net_weight,
    representative_gps,
)
from submetric.ilvento.gps import exact_square, safe_square, shift_span
from submetric_checks.engines.evidence import Kind
from submetric_checks.engines.kit import Verdict
from submetric_checks.engines.settings import Settings
from submetric_checks.ilvento.gps.guarantee import rounded, sides_of
from submetric_checks.ilvento.instances.populations import any_population
from submetric_checks.ilvento.instances.symbolic import explore
from submetric_checks.suite.running import run_clause
from submetric_spec.catalogue import all_claims
from submetric_spec.ilvento.density import weight_of_pairs
from submetric_spec.ilvento.submetrics import is_nontrivial


def line(u, v):
    return abs(u - v) / 8


LINE, TABLE = ExactArbiter(line), [[0, 1], [1, 0]]


@pytest.mark.parametrize("name", ["lemma-3", "lemma-4", "cor-17.3"])
def test_the_pointwise_lemmas_are_proved_on_the_code(name):
    claim = all_claims()[f"ilvento.{name}"]
    for clause in claim.clauses:
        assert (clause.subject, clause.unchecked) == ("code", None)
        assert run_clause(claim.id, clause.name, Settings()).evidence.kind is Kind.PROVED


@pytest.mark.parametrize(("zeta_is_positive", "smallest"), [(False, 3), (True, 4)])
def test_no_smaller_universe_refutes_one_representative(zeta_is_positive, smallest):
    def judge(given, size):
        case, zeta, c = any_population(given, size), given.unit("zeta"), Fraction(1, 2)
        given.assume((zeta > 0) | (not zeta_is_positive))
        p = weight_of_pairs(case.distribution, lambda u, v: case.metric(u, v) >= zeta)
        view = ask_every_distance(ExactArbiter(case.metric), case.individuals, ["a"])
        return Verdict(is_nontrivial(view, case.metric, case.distribution, p, c))

    (trial,) = explore(judge, "every pseudometric", (4, 4))
    assert f"counterexample at N = {smallest}" in trial.run(Settings()).account


def test_decimal_weights_and_levels_are_exact():
    tenths = dict.fromkeys(range(10), 0.1)
    assert dense_weight(lambda u, v: int(u != v), range(10), 0, 0.1, weights=tenths) == 1
    assert net_weight(line, range(10), [0], 0.25, weights=tenths) == Fraction(3, 10)
    assert diffuse_weight(line, range(9), zeta=1.5) == 0


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("alpha", [0, 1 / 64])
def test_the_intervals_hold_the_exact_values_of_a_clustered_metric(seed, alpha):
    rng = np.random.default_rng(seed)
    metric = families.clustered(60, rng)
    everyone, draws = metric.individuals, rng.integers(60, size=1500)
    matrix = metric.matrix() // alpha * alpha if alpha else metric.matrix()
    table, options = matrix[np.ix_(draws, draws)], {"alpha": alpha, "delta": 1e-4}
    for truth, bounds in [
        (
            net_weight(metric, everyone, [0, 1], 0.25),
            estimate_net_weight(matrix[draws, :2], 0.25, **options),
        ),
        (
            dense_weight(metric, everyone, 0.25, 0.08),
            estimate_density(table, 0.25, 0.08, **options),
        ),
        (diffuse_weight(metric, everyone, 0.25), estimate_diffusion(table, 0.25, **options)),
    ]:
        assert truth in bounds
        assert bounds.upper - bounds.lower < 0.6


def test_the_intervals_ignore_the_order_of_the_draws():
    rng = np.random.default_rng(0)
    table, order = families.plane(200, rng).matrix(), rng.permutation(200)
    shuffled = table[np.ix_(order, order)]
    assert estimate_density(table, 0.3, 0.2) == estimate_density(shuffled, 0.3, 0.2)
    assert estimate_diffusion(table, 0.3) == estimate_diffusion(shuffled, 0.3)
    assert estimate_net_weight(table[:, :3], 0.3) == estimate_net_weight(table[order, :3], 0.3)


def test_the_gps_finds_the_nearest_point_of_its_polygon():
    """No shifts that the labels allow give less, and a fine grid of them comes close."""
    corners, alpha = [(0, 0), (0.75, 0), (0.125, 0.5)], 1 / 32
    sides, rng = sides_of(corners), np.random.default_rng(0)
    for u, v in combinations(map(tuple, rng.uniform(0, 0.7, (10, 2))), 2):
        f, g = ([rounded(r, x, alpha) for r in corners] for x in (u, v))
        spans = [shift_span(*both, alpha) for both in zip(f, g, strict=True)]
        shifts = np.meshgrid(*(np.linspace(span.low, span.high, 41) for span in spans))
        by_one = max(0, max(abs(a - b) for a, b in zip(f, g, strict=True)) - alpha)
        searched = max(exact_square(sides, shifts).min(), by_one**2)
        assert searched - 1e-5 <= safe_square(sides, f, g, alpha) <= searched + 1e-12


def test_the_gps_is_symmetric_and_zero_on_the_diagonal():
    arbiter = CountingArbiter(LINE)
    gps = representative_gps(arbiter, [0, 3, 4j], lambda r, u: line(r, u) * 64 // 1 / 64, 1 / 64)
    for u, v in product([0, 1 + 1j, 4 + 5j, 2 - 1j], repeat=2):
        assert 0 <= gps(u, v) == gps(v, u) <= line(u, v)
    assert arbiter.real_queries == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gamma": 2}, "gamma must be from 0 to 1"),
        ({"alpha": -1}, "alpha must be from 0 to 1"),
        ({"at_most": 0}, "at_most must be a whole number, 1 or more"),
        ({"candidates": 1.5}, "candidates must be a whole number"),
        ({"probes": -1}, "probes must be a whole number, 0 or more"),
        ({"yardstick": (0,)}, "yardstick must be two individuals"),
        ({"individuals": [0, 0]}, "individuals lists 0 2 times"),
    ],
)
def test_greedy_refuses_bad_arguments_before_asking(options, message):
    arbiter = CountingArbiter(LINE)
    with pytest.raises(ValueError, match=message):
        greedy_net(arbiter, **{"individuals": range(4), "gamma": 0.25, "alpha": 0} | options)
    assert arbiter == CountingArbiter(LINE)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: net_radius(line, [0], []), "representatives is empty"),
        (lambda: net_weight(line, [0, 1], [0], 0, weights={0: 1}), "weights has no entry for 1"),
        (lambda: net_weight(line, [0], [0], 0, weights={0: np.nan}), "weights must be finite"),
        (lambda: net_weight(line, [0], [0], 0, weights={0: 0}), "weights are all 0"),
        (lambda: dense_weight(line, [0], 0.5, 0), "b must be above 0"),
        (lambda: diffuse_weight(line, [0], -1), "zeta must be at least 0"),
        (lambda: estimate_net_weight([0.5], 0.5), "labels must be a table with a row"),
        (lambda: estimate_net_weight([[0], [0, 1]], 0.5), "labels must be a table of numbers"),
        (lambda: estimate_net_weight([[np.nan]], 0.5), "labels must be from 0 to 1"),
        (lambda: estimate_density([[0]], 0.5, 0.5), "at least 2 draws"),
        (lambda: estimate_density(TABLE, 0.5, 0.5, delta=0), "delta must be above 0"),
        (lambda: estimate_diffusion([[0, 1, 1], [1, 0, 1]], 0.5), "distances must be square"),
        (lambda: estimate_diffusion(TABLE, 0.5, alpha=2), "alpha must be from 0 to 1"),
        (lambda: representative_gps(LINE, [0, 1], line, 0), "must be three individuals"),
        (lambda: representative_gps(LINE, [0, 1, 5], line, 0), "not on one line"),
        (lambda: representative_gps(LINE, [0, 3, 4j], line, 0)(0, 9), r"label\(0, 9\) must be"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_confidence_bounds_hold_in_tenths_which_floats_do_not_add_exactly():
    crowd = np.repeat([0, 1], 200)
    assert 0.5 in estimate_diffusion((crowd[:, None] != crowd) * 0.7, zeta=0.8, alpha=0.1)
    assert estimate_net_weight([[0.2]] * 400, gamma=0.3, alpha=0.1).lower > 0.9
