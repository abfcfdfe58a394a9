"""Opening a table's file as rows of text, within the limits on its size."""

import csv
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from submetric.study import StudyError
from submetric_checks.own_matrix.matrix import Remark
from submetric_checks.own_matrix.reading.rows import SEPARATORS
from submetric_checks.own_table.workbooks import WORKBOOKS, open_sheets
from submetric_checks.text import decode

MOST_BYTES = 32 * 2**20
_MOST_LINES = 1_100_000  # a spreadsheet saved down to its last row has 2^20


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet of a workbook, or its text split at one separator.

    `rows` gives empty rows too, so that they can be numbered as a spreadsheet numbers them.
    """

    rows: Callable[[], Iterator[list[str]]]
    sheet: str | None = None
    separator: str | None = None


def open_grids(path: Path, remark: Remark) -> list[Grid]:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise StudyError(
            f"the file is over the limit of {MOST_BYTES >> 20} MiB; keep fewer rows or columns"
        )
    if content.startswith(WORKBOOKS):
        return [Grid(rows, sheet=name) for name, rows in open_sheets(content).items()]
    text = decode(content, remark)
    if text is None:
        raise StudyError("the file is neither text nor a workbook; save it as CSV in UTF-8")
    if max(map(text.count, "\r\n")) > _MOST_LINES:
        raise StudyError(f"the file is over the limit of {_MOST_LINES:,} lines; keep fewer rows")
    text = text.replace("\0", "").lstrip("\ufeff")  # fixed-width exports pad with NUL
    return [Grid(partial(_split, text, mark), separator=mark) for mark in SEPARATORS]


def _split(text: str, separator: str) -> Iterator[list[str]]:
    lines: Iterator[str] = io.StringIO(text, newline="")
    if separator == " ":
        lines = map(str.strip, lines)
    # Unless it is strict, a quote that is left open swallows the people below it in silence.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    done = 0
    try:
        for record in reader:
            yield list(map(str.strip, record))
            done += 1
    except csv.Error as error:
        raise StudyError(
            f"row {done + 1} cannot be read ({error}); look for a stray quote or a very long cell"
        ) from None
