"""Simulating an expert from a user's matrix, and holding the bounds to that matrix."""

from pathlib import Path

import numpy as np
import typer

from submetric.ruler.questions import ROUNDING
from submetric.study import Study, StudyError
from submetric.study.exporting import blocks
from submetric.study.method import Bounds
from submetric.study.simulating import require_run
from submetric_app.cli.messages import remark
from submetric_app.cli.study.options import remark_on_budget
from submetric_app.cli.terminal import progress_bar
from submetric_app.reading.matching import find_ids
from submetric_app.reading.matrix import read_matrix
from submetric_checks.engines.evidence import counted
from submetric_checks.own_matrix.errors import quoted
from submetric_checks.own_matrix.matrix import Floats


def run_trial(
    study: Study, metric: Path, budget: int, flip: float, noise: float, seed: int
) -> None:
    require_run(budget, flip, noise, seed)
    distances, scale = _read_distances(study, metric)
    before = study.status()
    with progress_bar("Answering") as bar:
        task = bar.add_task("", total=budget)
        study.simulate(
            distances,
            budget,
            flip=flip,
            noise=noise,
            seed=seed,
            scale=scale,
            on_batch=lambda held: bar.update(task, completed=held),
        )
    after = study.status()
    resumed = before.simulation == after.simulation
    if before.simulation is not None and not resumed:
        remark(
            f"The last simulation, of {counted(before.answered, 'answer')}, had another matrix or "
            "other settings. It stays in the file, but is set aside."
        )
    if after.answered < budget:
        remark(f"No question was left after {after.answered:,}.")
    elif after.answered > budget:
        remark("The study already holds more answers. To try fewer, simulate in a new study.")
    else:
        remark_on_budget(budget, len(distances), "A larger --budget resumes.")
    added = after.answered - (before.answered if resumed else 0)
    held = counted(after.answered, "simulated answer")
    typer.echo(f"The study holds {held}, {added:,} of them new.")
    _compare(study.method().bounds(), distances / scale, exact=flip == noise == 0)


def _read_distances(study: Study, path: Path) -> tuple[Floats, float]:
    """The distances between the study's people, and what brings the matrix within [0, 1]."""
    remarks: list[str] = []
    try:
        matrix = read_matrix(path, remarks.append, may_be_zero=True)
    finally:
        for sentence in remarks:
            remark(sentence)
    # The reader numbers such rows from 1, and the first might be the id 1 or the first person.
    is_unnamed = any(sentence.startswith("No names were found") for sentence in remarks)
    if is_unnamed and tuple(matrix.names) != study.people.ids:
        raise StudyError(
            f"{quoted(path.name)} does not say whose distances its rows hold; save it as CSV with "
            "the ids in the first row and the first column"
        )
    positions = find_ids(study.people.ids, matrix.names, quoted(path.name), remark)
    if matrix.largest > 1:
        remark(
            f"A study's distances run from 0 to 1, so all were divided by the largest, "
            f"{matrix.largest:.10g}. Bounds and audits are in those units."
        )
    return matrix.distances[np.ix_(positions, positions)], max(1.0, matrix.largest)


def _compare(bounds: Bounds[str], distances: Floats, exact: bool) -> None:
    missed, width = 0, 0.0
    for rows, block in blocks(bounds):
        outside = np.maximum(block.lower - distances[rows], distances[rows] - block.upper)
        missed += int((outside > ROUNDING).sum())
        width += float(np.maximum(block.upper - block.lower, 0).sum())
    pairs, missed = len(distances) * (len(distances) - 1) // 2, missed // 2
    typer.echo(
        f"The bounds hold the matrix's distance for {pairs - missed:,} of "
        f"{counted(pairs, 'pair')}, and are {width / 2 / pairs:.2f} apart on average."
    )
    if exact and missed:
        remark(
            "Exact answers miss only if the matrix breaks the triangle inequality, perhaps through "
            "rounding. `submetric check --metric FILE` shows where."
        )
