"""Every deterministic learner, on an instance whose sigma takes a few equally likely values.

We call those values levels. A learner is a decision tree. At an inner node it asks about a pair,
and branches on the answer. At a leaf it makes a guess for every pair. Nothing here assumes that the
answers are independent, or that any guess is good.
"""

from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from itertools import product
from math import lcm
from typing import TypeAlias, TypeVar

from submetric_spec.tsepenekas.goal import is_accurate

Pair = TypeVar("Pair")

#: Given the errors of all subtrees, those of the subtrees from which to build larger trees.
Keep: TypeAlias = Callable[[list[int]], list[int]]

#: A number of levels, and a tolerance t at which a guess covers at most a fraction 2t of them.
TWO_LEVELS = (2, Fraction(1, 4))
LEVELS = (TWO_LEVELS, (3, Fraction(1, 6)), (3, Fraction(1, 3)))


def every_tree(errors: list[int]) -> list[int]:
    return errors


def the_best_subtree(errors: list[int]) -> list[int]:
    """Errors add up over branches, so a best tree is made of best subtrees."""
    return [min(errors)]


def least_error(
    probability: Mapping[Pair, Fraction],
    askable: Collection[Pair],
    budget: int,
    levels: tuple[int, Fraction],
    keep: Keep,
) -> Fraction:
    """The least probability of an error, over every sigma on the levels and every test pair.

    >>> least_error({"p": Fraction(1, 4), "q": Fraction(3, 4)}, "pq", 1, TWO_LEVELS, every_tree)
    Fraction(1, 8)
    """
    count, tolerance = levels
    values = [Fraction(level, count - 1) for level in range(count)]
    # Any other guess is within the tolerance of no more levels than one of these.
    misses = [[not is_accurate(low + tolerance, v, tolerance) for v in values] for low in values]
    whole = lcm(*(share.denominator for share in probability.values()))
    weights = [int(share * whole) for share in probability.values()]

    def errors(sigmas: list[tuple[int, ...]], unasked: list[int], left: int) -> list[int]:
        guesses = (
            keep([weight * sum(miss[sigma[pair]] for sigma in sigmas) for miss in misses])
            for pair, weight in enumerate(weights)
        )
        found = list(map(sum, product(*guesses)))
        for pair in unasked if left else ():
            others = [other for other in unasked if other != pair]
            branches = (
                errors([sigma for sigma in sigmas if sigma[pair] == answer], others, left - 1)
                for answer in range(count)
            )
            found += map(sum, product(*branches))
        return keep(found)

    sigmas = list(product(range(count), repeat=len(probability)))
    allowed = [index for index, pair in enumerate(probability) if pair in askable]
    return Fraction(min(errors(sigmas, allowed, budget)), whole * len(sigmas))
