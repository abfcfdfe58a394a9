"""A simulated expert errs as it is told to, and its runs are kept apart."""

import numpy as np
import pytest
from test_study import IDS, MATRIX, PEOPLE

from submetric.study import Study, StudyError
from submetric.study.simulating import Expert


@pytest.fixture
def study(tmp_path):
    return Study.create(tmp_path / "a.study", PEOPLE)


def numbers(count, held=0, seed=0, flip=0, noise=0.03):
    arbiter = Expert.from_matrix(PEOPLE, MATRIX, 1, flip, noise, seed, 100).arbiter(held)
    return np.array([arbiter.distance(*IDS[:2]) for _ in range(count)])


def test_noise_blurs_the_distances_and_flip_reverses_the_comparisons():
    assert (numbers(2000) - MATRIX[0, 1]).std() == pytest.approx(0.03, rel=0.1)
    assert set(numbers(10, flip=0.2, noise=0)) == {MATRIX[0, 1]}
    arbiter = Expert.from_matrix(PEOPLE, MATRIX, 1, 0.2, 0, 0, 100).arbiter(0)
    assert MATRIX[0, 1] < MATRIX[0, 2]
    right = [arbiter.is_closer(*IDS[:3]) for _ in range(2000)]
    assert np.mean(right) == pytest.approx(0.8, abs=0.05)


def test_another_seed_or_a_resumed_run_draws_other_errors(study):
    assert numbers(5).tolist() == numbers(5).tolist()
    assert not set(numbers(5)) & set(numbers(5, seed=1))
    middling = 0.5 - np.eye(len(IDS)) / 2  # so that no error is cut off at an end of the scale
    study.simulate(middling, 1, noise=0.03)
    study.simulate(middling, 100, noise=0.03)
    arbiter = Expert.from_matrix(PEOPLE, middling, 1, 0, 0.03, 0, 100).arbiter(0)
    again = {arbiter.distance(*IDS[:2]) for _ in range(400)}
    first, *later = (stored.reply for stored, _ in study.history() if len(stored.pairs) == 1)
    assert first in again
    assert later
    assert not again & set(later)


@pytest.mark.parametrize(
    ("errors", "said"),
    [
        ({}, "with no errors. The bounds are certain"),
        ({"flip": 0.1}, "0.1 of comparisons reversed and noise of 0 on"),
        ({"noise": 0.03}, "0 of comparisons reversed and noise of 0.03 on"),
    ],
)
def test_only_a_run_without_errors_is_said_to_be_sure(study, errors, said):
    study.simulate(MATRIX, 5, **errors)
    assert said in study.assumption()
    assert ("probable, not certain" in study.assumption()) == bool(errors)


@pytest.mark.parametrize("changes", [{"seed": 1}, {"flip": 0.2}, {"noise": 0.1}, {"scale": 2}, {}])
def test_a_run_is_not_resumed_with_another_setting_or_one_other_distance(study, changes):
    matrix = MATRIX.copy()
    study.simulate(matrix, 5, flip=0.1)
    if not changes:
        matrix[-1, -2] = matrix[-2, -1] = MATRIX[-1, -2] / 2
    study.simulate(matrix, 8, **{"flip": 0.1} | changes)
    assert (study.status().answered, study.status().set_aside) == (8, 5)


@pytest.mark.parametrize(
    ("matrix", "options", "message"),
    [
        (MATRIX[1:, 1:], {}, "must be 24 by 24"),
        (MATRIX * 2, {}, "from 0 to 1"),
        (MATRIX * np.nan, {}, "from 0 to 1"),
        (np.triu(MATRIX), {}, "symmetric"),
        (1 - MATRIX, {}, "0 on its diagonal"),
        (MATRIX, {"scale": 0}, "the scale must be"),
        (MATRIX, {"scale": np.inf}, "the scale must be"),
        (MATRIX, {"noise": 1e-5}, "noise must be 0, or at least"),
    ],
)
def test_what_no_expert_could_answer_from_is_refused(study, matrix, options, message):
    with pytest.raises(StudyError, match=message):
        study.simulate(matrix, 5, **options)
    assert not study.history()
