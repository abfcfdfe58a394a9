"""The whole learner, from a relaxed arbiter."""

from collections.abc import Iterable, Sequence
from functools import cache, partial

from submetric._arguments import (
    distinct,
    drawn,
    precision_of,
    require_method,
    require_spacing,
    require_unit_interval,
)
from submetric.ilvento.budgets import Budget
from submetric.ilvento.combining import RepresentativeLearner, combine_thresholds
from submetric.ilvento.generalising import LEARNER_REMEDY, draw_and_combine
from submetric.ilvento.random_representatives import Draw
from submetric.ilvento.rounding import largest_gap
from submetric.ilvento.threshold_learning import Hypothesis, ThresholdLearner, ThresholdTask
from submetric.ilvento.unambiguous import unambiguous_labels
from submetric.relaxed_arbiters import RelaxedArbiter
from submetric_spec.ilvento.relaxed_learning import vote_error
from submetric_spec.logic import Distance, Number, T


def learn_relaxed_pac_submetric(
    arbiter: RelaxedArbiter[T],
    draw: Draw[T],
    learner: ThresholdLearner[T],
    thresholds: Sequence[Number],
    b: Number,
    budget: Budget,
) -> Distance[T]:
    """`learn_pac_submetric` for a relaxed arbiter. Ilvento, Algorithm 12, repaired.

    If `learner` meets the repaired Assumption 2, then with probability at least 1 - delta, pairs of
    weight at most epsilon are overestimated by `relaxed_error_bound` or more (Theorem 26).
    `BallLearner` and `FiniteClassLearner` meet it whenever they meet Assumption 1. A task may have
    no examples.

    >>> import numpy as np
    >>> from submetric import SimulatedArbiter
    >>> from submetric.ilvento import BallLearner
    >>> rng, thresholds = np.random.default_rng(0), [0, 0.25, 0.5, 0.75]
    >>> arbiter = SimulatedArbiter.random(lambda u, v: abs(u - v), 0.005, 0.01, rng)
    >>> learner, budget = BallLearner(lambda u, v: (u - v) ** 2), Budget(0.2, 0.2)
    >>> h = learn_relaxed_pac_submetric(arbiter, rng.random, learner, thresholds, 0.5, budget)
    >>> 0 < h(0.1, 0.6) < 0.5 + relaxed_error_bound(thresholds, arbiter.alpha_h)
    True
    """
    require_spacing(thresholds, precision_of(arbiter, "compare_pairs")[1])
    learners = partial(train_on_unambiguous, arbiter, draw, learner, thresholds)
    return draw_and_combine(draw, learners, b, budget)


def train_on_unambiguous(
    arbiter: RelaxedArbiter[T],
    draw: Draw[T],
    learner: ThresholdLearner[T],
    thresholds: Sequence[Number],
    representatives: Iterable[T],
) -> RepresentativeLearner[T]:
    """ThresholdCombinerTCTC for any of the representatives, on one sample that they share.

    No threshold is dropped, however few examples it keeps: few are kept only if few individuals
    are far enough from it to matter.
    """
    require_method("learner", learner, "sample_size", LEARNER_REMEDY)
    chosen, index_of = distinct("representatives", representatives), list(thresholds).index
    labelled = cache(
        lambda size: unambiguous_labels(arbiter, drawn(draw, size), chosen, thresholds)
    )

    def learn_threshold(r: T, threshold: Number, budget: Budget) -> Hypothesis[T]:
        kept = labelled(learner.sample_size(budget))[r][index_of(threshold)]
        examples, labels = [u for u, _ in kept], [label for _, label in kept]
        return learner.learn(ThresholdTask(r, threshold, examples, labels, budget))

    return lambda r, budget: combine_thresholds(thresholds, partial(learn_threshold, r), budget)


def relaxed_error_bound(thresholds: Sequence[Number], alpha_h: Number) -> Number:
    """alpha_T + 8 alpha_h, which replaces the paper's 4 alpha_T in Theorem 26.

    >>> relaxed_error_bound([0, 0.25, 0.5, 0.75], alpha_h=1 / 64)
    0.375
    """
    require_unit_interval("alpha_h", alpha_h)
    return vote_error(largest_gap(thresholds), alpha_h)
