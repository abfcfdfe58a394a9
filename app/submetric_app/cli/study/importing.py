"""`submetric study import`: answers that were collected elsewhere."""

import math
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from submetric_app.cli.messages import refuse, remark
from submetric_app.cli.study.options import Sheet, StudyFile
from submetric_checks.engines.evidence import counted


def import_answers(
    file: StudyFile,
    answers: Annotated[
        Path,
        typer.Argument(
            metavar="ANSWERS",
            help="A table with the columns head,winner,loser or a,b,distance; or a study's export.",
        ),
    ],
    by: Annotated[
        str, typer.Option(metavar="NAME", help="Who answered, where no column such as by says.")
    ] = "imported",
    ends: Annotated[
        tuple[float, float] | None,
        typer.Option(
            "--range",
            metavar="SAME APART",
            help="The ratings for two who are the same, and for two with nothing in common.",
        ),
    ] = None,
    sheet: Sheet = None,
) -> None:
    """Add answers from elsewhere. They improve the estimates, and no guarantee rests on them."""
    if ends and not 0 < abs(ends[1] - ends[0]) < math.inf:
        refuse("--range takes two different numbers, such as 1 7")
    from submetric.study import Study
    from submetric.study.people import require_name
    from submetric_app.reading.answers import read_answers

    require_name(by)
    study = Study.open(file)
    before = study.status()
    experts = (expert.name for expert in before.experts)
    found = read_answers(answers, study.people, by, remark, sheet, ends, experts)
    for fault, rows in found.unusable.items():
        remark(f"Not used, since {fault}: {_rows(rows)}.")
    if not found.usable:
        refuse(f"no row of {answers.name!r} can be used, so the study is as it was")
    numbers, done = list(found.usable), study.import_answers(found.usable.values())
    if done.added and before.simulation is not None:
        remark(
            f"This starts the real study. The {counted(before.answered, 'simulated answer')} will "
            "stay in the file, but be set aside."
        )
    aside = {expert.name for expert in before.experts if expert.ruling}
    if idle := [numbers[index] for index in done.added if found.usable[numbers[index]].by in aside]:
        remark(f"Stored but not used, since the expert is set aside: {_rows(idle)}.")
    if done.held_out:
        rows_held_out = _rows(numbers[index] for index in done.held_out)
        remark(f"Stored but not used, since the study holds out the pair: {rows_held_out}.")
    unusable = sum(map(len, found.unusable.values()))
    typer.echo(
        f"Imported {counted(len(done.added), 'answer')}. Already in the study: "
        f"{len(done.known):,}. Rows that cannot be used: {unusable:,}."
    )
    if done.added and study.method_name == "ruler":
        typer.echo(
            "The ruler's bounds rest on its own questions alone. Its estimates use imported "
            "numbers, and comparisons with a pair that has one. `--method columns` learns from all."
        )


def _rows(numbers: Iterable[int]) -> str:
    """All of them.

    >>> _rows([2]), _rows([2, 3, 4, 5, 7, 8])
    ('row 2', 'rows 2 to 5, 7, 8')
    """
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    parts = (f"{r[0]} to {r[-1]}" if r[2:] else ", ".join(map(str, r)) for r in runs)
    return f"row{'s' * (sum(map(len, runs)) > 1)} {', '.join(parts)}"
