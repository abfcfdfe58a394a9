"""What the commands of a study share: arguments, options and remarks."""

import getpass
from pathlib import Path
from typing import Annotated

import typer

from submetric_app.cli.messages import remark

TABLE_HELP = "A row for each person: CSV, Parquet, JSON records or a workbook. It may be gzipped."
UNNAMED_HELP = " Write 'unnamed' for a first column with no name, as pandas and R save it."

StudyFile = Annotated[
    Path, typer.Argument(metavar="STUDY", help="The study's file, such as loans.study.")
]
By = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Who answers. The default is your login name."),
]
Sheet = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The default is the first sheet with the id column."),
]

_FEWEST_EACH = 5


def who(by: str | None) -> str:
    if by is not None:
        return by
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def remark_on_budget(budget: int, people: int, remedy: str) -> None:
    if budget < _FEWEST_EACH * people:
        remark(
            f"A budget of {budget:,} is small for {people:,} people, and may leave most pairs "
            f"undetermined. It takes about {_FEWEST_EACH} questions to place each person. {remedy}"
        )


def why_none_left(answered: int, budget: int) -> str:
    if answered >= budget:
        return f"the budget of {budget:,} is spent; `submetric study extend` raises it"
    return "the ruler has nothing more to ask about these people"
