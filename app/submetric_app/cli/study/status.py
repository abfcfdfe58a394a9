"""`submetric study status`: progress, consistency and contradictions."""

from typing import Annotated

import typer

from submetric_app.cli.study.options import StudyFile


def status(
    file: StudyFile,
    contradictions: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many to show with their answers.")
    ] = 5,
) -> None:
    """Show progress, the expert's consistency, and answers that contradict each other."""
    from submetric.study import Study
    from submetric_app.cli.study.status_output import print_status

    print_status(Study.open(file), contradictions)
