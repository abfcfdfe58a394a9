"""`submetric study audit`: read the scores, match them to the people, judge, and show."""

from pathlib import Path
from typing import Annotated

import typer

from submetric_app.cli.messages import refuse
from submetric_app.cli.outputs import require_earlier_json, require_writable
from submetric_app.cli.study import options

_STATUS = {None: 0, "pass": 0, "fail": 1, "inconclusive": 3}


def audit(
    file: options.StudyFile,
    scores: options.ScoresFile,
    column: options.ScoresColumns,
    id_column: options.ScoresId = None,
    sheet: options.Sheet = None,
    score_range: options.ScoreRange = None,
    people: options.MorePeople = None,
    margin: options.Margin = 0,
    max_unfair: Annotated[
        float | None,
        typer.Option(metavar="P", help="Give a verdict: at most this share of pairs is unfair."),
    ] = None,
    lipschitz: options.Lipschitz = 1.0,
    tolerance: Annotated[
        float, typer.Option(metavar="X", help="Added to each fair gap, for rounding in the scores.")
    ] = 1e-9,
    risk: Annotated[
        float,
        typer.Option(metavar="P", help="If the expert errs: the chance that any verdict is wrong."),
    ] = 0.05,
    json_file: Annotated[
        Path | None,
        typer.Option("--json", metavar="FILE", dir_okay=False, help="Also write it as JSON."),
    ] = None,
    html: options.Html = None,
    no_html: options.NoHtml = False,
) -> None:
    """Judge whether a model's scores treat similar people alike.

    With --max-unfair it exits 0 for pass, 1 for fail and 3 for inconclusive. Without, it exits 1
    if a ruler's study shows a violation, and otherwise 0.
    """
    options.require_standard(lipschitz, margin, score_range)
    _require_numbers(tolerance, risk, max_unfair)
    html = options.report_path(file, "audit", html, no_html, json_file)
    from submetric.columns.unfair_share import FairnessRule
    from submetric.study import Study
    from submetric_app.cli.study.audit_output import show
    from submetric_app.cli.study.inputs import read_scored
    from submetric_app.cli.study.judging import judge_pairs, judge_population
    from submetric_app.reports.occasion import Occasion, sittings

    study = Study.open(file)
    options.require_columns_method(study, people)
    require_writable([json_file, html], [file, scores, people])
    require_earlier_json(json_file)
    options.require_earlier_report(html)

    scored = read_scored(study, scores, column, id_column, sheet, score_range, people)
    rule, answered_by = FairnessRule(margin, lipschitz, tolerance), sittings(study.method().answers)
    occasion = Occasion(column, scored.inputs, answered_by, rule, max_unfair, risk, score_range)
    if study.method_name == "ruler":
        pairs = judge_pairs(study, scored, occasion)
        show(pairs.in_words(), pairs.as_json(), scored.everyone, json_file, html)
        if max_unfair is None:
            raise typer.Exit(1 if pairs.audit.violated else 0)
        raise typer.Exit(_STATUS[pairs.verdict])
    population = judge_population(study, scored, occasion)
    show(population.in_words(), population.as_json(), scored.everyone, json_file, html)
    raise typer.Exit(_STATUS[population.verdict])


def _require_numbers(tolerance: float, risk: float, max_unfair: float | None) -> None:
    if not 0 <= tolerance <= 1:
        refuse(f"--tolerance must be from 0 to 1, such as 1e-6, not {tolerance:g}")
    if not 1e-6 <= risk < 1:
        refuse(f"--risk must be at least 1e-6 and below 1, such as 0.05, not {risk:g}")
    if max_unfair is not None and not 0 <= max_unfair < 1:
        refuse(
            f"--max-unfair is a share, from 0 to below 1, such as 0.02 for 2 %; not {max_unfair:g}"
        )
