"""The commands of a study, in the order of their use."""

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

for command in (demo, new, simulate, ask, serve, status, extend, export, audit):
    app.command()(command)
