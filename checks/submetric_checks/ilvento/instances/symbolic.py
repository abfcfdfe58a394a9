"""The "for all" of a theorem: symbolic pseudometrics, tables and labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from string import ascii_lowercase

from submetric_checks.engines.kit import Given
from submetric_spec.logic import Distance, Number, all_of
from submetric_spec.metrics import is_pseudometric

#: A statement about each pair of a universe is proved on the members of one pair.
PAIR = ("u", "v")


def letters(size: int) -> list[str]:
    return list(ascii_lowercase[:size])


def any_pseudometric(given: Given, individuals: Sequence[str]) -> Distance[str]:
    table: dict[tuple[str, str], Number] = {(u, u): 0 for u in individuals}
    for u, v in combinations(individuals, 2):
        table[u, v] = table[v, u] = given.real(f"D({u}, {v})")

    def metric(u: str, v: str) -> Number:
        return table[u, v]

    given.assume(is_pseudometric(metric, individuals))
    return metric


def any_table(given: Given, name: str, individuals: Sequence[str] = PAIR) -> Distance[str]:
    """Any values in [0, 1]. They need not be symmetric, nor 0 on the diagonal."""
    table = {(u, v): given.unit(f"{name}({u}, {v})") for u, v in product(individuals, repeat=2)}
    return lambda u, v: table[u, v]


def any_thresholds(given: Given, count: int) -> Sequence[Number]:
    thresholds = [0, *(given.real(f"t_{place}") for place in range(1, count))]
    given.assume(all_of(a < b for a, b in pairwise(thresholds)) & (thresholds[-1] <= 1))
    return thresholds


def any_three(given: Given) -> tuple[Distance[str], str, str, str]:
    """Any pseudometric, and any r, u and v of it, who need not be distinct."""
    metric = any_pseudometric(given, ["r", "u", "v"])
    return metric, "r", given.choice("u is", ["u", "r"]), given.choice("v is", ["v", "u", "r"])


@dataclass(frozen=True)
class Estimate:
    """Two tables over the same individuals, and a number in [0, 1] to measure them against."""

    submetric: Distance[str]
    metric: Distance[str]
    individuals: Sequence[str]
    level: Number


def any_estimate(given: Given, size: int) -> Estimate:
    everyone = letters(size)
    submetric, metric = any_table(given, "D'", everyone), any_table(given, "D", everyone)
    return Estimate(submetric, metric, everyone, given.unit("level"))
