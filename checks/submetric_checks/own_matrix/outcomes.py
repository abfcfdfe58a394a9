"""Running an algorithm on the matrix, and summing up its trial."""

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
    """On a metric it is at most `alpha`. On any matrix it is at most `bound`.

    |D(r, u) - D(r, v)| exceeds D(u, v) by no more than the worst excess of a triangle, and
    rounding the labels adds no more than `alpha`.
    """

    largest: float
    pair: tuple[int, int] | None
    alpha: float
    bound: float


@dataclass(frozen=True)
class Outcome:
    """After a `crash` nothing else is known. Only distances have `overestimate` and `kept`.

    The fields after `crash` are for relaxed algorithms. An outcome `is_void` if the rater is not a
    legal arbiter, and `illegal` is the first answer of this run that shows it.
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
    is_void: bool = False

    @property
    def failures(self) -> list[str]:
        return [
            *([f"it gave no usable result: {self.crash}"] if self.crash else []),
            *(f"{clause} is refuted: {fault}" for clause, fault in self.faults.items() if fault),
            *self.problems,
        ]

    @property
    def ok(self) -> bool:
        return not (self.failures or self.is_void)


def run_algorithm(algorithm: Algorithm, setting: Setting) -> Outcome:
    trial = Trial(setting)
    try:
        algorithm.run(setting, trial)
    except Exception as error:  # a failure of the code under test, and the others should still run
        return Outcome(algorithm, crash=repr(error))
    return sum_up(algorithm, trial, setting.alpha if algorithm.rounds else 0)


def sum_up(algorithm: AnyAlgorithm, trial: Trial, alpha: float, is_bound: bool = True) -> Outcome:
    """The overestimate is measured against `alpha`, and held to it if the algorithm `is_bound`."""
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
    if is_bound and fault and fault not in trial.faults.values():
        trial.complain(f"the overestimate is past its bound of {overestimate.bound:.10g}: {fault}")
    kept = distance_kept(setting.matrix, trial.estimate)
    return Outcome(algorithm, counts, trial.faults, trial.problems, overestimate, kept)


def _overestimate(setting: Setting, estimate: Floats, alpha: float) -> Overestimate:
    surplus = estimate - setting.matrix.scaled
    pair, bound = largest_cell(surplus), alpha + setting.triangles.excess
    if surplus[pair] <= TOLERANCE:
        return Overestimate(0.0, None, alpha, bound)
    return Overestimate(float(surplus[pair]), pair, alpha, bound)
