"""A workbook's sheets as rows of text, within the limits on its size."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from posixpath import join
from xml.etree.ElementTree import fromstring, iterparse
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from submetric_app.reading.cells import as_text
from submetric_app.reading.messages import ReadingError, require_bytes
from submetric_checks.own_matrix.errors import quoted

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods begin, and .xls

_MOST_UNPACKED = 128 * 2**20
_MOST_SHEET_CELLS = 20_000_000
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_PART = re.compile(r'0|"[^"]*"|\\.|[-+() ]')  # of a number format: a digit, or plain text


def open_sheets(content: bytes) -> dict[str, Callable[[], list[list[str]]]]:
    """What gives each sheet's rows, by its name. Hidden sheets come last."""
    with _refusing_damage():
        archive = ZipFile(io.BytesIO(content)) if content.startswith(SIGNATURES[0]) else None
        if archive is not None:
            _require_small(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if not sheets:
        raise ReadingError("the workbook has no sheet of cells")
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    rows = lru_cache(maxsize=1)(partial(_rows, book, archive))  # a sheet is asked for several times
    return {sheet.name: partial(rows, sheet.name) for sheet in sheets}


@contextmanager
def _refusing_damage(part: str = "the workbook") -> Iterator[None]:
    try:
        yield
    except (ReadingError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # a panic in calamine is no Exception
        if re.search("OverflowError|TimeDelta", repr(error)):
            raise ReadingError(
                f"a cell in {part} is formatted as a date or a duration, such as [h]:mm:ss, but "
                "its number is too large to be one; format that cell as a number"
            ) from None
        raise ReadingError(
            f"{part} cannot be read ({quoted(str(error))}); save it as CSV, or again as "
            ".xlsx with no password"
        ) from None


def _require_small(archive: ZipFile) -> None:
    """A sheet is unpacked whole, with room for every cell up to its last."""
    require_bytes(sum(member.file_size for member in archive.infolist()), _MOST_UNPACKED)
    for member in archive.namelist():
        with archive.open(member) as file:
            extent = _EXTENT.search(file.read(4096))
        if extent and _column_number(extent[1].decode()) * int(extent[2]) > _MOST_SHEET_CELLS:
            raise ReadingError(
                f"a sheet reaches the cell {(extent[1] + extent[2]).decode()}, past the limit of "
                f"{_MOST_SHEET_CELLS:,} cells; copy the table alone to a new workbook"
            )


def _rows(book: CalamineWorkbook, archive: ZipFile | None, name: str) -> list[list[str]]:
    """A cell that is merged over several rows counts in each of them that holds anything else."""
    with _refusing_damage(f"the sheet {quoted(name)}"):
        sheet = book.get_sheet_by_name(name)
        rows = [list(map(as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
        for row, column, mask in _masks(archive, name) if archive else []:
            if row < len(rows) and column < len(rows[row]) and rows[row][column].isdecimal():
                rows[row][column] = _masked(rows[row][column], mask)
        for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
            for cells in filter(any, rows[top + 1 : bottom + 1]):
                cells[column : column + 1] = rows[top][column : column + 1]
    return rows


def _masks(archive: ZipFile, sheet: str) -> Iterator[tuple[int, int, list[str]]]:
    """Each number whose format pads a code, so that 7 is shown as 007. Calamine gives no formats.

    Any other format is left unapplied, since it may round a score.
    """
    if "xl/styles.xml" not in archive.namelist():
        return
    styles = fromstring(archive.read("xl/styles.xml"))
    codes = {
        entry.get("numFmtId"): entry.get("formatCode", "").partition(";")[0]
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    masks = {
        str(style): parts
        for style, code in enumerate(used)
        if "".join(parts := _PART.findall(code)) == code and parts.count("0") > 1
    }
    number = 0
    for _, row in iterparse(archive.open(_member(archive, sheet))) if masks else []:
        if row.tag.rpartition("}")[2] == "row":
            number, column = int(row.get("r", number + 1)), 0
            for cell in row:
                column = _column_number(cell.get("r", "").rstrip("0123456789")) or column + 1
                if cell.get("t", "n") == "n" and (mask := masks.get(cell.get("s", "0"))):
                    yield number - 1, column - 1, mask
            row.clear()


def _masked(number: str, mask: list[str]) -> str:
    r"""
    >>> _masked("7", ["0", "0", "0"]), _masked("1234", ['"P"', "0", r"\-", "0"])
    ('007', 'P123-4')
    """
    digits = number.zfill(mask.count("0"))
    first = len(digits) - mask.count("0") + 1
    pieces = iter([digits[:first], *digits[first:]])
    return "".join(
        next(pieces) if part == "0" else part[1:] if part[0] == "\\" else part.strip('"')
        for part in mask
    ).strip()


def _member(archive: ZipFile, sheet: str) -> str:
    entries = fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    entry = next(entry for entry in entries if entry.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(one.get("Target", "") for one in links if one.get("Id") == link)
    return join("xl", target).lstrip("/")


def _column_number(letters: str) -> int:
    return sum((ord(c) - ord("@")) * 26**power for power, c in enumerate(letters[::-1]))
