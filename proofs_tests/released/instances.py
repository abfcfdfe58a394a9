"""An instance of each class whose attributes cannot all be seen on the class itself."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from submetric import CachingArbiter, ExactArbiter
from submetric.estimators import AcrossGroupsRegressor, SubmetricLearner
from submetric.ruler import Errors, NoisyArbiter, NoisyRuler, Ruler
from submetric.study import People, Study
from submetric.tsepenekas import Group, learn_from_samples


def _line(u, v):
    return abs(u - v) / 8


def _study():
    with TemporaryDirectory() as folder:
        people = People(["age"], {"a": ["31"], "b": ["45"], "c": ["33"]})
        return Study.create(Path(folder) / "ages.study", people)


def _learner():
    learner = SubmetricLearner(DecisionTreeClassifier(), alpha=0.25, representatives=[0])
    return learner.fit(np.arange(8.0).reshape(-1, 1), ExactArbiter(_line))


def _regressor():
    pairs = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
    return AcrossGroupsRegressor(DecisionTreeRegressor(), split=1).fit(pairs, [0, 1, 1, 0])


def _similarity():
    return learn_from_samples(lambda u, v: 0, {name: Group([0, 1], _line) for name in "ab"})


INSTANCES = {
    "submetric.CachingArbiter": lambda: CachingArbiter(ExactArbiter(_line)),
    "submetric.estimators.AcrossGroupsRegressor": _regressor,
    "submetric.estimators.SubmetricLearner": _learner,
    "submetric.ruler.NoisyArbiter": lambda: NoisyArbiter(_line, np.random.default_rng(0), flip=0.1),
    "submetric.ruler.NoisyRuler": lambda: NoisyRuler(range(3), budget=9, errors=Errors(flip=0.1)),
    "submetric.ruler.PairBounds": lambda: Ruler(range(3), budget=9).run(ExactArbiter(_line)),
    "submetric.ruler.Ruler": lambda: Ruler(range(3), budget=9),
    "submetric.study.Study": _study,
    "submetric.tsepenekas.LearnedSimilarity": _similarity,
}
