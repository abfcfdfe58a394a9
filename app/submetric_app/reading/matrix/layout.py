"""Finding where a matrix keeps its names: in a header, in a column, in both or nowhere."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from submetric_app.reading.cells import is_blank
from submetric_app.reading.matrix.rows import Row, find_block
from submetric_app.reading.messages import ReadingError
from submetric_checks.own_matrix.errors import Remark
from submetric_checks.own_matrix.names import loosely

_NAMES_WITHIN = 3  # columns of the table's left edge, which leaves room for an index and a group
_SPOILED_NUMBER = re.compile(r"^#\w|(?<![^\W\d])\d")  # such as #DIV/0! or ~0, but not Var1


@dataclass(frozen=True)
class Layout:
    """It has a `header` only if a row lists the same individuals as `name_column`."""

    rows: Sequence[Row]
    body: Sequence[Row]
    name_column: int | None = None
    header: Row | None = None

    @cached_property
    def end(self) -> int:
        """The first column to the right of every number."""
        return max(int(np.flatnonzero(~np.isnan(r.numbers)).max(initial=-1)) for r in self.body) + 1

    @property
    def start(self) -> int:
        """The first column that may hold distances."""
        at = self.name_column
        return 0 if at is None or at >= self.end else at + 1

    @cached_property
    def columns(self) -> range:
        """The columns from `start` on, without empty ones at either side or notes on the right."""
        start, end, width = self.start, self.end, max(map(len, self.body))
        while start < end and not any(self.column(start)):
            start += 1
        while end < width and not self.has_words(end):
            end += 1
        return range(start, end)

    @property
    def label_column(self) -> int:
        return self.columns.start if self.name_column is None else self.name_column

    @property
    def above(self) -> list[Row]:
        """The rows above the numbers, the nearest first."""
        return [row for row in reversed(self.rows) if row.line < self.body[0].line]

    def column(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.body]

    def has_words(self, column: int) -> bool:
        return any(row.is_word(column) for row in self.body)


def find_layout(rows: Sequence[Row], remark: Remark) -> Layout:
    layout = Layout(rows, find_block(rows))
    layout = replace(layout, name_column=_column_of_words(layout))
    top, *body = layout.body
    if matched := _with_header_above(layout):
        return matched
    if matched := _with_header_on_top(layout):
        remark(f"Line {top.line} and the first column were read as names, since they agree.")
        return matched
    columns = layout.columns
    has_spare_column = layout.name_column is None and len(columns) == len(body) + 2 > 2
    if (
        has_spare_column
        and _are_names(layout.column(columns[0]))
        and not top.is_positive(columns[1])
    ):
        remark("The first column was read as names, since the rest is square without it.")
        return replace(layout, name_column=columns[0])
    if len(body) > 1 and len(top.filled) == len(body) and _are_names(top.filled):
        rest = replace(layout, body=body)
        has_room = len(rest.columns) == len(body) and len(top) <= rest.columns.stop
        if has_room and not body[0].is_positive(rest.columns[0]) and not _has_full_header(layout):
            remark(f"Line {top.line} was read as names, since the rest is square without it.")
            return rest
    return layout


def _column_of_words(layout: Layout) -> int | None:
    left, end = layout.columns.start, layout.end
    for column in reversed(range(left, min(left + _NAMES_WITHIN, end - 1))):
        if _holds_names(layout.body, column):
            return column
    # Words to the right of the numbers are notes, unless a header repeats them.
    mirrored = replace(layout, name_column=end)
    return end if _holds_names(layout.body, end) and _with_header_above(mirrored) else None


def _holds_names(body: Sequence[Row], column: int) -> bool:
    texts = {row.cell(column) for row in body if math.isnan(row.number(column))} - {""}
    # Names may look like blanks, as Morse signals do; but a file's blanks are all alike.
    return 2 * sum(r.is_word(column) for r in body) > len(body) or 2 * len(texts) > max(
        2, len(body)
    )


def _with_header_above(layout: Layout) -> Layout | None:
    column = layout.label_column
    names = _keys(layout.column(column))
    shared = {row: len(names & _keys(row.cells)) for row in layout.above if len(row.filled) > 1}
    # A title can share a number with the first column by chance.
    enough = max(2, len(names) - 1) if layout.name_column is None else max(1, len(names) / 2)
    if max(shared.values(), default=0) < enough:
        return None
    header = max(shared, key=shared.__getitem__)
    return replace(layout, header=header, name_column=column)


def _with_header_on_top(layout: Layout) -> Layout | None:
    """Numeric names on both sides.

    The first row of any symmetric matrix repeats its first column, so the corner must tell.
    """
    top, *body = layout.body
    column = layout.label_column
    if body and not body[0].count and not body[0].cell(column) and len(body) > len(top.filled):
        del body[0]  # dashes under the header
    labels = [row.cell(column) for row in body]
    names = _keys(labels)
    strangers = names - _keys(top.cells)
    if len(set(labels) - {""}) < len(body) or len(strangers) > 1 or len(names - strangers) < 2:
        return None
    is_one_short = len(top) + 1 == max(map(len, body)) and len(top) - column <= len(body)
    if math.isnan(top.number(column)):
        starts_with_a_name = is_one_short and loosely(top.cell(column)) in names
        is_header = layout.name_column is not None or starts_with_a_name or _is_corner(layout)
    else:
        is_header = is_one_short and not (strangers and top.number(column) == 0)
    return Layout(layout.rows, body, column, top) if is_header else None


def _is_corner(layout: Layout) -> bool:
    """Is the top left cell a header's corner, or the start of a diagonal that has no number?"""
    (top, *body), column = layout.body, layout.label_column
    corner = top.cell(column)
    if _has_full_header(layout):
        return False
    if not is_blank(corner):
        return corner == "Unnamed: 0" or not _SPOILED_NUMBER.search(corner)  # pandas writes that
    if corner and corner == body[0].cell(column + 1):
        return False
    # Above two triangles with an empty diagonal, only a name like 007 shows a header.
    has_diagonal = any(row.cell(column + 1 + i) for i, row in enumerate(body))
    counts = {np.sum(~np.isnan(row.numbers[column + 1 :])) for row in (body[0], body[-1])}
    is_hollow = not has_diagonal and counts == {len(body) - 1}
    are_distances = all(0 <= number < math.inf for number in Row(0, top.filled).numbers)
    is_padded = any(re.fullmatch(r"0\d+", cell) for cell in top.filled)
    if not corner and (
        is_padded or (not is_hollow and (_are_names(top.filled) or not are_distances))
    ):
        return True
    raise ReadingError(
        f"line {top.line} and the first column could be numeric names or distances; in the "
        f"corner ({top.position(column)}), write 'id' if they are names, or 0 if not"
    )


def _has_full_header(layout: Layout) -> bool:
    """A row above has a name for every row of the block, so the top row is an individual's."""
    size, width = len(layout.body), len(layout.body[0])
    return any(len(row.filled) >= size and len(row) >= width for row in layout.above)


def _are_names(texts: Sequence[str]) -> bool:
    """Distinct words or whole numbers. Anything else is likelier a row of distances."""
    row = Row(0, texts)
    is_whole = row.numbers == np.floor(row.numbers)
    return len(set(texts) - {""}) == len(texts) and bool((row.words | is_whole).all())


def _keys(texts: Sequence[str]) -> set[str]:
    return {loosely(text) for text in texts if text}
