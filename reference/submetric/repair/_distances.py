"""Distances from rows to the anchors, under a metric in any of the forms that people have one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from scipy.spatial.distance import cdist

from submetric._frames import is_pandas_like
from submetric.estimators._tables import Table
from submetric.scores import Floats

#: A name that scipy's `cdist` knows, a function of two rows, or a fitted metric.
Metric: TypeAlias = str | Callable[[Any, Any], float] | Any

#: A metric that works in single precision breaks the axioms by less than this.
ROUNDING = 1e-6

_SCALED_BY_THE_BATCH = {"seuclidean", "se", "s", "mahalanobis", "mahal", "mah"}
_TRIANGLES_AMONG = 200  # anchors


@dataclass(frozen=True)
class ToAnchors:
    metric: Metric
    anchors: Table

    def __call__(self, rows: Table) -> Floats:
        distances = np.asarray(self._measure(rows), np.float64)
        is_distance = np.isfinite(distances) & (distances >= 0)
        if distances.shape != (rows.shape[0], self.anchors.shape[0]) or not is_distance.all():
            raise ValueError(
                "the metric must give one finite number, 0 or more, for each pair of rows, and "
                "never NaN or inf; see whether it can read every cell of X"
            )
        return distances

    def _measure(self, rows: Table) -> object:
        metric = self.metric
        if hasattr(metric, "pairwise_distances"):
            return metric.pairwise_distances(rows, self.anchors)
        cells, anchors = _cells(rows), _cells(self.anchors)
        if hasattr(metric, "pair_distance"):
            pairs = (np.stack(np.broadcast_arrays(row, anchors), axis=1) for row in cells)
            return [metric.pair_distance(each) for each in pairs]
        if callable(metric):
            return [[metric(row, anchor) for anchor in anchors] for row in cells]
        if not isinstance(metric, str):
            raise TypeError(
                "metric must be a name such as 'euclidean', a function of two rows, or have a "
                f"method pairwise_distances or pair_distance; not {metric!r}"
            )
        if metric.lower().removeprefix("test_") in _SCALED_BY_THE_BATCH:
            raise ValueError(
                f"{metric!r} takes its scale from the rows at hand, so a score would depend on who "
                "else is in the batch; scale the columns first, or give a function of two rows"
            )
        return cdist(cells.astype(np.float64), anchors.astype(np.float64), metric)


def _cells(rows: Table) -> Any:
    if is_pandas_like(rows):
        return rows.to_numpy()
    return rows.toarray() if hasattr(rows, "toarray") else rows


def symmetric(distances: Floats) -> Floats:
    """The anchors' distances to each other, which must keep the first two axioms."""
    if (own := distances.diagonal().max()) > ROUNDING:
        raise ValueError(f"the metric puts a row {own:.3g} from itself, and that must be 0")
    if (skew := np.abs(distances - distances.T).max()) > ROUNDING:
        raise ValueError(f"the metric must be symmetric, but a distance is {skew:.3g} more one way")
    return np.minimum(distances, distances.T)


def triangle_excess(distances: Floats) -> float:
    """The most by which a distance exceeds a detour, among a sample of the anchors."""
    step = -(-len(distances) // _TRIANGLES_AMONG)
    some = distances[::step, ::step]
    return max(0.0, *(float((some - via[:, np.newaxis] - via).max()) for via in some))
