"""`submetric reproduce`."""

from io import BytesIO
from pathlib import Path

from joblib import cpu_count

from submetric_app.cli.messages import refuse, remark
from submetric_app.cli.outputs import (
    make_folder,
    numbered,
    require_writable,
    write_files,
    write_json,
)
from submetric_app.cli.terminal import Page, progress_bar
from submetric_app.reading.datasets import DATASETS
from submetric_app.reading.uci import Loaded, load
from submetric_checks.experiments import people
from submetric_checks.experiments.conclusions import conclusions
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
) -> None:
    """Print the tables, and write the report and the plots.

    Raises ReadingError, before the run, for data that cannot be used.
    """
    if name not in DATASETS and data is not None:
        refuse(f"{name} is generated and reads no file; leave out --data")
    loaded = load(DATASETS[name], data, _remark) if name in DATASETS else None
    plan, inputs = Plan(name, runs, seed), loaded.files if loaded else []
    require_writable([json_file], inputs, "the data ")  # first, so that a refusal makes no folder
    folder = _make_folder(plots or _free_folder(name), json_file)
    drawers = {folder / f"{name}-{title}.png": draw for title, draw in figures(plan).items()}
    require_writable([json_file, *drawers], inputs, "the data ")

    with progress_bar("Running experiments") as progress:
        task = progress.add_task("")
        results = run_plan(
            plan,
            loaded.groups if loaded else None,
            jobs or min(_USUAL_JOBS, cpu_count()),
            lambda done, total: progress.update(task, completed=done, total=total),
        )
    sizes = [len(group) for group in loaded.groups] if loaded else [people.POPULATION] * 2
    written: list[str] = []
    failure = None
    try:
        for path, draw in drawers.items():
            image = BytesIO()
            draw(results).savefig(image, format="png")
            write_files({path: image.getvalue()})
            written.append(str(path))
    except Exception as error:  # a plot that fails must not lose the results of a long run
        failure = error
    _print(results, loaded, folder, written)
    if json_file is not None:
        write_json(json_file, as_json(results) | {"people": sizes, "plots": written})
    if failure is not None:
        raise failure


def _remark(sentence: str) -> None:
    remark(f"Note: {sentence}")


def _free_folder(name: str) -> Path:
    """NAME-plots, or else NAME-plots-2 and so on, so that no file is replaced unasked."""
    folders = map(Path, numbered(f"{name}-plots"))
    return next(f for f in folders if not f.exists() or (f.is_dir() and not any(f.glob("*"))))


def _make_folder(folder: Path, json_file: Path | None) -> Path:
    if json_file is not None and folder.resolve().is_relative_to(json_file.resolve()):
        refuse(f"--json names {json_file}, which the plots need as a folder")
    make_folder(folder, "give another --plots")
    return folder.resolve()


def _print(results: Results, loaded: Loaded | None, folder: Path, plots: list[str]) -> None:
    page = Page()
    page.paragraph(f"{_describe(results.plan, loaded)} The seed is {results.plan.seed}.")
    for table in tables(results):
        page.line(f"\n{table.title}", "bold")
        page.paragraph(table.caption, indent=2, style="dim")
        page.line()
        page.columns(table.rows, indent=2)
    page.line("\nFindings", "bold")
    page.columns([["-", sentence] for sentence in conclusions(results)], indent=2, widths=[1])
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
