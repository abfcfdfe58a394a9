"""What a study's held-out and confirming answers show about the share of unfair pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from submetric.columns.schedule import Checkpoint, Purpose, last_checkpoint
from submetric.columns.unfair_share import Count, Mask, highest_share, lowest_share
from submetric.study.answers import SKIP, Answer
from submetric.study.columns_method import ColumnsMethod, with_purpose
from submetric.study.confirming import confirmation_for
from submetric.study.method import OnProgress, unwatched
from submetric.study.population import Population, ScoredPairs

#: The share of the lower end's risk that is kept for confirming answers, whether or not any come.
FOR_CONFIRMING = 0.7

#: No model passes on fewer held-out numbers, not even one that gives everyone the same score.
FEWEST_TO_PASS = 20


@dataclass(frozen=True)
class HeldOutEvidence:
    """The groups' sizes, and how many held-out pairs of each looked unfair, up to a checkpoint."""

    checkpoint: Checkpoint
    numbers: int
    skipped: int
    flagged: Count
    cleared: Count
    not_cleared: Count
    in_flagged: Count
    in_cleared: Count

    def low(self, risk: float) -> float:
        risk *= (1 - FOR_CONFIRMING) * self.checkpoint.share
        return lowest_share(self.flagged, self.in_flagged, risk)

    def high(self, risk: float) -> float:
        if self.numbers < FEWEST_TO_PASS:
            return 1.0
        risk *= self.checkpoint.share
        return highest_share(self.not_cleared, self.cleared, self.in_cleared, risk)


@dataclass(frozen=True)
class ConfirmingEvidence:
    """How many confirming pairs looked unfair, up to a checkpoint of their own."""

    checkpoint: Checkpoint
    planned: int
    answered: int
    waiting: int
    flagged: Count
    in_flagged: Count

    def low(self, risk: float) -> float:
        risk *= FOR_CONFIRMING * self.checkpoint.share
        return lowest_share(self.flagged, self.in_flagged, risk)


def held_out_evidence(
    method: ColumnsMethod,
    population: Population,
    examined: ScoredPairs,
    on_progress: OnProgress = unwatched,
) -> HeldOutEvidence:
    checkpoint = last_checkpoint(len(method.scheduled), method.plan.planned)
    counted = method.scheduled[: checkpoint.answers]
    held_out = with_purpose(counted, Purpose.HELD_OUT)
    fit = method.fit(with_purpose(counted, Purpose.TEACHING))
    asked = population.pairs(*method.indices_of(held_out))
    overall, of_asked = examined.groups(fit, on_progress), asked.groups(fit)
    looked_unfair, skipped = looks_unfair(held_out, asked), _skipped(held_out)
    return HeldOutEvidence(
        checkpoint,
        int((~skipped).sum()),
        int(skipped.sum()),
        examined.count(overall.flagged),
        examined.count(overall.cleared),
        examined.count(overall.not_cleared),
        Count.of(looked_unfair[of_asked.flagged]),
        Count.of((looked_unfair | skipped)[of_asked.cleared]),
    )


def confirming_evidence(method: ColumnsMethod, population: Population) -> ConfirmingEvidence | None:
    """None if no questions were queued for these very scores and this rule."""
    if (queue := confirmation_for(method, population)) is None:
        return None
    answers = [answer for answer in method.answers if answer.confirmation == queue.number]
    checkpoint = last_checkpoint(len(answers), queue.planned)
    counted = answers[: checkpoint.answers]
    in_flagged = Count.of(looks_unfair(counted, population.pairs(*method.indices_of(counted))))
    waiting = queue.queued - len(answers)
    return ConfirmingEvidence(
        checkpoint, queue.planned, len(answers), waiting, queue.flagged, in_flagged
    )


def looks_unfair(answers: Sequence[Answer], asked: ScoredPairs) -> Mask:
    """Whether each stated distance is below what the pair's gap needs. A skip is not."""
    stated = [np.inf if answer.reply == SKIP else answer.reply for answer in answers]
    return np.array(stated, np.float64) < asked.needed


def _skipped(answers: Sequence[Answer]) -> Mask:
    return np.array([answer.reply == SKIP for answer in answers], np.bool_)
