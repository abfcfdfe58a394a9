"""Theorems 16, 17, 19 and 26, Lemma 25 and the corollaries, from the premise on the learners."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

import z3
from z3 import And, Implies, Not

from submetric_checks.engines.kernel import Fact, generalise, prove
from submetric_checks.engines.kernel.logic import Value
from submetric_checks.ilvento.chance.behaviour import AtEachPair, Theorem
from submetric_checks.ilvento.chance.covering import (
    counted,
    keeps_the_reached,
    reached,
    surely_kept,
)
from submetric_checks.ilvento.chance.drawing import (
    DRAWN,
    dense,
    hits,
    hits_are_a_net,
    hits_are_likely,
    is_a_draw,
    is_the_count,
    m,
    someone_is_drawn,
)
from submetric_checks.ilvento.chance.learners import Learners, ThresholdLearners
from submetric_checks.ilvento.chance.setting import (
    ONE,
    PAIRS,
    a,
    b,
    c,
    chosen,
    delta,
    each_of,
    epsilon,
    far_pairs,
    gamma,
    is_a_population,
    is_net,
    kept_pairs,
    loses_at_most,
    metric,
    n,
    p,
    pair,
    r,
    weight,
)
from submetric_checks.ilvento.chance.training import Training, of_representatives
from submetric_checks.lemmas.balls import triangle
from submetric_checks.lemmas.counting import count
from submetric_checks.lemmas.draws import draws
from submetric_checks.lemmas.learners import RUNS, Goal, run
from submetric_checks.lemmas.means import markov, mean
from submetric_checks.lemmas.naming import Always, Table, table_of
from submetric_checks.lemmas.notation import below, given
from submetric_checks.lemmas.pairs import pair_of_individuals


def _in_range(learners: Learners) -> z3.BoolRef:
    budget = epsilon > 0, epsilon <= 1, delta > 0, delta <= 1
    return And(is_a_population(), learners.are_in_range(), *budget)


def _errs_less(errors: Table, goal: Goal, premise: z3.BoolRef, by: Sequence[Fact]) -> Fact:
    by = [*by, errors.fact, goal.errors.fact, pair_of_individuals(n, pair)]
    return PAIRS.compare([(1, goal.errors.term), (-1, errors.term)], premise, by=by)


@cache
def one_representative_is_learned(learners: ThresholdLearners) -> Theorem:
    """Theorem 16 and Lemma 25."""
    training, requires = learners.training(epsilon, delta), And(_in_range(learners), below(n, r))
    behaviour = AtEachPair(
        [run], requires, lambda h: Implies(Not(training.goal.wrong), learners.is_right(h))
    )
    errors = table_of(pair, Not(learners.is_right(behaviour.result)))
    success = table_of(run, PAIRS.chance(errors.term) <= epsilon)

    known = And(requires, behaviour.always.formula)
    by = [_errs_less(errors, training.goal, known, [behaviour.always.fact])]
    by = [training.goal.gives(success, known, by), training.fact]
    likely = RUNS.chance(success.term) >= 1 - delta
    return behaviour.theorem(requires, RUNS.is_valid, training.assumed, then=likely, by=by)


def _merging(
    learners: Learners, members: z3.ArrayRef, requires: z3.BoolRef, training: Training
) -> AtEachPair:
    def ensures(h: z3.ArithRef) -> z3.BoolRef:
        keeps_each_view = each_of(members, lambda r: loses_at_most(h, r, learners.loss))
        return Implies(Not(training.goal.wrong), And(keeps_each_view, Not(learners.is_error(h))))

    return AtEachPair(learners.outcomes, requires, ensures)


def _success(
    learners: Learners,
    behaviour: AtEachPair,
    goal: Goal,
    net: tuple[z3.ArrayRef, z3.ArrayRef, Value],
    fraction: Value,
    promised: z3.ArithRef,
) -> tuple[Table, Fact]:
    """The runs with few errors and enough kept, and that a net and the goal make them likely."""
    result, far = behaviour.result, far_pairs(net[2], fraction, learners.loss)
    errors, kept = table_of(pair, learners.is_error(result)), kept_pairs(result, far, fraction)
    errs_rarely = PAIRS.chance(errors.term) <= epsilon
    success = table_of(run, And(errs_rarely, PAIRS.chance(kept.term) >= promised - epsilon))

    known, by = And(behaviour.requires, behaviour.always.formula), [behaviour.always.fact]
    wrong = goal.errors
    by = [
        _errs_less(errors, goal, known, by),
        keeps_the_reached(
            result, net, fraction, learners.loss, wrong.term, known, [*by, wrong.fact]
        ),
    ]
    reaches = PAIRS.chance(reached(far.term, net[1])) >= promised
    return success, goal.gives(
        success, And(known, is_net(metric, n, *net), fraction < 1, reaches), by
    )


@cache
def given_representatives_are_learned(learners: Learners) -> Theorem:
    """Theorem 17 and its corollaries."""
    assumed, training = of_representatives(learners.training, chosen, epsilon, delta)
    requires, half = And(_in_range(learners), count(chosen, n) >= 1), Fraction(1, 2)
    behaviour, net = _merging(learners, chosen, requires, training), (chosen, chosen, 0)
    success, is_likely = _success(learners, behaviour, training.goal, net, half, p)
    weighs = PAIRS.chance(reached(far_pairs(0, half, learners.loss).term, chosen)) >= p

    by = [generalise(triangle(metric, n, r, r, r), r, patterns=[chosen[r]])]
    by = [prove(Implies(requires, is_net(metric, n, *net)), [*by, is_net.at(metric, n, *net)])]
    premises, likely = (requires, RUNS.is_valid, assumed, weighs), RUNS.chance(success.term)
    return behaviour.theorem(
        *premises, then=likely >= 1 - delta, by=[*by, is_likely, training.fact]
    )


@cache
def drawn_representatives_are_learned(learners: Learners) -> Theorem:
    """Theorems 7, 19 and 26 and their corollaries."""
    members, half = learners.representatives, learners.delta
    assumed, training = of_representatives(learners.training, members, epsilon, half)
    behaviour = _merging(learners, members, And(_in_range(learners), is_a_draw(half)), training)
    net, far = (members, dense(), 3 * gamma), far_pairs(3 * gamma, c, learners.loss)
    success, is_likely = _success(learners, behaviour, training.goal, net, c, surely_kept(p, a))
    after_any_draw = Always([draws], Implies(DRAWN.contains(draws), assumed))
    premises = And(
        *(_in_range(learners), RUNS.is_valid, after_any_draw.formula),
        *(gamma >= 0, c < 1, b > 0, b <= 1, is_the_count(half)),
        *(ONE.chance(dense()) >= a, PAIRS.chance(far.term) >= p),
    )
    chances = table_of(draws, RUNS.chance(success.term))

    known = And(premises, behaviour.always.formula)
    by = [is_likely, training.fact, after_any_draw.fact, someone_is_drawn(), hits_are_a_net()]
    by += [counted(far, dense(), a), RUNS.within_range(success.term), chances.fact]
    each = chances.term[draws] >= z3.If(hits()[draws], 1 - half, 0)
    each = prove(given(known, DRAWN.contains(draws), then=each), by, name="one draw")
    both = prove(given(delta <= 1, p >= 1 - half, then=(1 - half) * p >= 1 - delta))
    by = [
        generalise(each, draws, patterns=[chances.term[draws]]),
        markov(weight, n, m, chances.term, hits(), 1 - half),
        hits_are_likely(half),
        both.at(p=DRAWN.chance(hits())),
    ]
    return behaviour.theorem(premises, then=mean(DRAWN, chances.term) >= 1 - delta, by=by)
