"""`submetric study status`: progress, consistency and contradictions."""

from typing import Annotated

import typer

from submetric_app.cli.options import JsonFile
from submetric_app.cli.outputs import require_earlier_json, require_writable, write_json
from submetric_app.cli.study.options import StudyFile


def status(
    file: StudyFile,
    contradictions: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many to show with their answers.")
    ] = 5,
    json_file: JsonFile = None,
) -> None:
    """Show progress, the expert's consistency, and what they weigh or contradict."""
    from submetric.study import Study
    from submetric_app.cli.study.status_output import print_status, status_as_json
    from submetric_app.cli.terminal import working
    from submetric_app.reports.weights import column_weights

    study = Study.open(file)
    require_writable([json_file], [file])
    require_earlier_json(json_file)
    with working("Reading the answers"):
        weights = column_weights(study)
    if json_file is not None:
        write_json(json_file, status_as_json(study, weights))
    print_status(study, weights, contradictions)
