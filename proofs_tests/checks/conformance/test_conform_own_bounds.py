"""A variant is held to the task's properties, and to its author's count."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from submetric_app.cli.app import app
from submetric_checks.suite.provenance import versions
from submetric_checks.testing import assert_conforms

ADAPTER = ["--", str(Path(sys.executable).with_name("submetric")), "adapter"]


def ask_everyone(questions, size, representative, alpha):
    return [questions.distance(representative, u) for u in range(size)]


def compare_first(questions, size, representative, alpha):
    questions.is_closer_pair(0, 0, 0, 0)
    return ask_everyone(questions, size, representative, alpha)


@pytest.mark.parametrize("bound", ["size", lambda size: size, lambda **inputs: inputs["size"], 300])
def test_a_variant_passes_within_its_own_bound(bound):
    assert_conforms("ilvento.alg-1", ask_everyone, bounds={"real": bound})


def test_one_question_too_many_fails_and_is_shrunk():
    bounds = {"real": "size if size < 7 else size - 1/2"}
    with pytest.raises(AssertionError, match=r"your own bound\n.* 7 real queries, over .* of 6"):
        assert_conforms("ilvento.alg-1", ask_everyone, bounds=bounds)


def test_our_other_bounds_stay_unless_the_total_is_given():
    with pytest.raises(AssertionError, match=r"breaks ilvento.thm-2.*\n.* 1 quad query"):
        assert_conforms("ilvento.alg-1", compare_first, bounds={"real": "size"})
    assert_conforms("ilvento.alg-1", compare_first, bounds={"total": "size + 1"})
    with pytest.raises(AssertionError, match="2 queries in all, over the bound of 1"):
        assert_conforms("ilvento.alg-1", compare_first, bounds={"total": "size"})


def test_the_results_are_still_judged():
    with pytest.raises(AssertionError, match="labels_are_a_consistent_underestimator"):
        assert_conforms("ilvento.alg-1", lambda q, size, **_: [0] * size, bounds={"total": 9})


def test_a_variant_that_never_ends_is_stopped():
    def endless(questions, **_):
        while True:
            questions.distance(0, 0)

    with pytest.raises(AssertionError, match="was still asking"):
        assert_conforms("ilvento.alg-1", endless, bounds={"total": 5})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--bound real=size", "needs --task"),
        ("--task alg-3 --bound size", "KIND=FORMULA"),
        ("--task alg-3 --bound real=1 --bound REAL=2", "twice for real"),
        ("--task alg-3 --bound oracle=1", "Its kinds are real, triplet, quad and total"),
        ("--task ilvento.def-10 --bound total=1", "It asks none"),
        ("--task alg-3 --bound real=N", "name 'N' is not defined"),
        ("--task alg-3 --bound real=size.real", "is not a formula"),
        ("--task alg-3 --bound real=", "is not a formula"),
        ("--task alg-3 --bound real=-1", "which is no count"),
        ("--task alg-3 --bound real=9^9^9^9", "range error"),
        ("--task alg-4 --bound real=2/alpha", "division by zero"),
    ],
)
def test_a_bad_bound_is_refused_before_the_program_starts(options, message):
    result = CliRunner().invoke(app, ["conform", *options.split(), "--", "no-such-program"])
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_the_command_reports_the_bound_and_replays_with_it(tmp_path):
    path = tmp_path / "report.json"
    options = ["--task", "ilvento.alg-3", "--bound", "Triplet <= size", "--json", str(path)]
    result = CliRunner().invoke(app, ["conform", *options, *ADAPTER])
    report = json.loads(path.read_text())
    failure = report["tasks"][0]["failure"]
    assert result.exit_code == 1
    assert "ilvento.alg-3 breaks your own bound" in result.stdout
    assert (report["own_bounds"], failure["own_bound"]) == ({"triplet": "size"}, True)
    assert (report["versions"], report["seed"], report["profile"]) == (versions(), 0, None)
    assert "Triplet <= size" in shlex.split(failure["replay"])
