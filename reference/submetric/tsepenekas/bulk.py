"""The same steps on arrays, for data too large for the plain functions.

An element is a row of numbers, and results name rows by position. A metric is "euclidean",
"cityblock" or "chebyshev", which are searched with a tree, or a function of two rows, which is
called for every pair. For weighted features, scale the columns. Memory grows with the rows, never
with the pairs. The tree only narrows a search: scipy's `cdist` decides ties and boundaries.
"""

import warnings
from collections.abc import Callable, Iterator
from fractions import Fraction
from math import ceil
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from submetric._answers import is_distance
from submetric._arguments import exact_chance, require_nonnegative
from submetric._frames import columns_of, require_order
from submetric_spec.logic import Number

__all__ = ["cluster_rows", "estimate_rare_mass", "nearest_rows", "similarity_intervals"]

Floats: TypeAlias = NDArray[np.float64]
Positions: TypeAlias = NDArray[np.intp]
RowMetric: TypeAlias = str | Callable[[Floats, Floats], float]

_POWERS = {"euclidean": 2.0, "cityblock": 1.0, "chebyshev": np.inf}
_BLOCK = 2**20  # distances held at once
_SLACK = 1 + 1e-9  # far more than the tree and cdist can differ by


def nearest_rows(
    samples: ArrayLike, elements: ArrayLike, *, metric: RowMetric = "euclidean"
) -> Positions:
    """pi: the position of each element's nearest sample. Ties go to the earliest.

    >>> nearest_rows([[4], [0], [9]], [[2], [8]]).tolist()
    [0, 2]
    """
    rows = as_rows("samples", samples)
    require_order("elements", elements, columns_of(samples))
    asked = as_rows("elements", elements, like=rows)
    kept, _ = _distinct(rows)
    nearest, unsure = np.zeros(len(asked), np.intp), np.arange(len(asked))
    if power := _power(metric):
        distances, found = _tree(rows[kept]).query(asked, k=2, p=power)
        nearest, unsure = found[:, 0], unsure[distances[:, 1] <= distances[:, 0] * _SLACK]
    for part, block in _blocks(asked[unsure], rows[kept], metric):
        nearest[unsure[part]] = block.argmin(axis=1)
    return kept[nearest]


def cluster_rows(
    samples: ArrayLike, radius: Number, *, metric: RowMetric = "euclidean"
) -> Positions:
    """r: the position of each sample's representative, picking the earliest unassigned each time.

    Tsepenekas and Brugere, Algorithm 1, lines 2 to 11; `radius` is the dilation times epsilon.

    >>> cluster_rows([[0], [2], [4], [7], [0]], radius=2).tolist()
    [0, 0, 0, 3, 0]
    """
    require_nonnegative("radius", radius)
    given, radius = as_rows("samples", samples), float(radius)
    kept, copy_of = _distinct(given)
    rows, everyone = given[kept], np.arange(len(kept))
    assigned = np.full(len(rows), -1)
    if power := _power(metric):
        tree = _tree(rows)
        alone = tree.query(rows, k=2, p=power, distance_upper_bound=_above(radius))[0][:, 1]
        assigned[np.isinf(alone)] = everyone[np.isinf(alone)]  # their balls meet no other
    for x in np.flatnonzero(assigned < 0):
        if assigned[x] >= 0:
            continue
        near = everyone
        if power:
            near = np.array(tree.query_ball_point(rows[x], _above(2 * radius), p=power))
        inside = _distances(rows[[x]], rows[near], metric)[0] <= radius
        if x not in near[inside]:
            raise ValueError(f"metric must put row {kept[x]} at distance 0 from itself")
        ball, around = near[inside], near[~inside & (assigned[near] < 0)]
        assigned[ball[assigned[ball] < 0]] = x
        for part, block in _blocks(rows[around], rows[ball], metric):
            assigned[around[part][block.min(axis=1) <= radius]] = x
    return np.asarray(kept[assigned[copy_of]])


def estimate_rare_mass(
    samples: ArrayLike,
    epsilon: Number,
    delta: Number,
    *,
    elements: ArrayLike | None = None,
    metric: RowMetric = "euclidean",
) -> float:
    """p(epsilon, delta): the share of elements with under `delta` of the samples within `epsilon`.

    By default the elements are the samples, which gives the exact rare mass of a draw from them. As
    an estimate for the population it is too low, since each sample counts itself, and it needs many
    times 1/delta samples. A few thousand random `elements` are much quicker than all.

    >>> estimate_rare_mass([[0], [1], [2], [9]], epsilon=1, delta=0.75)
    0.75
    """
    require_nonnegative("epsilon", epsilon)
    rows, epsilon = as_rows("samples", samples), float(epsilon)
    require_order("elements", elements, columns_of(samples))
    asked = rows if elements is None else as_rows("elements", elements, like=rows)
    needed = ceil(Fraction(exact_chance("delta", delta)) * len(rows))
    if needed == 1 and elements is None:
        warnings.warn(
            f"none of {len(rows)} samples can be rare at delta={delta}, since each alone weighs "
            "that much; use many times 1/delta samples",
            stacklevel=2,
        )
    rare, unsure = np.zeros(len(asked), bool), np.arange(len(asked))
    if power := _power(metric):
        reach = _tree(rows).query(asked, [needed], p=power, distance_upper_bound=_above(epsilon))
        rare = np.isinf(reach[0][:, 0])
        unsure = unsure[~rare & (reach[0][:, 0] * _SLACK >= epsilon)]
    for part, block in _blocks(asked[unsure], rows, metric):
        rare[unsure[part]] = (block <= epsilon).sum(axis=1) < needed
    return float(rare.mean())


def similarity_intervals(
    answered: tuple[ArrayLike, ArrayLike],
    answers: ArrayLike,
    pairs: tuple[ArrayLike, ArrayLike],
    *,
    first_metric: RowMetric = "euclidean",
    second_metric: RowMetric = "euclidean",
) -> tuple[Floats, Floats]:
    """The least and the greatest sigma that M1, M2 and the answers allow, for each of `pairs`.

    `answered` and `pairs` each hold a table for either group, whose rows are paired in order. If
    answers conflict, nothing is certain and the ends may cross.

    >>> similarity_intervals(([[0], [4]], [[0], [1]]), [5, 8], ([[3]], [[0]]))
    (array([6.]), array([8.]))
    """
    require_metric("first_metric", first_metric)
    require_metric("second_metric", second_metric)
    a, b = _paired("answered", answered, (None, None))
    x, y = _paired("pairs", pairs, (a, b))
    for side in (0, 1):
        require_order(f"pairs[{side}]", pairs[side], columns_of(answered[side]))
    values = _similarities(answers, len(a))
    lower, upper = np.empty(len(x)), np.empty(len(x))
    for part, block in _blocks(x, a, first_metric):
        moved = block + _distances(y[part], b, second_metric)
        lower[part], upper[part] = (values - moved).max(axis=1), (values + moved).min(axis=1)
    return np.maximum(lower, 0), upper


def require_metric(name: str, metric: object) -> None:
    """Names such as "cosine" are refused: they are not metrics, or they change with the data."""
    if not (callable(metric) or (isinstance(metric, str) and metric in _POWERS)):
        raise ValueError(
            f"{name} must be {', '.join(map(repr, _POWERS))} or a function of two rows, "
            f"not {metric!r}"
        )


def as_rows(name: str, table: ArrayLike, like: Floats | None = None) -> Floats:
    try:
        rows = np.ascontiguousarray(table, np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a table of numbers ({error}); encode any text") from None
    if rows.ndim != 2 or not rows.size:
        raise ValueError(
            f"{name} must have the shape (elements, features), and not be empty; it has "
            f"{rows.shape}. For a single feature, use reshape(-1, 1)"
        )
    if like is not None and rows.shape[1] != like.shape[1]:
        raise ValueError(f"{name} has {rows.shape[1]} features, and its group has {like.shape[1]}")
    if not (finite := np.isfinite(rows).all(axis=1)).all():
        raise ValueError(f"{name} has a missing or infinite value in row {finite.argmin()}")
    return rows


def _paired(
    name: str, tables: tuple[ArrayLike, ArrayLike], like: tuple[Floats | None, Floats | None]
) -> tuple[Floats, Floats]:
    if len(tables) != 2:
        raise ValueError(f"{name} must hold two tables, one for each group, not {len(tables)}")
    first, second = (as_rows(f"{name}[{side}]", tables[side], like[side]) for side in (0, 1))
    if len(first) != len(second):
        raise ValueError(f"{name} cannot pair {len(first)} rows with {len(second)}")
    return first, second


def _similarities(answers: ArrayLike, count: int) -> Floats:
    rule = f"answers must list {count} finite numbers, 0 or more: one for each pair"
    try:
        values = np.asarray(answers, np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{rule} ({error})") from None
    if values.shape != (count,):
        raise ValueError(rule)
    if not (sound := np.isfinite(values) & (values >= 0)).all():
        raise ValueError(f"{rule}; pair {sound.argmin()} has {values[sound.argmin()]}")
    return values


def _power(metric: RowMetric) -> float | None:
    require_metric("metric", metric)
    return _POWERS[metric] if isinstance(metric, str) else None


def _tree(rows: Floats) -> KDTree:
    return KDTree(rows, leafsize=32, balanced_tree=False)  # quicker on clustered data


def _above(distance: float) -> float:
    return distance * _SLACK + 1e-100  # the tree's bound is strict, and it may square it


def _distinct(rows: Floats) -> tuple[Positions, Positions]:
    """The first position of each distinct row, in order; and which of those each row equals."""
    # Whole rows sort much faster as bytes. Adding 0 turns -0.0 into 0.0.
    packed = (rows + 0.0).view(f"V{rows[0].nbytes}").ravel()
    _, first, inverse = np.unique(packed, return_index=True, return_inverse=True)
    kept = np.sort(first)
    return kept, np.searchsorted(kept, first[inverse])


def _distances(rows: Floats, others: Floats, metric: RowMetric) -> Floats:
    block: Floats = cdist(rows, others, _checked(metric) if callable(metric) else metric)
    return block


def _checked(metric: Callable[[Floats, Floats], float]) -> Callable[[Floats, Floats], float]:
    def measure(u: Floats, v: Floats) -> float:
        if not is_distance(distance := metric(u, v)):
            raise ValueError(
                f"a metric must give finite numbers, 0 or more, but from {u.tolist()} to "
                f"{v.tolist()} it gave {distance!r}"
            )
        return distance

    return measure


def _blocks(rows: Floats, others: Floats, metric: RowMetric) -> Iterator[tuple[slice, Floats]]:
    step = max(1, _BLOCK // len(others))
    for start in range(0, len(rows), step):
        part = slice(start, start + step)
        yield part, _distances(rows[part], others, metric)
