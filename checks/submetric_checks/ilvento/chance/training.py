"""From what is assumed of each learner to how rarely any of them errs at a random pair."""

from collections.abc import Callable
from dataclasses import dataclass

import z3
from z3 import And, Implies, Or, ToReal

from submetric_checks.engines.kernel import Fact, prove
from submetric_checks.ilvento.chance.setting import ONE, PAIRS, i, n, pair, r, u, v, weight
from submetric_checks.lemmas.counting import count, count_is_within_range
from submetric_checks.lemmas.learners import RUNS, Family, Goal
from submetric_checks.lemmas.naming import Table, table_of
from submetric_checks.lemmas.notation import given, lemma
from submetric_checks.lemmas.pairs import chance_of_touching, touching

#: The number of thresholds.
size = z3.Int("size")
whole, part, parts = z3.Reals("whole part parts")


@dataclass(frozen=True)
class Training:
    """`fact` says that, in any population, the goal about pairs is met if `assumed` holds."""

    assumed: z3.BoolRef
    goal: Goal
    fact: Fact


#: The training of the representative r, from its epsilon and delta.
Trainer = Callable[[z3.ArithRef, z3.ArithRef], Training]


def _training(assumed: z3.BoolRef, goal: Goal, by: list[Fact]) -> Training:
    ranges = ONE.is_valid, RUNS.is_valid, goal.epsilon > 0, goal.delta > 0
    return Training(assumed, goal, prove(given(*ranges, assumed, then=goal.is_met), by))


@lemma(whole, part, parts)
def _shares() -> Fact:
    """Each equal share of a whole is above 0, and some of them add up to no more than it."""
    share = whole / parts
    return prove(
        given(whole > 0, parts >= 1, part <= parts, then=And(share > 0, part * share <= whole))
    )


def of_any_learner(wrong: z3.BoolRef, epsilon: z3.ArithRef, delta: z3.ArithRef) -> Training:
    """The goal itself is assumed, as in Corollary 17.1."""
    goal = Goal(PAIRS, wrong, epsilon, delta)
    return _training(goal.is_met, goal, [])


def threshold_share(epsilon: z3.ArithRef, delta: z3.ArithRef) -> tuple[z3.ArithRef, z3.ArithRef]:
    return epsilon / ToReal(2 * size), delta / ToReal(size)


def above_0() -> Table:
    """The indices of the thresholds that have a learner."""
    return table_of(i, i >= 1)


def of_thresholds(
    is_wrong: Callable[[z3.ArithRef], z3.BoolRef], epsilon: z3.ArithRef, delta: z3.ArithRef
) -> Training:
    """Each threshold's learner meets its share. `is_wrong` says where that of threshold i errs."""
    trained, x = above_0(), ONE.outcome
    family = Family(Goal(ONE, is_wrong(x), *threshold_share(epsilon, delta)), i, trained.term, size)
    assumption, together = family.each_is(family.goal.is_met), family.together
    goal = Goal(PAIRS, Or([family.any_is(is_wrong(y)) for y in (u, v)]), epsilon, delta)

    errors, learners = together.errors, ToReal(count(trained.term, size))
    terms = [(1, touching(errors.term)), (-1, goal.errors.term)]
    by = [errors.at(u), errors.at(v), touching.at(errors.term, pair), goal.errors.fact]
    doubles = prove(1 - (1 - whole) * (1 - whole) <= 2 * whole).at(whole=ONE.chance(errors.term))
    by = [PAIRS.compare(terms, by=by), chance_of_touching(weight, n, errors.term), doubles]
    twice = prove(
        Implies(ONE.is_valid, PAIRS.chance(goal.errors.term) <= 2 * ONE.chance(errors.term)), by
    )
    premise = And(ONE.is_valid, size >= 1, epsilon > 0, delta > 0)
    by = [
        count_is_within_range(trained.term, size),
        _shares(epsilon, 2 * learners, ToReal(2 * size)),
        _shares(delta, learners, ToReal(size)),
    ]
    fit = prove(Implies(premise, And(2 * together.epsilon <= epsilon, together.delta <= delta)), by)
    by = [
        family.union_bound(assumption.formula, [assumption.fact]),
        together.implies(goal, premise, [twice, fit]),
    ]
    return _training(And(size >= 1, assumption.formula), goal, by)


def representative_share(
    chosen: z3.ArrayRef, epsilon: z3.ArithRef, delta: z3.ArithRef
) -> tuple[z3.ArithRef, z3.ArithRef]:
    learners = ToReal(count(chosen, n))
    return epsilon / learners, delta / learners


def of_representatives(
    trainer: Trainer, chosen: z3.ArrayRef, epsilon: z3.ArithRef, delta: z3.ArithRef
) -> tuple[z3.BoolRef, Training]:
    """What is assumed of each representative, and the training of them all, if there are any."""
    each, learners = trainer(*representative_share(chosen, epsilon, delta)), count(chosen, n)
    family = Family(each.goal, r, chosen, n)
    assumption, together = family.each_is(each.assumed), family.together
    goal = Goal(PAIRS, together.wrong, epsilon, delta)
    premise = And(ONE.is_valid, RUNS.is_valid, learners >= 1, epsilon > 0, delta > 0)
    shares = [_shares(total, ToReal(learners), ToReal(learners)) for total in (epsilon, delta)]
    by = [
        family.union_bound(And(premise, assumption.formula), [assumption.fact, each.fact, *shares]),
        together.implies(goal, premise, shares),
        ONE.certainty(),
    ]
    return assumption.formula, _training(And(learners >= 1, assumption.formula), goal, by)
