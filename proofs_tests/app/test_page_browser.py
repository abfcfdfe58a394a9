"""The expert's page in headless Chromium, served by the real command."""

import signal
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from serving import serving
from test_page import advance, generated, is_comparison, is_distance, last_answer

from submetric.study import People, Study
from submetric_app.page.guards import MAX_BODY_BYTES, MAX_HEADER_BYTES

NAME = "<i>rater-1"
HOSTILE = [
    "<script>document.title = 'ran'</script>",
    "<img src=/from-a-cell onerror=\"document.title = 'ran'\">",
    "</td></table></main><p id=problem>&amp; {{ 7 * 7 }}",
    "\u202eZoë\n=1+1",
    "w" * 400,
]


@pytest.fixture
def tabs(browser):
    """Opens tabs, none of which may leave its origin, break the policy or raise an error."""
    requests, errors, addresses = [], [], []

    def open_tab(address):
        addresses.append(address)
        tab = context.new_page()
        tab.goto(address)
        return tab

    with browser.new_context(reduced_motion="reduce") as context:
        context.on("request", lambda request: requests.append(request.url))
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", lambda note: "Security" in note.text and errors.append(note.text))
        yield open_tab
    assert not errors
    assert all(url.startswith(tuple(addresses)) for url in requests)
    paths = {urlsplit(url).path for url in requests}
    assert {path for path in paths if not path.startswith("/static/")} <= {"/", "/answer", "/undo"}


def shows_the_current_question(tab, study, answered):
    expect(tab.locator("progress")).to_have_attribute("value", str(answered))
    assert study.progress().answered == answered
    assert tab.locator("[name=token]").first.input_value() == study.prompt().token


def shortcut(tab, key):
    tab.keyboard.press("Escape")  # leaves the field, if a distance is asked for
    tab.keyboard.press(key)


def reach(tab, study, kind):
    advance(study, kind, NAME)
    tab.reload()
    return study.progress().answered


def answer_comparisons(tab, study):
    count = reach(tab, study, is_comparison)
    codes = [f"id-{text[-2:]}" for text in tab.locator("tbody tr:first-child td").all_inner_texts()]
    assert [set(codes[:2]), set(codes[-2:])] == list(map(set, study.prompt().pairs))
    for key, name, reply in [
        ("ArrowLeft", "Left", "first"),
        ("ArrowRight", "Right", "second"),
        ("t", "Too close to call", "too-close"),
        ("S", "Skip", "skip"),
    ]:
        tab.keyboard.press(key)
        shows_the_current_question(tab, study, count + 1)
        assert (last_answer(study).reply, last_answer(study).by) == (reply, NAME)
        expect(tab.get_by_role("status")).to_contain_text(name, ignore_case=True)
        shortcut(tab, "u")
        shows_the_current_question(tab, study, count)
        expect(tab.get_by_role("heading")).to_be_focused()
        tab.get_by_role("button", name=name).click()
        shows_the_current_question(tab, study, count + 1)
        assert last_answer(study).reply == reply
        tab.get_by_role("button", name="Undo").click()
        shows_the_current_question(tab, study, count)


def answer_distances(tab, study):
    count = reach(tab, study, is_distance)
    tab.keyboard.press("Enter")  # closes the introduction
    field, slider = tab.get_by_label("Distance, from 0 to 1"), tab.locator("#slider")
    for choose, reply in [
        (lambda: tab.keyboard.type("0,1"), 0.1),
        (lambda: tab.locator("#anchors").get_by_role("button", name="0.75").click(), 0.75),
        (slider.click, 0.5),
    ]:
        expect(field).to_be_focused()
        expect(field).to_be_empty()
        expect(slider).to_have_class("unset")
        tab.keyboard.press("Enter")  # with nothing chosen, this must not answer
        choose()
        expect(slider).to_have_value(str(reply))
        tab.keyboard.press("Enter")
        shows_the_current_question(tab, study, count + 1)
        assert last_answer(study).reply == reply
        shortcut(tab, "u")
        shows_the_current_question(tab, study, count)


def answer_nothing_unseen(tab, study):
    """Each second half comes once the next question is up, when it would do harm."""
    count, sent = study.progress().answered, []
    tab.on("request", lambda request: request.method == "POST" and sent.append(request))
    tab.keyboard.down("s")
    shows_the_current_question(tab, study, count + 1)
    tab.keyboard.down("s")
    tab.keyboard.up("s")
    tab.keyboard.press("Alt+s")
    expect(tab.locator("main")).not_to_have_attribute("aria-busy", "true")
    tab.get_by_role("button", name="Skip").click()
    shows_the_current_question(tab, study, count + 2)
    tab.mouse.down(click_count=2)
    tab.mouse.up(click_count=2)
    expect(tab.locator("main")).not_to_have_attribute("aria-busy", "true")
    shows_the_current_question(tab, study, count + 2)
    assert len(sent) == 2


def answer_in_two_tabs(tab, other, study):
    count = study.progress().answered
    shortcut(other, "s")
    shows_the_current_question(other, study, count + 1)
    shortcut(tab, "u")
    expect(tab.get_by_role("alert")).to_contain_text("Nothing was withdrawn")
    shows_the_current_question(tab, study, count + 1)
    shortcut(tab, "s")
    shows_the_current_question(tab, study, count + 2)
    expect(tab.locator("#problem")).to_be_empty()


def test_an_expert_answers_and_loses_nothing_when_the_server_is_killed(tabs, tmp_path):
    study = Study.create(tmp_path / "a.study", generated(), budget=120)
    with serving(study, "--by", NAME) as (server, address):
        tab = tabs(address)
        expect(tab.get_by_role("button", name="Undo")).to_be_disabled()
        answer_distances(tab, study)
        answer_comparisons(tab, study)
        answer_nothing_unseen(tab, study)
        answer_in_two_tabs(tab, tabs(address), study)
        count = study.progress().answered + 1
        shortcut(tab, "s")
        expect(tab.locator("progress")).to_have_attribute("value", str(count))
        server.kill()
    shortcut(tab, "s")
    expect(tab.get_by_role("alert")).to_contain_text("did not confirm")
    shows_the_current_question(tab, Study.open(study.path), count)
    with serving(study, "--by", NAME, port=urlsplit(address).port) as (server, _):
        shortcut(tab, "s")
        shows_the_current_question(tab, study, count + 1)
        stops_cleanly(server, signal.SIGINT)


def test_hostile_cells_stay_text_and_fit_a_narrow_screen(tabs, tmp_path):
    columns = [*HOSTILE[:4], "c" * 200, "empty", *(f"column {n}" for n in range(30))]
    rows = {f"id-{n:02}": [*HOSTILE, "", *[str(n)] * 30] for n in range(12)}
    study = Study.create(tmp_path / "a.study", People(columns, rows), budget=120)
    with serving(study, "--by", NAME) as (server, address):
        tab = tabs(address)
        expect(tab.locator("footer")).to_contain_text(NAME)
        tab.set_viewport_size({"width": 390, "height": 700})
        count = reach(tab, study, is_comparison)
        # Once as the server sent it, and once as the script put it in.
        for key, answered in [("s", count + 1), ("u", count)]:
            assert tab.locator("tbody th").all_text_contents() == columns[6:] + columns[:6]
            cells = tab.locator(".alike tbody td:nth-child(2)").all_text_contents()
            tab.locator("#alike").click()
            assert cells == [*HOSTILE, "missing"]
            assert tab.locator("main script, main img").count() == 0
            assert tab.title() != "ran"
            assert tab.locator("html").evaluate("page => page.scrollWidth") <= 390
            shortcut(tab, key)
            shows_the_current_question(tab, study, answered)
        expect(tab.get_by_role("button", name="Too close")).to_be_in_viewport()
        # No body follows, so a server that waited for it would time out.
        assert status_of(address, "Content-Length", MAX_BODY_BYTES + 1) == 413
        assert status_of(address, "Cookie", "c" * MAX_HEADER_BYTES) == 431
        stops_cleanly(server, signal.SIGTERM)


def status_of(address, header, value):
    with closing(HTTPConnection(urlsplit(address).netloc, timeout=10)) as connection:
        connection.request("POST", "/answer", headers={header: value})
        return connection.getresponse().status


def stops_cleanly(server, how):
    server.send_signal(how)
    output, remarks = server.communicate(timeout=20)
    assert (server.returncode, output) == (0, "")
    assert remarks.splitlines()[1:] == ["Stopped. Every answer is saved; run this again to go on."]
