"""How well a learned submetric holds for people from Adult whom the arbiter never saw.

It compares with metric-learn's SCML, which needs an environment of its own: see
docs/results/estimator.md. The data is UCI Adult (Becker and Kohavi 1996, CC BY 4.0). There is no
target, so it exits 0.
"""

import argparse
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from adult_people import TRUTHS, Rows, Truth, read_people
from scipy.spatial.distance import pdist
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

from submetric import ExactArbiter
from submetric.estimators import SubmetricLearner
from submetric.planning import plan_learning

ALPHA, REPRESENTATIVES = 0.1, 8
SIZES = (10, 25, 100, 400, 1600)
HELD_OUT = 2000
EPSILONS, DELTA = (0.05, 0.01), 0.1
#: So that a float's error is neither an overestimate nor a loss.
TOLERANCE = 1e-9
CLASSIFIERS = {
    "forest": None,
    "quadratic": make_pipeline(PolynomialFeatures(), StandardScaler(), SVC(kernel="linear", C=10)),
}
#: That of the signs of quadratics in six features, which hold every Mahalanobis ball.
QUADRATIC_VC_DIMENSION = 28


@dataclass(frozen=True)
class Score:
    answers: int
    over: float
    kept: float


def score(learned: Rows, true: Rows, answers: int) -> Score:
    over = np.mean(learned > true + ALPHA + TOLERANCE)
    kept = np.mean((learned >= true / 2 - TOLERANCE)[true > TOLERANCE])
    return Score(answers, float(over), float(kept))


def fit_scml(
    arbiter: ExactArbiter[int], people: Rows, triplets: int, rng: np.random.Generator
) -> Callable[[Rows], Rows]:
    """SCML's embedding, from answers about random triplets of all the training people."""
    from metric_learn import SCML

    asked = rng.integers(len(people), size=(triplets, 3)).tolist()
    ordered = [(a, b, c) if arbiter.is_closer(a, b, c) else (a, c, b) for a, b, c in asked]
    scaler = StandardScaler().fit(people)
    # The default step is too long here. This gamma was chosen on the training file alone.
    model = SCML(gamma=5, random_state=int(rng.integers(2**31)))
    with warnings.catch_warnings(action="ignore"):  # of its defaults, and of deprecations
        model.fit(scaler.transform(people)[np.array(ordered)])
    return lambda rows: np.asarray(scaler.transform(rows) @ model.components_.T)


def scales(
    arbiter: ExactArbiter[int], embedded: Rows, real: int, rng: np.random.Generator
) -> dict[str, float]:
    """Triplets fix no scale, so it comes from `real` answers about random pairs, in two ways."""
    pairs = rng.integers(len(embedded), size=(real, 2))
    true = np.array([arbiter.distance(a, b) for a, b in pairs.tolist()], np.float64)
    raw = np.linalg.norm(embedded[pairs[:, 0]] - embedded[pairs[:, 1]], axis=1)
    if not raw.any():  # SCML can drop every basis
        return {"fitted": 0, "cautious": 0}
    fitted = float(raw @ true / (raw @ raw))
    largest_safe = float(np.min((true[raw > 0] + ALPHA) / raw[raw > 0]))
    return {"fitted": fitted, "cautious": min(fitted, largest_safe)}


def trial(
    truth: Truth, people: Rows, held_out: Rows, size: int, seed: int, with_scml: bool
) -> Iterator[tuple[str, Score]]:
    arbiter, true = ExactArbiter(truth.by_position(people)), truth.all_pairs(held_out)
    for name, classifier in CLASSIFIERS.items():
        model = SubmetricLearner(
            classifier,
            alpha=ALPHA,
            representatives=REPRESENTATIVES,
            max_samples=size,
            random_state=seed,
        ).fit(people, arbiter)
        answers, real = sum(model.queries_.values()), model.queries_["real"]
        yield name, score(pdist(model.transform(held_out), "chebyshev"), true, answers)
    if with_scml:
        rng = np.random.default_rng([seed, size])
        embed = fit_scml(arbiter, people, answers - real, rng)
        raw = pdist(embed(held_out))
        for name, scale in scales(arbiter, embed(people), real, rng).items():
            yield f"SCML, {name}", score(scale * raw, true, answers)


def cell(scores: list[Score]) -> str:
    """Mean % overestimated (the worst seed's) / mean % that keep half."""
    over, kept = [100 * s.over for s in scores], [100 * s.kept for s in scores]
    return f"{np.mean(over):.1f} ({max(over):.1f}) / {np.mean(kept):.0f}"


def report(truth: Truth, people: Rows, unseen: Rows, seeds: int, with_scml: bool) -> None:
    results: dict[int, dict[str, list[Score]]] = {size: defaultdict(list) for size in SIZES}
    for size, by_method in results.items():
        for seed in range(seeds):
            held_out = np.random.default_rng(seed).permutation(unseen)[:HELD_OUT]
            for method, result in trial(truth, people, held_out, size, seed, with_scml):
                by_method[method].append(result)
        if size == SIZES[0]:
            print("| people | answers |", " | ".join(by_method), "|")
            print("|---" * (2 + len(by_method)) + "|")
        answers = np.mean([s.answers for s in by_method["forest"]])
        cells = " | ".join(cell(scores) for scores in by_method.values())
        print(f"| {size:,} | {answers:,.0f} | {cells} |", flush=True)
    for epsilon in EPSILONS:
        for name in CLASSIFIERS:
            worst = {size: max(s.over for s in results[size][name]) for size in SIZES}
            enough = [n for n in SIZES if all(worst[m] <= epsilon for m in SIZES if m >= n)]
            found = f"{enough[0]:,} people" if enough else "none of the sizes"
            print(f"epsilon {epsilon}, {name}: {found} sufficed for every seed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with adult.data and adult.test, or .gz")
    parser.add_argument("--seeds", type=int, default=3, choices=range(1, 101), metavar="N")
    parser.add_argument("--without-scml", action="store_true")
    arguments = parser.parse_args()
    if not (arguments.without_scml or find_spec("metric_learn")):
        parser.error("metric-learn is missing; see docs/results/estimator.md or use --without-scml")
    try:
        people, unseen = (read_people(arguments.data, n) for n in ("adult.data", "adult.test"))
    except FileNotFoundError as error:
        parser.error(str(error))
    print(f"Cells: % of pairs over by more than {ALPHA} (the worst seed) / % that keep half.")
    for name, truth in TRUTHS.items():
        print(f"\nThe {name} truth")
        report(truth, people, unseen, arguments.seeds, not arguments.without_scml)
    print(f"\nTheorem 17, with delta {DELTA} and {REPRESENTATIVES} representatives")
    for epsilon in EPSILONS:
        for dimension in (QUADRATIC_VC_DIMENSION, 1):
            plan = plan_learning(
                ALPHA, epsilon, DELTA, representatives=REPRESENTATIVES, vc_dimension=dimension
            )
            print(f"epsilon {epsilon}, VC dimension {dimension}: {plan.samples:,} people")


if __name__ == "__main__":
    main()
