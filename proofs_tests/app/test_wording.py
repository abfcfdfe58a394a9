"""What an expert is told, on the page and in a terminal, and what they are not."""

import re
from html import unescape

import pytest
from bs4 import BeautifulSoup
from test_invitations import run
from test_page import generated, send, token_on, true_reply

from submetric.study import People, Prompt, Study
from submetric.study.wording import Wording, wording_of
from submetric_app.page.app import create_app
from submetric_app.page.introduction import LESSON
from submetric_app.page.lineup import line_up


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = {f"id-{n:02}": [str(n), str(n % 3), "x"] for n in range(8)}
    return Study.create("a.study", People(["Net pay", "a", "a=b"], rows))


def asked(typed=""):
    return " ".join(run("ask a.study --by ana", input=typed).stdout.split())


def test_the_task_labels_and_units_reach_the_page_and_the_terminal_as_text(study):
    client = create_app(study, "ana").test_client()  # it is running before they are set
    task, heading = "Who gets <b>a loan</b>? [bold] {{ 7 * 7 }}", "<i>Pay (EUR = €)"
    run(f"describe a.study --task '{task}' --label 'net  PAY=<i>Pay' --unit 'Net pay=EUR = €'")
    page = BeautifulSoup(client.get("/").text, "html.parser")
    assert page.select_one("summary bdi").text == task
    assert [name.text for name in page.select("tbody th")] == [heading, "a", "a=b"]
    assert f"Task: {task}" in asked()
    assert heading in asked()


def test_the_introduction_comes_before_an_expert_s_own_first_answer(study):
    def is_introduced(name):
        page = create_app(study, name).test_client().get("/").text
        assert LESSON in unescape(page)
        return 'id="introduction" open' in page

    assert is_introduced("ana")
    assert LESSON in asked("0.5\n")
    assert LESSON not in asked()
    assert (is_introduced("ana"), is_introduced("ben")) == (False, True)


def test_a_change_keeps_the_rest_and_an_empty_text_takes_away(study):
    run("describe a.study --task Loans --label a=b=Both --label a=One --unit a=kg")
    asked("0.5\n")
    assert "under other words" in run("describe a.study --label a=").stderr
    assert wording_of(study) == Wording("Loans", {"a=b": "Both"}, {"a": "kg"})
    assert re.search(r"Task: Loans\n(.*\n)*a +a \(kg\)\na=b +Both", run("describe a.study").stdout)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--label Pay", "COLUMN=TEXT"),
        ("--unit pay=EUR", "no column 'pay'"),
        ("--label a=One --label A=Two", "given twice"),
        ("--label 'a=Net pay'", "2 columns would be shown as 'Net pay'"),
        (f"--task {'x' * 2_001}", "at most 2,000"),
        (f"--unit a={'x' * 41}", "at most 40"),
        ("--task \udcff", "not valid Unicode"),
    ],
    ids=range(7),
)
def test_bad_wording_is_refused_and_changes_nothing(study, options, cause):
    before = study.path.read_bytes()
    assert cause in run(f"describe a.study {options}", status=2).stderr
    assert study.path.read_bytes() == before


@pytest.mark.parametrize(("width", "folded"), [(8, 0), (9, 7)])
def test_of_many_columns_those_with_no_difference_are_folded_away(width, folded):
    same = ["x"] * (width - 2)
    rows = {"a": ["1", *same, "1"], "b": ["2", *same, "1"], "c": ["2", *same, "2"]}
    people = People([f"c{n}" for n in range(width)], rows)
    lineup = line_up(people, Prompt("", (("a", "b"), ("b", "c")), people.columns), Wording())
    assert (len(lineup.alike), len(lineup.rows)) == (folded, width - folded)
    assert not any(cell.differs for row in lineup.alike.values() for cell in row)


def outline(page):
    """The markup, less the table's rows, the counts and the token."""
    page = re.sub(r"(?s)<tbody>.*?</tbody>|<progress.*?>|<b>[\d,]+</b>", "", page)
    return re.sub(r'(name="token" value=")[0-9a-f]{32}"', r"\1", page)


def test_the_columns_method_shows_no_resolved_share_nor_why_a_question_is_asked(study):
    assert "resolved" in asked()
    assert "resolved" in create_app(study, "ana").test_client().get("/").text
    study.path.unlink()
    study = Study.create("a.study", generated(40), budget=60, method="columns")
    assert "resolved" not in asked("0.5\n")
    client, outlines, purposes = create_app(study, "ana").test_client(), set(), set()

    def answer(count):
        for _ in range(count):
            page, prompt = client.get("/"), study.prompt()
            assert "resolved" not in page.text
            send(
                client,
                "/answer",
                token=token_on(page),
                reply=true_reply(prompt) if len(prompt.pairs) == 2 else 0.1,
            )
            if prompt.kind == "real":
                outlines.add(outline(page.text))
                purposes.add(study.history()[-1][0].purpose)

    answer(45)
    assert study.confirm({person: n % 2 for n, person in enumerate(study.people.ids)}, 3)
    answer(3)
    assert (len(purposes), len(outlines)) == (3, 1)
