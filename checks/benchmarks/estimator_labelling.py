"""The estimator's questions and results, by sorting and by the ruler. It has no target."""

import warnings

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from submetric import ExactArbiter, InconsistentArbiterWarning, SimulatedArbiter
from submetric.estimators import SubmetricLearner
from submetric.ruler import Errors, NoisyArbiter

SAMPLE, NEW, DRAWS, ALPHA = 100, 300, 3, 0.1
ARBITERS = {
    "exact": None,
    "relaxed": None,
    "reversed": Errors(flip=0.05),
    "noisy": Errors(noise=0.03),
}


def one_fit(kind: str, by_ruler: bool, seed: int) -> list[float]:
    """All questions, the real ones, and the % of new pairs that are over and that are kept."""
    rng, errors = np.random.default_rng(seed), ARBITERS[kind]
    points = rng.random((SAMPLE + NEW, 2))
    truth = cdist(points, points, "cityblock") / 2
    model = SubmetricLearner(SVC(C=100), alpha=ALPHA)
    if by_ruler:
        model.set_params(labelling="ruler", errors=errors)
    if errors:
        model.fit(points[:SAMPLE], NoisyArbiter(truth.item, rng, errors.flip, errors.noise))
    elif kind == "relaxed":
        model.fit(points[:SAMPLE], SimulatedArbiter.random(truth.item, 1 / 128, 1 / 64, rng))
    else:
        model.fit(points[:SAMPLE], ExactArbiter(truth.item))
    pairs = np.triu_indices(NEW, 1)
    learned, true = model.pairwise_distances(points[SAMPLE:])[pairs], truth[SAMPLE:, SAMPLE:][pairs]
    shares = (learned > true + ALPHA).mean(), (learned >= true / 2).mean()
    return [sum(model.queries_.values()), model.queries_["real"], *(100 * s for s in shares)]


def main() -> None:
    warnings.simplefilter("ignore", InconsistentArbiterWarning)
    print("| arbiter | labelling | questions | real ones | over | kept |\n" + "|---" * 6 + "|")
    for kind in ARBITERS:
        for labelling in ("sort", "ruler"):
            fits = [one_fit(kind, labelling == "ruler", seed) for seed in range(DRAWS)]
            asked, real, over, kept = np.mean(fits, axis=0)
            print(f"| {kind} | {labelling} | {asked:,.0f} | {real:.0f} | {over:.1f} | {kept:.0f} |")


if __name__ == "__main__":
    main()
