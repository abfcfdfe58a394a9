"""Opening a matrix file, within the limits on its size."""

import os
from pathlib import Path
from tokenize import TokenError

import numpy as np
from numpy.lib.format import MAGIC_PREFIX, open_memmap

from submetric_checks.own_matrix.errors import MatrixError, quoted
from submetric_checks.own_matrix.matrix import MOST_BYTES, Matrix, Remark
from submetric_checks.own_matrix.reading.axioms import require_distances
from submetric_checks.own_matrix.reading.halves import complete
from submetric_checks.own_matrix.reading.layout import find_layout
from submetric_checks.own_matrix.reading.notation import require_numbers
from submetric_checks.own_matrix.reading.placing import place_by_name
from submetric_checks.own_matrix.reading.rows import SEPARATORS, find_separator, split_rows
from submetric_checks.own_matrix.reading.shapes import place_by_shape
from submetric_checks.own_matrix.reading.table import Table, numbered
from submetric_checks.text import decode


def read_matrix(path: Path, remark: Remark, *, may_be_zero: bool = False) -> Matrix:
    """Read a CSV or .npy file, or raise a MatrixError that starts with the file's name."""
    try:
        return require_distances(complete(_read_table(path, remark), remark), remark, may_be_zero)
    except OSError as error:
        raise MatrixError(f"cannot read {str(path)!r}: {error.strerror}") from None
    except MatrixError as error:
        raise MatrixError(f"{quoted(path.name)}: {error}") from None


def _read_table(path: Path, remark: Remark) -> Table:
    with path.open("rb") as file:
        _require_bytes(os.fstat(file.fileno()).st_size)
        if path.suffix.lower() == ".npy" or file.peek().startswith(MAGIC_PREFIX):
            return _read_array(path, remark)
        content = file.read(MOST_BYTES + 1)
    _require_bytes(len(content))  # a pipe has no size until it is read
    text = decode(content, remark)
    if text is None:
        raise MatrixError("the file is neither text nor .npy; save it as CSV in UTF-8")
    del content
    separator = find_separator(text)
    rows = split_rows(text, separator)
    del text  # the rows hold a copy, and it may be large
    if separator != ",":
        remark(f"Cells are separated by {SEPARATORS[separator]}.")
    layout = find_layout(rows, remark)
    sheet = (place_by_name if layout.names_match else place_by_shape)(layout, remark)
    sheet.remark_on_unused(rows, remark)
    require_numbers(sheet, separator, remark)
    return sheet.table()


def _require_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise MatrixError(
            f"the file is over the limit of {MOST_BYTES // 2**20} MiB; take a sample of the "
            "individuals, or save fewer digits"
        )


def _read_array(path: Path, remark: Remark) -> Table:
    try:
        array = open_memmap(path, mode="r")  # type: ignore[no-untyped-call, unused-ignore]
    except (ValueError, SyntaxError, TokenError) as error:
        raise MatrixError(
            f"this is not a whole .npy array of plain numbers (numpy says {quoted(str(error))}); "
            "write one with numpy.save"
        ) from None
    if array.dtype.kind not in "biuf":
        raise MatrixError(f"the array holds {quoted(array.dtype.name)}, not real numbers")
    if array.ndim != 2 or array.shape[0] != array.shape[1]:
        hint = "; scipy's squareform expands the result of pdist" if array.ndim == 1 else ""
        raise MatrixError(f"the array has the shape {array.shape}, which is not square{hint}")
    names = numbered(len(array), remark)  # refuses a large array before it is copied
    return Table(names, np.array(array, np.float64), lambda i, j: f"index [{i}, {j}]")
