"""Train a model of default on Credit Card Default, and write everyone's score to scores.csv.

    python docs/credit_model.py credit.csv

The table has the ids first and the outcome last. Each person is scored by a model that did not see
them.
"""

import sys

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import cross_val_predict

if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1], index_col=0)
    features, outcomes = table.iloc[:, :-1], table.iloc[:, -1]
    model = HistGradientBoostingClassifier(random_state=0)
    scores = cross_val_predict(model, features, outcomes, cv=2, method="predict_proba")[:, 1]
    pd.DataFrame({"risk": scores, "defaulted": outcomes}).to_csv("scores.csv")
