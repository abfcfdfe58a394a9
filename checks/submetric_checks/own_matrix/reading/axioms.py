"""What a table must satisfy to be distances at all. The triangle inequality is not among it."""

import numpy as np

from submetric_checks.own_matrix.errors import MatrixError
from submetric_checks.own_matrix.matrix import TOLERANCE, Matrix, Remark, first_cell, largest_cell
from submetric_checks.own_matrix.reading.table import Table

#: The two directions of a pair may differ by this share of the largest distance.
ASYMMETRY = 1e-6


def require_distances(table: Table, remark: Remark, may_be_zero: bool) -> Matrix:
    """Refuse the table with every kind of fault that it has, or clear it of rounding noise."""
    values = table.values
    if np.isinf(values).any():
        raise MatrixError(f"{table.entry(*first_cell(np.isinf(values)))}; distances must be finite")
    largest = float(np.abs(values).max())
    if largest == 0 and not may_be_zero:
        raise MatrixError("every distance is 0, so there is nothing to scale or to learn")
    negative = values < -TOLERANCE * largest
    if negative.any():
        raise MatrixError(f"{table.entry(*first_cell(negative))}; distances cannot be negative")
    faults = [f for f in (_asymmetry(table, largest), _diagonal(table, largest)) if f]
    if faults:
        raise MatrixError("\nAlso, ".join(faults))
    return _without_noise(table, remark)


def _asymmetry(table: Table, largest: float) -> str | None:
    gaps = np.abs(table.values - table.values.T)
    count = np.count_nonzero(gaps > ASYMMETRY * largest) // 2
    if count == 0:
        return None
    i, j = largest_cell(gaps)
    size = len(gaps)
    return (
        f"the matrix is not symmetric: {table.entry(i, j)}, but {table.entry(j, i)}. The two "
        f"directions differ for {count:,} of the {size * (size - 1) // 2:,} pairs, and most for "
        "this one. Correct them, or average the two directions."
    )


def _diagonal(table: Table, largest: float) -> str | None:
    diagonal = table.values.diagonal()
    count = np.count_nonzero(diagonal > TOLERANCE * largest)
    if count == 0:
        return None
    i = int(diagonal.argmax())
    are_similarities = diagonal.min() >= largest
    return (
        f"the diagonal is not zero: {table.entry(i, i)}. It is above 0 for {count:,} of the "
        f"{len(diagonal):,} individuals, and most for this one. "
        + (
            "These look like similarities; convert them to distances."
            if are_similarities
            else "Everyone must be at distance 0 from themselves."
        )
    )


def _without_noise(table: Table, remark: Remark) -> Matrix:
    values = np.maximum(table.values, 0)
    np.fill_diagonal(values, 0)
    if (values != table.values).any():
        remark(
            f"Negative or diagonal values within {TOLERANCE:g} of the largest distance were taken "
            "as 0."
        )
    uneven = values != values.T
    if uneven.any():
        remark(
            f"The two directions of some pairs differ, by at most {ASYMMETRY:g} of the largest "
            "distance, and were averaged."
        )
        values = np.where(uneven, values / 2 + values.T / 2, values)
    return Matrix(table.names, values)
