"""What the commands of a study share: arguments, options and remarks."""

import getpass
import os
from enum import StrEnum
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from submetric_app.cli.messages import refuse, remark
from submetric_app.cli.outputs import numbered, require_earlier

if TYPE_CHECKING:
    from submetric.study import Study
    from submetric_app.page.desk import Desk

PORT = 8765

TABLE_HELP = "A row for each person: CSV, Parquet, JSON records or a workbook. It may be gzipped."
UNNAMED_HELP = " Write 'unnamed' for a first column with no name, as pandas and R save it."

StudyFile = Annotated[
    Path, typer.Argument(metavar="STUDY", help="The study's file, such as loans.study.")
]
By = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Who answers. The default is your login name."),
]
Own = Annotated[
    bool,
    typer.Option(
        "--own",
        help="Ask this expert their own questions, as one of a panel. It is the default for a "
        "newcomer to a study that has a panel.",
    ),
]
Sheet = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The default is the first sheet with the id column."),
]
ScoresFile = Annotated[Path, typer.Option("--scores", metavar="FILE", help=TABLE_HELP)]
ScoresColumns = Annotated[
    list[str],
    typer.Option(
        metavar="NAME",
        help="The column of scores, from 0 to 1 or in --score-range. For several classes, repeat "
        "it for each one's probability.",
    ),
]
ScoresId = Annotated[
    str | None,
    typer.Option(
        "--id", metavar="COLUMN", help="The default is the name that the study used." + UNNAMED_HELP
    ),
]
ScoreRange = Annotated[
    tuple[float, float] | None,
    typer.Option(
        metavar="LOW HIGH", help="The scores' scale, such as 300 850. Its ends become 0 and 1."
    ),
]
Lipschitz = Annotated[
    float, typer.Option(metavar="L", help="A fair gap is at most L times the distance.")
]
Margin = Annotated[
    float, typer.Option(metavar="X", help="Forgive a gap that is too large by at most this.")
]
MorePeople = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="More people, with the study's id and columns."),
]
Html = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        dir_okay=False,
        help="Write the report here. The default is a new file beside the study.",
    ),
]
NoHtml = Annotated[bool, typer.Option("--no-html", help="Write no report.")]

_FEWEST_EACH = 5  # questions for each person, under the ruler
_FEWEST_IN_ALL = 200  # under the columns method, where fewer hold too few pairs out


class Method(StrEnum):
    RULER = "ruler"
    COLUMNS = "columns"


def who(by: str | None) -> str:
    if by is not None:
        return by
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def desk_for(study: "Study", by: str | None, own: bool) -> "Desk":
    from submetric_app.page.desk import Desk

    desk = Desk.of(study, who(by), own)
    if others := set(desk.sharers()) - {desk.name}:
        remark(
            f"This goes on from the answers of {min(others)}, with the same questions. To give "
            f"{desk.name} questions of their own, as one of a panel, add --own."
        )
    return desk


def require_standard(
    lipschitz: float, margin: float, score_range: tuple[float, float] | None
) -> None:
    if not 0 < lipschitz < inf:
        refuse(f"--lipschitz must be a finite number above 0, such as 1, not {lipschitz:g}")
    if not 0 <= margin <= 1:
        refuse(f"--margin must be from 0 to 1, such as 0.05, not {margin:g}")
    if score_range and not 0 < score_range[1] - score_range[0] < inf:
        refuse("--score-range takes two finite numbers, the lower first, such as 300 850")


def require_columns_method(study: "Study", people: Path | None) -> None:
    """Refuse new people, before their file is read, if the study cannot place them."""
    from submetric.study.columns_method import columns_of

    if people is not None:
        columns_of(study.method(), "--people")


def report_path(
    study: Path, kind: str, html: Path | None, no_html: bool, other: Path | None
) -> Path | None:
    """By default NAME-KIND.html, or else NAME-KIND-2.html and so on, so as to replace no file."""
    if no_html and html is not None:
        refuse("--html names a report and --no-html asks for none; give one of them")
    if no_html or html is not None:
        return html
    paths = (study.parent / f"{name}.html" for name in numbered(f"{study.stem}-{kind}"))
    return next(path for path in paths if not os.path.lexists(path) and path != other)


def require_earlier_report(html: Path | None) -> None:
    require_earlier(html, "<!doctype html>", ".html", ".htm")


def remark_on_budget(study: "Study", budget: int, remedy: str) -> None:
    people = len(study.people.ids)
    if study.method_name == "columns" and budget < _FEWEST_IN_ALL:
        remark(
            f"A budget of {budget:,} is small, and may leave every distance's bounds at 0 and 1. "
            f"It takes about {_FEWEST_IN_ALL} questions. {remedy}"
        )
    elif study.method_name == "ruler" and budget < _FEWEST_EACH * people:
        remark(
            f"A budget of {budget:,} is small for {people:,} people, and may leave most pairs "
            f"undetermined. It takes about {_FEWEST_EACH} questions to place each person. {remedy} "
            "A study made with `--method columns` needs about 600, for any number of people."
        )


def questions_left(study: "Study") -> int:
    """The most that any of those who have answered may still be asked."""
    return max(study.progress(by).left for by in study.method().given.experts or [None])


def why_none_left(answered: int, budget: int) -> str:
    if answered >= budget:
        return f"the budget of {budget:,} is spent; `submetric study extend` raises it"
    return "the ruler has nothing more to ask about these people"
