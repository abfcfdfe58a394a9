"""A table whose rows are named by an id. Every id and cell is text, as it was typed."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from io import BytesIO
from itertools import islice
from pathlib import Path

import pandas as pd

from submetric_app.reading.files import open_grids, read_bytes
from submetric_app.reading.footers import find_footers
from submetric_app.reading.header import UNNAMED, Header, find_header, find_name, first_named
from submetric_app.reading.messages import (
    ReadingError,
    naming,
    numbered_rows,
    require_at_most,
    require_cells,
    some,
)
from submetric_checks.own_matrix.errors import Remark, quoted

_MOST_COLUMNS = 1_000
_BATCH_ROWS = 2_000
_SPARE_ROWS = 500  # for footers
_RULE = frozenset("-+:| ")  # the line under a header, in Markdown or from a database


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` has the named columns, ids included. Its index numbers rows as a spreadsheet does."""

    id_column: str
    cells: pd.DataFrame
    sha256: str


def read_table(
    path: Path,
    id_column: str | Sequence[str],
    remark: Remark,
    sheet: str | None = None,
    *,
    most_rows: int = 1_000_000,
    most_bytes: int = 256 * 2**20,
    has_unique_ids: bool = True,
    needs: str = "",
) -> Table:
    """Read a file of any format, or raise a ReadingError that names it.

    Given several names for the id column, it takes the first that the file has. If it has none, the
    refusal says what it `needs`.
    """
    with naming(path), path.open("rb") as file:
        content = file.read(most_bytes + 1)
        grids = open_grids(read_bytes(BytesIO(content), most_bytes), path.name, most_bytes, remark)
        if not isinstance(id_column, str):
            id_column = first_named(grids, id_column, needs)
        header = find_header(grids, id_column, sheet, remark)
        names = header.names
        require_at_most(len(names), _MOST_COLUMNS, "columns")
        id_column = find_name(id_column, list(names.values()))
        id_index = next(index for index, name in names.items() if name == id_column)
        cells, uneven = _read_body(header, most_rows, remark)
        if footers := find_footers(cells, header, id_index, remark):
            cells = cells.drop(footers)
        require_at_most(len(cells), most_rows, "people")
        if cells.empty:
            raise ReadingError(f"there is nobody below the header in row {header.row}")
        _require_even({row: n for row, n in uneven.items() if row in cells.index}, header, remark)
        for index in cells.columns.difference(list(names)):
            if held := next(filter(None, cells[index]), None):
                remark(f"Column {index + 1} has no name, and was skipped; it holds {quoted(held)}.")
        _require_one_table(cells, header, id_index)
        if has_unique_ids:
            _require_ids(cells[id_index], id_column)
        named = cells[list(names)].rename(columns=names)
        return Table(id_column, named, sha256(content).hexdigest())


def _read_body(header: Header, most: int, remark: Remark) -> tuple[pd.DataFrame, dict[int, int]]:
    """The rows below the header, and the length of each that differs from the header's.

    Batches of rows are packed into Arrow's columns, which take a fifth of the memory of strings.
    """
    width = len(header.cells)
    rows = islice(_below(header, remark), most + _SPARE_ROWS + 1)
    batches: list[pd.DataFrame] = []
    uneven = {}
    while batch := dict(islice(rows, _BATCH_ROWS)):
        require_cells((len(batches) * _BATCH_ROWS + len(batch)) * width)
        for number, row in batch.items():
            if len(row) < width or any(row[width:]):
                uneven[number] = len(row)
            row[width:] = [""] * (width - len(row))
        batches.append(pd.DataFrame.from_dict(batch, orient="index", dtype="string[pyarrow]"))
    cells = pd.concat(batches) if batches else pd.DataFrame()
    require_at_most(len(cells) - _SPARE_ROWS, most, "people")
    return cells, uneven


def _below(header: Header, remark: Remark) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header, without its rule and its repeats."""
    skipped, own = [], header.cells
    for number, row in header.grid.rows():
        if number == header.row:
            own = row
        elif number < header.row or row == own:
            skipped.append(number)
        elif number > header.row + 1 or not (
            "---" in (text := "".join(row)) and set(text) <= _RULE
        ):
            yield number, row
    if skipped:
        remark(f"The header is row {header.row}. Skipped as a title: {numbered_rows(skipped)}.")


def _require_even(uneven: dict[int, int], header: Header, remark: Remark) -> None:
    width, last = len(header.cells), max(header.names)
    for number, length in uneven.items():
        if length > width or header.grid.separator == " ":  # spaces cannot show a missing cell
            raise ReadingError(
                f"the header has {width} cells, but row {number} has {length}; put quotes around a "
                "cell that holds the separator, and give each column a name"
                + (f", or give --id {UNNAMED} for R's row names" if length == width + 1 else "")
            )
    if short := [number for number, length in uneven.items() if length <= last]:
        remark(f"The last cells of {numbered_rows(short)} are absent, and were taken as missing.")


def _require_one_table(cells: pd.DataFrame, header: Header, id_index: int) -> None:
    """Under another header the columns mean something else."""
    name = header.cells[id_index]
    for number, *row in cells[(cells == name).astype(bool).any(axis=1)].itertuples():
        heads_ids = row[id_index] == name and not any(cell[:1].isdigit() for cell in row)
        if heads_ids or sorted(row) == sorted(header.cells):
            raise ReadingError(
                f"row {number} is another header, unlike that in row {header.row}; keep one table, "
                "with one header"
            )


def _require_ids(ids: pd.Series, id_column: str) -> None:
    ids = ids.map(partial(unicodedata.normalize, "NFC"))
    faulty = ids[ids.duplicated(keep=False) | (ids == "")]
    rows = dict(faulty.groupby(faulty, sort=False).groups)
    faults = [f"it is missing in {numbered_rows(rows.pop(''))}"] if "" in rows else []
    faults += [f"{quoted(u)} is in {numbered_rows(at)}" for u, at in rows.items()]
    if faults:
        raise ReadingError(
            f"each row needs an id of its own in the column {quoted(id_column)}, but "
            f"{some(faults, '; ')}. Correct the ids, or delete rows that are no person's, such as "
            "units"
        )
