"""The bulk path of PairBounds, on intervals that no ruler need give."""

import numpy as np
import pytest

from submetric.ruler import PairBounds


@pytest.mark.parametrize("slack", [0, 0.05, 0.25])
def test_the_matrices_hear_every_representative_and_keep_estimates_within_the_bounds(slack):
    """Each representative knows one pair alone, and its likely intervals may lie anywhere."""
    ends = np.sort(np.random.default_rng(0).random((2, 70, 2, 2)), axis=-1) / 2
    sure, likely = (
        {r: {r - 1: tuple(u), r + 1: tuple(v)} for r, (u, v) in enumerate(rows, 1)} for rows in ends
    )
    bounds = PairBounds(range(72), sure, slack=slack, likely=likely)
    for bulk, plain in zip(bounds.matrices(), (bounds.lower, bounds.upper, bounds), strict=True):
        for gap in (1, 2):
            assert np.diagonal(bulk, gap).tolist() == [plain(u, u + gap) for u in range(72 - gap)]
