"""Any scikit-learn classifier as a threshold learner."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Generic

import numpy as np

from submetric._arguments import whole_number
from submetric.estimators._classifiers import (
    Classifier,
    Seed,
    draw_seed,
    require_model,
    seeded,
    train,
)
from submetric.estimators._tables import Table, as_cells
from submetric.ilvento.budgets import Budget
from submetric.ilvento.threshold_learning import Hypothesis, ThresholdTask
from submetric_spec.logic import T


@dataclass(frozen=True)
class ClassifierLearner(Generic[T]):
    """Makes a scikit-learn classifier a `ThresholdLearner`, for `learn_pac_submetric`.

    The guarantee then rests on your assumption, which nothing here checks: that with
    `assumed_sample_size` examples the classifier meets each budget (Ilvento, Assumption 1). That
    size is a number, or a function of the `Budget`. It serves `learn_relaxed_pac_submetric` too
    (Assumption 2), where a task may keep fewer examples. With none, nobody is below the threshold.

    `features` turns a list of individuals into a table with a row for each, as
    `lambda names: frame.loc[names]` does. Without it, an individual is a number or a tuple of
    features. `random_state` seeds whatever the classifier leaves unseeded.

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> from submetric import ExactArbiter
    >>> from submetric.ilvento import learn_pac_submetric
    >>> learner = ClassifierLearner(DecisionTreeClassifier(), assumed_sample_size=200)
    >>> arbiter, draw = ExactArbiter(lambda u, v: abs(u - v)), np.random.default_rng(0).random
    >>> h = learn_pac_submetric(arbiter, draw, learner, [0, 0.25, 0.5, 0.75], 0.5, Budget(0.2, 0.2))
    >>> h(0.1, 0.9)
    0.75
    """

    classifier: Classifier
    _: KW_ONLY
    assumed_sample_size: int | Callable[[Budget], int]
    features: Callable[[list[T]], Table] | None = None
    random_state: Seed = 0

    def __post_init__(self) -> None:
        require_model("classifier", self.classifier, "SVC()")
        draw_seed(self.random_state)
        if not callable(self.assumed_sample_size):
            whole_number("assumed_sample_size", self.assumed_sample_size, least=1)
        if not (self.features is None or callable(self.features)):
            raise TypeError(
                "features must be a function from a list of individuals to their rows, such as "
                f"lambda names: frame.loc[names], not a {type(self.features).__name__}"
            )

    def sample_size(self, budget: Budget, /) -> int:
        size = self.assumed_sample_size
        return whole_number("assumed_sample_size", size(budget) if callable(size) else size, 1)

    def learn(self, task: ThresholdTask[T], /) -> Hypothesis[T]:
        if not len(task.examples):
            return lambda u: False
        classifier = seeded(self.classifier, draw_seed(self.random_state))
        trained = train(classifier, self._rows(list(task.examples)), np.array(task.labels, bool))
        return lambda u: bool(trained.predict(self._rows([u]))[0])

    def _rows(self, individuals: list[T]) -> Table:
        if self.features is None:
            return as_cells(individuals).reshape(len(individuals), -1)
        return self.features(individuals)
