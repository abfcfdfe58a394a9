"""`submetric study extend`: more questions for a study that has used its budget."""

from typing import Annotated

import typer

from submetric_checks.cli.study.options import StudyFile, refusing


def extend(
    file: StudyFile,
    budget: Annotated[
        int, typer.Option(metavar="N", help="Questions in all, counting those that are answered.")
    ],
) -> None:
    """Raise the number of questions that the expert is asked. No answer is lost."""
    from submetric.study import Study

    with refusing():
        study = Study.open(file)
        study.extend(budget)
        left = study.progress().left
    typer.echo(f"The budget is {budget:,} questions in all, and about {left:,} are left to ask.")
