"""Private links: making and revoking them, and what the page shows to whom."""

import re
import shlex
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from test_page import generated, token_on, true_reply
from typer.testing import CliRunner
from waitress.server import BaseWSGIServer

from submetric.study import Study
from submetric_app.cli.app import app
from submetric_app.page.app import create_app

PROXY = "https://localhost:8443"


def run(line, status=0, **options):
    result = CliRunner().invoke(app, ["study", *shlex.split(line)], **options)
    assert result.exit_code == status, result.output
    return result


def format_of(study):
    with closing(sqlite3.connect(study.path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def link_for(name):
    return run(f"invite a.study {name} --address {PROXY}").stdout.strip()


class Browser:
    """One browser, at the proxy's address."""

    def __init__(self, page, origin=PROXY):
        self.client, self.origin = page.test_client(), origin

    def get(self, route="/"):
        return self.client.get(route, base_url=self.origin)

    def send(self, route, **form):
        return self.client.post(route, self.origin, data=form, headers={"Origin": self.origin})

    def joined(self, link):
        assert self.send("/join", link=link).status_code == 303
        return self


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Study.create("a.study", generated(), budget=20)


@pytest.fixture
def page(study):
    return create_app(study, None, proxy=PROXY)


def test_a_link_is_printed_once_and_kept_nowhere(study, page):
    link = link_for("ana")
    secret = re.fullmatch(rf"{PROXY}/join#([0-9a-f]{{48}})", link)[1]
    browser = Browser(page)
    joined = browser.send("/join", link=f" {link}\n")
    assert re.match(r"__Host-.*Secure; HttpOnly; .*SameSite=Lax", joined.headers["Set-Cookie"])
    assert browser.send("/answer", token=token_on(browser.get()), reply="0.5").status_code == 303
    run("export a.study --json bounds.json --answers answers.csv")
    said = run("invitations a.study").output + run("status a.study").output + browser.get().text
    assert secret not in said + joined.location
    written = list(Path().iterdir())
    assert len(written) == 3
    for file in written:
        assert secret.encode() not in file.read_bytes()
        assert bytes.fromhex(secret) not in file.read_bytes()


@pytest.mark.parametrize("link", [None, "", "#", "0" * 48, "\0é", "half"])
def test_without_a_working_link_nothing_is_shown_or_stored(study, page, link):
    whole, browser = link_for("ana"), Browser(page)
    if link is not None:
        assert browser.send("/join", link=whole[:-1] if link == "half" else link).status_code == 403
    form = {"token": study.prompt(by="ana").token, "reply": "skip"}
    for response in (browser.get(), browser.send("/answer", **form), browser.send("/undo", **form)):
        assert response.status_code == 403
        assert "Open your private link" in response.text
        assert "code-" not in response.text
    assert not study.history()


@pytest.mark.parametrize("origin", ["http://localhost:8443", "https://localhost", "null"])
def test_a_form_from_another_address_than_the_proxy_s_is_refused(page, origin):
    response = page.test_client().post(
        "/join", PROXY, data={"link": link_for("ana")}, headers={"Origin": origin}
    )
    assert (response.status_code, response.headers.get("Set-Cookie")) == (403, None)


@pytest.mark.parametrize("ending", ["revoke a.study ana", "invite a.study ana"])
def test_a_revoked_or_replaced_link_stops_at_once_and_the_answers_stay(study, page, ending):
    link = link_for("ana")
    ana, ben = Browser(page).joined(link), Browser(page).joined(link_for("ben"))
    ana.send("/answer", token=token_on(ana.get()), reply="0.5")
    token = token_on(ana.get())
    assert "no longer works" in run(ending).output
    refused = ana.send("/answer", token=token, reply="skip")
    assert (refused.status_code, "not counted" in refused.text) == (403, True)
    assert ana.send("/join", link=link).status_code == 403
    assert ben.get().status_code == 200
    state = "revoked" if "revoke" in ending else "works"
    assert re.search(rf"ana +{state} .*\nben +works .*{PROXY}", run("invitations a.study").stdout)
    assert "<b>1</b> answered" in ana.joined(link_for("ana")).get().text


def test_each_expert_has_their_own_question_and_undo(study, page):
    ana, ben = (Browser(page).joined(link_for(name)) for name in ("ana", "ben"))
    waiting = token_on(ben.get())
    assert ben.send("/answer", token=token_on(ana.get()), reply="0.1").status_code == 409
    assert ana.send("/answer", token=token_on(ana.get()), reply="0.2").status_code == 303
    for token in (waiting, token_on(ana.get()), study.progress().token):
        assert ben.send("/undo", token=token).status_code == 409
    assert ben.send("/answer", token=waiting, reply="0.3").status_code == 303
    assert ana.send("/undo", token=token_on(ana.get())).status_code == 303
    stored = [(answer.by, answer.reply, undo and undo.by) for answer, undo in study.history()]
    assert stored == [("ana", 0.2, "ana"), ("ben", 0.3, None)]
    assert ben.send("/leave").status_code == 303
    assert ben.get().status_code == 403


def test_on_this_machine_a_link_works_beside_the_open_page(study):
    link = run("invite a.study ana").stdout.strip()
    assert link.startswith("http://127.0.0.1:8765/join#")
    browser = Browser(create_app(study, "auditor"), "http://127.0.0.1:8765")
    assert "<bdi>auditor</bdi>" in browser.get().text
    assert "<bdi>ana</bdi>" in browser.joined(link).get().text
    browser.send("/leave")
    assert "<bdi>auditor</bdi>" in browser.get().text


def test_an_invited_expert_is_told_of_no_path_or_command(study, page):
    browser = Browser(page).joined(link_for("ana"))
    while prompt := study.prompt(by="ana"):
        study.submit(prompt.token, true_reply(prompt), "ana")
    assert "last question" in browser.get().text
    assert "submetric study" not in browser.get().text
    study.path.unlink()
    assert browser.get().status_code == 503
    assert "a.study" not in browser.get().text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("serve a.study --host 0.0.0.0", "reverse proxy with TLS"),
        ("serve a.study --host ::", "reverse proxy with TLS"),
        ("serve a.study --host ''", "reverse proxy with TLS"),
        ("serve a.study --host panel.example", "reverse proxy with TLS"),
        ("serve a.study --host 0.0.0.0 --proxy http://panel.example", "unencrypted"),
        ("serve a.study --host 0.0.0.0 --proxy http://localhost", "must start with https://"),
        ("serve a.study --host 0.0.0.0 --proxy ''", "no web address"),
        (f"serve a.study --proxy {PROXY} --by ana", "leave out --by"),
        ("invite a.study ana --address panel.example", "no web address"),
        ("invite a.study ana --address https://panel.example:x", "no web address"),
        ("invite a.study ana --address https://panel.example/loans", "to itself"),
        ("invite a.study ana --address http://panel.example", "unencrypted"),
        ("invite a.study ' '", "1 to 200 characters"),
        ("revoke a.study ana", "has no link that works"),
    ],
)
def test_a_refusal_names_its_cause_binds_nothing_and_leaves_the_file(
    study, monkeypatch, line, cause
):
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it would listen"))
    before = study.path.read_bytes()
    assert cause in run(line, status=2).stderr
    assert study.path.read_bytes() == before


def test_with_a_proxy_the_host_is_used_and_only_the_invited_are_let_in(study, monkeypatch):
    """The socket that it gets in place of the one that it asks for is on loopback."""
    asked, statuses, listener = [], [], socket.create_server(("127.0.0.1", 0))
    monkeypatch.setattr("socket.create_server", lambda at, **_: asked.append(at) or listener)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr(BaseWSGIServer, "run", BaseWSGIServer.close)

    def watched(*arguments, **options):
        statuses.append(Browser(made := create_app(*arguments, **options)).get().status_code)
        return made

    monkeypatch.setattr("submetric_app.page.app.create_app", watched)
    said = run(f"serve a.study --host 0.0.0.0 --proxy {PROXY}").stderr
    assert (asked, statuses) == ([("0.0.0.0", 8765)], [403])
    assert "Nobody has a link" in said
    assert "keep that network private" in said


def test_a_name_that_is_almost_a_known_one_is_refused(study):
    link_for("Ana")
    assert "knows 'Ana'" in run("invite a.study ana", status=2).stderr


def test_only_a_change_brings_a_file_to_the_new_format(study):
    assert "Nobody is invited" in run("invitations a.study").stdout
    assert "none yet" in run("describe a.study --task ''").stdout
    create_app(study, "ana").test_client().get("/")
    assert format_of(study) == 1
    link_for("ana")
    assert format_of(study) == 2


def test_in_a_terminal_one_goes_on_where_one_was_and_a_newcomer_joins_a_panel(study):
    study.extend(120)
    sources = []
    for who in ("ana", "ben --own", "ana", "ben", "cem", "ana --own", "ana"):
        before = len(study.history())
        run(f"ask a.study --by {who}", input="0.5\n1\n")
        sources += {answer.source for answer, _ in study.history()[before:]}
    assert sources == ["shared", "own", "shared", "own", "own", "own", "own"]
