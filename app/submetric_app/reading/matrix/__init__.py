"""Reading a matrix of distances.

`rows` tells numbers from words, `layout` finds the block of numbers and its names, `arrangement`
gives each individual a row and a column, and `square` holds the result to what distances must be.
"""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from tokenize import TokenError

import numpy as np
from numpy.lib.format import MAGIC_PREFIX

from submetric_app.reading.files import Grid, likeliest, open_grids, read_bytes
from submetric_app.reading.matrix.arrangement import Arrangement, arrange
from submetric_app.reading.matrix.layout import find_layout
from submetric_app.reading.matrix.lists import other_kind
from submetric_app.reading.matrix.rows import Row, is_numeric, read_rows
from submetric_app.reading.matrix.square import Square, as_distances, numbered, require_numbers
from submetric_app.reading.messages import ReadingError, naming
from submetric_checks.own_matrix.errors import Remark, quoted
from submetric_checks.own_matrix.matrix import Matrix

MOST_BYTES = 128 * 2**20
_SKIPPED_LINES_SHOWN = 5


def read_matrix(path: Path, remark: Remark, *, may_be_zero: bool = False) -> Matrix:
    """Read a file of any format, or raise a ReadingError that names it."""
    with naming(path), path.open("rb") as file:
        content = read_bytes(file, MOST_BYTES)
        if path.suffix.lower() == ".npy" or content.startswith(MAGIC_PREFIX):
            return as_distances(_read_array(content, remark), remark, may_be_zero)
        grids = open_grids(content, path.name, MOST_BYTES, remark, strict=False)
        del content  # it may be large
        grid = likeliest(grids, is_numeric, remark)
        remarks: list[str] = []
        try:
            return as_distances(_read_cells(grid, remarks.append), remarks.append, may_be_zero)
        except ReadingError as error:
            if kind := other_kind([row for _, row in grid.opening()]):
                remarks.clear()  # they would speak of a matrix that is not there
            raise ReadingError(kind or str(error)) from None
        finally:
            for sentence in remarks:
                remark(sentence)


def _read_cells(grid: Grid, remark: Remark) -> Square:
    rows = read_rows(grid)
    grid.remark_on_separator(remark)
    arranged = arrange(find_layout(rows, remark), remark)
    _remark_on_unused(rows, arranged, remark)
    square = arranged.square()
    require_numbers(square, arranged.texts, grid.separator, remark)
    return square


def _remark_on_unused(rows: Sequence[Row], arranged: Arrangement, remark: Remark) -> None:
    used = {row.line for row in (*arranged.rows, arranged.header) if row is not None}
    skipped = [row for row in rows if row.line not in used]
    for row in skipped[:_SKIPPED_LINES_SHOWN]:
        remark(f"Line {row.line} was skipped: {quoted(' '.join(row.filled))}")
    if len(skipped) > _SKIPPED_LINES_SHOWN:
        remark(f"So were {len(skipped) - _SKIPPED_LINES_SHOWN:,} more.")


def _read_array(content: bytes, remark: Remark) -> Square:
    try:
        array = np.lib.format.read_array(BytesIO(content), allow_pickle=False)
    except (ValueError, SyntaxError, TokenError, MemoryError, OverflowError) as error:
        raise ReadingError(
            f"this is not a whole .npy array of plain numbers (numpy says {quoted(str(error))}); "
            "write one with numpy.save"
        ) from None
    if array.dtype.kind not in "biuf":
        raise ReadingError(f"the array holds {quoted(array.dtype.name)}, not real numbers")
    if array.ndim != 2 or array.shape[0] != array.shape[1]:
        hint = "; scipy's squareform expands the result of pdist" if array.ndim == 1 else ""
        raise ReadingError(f"the array has the shape {array.shape}, which is not square{hint}")
    names = numbered(len(array), remark)  # refuses a large array before it is copied
    return Square(names, array.astype(np.float64), lambda i, j: f"index [{i}, {j}]")
