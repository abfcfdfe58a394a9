"""`submetric study`: new, simulate, ask, status, extend and export, as a user runs them."""

import csv
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from test_study import IDS, MATRIX, PEOPLE, answer, contrary, reach, truthful
from typer.testing import CliRunner

from submetric.study import People, Study, StudyError, exporting, simulating
from submetric_app.cli.app import app

SIMULATE = "simulate a.study --metric matrix.csv --budget"


def run(line, *more, status=0, **options):
    result = CliRunner().invoke(app, ["study", *line.split(), *more], **options)
    assert result.exit_code == status, (result.output, result.exception)
    return result


def printed(line, **options):
    return " ".join(run(line, **options).stdout.split())


def refusal(line):
    result = run(line, status=2)
    assert not result.stdout
    return result.stderr


def exported():
    run("export a.study --json bounds.json")
    return json.loads(Path("bounds.json").read_text())


def save_matrix(values=MATRIX, names=IDS):
    """In another order than the study's, and the columns in a third."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(values, names, names)
    table.iloc[rng.permutation(len(names)), rng.permutation(len(names))].to_csv("matrix.csv")


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    people = pd.DataFrame(PEOPLE.rows, PEOPLE.columns).T.assign(salary="a secret")
    people.to_csv("people.csv", index_label="Id")
    save_matrix()
    run("new a.study --people people.csv --id id --hide salary --sensitive Sex --budget 400")
    return Study.open("a.study")


def test_new_keeps_only_what_the_expert_sees(study):
    assert (study.people.ids, study.people.columns) == (tuple(IDS), ("age", "sex"))
    assert b"a secret" not in study.path.read_bytes()
    assert "24 people, up to 720 questions" in printed("new b.study --people people.csv --id ID")


def test_a_small_budget_is_remarked_on():
    for line in ("new b.study --people people.csv --id id --budget", SIMULATE):
        result = run(f"{line} 1")
        assert "small for 24 people" in result.stderr
        assert re.search(r"1 question\.|1 simulated answer,", result.stdout)
    assert "small" not in run(f"{SIMULATE} 120").stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("new a.study --people people.csv --id id", "never replaces a file"),
        ("new people.csv --people people.csv --id id", "never replaces a file"),
        ("new b.study --people people.csv --id age --budget 0", "budget must be"),
        ("new b.study --people people.csv --id sex", "'F' is in rows 2, 4"),
        ("new b.study --people absent.csv --id id", "cannot read 'absent.csv'"),
        *((f"{name} b.study", "there is no study") for name in ("ask", "status")),
        ("status people.csv", "is not a study"),
        (f"{SIMULATE} 0", "budget must be"),
        (f"{SIMULATE} 50 --flip 5", "flip is a share"),
        (f"{SIMULATE} 50 --noise nan", "noise is a standard deviation"),
        (f"{SIMULATE} 50 --noise 1e-5", "noise must be 0, or at least"),
        ("simulate a.study --metric people.csv --budget 50", "'people.csv': "),
        ("extend a.study --budget 100", "already 400"),
        ("export a.study", "give --json"),
        ("export a.study --json out --answers ./out", "the same file"),
        ("export a.study --json absent/out.json", "there is no folder"),
        ("export a.study --answers new.csv --json a.study", "would overwrite a.study"),
        ("export a.study --answers a.study-journal", "would overwrite a.study"),
        ("export a.study --answers people.csv", "not an earlier export"),
        ("export a.study --json matrix.csv", "not an earlier export"),
        *(
            (f"audit a.study --scores matrix.csv --column x {option} people.csv", "not an earlier")
            for option in ("--json", "--html")
        ),
    ],
)
def test_bad_usage_names_its_cause_and_changes_no_file(tmp_path, line, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert message in refusal(line)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_export_overwrites_no_study_under_any_name():
    Path("link.json").symlink_to("a.study")
    Study.create("other.json", PEOPLE)
    for name in ("link.json", "other.json"):
        assert "would overwrite" in refusal(f"export a.study --json {name}")


def test_exact_bounds_hold_the_distances_in_the_matrix_s_own_units():
    assert MATRIX.max() < 0.75
    assert "for 276 of 276 pairs" in printed(f"{SIMULATE} 300")
    found = exported()
    assert (found["format"], found["ids"], found["simulated"], found["scale"]) == (1, IDS, True, 1)
    lower, upper = np.array(found["lower"]), np.array(found["upper"])
    assert (lower <= MATRIX).all()
    assert (upper >= MATRIX).all()
    assert lower.sum() > MATRIX.sum() / 2


def test_a_matrix_in_larger_units_is_scaled_and_may_hold_strangers():
    values = np.pad(MATRIX * 64, (0, 1), constant_values=128)
    values[-1, -1] = 0
    save_matrix(values, [*IDS, "stranger"])
    result = run(f"{SIMULATE} 100")
    assert "for 276 of 276 pairs" in result.stdout
    said = result.stderr
    assert "divided by the largest, 128" in said
    assert "24 of the 25 people" in said
    found = exported()
    assert "a matrix divided by 128" in found["assumption"]
    assert (np.array(found["lower"]) * found["scale"] <= MATRIX * 64).all()
    assert (np.array(found["upper"]) * found["scale"] >= MATRIX * 64).all()


@pytest.mark.parametrize("ids", [["0", "1", "2"], ["1.0", "1", "01"], ["NA", "null", "É"]])
def test_a_matrix_s_names_match_as_text(ids):
    study = Study.create("b.study", People(["x"], dict.fromkeys(ids, "1")))
    values = np.array([[0, 0.25, 0.5], [0.25, 0, 0.75], [0.5, 0.75, 0]])
    save_matrix(values, ids)
    run("simulate b.study --metric matrix.csv --budget 100")
    marks = [stored for stored, _ in study.history() if len(stored.pairs) == 1]
    assert marks
    assert all(mark.reply == values[tuple(map(ids.index, mark.ids))] for mark in marks)


def test_people_who_are_all_alike_can_be_simulated():
    save_matrix(MATRIX * 0)
    assert "for 276 of 276 pairs" in printed(f"{SIMULATE} 200")
    assert np.max(exported()["lower"]) == 0


def test_ids_that_the_matrix_lacks_are_named():
    save_matrix(names=["8", *IDS[1:4], "Zoe", *IDS[5:]])
    assert "lacks 2 of the study's 24 ids: '007', 'Zoë'" in refusal(f"{SIMULATE} 50")


def test_a_matrix_with_no_names_is_used_only_if_both_readings_agree():
    np.savetxt("bare.csv", MATRIX[:3, :3], delimiter=",")
    for ids in ("123", "312"):
        Study.create(ids, People(["x"], dict.fromkeys(ids, "1")))
    assert "for 3 of 3 pairs" in printed("simulate 123 --metric bare.csv --budget 50")
    assert "does not say whose" in refusal("simulate 312 --metric bare.csv --budget 50")


def test_rounding_passes_for_no_contradiction_and_is_named_in_an_audit():
    places = np.random.default_rng(0).random(len(IDS))
    save_matrix(np.abs(places[:, None] - places))
    run(f"{SIMULATE} 400")
    found = exported()
    assert (np.array(found["lower"]) <= found["upper"]).all()
    scores = pd.DataFrame({"exact": places, "rounded": places.round(4), "unfair": places**4}, IDS)
    scores.to_csv("scores.csv", index_label="id")
    for column, status in (("exact", 0), ("rounded", 1), ("unfair", 1)):
        said = printed(
            f"audit a.study --scores scores.csv --no-html --column {column}", status=status
        )
        assert ("--tolerance" in said) == (column == "rounded")


def test_a_matrix_that_breaks_triangles_is_remarked_on():
    save_matrix(MATRIX**3)
    result, found = run(f"{SIMULATE} 300"), exported()
    assert "breaks the triangle inequality" in result.stderr
    lower, upper, true = (
        np.array(table)[np.triu_indices(len(IDS), 1)]
        for table in (found["lower"], found["upper"], MATRIX**3)
    )
    held = ((lower <= true + 1e-9) & (true <= upper + 1e-9)).sum()
    width = np.maximum(upper - lower, 0).mean()
    assert f"for {held} of 276 pairs, and are {width:.2f} apart" in result.stdout


def test_simulate_resumes_and_is_not_capped_by_the_study_s_budget(monkeypatch):
    monkeypatch.setattr(simulating, "_BATCH", 16)
    study = Study.create("b.study", PEOPLE, budget=5)
    line = "simulate b.study --metric matrix.csv --budget"
    assert "holds 10 simulated answers, 10 of them new" in printed(f"{line} 10")
    first = study.history()
    assert "holds 70 simulated answers, 60 of them new" in printed(f"{line} 70 --seed 4")
    assert "already holds more" in run(f"{line} 30").stderr
    assert (study.history()[:10], len(study.history())) == (first, 70)


def test_other_settings_start_another_run_and_say_so(study):
    run(f"{SIMULATE} 40")
    assert "last simulation, of 40 answers" in run(f"{SIMULATE} 200 --flip 0.3").stderr
    assert len(study.ruler().answers) == 200
    assert study.answer_at(0).number == 41
    status = printed("status a.study")
    assert "Set aside 40 simulated" in status
    assert "share of 0.3 of comparisons reversed" in status
    run("new b.study --people people.csv --id id")
    run("simulate b.study --metric matrix.csv --budget 200 --flip 0.3")
    assert Study.open("b.study").ruler().answers == study.ruler().answers


def test_a_person_s_answer_sets_the_simulated_ones_aside(study):
    run(f"{SIMULATE} 100")
    assert "100 simulated answers will stay" in run("ask a.study", input="s\n").stderr
    found = exported()
    assert (found["simulated"], found["answers"], np.max(found["lower"])) == (False, 1, 0)
    assert "Set aside 100 simulated" in printed("status a.study")
    assert "make another" in refusal(f"{SIMULATE} 200")
    assert len(study.history()) == 101


def test_a_person_who_answers_during_a_simulation_stops_it(study, monkeypatch):
    monkeypatch.setattr(simulating, "_BATCH", 10)
    with pytest.raises(StudyError, match="a person's answers"):
        study.simulate(MATRIX, 50, on_batch=lambda _: answer(Study.open(study.path), 1))
    assert (study.status().set_aside, len(study.ruler().answers)) == (10, 1)


@pytest.mark.parametrize(
    ("pairs", "typed", "reply"),
    [
        (1, "\nfar\n2\nnan\nt\n0_1\n0,25\n", 0.25),
        (1, "1", 1),
        (1, "S\r\n", "skip"),
        (2, "0.5\n3\n1\n", "first"),
        (2, "2\nq\n1\n", "second"),
        (2, "1\nundo\n t \n", "too-close"),
        (2, b"\xff\nsecond\n", "second"),
    ],
)
def test_ask_reads_piped_lines_and_asks_again_after_nonsense(study, pairs, typed, reply):
    prompt, before = reach(study, pairs), study.progress().answered
    shown = printed("ask a.study --by tester", input=typed)
    last, _ = study.history()[-1]
    assert (last.pairs, last.reply, last.by) == (prompt.pairs, reply, "tester")
    assert f"Answers saved: {before + (reply != 'skip')}." in shown
    assert ("nothing in common" if pairs == 1 else "too close to call") in shown
    assert all(study.people.cells(person)["age"] in shown for person in last.ids)


def test_ask_ends_with_the_budget_and_extend_gives_more():
    run("new b.study --people people.csv --id id --budget 2")
    assert "saved: 2. No question is left" in printed("ask b.study", input="1\n" * 3)
    assert "`submetric study extend`" in printed("status b.study")
    run("extend b.study --budget 40")
    assert "saved: 2. Skipped: 1." in printed("ask b.study", input="s\n")


def test_a_larger_budget_is_not_advised_when_it_would_not_help():
    Study.create("b.study", People(["x"], {"a": "1", "b": "2"}))
    said = [printed("ask b.study", input="0.5\n" * 50), printed("status b.study")]
    for text in (*said, printed("extend b.study --budget 500")):
        assert "nothing more to ask" in text
        assert "extend" not in text


def test_status_shows_a_contradiction_with_its_answers(study):
    assert "too few repeats to tell whether hiding sex" in printed("status a.study")
    seen = set()

    def fickle(prompt):
        topic = frozenset(map(frozenset, prompt.pairs))
        reply = contrary(prompt) if topic in seen else truthful(prompt)
        seen.add(topic)
        return reply

    answer(study, 150, fickle)
    status, worst = printed("status a.study"), study.ruler().contradictions()
    assert re.search(r"Answers 150 by tester .* Consistency 0 of \d+ repeats agree", status)
    assert f"Contradictions {len(worst)}" in status
    for stored in map(study.answer_at, max(worst, key=lambda one: one.size).answers[:2]):
        assert f"answer {stored.number}, by tester: {stored.sentence()}" in status


def test_text_stays_inert_in_the_terminal():
    nasty = "[bold]:smile:[/] \x1b[2J\x1b]0;x\x07\x9b\u202e\r\n."
    rows = [["id", nasty, "x"], *([f"{nasty}{n}", nasty, n] for n in range(8))]
    with open("nasty.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    save_matrix(MATRIX[:8, :8] ** 3, [row[0] for row in rows[1:]])
    results = [
        run("new b.study --people nasty.csv --id id --sensitive", nasty),
        run("new c.study --people nasty.csv --id absent", status=2),
        run("simulate b.study --metric matrix.csv --budget 200 --flip 0.4"),
        run("status b.study"),
        run("ask b.study --by", nasty, input=f"{nasty}\ns\n", color=True),
        run("status b.study", color=True),
    ]
    for result in results:
        assert all(c.isprintable() or c == "\n" for c in result.output)
    for result in (results[0], *results[3:]):
        assert "[bold]:smile:[/]" in result.stdout


def test_a_console_that_lacks_a_letter_shows_an_escape():
    Study.create("b.study", People(["город"], {"a": ["Киев"], "b": ["Рига"]}))
    assert r"\u0433" in CliRunner("cp1252").invoke(app, ["study", "ask", "b.study"]).stdout


def test_the_csv_holds_every_answer_and_no_formula():
    ids = ["=1+1", "@SUM(A1)", "-2", "+x;=1", "'q", "007"]
    study = Study.create("b.study", People(["x"], dict.fromkeys(ids, "1")))
    answer(study, 8, lambda prompt: 0.5 if len(prompt.pairs) == 1 else "first", by="=cmd")
    study.undo(study.progress().token, "\t=cmd")
    for _ in range(2):  # the second replaces the first
        run("export b.study --answers answers.csv")
    with open("answers.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert not any(cell.startswith(tuple("=+-@\t")) for row in rows for cell in row.values())
    assert [row["withdrawn_by"] for row in rows] == [""] * 7 + ["'\t=cmd"]
    for row, (stored, _) in zip(rows, study.history(), strict=True):
        people = (row[name] for name in ("first_a", "first_b", "second_a", "second_b"))
        assert tuple(u.removeprefix("'") for u in people if u) == sum(stored.pairs, ())
        assert (row["time"], row["by"], row["reply"]) == (stored.time, "'=cmd", str(stored.reply))


def test_the_json_is_written_a_few_rows_at_a_time(study, monkeypatch):
    run(f"{SIMULATE} 100")
    monkeypatch.setattr(exporting, "_BLOCK", 5 * len(IDS))
    found, (lower, upper, _) = exported(), study.ruler().bounds().matrices()
    assert (found["lower"], found["upper"]) == (lower.tolist(), upper.tolist())
    assert max(len(block.lower) for _, block in exporting.blocks(study.ruler().bounds())) == 5


def test_an_export_that_fails_leaves_the_earlier_one(tmp_path, monkeypatch):
    def fill_the_disk(_):
        raise OSError(28, "No space left on device")

    before, names = exported(), sorted(tmp_path.iterdir())
    monkeypatch.setattr(exporting, "blocks", fill_the_disk)
    assert "No space left" in refusal("export a.study --json bounds.json")
    assert json.loads(Path("bounds.json").read_text()) == before
    assert sorted(tmp_path.iterdir()) == names
