"""Distributions on which the accuracy and query bounds are nearly attained.

Each is a tree: a path with sites on it, and at a site a crowd of leaves. sigma adds up how far each
of two elements is from the start of its path, so a wrong proxy costs all that M1 and M2 allow.
Lengths are multiples of a power of 2, so floats hold them exactly.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import TypeAlias

from numpy.random import Generator

from submetric.tsepenekas import Group, Oracle
from submetric.tsepenekas.groups import Groups, Member
from submetric_checks.engines.kit import Sample, Verdict
from submetric_spec.logic import Number
from submetric_spec.tsepenekas.goal import is_accurate
from submetric_spec.tsepenekas.rarity import is_rare

EPSILON = 0.25
MILLION = 10**6

#: In units of epsilon, a place on the path and the length of a leaf's stalk; then which leaf.
Element: TypeAlias = tuple[float, float, int]
Drawing: TypeAlias = Callable[..., Group[Element]]
Learn: TypeAlias = Callable[[Oracle, Groups], Oracle]
Failure: TypeAlias = Callable[[Number, Number, Number], Number]


def along_the_tree(u: Element, v: Element) -> float:
    return 0 if u == v else (abs(u[0] - v[0]) + u[1] + v[1]) * EPSILON


def heights(u: Member, v: Member) -> float:
    return float(u[1][0] + u[1][1] + v[1][0] + v[1][1]) * EPSILON


@dataclass(frozen=True)
class Site:
    """One element on the path, or `leaves` equally likely ones at the end of stalks."""

    place: float
    chance: Fraction
    stalk: float = 0
    leaves: int = 1


@dataclass(frozen=True)
class Tree:
    sites: Sequence[Site]

    @cached_property
    def _chances(self) -> list[float]:
        return [float(site.chance) for site in self.sites]

    def draw(self, rng: Generator, count: int) -> list[Element]:
        sites = (self.sites[i] for i in rng.choice(len(self.sites), count, p=self._chances))
        spots = rng.random(count).tolist()
        return [(s.place, s.stalk, int(at * s.leaves)) for s, at in zip(sites, spots, strict=True)]

    def rare_mass(self, delta: Fraction) -> Fraction:
        """A site's leaves are alike, so one is tested, and one more stands for the others."""
        chance: dict[Element, Number] = {}
        for site in self.sites:
            chance[site.place, site.stalk, 0] = one = site.chance / site.leaves
            chance[site.place, site.stalk, 1] = site.chance - one
        rare = partial(is_rare, along_the_tree, chance, epsilon=EPSILON, delta=delta)
        return sum((s.chance for s in self.sites if rare((s.place, s.stalk, 0))), Fraction(0))


@dataclass(frozen=True)
class World:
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
            name: drawing(partial(tree.draw, rng), along_the_tree, self.delta)
            for name, tree in (("A", self.first), ("B", self.second))
        }


def islands(count: int, spacing: int, rare: Fraction = Fraction(0)) -> Tree:
    """Equally likely elements far apart, and a rare mass on a million long stalks."""
    common = [Site(spacing * place, (1 - rare) / count) for place in range(count)]
    return Tree(common + ([Site(0, rare, stalk=spacing, leaves=MILLION)] if rare else []))


def barely_dense(count: int) -> World:
    """Missing a dense element is as likely as it can be. Two misses do not cancel."""
    description = f"groups of {count} equally likely elements, far apart"
    return World(islands(count, 100), islands(count, 1700), Fraction(1, count), description)


def partly_rare(p: Fraction, other_p: Fraction, delta: Fraction, common: int = 1) -> World:
    """Nearly every rare element gets a distant proxy."""
    description = f"rare masses {p} and {other_p}, each on a million distant elements"
    return World(islands(common, 100, p), islands(common, 1700, other_p), delta, description)


def broom(dilation: float, delta: Fraction = Fraction(1, 10)) -> World:
    """A leaf is epsilon from the handle's top, which is two radii from its foot. None is rare."""
    handle = [Site(at, Fraction(1, 10)) for at in sorted({0, dilation, 2 * dilation})]
    tree = Tree([*handle, Site(2 * dilation, 1 - Fraction(len(handle), 10), 1, MILLION)])
    length = f"a path of length {2 * dilation:g} epsilon" if dilation else "a hub"
    return World(tree, tree, delta, f"groups of {length} with a million leaves at distance epsilon")


def with_strays(world: World, p: Fraction, other_p: Fraction) -> World:
    """In each group, so much of the last site's mass moves to a million distant elements."""

    def strayed(tree: Tree, mass: Fraction) -> Tree:
        *kept, last = tree.sites
        strays = [Site(0, mass, stalk=100, leaves=MILLION)] if mass else []
        return Tree([*kept, replace(last, chance=last.chance - mass), *strays])

    first, second = strayed(world.first, p), strayed(world.second, other_p)
    return World(
        first, second, world.delta, f"{world.description}, and rare masses {p} and {other_p}"
    )


def accuracy_test(
    world: World, learn: Learn, drawing: Drawing, tolerance: Number, failure: Failure, runs: int
) -> Sample:
    """Draw the samples, learn, and draw one test pair, as in the theorems."""

    def experiment(rng: Generator) -> Verdict:
        learned = learn(heights, world.groups(drawing, rng))
        u, v = ("A", world.first.draw(rng, 1)[0]), ("B", world.second.draw(rng, 1)[0])
        estimate, truth = learned(u, v), heights(u, v)
        accurate = is_accurate(estimate, truth, tolerance)
        return Verdict(accurate, estimate=estimate, sigma=truth, tolerance=tolerance)

    bound = failure(world.delta, *world.rare_masses)
    return Sample(experiment, bound, world.domain, (runs, 4 * runs))
