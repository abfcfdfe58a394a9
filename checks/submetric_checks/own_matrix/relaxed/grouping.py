"""Proposition 23, Algorithms 9 and 10, and Theorems 21 and 22, on a matrix."""

from collections.abc import Callable, Iterator, Sequence
from typing import cast

import numpy as np

from submetric import learning
from submetric.ilvento import grouping, noise
from submetric.ilvento.merging import LabelledSubmetric
from submetric_checks.own_matrix import judging
from submetric_checks.own_matrix.arbiter import Question
from submetric_checks.own_matrix.matrix import TOLERANCE, Floats, Mask, Matrix
from submetric_checks.own_matrix.relaxed.arbiters import MonitoredArbiter
from submetric_checks.own_matrix.relaxed.trial import ENDS, Quantity, RelaxedAlgorithm, RelaxedTrial
from submetric_spec.ilvento.grouping import ALG_9, ALG_10, THM_21, THM_22, is_roughly_labelled
from submetric_spec.ilvento.noise import PROP_23
from submetric_spec.ilvento.ordering import lg

LABELS = "labels_are_within_2_alpha_h"
IS_SUBMETRIC = "is_a_4_alpha_h_submetric"
_KEEPS = "keeps_distances_up_to_4_alpha_h"
_FEW_QUERIES = "queries_within_bounds"

_is_roughly_labelled = cast(Callable[..., Mask], is_roughly_labelled)


def _ask_every_estimate(trial: RelaxedTrial) -> None:
    arbiter, chosen, bound = trial.arbiter(), trial.setting.representatives, 2 * trial.alpha_h
    estimate = trial.read(noise.ask_every_estimate(arbiter, trial.setting.everyone, chosen))
    error = trial.judge_baseline("the_error_stays_below_2_alpha_h", estimate, arbiter.asked, bound)
    trial.measure(Quantity.VIEW_ERROR, error, bound)


def _label_from_one(trial: RelaxedTrial) -> None:
    for r in trial.setting.representatives:
        arbiter = trial.arbiter()
        learned = grouping.group_then_label(arbiter, trial.setting.everyone, r)
        _judge_labels(trial, arbiter, learned, [r], Question.TRIPLET)


def _label_from_all(trial: RelaxedTrial) -> None:
    arbiter, chosen = trial.arbiter(), trial.setting.representatives
    learned = grouping.group_pairs_then_label(arbiter, trial.setting.everyone, chosen)
    _judge_labels(trial, arbiter, learned, chosen, Question.QUAD)


def _learn_from_one(trial: RelaxedTrial) -> None:
    for r in trial.setting.representatives:
        arbiter = trial.arbiter()
        learned = learning.learn_relaxed_submetric(arbiter, trial.setting.everyone, [r])
        _judge_distances(trial, learned, [r])
        trial.count_grouping(arbiter, [r], Question.TRIPLET, _FEW_QUERIES)


def _learn_from_all(trial: RelaxedTrial) -> None:
    arbiter, chosen = trial.arbiter(), trial.setting.representatives
    # With one representative learn_relaxed_submetric would run Algorithm 9.
    learn = learning.learn_relaxed_submetric if chosen[1:] else grouping.group_pairs_then_label
    learned = learn(arbiter, trial.setting.everyone, chosen)
    _judge_distances(trial, learned, chosen)
    trial.count_grouping(arbiter, chosen, Question.QUAD, _FEW_QUERIES)


def _judge_labels(
    trial: RelaxedTrial,
    arbiter: MonitoredArbiter,
    learned: LabelledSubmetric[int],
    chosen: Sequence[int],
    comparison: Question,
) -> None:
    matrix, alpha_h = trial.setting.matrix, trial.alpha_h
    trial.count_grouping(arbiter, chosen, comparison)
    for r in chosen:
        labels = trial.read_labels(learned, r)
        if not np.isfinite(labels).all():
            raise ValueError("a label is not a finite number")
        error = float(np.abs(labels - matrix.scaled[r]).max())
        trial.measure(Quantity.LABEL_ERROR, error, 2 * alpha_h)
        holds = _is_roughly_labelled(labels, matrix.scaled[r], alpha_h + TOLERANCE / 2)
        holds[r] = labels[r] == 0
        trial.judge(LABELS, judging.label_witness(matrix, holds, labels, r))
        trial.judge(ENDS, judging.label_witness(matrix, (labels >= 0) & (labels <= 1), labels, r))
    pairs = len(chosen) * (matrix.size - 1)
    if arbiter.asked[Question.REAL] > pairs or arbiter.asked[comparison] > pairs * lg(pairs + 1):
        trial.judge(ENDS, "it asked more than one real question and one search for each pair")


def _judge_distances(
    trial: RelaxedTrial, learned: LabelledSubmetric[int], chosen: Sequence[int]
) -> None:
    matrix, allowed = trial.setting.matrix, 4 * trial.alpha_h
    estimate = trial.read(learned)
    if not trial.setting.triangles.broken:
        trial.judge(IS_SUBMETRIC, judging.overestimate_fault(matrix, estimate, allowed))
    if not abs(learned.alpha - allowed) <= TOLERANCE:
        trial.add_problem(f"the result's alpha is {learned.alpha}, and not 4 alpha_H")
    trial.judge(_KEEPS, judging.contraction_fault(matrix, estimate, chosen, allowed))
    trial.judge(_KEEPS, next(_underestimates(matrix, estimate, chosen, allowed / 2), None))


def _underestimates(
    matrix: Matrix, estimate: Floats, chosen: Sequence[int], allowed: float
) -> Iterator[str]:
    """A fault for each distance from a representative that is too far below the truth."""
    for r in chosen:
        lost = matrix.scaled[r] - estimate[r]
        for u in np.flatnonzero(lost > allowed + TOLERANCE).tolist():
            yield (
                f"{matrix.quoted_name(u)} is learned as {estimate[r, u]:.10g} from the "
                f"representative {matrix.quoted_name(r)}, but is {matrix.scaled[r, u]:.10g}"
            )


ALGORITHMS = (
    RelaxedAlgorithm(PROP_23, "Relaxed baseline: ask every estimate", _ask_every_estimate, 2),
    RelaxedAlgorithm(ALG_9, "Algorithm 9: group, then label", _label_from_one),
    RelaxedAlgorithm(THM_21, "Algorithm 9: the distances", _learn_from_one, 4),
    RelaxedAlgorithm(ALG_10, "Algorithm 10: group pairs, then label", _label_from_all),
    RelaxedAlgorithm(THM_22, "Algorithm 10: the distances", _learn_from_all, 4),
)
