"""`submetric study serve`: the page, for a browser on this machine or for invited experts."""

import signal
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import Annotated

import typer

from submetric_app.cli.messages import refuse, remark
from submetric_app.cli.streams import stop_if_unheard
from submetric_app.cli.study.options import PORT, By, Own, StudyFile, desk_for


def serve(
    file: StudyFile,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 picks any that is free.")
    ] = PORT,
    by: By = None,
    own: Own = False,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS", help="Where to listen. Beyond this machine, it needs --proxy."
        ),
    ] = "127.0.0.1",
    proxy: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="The https:// address of a reverse proxy that you have put in front of the page. "
            "Only invited experts are then let in.",
        ),
    ] = None,
) -> None:
    """Ask the questions in a browser. It prints the address; Ctrl-C stops it."""
    if not (find_spec("flask") and find_spec("waitress")):
        refuse(
            "the page needs Flask and waitress, which are the extra `study`. In a clone of "
            "submetric, run: pip install '.[study]'"
        )
    from submetric.study import Study
    from submetric.study.invitations import invitations_of
    from submetric_app.page.addresses import is_loopback, read_origin
    from submetric_app.page.app import create_app
    from submetric_app.page.server import serve_page

    if proxy is None and not is_loopback(host):
        refuse(
            f"the page shows personal data, and on {host!r} other machines could reach it "
            "unencrypted. Put a reverse proxy with TLS in front of it, such as Caddy, and give "
            "its address: --proxy https://panel.example.org"
        )
    if proxy is not None and not (proxy := read_origin(proxy)).startswith("https://"):
        refuse("the proxy must encrypt the page, so its address must start with https://")
    if proxy is not None and by is not None:
        refuse("behind a proxy, each expert's link says who answers; leave out --by")
    study = Study.open(file)
    name = None if proxy else desk_for(study, by, own).name
    page = create_app(study, name, own=own, host=host, proxy=proxy)
    if proxy is not None:
        if not any(link.address == proxy and not link.revoked for link in invitations_of(study)):
            remark(f"Nobody has a link to {proxy} yet. `submetric study invite` makes one.")
        if not is_loopback(host):
            remark("Nothing is encrypted between the proxy and here, so keep that network private.")
    for stop in (signal.SIGINT, signal.SIGTERM):  # a script's background job inherits no Ctrl-C
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        serve_page(page, host, port, partial(_announce, proxy))
    remark("Stopped. Every answer is saved; run this again to go on.")


def _announce(proxy: str | None, address: str) -> None:
    typer.echo(address)
    stop_if_unheard()
    if proxy is None:
        remark("Open that address in a browser on this machine. Ctrl-C stops the server.")
    else:
        remark(f"Have the proxy at {proxy} pass requests to that address. Ctrl-C stops the server.")
