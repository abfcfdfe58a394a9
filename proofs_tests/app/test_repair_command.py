"""`study repair`, and several classes in an audit, as a user runs them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.optimize
from bs4 import BeautifulSoup
from scipy.spatial.distance import cdist
from test_columns_commands import run, table

from submetric.scores import all_gaps
from submetric.study import Judgement, People, Study, StudyError, columns_method, repairing
from submetric.study.audit import audit_scores

SIZE, FEW, TOWN = 60, 12, "<b>$town$"
OLD, NEW = table(SIZE, 0), table(40, 1, SIZE)
BOTH = pd.concat([OLD, NEW])
RISK = (BOTH.income / 200 + 0.45 * (BOTH[TOWN] == "north")).rename("Risk")
CLASSES = "--column low --column mid --column high"
REPAIR = "repair s.study --scores scores.csv --csv out.csv"
TRUTH = cdist(OLD[["income"]][:FEW], OLD[["income"]][:FEW]) / 100


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("repair"))
        OLD.to_csv("people.csv")
        OLD[:FEW].to_csv("few.csv")
        NEW.to_csv("new.csv")
        pd.DataFrame(TRUTH, OLD.index[:FEW], OLD.index[:FEW]).to_csv("truth.csv")
        scores = RISK.to_frame().assign(low=0.9 * (1 - RISK), mid=0.1, high=0.9 * RISK)
        scores["points"], scores["sex"] = 300 + 500 * RISK, np.resize(["F", "M"], len(RISK))
        scores["failed"] = np.where(RISK > 0.5, "Yes", "no")
        scores.loc["p3", "failed"] = ""
        scores["grade"] = np.where(RISK > 0.5, "HIGH", "low")
        scores.to_csv("scores.csv")
        columns = f"--people people.csv --id id --method columns --sensitive '{TOWN}'"
        run(f"new s.study {columns} --budget 200")
        run(f"new empty.study {columns}")
        run("simulate s.study --weights income=2,debt=1")
        run("new ruler.study --people few.csv --id id")
        run("simulate ruler.study --metric truth.csv --budget 300")
    return folder, {}


@pytest.fixture(autouse=True)
def folder(prepared, tmp_path, monkeypatch):
    """The same answers are fitted only once."""
    folder, fits = prepared
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    learn = columns_method.fit_columns

    def once(people, answers):
        if (key := (*people.columns, *answers)) not in fits:
            fits[key] = learn(people, answers)
        return fits[key]

    monkeypatch.setattr(columns_method.ColumnsMethod.__init__, "__defaults__", (once,))


def written():
    return pd.read_csv("out.csv", index_col="id")


def limits():
    study = Study.open("s.study")
    old = study.people.table(range(SIZE))
    return study.metric().pairwise(pd.concat([old, NEW.astype(str)]))


def test_a_repair_keeps_to_the_learned_distance_and_reports_its_cost():
    said = run(f"{REPAIR} --column risk --people new.csv --outcomes failed")
    found = written()
    assert (list(found), list(found.index)) == (["Risk"], list(BOTH.index))
    assert (all_gaps(found.Risk.to_numpy(), found.Risk.to_numpy()) <= limits() + 1e-9).all()
    assert found.Risk.corr(BOTH.income) > 0.8
    assert "leaves out the 1 who have no outcome" in said

    page = BeautifulSoup(Path("s-repair.html").read_text(), "html.parser")
    rows = {row.th.text: [cell.text for cell in row("td")] for row in page("tr")}
    is_north, failed = BOTH[TOWN] == "north", (RISK > 0.5).drop("p3")
    skill = 1 - ((found.Risk - failed) ** 2).mean() / failed.var(ddof=0)
    assert rows["Brier skill"][1] == f"{skill:.3f}"
    assert rows["north"][1:3] == [f"{s[is_north].mean():.3f}" for s in (RISK, found.Risk)]
    assert page.select(".movers th[scope=row]")[0].text == (RISK - found.Risk).abs().idxmax()
    assert TOWN in rows
    assert len(page("img")) == 2

    said = run("audit s.study --scores out.csv --column risk --no-html")
    assert "only the range is evidence" in said


@pytest.mark.parametrize("columns", [["Risk"], ["low", "mid", "high"]])
def test_a_margin_is_spent_on_keeping_the_models_own_scores(columns):
    model = pd.read_csv("scores.csv", index_col="id")[columns].squeeze()
    scores, study = dict(zip(model.index, model.to_numpy(), strict=True)), Study.open("s.study")
    strict, loose, whole = (study.repair(scores, margin=margin) for margin in (0, 0.1, 1))
    assert (all_gaps(loose.after, loose.after) <= limits()[:SIZE, :SIZE] + 0.1 + 1e-9).all()
    assert loose.moves.mean() < strict.moves.mean() - 0.03
    assert whole.moves.max() < 1e-12


def test_results_show_themselves_in_a_notebook_with_no_persons_data():
    study, ruler = Study.open("s.study"), Study.open("ruler.study")
    repair = study.repair(RISK, outcomes=RISK > 0.5)
    for result, plots, words in [
        (study, 1, TOWN),
        (ruler, 0, "simulated from a matrix"),
        (Study.open("empty.study"), 0, "no answers yet"),
        (study.audit(repair.scores), 2, "this is a rehearsal"),
        (audit_scores(ruler.ruler().bounds(), RISK), 1, "Audit of 66 pairs"),
        (repair, 2, "Brier skill"),
    ]:
        page = BeautifulSoup(result._repr_html_(), "html.parser")
        assert (len(page("img")), page("style")) == (plots, [])
        assert words in page.text
        assert "p1" not in page.text


def test_no_score_depends_on_who_else_is_new(monkeypatch):
    monkeypatch.setattr(repairing.anchors, "ANCHORS_FOR_ONE_SCORE", 25)
    run(f"{REPAIR} --column risk --people new.csv --no-html")
    with_all = written().Risk
    NEW[-3:].to_csv("new.csv")
    run(f"{REPAIR} --column risk --people new.csv --no-html")
    assert written().Risk.to_dict() == pytest.approx(with_all[written().index].to_dict(), abs=1e-12)


def test_a_fair_model_that_a_repair_moves_gets_a_warning(monkeypatch):
    run(f"{REPAIR} --column risk --no-html")
    monkeypatch.setattr(repairing.anchors, "ANCHORS_FOR_ONE_SCORE", 10)
    again = "repair s.study --scores out.csv --column risk --csv 2.csv --no-html"
    assert "The model was already fair" in run(again)


def test_held_out_and_confirming_answers_have_no_part_in_it():
    before = Study.open("s.study").repair(RISK).scores
    run("confirm s.study --scores scores.csv --column risk --budget 10")
    run("simulate s.study --weights income=2,debt=1")
    with closing(sqlite3.connect("s.study")) as database, database:
        which = "purpose IN ('held-out', 'confirming')"
        assert database.execute(f"UPDATE answers SET reply = 0.0 WHERE {which}").rowcount > 60
    assert Study.open("s.study").repair(RISK).scores == before


def test_scores_keep_their_own_scale_and_a_fair_model_is_unchanged():
    run(f"{REPAIR} --column points --score-range 300 800 --no-html")
    expected = Study.open("s.study").repair(RISK).after
    assert written().points.to_numpy() == pytest.approx(300 + 500 * expected, abs=1e-3)
    again = "repair s.study --scores out.csv --column points --score-range 300 800 --csv 2.csv"
    assert "Nothing to repair" in run(f"{again} --no-html")


def test_several_classes_are_audited_and_repaired_by_total_variation():
    audit = "audit s.study --scores scores.csv --no-html --json out.json"
    run(f"{audit} {CLASSES}")
    worst = json.loads(Path("out.json").read_text())["confirmed"][0]
    assert worst["gap"] == pytest.approx(0.9 * abs(RISK[worst["a"]] - RISK[worst["b"]]))
    said = run(f"{REPAIR} {CLASSES} --people new.csv --outcomes grade --groups SEX --html r.html")
    found = written().to_numpy()
    assert found.sum(axis=1) == pytest.approx(1)
    assert (all_gaps(found, found) <= limits() + 1e-9).all()
    assert "25.0 % of the way to the mean" in said
    assert "By &#39;sex&#39;" in Path("r.html").read_text()


@pytest.mark.parametrize("columns", ["--column risk", CLASSES])
def test_under_the_ruler_a_repair_is_fair_up_to_what_it_states(columns):
    run(f"audit ruler.study --scores scores.csv {columns} --no-html", 1)
    said = run(f"{REPAIR.replace('s.study', 'ruler.study')} {columns} --no-html")
    excess = float(said.split("allows by more than ")[1].split(". ")[0])
    found = written().to_numpy().squeeze()
    assert (all_gaps(found, found) - TRUTH).max() <= excess <= 0.05
    assert np.ptp(found, axis=0).max() > 0.2
    said = run(f"audit ruler.study --scores out.csv {columns} --margin {excess} --no-html")
    assert "no second check" in said


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("empty.study --column risk", "no answers"),
        ("ruler.study --column risk --people new.csv", "uses the ruler"),
        ("s.study --column low --column high", "must add up to 1"),
        ("s.study --column risk --outcomes grade", "must each be 1 or 0"),
        (f"s.study {CLASSES} --outcomes failed", "the name of a column of scores"),
        ("s.study --column risk --groups age", "no column 'age'"),
        ("s.study --column risk --lipschitz 0", "--lipschitz must be"),
        ("s.study --column risk --csv scores.csv", "would overwrite"),
        ("s.study --column risk --csv people.csv", "not an earlier export"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(line, message):
    output = "" if "--csv" in line else "--csv out.csv"
    assert message in run(f"repair --scores scores.csv {output} {line}", 2)
    assert not [*Path().glob("out.csv"), *Path().glob("*.html")]


def test_a_failure_of_the_solver_writes_nothing(monkeypatch):
    failure = scipy.optimize.OptimizeResult(status=4, message="numerical trouble")
    monkeypatch.setattr(scipy.optimize, "linprog", lambda *_, **__: failure)
    assert "numerical trouble" in run(f"{REPAIR} --column risk", 1)
    assert not [*Path().glob("out.csv"), *Path().glob("*.html")]


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        ({**RISK, "p5": [0.5, 0.5]}, {}, "score of 'p5' must be from 0 to 1"),
        ({**RISK, "p0": [0.5, 0.5]}, {}, "same two or more classes"),
        (dict.fromkeys(OLD.index, (1.5, -0.5)), {}, "must be from 0 to 1"),
        (RISK, {"outcomes": {"p0": 0, "p1": 2}}, "outcome of 'p1'"),
        (RISK, {"outcomes": {0: 0, 1: 1}}, "ids as text"),
        (RISK.to_numpy(), {}, "give the scores by id"),
        (RISK.to_frame(), {}, "not as DataFrame"),
        (RISK, {"outcomes": [0, 1]}, "give the outcomes by id"),
        (RISK, {"newcomers": NEW}, "as a People"),
    ],
)
def test_bad_arguments_in_python_are_named(scores, options, message):
    with pytest.raises(StudyError, match=message):
        Study.open("s.study").repair(scores, **options)


def test_a_table_that_only_starts_with_the_same_columns_is_not_replaced():
    shutil.copy("scores.csv", "out.csv")
    assert "not an earlier export" in run(f"{REPAIR} --column risk", 2)
    assert Path("out.csv").read_bytes() == Path("scores.csv").read_bytes()


def test_ids_that_a_spreadsheet_would_run_are_read_back():
    ids = ["=1+1", "+4917", "@kim", "'tis"]
    people = People(["age"], {person: [str(age)] for age, person in enumerate(ids)})
    Study.create("f.study", people, method="columns").import_answers(
        [Judgement("kim", [ids[:2]], 0.5)]
    )
    pd.Series([0, 1, 0, 1], pd.Index(ids, name="id"), name="a,b").to_csv("f.csv")
    for _ in range(2):
        run("repair f.study --scores f.csv --column a,b --csv out.csv --no-html")
    assert list(written().index) == [f"'{person}" for person in ids]
    run("audit f.study --scores out.csv --column a,b --no-html")

    Path("0.csv").write_text("a,b\n=1+1,'tis\n")
    for step in range(2):
        run(f"distances f.study --pairs {step}.csv --csv {step + 1}.csv")
    assert Path("1.csv").read_text() == Path("2.csv").read_text()


def test_a_repair_says_what_its_answers_lack():
    study = Study.open("empty.study")
    triplet = [("p1", "p2"), ("p1", "p3")]
    study.import_answers([Judgement("kim", triplet, "first"), Judgement("lee", triplet[:1], 0.5)])
    study.set_aside("lee", "asleep")
    NEW.assign(income=NEW.income + 200).to_csv("new.csv")
    said = run("repair empty.study --scores scores.csv --column risk --csv o.csv --people new.csv")
    page = BeautifulSoup(Path("empty-repair.html").read_text(), "html.parser").text
    for words in ("Only 0 of", "No answer is a number", "'asleep'", "the study's in 'income'"):
        assert words in said
        assert words in page
    assert "are set aside" in study.repair(RISK)._repr_html_()
