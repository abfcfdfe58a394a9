"""The SQLite file: making it, knowing it from other files, and one transaction on it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from submetric.study.errors import StudyError

APPLICATION_ID = int.from_bytes(b"SubM")
FORMAT = 1

_PATIENCE = 30.0  # seconds to wait for another process's write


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
                    f"PRAGMA user_version = {FORMAT};"
                    + files("submetric.study").joinpath("schema.sql").read_text(encoding="utf-8")
                )
                yield database
            path.touch(exist_ok=False)  # of two that race for the name, only one gets past this
            draft.replace(path)
    except FileExistsError:
        raise _taken(path) from None
    except (OSError, sqlite3.Error, UnicodeEncodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise StudyError(f"cannot write {str(path)!r}: {reason}") from None


def require_free(path: Path) -> None:
    # SQLite would play a lost study's journal back into the new file.
    for name in (path, Path(f"{path}-journal")):
        if os.path.lexists(name):
            raise _taken(name)


def is_study(path: Path) -> bool:
    """Whether the file says that it is a study, of any format."""
    if os.path.isfile(path):
        with suppress(sqlite3.DatabaseError), closing(_connect(path, "immutable=1")) as database:
            return bool(database.execute("PRAGMA application_id").fetchone() == (APPLICATION_ID,))
    return False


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

    The rollback journal is kept, as a write-ahead log would leave answers in a second file.
    """
    try:
        with closing(_connect(path, "mode=rw")) as database:
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("PRAGMA fullfsync = ON")
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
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


def _connect(path: Path, option: str) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?{option}"
    return sqlite3.connect(address, timeout=_PATIENCE, isolation_level=None, uri=True)


def _require_format(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise _foreign(path)
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise StudyError(
            f"the study {str(path)!r} has format {version}, and this release reads format "
            f"{FORMAT}; upgrade submetric"
        )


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
