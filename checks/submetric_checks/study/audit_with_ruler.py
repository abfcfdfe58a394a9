"""From an exact arbiter's answers, through the real ruler, to the verdicts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from typing import Any, TypeAlias

import numpy as np

from submetric import ExactArbiter, families
from submetric.ruler import PairBounds, Ruler
from submetric.study.audit import pair_verdict
from submetric.study.audit_verdicts import TOLERANCE
from submetric_checks.engines.kit import (
    Edit,
    Examples,
    Explore,
    Given,
    Mutant,
    Trials,
    Verdict,
    checks,
    without_forks,
)
from submetric_checks.ilvento.instances.symbolic import any_pseudometric, letters
from submetric_checks.ruler.bounds import read_bounds
from submetric_checks.ruler.faults import HASTY, STOPS_EARLY
from submetric_checks.study.audit import (
    CLEARED,
    CLEARS_FEWER,
    CLEARS_MORE,
    CONVICTS_FEWER,
    CONVICTS_MORE,
    VIOLATION,
    Judge,
)
from submetric_spec.logic import Distance, Number, T, all_of, implies, negation
from submetric_spec.study.audit import AUDIT, is_fair_pair

#: What must hold of a verdict, given whether the pair is fair at a distance, and its true distance.
Rule: TypeAlias = Callable[[Number, Callable[[Number], bool], Number], bool]
Make: TypeAlias = type[Ruler[Any]]

_ALPHA = Fraction(1, 4)
_FAMILIES = (families.line, families.plane, families.tree)


def _fairness(gap: Number, lipschitz: Number) -> Callable[[Number], bool]:
    return lambda distance: is_fair_pair(gap, distance, lipschitz, TOLERANCE)


@dataclass(frozen=True)
class _Study:
    """The arbiter multiplies each distance by `scale`. The edge of the rule is `margin` from it."""

    judge: Judge
    rule: Rule
    make: Make
    finishes: bool = False
    scale: Number = 1
    margin: Number = 0

    def trials(self) -> Trials:
        stops = "to the end" if self.finishes else "stopped at any answer"
        anything = (
            f"every pseudometric, pair and gap, with one representative, alpha = {_ALPHA}, L = 1 "
            f"and the default tolerance, {stops}"
        )
        stops = "to the end" if self.finishes else "at four budgets"
        tight = (
            f"{{}} people on floats, on a line, a plane and a tree, {stops}, with L = 1/2, 1 "
            "or 3 and each pair's gap at the edge of what is claimed"
        )
        return [
            Explore(self._on_any_metric, lambda given, size: (given, size), anything, (3, 4)),
            Examples(self._on_a_family, self._cases, tight, (16, 100)),
        ]

    def _on_any_metric(self, instance: tuple[Given, int]) -> Verdict:
        given, size = instance
        everyone = letters(size)
        metric, gap = any_pseudometric(given, everyone), given.unit("gap")
        ruler = self.make(everyone, representatives=everyone[:1], alpha=_ALPHA)
        early = [ruler.bounds() for _ in self._asking(ruler, metric)]
        judged = [
            ((u, v), self._unforked(bounds, u, v, gap))
            for bounds in [*([] if self.finishes else early), ruler.bounds()]
            for u, v in self._pairs(bounds)
        ]
        holds = all_of(self.rule(found, _fairness(gap, 1), metric(*pair)) for pair, found in judged)
        return Verdict(holds, bounds_exceeded=judged)

    def _unforked(self, bounds: PairBounds[T], u: T, v: T, gap: Number) -> Number:
        """The verdict as one term, so that only the ruler's questions multiply the paths."""
        lower, upper = read_bounds(bounds, u, v)
        return without_forks(lambda: self.judge(gap, lower, upper).value)

    def _cases(self, size: int) -> Iterator[tuple[int, int, int | None]]:
        budgets = [None] if self.finishes else [size * each for each in (1, 3, 6, 12)]
        return product([size], range(len(_FAMILIES)), budgets)

    def _on_a_family(self, case: tuple[int, int, int | None]) -> Verdict:
        size, family, budget = case
        metric = _FAMILIES[family](size, np.random.default_rng(0), duplicates=0.1)
        chosen, alpha = (None, None) if budget else ([0, 1], _ALPHA)
        ruler = self.make(range(size), budget=budget, representatives=chosen, alpha=alpha)
        asked = len(list(self._asking(ruler, metric)))
        bounds = ruler.bounds()
        edges = list(product((0.5, 1, 3), {-self.margin, self.margin}, (0, 2e-9)))
        for u, v in self._pairs(bounds):
            distance, lower, upper = metric(u, v), bounds.lower(u, v), bounds.upper(u, v)
            for lipschitz, margin, more in edges:
                gap = lipschitz * (distance + margin) + more
                found = self.judge(gap, lower, upper, lipschitz)
                if not self.rule(found, _fairness(gap, lipschitz), distance):
                    shown = {"answers": asked, "distance": distance, "L": lipschitz, "gap": gap}
                    return Verdict(False, **shown, verdict=found.name)
        return Verdict(True)

    def _asking(self, ruler: Ruler[T], metric: Distance[T]) -> Iterator[int]:
        """Before each question, the number of answers so far."""
        arbiter = ExactArbiter[T](lambda u, v: self.scale * metric(u, v))
        while (question := ruler.next_question()) is not None:
            yield len(ruler.answers)
            ruler.record(question, question.put_to(arbiter))

    def _pairs(self, bounds: PairBounds[T]) -> list[tuple[T, T]]:
        pairs = combinations(bounds.individuals, 2)
        return [p for p in pairs if not self.finishes or set(p) & set(bounds.representatives)]


@checks(
    AUDIT,
    Mutant("convicts from 99/100 of the upper bound", judge=CONVICTS_MORE),
    Mutant("the arbiter gives 99/100 of each distance", scale=Fraction(99, 100)),
    Mutant("convicts without the constant", judge=Edit("lipschitz * upper", "upper")),
    HASTY,
)
def a_fair_model_gets_no_violation(
    judge: Judge = pair_verdict, make: Make = Ruler, scale: Number = 1
) -> Trials:
    def rule(found: Number, is_fair_at: Callable[[Number], bool], distance: Number) -> bool:
        return implies(found == VIOLATION, negation(is_fair_at(distance)))

    return _Study(judge, rule, make, scale=scale).trials()


@checks(
    AUDIT,
    Mutant("clears up to 101/100 of the lower bound", judge=CLEARS_MORE),
    Mutant("clears without the constant", judge=Edit("lipschitz * lower", "lower")),
    HASTY,
)
def an_unfair_pair_is_never_cleared(judge: Judge = pair_verdict, make: Make = Ruler) -> Trials:
    def rule(found: Number, is_fair_at: Callable[[Number], bool], distance: Number) -> bool:
        return implies(found == CLEARED, is_fair_at(distance))

    return _Study(judge, rule, make).trials()


@checks(
    AUDIT,
    Mutant("clears only up to 99/100 of the lower bound", judge=CLEARS_FEWER),
    Mutant("convicts only from 101/100 of the upper bound", judge=CONVICTS_FEWER),
    Mutant("within half of alpha", margin=_ALPHA / 2),
    STOPS_EARLY,
)
def a_finished_ruler_decides_clear_cases(
    judge: Judge = pair_verdict, make: Make = Ruler, margin: Number = _ALPHA
) -> Trials:
    def rule(found: Number, is_fair_at: Callable[[Number], bool], distance: Number) -> bool:
        return implies(is_fair_at(distance - margin), found == CLEARED) & implies(
            negation(is_fair_at(distance + margin)), found == VIOLATION
        )

    return _Study(judge, rule, make, finishes=True, margin=margin).trials()
