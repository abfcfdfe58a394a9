"""What a guarantee costs, worked out before anyone is asked anything."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil
from numbers import Real

from submetric._arguments import exact_chance, whole_number
from submetric.ilvento.budgets import Budget
from submetric.ilvento.threshold_learning import ThresholdLearner
from submetric_spec.ilvento.random_representatives import representative_count
from submetric_spec.ilvento.training_data import training_query_bounds
from submetric_spec.logarithms import ceil_times_ln
from submetric_spec.logic import Number, T

__all__ = ["Plan", "even_thresholds", "plan_learning", "vc_sample_size"]

#: Rounded down, so that a sample size can only err upwards.
_LN_2 = Fraction("0.693147180559945309417232121458")
#: Each threshold needs a learner, so more must be a mistake, and could fill the memory.
_MOST_THRESHOLDS = 100_000


@dataclass(frozen=True)
class Plan:
    """The most that a run needs. `threshold_budget` is what each threshold's learner must meet.

    >>> plan = plan_learning(0.25, 0.1, 0.1, representatives=2, vc_dimension=3)
    >>> plan.threshold_budget
    Budget(epsilon=Fraction(1, 160), delta=Fraction(1, 80))
    >>> plan.samples, plan.query_bounds["real"]
    (42326, 51)
    """

    thresholds: tuple[Fraction, ...]
    representatives: int
    threshold_budget: Budget
    samples: int
    query_bounds: Mapping[str, int] = field(hash=False)

    def __str__(self) -> str:
        counts = {
            "thresholds": len(self.thresholds),
            "representatives": self.representatives,
            "samples": self.samples,
            **{f"{kind} queries": most for kind, most in self.query_bounds.items()},
        }
        return "\n".join(f"{name:<16}{count:>16,}" for name, count in counts.items())


def plan_learning(
    alpha: Number,
    epsilon: Number,
    delta: Number,
    *,
    b: Number | None = None,
    representatives: int | None = None,
    learner: ThresholdLearner[T] | None = None,
    vc_dimension: int | None = None,
) -> Plan:
    """The samples and queries that Ilvento's guarantee needs.

    The guarantee is that, with probability 1 - delta, at most a fraction epsilon of the pairs are
    overestimated by more than alpha.

    Give the density `b` to draw representatives as `learn_pac_submetric` does (Ilvento, Theorem
    19), or a number of `representatives` of your own (Theorem 17), which leaves all of delta to
    the learners. Give a `learner`, whose sample size must not fall as its budget tightens, or the
    `vc_dimension` of a class that holds every threshold function. Queries are bounded as in
    Theorem 20, repaired.

    >>> print(plan_learning(alpha=0.25, epsilon=0.1, delta=0.1, b=0.5, vc_dimension=3))
    thresholds                     4
    representatives                8
    samples                  200,024
    real queries                  63
    triplet queries       26,706,312
    quad queries           4,800,569
    """
    thresholds = even_thresholds(alpha)
    count, budget = _representatives(Budget(epsilon, delta), b, representatives)
    each = budget.per_representative(count).per_threshold(len(thresholds))
    if learner is not None and vc_dimension is None:
        samples = whole_number("learner.sample_size(budget)", learner.sample_size(each))
    elif vc_dimension is not None and learner is None:
        samples = vc_sample_size(vc_dimension, each)
    else:
        raise ValueError("give either learner or vc_dimension, which sets the size of the sample")
    bounds = training_query_bounds(samples, count, len(thresholds))
    return Plan(thresholds, count, each, samples, bounds)


def even_thresholds(alpha: Number) -> tuple[Fraction, ...]:
    """The multiples of `alpha` below 1: the fewest thresholds that leave no gap wider than it.

    A float is read as the decimal that it prints as.

    >>> [str(threshold) for threshold in even_thresholds(0.3)]
    ['0', '3/10', '3/5', '9/10']
    """
    if not (isinstance(alpha, Real) and 0 < float(alpha) < 1):
        raise ValueError(f"alpha must be above 0 and below 1, such as 0.1, not {alpha!r}")
    step = Fraction(exact_chance("alpha", alpha))
    if step * _MOST_THRESHOLDS < 1:
        raise ValueError(
            f"alpha is {alpha!r}, which needs over {_MOST_THRESHOLDS:,} thresholds; raise it"
        )
    # The float 1/3 prints as a little less than a third, and should not add a threshold at 1.
    return tuple(k * step for k in range(ceil(1 / step - Fraction(1, 10**12))))


def vc_sample_size(vc_dimension: int, budget: Budget) -> int:
    """Enough examples for any learner that fits them all from a class of this VC dimension, d.

    It is max((4 / epsilon) log2(2 / delta), (8 d / epsilon) log2(13 / epsilon)), rounded up, from
    Blumer, Ehrenfeucht, Haussler and Warmuth, "Learnability and the Vapnik-Chervonenkis
    dimension", Journal of the ACM, 1989. The class must hold the true threshold function.

    >>> vc_sample_size(3, Budget(0.1, 0.05))
    1686
    """
    dimension = whole_number("vc_dimension", vc_dimension)
    epsilon, delta = budget.epsilon, budget.delta
    return max(
        ceil_times_ln(4 / (epsilon * _LN_2), 2 / delta),
        ceil_times_ln(8 * dimension / (epsilon * _LN_2), 13 / epsilon),
    )


def _representatives(budget: Budget, b: Number | None, fixed: int | None) -> tuple[int, Budget]:
    """How many there are, and what is left for learning once they are chosen."""
    if b is not None and fixed is None:
        half = budget.after_drawing()
        return representative_count(exact_chance("b", b), half.delta), half
    if fixed is not None and b is None:
        return whole_number("representatives", fixed), budget
    raise ValueError("give either the density b, such as 0.1, or a number of representatives")
