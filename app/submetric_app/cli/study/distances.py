"""`submetric study distances`: an estimate and bounds for any pairs."""

from pathlib import Path
from typing import Annotated

import typer

from submetric_app.cli.messages import remark
from submetric_app.cli.outputs import require_earlier_csv, require_writable, write_csv
from submetric_app.cli.study import options
from submetric_checks.engines.evidence import counted


def distances(
    file: options.StudyFile,
    pairs: Annotated[
        Path, typer.Option(metavar="FILE", help="A table with two ids in each row, under a and b.")
    ],
    csv_file: Annotated[
        Path,
        typer.Option(
            "--csv",
            metavar="FILE",
            dir_okay=False,
            help="Write the same rows here, with the columns estimate, lower and upper.",
        ),
    ],
    people: options.MorePeople = None,
    sheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="The sheet that holds the pairs.")
    ] = None,
) -> None:
    """Give an estimate and bounds for the distance of each pair in a file."""
    from submetric.columns.calibration import Distances
    from submetric.study import Study
    from submetric_app.cli.study.inputs import on_newcomers, read_newcomers
    from submetric_app.cli.terminal import working
    from submetric_app.reading.pairs import read_pairs

    study = Study.open(file)
    options.require_columns_method(study, people)
    require_writable([csv_file], [file, pairs, people])
    newcomers, _ = read_newcomers(study, people)
    everyone = study.people if newcomers is None else study.people.joined(newcomers)
    with working("Reading the pairs"):
        cells, named = read_pairs(pairs, everyone.ids, remark, sheet)
    cells = cells.drop(columns=list(Distances._fields), errors="ignore")  # from an earlier run
    header = [*cells, *Distances._fields]
    require_earlier_csv(csv_file, header)

    with working("Measuring") as on_progress:
        found = study.distances(named, newcomers, on_progress)
    numbers = (values.round(12).tolist() for values in found)
    write_csv(csv_file, header, zip(*(cells[name] for name in cells), *numbers, strict=True))
    remark(f"Wrote {counted(len(named), 'pair')} to {csv_file}. {study.assumption()}")
    for warning in on_newcomers(study, everyone, "bounds have no guarantee for them"):
        remark(warning)
