"""`submetric study describe`: the task, and the labels and units that the experts see."""

from collections.abc import Sequence
from typing import Annotated

import typer

from submetric_app.cli.messages import inert, refuse, remark
from submetric_app.cli.study.options import StudyFile
from submetric_app.cli.terminal import Page
from submetric_checks.own_matrix.names import loosely


def describe(
    file: StudyFile,
    task: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What the people are compared for.")
    ] = None,
    label: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=TEXT", help="Shown for the column's name. Repeat it."),
    ] = None,
    unit: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=TEXT", help="Shown after the column's name. Repeat it."),
    ] = None,
) -> None:
    """Set the task, labels and units that the experts see, and show them. "" takes one away."""
    from submetric.study import Study
    from submetric.study.wording import reword, wording_of

    study = Study.open(file)
    columns, old = study.people.columns, wording_of(study)
    wording = old
    if task is not None or label or unit:
        labels, units = _by_column(label, columns, "--label"), _by_column(unit, columns, "--unit")
        wording = reword(study, task, labels, units)
    if wording != old and any(answer.simulation is None for answer, _ in study.history()):
        remark("The answers so far were given under other words, and still count.")
    page = Page()
    for line in f"Task: {wording.task or 'none yet; give one with --task'}".splitlines():
        page.line(inert(line))
    rows = [(inert(column), inert(wording.heading(column))) for column in columns]
    page.columns([("Column", "Shown as"), *rows])


def _by_column(options: list[str] | None, columns: Sequence[str], flag: str) -> dict[str, str]:
    """A column's name may hold = too, so each is split at the last = that follows a name."""
    from submetric_app.reading.header import find_name

    known, found = set(map(loosely, columns)), dict[str, str]()
    for option in options or []:
        if not (splits := [index for index, sign in enumerate(option) if sign == "="]):
            refuse(f"{flag} takes COLUMN=TEXT, but {option!r} has no =")
        at = max((index for index in splits if loosely(option[:index]) in known), default=splits[0])
        column, text = find_name(option[:at], columns), option[at + 1 :]
        if found.setdefault(column, text) != text:
            refuse(f"{flag} is given twice for the column {column!r}; give one")
    return found
