"""Training one scikit-learn classifier to say who is below one threshold."""

import warnings
from typing import Any, Literal, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn import clone
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import FitFailedWarning
from sklearn.utils import _safe_indexing, check_random_state, get_tags

from submetric.estimators._tables import Table

Seed: TypeAlias = int | np.random.RandomState | np.random.Generator | None
Model = TypeVar("Model")


class Classifier(Protocol):
    def fit(self, X: Table, y: NDArray[np.int_], /) -> object: ...

    def predict(self, X: Table, /) -> NDArray[Any]: ...


def require_model(kind: Literal["classifier", "regressor"], model: object, example: str) -> None:
    tagged = hasattr(model, "__sklearn_tags__") and not isinstance(model, type)
    if not (tagged and get_tags(model).estimator_type == kind):
        raise TypeError(
            f"{kind} must be a scikit-learn {kind}, or a pipeline that ends in one, "
            f"such as {example}, not {model!r}"
        )


def draw_seed(random_state: Seed) -> int:
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31 - 1))
    try:
        return int(check_random_state(random_state).randint(2**31 - 1))
    except ValueError:
        raise ValueError(
            "random_state must be a whole number from 0 to 2**32 - 1, a numpy generator or None, "
            f"not {random_state!r}"
        ) from None


def seeded(model: Model, seed: int) -> Model:
    """An untrained copy, with `seed` for every `random_state` in it that the user left unset."""
    copy = clone(model)
    unset = [
        name
        for name, value in copy.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    result: Model = copy.set_params(**dict.fromkeys(unset, seed))
    return result


def dry_run(classifier: Classifier, sample: Table, X: Table) -> None:
    """Train on made-up labels and predict all of X, so that a failure costs no answers."""
    try:
        with warnings.catch_warnings(action="ignore"):
            trial = clone(classifier)
            trial.fit(sample, np.arange(sample.shape[0]) % 2)
            trial.predict(X)
    except Exception as error:
        error.add_note(
            "The classifier failed in a trial on X, so the arbiter was asked nothing. If X has "
            "text or missing cells, give as classifier a pipeline that encodes or imputes them."
        )
        raise


def train(classifier: Classifier, X: Table, below: NDArray[np.bool_]) -> Classifier:
    """A trained copy that predicts 1 for below. Labels that are all alike give a constant."""
    labels = below.astype(np.int_)
    rarer = min(labels.sum(), len(labels) - labels.sum())
    trained: Classifier = clone(classifier) if rarer else DummyClassifier()
    try:
        trained.fit(X, labels)
    except ValueError as error:
        # A classifier that cross-validates needs several examples of each label, which the outer
        # thresholds seldom have. To stop here would throw the arbiter's answers away.
        if not (rarer and _trains_on_even_labels(classifier, X)):
            raise
        return _give_up(X, below, "use more rows or another classifier", error)
    return trained


def train_on_kept(
    classifier: Classifier, sample: Table, below: NDArray[np.bool_], kept: NDArray[np.bool_]
) -> Classifier:
    """`train` on the kept rows of a sample that passed `dry_run`. With none, nobody is below."""
    if kept.all():
        return train(classifier, sample, below)
    if not kept.any():
        return train(classifier, sample, np.zeros_like(below))
    rows = _safe_indexing(sample, np.flatnonzero(kept))
    try:
        trained = train(classifier, rows, below[kept])
        trained.predict(sample)  # it may now have too few neighbours, or lack a category
    except ValueError as error:
        remedy = "use more rows, or a classifier that copes with few rows and unseen categories"
        return _give_up(rows, below[kept], remedy, error)
    return trained


def _give_up(X: Table, below: NDArray[np.bool_], remedy: str, error: ValueError) -> Classifier:
    rarer = min(below.sum(), (~below).sum())
    warnings.warn(
        f"the classifier failed on a threshold with {rarer} of {len(below)} rows on one side, "
        f"so that threshold puts everyone on the other; {remedy}. It said: {error}",
        FitFailedWarning,
        stacklevel=3,
    )
    constant: Classifier = DummyClassifier().fit(X, below.astype(np.int_))
    return constant


def _trains_on_even_labels(classifier: Classifier, X: Table) -> bool:
    try:
        dry_run(classifier, X, X)
    except ValueError:
        return False
    return True
