"""Similarity across groups, as a user calls it."""

import pickle
from collections import Counter
from fractions import Fraction
from functools import partial
from math import dist, inf, nan

import numpy as np
import pytest

from submetric import tsepenekas
from submetric.tsepenekas import (
    Group,
    HardInstance,
    cluster_samples,
    conflicting_answers,
    draw_group,
    error_chance,
    learn_from_representatives,
    learn_from_samples,
    nearest_sample,
    rare_instance,
    rare_mass,
    run_learner,
    satisfies_m1,
    satisfies_m2,
    similarity_interval,
    smallest_cover,
    uniform_instance,
)


def gap(u, v):
    return abs(u - v)


def total(u, v):
    return u[1] + v[1]


LINE = Group([3, 0, 7], gap)
TWO = {"a": LINE, "b": LINE}
LEARNERS = [learn_from_samples, partial(learn_from_representatives, epsilon=0.05, dilation=2)]


def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("learn", LEARNERS)
def test_three_groups_with_different_features_stay_within_the_certified_error(learn):
    random = rng()
    draws = {
        "plane": lambda n: [tuple(row) for row in random.random((n, 2))],
        "line": lambda n: list(random.random(n)),
        "words": lambda n: ["x" * size for size in random.integers(1, 9, n)],
    }
    metrics = {"plane": dist, "line": gap, "words": lambda u, v: gap(len(u), len(v)) / 8}
    scores = {"plane": lambda x: x[0], "line": lambda x: x, "words": lambda x: len(x) / 8}

    def oracle(u, v):
        return gap(scores[u[0]](u[1]), scores[v[0]](v[1]))

    learned = learn(oracle, {g: draw_group(draws[g], metrics[g], 0.1) for g in draws})
    for g, h in [("plane", "words"), ("words", "line"), ("line", "plane")] * 10:
        u, v = (g, *draws[g](1)), (h, *draws[h](1))
        (_, a), (_, b) = learned.proxies(u, v)
        lower, upper = learned.interval(u, v)
        assert gap(learned(u, v), oracle(u, v)) <= metrics[g](u[1], a) + metrics[h](v[1], b) + 1e-12
        assert lower - 1e-12 <= oracle(u, v) <= upper + 1e-12
        assert learned(u, v) == learned(v, u)


def test_a_lazy_learner_keeps_its_answers_when_the_oracle_stops():
    replies = iter([4])
    learned = learn_from_samples(lambda u, v: next(replies), TWO, lazy=True)
    assert learned(("b", 6), ("a", 1)) == 4
    with pytest.raises(StopIteration):
        learned(("a", 3), ("b", 3))
    assert learned.answers == {(("a", 0), ("b", 7)): 4}
    assert repr(learned) == "<LearnedSimilarity: representatives {'a': 3, 'b': 3}, answers 1>"


def test_a_newcomer_need_not_be_hashable():
    plane = Group([(0, 0), (5, 5)], dist)
    learned = learn_from_samples(lambda u, v: u[1][0], {"a": plane, "b": plane})
    u, v = ("a", np.array([5, 4])), ("b", [0, 0])
    assert (learned(u, v), learned.interval(u, v)) == (5, (4, 6))


def test_clustering_calls_the_metric_at_most_twice_a_pair():
    for radius in (0, 3, 100):
        calls = []
        group = Group(range(60), lambda u, v, calls=calls: calls.append(1) or gap(u, v))
        cluster_samples(group, radius)
        assert len(calls) <= 2 * 60 * 60


def test_an_interval_measures_each_sample_once_and_prints_nobody():
    class Unprintable(int):
        __repr__ = None

    calls = []
    group = Group(map(Unprintable, range(20)), lambda u, v: calls.append(1) or gap(u, v))
    learned = learn_from_samples(total, {"a": group, "b": group})
    assert learned.interval(("a", Unprintable(3)), ("b", Unprintable(4))) == (7, 7)
    assert len(calls) <= 2 * (2 * 20 + 1)  # once more to find the proxies


@pytest.mark.parametrize("learn", LEARNERS)
def test_a_pickled_learner_keeps_its_answers_and_goes_on(learn):
    learned = learn(total, TWO, lazy=True)
    learned(("a", 1), ("b", 6))
    restored = pickle.loads(pickle.dumps(learned))
    assert restored.answers == {(("a", 0), ("b", 7)): 7}
    assert (restored(("a", 4), ("b", 4)), len(restored.answers)) == (6, 2)


def test_the_properties_read_an_iterator_in_full():
    assert not satisfies_m1(lambda x, y: 2 * x, gap, iter([0, 1]), iter([0]))
    assert not satisfies_m2(lambda x, y: 2 * y, gap, iter([0]), iter([0, 1]))


def test_a_counter_gives_the_rare_mass_of_data_with_repeats():
    counts = Counter([0, 0, 0, 9])
    assert rare_mass(gap, counts, 1, 0.5, weights=counts) == Fraction(1, 4)


def test_with_no_answers_nothing_is_known():
    assert similarity_interval({}, gap, gap, 0, 0) == (0, inf)


def test_conflicting_answers_make_the_ends_cross():
    answers = {(0, 0): 0, (1, 0): 5}
    assert conflicting_answers(answers, gap, gap) == [((0, 0), (1, 0))]
    assert similarity_interval(answers, gap, gap, 0, 0) == (4, 0)


def test_a_run_counts_distinct_queries_and_those_made_while_estimating():
    def asks_late(oracle, groups):
        oracle((1, 0), (0, 0))
        return lambda u, v: oracle(u, v) if u[1] == 0 else nan

    run = run_learner(asks_late, uniform_instance(0.25), Fraction(1, 8), rng())
    assert (run.queries, run.error, run.unavoidable) == (4, Fraction(3, 4), Fraction(9, 16))


def test_a_run_weighs_pairs_by_their_chance():
    def knows_the_common_one(oracle, groups):
        return lambda u, v: oracle(u, v) if v[1] == 3 else -1

    run = run_learner(knows_the_common_one, rare_instance(3, mass=0.3), Fraction(1, 4), rng())
    assert (run.error, run.unavoidable) == (Fraction(3, 10), Fraction(3, 20))


def peeks(oracle, groups):
    return oracle


def learned():
    return learn_from_samples(total, TWO)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Group([], gap), "samples is empty"),
        (lambda: Group(5, gap), "samples is a int"),
        (lambda: Group(np.zeros((2, 2)), dist), "samples must give hashable"),
        (lambda: Group([1], "euclidean"), "metric must be a function"),
        (lambda: draw_group(range, gap, 0), "delta must be above 0"),
        (lambda: draw_group(lambda n: [1], gap, 0.5), r"draw\(3\) must give 3 elements, not 1"),
        (lambda: draw_group([1, 2], gap, 0.5), "draw must be a function"),
        (lambda: nearest_sample(LINE, nan), "the metric from nan to 3 must be a finite"),
        (lambda: nearest_sample([1, 2], 0), "group is a list"),
        (lambda: learn_from_samples(total, [LINE, LINE]), "groups is a list"),
        (lambda: learn_from_samples(total, {"a": LINE}), "at least two groups"),
        (lambda: learn_from_samples(total, {"a": LINE, "b": [1]}), r"groups\['b'\] is a list"),
        (lambda: learn_from_samples(None, TWO), "oracle must be a function"),
        (lambda: learn_from_samples(lambda u, v: -1, TWO), r"answered -1 for \('a', 3\)"),
        (lambda: learn_from_samples(lambda u, v: None, TWO), "the oracle answered None"),
        (lambda: learn_from_samples(lambda u, v: inf, TWO), "the oracle answered inf"),
        (lambda: learned()(1, ("b", 1)), r"u must be a \(group name, element\) pair"),
        (lambda: learned()(("a", 1), ("c", 1)), r"v must be .* from \['a', 'b'\]"),
        (lambda: learned().interval(("a", 1), ("a", 2)), "both of the group 'a'"),
        (lambda: learn_from_representatives(total, TWO, -1), "epsilon must be a finite"),
        (lambda: learn_from_representatives(total, TWO, "0.1"), "epsilon must be a finite"),
        (lambda: learn_from_representatives(total, TWO, 1, dilation=nan), "dilation must be"),
        (lambda: cluster_samples(LINE, 1, pick="first"), "pick must be a function"),
        (lambda: cluster_samples(LINE, 1, pick=lambda _: 3), "pick must return one of the samples"),
        (lambda: cluster_samples(Group([(0, 1)], dist), 1, pick=rng().choice), "pick must return"),
        (lambda: cluster_samples(Group([1], lambda u, v: 2), 1), "distance 0 from itself"),
        (lambda: smallest_cover(Group([1], lambda u, v: 2), 1), "distance 0 from itself"),
        (lambda: smallest_cover(LINE, -1), "radius must be"),
        (lambda: similarity_interval([1], gap, gap, 0, 0), "answers is a list"),
        (lambda: similarity_interval({1: 2}, gap, gap, 0, 0), "answers must have pairs"),
        (lambda: similarity_interval({(0, 0): -1}, gap, gap, 0, 0), r"answers\[\(0, 0\)\] must"),
        (lambda: similarity_interval({(0, 0): 1}, gap, gap, nan, 0), "first_metric from nan to 0"),
        (lambda: conflicting_answers({(0, 0): 1, (0, nan): 9}, gap, gap), "second_metric from 0"),
        (lambda: conflicting_answers({(0, 0): 1}, gap, None), "second_metric must be a function"),
        (lambda: rare_mass(gap, [1, 1], 1, 0.5), "individuals lists 1 2 times"),
        (lambda: rare_mass(gap, [1], 1, 2), "delta must be above 0 and at most 1"),
        (lambda: error_chance(gap, gap, [], [1], 1), "first is empty"),
        (lambda: rare_instance(0), "elements must be a whole number"),
        (lambda: rare_instance(2, mass=0), "mass must be above 0"),
        (lambda: uniform_instance(0.5, groups=1), "groups must be a whole number, 2 or more"),
        (lambda: uniform_instance(0.5, scale=0), "scale must be a finite number above 0"),
        (lambda: HardInstance([[1], [Fraction(1, 2)]]), "chances must hold"),
        (lambda: run_learner(peeks, rare_instance(9), 0.1, 0), "rng is a int"),
        (lambda: run_learner(peeks, rare_instance(9), 0.1, rng(), samples=0), "samples must be"),
        (lambda: run_learner(peeks, rare_instance(9), 0.1, rng(), samples=2), "not both samples"),
        (lambda: run_learner(lambda *_: 0.5, rare_instance(9), 0.1, rng()), "what learner returns"),
    ],
)
def test_bad_input_names_the_argument(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_every_public_function_has_an_example():
    for name in set(tsepenekas.__all__) - {"Oracle"}:
        assert ">>>" in getattr(tsepenekas, name).__doc__, name
