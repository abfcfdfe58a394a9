"""The one writer of the commands' files.

A file is written whole or not at all, and never over a study, an input or another output.
"""

import csv
import io
import json
import os
import re
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import BinaryIO, TextIO

from submetric_app.cli.interrupts import always_unwound
from submetric_app.cli.messages import refuse
from submetric_app.cli.streams import STDERR, STDOUT

_NEGATIVE = re.compile(r"-[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)?")


def require_writable(
    outputs: Iterable[Path | None], inputs: Iterable[Path | str | None] = (), called: str = ""
) -> None:
    """Refuse, before the work is done, any of a command's outputs that it must not or cannot write.

    None stands for an option that was not given, and `called` goes before an input's name in a
    refusal. A command calls this before it prints.
    """
    kept = [path for path in inputs if path is not None and os.path.exists(path)]
    earlier: list[Path] = []
    for path in filter(None, outputs):
        with _refusing(path):
            for other in kept:
                if _is_same(path, other):
                    refuse(f"writing {path} would overwrite {called}{other}; name another file")
            for other in earlier:
                if _is_same(path, other):
                    refuse(
                        f"two outputs, {other} and {path}, are the same file, so one would "
                        "overwrite the other; give each its own"
                    )
            _require_no_study(path)
            _require_access(path)
        if path.is_file() and _is_same(path, STDOUT):
            sys.stdout = sys.stderr  # so that the file holds the report alone
        earlier.append(path)


def require_earlier(path: Path | None, start: str, *suffixes: str) -> None:
    """Refuse to replace a file unless it starts as this output does, or has one of its suffixes.

    Any other may be the people, a matrix or scores, whatever it is called by now.
    """
    with suppress(OSError):  # writing will say what is wrong
        if path is not None and path.is_file() and path.suffix.lower() not in suffixes:
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                if file.read(len(start)) not in ("", start):
                    refuse(f"{path} exists, and is not an earlier export; name another file")


def require_earlier_csv(path: Path, header: Sequence[str]) -> None:
    """The whole header must match, since a table with more columns is somebody's own."""
    line = io.StringIO(newline=None)
    _write_rows(line, [header])
    require_earlier(path, line.getvalue())


def require_earlier_json(path: Path | None) -> None:
    require_earlier(path, "{", ".json")


def numbered(name: str) -> Iterator[str]:
    """NAME, then NAME-2, NAME-3 and so on, for finding a name that is free."""
    yield name
    for number in count(2):
        yield f"{name}-{number}"


def make_folder(folder: Path, remedy: str) -> None:
    for path in (folder, *folder.parents):
        _require_no_study(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        refuse(f"cannot make {folder}: {error.strerror}; {remedy}")


def write_json(path: Path, report: Mapping[str, object]) -> None:
    with written(path) as file:
        file.write(json.dumps(report, indent=2) + "\n")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with written(path) as file:
        _write_rows(file, chain([header], rows))


def _write_rows(file: TextIO, rows: Iterable[Iterable[object]]) -> None:
    """Text that a spreadsheet would run gets an apostrophe in front. A plain number gets none."""
    from submetric.study.exporting import spreadsheet_text

    def inert(cell: object) -> object:
        is_text = isinstance(cell, str) and not _NEGATIVE.fullmatch(cell)
        return spreadsheet_text(str(cell)) if is_text else cell

    csv.writer(file).writerows(map(inert, row) for row in rows)


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write several files. None replaces an earlier file until all are on the disk."""
    with ExitStack() as drafts:
        for path, content in contents.items():
            file = drafts.enter_context(_opened(path))
            file.write(content)
            file.flush()


@contextmanager
def written(path: Path) -> Iterator[TextIO]:
    """A text file that replaces any earlier one only if the block ends without an error."""
    with _opened(path) as file:
        text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
        try:
            yield text
        finally:
            text.detach()


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    with _refusing(path):
        _require_no_study(path)  # again, since one may have been made during a long run
        streams = [number for number in (STDOUT, STDERR) if _is_same(path, number)]
        if STDOUT in streams and not path.is_file():  # handled like any printed output
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.flush()
        elif streams:  # opening it by name would empty a log
            with open(streams[0], "wb", closefd=False) as file:
                yield file
        elif path.exists() and not path.is_file():  # a pipe or a device
            with path.open("wb") as file:
                yield file
        else:
            with always_unwound(), _drafted(path) as file:
                yield file


@contextmanager
def _drafted(path: Path) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    beside = not path.exists() or (target.exists() and os.access(target.parent, os.W_OK))
    with TemporaryDirectory(dir=target.parent if beside else None, prefix=".submetric-") as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())  # some disks admit only now that they are full
        if not path.exists():
            draft.replace(target)
        elif not (beside and _renamed_over(draft, target)):
            _copy_over(draft, path)


def _renamed_over(draft: Path, target: Path) -> bool:
    """Try to rename. Return False if that would change the file's owner or break a hard link."""
    old, new = target.stat(), draft.stat()
    if (old.st_nlink, old.st_uid, old.st_gid) != (1, new.st_uid, new.st_gid):
        return False
    try:
        shutil.copystat(target, draft)
        draft.touch()
        draft.replace(target)
    except OSError:  # as for a single file that is mounted in a container
        return False
    return True


def _copy_over(draft: Path, path: Path) -> None:
    """Truncate only at the end, so that a full disk still has room to restore the old contents."""

    def fill(source: BinaryIO) -> None:
        with path.open("r+b") as file:
            shutil.copyfileobj(source, file)
            file.truncate()

    earlier = io.BytesIO(path.read_bytes())
    try:
        with draft.open("rb") as source:
            fill(source)
    except BaseException:
        fill(earlier)
        raise


def _is_same(path: Path, other: Path | str | int) -> bool:
    """Through any link, and whether or not the file exists yet."""
    with suppress(OSError):
        return os.path.samestat(os.stat(path), os.stat(other))
    return not isinstance(other, int) and os.path.realpath(path) == os.path.realpath(other)


def _require_no_study(path: Path) -> None:
    from submetric.study.storage import is_journal, is_study, journal_owner

    if is_study(path):
        refuse(f"writing {path} would overwrite a study; name another file")
    if is_journal(path):
        owner = study.name if (study := journal_owner(path)) else "a database"
        refuse(f"writing {path} would overwrite {owner}'s journal; name another file")


def _require_access(path: Path) -> None:
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        for folder in (path.parent, Path(os.path.realpath(path)).parent):
            if not folder.is_dir():
                refuse(f"cannot write {path}: there is no folder {folder}")
        TemporaryFile(dir=folder).close()
        return
    if stat.S_ISDIR(mode):
        refuse(f"cannot write {path}: it is a folder")
    if not (os.access(path, os.W_OK) or _is_same(path, STDOUT) or _is_same(path, STDERR)):
        refuse(f"cannot write {path}: it is read-only")


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        refuse(f"cannot write {path}: {error.strerror}")
