"""The settings to run. Constants are the NeurIPS version's, unless marked as our choice."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product
from math import ceil, log2

from submetric_checks.experiments import oracles
from submetric_spec.tsepenekas.simple import sample_count

#: The statistics of a run that are used most, by their keys in the JSON report.
RELATIVE, ABSOLUTE, SAVING = "relative_error_percent", "mean_absolute_error", "saving_percent"

NEURIPS, WEIGHTED = "neurips", "weighted-euclidean"
ORACLES: dict[str, oracles.MakeOracle] = {
    NEURIPS: oracles.cubic,
    WEIGHTED: oracles.weighted_euclidean,
    "rough": oracles.rough,
    "noisy-0.01": partial(oracles.noisy, noise=0.01),
    "noisy-0.05": partial(oracles.noisy, noise=0.05),
}

#: Our choice: the bounds on the mixture's variance that are swept, and the one used elsewhere.
VARIANCES, USUAL_VARIANCE = (1e-5, 1e-4, 1e-3, 1e-2), 1e-3
#: Our choice: delta = 0.001 would need more samples than Credit has married people.
_LEAST_CREDIT_DELTA = 0.002
#: Our choice: the first version's epsilon, for standardised features.
_STANDARDISED_EPSILON = 0.1
#: The most runs of a "reading" or a "contest", which would otherwise take most of the time.
_SIDE_RUNS = 3


@dataclass(frozen=True)
class Setting:
    #: "neurips" or "first-version", for the two versions of the paper. Or one of ours: "reading"
    #: for another reading of the text, and "contest" for the regressors with another oracle.
    experiment: str = "neurips"
    oracle: str = NEURIPS
    epsilon: float = 0.01
    delta: float = 0.001
    dilation: int = 2
    replacement: bool = True
    #: The base of the logarithm in the number of samples: "e" or "2". The paper does not say.
    log_base: str = "e"
    variance: float | None = None

    @property
    def samples(self) -> int:
        """N, for each group."""
        if self.log_base == "2":
            return ceil(log2(self.delta**-2) / self.delta)
        return sample_count(Fraction(str(self.delta)))


@dataclass(frozen=True)
class Plan:
    """The experiments on "mixture", "adult" or "credit"."""

    name: str
    #: How many samples of people are drawn, and how many oracles.
    runs: int
    seed: int = 0
    deltas: tuple[float, ...] = (0.1, 0.01, 0.001)
    #: How many answers the regressors get. The main results use the last.
    budgets: tuple[int, ...] = (100, 300, 1000)
    test_pairs: int = 1000
    trees: int = 200
    histogram_trials: int = 10_000

    @property
    def variances(self) -> tuple[float | None, ...]:
        return VARIANCES if self.name == "mixture" else (None,)

    @property
    def paper(self) -> Setting:
        variance = USUAL_VARIANCE if self.name == "mixture" else None
        return Setting(delta=self.deltas[-1], variance=variance)

    @property
    def first_version(self) -> Setting:
        """The first version draws from a shuffled list, and so without replacement."""
        least = _LEAST_CREDIT_DELTA if self.name == "credit" else 0
        return replace(
            self.paper,
            experiment="first-version",
            oracle=WEIGHTED,
            epsilon=self.paper.epsilon if self.name == "mixture" else _STANDARDISED_EPSILON,
            delta=max(self.paper.delta, least),
            replacement=False,
        )

    def sweep(self, version: Setting) -> list[Setting]:
        deltas = (*self.deltas[:-1], version.delta)
        return [replace(version, variance=v, delta=d) for v, d in product(self.variances, deltas)]

    @property
    def readings(self) -> dict[str, Setting]:
        """Other ways to read the NeurIPS text, and two dilations that it does not use."""
        paper = replace(self.paper, experiment="reading")
        readings = {
            "without replacement": replace(paper, replacement=False),
            "logarithm to base 2": replace(paper, log_base="2"),
            "dilation 4, not 2": replace(paper, dilation=4),
            "dilation 8, not 2": replace(paper, dilation=8),
        }
        return {} if self.name == "mixture" else readings

    @property
    def other_oracles(self) -> list[Setting]:
        """The other oracles on which the regressors are compared."""
        ours = [replace(self.paper, oracle=o) for o in ORACLES if o not in (NEURIPS, WEIGHTED)]
        return [replace(setting, experiment="contest") for setting in (self.first_version, *ours)]

    @property
    def regressions(self) -> list[tuple[Setting, int, bool]]:
        """Where the regressors run: a setting, a budget, and whether test people are held out."""
        return [
            *((self.paper, budget, True) for budget in self.budgets),
            (self.paper, self.budgets[-1], False),
            *((setting, self.budgets[-1], True) for setting in self.other_oracles),
        ]

    def runs_of(self, setting: Setting) -> int:
        is_side_run = setting.experiment in ("reading", "contest")
        return min(self.runs, _SIDE_RUNS) if is_side_run else self.runs
