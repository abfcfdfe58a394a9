"""What the commands of a study share: arguments, remarks and refusals."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from submetric_app.cli.messages import refuse, remark

TABLE_HELP = "A row for each person: CSV, Parquet, JSON records or a workbook. It may be gzipped."
UNNAMED_HELP = " Write 'unnamed' for a first column with no name, as pandas and R save it."

StudyFile = Annotated[
    Path, typer.Argument(metavar="STUDY", help="The study's file, such as loans.study.")
]
By = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Who answers. The default is your login name."),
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


@contextmanager
def refusing() -> Iterator[None]:
    """Turn a StudyError or a ReadingError into its message and exit status 2."""
    from submetric.study import StudyError
    from submetric_app.reading.messages import ReadingError

    try:
        yield
    except (StudyError, ReadingError) as error:
        refuse(str(error))


def require_earlier(path: Path, start: str, *suffixes: str) -> None:
    """Refuse to replace a file unless it starts as this output does, or has one of its suffixes.

    Any other may be the people, a matrix or scores, whatever it is called by now.
    """
    with suppress(OSError):  # writing will say what is wrong
        if path.is_file() and path.suffix.lower() not in suffixes:
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                if file.read(len(start)) not in ("", start):
                    refuse(f"{path} exists, and is not an earlier export; name another file")
