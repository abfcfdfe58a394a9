"""From a table to people who join a study, with their cells read as the study reads its own."""

from collections.abc import Sequence
from math import isnan

import pandas as pd

from submetric.columns.spellings import Spelling, category, is_blank, spellings_of
from submetric.study.people import PackedRows, People
from submetric_app.reading.header import find_name
from submetric_app.reading.messages import ReadingError, listed
from submetric_app.reading.people import packed_rows
from submetric_app.reading.table import Table
from submetric_checks.own_matrix.errors import Remark, quoted

_MOST_CATEGORIES = 50  # a column with more, such as one of names, is expected to have new values


def find_newcomers(table: Table, known: People, source: str, remark: Remark) -> People | None:
    """Those of the table who are not `known`. Anyone who is must have the same cells in both."""
    ids, sample, cells, spellings = table.cells[table.id_column], known.sample(), {}, {}
    for name in known.columns:
        try:
            column = table.cells[find_name(name, list(table.cells))]
        except ReadingError as error:
            raise ReadingError(f"{quoted(source)} needs the study's columns, but {error}") from None
        where = f"the column {quoted(name)} of {quoted(source)}"
        spellings[name] = spellings_of(sample[name])
        cells[name] = _respelled(column, sample[name], spellings[name], where, remark)
    whole = ids.str.replace(r"^(\d+)[.,]0+$", r"\1", regex=True)  # as a column of floats is saved
    if not whole.duplicated().any():
        is_known = [
            u not in known.rows and v in known.rows for u, v in zip(ids, whole, strict=True)
        ]
        ids = ids.mask(pd.Series(is_known, ids.index), whole)
    rows = packed_rows(ids, pd.DataFrame(cells))
    for person in filter(known.rows.__contains__, rows):
        for name, old, new in zip(known.columns, known.rows[person], rows[person], strict=True):
            if old != new and not _mean_the_same(old, new, spellings[name]):
                raise ReadingError(
                    f"{quoted(source)} gives {quoted(person)} another {quoted(name)} than the "
                    f"study's {quoted(old)}; give a new person an id of their own"
                )
    added = {person: row for person, row in rows.packed.items() if person not in known.rows}
    if len(added) < len(rows):
        remark(f"{len(rows) - len(added):,} of the people in {quoted(source)} are in the study.")
    if not added:
        return None
    return People(known.columns, PackedRows(added, rows.width), known.sensitive, known.id_column)


def _respelled(
    column: pd.Series, old: Sequence[str], of_study: Sequence[Spelling], where: str, remark: Remark
) -> pd.Series:
    filled = [cell for cell in column.unique().tolist() if not is_blank(cell)]
    if not of_study:
        seen = set(map(category, old))
        if len(seen) <= _MOST_CATEGORIES and (
            new := [c for c in filled if category(c) not in seen]
        ):
            remark(f"Few or none in the study have these values of {where}: {listed(new)}.")
        return column
    usual = of_study[0]
    own = _spelling(filled, old, of_study, where)
    if unread := [cell for cell in filled if isnan(own.read(cell))]:
        remark(f"These cells in {where} were taken as missing: {listed(unread)}.")
    if own is usual:
        return column
    written = {cell: usual.write(own.read(cell)) for cell in set(filled).difference(unread)}
    return column.map(written).fillna("").astype(column.dtype)


def _spelling(
    filled: Sequence[str], old: Sequence[str], of_study: Sequence[Spelling], where: str
) -> Spelling:
    """The one that reads the most cells. Among equals it is the study's, if its cells show one."""
    usual = of_study[0]
    kind = [spelling for spelling in Spelling if spelling.is_of_dates == usual.is_of_dates]
    unread = {one: sum(isnan(one.read(cell)) for cell in filled) for one in kind}
    if filled and min(unread.values()) == len(filled):
        wanted = "dates, such as 2024-01-31" if usual.is_of_dates else "numbers"
        raise ReadingError(f"{where} holds {listed(filled[:3])}, but the study's holds {wanted}")
    if len(set(unread.values())) > 1:
        return min(kind, key=unread.__getitem__)

    def ambiguous(cells: Sequence[str]) -> str | None:
        return next((c for c in cells if abs(kind[0].read(c) - kind[1].read(c)) > 0), None)

    if len(of_study) > 1 and (cell := ambiguous(filled)) and not ambiguous(old):
        remedy = "write dates as 2024-01-31" if usual.is_of_dates else "use no thousands separators"
        raise ReadingError(
            f"{where} holds {quoted(cell)}, which could be written with {kind[0].value} or with "
            f"{kind[1].value}; {remedy}"
        )
    return usual


def _mean_the_same(old: str, new: str, spellings: Sequence[Spelling]) -> bool:
    if is_blank(old) and is_blank(new):
        return True
    return category(old) == category(new) or any(s.read(old) == s.read(new) for s in spellings[:1])
