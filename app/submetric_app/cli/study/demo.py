"""`submetric study demo`: a whole study on made-up people, by running the other commands."""

import os
import shlex
from typing import Annotated

import typer

from submetric_app.cli.messages import inert, refuse
from submetric_app.cli.options import Folder
from submetric_app.cli.outputs import make_folder, write_files

_QUESTIONS = 1_000
_MODELS = {
    "fair": "A model that weighs only what the expert does.",
    "unfair": "The same model, but it marks down one district. On a violation, audit exits 1.",
}


def demo(
    context: typer.Context,
    folder: Folder,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Seeds the people.")] = 0,
) -> None:
    """Run a whole study on made-up people, and audit two models. It never overwrites a file."""
    from submetric_app.cli.study.demo_people import PEOPLE, demo_tables

    if str(folder).startswith("-"):  # the commands would take it for an option
        folder = folder.absolute()
    tables, study = demo_tables(seed), folder / "loans.study"
    people, distances, scores = files = [folder / name for name in tables]
    reports = {model: folder / f"{model}.html" for model in _MODELS}
    for path in (*files, study, *reports.values()):
        if os.path.lexists(path):
            refuse(f"{path} exists, and the demonstration replaces no file; give another folder")
    make_folder(folder, "give another folder")
    write_files({folder / name: table.to_csv().encode() for name, table in tables.items()})

    _say(f"{PEOPLE} made-up people apply for a loan.")
    _run(context, "new", study, "--people", people, "--id", "id", "--sensitive", "district")
    _say("A simulated expert says who is like whom, and pays no heed to the district.")
    _run(context, "simulate", study, "--metric", distances, "--budget", _QUESTIONS)
    for model, about in _MODELS.items():
        _say(about)
        _run(
            context, "audit", study, "--scores", scores, "--column", model, "--html", reports[model]
        )
    _say(f"Open {reports['unfair']} in a browser.")
    _say("To be the expert yourself, in a browser or here, run one of these.")
    _say("Your answers then take the place of the simulated ones.")
    for command in ("serve", "ask"):
        typer.echo(_line(command, study))


def _say(sentence: str) -> None:
    typer.secho(inert(f"# {sentence}"), bold=True)


def _line(*words: object) -> str:
    return inert(shlex.join(["submetric", "study", *map(str, words)]))


def _run(context: typer.Context, *words: object) -> None:
    """The very command that is shown, so that the two cannot drift apart."""
    assert context.parent is not None  # that of `study`, which holds the other commands
    typer.secho(f"$ {_line(*words)}", fg="cyan")
    status = context.parent.command.main([*map(str, words)], standalone_mode=False)
    if status not in (None, 0, 1):  # 1 is the violation that it sets out to show
        raise typer.Exit(status)
    typer.echo()
