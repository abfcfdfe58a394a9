"""The rows of a study file, to and from Python. `schema.sql` and `schema-2.sql` describe them."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from datetime import UTC, datetime
from sqlite3 import Connection
from typing import Any
from uuid import uuid4

from submetric.columns.schedule import Purpose
from submetric.columns.unfair_share import Count
from submetric.ruler import Question
from submetric.study import storage
from submetric.study.answer_set import Ruling
from submetric.study.answers import Answer, Pair, require_reply
from submetric.study.confirmations import Confirmation, Subject
from submetric.study.errors import require_whole
from submetric.study.method import MethodName
from submetric.study.people import PackedRows, People, as_json

MOST_QUESTIONS = 1_000_000
_MOST_UNPACKED = 20_000  # people

#: Starts the digest of a simulated expert who judges by columns, and not from a matrix.
BY_COLUMNS = "columns:"


@dataclass(frozen=True)
class Settings:
    """`planned` is the budget before any extension, if the method needs to know."""

    key: str
    seed: int
    budget: int
    method: MethodName = "ruler"
    planned: int | None = None


@dataclass(frozen=True)
class Simulation:
    """What a simulated expert answers from, and how it errs. Only equal runs are joined."""

    digest: str
    scale: float
    flip: float
    noise: float
    seed: int
    budget: int = field(compare=False)

    @property
    def is_by_columns(self) -> bool:
        return self.digest.startswith(BY_COLUMNS)

    @property
    def exact(self) -> bool:
        return self.flip == self.noise == 0


@dataclass(frozen=True)
class Undo:
    time: str
    by: str
    answer: int


def require_settings(budget: int, seed: int = 0) -> None:
    require_whole("budget", budget, 1, MOST_QUESTIONS)
    require_whole("seed", seed, 0, 2**63 - 1)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def write_study(
    database: Connection, people: People, seed: int, budget: int, method: MethodName
) -> None:
    row = (uuid4().hex, now(), people.id_column, seed, budget)
    database.execute("INSERT INTO study VALUES (?, ?, ?, ?, ?)", row)
    database.executemany(
        "INSERT INTO columns VALUES (NULL, ?, ?)",
        ((name, name in people.sensitive) for name in people.columns),
    )
    database.executemany(
        "INSERT INTO people VALUES (NULL, ?, ?)", PackedRows.of(people).packed.items()
    )
    if method != "ruler":
        storage.upgrade(database)
        database.execute("UPDATE study SET method = ?, planned = budget", (method,))


def read_people(database: Connection) -> People:
    columns = dict(database.execute("SELECT name, sensitive FROM columns ORDER BY place"))
    ((id_column,),) = database.execute("SELECT id_column FROM study")
    packed = dict(database.execute("SELECT id, cells FROM people ORDER BY place"))
    rows: Mapping[str, Sequence[str]] = PackedRows(packed, len(columns))
    return People(
        tuple(columns),
        dict(rows) if len(rows) <= _MOST_UNPACKED else rows,
        tuple(name for name, sensitive in columns.items() if sensitive),
        id_column,
    )


def read_settings(database: Connection) -> Settings:
    added = ", method, planned" if storage.format_of(database) > 1 else ""
    (row,) = database.execute(f"SELECT key, seed, budget{added} FROM study")
    return Settings(*row)


def write_budget(database: Connection, budget: int) -> None:
    database.execute("UPDATE study SET budget = ?", (budget,))


def write_planned(database: Connection, planned: int) -> None:
    database.execute("UPDATE study SET planned = ?", (planned,))


def write_simulation(database: Connection, number: int, simulation: Simulation) -> None:
    row = (number, *astuple(simulation))
    database.execute("INSERT OR REPLACE INTO simulations VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def read_simulations(database: Connection) -> dict[int, Simulation]:
    rows = database.execute("SELECT * FROM simulations")
    return {number: Simulation(*rest) for number, *rest in rows}


def write_answers(database: Connection, answers: Iterable[Answer]) -> None:
    answers = list(answers)
    if any(answer.source != "shared" for answer in answers):
        storage.upgrade(database)
    width = 11 if storage.format_of(database) > 1 else 8
    rows = (_row(answer)[:width] for answer in answers)
    database.executemany(f"INSERT INTO answers VALUES ({', '.join('?' * width)})", rows)


def read_answers(database: Connection, people: People, start: int) -> Iterator[Answer]:
    """The answers from that number on. A row that makes no sense raises a ValueError."""
    rows = database.execute("SELECT * FROM answers WHERE number >= ? ORDER BY number", (start,))
    for number, time, by, stored, shown, reply, hidden, simulation, *added in rows:
        asked, pairs = _pairs(stored), _pairs(shown)
        same = sorted(map(sorted, asked)) == sorted(map(sorted, pairs))
        if not same or any(u == v or not people.rows.keys() >= {u, v} for u, v in asked):
            raise ValueError(f"answer {number} names the wrong people")
        question = Question(*asked)
        reply = require_reply(reply, question.kind)
        purpose, confirmation, source = added or [None, None, "shared"]
        why: tuple[Purpose | None, Any, Any] = (
            Purpose(purpose) if purpose else None,
            confirmation,
            source,
        )
        yield Answer(number, time, by, question, pairs, reply, bool(hidden), simulation, *why)


def write_undo(database: Connection, undo: Undo) -> None:
    database.execute("INSERT INTO undos VALUES (NULL, ?, ?, ?)", astuple(undo))


def read_undos(database: Connection, start: int) -> list[Undo]:
    query = "SELECT time, who, answer FROM undos WHERE number >= ? ORDER BY number"
    return [Undo(*row) for row in database.execute(query, (start,))]


def write_ruling(database: Connection, ruling: Ruling) -> None:
    storage.upgrade(database)
    database.execute("INSERT INTO rulings VALUES (NULL, ?, ?, ?, ?, ?)", ruling)


def read_rulings(database: Connection) -> tuple[Ruling, ...]:
    if storage.format_of(database) == 1:
        return ()
    rows = database.execute("SELECT * FROM rulings ORDER BY number")
    return tuple(Ruling(time, name, bool(aside), *rest) for _, time, name, aside, *rest in rows)


def write_confirmation(database: Connection, new: Confirmation) -> None:
    """Add it, or if it is there, change how many of its pairs are queued."""
    drawn = (*astuple(new.subject), *astuple(new.flagged), as_json(new.pairs))
    database.execute(
        "INSERT INTO confirmations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (number) DO UPDATE SET queued = excluded.queued",
        (new.number, now(), new.simulation, *drawn, new.planned, new.queued, as_json(new.experts)),
    )


def read_confirmations(database: Connection, known: Sequence[Confirmation]) -> list[Confirmation]:
    """All of them. Of those that are `known` already, only `queued` is read again."""
    if storage.format_of(database) == 1:
        return []
    sizes = database.execute("SELECT queued FROM confirmations ORDER BY number")
    found = [replace(old, queued=queued) for old, (queued,) in zip(known, sizes, strict=False)]
    query = "SELECT * FROM confirmations WHERE number > ? ORDER BY number"
    for number, _, run, *drawn, planned, queued, experts in database.execute(query, (len(known),)):
        what = Subject(*drawn[:3]), Count(*drawn[3:6]), _pairs(drawn[6])
        found.append(Confirmation(number, run, *what, planned, queued, tuple(json.loads(experts))))
    if not all(one.experts and 0 < one.planned <= one.queued <= one.most for one in found):
        raise ValueError("a queue of confirming questions has the wrong length")
    return found


def _row(answer: Answer) -> tuple[object, ...]:
    how = (as_json(answer.question.pairs), as_json(answer.pairs), answer.reply, answer.hidden)
    why = (answer.simulation, answer.purpose, answer.confirmation, answer.source)
    return (answer.number, answer.time, answer.by, *how, *why)


def _pairs(text: str) -> tuple[Pair, ...]:
    return tuple((u, v) for u, v in json.loads(text))
