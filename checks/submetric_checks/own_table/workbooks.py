"""A workbook's sheets as rows of text, within the limits on its size."""

import io
import re
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, time
from functools import partial
from itertools import repeat
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from submetric.study import StudyError
from submetric_checks.own_matrix.errors import quoted
from submetric_checks.own_table.masks import column_number, masked, row_masks

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods begin, and .xls

_MOST_UNPACKED = 128 * 2**20
_MOST_SHEET_CELLS = 20_000_000
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_DAMAGE = (
    BadZipFile,
    CalamineError,
    EOFError,
    KeyError,
    ParseError,
    RuntimeError,
    ValueError,
    zlib.error,
)

_Range = tuple[tuple[int, int], tuple[int, int]]


def open_sheets(content: bytes) -> dict[str, Callable[[], Iterator[list[str]]]]:
    """What gives each sheet's rows, by its name. Hidden sheets come last."""
    try:
        archive = ZipFile(io.BytesIO(content)) if content.startswith(WORKBOOKS[0]) else None
        if archive is not None:
            _require_small(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except StudyError:
        raise
    except _DAMAGE as error:
        raise _unreadable(error) from None
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return {sheet.name: partial(_rows, book, archive, sheet.name) for sheet in sheets}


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
            if column_number(letters) * height > _MOST_SHEET_CELLS:
                raise StudyError(
                    f"a sheet reaches the cell {letters}{height}, past the limit of "
                    f"{_MOST_SHEET_CELLS:,} cells; copy the table alone to a new workbook"
                )


def _rows(book: CalamineWorkbook, archive: ZipFile | None, name: str) -> Iterator[list[str]]:
    try:
        sheet = book.get_sheet_by_name(name)
        cells, merges = sheet.to_python(skip_empty_area=False), sheet.merged_cell_ranges
    except CalamineError as error:
        raise _unreadable(error) from None
    return _unmerged(map(_shown, cells, _masks(archive, name)), merges or [])


def _masks(archive: ZipFile | None, name: str) -> Iterator[Mapping[int, str]]:
    try:
        yield from repeat({}) if archive is None else row_masks(archive, name)
    except _DAMAGE as error:
        raise _unreadable(error) from None


def _shown(cells: Sequence[object], masks: Mapping[int, str]) -> list[str]:
    texts = enumerate(map(_text, cells))
    return [masked(text, masks[place]) if place in masks else text for place, text in texts]


def _unmerged(rows: Iterator[list[str]], merges: Sequence[_Range]) -> Iterator[list[str]]:
    """A cell that is merged over several rows counts in each of them that holds anything else."""
    waiting = sorted(merges, reverse=True)
    spanning: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(rows):
        while waiting and waiting[-1][0][0] == number:
            (_, place), (bottom, _) = waiting.pop()
            if place < len(row):
                spanning[place] = bottom, row[place]
        if any(row):
            for place, (bottom, text) in spanning.items():
                if number <= bottom:
                    row[place] = text
        yield row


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
