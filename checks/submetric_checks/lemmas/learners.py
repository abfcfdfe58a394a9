"""Learners that are probably approximately correct, and the union bound over several of them.

All that is random in their training is one draw, `run`, from any finite distribution. So nothing
here needs two learners to be independent.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import z3
from z3 import And, Implies, Not

from submetric_checks.engines.kernel import Fact, generalise, prove
from submetric_checks.lemmas.chance import OneDraw, Space
from submetric_checks.lemmas.counting import count
from submetric_checks.lemmas.naming import Always, Table, table_of
from submetric_checks.lemmas.notation import NUMBERS, below, given, some

run = z3.Int("run")


class _Runs(OneDraw):
    outcome = run


#: The ways in which training can go, and the chance of each.
RUNS = _Runs(z3.Const("odds", NUMBERS), z3.Int("ways"))


@dataclass(frozen=True)
class Goal:
    """With chance at most delta, the outcomes at which a learner is `wrong` weigh above epsilon.

    `wrong` is a formula about `run` and the outcome of `space`.
    """

    space: Space
    wrong: z3.BoolRef
    epsilon: z3.ArithRef
    delta: z3.ArithRef

    @property
    def errors(self) -> Table:
        return table_of(self.space.outcome, self.wrong)

    @property
    def is_accurate(self) -> z3.BoolRef:
        """In this run the errors weigh at most epsilon."""
        return self.space.chance(self.errors.term) <= self.epsilon

    @property
    def failure(self) -> Table:
        return table_of(run, Not(self.is_accurate))

    @property
    def is_met(self) -> z3.BoolRef:
        return RUNS.chance(self.failure.term) <= self.delta

    def gives(self, success: Table, premise: z3.BoolRef, by: Sequence[Fact]) -> Fact:
        """An event has chance at least 1 - delta, if the facts show it of each accurate run."""
        terms = [(1, self.failure.term), (-1, RUNS.anything), (1, success.term)]
        compared = RUNS.compare(terms, premise, by=[*by, self.failure.fact, success.fact])
        likely = RUNS.chance(success.term) >= 1 - self.delta
        goal = given(RUNS.is_valid, premise, self.is_met, then=likely)
        return prove(goal, [compared, RUNS.certainty()])

    def implies(self, other: "Goal", premise: z3.BoolRef, by: Sequence[Fact]) -> Fact:
        """Meeting this goal meets the other, if the facts show that of accuracy and of delta."""
        terms, unfolded = [(1, self.failure.term), (-1, other.failure.term)], other.failure.fact
        compared = RUNS.compare(terms, premise, by=[*by, self.failure.fact, unfolded])
        return prove(given(RUNS.is_valid, premise, self.is_met, then=other.is_met), [compared, *by])


@dataclass(frozen=True)
class Family:
    """A learner for each `index` that is below `limit` and in the set `chosen`."""

    goal: Goal
    index: z3.ArithRef
    chosen: z3.ArrayRef
    limit: z3.ArithRef

    @property
    def is_member(self) -> z3.BoolRef:
        return And(below(self.limit, self.index), self.chosen[self.index])

    def any_is(self, holds: z3.BoolRef) -> z3.BoolRef:
        """This formula about `index` holds for some member."""
        return z3.Exists([self.index], And(self.is_member, holds))

    def each_is(self, holds: z3.BoolRef) -> Always:
        return Always([self.index], Implies(self.is_member, holds))

    @property
    def together(self) -> Goal:
        """It is wrong where any member is. Its epsilon and its delta are the sums of theirs."""
        goal, size = self.goal, count(self.chosen, self.limit)
        return Goal(goal.space, self.any_is(goal.wrong), size * goal.epsilon, size * goal.delta)

    def union_bound(self, premise: z3.BoolRef, by: Sequence[Fact]) -> Fact:
        """The goal `together` is met, if the facts show that any one member's goal is."""
        goal, whole, space = self.goal, self.together, self.goal.space
        accurate = Not(self.any_is(goal.failure.term[run]))
        cases = generalise(goal.failure.fact, self.index, patterns=[self.chosen[self.index]])
        each = prove(given(accurate, self.is_member, then=goal.is_accurate), [cases])
        inner = self._bound(space, whole.errors, goal.errors, goal.epsilon, accurate, [each])
        assumed = And(premise, space.is_valid, self.limit >= 0)
        outer = self._bound(RUNS, whole.failure, goal.failure, goal.delta, assumed, by, [inner])
        return prove(given(RUNS.is_valid, assumed, then=whole.is_met), [outer])

    def _bound(
        self,
        space: Space,
        event: Table,
        part: Table,
        most: z3.ArithRef,
        premise: z3.BoolRef,
        is_small: Sequence[Fact],
        is_within: Sequence[Fact] | None = None,
    ) -> Fact:
        """The union bound. Without `is_within`, the event is by definition the parts' union."""
        index, x, parts = self.index, space.outcome, table_of(self.index, part.term)
        assumed, member = And(premise, space.is_valid), [self.chosen[index]]
        small = given(assumed, self.is_member, then=space.chance(parts.term[index]) <= most)
        by = [generalise(prove(small, [*is_small, parts.fact]), index, patterns=member)]
        entry = part.entry if is_within is None else part.term[x]
        same = prove(parts.term[index][x] == entry, [parts.fact, part.fact])
        blamed = some(self.limit, lambda j: And(self.chosen[j], parts.term[j][x]))
        within = prove(
            given(assumed, event.term[x], then=blamed),
            [generalise(same, index, patterns=member), event.fact, *(is_within or ())],
            name="that the event is within the union",
        )
        by += [generalise(within, x, patterns=[event.term[x]])]
        by += [space.union_bound(event.term, parts.term, self.chosen, self.limit, most)]
        bound = space.chance(event.term) <= count(self.chosen, self.limit) * most
        return prove(given(assumed, self.limit >= 0, then=bound), by, name="the union bound")
