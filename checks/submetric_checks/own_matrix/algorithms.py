"""For each claim about an exact arbiter: the function to run, and the clauses to judge it by."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from submetric import learning
from submetric.ilvento import (
    baseline,
    labelling,
    many_representatives,
    one_representative,
    ordering,
)
from submetric.ilvento.merging import LabelledSubmetric
from submetric_checks.own_matrix import judging
from submetric_checks.own_matrix.arbiter import MatrixArbiter, Question
from submetric_checks.own_matrix.trial import Setting, Trial
from submetric_spec.claims import Claim
from submetric_spec.ilvento.labelling import (
    CONSISTENT_LABELS,
    KEEPS_DISTANCES,
    LEMMA_13,
    NEVER_OVERESTIMATES,
    real_query_bound,
)
from submetric_spec.ilvento.many_representatives import (
    THM_15,
    merged_real_query_bound,
    quad_query_bound,
)
from submetric_spec.ilvento.merging import DEF_15
from submetric_spec.ilvento.one_representative import THM_2, THM_14
from submetric_spec.ilvento.ordering import LEMMA_12, triplet_query_bound


@dataclass(frozen=True)
class Algorithm:
    """If it `rounds` its labels it may overestimate a metric by alpha, and otherwise not at all."""

    claim: Claim
    title: str
    run: Callable[[Setting, Trial], None]
    rounds: bool = True


def _ask_every_distance(setting: Setting, trial: Trial) -> None:
    arbiter, chosen = setting.arbiter(), setting.representatives
    learned = baseline.ask_every_distance(arbiter, setting.everyone, chosen)
    trial.judge_baseline("the_baseline_gives_d_r_exactly", trial.read(learned), arbiter.asked, 0)


def _order(setting: Setting, trial: Trial) -> None:
    for r in setting.representatives:
        arbiter = setting.arbiter()
        order = ordering.order_by_distance(arbiter, setting.everyone, r)
        trial.judge("ordering_is_consistent", judging.ordering_fault(setting.matrix, order, r))
        bound = triplet_query_bound(setting.matrix.size)
        _judge_counts(trial, arbiter, [r], {Question.TRIPLET: bound})


def _label(setting: Setting, trial: Trial) -> None:
    matrix, alpha = setting.matrix, setting.alpha
    for r in setting.representatives:
        arbiter = setting.arbiter()
        # The lemma assumes a consistent ordering, so sort here and do not rely on Algorithm 3.
        by_distance = np.argsort(matrix.scaled[r], kind="stable").tolist()
        learned = labelling.label_ordering(arbiter, [r, *(u for u in by_distance if u != r)], alpha)
        _judge_distances(trial, learned, [r])
        labels = trial.read_labels(learned, r)
        trial.judge(CONSISTENT_LABELS.name, judging.label_fault(matrix, labels, r, alpha))
        _judge_counts(trial, arbiter, [r], {Question.REAL: real_query_bound(matrix.size, alpha)})


def _order_then_label(setting: Setting, trial: Trial, by_public_name: bool = False) -> None:
    size, everyone, alpha = setting.matrix.size, setting.everyone, setting.alpha
    bounds = {
        Question.REAL: real_query_bound(size, alpha),
        Question.TRIPLET: triplet_query_bound(size),
    }
    for r in setting.representatives:
        arbiter = setting.arbiter()
        if by_public_name:
            learned = learning.learn_submetric(arbiter, everyone, [r], alpha)
        else:
            learned = one_representative.order_then_label(arbiter, everyone, r, alpha)
        _judge_distances(trial, learned, [r])
        _judge_counts(trial, arbiter, [r], bounds)


_learn_from_one = partial(_order_then_label, by_public_name=True)


def _order_merge_label(setting: Setting, trial: Trial) -> None:
    arbiter, chosen, alpha = setting.arbiter(), setting.representatives, setting.alpha
    learned = many_representatives.order_merge_label(arbiter, setting.everyone, chosen, alpha)
    _judge_distances(trial, learned, chosen)
    size = setting.matrix.size
    bounds = {
        Question.REAL: merged_real_query_bound(size, len(chosen), alpha),
        Question.TRIPLET: len(chosen) * triplet_query_bound(size),
        Question.QUAD: quad_query_bound(size, len(chosen)),
    }
    _judge_counts(trial, arbiter, chosen, bounds)


def _judge_distances(trial: Trial, learned: LabelledSubmetric[int], chosen: Sequence[int]) -> None:
    matrix, alpha = trial.setting.matrix, trial.setting.alpha
    estimate = trial.read(learned)
    if not trial.setting.triangles.broken:
        trial.judge(NEVER_OVERESTIMATES.name, judging.overestimate_fault(matrix, estimate, alpha))
    trial.judge(KEEPS_DISTANCES.name, judging.contraction_fault(matrix, estimate, chosen, alpha))


def _judge_counts(
    trial: Trial, arbiter: MatrixArbiter, chosen: Sequence[int], bounds: Mapping[Question, int]
) -> None:
    trial.count(arbiter.asked, bounds)
    for question, bound in bounds.items():
        fault = judging.count_fault(question, arbiter.asked[question], bound)
        trial.judge(f"{question}_queries_within_bound", fault)
    if Question.TRIPLET in bounds:
        each = bounds[Question.TRIPLET] // len(chosen)
        for r, asked in arbiter.triplets_about.items():
            if asked > each:
                name = trial.setting.matrix.quoted_name(r)
                fault = f"it asked {asked:,} about {name}, where the bound for one is {each:,}"
                trial.judge("triplet_queries_within_bound", fault)


ALGORITHMS = (
    Algorithm(DEF_15, "Baseline: ask every distance", _ask_every_distance, rounds=False),
    Algorithm(LEMMA_12, "Algorithm 3: order by distance", _order),
    Algorithm(LEMMA_13, "Algorithm 4: label a given ordering", _label),
    Algorithm(THM_2, "Algorithm 1: order, then label", _order_then_label),
    Algorithm(THM_14, "Algorithm 1, called as learn_submetric", _learn_from_one),
    Algorithm(THM_15, "Algorithms 3 + 5: order, merge, label once", _order_merge_label),
)
