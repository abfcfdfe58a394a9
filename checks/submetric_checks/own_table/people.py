"""From a table to a study's people: the columns that the expert sees."""

from collections import Counter
from collections.abc import Sequence

from submetric.study import People, StudyError
from submetric.study.people import LONGEST_CELL, LONGEST_NAME
from submetric_checks.own_matrix.errors import quoted
from submetric_checks.own_matrix.matrix import Remark
from submetric_checks.own_matrix.names import loosely
from submetric_checks.own_table.footers import is_summary
from submetric_checks.own_table.header import find_name, listed
from submetric_checks.own_table.table import IdTable, numbered_rows


def choose_people(
    table: IdTable,
    show: Sequence[str],
    hide: Sequence[str],
    sensitive: Sequence[str],
    remark: Remark,
) -> People:
    """With no `show`, every column that is not hidden. A sensitive column is always shown.

    An id may give a person away, so the expert sees it only if it is asked for, or is all there is.
    """
    known = [table.id_column, *table.columns]
    shown, hidden, marked = (_named(known, names) for names in (show, hide, sensitive))
    if both := [name for name in hidden if name in shown + marked]:
        raise StudyError(
            f"the column {quoted(both[0])} cannot be both hidden and shown; a hidden column is "
            "never seen, and a sensitive one is left out of some repeats only"
        )
    wanted = dict.fromkeys([*(shown or table.columns or known), *marked])
    columns = [name for name in wanted if name not in hidden]
    places = [known.index(name) for name in columns]
    whole = ([person, *cells] for person, cells in table.cells.items())
    rows = {row[0]: tuple(row[place] for place in places) for row in whole}
    for person, cells in rows.items():
        _require_short(table.rows[person], [table.id_column], [person], LONGEST_NAME)
        _require_short(table.rows[person], columns, cells, LONGEST_CELL)
    people = People(tuple(columns), rows, tuple(dict.fromkeys(marked)), table.id_column)
    if odd := _odd_ids(people.ids):
        remark(
            f"Rows with an id such as {quoted(odd[0])} were taken as people: "
            f"{numbered_rows([table.rows[person] for person in odd])}. If one is a heading, a "
            "total or a note, delete it and make the study again."
        )
    counts = Counter(rows.values())
    if twins := [table.rows[person] for person, cells in rows.items() if counts[cells] > 1]:
        remark(
            f"Some people look the same as another, and stay separate people: "
            f"{numbered_rows(twins)}."
        )
    if blank := [table.rows[person] for person, cells in rows.items() if not any(cells)]:
        remark(f"Every cell that the expert sees is empty in {numbered_rows(blank)}.")
    if empty := [name for at, name in enumerate(columns) if not any(r[at] for r in rows.values())]:
        remark(
            f"Nobody has a value in {listed(empty)}. If a workbook has formulas there, open it in "
            "a spreadsheet and save it again."
        )
    return people


def _odd_ids(ids: Sequence[str]) -> list[str]:
    """Those that could name a total, and the few that are words where most are codes."""
    words = {person for person in ids if not any(map(str.isdigit, person))}
    phrases = {person for person in ids if " " in person}
    rare = [kind for kind in (words, phrases - words) if 2 * len(kind) < len(ids)]
    return [u for u in ids if is_summary(u) or any(u in kind for kind in rare)]


def _named(known: Sequence[str], options: Sequence[str]) -> list[str]:
    """Each option is a column's name, or several with commas between them."""
    whole = set(map(loosely, known))
    return [
        find_name(part, known)
        for option in options
        for part in ([option] if loosely(option) in whole else option.strip(", ").split(","))
    ]


def _require_short(row: int, columns: Sequence[str], cells: Sequence[str], longest: int) -> None:
    for column, cell in zip(columns, cells, strict=True):
        if len(cell) > longest:
            raise StudyError(
                f"row {row} has {len(cell):,} characters in the column {quoted(column)}, over the "
                f"limit of {longest:,}; shorten the cell, or do without that column"
            )
