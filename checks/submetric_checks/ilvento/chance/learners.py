"""The kinds of learner: when each is wrong, and what its theorems count as an error."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import partial

import z3
from z3 import And, Implies, Not

from submetric_checks.engines.kernel.logic import Value
from submetric_checks.engines.kit import Seq, each
from submetric_checks.engines.lifting import lift
from submetric_checks.ilvento.chance.behaviour import table_at
from submetric_checks.ilvento.chance.drawing import drawn_set, m
from submetric_checks.ilvento.chance.setting import (
    alpha,
    chosen,
    delta,
    distance,
    i,
    loses_at_most,
    metric,
    r,
    seen_from,
    truth,
    u,
    v,
)
from submetric_checks.ilvento.chance.training import Training, of_any_learner, of_thresholds, size
from submetric_checks.lemmas.draws import draws
from submetric_checks.lemmas.learners import run
from submetric_checks.lemmas.notation import BOOL, NUMBERS, every, some
from submetric_spec.ilvento import (
    generalising,
    relaxed_learning,
    rounding,
    threshold_learning,
    unambiguous,
    underestimators,
)

thresholds = z3.Const("thresholds", NUMBERS)
alpha_l, alpha_h = z3.Reals("alpha_l alpha_h")


@dataclass(frozen=True, kw_only=True)
class Learners(ABC):
    """`is_drawn` says that the representatives are random, and `subtracts` that the bound is."""

    is_drawn: bool = False
    subtracts: bool = False

    @property
    def outcomes(self) -> list[z3.ExprRef]:
        return [draws, run] if self.is_drawn else [run]

    @property
    def representatives(self) -> z3.ArrayRef:
        return drawn_set(draws, m) if self.is_drawn else chosen

    @property
    def delta(self) -> z3.ArithRef:
        """What is left of delta for the learners."""
        return delta / 2 if self.is_drawn else delta

    @property
    def bound(self) -> z3.ArithRef:
        """How far an h_r that is not wrong can be from D_r."""
        return alpha

    @property
    def loss(self) -> z3.ArithRef:
        return 2 * self.bound if self.subtracts else self.bound

    def is_error(self, value: z3.ArithRef) -> z3.BoolRef:
        """What the theorem counts as an overestimate."""
        allowed: Value = 0 if self.subtracts else self.bound
        return lift(generalising.is_overestimate, value, truth, allowed)

    @abstractmethod
    def are_in_range(self) -> z3.BoolRef:
        """The premises about the parameters."""

    @abstractmethod
    def training(self, epsilon: z3.ArithRef, delta: z3.ArithRef) -> Training:
        """What is assumed of the training of r, with this budget."""


@dataclass(frozen=True, kw_only=True)
class AnyLearners(Learners):
    """Each representative's learner returns any h_r at all, which is `guess`."""

    def guess(self, r: z3.ArithRef, x: z3.ArithRef, y: z3.ArithRef) -> z3.ArithRef:
        return table_at("guess", *self.outcomes, r, x, y)

    def are_in_range(self) -> z3.BoolRef:
        return alpha >= 0

    def training(self, epsilon: z3.ArithRef, delta: z3.ArithRef) -> Training:
        h = self.guess(r, u, v)
        is_right = And(loses_at_most(h, r, alpha), h <= truth + alpha)
        return of_any_learner(Not(is_right), epsilon, delta)


@dataclass(frozen=True, kw_only=True)
class ThresholdLearners(Learners):
    """Assumption 1, or with `is_relaxed`, Assumption 2. No gap between thresholds exceeds alpha."""

    is_relaxed: bool = False

    def says(self, r: z3.ArithRef, threshold: z3.ArithRef, x: z3.ArithRef) -> z3.BoolRef:
        """Whether the hypothesis that was learned for r and the threshold puts x below it."""
        return table_at("says", *self.outcomes, r, threshold, x, sort=BOOL)

    def is_wrong(self, r: z3.ArithRef, threshold: z3.ArithRef, x: z3.ArithRef) -> z3.BoolRef:
        is_below = lift(threshold_learning.is_below, distance, r, threshold, x)
        is_clear = lift(unambiguous.is_clear, metric[r][x], threshold, alpha_h)
        return And(self.says(r, threshold, x) != is_below, is_clear if self.is_relaxed else True)

    @property
    def bound(self) -> z3.ArithRef:
        return lift(relaxed_learning.vote_error, alpha, alpha_h) if self.is_relaxed else alpha

    def is_error(self, value: z3.ArithRef) -> z3.BoolRef:
        return super().is_error(value) if self.subtracts else value >= truth + self.bound

    def is_right(self, value: z3.ArithRef) -> z3.BoolRef:
        """What Theorem 16, or Lemma 25, says of h_r at a pair where no hypothesis is wrong."""
        error = z3.Abs(value - seen_from(r))
        if self.is_relaxed:
            return error < self.bound

        def is_the_difference(first: z3.ArithRef, second: z3.ArithRef) -> z3.BoolRef:
            f = {"u": thresholds[first], "v": thresholds[second]}
            rounded = lift(underestimators.underestimator_distance, f, "u", "v")
            return And(_rounds_down(first, u), _rounds_down(second, v), value == rounded)

        is_d_prime = some(size, lambda j: some(size, lambda k: is_the_difference(j, k)))
        return And(is_d_prime, error <= alpha, Not(self.is_error(value)))

    def are_in_range(self) -> z3.BoolRef:
        def lie_apart(j: z3.ArithRef, k: z3.ArithRef) -> z3.BoolRef:
            gap = thresholds[k] - thresholds[j]
            is_wide = gap > (2 * alpha_h if self.is_relaxed else 0)
            return And(Implies(j < k, is_wide), Implies(k == j + 1, gap <= alpha))

        top = thresholds[size - 1]
        ends = And(size >= 1, thresholds[0] == 0, top <= 1, 1 - top <= alpha)
        precision = And(alpha_l >= 0, alpha_l < alpha_h, alpha_h <= 1) if self.is_relaxed else True
        is_a_gap = has_the_gap(Seq(size, thresholds.__getitem__), alpha) if self.subtracts else True
        return And(ends, each(0, size, lie_apart), is_a_gap, precision)

    def training(self, epsilon: z3.ArithRef, delta: z3.ArithRef) -> Training:
        return of_thresholds(lambda x: self.is_wrong(r, thresholds[i], x), epsilon, delta)


def _rounds_down(index: z3.ArithRef, x: z3.ArithRef) -> z3.BoolRef:
    """The threshold with this index is the largest that does not exceed D(r, x)."""
    rounded = thresholds[index]
    is_largest = partial(lift, rounding.is_rounded_down, rounded, metric[r][x])
    return every(size, lambda j: is_largest([rounded, thresholds[j]]))


def has_the_gap(thresholds: Seq, alpha: z3.ArithRef) -> z3.BoolRef:
    is_inner = some(thresholds.size - 1, lambda j: thresholds[j + 1] - thresholds[j] == alpha)
    return is_inner | (1 - thresholds[thresholds.size - 1] == alpha)
