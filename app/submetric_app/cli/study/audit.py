"""`submetric study audit`: read the scores, match them to the people, judge, and show."""

import os
from math import inf
from pathlib import Path
from typing import Annotated

import typer

from submetric_app.cli.messages import refuse, remark
from submetric_app.cli.outputs import (
    numbered,
    require_earlier,
    require_earlier_json,
    require_writable,
)
from submetric_app.cli.study.options import TABLE_HELP, UNNAMED_HELP, Sheet, StudyFile

_WORST = 20


def audit(
    file: StudyFile,
    scores: Annotated[Path, typer.Option(metavar="FILE", help=TABLE_HELP)],
    column: Annotated[
        str,
        typer.Option(metavar="NAME", help="The column of scores, from 0 to 1 or in --score-range."),
    ],
    id_column: Annotated[
        str | None,
        typer.Option(
            "--id",
            metavar="COLUMN",
            help="The default is the name that the study used." + UNNAMED_HELP,
        ),
    ] = None,
    sheet: Sheet = None,
    score_range: Annotated[
        tuple[float, float] | None,
        typer.Option(
            metavar="LOW HIGH", help="The scores' scale, such as 300 850. Its ends become 0 and 1."
        ),
    ] = None,
    lipschitz: Annotated[
        float, typer.Option(metavar="L", help="A fair gap is at most L times the distance.")
    ] = 1.0,
    tolerance: Annotated[
        float, typer.Option(metavar="X", help="Added to each fair gap, for rounding in the scores.")
    ] = 1e-9,
    risk: Annotated[
        float,
        typer.Option(metavar="P", help="If the expert errs: the chance that any verdict is wrong."),
    ] = 0.05,
    json_file: Annotated[
        Path | None,
        typer.Option("--json", metavar="FILE", dir_okay=False, help="Also list every violation."),
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            dir_okay=False,
            help="Write the report here. The default is a new file beside the study.",
        ),
    ] = None,
    no_html: Annotated[bool, typer.Option("--no-html", help="Write no report.")] = False,
) -> None:
    """Judge a model's scores on every pair of people. It exits 1 if there is a violation."""
    _require_numbers(lipschitz, tolerance, risk)
    if score_range and not 0 < score_range[1] - score_range[0] < inf:
        refuse("--score-range takes two finite numbers, the lower first, such as 300 850")
    if no_html and html is not None:
        refuse("--html names a report and --no-html asks for none; give one of them")
    from submetric.study import Study
    from submetric.study.audit import audit_scores
    from submetric.study.audit_evidence import gather
    from submetric_app.cli.study.audit_output import show
    from submetric_app.reading.scores import join_scores
    from submetric_app.reading.table import read_table
    from submetric_app.reports.audit import describe

    study = Study.open(file)
    if html is None and not no_html:
        html = _free_name(file, json_file)
    require_writable([json_file, html], [file, scores])
    require_earlier_json(json_file)
    require_earlier(html, "<!doctype html>", ".html", ".htm")

    table = read_table(scores, id_column or study.people.id_column, remark, sheet)
    joined = join_scores(table, column, study.people.ids, remark, score_range)
    evidence = gather(study, risk)
    done = audit_scores(
        evidence.bounds, joined, lipschitz=lipschitz, tolerance=tolerance, worst=_WORST
    )
    subject = f"Audit of {column!r} in {scores.name!r}, against {file.name!r}"
    show(describe(done, evidence, joined, subject, score_range), study.people, json_file, html)
    raise typer.Exit(1 if done.violated else 0)


def _require_numbers(lipschitz: float, tolerance: float, risk: float) -> None:
    if not 0 < lipschitz < inf:
        refuse(f"--lipschitz must be a finite number above 0, such as 1, not {lipschitz:g}")
    if not 0 <= tolerance <= 1:
        refuse(f"--tolerance must be from 0 to 1, such as 1e-6, not {tolerance:g}")
    if not 1e-6 <= risk < 1:
        refuse(f"--risk must be at least 1e-6 and below 1, such as 0.05, not {risk:g}")


def _free_name(study: Path, json_file: Path | None) -> Path:
    """NAME-audit.html, or else NAME-audit-2.html and so on, so that no file is replaced unasked."""
    paths = (study.with_name(f"{name}.html") for name in numbered(f"{study.stem}-audit"))
    return next(path for path in paths if not os.path.lexists(path) and path != json_file)
