"""What the experts are told: the task, and the labels and units of the columns."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from sqlite3 import Connection

from submetric.study import storage, tables
from submetric.study.errors import StudyError
from submetric.study.people import LONGEST_NAME, as_json
from submetric.study.study import Study

LONGEST_TASK = 2_000
LONGEST_UNIT = 40


@dataclass(frozen=True)
class Wording:
    """`task` says what the people are compared for. `labels` and `units` are by column.

    >>> wording = Wording(labels={"inc": "Income"}, units={"inc": "EUR", "age": "years"})
    >>> [wording.heading(column) for column in ("inc", "age", "job")]
    ['Income (EUR)', 'age (years)', 'job']
    """

    task: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)

    def heading(self, column: str) -> str:
        label = self.labels.get(column, column)
        return f"{label} ({self.units[column]})" if column in self.units else label


def wording_of(study: Study) -> Wording:
    with storage.transaction(study.path) as database:
        return _read(study, database)


def reword(
    study: Study, task: str | None, labels: Mapping[str, str], units: Mapping[str, str]
) -> Wording:
    """Change what is given, and keep the rest. An empty text takes a task, label or unit away."""
    with storage.transaction(study.path, write=True) as database:
        old = _read(study, database)
        new = Wording(
            old.task if task is None else task.strip(),
            _merged(old.labels, labels),
            _merged(old.units, units),
        )
        _require_usable(new, study)
        if new != old:
            storage.upgrade(database)
            row = (tables.now(), new.task, as_json(new.labels), as_json(new.units))
            database.execute("INSERT INTO wordings VALUES (NULL, ?, ?, ?, ?)", row)
    return new


def _merged(old: Mapping[str, str], changes: Mapping[str, str]) -> dict[str, str]:
    return {column: text.strip() for column, text in {**old, **changes}.items() if text.strip()}


def _read(study: Study, database: Connection) -> Wording:
    query = "SELECT task, labels, units FROM wordings ORDER BY number DESC LIMIT 1"
    if storage.format_of(database) == 1 or not (row := database.execute(query).fetchone()):
        return Wording()
    try:
        wording = Wording(row[0], dict(json.loads(row[1])), dict(json.loads(row[2])))
        _require_usable(wording, study)
    except (ValueError, TypeError, AttributeError):
        raise storage.damaged(study.path, "its task and labels cannot be read") from None
    return wording


def _require_usable(wording: Wording, study: Study) -> None:
    columns = study.people.columns
    if unknown := {*wording.labels, *wording.units} - {*columns}:
        raise StudyError(f"the study shows no column {min(unknown)!r}")
    for what, texts, longest in [
        ("the task", [wording.task], LONGEST_TASK),
        ("a label", list(wording.labels.values()), LONGEST_NAME),
        ("a unit", list(wording.units.values()), LONGEST_UNIT),
    ]:
        for text in texts:
            if len(text) > longest:
                raise StudyError(f"{what} takes at most {longest:,} characters, not {len(text):,}")
            if text.encode(errors="replace").decode() != text:
                raise StudyError(f"{what} is not valid Unicode; type it again")
    ((heading, count),) = Counter(map(wording.heading, columns)).most_common(1)
    if count > 1:
        raise StudyError(f"{count} columns would be shown as {heading!r}; give each its own label")
