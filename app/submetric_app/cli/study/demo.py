"""`submetric study demo`: whole studies on made-up people, by running the other commands."""

import os
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from submetric_app.cli.messages import inert, refuse
from submetric_app.cli.options import Folder
from submetric_app.cli.outputs import make_folder, write_files
from submetric_app.cli.study.options import Method

_QUESTIONS = 1_000
_MODELS = {
    "fair": "A model that weighs only what the expert does.",
    "unfair": "The same model, but it marks down one district. The audit exits 1.",
}
_STUDIES = {Method.RULER: "loans.study", Method.COLUMNS: "population.study"}
_REPORTS = {Method.RULER: "{}.html", Method.COLUMNS: "population-{}.html"}


def demo(
    context: typer.Context,
    folder: Folder,
    method: Annotated[
        Method | None, typer.Option(case_sensitive=False, help="The default is to show both.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Seeds the people.")] = 0,
) -> None:
    """Run whole studies on made-up people, and audit two models. It never overwrites a file."""
    from submetric_app.cli.study.demo_people import demo_tables, population_tables

    if str(folder).startswith("-"):  # the commands would take it for an option
        folder = folder.absolute()
    parts = {
        Method.RULER: (demo_tables, _with_the_ruler),
        Method.COLUMNS: (population_tables, _with_the_columns),
    }
    tables = {one: parts[one][0](seed) for one in ([method] if method else Method)}
    for one in tables:
        for name in (*tables[one], _STUDIES[one], *map(_REPORTS[one].format, _MODELS)):
            if os.path.lexists(path := folder / name):
                refuse(
                    f"{path} exists, and the demonstration replaces no file; give another folder"
                )
    make_folder(folder, "give another folder")
    for one, own in tables.items():
        write_files({folder / name: table.to_csv().encode() for name, table in own.items()})
        study = folder / _STUDIES[one]
        reports = {model: folder / _REPORTS[one].format(model) for model in _MODELS}
        parts[one][1](partial(_run, context), study, [folder / name for name in own], reports)
        _say(f"Open {reports['unfair']} in a browser.")
    _say("To be the expert yourself, in a browser or here, run one of these.")
    _say("Your answers then take the place of the simulated ones.")
    for command in ("serve", "ask"):
        typer.echo(_line(command, study))


def _with_the_ruler(
    run: Callable[..., None], study: Path, files: list[Path], reports: dict[str, Path]
) -> None:
    from submetric_app.cli.study.demo_people import PEOPLE

    people, distances, scores = files
    _say(f"{PEOPLE} made-up people apply for a loan. The ruler asks about each of them.")
    run("new", study, "--people", people, "--id", "id", "--sensitive", "district")
    _say("A simulated expert says who is like whom, and pays no heed to the district.")
    run("simulate", study, "--metric", distances, "--budget", _QUESTIONS)
    for model, about in _MODELS.items():
        _say(about)
        run("audit", study, "--scores", scores, "--column", model, "--html", reports[model])


def _with_the_columns(
    run: Callable[..., None], study: Path, files: list[Path], reports: dict[str, Path]
) -> None:
    from submetric_app.cli.study.demo_people import POPULATION, WEIGHTS

    people, scores = files
    _say(f"{POPULATION:,} made-up people apply: too many to ask about one by one.")
    sensitive = ("--sensitive", "district")
    run("new", study, "--people", people, "--id", "id", *sensitive, "--method", "columns")
    _say("A simulated expert gives an hour's answers. They err, and pay no heed to the district.")
    weights = ",".join(f"{name}={weight}" for name, weight in WEIGHTS.items())
    run("simulate", study, "--weights", weights)
    for model, about in _MODELS.items():
        subject = (study, "--scores", scores, "--column", model, "--margin", 0.05)
        _say(about)
        if model == "unfair":
            _say("First the expert is asked about pairs that look unfair, without seeing a score.")
            run("confirm", *subject)
            run("simulate", study, "--weights", weights)
        run("audit", *subject, "--max-unfair", 0.1, "--html", reports[model])


def _say(sentence: str) -> None:
    typer.secho(inert(f"# {sentence}"), bold=True)


def _line(*words: object) -> str:
    return inert(shlex.join(["submetric", "study", *map(str, words)]))


def _run(context: typer.Context, *words: object) -> None:
    """The very command that is shown, so that the two cannot drift apart."""
    assert context.parent is not None  # that of `study`, which holds the other commands
    typer.secho(f"$ {_line(*words)}", fg="cyan")
    status = context.parent.command.main([*map(str, words)], standalone_mode=False)
    if status not in (None, 0, 1, 3):  # an audit's verdict is no error
        raise typer.Exit(status)
    typer.echo()
