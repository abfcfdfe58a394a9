"""Learning a submetric with scikit-learn's classifiers, for people whom the arbiter never saw.

The guarantee rests on your assumption that the classifier learns the threshold functions
(Ilvento, Assumptions 1 and 2). Nothing here can check that.
"""

from submetric.estimators._adapter import ClassifierLearner
from submetric.estimators._estimator import SubmetricLearner

__all__ = ["ClassifierLearner", "SubmetricLearner"]
