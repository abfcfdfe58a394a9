"""`submetric study simulate`: size a study before anyone's time is spent."""

from pathlib import Path
from typing import Annotated

import typer

from submetric_app.cli.messages import refuse
from submetric_app.cli.study.options import StudyFile

_ERRS_BY = 0.05
_WITHOUT = f" Without --metric, the default is {_ERRS_BY}."


def simulate(
    context: typer.Context,
    file: StudyFile,
    metric: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A matrix of distances, with rows named by id."),
    ] = None,
    weights: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN=N",
            help="Judge by these columns, such as income=3,age=1. The default is a few at random.",
        ),
    ] = None,
    budget: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Answer until the study holds this many. The default is its budget."
        ),
    ] = None,
    flip: Annotated[
        float,
        typer.Option(metavar="SHARE", help="Reverse this share of the comparisons." + _WITHOUT),
    ] = 0,
    noise: Annotated[
        float,
        typer.Option(
            metavar="SD", help="Add a normal error to each perceived distance." + _WITHOUT
        ),
    ] = 0,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds the errors.")] = 0,
) -> None:
    """Answer as a made-up expert, who judges by a few columns or from a matrix of distances."""
    if metric is not None and weights:
        refuse("--metric and --weights are two different experts; give one of them")
    from submetric.study import Study
    from submetric_app.cli.study.trial import Run, by_columns, from_matrix

    study = Study.open(file)
    run = Run(study.budget if budget is None else budget, flip, noise, seed)
    if metric is not None:
        from_matrix(study, metric, run)
        return

    def or_erring(name: str, value: float) -> float:
        source = context.get_parameter_source(name)
        return _ERRS_BY if source and source.name == "DEFAULT" else value

    run = run._replace(flip=or_erring("flip", flip), noise=or_erring("noise", noise))
    by_columns(study, weights or [], run)
