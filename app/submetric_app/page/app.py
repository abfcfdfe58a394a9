"""The routes: the question at `/`, and its forms' `/answer` and `/undo`."""

import mimetypes
from http import HTTPStatus
from typing import TypeAlias

from flask import Flask, abort, redirect, render_template, request
from werkzeug import Response
from werkzeug.exceptions import ServiceUnavailable

from submetric.study import SCALE, Study, StudyError
from submetric.study.answers import read_reply, require_reply
from submetric.study.people import require_name
from submetric_app.page.guards import guard
from submetric_app.page.lineup import line_up

_Page: TypeAlias = tuple[str, HTTPStatus]

_MOVED_ON = "The study had already moved on, perhaps in another tab. This is where it stands now."


def create_app(study: Study, by: str) -> Flask:
    """The page, which records its answers as given by `by`."""
    require_name(by)
    # The registry of Windows may call scripts plain text, which a browser would refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    guard(app)

    @app.get("/")
    def page(problem: str = "", status: HTTPStatus = HTTPStatus.OK) -> _Page:
        # In this order, another tab's answer between the two can only make the undo stale.
        progress, prompt = study.progress(), study.prompt()
        shown = {"token": prompt.token, "lineup": line_up(study.people, prompt)} if prompt else {}
        return render_template(
            "page.html", problem=problem, progress=progress, scale=SCALE, by=by, **shown
        ), status

    @app.post("/answer")
    def answer() -> _Page | Response:
        token, reply, prompt = _field("token"), read_reply(_field("reply")), study.prompt()
        if prompt is not None and prompt.token == token:
            try:
                require_reply(reply, prompt.kind)
            except StudyError as error:
                return page(f"That answer was not counted: {error}.", HTTPStatus.BAD_REQUEST)
            if study.submit(token, reply, by):
                return redirect("/", HTTPStatus.SEE_OTHER)
        return page(f"That answer was not counted. {_MOVED_ON}", HTTPStatus.CONFLICT)

    @app.post("/undo")
    def undo() -> _Page | Response:
        if study.undo(_field("token"), by):
            return redirect("/", HTTPStatus.SEE_OTHER)
        return page(f"Nothing was withdrawn. {_MOVED_ON}", HTTPStatus.CONFLICT)

    @app.errorhandler(StudyError)
    def unusable_file(error: StudyError) -> ServiceUnavailable:
        return ServiceUnavailable(f"Error: {error}.")

    return app


def _field(name: str) -> str:
    values = request.form.getlist(name)
    if len(values) != 1:
        abort(HTTPStatus.BAD_REQUEST, f"Send a form with exactly one field named {name}.")
    return values[0]
