"""A labelled row is read by its labels."""

import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from submetric import ExactArbiter
from submetric.estimators import SubmetricLearner


def test_the_metric_reads_a_series_in_any_order():
    people = pd.DataFrame({"merit": [0, 0.25, 0.5, 1], "noise": 0.0})
    arbiter = ExactArbiter(lambda i, j: abs(people.merit[i] - people.merit[j]))
    model = SubmetricLearner(DecisionTreeClassifier(), alpha=0.25, representatives=[0])
    metric, swapped = model.fit(people, arbiter).get_metric(), people[["noise", "merit"]]
    assert metric(swapped.iloc[0], swapped.iloc[2]) == metric(people.iloc[0], people.iloc[2]) == 0.5
