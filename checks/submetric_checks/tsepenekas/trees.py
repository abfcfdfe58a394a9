"""Test instances on which the accuracy and query bounds are nearly attained.

Each group is a distribution on a tree: a path, with leaves attached at some of its points. The
metric is distance in the tree. sigma is the sum of the two elements' distances from the starts of
their paths, so a wrong proxy causes the largest error that M1 and M2 allow. Lengths are multiples
of a power of 2, so floats hold them exactly.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import TypeAlias

from numpy.random import Generator

from submetric.tsepenekas import Group
from submetric.tsepenekas.groups import Member
from submetric_checks.tsepenekas.inputs import Drawing
from submetric_spec.logic import Number
from submetric_spec.tsepenekas.rarity import is_rare

EPSILON = 0.25
MILLION = 10**6

#: A position on the path, the length of the edge to a leaf, both in epsilons, and the leaf's index.
Element: TypeAlias = tuple[float, float, int]


def tree_distance(u: Element, v: Element) -> float:
    return 0 if u == v else (abs(u[0] - v[0]) + u[1] + v[1]) * EPSILON


def sum_of_depths(u: Member, v: Member) -> float:
    return float(u[1][0] + u[1][1] + v[1][0] + v[1][1]) * EPSILON


@dataclass(frozen=True)
class Site:
    """One element on the path, or `leaves` equally likely ones, each on its own edge from there."""

    position: float
    mass: Fraction
    edge: float = 0
    leaves: int = 1


@dataclass(frozen=True)
class Tree:
    sites: Sequence[Site]

    @cached_property
    def _masses(self) -> list[float]:
        return [float(site.mass) for site in self.sites]

    def draw(self, rng: Generator, count: int) -> list[Element]:
        sites = (self.sites[i] for i in rng.choice(len(self.sites), count, p=self._masses))
        picks = rng.random(count).tolist()
        return [(s.position, s.edge, int(u * s.leaves)) for s, u in zip(sites, picks, strict=True)]

    def rare_mass(self, delta: Fraction) -> Fraction:
        """A site's leaves are alike, so we test one and lump the others' mass on a second."""
        probability: dict[Element, Number] = {}
        for site in self.sites:
            probability[site.position, site.edge, 0] = one = site.mass / site.leaves
            probability[site.position, site.edge, 1] = site.mass - one
        rare = partial(is_rare, tree_distance, probability, epsilon=EPSILON, delta=delta)
        return sum((s.mass for s in self.sites if rare((s.position, s.edge, 0))), Fraction(0))


@dataclass(frozen=True)
class Instance:
    """Two groups, and the delta that sets the number of samples."""

    first: Tree
    second: Tree
    delta: Fraction
    description: str

    @property
    def domain(self) -> str:
        return f"{self.description}, at delta = {self.delta}"

    @property
    def rare_masses(self) -> tuple[Fraction, Fraction]:
        return self.first.rare_mass(self.delta), self.second.rare_mass(self.delta)

    def groups(self, drawing: Drawing, rng: Generator) -> dict[str, Group[Element]]:
        return {
            name: drawing(partial(tree.draw, rng), tree_distance, self.delta)
            for name, tree in (("A", self.first), ("B", self.second))
        }


def _far_apart(count: int, spacing: int, rare: Fraction = Fraction(0)) -> Tree:
    """Equally likely elements far apart, and a rare mass spread over a million distant leaves."""
    common = [Site(spacing * index, (1 - rare) / count) for index in range(count)]
    return Tree(common + ([Site(0, rare, edge=spacing, leaves=MILLION)] if rare else []))


def barely_dense(count: int) -> Instance:
    """Each element has mass delta, the least that is dense, so the samples often miss it.

    The two groups are spaced differently, so that their errors do not cancel.
    """
    description = f"groups of {count} equally likely elements, far apart"
    return Instance(
        _far_apart(count, 100), _far_apart(count, 1700), Fraction(1, count), description
    )


def partly_rare(p: Fraction, other_p: Fraction, delta: Fraction, common: int = 1) -> Instance:
    """Nearly every rare element gets a distant proxy."""
    description = f"rare masses {p} and {other_p}, each on a million distant elements"
    return Instance(
        _far_apart(common, 100, p), _far_apart(common, 1700, other_p), delta, description
    )


def path_with_leaves(dilation: float, delta: Fraction = Fraction(1, 10)) -> Instance:
    """A path two clustering radii long, with a million leaves at distance epsilon from its end.

    No element is rare. At a dilation of 0, the path is a single point and the tree is a star.
    """
    path = [Site(at, Fraction(1, 10)) for at in sorted({0, dilation, 2 * dilation})]
    tree = Tree([*path, Site(2 * dilation, 1 - Fraction(len(path), 10), 1, MILLION)])
    length = f"a path of length {2 * dilation:g} epsilon" if dilation else "a hub"
    return Instance(
        tree, tree, delta, f"groups of {length} with a million leaves at distance epsilon"
    )


def with_rare_mass(instance: Instance, p: Fraction, other_p: Fraction) -> Instance:
    """In each group, that much of the last site's mass moves to a million distant leaves."""

    def moved(tree: Tree, mass: Fraction) -> Tree:
        *kept, last = tree.sites
        distant = [Site(0, mass, edge=100, leaves=MILLION)] if mass else []
        return Tree([*kept, replace(last, mass=last.mass - mass), *distant])

    description = f"{instance.description}, and rare masses {p} and {other_p}"
    return Instance(
        moved(instance.first, p), moved(instance.second, other_p), instance.delta, description
    )
