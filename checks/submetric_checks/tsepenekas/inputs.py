"""The "for all" of a theorem: symbolic metrics of any scale, similarities and distributions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, product
from typing import Any, TypeAlias

from submetric.tsepenekas import Group, LearnedSimilarity, Oracle
from submetric.tsepenekas.groups import Member
from submetric_checks.engines.kit import Explore, Given, Verdict
from submetric_spec.logic import Distance, Number, absolute, all_of
from submetric_spec.tsepenekas.groups import Across, is_group_metric, is_similarity

#: A checker's arguments: a learner, `draw_group`, or a formula or predicate of the spec.
Learning: TypeAlias = Callable[..., LearnedSimilarity]
Drawing: TypeAlias = Callable[..., Group[Any]]
Formula: TypeAlias = Callable[..., Number]
Predicate: TypeAlias = Callable[..., bool]

#: A factor just below 1, and an amount by which to step just past a boundary.
NEARLY, TINY = Fraction(99, 100), Fraction(1, 10**30)


def gap(u: Number, v: Number) -> Number:
    return absolute(u - v)


def names(count: int) -> list[str]:
    """Names of elements. They are out of order, so that code which sorts its samples is caught."""
    return list("cafbedgh"[:count])


def any_metric(given: Given, elements: Sequence[str], name: str = "d") -> Distance[str]:
    apart = {frozenset(pair): given.real(_at(name, pair)) for pair in combinations(elements, 2)}

    def metric(u: str, v: str) -> Number:
        return 0 if u == v else apart[frozenset((u, v))]

    given.assume(is_group_metric(metric, elements))
    return metric


def any_group(given: Given, size: int) -> Group[str]:
    return Group(names(size), any_metric(given, names(size)))


def any_values(
    given: Given, first: Sequence[str], second: Sequence[str], name: str = "sigma"
) -> Across[str, str]:
    """Any values that are not negative."""
    table = {pair: given.real(_at(name, pair)) for pair in product(first, second)}
    given.assume(all_of(value >= 0 for value in table.values()))
    return lambda x, y: table[x, y]


def _at(name: str, pair: tuple[str, str]) -> str:
    return f"{name}({pair[0]}, {pair[1]})"


def any_distribution(given: Given, size: int) -> tuple[Distance[str], dict[str, Number], list[str]]:
    """A metric, each element's probability, and a subset of the elements that is not empty.

    The probabilities add up to at most 1, since a group may have further elements.
    """
    elements = names(size)
    metric = any_metric(given, elements)
    probability = {u: given.unit(f"probability of {u}") for u in elements}
    given.assume(sum(probability.values()) <= 1)
    return metric, probability, elements[: given.choice("subset size", range(1, size + 1))]


@dataclass(frozen=True)
class TwoGroups:
    """Two metrics, and a sigma between them with properties M1 and M2."""

    d: Distance[str]
    other_d: Distance[str]
    sigma: Across[str, str]

    def oracle(self, u: Member, v: Member) -> Number:
        return self.sigma(u[1], v[1])

    def groups(self, first: Sequence[str], second: Sequence[str]) -> dict[str, Group[str]]:
        return {"A": Group(first, self.d), "B": Group(second, self.other_d)}


def any_two_groups(given: Given, first: Sequence[str], second: Sequence[str]) -> TwoGroups:
    d, other_d = any_metric(given, first), any_metric(given, second, "d'")
    sigma = any_values(given, first, second)
    given.assume(is_similarity(sigma, d, other_d, first, second))
    return TwoGroups(d, other_d, sigma)


def any_three_groups(given: Given, sizes: Sequence[int]) -> tuple[dict[str, Group[str]], Oracle]:
    """Each also has an unsampled x. All use the same names, so a mix-up gives a wrong value."""
    elements = {name: [*names(size), "x"] for name, size in zip("BCA", sizes, strict=True)}
    groups = {
        name: Group(of_it[:-1], any_metric(given, of_it, f"d_{name}"))
        for name, of_it in elements.items()
    }
    tables = {
        (g, h): any_values(given, elements[g], elements[h], f"sigma_{g}{h}")
        for g, h in product(groups, repeat=2)
        if g != h
    }
    return groups, lambda u, v: tables[str(u[0]), str(v[0])](u[1], v[1])


def in_order(groups: Mapping[str, object], u: Member, v: Member) -> tuple[Member, Member]:
    """The order in which a symmetric oracle is asked."""
    order = list(groups)
    return (u, v) if order.index(str(u[0])) < order.index(str(v[0])) else (v, u)


@dataclass
class AnyOrder:
    """Picks any unassigned sample, and remembers what it was offered and what it picked."""

    given: Given
    offered: list[Sequence[str]] = field(default_factory=list)
    picked: list[str] = field(default_factory=list)

    def __call__(self, unassigned: Sequence[str]) -> str:
        self.offered.append(unassigned)
        self.picked.append(self.given.choice(f"pick {len(self.picked) + 1}", unassigned))
        return self.picked[-1]


@dataclass
class Recorder:
    """An oracle that lists its queries, so that a checker does its own counting."""

    asked: list[tuple[Member, Member]] = field(default_factory=list)

    def __call__(self, u: Member, v: Member) -> Number:
        self.asked.append((u, v))
        return len(self.asked) - 1  # the first answer is 0, which a cache must keep too


def for_each_size(
    theorem: Callable[[Given, int], Verdict], domain: str, up_to: tuple[int, int]
) -> Explore[Verdict]:
    """Explore a theorem that draws its own inputs and states its own premises."""
    return Explore(lambda verdict: verdict, theorem, domain, up_to)
