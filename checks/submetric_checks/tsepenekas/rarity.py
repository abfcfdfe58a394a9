"""Rare elements and their mass."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from submetric.tsepenekas import rare_elements, rare_mass
from submetric_checks.engines.kit import Edit, Given, Mutant, Stated, Trials, Verdict, checks
from submetric_checks.tsepenekas.inputs import TINY, any_metric, for_each_size, gap, names
from submetric_spec.logic import Number, all_of
from submetric_spec.tsepenekas.rarity import DEF_RARE, is_rare

Finder = Callable[..., Mapping[Any, Fraction]]

_OPEN_BALL, _AT_DELTA = Edit("<= epsilon", "< epsilon"), Edit("< delta", "<= delta")
_IN_THE_CODE = (
    Mutant("rare_elements has an open ball", find=_OPEN_BALL),
    Mutant("rare_elements takes a chance of delta for rare", find=_AT_DELTA),
    Mutant(
        "rare_elements has a ball 1/100 wider", find=Edit("<= epsilon", "<= epsilon * 101 / 100")
    ),
    Mutant("rare_elements stops at 99/100 of delta", find=Edit("< delta", "< delta * 99 / 100")),
    Mutant("leaves the element itself out", find=Edit("if metric", "if z != x and metric")),
)


@checks(
    DEF_RARE,
    Mutant("the ball is open", rare=_OPEN_BALL),
    Mutant("a chance of delta is rare", rare=_AT_DELTA),
    Mutant("adds up floats", find=Edit("exact_distribution(individuals, weights)", "weights")),
    *_IN_THE_CODE,
)
def the_ball_is_closed_and_the_chance_strict(
    rare: Callable[..., bool] = is_rare, find: Finder = rare_elements
) -> Trials:
    probability = {9: Fraction(1, 5), 0: Fraction(1, 10), 2: Fraction(7, 10)}
    floats = {x: float(value) for x, value in probability.items()}  # 0.1 + 0.7 < 0.8

    def verdicts(epsilon: Number, delta: Number) -> list[bool]:
        found = find(gap, probability, epsilon, delta, weights=probability)
        return [rare(gap, probability, 0, epsilon, delta), 0 in found]

    ball = Fraction(4, 5)
    true = {
        "rare, with its neighbour just beyond epsilon": all(verdicts(2 - TINY, ball)),
        "rare, with a ball just below delta": all(verdicts(2, ball + TINY)),
    }
    false = {
        "rare, with a ball of delta and its neighbour at epsilon": any(verdicts(2, ball)),
        "rare, with 0.1 and 0.7 against 0.8": 0 in find(gap, floats, 2, 0.8, weights=floats),
    }
    return [Stated(true, false)]


@checks(
    DEF_RARE,
    *_IN_THE_CODE,
    Mutant("rare_mass drops the weights", weigh=Edit("weights=weights", "weights=None")),
)
def finds_the_rare_elements_and_their_mass(
    find: Finder = rare_elements, weigh: Callable[..., Number] = rare_mass
) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        weights = dict(zip(names(size), (3, 1, 2, 0, 5), strict=False))
        probability = {x: Fraction(weight, sum(weights.values())) for x, weight in weights.items()}
        metric, epsilon = any_metric(given, list(weights)), given.nonnegative("epsilon")
        delta = given.unit("delta")
        given.assume(delta > 0)
        found = find(metric, probability, epsilon, delta, weights=weights)
        mass = weigh(metric, probability, epsilon, delta, weights=weights)
        right = all_of(
            is_rare(metric, probability, x, epsilon, delta) == (x in found) for x in weights
        )
        weighed = found == {x: probability[x] for x in found} and mass == sum(found.values())
        return Verdict(right & weighed, rare=list(found), mass=mass)

    return [for_each_size(theorem, "every metric, epsilon and delta, with uneven weights", (4, 5))]
