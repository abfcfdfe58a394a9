"""Groups with known metrics, and the unknown similarity across them."""

from collections.abc import Callable, Collection, Hashable
from itertools import combinations, permutations, product
from typing import TypeAlias, TypeVar

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Distance, Number, T, all_of
from submetric_spec.metrics import is_triangle

#: An element of a second group, whose features need not match the first's.
U = TypeVar("U", bound=Hashable)

#: sigma, for one ordered pair of groups. The smaller it is, the more alike the two are.
Across: TypeAlias = Callable[[T, U], Number]


def is_group_metric(metric: Distance[T], elements: Collection[T]) -> bool:
    """A pseudometric of any scale: distinct elements may be at distance 0, or beyond 1."""
    return (
        all_of(metric(u, u) == 0 for u in elements)
        & all_of(
            (metric(u, v) == metric(v, u)) & (metric(u, v) >= 0)
            for u, v in combinations(elements, 2)
        )
        & all_of(
            is_triangle(metric(u, v), metric(u, w), metric(v, w))
            for u, v, w in combinations(elements, 3)
        )
    )


def satisfies_m1(
    sigma: Across[T, U], first_metric: Distance[T], first: Collection[T], second: Collection[U]
) -> bool:
    """Moving within the first group changes sigma by no more than the distance moved.

    `sigma` takes two elements, without their groups' names. The comparison is exact. With floats,
    add a small tolerance to the metric, or rounding may reject a sigma that meets M1 with equality.

    >>> satisfies_m1(lambda x, y: 2 * x + y, lambda x, z: abs(x - z), [0, 1], [0, 1])
    False
    """
    return all_of(
        sigma(x, y) <= first_metric(x, z) + sigma(z, y)
        for (x, z), y in product(permutations(first, 2), second)
    )


def satisfies_m2(
    sigma: Across[T, U], second_metric: Distance[U], first: Collection[T], second: Collection[U]
) -> bool:
    """Moving within the second group changes sigma by no more than the distance moved.

    `sigma` and floats are as for `satisfies_m1`.

    >>> satisfies_m2(lambda x, y: 2 * x + y, lambda z, y: abs(z - y), [0, 1], [0, 1])
    True
    """
    return all_of(
        sigma(x, y) <= sigma(x, z) + second_metric(z, y)
        for (y, z), x in product(permutations(second, 2), first)
    )


def is_similarity(
    sigma: Across[T, U],
    first_metric: Distance[T],
    second_metric: Distance[U],
    first: Collection[T],
    second: Collection[U],
) -> bool:
    """Never negative, with properties M1 and M2."""
    return (
        all_of(sigma(x, y) >= 0 for x in first for y in second)
        & satisfies_m1(sigma, first_metric, first, second)
        & satisfies_m2(sigma, second_metric, first, second)
    )


DEF_MODEL = Claim(
    id="tsepenekas.def-model",
    section="1.1",
    later_number="Section 2",
    title="groups, M1 and M2",
    statement="Each of gamma groups has a distribution and a known metric d. Between two groups "
    "there is an unknown sigma >= 0, which an oracle gives one pair at a time. M1: sigma(x, y) <= "
    "d(x, z) + sigma(z, y). M2: sigma(x, y) <= sigma(x, z) + d'(z, y). Together these values need "
    "not make a metric space.",
    code=(
        "submetric.tsepenekas.groups.Group",
        "submetric.tsepenekas.oracles.Oracle",
        "submetric_spec.tsepenekas.groups.satisfies_m1",
        "submetric_spec.tsepenekas.groups.satisfies_m2",
    ),
    clauses=(
        Clause(
            "a_group_metric_has_any_scale",
            Subject.CODE,
            "is_group_metric accepts distances of 0 and above 1, and a triangle inequality that is "
            "tight. It rejects a violated triangle inequality, asymmetry, a negative distance, and "
            "a nonzero distance from an element to itself.",
        ),
        Clause(
            "each_property_binds_its_own_group",
            Subject.CODE,
            "M1 holds where sigma changes by exactly the distance moved in the first group, and "
            "fails where it changes by more, up or down. M2 does likewise in the second group.",
        ),
        Clause(
            "together_they_bound_any_move",
            Subject.MATHEMATICS,
            "M1 and M2 hold if and only if |sigma(x, y) - sigma(a, b)| <= d(x, a) + d'(y, b) for "
            "all x, a, y and b, where a = x and b = y are allowed.",
        ),
        Clause(
            "need_not_make_a_metric_space",
            Subject.MATHEMATICS,
            "A valid sigma can be 0 between different elements, can put two distant elements both "
            "near a third of another group, and can violate the triangle inequality across three "
            "groups.",
        ),
    ),
    note="The text asks that d be 0 only between equal elements. Nothing uses that, so we allow "
    "pseudometrics. It does not say whether sigma is the same in both orders of two groups, and "
    "counts a query for each. The code assumes that it is the same, unless given symmetric=False.",
)
