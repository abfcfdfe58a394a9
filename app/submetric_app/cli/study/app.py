"""The commands of a study, in the order of their use."""

import typer

from submetric_app.cli.study.ask import ask
from submetric_app.cli.study.audit import audit
from submetric_app.cli.study.demo import demo
from submetric_app.cli.study.export import export
from submetric_app.cli.study.extend import extend
from submetric_app.cli.study.new import new
from submetric_app.cli.study.serve import serve
from submetric_app.cli.study.simulate import simulate
from submetric_app.cli.study.status import status

app = typer.Typer(
    help="Ask an expert who is like whom, and hold a model to the answers.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

for command in (demo, new, simulate, ask, serve, status, extend, export, audit):
    app.command()(command)
