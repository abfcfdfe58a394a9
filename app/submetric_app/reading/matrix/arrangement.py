"""Giving each individual a row and a column: by name if both sides have names, or by position."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from submetric_app.reading.cells import is_summary
from submetric_app.reading.matrix.layout import Layout
from submetric_app.reading.matrix.rows import Row
from submetric_app.reading.matrix.square import NOISE, Square, numbered
from submetric_app.reading.messages import ReadingError
from submetric_checks.own_matrix.errors import Remark, quoted
from submetric_checks.own_matrix.matrix import Floats
from submetric_checks.own_matrix.names import loosely, spelling_rule


@dataclass(frozen=True)
class Arrangement:
    """A triangle without its diagonal may leave one individual no row, and one no column."""

    names: Sequence[str]
    rows: Sequence[Row | None]
    columns: Sequence[int | None]
    header: Row | None = None

    def square(self) -> Square:
        return Square(self.names, _numbers_at(self.rows, self.columns), self._position)

    def texts(self, i: int) -> list[str]:
        """An individual's cells, in the order of the names."""
        cells = row.cells if (row := self.rows[i]) else []
        return ["" if at is None or at >= len(cells) else cells[at] for at in self.columns]

    def _position(self, i: int, j: int) -> str:
        row, column = self.rows[i], self.columns[j]
        if row is None or column is None:
            return f"line {row.line}" if row else "it has no row"
        return row.position(column) + ", past the end of that line" * (column >= len(row))


def arrange(layout: Layout, remark: Remark) -> Arrangement:
    if layout.header:
        return _by_name(layout, layout.header, layout.label_column, remark)
    columns = layout.columns
    layout = _right_aligned(layout, columns.start, len(layout.body[0]))
    body = layout.body
    if len(body) != len(columns):
        _require_even(body, columns.stop)
        raise ReadingError(
            f"the matrix is not square: its numbers take {len(body):,} by {len(columns):,} cells, "
            f"from line {body[0].line}, column {columns.start + 1} to line {body[-1].line}, column "
            f"{columns.stop}; give each individual one row and one column"
        )
    _remark_on_columns(layout, columns, remark)
    return (
        _without_diagonal(layout, columns, remark)
        or _named(layout, body, columns)
        or Arrangement(numbered(len(body), remark), body, columns)
    )


def _by_name(layout: Layout, header: Row, at: int, remark: Remark) -> Arrangement:
    """Individuals take the order and the spelling of the header."""
    layout = replace(layout, body=_rows_of_individuals(layout, header, at))
    names, corner = layout.column(at), header.cell(at)
    is_a_name = corner not in header.cells[at + 1 :] and loosely(corner) in map(loosely, names)
    if corner and layout.start and (is_a_name or len(header) + 1 == layout.end):
        header = header.pushed_right(at, len(header) + 1)  # R writes no cell above the row names
    layout = _right_aligned(layout, layout.start, len(header))
    if layout.end > len(header):
        _require_even(layout.body, layout.end)
    titles = _titles(layout, header, at)
    _remark_on_columns(layout, list(titles), remark)
    key = spelling_rule(names, titles.values())
    rows = dict(zip(map(key, names), layout.body, strict=True))
    columns = {key(title): column for column, title in titles.items()}
    if len(rows) == len(names) == len(columns) == len(titles):
        both = list(zip(names, titles.values(), strict=True))
        odd = [(name, title) for name, title in both if key(name) != key(title)]
        if odd and not any(key(name) in columns or key(title) in rows for name, title in odd):
            remark(
                f"The row {quoted(odd[0][0])} was paired by its position with the column "
                f"{quoted(odd[0][1])}." + f" So were {len(odd) - 1:,} more." * (len(odd) > 1)
            )
            names = [title or name for name, title in both]
            return Arrangement(names, layout.body, [*titles], header)
    _require_distinct(names, [f"line {row.line}" for row in layout.body])
    _require_distinct(list(titles.values()), [header.position(column) for column in titles])
    spelled = {key(name): name for name in (*names, *titles.values())}
    order = list(dict.fromkeys([*({key(names[0])} - columns.keys()), *columns, *rows]))
    arranged = Arrangement(
        [spelled[u] for u in order], [*map(rows.get, order)], [*map(columns.get, order)], header
    )
    if rows.keys() != columns.keys():
        _require_triangle(arranged, header)
    if [name for name in order if name in rows] != list(rows):
        remark("The rows are in another order than the columns, and were matched by name.")
    return arranged


def _rows_of_individuals(layout: Layout, header: Row, at: int) -> list[Row]:
    """The rows of numbers, and any below that the header names, unless it is a total or words."""
    rated = {row for row in layout.body if row.count}
    unseen = set(map(loosely, header.filled)) - {loosely(row.cell(at)) for row in rated}
    named = {
        row for row in layout.rows if row.line > header.line and loosely(row.cell(at)) in unseen
    }
    bare = {row for row in named if not (is_summary(row.cell(at)) or row.words[at + 1 :].any())}
    return sorted(rated | bare, key=lambda row: row.line)


def _titles(layout: Layout, header: Row, at: int) -> dict[int, str]:
    """The header's name for each column of distances."""
    span = range(layout.start, max(len(header), layout.end))
    has_numbers = ~np.isnan(_numbers_at(layout.body, span))
    # In a lower triangle, an empty last column may be an individual whose row was cut off.
    may_be_cut_off = has_numbers[0].sum() <= 1
    row_names, titles = set(map(loosely, layout.column(at))), {}
    for column in span:
        title, is_rated = header.cell(column), has_numbers[:, column - span.start].any()
        has_distances = is_rated or (may_be_cut_off and not layout.has_words(column))
        is_individual = loosely(title) in row_names or (has_distances and not is_summary(title))
        if column != at and (title or is_rated) and is_individual:
            titles[column] = title
    # Names on the right mean a sheet that is read from right to left.
    return titles if layout.start else dict(reversed(titles.items()))


def _require_triangle(arranged: Arrangement, header: Row) -> None:
    """R prints a triangle without its first row and its last column, which would be empty."""
    rows, columns = arranged.rows, arranged.columns
    given = ~np.isnan(_numbers_at(rows, columns))
    is_lower = not np.triu(given).any() and None not in (*rows[1:], *columns[:-1])
    if is_lower or (not np.tril(given).any() and None not in (*rows[:-1], *columns[1:])):
        return
    faults: dict[str, str] = {}
    for name, row, column in zip(map(quoted, arranged.names), rows, columns, strict=True):
        if row and column is None:
            faults.setdefault("row", f"the row {name} (line {row.line}) has no column")
        elif column is not None and not row:
            faults.setdefault("column", f"the column {name} ({header.position(column)}) has no row")
    raise ReadingError(
        f"the matrix is not square: {', and '.join(faults.values())}; correct the name, add what "
        "is missing, or delete what is not an individual"
    )


def _without_diagonal(layout: Layout, columns: range, remark: Remark) -> Arrangement | None:
    """A triangle whose long edge is not zeros has one more individual than rows, if names allow."""
    body, at = layout.body, layout.name_column
    values = _numbers_at(body, columns)
    given, zero = ~np.isnan(values), NOISE * np.fmax.reduce(values, axis=None, initial=0)
    if 2 * np.sum(values.diagonal() > zero) <= len(values):
        return None

    def lone_name(beside: Sequence[Row]) -> Row | None:
        return next((r for r in beside[:1] if at is not None and r.filled == [r.cell(at)]), None)

    readings: list[tuple[list[Row | None], list[int | None]]] = []
    if not np.triu(given, 1).any():
        readings.append(([lone_name(layout.above), *body], [*columns, None]))
    if not np.tril(given, -1).any():
        below = [row for row in layout.rows if row.line > body[-1].line]
        readings.append(([*body, lone_name(below)], [None, *columns]))
    for rows, indices in readings:
        if arranged := _named(layout, rows, indices):
            return arranged
    if not readings or _named(layout, body, columns):
        return None
    if len(values) > 2 and (doubt := _second_reading(body, values)):
        raise ReadingError(
            f"the triangle that starts on line {body[0].line} can be read in two ways: {doubt}; "
            "give distances, with 0 on the diagonal"
        )
    remark("The triangle's long edge is not zero, so it was read as distances, not as a diagonal.")
    return Arrangement(numbered(len(body) + 1, remark), *readings[-1])


def _second_reading(body: Sequence[Row], values: Floats) -> str | None:
    """Ids are rising whole numbers that count from 0 or 1, or are above all the other numbers."""
    openers = np.array([row.number(row.cells.index(row.filled[0])) for row in body])
    for side in (openers, values[0]):
        if np.isfinite(side).all() and (side % 1 == 0).all() and (np.diff(side) > 0).all():
            counts = side[0] in (0, 1) and side[-1] - side[0] == len(side) - 1
            if counts or np.sum(values >= side[0]) == len(side):
                return f"the numbers {side[0]:g} to {side[-1]:g} along its side could be names"
    edge = values.diagonal()
    if (edge == edge[0]).all() and np.sum(values >= edge[0]) == len(edge):
        return f"the {edge[0]:g} all along its edge could be the diagonal of similarities"
    return None


def _named(
    layout: Layout, rows: Sequence[Row | None], columns: Sequence[int | None]
) -> Arrangement | None:
    """With the names of the rows, or else those of a header of the right length."""
    at, size, present = layout.name_column, len(rows), [row for row in rows if row]
    notes = layout.columns.stop if max(map(len, layout.body)) > layout.columns.stop else None
    headers = [
        row
        for row in layout.above
        if size in (len(row.filled), sum(map(bool, row.cells[layout.start : notes])))
    ]
    if headers and (at is None or not any(row.is_word(at) for row in present)):
        header = max(headers, key=lambda row: len(set(row.filled)))  # units repeat themselves
        indices = [column for column, cell in enumerate(header.cells) if cell]
        indices = indices[:size] if at is None else indices[-size:]
        names = [header.cell(column) for column in indices]
        _require_distinct(names, [header.position(column) for column in indices])
        return Arrangement(names, rows, columns, header)
    if at is None or len(present) < size:
        return None
    names = [row.cell(at) for row in present]
    _require_distinct(names, [f"line {row.line}" for row in present])
    return Arrangement(names, rows, columns)


def _numbers_at(rows: Sequence[Row | None], columns: Sequence[int | None]) -> Floats:
    """The numbers where the rows and columns cross, with NaN for any other cell."""
    values = np.full((len(rows), len(columns)), np.nan)
    wanted = np.array([-1 if column is None else column for column in columns], dtype=int)
    for i, row in enumerate(rows):
        if row:
            present = (wanted >= 0) & (wanted < len(row))
            values[i, present] = row.numbers[wanted[present]]
    return values


def _right_aligned(layout: Layout, start: int, width: int) -> Layout:
    """An upper triangle with nothing to its left is moved to the right."""
    body = layout.body
    shrinks = len(body) > 1 and all(len(a) == len(b) + 1 for a, b in pairwise(body))
    if shrinks and all(row.cell(start) for row in body if len(row) > start):
        return replace(layout, body=[row.pushed_right(start, width) for row in body])
    return layout


def _remark_on_columns(layout: Layout, used: Sequence[int], remark: Remark) -> None:
    for column in sorted(set(range(max(map(len, layout.body)))) - {layout.name_column, *used}):
        if example := next(filter(None, layout.column(column)), None):
            remark(f"Column {column + 1} was skipped; it holds {quoted(example)}.")


def _require_even(body: Sequence[Row], notes: int) -> None:
    """Refuse a row that is longer than most, `notes` being the first column past the numbers."""
    lengths = [min(len(row), notes) for row in body]
    usual, times = Counter(lengths).most_common(1)[0]
    for row, length in zip(body, lengths, strict=True):
        if length > usual and 2 * times > len(body):
            raise ReadingError(
                f"the matrix is ragged: line {row.line}, which starts with {quoted(row.filled[0])}"
                f", has {length} cells where most have {usual}; the first one too many is "
                f"{quoted(row.cell(usual))} ({row.position(usual)})"
            )


def _require_distinct(names: Sequence[str], positions: Sequence[str]) -> None:
    seen: dict[str, str] = {}
    for name, where in zip(names, positions, strict=True):
        if not name:
            raise ReadingError(f"a name is missing at {where}")
        if seen.setdefault(name, where) != where:
            raise ReadingError(
                f"the name {quoted(name)} is at {seen[name]} and again at {where}; "
                "give each individual a name of its own"
            )
