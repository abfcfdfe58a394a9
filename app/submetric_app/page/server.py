"""The page behind waitress, on this machine only."""

import logging
import os
import socket
from collections.abc import Callable

from waitress.server import create_server

from submetric.study import Study, StudyError
from submetric_app.page.app import create_app
from submetric_app.page.guards import LOOPBACK, MAX_BODY_BYTES, MAX_HEADER_BYTES


def serve_page(study: Study, by: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` gets the address once it takes connections."""
    app = create_app(study, by)
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise StudyError(
            f"cannot listen on port {port}: {os.strerror(error.errno or 0)}. "
            "Give another with --port, or --port 0 for any that is free"
        ) from error
    # It warns whenever a request waits for a thread, which is no news to an expert.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with listener:
        server = create_server(
            app,
            sockets=[listener],
            # These two are the first sizes that waitress refuses.
            max_request_body_size=MAX_BODY_BYTES + 1,
            max_request_header_size=MAX_HEADER_BYTES + 1,
        )
        announce(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
        server.run()
