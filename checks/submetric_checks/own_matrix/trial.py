"""One algorithm's trial on the matrix: what it asked, what it learned, and what went wrong."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from submetric.ilvento.merging import LabelledSubmetric
from submetric_checks.own_matrix.arbiter import Counted, MatrixArbiter, Question
from submetric_checks.own_matrix.errors import quoted
from submetric_checks.own_matrix.matrix import TOLERANCE, Floats, Matrix
from submetric_checks.own_matrix.relaxed.arbiters import Answering
from submetric_checks.own_matrix.triangles import Survey

_CALLED_ONE_BY_ONE = 50  # individuals; a call for each of millions of pairs would take minutes


@dataclass(frozen=True)
class Setting:
    """What every algorithm is run on."""

    matrix: Matrix
    triangles: Survey
    representatives: Sequence[int]
    alpha: float
    answering: Answering

    @property
    def everyone(self) -> range:
        return range(self.matrix.size)

    def arbiter(self) -> MatrixArbiter:
        return MatrixArbiter(self.matrix.scaled)


@dataclass
class Trial:
    """Adds up an algorithm's calls, of which there may be one for each representative.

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

    def complain(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)

    def count(self, arbiter: Counted, bounds: Mapping[Question, int]) -> None:
        """Record one call's questions. A kind that has no bound may not be asked at all."""
        self.asked.update(arbiter.asked)
        self.bounds.update(bounds)
        for question, asked in arbiter.asked.items():
            if asked and question not in bounds:
                self.complain(f"it asked {question} questions, and should ask none")

    def read(self, learned: LabelledSubmetric[int]) -> Floats:
        """Every learned distance, by the bulk path, which must agree with single calls."""
        everyone, names = self.setting.everyone, self.setting.matrix.names
        estimate = learned.matrix(everyone)
        if not np.isfinite(estimate).all():
            raise ValueError("a learned distance is not a finite number")
        step = -(-len(everyone) // _CALLED_ONE_BY_ONE)
        for u, v in product(everyone[::step], repeat=2):
            if not abs(learned(u, v) - estimate.item(u, v)) <= TOLERANCE:
                self.complain(
                    f"the result and its matrix() disagree on {quoted(names[u])} and "
                    f"{quoted(names[v])}"
                )
                break
        self.estimate = estimate if self.estimate is None else np.maximum(self.estimate, estimate)
        return estimate
