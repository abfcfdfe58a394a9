"""An open study file, which other threads and processes may be using too."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection
from threading import RLock

from submetric.study import storage, tables
from submetric.study.contents import Contents
from submetric.study.errors import StudyError


class SharedFile:
    """Its contents change only by reading the file, so a write that fails leaves no trace."""

    def __init__(self, path: Path) -> None:
        storage.require_study(path)
        self.path, self._lock = path.absolute(), RLock()
        with storage.transaction(path) as database, self._as_damage():
            self.people = tables.read_people(database)
            self._contents = Contents(self.people, tables.read_settings(database))

    @contextmanager
    def reading(self) -> Iterator[Contents]:
        """The contents as they are now. Other processes need not wait for the block."""
        with self._lock:
            with storage.transaction(self.path) as database:
                self._catch_up(database)
            yield self._contents

    @contextmanager
    def writing(
        self, prepare: Callable[[Contents], object] = id
    ) -> Iterator[tuple[Contents, Connection]]:
        """The contents, which nobody else can add to until the block ends.

        `prepare` runs before that, since a long replay must not keep other processes waiting.
        """
        with self.reading() as contents:
            prepare(contents)
            with storage.transaction(self.path, write=True) as database:
                self._catch_up(database)
                yield contents, database

    def _catch_up(self, database: Connection) -> None:
        with self._as_damage():
            continues = self._contents.catch_up(database)
        if not continues:
            raise StudyError(f"{str(self.path)!r} was replaced while it was open; open it again")

    @contextmanager
    def _as_damage(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError) as error:
            raise storage.damaged(self.path, str(error)) from None
