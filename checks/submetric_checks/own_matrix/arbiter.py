"""An exact arbiter that answers from the matrix, and counts the questions that it is asked."""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from typing import Protocol

from submetric_checks.own_matrix.matrix import Floats
from submetric_spec.ilvento.arbiters import quad_answer, real_answer, triplet_answer
from submetric_spec.logic import Number


class Question(StrEnum):
    REAL = "real"
    TRIPLET = "triplet"
    QUAD = "quad"


class Counted(Protocol):
    @property
    def asked(self) -> Mapping[Question, int]: ...


class MatrixArbiter:
    """It answers as the spec defines. A question that is asked twice counts twice."""

    def __init__(self, distances: Floats) -> None:
        self._distances = distances
        self._real = 0
        self._quad = 0
        self.triplets_about: Counter[int] = Counter()

    @property
    def asked(self) -> dict[Question, int]:
        return {
            Question.REAL: self._real,
            Question.TRIPLET: self.triplets_about.total(),
            Question.QUAD: self._quad,
        }

    def distance(self, a: int, b: int, /) -> Number:
        self._real += 1
        return real_answer(self._metric, a, b)

    def is_closer(self, a: int, b: int, c: int, /) -> bool:
        self.triplets_about[a] += 1
        return triplet_answer(self._metric, a, b, c)

    def is_closer_pair(self, a: int, b: int, x: int, y: int, /) -> bool:
        self._quad += 1
        return quad_answer(self._metric, a, b, x, y)

    def _metric(self, a: int, b: int) -> float:
        return self._distances.item(a, b)
