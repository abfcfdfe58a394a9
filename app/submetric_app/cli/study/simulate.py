"""`submetric study simulate`: size a study before anyone's time is spent."""

from pathlib import Path
from typing import Annotated

import typer

from submetric_app.cli.study.options import StudyFile


def simulate(
    file: StudyFile,
    metric: Annotated[
        Path, typer.Option(metavar="FILE", help="A matrix of distances, with rows named by id.")
    ],
    budget: Annotated[
        int, typer.Option(metavar="N", help="Answer until the study holds this many.")
    ],
    flip: Annotated[
        float, typer.Option(metavar="SHARE", help="Reverse this share of the comparisons.")
    ] = 0,
    noise: Annotated[
        float, typer.Option(metavar="SD", help="Add a normal error to each perceived distance.")
    ] = 0,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds the errors.")] = 0,
) -> None:
    """Answer from a matrix of distances, exactly unless --flip or --noise is given."""
    from submetric.study import Study
    from submetric_app.cli.study.trial import run_trial

    run_trial(Study.open(file), metric, budget, flip, noise, seed)
