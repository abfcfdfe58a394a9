"""`submetric study export`: the bounds as JSON, and the answers as CSV."""

from pathlib import Path
from typing import Annotated

import typer

from submetric_app.cli.messages import refuse, remark
from submetric_app.cli.outputs import (
    require_earlier,
    require_earlier_json,
    require_writable,
    written,
)
from submetric_app.cli.study.options import StudyFile
from submetric_checks.engines.evidence import counted


def export(
    file: StudyFile,
    json_file: Annotated[
        Path | None,
        typer.Option("--json", metavar="FILE", dir_okay=False, help="Write each pair's bounds."),
    ] = None,
    answers: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="Write every answer, as CSV."),
    ] = None,
) -> None:
    """Write the bounds as JSON, the answers as CSV, or both."""
    from submetric.study import Study
    from submetric.study.exporting import ANSWERS_HEADER, write_answers, write_bounds
    from submetric_app.cli.terminal import progress_bar

    if json_file is None and answers is None:
        refuse("give --json FILE for the bounds, --answers FILE for the answers, or both")
    study = Study.open(file)
    require_writable([json_file, answers], [file])
    require_earlier(answers, ANSWERS_HEADER)
    require_earlier_json(json_file)
    if answers is not None:
        with written(answers) as stream:
            count = write_answers(study, stream)
        remark(f"Wrote {counted(count, 'answer')} to {answers}.")
    if json_file is not None:
        size = len(study.people.ids)
        with written(json_file) as stream, progress_bar("Writing rows") as bar:
            task = bar.add_task("", total=2 * size)
            crossed = write_bounds(study, stream, lambda rows: bar.advance(task, rows))
        remark(f"Wrote the bounds for {size:,} people to {json_file}. {study.assumption()}")
        if crossed:
            remark(
                f"For {counted(crossed, 'pair')} the lower bound is above the upper, since "
                "answers contradict each other; `submetric study status` shows which."
            )
