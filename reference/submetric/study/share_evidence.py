"""What a study's held-out and confirming answers show about the share of unfair pairs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from submetric.columns.schedule import Checkpoint, Purpose, last_checkpoint
from submetric.columns.unfair_share import Count, Mask, highest_share, lowest_share
from submetric.ruler import Question
from submetric.study.answers import SKIP, Answer, Expert
from submetric.study.columns_method import ColumnsMethod, apart_from, teaching, with_purpose
from submetric.study.confirmations import MOST_CONFIRMING
from submetric.study.confirming import confirmation_for
from submetric.study.counting import UNANSWERED, in_order_asked
from submetric.study.method import Asked, OnProgress, unwatched
from submetric.study.population import Population, ScoredPairs

#: The share of the lower end's risk that is kept for confirming answers, whether or not any come.
FOR_CONFIRMING = 0.7

#: No model passes on fewer held-out numbers, not even one that gives everyone the same score.
FEWEST_TO_PASS = 20

#: Gives the latest checkpoint, from how many questions are answered and how many were planned.
Last: TypeAlias = Callable[[int, int], Checkpoint]


@dataclass(frozen=True)
class HeldOutEvidence:
    """The groups' sizes, and how many held-out pairs of each looked unfair, up to a checkpoint.

    `unanswered` counts those of the `skipped` pairs that an expert left open.
    """

    checkpoint: Checkpoint
    numbers: int
    skipped: int
    flagged: Count
    cleared: Count
    not_cleared: Count
    in_flagged: Count
    in_cleared: Count
    unanswered: int = 0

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
    """How many confirming pairs looked unfair, up to a checkpoint of their own.

    No more than `most` can ever be answered.
    """

    checkpoint: Checkpoint
    planned: int
    answered: int
    waiting: int
    flagged: Count
    in_flagged: Count
    most: int = MOST_CONFIRMING

    def low(self, risk: float) -> float:
        risk *= FOR_CONFIRMING * self.checkpoint.share
        return lowest_share(self.flagged, self.in_flagged, risk)


def held_out_evidence(
    method: ColumnsMethod,
    population: Population,
    examined: ScoredPairs,
    on_progress: OnProgress = unwatched,
    last: Last = last_checkpoint,
) -> HeldOutEvidence:
    checkpoint = last(len(method.scheduled), method.plan.planned)
    counted = [answer for answer in method.asked()[: checkpoint.answers] if answer]
    held_out, known = (
        with_purpose(counted, Purpose.HELD_OUT),
        method.known_after(checkpoint.answers),
    )
    fit = method.fit(apart_from(teaching(known), held_out))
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
        sum(answer.number == UNANSWERED for answer in held_out),
    )


def confirming_evidence(
    method: ColumnsMethod, population: Population, last: Last = last_checkpoint
) -> ConfirmingEvidence | None:
    """None if no questions were queued for these very scores and this rule."""
    if (queue := confirmation_for(method, population)) is None:
        return None

    def question_at(expert: Expert, position: int) -> Asked | None:
        return Asked(Question(pair)) if (pair := queue.pair_for(expert, position)) else None

    answered = method.given.used[queue.number]
    checkpoint = last(answered, queue.planned)
    asked = in_order_asked(method.given, queue.number, method.plan.planned, question_at)
    counted = [answer for answer in asked[: checkpoint.answers] if answer]
    in_flagged = Count.of(looks_unfair(counted, population.pairs(*method.indices_of(counted))))
    most = answered if queue.is_stranded(method.given.aside) else queue.most
    waiting = max(0, min(queue.queued, most) - answered)
    return ConfirmingEvidence(
        checkpoint, queue.planned, answered, waiting, queue.flagged, in_flagged, most
    )


def looks_unfair(answers: Sequence[Answer], asked: ScoredPairs) -> Mask:
    """Whether each stated distance is below what the pair's gap needs. A skip is not."""
    stated = [np.inf if answer.reply == SKIP else answer.reply for answer in answers]
    return np.array(stated, np.float64) < asked.needed


def _skipped(answers: Sequence[Answer]) -> Mask:
    return np.array([answer.reply == SKIP for answer in answers], np.bool_)
