"""The commands of a study, in the order of their use."""

import io
import sys

import typer

from submetric_checks.cli.study.ask import ask
from submetric_checks.cli.study.audit import audit
from submetric_checks.cli.study.demo import demo
from submetric_checks.cli.study.export import export
from submetric_checks.cli.study.extend import extend
from submetric_checks.cli.study.new import new
from submetric_checks.cli.study.serve import serve
from submetric_checks.cli.study.simulate import simulate
from submetric_checks.cli.study.status import status

app = typer.Typer(
    help="Ask an expert who is like whom, and hold a model to the answers.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.callback()
def _survive_any_name() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack a letter of someone's name
        sys.stdout.reconfigure(errors="backslashreplace")


for command in (demo, new, simulate, ask, serve, status, extend, export, audit):
    app.command()(command)
