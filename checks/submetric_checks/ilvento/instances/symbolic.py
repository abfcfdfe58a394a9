"""The "for all" of a theorem: symbolic pseudometrics, tables, thresholds and budgets."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import combinations, pairwise, product
from string import ascii_lowercase
from typing import cast

from submetric.ilvento import Budget
from submetric_checks.engines.kit import Explore, Given, Trials, Verdict, without_forks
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
    thresholds = [0, *(given.real(f"t_{index}") for index in range(1, count))]
    given.assume(all_of(a < b for a, b in pairwise(thresholds)) & (thresholds[-1] <= 1))
    return thresholds


def any_three(given: Given) -> tuple[Distance[str], str, str, str]:
    """Any pseudometric, and any r, u and v of it, who need not be distinct."""
    metric = any_pseudometric(given, ["r", "u", "v"])
    return metric, "r", given.choice("u is", ["u", "r"]), given.choice("v is", ["v", "u", "r"])


def any_budget(given: Given, kind: Callable[[Number, Number], Budget] = Budget) -> Budget:
    epsilon, delta = given.unit("epsilon"), given.unit("delta")
    given.assume((epsilon > 0) & (delta > 0))
    return kind(epsilon, delta)


def any_count(given: Given, name: str) -> int:
    """Any real number from 1 up, which covers every whole one."""
    count = given.real(name)
    given.assume(count >= 1)
    return cast(int, count)


def unforked(distance: Distance[str]) -> Distance[str]:
    """The same distance, with each value as one solver term, so that reading it opens no path."""
    return cache(lambda u, v: without_forks(partial(distance, u, v)))


def on_the_pair(distance: Distance[str]) -> dict[tuple[str, str], Number]:
    """Its values at the four ordered pairs of u and v."""
    return {(u, v): unforked(distance)(u, v) for u, v in product(PAIR, PAIR)}


def explore(
    theorem: Callable[[Given, int], Verdict],
    domain: str,
    up_to: tuple[int, int],
    measure: str = "N",
) -> Trials:
    """`Explore` for a theorem that has its premises and its conclusion in one function."""
    return [Explore(lambda verdict: verdict, theorem, domain, up_to, measure)]
