"""The account of a matrix is true."""

import csv
import json
from collections import Counter
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from submetric.arbiters import CountingArbiter, ExactArbiter
from submetric.ilvento import (
    baseline,
    many_representatives,
    one_representative,
)
from submetric_app.cli.app import app
from submetric_checks.own_matrix import triangles
from submetric_checks.own_matrix.representatives import draw
from submetric_spec.catalogue import all_claims
from submetric_spec.metrics import is_triangle

RATED = Path(__file__).parents[3] / "shared" / "data" / "human-rated"
OVER = "never_overestimates_by_more_than_alpha"
KEEPS = "keeps_distances_up_to_alpha"
BROKEN = ",a,b,c,d\na,0,2,10,6\nb,2,0,3,5\nc,10,3,0,6\nd,6,5,6,0\n"


@pytest.fixture
def check(tmp_path):
    def check(matrix, *options, charset="utf-8"):
        path, report = tmp_path / "distances", tmp_path / "report.json"
        if isinstance(matrix, Path):
            path = matrix
        elif isinstance(matrix, str):
            path.write_text(matrix, encoding="utf-8")
        else:
            np.savetxt(path, matrix, delimiter=",")
        arguments = ["check", "--metric", str(path), "--json", str(report), *options]
        result = CliRunner(charset=charset).invoke(app, arguments, catch_exceptions=False)
        result.said = " ".join(result.stdout.split())
        return result, json.loads(report.read_text()) if result.exit_code < 2 else None

    return check


def on_a_line(size=40):
    points = np.sort(np.random.default_rng(0).random(size))
    return np.abs(points[:, None] - points)


def assert_true_account(report, rows):
    """Work the figures out again pair by pair, with the reference's own counter."""
    found, size = report["matrix"], len(rows)
    largest = max(map(max, rows))
    excesses = [
        2 * max(sides) - sum(sides)
        for a, b, c in combinations(range(size), 3)
        for sides in [(rows[a][b], rows[a][c], rows[b][c])]
    ]
    broken = sorted((float(e) for e in excesses if e > largest / 10**9), reverse=True)
    assert found["scale"] == float(largest)
    assert found["triangles"]["broken"] == len(broken)
    assert [t["excess"] for t in found["triangles"]["worst"]] == pytest.approx(broken[:5])

    def metric(u, v):
        return float(rows[u][v]) / float(largest)

    chosen = [found["names"].index(name) for name in found["representatives"]]
    everyone, alpha = range(size), found["alpha"]
    runs = {
        "ilvento.def-15": lambda a: [baseline.ask_every_distance(a, everyone, chosen)],
        "ilvento.thm-2": lambda a: [
            one_representative.order_then_label(a, everyone, r, alpha) for r in chosen
        ],
        "ilvento.thm-15": lambda a: [
            many_representatives.order_merge_label(a, everyone, chosen, alpha)
        ],
    }
    figures = {entry["claim"]: entry for entry in found["algorithms"]}
    for claim, run in runs.items():
        arbiter = CountingArbiter(ExactArbiter(metric))
        parts = run(arbiter)
        pairs = [(max(p(u, v) for p in parts), metric(u, v)) for u, v in combinations(everyone, 2)]
        shares = [min(1, learned / truth) for learned, truth in pairs if truth > 0]
        asked = Counter({kind: q["asked"] for kind, q in figures[claim]["questions"].items()})
        assert asked == Counter(
            real=arbiter.real_queries, triplet=arbiter.triplet_queries, quad=arbiter.quad_queries
        )
        assert figures[claim]["overestimate"]["largest"] == pytest.approx(
            max(0, *(learned - truth for learned, truth in pairs)), abs=1e-9
        )
        assert figures[claim]["kept"] == {
            "pairs": len(shares),
            "mean_share": pytest.approx(np.mean(shares)),
            "pairs_keeping_half": sum(share >= 0.5 - 1e-12 for share in shares),
        }


@pytest.mark.parametrize("alpha", ["0", "0.1", "0.3333333333333333", "1"])
@pytest.mark.parametrize("is_metric", [True, False])
def test_the_figures_match_brute_force(check, alpha, is_metric):
    rng = np.random.default_rng(1)
    points, noise = rng.integers(0, 4, (14, 2)), np.triu(rng.integers(0, 9, (14, 14)), 1)
    rows = np.abs(points[:, None] - points).sum(axis=2) if is_metric else noise + noise.T
    assert (rows == 0).sum() > len(rows)  # some distinct individuals are at distance 0
    result, report = check(rows, "--alpha", alpha)
    assert (result.exit_code, report["ok"], report["format"]) == (0, True, 1)
    assert_true_account(report, rows.tolist())


def test_triangles_are_counted_across_blocks(monkeypatch):
    monkeypatch.setattr(triangles, "_CELLS_AT_ONCE", 60)
    upper = np.triu(np.random.default_rng(2).random((20, 20)), 1)
    d = upper + upper.T
    triples = combinations(range(20), 3)
    broken = sum(not is_triangle(d[a, b], d[a, c], d[b, c]) for a, b, c in triples)
    assert triangles.survey_triangles(d).broken == broken > 0


def test_every_clause_is_judged_or_set_apart(check):
    result, report = check(on_a_line())
    assert len(report["claims"]) == 14
    for claim in report["claims"]:
        listed = [clause["name"] for clause in claim["clauses"] + claim["not_applicable"]]
        assert sorted(listed) == sorted(c.name for c in all_claims()[claim["id"]].clauses)
        assert {clause["evidence"] for clause in claim["clauses"]} == {"exhaustive"}
        assert OVER not in [clause["name"] for clause in claim["not_applicable"]]
    assert max(map(len, result.stdout.splitlines())) <= 80
    assert "numbered from 1" in result.stderr
    assert "numbered from 1" not in result.stdout


def test_a_broken_triangle_is_a_finding(check):
    result, report = check(BROKEN, "--representative", "a")
    assert result.exit_code == 0
    assert "dividing by the largest, 10" in result.said
    assert "fails in 1 of 4 triangles" in result.said
    assert "'a' to 'c' is 10, but 2 + 3 by way of 'b': excess 5" in result.said
    assert "0.5, ABOVE alpha, bound 0.6" in result.said
    assert result.said.endswith("The submetric guarantee does not apply.")
    for claim in report["claims"][2:6]:
        judged = {clause["name"] for clause in claim["clauses"]}
        assert {KEEPS, "real_queries_within_bound"} <= judged
        assert OVER not in judged
        assert OVER in [clause["name"] for clause in claim["not_applicable"]]


def test_claims_limit_what_runs(check):
    result, report = check(BROKEN, "lemma-12", "def-4")
    assert [claim["id"] for claim in report["claims"]] == ["ilvento.lemma-12"]
    assert "ilvento.def-4" in result.stderr
    result, _ = check(BROKEN, "def-4")
    assert result.exit_code == 2
    assert "ilvento.thm-15" in result.stderr


def test_representatives(check):
    named = "Aunt,0,1,2\nUncle,1,0,2\nNiece,2,2,0\n"
    _, report = check(named, "--representative", "niece", "--representative", "Niece")
    assert report["matrix"]["representatives"] == ["Niece"]
    assert "Did you mean 'Uncle'?" in check(named, "--representative", "Unkle")[0].stderr
    assert "from 1 to 3" in check(named, "--representatives", "4")[0].stderr
    assert check(on_a_line(), "--seed", "3")[1] == check(on_a_line(), "--seed", "3")[1]
    assert draw(40, 5, seed=3) != draw(40, 5, seed=4)
    assert set(draw(40, 5, seed=3)) < set(draw(40, 6, seed=3))


def test_names_stay_text(check):
    text = "[bold]a[/x],0,1,2\n\x1b[31mb,1,0,2\n:smile: Ж,2,2,0\n"
    result, report = check(text, "--representatives", "3")
    assert r"'[bold]a[/x]', '\x1b[31mb', ':smile: Ж'" in result.said
    assert report["matrix"]["names"][1] == "\x1b[31mb"
    assert r"\u0416" in check(text, "--representatives", "3", charset="cp1252")[0].stdout


@pytest.mark.skipif(not RATED.is_dir(), reason="the matrices rated by people are not here")
class TestRatedByPeople:
    @pytest.mark.parametrize(
        ("name", "broken"), [("kinshipdelta", 0), ("morse", 7), ("helm_N1", 1)]
    )
    def test_a_true_account(self, check, name, broken):
        header, *rows = csv.reader((RATED / f"{name}.csv").read_text().splitlines())
        result, report = check(RATED / f"{name}.csv")
        assert (result.exit_code, result.stderr) == (0, "")
        assert report["matrix"]["names"] == header[1:]
        assert report["matrix"]["triangles"]["broken"] == broken
        assert_true_account(report, [[Fraction(cell) for cell in row[1:]] for row in rows])

    def test_both_faults_of_morse2_are_named(self, check):
        result, _ = check(RATED / "morse2.csv")
        assert (result.exit_code, result.stdout) == (2, "")
        assert "not symmetric: '.---' to '..---' (line 11, column 29) is 0.34" in result.stderr
        assert "diagonal is not zero" in result.stderr


def test_a_metric_saved_to_two_decimals_is_told_of_rounding_and_gets_no_plain_ok(tmp_path):
    points, path = np.array([0, 1 / 3, 2 / 3, 1, 1.234, 2.777]), tmp_path / "line.csv"
    np.savetxt(path, abs(np.subtract.outer(points, points)), fmt="%.2f", delimiter=",")
    printed = CliRunner().invoke(app, ["check", "--metric", str(path)]).stdout
    assert "may come from rounding" in printed
    assert "similarities" not in printed
    assert "in part  Algorithm 1" in printed
    assert "ok  Algorithm 3" in printed
