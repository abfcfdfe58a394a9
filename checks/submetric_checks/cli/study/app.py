"""The commands of a study, in the order of their use."""

import typer

from submetric_checks.cli.study.new import new
from submetric_checks.cli.study.serve import serve

app = typer.Typer(
    help="Ask an expert who is like whom, and hold a model to the answers.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

for command in (new, serve):
    app.command()(command)
