"""What the page refuses, so that other sites in the expert's browser can neither read nor write."""

import re

from flask import Flask, Response, abort, request

from submetric_app.page.addresses import LOOPBACK, bracketed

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


def guard(app: Flask, host: str, proxy: str | None) -> None:
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.after_request(_add_headers)

    @app.before_request
    def refuse_other_hosts() -> None:
        # Another name that resolves to this machine is another site. Any port may be a tunnel's.
        # A proxy may pass on any name, and behind one, another site has no link's secret.
        # Flask's TRUSTED_HOSTS cannot hold an IPv6 address.
        name = re.sub(r":\d+$", "", request.host).lower()
        if proxy is None and name not in (LOOPBACK, "localhost", bracketed(host)):
            abort(400, "The page is not served under that name.")

    @app.before_request
    def refuse_other_origins() -> None:
        own = proxy or f"http://{request.host}"
        if request.method == "POST" and request.origin != own:
            abort(403, f"Only the study's own page may write: the Origin header must be {own}.")


def field(name: str) -> str:
    values = request.form.getlist(name)
    if len(values) != 1:
        abort(400, f"Send a form with exactly one field named {name}.")
    return values[0]


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
