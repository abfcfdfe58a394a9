"""The commands of a study of the columns method, as a user runs them."""

import json
import shlex
import shutil
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from submetric.study import People, Study, columns_method
from submetric_app.cli.app import app
from submetric_app.reading import people as reading_people

SIZE = 150
SIMULATE = "simulate s.study --weights income=2,debt=1"


def table(size, seed, first=0, richer=0):
    rng = np.random.default_rng(seed)
    cells = {
        "income": rng.integers(100, size=size) + richer,
        "debt": np.where(np.arange(size) % 17, rng.random(size).round(2), np.nan),
        "<b>$town$": rng.choice(["north", "south"], size),
    }
    return pd.DataFrame(cells, pd.Index([f"p{first + n}" for n in range(size)], name="id"))


def run(line, status=0):
    result = CliRunner().invoke(app, ["study", *shlex.split(line)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return " ".join(result.output.split())


def audit(options, status, study="s.study"):
    html = "" if "--html" in options else "--no-html"
    said = run(f"audit {study} --scores scores.csv --json out.json {html} {options}", status)
    return said, json.loads(Path("out.json").read_text())


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("columns"))
        old, new = table(SIZE, 0), table(200, 1, SIZE, richer=60)
        old.to_csv("people.csv")
        new.to_csv("new.csv")
        both = pd.concat([old, new])
        unfair = 0.1 + 0.8 * (both["<b>$town$"] == "north")
        pd.DataFrame({"fair": both.income / 1000, "unfair": unfair}).to_csv("scores.csv")
        new_study = "--people people.csv --id id --method columns --sensitive '<b>$town$'"
        run(f"new s.study {new_study} --budget 200")
        run(f"new empty.study {new_study}")
        run(SIMULATE)
    return folder


@pytest.fixture(autouse=True)
def _folder(prepared, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(prepared, tmp_path / "here"))


def test_an_unfair_model_fails_with_its_evidence_and_its_record():
    subject = "--scores scores.csv --column unfair --margin 0.05"
    assert "Queued 40 questions" in run(f"confirm s.study {subject} --budget 40")
    assert "240 simulated answers, 40 of them new" in run(SIMULATE)
    said, found = audit("--column unfair --margin 0.05 --max-unfair 0.02 --html out.html", 1)
    share = found["unfair_share"]
    assert 0.02 < share["low"] <= share["estimate"] <= share["high"]
    assert (found["verdict"], found["confirming"]["counted"]) == ("fail", 40)
    assert "Fail: the model treats too many similar people differently." in said

    assert all(case["answer"] for case in found["confirmed"])
    assert [case["answer"] for case in found["predicted"]] == [None] * 20
    assert (found["version"], found["margin"]) == (version("submetric"), 0.05)
    assert [(one["name"], one["answers"]) for one in found["answered_by"]] == [("simulation", 240)]
    page = Path("out.html").read_text(encoding="utf-8")
    for file in found["inputs"].values():
        assert file["sha256"] == sha256(Path(file["file"]).read_bytes()).hexdigest()
        assert file["sha256"] in page
    order = ["Fail: ", "The evidence", "What the verdicts assume", "own number makes", "only pred"]
    assert sorted(order, key=page.index) == order
    assert page.count("<img") == 3
    assert "<b>$town" not in page
    assert "40 confirming answers for other scores" in audit("--column unfair", 0)[0]


def test_a_fair_model_passes_but_not_for_people_who_differ():
    assert audit("--column fair --margin 0.05 --max-unfair 0.1", 0)[1]["verdict"] == "pass"
    said, found = audit("--column fair --margin 0.05 --max-unfair 0.1 --people new.csv", 3)
    assert "income" in found["newcomers"]["differences"]
    assert "What would settle it: The study's own people pass" in said


def test_without_answers_nothing_passes_and_without_a_limit_there_is_no_verdict():
    said, found = audit("--column fair --margin 1 --max-unfair 0.5 --html a.html", 3, "empty.study")
    assert "too few answers" in said
    assert "the 600 questions that are left" in found["remedy"]
    assert found["predicted"] == []
    said, found = audit("--column unfair", 0, "empty.study")
    assert found["verdict"] is None
    assert "gives no verdict" in said


def test_distances_keeps_the_rows_and_agrees_with_the_library():
    Path("pairs.csv").write_text(
        "My pairs\n\nA;B;note\np1;P2;=1+1\n\np1;p1;-2\np1;p200;\np2;p1;x\n"
    )
    said = run("distances s.study --pairs pairs.csv --people new.csv --csv out.csv")
    assert "differ from the study's in 'income'" in said
    found = pd.read_csv("out.csv", keep_default_na=False)
    assert list(found) == ["A", "B", "note", "estimate", "lower", "upper"]
    assert found.note.tolist() == ["'=1+1", "-2", "", "x"]
    numbers = found.iloc[:, 3:].to_numpy()
    expected = np.ravel(Study.open("s.study").distances([("p1", "p2")]))
    assert numbers[0] == pytest.approx(expected)
    assert numbers[3] == pytest.approx(expected)
    assert numbers[1].tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("pairs", "new", "words"),
    [
        ("a,b\np1,nobody", None, "'nobody' in row 2"),
        ("a,b\np1,\np2,p3", None, "an empty cell in row 2"),
        ("a,c\np1,p2", None, "no column 'b'"),
        (
            "a,b\np1,p2",
            "id,income\nq,3",
            "needs the study's columns, but there is no column 'debt'",
        ),
        ("a,b\np1,p2", "id,income,debt,<b>$town$\np1,-7,0,north", "an id of their own"),
    ],
)
def test_distances_names_what_it_cannot_use(pairs, new, words):
    Path("pairs.csv").write_text(pairs)
    Path("more.csv").write_text(new or Path("people.csv").read_text())
    assert words in run("distances s.study --pairs pairs.csv --people more.csv --csv out.csv", 2)
    assert not Path("out.csv").exists()


def test_distances_replaces_no_other_table():
    Path("pairs.csv").write_text("a,b\np1,p2\n")
    assert "not an earlier" in run("distances empty.study --pairs pairs.csv --csv people.csv", 2)
    for _ in range(2):
        run("distances empty.study --pairs pairs.csv --csv out.csv")
    assert pd.read_csv("out.csv").iloc[0, 3:].tolist() == [0, 1]


def test_status_plots_the_weights_and_warns_of_a_sensitive_one():
    assert "The sensitive column" not in run("status s.study --json out.json")
    assert list(json.loads(Path("out.json").read_text())["weights"])[:2] == ["income", "debt"]
    run("simulate s.study --weights income=1 --weights '<b>$town$=1'")
    said = run("status s.study")
    assert "The sensitive column '<b>$town$' carries about" in said
    assert "##########" in said


def test_export_of_a_large_study_points_to_distances(monkeypatch):
    monkeypatch.setattr(columns_method, "MOST_EXPORTED", SIZE - 1)
    assert "study distances" in run("export s.study --json out.json", 2)
    assert "200 answers" in run("export s.study --answers out.csv")


def test_the_ruler_advises_the_columns_method(monkeypatch):
    said = run("new r.study --people people.csv --id id --budget 600")
    assert "A study made with `--method columns` needs about 600" in said
    for command in ("confirm r.study", "audit r.study --people new.csv"):
        assert "--method columns" in run(f"{command} --scores scores.csv --column fair", 2)
    monkeypatch.setattr(reading_people, "MOST_PLACED", SIZE - 1)
    assert "or give --method columns" in run("new big.study --people people.csv --id id", 2)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simulate s.study --weights income", "such as income=3"),
        ("simulate s.study --weights income=much", "such as income=3"),
        ("simulate s.study --weights wage=1", "no column 'wage'"),
        ("simulate s.study --weights income=-1", "0 or more"),
        ("simulate s.study --weights income=1 --metric m.csv", "give one of them"),
        ("audit s.study --scores scores.csv --column fair --max-unfair 2", "0.02 for 2 %"),
        ("audit s.study --scores scores.csv --column fair --margin nan", "--margin must"),
        ("confirm s.study --scores scores.csv --column fair --budget 0", "budget"),
        ("confirm empty.study --scores scores.csv --column fair", "no answers yet"),
    ],
)
def test_bad_options_are_refused(line, words):
    assert words in run(line, 2)


def test_a_person_of_the_study_is_known_among_new_ones_whose_ids_were_saved_as_floats():
    Study.create("n.study", People(["age"], {"1": ["20"], "2": ["30"]}), method="columns")
    Path("more.csv").write_text("id,age\n2.0,30\n3.0,40\n")
    Path("pairs.csv").write_text("a,b\n2,3\n")
    said = run("distances n.study --pairs pairs.csv --people more.csv --csv out.csv")
    assert "1 of the people in 'more.csv' are in the study" in said


def test_an_import_says_that_it_ends_a_rehearsal():
    Path("rated.csv").write_text("a,b,distance\np1,p2,0.5\n")
    assert "200 simulated answers will stay in the file" in run("import s.study rated.csv")


def test_one_answer_is_no_sign_that_a_sensitive_column_carries_weight():
    Path("rated.csv").write_text("a,b,distance\np1,p2,0.5\n")
    run("import empty.study rated.csv")
    said = run("status empty.study")
    assert "(a guess, until 50 answers)" in said
    assert "carries about" not in said
