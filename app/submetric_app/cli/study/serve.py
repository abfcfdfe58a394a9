"""`submetric study serve`: the expert's page, for a browser on this machine."""

import signal
from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

import typer

from submetric_app.cli.messages import refuse, remark
from submetric_app.cli.streams import stop_if_unheard
from submetric_app.cli.study.options import By, StudyFile, who


def serve(
    file: StudyFile,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 picks any that is free.")
    ] = 8765,
    by: By = None,
) -> None:
    """Ask the questions in a browser on this machine. It prints the address; Ctrl-C stops it."""
    if not (find_spec("flask") and find_spec("waitress")):
        refuse(
            "the page needs Flask and waitress, which are the extra `study`. In a clone of "
            "submetric, run: pip install '.[study]'"
        )
    from submetric.study import Study
    from submetric_app.page.server import serve_page

    for stop in (signal.SIGINT, signal.SIGTERM):  # a script's background job inherits no Ctrl-C
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        serve_page(Study.open(file), who(by), port, _announce)
    remark("Stopped. Every answer is saved; run this again to go on.")


def _announce(address: str) -> None:
    typer.echo(address)
    stop_if_unheard()
    remark("Open that address in a browser on this machine. Ctrl-C stops the server.")
