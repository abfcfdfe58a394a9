"""What the page refuses, so that other sites in the expert's browser can neither read nor write."""

from flask import Flask, Response, abort, request

LOOPBACK = "127.0.0.1"
MAX_BODY_BYTES = 4 * 1024
# A browser sends us the cookies of everything else on this host, whatever its port.
MAX_HEADER_BYTES = 64 * 1024

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Under no-referrer a browser would give the origin of our own forms as "null".
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def guard(app: Flask) -> None:
    # Another name that resolves to this machine is another site. Any port may be a tunnel's.
    app.config["TRUSTED_HOSTS"] = [LOOPBACK, "localhost"]
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.before_request(_refuse_other_origins)
    app.after_request(_add_headers)


def _refuse_other_origins() -> None:
    if request.method == "POST" and request.origin != f"http://{request.host}":
        abort(403, "Only the study's own page may write: the Origin header must name it.")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
