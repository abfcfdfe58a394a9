"""The page in Chromium and Firefox, at desk and phone widths, and under axe-core."""

from importlib.resources import files
from threading import Thread

import pytest
from serving import proxying, wait_until
from test_page import generated, is_comparison, true_reply
from werkzeug.serving import make_server
from windows import chromium_window, firefox_window

from submetric.study import People, Prompt, Study
from submetric.study.invitations import invite, revoke
from submetric.study.wording import reword
from submetric_app.page.addresses import link_to
from submetric_app.page.app import create_app

SCREENS = {"desk": (1280, 664), "phone": (390, 664)}
SHAPES = {"pair": ["ab"], "triplet": ["ab", "bc"], "quad": ["ab", "cd"]}
TASK = "Who should be offered a small loan? Judge by how likely each is to repay it in three years."
AXE = files("axe_playwright_python").joinpath("axe.min.js").read_text(encoding="utf-8")

# What stands at a thing's top and bottom edges is the thing itself only if it is wholly in view.
OUT_OF_VIEW = """
const shows = (thing, x, y) => thing.contains(document.elementFromPoint(x, y));
const things = [...document.querySelectorAll("h1, main > table bdi, :is(header, .replies) button")];
return [things.length, things.filter((thing) => {
  const { left, right, top, bottom } = thing.getBoundingClientRect();
  const box = thing.closest("td, th") ?? thing, x = (left + right) / 2;
  const isSmall = parseFloat(getComputedStyle(thing).fontSize) < 12;
  return isSmall || right > innerWidth || !shows(box, x, top + 2) || !shows(box, x, bottom - 2);
}).map((thing) => thing.textContent)];
"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def window(request, tmp_path_factory):
    if request.param == "chromium":
        opened = chromium_window(request.getfixturevalue("browser"))
    else:
        opened = firefox_window(tmp_path_factory.mktemp("firefox"))
    with opened as window:
        yield window


def faults(window):
    """By every rule that axe-core has on by default, and its rule on the size of targets."""
    if not window.run("return 'axe' in window"):
        window.run(AXE)
    return window.run("""
        const rules = { "target-size": { enabled: true } };
        const { violations, passes } = await window.axe.run({ resultTypes: ["violations"], rules });
        if (!passes.length) throw new Error("axe checked nothing");
        return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    """)


def text_of(window, selector):
    return window.run(f"return document.querySelector({selector!r}).textContent")


def show_on(window, screen):
    window.resize(*SCREENS[screen])
    wait_until(lambda: window.run("return [innerWidth, innerHeight]") == list(SCREENS[screen]))
    window.run("await new Promise(requestAnimationFrame)")  # by which the page has heard of it


def test_thirty_differences_and_the_buttons_are_in_one_view(window, tmp_path, monkeypatch):
    columns = [f"payments in {year}" for year in range(1991, 2021)]
    rows = {who: [f"{n + 1}{place:02}00" for place in range(30)] for n, who in enumerate("abcd")}
    study = Study.create(tmp_path / "a.study", People(columns, rows))
    reword(study, TASK, {}, {})
    server = make_server("127.0.0.1", 0, create_app(study, "rater-1"), threaded=True)
    Thread(target=server.serve_forever).start()
    try:
        for shape, pairs in SHAPES.items():
            prompt = Prompt("token", tuple(map(tuple, pairs)), tuple(columns))
            monkeypatch.setattr(study, "prompt", lambda by, prompt=prompt: prompt)
            window.visit(f"http://127.0.0.1:{server.port}/")
            window.click("#start")
            for screen in SCREENS:
                show_on(window, screen)
                (tmp_path / f"{shape}-{screen}.png").write_bytes(window.screenshot())
                seen, hidden = window.run(OUT_OF_VIEW)
                assert seen > 30 * (1 + len(set("".join(pairs))))
                assert not hidden, (shape, screen)
                assert window.run("return document.documentElement.scrollWidth <= innerWidth")
            assert not faults(window), shape
    finally:
        server.shutdown()


def test_an_invited_expert_answers_through_the_proxy(window, tmp_path):
    study = Study.create(tmp_path / "a.study", generated(), budget=120)
    reword(study, TASK, {}, {"age": "years"})

    def replies():
        return [answer.reply for answer, undo in study.history() if undo is None]

    def after(action, *arguments):
        """Act, and wait until the page has put up the server's reply."""
        window.run("document.querySelector('main').id = 'before'")
        action(*arguments)
        window.await_element("main:not(#before)")

    def is_accessible():
        for screen in SCREENS:
            show_on(window, screen)
            assert not faults(window), screen
        return True

    with proxying(tmp_path) as proxy:
        secret = invite(study, "rater-1", proxy.origin)
        with proxy.serving(study):
            window.visit(link_to(proxy.origin, secret))
            window.await_element("#introduction[open]")
            assert secret not in window.run(
                "return [location, document.referrer, document.cookie]+''"
            )
            assert TASK in text_of(window, "#introduction")
            assert is_accessible()
            window.type("s")  # while the introduction hides the question
            window.click("#start")
            window.await_element("#distance:focus")
            window.type("about 0.5")
            window.press("Enter")
            assert window.run("return document.querySelector('#distance').value") == "about 0.5"
            assert is_accessible()
            window.press("Escape")
            after(window.type, "s")
            assert replies() == ["skip"]
            after(window.click, "[action='/undo'] button")
            window.click("#anchors [value='0.25']")
            after(window.press, "Enter")
            assert replies() == [0.25]

            while not is_comparison(prompt := study.prompt(by="rater-1")):
                study.submit(prompt.token, true_reply(prompt), "rater-1")
            window.visit(proxy.origin)
            assert is_accessible()

        # The proxy now answers with an empty page. The answer was stored, as if just too late.
        assert study.submit(prompt.token, "first", "rater-1")
        stored = replies()
        window.press("ArrowLeft")
        window.await_element("#problem:not(:empty)")
        assert "may or may not be saved" in text_of(window, "#problem")
        assert not text_of(window, "#news")
        with proxy.serving(study):
            after(window.press, "ArrowLeft")
            assert "already saved" in text_of(window, "#news")
            assert not text_of(window, "#problem")
            revoke(study, "rater-1")
            after(window.click, "[value=skip]")
            assert "no longer works" in text_of(window, "#problem")
            assert not faults(window)
        assert replies() == stored
    assert "/join" in proxy.log.read_text()
    assert secret not in proxy.log.read_text()
