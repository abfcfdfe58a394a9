"""Assumption 1 as an interface, and two learners that provably meet it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeAlias

from submetric._answers import refusing_nan
from submetric.ilvento.budgets import Budget
from submetric_spec.ilvento.threshold_learning import finite_class_sample_size
from submetric_spec.logic import Distance, Number, T

#: A guess at a threshold function: is this individual's distance strictly below the threshold?
Hypothesis: TypeAlias = Callable[[T], bool]


@dataclass(frozen=True)
class ThresholdTask(Generic[T]):
    """Random `examples`, each labelled True if it is below `threshold`. Definition 18."""

    representative: T
    threshold: Number
    examples: Sequence[T]
    labels: Sequence[bool]
    budget: Budget


class ThresholdLearner(Protocol[T]):
    """Ilvento, Assumption 1. The guarantees hold if a learner keeps this promise:

    Given `sample_size(budget)` examples from any distribution, with probability at least 1 - delta
    it returns a hypothesis that is wrong on weight at most epsilon of that distribution.
    `sample_size` must be at least 1.

    With a relaxed arbiter it must promise more (Assumption 2, repaired). Any examples less than 4
    alpha_h from the threshold may have been removed, even all, and only its errors on everyone else
    count. A learner that fits its examples from a finite class keeps both promises.
    """

    def sample_size(self, budget: Budget, /) -> int: ...

    def learn(self, task: ThresholdTask[T], /) -> Hypothesis[T]: ...


@dataclass(frozen=True)
class FiniteClassLearner(Generic[T]):
    """Returns the first of `hypotheses` that fits every example.

    It meets Assumption 1 if every threshold function is among them.

    >>> learner = FiniteClassLearner([lambda u, n=n: u < n for n in range(100)])
    >>> learner.sample_size(Budget(0.1, 0.05))
    77
    """

    hypotheses: Sequence[Hypothesis[T]]

    def __post_init__(self) -> None:
        if not self.hypotheses:
            raise ValueError("hypotheses is empty; give at least one")

    def sample_size(self, budget: Budget, /) -> int:
        return finite_class_sample_size(len(self.hypotheses), budget.epsilon, budget.delta)

    def learn(self, task: ThresholdTask[T], /) -> Hypothesis[T]:
        known = set(zip(task.examples, task.labels, strict=True))
        for hypothesis in self.hypotheses:
            if all(hypothesis(u) == label for u, label in known):
                return hypothesis
        raise _unfit(task, "none of the hypotheses", "add the true threshold function to them")


@dataclass(frozen=True)
class BallLearner(Generic[T]):
    """Returns the smallest `proxy` ball round the representative with every positive example.

    It meets Assumption 1 if distance from the representative is some unknown non-decreasing
    function of the proxy. Such balls have VC dimension 1. It is enough that one example falls in
    the outer shell of the true ball that has weight epsilon, so the sample size is that of a class
    of one.

    >>> BallLearner(lambda r, u: abs(r - u)).sample_size(Budget(0.1, 0.05))
    30
    """

    proxy: Distance[T]

    def sample_size(self, budget: Budget, /) -> int:
        return finite_class_sample_size(1, budget.epsilon, budget.delta)

    def learn(self, task: ThresholdTask[T], /) -> Hypothesis[T]:
        r, known = task.representative, dict(zip(task.examples, task.labels, strict=True))
        proxy = refusing_nan(self.proxy, "the proxy")
        inside = [proxy(r, u) for u, label in known.items() if label]
        if not inside:
            return lambda u: False
        radius = max(inside)
        if any(proxy(r, u) <= radius for u, label in known.items() if not label):
            raise _unfit(task, "no ball", "use a proxy that orders individuals as the arbiter does")
        return lambda u: proxy(r, u) <= radius


def _unfit(task: ThresholdTask[T], what: str, remedy: str) -> ValueError:
    return ValueError(
        f"{what} fits the labels for the representative {task.representative!r} and the threshold "
        f"{task.threshold}, so Assumption 1 fails; {remedy}"
    )
