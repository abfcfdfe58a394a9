"""What is no distance, or no answer to a comparison, is an error that names the pair."""

from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import inf, nan
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from submetric import (
    CachingArbiter,
    CountingArbiter,
    ExactArbiter,
    RecordingArbiter,
    SimulatedArbiter,
    ilvento,
    learn_relaxed_submetric,
    learn_submetric,
    tsepenekas,
)
from submetric.estimators import AcrossGroupsRegressor, SubmetricLearner
from submetric.ruler import Errors, NoisyArbiter, NoisyRuler, Question, Ruler
from submetric.tsepenekas import Group, bulk

NO_DISTANCE = pytest.mark.parametrize(
    "bad",
    [nan, np.float32(nan), Decimal("NaN"), None, pd.NA, inf, -inf, "0.5", -0.25, np.ones(2)],
    ids=repr,
)
EVERYONE = range(8)
NAMES_5 = r"5 (and|to) \d|\d (and|to) 5"


def line(u, v):
    return abs(u - v) / 8


def spoiled(bad):
    """5 is neither the nearest nor the farthest, so sorting need never ask for its number."""
    return lambda u, v: bad if 5 in (u, v) else line(u, v)


def rng():
    return np.random.default_rng(0)


def simulated(metric):
    """Each simulated arbiter and wrapper, as its real, triplet and quad query."""
    exact, known = ExactArbiter(metric), (metric, 1 / 64, 1 / 32)
    for each in exact, CountingArbiter(exact), CachingArbiter(exact), NoisyArbiter(metric, rng()):
        yield each.distance, each.is_closer, each.is_closer_pair
    for each in (
        SimulatedArbiter.never_unsure(*known),
        SimulatedArbiter.adversarial(*known),
        SimulatedArbiter.random(*known, rng()),
        RecordingArbiter(SimulatedArbiter.always_unsure(*known)),
    ):
        yield each.estimate, each.compare, each.compare_pairs


@NO_DISTANCE
def test_a_simulated_arbiter_refuses_it_in_every_query(bad):
    for real, triplet, quad in simulated(spoiled(bad)):
        assert triplet(0, 1, 7) == 1
        queries = (0, 5), (0, 5, 1), (0, 1, 5), (0, 5, 1, 2), (1, 2, 0, 5)
        for ask, query in zip((real, triplet, triplet, quad, quad), queries, strict=True):
            with pytest.raises(ValueError, match=r"put 0 and 5 at .*not a distance"):
                ask(*query)


@pytest.mark.parametrize(
    ("near", "far"),
    [
        (30, 1e308),
        (-2e-16, 0.5),
        (np.float32(-1e-7), np.float32(0.5)),
        (False, True),
        (np.uint8(0), np.uint8(255)),
        (Fraction(1, 3), Fraction(7, 3)),
        (np.array(0.25), np.array([2.0])[0]),
    ],
)
def test_other_scales_types_and_rounding_below_zero_are_still_compared(near, far):
    def metric(u, v):
        return near if v == 1 else far

    for _, triplet, quad in simulated(metric):
        assert (triplet(0, 2, 1), quad(0, 2, 3, 1)) == (0, 0)
    assert ExactArbiter(metric).is_closer(0, 1, 2)
    assert ExactArbiter(metric).distance(0, 2) is far
    assert tsepenekas.nearest_sample(Group([2, 1], metric), 0) == 1


@pytest.mark.parametrize("number", [Decimal, np.bool_])
def test_an_exact_arbiter_needs_no_more_of_a_number_than_its_order(number):
    arbiter = ExactArbiter(lambda u, v: number(3 * v))
    assert ilvento.order_by_distance(arbiter, [2, 1, 0], 2) == [2, 0, 1]


@pytest.mark.parametrize(
    ("options", "make"),
    [
        ({}, ExactArbiter),
        ({"labelling": "ruler"}, ExactArbiter),
        ({}, lambda metric: SimulatedArbiter.never_unsure(metric, 1 / 64, 1 / 32)),
        ({"labelling": "ruler", "errors": Errors(0.05)}, partial(NoisyArbiter, rng=rng())),
    ],
)
def test_a_fit_fails_if_one_person_has_no_distance(options, make):
    model = SubmetricLearner(DecisionTreeClassifier(), alpha=0.5, representatives=[0], **options)
    with pytest.raises(ValueError, match=NAMES_5):
        model.fit(np.arange(8).reshape(-1, 1), make(spoiled(nan)))


def own_arbiter(**methods):
    exact = ExactArbiter(line)
    sound = {name: getattr(exact, name) for name in ("distance", "is_closer", "is_closer_pair")}
    return SimpleNamespace(**sound | methods)


def own_relaxed(**methods):
    sound = {"estimate": line, "compare": lambda *query: 0, "compare_pairs": lambda *query: 0}
    return SimpleNamespace(alpha_l=1 / 64, alpha_h=1 / 32, **sound | methods)


@NO_DISTANCE
def test_your_own_arbiter_must_give_a_number(bad):
    with pytest.raises(ValueError, match="put 0 and 1 at"):
        learn_submetric(own_arbiter(distance=lambda a, b: bad), [0, 1], [0], 0.1)


@pytest.mark.parametrize("bad", [nan, pd.NA, "no", Fraction(9, 10), 2, np.ones(2), None], ids=repr)
def test_your_own_arbiter_must_answer_a_comparison(bad):
    def say(*query):
        return bad

    triplets, quads = own_arbiter(is_closer=say), own_arbiter(is_closer_pair=say)
    runs = [
        lambda: learn_submetric(triplets, EVERYONE, [0], 0.1),
        lambda: learn_submetric(quads, EVERYONE, [0, 1], 0.1),
        lambda: ilvento.greedy_net(quads, EVERYONE, 0.125, 0.125, probes=2),
        lambda: learn_relaxed_submetric(own_relaxed(compare=say), EVERYONE, [0]),
        lambda: learn_relaxed_submetric(own_relaxed(compare_pairs=say), EVERYONE, [0, 1]),
    ]
    if bad is not None:  # which skips a ruler's question
        runs += [partial(r(EVERYONE, budget=100).run, triplets) for r in (Ruler, NoisyRuler)]
    for run in runs:
        with pytest.raises(ValueError, match=r"whether \(\d, \d\) is closer than \(\d, \d\)"):
            run()


@pytest.mark.parametrize("kind", [int, float, np.bool_, np.int8])
def test_one_and_zero_are_still_yes_and_no(kind):
    arbiter = own_arbiter(is_closer=lambda a, b, c: kind(line(a, b) < line(a, c)))
    assert ilvento.order_by_distance(arbiter, [3, 0, 1, 2], 0) == [0, 1, 2, 3]
    assert Question((0, 1), (0, 2)).put_to(arbiter) == 1


def test_a_cache_asks_again_after_what_was_no_answer():
    numbers, choices = iter([nan, 0.5]), iter(["maybe", True])
    asked = own_arbiter(distance=lambda *q: next(numbers), is_closer=lambda *q: next(choices))
    cached = CachingArbiter(asked)
    assert [cached.distance(0, 1) for _ in range(3)][1:] == [0.5, 0.5]
    assert [cached.is_closer(0, 1, 2) for _ in range(3)] == ["maybe", True, True]


@NO_DISTANCE
def test_whatever_reads_a_known_metric_refuses_it(bad):
    metric = spoiled(bad)
    group = Group(EVERYONE, metric)
    for run in (
        lambda: tsepenekas.nearest_sample(group, 1),
        lambda: tsepenekas.cluster_samples(group, 0.125),
        lambda: tsepenekas.smallest_cover(group, 0.125),
        lambda: tsepenekas.rare_mass(metric, EVERYONE, 0.125, 0.5),
        lambda: tsepenekas.error_chance(line, metric, EVERYONE, EVERYONE, 0.125),
        lambda: tsepenekas.similarity_interval({(0, 0): 1, (5, 0): 1}, metric, line, 1, 1),
        lambda: tsepenekas.learn_from_samples(lambda u, v: 1, {0: group, 1: group})((0, 1), (1, 1)),
        lambda: ilvento.net_radius(metric, EVERYONE, [0]),
        lambda: ilvento.net_weight(metric, EVERYONE, [0], 0.125),
        lambda: ilvento.dense_weight(metric, EVERYONE, 0.125, 0.5),
        lambda: ilvento.diffuse_weight(metric, EVERYONE, 0.125),
    ):
        with pytest.raises(ValueError, match=NAMES_5):
            run()


@pytest.mark.parametrize("bad", [nan, None, pd.NA, -inf, "0.5"], ids=repr)
def test_an_estimate_that_is_measured_may_be_negative_but_must_be_a_number(bad):
    assert ilvento.largest_contraction(lambda u, v: line(u, v) - 0.25, line, EVERYONE) == 0.25
    for measure in ilvento.largest_overestimate, partial(ilvento.nontriviality, fraction=0.5):
        for pair in (line, spoiled(bad)), (spoiled(bad), line):
            with pytest.raises(ValueError, match=NAMES_5):
                measure(*pair, EVERYONE)


@pytest.mark.parametrize("bad", [nan, np.float32(nan), Decimal("NaN")], ids=repr)
def test_merging_and_subtracting_do_not_swallow_nan(bad):
    parts = [line, spoiled(bad)]
    for combined in (
        ilvento.maxmerge(parts),
        ilvento.minmerge(parts),
        ilvento.Panel(dict(enumerate(parts))),
        ilvento.subtract_alpha(spoiled(bad), 0),
    ):
        assert combined(1, 3) == line(1, 3)
        with pytest.raises(ValueError, match="from 1 to 5"):
            combined(1, 5)


def test_the_ball_learner_does_not_swallow_nan():
    task = ilvento.ThresholdTask(1, 0.9, [5, 3], [True, True], ilvento.Budget(0.1, 0.1))
    with pytest.raises(ValueError, match="the proxy from 1 to 5"):
        ilvento.BallLearner(spoiled(nan)).learn(task)


@NO_DISTANCE
def test_oracles_and_the_bulk_path_refuse_it(bad):
    rows, group = np.arange(8.0).reshape(-1, 1), Group(EVERYONE, line)

    def oracle(u, v):
        return spoiled(bad)(u[1], v[1])

    def metric(u, v):
        return spoiled(bad)(u[0], v[0])

    with pytest.raises(ValueError, match=r"oracle answered .* for .*, 5\)"):
        tsepenekas.learn_from_samples(oracle, {"a": group, "b": group})
    with pytest.raises(ValueError, match=r"oracle answered .* for .*, 5\)"):
        AcrossGroupsRegressor().fit_oracle(oracle, {"a": rows, "b": rows})
    for run in (
        lambda: bulk.nearest_rows(rows, rows, metric=metric),
        lambda: bulk.cluster_rows(rows, 0.125, metric=metric),
        lambda: bulk.estimate_rare_mass(rows, 0.125, 0.5, metric=metric),
        lambda: bulk.similarity_intervals((rows, rows), [1] * 8, (rows, rows), first_metric=metric),
    ):
        with pytest.raises(ValueError, match=r"from \[0.0\] to \[5.0\]"):
            run()


def test_a_bad_answer_in_bulk_is_found_by_its_position():
    pairs = [[0], [1]], [[0], [1]]
    with pytest.raises(ValueError, match="pair 1 has nan"):
        bulk.similarity_intervals(pairs, [1, None], pairs)
