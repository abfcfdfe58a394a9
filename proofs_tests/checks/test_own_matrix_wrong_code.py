"""A wrong implementation does not pass on a matrix."""

import json
import warnings
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from submetric import InconsistentArbiterWarning, learning
from submetric.ilvento import (
    baseline,
    grouping,
    labelling,
    many_representatives,
    noise,
    one_representative,
    ordering,
    relaxed_learning,
    unambiguous,
)
from submetric.ilvento.merging import LabelledSubmetric
from submetric_app.cli.app import app

OVER = "never_overestimates_by_more_than_alpha"
KEEPS = "keeps_distances_up_to_alpha"
BROKEN = np.array([[0, 2, 6, 6], [2, 0, 3, 5], [6, 3, 0, 6], [6, 5, 6, 0]])


@pytest.fixture
def check(tmp_path):
    def check(matrix, *options):
        path, report = tmp_path / "distances.npy", tmp_path / "report.json"
        np.save(path, matrix)
        arguments = ["check", "--metric", str(path), "--json", str(report), *options]
        return CliRunner().invoke(app, arguments), json.loads(report.read_text())

    return check


def on_a_line(size=40):
    points = np.sort(np.random.default_rng(0).random(size))
    return np.abs(points[:, None] - points)


def refuted(report):
    clauses = [clause for claim in report["claims"] for clause in claim["clauses"]]
    return {clause["name"] for clause in clauses if clause["evidence"] == "refuted"}


def relabelled(change):
    def spoil(right, *arguments):
        learned = right(*arguments)
        labels = {r: {u: change(u, x) for u, x in f.items()} for r, f in learned.labels.items()}
        return replace(learned, labels=labels)

    return spoil


def wasting(ask, times):
    def spoil(right, arbiter, *arguments):
        for _ in range(times):
            ask(arbiter)
        return right(arbiter, *arguments)

    return spoil


def coarser(right, *arguments):
    return right(*arguments[:-1], 2 * arguments[-1])


def alarmed(right, *arguments):
    warnings.warn("a false alarm", InconsistentArbiterWarning, stacklevel=1)
    return right(*arguments)


def with_examples(change):
    def spoil(right, *arguments):
        tasks = right(*arguments).items()
        return {r: [change(index, kept) for index, kept in enumerate(each)] for r, each in tasks}

    return spoil


def with_band(times):
    """Algorithm 11, leaving out labels within `times` alpha_H of a threshold."""

    def spoil(right, arbiter, sample, chosen, thresholds):
        labels = grouping.group_pairs_then_label(arbiter, sorted(set(sample)), chosen).labels
        band = times * arbiter.alpha_h
        return {
            r: [[(u, f[u] < t) for u in sample if abs(f[u] - t) > band] for t in thresholds]
            for r, f in labels.items()
        }

    return spoil


def emptying(*indices):
    return with_examples(lambda index, kept: [] if index in indices else kept)


def swapped(right, *arguments):
    *nearer, second_last, last = right(*arguments)
    return [*nearer, last, second_last]


FUNCTIONS = {
    "def-15": (baseline, "ask_every_distance"),
    "lemma-12": (ordering, "order_by_distance"),
    "lemma-13": (labelling, "label_ordering"),
    "thm-2": (one_representative, "order_then_label"),
    "thm-14": (learning, "learn_submetric"),
    "thm-15": (many_representatives, "order_merge_label"),
    "prop-23": (noise, "ask_every_estimate"),
    "alg-9": (grouping, "group_then_label"),
    "alg-10": (grouping, "group_pairs_then_label"),
    "thm-21": (learning, "learn_relaxed_submetric"),
    "thm-22": (learning, "learn_relaxed_submetric"),
    "alg-11": (unambiguous, "unambiguous_labels"),
    "lemma-24": (unambiguous, "unambiguous_labels"),
    "lemma-25": (relaxed_learning, "unambiguous_labels"),
}
NAIVE = "the_error_stays_below_2_alpha_h"
LABELS, ENDS = "labels_are_within_2_alpha_h", "ends_whatever_the_answers"
EXAMPLES = "labels_are_true_and_the_clear_are_kept"
FLIPPED = with_examples(lambda _, kept: [(u, not label) for u, label in kept])
ROUNDING = ["lemma-13", "thm-2", "thm-14", "thm-15"]


def install(monkeypatch, claim, spoil):
    module, name = FUNCTIONS[claim]
    right = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: spoil(right, *arguments))


@pytest.mark.parametrize(
    ("claim", "spoil", "clause"),
    [
        ("def-15", relabelled(lambda u, x: x * (1 - 1e-7)), "the_baseline_gives_d_r_exactly"),
        ("def-15", wasting(lambda a: a.distance(0, 1), 1), "the_baseline_gives_d_r_exactly"),
        ("lemma-12", swapped, "ordering_is_consistent"),
        ("lemma-12", lambda right, *a: right(*a)[:-1], "ordering_is_consistent"),
        ("lemma-13", relabelled(lambda u, x: x + 1e-7), "labels_are_a_consistent_underestimator"),
        *[(claim, coarser, OVER) for claim in ROUNDING],
        *[(claim, relabelled(lambda u, x: 0), KEEPS) for claim in ROUNDING],
        *[
            (claim, wasting(lambda a: a.distance(0, 1), 40), "real_queries_within_bound")
            for claim in ROUNDING
        ],
        *[
            (claim, wasting(lambda a: a.is_closer(0, 1, 2), 50), "triplet_queries_within_bound")
            for claim in ["lemma-12", "thm-2", "thm-14", "thm-15"]
        ],
        ("thm-15", wasting(lambda a: a.is_closer_pair(0, 1, 2, 3), 9), "quad_queries_within_bound"),
        ("prop-23", relabelled(lambda u, x: x * 0.99), NAIVE),
        ("prop-23", wasting(lambda a: a.estimate(0, 1), 1), NAIVE),
        *[
            (claim, spoil, clause)
            for claim in ["alg-9", "alg-10"]
            for spoil, clause in [
                (relabelled(lambda u, x: x * 0.98), LABELS),
                (relabelled(lambda u, x: x or 1e-7), LABELS),
                (alarmed, LABELS),
                (relabelled(lambda u, x: x * 1.001), ENDS),
                (wasting(lambda a: a.estimate(0, 1), 70), ENDS),
            ]
        ],
        *[
            (claim, spoil, clause)
            for claim in ["thm-21", "thm-22"]
            for spoil, clause in [
                (relabelled(lambda u, x: x + 0.06 * (u == 20)), "is_a_4_alpha_h_submetric"),
                (relabelled(lambda u, x: 0), "keeps_distances_up_to_4_alpha_h"),
                (relabelled(lambda u, x: x * 0.97), "keeps_distances_up_to_4_alpha_h"),
                (wasting(lambda a: a.estimate(0, 1), 70), "queries_within_bounds"),
            ]
        ],
        ("thm-21", wasting(lambda a: a.compare(0, 1, 2), 150), "queries_within_bounds"),
        ("thm-21", wasting(lambda a: a.compare_pairs(0, 1, 2, 3), 1), "queries_within_bounds"),
        ("thm-22", wasting(lambda a: a.compare_pairs(0, 1, 2, 3), 300), "queries_within_bounds"),
        ("alg-11", FLIPPED, EXAMPLES),
        ("alg-11", with_examples(lambda _, kept: kept[::-1]), EXAMPLES),
        ("lemma-24", emptying(1, 3), "printed_spacing_leaves_at_most_two_with_too_few"),
        ("lemma-24", emptying(1, 2), "wide_spacing_leaves_at_most_one_with_too_few"),
        ("lemma-25", FLIPPED, "a_pair_without_clear_errors_is_close"),
        ("lemma-25", with_band(6), "a_pair_without_clear_errors_is_close"),
    ],
)
def test_a_wrong_implementation_is_refuted(check, monkeypatch, claim, spoil, clause):
    install(monkeypatch, claim, spoil)
    result, report = check(on_a_line(), claim, "--representative", "1", "--representative", "40")
    assert (result.exit_code, report["ok"], report["claims"][0]["ok"]) == (1, False, False)
    assert clause in refuted(report)
    assert "FAILED" in result.stdout


@pytest.mark.parametrize(("times", "clauses"), [(1.5, {EXAMPLES}), (2, set()), (2.5, {EXAMPLES})])
def test_a_band_a_little_too_narrow_or_wide_is_refuted(check, monkeypatch, times, clauses):
    install(monkeypatch, "alg-11", with_band(times))
    assert refuted(check(on_a_line(200), "alg-11", "--alpha-h", "0.03")[1]) == clauses


def test_labels_out_of_order_are_refuted(check, monkeypatch):
    install(monkeypatch, "lemma-13", relabelled(lambda u, x: 0.45 if u == 2 else x))
    points = np.array([0, 0.5, 0.51, 1])
    _, report = check(np.abs(points[:, None] - points), "lemma-13", "--representative", "1")
    assert refuted(report) == {"labels_are_a_consistent_underestimator"}


class TwoFaced(LabelledSubmetric):
    def __call__(self, u, v):
        return 1


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (relabelled(lambda u, x: 0.99 if u == 3 else 0 if u == 1 else x), "past its bound"),
        (wasting(lambda a: a.is_closer_pair(0, 1, 2, 3), 1), "should ask none"),
        (lambda right, *a: TwoFaced(right(*a).labels, 0), "disagree"),
    ],
)
def test_failures_outside_the_clauses_count_too(check, monkeypatch, spoil, words):
    install(monkeypatch, "thm-2", spoil)
    result, report = check(BROKEN, "thm-2", "--representative", "1")
    assert (result.exit_code, report["claims"][0]["ok"]) == (1, False)
    assert words in " ".join(result.stdout.split())


def test_a_crash_is_an_error_and_the_others_still_run(check, monkeypatch):
    install(monkeypatch, "thm-2", lambda *_: 1 / 0)
    result, report = check(on_a_line(), "thm-2", "thm-15")
    assert result.exit_code == 1
    assert [claim["evidence"] for claim in report["claims"]] == ["error", "exhaustive"]
    assert report["claims"][0]["clauses"] == []


@pytest.mark.parametrize(
    ("claim", "spoil", "words"),
    [
        ("thm-22", lambda right, *a: replace(right(*a), alpha=0.05), "not 4 alpha_H"),
        ("thm-22", alarmed, "every answer was legal"),
        ("alg-11", wasting(lambda a: a.estimate(0, 1), 99), "where the bound is 99"),
        ("alg-9", lambda *_: 1 / 0, "with the random arbiter, ZeroDivisionError"),
    ],
)
def test_relaxed_failures_outside_the_clauses_count_too(check, monkeypatch, claim, spoil, words):
    install(monkeypatch, claim, spoil)
    result, report = check(on_a_line(), claim)
    assert (result.exit_code, report["claims"][0]["ok"]) == (1, False)
    assert words in " ".join(result.stdout.split())


@pytest.mark.parametrize(
    ("stretch", "spoil", "evidence"),
    [
        (1, relabelled(lambda u, x: x / 2), "refuted"),
        (0.5, relabelled(lambda u, x: x / 2), "inconclusive"),
        (0.5, relabelled(lambda u, x: x + 1), "refuted"),
        (0.5, lambda *_: 1 / 0, "error"),
    ],
)
def test_an_illegal_rater_excuses_only_what_needs_a_legal_one(
    check, monkeypatch, tmp_path, stretch, spoil, evidence
):
    install(monkeypatch, "alg-9", spoil)
    np.save(tmp_path / "rater.npy", stretch * on_a_line())
    result, report = check(on_a_line(), "alg-9", "--answers", str(tmp_path / "rater.npy"))
    assert (result.exit_code, report["claims"][0]["evidence"]) == (1, evidence)
    assert ("FAILED" in result.stdout) == (evidence != "inconclusive")
