"""`check`, `list` and `show`, as a user runs them."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from submetric_app.cli import phrases
from submetric_app.cli.app import app
from submetric_checks.engines.checker import REGISTERED
from submetric_checks.engines.kit import Edit, Mutant
from submetric_checks.suite.running import find_check
from submetric_spec.catalogue import all_claims

COMMAND = Path(sys.executable).with_name("submetric")
LEMMA_1 = "ilvento.lemma-1", "never_overestimates"


def submetric(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def words(text):
    return " ".join(text.split())


def test_check_prints_a_table_that_explains_itself_and_a_summary():
    result = submetric("check", "lemma-1", "Definition 17", "cor-10.*", "--jobs", 1)
    text = words(result.stdout)
    assert (result.exit_code, result.stderr) == (0, "")
    assert "Section 1.4: Submetrics from judgments ok ilvento.lemma-1" in text
    assert "threshold underestimator convention no-counterexample, 5 stated cases" in text
    assert "(and proved-up-to |T| <= 5)" in text
    assert "maxmerge holds proved ok" in text
    for explained in (
        "convention the text",
        "proved for all",
        "no-counterexample none",
    ):
        assert explained in text
    assert result.stdout.splitlines()[-1] == (
        "4 of 4 claims ok (3 proved, 1 no-counterexample); 1 finding on the text, "
        "0 changing a result; quick profile, seed 0"
    )


def test_the_report_is_the_same_at_any_number_of_jobs(tmp_path):
    def run(jobs):
        command = [COMMAND, "check", "alg-4", "def-4", "sec-3"]
        options = ["--mutants", "--seed", "7", "--jobs", jobs, "--json", "report.json"]
        done = subprocess.run(command + options, cwd=tmp_path, capture_output=True, check=True)
        return done.stdout, done.stderr, (tmp_path / "report.json").read_bytes()

    assert run("1") == run("2")
    assert [path.name for path in tmp_path.iterdir()] == ["report.json"]


def test_the_json_report_has_its_fixed_keys(tmp_path):
    path = tmp_path / "report.json"
    assert submetric("check", "def-4", "--mutants", "--jobs", 1, "--json", path).exit_code == 0
    report = json.loads(path.read_text())
    (claim,) = report["claims"]
    assert (report["format"], claim["id"], claim["reading"]) == (1, "ilvento.def-4", "repaired")
    assert claim["ok"] is True
    assert claim["findings"] == [{"id": "strict-submetric", "grade": "transcription"}]
    keys = "subject", "role", "expected", "evidence", "mutants_killed"
    assert [[clause[key] for key in keys] for clause in claim["clauses"][:2]] == [
        ["mathematics", "printed", "refuted", "refuted", []],
        ["code", "statement", "holds", "no-counterexample", ["is strict", "skips the diagonal"]],
    ]


def test_the_table_and_show_keep_the_statement_apart_from_other_roles():
    table = words(submetric("check", "sec-8.3", "--jobs", 1).stdout)
    assert "example: no-counterexample" in table
    assert "holds exhaustive" in table
    shown = words(submetric("show", "sec-8.3", "--jobs", 1).stdout)
    assert "stays_below_each_arbiter (statement)" in shown
    assert "maxmerge_can_exceed_an_arbiter (example)" in shown


def test_a_surviving_mutant_fails_the_run(monkeypatch):
    harmless = Mutant("changes nothing", view=Edit("absolute(", "1 * absolute("))
    monkeypatch.setitem(REGISTERED, LEMMA_1, replace(find_check(*LEMMA_1), variants=(harmless,)))
    assert submetric("check", "lemma-1", "--jobs", 1).exit_code == 0
    result = submetric("check", "lemma-1", "--mutants", "--jobs", 1)
    assert result.exit_code == 1
    assert "SURVIVED changes nothing" in words(result.stdout)


@pytest.mark.parametrize("command", ["check", "show"])
def test_a_fault_in_the_reference_fails_the_run_with_a_witness(monkeypatch, command):
    monkeypatch.setattr("submetric.ilvento.representatives.absolute", lambda value: value)
    result = submetric(command, "lemma-1", "--jobs", 1)
    assert result.exit_code == 1
    assert "FAIL" in result.stdout
    assert "witness: D(r, u) = " in words(result.stdout)


def test_a_time_out_fails_the_run():
    """In a process of its own, since so early an interruption can leave objects half built."""
    command = [COMMAND, "check", "alg-3", "--timeout", "0.05", "--jobs", "1"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert "unconfirmed inconclusive" in words(result.stdout)


def test_list_names_every_claim_once_and_reports_no_evidence():
    listed = submetric("list").stdout.split()
    assert [word for word in listed if word in all_claims()] == list(all_claims())
    assert not {"ok", "proved"} & set(listed)


def test_an_argued_step_is_marked_in_the_table_and_named_by_show():
    (step,) = all_claims()["ilvento.def-6"].argued_steps
    table, entry = (submetric(verb, "ilvento.def-6", "--jobs", 1) for verb in ("check", "show"))
    assert "stated cases *" in words(table.stdout)
    assert "* one step" in words(table.stdout)
    assert f"not checked by machine: {step}" in words(entry.stdout)


def test_show_gives_the_whole_claim():
    claim = all_claims()["ilvento.lemma-11"]
    result = submetric("show", "lemma-11", "--smt", "--mutants", "--jobs", 1)
    assert result.exit_code == 0
    for part in [
        claim.statement,
        "4: Orderings and thresholds",
        *claim.code,
        "Finding top-gap: The thresholds reach up to 1 grade convention",
        "inherits order-iff (slip), against-d (slip), strict-submetric (transcription?)",
        *phrases.parts(claim.findings[0]).values(),
        *(clause.name for clause in claim.clauses),
        "witness: thresholds = (0, 1/10); distance = 1; contraction = 9/10; largest gap = 1/10",
        "proved: for any pair of any pseudometric, and any number of thresholds",
        "mutant refuted: rounds up",
        "(check-sat)",
    ]:
        assert part in words(result.stdout)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "ilvento.lema-13"], "Did you mean ilvento.lemma-13"),
        (["check", "lemma-1", "thm14x"], "Did you mean ilvento.thm-14"),
        (["list", "[bold]"], "no claim fits '[bold]'"),
        (["show", "cor-10.*"], "fits 2 claims"),
        (["check", "--jobs", 0], "--jobs"),
        (["check", "--seed", -1], "--seed"),
        (["check", "--timeout", 0], "--timeout"),
        (["check", "--profile", "slow"], "--profile"),
        (["check", "--alpha", 0.1], "need --metric"),
        (["check", "--json", "nowhere/report.json"], "no folder nowhere"),
    ],
)
def test_bad_usage_exits_2_and_names_the_cause(arguments, message):
    result = submetric(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
