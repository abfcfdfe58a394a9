"""Finite distributions over a pseudometric: stated ones, and symbolic ones for the explorer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from submetric import Pseudometric
from submetric_checks.engines.kit import Given
from submetric_checks.ilvento.instances.symbolic import any_pseudometric, letters
from submetric_spec.logic import Distance, Number

THREE_DISTRIBUTIONS = "under a uniform, an uneven and a partly weightless distribution"


@dataclass(frozen=True)
class Population:
    """A pseudometric with a weight for each individual. The weights need not add up to 1."""

    metric: Distance[str]
    weights: Mapping[str, int]

    @property
    def individuals(self) -> list[str]:
        return list(self.weights)

    @property
    def distribution(self) -> dict[str, Number]:
        total = sum(self.weights.values())
        return {u: Fraction(weight, total) for u, weight in self.weights.items()}


def on_a_line(positions: Sequence[Number | str], weights: Sequence[int]) -> Population:
    names = letters(len(positions))
    metric = Pseudometric.on_line({u: Fraction(at) for u, at in zip(names, positions, strict=True)})
    return Population(metric, dict(zip(names, weights, strict=True)))


def all_one_apart(weights: Sequence[int]) -> Population:
    names = [f"p{index}" for index in range(len(weights))]
    return Population(lambda u, v: int(u != v), dict(zip(names, weights, strict=True)))


def any_population(given: Given, size: int) -> Population:
    """Any pseudometric, with one of three lists of weights. Unknown weights would stall Z3."""
    everyone = letters(size)
    uniform, uneven = (1,) * size, tuple(range(size + 1, 1, -1))
    options = [uniform, uneven, (0, *uniform[1:])] if size > 1 else [uniform]
    weights = dict(zip(everyone, given.choice("weights", options), strict=True))
    return Population(any_pseudometric(given, everyone), weights)


def any_representatives(given: Given, individuals: Sequence[str], name: str = "R") -> Sequence[str]:
    """The first k individuals, for any k from 1 up."""
    return given.choice(name, [individuals[: count + 1] for count in range(len(individuals))])
