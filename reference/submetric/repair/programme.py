"""The linear programme of Dwork, Hardt, Pitassi, Reingold and Zemel (2012).

It finds the scores with the least loss whose gaps stay within given limits. Scores are a number for
each person, or a row of probabilities for the classes.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from submetric.scores import Floats, all_gaps, as_columns

#: The loss is the square of each change in a score at these changes, and straight between them.
#: If the model's scores are true chances, the square is what a change adds to the Brier score.
KNOTS = np.array([0, 0.02, 0.05, 0.1, 0.17, 0.26, 0.38, 0.55, 1])

#: The rounding of floats. No gap in a result exceeds its limit by more.
ROUNDING = 1e-12

_SOLVER_TOLERANCE = 1e-9
_RESERVE = 1e-8  # taken off each limit, so that the solver's tolerance stays within it
_NEW_EACH = 4  # constraints for each person, in each direction and round

#: Two people, and some classes. The first may have at most their limit more chance of those.
Constraint: TypeAlias = tuple[int, int, tuple[int, ...]]


class RepairError(RuntimeError):
    """The solver found no scores that are within their limits, so nothing was repaired."""


def fair_scores(
    scores: Floats,
    limits: Floats,
    *,
    each_class: bool = False,
    knots: Floats = KNOTS,
    on_round: Callable[[], object] = int,
) -> Floats:
    """The scores with the least `loss` in which no gap exceeds its entry in the matrix `limits`.

    A gap is the total variation, or with `each_class`, the largest gap in any one class. The limits
    must be symmetric and not negative, but need not keep the triangle inequality. Scores that are
    within them come back unchanged. Few constraints bind, so they are added as they are violated.

    >>> fair_scores(np.array([0.2, 0.6]), np.array([[0, 0.2], [0.2, 0]])).round(6)
    array([0.3, 0.5])
    """
    if _excess(scores, limits, each_class).max() <= ROUNDING:
        return scores.copy()
    tighter = np.maximum(limits - _RESERVE, 0)
    constraints: dict[Constraint, None] = {}
    found = scores
    while new := [c for c in _most_violated(found, tighter, each_class) if c not in constraints]:
        constraints |= dict.fromkeys(new)
        found = _solve(scores, tighter, list(constraints), knots)
        on_round()
    found = _made_exact(found, tighter)
    if not (excess := _excess(found, limits, each_class).max()) <= ROUNDING:  # NaN fails too
        raise RepairError(f"the solver left a gap {excess:.3g} above its limit")
    return found


def loss(before: Floats, after: Floats, knots: Floats = KNOTS) -> float:
    """With the knots 0 and 1 alone, it is the sum of the absolute changes."""
    return float(np.interp(np.abs(after - before), knots, knots**2).sum())


def _excess(scores: Floats, limits: Floats, each_class: bool) -> Floats:
    if not each_class:
        return all_gaps(scores, scores) - limits
    largest = np.zeros_like(limits)
    for column in as_columns(scores).T:
        np.maximum(largest, all_gaps(column, column), out=largest)
    return largest - limits


def _most_violated(scores: Floats, limits: Floats, each_class: bool) -> list[Constraint]:
    """Near pairs come first, since their constraints imply many of those between far ones."""
    columns, found = as_columns(scores), []
    for number, part in enumerate(columns.T if each_class else [scores]):
        apart = part[:, np.newaxis] - part if part.ndim == 1 else all_gaps(part, part)
        is_violated = apart - limits > 2 * _SOLVER_TOLERANCE
        chosen = _largest(np.where(is_violated, apart / (limits + 0.01), 0)) & is_violated
        for a, b in np.argwhere(chosen if part.ndim == 1 else np.triu(chosen)).tolist():
            likelier = [number] if part.ndim == 1 else np.flatnonzero(part[a] > part[b]).tolist()
            found.append((a, b, tuple(likelier)))
    return found


def _largest(values: Floats) -> NDArray[np.bool_]:
    """The few largest entries of each row and of each column."""
    chosen, count = np.zeros(values.shape, np.bool_), min(_NEW_EACH, len(values))
    for axis in (0, 1):
        first = np.argpartition(-values, count - 1, axis).take(range(count), axis)
        np.put_along_axis(chosen, first, True, axis)
    return chosen


def _solve(scores: Floats, limits: Floats, constraints: list[Constraint], knots: Floats) -> Floats:
    """The variables are the new scores, and then each one's rise and fall between two knots."""
    from scipy import sparse
    from scipy.optimize import linprog  # slow to load

    people, width = as_columns(scores).shape
    size, pieces = people * width, len(knots) - 1
    steps = 2 * pieces * size
    cost = np.r_[np.zeros(size), np.tile(np.repeat(knots[1:] + knots[:-1], size), 2)]
    most = np.r_[np.ones(size), np.tile(np.repeat(np.diff(knots), size), 2)]

    entries = [
        (sign, row, person * width + k)
        for row, (a, b, classes) in enumerate(constraints)
        for sign, person in ((1, a), (-1, b))
        for k in classes
    ]
    signs, *where = np.array(entries, np.int32).T
    gaps = sparse.coo_matrix((signs, tuple(where)), (len(constraints), size + steps))

    each = sparse.identity(size)
    equal, to = sparse.hstack([each] + [-each] * pieces + [each] * pieces), scores.ravel()
    if scores.ndim == 2:
        totals = sparse.kron(sparse.identity(people), np.ones((1, width)))
        equal = sparse.vstack([equal, sparse.hstack([totals, sparse.coo_matrix((people, steps))])])
        to = np.r_[to, np.ones(people)]

    result = linprog(
        cost,
        gaps,
        [limits[a, b] for a, b, _ in constraints],
        equal,
        to,
        np.c_[np.zeros_like(most), most],
        method="highs-ds",
        options={"presolve": False, "primal_feasibility_tolerance": _SOLVER_TOLERANCE},
    )
    if result.status != 0:
        raise RepairError(f"the solver failed: {result.message}")
    return np.asarray(result.x[:size].reshape(scores.shape))


def _made_exact(scores: Floats, limits: Floats) -> Floats:
    """A limit of 0 has no reserve, so the people that it joins get the very same scores."""
    from scipy.sparse.csgraph import connected_components

    _, groups = connected_components(limits == 0, directed=False)
    _, first = np.unique(groups, return_index=True)
    scores = scores[first[groups]].clip(0, 1)
    return scores if scores.ndim == 1 else np.asarray(scores / scores.sum(axis=1, keepdims=True))
