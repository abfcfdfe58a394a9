"""Knowing an invited expert: `/join` turns their link into a cookie, and `/leave` deletes it."""

from hashlib import sha256
from http import HTTPStatus
from os import fsencode

from flask import Flask, abort, make_response, redirect, render_template, request
from werkzeug import Response

from submetric.study import Study
from submetric.study.invitations import holder_of
from submetric_app.page.guards import field

_NO_LONGER = "Your link no longer works. Ask whoever invited you for a new one."
_UNKNOWN = (
    "That link does not work. Check that it is whole, or ask whoever invited you for a new one."
)


class Invited:
    """The cookie holds the link's secret, so it outlasts a restart and ends with a revocation."""

    def __init__(self, app: Flask, study: Study, is_encrypted: bool) -> None:
        self._study, self._is_encrypted = study, is_encrypted
        # All ports of a host share their cookies, and each may serve another study.
        name = f"submetric-{sha256(fsencode(study.path)).hexdigest()[:8]}"
        self._cookie = f"__Host-{name}" if is_encrypted else name
        app.add_url_rule("/join", "form", _form)
        app.add_url_rule("/join", "join", self._join, methods=["POST"])
        app.add_url_rule("/leave", "leave", self._leave, methods=["POST"])

    def name(self) -> str | None:
        """Whose link this browser has opened, if any. A revoked one ends the request."""
        if (secret := request.cookies.get(self._cookie)) is None:
            return None
        if (name := holder_of(self._study, secret)) is None:
            abort(self._forgetting(turned_away(_NO_LONGER)))
        return name

    def _join(self) -> Response:
        secret = field("link").rpartition("#")[2].strip()
        if holder_of(self._study, secret) is None:
            return turned_away(_UNKNOWN)
        response = redirect("/", HTTPStatus.SEE_OTHER)
        response.set_cookie(
            self._cookie, secret, secure=self._is_encrypted, httponly=True, samesite="Lax"
        )
        return response

    def _leave(self) -> Response:
        return self._forgetting(redirect("/join", HTTPStatus.SEE_OTHER))

    def _forgetting(self, response: Response) -> Response:
        response.delete_cookie(self._cookie, secure=self._is_encrypted)
        return response


def turned_away(problem: str = "") -> Response:
    if request.endpoint in ("answer", "undo"):
        problem = f"That was not counted. {problem or 'Open your link again.'}"
    return make_response(_form(problem), HTTPStatus.FORBIDDEN)


def _form(problem: str = "") -> str:
    return render_template("join.html", problem=problem)
