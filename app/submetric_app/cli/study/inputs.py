"""Reading what the commands of a study are given beside it: scores, and new people."""

from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path

from submetric.study import People, Study
from submetric_app.cli.messages import refuse, remark
from submetric_app.cli.terminal import working
from submetric_app.reading.newcomers import find_newcomers
from submetric_app.reading.people import read_people_table
from submetric_app.reading.scores import Range, join_scores
from submetric_app.reading.table import read_table
from submetric_app.reports.occasion import Input


@dataclass(frozen=True)
class Scored:
    """Everyone's score from 0 to 1. `everyone` is the study's people, and then any newcomers."""

    scores: dict[str, float]
    newcomers: People | None
    everyone: People
    inputs: dict[str, Input]


def read_newcomers(study: Study, path: Path | None) -> tuple[People | None, dict[str, Input]]:
    """Those in the file who are not in the study, if there are any."""
    if path is None:
        return None, {}
    with working("Reading the new people"):
        table = read_people_table(path, study.people.id_column, remark, None, "columns")
        newcomers = find_newcomers(table, study.people, path.name, remark)
    return newcomers, {"new people": Input(path.name, table.sha256)}


def read_scored(
    study: Study,
    scores: Path,
    column: str,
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
        joined = join_scores(table, column, everyone.ids, remark, score_range)
    inputs |= {"scores": Input(scores.name, table.sha256), **added}
    return Scored(joined, newcomers, everyone, inputs)
