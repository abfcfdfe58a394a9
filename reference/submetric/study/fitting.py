"""Fitting a distance to a study's answers, and applying it to any number of pairs."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np

from submetric.columns.calibration import Floats
from submetric.columns.schedule import Indices
from submetric.ruler import Question
from submetric.ruler.questions import Answer as Value
from submetric.study.answers import Answer
from submetric.study.method import OnProgress, unwatched
from submetric.study.people import People

if TYPE_CHECKING:
    from submetric.columns import ColumnMetric

_SAMPLE = 5_000  # people from whom the learner takes each column's range and categories
_PAIRS_AT_ONCE = 20_000
_PEOPLE_AT_ONCE = 2 * _PAIRS_AT_ONCE


class Fit(Protocol):
    """What the guarantees need of a learned distance. They hold whatever it returns."""

    noise_: float
    lapse_: float

    def embed(self, X: Any, /) -> Floats:
        """A point for each row of a table."""

    def between(self, first: Floats, second: Floats, /) -> tuple[Floats, Floats]:
        """For each two points an estimate, and how far an answer may be expected to lie from it."""


Learner: TypeAlias = Callable[[People, Sequence[Answer]], Fit]


def fit_columns(people: People, answers: Sequence[Answer]) -> "ColumnMetric":
    from submetric.columns import ColumnMetric  # scikit-learn is slow to import

    size = len(people.ids)
    sample = np.random.default_rng(0).choice(size, min(size, _SAMPLE), replace=False)
    rows = sorted({*sample.tolist(), *(people.indices[u] for a in answers for u in a.ids)})
    indices = {people.ids[row]: index for index, row in enumerate(rows)}
    judged = [by_index(answer, indices) for answer in answers]
    return ColumnMetric().fit(people.table(rows), answers=judged, experts=[a.by for a in answers])


def by_index(answer: Answer, indices: Mapping[str, int]) -> tuple[Question[int], Value]:
    question = Question(*((indices[u], indices[v]) for u, v in answer.question.pairs))
    return question, answer.usable


def predict(
    fit: Fit, people: People, first: Indices, second: Indices, on_progress: OnProgress = unwatched
) -> tuple[Floats, Floats]:
    """Each pair's estimate and spread, in memory that does not grow with the people."""
    estimate, spread = np.empty((2, len(first)))
    rows = np.union1d(first, second)
    are_few = len(rows) <= _PEOPLE_AT_ONCE  # then each is embedded once, and not for each block
    for start in range(0, len(first), _PAIRS_AT_ONCE):
        block = slice(start, start + _PAIRS_AT_ONCE)
        if not (are_few and start):
            rows = rows if are_few else np.union1d(first[block], second[block])
            points = fit.embed(people.table(rows))
        ends = (points[rows.searchsorted(side[block])] for side in (first, second))
        estimate[block], spread[block] = fit.between(*ends)
        on_progress(min(block.stop, len(first)), len(first))
    return estimate, spread
