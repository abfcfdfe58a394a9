"""How well scores foretell outcomes. An outcome is 0 or 1, or the index of a class."""

import numpy as np
from numpy.typing import NDArray

from submetric.scores import Floats


def as_scores(outcomes: NDArray[np.intp], like: Floats) -> Floats:
    """The scores of a model that is always right."""
    return outcomes.astype(np.float64) if like.ndim == 1 else np.eye(like.shape[1])[outcomes]


def brier_skill(scores: Floats, outcomes: NDArray[np.intp]) -> float:
    """1 for a model that is always right, and 0 for the best constant.

    >>> brier_skill(np.array([0.25, 0.75]), np.array([0, 1]))
    0.75
    """
    right = as_scores(outcomes, scores)
    return float(1 - np.square(scores - right).sum() / np.square(right - right.mean(axis=0)).sum())


def auc(scores: Floats, outcomes: NDArray[np.intp]) -> float:
    """The area under the ROC curve. For several classes, the mean of each against the rest."""
    from sklearn.metrics import roc_auc_score  # slow to load

    if scores.ndim == 1:
        return float(roc_auc_score(outcomes, scores))
    return float(np.mean([roc_auc_score(outcomes == k, scores[:, k]) for k in np.unique(outcomes)]))


def shrunk(scores: Floats, kept: float) -> Floats:
    """Each score moved towards the mean, until it keeps only that share of its distance from it."""
    mean = scores.mean(axis=0)
    return np.asarray(mean + kept * (scores - mean))
