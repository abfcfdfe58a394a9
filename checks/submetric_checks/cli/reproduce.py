"""`submetric reproduce`."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile

from joblib import cpu_count

from submetric_checks.cli.terminal import Page, progress_bar
from submetric_checks.experiments import people
from submetric_checks.experiments.data.datasets import DATASETS, DataError
from submetric_checks.experiments.data.loading import Loaded, load
from submetric_checks.experiments.findings import findings
from submetric_checks.experiments.plan import Plan
from submetric_checks.experiments.plots import figures
from submetric_checks.experiments.published import SOURCE
from submetric_checks.experiments.report import as_json
from submetric_checks.experiments.running import Results, run_plan
from submetric_checks.experiments.tables import tables

#: Each process adds 250 to 350 MiB, so more could pass 1 GiB.
_USUAL_JOBS = 2


def reproduce_experiments(
    name: str,
    data: Path | None,
    plots: Path | None,
    json_file: Path | None,
    runs: int,
    seed: int,
    jobs: int | None,
    write_json: Callable[[Path, Mapping[str, object]], None],
) -> None:
    """Print the tables, and write the report and the plots.

    Raises DataError, before the run, for data that cannot be read or output that cannot be written.
    """
    if name not in DATASETS and data is not None:
        raise DataError(f"{name} is generated and reads no file; leave out --data")
    if json_file is not None and not json_file.exists():
        _require_room(json_file.parent, "--json")
    elif json_file is not None and not os.access(json_file, os.W_OK):
        raise DataError(f"cannot write {json_file}: it is read-only; give another --json")
    loaded = load(DATASETS[name], data, _remark) if name in DATASETS else None
    if json_file and json_file.exists() and loaded and any(map(json_file.samefile, loaded.files)):
        raise DataError(f"--json would overwrite the data {json_file}; name another file")
    folder = _make_folder(plots or _free_folder(name), json_file)

    with progress_bar("Running experiments") as progress:
        task = progress.add_task("")
        results = run_plan(
            Plan(name, runs, seed),
            loaded.groups if loaded else None,
            jobs or min(_USUAL_JOBS, cpu_count()),
            lambda done, total: progress.update(task, completed=done, total=total),
        )
    sizes = [len(group) for group in loaded.groups] if loaded else [people.POPULATION] * 2
    written: list[str] = []

    def save_report() -> None:
        if json_file is not None:
            write_json(json_file, as_json(results) | {"people": sizes, "plots": written})

    with ExitStack() as outputs:  # each is tried, even if one before it fails
        outputs.callback(_print, results, loaded, folder, written)
        outputs.callback(save_report)
        for title, figure in figures(results):
            path = folder / f"{name}-{title}.png"
            try:
                figure.savefig(path)
            except OSError as error:
                raise DataError(f"cannot write {path}: {error.strerror}") from None
            written.append(str(path))


def _remark(sentence: str) -> None:
    print(f"Note: {sentence}", file=sys.stderr)


def _free_folder(name: str) -> Path:
    """NAME-plots, or else NAME-plots-2 and so on, so that no file is replaced unasked."""
    folders = (Path(f"{name}-plots" + f"-{number}" * (number > 1)) for number in count(1))
    return next(f for f in folders if not f.exists() or (f.is_dir() and not any(f.glob("*"))))


def _make_folder(folder: Path, json_file: Path | None) -> Path:
    if json_file is not None and json_file.resolve() in (
        folder.resolve(),
        *folder.resolve().parents,
    ):
        raise DataError(f"--json names {json_file}, which the plots need as a folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DataError(f"cannot make {folder}: {error.strerror}; give another --plots") from None
    _require_room(folder, "--plots")
    return folder.resolve()


def _require_room(folder: Path, option: str) -> None:
    try:
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise DataError(
            f"cannot write in {folder}: {error.strerror}; give another {option}"
        ) from None


def _print(results: Results, loaded: Loaded | None, folder: Path, plots: list[str]) -> None:
    page = Page()
    page.paragraph(f"{_describe(results.plan, loaded)} The seed is {results.plan.seed}.")
    for table in tables(results):
        page.line(f"\n{table.title}", "bold")
        page.paragraph(table.caption, indent=2, style="dim")
        page.line()
        page.columns(table.rows, indent=2)
    page.line("\nFindings", "bold")
    page.columns([["-", sentence] for sentence in findings(results)], indent=2, widths=[1])
    page.line(f"\nPlots in {folder}", "bold")
    for plot in plots:
        page.line(f"  {Path(plot).name}")


def _describe(plan: Plan, loaded: Loaded | None) -> str:
    if loaded is None:
        return (
            f"Each group has {people.POPULATION:,} people from its own {people.COMPONENTS} "
            f"Gaussians in {people.FEATURES} dimensions, with variances up to "
            f"{plan.paper.variance} unless stated. These constants are ours, and no published "
            "figure applies."
        )
    dataset, (married, others) = loaded.dataset, loaded.groups
    return (
        f"{dataset.title} ({dataset.credit}): {len(married):,} married people and {len(others):,} "
        f"others, with {len(dataset.features)} features. Published figures are from {SOURCE}."
        + ("" if loaded.is_whole else f" They are for {dataset.size:,} people, so do not apply.")
    )
