"""Reading what the commands of a study are given beside it: scores, and new people."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path

import numpy as np

from submetric.scores import Score
from submetric.study import People, Study
from submetric.study.newcomers import shifted_columns
from submetric_app.cli.messages import refuse, remark
from submetric_app.cli.terminal import working
from submetric_app.reading.header import find_name
from submetric_app.reading.newcomers import find_newcomers
from submetric_app.reading.people import read_people_table
from submetric_app.reading.scores import Range, join_cells, join_classes, score_columns
from submetric_app.reading.table import Table, read_table
from submetric_app.reports.occasion import Input


@dataclass(frozen=True)
class Scored:
    """Everyone's score from 0 to 1. `everyone` is the study's people, and then any newcomers.

    `columns` are those of the scores, as their `table` spells them.
    """

    scores: Mapping[str, Score]
    newcomers: People | None
    everyone: People
    inputs: dict[str, Input]
    table: Table
    columns: Sequence[str]


def read_newcomers(study: Study, path: Path | None) -> tuple[People | None, dict[str, Input]]:
    """Those in the file who are not in the study, if there are any."""
    if path is None:
        return None, {}
    with working("Reading the new people"):
        table = read_people_table(path, study.people.id_column, remark, None, "columns")
        newcomers = find_newcomers(table, study.people, path.name, remark)
    return newcomers, {"new people": Input(path.name, table.sha256)}


def on_newcomers(study: Study, everyone: People, harm: str) -> Iterator[str]:
    """A warning, if those of `everyone` who are new are unlike the study's people."""
    if len(everyone.ids) == len(study.people.ids):
        return
    if shifted := shifted_columns(everyone, len(study.people.ids), np.random.default_rng(0)):
        columns = ", ".join(map(repr, shifted))
        yield f"The new people differ from the study's in {columns}, so the {harm}."


def read_scored(
    study: Study,
    scores: Path,
    columns: Sequence[str],
    id_column: str | None,
    sheet: str | None,
    score_range: Range | None,
    people: Path | None = None,
) -> Scored:
    try:
        with study.path.open("rb") as file:
            inputs = {"study": Input(study.path.name, file_digest(file, "sha256").hexdigest())}
    except OSError as error:
        refuse(f"cannot read {study.path}: {error.strerror}")
    newcomers, added = read_newcomers(study, people)
    everyone = study.people if newcomers is None else study.people.joined(newcomers)
    with working("Reading the scores"):
        table = read_table(scores, id_column or study.people.id_column, remark, sheet)
        columns = score_columns(table, columns)
        joined = join_classes(table, columns, everyone.ids, remark, score_range)
    inputs |= {"scores": Input(scores.name, table.sha256), **added}
    return Scored(joined, newcomers, everyone, inputs, table, columns)


def read_groups(scored: Scored, names: Sequence[str]) -> dict[str, list[str]]:
    """Everyone's cells in these columns, which are the study's or else stand beside the scores."""
    people, found = scored.everyone, {}
    beside = [name for name in scored.table.cells if name not in people.columns]
    for name in (find_name(wanted, [*people.columns, *beside]) for wanted in names):
        if name in beside:
            found[name] = join_cells(scored.table, name, people.ids)
        else:
            index = people.columns.index(name)
            found[name] = [cells[index] for cells in people.rows.values()]
    return found
