"""From a table to a study's people: the columns that the expert sees."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from submetric.study.method import MethodName
from submetric.study.people import LONGEST_CELL, LONGEST_NAME, PackedRows, People, as_json
from submetric.study.ruler_method import MOST_PLACED
from submetric_app.reading.cells import is_summary
from submetric_app.reading.header import find_name
from submetric_app.reading.messages import ReadingError, TooLargeError, listed, numbered_rows
from submetric_app.reading.table import Table, read_table
from submetric_checks.own_matrix.errors import Remark, quoted
from submetric_checks.own_matrix.names import loosely

MOST_BYTES = 32 * 2**20  # under the ruler

_BATCH_ROWS = 10_000


def read_people(
    path: Path,
    id_column: str,
    remark: Remark,
    *,
    sheet: str | None = None,
    show: Sequence[str] = (),
    hide: Sequence[str] = (),
    sensitive: Sequence[str] = (),
    method: MethodName = "ruler",
) -> People:
    """With no `show`, every column that is not hidden. A sensitive column is always shown.

    An id may give a person away, so the expert sees it only if it is asked for, or is all there is.
    """
    table = read_people_table(path, id_column, remark, sheet, method)
    known, ids = list(table.cells), table.cells[table.id_column]
    shown, hidden, marked = (_named(known, names) for names in (show, hide, sensitive))
    if both := [name for name in hidden if name in shown + marked]:
        raise ReadingError(
            f"the column {quoted(both[0])} cannot be both hidden and shown; a hidden column is "
            "never seen, and a sensitive one is left out of some repeats only"
        )
    shown = shown or [name for name in known if name != table.id_column] or known
    cells = table.cells[[name for name in dict.fromkeys(shown + marked) if name not in hidden]]
    rows = packed_rows(ids, cells)
    people = People(tuple(cells), rows, tuple(dict.fromkeys(marked)), table.id_column)
    _remark_on_oddities(ids, cells, remark)
    if method == "ruler" and (twins := list(cells.index[cells.duplicated(keep=False)])):
        where = numbered_rows(twins)
        remark(f"Some people look the same as another, and stay separate people: {where}.")
    return people


def read_people_table(
    path: Path, id_column: str, remark: Remark, sheet: str | None, method: MethodName
) -> Table:
    if method == "columns":
        return read_table(path, id_column, remark, sheet)
    try:
        return read_table(
            path, id_column, remark, sheet, most_rows=MOST_PLACED, most_bytes=MOST_BYTES
        )
    except TooLargeError as error:
        raise ReadingError(f"{error}, or give --method columns, which takes far more") from None


def packed_rows(ids: pd.Series, cells: pd.DataFrame) -> PackedRows:
    _require_short(ids, LONGEST_NAME)
    for name in cells:
        _require_short(cells[name], LONGEST_CELL)
    batches = (cells.iloc[at : at + _BATCH_ROWS] for at in range(0, len(cells), _BATCH_ROWS))
    packed = (as_json(row) for batch in batches for row in batch.to_numpy().tolist())
    return PackedRows(dict(zip(ids.tolist(), packed, strict=True)), len(cells.columns))


def _named(known: Sequence[str], options: Sequence[str]) -> list[str]:
    """Each option is a column's name, or several with commas between them."""
    whole = set(map(loosely, known))
    return [
        find_name(part, known)
        for option in options
        for part in ([option] if loosely(option) in whole else option.strip(", ").split(","))
    ]


def _require_short(column: pd.Series, longest: int) -> None:
    for row, cell in column[column.str.len() > longest].items():
        raise ReadingError(
            f"row {row} has {len(cell):,} characters in the column {quoted(column.name)}, over the "
            f"limit of {longest:,}; shorten the cell, or do without that column"
        )


def _remark_on_oddities(ids: pd.Series, cells: pd.DataFrame, remark: Remark) -> None:
    is_odd, is_word = ids.map(is_summary), ~ids.str.contains(r"\d")
    for kind in (is_word, ids.str.contains(" ") & ~is_word):  # a few words, where most are codes
        is_odd |= kind & (2 * kind.sum() < len(ids))
    if is_odd.any():
        remark(
            f"Rows with an id such as {quoted(ids[is_odd].iloc[0])} were taken as people: "
            f"{numbered_rows(ids.index[is_odd])}. If one is a heading, a total or a note, delete "
            "it and make the study again."
        )
    if blank := list(cells.index[(cells == "").all(axis=1)]):
        remark(f"Every cell that the expert sees is empty in {numbered_rows(blank)}.")
    if empty := list(cells.columns[(cells == "").all()]):
        remark(
            f"Nobody has a value in {listed(empty)}. If a workbook has formulas there, open it in "
            "a spreadsheet and save it again."
        )
