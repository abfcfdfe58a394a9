"""`submetric study confirm`: questions about the pairs that a model seems to treat unfairly."""

from typing import Annotated

import typer

from submetric_app.cli.study import options
from submetric_checks.engines.evidence import counted


def confirm(
    file: options.StudyFile,
    scores: options.ScoresFile,
    column: options.ScoresColumns,
    id_column: options.ScoresId = None,
    sheet: options.Sheet = None,
    score_range: options.ScoreRange = None,
    margin: options.Margin = 0,
    lipschitz: options.Lipschitz = 1.0,
    budget: Annotated[
        int, typer.Option(metavar="N", help="Questions to queue, on top of the study's budget.")
    ] = 100,
) -> None:
    """Queue questions about pairs that look unfair, to sharpen an audit of the same scores."""
    options.require_standard(lipschitz, margin, score_range)
    from submetric.columns.unfair_share import FairnessRule
    from submetric.study import Study
    from submetric.study.columns_method import columns_of
    from submetric.study.confirming import confirmation_for
    from submetric.study.population import Population
    from submetric.study.settling import as_options
    from submetric_app.cli.study.inputs import read_scored
    from submetric_app.cli.terminal import working

    study = Study.open(file)
    scored = read_scored(study, scores, column, id_column, sheet, score_range)
    with working("Finding pairs that look unfair") as on_progress:
        waiting = study.confirm(
            scored.scores, budget, margin=margin, lipschitz=lipschitz, on_progress=on_progress
        )
    if not waiting:
        typer.echo("No pair that looks unfair is left to ask about, so nothing was queued.")
        return
    few = " There are too few such pairs for more." if waiting < budget else ""
    typer.echo(f"Queued {counted(waiting, 'question')} about pairs that look unfair.{few}")
    method, rule = columns_of(study.method(), "confirming"), FairnessRule(margin, lipschitz)
    queue = confirmation_for(method, Population.of(study.people, scored.scores, rule))
    who = "The expert gets them next"
    if queue and queue.experts != (None,):
        names = (method.given.label(one) for one in queue.experts if one not in method.given.aside)
        who = f"They go only to {', '.join(map(repr, names))}, and come next"
    step = (
        f"{who}, unmarked, from `submetric study serve` or `ask`"
        if study.status().simulation is None
        else "`submetric study simulate`, with the same options as before, answers them"
    )
    typer.echo(f"{step}. Then audit the same scores with {as_options(rule)}.")
