"""An exact arbiter that answers from the matrix, and counts the questions that it is asked."""

from collections import Counter
from enum import StrEnum

from submetric_spec.ilvento.arbiters import quad_answer, real_answer, triplet_answer
from submetric_spec.logic import Distance, Number


class Question(StrEnum):
    REAL = "real"
    TRIPLET = "triplet"
    QUAD = "quad"


class MatrixArbiter:
    """It answers as the spec defines. A question that is asked twice counts twice."""

    def __init__(self, metric: Distance[int]) -> None:
        self._metric = metric
        self.asked = dict.fromkeys(Question, 0)
        self.triplets_about: Counter[int] = Counter()

    def distance(self, a: int, b: int, /) -> Number:
        self.asked[Question.REAL] += 1
        return real_answer(self._metric, a, b)

    def is_closer(self, a: int, b: int, c: int, /) -> bool:
        self.asked[Question.TRIPLET] += 1
        self.triplets_about[a] += 1
        return triplet_answer(self._metric, a, b, c)

    def is_closer_pair(self, a: int, b: int, x: int, y: int, /) -> bool:
        self.asked[Question.QUAD] += 1
        return quad_answer(self._metric, a, b, x, y)
