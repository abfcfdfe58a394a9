"""Rows whose cells are each a number, a word or a blank, and the block that holds the numbers."""

import math
from collections.abc import Sequence

import numpy as np

from submetric_app.reading.cells import as_number, is_blank, is_summary
from submetric_app.reading.files import Grid
from submetric_app.reading.matrix.square import MOST_INDIVIDUALS, NOISE
from submetric_app.reading.messages import ReadingError, require_at_most
from submetric_checks.own_matrix.errors import quoted

_MOST_ROWS = MOST_INDIVIDUALS + 500  # with titles and footers
_MOST_COLUMNS = 10 * _MOST_ROWS  # with notes and empty ones


class Row:
    """A line's cells, up to its last one that is not empty.

    They are packed into one string, since millions of short strings take four times the memory.
    `padding` counts empty cells that were put in and are not in the file.
    """

    def __init__(self, line: int, cells: Sequence[str], padding: int = 0) -> None:
        self.line, self.padding = line, padding
        self.packed = "\0".join(cell.replace("\0", "") for cell in cells).rstrip("\0")
        self.numbers = np.array([as_number(cell) for cell in self.cells])
        self.words = np.isnan(self.numbers) & [not is_blank(cell) for cell in self.cells]
        self.count = int(np.count_nonzero(~np.isnan(self.numbers)))

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def cells(self) -> list[str]:
        return self.packed.split("\0")

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, column: int) -> str:
        return self.packed.split("\0", column + 1)[column] if column < len(self) else ""

    def number(self, column: int) -> float:
        return float(self.numbers[column]) if column < len(self) else math.nan

    def is_word(self, column: int) -> bool:
        return column < len(self) and bool(self.words[column])

    def is_positive(self, column: int) -> bool:
        """It is above the rounding noise that a diagonal may have."""
        return self.number(column) > NOISE * float(np.fmax.reduce(self.numbers[column:], initial=0))

    def position(self, column: int) -> str:
        return f"line {self.line}, column {column + 1 - self.padding}"

    def pushed_right(self, start: int, width: int) -> "Row":
        """The row with its cells from `start` on moved right, so that it is `width` long."""
        cells, padding = self.cells, max(0, width - len(self))
        return Row(self.line, [*cells[:start], *[""] * padding, *cells[start:]], padding)


def is_numeric(cells: list[str]) -> bool:
    """After its first cell, which may be a name, it starts with more numbers than words."""
    row = Row(0, cells[1:250])
    return row.count > int(row.words.sum())


def read_rows(grid: Grid) -> list[Row]:
    """It stops as soon as the table is surely past the limit."""
    rows: list[Row] = []
    for line, cells in grid.rows():
        rows.append(row := Row(line, cells))
        # A first number may be a name, unless it starts the diagonal of a table with no names.
        starts_diagonal = len(rows) == 1 and row.number(0) == 0 < row.number(1)
        may_be_named = not (math.isnan(row.number(0)) or starts_diagonal)
        require_at_most(row.count - may_be_named, MOST_INDIVIDUALS, "individuals")
        require_at_most(len(rows), _MOST_ROWS, "rows")
        require_at_most(len(row), _MOST_COLUMNS, "columns")
    if not rows:
        raise ReadingError("the file is empty")
    return rows


def find_block(rows: Sequence[Row]) -> list[Row]:
    """The table, without titles, notes and totals. Its first row may yet be of numeric names."""
    # An individual who happens to be called Mean is at distance 0 from itself.
    rows = [row for row in rows if not is_summary(row.filled[0]) or 0 in row.numbers] or rows
    if len(rows) > 1 and _is_title(rows[0], rows[1]):
        rows = rows[1:]
    dense = [i for i, row in enumerate(rows) if row.count >= max(2, row.words.sum())]
    dense = dense or [i for i, row in enumerate(rows) if row.count]
    if not dense:
        raise ReadingError(
            f"no cell holds a number; the last ({rows[-1].position(len(rows[-1]) - 1)}) is "
            f"{quoted(rows[-1].cells[-1])}"
        )
    first, last = _reach(rows, dense[0], -1), _reach(rows, dense[-1], +1)
    return [row for row in rows[first : last + 1] if row.count or _is_unrated(row)]


def _reach(rows: Sequence[Row], end: int, step: int) -> int:
    """Extend the block over a row with few numbers: a triangle's tip, or a row with a fault."""
    if 0 <= end + step < len(rows) and (beside := rows[end + step]).count:
        row = rows[end]
        is_tip = row.count == 2 and beside.words[1:].sum() <= row.words[1:].sum()
        if is_tip or (len(beside) == len(row) and abs(beside.line - row.line) == 1):
            end += step
    if 0 <= end + step < len(rows) and _is_unrated(rows[end + step]):
        end += step
    return end


def _is_title(row: Row, below: Row) -> bool:
    """Prose with numbers in it, such as "distances 6 x 6", and not a row with a faulty cell."""
    is_prose = row.words[1:].any() and not below.words[1:].any() and 0 not in row.numbers
    return bool(is_prose and abs(len(row) - len(below)) > 1)


def _is_unrated(row: Row) -> bool:
    """Apart from a name, it holds only NA and the like."""
    return len(row) > 1 and row.count == 0 and not row.words[1:].any()
