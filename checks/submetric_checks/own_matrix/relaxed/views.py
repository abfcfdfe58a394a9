"""The largest error of a learned D_r over all pairs, found without listing the pairs."""

import numpy as np

from submetric_checks.own_matrix.matrix import Floats


def largest_view_error(labels: Floats, distances: Floats) -> tuple[float, int, int]:
    """The largest |D'_r(u, v) - D_r(u, v)|, with its u and v, in time N log N.

    >>> largest_view_error(np.array([0, 0.25, 0.75]), np.array([0, 0.5, 0.625]))
    (0.375, 1, 2)
    """
    return max(_largest_stretch(labels, distances), _largest_stretch(distances, labels))


def _largest_stretch(after: Floats, before: Floats) -> tuple[float, int, int]:
    """The largest |after[u] - after[v]| - |before[u] - before[v]|.

    Once sorted by `before`, its difference is never negative. Both signs of the other are tried.
    """
    order = np.argsort(before, kind="stable")
    found = []
    for sign in (1, -1):
        lead = (sign * after - before)[order]
        rises = lead - np.minimum.accumulate(lead)
        last = int(rises.argmax())
        first = int(lead[: last + 1].argmin())
        found.append((float(rises[last]), int(order[first]), int(order[last])))
    return max(found)
