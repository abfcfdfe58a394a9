"""The routes: the question at `/`, and its forms' `/answer` and `/undo`."""

import mimetypes
from http import HTTPStatus
from typing import TypeAlias

from flask import Flask, abort, redirect, render_template
from werkzeug import Response
from werkzeug.exceptions import ServiceUnavailable

from submetric.study import SCALE, Study, StudyError
from submetric.study.answers import Reply, read_reply, require_reply
from submetric.study.wording import wording_of
from submetric_app.page import introduction
from submetric_app.page.addresses import LOOPBACK
from submetric_app.page.desk import Desk
from submetric_app.page.guards import field, guard
from submetric_app.page.joining import Invited, turned_away
from submetric_app.page.lineup import line_up

_Page: TypeAlias = tuple[str, HTTPStatus]

_MOVED_ON = "The study had already moved on, perhaps in another tab. This is where it stands now."
_IN_WORDS: dict[Reply, str] = {"first": "left", "second": "right", "too-close": "too close to call"}


def create_app(
    study: Study,
    by: str | None,
    *,
    own: bool = False,
    host: str = LOOPBACK,
    proxy: str | None = None,
) -> Flask:
    """The page. Whoever has opened no invitation answers as `by`, or if that is None, not at all.

    `own` gives `by` their own questions. `host` is where the page listens, and `proxy` is the
    origin at which a reverse proxy serves it by TLS.
    """
    open_desk = None if by is None else Desk.of(study, by, own)
    # The registry of Windows may call scripts plain text, which a browser would refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    guard(app, host, proxy)
    invited = Invited(app, study, is_encrypted=proxy is not None)

    def visitor() -> Desk:
        if (name := invited.name()) is not None:
            return Desk(study, name, is_own=True)
        return open_desk or abort(turned_away())

    def shown(desk: Desk, problem: str = "", news: str = "") -> str:
        return _render(desk, desk is not open_desk, problem, news)

    @app.get("/")
    def page() -> str:
        return shown(visitor())

    @app.post("/answer")
    def answer() -> _Page | Response:
        desk, token, reply = visitor(), field("token"), read_reply(field("reply"))
        if (prompt := desk.prompt()) is not None and prompt.token == token:
            try:
                require_reply(reply, prompt.kind)
            except StudyError as error:
                return shown(desk, f"That answer was not counted: {error}."), HTTPStatus.BAD_REQUEST
        if desk.submit(token, reply):
            return redirect("/", HTTPStatus.SEE_OTHER)
        return shown(desk, *_why_not_stored(desk, token, reply)), HTTPStatus.CONFLICT

    @app.post("/undo")
    def undo() -> _Page | Response:
        desk = visitor()
        if desk.undo(field("token")):
            return redirect("/", HTTPStatus.SEE_OTHER)
        if desk.has_just_undone():
            news = "Your last answer was already withdrawn. No other was."
            return shown(desk, news=news), HTTPStatus.CONFLICT
        return shown(desk, f"Nothing was withdrawn. {_MOVED_ON}"), HTTPStatus.CONFLICT

    @app.errorhandler(StudyError)
    def unusable_file(error: StudyError) -> ServiceUnavailable:
        if open_desk is not None:
            return ServiceUnavailable(f"Error: {error}.")
        app.logger.error("%s", error)  # its path and its remedy are the auditor's business
        return ServiceUnavailable("The study cannot be used just now. Tell whoever invited you.")

    return app


def _render(desk: Desk, is_invited: bool, problem: str, news: str) -> str:
    # In this order, another tab's answer between the two can only make the undo stale.
    progress, prompt, wording = desk.progress(), desk.prompt(), wording_of(desk.study)
    return render_template(
        "page.html",
        problem=problem,
        news=news,
        by=desk.name,
        is_own=desk.is_own,
        is_invited=is_invited,
        is_new=not progress.can_undo and desk.is_new(),
        introduction=introduction,
        scale=SCALE,
        task=wording.task,
        progress=progress,
        shows_resolved=desk.shows_resolved,
        token=prompt and prompt.token,
        lineup=prompt and line_up(desk.study.people, prompt, wording),
    )


def _why_not_stored(desk: Desk, token: str, reply: Reply) -> tuple[str, str]:
    """A problem, or else news: the form may have come twice because the first reply was lost."""
    if (saved := desk.saved(token)) is None:
        return f"That answer was not counted. {_MOVED_ON}", ""
    if saved.reply == reply:
        return "", "That answer was already saved, and counts once."
    return (
        f"Your earlier answer to that question ({_IN_WORDS.get(saved.reply, saved.reply)}) was "
        "already saved, and stands. This one was not counted. To change it, undo it.",
        "",
    )
