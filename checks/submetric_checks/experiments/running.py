"""Running a plan in parallel, and gathering its runs by case."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from joblib import delayed
from threadpoolctl import threadpool_limits

from submetric_checks.experiments.oracles import Floats, Groups
from submetric_checks.experiments.plan import ABSOLUTE, Plan, Setting
from submetric_checks.experiments.trials import FOREST, REGRESSOR, SIMPLE, Case, Run, Trial
from submetric_checks.suite.workers import in_parallel

#: Where the rare mass is estimated, to show how large an epsilon the theorems would need.
EPSILONS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0)


@dataclass(frozen=True)
class Series:
    """The runs of one case."""

    runs: list[Run]

    def values(self, statistic: str) -> Floats:
        return np.array([run.statistics[statistic] for run in self.runs])

    def mean(self, statistic: str) -> float:
        return float(self.values(statistic).mean())

    def sd(self, statistic: str, over: str | None = None) -> float | None:
        """Between runs, or between the means of each "oracle" or each "sample".

        It is None for a single run, and where oracles and samples vary only together.
        """
        values = self.values(statistic)
        if over is not None:
            labels = np.array([getattr(run, over) for run in self.runs])
            if len(set(labels)) == len(labels):
                return None
            values = np.array([values[labels == label].mean() for label in np.unique(labels)])
        return float(values.std(ddof=1)) if len(values) > 1 else None

    @property
    def distributions(self) -> Floats:
        return np.asarray(np.mean([run.distributions for run in self.runs], axis=0))


@dataclass
class Results:
    """Every run of a plan, or of one step of it."""

    plan: Plan
    runs: dict[Case, list[Run]] = field(default_factory=lambda: defaultdict(list))
    similarities: dict[Setting, list[float]] = field(default_factory=lambda: defaultdict(list))
    #: At the paper's delta, in the first sample: each group's rare mass, by epsilon.
    rare_masses: dict[float, list[float]] = field(default_factory=dict)

    def of(
        self, setting: Setting, method: str, held_out: bool = True, budget: int | None = None
    ) -> Series:
        return Series(self.runs[Case(setting, method, held_out, budget)])

    def main_case(self, method: str, held_out: bool = True) -> Case:
        """The method in the paper's setting. A regressor or a forest gets the largest budget."""
        budget = self.plan.budgets[-1] if method in (REGRESSOR, FOREST) else None
        return Case(self.plan.paper, method, held_out, budget)

    def main(self, method: str, held_out: bool = True) -> Series:
        return Series(self.runs[self.main_case(method, held_out)])

    def paired(self, setting: Setting, method: str, budget: int, held_out: bool = True) -> Series:
        """A method's runs with the same oracles and test pairs as the regressor's, in order."""
        series = self.of(setting, method, held_out, None if method == SIMPLE else budget)
        return Series([run for run in series.runs if run.sample == run.oracle])

    def wins(self, setting: Setting, budget: int, held_out: bool = True) -> int:
        """The runs in which the regressor has less mean absolute error than Simple-Alg."""
        ours, theirs = (
            self.paired(setting, method, budget, held_out).values(ABSOLUTE)
            for method in (REGRESSOR, SIMPLE)
        )
        return int((ours < theirs).sum())


def run_plan(
    plan: Plan, data: Groups | None, jobs: int, on_step: Callable[[int, int], None]
) -> Results:
    """`data` is None for the mixture. `on_step` gets the steps done and the steps in all."""
    settings = [
        *plan.sweep(plan.paper),
        *plan.sweep(plan.first_version),
        *plan.readings.values(),
        *plan.other_oracles,
    ]
    # Steps that share a mixture are neighbours, so that it is seldom drawn again.
    steps = [
        (setting, sample)
        for sample in range(plan.runs)
        for setting in sorted(settings, key=lambda setting: setting.variance or 0)
        if sample < plan.runs_of(setting)
    ]
    results = Results(plan)
    on_step(0, len(steps))
    calls = (delayed(_step)(plan, data, setting, sample) for setting, sample in steps)
    with in_parallel(calls, jobs) as parts:
        for done, part in enumerate(parts, 1):
            for case, runs in part.runs.items():
                results.runs[case] += runs
            for setting, values in part.similarities.items():
                results.similarities[setting] += values
            results.rare_masses |= part.rare_masses
            on_step(done, len(steps))
    results.runs = dict(results.runs)  # from here on, a missing case raises KeyError
    return results


def _step(plan: Plan, data: Groups | None, setting: Setting, sample: int) -> Results:
    part = Results(plan)
    with threadpool_limits(1):  # sums then round alike, however many processes there are
        trial = Trial(plan, data, setting, sample)
        runs = list(trial.algorithms())
        for regressed, budget, held_out in plan.regressions:
            if regressed == setting:
                runs += trial.regressors(budget, held_out)
        if setting == plan.paper and sample == 0:
            part.rare_masses = {epsilon: trial.rare_masses(epsilon) for epsilon in EPSILONS}
        if setting.experiment in ("neurips", "first-version") and setting.delta == plan.deltas[0]:
            count = len(range(sample, plan.histogram_trials, plan.runs))
            part.similarities[setting] = trial.similarities(count).tolist()
    for run in runs:
        part.runs[run.case].append(run)
    return part
