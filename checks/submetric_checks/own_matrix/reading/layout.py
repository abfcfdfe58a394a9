"""Finding where a table keeps its names: in a header, in a column, in both or nowhere."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from submetric_checks.own_matrix.errors import MatrixError
from submetric_checks.own_matrix.matrix import Remark
from submetric_checks.own_matrix.names import loosely
from submetric_checks.own_matrix.reading.block import find_block
from submetric_checks.own_matrix.reading.rows import BLANKS, Row

_NAMES_WITHIN = 3  # columns of the table's left edge, which leaves room for an index and a group
_PANDAS_CORNER = "Unnamed: 0"
_PADDED = re.compile(r"0\d+")
_SPOILED_NUMBER = re.compile(r"^#\w|(?<![^\W\d])\d")  # such as #DIV/0! or ~0, but not Var1


@dataclass(frozen=True)
class Layout:
    """`names_match` says that `header` and `name_column` list the same individuals."""

    rows: Sequence[Row]
    body: Sequence[Row]
    name_column: int | None
    header: Row | None = None
    names_match: bool = False

    @property
    def end(self) -> int:
        """The first column to the right of every number."""
        return max(_after_last_number(row) for row in self.body)

    @property
    def start(self) -> int:
        """The first column that may hold distances."""
        if self.name_column is None or self.name_column >= self.end:
            return 0
        return self.name_column + 1

    @property
    def columns(self) -> range:
        """The columns from `start` on, without empty ones at either side or notes on the right."""
        start, end = self.start, self.end
        while start < end and not any(row.cell(start) for row in self.body):
            start += 1
        while self._holds_only_blanks(end):
            end += 1
        return range(start, end)

    @property
    def above(self) -> list[Row]:
        return [row for row in self.rows if row.line < self.body[0].line]

    @property
    def below(self) -> list[Row]:
        return [row for row in self.rows if row.line > self.body[-1].line]

    def _holds_only_blanks(self, column: int) -> bool:
        reaching = [row for row in self.body if column < len(row)]
        return bool(reaching) and not any(row.words[column] for row in reaching)


def find_layout(rows: Sequence[Row], remark: Remark) -> Layout:
    block = find_block(rows)
    plain = Layout(rows, block, None)
    layout = replace(plain, name_column=_column_of_words(plain))
    if (matched := _with_header_above(layout)) is not None:
        return matched
    if (matched := _with_header_on_top(layout)) is not None:
        remark(f"Line {block[0].line} and the first column were read as names, since they agree.")
        return matched
    if _has_numeric_name_column(layout):
        remark("The first column was read as names, since the rest is square without it.")
        return replace(layout, name_column=layout.columns[0])
    if _has_numeric_header(layout):
        remark(f"Line {block[0].line} was read as names, since the rest is square without it.")
        return replace(layout, header=block[0], body=block[1:])
    return layout


def _after_last_number(row: Row) -> int:
    return int(np.flatnonzero(~np.isnan(row.numbers)).max(initial=-1)) + 1


def _column_of_words(layout: Layout) -> int | None:
    left, end = layout.columns.start, layout.end
    for column in reversed(range(left, min(left + _NAMES_WITHIN, end - 1))):
        if _holds_names(layout.body, column):
            return column
    # Words to the right of the numbers are notes, unless a header repeats them.
    mirrored = replace(layout, name_column=end)
    return end if _holds_names(layout.body, end) and _with_header_above(mirrored) else None


def _holds_names(body: Sequence[Row], column: int) -> bool:
    texts = [row.cell(column) for row in body if math.isnan(row.number(column))]
    words = sum(text.lower() not in BLANKS for text in texts)
    # Names may look like blanks, as Morse signals do; but a file's blanks are all alike.
    return 2 * words > len(body) or 2 * len(set(texts) - {""}) > max(2, len(body))


def _label_column(layout: Layout) -> int:
    return layout.columns.start if layout.name_column is None else layout.name_column


def _keys(texts: Sequence[str]) -> set[str]:
    return {loosely(text) for text in texts if text}


def _with_header_above(layout: Layout) -> Layout | None:
    column = _label_column(layout)
    names = _keys([row.cell(column) for row in layout.body])
    candidates = [row for row in reversed(layout.above) if len(row.filled) > 1]
    header = max(candidates, key=lambda row: len(names & _keys(row.cells)), default=None)
    if header is None:
        return None
    shared = len(names & _keys(header.cells))
    # A title can share a number with the first column by chance.
    enough = max(2, len(names) - 1) if layout.name_column is None else max(1, len(names) / 2)
    if shared < enough:
        return None
    return replace(layout, header=header, name_column=column, names_match=True)


def _with_header_on_top(layout: Layout) -> Layout | None:
    """Numeric names on both sides.

    The first row of any symmetric matrix repeats its first column, so the corner must tell.
    """
    top, *body = layout.body
    column = _label_column(layout)
    if body and not body[0].count and not body[0].cell(column) and len(body) > len(top.filled):
        del body[0]  # dashes under the header
    names = _keys([row.cell(column) for row in body])
    strangers = names - _keys(top.cells)
    are_distinct = len({row.cell(column) for row in body} - {""}) == len(body)
    if not are_distinct or len(strangers) > 1 or len(names - strangers) < 2:
        return None
    is_one_short = len(top) + 1 == max(map(len, body)) and len(top) - column <= len(body)
    if not math.isnan(top.number(column)):
        is_header = is_one_short and not (strangers and top.number(column) == 0)
    else:
        starts_with_a_name = is_one_short and loosely(top.cell(column)) in names
        is_header = (
            layout.name_column is not None or starts_with_a_name or _is_corner(layout, column)
        )
    if not is_header:
        return None
    return replace(layout, header=top, body=body, name_column=column, names_match=True)


def _is_corner(layout: Layout, column: int) -> bool:
    """Is the top left cell a header's corner, or the start of a diagonal that has no number?"""
    top, *body = layout.body
    corner = top.cell(column)
    if _has_header_for_all(layout):
        return False
    if corner.lower() not in BLANKS:
        return corner == _PANDAS_CORNER or _SPOILED_NUMBER.search(corner) is None
    if corner and corner == body[0].cell(column + 1):
        return False
    if corner or not _lists_names(top, _is_hollow(body, column)):
        raise MatrixError(
            f"line {top.line} and the first column could be numeric names or distances; in the "
            f"corner ({top.place(column)}), write 'id' if they are names, or 0 if not"
        )
    return True


def _lists_names(top: Row, is_hollow: bool) -> bool:
    """Is a row with an empty corner a header? Above a hollow square, only a name like 007 tells."""
    row = Row.of(0, top.filled)
    if any(map(_PADDED.fullmatch, row.cells)):
        return True
    are_distances = (np.isfinite(row.numbers) & (row.numbers >= 0)).all()
    return not is_hollow and (_could_be_names(row.cells) or not are_distances)


def _is_hollow(body: Sequence[Row], column: int) -> bool:
    """Both triangles are given, and the diagonal is empty."""
    has_diagonal = any(row.cell(column + 1 + i) for i, row in enumerate(body))
    counts = {np.sum(~np.isnan(row.numbers[column + 1 :])) for row in (body[0], body[-1])}
    return not has_diagonal and counts == {len(body) - 1}


def _has_header_for_all(layout: Layout) -> bool:
    """A row above has a name for every row of the block, so the top row is an individual's."""
    size, width = len(layout.body), len(layout.body[0])
    return any(len(row.filled) >= size and len(row) >= width for row in layout.above)


def _has_numeric_name_column(layout: Layout) -> bool:
    columns, body = layout.columns, layout.body
    return (
        layout.name_column is None
        and len(columns) == len(body) + 1 > 2
        and _could_be_names([row.cell(columns[0]) for row in body])
        and not body[0].number(columns[1]) > 0
    )


def _has_numeric_header(layout: Layout) -> bool:
    top, *body = layout.body
    if len(body) < 2:
        return False
    columns = replace(layout, body=body).columns
    names = top.filled[-len(body) :]
    has_room = len(names) == len(body) == len(columns) and len(top) <= columns.stop
    if not has_room or not _could_be_names(names) or body[0].number(columns[0]) > 0:
        return False
    # With a name of its own, the top row may be an individual whose column is missing.
    is_named = len(top.filled) > len(body)
    return not is_named and not _has_header_for_all(layout)


def _could_be_names(texts: Sequence[str]) -> bool:
    """Distinct words or whole numbers. Anything else is likelier a row of distances."""
    row = Row.of(0, texts)
    is_whole = row.numbers == np.floor(row.numbers)
    return len(set(texts) - {""}) == len(texts) and bool((row.words | is_whole).all())
