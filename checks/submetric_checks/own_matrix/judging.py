"""The spec's predicates, applied to every pair of a matrix at once.

A *fault* is a sentence that names a witness against a clause, or None if the clause holds.
The *representatives' view* is the paper's D_R: the largest |D(r, u) - D(r, v)| over them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import cast

import numpy as np

from submetric_checks.own_matrix.matrix import TOLERANCE, Floats, Mask, Matrix, first_cell
from submetric_spec.ilvento import labelling, ordering, representatives, submetrics, underestimators

# The spec is typed for single numbers, but written with operators that arrays have too.
_overestimates_by_at_most = cast(Callable[..., Mask], submetrics.overestimates_by_at_most)
_contracts_by_at_most = cast(Callable[..., Mask], submetrics.contracts_by_at_most)
_keeps = cast(Callable[..., Mask], submetrics.keeps)
_is_rounded_by_at_most = cast(Callable[..., Mask], labelling.is_rounded_by_at_most)
_is_consistent = cast(Callable[..., Mask], underestimators.is_consistent_underestimator)
_representative_distance = cast(Callable[..., Floats], representatives.representative_distance)


@dataclass(frozen=True)
class Kept:
    """How much of each distance above 0 was kept. An overestimate counts as 100%, and no more."""

    pairs: int
    mean_share: float
    pairs_keeping_half: int


def distance_kept(matrix: Matrix, estimate: Floats) -> Kept:
    apart = np.triu(matrix.scaled > 0)
    learned, truth = estimate[apart], matrix.scaled[apart]
    return Kept(
        pairs=len(truth),
        mean_share=float(np.mean(np.minimum(learned, truth) / truth)),
        pairs_keeping_half=int(_keeps(learned * (1 + TOLERANCE), truth, 0.5).sum()),
    )


def overestimate_fault(matrix: Matrix, estimate: Floats, allowed: float) -> str | None:
    holds = _overestimates_by_at_most(estimate, matrix.scaled, allowed + TOLERANCE)
    return _witness(matrix, holds, estimate, "the matrix", matrix.scaled)


def contraction_fault(
    matrix: Matrix, estimate: Floats, chosen: Sequence[int], alpha: float
) -> str | None:
    """D_r(r, u) is D(r, u), so this covers the distances from each representative too."""
    view = _view(matrix, chosen)
    holds = _contracts_by_at_most(estimate, view, alpha + TOLERANCE)
    return _witness(matrix, holds, estimate, "the representatives' view", view)


def count_fault(kind: str, asked: int, bound: int) -> str | None:
    fault = f"one call asked {asked:,} {kind} questions, where the bound is {bound:,}"
    return fault if asked > bound else None


def view_error(
    matrix: Matrix, estimate: Floats, chosen: Sequence[int], allowed: float
) -> tuple[float, str | None]:
    """The most by which the estimate differs from D_R, and a witness if that is too much."""
    view = _view(matrix, chosen)
    errors = np.abs(estimate - view)
    holds = errors <= allowed + TOLERANCE
    return float(errors.max()), _witness(matrix, holds, estimate, "the representatives' view", view)


def label_fault(matrix: Matrix, labels: Floats, representative: int, alpha: float) -> str | None:
    truth, name = matrix.scaled[representative], matrix.quoted_name(representative)
    raised = truth + TOLERANCE
    rounded = _is_rounded_by_at_most(labels, raised, alpha + 2 * TOLERANCE)
    if fault := label_witness(matrix, rounded, labels, representative):
        return fault
    # The spec compares two individuals. Given a column and a row, it compares every pair at once.
    holds = _is_consistent(
        _column_and_row(labels),
        lambda _, u: _column_and_row(raised)[u],
        representative,
        alpha + TOLERANCE,
    )
    if holds.all():
        return None
    u, v = first_cell(~holds)
    return (
        f"{matrix.quoted_pair(u, v)} are labelled {labels[u]:.10g} and {labels[v]:.10g}, but are "
        f"{truth[u]:.10g} and {truth[v]:.10g} from {name}"
    )


def label_witness(matrix: Matrix, holds: Mask, labels: Floats, r: int) -> str | None:
    """A sentence about the first individual for whom `holds` is false, if there is one."""
    if holds.all():
        return None
    u = int(holds.argmin())
    return (
        f"{matrix.quoted_name(u)} is labelled {labels[u]:.10g}, but is "
        f"{matrix.scaled[r, u]:.10g} from {matrix.quoted_name(r)}"
    )


def ordering_fault(matrix: Matrix, order: Sequence[int], representative: int) -> str | None:
    """Judged with no tolerance, since ordering involves no arithmetic."""
    everyone, truth = range(matrix.size), matrix.scaled[representative].tolist()
    if ordering.is_consistent_ordering(order, lambda _, u: truth[u], representative, everyone):
        return None
    name = matrix.quoted_name(representative)
    if sorted(order) != list(everyone) or order[0] != representative:
        return f"the ordering from {name} does not start there and list everyone once"
    u, v = next((u, v) for u, v in pairwise(order) if truth[u] > truth[v])
    return f"{matrix.quoted_pair(u, v)} come in that order, but the second is closer to {name}"


def _column_and_row(values: Floats) -> dict[str, Floats]:
    return {"u": values[:, None], "v": values[None, :]}


def _view(matrix: Matrix, chosen: Sequence[int]) -> Floats:
    """D_R at every pair."""
    view = np.zeros_like(matrix.scaled)
    for r in chosen:
        from_r = _representative_distance(
            lambda r, u: _column_and_row(matrix.scaled[r])[u], r, "u", "v"
        )
        np.maximum(view, from_r, out=view)
    return view


def _witness(
    matrix: Matrix, holds: Mask, estimate: Floats, source: str, truth: Floats
) -> str | None:
    if holds.all():
        return None
    u, v = first_cell(~holds)
    return (
        f"{matrix.quoted_pair(u, v)} are learned as {estimate[u, v]:.10g} apart, where "
        f"{source} has {truth[u, v]:.10g}"
    )
