"""The commands of a study, in the order of their use."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

from submetric_app.cli.messages import refuse
from submetric_app.cli.study.ask import ask
from submetric_app.cli.study.audit import audit
from submetric_app.cli.study.confirm import confirm
from submetric_app.cli.study.demo import demo
from submetric_app.cli.study.describe import describe
from submetric_app.cli.study.distances import distances
from submetric_app.cli.study.export import export
from submetric_app.cli.study.extend import extend
from submetric_app.cli.study.importing import import_answers
from submetric_app.cli.study.inviting import invitations, invite, revoke
from submetric_app.cli.study.new import new
from submetric_app.cli.study.repair import repair
from submetric_app.cli.study.serve import serve
from submetric_app.cli.study.set_aside import bring_back, set_aside
from submetric_app.cli.study.simulate import simulate
from submetric_app.cli.study.status import status

app = typer.Typer(
    help="Ask an expert who is like whom, and hold a model to the answers.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@contextmanager
def _refusing_study_errors() -> Iterator[None]:
    """Treat a StudyError as `Commands` treats other bad input. Only here is it worth loading."""
    from submetric.study import StudyError

    try:
        yield
    except StudyError as error:
        refuse(str(error))


for command in (
    demo,
    new,
    describe,
    simulate,
    ask,
    invite,
    invitations,
    revoke,
    serve,
    status,
    extend,
    export,
    distances,
    confirm,
    audit,
    repair,
):
    app.command()(_refusing_study_errors()(command))
app.command("import")(_refusing_study_errors()(import_answers))
app.command("set-aside")(_refusing_study_errors()(set_aside))
app.command("bring-back")(_refusing_study_errors()(bring_back))
