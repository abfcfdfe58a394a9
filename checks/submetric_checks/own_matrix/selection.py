"""Which algorithms a run on a matrix covers."""

from collections.abc import Collection

from submetric_checks.own_matrix import algorithms
from submetric_checks.own_matrix.errors import MatrixError, Remark
from submetric_checks.own_matrix.outcomes import AnyAlgorithm
from submetric_checks.own_matrix.relaxed import grouping, unambiguous

_RELAXED = (*grouping.ALGORITHMS, *unambiguous.ALGORITHMS)


def select_algorithms(
    claim_ids: Collection[str] | None, has_rater: bool, remark: Remark
) -> list[AnyAlgorithm]:
    """A rater is not exact, so only the relaxed algorithms can ask one."""
    possible: list[AnyAlgorithm] = [*(() if has_rater else algorithms.ALGORITHMS), *_RELAXED]
    chosen = [a for a in possible if claim_ids is None or a.claim.id in claim_ids]
    where = "with --answers" if has_rater else "on a matrix"
    if not chosen:
        raise MatrixError(
            f"none of those claims can be checked {where}. These can: "
            + ", ".join(algorithm.claim.id for algorithm in possible)
        )
    if left_out := sorted(set(claim_ids or ()) - {algorithm.claim.id for algorithm in chosen}):
        remark(f"Left out, since they cannot be checked {where}: {', '.join(left_out)}.")
    return chosen
