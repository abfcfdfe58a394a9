"""Finding a table in its file: the sheet or the separator, and the row that names the columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high, mode

from submetric_app.reading.files import Grid
from submetric_app.reading.messages import ReadingError, listed
from submetric_checks.own_matrix.errors import Remark, quoted
from submetric_checks.own_matrix.names import loosely

#: What the user calls a first column that has no name, as pandas and R save their row names.
UNNAMED = "unnamed"


@dataclass(frozen=True)
class Header:
    """`fit` is how many of the opening rows, from this one down, have as many cells.

    `starts_afresh` says that it holds no bare number, and has an empty row above it but not below.
    """

    grid: Grid
    row: int
    cells: list[str]
    fit: int
    starts_afresh: bool = False

    @property
    def names(self) -> dict[int, str]:
        """The columns that have a name, by index. Twins are told apart by their numbers."""
        counts = Counter(self.cells)
        return {
            index: name if counts[name] == 1 else f"{name} (column {index + 1})"
            for index, name in enumerate(self.cells)
            if name
        }


def find_header(grids: list[Grid], column: str, sheet: str | None, remark: Remark) -> Header:
    """The first row of full width that names this column. Titles may stand above it."""
    if sheet is not None:
        sheets = {grid.sheet: grid for grid in grids if grid.sheet is not None}
        if not sheets:
            raise ReadingError("the file is no workbook, and has no sheets; leave out --sheet")
        grids = [sheets[find_name(sheet, list(sheets), "sheet")]]
    found = [header for grid in grids if (header := _naming(column, _wide_rows(grid)))]
    if not found and loosely(column) == UNNAMED:
        found = [header for grid in grids if (header := _over_row_names(grid))]
    if not found:
        raise _no_column(column, grids)
    header = found[0] if found[0].grid.sheet is not None else max(found, key=_likelihood)
    if header.grid.sheet is not None and len(grids) > 1:
        others = " Another has that column too; --sheet chooses." if found[1:] else ""
        remark(f"The sheet {quoted(header.grid.sheet)} was read.{others}")
    if len(header.cells) > 1:
        header.grid.remark_on_separator(remark)
    return header


def first_named(grids: list[Grid], columns: Sequence[str], needs: str) -> str:
    """The first of these columns that some header names. `needs` describes them, for a refusal."""
    rows = [row for grid in grids for row in _wide_rows(grid)]
    for column in columns:
        if _naming(column, rows):
            return column
    if not rows:
        raise _no_column(columns[0], grids)
    header = max((row for grid in grids for row in _wide_rows(grid)[:1]), key=_likelihood)
    raise ReadingError(f"row {header.row} names {listed(header.cells)}; name the columns {needs}")


def find_name(wanted: str, names: Sequence[str], kind: str = "column") -> str:
    """The name as the file spells it, whatever the letter case and spacing of `wanted`."""
    found = [wanted] if wanted in names else [n for n in names if loosely(n) == loosely(wanted)]
    if found[1:]:
        raise ReadingError(f"{quoted(wanted)} fits the {kind}s {listed(found)}; spell one exactly")
    if not found:
        raise ReadingError(f"there is no {kind} {quoted(wanted)}; choose among {listed(names)}")
    return found[0]


def _wide_rows(grid: Grid) -> list[Header]:
    """The opening rows that could be a header: those over half as full as a usual one.

    Below two rows that are as wide and full it must start afresh, or a cell such as the state "ID"
    could pass for a header.
    """
    rows = dict(grid.opening())
    filled = {number: len(row) - row.count("") for number, row in rows.items()}
    usual = median_high(filled.values()) if rows else 0
    headers = []
    for number, row in rows.items():
        alike = [other for other in rows if len(rows[other]) == len(row)]
        above = sum(other < number and filled[other] >= max(3, filled[number]) for other in alike)
        afresh = number - 1 not in rows and number + 1 in rows and not any(map(str.isdigit, row))
        if 2 * filled[number] > usual and (above < 2 or afresh):
            headers.append(Header(grid, number, row, len(alike) - alike.index(number), afresh))
    return headers


def _naming(column: str, rows: list[Header]) -> Header | None:
    """The first of these rows to name the column.

    It gives way to the second if it is a title such as "Sorted by, id", or only groups its names.
    """
    found = [row for row in rows if loosely(column) in map(loosely, row.cells)]
    if len(found) < 2:
        return found[0] if found else None
    first, second = found[:2]
    spellings = {column, *(cell for cell in first.cells if loosely(cell) == loosely(column))}
    is_title = first.fit - second.fit <= 2 and first.cells != second.cells and second.starts_afresh
    above_below = zip(first.cells, second.cells, strict=False)
    repeats = any(above == below and above in spellings for above, below in above_below)
    groups = repeats and second.row == first.row + 1 and len(second.names) > len(first.names)
    return second if groups or (is_title and spellings & set(second.cells)) else first


def _over_row_names(grid: Grid) -> Header | None:
    """A header with nothing above the ids: pandas leaves that cell empty, and R leaves it out."""
    rows = list(grid.opening())
    width = mode(len(row) for _, row in rows[1:]) if rows[1:] else 0
    fullest = max((len(row) - row.count("") for _, row in rows), default=0)
    for (number, row), (_, below) in pairwise(rows):
        cells = ["", *row] if len(row) + 1 == width else list(row)
        index = next(index for index, cell in enumerate(cells) if cell) - 1
        filled = len(row) - row.count("")
        if len(cells) == len(below) == width and 2 * filled >= fullest:
            if index >= 0 and below[index]:
                cells[index] = UNNAMED
                return Header(grid, number, cells, sum(len(r) == width for _, r in rows))
            if filled > 1:
                break
    return None


def _likelihood(header: Header) -> tuple[bool, bool, int, int]:
    return len(header.cells) > 1, header.grid.separator != " ", header.fit, len(header.cells)


def _no_column(column: str, grids: list[Grid]) -> ReadingError:
    unnamed = [header for grid in grids if (header := _over_row_names(grid))]
    firsts = unnamed + [header for grid in grids for header in _wide_rows(grid)[:1]]
    for grid in grids:
        if not firsts or grid.separator is None:
            next(grid.rows(), None)  # it raises what stopped the reading
    if not firsts:
        return ReadingError("the file is empty")
    header = max(firsts, key=_likelihood)
    names = [name for name in header.names.values() if name != UNNAMED]
    remedy = "The table needs a header, with a column of ids"
    if header in unnamed:
        remedy = f"The first column has no name; if it holds the ids, give --id {UNNAMED}"
    return ReadingError(
        f"there is no column {quoted(column)}; row {header.row} names {listed(names)}. {remedy}"
    )
