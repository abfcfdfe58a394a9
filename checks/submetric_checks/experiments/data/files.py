"""Finding a data set's files in a folder or an archive, and splitting them into cells."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import IO
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook

from submetric_checks.experiments.data.datasets import DataError, Dataset, Remark
from submetric_checks.text import decode

Cells = list[list[str]]

_MOST_BYTES = 2**24  # the largest published file has 5.3 MiB
_SHEETS = (".xls", ".xlsx", ".ods")
#: A table's endings. Of two forms of one file, the earlier is read.
_ENDINGS = ("", ".data", ".test", *_SHEETS, ".csv", ".tsv", ".txt", ".zip")


def find_files(dataset: Dataset, path: Path, remark: Remark) -> list[Path]:
    """The files in a folder; or the file itself, with any other part that stands beside it."""
    try:
        if path.is_dir():
            return [path / name for name in _choose(dataset, _listing(path), str(path), remark)]
        path.stat()
        if len(dataset.parts) == 1:
            return [path]
        for own in dataset.parts.values():
            if named := re.match(own, path.name, re.IGNORECASE):
                ending = path.name[named.end() :].lower()
                twins = [n for n in _listing(path.parent) if n[named.end() :].lower() == ending]
                found = _parts(dataset, twins) or [path.name]
                for name in sorted(set(found) - {path.name}):
                    remark(f"{name} stands beside {path.name}, and was read too.")
                return [path.with_name(name) for name in found]
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror}") from None
    return [path]


def read_cells(dataset: Dataset, path: Path, remark: Remark) -> dict[str, Cells]:
    """The cells of a file, or of those in an archive that belong to the data set, by name."""
    try:
        with path.open("rb") as file:
            return _unpack(dataset, path.name, file, remark)
    except (OSError, EOFError, BadZipFile, zlib.error, CalamineError, csv.Error) as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or misnamed ({error})"
        raise DataError(f"cannot read {path}: {reason}") from None
    except RuntimeError as error:  # zipfile's word for a password, or a method that it lacks
        raise DataError(f"cannot read {path}: {error}; unpack it first") from None


def _listing(folder: Path) -> list[str]:
    return [path.name for path in folder.iterdir() if path.is_file()]


def _matching(pattern: str, names: Iterable[str]) -> list[str]:
    endings = {
        name: PurePath(name.lower().removesuffix(".gz")).suffix
        for name in sorted(names)
        if re.match(rf"(?!\.|~\$)({pattern})", PurePath(name).name, re.IGNORECASE)
    }
    tables = [name for name in endings if endings[name] in _ENDINGS and not name.endswith("/")]
    return sorted(tables, key=lambda name: _ENDINGS.index(endings[name]))


def _parts(dataset: Dataset, names: list[str]) -> list[str]:
    return [name for part in dataset.parts.values() for name in _matching(part, names)[:1]]


def _choose(dataset: Dataset, names: list[str], place: str, remark: Remark) -> list[str]:
    if parts := _parts(dataset, names):
        return parts
    copies = _matching(dataset.copies, names)
    if not copies:
        raise DataError(
            f"{place} lacks {' and '.join(dataset.parts)}; if {dataset.title} is there under "
            "another name, give that file itself as --data"
        )
    if len(copies) > 1:
        remark(f"{place} holds {', '.join(copies)}. Only {copies[0]} was read.")
    return copies[:1]


def _unpack(
    dataset: Dataset, name: str, file: IO[bytes] | gzip.GzipFile, remark: Remark
) -> dict[str, Cells]:
    content, ending = file.read(_MOST_BYTES + 1), PurePath(name).suffix.lower()
    if len(content) > _MOST_BYTES:
        raise DataError(f"{name} is over {_MOST_BYTES >> 20} MiB, far more than {dataset.title}")
    stream = io.BytesIO(content)
    if ending == ".gz":
        return _unpack(dataset, name[: -len(ending)], gzip.GzipFile(fileobj=stream), remark)
    if ending == ".zip":
        with ZipFile(stream) as archive:
            return {
                inner: cells
                for member in _choose(dataset, archive.namelist(), name, remark)
                for inner, cells in _unpack(dataset, member, archive.open(member), remark).items()
            }
    if ending in _SHEETS:
        book = CalamineWorkbook.from_filelike(stream)
        sheet = max(map(book.get_sheet_by_name, book.sheet_names), key=lambda one: one.height)
        return {name: [list(map(str, row)) for row in sheet.to_python(skip_empty_area=False)]}
    text = decode(content, remark)
    if text is None:
        raise DataError(f"{name} is not text, and its name does not end in .gz, .zip or .xls")
    return {name: _split(text.splitlines(), dataset.width)}


def _split(lines: list[str], width: int) -> Cells:
    """Split at the first separator that gives the opening lines about enough cells."""
    opening = [line for line in lines if line.strip()][:100]
    votes = {mark: sum(2 * line.count(mark) >= width for line in opening) for mark in "\t;|, "}
    separator = next(mark for mark in votes if 2 * votes[mark] >= max(votes.values()))
    if separator == " ":
        lines = [line.strip() for line in lines]
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
