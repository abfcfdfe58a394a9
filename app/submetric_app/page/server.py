"""The page behind waitress."""

import errno
import logging
import os
import socket
from collections.abc import Callable

from flask import Flask
from waitress.server import create_server

from submetric.study import StudyError
from submetric_app.page.addresses import bracketed
from submetric_app.page.guards import MAX_BODY_BYTES, MAX_HEADER_BYTES

# A browser or a proxy keeps several open for each expert, and waitress's own limit is 100.
_MOST_CONNECTIONS = 400


def serve_page(app: Flask, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` gets the address once it takes connections."""
    listener = _listen(host, port)
    # It warns whenever a request waits for a thread, which is no news to an expert.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with listener:
        server = create_server(
            app,
            sockets=[listener],
            threads=1,  # a study serves one caller at a time, so more would only contend for it
            connection_limit=_MOST_CONNECTIONS,
            # These two are the first sizes that waitress refuses.
            max_request_body_size=MAX_BODY_BYTES + 1,
            max_request_header_size=MAX_HEADER_BYTES + 1,
        )
        announce(f"http://{bracketed(host)}:{listener.getsockname()[1]}/")
        server.run()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            raise StudyError(
                f"cannot listen on port {port}: {os.strerror(error.errno)}. "
                "Give another with --port, or --port 0 for any that is free"
            ) from error
        raise StudyError(
            f"cannot listen on {host!r}; give --host an address that this machine has"
        ) from error
