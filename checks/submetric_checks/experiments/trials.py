"""One draw of people under one setting: running each method, and scoring it on the test pairs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import isqrt, prod

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from submetric.estimators import AcrossGroupsRegressor
from submetric.tsepenekas.bulk import Positions, cluster_rows, estimate_rare_mass, nearest_rows
from submetric.tsepenekas.groups import Member
from submetric_checks.experiments.oracles import Floats, Groups, Oracle
from submetric_checks.experiments.people import Draw, draw, generator, prepare
from submetric_checks.experiments.plan import (
    ABSOLUTE,
    NEURIPS,
    ORACLES,
    RELATIVE,
    SAVING,
    Plan,
    Setting,
)

SIMPLE, QUERY_OPT, REGRESSOR, FOREST = "simple", "query-opt", "regressor", "forest"
#: Simple-Alg on as many samples as the regressors' answers would pay for.
ON_BUDGET = "simple-on-budget"

#: Where the errors' distribution functions are evaluated.
LEVELS = np.geomspace(1e-2, 1e3, 101)
#: The rare mass is estimated from this many people divided by delta.
_NEIGHBOURS = 50


@dataclass(frozen=True)
class Case:
    """One method under one set of conditions. Its runs are averaged."""

    setting: Setting
    method: str
    held_out: bool
    #: The number of answers allowed, for the methods in which delta does not decide it.
    budget: int | None = None


@dataclass(frozen=True)
class Run:
    """What one method scored, with the sample of people and the oracle of these numbers."""

    case: Case
    sample: int
    oracle: int
    statistics: dict[str, float]
    #: The share of test pairs within each of LEVELS: of relative error, and of error over epsilon.
    distributions: Floats = field(repr=False)


class Trial:
    """One numbered sample of people. It is run with the oracle of the same number, or with all."""

    def __init__(self, plan: Plan, data: Groups | None, setting: Setting, sample: int) -> None:
        self.plan, self.setting, self.sample = plan, setting, sample
        self.groups = prepare(data, setting, plan.seed, sample)
        self.own_oracle = self.oracle(sample)
        #: The features, scaled so that each group's metric is Euclidean.
        self.rows = [rows * s for rows, s in zip(self.groups, self.own_oracle.scales, strict=True)]

    def oracle(self, number: int) -> Oracle:
        make = ORACLES[self.setting.oracle]
        return make(self.groups[0].shape[1], generator(self.plan.seed, "oracle", number))

    def draws(self, held_out: bool) -> list[Draw]:
        streams = (generator(self.plan.seed, f"group {side}", self.sample) for side in (0, 1))
        return [
            draw(len(rows), self.setting, self.plan.test_pairs, held_out, rng)
            for rows, rng in zip(self.rows, streams, strict=True)
        ]

    def algorithms(self) -> Iterator[Run]:
        """Simple-Alg and QueryOpt-Alg. Only the answers that the test pairs need are computed."""
        radius = self.setting.dilation * self.setting.epsilon
        rare = self.rare_masses(self.setting.epsilon)
        # The NeurIPS metrics do not depend on the oracle, so one clustering serves every oracle.
        oracles = range(self.plan.runs) if self.setting.oracle == NEURIPS else [self.sample]
        for held_out in (True, False):
            draws, nearest, representatives = self.draws(held_out), [], []
            drawn = distinct = clusters = 1
            for rows, one in zip(self.rows, draws, strict=True):
                samples = rows[one.samples]
                pi, r = nearest_rows(samples, rows[one.tests]), cluster_rows(samples, radius)
                nearest.append(one.samples[pi])
                representatives.append(one.samples[r[pi]])
                drawn *= len(samples)
                distinct *= len({row.tobytes() for row in samples})
                clusters *= len(np.unique(r))
            for method, proxies, answers, needed in (
                (SIMPLE, nearest, drawn, distinct),
                (QUERY_OPT, representatives, clusters, clusters),
            ):
                counts = {
                    "answers": answers,
                    "distinct_answers": needed,
                    SAVING: 100 * (1 - needed / drawn),
                    "rare_mass_first": rare[0],
                    "rare_mass_second": rare[1],
                }
                for oracle in oracles:
                    case = Case(self.setting, method, held_out)
                    yield self._score(case, oracle, draws, self._ask(oracle, proxies), counts)

    def regressors(self, budget: int, held_out: bool) -> Iterator[Run]:
        """Our regressor, a random forest on the same answers, and Simple-Alg on the same budget."""
        draws, rng = self.draws(held_out), generator(self.plan.seed, "regressors", self.sample)
        pools = [rows[one.pool] for rows, one in zip(self.rows, draws, strict=True)]

        def oracle(u: Member, v: Member) -> float:
            x, y = self.groups[0][draws[0].pool[u[1]]], self.groups[1][draws[1].pool[v[1]]]
            return float(self.own_oracle.answer(x, y, rng))

        seed = int(rng.integers(2**31))
        ours = AcrossGroupsRegressor(tolerance=self.own_oracle.noise, random_state=seed)
        ours.fit_oracle(oracle, dict(enumerate(pools)), answers=budget)
        forest = RandomForestRegressor(self.plan.trees, random_state=seed).fit(
            [np.concatenate([pools[0][u[1]], pools[1][v[1]]]) for u, v in ours.answers_],
            list(ours.answers_.values()),
        )
        tests = [rows[one.tests] for rows, one in zip(self.rows, draws, strict=True)]
        pairs, truth = np.hstack(tests), self._truth(self.sample, draws)
        estimates, (lower, upper) = ours.predict(pairs), ours.predict_interval(pairs)
        asked = {"answers": len(ours.answers_)}
        interval = {
            "interval_width": (upper - lower).mean(),
            "share_inside_interval": ((lower <= truth) & (truth <= upper)).mean(),
            "share_clipped": ((estimates == lower) | (estimates == upper)).mean(),
        }
        grid = [rng.permutation(one.pool)[: isqrt(budget)] for one in draws]
        proxies = [
            few[nearest_rows(rows[few], x)]
            for few, rows, x in zip(grid, self.rows, tests, strict=True)
        ]
        for method, predicted, statistics in (
            (REGRESSOR, estimates, asked | interval),
            (FOREST, forest.predict(pairs), asked),
            (ON_BUDGET, self._ask(self.sample, proxies), {"answers": prod(map(len, grid))}),
        ):
            case = Case(self.setting, method, held_out, budget)
            yield self._score(case, self.sample, draws, predicted, statistics)

    def rare_masses(self, epsilon: float) -> list[float]:
        """For each group, the share of its test people who are rare in it."""
        return [
            estimate_rare_mass(
                rows[one.pool[: round(_NEIGHBOURS / self.setting.delta)]],
                epsilon,
                self.setting.delta,
                elements=rows[one.tests],
            )
            for rows, one in zip(self.rows, self.draws(held_out=False), strict=True)
        ]

    def similarities(self, count: int) -> Floats:
        """True values, each from a new oracle and a new pair."""
        rng = generator(self.plan.seed, "histogram", self.sample)
        make = ORACLES[self.setting.oracle]
        pairs = zip(*(rng.choice(rows, count) for rows in self.groups), strict=True)
        return np.array([make(len(x), rng).sigma(x, y) for x, y in pairs])

    def _ask(self, oracle: int, people: list[Positions]) -> Floats:
        x, y = self.groups[0][people[0]], self.groups[1][people[1]]
        return self.oracle(oracle).answer(x, y, generator(self.plan.seed, "noise", self.sample))

    def _truth(self, oracle: int, draws: list[Draw]) -> Floats:
        x, y = self.groups[0][draws[0].tests], self.groups[1][draws[1].tests]
        return self.oracle(oracle).sigma(x, y)

    def _score(
        self,
        case: Case,
        oracle: int,
        draws: list[Draw],
        estimates: Floats,
        statistics: Mapping[str, float],
    ) -> Run:
        truth = self._truth(oracle, draws)
        error = np.abs(estimates - truth)
        relative, in_epsilons = 100 * error / truth, error / self.setting.epsilon
        measured = {
            RELATIVE: relative.mean(),
            "relative_error_sd_over_pairs": relative.std(),
            ABSOLUTE: error.mean(),
            "error_over_epsilon": in_epsilons.mean(),
            "error_over_epsilon_sd_over_pairs": in_epsilons.std(),
            "mean_similarity": truth.mean(),
        }
        shares = np.array([(e[:, None] <= LEVELS).mean(axis=0) for e in (relative, in_epsilons)])
        return Run(case, self.sample, oracle, {**statistics, **measured}, shares)
