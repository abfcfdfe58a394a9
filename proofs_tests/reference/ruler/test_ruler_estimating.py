"""Estimating how often an arbiter reverses a comparison."""

import pytest

from submetric.ruler import Errors
from submetric.ruler._estimating import estimate_errors
from submetric.ruler._likelihood import Observation, Says


def well_guessed(repeat):
    """Two questions put a distance between 0.4 and 0.5, and a third is put twice."""
    said = [
        (Says.NOT_BELOW, 0.4, 0),
        (Says.BELOW, 0.5, 1),
        (Says.BELOW, 0.46, 2),
        (repeat, 0.46, 2),
    ]
    return [Observation(says, value, (9, mark)) for says, value, mark in said]


@pytest.mark.parametrize(("disagree", "least", "most"), [(0, 0, 0.1), (48, 0.3, 0.4)])
def test_close_calls_pass_for_a_coin_only_if_the_repeats_disagree(disagree, least, most):
    repeats = [Says.NOT_BELOW] * disagree + [Says.BELOW] * (100 - disagree)
    errors = estimate_errors([*map(well_guessed, repeats)], Errors(noise=0.001))
    assert least <= errors.flip <= most
