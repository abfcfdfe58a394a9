"""The instances behind both lower bounds, ready to run any learner.

Within a group all distances are equal. Across groups, sigma is drawn for each pair independently
and uniformly from 0 to that distance, so an answer says nothing about any other pair.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from math import floor
from typing import TypeAlias

from numpy.random import Generator

from submetric._arguments import (
    exact_chance,
    is_at_least,
    require_function,
    require_method,
    require_nonnegative,
    whole_number,
)
from submetric.tsepenekas.groups import Group, Groups, Member
from submetric.tsepenekas.oracles import CachingOracle, Oracle
from submetric_spec.logic import Number, absolute
from submetric_spec.tsepenekas.hard_instances import blind_error

#: From an oracle and the sampled groups to an estimate, as `learn_from_samples` does.
Learner: TypeAlias = Callable[[Oracle, Groups], Oracle]


@dataclass(frozen=True)
class HardInstance:
    """Groups 0, 1, ... of elements 0, 1, ...; x has probability `chances[g][x]` in group g.

    `rare_instance` and `uniform_instance` make the paper's two.

    >>> instance = uniform_instance(delta=0.5, scale=3)
    >>> instance.chances[0], instance.metric(0, 1)
    ((Fraction(1, 2), Fraction(1, 2)), 3)
    """

    chances: Sequence[Sequence[Fraction]]
    scale: Number = 1

    def __post_init__(self) -> None:
        if not (is_at_least(self.scale, 0) and self.scale > 0):
            raise ValueError(f"scale must be a finite number above 0, not {self.scale!r}")
        if len(self.chances) < 2 or any(sum(row) != 1 or min(row) < 0 for row in self.chances):
            raise ValueError("chances must hold two or more rows of fractions that each sum to 1")

    def metric(self, x: int, z: int, /) -> Number:
        return 0 if x == z else self.scale

    def pairs(self) -> dict[tuple[Member, Member], Fraction]:
        """Each test pair's probability: pick two groups uniformly, and then draw from each."""
        group_pairs = list(combinations(enumerate(self.chances), 2))
        return {
            ((first, x), (second, y)): left[x] * right[y] / len(group_pairs)
            for (first, left), (second, right) in group_pairs
            for x, y in product(range(len(left)), range(len(right)))
        }


@dataclass(frozen=True)
class HardRun:
    """One run. `error` is the exact probability of a test pair that is off by over the tolerance.

    `unavoidable` is the expected error of the best guesses at the pairs that were not asked about.
    One lucky run can beat it, but no learner can on average.

    >>> from numpy.random import default_rng
    >>> from submetric.tsepenekas import learn_from_samples
    >>> run_learner(learn_from_samples, uniform_instance(0.5), 0.25, default_rng(0))
    HardRun(error=Fraction(0, 1), unavoidable=0.0, queries=4)
    """

    error: Fraction
    unavoidable: Number
    queries: int


def rare_instance(elements: int, *, mass: Number = 1, scale: Number = 1) -> HardInstance:
    """One element, against a group in which `elements` others share `mass` equally.

    Tsepenekas and Brugere, Theorem 2, where the mass is 1. Any rest goes to one more element.

    >>> [str(mass) for mass in rare_instance(2, mass=0.1).chances[1]]
    ['1/20', '1/20', '9/10']
    """
    count, share = whole_number("elements", elements), Fraction(exact_chance("mass", mass))
    rest = (1 - share,) if share < 1 else ()
    return HardInstance(((Fraction(1),), (share / count,) * count + rest), scale)


def uniform_instance(delta: Number, *, groups: int = 2, scale: Number = 1) -> HardInstance:
    """Groups of floor(1/delta) equally likely elements, so that none is rare.

    Tsepenekas and Brugere, Theorem 4, where there are two groups.

    >>> [len(row) for row in uniform_instance(0.3, groups=3).chances]
    [3, 3, 3]
    """
    size = floor(1 / exact_chance("delta", delta))
    return HardInstance(((Fraction(1, size),) * size,) * whole_number("groups", groups, 2), scale)


def run_learner(
    learner: Learner,
    instance: HardInstance,
    tolerance: Number,
    rng: Generator,
    *,
    samples: int | None = None,
) -> HardRun:
    """Draw a sigma and the samples, run `learner(oracle, groups)`, and judge it on every pair.

    Each group gives `samples` draws, and the oracle answers about those alone. With None, the
    learner gets every element, as in Theorem 4. Queries made while estimating count too.

    >>> from numpy.random import default_rng
    >>> def asks_nothing(oracle, groups):
    ...     return lambda u, v: 1 / 2
    >>> run = run_learner(asks_nothing, rare_instance(1000), 0.25, default_rng(0), samples=10)
    >>> run.queries, run.unavoidable, 0.4 < run.error < 0.6
    (0, 0.5, True)
    """
    require_function("learner", learner, "an oracle and the groups")
    require_method("instance", instance, "pairs", "use rare_instance or uniform_instance")
    require_nonnegative("tolerance", tolerance)
    require_method("rng", rng, "integers", "give a numpy.random.default_rng(seed)")
    groups = {
        name: Group(_draw(row, samples, rng), instance.metric)
        for name, row in enumerate(instance.chances)
    }
    mass = instance.pairs()
    values = (instance.scale * value for value in rng.random(len(mass)).tolist())
    sigma = dict(zip(mass, values, strict=True))
    oracle = CachingOracle(_about_samples(sigma, groups), groups, symmetric=True)
    estimate = learner(oracle, groups)
    require_function("what learner returns", estimate, "two (group name, element) pairs")
    wrong = [pair for pair in mass if not absolute(estimate(*pair) - sigma[pair]) <= tolerance]
    unasked = 1 - sum(mass[pair] for pair in oracle.answers)
    return HardRun(
        error=sum((mass[pair] for pair in wrong), Fraction(0)),
        unavoidable=unasked * blind_error(tolerance, instance.scale),
        queries=len(oracle.answers),
    )


def _draw(chances: Sequence[Fraction], samples: int | None, rng: Generator) -> Sequence[int]:
    if samples is None:
        return range(len(chances))
    count = whole_number("samples", samples)
    drawn: list[int] = rng.choice(len(chances), count, p=[1.0 * c for c in chances]).tolist()
    return drawn


def _about_samples(sigma: Mapping[tuple[Member, Member], Number], groups: Groups) -> Oracle:
    sampled = {(name, x) for name, group in groups.items() for x in group.samples}

    def oracle(u: Member, v: Member) -> Number:
        if not {u, v} <= sampled:
            raise ValueError(f"learner asked about {u!r} and {v!r}, which are not both samples")
        return sigma[u, v]

    return oracle
