"""The secrets by which the page knows invited experts. The file holds only their digests."""

import secrets
from dataclasses import dataclass
from hashlib import sha256
from sqlite3 import Connection

from submetric.study import storage, tables
from submetric.study.errors import StudyError
from submetric.study.people import require_name
from submetric.study.study import Study

_SECRET_BYTES = 24  # too many to guess, so a plain digest needs neither salt nor stretching


@dataclass(frozen=True)
class Invitation:
    """`address` is the page's. `revoked` is a time, or None while the link works."""

    name: str
    time: str
    address: str
    revoked: str | None


def invite(study: Study, name: str, address: str) -> str:
    """A new secret, which cannot be read back later. It revokes this expert's earlier one."""
    require_name(name)
    # Hexadecimal, since mail programs cut a link short at a final hyphen.
    secret = secrets.token_hex(_SECRET_BYTES)
    with storage.transaction(study.path, write=True) as database:
        storage.upgrade(database)
        _revoke(database, name)
        row = (tables.now(), name, address, _digest(secret))
        database.execute("INSERT INTO invitations VALUES (NULL, ?, ?, ?, ?, NULL)", row)
    return secret


def revoke(study: Study, name: str) -> None:
    """Make this expert's secret useless. Their answers stay, and still count."""
    with storage.transaction(study.path, write=True) as database:
        if storage.format_of(database) == 1 or not _revoke(database, name):
            raise StudyError(
                f"{name!r} has no link that works; `submetric study invitations` lists who has"
            )


def invitations_of(study: Study) -> list[Invitation]:
    """Every one that was made, the oldest first."""
    with storage.transaction(study.path) as database:
        if storage.format_of(database) == 1:
            return []
        query = "SELECT who, time, address, revoked FROM invitations ORDER BY number"
        return [Invitation(*row) for row in database.execute(query)]


def holder_of(study: Study, secret: str) -> str | None:
    """The expert whose secret this is, unless it is revoked or unknown."""
    with storage.transaction(study.path) as database:
        if storage.format_of(database) == 1:
            return None
        query = "SELECT who FROM invitations WHERE digest = ? AND revoked IS NULL"
        return next((name for (name,) in database.execute(query, (_digest(secret),))), None)


def _revoke(database: Connection, name: str) -> bool:
    query = "UPDATE invitations SET revoked = ? WHERE who = ? AND revoked IS NULL"
    return database.execute(query, (tables.now(), name)).rowcount > 0


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
