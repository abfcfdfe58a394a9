"""Opening a table's file as rows of text, within the limits on its size."""

import csv
import io
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from functools import partial
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from submetric.study import StudyError
from submetric_checks.own_matrix.errors import quoted
from submetric_checks.own_matrix.matrix import Remark
from submetric_checks.own_matrix.reading.rows import SEPARATORS
from submetric_checks.text import decode

MOST_BYTES = 32 * 2**20

_MOST_UNPACKED = 4 * MOST_BYTES
_MOST_SHEET_CELLS = 20_000_000
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods begin, and .xls
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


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
    if content.startswith(_WORKBOOKS):
        return _sheets(content)
    text = decode(content, remark)
    if text is None:
        raise StudyError("the file is neither text nor a workbook; save it as CSV in UTF-8")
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


def _sheets(content: bytes) -> list[Grid]:
    try:
        if content.startswith(_WORKBOOKS[0]):
            _require_small(ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except StudyError:
        raise
    except (BadZipFile, CalamineError, RuntimeError, EOFError, ValueError, zlib.error) as error:
        raise _unreadable(error) from None
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return [Grid(partial(_cells, book, sheet.name), sheet=sheet.name) for sheet in sheets]


def _require_small(archive: ZipFile) -> None:
    """A sheet is unpacked whole, with room for every cell up to its last."""
    if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED:
        raise StudyError(
            f"the workbook unpacks to over {_MOST_UNPACKED >> 20} MiB; keep fewer rows or sheets"
        )
    for member in archive.namelist():
        with archive.open(member) as file:
            extent = _EXTENT.search(file.read(4096))
        if extent is not None:
            letters, height = extent[1].decode(), int(extent[2])
            width = sum((ord(c) - ord("@")) * 26**power for power, c in enumerate(letters[::-1]))
            if width * height > _MOST_SHEET_CELLS:
                raise StudyError(
                    f"a sheet reaches the cell {letters}{height}, past the limit of "
                    f"{_MOST_SHEET_CELLS:,} cells; copy the table alone to a new workbook"
                )


def _cells(book: CalamineWorkbook, name: str) -> Iterator[list[str]]:
    try:
        rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise _unreadable(error) from None
    return ([_text(cell) for cell in row] for row in rows)


def _text(cell: object) -> str:
    """A cell as a spreadsheet shows it in its general format.

    >>> [_text(cell) for cell in (7.0, 0.1 + 0.2, True, datetime(2020, 1, 31), " 007 ")]
    ['7', '0.3', 'TRUE', '2020-01-31', '007']
    """
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e20 else f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell).strip()


def _unreadable(error: Exception) -> StudyError:
    return StudyError(
        f"the workbook cannot be read ({quoted(str(error))}); save it again as .xlsx or CSV, with "
        "no password"
    )
