"""The built manual in Chromium, opened as files. `make test-docs` builds it and runs these."""

import code
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

SITE = Path(__file__).parents[2] / "build" / "manual"
SCREENS = {
    "desk": {"viewport": {"width": 1280, "height": 900}},
    "phone": {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True},
}


@pytest.fixture
def visit(browser):
    def open_page(name, screen="desk"):
        page = browser.new_page(**SCREENS[screen])
        page.goto(f"{SITE.as_uri()}/{name}")
        return page

    yield open_page
    for context in browser.contexts:
        context.close()


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("enlarged", [False, True])
def test_a_box_of_the_graph_opens_its_entry(visit, screen, enlarged):
    page = visit("claims/ilvento.html", screen)
    graph = page.locator(".graph svg")
    width = graph.bounding_box()["width"]
    page.get_by_label("Enlarge the graph").set_checked(enlarged)
    assert (graph.bounding_box()["width"] > width) == enlarged
    box = graph.get_by_text("Theorem 26", exact=True)
    box.tap() if screen == "phone" else box.click()
    expect(page.locator("article h1")).to_contain_text("Ilvento, Theorem 26")


@pytest.mark.parametrize(
    ("query", "entry"),
    [
        ("Theorem 14", "Ilvento, Theorem 14 (one representative)"),
        ("thm-14", "Ilvento, Theorem 14 (one representative)"),
        ("Theorem 4.2", "Tsepenekas and Brugere, Theorem 6 (accuracy of Simple-Alg)"),
        ("LinearVote", "Ilvento, Definition 10 (LinearVote)"),
        ("Chernoff", "Tsepenekas and Brugere, Remark 11 (any dilation factor)"),
    ],
)
def test_a_search_result_names_its_entry(visit, query, entry):
    page = visit(f"search.html?q={query}")
    expect(page.locator(".search-summary")).to_contain_text("Search finished", timeout=60_000)
    results = page.locator("ul.search li a")
    assert entry in results.all_inner_texts()[:3]
    results.get_by_text(entry, exact=True).first.click()
    expect(page.locator("article h1")).to_contain_text(entry)


#: Typesets the articles in this page, and gives the formulas that do not fit or cannot be read.
BAD_FORMULAS = """async (articles) => {
    await MathJax.startup.promise;
    document.querySelector("article").innerHTML = articles;
    await MathJax.typesetPromise();
    const sticksOut = (formula) => formula.getBoundingClientRect().right
        > formula.closest("p").getBoundingClientRect().right + 1;
    return [...document.querySelectorAll("mjx-math")]
        .filter((formula) => sticksOut(formula) || formula.querySelector("mjx-merror"))
        .map((formula) => formula.parentNode.textContent);
}"""


def test_no_formula_is_cut_off_on_a_phone(visit):
    """All the pages' text goes in one, since starting MathJax takes most of the time."""
    texts = (path.read_text(encoding="utf-8") for path in sorted(SITE.rglob("*.html")))
    articles = (re.search(r"(?s)<article.*?>(.*)</article>", text)[1] for text in texts)
    page = visit("errata.html", "phone")
    assert (
        page.evaluate(BAD_FORMULAS, "".join(a for a in articles if "math notranslate" in a)) == []
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator("mjx-math").count() > 2000


@pytest.mark.parametrize(
    ("badge", "meaning"),
    [(".badge.exhaustive", "a finite domain"), (".badge.changes-result", "has to change")],
)
def test_a_badge_links_to_its_meaning(visit, badge, meaning):
    page = visit("claims/ilvento.thm-2.html")
    assert page.locator(".badge").count() == page.locator("a .badge").count()
    page.locator(badge).first.click()
    expect(page.locator("dt:target + dd")).to_contain_text(meaning)


def test_the_tutorial_runs_as_its_copy_buttons_give_it(visit, capsys):
    page = visit("tutorial.html")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])

    def copied(language):
        for button in page.locator(f".highlight-{language} .copybtn").all():
            button.click()
            yield page.evaluate("navigator.clipboard.readText()")

    assert next(copied("console")).strip() == "submetric check lemma-1 alg-4"
    prompt = code.InteractiveConsole()
    for line in "\n".join(copied("python")).splitlines():
        prompt.push(line)
    output, errors = capsys.readouterr()
    assert errors == ""
    assert "55% of pairs keep half" in output
