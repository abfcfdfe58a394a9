"""`submetric study extend`: more questions for a study that has used its budget."""

from typing import Annotated

import typer

from submetric_app.cli.messages import remark
from submetric_app.cli.study.options import StudyFile, questions_left, why_none_left
from submetric_checks.engines.evidence import counted


def extend(
    file: StudyFile,
    budget: Annotated[
        int, typer.Option(metavar="N", help="Questions in all, counting those that are answered.")
    ],
) -> None:
    """Raise the number of questions that the expert is asked. No answer is lost."""
    from submetric.columns.schedule import checkpoint, checkpoints_passed, last_checkpoint
    from submetric.study import Study

    study = Study.open(file)
    study.extend(budget)
    if count := questions_left(study):
        left = f"that leaves at most {count:,} to ask"
    else:
        left = f"none is left: {why_none_left(study.status().spent, budget)}"
    typer.echo(f"The budget is {counted(budget, 'question')} in all, and {left}.")
    if study.method_name == "columns" and study.status().simulation is None:
        planned = study.method().plan.planned
        if (used := last_checkpoint(budget, planned).answers) < budget:
            following = checkpoint(planned, checkpoints_passed(budget, planned)).answers
            remark(
                f"An audit's range will count only the first {used:,} answers. It counts more at "
                f"{following:,}."
            )
