"""The noisy ruler's intervals and estimated errors, against the same sums worked out plainly.

Its intervals miss far less often than delta allows, so counting misses would not show a small slip.
"""

from math import sqrt
from statistics import fmean

import numpy as np
import pytest
from scipy.stats import norm

from submetric.ruler import CLOSER, FARTHER, TOO_CLOSE, Errors, NoisyRuler, Question
from submetric.ruler._estimating import _FLIPS, estimate_errors
from submetric.ruler._likelihood import Observation, Says

RU, RV = ("r", "u"), ("r", "v")
GRID, CELL = np.linspace(0, 1, 4001), 1 / 200
NOISE, FLIP, DELTA = 0.1, 0.01, 0.2


def interval_after(answers, errors):
    ruler = NoisyRuler(list("ruv"), budget=1000, errors=errors)
    for question, answer in answers:
        ruler.record(question, answer)
    return ruler.bounds(DELTA).interval(*RU)


def assert_is_rounded_outward(found, likelihood):
    """`likelihood` is on GRID, whose every twentieth point is a cell's edge and has the prior."""
    low, high = GRID[likelihood >= DELTA * likelihood[::20].mean()][[0, -1]]
    assert low - 1.1 * CELL <= found[0] <= low
    assert high <= found[1] <= high + 1.1 * CELL


@pytest.mark.parametrize("numbers", [[0.5], [0.3, 0.45], [0], [1], [1, 0.9], [-0.2, 0.1], [1.2]])
def test_a_number_is_normal_and_an_end_of_the_scale_stands_for_all_beyond_it(numbers):
    likelihood = np.ones_like(GRID)
    for number in numbers:
        perceived = norm(GRID, NOISE)
        beyond = perceived.cdf(0) if number <= 0 else perceived.sf(1)
        likelihood *= perceived.pdf(number) if 0 < number < 1 else beyond
    found = interval_after([(Question(RU), number) for number in numbers], Errors(FLIP, NOISE))
    assert_is_rounded_outward(found, likelihood)


@pytest.mark.parametrize("numbers", [[0.5], [0.4, 0.45, 0.65]])
@pytest.mark.parametrize("answer", [CLOSER, FARTHER])
@pytest.mark.parametrize("pairs", [(RU, RV), (RV, RU)])
def test_a_comparison_is_with_the_mean_of_a_mark_and_allows_for_its_error(pairs, answer, numbers):
    blur = NOISE * sqrt(2 + 1 / len(numbers))
    is_below = (answer == CLOSER) == (pairs[0] == RU)
    unreversed = norm.cdf((fmean(numbers) - GRID) * (1 if is_below else -1), scale=blur)
    answers = [*((Question(RV), number) for number in numbers), (Question(*pairs), answer)]
    found = interval_after(answers, Errors(FLIP, NOISE))
    assert_is_rounded_outward(found, (1 - FLIP) * unreversed + FLIP * (1 - unreversed))


def test_too_close_to_call_is_within_the_tie_that_is_given():
    answers = [(Question(RV), 0.5), (Question(RU, RV), TOO_CLOSE)]
    assert interval_after(answers, Errors(tie=0.25)) == pytest.approx((0.25, 0.75), abs=1.1 * CELL)


@pytest.mark.parametrize("mark", [0, 0.5, 1])
@pytest.mark.parametrize("pairs", [(RU, RV), (RV, RU)])
def test_a_no_allows_a_tie_with_the_mark(pairs, mark):
    """At an end of the scale a tie may be all that is left."""
    low, high = interval_after([(Question(RV), mark), (Question(*pairs), FARTHER)], Errors())
    wanted = (mark, 1) if pairs[0] == RU else (0, mark)
    assert (low, high) == pytest.approx(wanted, abs=1.1 * CELL)


def test_the_bounds_use_the_errors_that_the_repeats_show():
    ruler = NoisyRuler(list("rstuvw"), budget=1000)
    for person in "stuv":
        for number in (0.25, 0.5):
            ruler.record(Question(("r", person)), number)
    # Each two numbers have a variance of 1/32, and the assumed 0.05 counts as two more.
    assert ruler.errors.noise == pytest.approx(sqrt((4 / 32 + 2 * 0.05**2) / 6))
    assert ruler.bounds(DELTA).interval(*RU) == interval_after(ruler.answers[4:6], ruler.errors)


@pytest.mark.parametrize(("right", "wrong"), [(10, 0), (18, 2), (40, 10)])
def test_the_flip_is_the_upper_quartile_of_its_posterior(right, wrong):
    """A distance near 0 is compared with marks near 1, so noise explains no wrong answer."""
    says = [Says.BELOW] * right + [Says.NOT_BELOW] * wrong
    observations = [Observation(Says.EQUALS, 0.1, (0,))]
    observations += [Observation(one, 0.9, (100 + mark, mark)) for mark, one in enumerate(says, 1)]
    weights = _FLIPS**wrong * (1 - _FLIPS) ** right
    wanted = min(flip for flip in _FLIPS if weights[flip >= _FLIPS].sum() >= 0.75 * weights.sum())
    assert estimate_errors([observations], Errors(0.05, 0.05)).flip == wanted
