"""The SQLite file: making it, knowing it from other files, and one transaction on it."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from submetric.study.errors import StudyError

APPLICATION_ID = int.from_bytes(b"SubM")
#: The newest format. A study is written in the oldest format that can hold it.
FORMAT = 2

_PATIENCE = 30.0  # seconds to wait for another process's write

#: SQLite keeps files beside a database, under its name with these endings.
_JOURNALS = ("-journal", "-wal", "-shm")
#: How a rollback journal and a write-ahead log begin, by SQLite's file format.
_JOURNAL_STARTS = (b"\xd9\xd5\x05\xf9\x20\xa1\x63\xd7", b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83")


@contextmanager
def new_file(path: Path) -> Iterator[sqlite3.Connection]:
    """Empty tables to fill. The file appears whole or not at all, and never replaces another."""
    require_free(path)
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".submetric-") as folder:
            draft = Path(folder, "study")
            with closing(sqlite3.connect(draft)) as database, database:
                database.executescript(
                    f"BEGIN; PRAGMA application_id = {APPLICATION_ID};"
                    f"PRAGMA user_version = 1; {_script('schema.sql')}"
                )
                yield database
            path.touch(exist_ok=False)  # of two that race for the name, only one gets past this
            draft.replace(path)
    except FileExistsError:
        raise _taken(path) from None
    except (OSError, sqlite3.Error, UnicodeEncodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise StudyError(f"cannot write {str(path)!r}: {reason}") from None


def format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def upgrade(database: sqlite3.Connection) -> None:
    """Bring the file to the newest format, as part of the transaction that is open."""
    if format_of(database) < FORMAT:
        # `executescript` would commit first.
        for statement in re.sub("--.*", "", _script("schema-2.sql")).split(";"):
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {FORMAT}")


def _script(name: str) -> str:
    return files("submetric.study").joinpath(name).read_text(encoding="utf-8")


def require_free(path: Path) -> None:
    # SQLite would play a lost study's journal back into the new file.
    for name in (path, *(Path(f"{path}{ending}") for ending in _JOURNALS)):
        if os.path.lexists(name):
            raise _taken(name)
    if is_journal(path):
        raise StudyError(
            f"another study needs the name {str(path)!r} for its journal; give another"
        )


def is_study(path: Path) -> bool:
    """Whether the file says that it is a study, of any format and however damaged."""
    header = _header(path)
    return header.startswith(b"SQLite format 3\0") and header[68:72] == APPLICATION_ID.to_bytes(4)


def is_journal(path: Path) -> bool:
    """Whether the file is one of SQLite's journals, or has a name that a study needs for one."""
    return journal_owner(path) is not None or _header(path).startswith(_JOURNAL_STARTS)


def journal_owner(path: Path) -> Path | None:
    """The study that needs this name for a journal."""
    name = os.path.realpath(path)
    owners = (Path(name[: -len(ending)]) for ending in _JOURNALS if name.lower().endswith(ending))
    return next(filter(is_study, owners), None)


def require_study(path: Path) -> None:
    """Refuse all but a sound study that this release can read, without changing the file."""
    if not os.path.lexists(path):
        raise StudyError(f"there is no study {str(path)!r}; make one with `submetric study new`")
    if not os.path.isfile(path):
        raise _foreign(path)
    # A plain connection would tidy another program's database. An immutable one can meet a write
    # half done, so it has no say on damage.
    with suppress(sqlite3.DatabaseError), closing(_connect(path, "immutable=1")) as database:
        _require_format(database, path)
    with transaction(path) as database:
        if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise damaged(path, "it fails SQLite's check")


@contextmanager
def transaction(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """One consistent view of the file. What is written is on the disk when the block ends.

    It is in the file itself, never in a write-ahead log, so a copy of that one file has it.
    """
    try:
        with closing(_connect(path, "mode=rw")) as database:
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("PRAGMA fullfsync = ON")
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            _require_format(database, path)
            # Another program may have switched the file, but cannot while we hold the write lock.
            while write and database.execute("PRAGMA journal_mode").fetchone() == ("wal",):
                database.execute("ROLLBACK")
                database.execute("PRAGMA journal_mode = DELETE")  # busy while that has it open
                database.execute("BEGIN IMMEDIATE")
                _require_format(database, path)
            yield database
            database.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        raise _explained(error, path) from None
    except UnicodeDecodeError:  # SQLite's own message quotes the spoiled bytes
        raise damaged(path, "its tables cannot be read") from None
    except UnicodeEncodeError:
        raise StudyError("the name of who answers is not valid Unicode; give another") from None


def damaged(path: Path, sign: str) -> StudyError:
    return StudyError(f"the study {str(path)!r} is damaged ({sign}); restore it from a copy")


def _header(path: Path) -> bytes:
    """Never call it in a transaction: closing a file drops this process's locks on it."""
    if os.path.isfile(path):
        with suppress(OSError), path.open("rb") as file:
            return file.read(100)
    return b""


def _connect(path: Path, option: str) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?{option}"
    return sqlite3.connect(address, timeout=_PATIENCE, isolation_level=None, uri=True)


def _require_format(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise _foreign(path)
    version = format_of(database)
    if version > FORMAT:
        raise StudyError(
            f"the study {str(path)!r} has format {version}, and this release reads formats up to "
            f"{FORMAT}; upgrade submetric"
        )
    if version < 1:
        raise damaged(path, f"it has format {version}, which no release writes")


def _explained(error: sqlite3.DatabaseError, path: Path) -> StudyError:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return _foreign(path)
        case sqlite3.SQLITE_BUSY:
            remedy = "close the other program that is using it"
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            remedy = "check that the disk has room"
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            remedy = "check that it is still there, and that you may write to it and its folder"
        case _:
            return damaged(path, repr(str(error)))
    return StudyError(f"cannot use the study {str(path)!r} ({error}); {remedy}")


def _foreign(path: Path) -> StudyError:
    return StudyError(f"{str(path)!r} is not a study; give a file that `submetric study new` made")


def _taken(path: Path) -> StudyError:
    return StudyError(f"{str(path)!r} exists, and a study never replaces a file; give another name")
