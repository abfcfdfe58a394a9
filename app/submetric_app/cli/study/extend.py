"""`submetric study extend`: more questions for a study that has used its budget."""

from typing import Annotated

import typer

from submetric_app.cli.study.options import StudyFile, why_none_left
from submetric_checks.engines.evidence import counted


def extend(
    file: StudyFile,
    budget: Annotated[
        int, typer.Option(metavar="N", help="Questions in all, counting those that are answered.")
    ],
) -> None:
    """Raise the number of questions that the expert is asked. No answer is lost."""
    from submetric.study import Study

    study = Study.open(file)
    study.extend(budget)
    progress = study.progress()
    left = (
        f"that leaves about {progress.left:,} to ask"
        if progress.left
        else f"none is left: {why_none_left(progress.answered, budget)}"
    )
    typer.echo(f"The budget is {counted(budget, 'question')} in all, and {left}.")
