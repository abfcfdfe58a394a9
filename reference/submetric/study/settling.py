"""A forecast of what would settle an inconclusive audit, if the rates seen so far hold."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from submetric.columns.schedule import Checkpoint, checkpoint, checkpoints_passed
from submetric.columns.unfair_share import Count, FairnessRule
from submetric.study.share_evidence import FEWEST_TO_PASS, ConfirmingEvidence

if TYPE_CHECKING:
    from submetric.study.population_audit import PopulationAudit

_CONFIRMING_BUDGETS = (100, 200, 400, 800, 1_600)
_MOST_ANSWERS = 40_000  # beyond that, more answers are no remedy to offer


def what_would_settle(audit: "PopulationAudit", max_unfair: float) -> str:
    if audit.low > audit.high:
        return (
            "The confirming answers contradict the held-out ones, so the expert's standard may "
            "have changed. Make a new study."
        )
    if audit.high <= max_unfair:
        return (
            "The study's own people pass, but no answer was about the new people, who look "
            "different. Make a study of a table that holds them."
        )
    if audit.confirming and audit.confirming.waiting:
        return f"Have the expert answer the {audit.confirming.waiting:,} questions that wait."
    if (left := audit.planned - audit.answered) > 0:
        return f"Have the expert answer the {left:,} questions that are left."
    looks_unfair = audit.estimate > max_unfair
    if (left_open := audit.held_out.unanswered) and not looks_unfair:
        return (
            f"Have the experts answer the questions that they left open, since {left_open:,} of "
            "those count as skips. `submetric study extend` with one more question for each "
            "expert lets them."
        )
    if looks_unfair and (more := _confirming_needed(audit, max_unfair)):
        return (
            f"About {more:,} answers about flagged pairs should settle it. Run `submetric study "
            f"confirm` with the same scores, {as_options(audit.rule)} and --budget {more}."
        )
    if budget := _budget_needed(audit, max_unfair, looks_unfair):
        if budget <= audit.budget:
            return f"Have the expert answer {budget - audit.answered:,} more questions."
        return (
            f"About {budget:,} answers in all should settle it. Run `submetric study extend` with "
            f"--budget {budget}."
        )
    return (
        "More answers are unlikely to settle it: the share is too near the limit for how much the "
        f"expert's answers vary. These answers would fail a limit below {audit.low:.1%}, and pass "
        f"one of {audit.high:.1%} or more."
    )


def as_options(rule: FairnessRule) -> str:
    """What `confirm` and `audit` must both be given, for confirming answers to count.

    >>> as_options(FairnessRule(0.05)), as_options(FairnessRule(lipschitz=2))
    ('--margin 0.05', '--margin 0 --lipschitz 2')
    """
    lipschitz = "" if rule.lipschitz == 1 else f" --lipschitz {rule.lipschitz:.15g}"
    return f"--margin {rule.margin:.15g}{lipschitz}"


def _confirming_needed(audit: "PopulationAudit", max_unfair: float) -> int | None:
    """How many more confirming answers would raise the lower end above the limit."""
    if (now := audit.confirming) is None:
        held_out = audit.held_out
        # A flagged pair is predicted to look unfair more often than not, and few were held out.
        seen = Count(held_out.in_flagged.hits + 3, held_out.in_flagged.draws + 4)
        now = ConfirmingEvidence(Checkpoint(0, 0), 0, 0, 0, held_out.flagged, seen)
        ahead = [checkpoint(n, checkpoints_passed(n, n) - 1) for n in _CONFIRMING_BUDGETS]
    else:
        ahead = list(_ahead(now.answered, now.planned, now.most))
    for point in ahead:
        then = replace(now, checkpoint=point, in_flagged=_scaled(now.in_flagged, point.answers))
        if then.low(audit.spent) > max_unfair:
            return point.answers - now.answered
    return None


def _budget_needed(audit: "PopulationAudit", max_unfair: float, looks_unfair: bool) -> int | None:
    now = audit.held_out
    for point in _ahead(audit.answered, audit.planned, _MOST_ANSWERS):
        growth = point.answers / now.checkpoint.answers
        then = replace(
            now,
            checkpoint=point,
            numbers=int(growth * now.numbers),
            in_flagged=_scaled(now.in_flagged, growth * now.in_flagged.draws),
            in_cleared=_scaled(now.in_cleared, growth * now.in_cleared.draws),
        )
        has_learned_little = now.numbers < FEWEST_TO_PASS <= then.numbers
        settles = (
            then.low(audit.spent) > max_unfair
            if looks_unfair
            else then.high(audit.spent) <= max_unfair
        )
        if settles or has_learned_little:
            return point.answers
    return None


def _ahead(answered: int, planned: int, most: int) -> Iterator[Checkpoint]:
    index = checkpoints_passed(answered, planned)
    while (point := checkpoint(planned, index)).answers <= most:
        yield point
        index += 1


def _scaled(count: Count, draws: float) -> Count:
    return Count(count.share * draws, draws)
