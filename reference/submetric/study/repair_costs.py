"""What a repair costs: in accuracy, and for each group of people."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from submetric.columns.spellings import category, spellings_of
from submetric.columns.unfair_share import Mask
from submetric.repair.accuracy import as_scores, auc, brier_skill, shrunk
from submetric.scores import Floats, gaps
from submetric.study.repairing import UNKNOWN, Repair

_STEPS = np.linspace(0, 1, 21)
_MOST_GROUPS = 12


class Standing(NamedTuple):
    """`unfair` is a share of pairs by the study's estimates. The others need outcomes."""

    unfair: float
    skill: float | None
    auc: float | None = None


def standing(repair: Repair, scores: Floats, with_auc: bool = False) -> Standing:
    pairs, outcomes = repair._pairs, repair._outcomes
    needed = repair.rule.needed(gaps(scores[pairs.first], scores[pairs.second]))
    unfair = float(np.mean(repair._distances < needed))
    if outcomes is None:
        return Standing(unfair, None)
    judged = scores[outcomes != UNKNOWN], outcomes[outcomes != UNKNOWN]
    return Standing(unfair, brier_skill(*judged), auc(*judged) if with_auc else None)


def trade_off(repair: Repair) -> tuple[list[Standing], list[Standing]]:
    """Two ways from the model to a constant: through the repair, and by plain shrinking."""

    def along(way: Iterable[Floats]) -> list[Standing]:
        return [standing(repair, scores) for scores in way]

    before, after = repair.before, repair.after
    towards = along(before + step * (after - before) for step in _STEPS)
    beyond, plain = (along(shrunk(start, 1 - step) for step in _STEPS) for start in (after, before))
    return towards + beyond, plain


class Group(NamedTuple):
    """Mean scores, the mean move, and the Brier scores before and after if there are outcomes."""

    name: str
    people: int
    before: Floats
    after: Floats
    move: float
    brier: tuple[float, float] | None


def groups(repair: Repair, cells: Sequence[str]) -> list[Group]:
    """How people fare, by their cells in one column."""
    moves = repair.moves
    return [
        Group(
            name,
            int(members.sum()),
            repair.before[members].mean(axis=0),
            repair.after[members].mean(axis=0),
            float(moves[members].mean()),
            _brier(repair, members),
        )
        for name, members in _split(cells)
        if members.any()
    ]


def _brier(repair: Repair, members: Mask) -> tuple[float, float] | None:
    if repair._outcomes is None or not (judged := members & (repair._outcomes != UNKNOWN)).any():
        return None
    right = as_scores(repair._outcomes[judged], repair.before)
    before, after = (np.square(s[judged] - right).sum() for s in (repair.before, repair.after))
    return float(before / judged.sum()), float(after / judged.sum())


def _split(cells: Sequence[str]) -> list[tuple[str, Mask]]:
    """Many numbers go by quartile, and the rarest of many categories go together."""
    counts = Counter(cells)
    if len(counts) > _MOST_GROUPS and (spellings := spellings_of(list(counts))):
        read = {cell: spellings[0].read(cell) for cell in counts}
        numbers, cell_of = np.array([read[c] for c in cells]), {n: c for c, n in read.items()}
        edges = np.unique(np.nanquantile(numbers, [0.25, 0.5, 0.75, 1], method="lower"))
        parts = [np.searchsorted(edges, numbers) == part for part in range(len(edges))]
        named = [(f"{cell_of[numbers[m].min()]} to {cell_of[numbers[m].max()]}", m) for m in parts]
        return [*named, ("(missing)", np.isnan(numbers))]
    kinds = {cell: category(cell) for cell, _ in counts.most_common()}
    usual = {kind: cell for cell, kind in reversed(kinds.items())}  # its most common spelling
    largest = Counter(map(kinds.__getitem__, cells)).most_common(_MOST_GROUPS)
    ranks = {kind: rank for rank, (kind, _) in enumerate(largest)}
    found = np.array([ranks.get(kinds[cell], -1) for cell in cells])
    named = [(usual[kind] or "(missing)", found == rank) for kind, rank in ranks.items()]
    return [*named, ("(all others)", found == -1)]
