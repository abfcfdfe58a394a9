"""The rows of a study file, to and from Python. `schema.sql` describes them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, field
from datetime import UTC, datetime
from sqlite3 import Connection
from uuid import uuid4

from submetric.ruler import Question
from submetric.study.answers import Answer, Pair, require_reply
from submetric.study.errors import require_whole
from submetric.study.people import People

MOST_QUESTIONS = 1_000_000


@dataclass(frozen=True)
class Settings:
    key: str
    seed: int
    budget: int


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


def write_study(database: Connection, people: People, seed: int, budget: int) -> None:
    row = (uuid4().hex, now(), people.id_column, seed, budget)
    database.execute("INSERT INTO study VALUES (?, ?, ?, ?, ?)", row)
    database.executemany(
        "INSERT INTO columns VALUES (NULL, ?, ?)",
        ((name, name in people.sensitive) for name in people.columns),
    )
    database.executemany(
        "INSERT INTO people VALUES (NULL, ?, ?)",
        ((person, _json(list(cells))) for person, cells in people.rows.items()),
    )


def read_people(database: Connection) -> People:
    columns = dict(database.execute("SELECT name, sensitive FROM columns ORDER BY place"))
    ((id_column,),) = database.execute("SELECT id_column FROM study")
    rows = database.execute("SELECT id, cells FROM people ORDER BY place")
    return People(
        tuple(columns),
        {person: json.loads(cells) for person, cells in rows},
        tuple(name for name, sensitive in columns.items() if sensitive),
        id_column,
    )


def read_settings(database: Connection) -> Settings:
    (row,) = database.execute("SELECT key, seed, budget FROM study")
    return Settings(*row)


def write_budget(database: Connection, budget: int) -> None:
    database.execute("UPDATE study SET budget = ?", (budget,))


def write_simulation(database: Connection, number: int, simulation: Simulation) -> None:
    row = (number, *astuple(simulation))
    database.execute("INSERT OR REPLACE INTO simulations VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def read_simulations(database: Connection) -> dict[int, Simulation]:
    rows = database.execute("SELECT * FROM simulations")
    return {number: Simulation(*rest) for number, *rest in rows}


def write_answers(database: Connection, answers: Iterable[Answer]) -> None:
    database.executemany("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?, ?, ?)", map(_row, answers))


def read_answers(database: Connection, people: People, start: int) -> Iterator[Answer]:
    """The answers from that number on. A row that makes no sense raises a ValueError."""
    rows = database.execute("SELECT * FROM answers WHERE number >= ? ORDER BY number", (start,))
    for number, time, by, stored, shown, reply, hidden, simulation in rows:
        asked, pairs = _pairs(stored), _pairs(shown)
        same = sorted(map(sorted, asked)) == sorted(map(sorted, pairs))
        if not same or any(u == v or not people.rows.keys() >= {u, v} for u, v in asked):
            raise ValueError(f"answer {number} names the wrong people")
        question = Question(*asked)
        reply = require_reply(reply, question.kind)
        yield Answer(number, time, by, question, pairs, reply, bool(hidden), simulation)


def write_undo(database: Connection, undo: Undo) -> None:
    database.execute("INSERT INTO undos VALUES (NULL, ?, ?, ?)", astuple(undo))


def read_undos(database: Connection, start: int) -> list[Undo]:
    query = "SELECT time, who, answer FROM undos WHERE number >= ? ORDER BY number"
    return [Undo(*row) for row in database.execute(query, (start,))]


def _row(answer: Answer) -> tuple[object, ...]:
    how = (_json(answer.question.pairs), _json(answer.pairs), answer.reply, answer.hidden)
    return (answer.number, answer.time, answer.by, *how, answer.simulation)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _pairs(text: str) -> tuple[Pair, ...]:
    return tuple((u, v) for u, v in json.loads(text))
