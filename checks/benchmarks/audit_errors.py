"""How often an audit is wrong when the expert errs, beside the risk that it states.

The hardest model for an audit to judge has gaps equal to the distances. So the fair model scores
each person by their distance from one end, and the unfair one stretches that by a tenth.
"""

import argparse
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from submetric import families
from submetric.ruler import NoisyArbiter, NoisyRuler
from submetric.study.audit_evidence import RISK
from submetric.study.audit_verdicts import TOLERANCE
from submetric.study.own_ruler import DELTA
from submetric.study.ruler_method import delta_for

PEOPLE, BUDGET = 60, 1_200
FAMILIES = (families.line, families.plane, families.weighted_euclidean, families.tree)
STRETCH = 1.1

#: The share reversed, the noise, and what the expert does to each distance before both.
EXPERTS: dict[str, tuple[float, float, Callable[[float], float]]] = {
    "no errors": (0, 0, float),
    "5 % reversed": (0.05, 0, float),
    "noise 0.03": (0, 0.03, float),
    "both": (0.05, 0.03, float),
    "both, doubled": (0.1, 0.06, float),
    "both, and all a fifth too near": (0.05, 0.03, lambda distance: 0.8 * distance),
}


def one_audit(expert: str, family: int, seed: int) -> Iterator[list[float]]:
    """The figures with the risk shared among the intervals, and then with all of it for each."""
    rng = np.random.default_rng([seed, family])
    metric, (flip, noise, lean) = FAMILIES[family](PEOPLE, rng), EXPERTS[expert]
    ruler = NoisyRuler(range(PEOPLE), budget=BUDGET, delta=DELTA)
    ruler.run(NoisyArbiter(lambda u, v: lean(float(metric(u, v))), rng, flip, noise))
    truth, pairs = metric.matrix(), np.triu_indices(PEOPLE, 1)
    scores = truth[truth.sum(axis=1).argmax()]
    fair, unfair = (np.abs(s[:, None] - s)[pairs] for s in (scores, (STRETCH * scores).clip(0, 1)))

    def exceeds(gaps: NDArray[np.float64], bound: NDArray[np.float64]) -> NDArray[np.bool_]:
        return gaps > bound[pairs] + float(TOLERANCE)

    for delta in (delta_for(ruler, RISK), RISK):
        lower, upper, _ = ruler.bounds(delta).matrices()
        convicted = exceeds(fair, lower) & exceeds(fair, upper)
        cleared = exceeds(unfair, truth) & ~exceeds(unfair, lower) & ~exceeds(unfair, upper)
        missed = exceeds(truth[pairs], upper) | exceeds(lower[pairs], truth)
        decided = exceeds(fair, lower) == exceeds(fair, upper)
        yield [*(float(found.any()) for found in (convicted, cleared, missed)), decided.mean()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=25, help="audits for each expert and family")
    parser.add_argument("--expert", choices=EXPERTS, action="append")
    options = parser.parse_args()
    runs = list(product(range(len(FAMILIES)), range(options.seeds)))
    print(f"{PEOPLE} people, {BUDGET:,} questions, risk {RISK}; {len(runs)} audits for each expert")
    print("Audits that convict the fair model / clear an unfair pair / have any bound wrong")
    for expert in options.expert or EXPERTS:
        totals = np.array([list(one_audit(expert, *run)) for run in runs]).sum(axis=0)
        for name, (*wrong, decided) in zip(("the audit", "each interval"), totals, strict=True):
            print(
                f"  {expert:<32}risk for {name:<15}{' / '.join(f'{n:3.0f}' for n in wrong)}"
                f"  {decided / len(runs):6.1%} of the fair model's pairs decided",
                flush=True,
            )


if __name__ == "__main__":
    main()
