"""Who answers the relaxed algorithms, and a wrapper that counts and checks the answers."""

from dataclasses import dataclass

import numpy as np

from submetric.relaxed_arbiters import RelaxedArbiter, SimulatedArbiter
from submetric_checks.own_matrix.arbiter import Question
from submetric_checks.own_matrix.matrix import Matrix
from submetric_checks.own_matrix.relaxed.precision import Precision
from submetric_checks.own_matrix.relaxed.rater import Rater
from submetric_spec.ilvento.relaxed_arbiters import Exchange, is_legal_answer
from submetric_spec.logic import Distance, Number


@dataclass(frozen=True)
class Answering:
    """The rater answers if there is one, and otherwise each simulated arbiter in turn."""

    precision: Precision
    seed: int
    rater: Rater | None = None

    def arbiters(self, matrix: Matrix) -> dict[str, RelaxedArbiter[int]]:
        if self.rater:
            return {"rater": self.rater}
        known = matrix.metric, self.precision.alpha_l, self.precision.alpha_h
        return {
            "random": SimulatedArbiter.random(*known, np.random.default_rng(self.seed)),
            "always_unsure": SimulatedArbiter.always_unsure(*known),
            "never_unsure": SimulatedArbiter.never_unsure(*known),
            "adversarial": SimulatedArbiter.adversarial(*known),
        }


class MonitoredArbiter:
    """It counts the queries. Given the true metric, it also keeps the first illegal answer."""

    def __init__(self, arbiter: RelaxedArbiter[int], truth: Distance[int] | None) -> None:
        self._arbiter, self._truth = arbiter, truth
        self.alpha_l, self.alpha_h = arbiter.alpha_l, arbiter.alpha_h
        self.asked = dict.fromkeys(Question, 0)
        self.illegal: Exchange[int] | None = None

    def estimate(self, a: int, b: int, /) -> Number:
        self._record(Question.REAL, (a, b), answer := self._arbiter.estimate(a, b))
        return answer

    def compare(self, a: int, b: int, c: int, /) -> int:
        self._record(Question.TRIPLET, (a, b, c), answer := self._arbiter.compare(a, b, c))
        return answer

    def compare_pairs(self, a: int, b: int, x: int, y: int, /) -> int:
        self._record(Question.QUAD, (a, b, x, y), answer := self._arbiter.compare_pairs(a, b, x, y))
        return answer

    def _record(self, question: Question, query: tuple[int, ...], answer: Number) -> None:
        self.asked[question] += 1
        if self._truth is None or self.illegal:
            return
        if not is_legal_answer((query, answer), self._truth, self.alpha_l, self.alpha_h):
            self.illegal = query, answer
