"""`submetric study repair`: scores that keep to the study's distances, and what they cost."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from submetric_app.cli.messages import inert, remark
from submetric_app.cli.outputs import require_earlier_csv, require_writable, write_csv, written
from submetric_app.cli.study import options
from submetric_app.cli.terminal import Page, working

if TYPE_CHECKING:
    from submetric_app.reports.repair import RepairReport


def repair(
    file: options.StudyFile,
    scores: options.ScoresFile,
    column: options.ScoresColumns,
    csv_file: Annotated[
        Path,
        typer.Option(
            "--csv", metavar="FILE", dir_okay=False, help="Write the ids and repaired scores here."
        ),
    ],
    id_column: options.ScoresId = None,
    sheet: options.Sheet = None,
    score_range: options.ScoreRange = None,
    people: options.MorePeople = None,
    lipschitz: options.Lipschitz = 1.0,
    margin: Annotated[
        float,
        typer.Option(metavar="X", help="Let a gap be this much too large, to keep more accuracy."),
    ] = 0,
    outcomes: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A column beside the scores, of what really happened."),
    ] = None,
    groups: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Report by this column, of the study or beside the scores. It may be repeated. "
            "The default is the study's sensitive columns.",
        ),
    ] = None,
    html: options.Html = None,
    no_html: options.NoHtml = False,
) -> None:
    """Change a model's scores as little as it takes to treat similar people alike.

    It exits 1, and writes nothing, if the solver fails.
    """
    options.require_standard(lipschitz, margin, score_range)
    html = options.report_path(file, "repair", html, no_html, csv_file)
    from submetric.repair import RepairError
    from submetric.scores import as_columns
    from submetric.study import Study
    from submetric_app.cli.study.inputs import on_newcomers, read_groups, read_scored
    from submetric_app.reading.outcomes import join_outcomes
    from submetric_app.reports.occasion import Occasion, sittings
    from submetric_app.reports.repair import RepairReport, study_warnings

    study = Study.open(file)
    options.require_columns_method(study, people)
    require_writable([csv_file, html], [file, scores, people])
    options.require_earlier_report(html)
    scored = read_scored(study, scores, column, id_column, sheet, score_range, people)
    header, ids = [scored.table.id_column, *scored.columns], scored.everyone.ids
    require_earlier_csv(csv_file, header)
    known = None
    if outcomes is not None:
        known = join_outcomes(scored.table, outcomes, ids, scored.columns, remark)
    by_group = read_groups(scored, groups or study.people.sensitive)

    try:
        with working("Repairing") as on_progress:
            repaired = study.repair(
                scored.scores,
                lipschitz=lipschitz,
                margin=margin,
                newcomers=scored.newcomers,
                outcomes=known,
                on_progress=on_progress,
            )
    except RepairError as error:
        remark(f"Error: {error}. Nothing was written.")
        raise typer.Exit(1) from None

    answered_by, rule = sittings(study.method().answers), repaired.rule
    occasion = Occasion(scored.columns, scored.inputs, answered_by, rule, score_range=score_range)
    shift = on_newcomers(study, scored.everyone, "estimates may not carry over to them")
    report = RepairReport(repaired, by_group, [*study_warnings(study), *shift], occasion)
    page = None if html is None else report.as_html()
    low, high = score_range or (0, 1)
    rows = as_columns(low + (high - low) * repaired.after).clip(low, high)
    write_csv(csv_file, header, ([u, *row.tolist()] for u, row in zip(ids, rows, strict=True)))
    if html is not None and page is not None:
        with written(html) as out:
            out.write(page)
    _print(report, csv_file, html)


def _print(report: "RepairReport", csv_file: Path, html: Path | None) -> None:
    page = Page()
    page.paragraph(report.subject)
    page.line()
    page.columns(report.figures, indent=2)
    page.line("\nWhat the repair promises, and what it does not", "bold")
    for promise in report.promises:
        page.paragraph(promise, indent=2)
    page.line()
    for warning in report.warnings:
        page.paragraph(warning, style="yellow")
    page.paragraph(report.headline, style="bold")
    page.line(inert(f"The repaired scores are in {csv_file}"))
    if html is not None:
        page.line(inert(f"The report is {html}"))
