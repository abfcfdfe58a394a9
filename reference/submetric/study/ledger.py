"""A record that keeps up with its file, which other threads and processes may be using too."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection
from threading import RLock

from submetric.study import storage, tables
from submetric.study.errors import StudyError
from submetric.study.record import Record


class Ledger:
    """The record changes only by reading the file, so a write that fails leaves no trace."""

    def __init__(self, path: Path) -> None:
        storage.require_study(path)
        self.path, self._lock = path.absolute(), RLock()
        with storage.transaction(path) as database, self._as_damage():
            self.people = tables.read_people(database)
            self._record = Record(self.people, tables.read_settings(database))

    @contextmanager
    def reading(self) -> Iterator[Record]:
        """The record as it is now. Other processes need not wait for the block."""
        with self._lock:
            with storage.transaction(self.path) as database:
                self._catch_up(database)
            yield self._record

    @contextmanager
    def writing(self) -> Iterator[tuple[Record, Connection]]:
        """The record, which nobody else can add to until the block ends."""
        with self.reading() as record:
            record.human_ruler()  # a long replay must not keep other processes waiting
            with storage.transaction(self.path, write=True) as database:
                self._catch_up(database)
                yield record, database

    def _catch_up(self, database: Connection) -> None:
        with self._as_damage():
            continues = self._record.catch_up(database)
        if not continues:
            raise StudyError(f"{str(self.path)!r} was replaced while it was open; open it again")

    @contextmanager
    def _as_damage(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError) as error:
            raise storage.damaged(self.path, str(error)) from None
