"""What numbers must satisfy to be distances at all. The triangle inequality is not among it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from submetric_app.reading.cells import GROUPED, is_blank, shows_decimals
from submetric_app.reading.messages import ReadingError, require_at_most
from submetric_checks.own_matrix.errors import Remark, quoted
from submetric_checks.own_matrix.matrix import Floats, Matrix, first_cell, largest_cell

MOST_INDIVIDUALS = 2_000

#: What rounding may do to a distance, as a share of the largest.
NOISE = 1e-6

_WHOLE = re.compile(r"[1-9]\d*")


@dataclass(frozen=True, eq=False)
class Square:
    """`values` is NaN where the file gives no number, and `position` finds a cell in the file."""

    names: Sequence[str]
    values: Floats
    position: Callable[[int, int], str]

    def __post_init__(self) -> None:
        _require_size(len(self.names))

    def cell(self, i: int, j: int) -> str:
        other = "itself" if i == j else quoted(self.names[j])
        return f"{quoted(self.names[i])} to {other} ({self.position(i, j)})"

    def entry(self, i: int, j: int) -> str:
        return f"{self.cell(i, j)} is {self.values[i, j]:.10g}"


def numbered(size: int, remark: Remark) -> list[str]:
    _require_size(size)
    remark(f"No names were found, so the individuals are numbered from 1 to {size}.")
    return [str(number) for number in range(1, size + 1)]


def _require_size(size: int) -> None:
    if size < 2:
        raise ReadingError(f"a matrix needs at least 2 individuals, and this has {size}")
    require_at_most(size, MOST_INDIVIDUALS, "individuals")


def require_numbers(
    square: Square, texts: Callable[[int], list[str]], separator: str | None, remark: Remark
) -> None:
    """Every cell is blank, or a number with one reading. `texts` gives an individual's cells."""
    for i, values in enumerate(square.values):
        cells = texts(i)
        for j in np.flatnonzero(np.isnan(values)).tolist():
            if not is_blank(cells[j]):
                hint = "; remove thousands separators" if GROUPED.fullmatch(cells[j]) else ""
                entry = f"{square.cell(i, j)} is {quoted(cells[j])}"
                raise ReadingError(f"{entry}, which is not a number{hint}")

    def first(fits: Callable[[str], object]) -> str | None:
        for i in range(len(square.names)):
            for j, cell in enumerate(texts(i)):
                if fits(cell):
                    return f"{square.cell(i, j)} is {quoted(cell)}"
        return None

    point, comma = first(lambda cell: "." in cell and cell != "."), first(lambda cell: "," in cell)
    if point and comma:
        raise ReadingError(
            f"{point}, but {comma}; use one decimal mark throughout, and no thousands separators"
        )
    # Semicolons go with decimal commas, and other separators with decimal points.
    mark, unusual = (".", point) if separator == ";" else (",", comma)
    if unusual and not first(partial(shows_decimals, mark=mark)) and first(_WHOLE.fullmatch):
        raise ReadingError(
            f"{unusual}, where {mark!r} could mark decimals or thousands; remove thousands "
            "separators, or write one of the decimals with a fourth digit"
        )
    if comma:
        remark("Commas in numbers were read as decimal marks.")


def as_distances(square: Square, remark: Remark, may_be_zero: bool) -> Matrix:
    """Fill in what a file may leave out, refuse what distances cannot be, and clear the noise."""
    whole = _completed(square, remark)
    if (infinite := np.isinf(square.values)).any():
        raise ReadingError(f"{square.entry(*first_cell(infinite))}; distances must be finite")
    largest = float(np.abs(whole).max())
    if largest == 0 and not may_be_zero:
        raise ReadingError("every distance is 0, so there is nothing to scale or to learn")
    if (negative := square.values < -NOISE * largest).any():
        raise ReadingError(f"{square.entry(*first_cell(negative))}; distances cannot be negative")
    if faults := list(_faults(square, whole, largest)):
        raise ReadingError("\nAlso, ".join(faults))
    values = np.maximum(whole, 0)
    np.fill_diagonal(values, 0)
    slack = f"at most {NOISE:g} of the largest distance"
    if (values != whole).any():
        remark(f"Negative or diagonal values of {slack} were taken as 0.")
    if (uneven := values != values.T).any():
        remark(f"The two directions of some pairs differ, by {slack}, and were averaged.")
        values = np.where(uneven, values / 2 + values.T / 2, values)
    return Matrix(square.names, values)


def _completed(square: Square, remark: Remark) -> Floats:
    """One triangle and the diagonal may be left out. A gap in a full matrix is a fault."""
    values, size = square.values, len(square.names)
    absent = np.isnan(values) & ~np.eye(size, dtype=bool)
    lower = np.tri(size, k=-1, dtype=bool)
    for side, half in (("lower", lower), ("upper", lower.T)):
        if not absent.any() and not values[half].any() and values[half.T].any():
            remark(f"The {side} triangle holds only zeros, which were taken as blanks.")
            absent = half
    gaps = absent
    if np.count_nonzero(absent ^ absent.T) >= size * (size - 1) / 2:  # it is nearer a triangle
        gaps = absent & absent.T & (lower if absent[lower.T].sum() > absent[lower].sum() else True)
    if count := np.count_nonzero(gaps):
        raise ReadingError(
            f"{square.cell(*first_cell(gaps))} has no value"
            + (f", the first of {count:,} such cells" if count > 1 else "")
            + "; the matrix is ragged or incomplete, so give every distance, or one whole triangle"
        )
    if absent.any():
        remark("Only one triangle is given, so it was mirrored.")
    values = np.where(absent, values.T, values)
    if len(blank := np.flatnonzero(np.isnan(values.diagonal()))):
        where = "The diagonal" if len(blank) > 1 else square.cell(blank[0], blank[0])
        remark(f"{where} was taken as 0, having no value.")
        values[blank, blank] = 0
    return values


def _faults(square: Square, values: Floats, largest: float) -> Iterator[str]:
    gaps, diagonal = np.abs(values - values.T), values.diagonal()
    size = len(diagonal)
    if count := np.count_nonzero(gaps > NOISE * largest) // 2:
        i, j = largest_cell(gaps)
        yield (
            f"the matrix is not symmetric: {square.entry(i, j)}, but {square.entry(j, i)}. The two "
            f"directions differ for {count:,} of the {size * (size - 1) // 2:,} pairs, and most "
            "for this one. Correct them, or average the two directions."
        )
    if count := np.count_nonzero(diagonal > NOISE * largest):
        i, advice = int(diagonal.argmax()), "Everyone must be at distance 0 from themselves."
        if diagonal.min() >= largest:
            advice = "These look like similarities; convert them to distances."
        yield (
            f"the diagonal is not zero: {square.entry(i, i)}. It is above 0 for {count:,} of the "
            f"{size:,} individuals, and most for this one. {advice}"
        )
