"""People who came after a study was made, and whether they look like the study's own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from submetric.columns.spellings import category, spellings_of
from submetric.scores import as_columns
from submetric.study.people import People
from submetric.study.population import Population, ScoredPairs

_SAMPLE = 5_000  # people of each kind who are compared
_PAIRS = 50_000
_LEVEL = 0.01  # the chance of a false alarm, for all the columns together
_LEAST_SHIFT = 0.05  # with many people, a smaller one is noticed but does not matter


@dataclass(frozen=True)
class Newcomers:
    """`estimate` is the predicted share of unfair pairs among a newcomer's, with no guarantee.

    `differences` names the columns in which they differ from the study's people, and "the scores".
    """

    people: int
    estimate: float
    differences: tuple[str, ...]

    def cast_doubt(self, max_unfair: float) -> bool:
        return bool(self.differences) or self.estimate > max_unfair


def pairs_with_newcomers(everyone: Population, known: int, rng: np.random.Generator) -> ScoredPairs:
    """Random newcomers, each with anyone else. The first `known` people are the study's."""
    size = len(everyone.scores)
    first = rng.integers(known, size, size=_PAIRS)
    return everyone.pairs(first, (first + rng.integers(1, size, size=_PAIRS)) % size)


def differences(everyone: Population, known: int, rng: np.random.Generator) -> tuple[str, ...]:
    old, new = (part.T for part in np.split(as_columns(everyone.scores), [known]))
    in_scores = any(_differ(a, b, _LEVEL / len(old)) for a, b in zip(old, new, strict=True))
    return (*shifted_columns(everyone.people, known, rng), *["the scores"] * in_scores)


def shifted_columns(everyone: People, known: int, rng: np.random.Generator) -> list[str]:
    """The columns whose values are distributed otherwise after the first `known` people."""
    groups = np.arange(known), np.arange(known, len(everyone.ids))
    old, new = (rng.permutation(group)[:_SAMPLE] for group in groups)
    table, level = everyone.table([*old, *new]), _LEVEL / len(everyone.columns)
    ordered = {name: _ordered(table[name].tolist()) for name in everyone.columns}
    return [
        name
        for name, values in ordered.items()
        if len(new) and _differ(values[: len(old)], values[len(old) :], level)
    ]


def _ordered(cells: Sequence[str]) -> np.ndarray:
    """Numbers, with the missing ones first; or for categories, their ranks by frequency."""
    if spellings := spellings_of(cells):
        return np.nan_to_num([spellings[0].read(cell) for cell in cells], nan=-np.inf)
    cells = [category(cell) for cell in cells]
    ranks = {cell: rank for rank, (cell, _) in enumerate(Counter(sorted(cells)).most_common(50))}
    return np.array([ranks.get(cell, len(ranks)) for cell in cells])


def _differ(old: np.ndarray, new: np.ndarray, level: float) -> bool:
    """By Kolmogorov and Smirnov's test."""
    from scipy.stats import ks_2samp  # slow to load

    found = ks_2samp(old, new, method="asymp")
    return bool(found.pvalue < level and found.statistic > _LEAST_SHIFT)
