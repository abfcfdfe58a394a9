"""Opening any file as rows of cells, within the limits on its size. Every cell is text."""

import csv
import gzip
import io
import logging
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import IO

from bs4.dammit import UnicodeDammit

from submetric_app.reading import records, workbooks
from submetric_app.reading.messages import (
    ReadingError,
    require_at_most,
    require_bytes,
    require_cells,
)
from submetric_checks.own_matrix.errors import Remark, quoted

#: Those that a number or a name is least likely to contain come first.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}

_MOST_LINES = 1_100_000  # a spreadsheet saved down to its last row has 2^20
_LONGEST_LINE = 2**23
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_GZIP = b"\x1f\x8b"

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # we give the message


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet, its text split at one separator, or its records."""

    read: Callable[[], Iterable[list[str]]]
    sheet: str | None = None
    separator: str | None = None

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The rows that are not empty, one by one, numbered as a spreadsheet numbers them."""
        cells = 0
        for number, row in enumerate(self.read(), 1):
            require_cells(cells := cells + len(row))
            if any(row):
                yield number, row

    def remark_on_separator(self, remark: Remark) -> None:
        if self.separator not in (None, ","):
            remark(f"Cells are separated by {_SEPARATORS[self.separator]}.")

    def opening(self, count: int | None = 100) -> Iterator[tuple[int, list[str]]]:
        """The first rows, up to any fault: the wrong separator meets stray quotes."""
        with suppress(ReadingError):
            yield from islice(self.rows(), count)


def read_bytes(file: IO[bytes], most_bytes: int) -> bytes:
    """The file's content, unpacked if it is gzip. Neither may be over the limit."""
    content = file.read(most_bytes + 1)
    if content.startswith(_GZIP) and len(content) <= most_bytes:
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(most_bytes + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise ReadingError(f"the gzip file is damaged or misnamed ({error})") from None
    require_bytes(len(content), most_bytes)
    return content


def open_grids(
    content: bytes, name: str, most_bytes: int, remark: Remark, *, strict: bool = True
) -> list[Grid]:
    """Every way to read the content. `strict` is for text in which a stray quote can hide rows."""
    if content.startswith(workbooks.SIGNATURES):
        return [Grid(rows, sheet) for sheet, rows in workbooks.open_sheets(content).items()]
    if content.startswith(b"PAR1") and b"\0" in content:
        return [Grid(partial(records.parquet_rows, content, most_bytes))]
    text = _decode(content, remark)
    if records.is_json(text, name):
        return [Grid(partial(records.json_rows, text))]
    require_at_most(max(text.count("\r"), text.count("\n")), _MOST_LINES, "lines")
    return [Grid(partial(_split, text, mark, strict), separator=mark) for mark in _SEPARATORS]


def likeliest(grids: Sequence[Grid], fits: Callable[[list[str]], bool], remark: Remark) -> Grid:
    """The sheet with the most rows that fit, or the first separator that does about as well as any.

    If no row fits, it is the first separator that splits a row at all, or else the comma.
    """
    if len(grids) == 1:
        return grids[0]
    if grids[0].sheet is not None:
        grid = max(grids, key=lambda one: sum(fits(row) for _, row in one.opening(None)))
        remark(f"The sheet {quoted(grid.sheet or '')} was read. Save another as its own file.")
        return grid
    votes = [sum(fits(row) for _, row in grid.opening(200)) for grid in grids]
    if not any(votes):
        splitting = [grid for grid in grids if any(row[1:] for _, row in grid.opening())]
        return (splitting or [grid for grid in grids if grid.separator == ","])[0]
    return next(grid for grid, own in zip(grids, votes, strict=True) if 2 * own >= max(votes))


def _decode(content: bytes, remark: Remark) -> str:
    if not content:
        return ""
    # Without these two, a guess can take a few Western accents for Cyrillic, or UTF-8 for Korean.
    read = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    if read.unicode_markup is None or read.contains_replacement_characters:
        raise ReadingError("the file is not text, a workbook or Parquet; save it as CSV in UTF-8")
    if (name := read.original_encoding) and not name.startswith("utf"):
        remark(f"The text was read as {name}. If names look wrong, save it as UTF-8.")
    return read.unicode_markup.replace("\0", "").lstrip("\ufeff")  # exports pad with NUL


def _split(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    lines = _lines(text, separator, strict)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    done = 0
    try:
        for record in reader:
            yield list(map(str.strip, record))
            done += 1
    except csv.Error as error:
        raise ReadingError(
            f"row {done + 1} cannot be read ({error}); look for a stray quote, a quote left open "
            "or a very long cell"
        ) from None


def _lines(text: str, separator: str, strict: bool) -> Iterator[str]:
    for match in _LINE.finditer(text):
        if len(line := match[0]) > _LONGEST_LINE:
            raise csv.Error(f"it is over the limit of {_LONGEST_LINE:,} characters")
        if not strict:  # numpy.savetxt puts "# " before its header, and others align with tabs
            line = line.lstrip("\ufeff").removeprefix("# ")
            line = " ".join(line.split()) if separator == " " else line
        yield line.strip() if separator == " " else line
