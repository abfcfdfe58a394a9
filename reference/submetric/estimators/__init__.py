"""Learning with scikit-learn, for people whom the expert never saw.

`SubmetricLearner`'s guarantee rests on your assumption that the classifier learns the threshold
functions (Ilvento, Assumptions 1 and 2). Nothing here can check that. `AcrossGroupsRegressor`
learns Tsepenekas and Brugere's similarity between two groups.
"""

from submetric.estimators._across import AcrossGroupsRegressor
from submetric.estimators._adapter import ClassifierLearner
from submetric.estimators._estimator import SubmetricLearner

__all__ = ["AcrossGroupsRegressor", "ClassifierLearner", "SubmetricLearner"]
