"""The share of pairs that an audit decides as questions grow, on 200 people from Adult."""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from adult_people import TRUTHS, Rows, find_file, read_people
from scipy.spatial.distance import squareform
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from submetric import ExactArbiter
from submetric.ruler import NoisyArbiter, NoisyRuler, PairBounds, Ruler
from submetric.study.audit import audit_scores
from submetric.study.audit_evidence import RISK
from submetric.study.audit_verdicts import TOLERANCE
from submetric.study.own_ruler import DELTA
from submetric.study.ruler_method import delta_for

PEOPLE = 200
BUDGETS = (500, 1_000, 2_500, 5_000, 10_000)
FLIP, NOISE = 0.05, 0.03


def train(folder: Path) -> tuple[Rows, dict[str, Rows]]:
    """The people of adult.test, and for each model, their chances of an income over 50,000."""
    known, people = read_people(folder, "adult.data"), read_people(folder, "adult.test")
    incomes = pd.read_csv(find_file(folder, "adult.data"), header=None).iloc[:, -1]
    models = {
        "logistic regression": LogisticRegression(),
        "random forest": RandomForestClassifier(random_state=0),
    }
    earns_more = incomes.str.contains(">")
    return people, {
        n: m.fit(known, earns_more).predict_proba(people)[:, 1] for n, m in models.items()
    }


def ask(truth: Rows, budget: int, errs: bool, seed: int) -> PairBounds[int]:
    """The bounds that `submetric study audit` would use."""
    if not errs:
        return Ruler(range(PEOPLE), budget=budget).run(ExactArbiter(truth.item))
    ruler = NoisyRuler(range(PEOPLE), budget=budget, delta=DELTA)
    ruler.run(NoisyArbiter(truth.item, np.random.default_rng(seed), FLIP, NOISE))
    return ruler.bounds(delta_for(ruler, RISK))


def shares(bounds: PairBounds[int], scores: Rows, truth: Rows) -> list[float]:
    """In percent: cleared, violations, undetermined and truly unfair. Then the wrong verdicts."""
    audit = audit_scores(bounds, dict(enumerate(scores)))
    gaps, (lower, upper, _) = np.abs(scores[:, None] - scores) - float(TOLERANCE), bounds.matrices()
    unfair = np.triu(gaps > truth)
    wrong = sum(not unfair[pair] for pair in audit.violations())
    wrong += (unfair & (gaps <= np.minimum(lower, upper))).sum()
    counts = (audit.cleared, audit.violated, audit.undetermined, unfair.sum())
    return [*(100 * count / audit.pairs for count in counts), wrong]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with adult.data and adult.test")
    parser.add_argument("--metric", choices=TRUTHS, default="mahalanobis")
    parser.add_argument("--draws", type=int, default=5, help="samples of people to average over")
    options = parser.parse_args()
    people, chances = train(options.data)
    draws = [
        np.random.default_rng(seed).choice(len(people), PEOPLE, replace=False)
        for seed in range(options.draws)
    ]
    print(f"{PEOPLE} people, {options.metric} metric; percent of pairs, mean of {len(draws)} draws")
    print("For each model: cleared / violations / undetermined / truly unfair; all wrong verdicts")
    print(f"{'':<18}" + "".join(f"{name:<36}" for name in chances))
    for errs, budget in product((False, True), BUDGETS):
        rows = []
        for seed, drawn in enumerate(draws):
            truth = squareform(TRUTHS[options.metric].all_pairs(people[drawn]))
            bounds = ask(truth, budget, errs, seed)
            rows.append([shares(bounds, scores[drawn], truth) for scores in chances.values()])
        cells = (
            " / ".join(f"{share / len(draws):4.1f}" for share in percents) + f"; {wrong:<7.0f}"
            for *percents, wrong in np.sum(rows, axis=0)
        )
        print(f"{'erring' if errs else 'exact':<8}{budget:>6,}    {'  '.join(cells)}", flush=True)


if __name__ == "__main__":
    main()
