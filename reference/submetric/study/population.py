"""The pairs that stand for a whole population, with their gaps in a model's scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from submetric.columns.calibration import Floats
from submetric.columns.schedule import Indices, random_pairs
from submetric.columns.unfair_share import Count, FairnessRule, Groups, Mask, sort_pairs
from submetric.scores import Score, checked, gaps
from submetric.study.errors import StudyError
from submetric.study.fitting import Fit, predict
from submetric.study.method import OnProgress, unwatched
from submetric.study.people import People
from submetric_spec.logic import T

Scores: TypeAlias = Mapping[str, Score]

#: With more pairs than this, a random sample of so many is examined. The bounds allow for that.
MOST_EXAMINED = 200_000


@dataclass(frozen=True)
class ScoredPairs:
    """Pairs of `people`, by index. `needed` is the least distance at which each gap is fair."""

    people: People
    first: Indices
    second: Indices
    gap: Floats
    needed: Floats
    is_census: bool = False

    def count(self, which: Mask) -> Count:
        return Count.of(which, self.is_census)

    def ids(self, index: int) -> tuple[str, str]:
        return self.people.ids[self.first[index]], self.people.ids[self.second[index]]

    def predicted(self, fit: Fit, on_progress: OnProgress = unwatched) -> tuple[Floats, Floats]:
        return predict(fit, self.people, self.first, self.second, on_progress)

    def groups(self, fit: Fit, on_progress: OnProgress = unwatched) -> Groups:
        return sort_pairs(self.needed, *self.predicted(fit, on_progress))


@dataclass(frozen=True)
class Population:
    """People with a score each, in the order of their ids, and the rule that they are held to."""

    people: People
    scores: Floats
    rule: FairnessRule

    @staticmethod
    def of(people: People, scores: Scores, rule: FairnessRule) -> "Population":
        return Population(people, in_order(scores, people), rule)

    def pairs(self, first: Indices, second: Indices, is_census: bool = False) -> ScoredPairs:
        gap = gaps(self.scores[first], self.scores[second])
        return ScoredPairs(self.people, first, second, gap, self.rule.needed(gap), is_census)

    def examined(self, rng: np.random.Generator) -> ScoredPairs:
        """Every pair, or independent random ones if there are too many."""
        size = len(self.scores)
        if size * (size - 1) // 2 <= MOST_EXAMINED:
            return self.pairs(*np.triu_indices(size, 1), is_census=True)
        return self.pairs(*random_pairs(rng, size, MOST_EXAMINED))


def by_id(values: Mapping[str, T], what: str) -> dict[str, T]:
    """As a dict, since a pandas Series is slow to ask one by one."""
    if not hasattr(values, "items") or hasattr(values, "columns"):
        raise StudyError(
            f"give the {what} by id, in a dict or a pandas Series, such as dict(zip(ids, values)); "
            f"not as {type(values).__name__}"
        )
    return dict(values.items())


def in_order(scores: Scores, people: People) -> Floats:
    scores = by_id(scores, "scores")
    for person in people.ids:
        if person not in scores:
            raise StudyError(f"the scores have nothing for {person!r}; give each id, as text, one")
    try:
        return checked(scores, people.ids)
    except ValueError as error:
        raise StudyError(str(error)) from None
