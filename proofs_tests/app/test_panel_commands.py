"""`study import`, `set-aside` and `bring-back`, and what `status` and `audit` say of a panel."""

import json
from pathlib import Path

import pytest
from test_panel import PEOPLE, answer
from test_study_commands import printed, refusal, run

from submetric.study import People, Study
from submetric.study.panel_shares import PanelShares, Share
from submetric_app.reports.panel import PanelReport


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def imported(text, *options, status=0):
    study = Study.create("a.study", PEOPLE)
    Path("answers.csv").write_text(text)
    result = run("import a.study answers.csv", *options, status=status)
    return [(a.by, a.sentence()) for a, _ in study.history()], result


@pytest.mark.parametrize(
    "text",
    [
        "head,winner,loser\np1,p2,p3\n",
        "Triplets, May\n\nLoser;HEAD;left;Winner\n\nP3;p1;p3; p2\n",
        "anchor\tpositive\tnegative\np1\tp2\tp3\n",
    ],
)
def test_triplets_are_read_as_they_are_saved(text):
    assert imported(text)[0] == [("imported", "p1 and p2 are more alike than p1 and p3")]


@pytest.mark.parametrize(
    ("text", "options", "by"),
    [
        ("a,b,distance\np1,p2,0.25\n", ["--by", "kim"], "kim"),
        ("Rater;A;B;Rating\nlee;p1;p2;0,25\n", [], "lee"),
        ("left,right,similarity\np1,p2,4\n", ["--range", "5", "1"], "imported"),
    ],
)
def test_rated_pairs_are_read_as_they_are_saved(text, options, by):
    assert imported(text, *options)[0] == [(by, "p1 and p2 are 0.25 apart")]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x,y,z\np1,p2,p3\n", [], "row 1 names 'x', 'y', 'z'; name the columns head,winner"),
        ("head,winner\np1,p2\n", [], "name them head,winner,loser"),
        ("a,b,similarity\np1,p2,0.5\n", [], "give --range"),
        ("a,b,rating\np1,p2,1\np1,p3,7\np1,p4,4\n", [], "give --range"),
        ("a,b,rating\np1,p2,1\n", ["--range", "1", "1"], "two different numbers"),
        ("head,winner,loser\np1,p2,p3\n", ["--range", "1", "7"], "leave out --range"),
        ("a,b,distance\nx,y,0.5\n", [], "no row of 'answers.csv' can be used"),
    ],
)
def test_an_unclear_file_is_refused(text, options, message):
    stored, result = imported(text, *options, status=2)
    assert message in " ".join(result.stderr.split())
    assert not stored


def test_unusable_rows_are_named_and_a_second_import_adds_nothing():
    rows = ["p1,p2,0.5", "p1,x,0.5", "p1,p1,0", "p1,p3,", "p1,p4,1.5", "p1,p5,far", ",p2,1"]
    stored, result = imported("\n".join(["a,b,distance", *rows]))
    assert len(stored) == 1
    assert result.stderr.splitlines() == [
        "Not used, since 'x' is not in the study: row 3.",
        "Not used, since it pairs someone with themselves: row 4.",
        "Not used, since its distance is no number from 0 to 1: rows 5 to 7.",
        "Not used, since an id is missing: row 8.",
    ]
    again = "Imported 0 answers. Already in the study: 1. Rows that cannot be used: 6."
    assert printed("import a.study answers.csv") == again


def test_an_export_is_imported_whole_and_once():
    people = People(["age"], {person: ["1"] for person in ("=1+1", "'tis", "007", "-2", "NA")})
    study, twin = (Study.create(f"{n}.study", people, method="columns") for n in "ab")
    for number in range(12):
        prompt = study.prompt(by="@ann")
        reply = (
            number / 13 if prompt.kind == "real" else ("first", "too-close", "second")[number % 3]
        )
        study.submit(prompt.token, reply if number else "skip", "@ann")
    study.undo(study.progress(by="@ann").token, "@ann")
    run("export a.study --answers answers.csv")
    result = run("import b.study answers.csv")
    assert "it is a skip: row 2." in result.stderr
    assert "it was withdrawn: row 13." in result.stderr
    said = [[(a.by, a.pairs, a.reply) for a, _ in one.history()] for one in (study, twin)]
    assert said[1] == said[0][1:-1]
    assert printed("import a.study answers.csv").startswith("Imported 0 answers. Already in the s")


def test_an_import_names_the_rows_about_held_out_pairs():
    study = Study.create("a.study", PEOPLE, method="columns")
    answer(study, {"ann": 1}, 8)
    pair = next(a.ids for a, _ in study.history() if a.purpose == "held-out")
    Path("answers.csv").write_text("a,b,distance\n{1},{0},0.5\n".format(*pair))
    assert "holds out the pair: row 2." in run("import a.study answers.csv").stderr


@pytest.mark.parametrize("method", ["ruler", "columns"])
def test_status_and_the_audit_speak_of_each_expert(method):
    study = Study.create("a.study", PEOPLE, budget=60, method=method)
    answer(study, {"ann": 1, "<bob>": 0.5, "cy": 1}, 12)
    Path("s.csv").write_text("id,s\n" + "".join(f"p{n},{n % 2}\n" for n in range(12)))
    assert "is set aside." in printed("set-aside a.study cy --reason asleep")
    assert "has given no answer" in refusal("set-aside a.study nobody")

    status = printed("status a.study --json status.json")
    experts = json.loads(Path("status.json").read_text())["experts"]
    assert [(e["name"], e["answers"], e["set_aside"]) for e in experts] == [
        ("ann", 12, False),
        ("<bob>", 12, False),
        ("cy", 12, True),
    ]
    assert all(0 < expert["agreement"] <= 1 for expert in experts)
    assert "Where they differ most 1. ann" in status

    line = "audit a.study --scores s.csv --column s --max-unfair 0.3 --json a.json --html a.html"
    terminal = printed(line, status=3)
    found, page = json.loads(Path("a.json").read_text()), Path("a.html").read_text()
    assert [(one["name"], one["verdict"]) for one in found["experts"]] == [
        ("ann", "inconclusive"),
        ("<bob>", "inconclusive"),
    ]
    assert found["strictest"]["verdict"] == "inconclusive"
    assert [(one["name"], one["reason"]) for one in found["set_aside"]] == [("cy", "asleep")]
    for text in (terminal, page):
        assert "The strictest standard" in text
        assert "a panel of 2 experts" in text
        assert "The study keeps their 12 answers, and uses none." in text
    assert "<bob>" not in page
    assert printed("bring-back a.study cy") == "'cy' is back in the panel."


def test_a_name_is_one_expert_however_its_accents_are_stored():
    imported("a,b,distance\np1,p2,0.25\n", "--by", "Zoe\u0308")
    assert "Already in the study: 1." in printed("import a.study answers.csv --by Zo\xeb")
    run("set-aside a.study Zoe\u0308")
    Path("answers.csv").write_text("a,b,distance\np1,p3,0.25\n")
    assert "is set aside: row 2." in run("import a.study answers.csv --by Zo\xeb").stderr


def test_extend_says_when_the_new_answers_would_not_count():
    answer(Study.create("a.study", PEOPLE, budget=20, method="columns"), {"ann": 1}, 5)
    assert "first 20 answers. It counts more at 40." in run("extend a.study --budget 30").stderr
    assert not run("extend a.study --budget 40").stderr


@pytest.mark.parametrize(("may_pass", "verdict"), [(True, "pass"), (False, "inconclusive")])
def test_new_people_bar_a_pass_by_every_standard(may_pass, verdict):
    share, status = Share(0, 0, 0.1), Study.create("a.study", PEOPLE).status()
    shares = PanelShares({"ann": share}, share)
    found = PanelReport(status, shares, 0.2, False, may_pass=may_pass).as_json()
    assert found["experts"][0]["verdict"] == found["strictest"]["verdict"] == verdict


def test_confirming_questions_name_their_experts_and_do_not_wait_for_those_set_aside():
    study = Study.create("a.study", PEOPLE, budget=40, method="columns")
    answer(study, {"ann": 1, "bob": 1}, 20)
    scores = {f"p{n}": n % 2 for n in range(12)}
    Path("s.csv").write_text("id,s\n" + "".join(f"{u},{s}\n" for u, s in scores.items()))
    line = "confirm a.study --scores s.csv --column s --lipschitz 0.5 --budget 8"
    said = printed(line)
    assert "only to 'ann', 'bob'" in said
    assert "with --margin 0 --lipschitz 0.5." in said

    answer(study, {"ann": 1}, 3)
    audit = line.replace("confirm", "audit").replace("--budget 8", "--no-html")
    assert "leaves out the latest 1 confirming answer." in printed(audit)
    assert "by the strictest standard" in study.audit(scores, lipschitz=0.5)._repr_html_()

    for name in ("ann", "bob"):
        study.set_aside(name)
    answer(study, {"cy": 1})
    assert "nobody else can answer them" in refusal(line)
    assert study.audit(scores, lipschitz=0.5).confirming.waiting == 0
