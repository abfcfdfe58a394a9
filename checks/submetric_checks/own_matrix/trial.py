"""One algorithm's trial on the matrix: what it asked, what it learned, and what went wrong."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import ceil

import numpy as np

from submetric.ilvento.merging import LabelledSubmetric
from submetric_checks.own_matrix.arbiter import MatrixArbiter, Question
from submetric_checks.own_matrix.judging import view_error
from submetric_checks.own_matrix.matrix import TOLERANCE, Floats, Matrix
from submetric_checks.own_matrix.relaxed.arbiters import Answering
from submetric_checks.own_matrix.triangles import TriangleSurvey

_SPOT_CHECKED = 50  # individuals; a call for each of millions of pairs would take minutes


@dataclass(frozen=True)
class Setting:
    """What every algorithm is run on."""

    matrix: Matrix
    triangles: TriangleSurvey
    representatives: Sequence[int]
    alpha: float
    answering: Answering

    @property
    def everyone(self) -> range:
        return range(self.matrix.size)

    def evenly_spaced(self, most: int) -> range:
        return self.everyone[:: ceil(self.matrix.size / most)]

    def arbiter(self) -> MatrixArbiter:
        return MatrixArbiter(self.matrix.metric)


@dataclass
class Trial:
    """The totals over an algorithm's calls. Some are called once for each representative.

    `faults` has the first witness against each clause that was judged, or None. `problems` are
    failures that no clause of the claim describes. `estimate` is the maxmerge of the results.
    """

    setting: Setting
    asked: Counter[Question] = field(default_factory=Counter)
    bounds: Counter[Question] = field(default_factory=Counter)
    faults: dict[str, str | None] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    estimate: Floats | None = None

    def judge(self, clause: str, fault: str | None) -> None:
        self.faults[clause] = self.faults.get(clause) or fault

    def add_problem(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)

    def count(self, asked: Mapping[Question, int], bounds: Mapping[Question, int]) -> None:
        """Record one call's questions. A kind that has no bound may not be asked at all."""
        self.asked.update(asked)
        self.bounds.update(bounds)
        for question, count in asked.items():
            if count and question not in bounds:
                self.add_problem(f"it asked {question} questions, and should ask none")

    def judge_baseline(
        self, clause: str, estimate: Floats, asked: Mapping[Question, int], allowed: float
    ) -> float:
        """Returns the estimate's largest difference from D_R, which must be at most `allowed`.

        A baseline must ask for each distance from a representative once, and nothing else.
        """
        matrix, chosen = self.setting.matrix, self.setting.representatives
        error, fault = view_error(matrix, estimate, chosen, allowed)
        self.judge(clause, fault)
        needed = len(chosen) * (matrix.size - 1)
        self.count(asked, {Question.REAL: needed})
        if not asked[Question.REAL] == sum(asked.values()) == needed:
            self.judge(clause, f"it did not ask exactly {needed:,} real questions and no others")
        return error

    def read_labels(self, learned: LabelledSubmetric[int], r: int) -> Floats:
        return np.array([learned.labels[r][u] for u in self.setting.everyone], np.float64)

    def read(self, learned: LabelledSubmetric[int]) -> Floats:
        """Every learned distance, from `matrix()`, which is spot-checked against single calls."""
        estimate = learned.matrix(self.setting.everyone)
        if not np.isfinite(estimate).all():
            raise ValueError("a learned distance is not a finite number")
        for u, v in product(self.setting.evenly_spaced(_SPOT_CHECKED), repeat=2):
            if not abs(learned(u, v) - estimate.item(u, v)) <= TOLERANCE:
                pair = self.setting.matrix.quoted_pair(u, v)
                self.add_problem(f"the result and its matrix() disagree on {pair}")
                break
        self.estimate = estimate if self.estimate is None else np.maximum(self.estimate, estimate)
        return estimate
