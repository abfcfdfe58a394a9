"""The experiments, at a small size: their oracles, their draws, their figures and the command."""

import json
import math
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from small_plan import SMALL
from submetric.tsepenekas import Group, learn_from_representatives, learn_from_samples
from submetric_app.cli import reproduce
from submetric_app.cli.app import app
from submetric_checks.experiments import conclusions, people
from submetric_checks.experiments.plan import ORACLES, Plan, Setting
from submetric_checks.experiments.running import Series, run_plan
from submetric_checks.experiments.trials import Case, Run, Trial

DATA = tuple(np.random.default_rng(0).random((2, 120, 2)))


@pytest.mark.parametrize("name", ORACLES)
@pytest.mark.parametrize("width", [1, 5])
def test_every_oracle_satisfies_m1_and_m2(name, width):
    rng = np.random.default_rng(width)
    for _ in range(20):
        expert = ORACLES[name](width, rng)
        x, y = rng.random((2, 200, width))
        step = rng.normal(size=x.shape) * rng.choice([0.001, 1], (200, 1))
        for moved, scale in zip([(x + step, y), (x, y + step)], expert.scales, strict=True):
            change = np.abs(expert.sigma(*moved) - expert.sigma(x, y))
            assert (change <= np.linalg.norm(step * scale, axis=1) + 1e-12).all()
        errors = np.abs(expert.answer(x, y, rng) - expert.sigma(x, y))
        assert 0.8 * expert.noise <= errors.max() <= expert.noise


def test_the_neurips_oracle_is_equation_4():
    rng = np.random.default_rng(0)
    a, b, theta = rng.random(3), rng.random(3), rng.uniform(-0.01, 0.01, 3)
    x, y = np.array([[0.1, 0.9, 0.4], [0.7, 0.2, 1]])
    expected = sum(abs(a * x - b * y + theta) ** 3) ** (1 / 3)
    assert ORACLES["neurips"](3, np.random.default_rng(0)).sigma(x, y) == pytest.approx(expected)


def test_the_defaults_are_the_papers():
    default = Plan("adult", runs=1)
    assert default.paper == Setting("neurips", "neurips", 0.01, 0.001, 2, replacement=True)
    assert (default.paper.samples, default.test_pairs, default.trees) == (13_816, 1000, 200)
    assert default.readings["logarithm to base 2"].samples == 19_932
    assert Plan("credit", runs=1).first_version.samples <= 13_659 - 1000


@pytest.mark.parametrize("replacement", [True, False])
def test_only_held_out_people_stay_out_of_the_samples(replacement):
    setting = Setting(delta=0.02, replacement=replacement)
    out, left = (
        people.draw(200, setting, 80, held_out, np.random.default_rng(0))
        for held_out in (True, False)
    )
    assert out.tests.tolist() == left.tests.tolist()
    assert (len(out.tests), len(set(out.tests))) == (80, 50)
    assert set(out.samples) <= set(out.pool) == set(range(200)) - set(out.tests)
    assert set(left.samples) & set(left.tests)
    assert len(out.samples) == (392 if replacement else 150)


def test_each_version_scales_over_both_groups():
    data, small = (DATA[0], DATA[1] + 3), SMALL("adult", 1)
    rows = np.vstack(people.prepare(data, small.paper, 0, 0))
    assert [*rows.min(axis=0), *rows.max(axis=0)] == pytest.approx([0, 0, 1, 1])
    first, second = people.prepare(data, small.first_version, 0, 0)
    assert np.vstack([first, second]).std(axis=0) == pytest.approx(1)
    assert first.max() < 0 < second.min()


@pytest.mark.parametrize("oracle", ["neurips", "weighted-euclidean"])
def test_the_figures_are_those_of_the_plain_algorithms(oracle):
    setting = Setting(oracle=oracle, epsilon=0.05, delta=0.1)
    trial = Trial(SMALL("adult", 1), DATA, setting, 0)

    def sigma(u, v):
        return float(trial.own_oracle.sigma(np.array(u[1]), np.array(v[1])))

    def group(side, positions):
        scale = trial.own_oracle.scales[side]
        samples = map(tuple, trial.groups[side][positions])
        return Group(samples, lambda u, v: math.dist(u * scale, v * scale))

    runs = list(trial.algorithms())
    for run in runs:
        draws = trial.draws(run.case.held_out)
        groups = {side: group(side, draws[side].samples) for side in (0, 1)}
        if run.case.method == "simple":
            learned = learn_from_samples(sigma, groups)
        else:
            learned = learn_from_representatives(sigma, groups, 0.05, dilation=2)
        tests = [[(s, tuple(x)) for x in trial.groups[s][draws[s].tests]] for s in (0, 1)]
        guess, truth = (np.array(list(map(f, *tests))) for f in (learned, sigma))
        error = np.abs(guess - truth)
        assert run.statistics["distinct_answers"] == len(learned.answers)
        assert run.statistics["saving_percent"] == pytest.approx(100 - len(learned.answers) / 22.09)
        assert run.statistics["mean_absolute_error"] == pytest.approx(error.mean())
        assert run.statistics["error_over_epsilon"] == pytest.approx(error.mean() / 0.05)
        assert run.statistics["relative_error_percent"] == pytest.approx(
            100 * (error / truth).mean()
        )
    assert runs[0].statistics["answers"] == 47**2 > runs[0].statistics["distinct_answers"]
    assert runs[1].statistics["answers"] < runs[0].statistics["distinct_answers"]


def test_the_spread_is_split_between_oracles_and_samples():
    runs = [Run(None, s, o, {"e": 10 * o + s}, None) for s in range(3) for o in range(3)]
    assert (Series(runs).sd("e", "oracle"), Series(runs).sd("e", "sample")) == (10, 1)
    assert (Series(runs[::4]).sd("e"), Series(runs[::4]).sd("e", "oracle")) == (11, None)


def test_the_conclusions_follow_the_runs():
    results = run_plan(SMALL("adult", 1), DATA, 1, lambda done, total: None)
    paper = results.plan.paper

    def text_after(case, **statistics):
        results.runs[case] = [
            replace(r, statistics=r.statistics | statistics) for r in results.runs[case]
        ]
        return " ".join(conclusions.conclusions(results))

    ours, simple = Case(paper, "regressor", True, 16), Case(paper, "simple", True)
    losing = text_after(ours, mean_absolute_error=9)
    for phrase in (
        "is not below Simple-Alg's",
        "wins 0 of the 1",
        "Simple-Alg on its budget on the neurips oracle with 16 answers",
        "80.40 % does not reproduce",
        "1.319 % lies outside",
        "they say nothing there",
    ):
        assert phrase in losing
    assert "which is below Simple-Alg's" in text_after(ours, mean_absolute_error=0)
    assert "80.40 % is matched" in text_after(Case(paper, "query-opt", True), saving_percent=80)
    assert "lies within" in text_after(simple, relative_error_percent=1.319)
    assert "by 0.50. " in text_after(simple, rare_mass_first=0.1, rare_mass_second=0.2)


@pytest.fixture
def command(small_experiments):
    return lambda line: CliRunner().invoke(app, ["reproduce", "--jobs", "1", *line.split()])


def test_the_mixture_needs_no_file_and_replaces_none(command):
    mine = Path("mixture-plots/mixture-rare-mass.png")
    mine.parent.mkdir()
    mine.write_text("mine")
    result = command("mixture --runs 2 --json report.json")
    assert (result.exit_code, result.stderr) == (0, "")
    report = json.loads(Path("report.json").read_text())
    rows = {(row["method"], row["held_out"]): row for row in report["rows"]}
    assert (report["format"], report["published"], len(report["rows"])) == (1, None, 6)
    for held_out in (True, False):
        answers = [rows[m, held_out]["answers"] for m in ("regressor", "query-opt", "simple")]
        assert 16 == answers[0] < answers[1] <= answers[2] == 47**2
    for row in report["rows"]:
        assert f"{row['relative_error_percent']:.3f}" in result.stdout
        assert f"{row['mean_absolute_error']:.5f}" in result.stdout
    assert {row["oracle"] for row in report["variants"]} == set(ORACLES)
    forests = [row for row in report["variants"] if row["method"] == "forest"]
    assert {row["answers"] for row in forests} == {9, 16}
    assert {row.get("share_inside_interval", 1) for row in report["variants"]} == {1}

    folder = Path("mixture-plots-2").resolve()
    assert f"Plots in {folder}" in result.stdout
    assert sorted(report["plots"]) == sorted(map(str, folder.iterdir()))
    assert len(report["plots"]) == 11
    assert all(Path(plot).read_bytes().startswith(b"\x89PNG") for plot in report["plots"])
    assert mine.read_text() == "mine"


def test_a_plot_that_cannot_be_written_loses_no_result(command, monkeypatch):
    def run_plan(*arguments, run=reproduce.run_plan):
        Path("out/credit-neurips-errors.png").mkdir()
        return run(*arguments)

    monkeypatch.setattr(reproduce, "run_plan", run_plan)
    result = command("credit --data . --runs 1 --plots out --json report.json")
    assert result.exit_code == 2
    assert "Error: cannot write" in result.stderr
    assert "140 people here" in result.stderr
    for phrase in ("Yeh and Lien", "(published)", "81.01", "so do not apply"):
        assert phrase in result.stdout
    assert sum(json.loads(Path("report.json").read_text())["people"]) == 140


def test_the_seed_decides_the_runs():
    def figures(seed):
        trial = Trial(SMALL("adult", 1, seed), DATA, Setting(oracle="noisy-0.05", delta=0.1), 0)
        return [
            run.statistics for run in (*trial.algorithms(), *trial.regressors(9, held_out=True))
        ]

    assert figures(0) == figures(0) != figures(1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("iris", "is not one of"),
        ("mixture --data .", "reads no file"),
        ("mixture --runs 0", "--runs"),
        ("mixture --json absent/report.json", "there is no folder"),
        ("mixture --plots credit.csv", "give another --plots"),
        ("mixture --plots out --json out", "need as a folder"),
        ("adult --data .", "lacks adult.data and adult.test"),
        ("adult --data credit.csv", "lacks these columns of Adult"),
        ("credit --data . --json credit.csv", "would overwrite the data"),
    ],
)
def test_bad_input_is_refused_before_the_run(command, monkeypatch, line, message):
    monkeypatch.setattr(reproduce, "run_plan", lambda *_: pytest.fail("it ran"))
    result = command(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert [path.name for path in Path().iterdir()] == ["credit.csv"]


def test_other_commands_and_the_library_load_no_plotting_library():
    code = "import sys, submetric, submetric_app.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"submetric", "matplotlib", "pandas"} & set(loaded) == {"submetric"}
