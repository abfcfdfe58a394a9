"""Simulating an expert, and holding the study's bounds to that expert's true distances."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import isnan
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer

from submetric.columns.schedule import random_pairs
from submetric.ruler.questions import ROUNDING
from submetric.study import Study, StudyError
from submetric.study.column_expert import some_weights, weighted_distance
from submetric.study.exporting import blocks
from submetric.study.method import Bounds
from submetric.study.simulating import require_run
from submetric_app.cli.messages import inert, remark
from submetric_app.cli.study.options import remark_on_budget
from submetric_app.cli.terminal import working
from submetric_app.reading.cells import as_number
from submetric_app.reading.header import find_name
from submetric_app.reading.matching import find_ids
from submetric_app.reading.matrix import read_matrix
from submetric_checks.engines.evidence import counted
from submetric_checks.own_matrix.errors import quoted
from submetric_checks.own_matrix.matrix import Floats

_SAMPLED_PAIRS = 2_000
_WEIGHT = re.compile(r"\s*([^=]+)=\s*([^,=]+(?:,\d+(?=,|$))?)(?:,|$)")  # 0,5 is one number


class Run(NamedTuple):
    budget: int
    flip: float
    noise: float
    seed: int


def from_matrix(study: Study, metric: Path, run: Run) -> None:
    require_run(*run)
    distances, scale = _read_distances(study, metric)
    with _answering(study, run.budget) as on_batch:
        study.simulate(distances, **run._asdict(), scale=scale, on_batch=on_batch)
    if study.method_name == "ruler":
        _compare(study.method().bounds(), distances / scale, exact=run.flip == run.noise == 0)
    else:
        index = study.people.indices
        _compare_a_sample(study, lambda u, v: distances[index[u], index[v]] / scale)


def by_columns(study: Study, options: Sequence[str], run: Run) -> None:
    require_run(*run)
    weights = _read_weights(options, study.people.columns) or some_weights(study.people, run.seed)
    distance = weighted_distance(study.people, weights)
    typer.echo(inert(f"The expert weighs {', '.join(f'{c}={w:g}' for c, w in weights.items())}."))
    with _answering(study, run.budget) as on_batch:
        study.simulate_by_columns(weights, **run._asdict(), on_batch=on_batch)
    _compare_a_sample(study, distance)


@contextmanager
def _answering(study: Study, budget: int) -> Iterator[Callable[[int], object]]:
    """Show the progress of a simulation, and then what it has added."""
    before = study.status()
    with working("Answering") as on_progress:
        yield lambda held: on_progress(held, max(held, budget))
    after = study.status()
    resumed = before.simulation == after.simulation
    if before.simulation is not None and not resumed:
        remark(
            f"The last simulation, of {counted(before.answered, 'answer')}, had another expert or "
            "other settings. It stays in the file, but is set aside."
        )
    within_budget = sum(answer.confirmation is None for answer in study.method().answers)
    if within_budget < budget:
        remark(f"No question was left after {after.answered:,}.")
    elif within_budget > budget:
        remark("The study already holds more answers. To try fewer, simulate in a new study.")
    else:
        remark_on_budget(study, budget, "A larger --budget resumes.")
    added = after.answered - (before.answered if resumed else 0)
    held = counted(after.answered, "simulated answer")
    typer.echo(f"The study holds {held}, {added:,} of them new.")


def _read_weights(options: Sequence[str], columns: Sequence[str]) -> dict[str, float]:
    """
    >>> _read_weights(["Age=0,5, years in work = 2"], ["age", "years in work"])
    {'age': 0.5, 'years in work': 2.0}
    """
    for option in options:
        numbers = [as_number(number) for _, number in _WEIGHT.findall(option)]
        if not numbers or _WEIGHT.sub("", option).strip() or any(map(isnan, numbers)):
            raise StudyError(
                f"--weights takes columns with numbers, such as income=3,age=1, not {option!r}"
            )
    pairs = (pair for option in options for pair in _WEIGHT.findall(option))
    return {find_name(name.strip(), columns): as_number(number) for name, number in pairs}


def _compare_a_sample(study: Study, distance: Callable[[str, str], float]) -> None:
    ids = study.people.ids
    drawn = random_pairs(np.random.default_rng(0), len(ids), _SAMPLED_PAIRS)
    pairs = [(ids[u], ids[v]) for u, v in zip(*drawn, strict=True)]
    with working("Measuring") as on_progress:
        estimate, lower, upper = study.distances(pairs, on_progress=on_progress)
    truth = np.array([distance(*pair) for pair in pairs])
    held = np.mean((lower - ROUNDING <= truth) & (truth <= upper + ROUNDING))
    typer.echo(
        f"On {len(pairs):,} random pairs, the estimates are typically "
        f"{np.sqrt(np.mean((estimate - truth) ** 2)):.3f} off (rmse). The bounds hold the expert's "
        f"distance for {100 * held:.1f} %, and are {np.mean(upper - lower):.2f} apart on average."
    )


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
