"""Connectives that let one predicate serve fractions, floats, arrays and solver terms.

Python's `and`, `or`, `not`, `all` and `max` call `bool()`, which an array refuses, and which on a
solver term doubles the paths to explore. Predicates use `&`, `|` and the functions here instead.
"""

from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from functools import reduce
from operator import and_, or_
from typing import TypeAlias, TypeVar, cast

#: `Fraction` for ground truth and `float` for use. The engines pass solver terms instead.
Number: TypeAlias = Fraction | float

#: An individual: any hashable value.
T = TypeVar("T", bound=Hashable)

#: A number for each ordered pair of individuals: a metric, or a submetric of one.
Distance: TypeAlias = Callable[[T, T], Number]


def absolute(value: Number) -> Number:
    """`abs`, whose own type forgets that the result is a number."""
    return cast(Number, abs(value))


def all_of(conditions: Iterable[bool]) -> bool:
    return reduce(and_, conditions, True)


def any_of(conditions: Iterable[bool]) -> bool:
    return reduce(or_, conditions, False)


def negation(condition: bool) -> bool:
    return condition ^ True


def implies(premise: bool, conclusion: bool) -> bool:
    return negation(premise) | conclusion


def either(condition: bool, if_true: Number, if_false: Number) -> Number:
    """`if_true if condition else if_false` for finite numbers, computed without a branch.

    >>> either(1 < 2, 0.3, 1), either(2 < 1, 0.3, 1)
    (0.3, 1.0)
    """
    return if_true * condition + if_false * negation(condition)


def between(low: Number, value: Number, high: Number) -> bool:
    return (low <= value) & (value <= high)


def is_maximum(value: Number, among: Iterable[Number]) -> bool:
    candidates = list(among)
    return all_of(value >= c for c in candidates) & any_of(value == c for c in candidates)
