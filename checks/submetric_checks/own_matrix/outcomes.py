"""Running an algorithm on the matrix, and summarising its trial."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from submetric_checks.own_matrix.algorithms import Algorithm
from submetric_checks.own_matrix.arbiter import Question
from submetric_checks.own_matrix.judging import Kept, distance_kept, overestimate_fault
from submetric_checks.own_matrix.matrix import TOLERANCE, Floats, largest_cell
from submetric_checks.own_matrix.relaxed.trial import Measure, Quantity, RelaxedAlgorithm
from submetric_checks.own_matrix.trial import Setting, Trial
from submetric_spec.ilvento.relaxed_arbiters import Exchange

AnyAlgorithm: TypeAlias = Algorithm | RelaxedAlgorithm


@dataclass(frozen=True)
class Count:
    asked: int
    bound: int


@dataclass(frozen=True)
class Overestimate:
    """The largest overestimate, which is at most `alpha` on a metric, and `bound` on any matrix.

    |D(r, u) - D(r, v)| exceeds D(u, v) by no more than the worst excess of a triangle, and
    rounding the labels adds no more than `alpha`.
    """

    largest: float
    pair: tuple[int, int] | None
    alpha: float
    bound: float


@dataclass(frozen=True)
class Outcome:
    """What one algorithm did. After a `crash` nothing else is known.

    Only algorithms that learn distances have `overestimate` and `kept`, and only relaxed ones use
    the fields after `crash`. An outcome `is_inconclusive` if the rater is not a legal arbiter.
    `illegal` is the first answer in this run that shows that.
    """

    algorithm: AnyAlgorithm
    counts: Mapping[Question, Count] = field(default_factory=dict)
    faults: Mapping[str, str | None] = field(default_factory=dict)
    problems: Sequence[str] = ()
    overestimate: Overestimate | None = None
    kept: Kept | None = None
    crash: str | None = None
    measures: Mapping[Quantity, Measure] = field(default_factory=dict)
    by_arbiter: Mapping[str, "Outcome"] = field(default_factory=dict)
    illegal: Exchange[int] | None = None
    is_inconclusive: bool = False

    @property
    def failures(self) -> list[str]:
        return [
            *([f"it gave no usable result: {self.crash}"] if self.crash else []),
            *(f"{clause} is refuted: {fault}" for clause, fault in self.faults.items() if fault),
            *self.problems,
        ]

    @property
    def ok(self) -> bool:
        return not (self.failures or self.is_inconclusive)


def run_algorithm(algorithm: Algorithm, setting: Setting) -> Outcome:
    trial = Trial(setting)
    try:
        algorithm.run(setting, trial)
    except Exception as error:  # a failure of the code under test, and the others should still run
        return Outcome(algorithm, crash=repr(error))
    return summarise(algorithm, trial, setting.alpha if algorithm.rounds else 0)


def summarise(
    algorithm: AnyAlgorithm, trial: Trial, alpha: float, is_judged: bool = True
) -> Outcome:
    """The overestimate is measured against `alpha`. If it `is_judged`, too large a one fails."""
    setting = trial.setting
    counts = {
        question: Count(trial.asked[question], trial.bounds[question])
        for question in Question
        if question in trial.bounds or trial.asked[question]
    }
    if trial.estimate is None:
        return Outcome(algorithm, counts, trial.faults, trial.problems)
    overestimate = _overestimate(setting, trial.estimate, alpha)
    fault = overestimate_fault(setting.matrix, trial.estimate, overestimate.bound)
    if is_judged and fault and fault not in trial.faults.values():
        trial.add_problem(
            f"the overestimate is past its bound of {overestimate.bound:.10g}: {fault}"
        )
    kept = distance_kept(setting.matrix, trial.estimate)
    return Outcome(algorithm, counts, trial.faults, trial.problems, overestimate, kept)


def _overestimate(setting: Setting, estimate: Floats, alpha: float) -> Overestimate:
    surplus = estimate - setting.matrix.scaled
    pair, bound = largest_cell(surplus), alpha + setting.triangles.excess
    if surplus[pair] <= TOLERANCE:
        return Overestimate(0.0, None, alpha, bound)
    return Overestimate(float(surplus[pair]), pair, alpha, bound)
