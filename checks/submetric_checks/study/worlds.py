"""Studies of the columns method that run in memory, with learners that are as bad as can be."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator

from submetric.columns.calibration import Floats
from submetric.study import Answer, People
from submetric.study.answers import SKIP, Reply
from submetric.study.columns_method import ColumnsMethod
from submetric.study.fitting import Learner
from submetric.study.method import Plan

_SURE = 1e-4  # the spread of a learner that has no doubt


@cache
def numbered_people(size: int) -> People:
    """Each person's id and only cell are their index."""
    return People(["index"], {str(index): [str(index)] for index in range(size)})


@dataclass
class Lookup:
    """A fit that reads each distance from a matrix, and is sure of it."""

    matrix: Floats
    noise_: float = 0
    lapse_: float = 0

    def embed(self, table: Any) -> Floats:
        return np.asarray(table, np.float64)

    def between(self, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        estimate = self.matrix[first[:, 0].astype(int), second[:, 0].astype(int)]
        return estimate, np.full(len(estimate), _SURE)


def memoriser(guess: float) -> Learner:
    """It repeats every number that it was given, and says `guess` for all other pairs."""

    def learn(people: People, answers: Sequence[Answer], *_: object) -> Lookup:
        matrix = np.full((len(people.ids),) * 2, guess, np.float64)
        for answer in answers:
            if not isinstance(answer.reply, str):
                u, v = map(int, answer.ids)
                matrix[u, v] = matrix[v, u] = answer.reply
        return Lookup(matrix)

    return learn


def random_plan(rng: Generator, budget: int) -> Plan:
    return Plan(budget, budget, int(rng.integers(2**31)))


def answer(
    method: ColumnsMethod, say: Callable[[int, int], Reply], most: int | None = None
) -> None:
    """`say` gives the numbers. Comparisons are skipped, since these learners ignore them."""
    for asked in islice(iter(method.next_question, None), most):
        question, number = asked.question, len(method.answers) + 1
        reply = say(*map(int, question.first)) if question.kind == "real" else SKIP
        said = Answer(number, "", "expert", question, question.pairs, reply)
        method.record(replace(said, purpose=asked.purpose, confirmation=asked.confirmation))
