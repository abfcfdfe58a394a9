"""The account of the relaxed algorithms, and of a rater, is true."""

import json
from fractions import Fraction
from itertools import combinations_with_replacement, product
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from submetric import RecordingArbiter, SimulatedArbiter, first_illegal_answer
from submetric.ilvento import group_pairs_then_label
from submetric_app.cli.app import app
from submetric_checks.own_matrix.relaxed.views import largest_view_error
from submetric_spec.ilvento.relaxed_arbiters import is_legal_comparison

RATED = Path(__file__).parents[3] / "shared" / "data" / "human-rated"
TRUTH = ",a,b,c\na,0,4,10\nb,4,0,6\nc,10,6,0\n"
SWAPPED = ",a,b,c\na,0,6,10\nb,6,0,5\nc,10,5,0\n"


@pytest.fixture
def check(tmp_path):
    def saved(name, matrix):
        if isinstance(matrix, Path):
            return str(matrix)
        if isinstance(matrix, str):
            (tmp_path / name).write_text(matrix)
        else:
            np.savetxt(tmp_path / name, matrix, delimiter=",")
        return str(tmp_path / name)

    def check(truth, *options, answers=None):
        report = tmp_path / "report.json"
        arguments = ["check", "--metric", saved("truth.csv", truth), "--json", str(report)]
        if answers is not None:
            arguments += ["--answers", saved("rater.csv", answers)]
        result = CliRunner().invoke(app, [*arguments, *map(str, options)], catch_exceptions=False)
        result.said = " ".join(result.stdout.split())
        return result, json.loads(report.read_text()) if result.exit_code < 2 else None

    return check


def on_a_grid(rng, size):
    points = rng.integers(0, 11, (size, 2))
    points[:2] = [0, 0], [10, 10]
    return np.abs(points[:, None] - points).sum(axis=2)


def rated(truth, rng, noise):
    errors = np.triu(rng.integers(-noise, noise + 1, truth.shape), 1)
    return np.abs(truth + errors + errors.T)


def figures(report, claim):
    return next(a for a in report["matrix"]["algorithms"] if a["claim"] == f"ilvento.{claim}")


@pytest.mark.parametrize("precision", [(0, 0.05), (0.05, 0.1), (0.1, 0.25), (0.3, 0.5), (0.5, 1)])
def test_all_holds_where_differences_fall_on_alpha_l_and_alpha_h(check, precision):
    truth = on_a_grid(np.random.default_rng(0), 25)
    result, report = check(truth, "--alpha-l", precision[0], "--alpha-h", precision[1])
    assert (result.exit_code, report["matrix"]["rater"]) == (0, None)
    assert [claim["evidence"] for claim in report["claims"]] == ["exhaustive"] * 14
    assert ("says nothing" in result.said) == (precision[1] >= 0.1)


def test_each_figure_is_the_worst_of_the_four_arbiters(check):
    truth = on_a_grid(np.random.default_rng(1), 15)
    _, report = check(truth, "thm-22", "alg-10", "--alpha-l", 0.06, "--alpha-h", 0.12)
    chosen = [int(name) - 1 for name in report["matrix"]["representatives"]]
    found, labels = figures(report, "thm-22"), figures(report, "alg-10")["arbiters"]
    assert len(found["arbiters"]) == 4
    for kind in ("always_unsure", "never_unsure", "adversarial"):
        arbiter = RecordingArbiter(getattr(SimulatedArbiter, kind)((truth / 20).item, 0.06, 0.12))
        learned, each = group_pairs_then_label(arbiter, range(15), chosen), found["arbiters"][kind]
        over = max(learned(u, v) - truth[u, v] / 20 for u, v in product(range(15), repeat=2))
        off = max(abs(learned.labels[r][u] - truth[r, u] / 20) for r in chosen for u in range(15))
        assert each["overestimate"]["largest"] == pytest.approx(over)
        assert {"triplet": 0} | {
            k: q["asked"] for k, q in each["questions"].items()
        } == arbiter.queries
        assert labels[kind]["measures"]["label_error"] == {"largest": off, "bound": 0.24}
    each = found["arbiters"].values()
    assert found["overestimate"]["largest"] == max(a["overestimate"]["largest"] for a in each)
    assert found["kept"]["mean_share"] == min(a["kept"]["mean_share"] for a in each)
    assert found["questions"]["real"]["asked"] == max(a["questions"]["real"]["asked"] for a in each)


@pytest.mark.parametrize("seed", range(20))
def test_the_error_of_a_view_is_that_of_its_worst_pair(seed):
    labels, distances = np.random.default_rng(seed).integers(0, 9, (2, 7)) / 8
    errors = abs(abs(labels[:, None] - labels) - abs(distances[:, None] - distances))
    largest, u, v = largest_view_error(labels, distances)
    assert largest == errors.max() == errors[u, v]


def is_legal(truth, answers, margin, alpha_l, alpha_h):
    """Every query, in whole numbers and fractions, on the files' own scale."""
    pairs = list(combinations_with_replacement(range(len(truth)), 2))
    return all(abs(answers[p] - truth[p]) < alpha_h for p in pairs) and all(
        is_legal_comparison(
            -1 if abs(answers[p] - answers[q]) <= margin else int(answers[p] < answers[q]),
            int(truth[p]),
            int(truth[q]),
            alpha_l,
            alpha_h,
        )
        for p, q in product(pairs, repeat=2)
    )


@pytest.mark.parametrize("seed", range(8))
def test_a_raters_needs_are_the_least_that_make_every_answer_legal(check, seed):
    rng, alpha_l = np.random.default_rng(seed), seed % 2
    truth = on_a_grid(rng, 6)
    answers, options = rated(truth, rng, 2), ["--alpha-l", alpha_l / 20]
    rater = check(truth, "alg-9", *options, answers=answers)[1]["matrix"]["rater"]
    margin, need = round(20 * rater["margin"]), round(20 * rater["needs_alpha_h_above"])
    assert is_legal(truth, answers, margin, alpha_l, need + Fraction(1, 100))
    assert not any(is_legal(truth, answers, other, alpha_l, need) for other in range(12))
    assert margin == 0 or not is_legal(truth, answers, margin - 1, alpha_l, 100)

    assert check(truth, *options, "--alpha-h", need / 20, answers=answers)[0].exit_code == 1
    result, report = check(truth, *options, "--alpha-h", need / 20 + 1e-4, answers=answers)
    assert (result.exit_code, report["matrix"]["rater"]["legal"]) == (0, True)
    assert [claim["evidence"] for claim in report["claims"]] == ["exhaustive"] * 8


@pytest.mark.parametrize(("noise", "margin"), [(1, 0), (3, 0.1), (40, 0), (40, 1)])
def test_an_illegal_rater_is_neither_a_pass_nor_a_fault_of_the_code(check, noise, margin):
    rng = np.random.default_rng(noise)
    truth = on_a_grid(rng, 20)
    result, report = check(truth, "--margin", margin, answers=rated(truth, rng, noise))
    assert (result.exit_code, report["ok"], report["matrix"]["rater"]["legal"]) == (1, False, False)
    verdicts = [(claim["ok"], claim["evidence"], claim["problems"]) for claim in report["claims"]]
    assert verdicts == [(False, "inconclusive", [])] * 8
    judged = {clause["name"] for claim in report["claims"] for clause in claim["clauses"]}
    assert judged == {"ends_whatever_the_answers"}
    assert not [line for line in result.stdout.splitlines() if line.startswith(("ok", "FAILED"))]


def test_the_first_illegal_answer_is_the_librarys(check):
    rng = np.random.default_rng(3)
    truth = on_a_grid(rng, 12)
    answers = rated(truth, rng, 2)
    _, report = check(truth, "alg-10", "--margin", 0.025, answers=answers)
    chosen = [int(name) - 1 for name in report["matrix"]["representatives"]]
    arbiter = RecordingArbiter(SimulatedArbiter.never_unsure((answers / 20).item, 0.025, 1))
    group_pairs_then_label(arbiter, range(12), chosen)
    first = first_illegal_answer(arbiter.transcript, (truth / 20).item, 0.01, 0.025)
    found = figures(report, "alg-10")["first_illegal_answer"]
    assert ([int(name) - 1 for name in found["query"]], found["answer"]) == (
        list(first.query),
        first.answer,
    )


def test_a_rater_who_is_illegal_only_where_nobody_asked_gets_no_green_line(check):
    far_off = ",a,b,c\na,0,4,10\nb,4,0,7\nc,10,7,0\n"
    result, report = check(TRUTH, "--representative", "a", answers=far_off)
    assert {claim["evidence"] for claim in report["claims"]} == {"inconclusive"}
    assert "none, among the questions that it asked" in result.said
    assert "they put 'b' to 'c' at 0.7, where the truth is 0.6" in result.said
    assert "would be with --alpha-l 0.01 --alpha-h 0.1001" in result.said


def test_no_alpha_h_makes_up_for_a_short_margin(check):
    result, report = check(TRUTH, "--margin", 0.05, "--alpha-h", 1, answers=SWAPPED)
    assert (result.exit_code, report["matrix"]["rater"]["needs_alpha_h_above"]) == (1, None)
    assert "they call 'b' to 'c' shorter than 'a' to 'b'" in result.said
    assert "margin must be at least 0.1." in result.said
    assert check(TRUTH, "--margin", 0.1, "--alpha-h", 0.21, answers=SWAPPED)[0].exit_code == 0


def test_names_are_matched_and_both_files_share_the_truths_scale(check):
    result, report = check(TRUTH, answers=",C,a,B\nC,0,10,6\na,10,0,4\nB,6,4,0\n")
    assert (result.exit_code, report["matrix"]["rater"]["needs_alpha_h_above"]) == (0, 0)
    result, report = check(TRUTH, answers=";a;b;c\na;0;12;30\nb;12;0;18\nc;30;18;0\n")
    assert (report["matrix"]["scale"], report["matrix"]["rater"]["noise"]) == (10, 2)
    assert "no value makes this rater legal" in result.said
    assert "same units" in " ".join(result.stderr.split())
    assert "'rater.csv': Cells are separated by semicolons" in result.stderr


@pytest.mark.parametrize(
    ("options", "answers", "words"),
    [
        (["--alpha-l", 0.1, "--alpha-h", 0.1], None, "alpha_L < alpha_H must hold"),
        (["--alpha-l", 1], None, "alpha_L < alpha_H must hold"),
        (["--alpha-l", -0.1], None, "--alpha-l must be from 0 to 1"),
        (["--alpha-h", "nan"], None, "--alpha-h must be from 1e-06 to 1"),
        (["--alpha-h", 0], None, "--alpha-h must be from 1e-06 to 1"),
        (["--margin", 0.1], None, "needs --answers"),
        (["--margin", 2], TRUTH, "--margin must be from 0 to 1"),
        (["thm-15"], TRUTH, "none of those claims can be checked with --answers"),
        ([], TRUTH.replace("c", "d"), "'c' is only in the truth; 'd' is only in 'rater.csv'"),
        ([], "0,4,10\n4,0,6\n10,6,0\n", "'a' is only in the truth, as are 2 more"),
        ([], TRUTH.replace("c,10", "c,9"), "'rater.csv': the matrix is not symmetric"),
        ([], TRUTH.replace("10", "1e300"), "convert one of them"),
        ([], Path("nowhere.csv"), "cannot read 'nowhere.csv'"),
    ],
)
def test_bad_input_exits_2_before_anything_runs(check, options, answers, words):
    result, _ = check(TRUTH, *options, answers=answers)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_the_options_need_a_matrix_and_the_report_spares_the_answers(check, tmp_path):
    assert "need --metric" in CliRunner().invoke(app, ["check", "--alpha-l", "0"]).stderr
    result, _ = check(TRUTH, "--json", tmp_path / "rater.csv", answers=SWAPPED)
    assert (result.exit_code, (tmp_path / "rater.csv").read_text()) == (2, SWAPPED)


@pytest.mark.skipif(not RATED.is_dir(), reason="the matrices rated by people are not here")
def test_one_person_asked_twice(check):
    paths = RATED / "helm_N6b.csv", RATED / "helm_N6a.csv"
    truth, answers = (
        np.rint(10 * np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(1, 11)))
        for path in paths
    )
    rater = check(paths[0], answers=paths[1])[1]["matrix"]["rater"]
    assert 148 * rater["margin"] == pytest.approx(24)
    assert 148 * rater["needs_alpha_h_above"] == pytest.approx(53)
    assert is_legal(truth, answers, 24, 1.48, 53.1)
    assert not is_legal(truth, answers, 24, 1.48, 53)
    assert not is_legal(truth, answers, 23, 1.48, 148)
    assert check(paths[0], "--alpha-h", 0.3582, answers=paths[1])[0].exit_code == 0
