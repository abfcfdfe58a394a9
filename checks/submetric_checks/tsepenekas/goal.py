"""The PAC goal, and the exact probability of an error."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from math import nan

from submetric.tsepenekas import error_chance
from submetric_checks.engines.kit import Edit, Given, Mutant, Stated, Trials, Verdict, checks
from submetric_checks.tsepenekas.inputs import TINY, any_values, for_each_size, names
from submetric_spec.logic import Number, negation
from submetric_spec.tsepenekas.goal import DEF_PAC, is_accurate, meets_goal


@checks(
    DEF_PAC,
    Mutant("an error of epsilon counts", accurate=Edit("<= tolerance", "< tolerance")),
    Mutant("only too high counts", accurate=Edit("absolute(", "(")),
    Mutant("only too low counts", accurate=Edit("absolute(", "-(")),
    Mutant("the chance may be 101/100 of delta", meets=Edit("<= delta", "<= delta * 101 / 100")),
    Mutant("the chance must be below delta", meets=Edit("<= delta", "< delta")),
)
def both_limits_may_be_reached(
    accurate: Callable[..., bool] = is_accurate, meets: Callable[..., bool] = meets_goal
) -> Trials:
    epsilon, delta = Fraction(1, 3), Fraction(1, 10)
    true = {
        "epsilon too high": accurate(2 + epsilon, 2, epsilon),
        "epsilon too low": accurate(2 - epsilon, 2, epsilon),
        "a probability of delta": meets(delta, delta),
    }
    false = {
        "a little higher": accurate(2 + epsilon + TINY, 2, epsilon),
        "a little lower": accurate(2 - epsilon - TINY, 2, epsilon),
        "a probability just above delta": meets(delta + TINY, delta),
    }
    return [Stated(true, false)]


@checks(
    DEF_PAC,
    Mutant("counts an error of epsilon", weigh=Edit("<= epsilon", "< epsilon")),
    Mutant("counts only overestimates", weigh=Edit("absolute(", "(")),
    Mutant(
        "ignores the first group's weights",
        weigh=Edit("left[u] * right[v]", "right[v] / len(left)"),
    ),
    Mutant("ignores the second group's weights", weigh=Edit("* right[v]", "/ len(right)")),
    Mutant("lets NaN through", weigh=Edit("<= epsilon", "<= epsilon and estimate(u, v) >= 0")),
)
def weighs_the_pairs_that_are_off(weigh: Callable[..., Number] = error_chance) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        left = dict(zip(names(size), (3, 1, 0, 4, 2), strict=False))
        right, epsilon = {"y": 2, "z": 5}, given.nonnegative("epsilon")
        f, sigma = (any_values(given, list(left), "yz", name) for name in ("f", "sigma"))
        found = weigh(f, sigma, left, right, epsilon, weights=left | right)
        off = sum(
            negation(is_accurate(f(x, y), sigma(x, y), epsilon)) * left[x] * right[y]
            for x, y in product(left, right)
        )
        return Verdict(found * sum(left.values()) * sum(right.values()) == off, probability=found)

    domain = "every f, sigma and epsilon, on N and 2 elements of uneven weights"
    of_nan = weigh(lambda x, y: nan, lambda x, y: 0, [0], [0], 1)
    return [
        for_each_size(theorem, domain, (3, 5)),
        Stated({"NaN always counts as off": of_nan == 1}),
    ]
