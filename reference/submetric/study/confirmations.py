"""Questions that an auditor queues about the pairs that a model seems to treat unfairly."""

from collections.abc import Set
from dataclasses import dataclass, field
from hashlib import sha256

from submetric.columns.calibration import Floats
from submetric.columns.unfair_share import Count, FairnessRule
from submetric.study.answers import Expert, Pair

#: Pairs are drawn once and kept, so that later questions come from the very same flagged group.
MOST_CONFIRMING = 3_200


@dataclass(frozen=True)
class Subject:
    """What is audited: a model's scores, by their digest, under one rule."""

    scores: str
    margin: float
    lipschitz: float

    @staticmethod
    def of(scores: Floats, rule: FairnessRule) -> "Subject":
        digest = sha256((scores.round(9) + 0.0).astype("<f8").tobytes()).hexdigest()
        return Subject(digest, float(rule.margin), float(rule.lipschitz))


@dataclass(frozen=True)
class Confirmation:
    """Independent random `pairs` of the flagged group, of which the first `queued` are to be asked.

    `flagged` gives the group's size, and `planned` is how many were queued at first. The pairs are
    dealt out in turn to the `experts`, so no two of them answer the same draw. Each has enough to
    answer all that are queued.
    """

    number: int
    simulation: int | None
    subject: Subject
    flagged: Count
    pairs: tuple[Pair, ...] = field(repr=False, compare=False)
    planned: int
    queued: int
    experts: tuple[Expert, ...] = (None,)

    @property
    def most(self) -> int:
        """How many can be queued."""
        return len(self.pairs) // len(self.experts)

    def is_stranded(self, aside: Set[str]) -> bool:
        """Whether all the experts to whom the pairs were dealt are set aside."""
        return all(expert in aside for expert in self.experts)

    def pair_for(self, expert: Expert, position: int) -> Pair | None:
        if expert not in self.experts or position >= self.most:
            return None
        return self.pairs[position * len(self.experts) + self.experts.index(expert)]
