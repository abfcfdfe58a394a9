"""From a table to a study's people: the columns that the expert sees."""

from collections import Counter
from collections.abc import Sequence

from submetric.study import People, StudyError
from submetric.study.people import LONGEST_CELL, LONGEST_NAME
from submetric_checks.own_matrix.errors import quoted
from submetric_checks.own_matrix.matrix import Remark
from submetric_checks.own_matrix.names import loosely
from submetric_checks.own_table.header import find_name
from submetric_checks.own_table.table import IdTable, numbered_rows


def choose_people(
    table: IdTable,
    show: Sequence[str],
    hide: Sequence[str],
    sensitive: Sequence[str],
    remark: Remark,
) -> People:
    """With no `show`, every column that is not hidden. A sensitive column is always shown."""
    if any(loosely(name) == loosely(table.id_column) for name in (*hide, *sensitive)):
        raise StudyError(
            f"the id column {quoted(table.id_column)} is always shown; if it gives people away, "
            "add a column of neutral ids and name that as --id"
        )
    shown, hidden, marked = (_named(table, names) for names in (show, hide, sensitive))
    if both := [name for name in hidden if name in shown + marked]:
        raise StudyError(
            f"the column {quoted(both[0])} cannot be both hidden and shown; a hidden column is "
            "never seen, and a sensitive one is left out of some repeats only"
        )
    columns = [
        name
        for name in dict.fromkeys(shown + marked if show else table.columns)
        if name not in hidden
    ]
    places = [table.columns.index(name) for name in columns]
    rows = {person: tuple(cells[p] for p in places) for person, cells in table.cells.items()}
    for person, cells in rows.items():
        _require_short(table.rows[person], [table.id_column], [person], LONGEST_NAME)
        _require_short(table.rows[person], columns, cells, LONGEST_CELL)
    people = People(tuple(columns), rows, tuple(dict.fromkeys(marked)), table.id_column)
    counts = Counter(rows.values())
    if twins := [table.rows[person] for person, cells in rows.items() if counts[cells] > 1]:
        remark(
            f"Some people look the same as another, and stay separate people: "
            f"{numbered_rows(twins)}."
        )
    if blank := [table.rows[person] for person, cells in rows.items() if not any(cells)]:
        remark(f"The expert will see nothing but an id for {numbered_rows(blank)}.")
    return people


def _named(table: IdTable, options: Sequence[str]) -> list[str]:
    """Each option is a column's name, or several with commas between them."""
    known = [table.id_column, *table.columns]
    whole = set(map(loosely, known))
    names = [
        find_name(part, known)
        for option in options
        for part in ([option] if loosely(option) in whole else option.split(","))
    ]
    return [name for name in names if name != table.id_column]


def _require_short(row: int, columns: Sequence[str], cells: Sequence[str], longest: int) -> None:
    for column, cell in zip(columns, cells, strict=True):
        if len(cell) > longest:
            raise StudyError(
                f"row {row} has {len(cell):,} characters in the column {quoted(column)}, over the "
                f"limit of {longest:,}; shorten the cell, or do without that column"
            )
