"""Bounds around anyone's metric."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from submetric import calibrate
from submetric.columns.calibration import allowed_misses, widen


def apart(a, b):
    return abs(a - b)


def answered(count, seed):
    rng = np.random.default_rng(seed)
    pairs = rng.random((count, 2))
    return pairs, (apart(*pairs.T) + rng.normal(0, 0.05, count)).clip(0, 1)


class Squared:
    """On a scale of its own, with the method that metric-learn's learners have."""

    def pair_distance(self, pairs):
        return 40 * apart(*np.transpose(pairs)) ** 2


def test_a_metric_on_another_scale_gets_narrow_bounds_that_hold():
    calibrated = calibrate(Squared(), *answered(400, 0), scale_on=answered(400, 1), delta=0.001)
    pairs, said = answered(5_000, 2)
    estimate, lower, upper = calibrated.distances(pairs)
    assert max(np.mean(said < lower), np.mean(said > upper)) <= 0.05
    assert np.mean(upper - lower) < 0.25
    assert ((lower <= estimate) & (estimate <= upper)).all()


def test_a_metric_on_another_scale_is_warned_of():
    with pytest.warns(UserWarning, match="give scale_on"):
        calibrate(Squared(), *answered(100, 0))


PAIRS, SAID = answered(60, 0)


@pytest.mark.parametrize(
    ("metric", "pairs", "answers", "options", "message"),
    [
        (apart, PAIRS[:58], SAID[:58], {}, "58 answers are too few.*takes 59"),
        (apart, [], [], {}, "0 answers are too few"),
        (apart, PAIRS, SAID[:59], {}, "one answer for each of the 60 pairs"),
        (apart, PAIRS, 10 * SAID, {}, "from 0 to 1"),
        (apart, PAIRS, [None, *SAID[1:]], {}, "skipped"),
        (apart, PAIRS, SAID, {"epsilon": 5}, "epsilon must be"),
        (apart, PAIRS, SAID, {"delta": 0}, "delta must be"),
        (lambda a, b: a - b, PAIRS, SAID, {}, "0 or more"),
        (lambda a, b: np.nan, PAIRS, SAID, {}, "finite"),
        ("euclidean", PAIRS, SAID, {}, "must be a function"),
    ],
)
def test_bad_input_is_refused(metric, pairs, answers, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        calibrate(metric, pairs, answers, **options)


@given(st.integers(0, 2**32), st.integers(59, 300), st.sampled_from([None, 0.05, 0.1, 0.25]))
def test_no_more_answers_are_missed_than_allowed(seed, count, step):
    """Some answers are off the step, and many are tied."""
    estimate, spread, said = np.random.default_rng(seed).uniform(0.01, 1, (3, count))
    said[5:] = np.round(said[5:] * 20) / 20
    _, lower, upper = widen(estimate, spread, said, step=step).around(estimate, spread)
    assert max((said < lower).sum(), (said > upper).sum()) <= allowed_misses(count)


def test_too_few_answers_give_the_whole_scale():
    half = np.full(58, 0.5)
    _, lower, upper = widen(half, half, half, step=0.05).around(half, half)
    assert (set(lower), set(upper)) == ({0}, {1})
