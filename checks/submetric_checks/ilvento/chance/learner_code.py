"""The code of the learners, joined to their theorems."""

from collections.abc import Callable
from functools import cache, partial

import z3
from z3 import And

from submetric.ilvento import Budget
from submetric_checks.engines.kernel.python.values import Map, Record
from submetric_checks.engines.kit import (
    INDIVIDUAL,
    REAL,
    Code,
    Exactly,
    Function,
    Guarantee,
    MapOf,
    Object,
    View,
)
from submetric_checks.ilvento.chance import of_learners
from submetric_checks.ilvento.chance.arguments import (
    BUDGET,
    CALLS,
    DRAW,
    REPRESENTATIVES,
    about_distances,
    about_the_draws,
    are_listed,
    counting,
)
from submetric_checks.ilvento.chance.behaviour import Theorem, guarantee, number
from submetric_checks.ilvento.chance.learners import AnyLearners, Learners
from submetric_checks.ilvento.chance.setting import ANY_POPULATION, alpha, b, epsilon
from submetric_checks.ilvento.chance.training import representative_share
from submetric_spec.logic import Distance, Number

A_BUDGET = Object(Budget, epsilon=REAL, delta=REAL)


@cache
def at_a_pair(run: Callable[..., Distance[str]]) -> Callable[..., Number]:
    def result(e: object, draw: object, learner: object, u: str, v: str) -> Number:
        return run(e, draw, learner)(u, v)

    return result


def is_share(budget: View | Record, share: tuple[z3.ArithRef, z3.ArithRef]) -> z3.BoolRef:
    return And(budget.epsilon == share[0], budget.delta == share[1])


def theorem_of(learners: Learners) -> Theorem:
    if learners.is_drawn:
        return of_learners.drawn_representatives_are_learned(learners)
    return of_learners.given_representatives_are_learned(learners)


@cache
def _any_learners(learners: AnyLearners) -> Code:
    members = learners.representatives
    share = representative_share(members, epsilon, learners.delta)
    learn = Function(
        [REAL, INDIVIDUAL, A_BUDGET],
        MapOf(INDIVIDUAL, INDIVIDUAL, REAL),
        lambda _, bound, r, budget: Map(lambda x, y: learners.guess(*map(number, (r, x, y)))),
        lambda _, bound, r, budget: is_share(budget, share),
        cost=None,
    )
    given = Object(
        representatives=REPRESENTATIVES, b=Exactly(b), budget=BUDGET, alpha=Exactly(alpha)
    )
    return theorem_of(learners).behaviour.code(
        {"e": given, "draw": DRAW, "learner": Object(learn_distance=learn)},
        True if learners.is_drawn else are_listed(),
        calls=CALLS | {"distinct": counting(members)},
        lemmas=lambda _: [*about_distances(), *about_the_draws() * learners.is_drawn],
    )


def with_any_learners(run: Callable[..., object], is_drawn: bool, subtracts: bool) -> Guarantee:
    learners = AnyLearners(is_drawn=is_drawn, subtracts=subtracts)
    code, theorem = partial(_any_learners, learners), partial(theorem_of, learners)
    covers = f"{ANY_POPULATION}, and any learners that meet the premise"
    return guarantee(at_a_pair(run), code, theorem, covers)
