"""`submetric study new`: from a table of people to a study file."""

from pathlib import Path
from typing import Annotated

import typer

from submetric_app.cli.messages import inert, remark
from submetric_app.cli.study.options import (
    TABLE_HELP,
    UNNAMED_HELP,
    Method,
    Sheet,
    StudyFile,
    remark_on_budget,
)
from submetric_checks.engines.evidence import counted

_COLUMNS = " Repeat it, or put commas between names."


def new(
    file: StudyFile,
    people: Annotated[Path, typer.Option(metavar="FILE", help=TABLE_HELP)],
    id_column: Annotated[
        str,
        typer.Option(
            "--id", metavar="COLUMN", help="The column that names each person." + UNNAMED_HELP
        ),
    ],
    method: Annotated[
        Method,
        typer.Option(
            case_sensitive=False,
            help="ruler asks about each person. columns learns from the columns, for any number.",
        ),
    ] = Method.RULER,
    show: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Show only these, in this order." + _COLUMNS),
    ] = None,
    hide: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Leave these out of the study." + _COLUMNS),
    ] = None,
    sensitive: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Show these, but not in some repeats." + _COLUMNS),
    ] = None,
    budget: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Questions to ask. The default is 600 for columns, and for the ruler 30 for each "
            "person, from 200 to 5,000.",
        ),
    ] = None,
    sheet: Sheet = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds the random choices.")] = 0,
) -> None:
    """Make a study from a table of people. It never overwrites a file."""
    from submetric.study import Study
    from submetric.study.storage import require_free
    from submetric_app.cli.terminal import working
    from submetric_app.reading.people import read_people

    require_free(file)
    with working("Reading the people"):
        chosen = read_people(
            people,
            id_column,
            remark,
            sheet=sheet,
            show=show or [],
            hide=hide or [],
            sensitive=sensitive or [],
            method=method.value,
        )
        study = Study.create(file, chosen, budget=budget, seed=seed, method=method.value)
    questions, size = study.budget, len(chosen.ids)
    remark_on_budget(study, questions, "`submetric study extend` raises it.")
    marked = (f"{c} (sensitive)" if c in chosen.sensitive else c for c in chosen.columns)
    typer.echo(inert(f"Made {file}: {size:,} people, up to {counted(questions, 'question')}."))
    typer.echo(inert(f"The expert sees: {', '.join(marked)}"))
