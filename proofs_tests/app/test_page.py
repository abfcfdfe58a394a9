"""The expert's page through Flask's client: what it shows, records and refuses."""

import re
import socket
import sys
from html import unescape

import numpy as np
import pytest
from typer.testing import CliRunner

from submetric.study import SCALE, People, Prompt, Study
from submetric.study.wording import Wording
from submetric_app.cli.app import app
from submetric_app.page.app import create_app
from submetric_app.page.guards import MAX_BODY_BYTES
from submetric_app.page.lineup import line_up

OWN = {"Origin": "http://localhost"}


def generated(size=12):
    """Every cell of `code` and `faith` is one person's own, so a test can tell who is shown."""
    rng = np.random.default_rng(0)
    rows = {
        f"id-{n:02}": [f"code-{n:02}", str(rng.integers(20, 23)), f"faith-{n:02}"]
        for n in range(size)
    }
    return People(["code", "age", "faith"], rows, sensitive=["faith"])


def true_reply(prompt):
    """What an expert says for whom the people stand on a line, in the order of their ids."""
    first, *second = (abs(int(u[-2:]) - int(v[-2:])) / 20 for u, v in prompt.pairs)
    if not second:
        return first
    return "too-close" if [first] == second else "first" if [first] < second else "second"


def advance(study, wanted, by="rater-1"):
    """Answer until the prompt is as wanted."""
    while not wanted(prompt := study.prompt()):
        assert study.submit(prompt.token, true_reply(prompt), by)
    return prompt


def is_distance(prompt):
    return len(prompt.pairs) == 1


def is_comparison(prompt):
    return len(prompt.pairs) == 2


def last_answer(study):
    return study.answer_at(len(study.ruler().answers) - 1)


@pytest.fixture
def study(tmp_path):
    return Study.create(tmp_path / "a.study", generated(), budget=120)


@pytest.fixture
def client(study):
    return create_app(study, "rater-1").test_client()


def send(client, route, **form):
    return client.post(route, data=form, headers=OWN)


def token_on(response):
    (token,) = set(re.findall(r'name="token" value="(\w+)"', response.text))
    return token


@pytest.mark.parametrize(
    ("pairs", "shape", "order", "marks"),
    [
        (["ab"], "pair", "ab", "--"),
        (["ac"], "pair", "ac", "xx"),
        (["ab", "ac"], "triplet", "bac", "--x"),
        (["ca", "ab"], "triplet", "cab", "x--"),
        (["bd", "cd"], "triplet", "bdc", "x-x"),
        (["ab", "cd"], "quad", "abcd", "--xx"),
    ],
)
def test_people_stand_in_the_order_of_the_pairs_with_their_differences_marked(
    pairs, shape, order, marks
):
    jobs = {"a": "cook", "b": "cook", "c": "nurse", "d": ""}
    people = People(["who", "job"], {person: [person, job] for person, job in jobs.items()})
    lineup = line_up(people, Prompt("", tuple(map(tuple, pairs)), ("who", "job")), Wording())
    assert lineup.shape == shape
    assert "".join(cell.text for cell in lineup.rows["who"]) == order
    assert "".join("x" if cell.differs else "-" for cell in lineup.rows["job"]) == marks


def test_a_whole_study_shows_no_id_and_nothing_of_a_hidden_column(study, client):
    hidden = 0
    while prompt := study.prompt():
        page = client.get("/")
        shown = {person[-2:] for pair in prompt.pairs for person in pair}
        assert set(re.findall(r"code-(\d+)", page.text)) == shown
        assert not re.search(r"id-\d", page.text)
        assert ("faith" in page.text) == ("faith" in prompt.columns)
        assert f"about <b>{study.progress().left}</b> left" in page.text  # a forecast may rise
        hidden += "faith" not in prompt.columns
        sent = send(client, "/answer", token=token_on(page), reply=true_reply(prompt))
        assert (sent.status_code, sent.location) == (303, "/")
        answer = last_answer(study)
        assert (answer.reply, answer.by) == (true_reply(prompt), "rater-1")
    assert hidden
    finished = client.get("/")
    assert "last question" in finished.text
    assert "/answer" not in finished.text
    assert send(client, "/answer", token=token_on(finished), reply="skip").status_code == 409
    assert send(client, "/undo", token=token_on(finished)).status_code == 303
    assert token_on(client.get("/")) == study.prompt().token


def test_the_scale_is_explained(study, client):
    advance(study, is_distance)
    page = unescape(client.get("/").text)
    assert all(words in page for _, words in SCALE)


@pytest.mark.parametrize(("route", "change"), [("/answer", 1), ("/undo", -1)])
def test_a_repeated_form_counts_once_and_gets_the_current_question(study, client, route, change):
    advance(study, lambda _: study.progress().answered == 3)
    form = {"token": study.prompt().token, "reply": "skip"}
    first, again = send(client, route, **form), send(client, route, **form)
    assert (first.status_code, again.status_code) == (303, 409)
    assert f"was already {'saved' if change > 0 else 'withdrawn'}" in again.text
    assert 'role="alert"></p>' in again.text
    assert token_on(again) == study.prompt().token
    assert study.progress().answered == 3 + change


def test_a_second_reply_to_one_question_is_told_what_became_of_the_first(study, client):
    token = advance(study, is_comparison).token
    assert send(client, "/answer", token=token, reply="first").status_code == 303
    other = create_app(study, "rater-2").test_client()
    assert "(left) was already saved" in send(client, "/answer", token=token, reply="second").text
    assert "already moved on" in send(other, "/answer", token=token, reply="first").text
    assert last_answer(study).reply == "first"
    send(client, "/undo", token=study.progress().token)
    assert "already moved on" in send(client, "/answer", token=token, reply="first").text


def test_undo_leaves_the_answer_that_someone_else_gave_in_another_window(study, client):
    other = create_app(study, "rater-2").test_client()
    for window in (client, other):
        send(window, "/answer", token=token_on(window.get("/")), reply="skip")
    page = client.get("/")
    assert " disabled>Undo" in page.text
    assert "Nothing was withdrawn" in send(client, "/undo", token=token_on(page)).text
    asked = CliRunner().invoke(app, ["study", "ask", str(study.path), "--by", "rater-1"], "u\n")
    assert "not yours" in asked.stderr
    assert "add --own" in asked.stderr
    assert study.progress().answered == 2
    assert send(other, "/undo", token=token_on(page)).status_code == 303


def test_skips_are_not_counted_as_answers(client):
    for reply in ("0.5", "skip", "skip"):
        send(client, "/answer", token=token_on(client.get("/")), reply=reply)
    assert re.search(r"<b>1</b> answered,\s+<b>2</b> skipped", client.get("/").text)


@pytest.mark.parametrize(
    ("kind", "replies"),
    [
        (is_distance, ["", "first", "-0.1", "1.01", "nan", "inf", "1e999", "0.5.5", "\0", "<b>"]),
        (is_comparison, ["", "0", "1", "FIRST", "first ", "left"]),
    ],
)
def test_a_bad_reply_is_refused(study, client, kind, replies):
    token = advance(study, kind).token
    for reply in replies:
        response = send(client, "/answer", token=token, reply=reply)
        assert response.status_code == 400, reply
        assert "not counted" in response.text
    assert study.prompt().token == token


@pytest.mark.parametrize(
    ("status", "changes"),
    [
        (303, {}),
        (303, {"headers": {"Host": "127.0.0.1:9000", "Origin": "http://127.0.0.1:9000"}}),
        (403, {"headers": {}}),
        (403, {"headers": {"Origin": "null"}}),
        (403, {"headers": {"Origin": "http://other.example"}}),
        (403, {"headers": {"Origin": "http://localhost:9000"}}),
        (403, {"headers": {"Origin": "http://localhost.other.example"}}),
        (400, {"headers": {"Host": "other.example", "Origin": "http://other.example"}}),
        (400, {"data": ""}),
        (400, {"data": "token={}&token=x&reply=skip"}),
        (400, {"content_type": "application/json"}),
        (400, {"content_type": "multipart/form-data; boundary=x"}),
        (409, {"data": "token=%ff%00&reply=skip"}),
        (413, {"data": "token={}&reply=skip&more=" + "x" * MAX_BODY_BYTES}),
        (405, {"method": "GET"}),
        (405, {"method": "PUT"}),
    ],
)
@pytest.mark.parametrize("route", ["/answer", "/undo"])
def test_only_a_well_formed_write_from_the_page_itself_counts(
    study, client, route, status, changes
):
    token = advance(study, lambda _: study.progress().answered).token
    request = {
        "method": "POST",
        "headers": OWN,
        "content_type": "application/x-www-form-urlencoded",
        "data": "token={}&reply=skip",
    } | changes
    request["data"] = request["data"].format(token)
    assert client.open(route, **request).status_code == status
    assert (study.prompt().token != token) == (status == 303)


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "a.localhost"])
@pytest.mark.parametrize("route", ["/", "/static/page.js"])
def test_another_host_reads_nothing(client, route, host):
    response = client.get(route, headers={"Host": host})
    assert response.status_code == 400
    assert "code-" not in response.text


@pytest.mark.parametrize(("host", "name"), [("::1", "[::1]:8765"), ("127.0.0.2", "127.0.0.2")])
def test_another_loopback_address_is_served_only_if_it_is_the_host(study, client, host, name):
    there = create_app(study, "rater-1", host=host).test_client()
    statuses = [page.get("/", headers={"Host": name}).status_code for page in (there, client)]
    assert statuses == [200, 400]


@pytest.mark.parametrize("route", ["/", "/static/page.js", "/nowhere"])
def test_no_response_may_be_cached_or_framed_or_load_from_elsewhere(client, route):
    with client.get(route) as response:
        policy = response.content_security_policy
        assert response.headers["Cache-Control"] == "no-store"
    assert policy.default_src == policy.frame_ancestors == policy.base_uri == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}


def test_a_study_that_has_gone_is_explained_and_works_when_it_is_back(study, client):
    form = {"token": study.prompt().token, "reply": "skip"}
    moved = study.path.rename(study.path.with_name("moved"))
    response = send(client, "/answer", **form)
    assert response.status_code == 503
    assert "check that it is still there" in response.text
    moved.rename(study.path)
    assert send(client, "/answer", **form).status_code == 303


def refusal(*arguments):
    result = CliRunner().invoke(app, ["study", "serve", *map(str, arguments)])
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


def test_the_command_names_the_cause_and_the_remedy(study, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert re.search(f"port {port}: .* --port 0", refusal(study.path, "--port", port))
    assert "there is no study" in refusal(study.path.with_name("other"))
    assert "who answers" in refusal(study.path, "--by", "")
    monkeypatch.setitem(sys.modules, "waitress", None)
    assert "pip install '.[study]'" in refusal(study.path)
