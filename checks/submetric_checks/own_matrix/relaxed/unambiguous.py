"""Algorithm 11 and Lemmas 24 and 25 on a matrix, with everyone in the sample."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import cycle, islice, product
from math import ceil
from typing import TypeAlias, cast

import numpy as np

from submetric.ilvento import relaxed_learning, unambiguous
from submetric.ilvento.budgets import Budget
from submetric.ilvento.rounding import largest_gap
from submetric.ilvento.threshold_learning import Hypothesis, ThresholdTask
from submetric_checks.ilvento.judging.recording import ScriptedLearner
from submetric_checks.own_matrix.arbiter import Question
from submetric_checks.own_matrix.matrix import TOLERANCE, Mask, Matrix
from submetric_checks.own_matrix.relaxed.trial import Quantity, RelaxedAlgorithm, RelaxedTrial
from submetric_checks.own_matrix.relaxed.views import largest_view_error
from submetric_spec.ilvento.relaxed_learning import LEMMA_25, vote_error
from submetric_spec.ilvento.unambiguous import ALG_11, LEMMA_24, is_clear

Examples: TypeAlias = Sequence[tuple[int, bool]]
Tasks: TypeAlias = Mapping[int, Sequence[Examples]]  # by representative, then by threshold

_SPOT_CHECKED = 20  # individuals
_is_clear = cast(Callable[..., Mask], is_clear)


def _label(trial: RelaxedTrial, size: int, thresholds: Sequence[float]) -> Tasks:
    """Algorithm 11 on a sample that lists everyone, over and over, up to this size."""
    arbiter, chosen = trial.arbiter(), trial.setting.representatives
    sample = list(islice(cycle(trial.setting.everyone), size))
    tasks = unambiguous.unambiguous_labels(arbiter, sample, chosen, thresholds)
    trial.count_grouping(arbiter, chosen, Question.QUAD)
    if any(len(tasks[r]) != len(thresholds) for r in chosen):
        raise ValueError("it did not give one list of examples for each threshold")
    return tasks


def _generate_labels(trial: RelaxedTrial) -> None:
    matrix, thresholds = trial.setting.matrix, trial.setting.answering.precision.thresholds
    tasks = _label(trial, matrix.size, thresholds)
    for r in trial.setting.representatives:
        for t, examples in zip(thresholds, tasks[r], strict=True):
            fault = _example_fault(trial, r, t, examples)
            trial.judge("labels_are_true_and_the_clear_are_kept", fault)


def _example_fault(trial: RelaxedTrial, r: int, t: float, examples: Examples) -> str | None:
    matrix, kept = trial.setting.matrix, [u for u, _ in examples]
    truth, left_out = matrix.scaled[r], np.ones(matrix.size, np.bool_)
    left_out[kept] = False
    farthest = float(np.abs(truth - t)[left_out].max(initial=0))
    trial.measure(Quantity.FARTHEST_LEFT_OUT, farthest, 4 * trial.alpha_h)

    def describe(u: int) -> str:
        return f"{matrix.quoted_name(u)} is {truth[u]:.10g} from {matrix.quoted_name(r)}"

    distances = truth.tolist()
    for u, label in examples:
        if label != (distances[u] < t) and abs(distances[u] - t) > TOLERANCE:
            return f"{describe(u)}, but is labelled as {'below' if label else 'not below'} {t:.4g}"
    missing = left_out & _is_clear(truth, t, trial.alpha_h + TOLERANCE / 4)
    if missing.any():
        return f"{describe(int(missing.argmax()))}, but is left out for the threshold {t:.4g}"
    if kept != sorted(set(kept)):
        return f"the examples for the threshold {t:.4g} do not follow the sample"
    return None


def _count_examples(trial: RelaxedTrial) -> None:
    """Lemma 24: only a few adjacent thresholds are left with fewer than m examples."""
    size, thresholds = trial.setting.matrix.size, trial.setting.answering.precision.thresholds
    third, half = ceil(size / 3), size // 2 + 1  # the least m whose sample holds everyone
    narrow = _too_few_fault(trial, thresholds, third, 3 * third, Quantity.TOO_FEW_EXAMPLES, 2)
    trial.judge("printed_spacing_leaves_at_most_two_with_too_few", narrow)
    wide = _too_few_fault(trial, thresholds[::2], half, 2 * half - 1, Quantity.TOO_FEW_IF_WIDE, 1)
    trial.judge("wide_spacing_leaves_at_most_one_with_too_few", wide)


def _too_few_fault(
    trial: RelaxedTrial,
    thresholds: Sequence[float],
    m: int,
    size: int,
    quantity: Quantity,
    most: int,
) -> str | None:
    tasks, fault = _label(trial, size, thresholds), None
    for r in trial.setting.representatives:
        too_few = [index for index, examples in enumerate(tasks[r]) if len(examples) < m]
        trial.measure(quantity, len(too_few), most)
        if too_few and too_few[-1] - too_few[0] >= most:
            fault = fault or (
                f"from {trial.setting.matrix.quoted_name(r)}, the thresholds "
                f"{', '.join(f'{thresholds[index]:.4g}' for index in too_few)} each keep fewer "
                f"than {m:,} of {size:,} examples"
            )
    return fault


def _learn_badly(matrix: Matrix, task: ThresholdTask[int]) -> Hypothesis[int]:
    """The hypothesis fits its examples, and is wrong about everyone else."""
    said = matrix.scaled[task.representative] >= float(task.threshold)
    said[list(task.examples)] = task.labels
    return cast(Hypothesis[int], said.tolist().__getitem__)


def _vote(trial: RelaxedTrial) -> None:
    setting, arbiter = trial.setting, trial.arbiter()
    matrix, chosen, everyone = setting.matrix, setting.representatives, setting.everyone
    thresholds = setting.answering.precision.thresholds
    bound = float(vote_error(largest_gap(thresholds), trial.alpha_h))
    claimed = relaxed_learning.relaxed_error_bound(thresholds, trial.alpha_h)
    if not abs(claimed - bound) <= TOLERANCE:
        trial.add_problem("relaxed_error_bound is not alpha_T + 8 alpha_H")
    learner = ScriptedLearner(matrix.size, partial(_learn_badly, matrix))
    learn = relaxed_learning.train_on_unambiguous(arbiter, range, learner, thresholds, chosen)
    some = setting.evenly_spaced(_SPOT_CHECKED)
    for r in chosen:
        h = learn(r, Budget(0.5, 0.5))  # the learner takes no notice of its budget
        # r is an example below every threshold, so it votes 0, and h(r, u) is the vote for u.
        votes = np.array([h(r, u) for u in everyone], np.float64)
        if not all(
            abs(h(u, v) - abs(votes[u] - votes[v])) <= TOLERANCE for u, v in product(some, repeat=2)
        ):
            trial.add_problem("h_r is not the difference of two votes, of which r's own is 0")
        error, u, v = largest_view_error(votes, matrix.scaled[r])
        trial.measure(Quantity.VIEW_ERROR, error, bound)
        witness = (
            f"{matrix.quoted_pair(u, v)} vote {votes[u]:.4g} and "
            f"{votes[v]:.4g}, but are {matrix.scaled[r, u]:.10g} and {matrix.scaled[r, v]:.10g} "
            f"from {matrix.quoted_name(r)}"
        )
        holds = error <= bound + TOLERANCE
        trial.judge("a_pair_without_clear_errors_is_close", None if holds else witness)
    trial.count_grouping(arbiter, chosen, Question.QUAD)


ALGORITHMS = (
    RelaxedAlgorithm(ALG_11, "Algorithm 11: keep the unambiguous examples", _generate_labels),
    RelaxedAlgorithm(LEMMA_24, "Algorithm 11: few thresholds lack examples", _count_examples),
    RelaxedAlgorithm(LEMMA_25, "Algorithm 12: vote on those examples", _vote),
)
