"""Finding a table in its file: the sheet or the separator, and the row that names the columns."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from submetric.study import StudyError
from submetric_checks.own_matrix.errors import quoted
from submetric_checks.own_matrix.matrix import Remark
from submetric_checks.own_matrix.names import loosely
from submetric_checks.own_matrix.reading.rows import SEPARATORS
from submetric_checks.own_table.files import Grid

_OPENING_ROWS = 100
_NAMES_LISTED = 20


@dataclass(frozen=True)
class Header:
    """`fit` is how many of the opening rows below have as many cells.

    `starts_afresh` says that it holds no bare number, and has an empty row above it but not below.
    """

    grid: Grid
    row: int
    cells: list[str]
    fit: int
    starts_afresh: bool

    @property
    def names(self) -> dict[int, str]:
        """The columns that have a name, by place. Twins are told apart by their numbers."""
        counts = Counter(self.cells)
        return {
            place: name if counts[name] == 1 else f"{name} (column {place + 1})"
            for place, name in enumerate(self.cells)
            if name
        }


def find_header(grids: list[Grid], column: str, sheet: str | None, remark: Remark) -> Header:
    """The first row of full width that names this column. Titles may stand above it."""
    if sheet is not None:
        sheets = {grid.sheet: grid for grid in grids if grid.sheet is not None}
        if not sheets:
            raise StudyError("the file is text, and has no sheets; leave out --sheet")
        grids = [sheets[find_name(sheet, list(sheets), "sheet")]]
    rows = [_wide_rows(grid) for grid in grids]
    named = (_naming(column, own) for own in rows)
    found = [header for header in named if header is not None]
    if not found:
        raise _no_column(column, grids, [own[0] for own in rows if own])
    header = found[0] if found[0].grid.sheet is not None else max(found, key=_likelihood)
    if header.grid.sheet is not None and len(grids) > 1:
        others = " Another has that column too; --sheet chooses." if found[1:] else ""
        remark(f"The sheet {quoted(header.grid.sheet)} was read.{others}")
    if header.grid.separator not in (None, ",") and len(header.cells) > 1:
        remark(f"Cells are separated by {SEPARATORS[header.grid.separator]}.")
    return header


def find_name(wanted: str, names: Sequence[str], kind: str = "column") -> str:
    """The name as the file spells it, whatever the letter case and spacing of `wanted`."""
    if wanted in names:
        return wanted
    found = [name for name in names if loosely(name) == loosely(wanted)]
    if found[1:]:
        raise StudyError(f"{quoted(wanted)} fits the {kind}s {listed(found)}; spell one exactly")
    if not found:
        raise StudyError(f"there is no {kind} {quoted(wanted)}; choose among {listed(names)}")
    return found[0]


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMES_LISTED:,} more" if names[_NAMES_LISTED:] else ""
    return ", ".join(map(quoted, names[:_NAMES_LISTED])) + more


def _naming(column: str, rows: list[Header]) -> Header | None:
    """The first of these rows to name the column.

    It gives way to the second if it is a title such as "Sorted by, id", or only groups its names.
    """
    found = [row for row in rows if loosely(column) in map(loosely, row.cells)]
    if found[1:]:
        first, second = found[:2]
        is_title = first.fit - second.fit <= 2 and first.cells != second.cells
        spellings = {column, *(cell for cell in first.cells if loosely(cell) == loosely(column))}
        if is_title and second.starts_afresh and not spellings.isdisjoint(second.cells):
            return second
        above_below = zip(first.cells, second.cells, strict=False)
        repeats = any(above == below and above in spellings for above, below in above_below)
        if repeats and second.row == first.row + 1 and len(second.names) > len(first.names):
            return second
    return found[0] if found else None


def _wide_rows(grid: Grid) -> list[Header]:
    """The opening rows that could be a header: those over half as full as a usual one.

    Below two rows that are as wide and full it must start afresh, or a cell such as the state "ID"
    could pass for a header.
    """
    rows: list[tuple[int, list[str]]] = []
    filled = ((number, row) for number, row in enumerate(grid.rows(), 1) if any(row))
    with suppress(StudyError):  # the wrong separator meets quotes out of place
        rows.extend(islice(filled, _OPENING_ROWS))
    counts = [len(row) - row.count("") for _, row in rows]
    usual = sorted(counts)[len(counts) // 2] if rows else 0
    numbers, headers = {number for number, _ in rows}, []
    for place, (number, row) in enumerate(rows):
        alike = [other for other, (_, cells) in enumerate(rows) if len(cells) == len(row)]
        above = sum(other < place and counts[other] >= max(3, counts[place]) for other in alike)
        is_apart = number - 1 not in numbers and number + 1 in numbers
        afresh = is_apart and not any(map(str.isdigit, row))
        if 2 * counts[place] > usual and (above < 2 or afresh):
            headers.append(Header(grid, number, row, len(alike) - alike.index(place), afresh))
    return headers


def _likelihood(header: Header) -> tuple[bool, bool, int, int]:
    return len(header.cells) > 1, header.grid.separator != " ", header.fit, len(header.cells)


def _no_column(column: str, grids: list[Grid], firsts: list[Header]) -> StudyError:
    if not firsts:
        for grid in grids:
            list(grid.rows())  # it raises what stopped the reading
        return StudyError("the file is empty")
    header = max(firsts, key=_likelihood)
    return StudyError(
        f"there is no column {quoted(column)}; row {header.row} names "
        f"{listed(list(header.names.values()))}. The table needs a header, with a column of ids"
    )
