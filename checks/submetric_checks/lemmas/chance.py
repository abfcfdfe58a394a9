"""The chance of an event in a finite space, and the union bound.

The individuals are 0, ..., n - 1, and `weight[u]` is the chance of drawing u. An event is a set.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, TypeAlias

import z3
from z3 import And, If, Implies, Not

from submetric_checks.engines.kernel import (
    Definition,
    Fact,
    generalise,
    induct,
    prove,
    substitute,
    tabulate,
)
from submetric_checks.lemmas.counting import count
from submetric_checks.lemmas.notation import (
    EVERYONE,
    NUMBERS,
    REAL,
    SET,
    below,
    defined,
    every,
    given,
    lemma,
    recursive,
    some,
)

weight, event = z3.Const("weight", NUMBERS), z3.Const("event", SET)
n, k, u = z3.Ints("n k u")

#: Events, each with a whole number to multiply it by.
Combination: TypeAlias = Sequence[tuple[int, z3.ArrayRef]]


@recursive(weight, n, event, sort=REAL, measure=n)
def weight_of(itself: z3.FuncDeclRef) -> z3.ArithRef:
    """The sum of the weights of the event's members below n."""
    return If(n <= 0, 0, itself(weight, n - 1, event) + If(event[n - 1], weight[n - 1], 0))


@defined(weight, n)
def is_distribution() -> z3.BoolRef:
    """The n weights are at least 0, and add up to 1."""
    return And(every(n, lambda u: weight[u] >= 0), weight_of(weight, n, EVERYONE) == 1)


@lemma(weight, n, u)
def distribution_at() -> Fact:
    """A distribution has an individual, its weights add up to 1, and that of u is at least 0."""
    parts = n > 0, weight_of(weight, n, EVERYONE) == 1, Implies(below(n, u), weight[u] >= 0)
    by = [is_distribution.at(weight, n), weight_of.at(weight, n, EVERYONE)]
    return prove(Implies(is_distribution(weight, n), And(parts)), by)


def indicators(terms: Combination, outcome: z3.ExprRef) -> z3.ArithRef:
    """The sum of the multipliers of the events that hold at the outcome."""
    return z3.Sum([If(each[outcome], times, 0) for times, each in terms])


class Space(ABC):
    """A finite probability space. Each of its facts has `is_valid` as a premise."""

    #: The variable that stands for an outcome.
    outcome: ClassVar[z3.ExprRef]

    @property
    @abstractmethod
    def is_valid(self) -> z3.BoolRef:
        """The weights are a distribution."""

    @abstractmethod
    def contains(self, outcome: z3.ExprRef) -> z3.BoolRef:
        """It is one of the outcomes."""

    @abstractmethod
    def chance(self, event: z3.ArrayRef) -> z3.ArithRef:
        """The chance of the event."""

    @abstractmethod
    def linearity(self, terms: Combination) -> Fact:
        """If the indicators add up to at least 0 at each outcome, then so do the chances."""

    @abstractmethod
    def certainty(self) -> Fact:
        """The event `anything` has chance 1."""

    @property
    def anything(self) -> z3.ArrayRef:
        return z3.K(self.outcome.sort(), z3.BoolVal(True))

    def always(self, holds: z3.BoolRef) -> z3.BoolRef:
        """This formula about `outcome` holds at each outcome."""
        return z3.ForAll([self.outcome], Implies(self.contains(self.outcome), holds))

    def combined(self, terms: Combination) -> z3.ArithRef:
        return z3.Sum([times * self.chance(each) for times, each in terms])

    def compare(self, terms: Combination, *premises: z3.BoolRef, by: Sequence[Fact] = ()) -> Fact:
        """That the chances, times their multipliers, add up to at least 0.

        The facts must show that of the indicators at `outcome`. So `[(1, b), (-1, a)]` gives
        P(a) <= P(b) if a implies b, and `[(1, b), (1, c), (-1, a)]` gives P(a) <= P(b) + P(c).
        """
        assumed, holds = And(self.is_valid, *premises), indicators(terms, self.outcome) >= 0
        here = prove(given(assumed, self.contains(self.outcome), then=holds), by, name="an outcome")
        everywhere = generalise(here, self.outcome, patterns=[terms[-1][1][self.outcome]])
        by = [everywhere, self.linearity(terms)]
        return prove(Implies(assumed, self.combined(terms) >= 0), by)

    def within_range(self, event: z3.ArrayRef) -> Fact:
        """A chance is from 0 to 1."""
        by = [self.compare([(1, event)]), self.compare([(1, self.anything), (-1, event)])]
        claim = And(self.chance(event) >= 0, self.chance(event) <= 1)
        return prove(Implies(self.is_valid, claim), [*by, self.certainty()])

    def complement(self, event: z3.ArrayRef, other: z3.ArrayRef, by: Sequence[Fact]) -> Fact:
        """If exactly one of two events holds at `outcome`, then their chances add up to 1."""
        terms = [(-1, self.anything), (1, event), (1, other)]
        sides = [self.compare([(sign * t, e) for t, e in terms], by=by) for sign in (1, -1)]
        claim = self.chance(event) + self.chance(other) == 1
        return prove(Implies(self.is_valid, claim), [*sides, self.certainty()])

    def union_bound(
        self,
        event: z3.ArrayRef,
        parts: z3.ArrayRef,
        chosen: z3.ArrayRef,
        limit: z3.ArithRef,
        most: z3.ArithRef,
    ) -> Fact:
        """An event within a union of parts, each of chance at most q, has at most q times as many.

        The parts are the `parts[j]` with j below `limit` and in the set `chosen`, and q is `most`.
        """
        size, x = z3.FreshInt("size"), self.outcome
        union = self._union(parts, chosen, size)
        small = every(size, lambda j: Implies(chosen[j], self.chance(parts[j]) <= most))
        by = self._growing(union, size, parts, chosen, 1, size >= 0)
        claim = given(
            self.is_valid, small, then=self.chance(union(size)) <= count(chosen, size) * most
        )
        bound = substitute(induct(claim, size, by), (size, limit))
        is_within = self.always(
            Implies(event[x], some(limit, lambda j: And(chosen[j], parts[j][x])))
        )
        within = self.compare([(1, union(limit)), (-1, event)], is_within, by=[union.at(limit, x)])
        premises = self.is_valid, limit >= 0, z3.substitute(small, (size, limit)), is_within
        goal = given(*premises, then=self.chance(event) <= count(chosen, limit) * most)
        return prove(goal, [bound, within], name="the union bound")

    def few_are_disjoint(
        self, parts: z3.ArrayRef, chosen: z3.ArrayRef, limit: z3.ArithRef, least: z3.ArithRef
    ) -> Fact:
        """There are at most 1/b disjoint parts of chance at least b, where b is `least`."""
        size, x = z3.FreshInt("size"), self.outcome
        union = self._union(parts, chosen, size)

        def is_apart(j: z3.ArithRef) -> z3.BoolRef:
            meets = And(parts[j][x], some(j, lambda i: And(chosen[i], parts[i][x])))
            return self.always(Not(meets))

        large = every(size, lambda j: Implies(chosen[j], self.chance(parts[j]) >= least))
        apart = every(size, lambda j: Implies(chosen[j], is_apart(j)))
        by = self._growing(union, size, parts, chosen, -1, And(size >= 0, is_apart(size)))
        weighs = count(chosen, size) * least
        filled = induct(
            given(self.is_valid, large, apart, then=weighs <= self.chance(union(size))), size, by
        )
        goal = given(self.is_valid, size >= 0, large, apart, then=weighs <= 1)
        return substitute(prove(goal, [filled, self.within_range(union(size))]), (size, limit))

    def _union(self, parts: z3.ArrayRef, chosen: z3.ArrayRef, size: z3.ArithRef) -> Definition:
        x = self.outcome
        return tabulate("union", [size], x, some(size, lambda j: And(chosen[j], parts[j][x])))

    def _growing(
        self,
        union: Definition,
        size: z3.ArithRef,
        parts: z3.ArrayRef,
        chosen: z3.ArrayRef,
        sign: int,
        premise: z3.BoolRef,
    ) -> list[Fact]:
        """Bounds on the union's chance as it gains a part: from above, or from below at sign -1."""
        x, before, after = self.outcome, (sign, union(size)), (-sign, union(size + 1))
        by = [union.at(size, x), union.at(size + 1, x)]
        return [
            self.compare([(-sign, union(0))], by=[union.at(0, x)]),
            self.compare([before, (sign, parts[size]), after], premise, chosen[size], by=by),
            self.compare([before, after], size >= 0, Not(chosen[size]), by=by),
            count.at(chosen, 0),
            count.at(chosen, size + 1),
        ]


@dataclass(frozen=True)
class OneDraw(Space):
    """One draw from any distribution on 0, ..., n - 1. That is every finite probability space."""

    weight: z3.ArrayRef
    n: z3.ArithRef
    outcome = z3.Int("drawn")

    @property
    def is_valid(self) -> z3.BoolRef:
        return is_distribution(self.weight, self.n)

    def contains(self, outcome: z3.ExprRef) -> z3.BoolRef:
        return below(self.n, outcome)

    def chance(self, event: z3.ArrayRef) -> z3.ArithRef:
        return weight_of(self.weight, self.n, event)

    def linearity(self, terms: Combination) -> Fact:
        fact, events = _linearity(*(times for times, _ in terms))
        pairs = zip(events, (each for _, each in terms), strict=True)
        return substitute(fact, (weight, self.weight), (n, self.n), *pairs)

    def certainty(self) -> Fact:
        return distribution_at(self.weight, self.n, 0)


@cache
def _linearity(*multipliers: int) -> tuple[Fact, list[z3.ArrayRef]]:
    events = [z3.FreshConst(SET, "event") for _ in multipliers]
    terms, space = list(zip(multipliers, events, strict=True)), OneDraw(weight, n)
    premises = space.is_valid, space.always(indicators(terms, space.outcome) >= 0)
    unfolded = [weight_of.at(weight, size, each) for each in events for size in (0, k + 1)]
    claim = given(*premises, k <= n, then=OneDraw(weight, k).combined(terms) >= 0)
    partly = induct(claim, k, [*unfolded, distribution_at(weight, n, k)])
    goal = given(*premises, then=space.combined(terms) >= 0)
    return prove(goal, [partly.at(k=n), space.certainty()]), events
