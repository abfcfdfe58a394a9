"""`submetric study set-aside` and `bring-back`: whose answers are in use."""

from typing import Annotated

import typer

from submetric_app.cli.study.options import StudyFile

_Name = Annotated[str, typer.Argument(metavar="NAME", help="As `submetric study status` lists it.")]


def set_aside(
    file: StudyFile,
    name: _Name,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. Every report says it.")] = "",
) -> None:
    """Stop asking an expert, and stop using their answers. The answers stay in the file."""
    from submetric.study import Study

    if not Study.open(file).set_aside(name, reason):
        typer.echo(f"{name!r} is set aside already.")
        return
    typer.echo(
        f"{name!r} is set aside. Their answers stay in the file, and every report says so. The "
        "others may use their part of the budget."
    )


def bring_back(file: StudyFile, name: _Name) -> None:
    """Use the answers of an expert who was set aside, and go on asking them."""
    from submetric.study import Study

    is_back = Study.open(file).bring_back(name)
    typer.echo(f"{name!r} is back in the panel." if is_back else f"{name!r} is not set aside.")
