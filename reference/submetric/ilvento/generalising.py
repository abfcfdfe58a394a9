"""The whole learner: a submetric for individuals whom the arbiter never saw."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial

from submetric._arguments import distinct, drawn, require_method, require_thresholds
from submetric.arbiters import Arbiter
from submetric.ilvento.budgets import Budget
from submetric.ilvento.combining import (
    RepresentativeLearner,
    combine_representatives,
    combine_thresholds,
)
from submetric.ilvento.random_representatives import Draw, draw_representatives
from submetric.ilvento.threshold_learning import Hypothesis, ThresholdLearner, ThresholdTask
from submetric.ilvento.training_data import label_sample
from submetric_spec.logic import Distance, Number, T

LEARNER_REMEDY = "give a ThresholdLearner, or wrap a classifier in estimators.ClassifierLearner"


def learn_pac_submetric(
    arbiter: Arbiter[T],
    draw: Draw[T],
    learner: ThresholdLearner[T],
    thresholds: Sequence[Number],
    b: Number,
    budget: Budget,
    *,
    remap_to: Number | None = None,
) -> Distance[T]:
    """Learn distances for everyone in the distribution that `draw` samples.

    Ilvento, Algorithm 2, repaired, and Theorem 19. If `learner` meets Assumption 1, then with
    probability at least 1 - delta, pairs of weight at most epsilon are overestimated by alpha_T or
    more. `b` is the b of a (gamma, a, b)-dense metric. It sets the number of representatives, and
    so how much distance is kept.

    >>> import numpy as np
    >>> from submetric import ExactArbiter
    >>> from submetric.ilvento import BallLearner
    >>> rng = np.random.default_rng(0)
    >>> arbiter = ExactArbiter(lambda u, v: min(1, 2 * abs(u - v)))
    >>> learner = BallLearner(lambda u, v: abs(u - v))  # it knows the order, but not the scale
    >>> h = learn_pac_submetric(arbiter, rng.random, learner, [0, 0.25, 0.5], 0.5, Budget(0.2, 0.2))
    >>> h(0.2, 0.4) < arbiter.distance(0.2, 0.4) + 0.5
    True
    """
    require_method(
        "arbiter", arbiter, "distance", "a relaxed one needs learn_relaxed_pac_submetric"
    )
    require_thresholds(thresholds)
    learners = partial(train_by_asking, arbiter, draw, learner, thresholds, remap_to=remap_to)
    return draw_and_combine(draw, learners, b, budget)


def draw_and_combine(
    draw: Draw[T],
    learners: Callable[[Sequence[T]], RepresentativeLearner[T]],
    b: Number,
    budget: Budget,
) -> Distance[T]:
    """Draw representatives with half of delta, and learn from them with the other half.

    Ilvento, Algorithm 8. `learners` is told all the representatives first, so that it can label one
    sample for them together.
    """
    require_method("budget", budget, "after_drawing", "give Budget(epsilon, delta)")
    half = budget.after_drawing()
    representatives = draw_representatives(draw, b, half.delta)
    return combine_representatives(representatives, learners(representatives), half)


def train_by_asking(
    arbiter: Arbiter[T],
    draw: Draw[T],
    learner: ThresholdLearner[T],
    thresholds: Sequence[Number],
    representatives: Iterable[T],
    *,
    remap_to: Number | None = None,
) -> RepresentativeLearner[T]:
    """Algorithm 6 for any of the representatives, on examples that the arbiter labels.

    The union bounds need no independence, so all thresholds and representatives share one sample.
    """
    require_method("learner", learner, "sample_size", LEARNER_REMEDY)
    chosen = distinct("representatives", representatives)

    @cache
    def labelled(size: int) -> tuple[Sequence[T], Mapping[T, Mapping[T, Number]]]:
        sample = drawn(draw, size)
        return sample, label_sample(arbiter, sample, chosen, thresholds).labels

    def learn_threshold(r: T, threshold: Number, budget: Budget) -> Hypothesis[T]:
        sample, rounded = labelled(learner.sample_size(budget))
        labels = [bool(rounded[r][u] < threshold) for u in sample]
        return learner.learn(ThresholdTask(r, threshold, sample, labels, budget))

    return lambda r, budget: combine_thresholds(
        thresholds, partial(learn_threshold, r), budget, remap_to=remap_to
    )
